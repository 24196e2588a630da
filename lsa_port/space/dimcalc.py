"""Rules that choose the number of dimensions from the singular values."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lsa_port.errors import LsaError, Setting
from lsa_port.space.spectrum import ACCURACY, checked_values, knee_candidates

_KNEE_SEARCH = 30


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
        values = checked_values(s)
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
    _require_number("share", share, 0, 1)
    if at_most is not None:
        _require_number("at_most", at_most, 2, math.inf)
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
    _require_number("ndocs", ndocs, 0, math.inf)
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
    _require_number("frac", frac, 0, 1)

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
        if (k := first_knee(s)) is None:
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


def _require_number(name: str, value: float, least: float, most: float) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= value <= most:
        span = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise LsaError(Setting(name), f" is a number {span}, not {value!r}.")
