import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lsa_port as lp
from lsa_port.space import fitting

S = [30, 18, 15, 14.5, 12, 11.8, 11, 10.9, 10, 9.9]


def test_the_worked_curvature_and_its_knees():
    expected = [0.0052, 0.0791, -1.4311, 0.1178, -0.5657, 0.3333, -0.7881, 0.3285]
    assert_allclose(lp.curvature(S), expected, atol=5e-5)
    assert lp.knee_candidates(S) == [3, 5, 7]
    assert lp.dimcalc_knee()(S) == 3


def test_of_a_zigzag_only_the_deep_dips_are_prominent():
    steps = 0.01 + 0.001 * (np.arange(60) % 3)
    steps[[10, 25, 40]] += 0.05, 0.1, 0.02
    s = 10 - np.append(0, np.cumsum(steps))
    assert len(lp.knee_candidates(s)) > 15
    assert lp.knee_candidates(s, prominent=True) == [10, 25]
    assert lp.knee_candidates(1 / np.arange(1, 30), prominent=True) == []


@pytest.mark.parametrize("s", [[1], [3, 2], [5, 4, 3, 2, 1], 1 + np.cos(np.arange(9)) * 1e-15])
def test_no_knee_is_said_to_be_none(s):
    assert lp.knee_candidates(s) == []
    with pytest.raises(lp.LsaError, match="no knee"):
        lp.dimcalc_knee()(s)


@pytest.fixture(scope="module")
def large():
    m = sparse.random_array((1500, 400), density=0.02, random_state=np.random.default_rng(0))
    return m, np.linalg.svd(m.toarray(), compute_uv=False)


@pytest.mark.parametrize(
    "rule",
    [
        lp.dimcalc_share(),
        lp.dimcalc_share(at_most=20),
        lp.dimcalc_share(at_most=147),
        lp.dimcalc_share(at_most=300),
        lp.dimcalc_share(0.001, at_most=20),
        lp.dimcalc_knee(),
        lp.dimcalc_fraction(),
        lp.dimcalc_kaiser(),
        lambda s: len(s) // 7,
    ],
    ids=lambda rule: getattr(rule, "name", "own"),
)
def test_a_rule_gives_what_it_gives_on_the_whole_spectrum(large, rule):
    m, spectrum = large
    space = lp.lsa(m, rule)
    assert space.k == rule(spectrum)
    assert_allclose(space.sk, spectrum[: space.k], atol=1e-9 * spectrum[0])


def test_a_capped_share_skips_the_whole_spectrum_when_the_cap_is_proven(large, monkeypatch):
    monkeypatch.delattr(fitting, "singular_values")
    assert lp.lsa(large[0], lp.dimcalc_share(at_most=20)).k == 20


@pytest.mark.parametrize(
    "rule",
    [
        lp.dimcalc_share(0.7),
        lp.dimcalc_share(0.9, at_most=3),
        lp.dimcalc_ndocs(4),
        lp.dimcalc_kaiser(),
        lp.dimcalc_raw(),
        lp.dimcalc_fraction(0.5),
        lp.dimcalc_knee(),
    ],
)
def test_a_rule_can_be_sent_to_another_process(rule):
    values = lp.whole_spectrum(lp.textmatrix(lp.example("reviews")))
    copied = pickle.loads(pickle.dumps(rule))
    assert (copied.name, copied(values)) == (rule.name, rule(values))


def test_the_fall_at_the_end_of_a_spectrum_is_no_prominent_knee():
    # The slope is -0.1 up to the 26th of 29 values, and then -1.
    s = [20 - 0.1 * at for at in range(26)] + [16.5, 15.5, 14.5]
    assert lp.knee_candidates(s) == [25]
    assert lp.knee_candidates(s, prominent=True) == []
