"""Writes tables as CSV, TSV and xlsx, and for the clipboard."""

import datetime
import math
import os
import re
import tempfile
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, TooLargeError
from lsa_port.core.progress import Progress, silent
from lsa_port.io.atomic import atomic_path
from lsa_port.io.tables.grid import defused
from lsa_port.table.details import (
    GENERAL,
    SAVED_ATTRS,
    Details,
    FormattedNumber,
    as_text,
    details_of,
    format_of_cell,
    shown,
    unhidden,
    visible_part,
    without_attrs,
    without_row_marks,
)
from lsa_port.text.files import PathLike

# GATHERED from io.tables.workbooks.xlsx_writing: Writes rows to an Excel workbook, within Excel's
# limits.


MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_576, 16_384, 32_767

# Excel keeps 15 digits.
_LARGEST_WHOLE = 10**15
_FIRST_YEAR = 1901
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_NARROWEST, _WIDEST, _MEASURED_ROWS = 9, 60, 50


def write_xlsx(
    header: list[str],
    rows: Iterable[Sequence[Any]],
    count: int,
    path: Path,
    details: Sequence[Details],
    hidden_rows: Container[int],
) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if count + 1 > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise TooLargeError(
            f"An Excel sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns, and this table "
            f"has {count + 1:,} and {len(header):,}. Write a .csv file instead."
        )
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            path.open("wb") as file,
            closing(_Detachable(file)) as target,
            Workbook(
                target, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
            ) as book,
        ):
            _fill(book, header, rows, details, hidden_rows)
    except FileCreateError as error:
        raise error.args[0] from error


