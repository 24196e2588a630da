"""Rows of cells, from a text or a sheet alike, before anything is known of their meaning."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, NamedTuple

from lsa_port.core.errors import Quoted
from lsa_port.core.progress import Progress, silent
from lsa_port.io.sources import Source
from lsa_port.io.tables.delimited import find_separator, opening_of, rows_of
from lsa_port.table.cells import as_label, is_blank, whole_if_possible

MOST_COLUMNS = 16_384
"""As many as a sheet of Excel has."""

_MAX_LISTED_ROWS = 8
# Text that already starts with apostrophes gets one more, so that the step can be undone.
# A number with a sign is no formula, nor is a lone dash.
_LIKE_A_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![0-9.,]*%?\s*\Z))")


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: list[Any]

    @property
    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if not is_blank(cell)]


@dataclass(frozen=True)
class Grid:
    """``source`` gives each row's cells from the top, with the share that has been read."""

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
        table, found = find_separator(blocks, separator)
        faults: dict[int, str] = {}
        return cls(
            name,
            lambda: rows_of(table(), size, found, name, faults),
            found,
            quotes_text=bool(re.match(r'"[^"\n,;]*".*\n[^"\n]*"', opening_of(table()))),
            quotes_na=cache(lambda: any('"NA"' in block for block in table())),
            faults=faults,
        )

    @property
    def quoted_name(self) -> Quoted:
        return Quoted(repr(self.name))

    def rows(self, after: int = 0, progress: Progress = silent) -> Iterator[Row]:
        """The rows below row number ``after`` that hold anything."""
        after = max(after, (self.header or 0) - 1)
        for number, (cells, done) in enumerate(self.source(), 1):
            if number % 256 == 1:
                progress("Reading", min(done, 1.0))
            if number > after and cells and _is_filled(cells):
                yield Row(number, cells)
        progress("Reading", 1.0)

    def without_hidden_rows(self) -> Grid:
        """The same sheet, as if the rows that it hides were empty."""
        hidden = self.layout.hidden_rows if self.layout else set()

        def source() -> Iterator[tuple[list[Any], float]]:
            for at, (cells, done) in enumerate(self.source()):
                yield [] if at in hidden else cells, done

        return replace(self, source=source)

    def as_typed(self, cell: Any) -> Any:
        """A cell with its spaces; ``None`` if it is empty."""
        if not isinstance(cell, str):
            return whole_if_possible(cell)
        is_escaped = self.separator and cell.startswith("'") and _LIKE_A_FORMULA.match(cell)
        return cell[1:] if is_escaped else cell or None

    def all_as_typed(self, cells: Sequence[Any]) -> list[Any]:
        """`as_typed` for a column, without a call for the texts that it leaves as they are."""
        return [
            cell if type(cell) is str and cell and cell[0] != "'" else self.as_typed(cell)
            for cell in cells
        ]

    def label(self, cell: Any) -> str:
        """A cell as a name, without its spaces."""
        return as_label(self.as_typed(cell.strip() if isinstance(cell, str) else cell))


@dataclass
class SheetLayout:
    """What calamine does not tell of a sheet: its extent before it is loaded, and how it looks.

    Rows and columns count from 0.
    """

    cells: int = 0
    """How many are filled."""
    rows: int = 0
    last_row: tuple[int, int] = (-1, -1)
    """A filled cell in the last row, and one in the last column."""
    last_column: tuple[int, int] = (-1, -1)
    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    """The column, the first row and the last row of cells that are merged downward."""
    formulas: set[tuple[int, int]] = field(default_factory=set)
    _formats: dict[int, tuple[list[int], list[str]]] = field(default_factory=dict)
    """For each column, the rows at which its format changes, and the format from there on."""

    def number_format(self, row: int, column: int) -> str:
        starts, codes = self._formats.get(column, ([], []))
        at = bisect_right(starts, row)
        return codes[at - 1] if at else "General"

    def has_formats(self, column: int) -> bool:
        return column in self._formats

    def note_format(self, row: int, column: int, code: str, height: int = 1) -> None:
        """The cells of a column are noted from the top down."""
        starts, codes = self._formats.setdefault(column, ([], []))
        if starts and starts[-1] == row and codes[-2] == code:
            starts[-1] += height
        else:
            starts += row, row + height
            codes += code, "General"

    def hide_columns(self, first: int, last: int) -> None:
        self.hidden_columns.update(range(max(0, first), min(last + 1, MOST_COLUMNS)))

    def note_filled(self, row: int, column: int, height: int = 1, width: int = 1) -> None:
        self.cells += height * width
        if row + height - 1 > self.last_row[0]:
            self.rows += height
        self.extend_to(row + height - 1, column + width - 1)

    def extend_to(self, row: int, column: int) -> None:
        if row > self.last_row[0]:
            self.last_row = row, column
        if column > self.last_column[1]:
            self.last_column = row, column


def text_grid(source: Source) -> Grid:
    grid = Grid.of_blocks(source.text_blocks, source.size, source.name, source.options.separator)
    return replace(grid, header=source.options.header)


def escape_formula(text: str) -> str:
    """Keep a spreadsheet from running text in a CSV file, or on the clipboard, as a formula."""
    return f"'{text}" if _LIKE_A_FORMULA.match(text) else text


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet calls it: ``B1`` for row 0 and column 1."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{letters}{row + 1}"


def describe_rows(numbers: Sequence[int]) -> str:
    """Rising row numbers for a message: ``row 3``, ``rows 2 to 5``, ``rows 2, 7 and 9``."""
    if len(numbers) == 1:
        return f"row {numbers[0]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1 > 1:
        return f"rows {numbers[0]} to {numbers[-1]}"
    shown = list(map(str, numbers[:_MAX_LISTED_ROWS]))
    if len(numbers) > _MAX_LISTED_ROWS:
        shown.append(f"{len(numbers) - _MAX_LISTED_ROWS:,} more")
    return f"rows {', '.join(shown[:-1])} and {shown[-1]}"


def _is_filled(cells: list[Any]) -> bool:
    # The first cell settles it for most rows, which is much quicker than a look at all.
    first = cells[0]
    if type(first) is str and first and not first.isspace():
        return True
    return cells.count("") < len(cells) and not all(map(is_blank, cells))
