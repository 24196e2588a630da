"""What the singular values say about the number of dimensions, and R's rules for choosing it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.core.checks import check_between
from lsa_port.core.errors import LsaError, Setting
from lsa_port.linalg.norms import ACCURACY

_MOST_PROMINENT = 3
_LEAST_DEPTH = 1 / 3

_KNEE_SEARCH = 30


def check_singular_values(s: ArrayLike) -> np.ndarray:
    """``s`` as an array, after checking that it can be a list of singular values."""
    try:
        values = np.asarray(s, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise LsaError("Expected singular values, such as space.spectrum.") from error
    if values.ndim != 1 or not len(values) or not (np.isfinite(values) & (values >= 0)).all():
        raise LsaError("Singular values are a list of numbers, none of them negative or missing.")
    return values


def rank_of(s: np.ndarray) -> int:
    """How many of these singular values, largest first, are not 0 to within `ACCURACY`."""
    return int(np.count_nonzero(s > ACCURACY * s[0]))


def least_sum(leading: np.ndarray, norm: float) -> float:
    """A lower bound on the sum of all singular values, from the first and the Frobenius norm."""
    # No later value exceeds the last known one, so each is at least its square over that one.
    unseen_share = max(1 - np.square(leading / norm).sum() - 1e-6, 0.0)
    return leading.sum() + (unseen_share * norm * (norm / leading[-1]) if unseen_share else 0.0)


def by_k(values: np.ndarray, name: str) -> pd.Series:
    return pd.Series(values, pd.RangeIndex(1, len(values) + 1, name="k"), name=name)


def curvature(s: ArrayLike) -> pd.Series:
    """The signed curvature ``s″ / (1 + s′²)^1.5`` of the singular values.

    Parameters
    ----------
    s
        Singular values, largest first.

    Returns
    -------
    pandas.Series
        The curvature by k, from 1. The last two values have none.
    """
    slope = np.diff(check_singular_values(s))
    stretch = np.hypot(1, slope[:-1])
    return by_k(np.diff(slope) / stretch / stretch / stretch, "curvature")


def knee_candidates(s: ArrayLike, *, prominent: bool = False) -> list[int]:
    """The values of k at which the `curvature` has a strict local minimum.

    Parameters
    ----------
    s
        Singular values, largest first.
    prominent
        Real values zigzag, so that about one k in three is a minimum. With this, only the three
        deepest below 0 are given, of those that are at least a third as deep as the deepest.
        The last fifth of the values has none.

    Returns
    -------
    list of int
        In rising order. There may be none.

    Examples
    --------
    >>> s = [30, 18, 15, 14.5, 12, 11.8, 11.5, 11.4, 11.2, 11.1]
    >>> lp.knee_candidates(s), lp.knee_candidates(s, prominent=True)
    ([3, 5, 7], [3])
    """
    values = check_singular_values(s)
    bend = curvature(values).to_numpy()
    stretch = np.hypot(1, np.diff(values)[1:-2])
    # Equal singular values differ by rounding, which must not count as a knee.
    noise = 1e-12 * values.max() / stretch / stretch / stretch
    dips = bend[1:-1] < np.minimum(bend[:-2], bend[2:]) - noise
    found = np.flatnonzero(dips) + 1
    if prominent:
        # The last values fall away towards 0, and no later ones show that a bend there is a knee.
        found = found[found < 0.8 * len(values)]
        found = found[np.argsort(bend[found], kind="stable")[:_MOST_PROMINENT]]
        found = np.sort(found[bend[found] < _LEAST_DEPTH * bend[found].min(initial=0)])
    return (found + 1).tolist()


def shares_lost(spectrum: np.ndarray, norm: float, is_whole: bool) -> np.ndarray:
    """At each k, the share of the matrix's sum of squares that the dimensions after k hold."""
    shares = np.square(spectrum / norm)
    unseen = 0.0 if is_whole else max(1 - shares.sum(), 0.0)
    # Summed from the small end, so that an error near 0 keeps its digits.
    return unseen + np.append(np.cumsum(shares[:0:-1])[::-1], 0.0)


class Leading(NamedTuple):
    """The largest singular values, how many there are in all, and a lower bound on their sum."""

    values: np.ndarray
    total_count: int
    least_sum: float


@dataclass(frozen=True)
class DimensionRule:
    """A function from all the singular values to k.

    The whole spectrum of a large matrix is costly. Where the first ``enough`` values can prove
    what it would give, ``settle`` returns that k from them, and otherwise ``None``.
    """

    name: str
    remake: "Callable[[], DimensionRule]" = field(repr=False)
    pick: Callable[[np.ndarray], int] = field(repr=False)
    enough: Callable[[int], int] | None = field(default=None, repr=False)
    settle: Callable[[Leading], int | None] = field(default=lambda leading: None, repr=False)

    def __call__(self, s: ArrayLike) -> int:
        values = check_singular_values(s)
        return min(self.pick(values), len(values))

    def __reduce__(self) -> tuple[object, ...]:
        # Its functions cannot be pickled, so another process makes the rule anew.
        return self.remake, ()


