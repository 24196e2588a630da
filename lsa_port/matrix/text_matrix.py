"""The labelled term-document matrix."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.core.notebook import MOST_COLUMNS, MOST_ROWS, html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.linalg import top_n
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix.arithmetic import Operators, joined, operand_of
from lsa_port.matrix.cells import (
    Cells,
    Held,
    cells_from,
    changed,
    column_norms,
    columns_taken,
    densified,
    first_position,
    for_each_column,
    for_each_row,
    parts_of,
    read_only,
    rows_taken,
    sealed,
    stored,
    whole,
)
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import is_named, name_index, names_at, positions_of
from lsa_port.matrix.recipe import Recipe
from lsa_port.text.corpus import (
    Corpus,
    as_corpus,
    check_row_index,
    checked_names,
    numbered,
    resolve_rows,
)

# GATHERED from matrix.printing: Shows a matrix of any size in a screenful.


_DOCUMENTS_SHOWN = 10


def formatted(cells: Cells, terms: pd.Index, docs: pd.Index, bag_lines: int, bag_cols: int) -> str:
    """All cells if they fit three bags each way; otherwise the first, middle and last bags."""
    if bag_lines < 1 or bag_cols < 1:
        raise LsaError("bag_lines and bag_cols must be at least 1.")
    rows, columns = _shown(len(terms), bag_lines), _shown(len(docs), bag_cols)
    if not len(rows) or not len(columns):
        return ""
    row_names, column_names = list(terms[rows]), list(docs[columns])
    legend = ""
    if len(rows) < len(terms) or len(columns) < len(docs):
        row_names = [f"{row + 1}. {terms[row]}" for row in rows]
        column_names = [f"D{column + 1}" for column in columns]
        legend = "\n\n" + ", ".join(f"D{column + 1} = {docs[column]}" for column in columns)
    values = densified(cells[:, columns][rows, :]) + 0.0  # turns -0 into 0
    table = pd.DataFrame(values, row_names, column_names)
    return table.to_string(float_format="{:.6g}".format) + legend


def as_html(title: str, cells: Cells, terms: pd.Index, docs: pd.Index) -> str:
    """All cells if they fit. A corner of a large matrix is all zeros, so heavy rows are shown."""
    width = len(docs) if len(docs) <= MOST_COLUMNS else _DOCUMENTS_SHOWN
    part, rows = cells[:, :width], np.arange(len(terms))
    lines = [f"The first {width} documents."] if width < len(docs) else []
    if len(terms) > MOST_ROWS:
        rows = np.sort(top_n(np.nan_to_num(abs(part).sum(axis=1), nan=np.inf), MOST_ROWS))
        lines.append(f"The {MOST_ROWS} terms with the largest cells there.")
    values = densified(part[rows, :]) + 0.0  # turns -0 into 0
    table = pd.DataFrame(np.char.mod("%.6g", values), terms[rows], docs[:width])
    return html_view(title, " ".join(lines), table if values.size else None)


def _shown(length: int, bag: int) -> np.ndarray:
    if length <= 3 * bag:
        return np.arange(length)
    middle = min(max(round(length / 2) - 1, bag), length - 2 * bag)
    return np.concatenate([np.arange(start, start + bag) for start in (0, middle, length - bag)])


Triple: TypeAlias = tuple[str, str, str]


class TextMatrix(Operators):
    """An immutable terms × documents matrix with names, sparse unless its content is dense.

    Index it by names, positions from 0 or masks: ``m["ship"]``, ``m[:, "d2"]``, ``m[mask, :3]``.
    Arithmetic is cell by cell. As in R, a vector has one value for each term; a Series is matched
    to the terms by name.

    Parameters
    ----------
    values
        An array, a SciPy sparse matrix or a DataFrame.
    terms
        The names of the rows. By default those of a DataFrame, or ``t1``, ``t2``, ...
    docs
        The names of the columns. By default those of a DataFrame, or ``d1``, ``d2``, ...
    recipe
        How the values were counted and weighted. By default they are taken for plain counts.
    row_index
        The label of each document's row in the user's own data, by which a Series of labels or a
        mask is matched to the documents.

    Examples
    --------
    >>> m = lp.TextMatrix([[1, 0, 2], [0, 3, 1]], ["ship", "sea"])
    >>> m["sea"].to_dict()
    {'d1': 0.0, 'd2': 3.0, 'd3': 1.0}
    >>> (m * [10, 1])["ship", "d3"]
    20.0
    """

    ndim = 2

    def __init__(
        self,
        values: Any,
        terms: Iterable[object] | None = None,
        docs: Iterable[object] | None = None,
        *,
        recipe: Recipe | None = None,
        row_index: Iterable[Hashable] | None = None,
    ) -> None:
        if isinstance(values, TextMatrix):
            terms = values.terms if terms is None else terms
            docs = values.docs if docs is None else docs
            row_index = values.row_index if row_index is None else row_index
            values, recipe = values.cells, recipe or values.recipe
        elif isinstance(values, pd.Series | pd.DataFrame):
            values = pd.DataFrame(values)
            terms = _own_names(values.index) if terms is None else terms
            docs = _own_names(values.columns) if docs is None else docs
        _refuse_other_kinds(values)
        cells = cells_from(values)
        rows, columns = cells.shape
        self._assign(
            cells,
            name_index(
                numbered("t", rows) if terms is None else checked_names(terms, rows, "term")
            ),
            name_index(
                numbered("d", columns) if docs is None else checked_names(docs, columns, "document")
            ),
            recipe or Recipe(),
            check_row_index(row_index, columns),
        )

    @classmethod
    def adopt(
        cls,
        cells: Any,
        terms: pd.Index,
        docs: pd.Index,
        recipe: Recipe,
        row_index: pd.Index | None = None,
    ) -> TextMatrix:
        """Wrap cells that nobody else will change, without copying them or checking the names.

        Parameters
        ----------
        cells
            An array or a sparse matrix, which becomes read-only.
        terms
            The names of the rows.
        docs
            The names of the columns.
        recipe
            How the cells were made.
        row_index
            The label of each document's row in the user's own data.

        Returns
        -------
        TextMatrix
            A matrix around those cells.
        """
        m = cls.__new__(cls)
        m._assign(
            cells if isinstance(cells, DiskMatrix) else sealed(cells),
            terms,
            docs,
            recipe,
            row_index,
        )
        return m

    def _assign(
        self,
        cells: Held,
        terms: pd.Index,
        docs: pd.Index,
        recipe: Recipe,
        row_index: pd.Index | None,
    ) -> None:
        self._held, self._terms, self._docs, self._recipe = cells, terms, docs, recipe
        self._row_index = row_index
        self.triple_store: dict[Triple, None] = {}

    @property
    def _disk(self) -> DiskMatrix | None:
        return self._held if isinstance(self._held, DiskMatrix) else None

    def _parts(self) -> Iterator[Cells]:
        """Consecutive blocks of columns. A matrix in memory is one."""
        return parts_of(self._held)

    def with_cells(
        self,
        cells: Any,
        recipe: Recipe,
        terms: pd.Index | None = None,
        docs: pd.Index | None = None,
        row_index: pd.Index | None = None,
    ) -> TextMatrix:
        """A matrix derived from this one, which shares its triples.

        Parameters
        ----------
        cells
            The new cells, as for `adopt`.
        recipe
            How they were made.
        terms
            The names of the rows, if they change.
        docs
            The names of the columns, if they change.
        row_index
            The row index of those other columns. Without ``docs``, that of this matrix is kept.

        Returns
        -------
        TextMatrix
            A matrix around the new cells.
        """
        if terms is None:
            terms = self._terms
        if docs is None:
            docs, row_index = self._docs, self._row_index
        derived = TextMatrix.adopt(cells, terms, docs, recipe, row_index)
        derived.triple_store = self.triple_store
        return derived

    def with_row_index(self, row_index: Iterable[Hashable] | None) -> TextMatrix:
        """This matrix under another `row_index`.

        Parameters
        ----------
        row_index
            A label for each document, in order, or ``None``.

        Returns
        -------
        TextMatrix
            One that shares all else with this one.
        """
        row_index = check_row_index(row_index, len(self._docs))
        return self.with_cells(self._held, self._recipe, self._terms, self._docs, row_index)

    @property
    def row_index(self) -> pd.Index | None:
        """The index of the Series or DataFrame that the documents came in, if they came in one."""
        return self._row_index

    @property
    def terms(self) -> pd.Index:
        return self._terms

    @property
    def docs(self) -> pd.Index:
        return self._docs

    @property
    def recipe(self) -> Recipe:
        return self._recipe

    @property
    def cells(self) -> Cells:
        """The read-only array or CSC matrix inside, without a copy."""
        return whole(self._held)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._terms), len(self._docs)

    @property
    def T(self) -> TextMatrix:
        """The transpose, for products and for ``cosine`` between terms."""
        recipe = Recipe(unknown="it was transposed")
        return TextMatrix.adopt(self.cells.T, self._docs, self._terms, recipe)

    def to_scipy(self) -> sparse.csc_array:
        """The cells as a sparse matrix.

        Returns
        -------
        scipy.sparse.csc_array
            A copy, without the names.
        """
        return sparse.csc_array(self.cells, copy=True)

    def to_pandas(self) -> pd.DataFrame:
        """The cells as a table.

        Returns
        -------
        pandas.DataFrame
            A dense copy, terms × documents.
        """
        return pd.DataFrame(np.array(self), self._terms, self._docs, copy=False)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        is_fresh = not isinstance(self._held, np.ndarray)
        return np.array(densified(self.cells), dtype=dtype, copy=None if is_fresh else copy)

    def sum(self, axis: int | None = None, *, keepdims: bool = False, **_: Any) -> Any:
        """The total of the cells.

        Parameters
        ----------
        axis
            0 for each document, 1 for each term, ``None`` for the whole matrix.
        keepdims
            Give an array of one row or one column, as NumPy does.
        **_
            The other arguments that ``numpy.sum`` passes, which are ignored.

        Returns
        -------
        float or pandas.Series
            One total, or the totals by name.
        """
        if axis is None:
            return float(sum(part.sum() for part in self._parts()))
        if axis not in (0, 1, -1, -2):
            raise LsaError(f"axis is 0 for each document or 1 for each term, not {axis!r}.")
        gathered = (for_each_column, for_each_row)[axis]
        totals = gathered(self._held, lambda part: part.sum(axis=axis))
        if keepdims:
            return np.expand_dims(totals, axis)
        return pd.Series(totals, (self._docs, self._terms)[axis])

    def mean(self, axis: int | None = None, **options: Any) -> Any:
        """The mean of the cells.

        Parameters
        ----------
        axis
            0 for each document, 1 for each term, ``None`` for the whole matrix.
        **options
            As for `sum`.

        Returns
        -------
        float or pandas.Series
            One mean, or the means by name.
        """
        return self.sum(axis, **options) / (
            np.prod(self.shape) if axis is None else self.shape[axis]
        )

    def summary(self) -> pd.Series:
        """The five figures of R's ``summary``.

        Returns
        -------
        pandas.Series
            The numbers of terms, documents and non-zero cells, the length of the longest term, and
            the number of terms with a character that is no letter or digit.
        """
        terms = self._terms.tolist()
        return pd.Series(
            {
                "terms": len(terms),
                "documents": len(self._docs),
                "non-zero cells": sum(np.count_nonzero(stored(part)) for part in self._parts()),
                "longest term": max(map(len, terms), default=0),
                "terms with a non-alphanumeric": sum(not term.isalnum() for term in terms),
            }
        )

    @cached_property
    def lengths(self) -> np.ndarray:
        """The Euclidean length of each document's column."""
        return read_only(for_each_column(self._held, column_norms))

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self._terms, self._recipe)

    def encode(self, texts: Texts, *, progress: Progress = silent) -> TextMatrix:
        """New texts, counted and weighted as this matrix was.

        Parameters
        ----------
        texts
            A text, a list of texts or a `Corpus`.
        progress
            Called with the stage and the share of it that is done.

        Returns
        -------
        TextMatrix
            The terms of this matrix × the texts.
        """
        return encoded(texts, self.encoder, progress)

    def over(self, terms: pd.Index) -> TextMatrix:
        """This matrix with exactly these rows, matched by name.

        Parameters
        ----------
        terms
            The terms, in the order wanted.

        Returns
        -------
        TextMatrix
            Those terms × the same documents. A term that this matrix lacks is all zero.
        """
        if self._terms.equals(terms):
            return self
        rows = self._terms.get_indexer(terms)
        if (rows < 0).all():
            raise LsaError(
                f"The two sides share no term: one has {list(self._terms[:3])}, the other "
                f"{list(terms[:3])}. Terms belong in the rows, and are matched by name."
            )
        cells = changed(self._held, lambda part: rows_taken(part, rows))
        return self.with_cells(cells, self._recipe, terms)

    def join(self, *others: MatrixLike) -> TextMatrix:
        """These documents and then those of other matrices, with the terms matched by name.

        A term counts as 0 in a matrix that lacks it, also where that matrix dropped it as rare.
        Matrices that were weighted differently are refused.

        Parameters
        ----------
        *others
            Terms × further documents. Those without names are numbered on from the last. A name
            that is taken gets a number, with a warning.

        Returns
        -------
        TextMatrix
            The terms of this matrix and then the new ones × all the documents.

        Examples
        --------
        >>> m = lp.example("ship")
        >>> m.join(m.encode(["boat ocean"]))[:, "d7"].to_dict()
        {'ship': 0.0, 'boat': 1.0, 'ocean': 1.0, 'wood': 0.0, 'tree': 0.0}
        """
        parts = [self, *(_with_term_names(other, self._terms) for other in others)]
        indexes = [part.row_index for part in parts if part.row_index is not None]
        row_index = indexes[0].append(indexes[1:]) if len(indexes) == len(parts) else None
        m = TextMatrix.adopt(*joined([operand_of(part) for part in parts]), row_index)
        names = iter(m.docs)
        for part in parts:
            renamed = dict(zip(part.docs, names, strict=False))
            for doc, predicate, note in part.triple_store:
                if doc in renamed:
                    m.triple_store[renamed[doc], predicate, note] = None
        return m

    def refuse_cells(self, test: Callable[[np.ndarray], np.ndarray], rule: str) -> None:
        """Raise an `LsaError` that names a non-zero cell that breaks a rule, if there is one.

        Parameters
        ----------
        test
            Takes an array of cells, and marks those that break the rule.
        rule
            The rule in words, with which the message begins.
        """
        first = 0
        for part in self._parts():
            if (position := first_position(part, test)) is not None:
                row, column = position
                raise LsaError(
                    f"{rule}, but the cell of term {self._terms[row]!r} in document "
                    f"{self._docs[first + column]!r} is {part[row, column]:g}."
                )
            first += part.shape[1]

    def require_finite(self) -> None:
        """Raise an `LsaError` that names a missing or infinite cell, if there is one."""
        self.refuse_cells(lambda cells: ~np.isfinite(cells), "Every cell must be a finite number")

    def __contains__(self, term: object) -> bool:
        return term in self._terms

    # Python would otherwise loop over the rows through __getitem__.
    __iter__ = None

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key, slice(None))
        if len(keys) != 2:
            raise LsaError("Index a matrix as m[terms] or m[terms, documents].")
        cells, terms, docs = self._held, self._terms, self._docs
        row_index = self._row_index
        if not _is_everything(keys[1]):
            columns = positions_of(resolve_rows(keys[1], docs, row_index), docs, "document")
            row_index = None if row_index is None else row_index[columns]
            cells, docs = columns_taken(cells, columns), names_at(docs, columns)
        if not _is_everything(keys[0]):
            rows = positions_of(keys[0], terms, "term")
            cells, terms = changed(cells, lambda part: part[rows, :]), names_at(terms, rows)
        one_row, one_column = (isinstance(each, str | int | np.integer) for each in keys)
        if one_row and one_column:
            return float(whole(cells)[0, 0])
        if one_row or one_column:
            index, name = (docs, terms[0]) if one_row else (terms, docs[0])
            return pd.Series(densified(whole(cells)).flatten(), index, name=name)
        return self.with_cells(cells, self._recipe, terms, docs, row_index)

    def to_string(self, bag_lines: int = 12, bag_cols: int = 10) -> str:
        """What ``print`` shows: the first, middle and last bags of rows and of columns, as in R.

        Parameters
        ----------
        bag_lines
            The number of rows in a bag.
        bag_cols
            The number of columns in a bag.

        Returns
        -------
        str
            The table, whole if it fits three bags each way.
        """
        table = formatted(self.cells, self._terms, self._docs, bag_lines, bag_cols)
        return f"{self!r}\n{table}"

    def _repr_html_(self) -> str:
        return as_html(repr(self).strip("<>"), self.cells, self._terms, self._docs)

    def __str__(self) -> str:
        return self.to_string()

    def __repr__(self) -> str:
        terms, docs = self.shape
        return f"<TextMatrix: {terms:,} terms × {docs:,} documents, {self._recipe.describe()}>"


