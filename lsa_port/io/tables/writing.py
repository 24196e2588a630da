"""Writes tables as CSV, TSV and xlsx, and for the clipboard."""

import datetime
import math
import re
import tempfile
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, Setting, TooLargeError, list_items, warn
from lsa_port.core.progress import Progress, check_progress
from lsa_port.io.atomic import atomic_path, explain_encoding_errors, output_path
from lsa_port.io.formats import output_suffixes
from lsa_port.io.tables.grid import MOST_COLUMNS, escape_formula
from lsa_port.table.cells import as_text, is_missing
from lsa_port.table.details import (
    GENERAL,
    SAVED_ATTRS,
    Details,
    FormattedNumber,
    details_of,
    format_cell,
    format_of_cell,
    without_attrs,
)
from lsa_port.table.frames import as_pandas
from lsa_port.table.hidden import hidden_rows_of, unhide_columns, visible_part, without_row_marks
from lsa_port.table.numbers import is_ambiguous
from lsa_port.text.files import PathLike

# At two bytes for a zero, more would make a file too large for our own reader.
MAX_CELLS = 10**9
# Excel's limits.
MAX_ROWS, _MAX_CELL_LENGTH = 1_048_576, 32_767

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


def write_table(
    table: pd.DataFrame | pd.Series,
    path: PathLike,
    *,
    unhide: bool = False,
    progress: Progress | None = None,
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
        default they are hidden in xlsx, and left out of CSV and TSV with a warning. Hidden rows
        that were not read go with the whole table only, and not with a part of its rows.
    progress
        Called with a stage and the share done. It may raise `Cancelled`.

    Examples
    --------
    >>> lp.write_table(lp.example("reviews").table, "reviews.xlsx")
    >>> len(lp.read_table("reviews.xlsx"))
    200
    """
    progress = check_progress(progress)
    target = output_path(path, "a table", output_suffixes("table"))
    table = _as_frame(table)
    if unhide:
        table = unhide_columns(table)
    elif target.suffix.lower() != ".xlsx":
        table = visible_part(table, repr(target.name))
    header, rows, details, is_hidden = _take_apart(table)
    hidden_rows = [] if unhide else np.flatnonzero(is_hidden).tolist()
    write_rows(header, rows, len(is_hidden), target, progress, details, hidden_rows)
    with_commas = [
        name for name, own in zip(header, details, strict=True) if own and own.get("decimal") == ","
    ]
    if with_commas:
        warn(
            "The numbers in ",
            Quoted(list_items(with_commas)),
            " were read with a decimal comma, which they do not show. To read ",
            Quoted(repr(target.name)),
            " in the same way, give ",
            Setting("decimal", ","),
            ".",
        )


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
    header, rows, details, _ = _take_apart(visible_part(_as_frame(table), "the copied text"))
    lines = chain([header], rows)
    return "".join("\t".join(map(_format_for_clipboard, row, details)) + "\n" for row in lines)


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
    rows = _report_rows(rows, count, progress)
    with atomic_path(path) as temporary, explain_encoding_errors(path):
        if path.suffix.lower() == ".xlsx":
            columns = [each or {} for each in details]
            _write_xlsx(header, rows, count, temporary, columns, set(hidden_rows))
        else:
            separator = "\t" if path.suffix.lower() == ".tsv" else ","
            _write_delimited(chain([header], rows), temporary, separator, details)


def _write_delimited(
    rows: Iterable[Sequence[Any]], path: Path, separator: str, details: Sequence[Details | None]
) -> None:
    # Without the byte-order mark, Excel reads the file in the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        for row in rows:
            # Most cells of a matrix are zeros, and those are written without a call.
            fields = [
                "0"
                if own is None and type(value) is int and not value
                else _format_field(value, own)
                for value, own in zip(row, details, strict=True)
            ]
            # An empty line would be no row.
            file.write((separator.join(fields) or '""') + "\n")


def _as_frame(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    table = as_pandas(table)
    if isinstance(table, pd.Series):
        table = table.to_frame("value" if table.name is None else table.name)
    if not isinstance(table, pd.DataFrame):
        raise LsaError(
            f"A table is a DataFrame or a Series, not a {type(table).__name__}. "
            "For a TextMatrix, use write_matrix()."
        )
    return table


def _take_apart(
    table: pd.DataFrame,
) -> tuple[list[str], Iterator[list[Any]], list[Details | None], np.ndarray]:
    """The header, all rows, the details of the user's own columns, and a mask of hidden rows."""
    table, is_hidden = without_row_marks(table)
    index = table.index
    is_written = any(name is not None for name in index.names) or index.inferred_type != "integer"
    levels = range(index.nlevels if is_written else 0)
    columns = [index.get_level_values(level) for level in levels]
    columns += [column for _, column in without_attrs(table).items()]
    noted, is_own = details_of(table), not table.attrs.keys().isdisjoint(SAVED_ATTRS)
    details: list[Details | None] = [None for _ in levels]
    details += [noted.get(name, {}) if is_own else None for name in table.columns]
    names = [*(index.names[level] for level in levels), *table.columns]
    pairs = zip(names, details, strict=True)
    header = [(own or {}).get("heading", as_text(name)) for name, own in pairs]
    aside = hidden_rows_of(table)
    if aside is not None:
        columns = list(map(aside.complete, names, map(list, columns)))
        is_marked, is_hidden = is_hidden, aside.is_hidden.copy()
        is_hidden[~aside.is_hidden] = is_marked
    rows = (list(map(_to_plain_value, row)) for row in zip(*columns, strict=True))
    return header, rows, details, is_hidden


def _to_plain_value(value: Any) -> Any:
    """A cell in Python's own types, as `write_rows` takes it."""
    if is_missing(value):
        return None
    if isinstance(value, FormattedNumber):
        return value
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, float) and math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if isinstance(value, float):
        return float(value)
    kept = int | datetime.date | datetime.time | datetime.timedelta
    return value if isinstance(value, kept) else as_text(value)


