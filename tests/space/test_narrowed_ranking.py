"""The first pass in single precision changes no hit and no cosine."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port.linalg import ranking
from lsa_port.linalg.ranking import near_top


@given(
    seed=st.integers(0, 2**32),
    k=st.sampled_from([1, 2, 7, 100, 300]),
    top=st.integers(1, 12),
    spread=st.sampled_from([1, 1e-2, 1e-3, 1e-4, 1e-5]),
    share_alike=st.sampled_from([0.05, 1]),
    share_empty=st.sampled_from([0, 0.3, 0.995]),
)
def test_hits_are_those_of_double_precision(seed, k, top, spread, share_alike, share_empty):
    rng, count = np.random.default_rng(seed), 1000
    # At a spread of 1e-4, the best cosines differ by less than single precision can tell.
    centre, factor = rng.normal(size=k), rng.normal(size=(count, k))
    is_alike = rng.random(count) < share_alike
    factor[is_alike] = centre + spread * factor[is_alike]
    factor[rng.random(count) < share_empty] = 0
    scale, without = np.geomspace(1, 1e-3, k), rng.choice(count, 20)
    direction, rows = centre * scale, factor * scale
    with np.errstate(invalid="ignore"):
        cosines = rows @ direction / np.linalg.norm(rows, axis=1) / np.linalg.norm(direction)
    expected = pd.Series(cosines).drop(without).dropna().sort_values(ascending=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ranking, "_ROUGH_FROM", 0)
        patch.setattr(ranking, "_RANKINGS_BEFORE_COPY", 0)
        directions = ranking.Directions(factor, scale)
        nearest, found = directions.nearest(direction, top, without)
    hits = pd.Series(found, nearest)
    assert vars(directions)["_rough"] is not None
    assert_allclose(hits, expected.iloc[:top], rtol=0, atol=1e-14)
    assert_allclose(hits, expected[hits.index], rtol=0, atol=1e-14)


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=600), st.integers(1, 20), st.randoms())
def test_no_error_within_the_bound_hides_a_best_score(scores, n, random):
    rough = np.array([score + random.choice([-2.9, 2.9]) for score in scores])
    last = sorted(scores)[-min(n, len(scores))]
    assert set(np.flatnonzero(np.array(scores) >= last)) <= set(near_top(rough, n, 3))


def test_later_searches_repeat_the_first_and_ties_go_to_the_earlier():
    rng = np.random.default_rng(0)
    dk = np.tile(rng.normal(size=(400, 64)), (16, 1))
    space = lp.LSASpace(np.eye(64), np.ones(64), dk, map(str, range(64)), map(str, range(6400)))
    first, *later = (space.search(dk[7], top=11) for _ in range(5))
    assert vars(space.geometry.doc_directions)["_rough"] is not None
    assert first.index.tolist() == [str(7 + 400 * copy) for copy in range(11)]
    for hits in later:
        pd.testing.assert_series_equal(hits, first, rtol=1e-14)
    with pytest.warns(lp.LsaWarning, match="zero"):
        assert space.search(np.zeros(64)).empty
