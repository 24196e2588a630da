import pytest

import lsa_port as lp

CORPUS = lp.example("reviews")
COUNTS = lp.textmatrix(CORPUS)


@pytest.mark.parametrize(
    ("setting", "call"),
    [
        ("k", lambda: lp.Experiment("svm", k=0)),
        ("k", lambda: lp.Experiment("naive_bayes", k=5)),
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
