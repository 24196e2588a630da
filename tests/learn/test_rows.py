"""Two pandas objects are matched by index, or refused. Lists and arrays go by position.

Each call is made on a DataFrame with its labels in another order, and must give what the same call
gives on plain lists.
"""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import lsa_port as lp

COUNT = 36
CLASSES = ["sea", "land", "air"]
INDEXES = {
    "default": lambda random: pd.RangeIndex(COUNT),
    "filtered": lambda random: pd.Index(np.sort(random.choice(2 * COUNT, COUNT, replace=False))),
    "shuffled": lambda random: pd.Index(random.permutation(COUNT)),
    "strings": lambda random: pd.Index([f"row {n}" for n in random.permutation(COUNT)]),
    "dates": lambda random: pd.date_range("2020-01-01", periods=COUNT)[random.permutation(COUNT)],
    "two levels": lambda random: pd.MultiIndex.from_product([["a", "b"], range(COUNT // 2)]),
    "repeated": lambda random: pd.Index(random.integers(0, 9, COUNT)),
    "repeated strings": lambda random: pd.Index(random.choice(list("pqrs"), COUNT)),
}


def make_table(kind, seed):
    """Texts whose words mostly come from their class, with a group and a mask for each."""
    random = np.random.default_rng(seed)
    labels = random.permutation(CLASSES * (COUNT // 3)).tolist()

    def text(label):
        sources = np.where(random.random(9) < 0.7, label, "any")
        return " ".join(f"{source}{random.choice(list('abcdefgh'))}" for source in sources)

    columns = {
        "text": [text(label) for label in labels],
        "label": labels,
        "group": random.permutation(COUNT) % 2,
        "is_test": random.permutation(COUNT) < 9,
    }
    return pd.DataFrame(columns, INDEXES[kind](random))


def make_sources(texts):
    counts = lp.textmatrix(texts if isinstance(texts, pd.Series) else lp.Corpus(texts))
    space = lp.lsa(lp.weight(counts), 3)
    points = space.doc_coordinates(dims=(1, 2)).to_numpy()
    if isinstance(texts, pd.Series):
        points = pd.DataFrame(points, texts.index, ["x", "y"])
    return SimpleNamespace(
        texts=texts, corpus=lp.Corpus(texts), counts=counts, space=space, points=points
    )


def predictions(result):
    return result.labels[["true", "predicted"]]


BAYES = lp.Experiment()
# Each takes the documents in their several forms, and the columns that go with them.
CALLS = {
    "matrix": lambda s, c: lp.naive_bayes(s.counts, c.label).scores(s.counts),
    "part of a matrix": lambda s, c: lp.knn(s.counts[:20, :], c.label).scores(s.counts),
    "space": lambda s, c: lp.rocchio(s.space, c.label).scores(s.texts),
    "points": lambda s, c: lp.knn(s.points, c.label).scores(s.points),
    "fit": lambda s, c: BAYES.fit(s.corpus, c.label).scores(s.texts),
    "fit on points": lambda s, c: (
        lp.Experiment("knn", weighting=None).fit(s.points, c.label).scores(s.points)
    ),
    "folds": lambda s, c: predictions(BAYES.evaluate(s.counts, c.label, folds=c.group)),
    "test": lambda s, c: predictions(BAYES.evaluate(s.corpus, c.label, test=c.is_test)),
    "curve": lambda s, c: BAYES.curve(s.counts, c.label, values=[5], folds=c.group),
    "chi_square": lambda s, c: lp.chi_square(s.counts, c.label),
    "mutual_information": lambda s, c: lp.mutual_information(s.counts, c.label),
    "term_table": lambda s, c: lp.term_table(s.counts, c.label, "sea"),
    "contingency": lambda s, c: lp.contingency(s.counts, c.label, "seaa", "sea").observed,
    "select_terms": lambda s, c: lp.select_terms(s.counts, c.label, 5).terms,
    "evaluate": lambda s, c: (
        lp.evaluate(c.label, lp.knn(s.space, c.label).predict(s.counts)).confusion
    ),
    "purity": lambda s, c: lp.purity(c.label, lp.kmeans(s.space, 3, starts=1)),
    "nmi": lambda s, c: lp.nmi(c.label, lp.kmeans(s.counts, 3, starts=1).clusters),
    "cluster_table": lambda s, c: lp.cluster_table(c.label, lp.hierarchical(s.points).cut(3)),
    "decision_regions": lambda s, c: lp.decision_regions(s.points, c.label).centroids,
    "explain_class": lambda s, c: (
        lp.explain_class(s.space, s.counts, c.label, "sea", held_out=0.25, most_terms=2).table
    ),
}


@pytest.fixture(
    scope="module", params=[(kind, seed) for kind in INDEXES for seed in (0, 1)], ids=str
)
def case(request):
    table = make_table(*request.param)
    return SimpleNamespace(
        table=table,
        reordered=table.sample(frac=1, random_state=request.param[1]),
        sources=make_sources(table["text"]),
        plain_sources=make_sources(table["text"].tolist()),
        lists=SimpleNamespace(**table.to_dict("list")),
    )


@pytest.mark.parametrize("name", CALLS)
def test_columns_in_any_order_give_what_lists_give_or_are_refused(case, name):
    call = CALLS[name]
    expected = np.asarray(call(case.plain_sources, case.lists))
    if case.table.index.is_unique:
        columns = case.reordered
    else:
        columns = case.table
        with pytest.raises(lp.LsaError, match="stands for several rows"):
            call(case.sources, case.reordered)
    found = np.asarray(call(case.sources, columns))
    assert_frame_equal(pd.DataFrame(np.atleast_1d(found)), pd.DataFrame(np.atleast_1d(expected)))


def test_every_result_with_a_row_for_each_document_has_the_index(case):
    table, sources = case.table, case.sources
    model = lp.Experiment("wording").fit(sources.corpus, table["label"])
    clusters = lp.kmeans(sources.space, 3, starts=1)
    results = [
        model.predict(sources.texts),
        model.predictions(sources.corpus),
        lp.svm(sources.counts, table["label"]).predict_proba(sources.counts),
        lp.svm(sources.points, table["label"]).scores(sources.points),
        BAYES.evaluate(sources.counts, table["label"]).labels,
        lp.evaluate(table["label"], table["label"].tolist()).labels,
        lp.stratified_split(table["label"]),
        lp.stratified_split(lp.Corpus(table["text"], labels=table["label"])),
        clusters.clusters,
        clusters.silhouette(),
        clusters.assign(sources.texts),
        lp.kmeans(sources.counts, 3, starts=1).assign(sources.texts),
        lp.kmeans_rounds(sources.space, 3).clusters,
        lp.hierarchical(sources.counts).cut(2).clusters,
    ]
    assert [result.index.equals(table.index) for result in results] == [True] * len(results)


def test_what_one_call_returns_picks_the_same_rows_in_another(case):
    table, counts = case.table, case.sources.counts
    is_test = lp.stratified_split(table["label"]) == "test"
    tested = BAYES.evaluate(counts, table["label"], test=is_test).labels
    assert tested["true"].tolist() == table["label"][is_test].tolist()
    names = tested.get("document", tested.index).tolist()
    assert_frame_equal(BAYES.evaluate(counts, table["label"], test=names).labels, tested)
    if not table.index.is_unique:
        return
    assert_frame_equal(BAYES.evaluate(counts, table["label"], test=tested.index).labels, tested)
    as_list = tested.index.tolist()
    assert_frame_equal(BAYES.evaluate(counts, table["label"], test=as_list).labels, tested)
    again = lp.evaluate(case.reordered["label"], tested["predicted"])
    assert_frame_equal(predictions(again), tested[["true", "predicted"]])


@pytest.mark.parametrize("kind", ["default", "filtered", "shuffled", "strings", "dates"])
def test_labels_meet_themselves_in_reverse_and_a_missing_row_is_refused(kind):
    table = make_table(kind, 0)
    labels, counts = table["label"], lp.textmatrix(table["text"])
    assert lp.evaluate(labels, labels[::-1]).accuracy == 1
    assert lp.purity(labels, labels[::-1]) == 1
    for call in (lambda y: lp.naive_bayes(counts, y), lambda y: lp.evaluate(y, labels)):
        with pytest.raises(lp.LsaError, match="no entry for"):
            call(labels.iloc[1:])


def test_a_corpus_in_another_order_goes_by_its_rows_and_not_by_its_default_names():
    table = make_table("filtered", 0)
    counts, backwards = lp.textmatrix(table["text"]), table[::-1]
    corpus = lp.Corpus(backwards["text"], labels=backwards["label"])
    assert corpus.names == tuple(counts.docs)
    assert_frame_equal(lp.chi_square(counts, corpus), lp.chi_square(counts, table["label"]))
    space = lp.lsa(lp.weight(counts), 3)
    first, second = (
        lp.explain_class(space, each, corpus, "sea").candidates
        for each in (counts, lp.textmatrix(corpus))
    )
    assert_frame_equal(first, second)


def test_document_names_still_match():
    table = make_table("filtered", 0)
    names = [f"text {number}" for number in range(COUNT)]
    counts = lp.textmatrix(lp.Corpus(table["text"], names))
    expected = lp.chi_square(counts, table["label"].tolist())
    by_name = table["label"].set_axis(names)[::-1]
    assert_frame_equal(lp.chi_square(counts, by_name), expected)
    assert_frame_equal(lp.chi_square(counts, lp.Corpus(by_name, labels=by_name)), expected)


def test_documents_that_came_as_a_list_take_a_series_by_position():
    table = make_table("shuffled", 0)
    texts, labels = table["text"].tolist(), table["label"]
    counts = lp.textmatrix(lp.Corpus(texts))
    assert_frame_equal(lp.chi_square(counts, labels), lp.chi_square(counts, labels.tolist()))
    predicted = lp.naive_bayes(counts, labels).predict(texts)
    result = lp.evaluate(labels, predicted)
    assert result.accuracy == np.mean(predicted.to_numpy() == labels.to_numpy())
    assert result.labels.index.equals(labels.index)
    points = lp.lsa(counts, 2).doc_coordinates()
    assert lp.decision_regions(points, labels).labels.tolist() == labels.tolist()
    clusters = lp.kmeans(np.arange(COUNT)[:, None], 3)
    assert lp.purity(labels, clusters) == lp.purity(labels.tolist(), clusters)


def test_coordinates_carry_the_index_so_reordered_rows_are_matched():
    table = make_table("default", 0)
    labels = table["label"]
    points = make_sources(table["text"]).space.doc_coordinates(dims=(1, 2))
    model, clusters = lp.knn(points, labels), lp.kmeans(points, 3)
    for call in (
        lambda y: lp.decision_regions(points, y).labels.tolist(),
        lambda y: lp.knn(points, y).predict(points).tolist(),
        lambda y: lp.evaluate(y, model.predict(points)).accuracy,
        lambda y: lp.purity(y, clusters),
        lambda y: lp.purity(y, clusters.clusters),
    ):
        assert call(labels[::-1]) == call(labels)
