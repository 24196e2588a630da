"""The labelled term-document matrix, and how it is shown."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, Literal, TypeAlias, overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from lsa_port.core.checks import check_count, refusal
from lsa_port.core.errors import LsaError
from lsa_port.core.notebook import MOST_COLUMNS, MOST_ROWS, html_view
from lsa_port.core.progress import Progress
from lsa_port.linalg import top_n
from lsa_port.matrix.arithmetic import (
    Operand,
    apply_binary,
    apply_unary,
    join_documents,
    multiply_matrices,
)
from lsa_port.matrix.cells import (
    Cells,
    cells_from,
    column_norms,
    first_position,
    read_only,
    seal_cells,
    select_rows,
    stored_values,
    to_dense,
)
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import has_row_names, name_index, names_at, positions_of
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.storage import (
    Storage,
    all_cells,
    blocks_of,
    change_blocks,
    change_values,
    document_frequencies,
    empty_columns,
    is_on_disk,
    measure_columns,
    sum_over_blocks,
    take_columns,
)
from lsa_port.table.frames import are_texts
from lsa_port.table.rows import resolve_rows
from lsa_port.text.corpus import Corpus, as_corpus, check_names, check_row_index, default_names

Triple: TypeAlias = tuple[str, str, str]
Texts: TypeAlias = Corpus | str | Iterable[str] | pd.DataFrame

_Value: TypeAlias = "MatrixLike | ArrayLike"
"""What a matrix can calculate with: a number, a vector or another matrix."""
_One: TypeAlias = str | int | np.integer
_Several: TypeAlias = slice | Iterable[Any]

_DOCUMENTS_IN_NOTEBOOK = 10


class TextMatrix:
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
    # This makes pandas hand ``series * matrix`` to us.
    __pandas_priority__ = 5000
    # Python would otherwise loop over the rows through __getitem__.
    __iter__ = None
    __hash__ = None  # type: ignore[assignment]

    def __init__(
        self,
        values: MatrixLike | ArrayLike,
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
            recipe = recipe or values.recipe
            values = values.cells
        elif isinstance(values, pd.Series | pd.DataFrame):
            table = pd.DataFrame(values)
            terms = _own_names(table.index) if terms is None else terms
            docs = _own_names(table.columns) if docs is None else docs
        _refuse_other_kinds(values)
        cells = cells_from(values)
        rows, columns = cells.shape
        self._assign(
            cells,
            _names_or_numbers(terms, rows, "term"),
            _names_or_numbers(docs, columns, "document"),
            recipe or Recipe(),
            check_row_index(row_index, columns),
        )

    @classmethod
    def adopt(
        cls,
        cells: Storage,
        terms: pd.Index,
        docs: pd.Index,
        recipe: Recipe,
        row_index: pd.Index | None = None,
    ) -> TextMatrix:
        """Wrap cells that nobody else will change, without copying them or checking the names.

        Parameters
        ----------
        cells
            An array or a sparse matrix, which becomes read-only; or the `storage` of a matrix.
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
        m._assign(cells if is_on_disk(cells) else seal_cells(cells), terms, docs, recipe, row_index)
        return m

    @property
    def terms(self) -> pd.Index:
        """The names of the rows."""
        return self._terms

    @property
    def docs(self) -> pd.Index:
        """The names of the columns."""
        return self._docs

    @property
    def row_index(self) -> pd.Index | None:
        """The index of the Series or DataFrame that the documents came in, if they came in one."""
        return self._row_index

    @property
    def recipe(self) -> Recipe:
        """How the cells were counted and weighted."""
        return self._recipe

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of terms and of documents."""
        return len(self._terms), len(self._docs)

    # The cells. All of this works alike whether they are in memory or on disk.

    @property
    def cells(self) -> Cells:
        """The read-only array or CSC matrix inside, without a copy."""
        return all_cells(self._storage)

    @property
    def storage(self) -> Storage:
        """The cells wherever they are, to pass on to the solver, to `adopt` or to `with_cells`."""
        return self._storage

    @property
    def nnz(self) -> int:
        """The number of cells that are stored: the non-zero ones, or all of a dense matrix."""
        if isinstance(self._storage, np.ndarray):
            return self._storage.size
        return self._storage.nnz

    @cached_property
    def lengths(self) -> np.ndarray:
        """The Euclidean length of each document's column."""
        return read_only(measure_columns(self._storage, column_norms))

    def blocks(self) -> Iterator[Cells]:
        """Go through the cells without holding them all in memory.

        Returns
        -------
        iterator of arrays or sparse matrices
            Read-only blocks of consecutive columns. A matrix that is in memory is one block.
        """
        return blocks_of(self._storage)

    def document_frequencies(self, among: np.ndarray | None = None) -> np.ndarray:
        """Count the documents that hold each term.

        Parameters
        ----------
        among
            A mask of the documents to count. By default, all.

        Returns
        -------
        numpy.ndarray
            The number of non-zero cells in each row.
        """
        return document_frequencies(self._storage, among)

    def empty_documents(self) -> np.ndarray:
        """Find the documents that hold no term.

        Returns
        -------
        numpy.ndarray
            A mask of the columns that are all 0.
        """
        return empty_columns(self._storage)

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

    # Told of floats, a type checker would take ``array * m`` for an array, and not ask __rmul__.
    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.generic]:
        if isinstance(self._storage, np.ndarray):
            return np.array(self._storage, dtype=dtype, copy=copy)
        return np.asarray(to_dense(self.cells), dtype=dtype)

    @overload
    def sum(self, axis: None = None) -> float: ...
    @overload
    def sum(self, axis: int, *, keepdims: Literal[False] = False) -> pd.Series: ...
    @overload
    def sum(self, axis: int, *, keepdims: Literal[True]) -> np.ndarray: ...
    def sum(
        self,
        axis: int | None = None,
        *,
        keepdims: bool = False,
        dtype: object = None,
        out: object = None,
    ) -> float | pd.Series | np.ndarray:
        """The total of the cells.

        Parameters
        ----------
        axis
            0 for each document, 1 for each term, ``None`` for the whole matrix.
        keepdims
            Give an array of one row or one column, as NumPy does.
        dtype, out
            NumPy passes these, and they are ignored.

        Returns
        -------
        float or pandas.Series
            One total, or the totals by name.
        """
        return self._total(axis, keepdims)

    @overload
    def mean(self, axis: None = None) -> float: ...
    @overload
    def mean(self, axis: int, *, keepdims: Literal[False] = False) -> pd.Series: ...
    @overload
    def mean(self, axis: int, *, keepdims: Literal[True]) -> np.ndarray: ...
    def mean(
        self,
        axis: int | None = None,
        *,
        keepdims: bool = False,
        dtype: object = None,
        out: object = None,
    ) -> float | pd.Series | np.ndarray:
        """The mean of the cells.

        Parameters
        ----------
        axis
            0 for each document, 1 for each term, ``None`` for the whole matrix.
        keepdims
            Give an array of one row or one column, as NumPy does.
        dtype, out
            NumPy passes these, and they are ignored.

        Returns
        -------
        float or pandas.Series
            One mean, or the means by name.
        """
        total = self._total(axis, keepdims)
        return total / (np.prod(self.shape) if axis is None else self.shape[axis])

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
                "non-zero cells": sum(
                    np.count_nonzero(stored_values(block)) for block in self.blocks()
                ),
                "longest term": max(map(len, terms), default=0),
                "terms with a non-alphanumeric": sum(not term.isalnum() for term in terms),
            }
        )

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
        for block in self.blocks():
            position = first_position(block, test)
            if position is not None:
                row, column = position
                raise LsaError(
                    f"{rule}, but the cell of term {self._terms[row]!r} in document "
                    f"{self._docs[first + column]!r} is {block[row, column]:g}."
                )
            first += block.shape[1]

    def require_finite(self) -> None:
        """Raise an `LsaError` that names a missing or infinite cell, if there is one."""
        self.refuse_cells(lambda cells: ~np.isfinite(cells), "Every cell must be a finite number")

    # New text.

    @cached_property
    def encoder(self) -> Encoder:
        """Turns new text into columns like those of this matrix."""
        return Encoder(self._terms, self._recipe)

    def encode(self, texts: Texts, *, progress: Progress | None = None) -> TextMatrix:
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
        return encode_texts(texts, self.encoder, progress)

    # Other matrices that are made from this one.

    @overload
    def __getitem__(self, key: tuple[_One, _One]) -> float: ...
    @overload
    def __getitem__(
        self, key: _One | tuple[_One, _Several] | tuple[_Several, _One]
    ) -> pd.Series: ...
    @overload
    def __getitem__(self, key: _Several | tuple[_Several, _Several]) -> TextMatrix: ...
    def __getitem__(self, key: Any) -> float | pd.Series | TextMatrix:
        if isinstance(key, tuple) and len(key) != 2:
            raise LsaError("Index a matrix as m[terms] or m[terms, documents].")
        term_key, doc_key = key if isinstance(key, tuple) else (key, slice(None))
        storage, terms, docs, row_index = self._storage, self._terms, self._docs, self._row_index
        if not _is_everything(doc_key):
            columns = positions_of(resolve_rows(doc_key, docs, row_index), docs, "document")
            storage = take_columns(storage, columns)
            docs = names_at(docs, columns)
            if row_index is not None:
                row_index = row_index[columns]
        if not _is_everything(term_key):
            rows = positions_of(term_key, terms, "term")
            storage = change_blocks(storage, lambda block: block[rows, :])
            terms = names_at(terms, rows)

        is_one_term, is_one_doc = isinstance(term_key, _One), isinstance(doc_key, _One)
        if not is_one_term and not is_one_doc:
            return self.with_cells(storage, self._recipe, terms, docs, row_index)
        values = to_dense(all_cells(storage)).flatten()
        if is_one_term and is_one_doc:
            return float(values[0])
        if is_one_term:
            return pd.Series(values, docs, name=terms[0])
        return pd.Series(values, terms, name=docs[0])

    def __contains__(self, term: object) -> bool:
        return term in self._terms

    @property
    def T(self) -> TextMatrix:
        """The transpose, for products and for ``cosine`` between terms."""
        recipe = Recipe(unknown="it was transposed")
        return TextMatrix.adopt(self.cells.T, self._docs, self._terms, recipe)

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
        cells = change_blocks(self._storage, lambda block: select_rows(block, rows))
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
        joined = join_documents([_as_operand(part) for part in parts])
        indexes = [part.row_index for part in parts if part.row_index is not None]
        row_index = indexes[0].append(indexes[1:]) if len(indexes) == len(parts) else None
        m = TextMatrix.adopt(joined.storage, joined.terms, joined.docs, joined.recipe, row_index)
        # The notes follow their documents, which may have got other names.
        names = iter(m.docs)
        for part in parts:
            renamed = dict(zip(part.docs, names, strict=False))
            for doc, predicate, note in part.triple_store:
                if doc in renamed:
                    m.triple_store[renamed[doc], predicate, note] = None
        return m

    def with_cells(
        self,
        cells: Storage,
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
        return self.with_cells(self._storage, self._recipe, self._terms, self._docs, row_index)

    # Arithmetic.

    def __add__(self, other: _Value) -> TextMatrix:
        return self._combine(np.add, other)

    def __radd__(self, other: _Value) -> TextMatrix:
        return self._combine(np.add, other, self_first=False)

    def __sub__(self, other: _Value) -> TextMatrix:
        return self._combine(np.subtract, other)

    def __rsub__(self, other: _Value) -> TextMatrix:
        return self._combine(np.subtract, other, self_first=False)

    def __mul__(self, other: _Value) -> TextMatrix:
        return self._combine(np.multiply, other)

    def __rmul__(self, other: _Value) -> TextMatrix:
        return self._combine(np.multiply, other, self_first=False)

    def __truediv__(self, other: _Value) -> TextMatrix:
        return self._combine(np.divide, other)

    def __rtruediv__(self, other: _Value) -> TextMatrix:
        return self._combine(np.divide, other, self_first=False)

    def __pow__(self, other: _Value) -> TextMatrix:
        return self._combine(np.power, other)

    def __rpow__(self, other: _Value) -> TextMatrix:
        return self._combine(np.power, other, self_first=False)

    def __and__(self, other: _Value) -> TextMatrix:
        return self._combine(np.logical_and, other)

    def __or__(self, other: _Value) -> TextMatrix:
        return self._combine(np.logical_or, other)

    def __lt__(self, other: _Value) -> TextMatrix:
        return self._combine(np.less, other)

    def __le__(self, other: _Value) -> TextMatrix:
        return self._combine(np.less_equal, other)

    def __gt__(self, other: _Value) -> TextMatrix:
        return self._combine(np.greater, other)

    def __ge__(self, other: _Value) -> TextMatrix:
        return self._combine(np.greater_equal, other)

    def __eq__(self, other: _Value) -> TextMatrix:  # type: ignore[override]
        return self._combine(np.equal, other)

    def __ne__(self, other: _Value) -> TextMatrix:  # type: ignore[override]
        return self._combine(np.not_equal, other)

    def __neg__(self) -> TextMatrix:
        return self * -1

    def __invert__(self) -> TextMatrix:
        return self._combine(np.equal, 0)

    def __abs__(self) -> TextMatrix:
        return self.with_cells(*apply_unary(np.absolute, _as_operand(self)))

    def __round__(self, digits: int = 0) -> TextMatrix:
        rounded = change_values(self._storage, lambda values: values.round(digits))
        return self.with_cells(rounded, self._recipe.after_unknown_step("its cells were rounded"))

    @overload
    def __matmul__(self, other: TextMatrix | pd.DataFrame) -> pd.DataFrame: ...
    @overload
    def __matmul__(self, other: pd.Series | Sequence[float]) -> pd.Series: ...
    @overload
    def __matmul__(self, other: ArrayLike | sparse.sparray) -> pd.DataFrame | pd.Series: ...
    def __matmul__(self, other: _Value) -> pd.DataFrame | pd.Series:
        return multiply_matrices(_as_operand(self), _as_operand(other))

    @overload
    def __rmatmul__(self, other: TextMatrix | pd.DataFrame) -> pd.DataFrame: ...
    @overload
    def __rmatmul__(self, other: pd.Series | Sequence[float]) -> pd.Series: ...
    @overload
    def __rmatmul__(self, other: ArrayLike | sparse.sparray) -> pd.DataFrame | pd.Series: ...
    def __rmatmul__(self, other: _Value) -> pd.DataFrame | pd.Series:
        return multiply_matrices(_as_operand(other), _as_operand(self))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc.nout != 1:
            arrays = (np.asarray(each) if isinstance(each, TextMatrix) else each for each in inputs)
            return getattr(ufunc, method)(*arrays, **options)
        if ufunc is np.matmul:
            return multiply_matrices(*map(_as_operand, inputs))
        if len(inputs) != 2:
            return self.with_cells(*apply_unary(ufunc, _as_operand(self)))
        if inputs[0] is self:
            return self._combine(ufunc, inputs[1])
        return self._combine(ufunc, inputs[0], self_first=False)

    def __bool__(self) -> bool:
        raise LsaError("A matrix is neither true nor false. Test np.asarray(m).all() or .any().")

    # Showing it.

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
        rows = _bags(len(self._terms), check_count("bag_lines", bag_lines))
        columns = _bags(len(self._docs), check_count("bag_cols", bag_cols))
        return f"{self!r}\n{_format_text(self, rows, columns)}"

    def _repr_html_(self) -> str:
        return _format_html(self)

    def __str__(self) -> str:
        return self.to_string()

    def __repr__(self) -> str:
        terms, docs = self.shape
        return f"<TextMatrix: {terms:,} terms × {docs:,} documents, {self._recipe.describe()}>"

    def _assign(
        self,
        storage: Storage,
        terms: pd.Index,
        docs: pd.Index,
        recipe: Recipe,
        row_index: pd.Index | None,
    ) -> None:
        self._storage = storage
        self._terms = terms
        self._docs = docs
        self._recipe = recipe
        self._row_index = row_index
        self.triple_store: dict[Triple, None] = {}

    def _total(self, axis: int | None, keepdims: bool) -> float | pd.Series | np.ndarray:
        if axis is None:
            return float(sum(block.sum() for block in self.blocks()))
        if axis in (0, -2):
            names = self._docs
            totals = measure_columns(self._storage, lambda block: block.sum(axis=0))
        elif axis in (1, -1):
            names = self._terms
            totals = sum_over_blocks(self._storage, lambda block: block.sum(axis=1))
        else:
            raise refusal("axis", axis, "0 for each document or 1 for each term")
        return np.expand_dims(totals, axis) if keepdims else pd.Series(totals, names)

    def _combine(self, ufunc: np.ufunc, other: Any, self_first: bool = True) -> TextMatrix:
        if isinstance(other, pd.DataFrame) and has_row_names(other):
            other = TextMatrix(other)
        result = apply_binary(ufunc, _as_operand(self), _as_operand(other), self_first)
        return self.with_cells(*result)


MatrixLike: TypeAlias = TextMatrix | pd.DataFrame | pd.Series | np.ndarray | sparse.sparray


def as_matrix(values: MatrixLike) -> TextMatrix:
    """``values`` as a `TextMatrix`, without a copy if it is one."""
    return values if isinstance(values, TextMatrix) else TextMatrix(values)


def encode_texts(texts: Texts, encoder: Encoder, progress: Progress | None = None) -> TextMatrix:
    """The encoder's terms × ``texts``, counted and weighted by its recipe."""
    corpus = as_corpus(texts, encoder.recipe.text_columns)
    cells = encoder.encode(corpus.texts, progress)
    docs = name_index(corpus.names)
    return TextMatrix.adopt(cells, encoder.terms, docs, encoder.recipe, corpus.row_index)


def _as_operand(value: Any) -> Any:
    if isinstance(value, TextMatrix):
        return Operand(value.storage, value.terms, value.docs, value.recipe)
    return value


def _with_term_names(values: MatrixLike, terms: pd.Index) -> TextMatrix:
    """A matrix under its own names for the rows, or under ``terms`` if it has none."""
    if isinstance(values, TextMatrix) or has_row_names(values):
        return as_matrix(values)
    return TextMatrix(values, terms)


def _names_or_numbers(names: Iterable[object] | None, count: int, kind: str) -> pd.Index:
    if names is None:
        return name_index(default_names(kind[0], count))
    return name_index(check_names(names, count, kind))


def _refuse_other_kinds(values: Any) -> None:
    first = values[0] if isinstance(values, list | tuple) and values else values
    if isinstance(first, Corpus | str | PathLike) or are_texts(values):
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


def _bags(length: int, bag: int) -> np.ndarray:
    """All the positions if they fit three bags; otherwise the first, middle and last bags."""
    if length <= 3 * bag:
        return np.arange(length)
    middle = min(max(round(length / 2) - 1, bag), length - 2 * bag)
    return np.concatenate([np.arange(start, start + bag) for start in (0, middle, length - bag)])


def _format_text(m: TextMatrix, rows: np.ndarray, columns: np.ndarray) -> str:
    if not len(rows) or not len(columns):
        return ""
    row_names, column_names = list(m.terms[rows]), list(m.docs[columns])
    legend = ""
    if len(rows) < len(m.terms) or len(columns) < len(m.docs):
        row_names = [f"{row + 1}. {m.terms[row]}" for row in rows]
        column_names = [f"D{column + 1}" for column in columns]
        legend = "\n\n" + ", ".join(f"D{column + 1} = {m.docs[column]}" for column in columns)
    table = pd.DataFrame(_values_to_show(m[rows, columns].cells), row_names, column_names)
    return table.to_string(float_format="{:.6g}".format) + legend


def _format_html(m: TextMatrix) -> str:
    """All cells if they fit. A corner of a large matrix is all zeros, so heavy rows are shown."""
    notes = []
    title = repr(m).strip("<>")
    if len(m.docs) > MOST_COLUMNS:
        m = m[:, :_DOCUMENTS_IN_NOTEBOOK]
        notes.append(f"The first {_DOCUMENTS_IN_NOTEBOOK} documents.")
    if len(m.terms) > MOST_ROWS:
        totals = np.nan_to_num(abs(m.cells).sum(axis=1), nan=np.inf)
        m = m[np.sort(top_n(totals, MOST_ROWS))]
        notes.append(f"The {MOST_ROWS} terms with the largest cells there.")
    values = _values_to_show(m.cells)
    table = pd.DataFrame(np.char.mod("%.6g", values), m.terms, m.docs)
    return html_view(title, " ".join(notes), table if values.size else None)


def _values_to_show(cells: Cells) -> np.ndarray:
    # Adding 0 turns -0 into 0.
    return to_dense(cells) + 0.0
