"""Numbers as people write them: with a decimal point or comma, and perhaps grouped thousands."""

import re
import sys
from collections.abc import Iterable
from typing import Any


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    return re.compile(
        rf"[-+−]?(?:(?:[1-9]\d{{0,2}}(?:[{group}'’ \xa0\u202f]\d{{3}})+|\d+)(?:[{decimal}]\d*)?"
        rf"|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", ",'’ \xa0\u202f"),
    ",": str.maketrans("−,", "-.", ".'’ \xa0\u202f"),
}


def number_in(cell: Any, decimal: str) -> float | None:
    """The finite number that a cell holds, if it holds one."""
    if isinstance(cell, str):
        if cell.isdecimal() and len(cell) < 100:
            return float(cell)
        if not _PATTERNS[decimal].fullmatch(cell := cell.strip()):
            return None
        cell = float(cell.translate(_TO_PYTHON[decimal]))
    is_finite = (type(cell) is int or isinstance(cell, float)) and abs(cell) <= sys.float_info.max
    return float(cell) if is_finite else None


def is_number(cell: Any) -> bool:
    return number_in(cell, ".") is not None or number_in(cell, ",") is not None


def are_mostly_numbers(cells: Iterable[Any]) -> bool:
    """Whether there are numbers, and they make at least half of the cells that hold anything."""
    answers = [is_number(cell) for cell in cells if cell != ""]
    return 2 * sum(answers) >= len(answers) > 0


def is_ambiguous(cell: str) -> bool:
    """Whether this is two different numbers, as ``1.234`` is."""
    point, comma = number_in(cell, "."), number_in(cell, ",")
    return point is not None and comma is not None and point != comma


def decimal_shown_by(cell: str) -> str | None:
    """The decimal mark, if the cell is a number with only one of the two."""
    marks = [mark for mark in ".," if number_in(cell, mark) is not None]
    return marks[0] if len(marks) == 1 else None
