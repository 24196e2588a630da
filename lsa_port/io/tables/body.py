"""The rows below a table's header, turned into columns a batch at a time."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from operator import length_hint
from typing import Any

import numpy as np

from lsa_port.io.tables.grid import Grid, Row, is_blank
from lsa_port.memory import require_floats
from lsa_port.text.stored import Column, Store, concatenated, has_doubled, in_batches, taken

_FIRST_ROWS = 100
# As many cells again may come before the next check, and each is an object.
_FLOATS_PER_CELL = 8
_CELL_LENGTH = 16


class Body:
    """It remembers, as they were read, only the rows that may turn out to be no data."""

    def __init__(self, grid: Grid, rows: Iterable[Row], headings: list[str], store: Store) -> None:
        self.used = {at for at, heading in enumerate(headings) if heading.strip()}
        """The columns that have a heading or a filled cell."""
        self.repeats: list[int] = []
        """The numbers of the rows that repeat the headings. The next two leave those out."""
        self.first: list[Row] = []
        self.last: Row | None = None
        numbers, columns, size = array("q"), dict[int, Column](), 0
        for batch in in_batches(rows, _length):
            self.repeats += [row.number for row in batch if row.cells == headings]
            if data := [row for row in batch if row.cells != headings]:
                self.first += data[: _FIRST_ROWS - len(self.first)]
                self.last = data[-1]
            for at, cells in enumerate(zip_longest(*(row.cells for row in batch), fillvalue="")):
                if cells.count("") == len(cells):
                    continue
                if at not in self.used and not all(map(is_blank, cells)):
                    self.used.add(at)
                column = columns.setdefault(at, Column(store))
                column.pad(len(numbers))
                column.extend(grid.all_as_typed(cells))
            numbers.extend([row.number for row in batch])
            size, before = len(columns) * len(numbers), size
            if has_doubled(before, size):
                require_floats(
                    _FLOATS_PER_CELL * size, f"The table in {grid.name!r}", "Split the file."
                )
        self._read = np.array(numbers, np.int64)
        self._columns = {at: columns.pop(at).cells() for at in list(columns)}
        self.numbers = self._read
        """The rows that `column` gives. One that was not read is empty."""

    def leave_out(self, numbers: list[int]) -> None:
        self.numbers = self.numbers[~np.isin(self.numbers, numbers)]

    def column(self, at: int) -> Sequence[Any]:
        cells = self._columns.get(at, [])
        if self.numbers is self._read and len(cells) == len(self._read):
            return cells
        places = np.searchsorted(self._read, self.numbers)
        places[~np.isin(self.numbers, self._read[: len(cells)])] = len(cells)
        return taken(concatenated([cells, [None]]), places)


def _length(row: Row) -> int:
    return sum(map(length_hint, row.cells), _CELL_LENGTH * len(row.cells))
