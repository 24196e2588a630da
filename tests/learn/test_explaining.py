from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import chi2_contingency

import lsa_port as lp


def fitted(corpus, **options):
    counts = lp.textmatrix(corpus, stopwords=lp.stopwords("english"), **options)
    space = lp.lsa(lp.weight(counts), 20)
    labels = pd.Series(corpus.labels, corpus.names)
    explain = partial(lp.explain_class, space, counts)
    return SimpleNamespace(counts=counts, space=space, labels=labels, explain=explain)


@pytest.fixture(scope="module")
def reviews():
    return fitted(lp.example("reviews"))


def test_each_step_is_what_a_search_finds(reviews):
    members = reviews.labels == "room"
    result = reviews.explain(reviews.labels, "room")
    assert result.table["r_precision"].diff().dropna().gt(0).all()
    assert result.steps[-1].r_precision > 0.7 > result.chance == members.mean()
    for step in result.steps:
        text = " ".join(step.query)
        hits = reviews.space.search(text, top=int(members.sum()))
        test = chi2_contingency(pd.crosstab(~members.index.isin(hits.index), ~members), False)
        assert step.documents.index.tolist() == hits.index.tolist()
        assert_allclose(step.documents["cosine"], hits)
        assert step.r_precision == members[hits.index].mean()
        assert step.retrieval.chi_square == pytest.approx(test.statistic)
        assert_allclose(step.retrieval.expected, test.expected_freq)
        assert_allclose(step.point, reviews.space.project(text).iloc[0])
        assert step.occurrence == lp.contingency(reviews.counts, reviews.labels, step.term, "room")
        assert step.occurrence.direction == 1
        assert step.occurrence.p_value < 0.05
        assert step.candidates["r_precision"].idxmax() == step.term


def test_candidates_state_what_adding_them_gives(reviews):
    first = reviews.explain(reviews.labels, "staff", most_terms=1, candidates=8)
    near = reviews.space.neighbors(reviews.space.read_query(first.terms[0]), top=None)
    assert len(first.candidates) == 8
    for term, row in first.candidates.iterrows():
        assert first.add(term).steps[-1].r_precision == row["r_precision"]
        assert row["cosine"] == pytest.approx(near[term])


def test_steps_can_be_taken_swapped_and_undone(reviews):
    explain = partial(reviews.explain, reviews.labels, "food", most_terms=0)
    empty = explain()
    two = empty.add("Breakfast").add("dinner")
    assert empty.terms == ()
    assert empty.table.empty
    assert two.undo().terms == ("breakfast",)
    assert two.swap("breakfast", "wine").table.equals(explain(terms=["wine", "dinner"]).table)
    assert two.remove("breakfast").table.equals(explain(terms="dinner").table)
    assert empty.add().grow().terms == explain(most_terms=10).terms
    for change, message in (
        (empty.undo, "nothing to undo"),
        (partial(two.add, "dinner"), "already"),
        (partial(two.add, "diner"), "Did you mean 'dinner'"),
        (partial(two.add, "the"), "stop words"),
        (partial(two.add, "cold soup"), "one term at a time"),
        (partial(two.swap, "bed", "wine"), "not in the query"),
        (empty.grow(99).add, "No other term improves"),
    ):
        with pytest.raises(lp.LsaError, match=message):
            change()


def test_a_held_out_corpus_is_ranked_by_itself():
    corpus = lp.example("reviews")
    training, test = (
        fitted(corpus.subset(range(140)), stemming=True),
        corpus.subset(range(140, 200)),
    )
    step = training.explain(training.labels, "price", held_out=test).steps[-1]
    members = pd.Series(test.labels, test.names) == "price"
    cosines = lp.cosine(step.point, training.space.project(test).T)
    assert step.held_out_r_precision == members[cosines.nlargest(members.sum()).index].mean()


def test_shuffled_labels_flatter_in_training_and_score_chance_when_held_out(reviews):
    scores = []
    for seed in range(20):
        labels = np.random.default_rng(seed).permutation(reviews.labels.to_numpy())
        result = reviews.explain(labels, "food", held_out=0.4, most_terms=0).grow()
        scores += [(step.r_precision, step.held_out_r_precision) for step in result.steps[-1:]]
    training, held_out = np.mean(scores, axis=0)
    assert training > 0.3
    assert held_out == pytest.approx(0.2, abs=0.06)


@given(st.lists(st.sampled_from([None, (), ("a",), ("a", "b"), ("b",)]), min_size=7, max_size=7))
def test_labels_may_be_missing_or_several(others):
    counts = lp.textmatrix(lp.example("landauer"))
    labels = [("a",), ("b",), *others]
    result = lp.explain_class(lp.lsa(counts, 2), counts, labels, "a", terms="user", most_terms=0)
    step = result.steps[0]
    assert len(step.documents) == result.size == sum("a" in (each or ()) for each in labels)
    assert step.retrieval.observed.to_numpy().sum() == 9 - labels.count(None)


def test_a_class_without_a_telling_term_says_so():
    counts = lp.textmatrix(lp.example("landauer"))
    with pytest.warns(lp.LsaWarning, match="No term is significantly"):
        result = lp.explain_class(lp.lsa(counts, 2), counts, list("abaaabbab"), "b", held_out=0.3)
    assert result.terms == ()


def test_bad_input_is_named(reviews):
    labels, space, counts = reviews.labels, reviews.space, reviews.counts
    for arguments, options, message in (
        ((space, counts, labels, "fod"), {}, "no class 'fod'"),
        ((space, counts, ["a"] * 200, "a"), {}, "one class"),
        ((space, counts, ["a"], "a"), {}, "1 labels for 200"),
        ((space, counts[:, :5], labels, "food"), {}, "lack documents"),
        ((counts, space, labels, "food"), {}, "takes a space"),
        ((space, space, labels, "food"), {}, "matrix"),
        ((lp.lsa(np.sqrt(counts), 2), counts, labels, "food"), {}, "cannot be weighted"),
        ((space, counts, labels, "food"), {"held_out": lp.Corpus(["bed"])}, "needs labels"),
        ((space, counts, labels, "food"), {"held_out": ["bed"]}, "share"),
        ((space, counts, ["a"] + ["b"] * 199, "a"), {"held_out": 0.25}, "No held-out document"),
    ):
        with pytest.raises(lp.LsaError, match=message):
            lp.explain_class(*arguments, **options)


def test_a_held_out_class_is_found_as_a_float_or_as_text(reviews):
    corpus = lp.example("reviews")
    stars = corpus.table["stars"]
    results = [
        reviews.explain(stars, 1, held_out=lp.Corpus(corpus.texts, labels=stars.astype(kind)))
        for kind in (float, str)
    ]
    for result in results:
        assert_allclose(result.table["held_out"], result.table["r_precision"])
