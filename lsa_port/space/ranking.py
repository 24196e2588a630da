"""Ranks named things by their cosine with a direction."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from lsa_port.core.disk import is_mapped, unchanged
from lsa_port.core.errors import LsaError, Setting, warn
from lsa_port.core.memory import fits_in_memory
from lsa_port.linalg import top_n
from lsa_port.linalg.ranking import near_top
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.space.dimensions import ACCURACY

if TYPE_CHECKING:
    from typing_extensions import TypeIs


# GATHERED from space.vectors: Tells a vector from a text, and checks it.


Vector: TypeAlias = pd.Series | np.ndarray | list[float]
Expression: TypeAlias = str | Query | Vector
"""A word, a text, or k numbers that stand for one."""


def is_vector(value: Any) -> TypeIs[Vector]:
    if isinstance(value, pd.Series | np.ndarray):
        return value.ndim == 1 and value.dtype.kind in "fiu"
    return isinstance(value, list | tuple) and all(map(pd.api.types.is_number, value or [None]))


def checked_vector(value: Any, k: int) -> np.ndarray:
    if len(value) != k:
        raise LsaError(
            f"A vector in this space has {k:,} numbers, and this one has {len(value):,}."
        )
    if isinstance(value, pd.Series) and set(value.index) == set(range(k)):
        value = value.sort_index()
    if np.iscomplexobj(value) or not np.isfinite(vector := np.array(value, np.float64)).all():
        raise LsaError("Every entry of a vector must be a finite, real number.")
    return vector


def over_peak(vector: np.ndarray) -> np.ndarray:
    """The same direction, in numbers whose squares stay in range."""
    return vector / (np.abs(vector).max() or 1.0)


def unit_vector(vector: np.ndarray) -> np.ndarray:
    scaled = over_peak(vector)
    return scaled / (np.linalg.norm(scaled) or 1.0)


OUTSIDE = "Its words play no part in the dimensions of this space."
ZERO = "The vector is zero, so it has no direction."
_ALL = slice(None)
# Between so many cells, a copy in single precision pays for its upkeep and its memory.
_ROUGH_FROM, _ROUGH_UP_TO = 2**18, 2**27
# The copy takes as long to make as several rankings, and a space is often asked only once.
_RANKINGS_BEFORE_COPY = 2
_ROWS_IN_BLOCK = 512
# BLAS adds up a last, incomplete group of rows in another order, which would part equal rows.
_ROWS_IN_GROUP = 8
_SINGLE_ROUNDING = 2.0**-24


class Directions:
    """The rows of a factor times ``scale``, ready to be ranked.

    ``present`` marks the rows that have a direction; by default, those above rounding error.
    """

    def __init__(
        self,
        names: pd.Index,
        factor: np.ndarray,
        scale: np.ndarray,
        present: np.ndarray | None = None,
    ) -> None:
        self._names, self._rows, self._scale = names, factor, scale
        self._rankings = 0
        lengths = np.sqrt(np.einsum("ij,ij,j->i", factor, factor, scale * scale))
        self._present = lengths > ACCURACY if present is None else present
        self._absent = np.flatnonzero(~self._present)
        self._inverse_lengths = np.divide(1, lengths, np.zeros_like(lengths), where=self._present)

    @property
    def _factor(self) -> np.ndarray:
        return unchanged(self._rows)

    def at_root_scale(self) -> Directions:
        """The same rows times the square root of the scale, to compare terms with documents."""
        return Directions(self._names, self._factor, np.sqrt(self._scale), self._present)

    def unit(
        self, rows: np.ndarray | int | slice, columns: np.ndarray | slice = _ALL
    ) -> np.ndarray:
        """Rows at length 1 over all the columns, or 0 if they have no direction."""
        scaled = self._factor[rows][..., columns] * self._scale[columns]
        return scaled * self._inverse_lengths[rows, None]

    def cosines(self, direction: np.ndarray) -> np.ndarray:
        """The cosine of each row, or -inf where it or ``direction`` is zero."""
        length = _length(direction)
        if not length:
            return np.full(len(self._names), -np.inf)
        cosines = self._factor @ (direction * (self._scale / length))
        cosines *= self._inverse_lengths
        cosines[self._absent] = -np.inf
        return cosines

    def pulled(self, direction: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """``direction``, turned halfway to the mean of these rows."""
        return unit(direction) + unit(self.unit(rows).sum(axis=0)) if len(rows) else direction

    def nearest(
        self, direction: np.ndarray, top: int | None, without: Sequence[int] | np.ndarray = ()
    ) -> pd.Series:
        top = checked_top(top)
        if top is None or not self._is_worth_narrowing(top) or not (length := _length(direction)):
            cosines = self.cosines(direction)
            if len(without):
                cosines[without] = -np.inf
            return ranked(cosines, self._names, top)
        rows = self._candidates(direction / length, top, without)
        if len(rows) * _ROWS_IN_GROUP > len(self._names):
            cosines = self.cosines(direction)[rows]
        else:
            padded = np.zeros(len(rows) + -len(rows) % _ROWS_IN_GROUP, np.intp)
            padded[: len(rows)] = rows
            products = self._factor[padded] @ (direction * (self._scale / length))
            cosines = products[: len(rows)] * self._inverse_lengths[rows]
        best = top_n(cosines, top)
        return _hits(cosines[best], self._names, rows[best])

    def _is_worth_narrowing(self, top: int) -> bool:
        self._rankings += 1
        return (
            self._rankings > _RANKINGS_BEFORE_COPY
            and top * _ROWS_IN_GROUP**2 < len(self._names)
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
    def _rough(self) -> np.ndarray | None:
        """Dimensions × rows at length 1, in single precision: half as much memory to read."""
        factor = self._factor
        if not _ROUGH_FROM <= factor.size <= _ROUGH_UP_TO or not fits_in_memory(factor.nbytes / 2):
            return None
        if is_mapped(factor):
            return None
        rough = np.empty(factor.shape[::-1], np.float32)
        with np.errstate(under="ignore"):
            for start in range(0, len(factor), _ROWS_IN_BLOCK):
                rows = slice(start, start + _ROWS_IN_BLOCK)
                rough[:, rows] = self.unit(rows).T
        return rough


def _length(vector: np.ndarray) -> float:
    return math.sqrt(vector @ vector)


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1.0)


def ranked(cosines: np.ndarray, names: pd.Index, top: int | None) -> pd.Series:
    """The best ``top``, or all for ``None``. Ties go to the earlier name; -inf is left out."""
    best = top_n(cosines, checked_top(top))
    return _hits(cosines[best], names, best)


def _hits(cosines: np.ndarray, names: pd.Index, rows: np.ndarray) -> pd.Series:
    values = np.minimum(np.maximum(cosines, -1.0), 1.0)
    return pd.Series(values, names[rows], name="cosine", copy=False)


def poles_of(terms: pd.Series, docs: pd.Series, top: int | None, least: float) -> pd.DataFrame:
    """The coordinates furthest out at each end of a dimension, if further than ``least``."""
    rows = []
    for pole, sign in (("+", 1), ("-", -1)):
        for kind, coordinates in (("term", terms), ("document", docs)):
            along = sign * coordinates.to_numpy()
            furthest = top_n(along, checked_top(top))
            furthest = furthest[along[furthest] > least]
            rows += [(pole, kind, coordinates.index[at], sign * along[at]) for at in furthest]
    return pd.DataFrame(rows, columns=["pole", "kind", "name", "coordinate"])


def checked_top(top: int | None) -> int | None:
    if top is not None and (not isinstance(top, Integral) or top < 1):
        raise LsaError(
            Setting("top"), f" is a whole number of at least 1, or None for all; not {top!r}."
        )
    return top


def understood(text: str | Query, encoder: Encoder) -> Query:
    # A Query is read again, since it may have been read for other terms or weights.
    return encoder.read(text.text if isinstance(text, Query) else text)


def term_or_text(text: str | Query, encoder: Encoder) -> Query:
    """A term as it stands, which stemming it again might change; any other text as a query."""
    if isinstance(text, str) and text in encoder.terms:
        return Query(text, (text,), (), (), np.array([encoder.terms.get_loc(text)]), np.ones(1))
    return understood(text, encoder)


def explained(hits: pd.Series, query: Query, asked: str | Query, fallback: str) -> pd.Series:
    """``hits``, with the query's unknown words and the reason for an empty result in ``attrs``.

    A caller who ``asked`` with a `Query` can see the reason there; any other is warned of it.
    """
    reason = None if len(hits) else query.reason or fallback
    hits.attrs = {"unknown": list(query.unknown), "reason": reason}
    if reason and not isinstance(asked, Query):
        warn(f"Nothing found. {reason}")
    return hits


def explained_for_vector(hits: pd.Series, vector: np.ndarray) -> pd.Series:
    """As `explained`, where a vector was asked for."""
    reason = None if len(hits) else "Nothing is left to compare with." if vector.any() else ZERO
    hits.attrs = {"unknown": [], "reason": reason}
    if reason:
        warn(f"Nothing found. {reason}")
    return hits
