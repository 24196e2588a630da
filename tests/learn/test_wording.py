"""The study's default method: its machines, its features and its explanations."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from sklearn.utils.class_weight import compute_sample_weight

import lsa_port as lp
from lsa_port.core.progress import silent
from lsa_port.learn import support_vectors, wording_features
from lsa_port.learn.documents import read_documents

REVIEWS = lp.example("reviews")
STUDY = lp.Study(REVIEWS)
MODEL = STUDY.classifier()
WORDS = ["the", "soup", "was", "not", "noisy", "brekfast", "?", "rooms", "😀"]


@pytest.mark.parametrize("at_once", [None, 1, 2, 3, 100])
def test_in_a_space_it_is_scikit_learns_machine_with_balanced_classes(monkeypatch, at_once):
    monkeypatch.setattr(support_vectors, "_TOLERANCE", 1e-6)
    if at_once:
        monkeypatch.setattr(support_vectors, "_ROUGH_TOLERANCE", 1e-6)
        monkeypatch.setattr(support_vectors, "_MANY_DOCUMENTS", 0)
        monkeypatch.setattr(support_vectors, "_MOST_CLASSES_AT_ONCE", at_once)
    model = lp.Experiment("wording", k=10).fit(REVIEWS)
    samples = normalize(model.encoder.encode(REVIEWS.texts).T @ model.basis)
    labels = np.array(REVIEWS.labels)
    costs = compute_sample_weight("balanced", labels)
    for at, label in enumerate(model.classes):
        own_costs = costs * np.where(labels == label, np.sqrt(len(model.classes) - 1), 1)
        machine = LinearSVC(C=0.5, intercept_scaling=0.3, dual=False, tol=1e-8)
        machine.fit(samples, labels == label, sample_weight=own_costs)
        assert_allclose(model.rule.weights[:, at], machine.coef_[0], atol=1e-4)
        assert model.rule.bias[at] == pytest.approx(machine.intercept_[0], abs=1e-4)


@pytest.mark.parametrize("method", ["wording", "svm"])
def test_training_that_does_not_settle_gives_one_warning_of_our_own(method):
    # Each text is in two classes, so no weights can fit them all.
    corpus = lp.Corpus(REVIEWS.texts[:20] * 2, labels=["a"] * 20 + ["b"] * 19 + ["a"])
    with pytest.warns(Warning, match="Lower c, which is 1000") as caught:
        lp.Experiment(method, {"c": 1000}).fit(corpus)
    assert [each.category for each in caught].count(lp.LsaWarning) == 1


def test_many_documents_are_fitted_more_roughly_and_as_well(monkeypatch):
    exact = lp.Experiment("wording").fit(REVIEWS)
    monkeypatch.setattr(support_vectors, "_MANY_DOCUMENTS", len(REVIEWS))
    rough = lp.Experiment("wording").fit(REVIEWS)
    assert not np.array_equal(rough.rule.weights, exact.rule.weights)
    assert rough.predict(REVIEWS).equals(exact.predict(REVIEWS))


def test_fits_in_several_threads_give_the_same_weights():
    def fit(_):
        return lp.Experiment("wording").fit(REVIEWS).rule.weights

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(fit, range(8)))
    assert all(np.array_equal(weights, found[0]) for weights in found)


def test_terms_and_letters_are_weighted_as_by_scikit_learn():
    texts = ["ship ship ocean", "boats and ships", "wooden tree", "the woods and the trees"]
    model = lp.Experiment("wording").fit(lp.Corpus(texts, labels=list("aabb")))
    read = read_documents(texts, model.encoder, True, silent)
    features = model.wording.features(read, model.encoder, silent).toarray()
    ends = np.cumsum([len(each.keys) for each in model.wording.lexicons])
    terms, _, letters, _ = np.split(features, ends)
    for ours, length, options in (
        (terms, 1 / 4, {}),
        (letters, 1 / 2, {"analyzer": "char_wb", "ngram_range": (3, 5)}),
    ):
        theirs = TfidfVectorizer(sublinear_tf=True, **options).fit_transform(texts)
        assert_allclose(ours.T @ ours, length * (theirs @ theirs.T).toarray(), atol=1e-6)


def test_the_order_of_words_counts():
    things = ["soup", "bread", "tea", "cake", "rice"]
    texts = [f"{a} is {b}" for a in things for b in ("good, not bad", "bad, not good")]
    model = lp.Study(lp.Corpus(texts, labels=["yes", "no"] * 5)).classifier()
    new = ["fish is good, not bad", "fish is bad, not good"]
    assert model.predict(new).tolist() == ["yes", "no"]
    assert model.explain(new[1]).loc["not good", "contribution"] > 0


def test_a_misspelt_word_counts_by_its_letters():
    assert MODEL.explain("the breakfst", "food").loc["breakfst", "contribution"] > 0
    assert MODEL.explain("the receptionnist").attrs["label"] == "staff"


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(WORDS), max_size=8))
def test_an_explanation_adds_up_to_the_lead_whatever_else_is_classed_with_it(words):
    text = " ".join(["bed", *words])
    reasons, scores = MODEL.explain(text, top=None), MODEL.scores(["rooms brekfasts", text]).iloc[1]
    sides = [reasons.attrs["label"], reasons.attrs["rival"]]
    lead = scores[sides[0]] - scores[sides[1]]
    assert reasons["contribution"].sum() == pytest.approx(lead, abs=1e-5)


@pytest.mark.parametrize(
    ("edits", "text", "same"),
    [
        ({"drop": ["breakfast"]}, "cold breakfasts, sadly", "cold, sadly"),
        ({"drop": ["the"]}, "the soup was cold", "soup was cold"),
        ({"drop": ["front desk"]}, "a rude front desk", "a rude"),
        ({"stopwords": ["breakfast"]}, "cold breakfast", "cold"),
        ({"merge": {"noisy": ["loud"]}}, "a loud room", "a noisy room"),
        ({"min_word_length": 4}, "the bed was soft", "soft"),
        ({"max_docs": 30}, "the soup", "soup"),
        ({"min_docs": 3}, "breakfst room", "room"),
        ({"best_terms": 50}, "breakfst room", "room"),
        ({}, "a room https://breakfast.example/soup @waiter chef@food.example", "a room"),
    ],
)
def test_what_the_user_leaves_out_or_merges_stays_so(edits, text, same):
    scores = STUDY.replace(**edits).classifier(calibrate=False).scores([text, same]).to_numpy()
    assert_allclose(scores[0], scores[1], atol=1e-6)


def test_a_phrase_is_one_term():
    model = STUDY.replace(phrases=["front desk"]).classifier(calibrate=False)
    terms = {term for row in model.explain("front desk").index for term in row.split()}
    assert terms - {"(start)", "(end)"} == {"front_desk", "(intercept)"}


def test_it_learns_from_counts_alone():
    counts, experiment = STUDY.counts, lp.Experiment("wording")
    assert experiment.evaluate(counts, REVIEWS.labels).accuracy > 0.85
    model = experiment.fit(counts, REVIEWS.labels)
    assert_allclose(model.scores(counts), model.scores(REVIEWS), atol=1e-6)
    bare = experiment.fit(counts.to_scipy(), REVIEWS.labels)
    assert (bare.predict(counts.to_scipy()) == list(REVIEWS.labels)).mean() > 0.95
    assert bare.wording.size == len(counts.terms)
    with pytest.warns(lp.LsaWarning, match="no pairs"):
        MODEL.predict(counts)
    with pytest.raises(lp.LsaError, match="plain counts"):
        model.predict(STUDY.weighted)


def test_it_takes_a_selection_a_space_and_several_labels():
    assert len(STUDY.classifier(terms=50).terms) == 50
    assert STUDY.classifier(k=10).k == 10
    assert STUDY.curve(over="k", values=[2, 20])["macro_f"].is_monotonic_increasing
    assert STUDY.curve(values=[10, 300])["macro_f"].is_monotonic_increasing
    both = [(topic, "all") if at % 2 else (topic,) for at, topic in enumerate(REVIEWS.labels)]
    model = lp.Study(lp.Corpus(REVIEWS.texts, labels=both)).classifier()
    assert "food" in model.predict("The breakfast was tasty and fresh").iloc[0]
    with pytest.raises(lp.LsaError) as refusal:
        STUDY.evaluate(weighting=None)
    assert refusal.value.setting == "weighting"


def test_past_the_limit_the_rarest_features_go(monkeypatch):
    monkeypatch.setattr(wording_features, "_MOST_KEYS", 300)
    limited = STUDY.classifier(calibrate=False).wording.lexicons[1]
    assert 0 < len(limited.keys) <= 300
    assert limited.idf.max() < MODEL.wording.lexicons[1].idf.max()


@pytest.mark.parametrize("stage", ["Finding pairs", "Training"])
def test_it_can_be_cancelled(stage):
    def stop(name, done):
        if stage in name and done > 0:
            raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        STUDY.classifier(progress=stop)
