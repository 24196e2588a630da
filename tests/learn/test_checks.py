import pytest

import lsa_port as lp

CORPUS = lp.example("reviews")
COUNTS = lp.textmatrix(CORPUS)


@pytest.mark.parametrize(
    ("setting", "call"),
    [
        ("k", lambda: lp.Experiment("svm", k=0)),
        ("k", lambda: lp.Experiment("naive_bayes", k=5)),
        ("calibrate", lambda: lp.Experiment(calibrate="no")),
        ("tune_thresholds", lambda: lp.Experiment(tune_thresholds="no")),
        ("alpha", lambda: lp.evaluate(["a"], ["a"], alpha=2)),
        ("progress", lambda: lp.naive_bayes(COUNTS, CORPUS, progress=True)),
        ("terms", lambda: lp.Experiment(terms=2.5)),
        ("selection", lambda: lp.Experiment(selection="chi2")),
        ("folds", lambda: lp.Experiment().evaluate(COUNTS, CORPUS, folds=1)),
        ("folds", lambda: lp.Experiment().evaluate(COUNTS, CORPUS, folds=999)),
        ("test", lambda: lp.Experiment().evaluate(COUNTS, CORPUS, test=25)),
        ("test", lambda: lp.Experiment().evaluate(COUNTS, CORPUS, test=0.0001)),
        ("min_glob_freq", lambda: lp.Experiment(counting={"min_glob_freq": 999}).fit(CORPUS)),
        ("neighbors", lambda: lp.knn(COUNTS, CORPUS, 999)),
        ("n", lambda: lp.select_terms(COUNTS, CORPUS, 0)),
        ("k", lambda: lp.kmeans(COUNTS, 999)),
        (
            "held_out",
            lambda: lp.explain_class(lp.lsa(COUNTS, 2), COUNTS, CORPUS, "food", held_out=5),
        ),
    ],
)
def test_an_error_carries_the_setting_at_fault(setting, call):
    with pytest.raises(lp.LsaError) as refusal:
        call()
    assert refusal.value.setting == setting


def test_a_front_end_can_put_in_its_own_names():
    with pytest.raises(lp.LsaError) as refusal:
        lp.Experiment(counting={"min_glob_freq": 999}).fit(CORPUS)
    names = {"min_glob_freq": "--min-docs", "max_glob_freq": "--max-docs"}
    assert "--min-docs and --max-docs" in refusal.value.message.worded(lambda name, _: names[name])


def test_progress_may_be_none():
    space = lp.lsa(lp.weight(COUNTS), 5)
    points, run = space.doc_coordinates(dims=(1, 2)), lp.Experiment(terms=20)
    for fit in (lp.naive_bayes, lp.rocchio, lp.knn, lp.svm, lp.decision_tree, run.fit):
        model = fit(COUNTS, CORPUS, progress=None)
    for ask in (model.predict, model.predictions, model.predict_proba, model.scores):
        assert len(ask(COUNTS, progress=None)) == len(CORPUS)
    run.count(CORPUS, progress=None)
    run.evaluate(CORPUS, folds=2, progress=None)
    run.curve(CORPUS, values=[5], folds=2, progress=None)
    lp.select_terms(COUNTS, CORPUS, 5, progress=None)
    lp.explain_class(space, COUNTS, CORPUS, "food", progress=None).undo().grow(progress=None)
    lp.decision_regions(points, CORPUS, progress=None)
    clusters = lp.kmeans(points, 2, progress=None)
    clusters.assign(points, progress=None)
    clusters.silhouette(progress=None)
    lp.kmeans_curve(points, [2], progress=None)
    lp.kmeans_rounds(points, 2, progress=None)
    lp.hierarchical(points, progress=None)
