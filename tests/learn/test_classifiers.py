import dataclasses
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import lsa_port as lp
from lsa_port.learn import nearest, trees

TEXTS = [
    *("ship ocean boat", "ship boat sail", "ship ocean wave", "ship harbour ocean"),
    *("tree wood leaf", "tree wood bark", "tree leaf root"),
    *("star moon sky", "star sky night"),
]
LABELS = ["sea"] * 4 + ["forest"] * 3 + ["sky"] * 2
SEVERAL = [("sea", "big")] * 4 + [("forest",)] * 3 + [("sky", "big")] * 2
COUNTS = lp.textmatrix(lp.Corpus(TEXTS))
WEIGHTED = lp.weight(COUNTS)
SPACE = lp.lsa(WEIGHTED, 3)
FITS = {
    "multinomial": lambda labels, **more: lp.naive_bayes(COUNTS, labels, **more),
    "bernoulli": lambda labels, **more: lp.naive_bayes(COUNTS, labels, "bernoulli", **more),
    **{
        f"{fit.__name__} {name}": lambda labels, fit=fit, x=x, **more: fit(x, labels, **more)
        for fit in (lp.rocchio, lp.knn, lp.svm, lp.decision_tree)
        for name, x in (("terms", WEIGHTED), ("space", SPACE))
    },
}


@pytest.fixture(params=FITS)
def fit(request):
    return FITS[request.param]


@pytest.mark.parametrize("labels", [LABELS, SEVERAL])
def test_texts_a_corpus_and_matrices_get_the_same_answer(fit, labels):
    model = fit(labels)
    expected = model.predict_proba(TEXTS)
    for new in (lp.Corpus(TEXTS), COUNTS, COUNTS[::-1], COUNTS.to_pandas()):
        assert np.allclose(model.predict_proba(new), expected)
    assert list(map(set, model.predict(TEXTS))) == list(map(set, labels))
    assert expected.to_numpy().min() >= 0
    assert expected.to_numpy().max() <= 1


def test_probabilities_sum_to_one_and_name_the_prediction(fit):
    model = fit(LABELS)
    new = ["A SHIP on the ocean, a boat!", "tree, leaf and wood"]
    chances = model.predict_proba(new)
    assert np.allclose(chances.sum(axis=1), 1)
    assert chances.idxmax(axis=1).tolist() == model.predict(new).tolist() == ["sea", "forest"]


@pytest.mark.parametrize("labels", [LABELS, SEVERAL])
def test_a_document_with_nothing_to_go_by_gets_no_label_and_a_reason(fit, labels):
    model, new = fit(labels), [" ", "zebra", "ship"]
    with pytest.warns(lp.LsaWarning, match="no label: 'd1', 'd2'"):
        chances, table = model.predict_proba(new), model.predictions(new)
    assert chances.notna().sum(axis=1).tolist() == [0, 0, len(model.classes)]
    assert table["predicted"].tolist() == [None, None, model.predict("ship").iloc[0]]
    assert "empty" in table["reason"].iloc[0]
    assert "no term that the model knows" in table["reason"].iloc[1]
    assert model.explain("").attrs["reason"] == table["reason"].iloc[0]
    assert list(model.predictions("ship").columns) == ["predicted", "probability"]
    assert model.predict([]).empty


@pytest.mark.parametrize("name", ["multinomial", "rocchio terms", "knn terms", "knn space"])
def test_without_a_vocabulary_an_empty_document_gets_the_largest_class(name):
    with pytest.warns(lp.LsaWarning, match="as an empty text is"):
        assert replace(FITS[name](LABELS), vocabulary=None).predict("").tolist() == ["sea"]


def test_unlabelled_documents_are_left_out(fit):
    assert fit([*LABELS[:7], None, np.nan]).classes.tolist() == ["forest", "sea"]


def test_a_class_that_every_document_has(fit):
    model = fit([(label, "all") for label in LABELS])
    assert all("all" in labels for labels in model.predict(TEXTS))


@pytest.mark.parametrize(("labels", "message"), [(["a"] * 9, "one class"), ("ab", "list")])
def test_bad_labels(fit, labels, message):
    with pytest.raises(lp.LsaError, match=message):
        fit(labels)


def test_models_are_frozen(fit):
    model = fit(LABELS)
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.rule = None
    arrays = [each for each in vars(model.rule).values() if isinstance(each, np.ndarray)]
    assert not any(array.flags.writeable for array in arrays)


def test_work_can_be_cancelled(fit):
    def cancel(stage, done):
        raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        fit(LABELS, progress=cancel)
    with pytest.raises(lp.Cancelled):
        fit(LABELS).predict(COUNTS, progress=cancel)


@pytest.mark.parametrize("labels", [LABELS, SEVERAL])
def test_reasons_speak_for_the_prediction(fit, labels):
    model = fit(labels)
    assert model.explain("tree wood leaf").attrs["label"] == "forest"
    assert model.explain("tree wood leaf")["contribution"].sum() > 0
    assert model.explain("tree wood leaf", "sea")["contribution"].sum() < 0


