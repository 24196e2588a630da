"""Columns of cells whose long texts lie in a temporary file, once there are too many to hold.

The plain functions here take a list and `StoredCells` alike, so their callers need not know which
they have.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer

from lsa_port.core.disk import DiskArray
from lsa_port.core.memory import fits_in_memory

MOST_HELD = 2**27
"""How many characters of long texts one reading keeps in memory, if there is room for them."""
BATCH_LENGTH = 2**20
"""About how many characters are handled at a time."""
SHORT = 64
"""A cell of up to this many characters, such as a name or a label, stays in memory."""

# The stages that follow take several times the size of the texts.
_ROOM_TO_WORK = 8
_CELL_LENGTH = 16
_CELLS_AT_ONCE = 4096
_WINDOW_BYTES = 2**22
_Item = TypeVar("_Item")


class Store:
    """Where the long texts of one reading go: to memory until they pass a bound, then to a file."""

    def __init__(self) -> None:
        self._length = 0
        self._file: DiskArray | None = None

    @property
    def is_full(self) -> bool:
        """Whether the bound has been passed."""
        return self._file is not None

    def column(self, cells: Iterable[Any]) -> Sequence[Any]:
        """The cells, as a list while they fit."""
        column = ColumnBuilder(self)
        for batch in in_batches(cells, length_of):
            column.extend(batch)
        return column.cells()

    def count(self, cells: Sequence[Any]) -> None:
        """Add these cells to what is in memory, and open the file if that is now too much."""
        if self._file is not None:
            return
        length = sum([len(cell) for cell in cells if type(cell) is str and len(cell) > SHORT])
        before, self._length = self._length, self._length + length
        is_tight = has_doubled(before, self._length) and not fits_in_memory(
            _ROOM_TO_WORK * self._length
        )
        if self._length > MOST_HELD or is_tight:
            self._file = DiskArray(np.uint8)

    def move_to_disk(self, cells: Sequence[Any]) -> Sequence[Any]:
        """The same cells, with the long texts on disk if the bound has been passed."""
        if self._file is None or isinstance(cells, StoredCells):
            return cells
        long = [at for at, cell in enumerate(cells) if type(cell) is str and len(cell) > SHORT]
        if not long:
            return cells
        encoded = [cells[at].encode("utf-8", "surrogatepass") for at in long]
        offsets = np.cumsum([len(self._file), *map(len, encoded)])
        self._file.append(np.frombuffer(b"".join(encoded), np.uint8))
        stored = StoredCells.of(cells)
        stored.spans[long, 0], stored.spans[long, 1] = offsets[:-1], offsets[1:]
        stored.entries[long] = np.fromiter([self._file], object)
        return stored


class ColumnBuilder:
    """Gathers the cells of a column, one or a batch at a time. Long texts go to its `Store`."""

    def __init__(self, store: Store) -> None:
        self._store, self._length, self._moved = store, 0, 0
        self._parts: list[Sequence[Any]] = []
        self._pending: list[Any] = []
        self._pending_length = 0

    def __len__(self) -> int:
        return self._length + len(self._pending)

    def append(self, cell: Any) -> None:
        self._pending.append(cell)
        self._pending_length += length_of(cell)
        if self._pending_length >= BATCH_LENGTH:
            self._flush()

    def extend(self, batch: Sequence[Any]) -> None:
        self._flush()
        if not isinstance(batch, StoredCells):
            self._store.count(batch)
            batch = _share_short_texts(batch)
        self._parts.append(batch)
        self._length += len(batch)
        self._move()

    def pad(self, length: int) -> None:
        """Add empty cells up to this length."""
        if length > len(self):
            self.extend([None] * (length - len(self)))

    def cells(self) -> Sequence[Any]:
        self._flush()
        self._move()
        return concatenate_cells(self._parts)

    def _move(self) -> None:
        while self._store.is_full and self._moved < len(self._parts):
            self._parts[self._moved] = self._store.move_to_disk(self._parts[self._moved])
            self._moved += 1

    def _flush(self) -> None:
        if self._pending:
            batch, self._pending, self._pending_length = self._pending, [], 0
            self.extend(batch)


def cells_of(column: pd.Series) -> Sequence[Any]:
    """As ``column.tolist()``, but texts on disk stay there."""
    return column.array.cells if isinstance(column.array, StoredColumn) else column.tolist()


def object_series(cells: Sequence[Any], dtype: Any = None) -> pd.Series:
    """A column of objects, or of ``dtype`` if one is given. Texts on disk stay there."""
    if isinstance(cells, StoredCells):
        return pd.Series(StoredColumn(cells))
    column = pd.Series(cells, dtype=object)
    return column if dtype is None else column.astype(dtype)


def dtype_name(column: pd.Series) -> str:
    """The name of the dtype that a column would have in memory."""
    return "object" if isinstance(column.array, StoredColumn) else str(column.dtype)


def take_cells(cells: Sequence[Any], positions: Sequence[int] | np.ndarray) -> Sequence[Any]:
    """The cells at some positions."""
    if isinstance(cells, StoredCells):
        return cells[np.asarray(positions, np.intp)]
    return [cells[at] for at in positions]


def concatenate_cells(parts: Sequence[Sequence[Any]]) -> Sequence[Any]:
    """The cells of all the parts, in order."""
    if not any(isinstance(part, StoredCells) for part in parts):
        return list(chain.from_iterable(parts))
    stored = list(map(StoredCells.of, parts))
    return StoredCells(
        np.concatenate([part.entries for part in stored]),
        np.concatenate([part.spans for part in stored]),
    )


def trim_cells(cells: Sequence[Any], text_of: Callable[[Any], str]) -> Sequence[str]:
    """The text of each cell. One that is a stored cell without its edges is not stored again."""
    if not isinstance(cells, StoredCells):
        return list(map(text_of, cells))
    entries, spans = cells.entries.copy(), cells.spans.copy()
    offsets = spans.reshape(-1).data
    for at, cell in enumerate(cells):
        text = text_of(cell)
        if text is cell:
            continue
        start = cell.find(text[:SHORT]) if text and offsets[2 * at + 1] else -1
        if start >= 0 and cell.startswith(text, start):
            offsets[2 * at] += len(cell[:start].encode("utf-8", "surrogatepass"))
            offsets[2 * at + 1] -= len(cell[start + len(text) :].encode("utf-8", "surrogatepass"))
        else:
            entries[at], spans[at] = text, 0
    return StoredCells(entries, spans)


def drop_empty_texts(texts: Sequence[str]) -> Sequence[str]:
    """The texts that are not empty, found without reading those on disk."""
    if not isinstance(texts, StoredCells):
        return list(filter(None, texts))
    return take_cells(texts, np.flatnonzero(texts.entries.astype(bool)))


def cells_in_memory(cells: Sequence[Any]) -> list[Any]:
    """The cells that are in memory. All the others are long texts."""
    if not isinstance(cells, StoredCells):
        return list(cells)
    return cells.entries[cells.spans[:, 1] == 0].tolist()


def map_cells_in_memory(cells: Sequence[Any], function: Callable[[Any], Any]) -> Sequence[Any]:
    """The cells with ``function`` applied to those in memory. Texts on disk stay as they are."""
    mapped = list(map(function, cells_in_memory(cells)))
    return cells.with_cells_in_memory(mapped) if isinstance(cells, StoredCells) else mapped


def stored_sizes(cells: Sequence[Any]) -> np.ndarray:
    """How many bytes each cell takes on disk, which is 0 for one in memory."""
    if not isinstance(cells, StoredCells):
        return np.zeros(len(cells), np.int64)
    return cells.spans[:, 1] - cells.spans[:, 0]


def without_stored(cells: Sequence[Any]) -> Sequence[Any]:
    """The cells with ``None`` in the place of each text on disk."""
    if not isinstance(cells, StoredCells):
        return cells
    return np.where(cells.spans[:, 1] > 0, np.array(None), cells.entries).tolist()


def with_stored(cells: Sequence[Any], file: Any, sizes: np.ndarray) -> Sequence[Any]:
    """The reverse of `without_stored`, for texts that follow each other in a ``file`` of bytes."""
    stored = StoredCells.of(list(cells))
    is_long, ends = sizes > 0, sizes.cumsum()
    stored.entries[is_long] = np.fromiter([file], object)
    stored.spans[is_long] = np.column_stack([ends - sizes, ends])[is_long]
    return stored


def in_batches(items: Iterable[_Item], length: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """The items in lists whose lengths add up to about `BATCH_LENGTH`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += length(item)
        if total >= BATCH_LENGTH:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def length_of(cell: Any) -> int:
    """About how much memory a cell takes, in characters."""
    return _CELL_LENGTH + len(cell) if isinstance(cell, str) else _CELL_LENGTH


