"""Where the terms, the documents and new texts lie in a space, and which are nearest.

Words, texts and documents each meet the others at their own scale. docs/methods.md has the table.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_top
from lsa_port.core.errors import LsaError, UnknownNameError, list_items, warn
from lsa_port.linalg.norms import ACCURACY, scale_by_peak, unit_vector
from lsa_port.linalg.ranking import Directions, top_n
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.matrix.labels import position_of, positions_of
from lsa_port.matrix.text_matrix import TextMatrix

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Vector: TypeAlias = pd.Series | np.ndarray | list[float]
Expression: TypeAlias = str | Query | Vector
"""A word, a text, or k numbers that stand for one."""

DIMENSION = "dimension"
"""The name of the columns of coordinates, by which `cosine` knows that their rows are vectors."""

OUTSIDE = "Its words play no part in the dimensions of this space."
ZERO = "The vector is zero, so it has no direction."


class Geometry:
    """The arithmetic behind an `LSASpace`, which keeps what it has computed from the factors.

    ``s`` are the singular values in use, and ``fitted_s`` those before any exponent.
    """

    def __init__(
        self,
        u: np.ndarray,
        s: np.ndarray,
        v: np.ndarray,
        docs: pd.Index,
        encoder: Encoder,
        fitted_s: np.ndarray,
    ) -> None:
        self.s, self.fitted_s, self.k = s, fitted_s, len(s)
        self.encoder, self.terms, self.docs = encoder, encoder.terms, docs
        relative = s / s.max()
        self.scale: np.ndarray = read_only(np.where(relative > ACCURACY, relative, 0.0))
        self.term_directions = Directions(u, self.scale)
        self.doc_directions = Directions(v, self.scale)

    @property
    def u(self) -> np.ndarray:
        return self.term_directions.factor

    @property
    def v(self) -> np.ndarray:
        return self.doc_directions.factor

    @cached_property
    def root_term_directions(self) -> Directions:
        """The rows of ``UΣ^½``, which is how terms meet documents and texts."""
        return self.term_directions.at_root_scale()

    @cached_property
    def root_doc_directions(self) -> Directions:
        """The rows of ``VΣ^½``, which is how documents meet terms."""
        return self.doc_directions.at_root_scale()

    @cached_property
    def stretch(self) -> np.ndarray:
        """``Σ^(p−1)``, which takes ``Uᵀq`` to the documents; 0 where a dimension says nothing."""
        return np.divide(self.s, self.fitted_s, np.zeros(self.k), where=self.scale > 0)

    @cached_property
    def relative_stretch(self) -> np.ndarray:
        return scale_by_peak(self.stretch)

    @cached_property
    def counter(self) -> Encoder:
        """The encoder of plain counts."""
        return Encoder(self.terms, self.encoder.recipe.for_counts())

    @property
    def projection(self) -> np.ndarray:
        return self.u if (self.stretch == 1).all() else self._stretched_u

    @cached_property
    def _stretched_u(self) -> np.ndarray:
        return read_only(self.u * self.stretch)

    def project(self, m: TextMatrix) -> np.ndarray:
        """The coordinates of weighted columns, on the scale of ``VΣ``."""
        cells = m.cells
        if isinstance(cells, np.ndarray) or cells.nnz >= len(self.terms):
            return cells.T @ self.projection
        # SciPy would copy the whole of a truncated U for a few texts.
        rows = np.unique(cells.indices)
        return cells[rows].T @ (self.u[rows] * self.stretch)

    def fold_in(self, m: TextMatrix) -> np.ndarray:
        """The rows of V that weighted columns would have."""
        return self.project(m) / np.where(self.scale > 0, self.s, 1)

    def count_words(self, text: str | Query) -> Query:
        """A text as a query whose weights are the plain counts of its terms."""
        return parse_term_or_query(text, self.counter)

    def term_rows(self, given: Expression) -> np.ndarray:
        """The rows of the terms in a text. A vector has none."""
        return np.empty(0, np.intp) if is_vector(given) else self.count_words(given).rows

    def sum_rows(self, query: Query) -> np.ndarray:
        """The rows of U times the query's weights, the largest of which is made 1.

        The sum is all zero if it is only rounding error.
        """
        weights = query.weights / (np.abs(query.weights).max(initial=0) or 1.0)
        total = np.where(self.scale > 0, weights @ self.u[query.rows], 0.0)
        return total if np.abs(total).max() > ACCURACY else np.zeros(self.k)

    def query_direction(self, query: Query) -> np.ndarray:
        return self.sum_rows(query) * self.relative_stretch

    def vector_as_row(self, vector: Any) -> np.ndarray:
        """The direction of the row of U that a word with this vector would have."""
        vector = scale_by_peak(check_vector(vector, self.k))
        return np.divide(vector, self.scale, np.zeros(self.k), where=self.scale > 0)

    def vector(self, given: Expression) -> pd.Series:
        """The sum of the rows of ``UΣ`` for the words of a text. A vector is only checked."""
        if is_vector(given):
            return pd.Series(check_vector(given, self.k), name=getattr(given, "name", None))
        query = self.count_words(given)
        if not query.terms:
            close = []
            if len(query.unknown) == 1:
                close = self.encoder.suggest(query.unknown[0], np.arange(len(self.terms)))
            hint = f" Did you mean {list_items(close)}?" if close else ""
            raise UnknownNameError(f"This has no vector. {query.reason}{hint}")
        if query.unknown:
            warn(f"Not in the vocabulary, and left out: {list_items(query.unknown)}.")
        return pd.Series((query.weights @ self.u[query.rows]) * self.s, name=query.text)

    def unit_vector(self, given: Expression) -> np.ndarray:
        """The `vector` at length 1. One that has no direction is refused."""
        vector = self.vector(given).to_numpy()
        if is_vector(given):
            if not vector.any():
                raise LsaError(ZERO)
        else:
            query = self.count_words(given)
            if not self.sum_rows(query).any():
                raise LsaError(f"No place in the space for {list_items(query.terms)}. {OUTSIDE}")
        return unit_vector(vector)

    def nearest_terms(
        self, vector: np.ndarray, top: int | None, without: Sequence[int] | np.ndarray
    ) -> pd.Series:
        """The terms whose rows of ``UΣ`` are nearest to a vector."""
        return rank_nearest(self.term_directions, self.terms, scale_by_peak(vector), top, without)

    def excluded_terms(self, among: Any, also: Sequence[int] | np.ndarray = ()) -> np.ndarray:
        """The rows of the terms that are not ``among`` these, and ``also`` those."""
        is_excluded = np.ones(len(self.terms), bool)
        is_excluded[positions_of(among, self.terms, "term")] = False
        is_excluded[np.asarray(also, np.intp)] = True
        return np.flatnonzero(is_excluded)

    def term_position(self, term: str) -> int:
        """The row of a term, or of a word that the tokenizer turns into one."""
        if isinstance(term, str) and term not in self.terms and not self.encoder.recipe.unknown:
            rows = self.encoder.read(term).rows
            if len(rows) == 1:
                return int(rows[0])
        return position_of(term, self.terms, "term")

    def require_documents(self) -> None:
        if self.docs.empty:
            raise LsaError("This is a space of words alone, without documents. Use neighbors().")


def is_vector(value: Any) -> TypeIs[Vector]:
    if isinstance(value, pd.Series | np.ndarray):
        return value.ndim == 1 and value.dtype.kind in "fiu"
    if not isinstance(value, list | tuple):
        return False
    return len(value) > 0 and all(map(pd.api.types.is_number, value))


def check_vector(value: Any, k: int) -> np.ndarray:
    if len(value) != k:
        raise LsaError(
            f"A vector in this space has {k:,} numbers, and this one has {len(value):,}."
        )
    if isinstance(value, pd.Series) and set(value.index) == set(range(k)):
        value = value.sort_index()
    if np.iscomplexobj(value) or not np.isfinite(np.asarray(value, np.float64)).all():
        raise LsaError("Every entry of a vector must be a finite, real number.")
    return np.array(value, np.float64)


def parse_query(text: str | Query, encoder: Encoder) -> Query:
    # A Query is read again, since it may have been read for other terms or weights.
    return encoder.read(text.text if isinstance(text, Query) else text)


def parse_term_or_query(text: str | Query, encoder: Encoder) -> Query:
    """A term as it stands, which stemming it again might change; any other text as a query."""
    if isinstance(text, str) and text in encoder.terms:
        return Query(text, (text,), (), (), np.array([encoder.terms.get_loc(text)]), np.ones(1))
    return parse_query(text, encoder)


def rank_nearest(
    directions: Directions,
    names: pd.Index,
    direction: np.ndarray,
    top: int | None,
    without: Sequence[int] | np.ndarray = (),
) -> pd.Series:
    """The cosines of the ``top`` nearest rows by name, best first."""
    rows, cosines = directions.nearest(direction, check_top(top), without)
    return _ranking(cosines, names[rows])


def rank_cosines(cosines: np.ndarray, names: pd.Index, top: int | None) -> pd.Series:
    """The best ``top``, or all for ``None``. Ties go to the earlier name; -inf is left out."""
    best = top_n(cosines, check_top(top))
    return _ranking(cosines[best], names[best])


def _ranking(cosines: np.ndarray, names: pd.Index) -> pd.Series:
    values = np.minimum(np.maximum(cosines, -1.0), 1.0)
    return pd.Series(values, names, name="cosine", copy=False)


def annotate_hits(hits: pd.Series, query: Query, asked: str | Query, fallback: str) -> pd.Series:
    """``hits``, with the query's unknown words and the reason for an empty result in ``attrs``.

    A caller who ``asked`` with a `Query` can see the reason there; any other is warned of it.
    """
    reason = None if len(hits) else query.reason or fallback
    hits.attrs = {"unknown": list(query.unknown), "reason": reason}
    if reason and not isinstance(asked, Query):
        warn(f"Nothing found. {reason}")
    return hits


def annotate_vector_hits(hits: pd.Series, vector: np.ndarray) -> pd.Series:
    """As `annotate_hits`, where a vector was asked for."""
    reason = None
    if hits.empty:
        reason = "Nothing is left to compare with." if vector.any() else ZERO
        warn(f"Nothing found. {reason}")
    hits.attrs = {"unknown": [], "reason": reason}
    return hits


def find_poles(terms: pd.Series, docs: pd.Series, top: int | None, least: float) -> pd.DataFrame:
    """The coordinates furthest out at each end of a dimension, if further than ``least``."""
    rows = []
    for pole, sign in (("+", 1), ("-", -1)):
        for kind, coordinates in (("term", terms), ("document", docs)):
            along = sign * coordinates.to_numpy()
            furthest = top_n(along, check_top(top))
            furthest = furthest[along[furthest] > least]
            rows += [(pole, kind, coordinates.index[at], sign * along[at]) for at in furthest]
    return pd.DataFrame(rows, columns=["pole", "kind", "name", "coordinate"])
