"""Finds where the names and the numbers of a matrix stand among a file's cells."""

from dataclasses import dataclass, replace
from itertools import islice, pairwise
from statistics import mode
from typing import Any, Literal

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.io.matrices.orientation import TERM_HEADINGS, are_row_numbers
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, Row, as_text, is_blank
from lsa_port.io.tables.headings import is_one_of
from lsa_port.io.tables.numerals import are_mostly_numbers, is_number, number_in

SAMPLE_ROWS = 60
AXIS_HEADINGS = TERM_HEADINGS | headings.DOCUMENT

_SAMPLE_COLUMNS, _MAX_TITLE_ROWS = 50, 30
_CORNERS = AXIS_HEADINGS | headings.NAME | {headings.ROW_NAME}


@dataclass(frozen=True)
class Layout:
    header: list[str]
    """One heading for each cell of a row, or none at all."""
    above: int
    """The number of the last row above the data."""
    left: int
    right: int
    sample: list[list[Any]]
    """Some rows of data."""
    title_rows: tuple[int, ...] = ()
    """The numbers of the rows that were taken for a title or notes."""

    @property
    def corner(self) -> str:
        return self.header[self.left] if self.header else ""

    def cells(self, column: int) -> list[Any]:
        return [cells[column] for cells in self.sample if column < len(cells)]

    def holds_numbers(self, column: int) -> bool:
        return are_mostly_numbers(self.cells(column))

    def holds_words(self, column: int) -> bool:
        return not self.holds_numbers(column) and not all(map(is_blank, self.cells(column)))

    def has_gaps(self, column: int) -> bool:
        return any(is_one_of(cell, headings.MISSING) for cell in self.cells(column))


def find_layout(grid: Grid, header_row: int | Literal[False] | None = None) -> Layout:
    """``header_row`` is the number of the header's row, or ``False`` for none, if the user says."""
    rows = list(islice(grid.rows(max((header_row or 1) - 1, 0)), SAMPLE_ROWS))
    if header_row is not None and header_row is not False:
        _require_header(grid, header_row, rows)
    if not rows:
        raise LsaError(f"{grid.name!r} is empty.")
    left = min(row.filled[0] for row in rows)
    # A row with too many cells is a fault of that row, and does not widen the matrix.
    usual = mode([len(row.cells) for row in reversed(rows) if len(row.cells) > 1] or [1])
    right = min(usual, max(row.filled[-1] for row in rows) + 1)
    at = _first_row(grid, rows[:_MAX_TITLE_ROWS], left, right, usual) if header_row is None else 0
    first, body = rows[at], rows[at + 1 :]
    header = list(map(grid.label, first.cells))
    if header_row is not False and _lacks_corner(grid, rows[at:], right, usual, bool(header_row)):
        header.insert(0, "")
    elif header_row is False or not (header_row or _is_header(first.cells[left:right])):
        header, body = [], rows[at:]
    right = max([right, *(at + 1 for at, heading in enumerate(header) if heading)])
    header += [""] * (right - len(header) if header else 0)
    left = min(row.filled[0] for row in rows[at:])
    above = first.number if header else first.number - 1
    titles = tuple(row.number for row in rows[:at] if not _names_axis(row))
    layout = Layout(header[:right], above, left, right, [row.cells for row in body], titles)
    return replace(layout, left=left + 1) if _starts_with_row_numbers(layout) else layout


def has_row_names(grid: Grid, layout: Layout) -> bool:
    """Whether the first column names the rows. It may do so with numbers."""
    if layout.header and (not layout.corner or is_one_of(layout.corner, _CORNERS)):
        return True
    numbers = []
    for row in grid.rows(layout.above):
        cell = row.cells[layout.left] if layout.left < len(row.cells) else ""
        if not is_number(cell) and not is_blank(cell):
            return True
        numbers.append(cell)
    if not layout.header or len(numbers) <= 3 or not _rise(numbers):
        return False
    warn(
        f"The column {layout.corner!r} of {grid.name!r} counts upward, so it is read as the names "
        "of the rows. If it holds counts, put a column of names before it."
    )
    return True


