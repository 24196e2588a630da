"""The study's smoothing, probabilities, and predictions for its own documents."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

import lsa_port as lp
from lsa_port.learn.calibration import fit_calibration

REVIEWS = lp.example("reviews")


def noisy_corpus(count, noise=0.25):
    """Each text plainly shows a class, but a share of the labels is the other one."""
    random = np.random.default_rng(0)
    shown = random.integers(2, size=count)
    words = random.integers(40, size=(count, 12)) + 40 * shown[:, None]
    labels = np.where(random.random(count) < noise, 1 - shown, shown)
    return lp.Corpus([" ".join(f"w{word}x" for word in row) for row in words], labels=labels)


def partly_labelled(count, **texts):
    names = REVIEWS.names
    labels = [*REVIEWS.labels[:count], *[None] * (len(names) - count)]
    return lp.Study(lp.Corpus(dict(zip(names, REVIEWS.texts, strict=True)) | texts, labels=labels))


@pytest.mark.parametrize("method", ["wording", "naive_bayes", "bernoulli"])
def test_probabilities_claim_what_is_true(method):
    corpus = noisy_corpus(1200)
    study = lp.Study(corpus.subset(range(1000)))
    claimed = study.classifier(method).predictions(corpus.texts[1000:])["probability"]
    assert claimed.mean() == pytest.approx(0.75, abs=0.05)
    for how in ({}, {"test": 0.25}):
        tested = study.evaluate(method, **how).labels
        assert tested["probability"].mean() == pytest.approx(0.75, abs=0.05)


def test_without_calibration_naive_bayes_is_the_textbooks():
    study = lp.Study(noisy_corpus(200))
    model = study.classifier("naive_bayes", options={"alpha": 1}, calibrate=False)
    textbook = lp.naive_bayes(study.counts, study.labels)
    assert_allclose(model.predict_proba(study.corpus), textbook.predict_proba(study.corpus))


def test_calibration_recovers_known_probabilities():
    random = np.random.default_rng(0)
    scores = random.normal(size=(5000, 4))
    true = softmax(2 * scores, axis=1)
    members = random.multinomial(1, true).astype(bool)
    found = fit_calibration(30 * scores, members, None).probabilities(30 * scores)
    assert np.abs(found - true).mean() < 0.02


@pytest.mark.parametrize("method", ["wording", "naive_bayes"])
@pytest.mark.parametrize("count", [2, 3, 6])
def test_a_model_of_very_few_documents_is_right_but_not_sure(method, count):
    texts = ["ship sea", "tree wood", "boat sea", "tree leaf", "ship boat", "wood leaf"][:count]
    study = lp.Study(lp.Corpus(texts, labels=(["sea", "land"] * 3)[:count]))
    found = study.classifier(method).predictions("ship at sea").iloc[0]
    assert found["predicted"] == "sea"
    assert 0.5 < found["probability"] < 0.95


def test_the_smoothing_that_is_chosen_finds_a_small_class_that_one_does_not():
    random = np.random.default_rng(0)
    usual = [" ".join(f"w{word}x" for word in random.integers(2000, size=20)) for _ in range(195)]
    rare = [f"zinc mine{at}x" for at in range(6)]
    study = lp.Study(lp.Corpus(rare + usual, labels=["rare"] * 6 + ["usual"] * 195))
    assert list(study.evaluate("naive_bayes", options={"alpha": 1}).never_found) == ["rare"]
    assert study.evaluate("naive_bayes").never_found.empty
    assert study.classifier("naive_bayes").alpha < 1


def test_a_text_with_no_selected_term_still_gets_a_label_and_one_with_no_known_term_none():
    model = lp.Study(REVIEWS).classifier("bernoulli", terms=2)
    assert "towels" not in model.terms
    with pytest.warns(lp.LsaWarning, match="no label: 'd2'"):
        assert model.predict(["towels", "zebras"]).isna().tolist() == [False, True]


def test_labelled_rows_are_cross_validated_and_the_others_predicted():
    study = partly_labelled(80, r1="", r2="Zebras!", r199="?", r200=" ")
    table, tested = study.predictions(), study.evaluate()
    assert table["cross_validated"].tolist() == [True] * 80 + [False] * 120
    assert table["predicted"][:80].equals(tested.labels["predicted"])
    expected = study.classifier().predictions(REVIEWS.subset(range(80, 198)))
    assert table[80:198][["predicted", "probability"]].equals(expected)
    reasons = table["reason"].dropna()
    assert list(reasons.index) == list(table.index[table["predicted"].isna()])
    assert reasons.str.contains("empty").to_dict() == {
        "r1": True,
        "r2": False,
        "r199": False,
        "r200": True,
    }
    assert list(tested.without_label.index) == ["r1", "r2"]
    assert study.predictions(evaluation=tested).equals(table)


def test_rows_that_one_split_only_trained_on_get_no_prediction():
    table = partly_labelled(80).predictions(test=0.25)
    assert table["cross_validated"].sum() == 20
    assert table["reason"].str.contains("training").sum() == table["predicted"].isna().sum() == 60


def test_the_evaluation_of_another_study_is_refused():
    with pytest.raises(lp.LsaError, match="this study's evaluate"):
        partly_labelled(80).predictions(evaluation=lp.Study(REVIEWS).evaluate("rocchio"))


def test_the_rows_to_label_next_are_the_closest_calls_without_repeats():
    texts = REVIEWS.texts
    study = partly_labelled(80, r198=texts[0].upper(), r199=texts[100], r200="")
    ranked = study.label_next(None)
    assert set(ranked.index) == set(REVIEWS.names[80:197])
    chances = np.sort(study.classifier().predict_proba(ranked["text"]))
    assert_allclose(ranked["margin"], chances[:, -1] - chances[:, -2])
    assert ranked["margin"].is_monotonic_increasing
    assert study.label_next(5).equals(ranked[:5])
    true = dict(zip(REVIEWS.names, REVIEWS.labels, strict=True))
    is_wrong = ranked["predicted"] != ranked.index.map(true)
    assert is_wrong[:30].sum() > is_wrong[-30:].sum()


def test_with_several_labels_the_most_doubtful_class_decides_what_to_label_next():
    labels = [(label,) if at < 80 else None for at, label in enumerate(REVIEWS.labels)]
    study = lp.Study(lp.Corpus(REVIEWS.texts, labels=labels))
    first = study.label_next(1).iloc[0]
    chances = study.classifier().predict_proba(first["text"]).iloc[0]
    assert first["margin"] == pytest.approx((2 * chances - 1).abs().min())
    assert all(isinstance(each, tuple) for each in study.predictions()["predicted"])
