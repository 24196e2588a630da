"""Recognises the rows of a table that hold no data: units under the header, totals at the end."""

import math
import re
from typing import Any

from lsa_port.errors import listed, warn
from lsa_port.io.tables.grid import Grid, Row, as_text
from lsa_port.io.tables.headings import MISSING, NAME, TOTAL, is_one_of
from lsa_port.io.tables.numerals import is_number, number_in

_BRACKETED = re.compile(r"\([^()]{1,30}\)|\[[^][]{1,30}\]")
_FEWEST_NUMBERS = 2


def below_units(grid: Grid, header: list[str], above: int, sample: list[Row]) -> int:
    """The number of the last row above the data: ``above``, or that of a row of units under it.

    Units are words over columns of numbers, with nothing beside them but remarks in brackets.
    Beside anything else they may be an odd answer, so that row stays, with a warning.
    """
    body = [row for row in sample if row.number > above]
    if not header or not body:
        return above
    first, *rest = body
    cells = {at: as_text(first.cells[at]).strip() for at in first.filled}
    bracketed = {at for at, cell in cells.items() if _BRACKETED.fullmatch(cell)}
    numeric = {at for at in cells if _holds_only_numbers(rest, at)}
    names = {at for at, heading in enumerate(header) if is_one_of(heading, NAME)}
    units = {at for at in numeric - names if not is_one_of(cells[at], MISSING)}
    if not units or any(is_number(cells[at]) for at in numeric):
        return above
    row, shown = (
        f"row {first.number:,} of {grid.name!r}",
        listed([cells[at] for at in sorted(units)]),
    )
    if cells.keys() <= units | bracketed:
        warn(f"Left out {row}, which holds units: {shown}.")
        return first.number
    warn(
        f"Read {row} as data, though it has {shown} where the other rows have numbers. If it "
        "belongs to the header, delete it."
    )
    return above


def _holds_only_numbers(rows: list[Row], at: int) -> bool:
    cells = (row.cells[at] for row in rows if at < len(row.cells))
    given = [cell for cell in cells if not is_one_of(cell, MISSING)]
    return len(given) >= _FEWEST_NUMBERS and all(map(is_number, given))


def ends_with_total(body: list[Row]) -> bool:
    """Whether the last row is a word such as "Total" and the sums of the rows above."""
    last = body[-1]
    word, *sums = last.filled
    if not sums or not is_one_of(last.cells[word], TOTAL):
        return False
    columns = ([row.cells[at] for row in body if at < len(row.cells)] for at in sums)
    return all(any(_adds_up(cells, decimal) for decimal in ".,") for cells in columns)


def _adds_up(cells: list[Any], decimal: str) -> bool:
    *parts, total = (number_in(cell, decimal) for cell in cells)
    return total is not None and math.isclose(total, sum(filter(None, parts)))