def _require_header(grid: Grid, number: object, rows: list[Row]) -> None:
    if not rows or rows[0].number != number:
        raise LsaError(
            f"{grid.name!r} has nothing in row {number}. Give ",
            Setting("header"),
            " as the number of the header's row, counting from 1.",
        )


def _starts_with_row_numbers(layout: Layout) -> bool:
    """Whether R's write.csv or pandas put its own numbers before a column of names."""
    names = layout.left + 1
    if layout.corner or len(layout.header) <= names + 1 or not layout.sample:
        return False
    numbers = [as_text(cell).strip() for cell in layout.cells(layout.left)]
    return is_one_of(layout.header[names], AXIS_HEADINGS) and (
        are_row_numbers(numbers) or (layout.holds_words(names) and all(map(str.isdecimal, numbers)))
    )


def _first_row(grid: Grid, rows: list[Row], left: int, right: int, usual: int) -> int:
    """Where the matrix starts: at its fullest row of headings, or else at its first wide row."""
    widths = [sum(left < at < right for at in row.filled) for row in rows]
    at = next((at for at, row in enumerate(rows) if _starts(row, left, right)), 0)
    # A title, or headings that group the columns, may stand right above a header like "term,d1".
    if at + 1 < len(rows) and _has_corner(rows[at + 1], left, right):
        return at + (not _has_corner(rows[at], left, right))
    fullest = widths.index(max(widths))
    is_outdone = _is_header(rows[fullest].cells[left:right])
    return (
        max(at, fullest) if is_outdone and not _lacks_corner(grid, rows[at:], right, usual) else at
    )


def _has_corner(row: Row, left: int, right: int) -> bool:
    """Whether this is a word such as "term", and then a heading for every column."""
    corner, *rest = row.cells[left:right] or [""]
    are_headings = bool(rest) and not any(is_number(cell) or is_blank(cell) for cell in rest)
    return are_headings and is_one_of(corner, _CORNERS)


def _names_axis(row: Row) -> bool:
    """Whether this is the line "docs" that R prints above the names of the columns."""
    return len(row.filled) == 1 and is_one_of(row.cells[row.filled[0]], AXIS_HEADINGS)


def _starts(row: Row, left: int, right: int) -> bool:
    """Whether this is the header or a row of numbers, and so no title."""
    filled = row.filled
    if filled == [left] and right - left > 1:
        return len(row.cells) == 1 and right == 2 and len(str(row.cells[0]).split()) == 1
    if len(filled) >= right - left - 1 or 4 * len(filled) >= 3 * (right - left):
        return True
    return are_mostly_numbers(row.cells[left + 1 :][:_SAMPLE_COLUMNS])


def _lacks_corner(
    grid: Grid, rows: list[Row], right: int, usual: int, is_header: bool = False
) -> bool:
    """Whether the first row is R's header, one cell short, and no row with a number missing."""
    cells = rows[0].cells
    is_short = len(cells) == usual - 1 and rows[0].filled[-1] == right - 2
    if grid.separator is None or len(rows) < 2 or not is_short:
        return False
    if all(map(is_number, cells)):
        return is_header or not is_number(rows[1].cells[0])
    is_data = len(cells) > 1 and all(map(is_number, cells[1:]))
    return not is_blank(cells[0]) and (is_header or not is_data)


def _is_header(cells: list[Any]) -> bool:
    if len(cells) == 1:
        return not is_number(cells[0])
    corner, *rest = cells
    if len(cells) == 3 and not is_number(rest[0]) and is_number(rest[1]):
        # The first row of a long table.
        return is_blank(corner) or is_one_of(corner, _CORNERS)
    if is_blank(corner) or is_one_of(corner, _CORNERS):
        return True
    numbers = sum(map(is_number, rest))
    words = sum(not is_blank(cell) for cell in rest) - numbers
    return words > 0 and (words >= numbers or words > 1)


def _rise(cells: list[Any]) -> bool:
    numbers = [number_in(cell, ".") or 0.0 for cell in cells]
    return all(after > before and after.is_integer() for before, after in pairwise(numbers))
