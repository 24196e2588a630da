"""The measures of a ranking, against a textbook's exercise and against trec_eval."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp

# Introduction to Information Retrieval, exercise 8.9: the hits are at 1, 2, 9, 11, 15 and 20.
EXERCISE = "RRNNN NNNRN RNNNR NNNNR"


def test_the_exercise():
    result = lp.evaluate_ranking(EXERCISE, 8)
    assert (result.precision(), result.recall(20), result.r_precision) == (6 / 20, 6 / 8, 2 / 8)
    assert result.precision(40) == 6 / 40
    assert result.average_precision == pytest.approx((2 + 3 / 9 + 4 / 11 + 5 / 15 + 6 / 20) / 8)
    assert result.interpolated_precision(0.33) == 4 / 11
    assert result.curve.tolist() == [1, 1, 1, 4 / 11, 4 / 11, 4 / 11, 5 / 15, 6 / 20, 0, 0, 0]
    assert result.table.loc[9].tolist() == [True, 3 / 9, 3 / 8, 6 / 17, 4 / 11]
    assert result.ranks.dropna().tolist() == [1, 2, 9, 11, 15, 20]


def test_seven_of_ten_is_a_recall_of_seven_tenths():
    curve = lp.evaluate_ranking([1] * 7, 10).curve
    assert curve.tolist() == [1] * 8 + [0] * 3


@pytest.mark.parametrize(
    ("ranking", "relevant"),
    [
        ([1, 0, 1], 3),
        (np.array([True, False, True]), 3),
        ([7, 8, 9], {"7", "9", "11"}),
        (["7", "8", "009"], [7.0, 9, 11, 11]),
        (pd.Series([7, 8, 9]), pd.Series([7, 9, 11])),
        ({"b": 0.5, "c": 0.1, "a": 0.9}, {"a": 2, "b": 0, "c": 1, "z": 1}),
        (pd.Series([0.5, 0.9, 0.1]), pd.Series([False, True, True, True])),
        (pd.DataFrame({"score": [3, 2, 1]}, list("abc")), ["a", "c", "z"]),
    ],
)
def test_every_form_of_one_ranking(ranking, relevant):
    assert lp.evaluate_ranking(ranking, relevant).average_precision == (1 + 2 / 3) / 3


@pytest.mark.parametrize(
    ("ranking", "relevant"),
    [
        (["a", "a"], ["a"]),
        (["a"], []),
        ({"a", "b"}, ["a"]),
        ("RRN", 1),
        ("RRN", ["a"]),
        ([3, 1, 2], 3),
        (["a", "b"], [True, False]),
        (["a"], {"a": "perhaps"}),
    ],
)
def test_what_has_no_one_meaning_is_refused(ranking, relevant):
    with pytest.raises(lp.LsaError):
        lp.evaluate_ranking(ranking, relevant)


def test_unjudged_queries_are_left_out_and_unanswered_ones_score_nothing():
    with lp.collected_warnings() as warnings:
        result = lp.evaluate_search({1: ["a"], 3: ["a"], 4: []}, {"1": ["a"], "2": ["b"], "3": []})
    assert result.by_query.loc["ranking", "AP"].to_dict() == {"1": 1, "2": 0}
    assert result.unjudged == ("3", 4)
    assert len(warnings) == 2
    with pytest.raises(lp.LsaError):
        lp.evaluate_search({"q1": ["a"]}, {"1": ["a"]})


DOCUMENTS = st.sampled_from([f"d{n}" for n in range(30)])
QUERY = st.tuples(
    st.lists(DOCUMENTS, min_size=1, unique=True), st.sets(DOCUMENTS, min_size=1, max_size=20)
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(QUERY, min_size=1, max_size=4))
def test_the_measures_are_those_of_trec_eval(queries):
    ir_measures = pytest.importorskip("ir_measures")
    rankings, relevant = ({str(n): q[side] for n, q in enumerate(queries)} for side in (0, 1))
    with lp.collected_warnings():
        ours = lp.evaluate_search(rankings, relevant, at=[3, 10])
    run = {q: {d: -float(at) for at, d in enumerate(docs)} for q, docs in rankings.items()}
    qrels = {q: dict.fromkeys(docs, 1) for q, docs in relevant.items()}
    names = ["AP", "Rprec", "P@3", "P@10", "R@3", "R@10"]
    # At 0.3 and 0.7, trec_eval's own rounding can ask for one document too few.
    levels = [0.0, 0.1, 0.2, 0.4, 0.5, 0.6, 0.8, 0.9, 1.0]
    measures = [*map(ir_measures.parse_measure, names), *(ir_measures.IPrec @ r for r in levels)]
    theirs = ir_measures.calc_aggregate(measures, qrels, run)
    found = [*ours.means.iloc[0], *ours.curve.loc[levels, "ranking"]]
    assert_allclose(found, [theirs[measure] for measure in measures], atol=1e-12)
