"""What a table remembers of its file, in ``DataFrame.attrs``, so that it goes back as it came.

That is its headings as they were typed, its missing values, the formats of its numbers, and what
its workbook hid.
"""

from __future__ import annotations

import datetime
import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, TypedDict

import pandas as pd

from lsa_port.table.cells import as_text
from lsa_port.table.storage import StoredCells, object_series

SAVED_ATTRS = ("columns", "details", "typed_labels")
"""The keys of ``attrs`` that are ours: the columns with a role, the `Details` of each column, and
whether labels keep their types, as they do in a user's DataFrame."""
GENERAL = "General"
"""Excel's name for no number format."""

_LITERAL = r'"[^"]*"|\\.|[-+ ()/]'
_DIGIT_MASK = re.compile(rf"(?:0|{_LITERAL})+")
_DECIMALS = re.compile(r"0(?:\.(0+))?( ?%)?")
_KINDS = {
    int: "number",
    float: "number",
    datetime.date: "date",
    datetime.time: "time",
    datetime.timedelta: "duration",
}


class Details(TypedDict, total=False):
    """What is known of one column beside its cells."""

    heading: str
    """As it was typed, where the column needed another name: it was blank, padded or repeated."""
    question: str
    """A second name, by which the column can be chosen."""
    missing: list[str]
    """The cells that stand for no answer."""
    decimal: str
    """The file's decimal mark, if that is a comma and the column's numbers do not show it."""
    hidden: bool
    hides_rows: bool
    """Whether this is our own column that marks the rows that were hidden. Being a column, it
    follows them through any subset or sorting."""
    is_asked_for: bool
    """Whether the user asked for the rows that this column marks to be analysed."""
    names_source: bool
    """Whether this is our own column that names the file or the row which a part was split from."""
    formats: dict[str, str]
    """Excel's number format for each kind of cell: "number", "date", "time" or "duration"."""


class FormattedNumber(float):
    """A number whose format is not the usual one of its column."""

    number_format: str

    def __new__(cls, value: float, number_format: str = GENERAL) -> FormattedNumber:
        number = super().__new__(cls, value)
        number.number_format = number_format
        return number


def build_table(
    columns: Mapping[str, Sequence[Any]], details: Mapping[str, Details]
) -> pd.DataFrame:
    """The table of some columns of cells, with their details."""
    table = pd.DataFrame({name: as_series(cells) for name, cells in columns.items()})
    table.attrs["details"] = {name: each for name, each in details.items() if each}
    return table


def as_series(values: Sequence[Any]) -> pd.Series:
    """A column whose type changes none of its values: whole numbers stay whole beside a gap."""
    if isinstance(values, StoredCells):
        return object_series(values)
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int} and all(abs(value or 0) < 2**63 for value in values):
        return pd.Series(values, dtype="Int64" if None in values else "int64")
    are_floats = kinds in ({float}, {int, float})
    if are_floats and all(abs(value) < 2**53 for value in values if type(value) is int):
        return pd.Series(values, dtype="float64")
    return pd.Series(values, dtype=object)


def details_of(table: pd.DataFrame) -> Mapping[Hashable, Details]:
    """The details of those columns that have any."""
    return table.attrs.get("details", {})


def without_attrs(table: pd.DataFrame) -> pd.DataFrame:
    """The same table without ``attrs``, which pandas would copy for each column that is taken."""
    bare = table.copy(deep=False)
    bare.attrs = {}
    return bare


def with_formats(cells: Sequence[Any], codes: Sequence[str]) -> tuple[Sequence[Any], Details]:
    """A column with the usual format of each kind of cell. Numbers with another carry their own."""
    if set(codes) <= {GENERAL}:
        return cells, {}
    kinds = list(map(_kind_of_cell, cells))
    by_use = Counter(zip(kinds, codes, strict=True)).most_common()
    usual = {kind: code for (kind, code), _ in reversed(by_use) if kind}
    marked = [
        FormattedNumber(cell, code) if kind == "number" and code != usual[kind] else cell
        for cell, kind, code in zip(cells, kinds, codes, strict=True)
    ]
    formats = {kind: code for kind, code in usual.items() if code != GENERAL}
    return marked, {"formats": formats} if formats else {}


def format_of_cell(cell: Any, details: Details) -> str:
    """Excel's number format of a cell in a column with these details."""
    if isinstance(cell, FormattedNumber):
        return cell.number_format
    formats = details.get("formats")
    return formats.get(_kind_of_cell(cell) or "", GENERAL) if formats else GENERAL


def format_cell(cell: Any, details: Details) -> str:
    """A cell as text, with the zeros and the percent sign of its format. Nothing is rounded."""
    if isinstance(cell, str):
        return cell
    text = as_text(cell)
    code = format_of_cell(cell, details)
    if code == GENERAL or _kind_of_cell(cell) != "number" or not text:
        return text
    # The formats after a semicolon are for negative numbers, zeros and texts.
    code = code.split(";")[0]
    decimals = _DECIMALS.fullmatch(code)
    if decimals:
        return _pad_decimals(text, len(decimals[1] or ""), decimals[2] or "")
    if text.isdecimal() and _DIGIT_MASK.fullmatch(code):
        return _fill_mask(text, code)
    return text


def _kind_of_cell(cell: Any) -> str | None:
    """Which of a column's formats applies to a cell: "number", "date", "time" or "duration"."""
    given: type = type(cell)
    return _kind_of_type(given)


@cache
def _kind_of_type(given: type) -> str | None:
    kinds = (kind for base, kind in _KINDS.items() if issubclass(given, base))
    return None if given is bool else next(kinds, None)


def _pad_decimals(number: str, places: int, percent_sign: str) -> str:
    scaled = Decimal(number).scaleb(2 if percent_sign else 0)
    whole, _, fraction = f"{scaled:f}".partition(".")
    fraction = fraction.ljust(places, "0")
    return f"{whole}.{fraction}{percent_sign}" if fraction else whole + percent_sign


def _fill_mask(digits: str, mask: str) -> str:
    """Put digits into the places of a mask such as ``000-0000``."""
    parts = re.findall(f"0|{_LITERAL}", mask)
    places = parts.count("0")
    if not places:
        return digits
    digits = digits.zfill(places)
    # The first place takes the digits for which the mask has no room.
    first = len(digits) - places + 1
    fillings = iter([digits[:first], *digits[first:]])
    return "".join(
        next(fillings) if part == "0" else part.removeprefix("\\").strip('"') for part in parts
    )
