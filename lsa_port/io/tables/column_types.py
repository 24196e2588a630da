"""Finds the numbers and dates in a column of a text file, where nothing is lost by it."""

import datetime
import re
from typing import Any

import pandas as pd

from lsa_port.io.tables.numerals import is_number, number_in

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?")
# Postcodes, telephone numbers, and more digits than a spreadsheet keeps.
_CODE = re.compile(r"0\d|\+|\d{16}|\d+[eE]\d+$|\d+ \d")


def typed(cells: list[str | None], separator: str) -> list[Any]:
    """``cells`` with numbers and ISO dates for text, if those are what the column holds."""
    spellings = {cell for cell in cells if cell is not None}
    values = _dates(spellings) or _numbers(spellings, separator)
    if 2 * sum(cell in values for cell in cells) < len(cells) - cells.count(None):
        return list(cells)
    return [cell and values.get(cell, cell) for cell in cells]


def as_series(values: list[Any]) -> pd.Series:
    """A column whose type changes none of its values: whole numbers stay whole beside a gap."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int} and all(abs(value or 0) < 2**63 for value in values):
        return pd.Series(values, dtype="Int64" if None in values else "int64")
    if kinds <= {int, float} and kinds and all(abs(value or 0) < 2**53 for value in values):
        return pd.Series(values, dtype="float64")
    return pd.Series(values, dtype=object)


def _dates(spellings: set[str]) -> dict[str, Any]:
    try:
        return {
            cell: (datetime.datetime if len(cell) > 10 else datetime.date).fromisoformat(cell)
            for cell in spellings
            if _ISO_DATE.fullmatch(cell)
        }
    except ValueError:
        return {}


def _numbers(spellings: set[str], separator: str) -> dict[str, Any]:
    if any(_CODE.match(cell) and is_number(cell) for cell in spellings):
        return {}
    point, comma = (
        {cell: value for cell in spellings if (value := number_in(cell, mark)) is not None}
        for mark in ".,"
    )
    if point.keys() == comma.keys():
        # No cell shows the decimal mark, which matters for 1.234. Between commas it is the point.
        if point != comma and (separator != "," or any("," in cell for cell in point)):
            return {}
    elif not (point.keys() > comma.keys() or point.keys() < comma.keys()):
        return {}
    values = max(point, comma, key=len)
    fractions = [value for value in values.values() if not value.is_integer()]
    # 1.1 beside 1.10 is a numbering of sections.
    if len(set(fractions)) < len(fractions):
        return {}
    return {
        cell: int(value) if value.is_integer() and abs(value) < 2**53 else value
        for cell, value in values.items()
    }
