"""No split may part the repeats of a text, or documents with identical counts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.learn.labels import DocumentIndex, Labelling
from lsa_port.learn.splits import stratified_folds

RANDOM = np.random.default_rng(1)
TEXTS = [" ".join(f"w{word}x" for word in RANDOM.choice(60, 6, replace=False)) for _ in range(80)]
LABELS = RANDOM.choice(["a", "b"], 80).tolist() * 3
VARIANTS = [
    *TEXTS,
    *(f"{text.upper()}!" for text in TEXTS),
    *(f"{t} https://a.example" for t in TEXTS),
]
STUDY = lp.Study(lp.Corpus(VARIANTS, labels=LABELS), language="english")


@pytest.mark.parametrize("method", ["wording", "svm", "naive_bayes", "knn"])
def test_random_labels_score_by_chance_though_each_text_is_there_three_times(method):
    result = STUDY.evaluate(method)
    folds = result.labels["fold"].to_numpy().reshape(3, -1)
    assert (folds == folds[0]).all()
    assert result.accuracy < 0.65


def test_one_split_keeps_repeats_together():
    tested = STUDY.evaluate(test=0.25).labels.index
    assert len(tested) == 60
    assert pd.Series([int(name[1:]) % 80 for name in tested]).value_counts().eq(3).all()
    corpus = lp.Corpus([*TEXTS, *map(str.upper, TEXTS), *TEXTS], labels=LABELS)
    parts = lp.stratified_split(corpus, 0.25, 0.25).to_numpy().reshape(3, -1)
    assert (parts == parts[0]).all()


def test_inner_folds_keep_repeats_together_so_that_the_model_claims_little():
    assert STUDY.classifier().predict_proba(TEXTS).max(axis=1).mean() < 0.8


def test_a_given_split_is_followed_with_a_warning():
    with pytest.warns(lp.LsaWarning, match="80 of the tested"):
        assert STUDY.evaluate(test=range(80)).accuracy > 0.9


def test_repeats_in_a_given_split_are_counted():
    tested = [TEXTS[0].upper(), f" {TEXTS[1]} ", f"{TEXTS[2]}!", "w1x"]
    corpus = lp.Corpus([*tested, *TEXTS], labels=LABELS[:84])
    with pytest.warns(lp.LsaWarning, match="3 of the tested"):
        lp.Experiment().evaluate(corpus, test=range(4))
    with pytest.warns(lp.LsaWarning, match="3 of the tested"):
        lp.Experiment().evaluate(lp.textmatrix(corpus), corpus, test=range(4))


def test_repeats_stay_together_where_their_counts_differ():
    # The second third repeats the first, and the last has the counts of the second.
    upper = [text.upper() for text in TEXTS]
    backwards = [" ".join(text.split()[::-1]) for text in upper]
    # Given tokens keep their letter case.
    corpus = lp.Corpus([text.split() for text in [*TEXTS, *upper, *backwards]], labels=LABELS)
    folds = lp.Experiment().evaluate(corpus).labels["fold"].to_numpy().reshape(3, -1)
    assert (folds == folds[0]).all()


def test_too_few_different_texts_are_refused():
    corpus = lp.Corpus(["ship", "tree"] * 10, labels=["a", "b"] * 10)
    with pytest.raises(lp.LsaError) as raised:
        lp.Study(corpus).evaluate()
    assert raised.value.setting == "folds"


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 9), min_size=4, max_size=30), st.integers(2, 4), st.integers(0, 9))
def test_no_fold_is_empty_and_a_class_is_spread_as_evenly_as_repeats_allow(copies, count, seed):
    texts = np.repeat(np.arange(len(copies)), copies)
    labelling = Labelling.of((texts % 2).tolist(), DocumentIndex.of(texts), texts)
    folds = stratified_folds(labelling, count, seed)
    assert pd.Series(folds).groupby(texts).nunique().eq(1).all()
    table = pd.crosstab(folds, texts % 2)
    assert len(table) == count
    assert (table.max() - table.min() <= max(copies)).all()


def test_the_documents_held_out_from_an_explanation_repeat_none_that_it_saw():
    found = STUDY.explain_class("a", held_out=0.25, terms=["w1x"], most_terms=0)
    seen = pd.Series([int(name[1:]) % 80 for name in found._search.training.names])
    assert len(seen) == 180
    assert seen.value_counts().eq(3).all()
