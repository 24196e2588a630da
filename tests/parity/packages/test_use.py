"""What is built on counts that were made as tm and quanteda make them."""

import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp

TEXTS = lp.Corpus(
    [
        "The ship's well-known sails!",
        "Ships sail, 2 ships sank.",
        "The tree's wood",
        "Trees, wood.",
    ],
    labels=["sea", "sea", "land", "land"],
)
CHAIN = ["tolower", "removePunctuation", ("removeWords", ["the", "kowalski"]), "stemDocument"]
STEPS = ["tokens_tolower", ("tokens_remove", ["the", "kowalski"]), "tokens_wordstem"]
COUNTERS = {
    "chain": lambda texts: lp.tm_matrix(texts, CHAIN),
    "control": lambda texts: lp.tm_matrix(
        texts, control={"removePunctuation": True, "stopwords": ["kowalski"], "stemming": True}
    ),
    "quanteda": lambda texts: lp.quanteda_matrix(texts, STEPS, remove_punct=True),
}
each_counter = pytest.mark.parametrize("count", COUNTERS.values(), ids=list(COUNTERS))


@each_counter
def test_saved_spaces_and_classifiers_read_new_text_in_the_same_way(count, tmp_path):
    weighted = lp.weight_tfidf(count(TEXTS))
    lp.save(lp.lsa(weighted, 3), tmp_path / "space.lsa")
    lp.save(lp.knn(weighted, TEXTS, 1), tmp_path / "model.lsa")
    space = lp.load(tmp_path / "space.lsa")
    assert np.allclose(space.project(TEXTS), space.doc_coordinates())
    assert space.read_query("SHIPS!").terms == ("ship",)
    assert lp.load(tmp_path / "model.lsa").predict(["Sailing?", "WOODS"]).tolist() == [
        "sea",
        "land",
    ]


def test_a_documents_total_includes_the_terms_that_were_dropped_after_weighting():
    counts = lp.tm_matrix(TEXTS, CHAIN)
    m = lp.remove_sparse_terms(lp.weight_tfidf(counts), 0.6)
    assert "sank" not in m
    # "ship" is in two of four documents, and is one of the two words that were counted.
    for scaled, factor in ((m, 1), (m * 3, 3)):
        assert scaled.encode("ship sank zeppelin")["ship", 0] == factor * 0.5 * np.log2(4 / 2)
        assert scaled.encoder.read("ship sank zeppelin").weights.tolist() == [factor * 0.5]
    model = lp.rocchio(m, TEXTS, "euclidean")
    assert np.allclose(model.scores(counts), model.scores(TEXTS))


@each_counter
def test_words_are_marked_and_found_where_they_stand(count):
    counts, text = count(TEXTS), "Two (Ships), one tree"
    assert lp.snippet(text, ["ship"], counts.recipe.tokenizer).marks == [(5, 10)]
    uses = lp.concordance(TEXTS, counts.recipe.tokenizer, "wood")
    assert uses["match"].tolist() == ["wood", "wood"]


@each_counter
def test_a_study_opens_the_space_and_shares_no_listed_name(count, tmp_path):
    corpus = lp.example("reviews")
    counts = count(corpus)
    space = lp.lsa(lp.weight_tfidf(counts), 5)
    lp.save(space, tmp_path / "all.lsa", corpus=corpus, counts=counts)
    study = lp.Study(tmp_path / "all.lsa")
    found = study.search("Breakfasts!", by="meaning", top=3)
    assert found.index.tolist() == space.search("breakfast", top=3).index.tolist()
    study.save(tmp_path / "words.lsa", "words")
    for name, is_there in (("all.lsa", True), ("words.lsa", False)):
        with zipfile.ZipFile(tmp_path / name) as file:
            assert any(b"kowalski" in file.read(part) for part in file.namelist()) == is_there


@each_counter
@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("abS -.'@#:/\n\0\u00a0\u0301é😀\ud800", max_size=12), max_size=3))
def test_any_text_is_encoded_as_it_was_counted(count, texts):
    texts = ["ship", *texts]
    with lp.collected_warnings():
        m = count(lp.Corpus(texts))
    assert np.array_equal(m.encode(texts), m)
    assert m.sum(axis=0).tolist() == [len(m.recipe.tokenizer(text)) for text in texts]


def test_files_are_counted_too(tmp_path):
    (tmp_path / "a.txt").write_text("Ships sail.")
    for count in (lp.tm_matrix, lp.quanteda_matrix):
        assert count(tmp_path)["ships", "a.txt"] == 1