@pytest.mark.parametrize("name", [name for name in FITS if name[:3] not in ("knn", "dec")])
def test_the_terms_add_up_to_the_lead(name):
    model, text = FITS[name](LABELS), "ship ship ocean tree"
    reasons, scores = model.explain(text), model.scores(text).iloc[0]
    assert set(reasons.index[:3]) == {"ship", "ocean", "tree"}
    lead = scores[reasons.attrs["label"]] - scores[reasons.attrs["rival"]]
    assert reasons["contribution"].sum() == pytest.approx(lead)


@pytest.mark.parametrize("labels", [LABELS, SEVERAL])
@pytest.mark.parametrize("top", [1, None])
def test_every_explanation_sums_to_the_lead_over_the_rival_or_threshold(fit, labels, top):
    model, text = fit(labels), "ship ship ocean tree star"
    scores = model.scores(text).iloc[0]
    for label in model.classes:
        reasons = model.explain(text, label, top)
        against = model.thresholds[label] if model.multi_label else scores[reasons.attrs["rival"]]
        assert reasons["contribution"].sum() == pytest.approx(scores[label] - against, abs=1e-9)


def test_knn_names_its_neighbours():
    reasons = lp.knn(COUNTS, LABELS, 2, "majority").explain("star moon")
    assert reasons.index.tolist() == ["d8", "d9"]
    assert reasons["distance"].tolist() == pytest.approx([1 - 2 / 6**0.5, 1 - 1 / 6**0.5])


def random_problem(seed, classes=3):
    random = np.random.default_rng(seed)
    train, test = (random.poisson(0.7, (12, count)).astype(float) for count in (30, 8))
    train[0], test[0] = random.random(30) + 0.1, random.random(8) + 0.1
    return train, np.arange(30) % 7 % classes, test


@given(st.integers(0, 1000), st.floats(0.001, 5))
@pytest.mark.parametrize(
    ("model", "peer"), [("multinomial", MultinomialNB), ("bernoulli", BernoulliNB)]
)
def test_naive_bayes_equals_scikit_learn(model, peer, seed, alpha):
    train, labels, test = random_problem(seed)
    ours = lp.naive_bayes(train, labels, model, alpha).predict_proba(test)
    assert np.allclose(ours, peer(alpha=alpha).fit(train.T, labels).predict_proba(test.T))
    ours = lp.naive_bayes(train, labels[:, None], model, alpha).predict_proba(test)
    assert np.allclose(
        ours[1], peer(alpha=alpha).fit(train.T, labels == 1).predict_proba(test.T).T[1]
    )


@given(st.integers(0, 1000))
def test_rocchio_is_the_nearest_centroid(seed):
    train, labels, test = random_problem(seed)
    theirs = NearestCentroid().fit(train.T, labels).predict(test.T)
    assert lp.rocchio(train, labels, "euclidean").predict(test).tolist() == theirs.tolist()
    centroid = (train / np.linalg.norm(train, axis=0))[:, labels == 1].mean(axis=1)
    cosines = centroid @ test / np.linalg.norm(centroid) / np.linalg.norm(test, axis=0)
    assert np.allclose(lp.rocchio(train, labels).scores(test)[1], cosines)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize(("votes", "weights"), [("majority", "uniform"), ("distance", "distance")])
@pytest.mark.parametrize("density", [0.03, 0.9])
def test_knn_equals_scikit_learn_block_by_block(monkeypatch, metric, votes, weights, density):
    monkeypatch.setattr(nearest, "_PAIRS_AT_ONCE", 250)
    random = np.random.default_rng(0)
    cells = random.random((80, 120)) * (random.random((80, 120)) < density)
    cells[:2] = random.random((2, 120))
    train, test, labels = cells[:, :100], cells[:, 100:], np.arange(100) % 3
    peer = KNeighborsClassifier(5, weights=weights, metric=metric).fit(train.T, labels)
    ours = lp.knn(train, labels, 5, votes, metric).predict_proba(test)
    assert np.allclose(ours, peer.predict_proba(test.T))


def test_rocchio_turns_away_from_the_fifty_nearest_outsiders():
    cells = np.random.default_rng(0).random((6, 90))
    cells /= np.linalg.norm(cells, axis=0)
    own, outsiders = cells[:, :10].sum(axis=1), cells[:, 10:]
    misses = outsiders[:, np.argsort(-own @ outsiders)[:50]].sum(axis=1)
    expected = (own / np.linalg.norm(own) - 0.5 * misses / np.linalg.norm(misses)) @ cells
    model = lp.rocchio(cells, [0] * 10 + [1] * 80, contrast=0.5)
    assert np.allclose(model.scores(cells)[0], expected)


def test_distance_settles_a_draw():
    model = lp.knn([[0.0, 3, 99]], ["a", "b", "a"], 2, "majority", "euclidean")
    assert model.predict(np.array([[1.0, 2]])).tolist() == ["a", "b"]


