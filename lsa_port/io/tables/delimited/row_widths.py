"""Deals with the rows of a text file that have more or fewer cells than its header."""

from collections.abc import Collection

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.io.tables import headings
from lsa_port.io.tables.columns import is_prose
from lsa_port.io.tables.grid import Grid, Row, rows_called


def fitted_rows(
    grid: Grid, body: list[Row], header: list[str], wanted: Collection[str]
) -> list[Row]:
    """``body`` with each text rejoined that fell apart at its commas. Every odd row is named."""
    width = len(header or body[0].cells)
    fitted, rejoined, long = [], [], []
    for row in body:
        if len(row.cells) > width and row.filled[-1] >= width:
            if len(cells := _rejoined(row.cells, grid.separator or "")) == width:
                rejoined.append(row := Row(row.number, cells))
            else:
                long.append(row)
        fitted.append(row)
    if long and _needs_last_column(header, fitted, wanted):
        raise LsaError(
            f"Row {long[0].number:,} of {grid.name!r} has {len(long[0].cells):,} cells, and the "
            f"table has {width:,} columns. Put quotation marks around a text that holds "
            f"{grid.separator!r}, give every column a heading, or give ",
            Setting("separator"),
            ".",
        )
    usual = min(width, max(len(row.cells) for row in body))
    short = [row for row in body if len(row.cells) < usual]
    faults = dict.fromkeys(grid.faults.values())
    for rows, what in (
        *(([row for row in body if grid.faults.get(row.number) == each], each) for each in faults),
        (rejoined, f"a text holds {grid.separator!r} without quotation marks, and was rejoined"),
        (long, "there are more cells than headings. They are kept in order, in further columns"),
        (short, "the cells end early, and the last ones are read as blank"),
    ):
        if rows:
            warn(f"In {rows_called([row.number for row in rows])} of {grid.name!r}, {what}.")
    return fitted


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """In prose, a space follows a comma."""
    joined = [[cells[0]]]
    for cell in cells[1:]:
        if cell.startswith(" "):
            joined[-1].append(cell)
        else:
            joined.append([cell])
    return [separator.join(parts) for parts in joined]


def _needs_last_column(header: list[str], body: list[Row], wanted: Collection[str]) -> bool:
    """A cell too many shifts or cuts the last column, which must not be one that is read."""
    if len(header) < 3 or headings.is_one_of(header[-1], headings.KNOWN):
        return True
    cells = [row.cells[len(header) - 1] for row in body[:200] if len(row.cells) == len(header)]
    return headings.folded(header[-1]) in map(headings.folded, wanted) or is_prose(cells)