def test_where_the_packages_are_unsound():
    # tm takes each stop word for a pattern, and counts an empty term.
    m = lp.tm_matrix(lp.Corpus(["a.b axb"]), [("removeWords", ["a.b"])])
    assert m.terms.tolist() == ["axb"]
    control = {"removePunctuation": True, "wordLengths": (0, np.inf)}
    assert lp.tm_matrix(lp.Corpus(["a ..."]), control=control).terms.tolist() == ["a"]
    # quanteda cuts a tag at a vowel sign, and trims weighted terms whose total is below 1.
    assert lp.quanteda_matrix(lp.Corpus(["#भारत"])).terms.tolist() == ["#भारत"]
    assert "boat" in lp.dfm_trim(lp.dfm_tfidf(lp.example("ship")), min_docfreq=1)


SHIP = lp.example("ship")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lp.tm_matrix(TEXTS, "tolower"), "as a list"),
        (lambda: lp.tm_matrix(TEXTS, [str.lower]), "A step is one of"),
        (lambda: lp.tm_matrix(TEXTS, ["removeWords"]), "writeLines"),
        (lambda: lp.tm_matrix(TEXTS, [("removeWords", "english")]), "writeLines"),
        (lambda: lp.tm_matrix(TEXTS, [("stemDocument", "german")]), "language"),
        (lambda: lp.tm_matrix(TEXTS, [("removePunctuation", {"upc": True})]), "no remove.* option"),
        (lambda: lp.tm_matrix(TEXTS, ["stemDocument"], language="klingon"), "no stemmer"),
        (lambda: lp.tm_matrix(TEXTS, [("removeWords", lp.stopwords("de")), *CHAIN]), "German"),
        (lambda: lp.tm_matrix(TEXTS, corpus="PCorpus"), "VCorpus"),
        (lambda: lp.tm_matrix(TEXTS, control=["stemming"]), "is a dict"),
        (lambda: lp.tm_matrix(TEXTS, control={"stopwords": True}), "writeLines"),
        (lambda: lp.tm_matrix(TEXTS, control={"weighting": "tfidf"}), "weight_tfidf"),
        (lambda: lp.tm_matrix(TEXTS, control={"removePunctuation": {"ucp": True}}), "ignores"),
        (lambda: lp.tm_matrix(TEXTS, control={"wordLengths": 3}), "the least and the most"),
        (lambda: lp.tm_matrix(TEXTS, control={"bounds": (2, None)}), "bounds is a dict"),
        (lambda: lp.tm_matrix(TEXTS, control={"bounds": {"global": (3, 2)}}), "the least and"),
        (lambda: lp.tm_matrix(TEXTS, control={"bounds": {"global": (9, None)}}), "No term"),
        (lambda: lp.tm_matrix(lp.Corpus([""])), "No term"),
        (lambda: lp.tm_matrix(["a text"]), r"Corpus\(texts\)"),
        (lambda: lp.quanteda_matrix(TEXTS, ["tolower"]), "tokens_tolower"),
        (lambda: lp.quanteda_matrix(lp.Corpus(["!"]), remove_punct=True), "No term"),
        (lambda: lp.quanteda_matrix(lp.Corpus([])), "no documents"),
        (lambda: lp.remove_sparse_terms(SHIP, 95), "share"),
        (lambda: lp.remove_sparse_terms(SHIP, 0.1), "3 of 6"),
        (lambda: lp.dfm_trim(SHIP, min_docfreq=2, docfreq_type="prop"), "from 0 to 1"),
        (lambda: lp.dfm_trim(SHIP, termfreq_type="share"), "prop"),
        (lambda: lp.dfm_trim(SHIP, min_termfreq=9), "largest total is 3"),
        (lambda: lp.dfm_tfidf(SHIP, "augmented"), "count"),
        (lambda: lp.dfm_tfidf(SHIP, base=1), "above 1"),
        (lambda: lp.weight_tfidf(lp.weight(SHIP)), "not plain counts"),
        (lambda: lp.weight_tfidf(-SHIP.to_pandas()), "negative"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(lp.LsaError, match=cause):
        call()


def test_an_explanations_query_lies_where_its_text_does():
    corpus = lp.example("reviews")
    counts = lp.tm_matrix(corpus, CHAIN)
    space = lp.lsa(lp.weight_tfidf(counts), 5)
    step = lp.explain_class(space, counts, corpus, "food", terms=["soup", "bread"]).steps[1]
    assert np.allclose(step.point, space.project("soup bread"))
