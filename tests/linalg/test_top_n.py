import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lsa_port.linalg import top_n


def by_sorting(scores, n):
    return sorted((i for i, x in enumerate(scores) if x > -np.inf), key=lambda i: -scores[i])[:n]


@given(
    st.lists(st.sampled_from([0.0, -0.0, 1.0, np.nan, np.inf, -np.inf]) | st.floats()),
    st.none() | st.integers(0, 12),
)
def test_equals_a_stable_sort(scores, n):
    assert top_n(np.array(scores), n).tolist() == by_sorting(scores, n)


@pytest.mark.parametrize("missing", [0, 0.5, 0.999, 1])
@pytest.mark.parametrize("n", [1, 10, 700])
def test_many_scores_with_ties_and_gaps(missing, n):
    rng = np.random.default_rng(0)
    scores = rng.standard_normal(5003).round(1)
    scores[-1] = 9
    scores[rng.random(5003) < missing] = np.nan
    assert top_n(scores, n).tolist() == by_sorting(scores, n)


def test_unsigned_scores():
    assert top_n(np.array([0, 2, 1, 2], dtype=np.uint8), 3).tolist() == [1, 3, 2]