class _Detachable:
    """After a failure XlsxWriter leaves its zip open, which writes again when it is collected."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file: IO[bytes] | None = file

    def __getattr__(self, name: str) -> Any:
        # Any large number will do as the answer of tell().
        return getattr(self._file, name) if self._file else lambda *_: 2**62

    def close(self) -> None:
        self._file = None


def _fill(
    book: Any,
    header: list[str],
    rows: Iterable[Sequence[Any]],
    details: Sequence[Details],
    hidden_rows: Container[int],
) -> None:
    @cache
    def style(code: str) -> Any:
        return None if code == GENERAL else book.add_format({"num_format": code})

    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    widths = [_NARROWEST] * len(header)
    for row, values in enumerate(chain([header], rows)):
        if row - 1 in hidden_rows:
            sheet.set_row(row, None, None, {"hidden": True})
        for column, value in enumerate(values):
            kind, code = type(value), format_of_cell(value, details[column])
            if isinstance(value, float) or (kind is int and abs(value) < _LARGEST_WHOLE):
                sheet.write_number(row, column, value, style(code))
                if code == GENERAL:
                    continue
            elif kind is bool:
                sheet.write_boolean(row, column, value)
            elif time_kind := _time_kind(value):
                code = _TIME_FORMATS[time_kind] if code == GENERAL else code
                sheet.write_datetime(row, column, value, style(code))
            elif text := as_text(value):
                _write_text(sheet, row, column, text, header[column])
            if row < _MEASURED_ROWS:
                widths[column] = max(widths[column], len(str(value)) + 4)
    for column, width in enumerate(widths):
        is_hidden = details[column].get("hidden", False)
        sheet.set_column(column, column, min(width, _WIDEST), None, {"hidden": is_hidden})


def _time_kind(value: Any) -> type | None:
    """The kind of date or time, if Excel has it: it knows no time zones and no early years."""
    if getattr(value, "tzinfo", None) or getattr(value, "year", _FIRST_YEAR) < _FIRST_YEAR:
        return None
    return next((kind for kind in _TIME_FORMATS if isinstance(value, kind)), None)


def _write_text(sheet: Any, row: int, column: int, text: str, heading: str) -> None:
    if (length := len(text.encode("utf-16-le")) // 2) > MAX_CELL_LENGTH:
        raise TooLargeError(
            f"An Excel cell holds {MAX_CELL_LENGTH:,} characters, and row {row + 1:,} of the "
            f"column {heading[:60]!r} has {length:,}. Write a .csv file instead."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)


TABLE_FORMATS = (".csv", ".tsv", ".xlsx")
# At two bytes for a zero, more would make a file too large for our own reader.
MAX_CELLS = 10**9

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def write_table(
    table: pd.DataFrame | pd.Series,
    path: PathLike,
    *,
    unhide: bool = False,
    progress: Progress = silent,
) -> None:
    """Write a table. One that was read from a file goes back as it was typed.

    Parameters
    ----------
    table
        Its index is written too, if it has a name or holds anything but row numbers.
    path
        Ends in ``.csv``, ``.tsv`` or ``.xlsx``. An older file stays whole if the writing fails.
    unhide
        Whether to show the rows and columns that were hidden in the workbook it came from. By
        default they are hidden in xlsx, and left out of CSV and TSV with a warning.
    progress
        Called with a stage and the share done. It may raise `Cancelled`.

    Examples
    --------
    >>> lp.write_table(lp.example("reviews").table, "reviews.xlsx")
    >>> len(lp.read_table("reviews.xlsx"))
    200
    """
    target = output_path(path, "a table", TABLE_FORMATS)
    table, hidden_rows = without_row_marks(_as_frame(table))
    if unhide:
        table, hidden_rows = unhidden(table), []
    elif target.suffix.lower() != ".xlsx":
        table, hidden_rows = visible_part(table, hidden_rows, repr(target.name)), []
    header, rows, details = _parts(table)
    write_rows(header, rows, len(table), target, progress, details, hidden_rows)


def table_text(table: pd.DataFrame | pd.Series) -> str:
    """A table as text, to paste into a spreadsheet.

    Parameters
    ----------
    table
        As for `write_table`. What was hidden in a workbook is left out, with a warning.

    Returns
    -------
    str
        A line for each row, with tabs between its cells.
    """
    table, hidden_rows = without_row_marks(_as_frame(table))
    header, rows, details = _parts(visible_part(table, hidden_rows, "the copied text"))
    lines = chain([header], rows)
    return "".join("\t".join(map(_pasted, row, details)) + "\n" for row in lines)


def output_path(path: PathLike, what: str, suffixes: Sequence[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise LsaError(
            f"Give {what} first and the file's name second, not a {type(path).__name__}."
        )
    if Path(path).suffix.lower() not in suffixes:
        raise LsaError(
            f"Cannot write {what} as {Path(path).name!r}. End the name in one of "
            f"{', '.join(suffixes)}."
        )
    return Path(path)


def write_rows(
    header: list[str],
    rows: Iterable[Sequence[Any]],
    count: int,
    path: Path,
    progress: Progress,
    details: Sequence[Details | None] = (),
    hidden_rows: Sequence[int] = (),
) -> None:
    """Write a header and ``count`` rows of plain Python values.

    ``details`` has an entry for each column, which is ``None`` unless it is the user's own.
    """
    details = details or [None] * len(header)
    if count * len(header) > MAX_CELLS:
        raise TooLargeError(
            f"{count:,} × {len(header):,} cells are over the limit of {MAX_CELLS:,} for a table. "
            "Write a matrix as .mtx or .rds, which leave out its zeros, or write a part of it."
        )
    rows = _reported(rows, count, progress)
    with atomic_path(path) as temporary, encodable(path):
        if path.suffix.lower() == ".xlsx":
            columns = [each or {} for each in details]
            write_xlsx(header, rows, count, temporary, columns, set(hidden_rows))
            return
        separator = "\t" if path.suffix.lower() == ".tsv" else ","
        # Without the byte-order mark, Excel reads the file in the local code page.
        with temporary.open("w", encoding="utf-8-sig", newline="") as file:
            for row in chain([header], rows):
                fields = [
                    "0"
                    if own is None and value.__class__ is int and not value
                    else _field(value, own)
                    for value, own in zip(row, details, strict=True)
                ]
                file.write((separator.join(fields) or '""') + "\n")


def _reported(
    rows: Iterable[Sequence[Any]], count: int, progress: Progress
) -> Iterator[Sequence[Any]]:
    for done, row in enumerate(rows):
        if not done % 100:
            progress("Writing", done / count)
        yield row


@contextmanager
def encodable(path: Path) -> Iterator[None]:
    """Explains the one kind of text that UTF-8 cannot hold: half of an emoji, say."""
    try:
        yield
    except UnicodeEncodeError as error:
        around = error.object[max(0, error.start - 20) : error.end + 20]
        raise LsaError(
            f"Cannot write {path.name!r}: there is a broken character in {around!r}. Remove it."
        ) from error


def _as_frame(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    if isinstance(table, pd.Series):
        table = table.to_frame("value" if table.name is None else table.name)
    if not isinstance(table, pd.DataFrame):
        raise LsaError(
            f"A table is a DataFrame or a Series, not a {type(table).__name__}. "
            "For a TextMatrix, use write_matrix()."
        )
    return table


def _parts(table: pd.DataFrame) -> tuple[list[str], Iterator[list[Any]], list[Details | None]]:
    """The header, the rows, and the details of each column that came from a file."""
    index = table.index
    is_written = any(name is not None for name in index.names) or index.inferred_type != "integer"
    levels = range(index.nlevels if is_written else 0)
    columns = [index.get_level_values(level) for level in levels]
    columns += [column for _, column in without_attrs(table).items()]
    noted, is_own = details_of(table), not table.attrs.keys().isdisjoint(SAVED_ATTRS)
    details: list[Details | None] = [None] * len(levels)
    details += [noted.get(name, {}) if is_own else None for name in table.columns]
    names = [*(index.names[level] for level in levels), *table.columns]
    pairs = zip(names, details, strict=True)
    header = [(own or {}).get("heading", as_text(name)) for name, own in pairs]
    return header, (list(map(_plain, row)) for row in zip(*columns, strict=True)), details


def _plain(value: Any) -> Any:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, FormattedNumber):
        return value
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else "Inf" if value > 0 else "-Inf"
    kept = int | datetime.date | datetime.time | datetime.timedelta
    return value if isinstance(value, kept) else as_text(value)


def _field(value: Any, own: Details | None) -> str:
    if isinstance(value, str):
        return _quoted(defused(value))
    if own is not None:
        text = shown(value, own)
        # A number's format may add any text to it.
        return text if text == as_text(value) else _quoted(defused(text))
    text = as_text(value)
    # A last 0 tells a reader, in any country, that 1.234 is not 1234.
    return f"{text}0" if _LIKE_THOUSANDS.fullmatch(text) else text


def _pasted(value: Any, own: Details | None) -> str:
    if not isinstance(value, str):
        return _field(value, own)
    text = defused(value)
    return _quoted(text) if re.search(r'[\t\r\n"]', text) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