def dimcalc_share(share: float = 0.5, *, at_most: int | None = None) -> DimensionRule:
    """The first k at which the singular values sum to more than a share of their total.

    As in R, all are kept if the first alone exceeds the share.

    Parameters
    ----------
    share
        From 0 to 1.
    at_most
        The largest k to give. With it, a large matrix rarely needs its whole spectrum.

    Returns
    -------
    callable
        The rule: pass it to `lsa` as ``dims``, or call it on singular values to get k.

    Examples
    --------
    >>> lp.dimcalc_share(0.5)([4, 3, 2, 1])
    2
    """
    check_between("share", share, 0, 1)
    if at_most is not None:
        check_between("at_most", at_most, 2, math.inf)
    cap = math.inf if at_most in (None, math.inf) else int(at_most)

    def pick(s: np.ndarray) -> int:
        k = _first_above(s, share * s.sum())
        return int(min(len(s) if k == 1 else k, cap))

    def settle(leading: Leading) -> int | None:
        stays_below = leading.values[:-1].sum() < share * leading.least_sum * (1 - 1e-6)
        return len(leading.values) if stays_below else None

    remake = partial(dimcalc_share, share, at_most=at_most)
    if cap == math.inf:
        return DimensionRule(f"share {share:g}", remake, pick)
    return DimensionRule(
        f"share {share:g}, at most {cap}", remake, pick, lambda count: int(cap), settle
    )


def dimcalc_ndocs(ndocs: float) -> DimensionRule:
    """The first k at which the singular values sum to more than ``ndocs``, or all of them.

    Parameters
    ----------
    ndocs
        The sum to pass, usually the number of documents.

    Returns
    -------
    callable
        The rule: pass it to `lsa` as ``dims``, or call it on singular values to get k.
    """
    check_between("ndocs", ndocs, 0, math.inf)
    return DimensionRule(
        f"ndocs {ndocs:g}", partial(dimcalc_ndocs, ndocs), lambda s: _first_above(s, ndocs)
    )


def dimcalc_kaiser() -> DimensionRule:
    """The number of singular values that are at least 1, to within rounding.

    Returns
    -------
    callable
        The rule: pass it to `lsa` as ``dims``, or call it on singular values to get k.
    """
    return DimensionRule(
        "Kaiser", dimcalc_kaiser, lambda s: int((s >= 1 - min(ACCURACY * s.max(), 1e-6)).sum())
    )


def dimcalc_raw() -> DimensionRule:
    """All the dimensions.

    Returns
    -------
    callable
        The rule: pass it to `lsa` as ``dims``, or call it on singular values to get k.
    """
    return DimensionRule("raw", dimcalc_raw, len)


def dimcalc_fraction(frac: float = 1 / 50) -> DimensionRule:
    """A fraction of all the dimensions, rounded up.

    Parameters
    ----------
    frac
        From 0 to 1.

    Returns
    -------
    callable
        The rule: pass it to `lsa` as ``dims``, or call it on singular values to get k.
    """
    check_between("frac", frac, 0, 1)

    def part_of(count: int) -> int:
        return math.ceil(count * frac)

    return DimensionRule(
        f"fraction {frac:g}",
        partial(dimcalc_fraction, frac),
        lambda s: part_of(len(s)),
        lambda count: max(part_of(count), 2),
        lambda leading: part_of(leading.total_count),
    )


def dimcalc_knee() -> DimensionRule:
    """The first of the `knee_candidates`.

    A knee suits a map; it is too few dimensions for search.

    Returns
    -------
    callable
        The rule: pass it to `lsa` as ``dims``, or call it on singular values to get k.
    """

    def first_knee(s: np.ndarray) -> int | None:
        return next(iter(knee_candidates(s)), None)

    def pick(s: np.ndarray) -> int:
        k = first_knee(s)
        if k is None:
            raise LsaError(
                f"The {len(s):,} singular values have no knee: their curvature has no local "
                "minimum. Give ",
                Setting("dims"),
                " as a number, or use another rule.",
            )
        return k

    return DimensionRule(
        "knee", dimcalc_knee, pick, lambda count: _KNEE_SEARCH, lambda top: first_knee(top.values)
    )


def _first_above(s: np.ndarray, target: float) -> int:
    # A running sum that equals the target must not pass it by rounding.
    above = np.cumsum(s) > target * (1 + 1e-13)
    return int(above.argmax()) + 1 if above.any() else len(s)
