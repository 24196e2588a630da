import copy
import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.naive_bayes import MultinomialNB

import lsa_port as lp
from lsa_port.learn.calibration import best_thresholds
from lsa_port.linalg import truncated_svd


def topics(count=90, signal=0.3, multi_label=False):
    """Texts of random words, of which a share comes from the short list of one of their classes."""
    random = np.random.default_rng(0)
    labels = [("a", "b", "c")[at % 3] for at in range(count)]
    if multi_label:
        labels = [(label, "d") if at % 4 == 0 else (label,) for at, label in enumerate(labels)]
    texts = [
        " ".join(
            f"{random.choice(list(label))}{random.integers(6)}"
            if random.random() < signal
            else f"w{random.integers(600)}"
            for _ in range(30)
        )
        for label in labels
    ]
    return lp.Corpus(texts, labels=labels)


CORPUS, SEVERAL = topics(), topics(multi_label=True)
EXPERIMENTS = [
    lp.Experiment(),
    lp.Experiment(options={"model": "bernoulli"}, terms=30, selection="mutual_information"),
    lp.Experiment("rocchio", counting={"min_glob_freq": 3, "stopwords": {"w1", "w2"}}, k=5),
    lp.Experiment("knn", {"neighbors": np.int64(3)}, terms=20, weighting={"global_weight": "idf"}),
    lp.Experiment("svm", terms=40, max_overlap=0.9, k=6),
    lp.Experiment("decision_tree", weighting=None, terms=20),
]


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=repr)
class TestEveryExperiment:
    def test_it_survives_repr_json_and_copying(self, experiment):
        assert eval(repr(experiment), vars(lp).copy()) == experiment
        assert lp.Experiment(**json.loads(json.dumps(experiment.to_dict()))) == experiment
        assert len({experiment, copy.deepcopy(experiment), replace(experiment)}) == 1

    @pytest.mark.parametrize("corpus", [CORPUS, SEVERAL], ids=["single", "several"])
    def test_a_fold_equals_a_fit_that_never_saw_its_texts(self, experiment, corpus):
        result = experiment.evaluate(corpus, folds=2)
        tested = result.labels["fold"] == 2
        predicted = experiment.fit(corpus.subset(~tested)).predict(corpus.subset(tested))
        assert result.labels["predicted"][tested].tolist() == predicted.tolist()
        assert result.micro["f"] > 0.7

    def test_counts_give_what_the_corpus_gives(self, experiment):
        from_counts = experiment.evaluate(experiment.count(CORPUS), CORPUS.labels, test=0.3)
        assert from_counts.labels.equals(experiment.evaluate(CORPUS, test=0.3).labels)
        assert len(from_counts.labels) == 27


def test_shuffled_labels_score_at_chance_where_a_leak_would_not():
    labels = np.random.default_rng(0).permutation(CORPUS.labels)
    counts = lp.textmatrix(CORPUS)
    assert lp.Experiment(terms=100).evaluate(counts, labels).accuracy < 0.45
    assert lp.Experiment().evaluate(lp.select_terms(counts, labels, 100), labels).accuracy > 0.6


def test_only_bigrams_tell_these_apart():
    texts = ["I was impressed, this was not bad", "I was not impressed, this was bad"]
    corpus = lp.Corpus(texts, labels=["good", "bad"])
    words, pairs = (lp.Experiment(counting={"ngrams": n}).fit(corpus) for n in (1, 2))
    assert np.allclose(words.predict_proba(texts), 0.5)
    assert pairs.predict(texts).tolist() == ["good", "bad"]


def test_a_fit_is_the_steps_done_one_by_one():
    counts = lp.select_terms(lp.textmatrix(CORPUS), CORPUS, 18)
    by_steps = lp.rocchio(lp.lsa(lp.weight(counts), 3), CORPUS)
    model = lp.Experiment("rocchio", terms=18, k=3).fit(CORPUS)
    assert np.allclose(model.scores(CORPUS), by_steps.scores(CORPUS))


def test_each_class_of_several_has_its_own_terms():
    counts, inside = lp.textmatrix(SEVERAL), ["d" in labels for labels in SEVERAL.labels]
    own = np.asarray(lp.select_terms(counts, inside, 6)).T
    theirs = MultinomialNB().fit(own, inside).predict_proba(own)[:, 1]
    assert np.allclose(lp.Experiment(terms=6).fit(SEVERAL).predict_proba(SEVERAL)["d"], theirs)


def test_thresholds_maximise_f_and_rare_classes_share_one():
    scores = np.tile(np.arange(40.0)[:, None], 3) + np.array([0, 0, 0.5])
    members = scores >= [20, 34, 34]
    assert best_thresholds(scores, members, 0).tolist() == [19.5, 33.75, 33.75]
    assert best_thresholds(scores[:, :2], members[:, :2], 0).tolist() == [19.5, 0]


def test_a_class_that_cannot_be_learnt_does_not_take_every_document():
    members = np.column_stack([np.arange(400) < 200, np.arange(400) % 40 == 39])
    scores = np.column_stack([members[:, 0], -np.arange(400.0)])
    assert (scores > best_thresholds(scores, members, -99)).sum(axis=0).tolist() == [200, 0]


