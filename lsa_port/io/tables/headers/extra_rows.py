"""Recognises the rows of a table that hold no data: units under the header, totals at the end."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any

from lsa_port.errors import warn
from lsa_port.io.tables.grid import Grid, Row, as_text
from lsa_port.io.tables.headings import MISSING, TOTAL, is_one_of
from lsa_port.io.tables.numerals import is_number, number_in

_DASHES = re.compile(r"\s*\[?[-–—]+\]?\s*")
_BRACKETED = re.compile(r"\s*(\([^()]{1,30}\)|\[[^][]{1,30}\])\s*")


def starts_with_units(grid: Grid, body: list[Row]) -> bool:
    """Whether the first row has only dashes, or words over numbers beside remarks in brackets."""
    first, rest = body[0], body[1:100]
    if rest and all(_DASHES.fullmatch(as_text(first.cells[at])) for at in first.filled):
        return True

    def is_unit(at: int) -> bool:
        cells = [row.cells[at] for row in [first, *rest] if at < len(row.cells)]
        numbers = [is_number(cell) for cell in cells if not is_one_of(cell, MISSING)]
        is_word = not is_one_of(cells[0], MISSING) and not numbers[0]
        return is_word and len(numbers) > 2 and all(numbers[1:])

    units = set(filter(is_unit, first.filled))
    others = (as_text(first.cells[at]) for at in first.filled if at not in units)
    is_all = all(_BRACKETED.fullmatch(cell) or _DASHES.fullmatch(cell) for cell in others)
    if units and not is_all and not any(map(is_number, first.cells)):
        warn(
            f"Read row {first.number} of {grid.name!r} as data, though it has words where the "
            "other rows have numbers. If it belongs to the header, delete it."
        )
    return bool(units) and is_all


def is_total(last: Row, above: Callable[[int], Iterable[Any]]) -> bool:
    """Whether a row is a word such as "Total" and the sums of the cells ``above`` each place."""
    word, *sums = last.filled

    def adds_up(at: int, decimal: str) -> bool:
        total, parts = (
            number_in(last.cells[at], decimal),
            (number_in(x, decimal) for x in above(at)),
        )
        return total is not None and math.isclose(total, sum(filter(None, parts)))

    is_named = bool(sums) and is_one_of(last.cells[word], TOTAL)
    return is_named and all(adds_up(at, ".") or adds_up(at, ",") for at in sums)