@pytest.mark.parametrize("classes", [2, 3])
def test_svm_equals_scikit_learn(classes):
    train, labels, test = random_problem(0, classes)
    theirs = LinearSVC(C=0.5).fit(train.T, labels).decision_function(test.T)
    ours = lp.svm(train, labels, c=0.5).scores(test)
    assert np.allclose(ours[1] if classes == 2 else ours, theirs, atol=1e-3)


@given(st.integers(0, 1000))
def test_the_tree_equals_scikit_learn(seed):
    train, labels, test = random_problem(seed)
    peer = DecisionTreeClassifier(min_samples_leaf=2, random_state=0).fit(train.T, labels)
    ours = lp.decision_tree(train, labels, min_leaf=2).predict_proba(test)
    assert np.allclose(ours, peer.predict_proba(test.T))


def test_a_tree_grown_in_stages_is_the_same_tree(monkeypatch):
    random = np.random.default_rng(0)
    train, labels = random.random((1, 200)), random.integers(0, 4, 200)
    whole = lp.decision_tree(train, labels, max_depth=7).predict_proba(train)
    monkeypatch.setattr(trees, "_CELLS_AT_ONCE", 0)
    monkeypatch.setattr(trees, "_LEVELS_AT_ONCE", 2)
    assert np.allclose(lp.decision_tree(train, labels, max_depth=7).predict_proba(train), whole)


def test_thresholds_can_be_set():
    model = lp.naive_bayes(COUNTS, SEVERAL)
    assert model.with_thresholds({"sky": -99}).predict("tree wood").iloc[0] == ("forest", "sky")
    assert model.thresholds["sky"] == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lp.naive_bayes(COUNTS, LABELS, alpha=0), "smoothing"),
        (lambda: lp.naive_bayes(-COUNTS, LABELS), "negative"),
        (lambda: lp.naive_bayes(SPACE, LABELS), "negative"),
        (lambda: lp.naive_bayes(COUNTS, LABELS).predict(WEIGHTED), "weighted on its own"),
        (lambda: lp.knn(COUNTS, LABELS, 10), "10 neighbours"),
        (lambda: lp.svm(lp.Corpus(TEXTS), LABELS), "textmatrix"),
        (lambda: lp.rocchio(COUNTS, LABELS[1:]), "8 labels for 9"),
        (lambda: lp.rocchio(COUNTS, LABELS).explain(TEXTS), "one document"),
        (lambda: lp.rocchio(COUNTS, LABELS).explain("ship", "see"), "'sea'"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(lp.LsaError, match=message):
        call()


@pytest.mark.parametrize("labels", [LABELS, SEVERAL])
def test_predictions_hold_the_class_and_the_highest_probability(fit, labels):
    model, new = fit(labels), lp.Corpus({"first": TEXTS[0], "second": TEXTS[4]})
    table = model.predictions(new)
    assert table.columns.tolist() == ["predicted", "probability"]
    assert table.index.tolist() == ["first", "second"]
    assert list(map(set, table["predicted"])) == [set(labels[0]), set(labels[4])]
    assert np.allclose(table["probability"], model.predict_proba(new).max(axis=1))


def test_labels_in_another_order_are_never_matched_by_position():
    names = list("abcdefghi")
    counts, labels = lp.textmatrix(lp.Corpus(TEXTS, names)), pd.Series(LABELS, names)[::-1]
    assert lp.naive_bayes(counts, labels).predict(TEXTS).tolist() == LABELS
    for misspelt in ("A", "b"):
        with pytest.raises(lp.LsaError, match=r"no entry for 'a'|'b' stands for several"):
            lp.naive_bayes(counts, labels.rename({"a": misspelt}))


def test_a_word_is_no_switch():
    with pytest.raises(lp.LsaError) as refusal:
        lp.svm(WEIGHTED, LABELS, balanced="no")
    assert refusal.value.setting == "balanced"


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("density", [0.3, 1.0])
def test_knn_compares_copies_once_and_answers_as_if_it_had_compared_all(
    metric, density, monkeypatch
):
    rng = np.random.default_rng(0)
    distinct = rng.random((12, 9)) * (rng.random((12, 9)) < density)
    train, test = (lp.TextMatrix(distinct[:, rng.integers(size=60, high=n, low=0)]) for n in (6, 9))
    labels = rng.choice(list("abc"), 60).tolist()
    model = lp.knn(train, labels, 14, "majority", metric)
    ours = model.predict_proba(test)
    assert model.rule._distinct.cells.shape[1] == 6

    def all_columns(cells):
        return nearest._Distinct(cells, np.arange(cells.shape[1]))

    monkeypatch.setattr(nearest, "_distinct_columns", all_columns)
    expected = lp.knn(train, labels, 14, "majority", metric).predict_proba(test)
    np.testing.assert_allclose(ours, expected, atol=1e-9)
