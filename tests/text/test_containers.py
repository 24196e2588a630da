"""Whatever takes texts gives the same answer for every container, or says what to pass."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.learn.scikit import TextVectorizer
from lsa_port.table.frames import as_pandas

TEXTS = [
    "The ship sails on the ocean today",
    "A boat crosses the ocean at night",
    "The ship and the boat lie in port",
    "A tree grows tall in the wood",
    "They cut wood from the old tree",
    "The wood has a tree and a path",
]
LABELS = ["sea"] * 3 + ["land"] * 3
COLUMNS = {"stars": [1, 2, 3, 4, 5, 5], "remark": TEXTS, "colour": ["red", "blue"] * 3}


def polars():
    return pytest.importorskip("polars")


def arrow():
    return pytest.importorskip("pyarrow")


CONTAINERS = {
    "DataFrame": lambda: pd.DataFrame(COLUMNS, range(10, 16)),
    "dict of texts": lambda: {f"n{at}": text for at, text in enumerate(TEXTS)},
    "dict of columns": lambda: COLUMNS,
    "polars Series": lambda: polars().Series("remark", TEXTS),
    "polars DataFrame": lambda: polars().DataFrame(COLUMNS),
}


@cache
def fitted():
    """All that takes new texts, fitted on the column "remark" of a table."""
    table = pd.DataFrame({"remark": TEXTS, "kind": LABELS})
    corpus = lp.corpus_from_table(table.set_axis([*"uvwxyz"]), "remark", "kind")
    counts, study = lp.textmatrix(corpus), lp.Study(table, text="remark", label="kind", k=2)
    space = lp.lsa(counts, 2)
    return SimpleNamespace(
        counts=counts,
        space=space,
        study=study,
        bayes=lp.naive_bayes(counts, LABELS),
        default=study.classifier(),
        clusters=lp.kmeans(space, 2),
        themes=study.themes(2),
        vectorizer=TextVectorizer().fit(table["remark"]),
    )


TOKENIZER = lp.Tokenizer()
ON_NEW_TEXTS = {
    "TextMatrix.encode": lambda texts: fitted().counts.encode(texts),
    "LSASpace.project": lambda texts: fitted().space.project(texts),
    "LSASpace.counts_of": lambda texts: fitted().space.counts_of(texts),
    "LSASpace.add": lambda texts: fitted().space.add(texts).dk,
    "Classifier.predict": lambda texts: fitted().bayes.predict(texts),
    "Classifier.predict_proba": lambda texts: fitted().bayes.predict_proba(texts),
    "Classifier.scores": lambda texts: fitted().bayes.scores(texts),
    "Classifier.predictions": lambda texts: fitted().default.predictions(texts),
    "Clustering.assign": lambda texts: fitted().clusters.assign(texts),
    "Themes.assign": lambda texts: fitted().themes.assign(texts),
    "Themes.mentions_in": lambda texts: fitted().themes.mentions_in(texts),
    "Study.add": lambda texts: fitted().study.add(texts).counts,
    "Study.similarity": lambda texts: fitted().study.similarity(texts),
    "TextVectorizer.transform": lambda texts: fitted().vectorizer.transform(texts).toarray(),
    "similarity": lambda texts: lp.similarity(fitted().space, texts, "ship"),
    "distance": lambda texts: lp.distance(fitted().space, "ship", texts),
    "coherence": lambda texts: lp.coherence(fitted().space, texts).sentences,
    "score_essays": lambda texts: lp.score_essays(fitted().space, texts, TEXTS[:2]),
}
ON_ANY_TEXTS = {
    "Corpus": lambda texts: lp.Corpus(texts).texts,
    "read_corpus": lambda texts: lp.read_corpus(texts).texts,
    "Study": lambda texts: lp.Study(texts).counts,
    "textmatrix": lp.textmatrix,
    "tm_matrix": lp.tm_matrix,
    "quanteda_matrix": lp.quanteda_matrix,
    "count_corpus": lambda texts: lp.count_corpus(texts, TOKENIZER),
    "collocations": lambda texts: lp.collocations(texts, TOKENIZER, min_count=1),
    "concordance": lambda texts: lp.concordance(texts, TOKENIZER, "ship")["left"],
    "list_terms": lambda texts: lp.list_terms(texts, TOKENIZER),
    "detect_language": lambda texts: [lp.detect_language(texts)],
    "summarize": lambda texts: lp.summarize(texts, 2)["sentence"],
    "Experiment.count": lambda texts: lp.Experiment().count(texts),
    "Experiment.fit": lambda texts: lp.Experiment().fit(texts, LABELS).scores(TEXTS),
    "Experiment.evaluate": lambda texts: lp.Experiment().evaluate(texts, LABELS, folds=2).confusion,
    "TextVectorizer.fit": lambda texts: TextVectorizer().fit_transform(texts).toarray(),
}
ON_ONE_TEXT = {
    "query": lambda texts: lp.query(texts, fitted().counts),
    "match_words": lambda texts: lp.match_words(fitted().counts, texts),
    "LSASpace.search": lambda texts: fitted().space.search(texts),
    "LSASpace.neighbors": lambda texts: fitted().space.neighbors(texts),
    "LSASpace.vector": lambda texts: fitted().space.vector(texts),
    "Classifier.explain": lambda texts: fitted().bayes.explain(texts),
    "Study.search": lambda texts: fitted().study.search(texts),
    "Study.neighbors": lambda texts: fitted().study.neighbors(texts),
    "Study.tokenize": lambda texts: fitted().study.tokenize(texts),
    "Tokenizer": TOKENIZER,
    "snippet": lambda texts: lp.snippet(texts),
}
ON_COUNTS = {
    "lsa": lp.lsa,
    "weight": lp.weight,
    "naive_bayes": lambda texts: lp.naive_bayes(texts, LABELS),
    "svm": lambda texts: lp.svm(texts, LABELS),
    "kmeans": lambda texts: lp.kmeans(texts, 2),
}
CALLS = ON_NEW_TEXTS | ON_ANY_TEXTS


def cells(result):
    table = pd.DataFrame(np.asarray(result))
    return table.infer_objects().round(9).astype(str).to_numpy().tolist()


@cache
def expected(call):
    return cells(CALLS[call](pd.Series(TEXTS, name="remark")))


@pytest.fixture(autouse=True)
def _without_warnings():
    with lp.collected_warnings():
        yield


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("call", CALLS)
def test_every_container_gives_the_same_answer(call, container):
    assert cells(CALLS[call](CONTAINERS[container]())) == expected(call)


@pytest.mark.parametrize(
    "make",
    [
        lambda: pd.Series(TEXTS, dtype="category"),
        lambda: pd.DataFrame({0: TEXTS}),
        lambda: polars().LazyFrame(COLUMNS),
        lambda: arrow().chunked_array([TEXTS]),
        lambda: arrow().table(COLUMNS),
    ],
)
def test_rarer_containers_are_read_too(make):
    assert list(lp.Corpus(make()).texts) == TEXTS


@pytest.mark.parametrize("call", ON_NEW_TEXTS)
def test_new_texts_are_read_from_the_column_that_was_fitted(call):
    table = pd.DataFrame({"text": TEXTS[::-1], "Remark": TEXTS})
    assert cells(CALLS[call](table)) == expected(call)


@pytest.mark.parametrize("call", CALLS)
def test_a_table_without_an_obvious_column_is_refused(call):
    with pytest.raises(lp.LsaError, match="'pros', 'cons'"):
        CALLS[call](pd.DataFrame({"pros": TEXTS, "cons": TEXTS[::-1]}))


@pytest.mark.parametrize("container", ["DataFrame", "dict of texts", "polars Series"])
@pytest.mark.parametrize("call", ON_ONE_TEXT | ON_COUNTS)
def test_what_takes_one_text_or_counts_refuses_many_texts(call, container):
    texts = CONTAINERS[container]()
    with pytest.raises(lp.LsaError, match=r"\b([Tt]exts?|query)\b"):
        (ON_ONE_TEXT | ON_COUNTS)[call](texts)


@pytest.mark.parametrize(
    "call", ["LSASpace.project", "Classifier.predict", "Clustering.assign", "Themes.assign"]
)
def test_results_keep_the_index_of_a_table(call):
    table = pd.DataFrame(COLUMNS, [7, 3, 3, 9, 1, 0])
    assert CALLS[call](table).index.equals(table.index)


def test_a_column_of_classes_does_not_stand_in_for_the_one_that_was_fitted():
    with pytest.raises(lp.LsaError, match="'remark'"):
        fitted().bayes.predict(pd.DataFrame({"colour": ["red", "blue"], "stars": [1, 2]}))
    renamed = pd.DataFrame({"said": TEXTS, "stars": range(6)})
    assert fitted().bayes.predict(renamed).tolist() == LABELS


def test_reviews_are_told_from_the_far_shorter_names_beside_them():
    names = [f"The first class lounge {number}" for number in range(6)]
    reviews = [text * 5 for text in TEXTS]
    assert list(lp.Corpus(pd.DataFrame({"place": names, "said": reviews})).texts) == reviews


def test_a_table_of_blank_answers_is_no_matrix():
    assert fitted().default.predict(pd.DataFrame({"remark": [np.nan] * 2})).isna().all()


def test_a_saved_study_knows_its_column(tmp_path):
    fitted().study.save(tmp_path / "s.lsa")
    table = pd.DataFrame({"text": TEXTS[::-1], "remark": TEXTS})
    assert lp.Study(tmp_path / "s.lsa").classifier().predict(table).tolist() == LABELS


def test_columns_that_were_joined_are_joined_again():
    table = pd.DataFrame({"head": ["ship", None], "body": ["sea", "wood"], "text": ["x", "y"]})
    counts = lp.textmatrix(lp.corpus_from_table(table, ["head", "body"]))
    assert np.array_equal(counts.encode(table), counts)


@pytest.mark.parametrize(
    ("given", "is_table"),
    [
        ({"a": ["ship", "sea"], "b": ["new york", "tree"]}, False),
        ({"a": ["ship sea", "a boat"], "b": ["wood"]}, False),
        ({"a": [1.0, 2.0], "b": [0.0, 1.0]}, False),
        ({"text": ["ship", "sea"], "label": ["a", "b"]}, True),
        ({"said": ["ship", "sea"], "stars": [1, 2]}, True),
        ({"said": ["a ship", "the sea"]}, True),
    ],
)
def test_a_dict_of_lists_is_a_table_unless_it_holds_tokens_or_vectors(given, is_table):
    assert isinstance(as_pandas(given), pd.DataFrame) == is_table


def test_polars_keeps_missing_texts_and_the_other_columns():
    table = polars().DataFrame({"remark": [*TEXTS, None], "kind": [*LABELS, None]})
    study = lp.Study(table, label="kind")
    assert (study.corpus.texts, study.labels) == ((*TEXTS, ""), (*LABELS, None))
