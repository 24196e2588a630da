"""A fitted semantic space, and its rankings."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.core.disk import is_mapped, unchanged
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, listed, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import MOST_ROWS, html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.linalg import top_n
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.arithmetic import joined_names
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.conforming import conformed, result_index
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.matrix.labels import name_index, position_of, positions_of
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts, encoded
from lsa_port.space.dimensions import ACCURACY, by_k, checked_values, shares_lost
from lsa_port.space.ranking import (
    OUTSIDE,
    ZERO,
    Directions,
    Expression,
    Vector,
    checked_vector,
    explained,
    explained_for_vector,
    is_vector,
    over_peak,
    poles_of,
    term_or_text,
    understood,
    unit_vector,
)
from lsa_port.text.corpus import checked_names

# GATHERED from space.factors: The three factors of a space, and what they say of the fit.


_NEVER_COPIED = 2**25
_CELLS_IN_BLOCK = 2**18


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


class Factors:
    """The part of `LSASpace` that holds its numbers. Folded-in documents come last."""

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
        folded: int = 0,
        row_index: pd.Index | None = None,
    ) -> None:
        self._s = read_only(checked_values(sk).copy())
        self._tk, self._dk = (_factor(values, len(self._s)) for values in (tk, dk))
        if not self._s.any():
            raise LsaError("A space needs a singular value above 0.")
        self._terms = checked_index(terms, len(self._u), "term")
        self._docs = checked_index(docs, len(self._v), "document")
        self._spectrum = self._s if spectrum is None else read_only(checked_values(spectrum).copy())
        if not isinstance(folded, Integral) or not 0 <= folded <= len(self._docs):
            raise LsaError(
                Setting("folded"),
                f" is a whole number from 0 to {len(self._docs):,}, not {folded!r}.",
            )
        if row_index is not None and len(row_index) != len(self._docs):
            raise LsaError(Setting("row_index"), " needs one entry for each document.")
        self._row_index = row_index
        self._fitted_s: np.ndarray = self._s
        self._exponent: float = 1.0
        self._norm: float | None = norm
        self._fitted_count: int = len(self._docs) - int(folded)
        self._is_empty: np.ndarray | None = None
        self.encoder: Encoder = Encoder(self._terms, recipe or Recipe())

    @property
    def _u(self) -> np.ndarray:
        return unchanged(self._tk)

    @property
    def _v(self) -> np.ndarray:
        return unchanged(self._dk)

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
        """The k singular values, largest first, to the power of `exponent`."""
        return self._s

    @property
    def exponent(self) -> float:
        """The power to which the singular values are raised: 1, unless `with_exponent` set it."""
        return self._exponent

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
    def row_index(self) -> pd.Index | None:
        """The index of the Series or DataFrame that the documents came in, if they did."""
        return self._row_index

    @property
    def folded(self) -> pd.Index:
        """The last of `docs`, which were added after the fit and had no part in it."""
        return self._docs[self._fitted_count :]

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
        folded = f" ({len(self.folded):,} folded in)" if len(self.folded) else ""
        power = f", exponent {self._exponent:g}" * (self._exponent != 1)
        return (
            f"<LSASpace: {len(self._terms):,} terms, {len(self._docs):,} documents{folded}, "
            f"{self.k:,} dimensions{power}, {self.recipe.describe()}>"
        )

    def truncate(self, k: int) -> Self:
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
        return self._with(
            _tk=self._u[:, :k], _s=self._s[:k], _dk=self._v[:, :k], _fitted_s=self._fitted_s[:k]
        )

    def with_exponent(self, exponent: float) -> Self:
        """The space whose terms lie at ``UΣ^p``, and whose documents and queries at ``VΣ^p``.

        Below 1, the first dimensions count for less, which often brings the cosines of words
        nearer to people's judgement. The fit is the same, and so are `spectrum`, `share_kept` and
        the reconstruction.

        Parameters
        ----------
        exponent
            p, from 0, where all dimensions count alike. It replaces any earlier exponent.

        Returns
        -------
        LSASpace
            The same factors, with ``sk`` raised to that power.

        Examples
        --------
        >>> lp.lsa(lp.example("ship"), 2).with_exponent(0.5).sk.round(2).tolist()
        [1.47, 1.26]
        """
        if (
            isinstance(exponent, bool)
            or not isinstance(exponent, Real)
            or not 0 <= float(exponent) < np.inf
        ):
            raise LsaError(
                Setting("exponent"), f" is a number from 0, such as 0.5; not {exponent!r}."
            )
        if exponent == self._exponent:
            return self
        s = self._fitted_s
        if exponent != 1:
            with np.errstate(all="ignore"):
                s = np.where(s > ACCURACY * s.max(), s ** float(exponent), 0.0)
            if not 0 < s.max() < np.inf:
                raise LsaError(
                    Setting("exponent", exponent),
                    " takes the singular values out of the range of numbers.",
                )
        return self._with(_s=read_only(s), _exponent=float(exponent))

    def without_folded(self) -> Self:
        """The space as it was fitted, without the documents that were added since.

        Returns
        -------
        LSASpace
            The same terms and dimensions, without a copy.
        """
        fitted = slice(self._fitted_count)
        is_empty = None if self._is_empty is None else self._is_empty[fitted]
        row_index = None if self._row_index is None else self._row_index[fitted]
        return self._with(
            _dk=self._v[fitted], _docs=self._docs[fitted], _row_index=row_index, _is_empty=is_empty
        )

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

    def _fitted_to(self, m: TextMatrix) -> Self:
        """This space, knowing which documents are empty. Those that it misses are zero too."""
        return self._with(_is_empty=_empty_columns(m))

    def _with(self, **parts: Any) -> Self:
        """A space that shares all but these parts, and none of what was computed from them."""
        changed = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                del vars(changed)[name]
        vars(changed).update(parts)
        return changed

    def _shares_lost(self) -> np.ndarray:
        if self._norm is None:
            raise LsaError("This space was made elsewhere, so the matrix behind it is not known.")
        is_whole = len(self._spectrum) == min(len(self._terms), self._fitted_count)
        return shares_lost(self._spectrum, self._norm, is_whole)


def _empty_columns(m: TextMatrix) -> np.ndarray:
    return zero_columns(m.cells) if m._disk is None else np.diff(m._disk.starts) == 0


def _factor(values: ArrayLike, k: int) -> np.ndarray:
    array = np.asarray(values, dtype=np.float64)
    if array.size < _NEVER_COPIED and not is_mapped(array):
        array = np.ascontiguousarray(array)
    if array.ndim != 2 or array.shape[1] != k:
        raise LsaError(f"tk and dk need one column for each of the {k} singular values.")
    step = max(_CELLS_IN_BLOCK // max(k, 1), 1)
    if not all(np.isfinite(array[at : at + step]).all() for at in range(0, len(array), step)):
        raise LsaError("Every cell of tk and dk must be a finite number.")
    return read_only(array)


def checked_index(names: Iterable[str], count: int, kind: str) -> pd.Index:
    """An index of text keeps what pandas has found out about it, so it is checked only once."""
    if (
        isinstance(names, pd.Index)
        and (len(names), names.dtype, names.name) == (count, object, None)
        and names.inferred_type == "string"
        and names.is_unique
    ):
        return names.view()
    return name_index(checked_names(names, count, kind))


# GATHERED from space.coordinates: Where the terms and documents of a space lie.


_ALL = slice(None)
_TERMS_SHOWN = 5


class Coordinates(Factors):
    """The part of `LSASpace` that scales the factors by the singular values."""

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

    def _repr_html_(self) -> str:
        return html_view(
            repr(self).strip("<>"),
            f"The first {MOST_ROWS} dimensions:" if self.k > MOST_ROWS else None,
            self._dimension_table(min(self.k, MOST_ROWS)),
        )

    def _dimension_table(self, count: int) -> pd.DataFrame:
        table = pd.DataFrame({"sk": self._s[:count]}).rename_axis("dimension")
        if self._norm is not None:
            table["share kept"] = self.share_kept().to_numpy()[:count]
        for name, sign in (("+ terms", 1), ("− terms", -1)):
            ends = (sign * self._u[:, at] * self.scale[at] for at in range(count))
            rows = (top_n(np.where(end > ACCURACY, end, -np.inf), _TERMS_SHOWN) for end in ends)
            table[name] = [", ".join(self._terms[each]) for each in rows]
        return table

    def _coordinates(
        self, names: pd.Index, factor: np.ndarray, unit: Directions | None, dims: Any
    ) -> pd.DataFrame:
        numbers = pd.RangeIndex(self.k)
        taken = dims if isinstance(dims, slice) else positions_of(dims, numbers, "dimension")
        require_floats(
            len(names) * len(numbers[taken]) * (2 if unit else 1),
            f"A table of {len(names):,} × {len(numbers[taken]):,} coordinates",
            "Take fewer dimensions.",
        )
        values = unit.unit(_ALL, taken) if unit else factor[:, taken] * self._s[taken]
        return pd.DataFrame(values, names, numbers[taken], copy=False)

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


# GATHERED from space.placing: Gives new words, texts and documents their places in a space.


class Placing(Coordinates):
    """The part of `LSASpace` that reads text."""

    def __contains__(self, word: object) -> bool:
        """Whether this is a term, or one word that the tokenizer turns into a term."""
        if not isinstance(word, str):
            return False
        if word in self._terms:
            return True
        query = self._counter.read(word)
        return len(query.terms) == 1 and not query.unknown and not query.ignored

    # Python would otherwise say that a space lacks __getitem__.
    __iter__ = None

    @property
    def projection(self) -> np.ndarray:
        """Terms × k, which takes a weighted column to its coordinates: U, or ``UΣ^(p−1)``."""
        return self._u if (self._stretch == 1).all() else self._stretched

    def vector(self, text: Expression) -> pd.Series:
        """The place of a word, its row of ``UΣ``; or the sum of those rows for the words of a text.

        This is LSAfun's way with a text: each use of a word counts once, without a weight. The
        result lies among the terms, and stands for a word in `neighbors`, `search` and
        `similarity`. To place a text among the documents, use `project`.

        Parameters
        ----------
        text
            A word or a text. Unknown words are left out with a warning, and a text without a
            known word is an error. A vector is only checked.

        Returns
        -------
        pandas.Series
            A number for each dimension.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> space.vector("ship").round(2).tolist()
        [0.95, -0.47]
        >>> space.neighbors(space.vector("boat wood") - space.vector("wood"), top=1).index[0]
        'boat'
        """
        if is_vector(text):
            return pd.Series(checked_vector(text, self.k), name=getattr(text, "name", None))
        query = self._counted(text)
        if not query.terms:
            close = self.suggest(query.unknown[0]) if len(query.unknown) == 1 else []
            hint = f" Did you mean {listed(close)}?" if close else ""
            raise UnknownNameError(f"This has no vector. {query.reason}{hint}")
        if query.unknown:
            warn(f"Not in the vocabulary, and left out: {listed(query.unknown)}.")
        return pd.Series(self._sum_of(query), name=query.text)

    def project(
        self, texts: Texts | MatrixLike, *, like_dk: bool = False, progress: Progress = silent
    ) -> pd.DataFrame:
        """The places of new documents, weighted as the fitted ones were.

        Parameters
        ----------
        texts
            A text, a list of texts or a `Corpus`; or a matrix, of plain counts or with the weights
            of this space.
        like_dk
            Give ``Σ⁻¹ Uᵀq``, on the scale of ``dk``, as textbooks place a query.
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
        >>> space.project("ship ocean", like_dk=True).round(2).to_numpy().tolist()
        [[0.42, -0.51]]
        """
        m = conformed(texts, self.encoder, progress)
        places = self._over_sk(self._places(m)) if like_dk else self._places(m)
        return pd.DataFrame(places, result_index(texts, m.docs), copy=False)

    def add(self, texts: Texts | MatrixLike, *, progress: Progress = silent) -> Self:
        """A space that also holds these documents, folded in: each at ``Σ⁻¹ Uᵀq`` in ``dk``.

        Searches, cosines and coordinates include them, and `folded` names them. Nothing is fitted
        again: the terms, the weights and the dimensions stay, new words are left out, and
        `share_kept` still speaks of the fitted documents alone.

        Parameters
        ----------
        texts
            The new documents, in any form that `project` takes. Those without names are numbered
            on from the last. A name that is taken gets a number, with a warning.
        progress
            Called with the stage and the share of it that is done.

        Returns
        -------
        LSASpace
            A new space, with the new documents last.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2).add({"new": "boat ocean"})
        >>> space.search("boat", top=2).index.tolist(), space.folded.tolist()
        (['d2', 'new'], ['new'])
        """
        m = conformed(texts, self.encoder, progress)
        is_empty, row_index = self._is_empty, None
        if self._row_index is not None and getattr(m, "row_index", None) is not None:
            row_index = self._row_index.append(m.row_index)
        if is_empty is not None:
            is_empty = np.append(is_empty, zero_columns(m.cells))
        return self._with(
            _dk=read_only(np.vstack([self._v, self._over_sk(self._places(m))])),
            _docs=joined_names([self._docs, m.docs]),
            _row_index=row_index,
            _is_empty=is_empty,
        )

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
        return encoded(texts, self._counter, progress)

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
        return self._row_sum(query) * self._stretch_over_peak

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

    @cached_property
    def _stretch(self) -> np.ndarray:
        """``Σ^(p−1)``, which takes ``Uᵀq`` to the documents; 0 where a dimension says nothing."""
        return np.divide(self._s, self._fitted_s, np.zeros(self.k), where=self.scale > 0)

    @cached_property
    def _stretch_over_peak(self) -> np.ndarray:
        return over_peak(self._stretch)

    @cached_property
    def _says_something(self) -> np.ndarray:
        return (self.scale > 0).astype(float)

    @cached_property
    def _stretched(self) -> np.ndarray:
        return read_only(self._u * self._stretch)

    @cached_property
    def _counter(self) -> Encoder:
        return Encoder(self._terms, self.recipe.for_counts())

    def _places(self, m: TextMatrix) -> np.ndarray:
        cells = m.cells
        if isinstance(cells, np.ndarray) or cells.nnz >= len(self._terms):
            return cells.T @ self.projection
        # SciPy would copy the whole of a truncated U for a few texts.
        rows = np.unique(cells.indices)
        return cells[rows].T @ (self._u[rows] * self._stretch)

    def _row_sum(self, query: Query) -> np.ndarray:
        """The rows of U times the query's weights, the largest of which is made 1."""
        weights = query.weights / (np.abs(query.weights).max(initial=0) or 1.0)
        folded = (weights @ self._u[query.rows]) * self._says_something
        return folded if np.abs(folded).max() > ACCURACY else folded * 0

    def _counted(self, text: str | Query) -> Query:
        """A text whose weights are the plain counts of its terms."""
        return term_or_text(text, self._counter)

    def _sum_of(self, counted: Query) -> np.ndarray:
        return (counted.weights @ self._u[counted.rows]) * self._s

    def _as_row(self, vector: Any) -> np.ndarray:
        """The direction of the row of U that a word with this vector would have."""
        vector = over_peak(checked_vector(vector, self.k))
        return np.divide(vector, self.scale, np.zeros(self.k), where=self.scale > 0)

    def _over_sk(self, places: np.ndarray) -> np.ndarray:
        return places / np.where(self.scale > 0, self._s, 1)

    def _term_position(self, term: str) -> int:
        if isinstance(term, str) and term not in self._terms and not self.recipe.unknown:
            rows = self.encoder.read(term).rows
            if len(rows) == 1:
                return int(rows[0])
        return position_of(term, self._terms, "term")


