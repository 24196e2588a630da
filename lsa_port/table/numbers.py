"""Numbers as people write them: with a decimal point or comma, and perhaps grouped thousands.

A cell such as ``1.200`` is two different numbers. What decides between them is, in this order:

1. the other cells of its column, if some are a number with only one of the marks, as ``1,5`` is;
2. a currency behind it, as in ``1.200 €``, since a price does not have three decimals;
3. the mark of its file, which the reader notes in the column's details;
4. nothing, and then the point is the decimal mark.

The sizes of the other numbers are no evidence: ``100`` may stand beside 1.2 as well as beside 1200.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

_FORM = (
    r"[-+−]?(?:(?:[1-9]\d{{0,2}}(?:[{group}'’ \xa0\u202f]\d{{3}})+|\d+)(?:[{decimal}]\d*)?"
    r"|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
)
_PATTERNS = {
    ".": re.compile(_FORM.format(decimal=".", group=",")),
    ",": re.compile(_FORM.format(decimal=",", group=".")),
}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", ",'’ \xa0\u202f"),
    ",": str.maketrans("−,", "-.", ".'’ \xa0\u202f"),
}
_UNIT = re.compile(r"^[$€£¥₹]\s?|\s?(?:[%$€£¥₹]|kr\.?|EUR|USD|GBP|CHF)$")
_GROUPED_PRICE = re.compile(r"[-−]?[1-9]\d{0,2}\.\d{3}\s?(?:€|EUR|kr\.?)")
# Chinese and Japanese keyboards type these.
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％＄￥", "0123456789.,-+%$¥")
# Fewer digits than this cannot overflow a float.
_SAFE_DIGITS = 100


def read_numbers(texts: Sequence[str], decimal: str = ".") -> np.ndarray:
    """The cells of a column as numbers, without a currency or "%"; NaN for what is no number.

    ``decimal`` is the mark to take if the cells do not show theirs.
    """
    bare = list(map(without_unit, texts))
    usual = find_decimal_mark(bare)
    if usual is None:
        usual = "," if any(map(_GROUPED_PRICE.fullmatch, texts)) else decimal
    other = "," if usual == "." else "."
    numbers: list[float | None] = []
    for text in bare:
        if usual == "." and _is_plain(text):
            numbers.append(float(text))
            continue
        number = number_in(text, usual)
        numbers.append(number_in(text, other) if number is None else number)
    return np.array(numbers, float)


def find_decimal_mark(texts: Sequence[str]) -> str | None:
    """The decimal mark that more of these cells show, if there is one."""
    # Only a cell with a comma or several points can show a comma. The others are seldom all needed.
    votes = Counter(decimal_shown_by(text) for text in texts if "," in text or text.count(".") > 1)
    for text in texts:
        if votes["."] > votes[","]:
            break
        if "," not in text and text.count(".") == 1:
            votes[decimal_shown_by(text)] += 1
    if votes["."] == votes[","]:
        return None
    return "." if votes["."] > votes[","] else ","


def without_unit(text: str) -> str:
    """A cell without the currency or the percent sign at its start or its end."""
    if _is_plain(text):
        return text
    return _UNIT.sub("", text if text.isascii() else text.translate(_FULL_WIDTH))


def number_in(cell: Any, decimal: str) -> float | None:
    """The finite number that a cell holds with this decimal mark, if it holds one."""
    if isinstance(cell, str):
        if cell.isdecimal() and len(cell) < _SAFE_DIGITS:
            return float(cell)
        text = cell.strip()
        if not _PATTERNS[decimal].fullmatch(text):
            return None
        cell = float(text.translate(_TO_PYTHON[decimal]))
    is_finite = (type(cell) is int or isinstance(cell, float)) and abs(cell) <= sys.float_info.max
    return float(cell) if is_finite else None


def is_number(cell: Any) -> bool:
    """Whether a cell holds a number with either decimal mark."""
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


def _is_plain(text: str) -> bool:
    """Whether this is digits with at most one point, which need no pattern to be read."""
    return text.replace(".", "", 1).isdecimal() and len(text) < _SAFE_DIGITS
