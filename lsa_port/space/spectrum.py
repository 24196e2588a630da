"""What the singular values say about the choice of k."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.errors import LsaError

ACCURACY = 1e-9
"""The solver's accuracy, relative to the largest singular value. Anything smaller counts as 0."""
_MOST_PROMINENT = 3
_LEAST_DEPTH = 1 / 3


def checked_values(s: ArrayLike) -> np.ndarray:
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
    slope = np.diff(checked_values(s))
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
    values = checked_values(s)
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
