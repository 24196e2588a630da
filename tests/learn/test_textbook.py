"""The worked examples of Manning, Raghavan and Schütze, chapters 13 and 14."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

import lsa_port as lp

CHINA = lp.Study(lp.example("china"))
NEW = "Chinese Chinese Chinese Tokyo Japan"
REVIEWS = lp.Study(lp.example("reviews"))
POINTS, SIDES = [[1, 1], [2, 1], [0, 1], [8, 9], [10, 9], [9, 12]], list("aaabbb")


@pytest.mark.parametrize("options", [{}, {"options": {"alpha": 1}}, {"calibrate": True}])
@pytest.mark.parametrize(
    ("method", "china", "other"),
    [
        ("naive_bayes", 3 / 4 * (3 / 7) ** 3 / 14 / 14, 1 / 4 * (2 / 9) ** 5),
        ("bernoulli", 3 / 4 * 4 / 5 / 5 / 5 * (3 / 5) ** 3, 1 / 4 * (2 / 3) ** 6),
    ],
)
def test_china_also_when_saved(method, china, other, options, tmp_path):
    lp.save(CHINA.classifier(method, **options), tmp_path / "model.lsa")
    model = lp.load(tmp_path / "model.lsa")
    assert model.predict_proba(NEW).iloc[0]["China"] == pytest.approx(china / (china + other))
    steps = model.calculation(NEW)
    assert steps.loc["(product)", ["China", "other"]].tolist() == pytest.approx([china, other])
    factors = steps.iloc[:-3]
    assert (factors["China"] ** factors["count"].fillna(1)).prod() == pytest.approx(china)
    lead = model.explain(NEW, "China")["contribution"].sum()
    assert lead == pytest.approx(np.log(china / other))


def test_the_working_has_the_training_counts():
    steps = CHINA.classifier("naive_bayes").calculation(NEW, fractions=True)
    assert steps.loc["chinese"].tolist() == ["3", "(5+1)/(8+6) = 3/7", "(1+1)/(3+6) = 2/9"]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 999), st.integers(3, 40), st.sampled_from([0.1, 1, 2.5]), st.booleans())
def test_a_calculation_multiplies_out_to_scikit_learns_posterior(seed, terms, alpha, is_bernoulli):
    counts = np.random.default_rng(seed).poisson(0.7, (terms, 8)) + np.eye(terms, 1, dtype=int)
    labels, new = list("aabbbcc"), counts[:, 7]
    kind, peer = ("bernoulli", BernoulliNB) if is_bernoulli else ("multinomial", MultinomialNB)
    model = lp.naive_bayes(lp.TextMatrix(counts[:, :7]), labels, kind, alpha)
    factors = model.calculation(new).iloc[:-3]
    products = factors[["a", "b", "c"]].pow(factors["count"].fillna(1), axis=0).prod()
    expected = peer(alpha=alpha).fit(counts[:, :7].T, labels).predict_proba([new])[0]
    assert np.allclose(products / products.sum(), expected)


def test_named_parameters_give_the_methods_own_numbers_on_many_documents():
    text, options = "The soup was cold", {"alpha": 0.5}
    own = lp.naive_bayes(REVIEWS.counts, REVIEWS.labels, alpha=0.5).predict_proba(text)
    assert np.allclose(REVIEWS.classifier("naive_bayes", options=options).predict_proba(text), own)
    assert REVIEWS.classifier("naive_bayes").calibration is not None
    votes = REVIEWS.predictions("knn", options={"neighbors": 3, "votes": "majority"})
    assert set((3 * votes["probability"]).dropna().round(6)) <= {1, 1.5, 2, 3}


def test_japan():
    study = lp.Study(lp.example("japan"))
    kyoto = study.contingency("Kyoto", "Japan")
    assert kyoto == lp.Contingency(2, 0, 0, 3)
    assert kyoto.expected.to_numpy().tolist() == [[0.8, 1.2], [1.2, 1.8]]
    assert kyoto.p_value == pytest.approx(0.025347, abs=1e-6)
    scores = study.class_terms("Japan").loc[["kyoto", "taiwan"]]
    assert scores["chi_square"].tolist() == pytest.approx([5, 0.138889], abs=1e-6)
    assert scores["mutual_information"].tolist() == pytest.approx([0.970951, 0.019973], abs=1e-6)


def test_rocchio_gives_the_distances_of_example_14_1():
    rows = {"Chinese": [0, 0, 0, 0], "Japan": [0, 0, 0, 0.5**0.5], "Tokyo": [0, 0, 0, 0.5**0.5]}
    rows |= {"Macao": [0, 0, 1, 0], "Beijing": [1, 0, 0, 0], "Shanghai": [0, 1, 0, 0]}
    model = lp.rocchio(lp.TextMatrix(list(rows.values()), rows), CHINA.labels, "euclidean")
    assert model.centroids.loc["China"].tolist() == pytest.approx([0, 0, 0, 1 / 3, 1 / 3, 1 / 3])
    distances = model.calculation([0, 0.5**0.5, 0.5**0.5, 0, 0, 0]).loc["(distance)"]
    assert distances[["China", "other"]].tolist() == pytest.approx([1.15, 0], abs=0.005)


@pytest.mark.parametrize("method", ["rocchio", "knn"])
def test_points_go_by_distance_everywhere(method, tmp_path):
    table = pd.DataFrame(POINTS, columns=["x", "y"]).assign(side=SIDES)
    lp.Study(table, label="side").save(tmp_path / "points.lsa")
    models = [
        getattr(lp, method)(POINTS, SIDES),
        lp.Experiment(method).fit(np.array(POINTS), SIDES),
        lp.Study(POINTS, labels=SIDES).classifier(method),
        lp.Study(tmp_path / "points.lsa").classifier(method),
    ]
    for model in models:
        assert model.predict([9, 9]).tolist() == ["b"]
        assert model.predict([[1, 1], [0, 0], [0, 20]]).tolist() == ["a", "a", "b"]
    assert models[-1].predict(table).tolist() == SIDES
    clusters = lp.kmeans(POINTS, 2)
    assert clusters.assign([9, 9]).tolist() == [clusters.clusters.iloc[-1]]
    assert lp.purity(clusters.clusters.tolist(), SIDES) == 1


def test_centroids_are_saved(tmp_path):
    lp.save(lp.rocchio(POINTS, SIDES), tmp_path / "model.lsa")
    assert lp.load(tmp_path / "model.lsa").centroids.to_numpy().tolist() == [[1, 1], [9, 10]]
    assert lp.knn(POINTS, SIDES).centroids is None


def test_four_documents_get_four_folds_and_the_lone_one_counts_as_wrong():
    result = CHINA.evaluate("naive_bayes")
    assert len(result.by_fold) == 4
    assert result.summary()[["accuracy", "macro_f"]].tolist() == pytest.approx([3 / 4, 3 / 7])
    with pytest.raises(lp.LsaError):
        CHINA.evaluate(folds=5)


def test_one_document_in_each_class_just_trains():
    study = lp.Study(["ship sea", "tree wood", "a wood"], labels=["sea", "land", None])
    assert study.predictions()["predicted"].tolist() == [None, None, "land"]
    with pytest.raises(lp.LsaError) as raised:
        study.evaluate()
    assert raised.value.setting == "folds"


def test_a_stratified_split_is_a_test_and_its_development_part_is_left_out():
    corpus = REVIEWS.corpus
    split = lp.stratified_split(corpus, 0.25, 0.25)
    model = lp.Experiment().fit(corpus.subset(split == "train"))
    expected = model.predict(corpus.subset(split == "test"))
    assert lp.Experiment().evaluate(corpus, test=split).labels["predicted"].to_dict() == dict(
        expected
    )
    assert REVIEWS.evaluate("rocchio", test=split[::-1]).labels.index.equals(expected.index)


def test_documents_are_drawn_on_two_terms_and_in_the_space():
    ship = lp.example("ship")
    space = lp.lsa(ship, 2)
    left, right = lp.plot.term_axes(ship, space, Figure().subplots(), terms=["ship", "boat"])
    assert left.docs.loc[["d1", "d2"]].to_numpy().tolist() == [[1, 0], [0, 1]]
    assert np.allclose(right.docs, space.doc_coordinates())
    with pytest.raises(lp.LsaError):
        lp.plot.term_axes(ship, space, Figure().subplots(), terms=["ship"])


@pytest.mark.parametrize("method", ["svm", "decision_tree", "knn", "rocchio"])
def test_an_experiment_tells_apart_points_that_lie_in_one_direction(method):
    model = lp.Experiment(method).fit([[1, 1], [2, 2], [8, 8], [9, 9]], list("aabb"))
    assert model.predict([[1.5, 1.5], [10, 10]]).tolist() == ["a", "b"]


def test_points_come_as_dicts_or_on_a_line():
    columns = {"x": [0, 1, 9, 10], "y": [9, 10, 0, 1]}
    model = lp.rocchio(columns, list("aabb"))
    assert model.predict({"y": 1, "x": 9}).tolist() == ["b"]
    assert model.predict({"y": [1, 9], "x": [9, 1]}).tolist() == ["b", "a"]
    clusters = lp.kmeans(pd.DataFrame(columns), 2)
    assert clusters.assign({"y": 1, "x": 9}).tolist() == [clusters.clusters[2]]
    line = lp.rocchio([1, 2, 8, 9], list("aabb"))
    assert line.predict([7, 3]).tolist() == ["b", "a"]
    assert line.predict(7).tolist() == ["b"]


def test_a_text_is_not_the_point_at_the_origin():
    with pytest.warns(lp.LsaWarning):
        assert lp.rocchio(POINTS, SIDES).predict("hello").tolist() == [None]


def test_labels_and_counts_come_as_dicts():
    labels = {"d4": "other", "d1": "China", "d2": "China", "d3": "China"}
    found = lp.naive_bayes(CHINA.counts, labels).predict_proba(
        {"chinese": 3, "tokyo": 1, "japan": 1}
    )
    assert found["China"].tolist() == pytest.approx([0.689759], abs=1e-6)
    assert lp.Study(list(CHINA.corpus.texts), labels=labels).labels == CHINA.labels
    assert lp.evaluate(labels, CHINA.corpus).accuracy == 1
    assert lp.evaluate(CHINA.corpus, labels).accuracy == 1
    assert lp.purity(labels, [1, 1, 1, 2]) == 1


def test_a_dict_of_labels_goes_by_the_index_too():
    texts = pd.Series(CHINA.corpus.texts, [7, 5, 3, 1])
    labels = {1: "other", 3: "China", 5: "China", 7: "China"}
    assert lp.Study(texts, labels=labels).labels == CHINA.labels


@pytest.mark.parametrize("keys", ["abcd", range(4), ["d1", "d2", "d4", "d5"]])
def test_a_dict_of_labels_is_never_taken_by_position(keys):
    labels = dict(zip(keys, CHINA.labels, strict=True))
    for call in (
        lambda: lp.naive_bayes(CHINA.counts, labels),
        lambda: lp.evaluate(labels, CHINA.corpus),
        lambda: lp.evaluate(CHINA.corpus, labels),
        lambda: lp.evaluate(labels, CHINA.labels),
        lambda: lp.purity(labels, [1, 1, 1, 2]),
    ):
        with pytest.raises(lp.LsaError):
            call()


def test_a_methods_parameter_is_sent_to_options():
    with pytest.raises(lp.LsaError) as error:
        CHINA.classifier("naive_bayes", alpha=1)
    assert error.value.setting == "options"


def test_a_study_counts_every_word_on_request():
    # Jurafsky and Martin, Speech and Language Processing, the worked example of Naive Bayes.
    texts = [
        "just plain boring",
        "entirely predictable and lacks energy",
        "no surprises and very few laughs",
        "very powerful",
        "the most fun film of the summer",
    ]
    study = lp.Study(texts, labels=list("---++"), language=None, min_word_length=1)
    steps = study.classifier("naive_bayes").calculation("predictable with no fun")
    products = [3 / 5 * 2 * 2 / 34**3, 2 / 5 * 2 / 29**3]
    assert steps.loc["(product)", ["-", "+"]].tolist() == pytest.approx(products)


@pytest.mark.parametrize("names", ["id", "name"])
def test_a_file_of_labelled_points(tmp_path, names):
    path = tmp_path / "points.csv"
    path.write_text(f"{names};x;y;class\nA;1,5;1;a\nB;2,50;1;a\nC;8;9;b\nD;10;9;b\nE;9;9;\n")
    study = lp.Study(path)
    assert study.points["x"].to_dict() == {"A": 1.5, "B": 2.5, "C": 8, "D": 10, "E": 9}
    assert study.classifier("rocchio").centroids.to_numpy().tolist() == [[2, 1], [9, 9]]
    assert study.predictions("knn").at["E", "predicted"] == "b"
    assert CHINA.points is None
    path.write_text("x,y,class\n1,,a\n2,1,b\n")
    with pytest.raises(lp.LsaError) as refused:
        lp.Study(path)
    assert refused.value.setting == "points"


def test_points_without_labels():
    assert lp.Study(POINTS, points=True).points.to_numpy().tolist() == POINTS


@pytest.mark.parametrize("counts", [{"ship": 3, "boat": 1}, [3, 1, 0, 0, 0]])
def test_a_space_projects_a_documents_counts(counts):
    space = lp.lsa(lp.example("ship"), 2)
    assert np.allclose(space.project(counts), 3 * space.tk.loc["ship"] + space.tk.loc["boat"])


def test_a_corpus_matches_a_dict_of_labels_by_name():
    assert lp.Corpus({"a": "ship", "b": "tree"}, labels={"b": 2, "a": 1}).labels == (1, 2)
    with pytest.raises(lp.LsaError):
        lp.Corpus(["ship", "tree"], labels={"b": 2, "a": 1})


def test_an_experiment_weights_counts_of_words_that_come_as_rows():
    counts, labels = REVIEWS.counts[:, :30], REVIEWS.labels[:30]
    rows = counts.to_pandas().T
    expected = lp.Experiment("svm").fit(counts, labels).scores(counts)
    assert np.allclose(lp.Experiment("svm").fit(rows, labels).scores(rows), expected)