@pytest.mark.parametrize(("over", "values"), [("terms", [5, 18]), ("k", [2, 7])])
def test_a_curve_is_an_evaluation_at_each_value(over, values):
    experiment = lp.Experiment("rocchio")
    curve = experiment.curve(CORPUS, over=over, values=values[::-1], folds=3)
    assert (curve.index.name, curve.index.tolist()) == (over, values)
    for value in values:
        alone = replace(experiment, **{over: value}).evaluate(CORPUS, folds=3)
        assert np.allclose(curve.loc[value], alone.summary())


def test_a_curve_counts_once_and_has_one_svd_a_fold(monkeypatch):
    calls, stages, svd = [], [], truncated_svd
    monkeypatch.setattr(
        "lsa_port.learn.experiment.truncated_svd",
        lambda a, k, progress: calls.append(k) or svd(a, k),
    )
    curve = lp.Experiment("knn").curve(CORPUS, over="k", progress=lambda *at: stages.append(at))
    assert curve.index.tolist() == [2, 5, 10, 20, 50, 72]
    assert calls == [72] * 5
    assert stages.count(("Counting words", 0.0)) == 1


def test_the_default_curve_ends_at_all_the_terms():
    curve = lp.Experiment().curve(CORPUS)
    assert curve.index[-1] == len(lp.textmatrix(CORPUS).terms)
    assert curve["accuracy"].iloc[-1] == lp.Experiment().evaluate(CORPUS).summary()["accuracy"]


def test_folds_are_stratified_and_skip_unlabelled_documents():
    labels = [None, None, None, "lone", *CORPUS.labels[4:]]
    result = lp.Experiment().evaluate(CORPUS, labels)
    sizes = result.labels.groupby(["true", "fold"]).size()
    assert result.labels.index[0] == "d4"
    assert set(sizes.drop("lone")) == {5, 6}
    assert result.per_class.loc["lone", "recall"] == 0


def test_groups_and_masks_choose_what_is_held_out():
    groups = np.repeat(["x", "y", "z"], 30)
    by_group = lp.Experiment().evaluate(CORPUS, folds=groups).labels
    by_mask = lp.Experiment().evaluate(CORPUS, test=groups == "y").labels
    assert by_mask.equals(by_group[by_group["fold"] == 2].drop(columns="fold"))


def test_it_can_be_cancelled_within_a_fold():
    def cancel(stage, done):
        if stage == "Fold 2 of 5: Training":
            raise lp.Cancelled

    with pytest.raises(lp.Cancelled):
        lp.Experiment().evaluate(CORPUS, progress=cancel)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lp.Experiment("bayes"), "naive_bayes"),
        (lambda: lp.Experiment("svm", {"C": 1}), "takes 'c'"),
        (lambda: lp.Experiment(options={"alpha": 0}), "above 0"),
        (lambda: lp.Experiment(k=5), "negative"),
        (lambda: lp.Experiment(counting={"max_doc_freq": np.inf}), "finite"),
        (lambda: lp.Experiment(terms=0), "at least 1"),
        (lambda: lp.Experiment(weighting="idf"), "global_weight"),
        (lambda: lp.Experiment(weighting={"local": "log"}), "logtf"),
        (lambda: lp.Experiment().fit(lp.Corpus(["aa", "bb"])), "needs labels"),
        (lambda: lp.Experiment().fit(lp.weight(lp.textmatrix(CORPUS)), CORPUS), "plain counts"),
        (lambda: lp.Experiment(counting={"min_glob_freq": 99}).fit(CORPUS), "No term is left"),
        (lambda: lp.Experiment().evaluate(CORPUS, folds=91), "91 folds of 90"),
        (lambda: lp.Experiment().evaluate(CORPUS, folds=1), "at least 2"),
        (lambda: lp.Experiment().evaluate(CORPUS, test=1), "nothing to train"),
        (lambda: lp.Experiment().evaluate(CORPUS, test=[]), "both to train and to test"),
        (lambda: lp.Experiment().curve(CORPUS, values=[]), "whole number"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(lp.LsaError, match=message):
        call()


def test_a_range_of_ngrams_stays_numbers():
    experiment = lp.Experiment(counting={"ngrams": (2, 2)})
    assert lp.Experiment(**experiment.to_dict()).fit(CORPUS).terms.str.contains("_").all()


@settings(max_examples=10, deadline=None, derandomize=True)
@given(
    least=st.none() | st.integers(1, 3),
    terms=st.none() | st.integers(1, 3000),
    selection=st.sampled_from(["chi_square", "mutual_information", "tf_idf"]),
    local=st.sampled_from(["tf", "logtf"]),
)
def test_its_terms_and_weights_are_what_the_separate_functions_give(least, terms, selection, local):
    reviews, counting = lp.example("reviews"), {"min_glob_freq": least}
    counts = lp.textmatrix(reviews, **counting)
    counts = counts[sorted(counts.terms)]
    if terms:
        counts = lp.select_terms(counts, reviews, terms, selection)
    expected = lp.weight(counts[sorted(counts.terms)], local)
    model = lp.Experiment(
        "rocchio", counting=counting, terms=terms, selection=selection, weighting={"local": local}
    ).fit(reviews)
    assert model.terms.equals(expected.terms)
    assert np.allclose(model.encoder.encode(reviews.texts).toarray(), expected.to_pandas())


def test_bounds_that_leave_no_term_are_named_as_settings():
    with pytest.raises(lp.LsaError, match="No term is left") as refusal:
        lp.Experiment(counting={"min_glob_freq": 5000}).fit(CORPUS)
    assert refusal.value.setting == "min_glob_freq"
