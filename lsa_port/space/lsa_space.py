"""A fitted semantic space."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.errors import LsaError
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.matrix.labels import name_index, position_of, positions_of
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts, encoded
from lsa_port.progress import Progress, silent
from lsa_port.space.ranking import (
    OUTSIDE,
    Directions,
    explained,
    poles_of,
    term_or_text,
    understood,
)
from lsa_port.space.spectrum import ACCURACY, by_k, checked_values, shares_lost
from lsa_port.text.names import checked_names

_ALL = slice(None)


def checked_k(k: Any, largest: int, of_what: str) -> int:
    """``k`` as a whole number from 1 to ``largest``. As in R, 2.7 is 2."""
    if isinstance(k, bool) or not isinstance(k, Real) or not float(k) >= 1:
        raise LsaError(f"The number of dimensions must be a number of at least 1, not {k!r}.")
    if float(k) >= largest + 1:
        raise LsaError(f"Cannot keep {k} dimensions: the largest k for {of_what} is {largest:,}.")
    return int(float(k))


class LSASpace:
    """``X ≈ tk · diag(sk) · dkᵀ``, with the recipe that turns text into columns of X. Immutable.

    `lsa` makes one. Rankings are Series of cosines in all k dimensions, best first; ``top=None``
    gives all. A term or document that the space does not represent, such as an empty document,
    is in no ranking. Dimensions are numbered from 0 in the tables.

    The constructor takes over its arrays. ``spectrum`` is all the singular values that are known,
    and ``norm`` the Frobenius norm of X.
    """

    def __init__(
        self,
        tk: ArrayLike,
        sk: ArrayLike,
        dk: ArrayLike,
        terms: Iterable[str],
        docs: Iterable[str],
        *,
        recipe: Recipe | None = None,
        spectrum: ArrayLike | None = None,
        norm: float | None = None,
    ) -> None:
        self._s = read_only(checked_values(sk).copy())
        self._u, self._v = (_factor(values, len(self._s)) for values in (tk, dk))
        if not self._s.any():
            raise LsaError("A space needs a singular value above 0.")
        self._terms = _names(terms, len(self._u), "term")
        self._docs = _names(docs, len(self._v), "document")
        self._spectrum = self._s if spectrum is None else read_only(checked_values(spectrum).copy())
        self._norm = norm
        self.encoder = Encoder(self._terms, recipe or Recipe())

    @property
    def tk(self) -> pd.DataFrame:
        """U: terms × k."""
        return pd.DataFrame(self._u, self._terms, copy=False)

    @property
    def dk(self) -> pd.DataFrame:
        """V: documents × k."""
        return pd.DataFrame(self._v, self._docs, copy=False)

    @property
    def sk(self) -> np.ndarray:
        """The k singular values, largest first."""
        return self._s

    @cached_property
    def scale(self) -> np.ndarray:
        """The singular values over the largest, with rounding errors made 0."""
        relative = self._s / self._s.max()
        return read_only(np.where(relative > ACCURACY, relative, 0.0))

    @property
    def k(self) -> int:
        return len(self._s)

    @property
    def terms(self) -> pd.Index:
        return self._terms

    @property
    def docs(self) -> pd.Index:
        return self._docs

    @property
    def recipe(self) -> Recipe:
        return self.encoder.recipe

    @property
    def spectrum(self) -> np.ndarray:
        """The singular values that were computed: at least k, and all if they were needed."""
        return self._spectrum

    @property
    def norm(self) -> float | None:
        """The Frobenius norm of the fitted matrix; ``None`` for a space made elsewhere."""
        return self._norm

    def __repr__(self) -> str:
        return (
            f"<LSASpace: {len(self._terms):,} terms, {len(self._docs):,} documents, "
            f"{self.k:,} dimensions, {self.recipe.describe()}>"
        )

    def truncate(self, k: int) -> LSASpace:
        """The space of the first ``k`` dimensions, without a refit or a copy."""
        k = checked_k(k, self.k, "this space, without a new fit,")
        smaller = LSASpace.__new__(LSASpace)
        smaller._u, smaller._s, smaller._v = self._u[:, :k], self._s[:k], self._v[:, :k]
        smaller._terms, smaller._docs, smaller.encoder = self._terms, self._docs, self.encoder
        smaller._spectrum, smaller._norm = self._spectrum, self._norm
        return smaller

    def frobenius_error(self) -> pd.Series:
        """For each k of the `spectrum`, the distance from X to its reconstruction at that k."""
        return by_k(np.sqrt(self._shares_lost()) * self._norm, "error")

    def share_kept(self) -> pd.Series:
        """For each k of the `spectrum`, the share of X's sum of squares that it keeps."""
        return by_k(1 - self._shares_lost(), "share")

    def term_coordinates(
        self, unit_length: bool = False, dims: Iterable[int] | slice = _ALL
    ) -> pd.DataFrame:
        """The rows of ``tk · diag(sk)``. Unit length is over all k, before ``dims`` are taken."""
        directions = self._term_directions if unit_length else None
        return self._coordinates(self._terms, self._u, directions, dims)

    def doc_coordinates(
        self, unit_length: bool = False, dims: Iterable[int] | slice = _ALL
    ) -> pd.DataFrame:
        """The rows of ``dk · diag(sk)``, with the options of `term_coordinates`."""
        directions = self._doc_directions if unit_length else None
        return self._coordinates(self._docs, self._v, directions, dims)

    def poles(self, dimension: int, top: int = 10) -> pd.DataFrame:
        """The terms and documents that lie furthest out at each end of a dimension (from 0).

        The columns are ``pole`` ("+" or "-"), ``kind``, ``name`` and ``coordinate``.
        """
        column = position_of(dimension, pd.RangeIndex(self.k), "dimension")
        terms, docs = (factor[column] * self._s[column] for factor in (self.tk, self.dk))
        return poles_of(terms, docs, top, ACCURACY * self._s.max())

    def project(self, texts: Texts | MatrixLike, *, progress: Progress = silent) -> pd.DataFrame:
        """New documents on the scale of `doc_coordinates`, weighted as the fitted ones were."""
        m = conformed(texts, self.encoder, progress)
        return pd.DataFrame((m.cells.T @ self._u) * (self.scale > 0), m.docs, copy=False)

    def counts_of(self, texts: Texts, *, progress: Progress = silent) -> TextMatrix:
        """The plain counts of this space's terms in some texts, with the space's own tokenizer."""
        return encoded(texts, Encoder(self._terms, self.recipe.for_counts()), progress)

    def read_query(self, text: str) -> Query:
        """Which words of ``text`` are known, unknown and ignored."""
        return self.encoder.read(text)

    def direction_of(self, query: Query) -> np.ndarray:
        """The direction of ``Uᵀq``; all zero if it is only rounding error."""
        weights = query.weights / (np.abs(query.weights).max(initial=0) or 1.0)
        folded = (weights @ self._u[query.rows]) * (self.scale > 0)
        return folded * (np.abs(folded).max() > ACCURACY)

    def suggest(self, word: str, *, among: Any = _ALL) -> list[str]:
        """Terms that an unknown word may be a misspelling of; ``among`` as in `neighbors`."""
        return self.encoder.suggest(word, positions_of(among, self._terms, "term"))

    def search(
        self, text: str | Query, top: int | None = 10, *, relevant: Iterable[str | int] = ()
    ) -> pd.Series:
        """The documents nearest to a query: the cosine of ``Uᵀq`` with the rows of ``VΣ``.

        The result's ``attrs`` hold the ``"unknown"`` words and, if there is no hit, the
        ``"reason"``. Documents marked ``relevant`` pull the query halfway to their mean.
        """
        self._require_documents()
        query = understood(text, self.encoder)
        direction = self.direction_of(query)
        if len(marked := positions_of(relevant, self._docs, "document")):
            direction = _unit(direction) + _unit(self._doc_directions.unit(marked).sum(axis=0))
        return explained(self._doc_directions.nearest(direction, top), query, text, OUTSIDE)

    def neighbors(self, text: str | Query, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The other terms nearest to a word, or to any text.

        One term is compared as a row of ``UΣ``. A longer text, and any `Query`, is compared as
        ``Σ^-½ Uᵀq`` with the rows of ``UΣ^½``. The ``attrs`` are as for `search`. ``among``
        (names or a mask) limits the candidates: in a large corpus, the nearest are often rare.
        """
        query = term_or_text(text, self.encoder)
        if len(query.rows) == 1 and isinstance(text, str):
            terms = self._term_directions
            direction = terms.unit(query.rows[0])
        else:
            terms, root = self._half_term_directions, np.sqrt(self.scale)
            direction = self.direction_of(query) / np.where(root > 0, root, 1)
        hits = terms.nearest(direction, top, self._outside(among, query.rows))
        return explained(hits, query, text, OUTSIDE)

    def similar_documents(self, doc: str | int, top: int | None = 10) -> pd.Series:
        """The other documents nearest to one, as rows of ``VΣ``."""
        at = self._doc_position(doc)
        return self._doc_directions.nearest(self._doc_directions.unit(at), top, [at])

    def documents_near(self, term: str, top: int | None = 10) -> pd.Series:
        """The documents nearest to a term: a row of ``UΣ^½`` against the rows of ``VΣ^½``."""
        self._require_documents()
        direction = self._half_term_directions.unit(self._term_position(term))
        return self._half_doc_directions.nearest(direction, top)

    def terms_near(self, doc: str | int, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The terms nearest to a document, scaled as in `documents_near`."""
        direction = self._half_doc_directions.unit(self._doc_position(doc))
        return self._half_term_directions.nearest(direction, top, self._outside(among))

    def _outside(self, among: Any, also: np.ndarray | slice = slice(0)) -> np.ndarray:
        """The rows of the terms that are not ``among`` these, and ``also`` those."""
        is_out = np.ones(len(self._terms), bool)
        is_out[positions_of(among, self._terms, "term")] = False
        is_out[also] = True
        return np.flatnonzero(is_out)

    def _coordinates(
        self, names: pd.Index, factor: np.ndarray, unit: Directions | None, dims: Any
    ) -> pd.DataFrame:
        numbers = pd.RangeIndex(self.k)
        taken = dims if isinstance(dims, slice) else positions_of(dims, numbers, "dimension")
        values = unit.unit(_ALL, taken) if unit else factor[:, taken] * self._s[taken]
        return pd.DataFrame(values, names, numbers[taken], copy=False)

    def _term_position(self, term: str) -> int:
        if isinstance(term, str) and term not in self._terms and not self.recipe.unknown:
            rows = self.encoder.read(term).rows
            if len(rows) == 1:
                return int(rows[0])
        return position_of(term, self._terms, "term")

    def _doc_position(self, doc: str | int) -> int:
        self._require_documents()
        return position_of(doc, self._docs, "document")

    def _require_documents(self) -> None:
        if self._docs.empty:
            raise LsaError("This is a space of words alone, without documents. Use neighbors().")

    def _shares_lost(self) -> np.ndarray:
        if self._norm is None:
            raise LsaError("This space was made elsewhere, so the matrix behind it is not known.")
        is_whole = len(self._spectrum) == min(len(self._terms), len(self._docs))
        return shares_lost(self._spectrum, self._norm, is_whole)

    @cached_property
    def _term_directions(self) -> Directions:
        return Directions(self._terms, self._u, self.scale)

    @cached_property
    def _doc_directions(self) -> Directions:
        return Directions(self._docs, self._v, self.scale)

    @cached_property
    def _half_term_directions(self) -> Directions:
        return self._term_directions.at_root_scale()

    @cached_property
    def _half_doc_directions(self) -> Directions:
        return self._doc_directions.at_root_scale()


def _factor(values: ArrayLike, k: int) -> np.ndarray:
    array = np.ascontiguousarray(values, dtype=np.float64)
    if array.ndim != 2 or array.shape[1] != k:
        raise LsaError(f"tk and dk need one column for each of the {k} singular values.")
    if not np.isfinite(array).all():
        raise LsaError("Every cell of tk and dk must be a finite number.")
    return read_only(array)


def _names(names: Iterable[str], count: int, kind: str) -> pd.Index:
    return name_index(checked_names(names, count, kind))


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1.0)
