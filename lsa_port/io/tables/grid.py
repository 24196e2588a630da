"""Rows of cells, from a text or a sheet alike, before anything is known of their meaning."""

from __future__ import annotations

import datetime
import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.io.sources import Source
from lsa_port.io.tables.delimited.records import rows_of
from lsa_port.io.tables.delimited.separators import opening_of, with_separator
from lsa_port.io.tables.formulas import restored
from lsa_port.io.tables.workbooks.layout import SheetLayout
from lsa_port.progress import Progress, silent


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: list[Any]

    @property
    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if not is_blank(cell)]


@dataclass(frozen=True)
class Grid:
    name: str
    source: Callable[[], Iterator[tuple[list[Any], float]]]
    separator: str | None = None
    """``None`` for a sheet, whose cells have types of their own."""
    quotes_text: bool = False
    """Whether text stands in quotation marks even where it need not, as R writes it."""
    quotes_na: Callable[[], bool] = lambda: False
    header: int | Literal[False] | None = None
    """The number of the header's row, if the user gave it. The rows above it are not read."""
    faults: Mapping[int, str] = field(default_factory=dict)
    """What is odd about the quotation marks in some of the rows that were read so far."""
    layout: SheetLayout | None = None
    left: int = 0
    """How many empty columns a sheet has before the first cell of each row."""

    @classmethod
    def of_text(cls, text: str, name: str, separator: str | None = None) -> Grid:
        return cls.of_blocks(lambda: iter([text]), len(text), name, separator)

    @classmethod
    def of_blocks(
        cls, blocks: Callable[[], Iterator[str]], size: int, name: str, separator: str | None
    ) -> Grid:
        """The grid in a text of at most ``size`` characters, which comes in blocks of lines."""
        table, found = with_separator(blocks, separator)
        faults: dict[int, str] = {}
        return cls(
            name,
            lambda: rows_of(table(), size, found, name, faults),
            found,
            quotes_text=bool(re.match(r'"[^"\n,;]*".*\n[^"\n]*"', opening_of(table()))),
            quotes_na=cache(lambda: any('"NA"' in block for block in table())),
            faults=faults,
        )

    def rows(self, after: int = 0, progress: Progress = silent) -> Iterator[Row]:
        """The rows below row number ``after`` that hold anything."""
        after = max(after, (self.header or 0) - 1)
        for number, (cells, done) in enumerate(self.source(), 1):
            if number % 256 == 1:
                progress("Reading", min(done, 1.0))
            if number > after and cells and _is_filled(cells):
                yield Row(number, cells)
        progress("Reading", 1.0)

    def as_typed(self, cell: Any) -> Any:
        """A cell with its spaces; ``None`` if it is empty."""
        if isinstance(cell, str):
            return (restored(cell) if self.separator else cell) or None
        return whole_if_possible(cell)

    def all_as_typed(self, cells: Sequence[Any]) -> list[Any]:
        """`as_typed` for a column, without a call for the texts that it leaves as they are."""
        return [
            cell if type(cell) is str and cell and cell[0] != "'" else self.as_typed(cell)
            for cell in cells
        ]

    def value(self, cell: Any) -> Any:
        """What a cell stands for; ``None`` if it is blank."""
        return self.as_typed(cell.strip() if isinstance(cell, str) else cell)

    def label(self, cell: Any) -> str:
        return as_label(self.value(cell))


def _is_filled(cells: list[Any]) -> bool:
    if type(first := cells[0]) is str and first and not first.isspace():
        return True
    return cells.count("") < len(cells) and not all(map(is_blank, cells))


def text_grid(source: Source) -> Grid:
    grid = Grid.of_blocks(source.text_blocks, source.size, source.name, source.options.separator)
    return replace(grid, header=source.options.header)


def rows_called(numbers: Sequence[int]) -> str:
    """Rising row numbers for a message: ``row 3``, ``rows 2 to 5``, ``rows 2, 7 and 9``."""
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1 > 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    shown = list(map(str, numbers[:8])) + [f"{len(numbers) - 8:,} more"] * (len(numbers) > 8)
    return f"rows {', '.join(shown[:-1])} and {shown[-1]}"


def whole_if_possible(value: Any) -> Any:
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if is_whole else value


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and (not cell or cell.isspace())


def as_text(value: Any) -> str:
    """A value as a spreadsheet shows it: ``1`` and not ``1.0``, nothing for a missing one."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(whole_if_possible(value))


def as_label(value: Any) -> str:
    """A value as a name, with accents in one spelling whichever system saved them."""
    return unicodedata.normalize("NFC", as_text(value).strip())
