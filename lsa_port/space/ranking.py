"""Ranks named things by their cosine with a direction."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.linalg import top_n
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.space.spectrum import ACCURACY

OUTSIDE = "Its words play no part in the dimensions of this space."
ZERO = "The vector is zero, so it has no direction."
_ALL = slice(None)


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
        self._names, self._factor, self._scale = names, factor, scale
        lengths = np.sqrt(np.einsum("ij,ij,j->i", factor, factor, scale * scale))
        self._present = lengths > ACCURACY if present is None else present
        self._absent = np.flatnonzero(~self._present)
        self._inverse_lengths = np.divide(1, lengths, np.zeros_like(lengths), where=self._present)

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
        length = np.sqrt(direction @ direction)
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
        cosines = self.cosines(direction)
        if len(without):
            cosines[without] = -np.inf
        return ranked(cosines, self._names, top)


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1.0)


def ranked(cosines: np.ndarray, names: pd.Index, top: int | None) -> pd.Series:
    """The best ``top``, or all for ``None``. Ties go to the earlier name; -inf is left out."""
    best = top_n(cosines, checked_top(top))
    values = np.minimum(np.maximum(cosines[best], -1.0), 1.0)
    return pd.Series(values, names.take(best), name="cosine", copy=False)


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
