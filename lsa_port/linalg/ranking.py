"""The best few of many scores."""

import numpy as np


def top_n(scores: np.ndarray, n: int | None) -> np.ndarray:
    """Positions of the ``n`` highest scores (``None`` for all), best first.

    Ties go to the earlier position. NaN and -inf are never returned, so there may be fewer.
    """
    if n is not None and n <= 0:
        return np.empty(0, dtype=np.intp)
    floor = -np.inf if n is None else _floor_of_best(scores, n)
    candidates = np.flatnonzero(scores >= floor if floor > -np.inf else scores > floor)
    # A stable ascending sort, read backwards, needs no negation, which unsigned scores lack.
    backwards = candidates[::-1]
    return backwards[np.argsort(scores[backwards], kind="stable")[::-1][:n]]


def _floor_of_best(scores: np.ndarray, n: int) -> float:
    """A value that at least ``n`` scores reach and few others do, or -inf."""
    if n >= len(scores):
        return -np.inf
    groups = min(len(scores), max(8 * n, 256))
    whole = len(scores) // groups * groups
    peaks = np.fmax.reduce(scores[:whole].reshape(-1, groups), axis=0)
    peaks = peaks[peaks > -np.inf]
    return np.partition(peaks, -n)[-n] if len(peaks) >= n else -np.inf
