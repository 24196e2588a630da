"""A fitted semantic space."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.errors import LsaError
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.conforming import conformed, result_index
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
        raise LsaError(
            f"The number of dimensions must be a number of at least 1, not {k!r}.", setting="dims"
        )
    if float(k) >= largest + 1:
        raise LsaError(
            f"Cannot keep {k} dimensions: the largest k for {of_what} is {largest:,}.",
            setting="dims",
        )
    return int(float(k))


class LSASpace:
    """``X ≈ tk · diag(sk) · dkᵀ``, with the recipe that turns text into columns of X.

    `lsa` makes one, and it cannot be changed. Rankings are by the cosine in all k dimensions. A
    term or document that the space does not represent, such as an empty document, is in no ranking.
    Dimensions are numbered from 0 in the tables.

    Parameters
    ----------
    tk
        U: terms × k. The space takes the array over, without a copy.
    sk
        The k singular values, largest first.
    dk
        V: documents × k, taken over likewise.
    terms
        The names of the rows of ``tk``.
    docs
        The names of the rows of ``dk``.
    recipe
        How X was counted and weighted. By default, as plain counts.
    spectrum
        All the singular values that are known. By default, ``sk``.
    norm
        The Frobenius norm of X, if it is known.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> space.tk.shape, space.dk.shape
    ((5, 2), (6, 2))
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
        self._is_empty: np.ndarray | None = None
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
        """The space of the first ``k`` dimensions, without a refit or a copy.

        Parameters
        ----------
        k
            From 1 to this space's `k`.

        Returns
        -------
        LSASpace
            The smaller space.
        """
        k = checked_k(k, self.k, "this space, without a new fit,")
        smaller = LSASpace.__new__(LSASpace)
        smaller._u, smaller._s, smaller._v = self._u[:, :k], self._s[:k], self._v[:, :k]
        smaller._terms, smaller._docs, smaller.encoder = self._terms, self._docs, self.encoder
        smaller._spectrum, smaller._norm = self._spectrum, self._norm
        smaller._is_empty = self._is_empty
        return smaller

    def frobenius_error(self) -> pd.Series:
        """The distance from X to its reconstruction.

        Returns
        -------
        pandas.Series
            The distance at each k of the `spectrum`, from 1.
        """
        return by_k(np.sqrt(self._shares_lost()) * self._norm, "error")

    def share_kept(self) -> pd.Series:
        """The share of X's sum of squares that the reconstruction keeps.

        Returns
        -------
        pandas.Series
            The share at each k of the `spectrum`, from 1.
        """
        return by_k(1 - self._shares_lost(), "share")

    def term_coordinates(
        self, unit_length: bool = False, dims: Iterable[int] | slice = _ALL
    ) -> pd.DataFrame:
        """The places of the terms: the rows of ``tk · diag(sk)``.

        Parameters
        ----------
        unit_length
            Scale each row to length 1 over all k dimensions, before ``dims`` are taken.
        dims
            The dimensions to give, from 0. By default, all.

        Returns
        -------
        pandas.DataFrame
            Terms × dimensions.
        """
        directions = self._term_directions if unit_length else None
        return self._coordinates(self._terms, self._u, directions, dims)

    def doc_coordinates(
        self, unit_length: bool = False, dims: Iterable[int] | slice = _ALL
    ) -> pd.DataFrame:
        """The places of the documents: the rows of ``dk · diag(sk)``.

        Parameters
        ----------
        unit_length
            Scale each row to length 1 over all k dimensions, before ``dims`` are taken.
        dims
            The dimensions to give, from 0. By default, all.

        Returns
        -------
        pandas.DataFrame
            Documents × dimensions.
        """
        directions = self._doc_directions if unit_length else None
        return self._coordinates(self._docs, self._v, directions, dims)

    def poles(self, dimension: int, top: int = 10) -> pd.DataFrame:
        """The terms and documents that lie furthest out at each end of a dimension.

        Parameters
        ----------
        dimension
            Its number, from 0.
        top
            How many terms, and how many documents, to give at each end.

        Returns
        -------
        pandas.DataFrame
            The columns are ``pole`` ("+" or "-"), ``kind`` ("term" or "document"), ``name`` and
            ``coordinate``.
        """
        column = position_of(dimension, pd.RangeIndex(self.k), "dimension")
        terms, docs = (factor[column] * self._s[column] for factor in (self.tk, self.dk))
        return poles_of(terms, docs, top, ACCURACY * self._s.max())

    def project(self, texts: Texts | MatrixLike, *, progress: Progress = silent) -> pd.DataFrame:
        """The places of new documents, weighted as the fitted ones were.

        Parameters
        ----------
        texts
            A text, a list of texts or a `Corpus`; or a matrix, of plain counts or with the weights
            of this space.
        progress
            Called with the stage and the share of it that is done.

        Returns
        -------
        pandas.DataFrame
            Documents × dimensions, on the scale of `doc_coordinates`. A Series keeps its index.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> space.project(["boat ocean"]).round(2).to_numpy().tolist()
        [[0.6, -0.84]]
        """
        m = conformed(texts, self.encoder, progress)
        places = (m.cells.T @ self._u) * (self.scale > 0)
        return pd.DataFrame(places, result_index(texts, m.docs), copy=False)

    def counts_of(self, texts: Texts, *, progress: Progress = silent) -> TextMatrix:
        """The plain counts of this space's terms in some texts, by its own tokenizer.

        Parameters
        ----------
        texts
            A text, a list of texts or a `Corpus`.
        progress
            Called with the stage and the share of it that is done.

        Returns
        -------
        TextMatrix
            The terms of the space × the texts.
        """
        return encoded(texts, Encoder(self._terms, self.recipe.for_counts()), progress)

    def read_query(self, text: str) -> Query:
        """Which words of a text are known, unknown and ignored.

        Parameters
        ----------
        text
            The query.

        Returns
        -------
        Query
            How the text is understood. `search` and `neighbors` take it in place of the text.
        """
        return self.encoder.read(text)

    def direction_of(self, query: Query) -> np.ndarray:
        """The direction of a query in the space, that of ``Uᵀq``.

        Parameters
        ----------
        query
            The result of `read_query`.

        Returns
        -------
        numpy.ndarray
            k numbers, all zero if they are only rounding error.
        """
        weights = query.weights / (np.abs(query.weights).max(initial=0) or 1.0)
        folded = (weights @ self._u[query.rows]) * (self.scale > 0)
        return folded * (np.abs(folded).max() > ACCURACY)

    def suggest(self, word: str, *, among: Any = _ALL) -> list[str]:
        """Terms that an unknown word may be a misspelling of.

        Parameters
        ----------
        word
            The word as it was typed.
        among
            The terms that may be given, as names, positions or a mask. By default, all.

        Returns
        -------
        list of str
            The likeliest first.
        """
        return self.encoder.suggest(word, positions_of(among, self._terms, "term"))

    def search(
        self, text: str | Query, top: int | None = 10, *, relevant: Iterable[str | int] = ()
    ) -> pd.Series:
        """The documents nearest to a query: the cosine of ``Uᵀq`` with the rows of ``VΣ``.

        Parameters
        ----------
        text
            The query, which is counted and weighted as the documents were.
        top
            How many to give, or ``None`` for all.
        relevant
            Documents, by name or position, that pull the query halfway to their mean.

        Returns
        -------
        pandas.Series
            The cosines by document, best first. ``attrs`` holds the ``"unknown"`` words and, if
            there is no hit, the ``"reason"``.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> list(space.search("boat", top=2).index)  # d3 holds only "ship"
        ['d2', 'd3']
        """
        self._require_documents()
        query = understood(text, self.encoder)
        marked = positions_of(relevant, self._docs, "document")
        direction = self._doc_directions.pulled(self.direction_of(query), marked)
        return explained(self._doc_directions.nearest(direction, top), query, text, OUTSIDE)

    def neighbors(self, text: str | Query, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The other terms nearest to a word, or to any text.

        One term is compared as a row of ``UΣ``. A longer text, and any `Query`, is compared as
        ``Σ^-½ Uᵀq`` with the rows of ``UΣ^½``.

        Parameters
        ----------
        text
            A word or a text.
        top
            How many to give, or ``None`` for all.
        among
            The terms that may be given, as names, positions or a mask. By default, all. In a large
            corpus, the nearest of all are often rare.

        Returns
        -------
        pandas.Series
            The cosines by term, best first. ``attrs`` are as in `search`.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> list(space.neighbors("boat", top=2).index)
        ['ocean', 'ship']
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
        """The other documents nearest to one, as rows of ``VΣ``.

        Parameters
        ----------
        doc
            A document's name, or its position from 0.
        top
            How many to give, or ``None`` for all.

        Returns
        -------
        pandas.Series
            The cosines by document, best first.
        """
        at = self._doc_position(doc)
        return self._doc_directions.nearest(self._doc_directions.unit(at), top, [at])

    def documents_near(self, term: str, top: int | None = 10) -> pd.Series:
        """The documents nearest to a term: a row of ``UΣ^½`` against the rows of ``VΣ^½``.

        Parameters
        ----------
        term
            A term, or a word that the tokenizer turns into one.
        top
            How many to give, or ``None`` for all.

        Returns
        -------
        pandas.Series
            The cosines by document, best first.
        """
        self._require_documents()
        direction = self._half_term_directions.unit(self._term_position(term))
        return self._half_doc_directions.nearest(direction, top)

    def terms_near(self, doc: str | int, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The terms nearest to a document, scaled as in `documents_near`.

        Parameters
        ----------
        doc
            A document's name, or its position from 0.
        top
            How many to give, or ``None`` for all.
        among
            The terms that may be given, as names, positions or a mask. By default, all.

        Returns
        -------
        pandas.Series
            The cosines by term, best first.
        """
        direction = self._half_doc_directions.unit(self._doc_position(doc))
        return self._half_term_directions.nearest(direction, top, self._outside(among))

    def _fitted_to(self, m: TextMatrix) -> LSASpace:
        """This space, knowing which documents are empty. Those that it misses are zero too."""
        knowing = copy(self)
        knowing._is_empty = zero_columns(m.cells)
        return knowing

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
