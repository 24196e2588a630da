"""A column of a DataFrame whose long texts stay on disk. It acts as a column of objects does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer

from lsa_port.text.stored import StoredCells, concatenated


class StoredDtype(ExtensionDtype):  # type: ignore[misc]
    name = "stored"
    type = str
    na_value = None

    @classmethod
    def construct_array_type(cls) -> Any:
        return StoredColumn

    def _get_common_dtype(self, dtypes: list[Any]) -> Any:
        return self


class StoredColumn(ExtensionArray):  # type: ignore[misc]
    dtype = StoredDtype()

    def __init__(self, cells: Sequence[Any]) -> None:
        # Never changed in place, so that copies and the corpus's texts can share it.
        self.cells = StoredCells.of(cells)

    @classmethod
    def _from_sequence(cls, scalars: Any, *, dtype: Any = None, copy: bool = False) -> StoredColumn:
        return cls(scalars.cells if isinstance(scalars, cls) else list(scalars))

    @classmethod
    def _from_factorized(cls, values: np.ndarray, original: Any) -> StoredColumn:
        return cls(list(values))

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence[StoredColumn]) -> StoredColumn:
        return cls(concatenated([each.cells for each in to_concat]))

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.cells)

    def __getitem__(self, key: Any) -> Any:
        key = self._checked(key)
        return self.cells[key] if pd.api.types.is_integer(key) else StoredColumn(self.cells[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        key, holders, spans = self._checked(key), self.cells.holders.copy(), self.cells.spans.copy()
        if pd.api.types.is_list_like(value) and not pd.api.types.is_integer(key):
            new = self._from_sequence(value).cells
            holders[key], spans[key] = new.holders, new.spans
        else:
            holders[key], spans[key] = value, 0
        self.cells = StoredCells(holders, spans)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(np.fromiter(self.cells, object, len(self)), dtype)

    def __eq__(self, other: object) -> Any:
        if pd.api.types.is_list_like(other):
            return np.asarray(self) == np.asarray(other, object)
        return np.fromiter((cell == other for cell in self.cells), bool, len(self))

    def __add__(self, other: Any) -> Any:
        return (pd.Series(np.asarray(self), dtype=object) + other).to_numpy()

    def __radd__(self, other: Any) -> Any:
        return (other + pd.Series(np.asarray(self), dtype=object)).to_numpy()

    def __getattr__(self, name: str) -> Any:
        """The methods behind ``Series.str``."""
        if not name.startswith("_str_"):
            raise AttributeError(name)
        return getattr(pd.Series(np.asarray(self), dtype=object).array, name)

    @property
    def nbytes(self) -> int:
        return self.cells.holders.nbytes + self.cells.spans.nbytes

    def isna(self) -> np.ndarray:
        return pd.isna(self.cells.holders)

    def value_counts(self, dropna: bool = True) -> pd.Series:
        """pandas 2 leaves this to the array."""
        return pd.Series(np.asarray(self), dtype=object).value_counts(sort=False, dropna=dropna)

    def copy(self) -> StoredColumn:
        return StoredColumn(self.cells)

    def take(self, indices: Any, allow_fill: bool = False, fill_value: Any = None) -> StoredColumn:
        at = take(np.arange(len(self)), indices, allow_fill=allow_fill, fill_value=len(self))
        cells = concatenated([self.cells, [fill_value]]) if allow_fill else self.cells
        return StoredColumn(StoredCells.of(cells)[at])

    def _checked(self, key: Any) -> Any:
        if isinstance(key, tuple):
            (key,) = (each for each in key if each is not Ellipsis)
        return slice(None) if key is Ellipsis else check_array_indexer(self, key)


def cells_of(column: pd.Series) -> Sequence[Any]:
    """As ``column.tolist()``, but texts on disk stay there."""
    return column.array.cells if isinstance(column.array, StoredColumn) else column.tolist()


def object_series(cells: Sequence[Any]) -> pd.Series:
    """As ``pd.Series(cells, dtype=object)``, but texts on disk stay there."""
    if isinstance(cells, StoredCells):
        return pd.Series(StoredColumn(cells))
    return pd.Series(cells, dtype=object)
