"""Deals with the rows of a text file that have more or fewer cells than its header."""

from array import array
from collections.abc import Collection, Iterable, Iterator

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.io.tables import headings
from lsa_port.io.tables.columns import is_prose
from lsa_port.io.tables.grid import Grid, Row, rows_called

_SAMPLE_ROWS = 200


def fitted_rows(
    grid: Grid, body: Iterable[Row], header: list[str], wanted: Collection[str]
) -> Iterator[Row]:
    """``body`` with each text rejoined that fell apart at its commas. Every odd row is named."""
    width, widest, first_length = len(header), 0, 0
    sample: list[Row] = []
    rejoined, long, short, short_lengths = (array("q") for _ in range(4))
    faulty: dict[str, list[int]] = {}
    for row in body:
        if (length := len(row.cells)) > widest:
            width, widest = width or length, length
        if length < width:
            short.append(row.number)
            short_lengths.append(length)
        elif length > width and row.filled[-1] >= width:
            if len(cells := _rejoined(row.cells, grid.separator or "")) == width:
                rejoined.append((row := Row(row.number, cells)).number)
            else:
                long.append(row.number)
                first_length = first_length or length
        if row.number in grid.faults:
            faulty.setdefault(grid.faults[row.number], []).append(row.number)
        if len(sample) < _SAMPLE_ROWS:
            sample.append(row)
        yield row
    if long and _needs_last_column(header, sample, wanted):
        raise LsaError(
            f"Row {long[0]:,} of {grid.name!r} has {first_length:,} cells, and the "
            f"table has {width:,} columns. Put quotation marks around a text that holds "
            f"{grid.separator!r}, give every column a heading, or give ",
            Setting("separator"),
            ".",
        )
    early = [at for at, length in zip(short, short_lengths, strict=True) if length < widest]
    for numbers, what in (
        *((faulty.get(each), each) for each in dict.fromkeys(grid.faults.values())),
        (rejoined, f"a text holds {grid.separator!r} without quotation marks, and was rejoined"),
        (long, "there are more cells than headings. They are kept in order, in further columns"),
        (early, "the cells end early, and the last ones are read as blank"),
    ):
        if numbers:
            warn(f"In {rows_called(numbers)} of {grid.name!r}, {what}.")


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
    cells = [row.cells[len(header) - 1] for row in body if len(row.cells) == len(header)]
    return headings.folded(header[-1]) in map(headings.folded, wanted) or is_prose(cells)
