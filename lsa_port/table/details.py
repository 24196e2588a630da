"""What a table remembers of its file, in ``DataFrame.attrs``, so that it goes back as it came."""

from __future__ import annotations

import datetime
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, listed, warn
from lsa_port.table.storage import StoredCells, object_series

# GATHERED from io.tables.grid: Rows of cells, from a text or a sheet alike, before anything is
# known of their meaning.


def whole_if_possible(value: Any) -> Any:
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if is_whole else value


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and (not cell or cell.isspace())


def as_text(value: Any) -> str:
    """A value as a spreadsheet shows it: ``1`` and not ``1.0``, nothing for a missing one."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(whole_if_possible(value))


def as_label(value: Any) -> str:
    """A value as a name, with accents in one spelling whichever system saved them."""
    return unicodedata.normalize("NFC", as_text(value).strip())


# GATHERED from io.tables.column_types: Finds the numbers and dates in a column of a text file,
# where they go back as they were typed.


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


# GATHERED from io.tables.hidden: Keeps out of sight, in an export, the rows and columns that were
# hidden in a workbook.


_ADVICE = "Write an .xlsx file, which can hide, or unhide it in the workbook."


def without_row_marks(table: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """The table without the column that marks its hidden rows, and the positions of those."""
    is_mark = _columns_noted(table, "hides_rows")
    if not is_mark.any():
        return table, []
    is_hidden = table.loc[:, is_mark].eq(True).any(axis=1)
    return table.loc[:, ~is_mark], np.flatnonzero(is_hidden).tolist()


def visible_part(table: pd.DataFrame, hidden_rows: list[int], where: str) -> pd.DataFrame:
    """For a format that cannot hide anything. A warning says what is left out of ``where``."""
    is_hidden = _columns_noted(table, "hidden")
    parts = []
    if count := int(is_hidden.sum()):
        parts.append(f"the column{'s' * (count > 1)} {listed(table.columns[is_hidden], 40)}")
    if count := len(hidden_rows):
        parts.append(f"{count:,} row{'s' * (count > 1)}")
    if not parts:
        return table
    if is_hidden.all() or 0 < len(hidden_rows) == len(table):
        raise LsaError(f"All that would be in {where} was hidden in its workbook. {_ADVICE}")
    warn(f"Left out of {where} what was hidden in the workbook: {', and '.join(parts)}. {_ADVICE}")
    return table.iloc[np.delete(np.arange(len(table)), hidden_rows), ~is_hidden]


def unhidden(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.copy(deep=False)
    if details := details_of(table):
        shown.attrs["details"] = {name: each | {"hidden": False} for name, each in details.items()}
    return shown


def _columns_noted(table: pd.DataFrame, key: str) -> np.ndarray:
    details = details_of(table)
    return np.array([bool(details.get(name, {}).get(key)) for name in table.columns], bool)


# GATHERED from io.tables.details: What a table remembers of its file, in ``DataFrame.attrs``, so
# that it goes back as it came.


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
    decimal: str
    """The file's decimal mark, if that is a comma and the column's numbers do not show it."""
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