class LSASpace(Placing):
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
    folded
        How many of the last documents were folded in, and are no part of X.
    row_index
        The index of the Series or DataFrame that the documents came in. Labels are matched by it.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> space.tk.shape, space.dk.shape
    ((5, 2), (6, 2))
    """

    def search(
        self, text: Expression, top: int | None = 10, *, relevant: Iterable[str | int] = ()
    ) -> pd.Series:
        """The documents nearest to a query: the cosine of ``Uᵀq`` with the rows of ``VΣ``.

        Parameters
        ----------
        text
            The query, which is counted and weighted as the documents were; or a `vector`, which
            is searched for as a word in that place would be. For a row of `project` or
            `doc_coordinates`, use `similar_documents`.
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
        if isinstance(text, pd.DataFrame):
            raise LsaError(
                "A query is a text or one vector. For a row of project(), use similar_documents."
            )
        docs, marked = self._doc_directions, positions_of(relevant, self._docs, "document")
        if is_vector(text):
            direction = self._as_row(text) * self._stretch_over_peak
            return explained_for_vector(
                docs.nearest(docs.pulled(direction, marked), top), direction
            )
        query = understood(text, self.encoder)
        hits = docs.nearest(docs.pulled(self.direction_of(query), marked), top)
        return explained(hits, query, text, OUTSIDE)

    def neighbors(self, text: Expression, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The other terms nearest to a word, or to any text.

        One term is compared as a row of ``UΣ``. A longer text, and any `Query`, is compared as
        ``Σ^-½ Uᵀq`` with the rows of ``UΣ^½``.

        Parameters
        ----------
        text
            A word or a text; or a `vector`, which is compared with all the rows of ``UΣ``.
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
        if is_vector(text):
            return self._neighbors_of(checked_vector(text, self.k), top, self._outside(among))
        query = term_or_text(text, self.encoder)
        if len(query.rows) == 1 and isinstance(text, str):
            terms = self._term_directions
            direction = terms.unit(query.rows[0])
        else:
            terms, root = self._half_term_directions, np.sqrt(self.scale)
            direction = self.direction_of(query) / np.where(root > 0, root, 1)
        hits = terms.nearest(direction, top, self._outside(among, query.rows))
        return explained(hits, query, text, OUTSIDE)

    def analogy(
        self,
        a: Expression,
        b: Expression,
        c: Expression | None = None,
        top: int | None = 10,
        *,
        with_given: bool = True,
        among: Any = _ALL,
    ) -> pd.Series:
        """a is to b as c is to what? The neighbours of ``b − a + c``, each at unit length.

        Parameters
        ----------
        a, b, c
            Words, texts or vectors, as for `vector`. Without ``c``, the neighbours of ``b − a``.
        top
            How many to give, or ``None`` for all.
        with_given
            List the given words too, as LSAfun does. They often come first, so tests of word
            vectors leave them out.
        among
            The terms that may be given, as names, positions or a mask. By default, all.

        Returns
        -------
        pandas.Series
            The cosines by term, best first. ``attrs["vector"]`` holds ``b − a + c`` as a list.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> list(space.analogy("wood", "tree", "ship", top=1, with_given=False).index)
        ['ocean']
        """
        given = [(b, 1), (a, -1)] + ([] if c is None else [(c, 1)])
        vector = np.sum([sign * self._direction(each) for each, sign in given], axis=0)
        rows = [] if with_given else [row for each, _ in given for row in self._rows_of(each)]
        hits = self._neighbors_of(vector, top, self._outside(among, np.array(rows, np.intp)))
        hits.attrs["vector"] = vector.tolist()
        return hits

    def similar_documents(self, doc: str | int | Vector, top: int | None = 10) -> pd.Series:
        """The other documents nearest to one, as rows of ``VΣ``.

        Parameters
        ----------
        doc
            A document's name, or its position from 0; or a place among the documents, such as a
            row of `project`.
        top
            How many to give, or ``None`` for all.

        Returns
        -------
        pandas.Series
            The cosines by document, best first.
        """
        if is_vector(doc):
            self._require_documents()
            place = over_peak(checked_vector(doc, self.k))
            return explained_for_vector(self._doc_directions.nearest(place, top), place)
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

    def _neighbors_of(self, vector: np.ndarray, top: int | None, without: np.ndarray) -> pd.Series:
        hits = self._term_directions.nearest(over_peak(vector), top, without)
        return explained_for_vector(hits, vector)

    def _direction(self, given: Expression) -> np.ndarray:
        """The `vector` at length 1. One that has no direction is refused."""
        vector = self.vector(given).to_numpy()
        if is_vector(given):
            if not vector.any():
                raise LsaError(ZERO)
        elif not self._row_sum(query := self._counted(given)).any():
            raise LsaError(f"No place in the space for {listed(query.terms)}. {OUTSIDE}")
        return unit_vector(vector)

    def _rows_of(self, given: Expression) -> np.ndarray:
        return np.empty(0, np.intp) if is_vector(given) else self._counted(given).rows

    def _outside(self, among: Any, also: np.ndarray | slice = slice(0)) -> np.ndarray:
        """The rows of the terms that are not ``among`` these, and ``also`` those."""
        is_out = np.ones(len(self._terms), bool)
        is_out[positions_of(among, self._terms, "term")] = False
        is_out[also] = True
        return np.flatnonzero(is_out)

    def _doc_position(self, doc: str | int) -> int:
        self._require_documents()
        return position_of(doc, self._docs, "document")

    def _require_documents(self) -> None:
        if self._docs.empty:
            raise LsaError("This is a space of words alone, without documents. Use neighbors().")