def _report_rows(
    rows: Iterable[Sequence[Any]], count: int, progress: Progress
) -> Iterator[Sequence[Any]]:
    for done, row in enumerate(rows):
        if not done % 100:
            progress("Writing", done / count)
        yield row


def _format_field(value: Any, own: Details | None) -> str:
    if isinstance(value, str):
        return _quote(escape_formula(value))
    if own is not None:
        text = format_cell(value, own)
        # A number's format may add any text to it.
        return text if text == as_text(value) else _quote(escape_formula(text))
    text = as_text(value)
    # A last 0 tells a reader, in any country, that 1.234 is not 1234.
    has_three_decimals = text[-4:-3] == "."
    return f"{text}0" if has_three_decimals and is_ambiguous(text) else text


def _format_for_clipboard(value: Any, own: Details | None) -> str:
    if not isinstance(value, str):
        return _format_field(value, own)
    text = escape_formula(value)
    return _quote(text) if re.search(r'[\t\r\n"]', text) else text


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _write_xlsx(
    header: list[str],
    rows: Iterable[Sequence[Any]],
    count: int,
    path: Path,
    details: Sequence[Details],
    hidden_rows: Container[int],
) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    if count + 1 > MAX_ROWS or len(header) > MOST_COLUMNS:
        raise TooLargeError(
            f"An Excel sheet holds {MAX_ROWS:,} rows and {MOST_COLUMNS:,} columns, and this table "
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
            _fill_sheet(book, header, rows, details, hidden_rows)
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


def _fill_sheet(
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
                # Excel shortens such a number to fit, so it needs no wider column.
                if code == GENERAL:
                    continue
            elif kind is bool:
                sheet.write_boolean(row, column, value)
            elif _is_excel_time(value):
                code = _default_time_format(value) if code == GENERAL else code
                sheet.write_datetime(row, column, value, style(code))
            else:
                _write_text(sheet, row, column, as_text(value), header[column])
            if row < _MEASURED_ROWS:
                widths[column] = max(widths[column], len(str(value)) + 4)
    for column, width in enumerate(widths):
        is_hidden = details[column].get("hidden", False)
        sheet.set_column(column, column, min(width, _WIDEST), None, {"hidden": is_hidden})


def _is_excel_time(value: Any) -> bool:
    """Whether this is a date or a time that Excel has: it knows no zones and no early years."""
    if not isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return False
    return not getattr(value, "tzinfo", None) and getattr(value, "year", _FIRST_YEAR) >= _FIRST_YEAR


def _default_time_format(value: Any) -> str:
    return next(code for kind, code in _TIME_FORMATS.items() if isinstance(value, kind))


def _write_text(sheet: Any, row: int, column: int, text: str, heading: str) -> None:
    if not text:
        return
    length = len(text.encode("utf-16-le")) // 2
    if length > _MAX_CELL_LENGTH:
        raise TooLargeError(
            f"An Excel cell holds {_MAX_CELL_LENGTH:,} characters, and row {row + 1:,} of the "
            f"column {heading[:60]!r} has {length:,}. Write a .csv file instead."
        )
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)
