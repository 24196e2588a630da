"""The best few of many scores, and the rows of a factor that are nearest to a direction."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from lsa_port.core.disk import check_unchanged, is_mapped
from lsa_port.core.memory import fits_in_memory
from lsa_port.linalg.norms import ACCURACY, unit_vector

_SORTED_WHOLE = 64
_NEVER_COPIED = 2**25
_ALL = slice(None)
# Between so many cells, a copy in single precision pays for its upkeep and its memory.
_ROUGH_FROM, _ROUGH_UP_TO = 2**18, 2**27
# The copy takes as long to make as several rankings, and a space is often asked only once.
_RANKINGS_BEFORE_COPY = 2
_ROWS_IN_BLOCK = 512
# BLAS adds up a last, incomplete group of rows in another order, which would part equal rows.
_ROWS_IN_GROUP = 8
_SINGLE_ROUNDING = 2.0**-24


def top_n(scores: np.ndarray, n: int | None) -> np.ndarray:
    """Positions of the ``n`` highest scores (``None`` for all), best first.

    Ties go to the earlier position. NaN and -inf are never returned, so there may be fewer.
    """
    if n is not None and n <= 0:
        return np.empty(0, dtype=np.intp)
    floor = -np.inf
    if n is not None and len(scores) > _SORTED_WHOLE:
        floor = _floor_of_best(scores, n)
    is_candidate = scores >= floor if floor > -np.inf else scores > floor
    candidates = is_candidate.nonzero()[0]
    # A stable ascending sort, read backwards, needs no negation, which unsigned scores lack.
    backwards = candidates[::-1]
    return backwards[scores[backwards].argsort(kind="stable")[::-1][:n]]


def near_top(scores: np.ndarray, n: int, error: float) -> np.ndarray:
    """In order, positions that include the `top_n` of any scores within ``error`` of these."""
    floor = float(_floor_of_best(scores, n)) - 2 * error
    return (scores > floor).nonzero()[0]


def as_factor(values: ArrayLike) -> np.ndarray:
    """Floats that lie row by row, as rankings read them, unless a copy would take much memory."""
    array = np.asarray(values, dtype=np.float64)
    if array.size >= _NEVER_COPIED or is_mapped(array):
        return array
    return np.ascontiguousarray(array)


class Directions:
    """The rows of a factor times ``scale``, ready to be ranked.

    ``present`` marks the rows that have a direction; by default, those above rounding error.
    """

    def __init__(
        self, factor: np.ndarray, scale: np.ndarray, present: np.ndarray | None = None
    ) -> None:
        self._factor, self._scale, self._given_present = factor, scale, present
        self._rankings = 0

    def __len__(self) -> int:
        return len(self._factor)

    @property
    def factor(self) -> np.ndarray:
        """The factor itself. It is refused if it lies in a file that was overwritten since."""
        return check_unchanged(self._factor)

    def at_root_scale(self) -> Directions:
        """The same rows times the square root of the scale, to compare terms with documents."""
        return Directions(self.factor, np.sqrt(self._scale), self._present)

    def unit(
        self, rows: np.ndarray | int | slice, columns: np.ndarray | slice = _ALL
    ) -> np.ndarray:
        """Rows at length 1 over all the columns, or 0 if they have no direction."""
        scaled = self.factor[rows][..., columns] * self._scale[columns]
        return scaled * self._inverse_lengths[rows, None]

    def cosines(self, direction: np.ndarray) -> np.ndarray:
        """The cosine of each row, or -inf where it or ``direction`` is zero."""
        length = _length(direction)
        if not length:
            return np.full(len(self), -np.inf)
        cosines = self.factor @ (direction * (self._scale / length))
        cosines *= self._inverse_lengths
        cosines[self._absent] = -np.inf
        return cosines

    def apply_feedback(self, direction: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """``direction``, turned halfway to the mean of these rows."""
        if not len(rows):
            return direction
        return unit_vector(direction) + unit_vector(self.unit(rows).sum(axis=0))

    def nearest(
        self, direction: np.ndarray, top: int | None, without: Sequence[int] | np.ndarray = ()
    ) -> tuple[np.ndarray, np.ndarray]:
        """The ``top`` nearest rows but those ``without``, best first, and their cosines."""
        length = _length(direction)
        if top is None or not self._is_worth_narrowing(top) or not length:
            cosines = self.cosines(direction)
            if len(without):
                cosines[without] = -np.inf
            best = top_n(cosines, top)
            return best, cosines[best]
        rows = self._candidates(direction / length, top, without)
        if len(rows) * _ROWS_IN_GROUP > len(self):
            cosines = self.cosines(direction)[rows]
        else:
            padded = np.zeros(len(rows) + -len(rows) % _ROWS_IN_GROUP, np.intp)
            padded[: len(rows)] = rows
            products = self.factor[padded] @ (direction * (self._scale / length))
            cosines = products[: len(rows)] * self._inverse_lengths[rows]
        best = top_n(cosines, top)
        return rows[best], cosines[best]

    def _is_worth_narrowing(self, top: int) -> bool:
        self._rankings += 1
        return (
            self._rankings > _RANKINGS_BEFORE_COPY
            and top * _ROWS_IN_GROUP**2 < len(self)
            and self._rough is not None
        )

    def _candidates(
        self, direction: np.ndarray, top: int, without: Sequence[int] | np.ndarray
    ) -> np.ndarray:
        """A few rows that include the best ``top``, and all that tie with the last of them."""
        assert self._rough is not None
        rough = direction.astype(np.float32) @ self._rough
        for rows in (self._absent, without):
            if len(rows):
                rough[rows] = -np.inf
        # For unit vectors, rounding both and summing k products in any order errs by at most
        # (k + 2)u to first order (Higham, Accuracy and Stability of Numerical Algorithms, 3.1).
        # Twice that also covers the higher orders, underflow, and the error of double precision.
        return near_top(rough, top, 2 * (len(direction) + 2) * _SINGLE_ROUNDING)

    @cached_property
    def _lengths(self) -> np.ndarray:
        factor = self.factor
        return np.sqrt(np.einsum("ij,ij,j->i", factor, factor, self._scale * self._scale))

    @cached_property
    def _present(self) -> np.ndarray:
        return self._lengths > ACCURACY if self._given_present is None else self._given_present

    @cached_property
    def _absent(self) -> np.ndarray:
        return np.flatnonzero(~self._present)

    @cached_property
    def _inverse_lengths(self) -> np.ndarray:
        return np.divide(1, self._lengths, np.zeros(len(self)), where=self._present)

    @cached_property
    def _rough(self) -> np.ndarray | None:
        """Dimensions × rows at length 1, in single precision: half as much memory to read."""
        factor = self.factor
        if not _ROUGH_FROM <= factor.size <= _ROUGH_UP_TO:
            return None
        if is_mapped(factor) or not fits_in_memory(factor.nbytes / 2):
            return None
        rough = np.empty(factor.shape[::-1], np.float32)
        with np.errstate(under="ignore"):
            for start in range(0, len(factor), _ROWS_IN_BLOCK):
                rows = slice(start, start + _ROWS_IN_BLOCK)
                rough[:, rows] = self.unit(rows).T
        return rough


def _length(vector: np.ndarray) -> float:
    return math.sqrt(vector @ vector)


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
