import operator

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import lsa_port as lp

SHIP = lp.example("ship")
SQUARE = lp.TextMatrix([[1, 2], [3, 4]], ["a", "b"], ["x", "y"])
cells = arrays(float, (3, 4), elements=st.sampled_from([0.0, 0.0, 0.0, 1.0, 2.5, -3.0]))


def test_names_positions_and_masks_choose_the_same_cells():
    expected = [[1, 0, 1], [0, 1, 0]]
    for rows in (["ship", "boat"], [0, 1], slice(2), [True, True, False, False, False]):
        assert_array_equal(SHIP[rows, :3], expected)
    assert SHIP["ship"].to_dict() == {"d1": 1, "d2": 0, "d3": 1, "d4": 0, "d5": 0, "d6": 0}
    assert SHIP[:, "d2"].to_dict() == {"ship": 0, "boat": 1, "ocean": 1, "wood": 0, "tree": 0}
    assert SHIP["tree", -1] == 1
    assert list(SHIP[:, (SHIP["wood"] > 0)[::-1]].docs) == ["d1", "d4", "d5"]
    assert list(SHIP[:, [0, 0]].docs) == ["d1", "d1 (2)"]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("shipp", "Did you mean 'ship'"),
        ((0, 6), "no document at position 6"),
        ([True, False], "2 entries for 5 terms"),
        (1.5, "name or its position"),
    ],
)
def test_a_bad_key_is_explained(key, message):
    with pytest.raises(lp.LsaError, match=message):
        SHIP[key]


@pytest.mark.parametrize("make", [np.array, sparse.csc_array, sparse.coo_matrix, pd.DataFrame])
def test_a_matrix_never_changes(make):
    source = make(np.array([[1.0, 2.0], [3.0, 4.0]]))
    m = lp.TextMatrix(source)
    source *= 2
    m.to_scipy().data[:] = 0
    table = m.to_pandas()
    table.iloc[0, 0] = 9
    np.array(m)[0, 0] = 9
    assert_array_equal(m, [[1, 2], [3, 4]])
    assert (list(m.terms), list(m.docs)) == (["t1", "t2"], ["d1", "d2"])


def test_a_vector_scales_rows_by_name_in_either_order_even_when_square():
    weights = pd.Series({"b": 10, "unused": 7, "a": 1})
    for product in (SQUARE * weights, weights * SQUARE, np.array([1, 10]) * SQUARE):
        assert_array_equal(product, [[1, 2], [30, 40]])
    with pytest.raises(lp.LsaError, match="no value for 1 of the 2 terms"):
        SQUARE * weights[["a"]]
    with pytest.raises(lp.LsaError, match="names the documents"):
        SQUARE / SQUARE.sum(axis=0)


@given(cells, cells)
def test_arithmetic_equals_numpy_for_sparse_and_dense_content(left, right):
    m = lp.TextMatrix(left)
    row, column = np.arange(1.0, 5)[None, :], np.arange(1.0, 4)
    for operation in (operator.add, operator.sub, operator.mul, operator.gt, operator.eq):
        assert_allclose(operation(m, lp.TextMatrix(right)), operation(left, right))
        assert_allclose(operation(2, m), operation(2, left))
        assert_allclose(operation(m, row), operation(left, row))
        assert_allclose(operation(column, m), operation(column[:, None], left))
    assert_allclose(m / row, left / row)
    assert_allclose(np.exp(abs(-m)), np.exp(abs(left)))
    assert_allclose(m.T @ lp.TextMatrix(right), left.T @ right)
    assert_allclose(column @ m, column @ left)
    assert_allclose(m.sum(axis=1), left.sum(axis=1))


def test_products_match_the_shared_axis_by_name():
    factor = pd.DataFrame([[1.0], [0.0]], index=["b", "a"])
    assert (SQUARE.T @ factor)[0].to_dict() == {"x": 3, "y": 4}


def test_weighting_keeps_a_large_matrix_sparse_and_a_dense_copy_is_refused():
    m = lp.TextMatrix(sparse.eye_array(400_000))
    assert sparse.issparse(np.sqrt(lp.weight(m) > 0).cells)
    assert len(str(m).splitlines()) < 45
    with pytest.raises(lp.TooLargeError, match=r"to_scipy\(\)"):
        np.asarray(m)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2], [3]],), "all of one length"),
        (([["one"]],), "rows of numbers"),
        (([[1], [2]], ["a", "a"]), "these repeat: 'a'"),
        (([[1], [2]], ["a"]), "1 term names for 2 terms"),
        ((np.ones((2, 2, 2)),), "3 dimensions"),
    ],
)
def test_bad_content_is_named(arguments, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.TextMatrix(*arguments)


def test_a_sample_is_repeatable_and_without_replacement():
    sample = lp.sample_textmatrix(SHIP, 6, index_return=True)
    assert sorted(sample.x) == list(SHIP.docs)
    assert list(SHIP.docs[sample.ix]) == sample.x == lp.sample_textmatrix(SHIP, 6)
    with pytest.raises(lp.LsaError, match="from 0 to 6"):
        lp.sample_textmatrix(SHIP, 7)


@pytest.mark.parametrize("axis", [0, 1, -1, -2])
@pytest.mark.parametrize("reduce", [np.sum, np.mean])
def test_sums_and_means_are_numpys(reduce, axis):
    plain = np.asarray(SHIP)
    assert reduce(SHIP) == reduce(plain)
    assert_allclose(reduce(SHIP, axis), reduce(plain, axis))
    assert_allclose(reduce(SHIP, axis, keepdims=True), reduce(plain, axis, keepdims=True))
    assert list(reduce(SHIP, axis).index) == list(SHIP.terms if axis % 2 else SHIP.docs)


def test_membership_negation_and_sets():
    assert "ship" in SHIP
    assert "d1" not in SHIP
    assert_array_equal(~(SHIP > 0), np.asarray(SHIP) == 0)
    assert_array_equal(2**SHIP, 2 ** np.asarray(SHIP))
    assert list(SHIP[set(SHIP.terms)].terms) == list(SHIP.terms)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: lp.lsa(lp.example("landauer")), "need counting"),
        (lambda: lp.weight(["some text"]), "need counting"),
        (lambda: lp.weight(lp.lsa(SHIP)), "not the LSASpace"),
        (lambda: lp.lsa(SHIP, lp.dimcalc_share), "brackets"),
        (lambda: lp.sample_textmatrix(SHIP, 2, seed=-1), "seed"),
        (lambda: SHIP.sum(axis=2), "axis is 0"),
        (lambda: SHIP[:2.5], "whole numbers"),
        (lambda: SHIP + None, "Cannot calculate"),
        (lambda: SHIP @ 2, "For a number"),
        (lambda: SHIP * pd.Series("x", SHIP.terms), "must hold numbers"),
        (lambda: SHIP / SHIP.sum(axis=0).sort_values(), "names the documents"),
    ],
)
def test_an_ordinary_slip_is_explained(slip, message):
    with pytest.raises(lp.LsaError, match=message):
        slip()
