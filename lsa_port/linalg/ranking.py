"""The best few of many scores."""

import numpy as np

_SORTED_WHOLE = 64


def top_n(scores: np.ndarray, n: int | None) -> np.ndarray:
    """Positions of the ``n`` highest scores (``None`` for all), best first.

    Ties go to the earlier position. NaN and -inf are never returned, so there may be fewer.
    """
    if n is not None and n <= 0:
        return np.empty(0, dtype=np.intp)
    floor = -np.inf if n is None or len(scores) <= _SORTED_WHOLE else _floor_of_best(scores, n)
    candidates = (scores >= floor if floor > -np.inf else scores > floor).nonzero()[0]
    # A stable ascending sort, read backwards, needs no negation, which unsigned scores lack.
    backwards = candidates[::-1]
    return backwards[scores[backwards].argsort(kind="stable")[::-1][:n]]


def near_top(scores: np.ndarray, n: int, error: float) -> np.ndarray:
    """In order, positions that include the `top_n` of any scores within ``error`` of these."""
    floor = float(_floor_of_best(scores, n)) - 2 * error
    return (scores > floor).nonzero()[0]


def _floor_of_best(scores: np.ndarray, n: int) -> float:
    """A value that at least ``n`` scores reach and few others do, or -inf."""
    if n >= len(scores):
        return -np.inf
    groups = min(len(scores), max(8 * n, 256))
    whole = len(scores) // groups * groups
    peaks = np.fmax.reduce(scores[:whole].reshape(-1, groups), axis=0)
    peaks = peaks[peaks > -np.inf]
    peaks.sort()
    return peaks[-n] if len(peaks) >= n else -np.inf
