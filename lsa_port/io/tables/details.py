"""What a table remembers of its file, in ``DataFrame.attrs``, so that it goes back as it came."""

from __future__ import annotations

import datetime
import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, TypedDict

import pandas as pd

from lsa_port.io.tables.column_types import as_series
from lsa_port.io.tables.grid import as_text

SAVED_ATTRS = ("columns", "details", "typed_labels")
GENERAL = "General"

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
    """Of one column."""

    heading: str
    """As it was typed, where the column needed another name: it was blank, padded or repeated."""
    question: str
    """A second name, by which the column can be chosen."""
    missing: list[str]
    """The cells that stand for no answer."""
    hidden: bool
    hides_rows: bool
    """Whether this is our own column that marks the rows that were hidden. Being a column, it
    follows them through any subset or sorting."""
    formats: dict[str, str]
    """Excel's number format for each `kind_of_cell`."""


class FormattedNumber(float):
    """A number whose format is not the usual one of its column."""

    number_format: str

    def __new__(cls, value: float, number_format: str = GENERAL) -> FormattedNumber:
        number = super().__new__(cls, value)
        number.number_format = number_format
        return number


def table_of(columns: Mapping[str, Sequence[Any]], details: Mapping[str, Details]) -> pd.DataFrame:
    table = pd.DataFrame({name: as_series(cells) for name, cells in columns.items()})
    table.attrs["details"] = {name: each for name, each in details.items() if each}
    return table


def details_of(table: pd.DataFrame) -> Mapping[Hashable, Details]:
    return table.attrs.get("details", {})


def is_out_of_sight(details: Details | None) -> bool:
    return bool(details and (details.get("hidden") or details.get("hides_rows")))


def without_attrs(table: pd.DataFrame) -> pd.DataFrame:
    """For a loop over the columns: pandas copies all of ``attrs`` for each one."""
    bare = table.copy(deep=False)
    bare.attrs = {}
    return bare


def kind_of_cell(cell: Any) -> str | None:
    given: type = type(cell)
    return _kind_of_type(given)


@cache
def _kind_of_type(given: type) -> str | None:
    kinds = (kind for base, kind in _KINDS.items() if issubclass(given, base))
    return None if given is bool else next(kinds, None)


def format_of_cell(cell: Any, details: Details) -> str:
    if isinstance(cell, FormattedNumber):
        return cell.number_format
    formats = details.get("formats")
    return formats.get(kind_of_cell(cell) or "", GENERAL) if formats else GENERAL


def with_formats(cells: Sequence[Any], codes: Sequence[str]) -> tuple[Sequence[Any], Details]:
    """A column with the usual format of each kind of cell. Numbers with another carry their own."""
    if set(codes) <= {GENERAL}:
        return cells, {}
    kinds = list(map(kind_of_cell, cells))
    counted = Counter(zip(kinds, codes, strict=True)).most_common()
    usual = {kind: code for (kind, code), _ in reversed(counted) if kind}
    marked = [
        FormattedNumber(cell, code) if kind == "number" and code != usual[kind] else cell
        for cell, kind, code in zip(cells, kinds, codes, strict=True)
    ]
    formats = {kind: code for kind, code in usual.items() if code != GENERAL}
    return marked, {"formats": formats} if formats else {}


def shown(cell: Any, details: Details) -> str:
    """A cell as text, with the zeros and the percent sign of its format. Nothing is rounded."""
    if isinstance(cell, str):
        return cell
    text, code = as_text(cell), format_of_cell(cell, details).split(";")[0]
    if code == GENERAL or kind_of_cell(cell) != "number" or not text:
        return text
    if decimals := _DECIMALS.fullmatch(code):
        number = Decimal(text).scaleb(2 if decimals[2] else 0)
        whole, _, fraction = f"{number:f}".partition(".")
        fraction = fraction.ljust(len(decimals[1] or ""), "0")
        return whole + "." * bool(fraction) + fraction + (decimals[2] or "")
    if not (text.isdecimal() and _DIGIT_MASK.fullmatch(code)):
        return text
    parts = re.findall(f"0|{_LITERAL}", code)
    if not (places := parts.count("0")):
        return text
    text = text.zfill(places)
    # The first place takes the digits for which the mask has no room.
    digits = iter([text[: len(text) - places + 1], *text[len(text) - places + 1 :]])
    return "".join(
        next(digits) if part == "0" else part.removeprefix("\\").strip('"') for part in parts
    )