def has_doubled(before: int, after: int) -> bool:
    """Whether a growing size has passed a power of two. To ask for free memory takes a while."""
    return before.bit_length() < after.bit_length()


class StoredCells(Sequence[Any]):
    """A read-only sequence of texts or other cells, which are fetched when they are asked for.

    Each of ``entries`` is a cell, or else the file that holds the text as UTF-8 between the two
    offsets in that row of ``spans``. Both offsets are 0 for a cell that is in memory.
    """

    def __init__(self, entries: np.ndarray, spans: np.ndarray) -> None:
        self.entries, self.spans = entries, spans

    @classmethod
    def of(cls, cells: Sequence[Any]) -> StoredCells:
        """Any cells in this form. Nothing is moved to disk."""
        if isinstance(cells, StoredCells):
            return cells
        return cls(np.fromiter(cells, object, len(cells)), np.zeros((len(cells), 2), np.int64))

    def with_cells_in_memory(self, cells: Sequence[Any]) -> StoredCells:
        """With others in the place of its `cells_in_memory`."""
        entries = self.entries.copy()
        entries[self.spans[:, 1] == 0] = np.fromiter(cells, object, len(cells))
        return StoredCells(entries, self.spans)

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, key: Any) -> Any:
        """The cell at a position; for a slice, a mask or an array of positions, those cells."""
        if isinstance(key, slice | np.ndarray):
            return StoredCells(self.entries[key], self.spans[key])
        entry, (start, stop) = self.entries[operator.index(key)], self.spans[key].tolist()
        return str(entry.rows(start, stop).data, "utf-8", "surrogatepass") if stop else entry

    def __iter__(self) -> Iterator[Any]:
        file, window, low, high = None, memoryview(b""), 0, 0
        for first in range(0, len(self), _CELLS_AT_ONCE):
            part = self[first : first + _CELLS_AT_ONCE]
            for entry, start, stop in zip(part.entries, *part.spans.T.tolist(), strict=True):
                if not stop:
                    yield entry
                    continue
                if entry is not file or start < low or stop > high:
                    file, low = entry, start
                    high = min(max(stop, start + _WINDOW_BYTES), len(entry))
                    window = entry.rows(low, high).data
                yield str(window[start - low : stop - low], "utf-8", "surrogatepass")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, StoredCells | tuple | list):
            return NotImplemented
        if len(self) != len(other):
            return False
        is_aligned = isinstance(other, StoredCells) and np.array_equal(self.spans, other.spans)
        if is_aligned and all(map(operator.is_, self.entries, StoredCells.of(other).entries)):
            return True
        return all(map(operator.eq, self, other))

    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        # The file ends with this process, so a pickle has to hold the cells themselves.
        return StoredCells.of, (list(self),)

    def __repr__(self) -> str:
        return f"<{len(self):,} texts on disk>"


