"""Finds the numbers and dates in a column of a text file, where they go back as they were typed."""

import datetime
import re
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from lsa_port.io.tables.grid import as_text
from lsa_port.io.tables.numerals import is_ambiguous
from lsa_port.io.tables.stored_column import object_series
from lsa_port.text.stored import StoredCells

# A spreadsheet keeps 15 digits of a whole number.
_READERS: dict[re.Pattern[str], Callable[[str], Any]] = {
    re.compile(r"-?[0-9]{1,15}"): int,
    re.compile(r"-?[0-9]{1,15}(\.[0-9]+(e-[0-9]+)?|e-[0-9]+)"): float,
    re.compile(r"\d{4}-\d\d-\d\d"): datetime.date.fromisoformat,
    re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"): datetime.datetime.fromisoformat,
}
_DIGIT = re.compile(r"\d")


def typed(cells: Sequence[str | None], separator: str) -> Sequence[Any]:
    """``cells`` as numbers or dates, if most are and every cell with a digit keeps its spelling."""
    values = {}
    # A text on disk is too long for a number, and searching it for digits is slow.
    held = cells.holders if isinstance(cells, StoredCells) else cells
    for cell in dict.fromkeys(held):
        if isinstance(cell, str) and _DIGIT.search(cell):
            if (value := _value(cell)) is None:
                return cells
            values[cell] = value
    # Only between commas is 1.234 surely a fraction.
    fractions = [cell for cell in values if "." in cell]
    if separator != "," and fractions and all(map(is_ambiguous, fractions)):
        return cells
    if 2 * sum(cell in values for cell in held) < sum(cell is not None for cell in held):
        return cells
    if held is not cells and any(
        cell and cell not in values and _DIGIT.search(cell) for cell in cells
    ):
        return cells
    return [cell and values.get(cell, cell) for cell in cells]


def as_series(values: Sequence[Any]) -> pd.Series:
    """A column whose type changes none of its values: whole numbers stay whole beside a gap."""
    if isinstance(values, StoredCells):
        return object_series(values)
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int} and all(abs(value or 0) < 2**63 for value in values):
        return pd.Series(values, dtype="Int64" if None in values else "int64")
    if float in kinds <= {int, float} and all(abs(x) < 2**53 for x in values if type(x) is int):
        return pd.Series(values, dtype="float64")
    return pd.Series(values, dtype=object)


def _value(cell: str) -> Any:
    for pattern, read in _READERS.items():
        if pattern.fullmatch(cell):
            try:
                return value if as_text(value := read(cell)) == cell else None
            except ValueError:
                return None
    return None
