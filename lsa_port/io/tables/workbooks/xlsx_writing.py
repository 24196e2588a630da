"""Writes rows to an Excel workbook, within Excel's limits."""

import datetime
import tempfile
from collections.abc import Container, Iterable, Sequence
from contextlib import closing
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO, Any

from lsa_port.errors import TooLargeError
from lsa_port.io.tables.details import GENERAL, Details, format_of_cell
from lsa_port.io.tables.grid import as_text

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