MatrixLike: TypeAlias = TextMatrix | pd.DataFrame | pd.Series | np.ndarray | sparse.sparray
Texts: TypeAlias = Corpus | str | Iterable[str]


def as_matrix(values: MatrixLike) -> TextMatrix:
    return values if isinstance(values, TextMatrix) else TextMatrix(values)


def encoded(texts: Texts, encoder: Encoder, progress: Progress = silent) -> TextMatrix:
    corpus = as_corpus(texts)
    cells = encoder.encode(corpus.texts, progress)
    return TextMatrix.adopt(
        cells, encoder.terms, name_index(corpus.names), encoder.recipe, corpus.row_index
    )


def _with_term_names(values: MatrixLike, terms: pd.Index) -> TextMatrix:
    """A matrix under its own names for the rows, or under ``terms`` if it has none."""
    is_labelled = isinstance(values, pd.Series | pd.DataFrame) and is_named(values.index)
    return (
        as_matrix(values)
        if is_labelled or isinstance(values, TextMatrix)
        else TextMatrix(values, terms)
    )


def _refuse_other_kinds(values: Any) -> None:
    first = values[0] if isinstance(values, list | tuple) and values else values
    if isinstance(first, Corpus | str | PathLike):
        raise LsaError(
            "Expected a matrix: rows of numbers. Texts need counting first, with "
            "textmatrix(corpus); a file of counts is opened with read_matrix(path)."
        )
    if isinstance(getattr(values, "recipe", None), Recipe):
        raise LsaError(
            f"Expected a matrix, not the {type(values).__name__} that was fitted on one."
        )


def _own_names(axis: pd.Index) -> pd.Index | None:
    return None if axis.equals(pd.RangeIndex(len(axis))) else axis


def _is_everything(key: Any) -> bool:
    return isinstance(key, slice) and key == slice(None)
