import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port.space import rotation

# R: varimax(tk %*% diag(sk), normalize, eps = 1e-14) of the ship example at k = 3, by strength.
IN_R = {
    False: [
        [0.69741895, -0.12791792, 0.41838785, 1.60999258, 0.91257363],
        [0.31983064, 0.92224394, 1.29291947, 0.23442915, -0.08540149],
        [1.03371219, -0.22593635, 0.30780572, 0.12518672, -0.90852548],
    ],
    True: [
        [1.27764744, -0.10490461, 0.70317601, 1.13170011, -0.14594733],
        [-0.11197541, -0.00451617, 0.07334668, 1.17028895, 1.28226436],
        [0.11101460, 0.95232281, 1.20066534, 0.11128108, 0.00026648],
    ],
}


@pytest.mark.parametrize("normalize", [False, True])
def test_the_loadings_equal_r(normalize):
    rotated = lp.varimax(lp.lsa(lp.example("ship"), 5), 3, normalize=normalize, tolerance=1e-14)
    assert_allclose(rotated.terms.T, IN_R[normalize], atol=1e-6)


@given(st.integers(0, 1000), st.integers(1, 5))
def test_the_reconstruction_stays_and_the_criterion_rises(seed, k):
    space = lp.lsa(np.random.default_rng(seed).random((12, 8)), k)
    rotated = lp.varimax(space)
    before, after = (np.square(x).var().sum() for x in (space.term_coordinates(), rotated.terms))
    assert_allclose(rotated.terms @ rotated.docs.T, lp.as_textmatrix(space), atol=1e-10)
    assert_allclose(rotated.matrix.T @ rotated.matrix, np.eye(k), atol=1e-10)
    assert after >= before - 1e-12
    assert rotated.shares.is_monotonic_decreasing


def test_starting_on_the_heaviest_terms_ends_at_the_same_place(monkeypatch):
    space = lp.lsa(lp.textmatrix(lp.example("reviews")), 6)
    whole = lp.varimax(space, tolerance=1e-12)
    monkeypatch.setattr(rotation, "_FEW_ROWS", 16)
    assert_allclose(lp.varimax(space, tolerance=1e-12).matrix, whole.matrix, atol=1e-4)


def test_each_subject_gets_a_dimension():
    space = lp.lsa(lp.textmatrix(lp.example("landauer")), 2)
    rotated = lp.varimax(space)
    assert rotated.topics(2)["terms"].tolist() == ["system, user", "graph, trees"]
    poles = rotated.poles(1, top=2)
    assert poles.columns.equals(space.poles(1).columns)
    assert poles["name"].tolist()[:4] == ["graph", "trees", "m3", "m4"]


def test_the_shares_of_the_matrix_are_those_of_each_topics_own_part():
    ship = lp.example("ship")
    rotated = lp.varimax(lp.lsa(ship, 5), 2)
    parts = [np.square(np.outer(rotated.terms[n], rotated.docs[n])).sum() for n in range(2)]
    assert_allclose(rotated.shares_of_matrix, np.divide(parts, np.square(np.asarray(ship)).sum()))


def test_bad_input_is_named():
    ship = lp.example("ship")
    with pytest.raises(lp.LsaError, match="takes a space"):
        lp.varimax(ship)
    with pytest.raises(lp.LsaError, match="Cannot keep 3"):
        lp.varimax(lp.lsa(ship, 2), 3)
    with pytest.raises(lp.LsaError, match="tolerance"):
        lp.varimax(lp.lsa(ship, 2), tolerance=0)
