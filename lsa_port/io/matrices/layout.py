"""Finds where the names and the numbers of a matrix stand among a file's cells."""

from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import mode
from typing import Any

from lsa_port.errors import LsaError, warn
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, Row, is_blank
from lsa_port.io.tables.headings import is_one_of
from lsa_port.io.tables.numerals import are_mostly_numbers, is_number, number_in
from lsa_port.io.tables.titles import MAX_TITLE_ROWS, below_title, is_below_group_names

_SAMPLE_ROWS, _SAMPLE_COLUMNS = 60, 50
_CORNERS = headings.TERM | headings.DOCUMENT | headings.NAME | {headings.ROW_NAME}


@dataclass(frozen=True)
class Layout:
    header: list[str]
    """One heading for each cell of a row, or none at all."""
    above: int
    """The number of the last row above the data."""
    left: int
    right: int
    sample: list[list[Any]]
    """The first rows of data."""

    @property
    def corner(self) -> str:
        return self.header[self.left] if self.header else ""

    def holds_numbers(self, column: int) -> bool:
        return are_mostly_numbers(cells[column] for cells in self.sample if column < len(cells))


def find_layout(grid: Grid) -> Layout:
    if not (rows := below_title(list(islice(grid.rows(), _SAMPLE_ROWS)))):
        raise LsaError(f"{grid.name!r} is empty.")
    left = min(row.filled[0] for row in rows)
    # A row with too many cells is a fault of that row, and does not widen the matrix.
    usual = mode([len(row.cells) for row in reversed(rows) if len(row.cells) > 1] or [1])
    right = min(usual, max(row.filled[-1] for row in rows) + 1)
    at = next((at for at, row in enumerate(rows[:MAX_TITLE_ROWS]) if _starts(row, left, right)), 0)
    at += is_below_group_names(rows[at : at + 2], _CORNERS)
    first, body = rows[at], rows[at + 1 :]
    header = list(map(grid.label, first.cells))
    is_short = grid.separator is not None and len(header) == usual - 1
    if is_short and body and first.filled[-1] == right - 2 and _is_short_header(header, body[0]):
        header.insert(0, "")
    elif not _is_header(first.cells[left:right]):
        header, body = [], rows[at:]
    right = max([right, *(at + 1 for at, heading in enumerate(header) if heading)])
    header += [""] * (right - len(header) if header else 0)
    above = first.number if header else first.number - 1
    return Layout(header[:right], above, left, right, [row.cells for row in body])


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


def long_columns(layout: Layout) -> tuple[int, int, int, bool] | None:
    """In a long table, the columns of term, document and count, and whether headings say so."""
    columns = list(range(layout.left, layout.right))
    if len(columns) == 4 and layout.header and not layout.corner:
        del columns[0]
    if len(columns) != 3 or (layout.header and not layout.header[columns[0]]):
        return None
    term, document, count = (
        next((at for at in columns if layout.header and is_one_of(layout.header[at], words)), None)
        for words in (headings.TERM, headings.DOCUMENT, headings.COUNT)
    )
    if term is not None and document is not None and count is not None:
        return term, document, count, True
    numeric = [at for at in columns if layout.holds_numbers(at)]
    worded = [at for at in columns if at not in numeric and _holds_anything(layout, at)]
    if len(numeric) != 1 or len(worded) != 2:
        return None
    second = (cells[worded[1]] for cells in layout.sample if worded[1] < len(cells))
    if worded[1] not in (term, document) and any(
        is_one_of(cell, headings.MISSING) for cell in second
    ):
        # A document whose counts are not all there.
        return None
    if worded[0] == document or worded[1] == term:
        worded.reverse()
    return worded[0], worded[1], numeric[0], term in worded or document in worded


def _holds_anything(layout: Layout, column: int) -> bool:
    return any(column < len(cells) and not is_blank(cells[column]) for cells in layout.sample)


def _starts(row: Row, left: int, right: int) -> bool:
    """Whether this is the header or a row of numbers, and so no title."""
    filled = row.filled
    if filled == [left] and right - left > 1:
        return len(row.cells) == 1 and right == 2 and len(str(row.cells[0]).split()) == 1
    if len(filled) >= right - left - 1 or 4 * len(filled) >= 3 * (right - left):
        return True
    return are_mostly_numbers(row.cells[left + 1 :][:_SAMPLE_COLUMNS])


def _is_short_header(cells: list[str], below: Row) -> bool:
    """Whether a row that lacks one cell is R's header, and no row of numbers with one missing."""
    if all(map(is_number, cells)):
        return not is_number(below.cells[0])
    return bool(cells[0]) and not (cells[1:] and all(map(is_number, cells[1:])))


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