class StoredDtype(ExtensionDtype):  # type: ignore[misc]
    """The dtype of a `StoredColumn`."""

    name = "stored"
    type = str
    na_value = None

    @classmethod
    def construct_array_type(cls) -> Any:
        return StoredColumn

    def _get_common_dtype(self, dtypes: list[Any]) -> Any:
        return self


class StoredColumn(ExtensionArray):  # type: ignore[misc]
    """`StoredCells` as a column of a DataFrame. It acts as a column of objects does."""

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
        return cls(concatenate_cells([each.cells for each in to_concat]))

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.cells)

    def __getitem__(self, key: Any) -> Any:
        key = self._checked(key)
        return self.cells[key] if pd.api.types.is_integer(key) else StoredColumn(self.cells[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        key, entries, spans = self._checked(key), self.cells.entries.copy(), self.cells.spans.copy()
        if pd.api.types.is_list_like(value) and not pd.api.types.is_integer(key):
            new = self._from_sequence(value).cells
            entries[key], spans[key] = new.entries, new.spans
        else:
            entries[key], spans[key] = value, 0
        self.cells = StoredCells(entries, spans)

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
        return self.cells.entries.nbytes + self.cells.spans.nbytes

    def isna(self) -> np.ndarray:
        return pd.isna(self.cells.entries)

    def value_counts(self, dropna: bool = True) -> pd.Series:
        """pandas 2 leaves this to the array."""
        return pd.Series(np.asarray(self), dtype=object).value_counts(sort=False, dropna=dropna)

    def copy(self) -> StoredColumn:
        return StoredColumn(self.cells)

    def take(self, indices: Any, allow_fill: bool = False, fill_value: Any = None) -> StoredColumn:
        at = take(np.arange(len(self)), indices, allow_fill=allow_fill, fill_value=len(self))
        cells = concatenate_cells([self.cells, [fill_value]]) if allow_fill else self.cells
        return StoredColumn(StoredCells.of(cells)[at])

    def _checked(self, key: Any) -> Any:
        if isinstance(key, tuple):
            (key,) = (each for each in key if each is not Ellipsis)
        return slice(None) if key is Ellipsis else check_array_indexer(self, key)


def _share_short_texts(cells: Sequence[Any]) -> list[Any]:
    """The same cells with one object for equal short texts, since a label fills many rows."""
    first = {}.setdefault  # type: ignore[var-annotated]
    return [
        first(cell, cell) if type(cell) is str and len(cell) <= SHORT else cell for cell in cells
    ]
