"""Reads the sheets of Excel and OpenDocument workbooks."""

import io
import re
import shutil
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import IO, Any
from xml.parsers.expat import ExpatError

import python_calamine as calamine

from lsa_port.core.errors import (
    LsaError,
    Quoted,
    Setting,
    TooLargeError,
    UnknownNameError,
    list_items,
    warn,
)
from lsa_port.io.archives import (
    OLD_OFFICE_FILE,
    explain_as_damage,
    explain_read_errors,
    password_error,
    require_unencrypted,
    require_unlocked,
)
from lsa_port.io.limits import require_table_size
from lsa_port.io.sources import Source
from lsa_port.io.tables.grid import Grid, SheetLayout, cell_name
from lsa_port.io.tables.sheet_layouts import (
    read_ods_layouts,
    read_xls_layouts,
    read_xlsb_layout,
    read_xlsx_layout,
)
from lsa_port.table.headings import fold_text

EXCEL_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls")
# calamine holds every cell up to the last filled one, in 32 bytes each.
_FLOATS_PER_CELL = 4
_MAX_NEARLY_EMPTY_CELLS = 4_000_000
_NEARLY_EMPTY = 1 / 1000

_DURATION_FORMAT = re.compile(rb'(?<=numFmtId=")46(?=")|(?<=formatCode=")[^"]*\[[hmsHMS]+\][^"]*')


def is_excel(source: Source) -> bool:
    """Any file with such an ending counts, so that HTML in disguise is refused, and is no text."""
    is_inside = source.head.startswith(b"PK") and b"xl/w" in source.head
    return is_inside or source.suffix in EXCEL_SUFFIXES


def is_open_spreadsheet(source: Source) -> bool:
    return source.head.startswith(b"PK") and b"opendocument.spreadsheet" in source.head[:100]


def read_sheet_names(source: Source) -> list[str]:
    with _open_workbook(source) as (book, _):
        return _list_sheets(book)


def sheet_grid(source: Source) -> Grid:
    """The sheet that was asked for, or else the visible one with the most rows."""
    with _open_workbook(source) as (book, layouts):
        name = _choose_sheet(book, layouts, source)
        layout = layouts[name] if name in layouts else _read_zipped_layout(name, source)
        _require_sheet_size(layout, name, source.name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)

    @cache
    def without_durations() -> calamine.CalamineSheet:
        with (
            _explain_workbook_errors(source),
            calamine.load_workbook(_copy_without_durations(source)) as plain,
        ):
            return plain.get_sheet_by_name(name, load_merged_cells=False)

    def rows() -> Iterator[tuple[list[Any], float]]:
        done = 0
        try:
            for row in _read_rows(sheet, layout):
                yield row
                done += 1
        except OverflowError:
            # A number in a column of durations is too large for one. It keeps its format.
            yield from islice(_read_rows(without_durations(), layout), done, None)

    left = sheet.start[1] if sheet.start else 0
    return Grid(source.name, rows, header=source.options.header, layout=layout, left=left)


def _read_rows(
    sheet: calamine.CalamineSheet, layout: SheetLayout
) -> Iterator[tuple[list[Any], float]]:
    """Each row's cells, from row 1, and the share of the sheet that has been read."""
    if sheet.start is None or sheet.end is None:
        return
    left, height = sheet.start[1], sheet.end[0] + 1
    waiting = sorted(layout.merged, key=lambda span: -span[1])
    merged: dict[int, tuple[int, Any]] = {}
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for row, cells in enumerate(rows):
        if calamine.CellError in map(type, cells):
            cells = [cell.value if type(cell) is calamine.CellError else cell for cell in cells]
        while waiting and waiting[-1][1] <= row:
            column, _, last = waiting.pop()
            if 0 <= column - left < len(cells):
                merged[column - left] = last, cells[column - left]
        if merged:
            merged = {at: (last, value) for at, (last, value) in merged.items() if last >= row}
            # A merged cell belongs to each row beside it that holds anything.
            if cells.count("") < len(cells):
                for at, (_, value) in merged.items():
                    cells[at] = value
        yield cells, (row + 1) / height


def _choose_sheet(
    book: calamine.CalamineWorkbook, layouts: dict[str, SheetLayout], source: Source
) -> str:
    names, wanted = _list_sheets(book), source.options.sheet
    if wanted is not None:
        for name in names:
            if fold_text(name) == fold_text(wanted):
                return name
        raise UnknownNameError(
            f"{source.name!r} has no sheet {wanted!r}. Its sheets are {list_items(names, 30)}.",
            setting="sheet",
        )
    shown = _list_sheets(book, hidden_too=False)
    layouts |= {name: _read_zipped_layout(name, source) for name in shown if name not in layouts}
    filled = [name for name in shown if layouts[name].rows]
    if not filled:
        raise LsaError(f"{source.name!r} is empty.")
    longest = max(filled, key=lambda name: layouts[name].rows)
    if len(filled) > 1:
        warn(
            "Read ",
            Quoted(repr(longest)),
            ", the longest sheet of ",
            source.quoted_name,
            ". For another, give ",
            Setting("sheet"),
            ": ",
            Quoted(list_items(names)),
            ".",
        )
    return longest


def _read_zipped_layout(name: str, source: Source) -> SheetLayout:
    with source.open_archive("a workbook") as archive:
        is_binary = any(part.lower().endswith("workbook.bin") for part in archive.namelist())
        read_layout = read_xlsb_layout if is_binary else read_xlsx_layout
        return read_layout(archive, name, source.options.progress)


def _require_sheet_size(layout: SheetLayout, sheet: str, name: str) -> None:
    rows, columns = layout.last_row[0] + 1, layout.last_column[1] + 1
    extent = rows * columns
    if extent > _MAX_NEARLY_EMPTY_CELLS and layout.cells < extent * _NEARLY_EMPTY:
        far = dict.fromkeys(cell_name(*cell) for cell in (layout.last_row, layout.last_column))
        raise TooLargeError(
            f"The sheet {sheet!r} of {name!r} has {layout.cells:,} filled cells, spread as far as "
            f"{' and '.join(far)}. Delete the stray cells, or copy the table into a new workbook."
        )
    require_table_size(rows, columns, _FLOATS_PER_CELL, name)


def _list_sheets(book: calamine.CalamineWorkbook, hidden_too: bool = True) -> list[str]:
    return [
        each.name
        for each in book.sheets_metadata
        if each.typ == calamine.SheetTypeEnum.WorkSheet
        and (hidden_too or each.visible == calamine.SheetVisibleEnum.Visible)
    ]


@contextmanager
def _open_workbook(
    source: Source,
) -> Iterator[tuple[calamine.CalamineWorkbook, dict[str, SheetLayout]]]:
    """The workbook, and the layouts of an ods or xls file, whose sheets are all loaded at once."""
    layouts = {}
    with _explain_workbook_errors(source):
        if source.head.startswith(OLD_OFFICE_FILE):
            require_unlocked(source.data, source.name)
            layouts = read_xls_layouts(source)
        elif source.head.startswith(b"PK") or not source.head:
            with source.open_archive("a workbook") as archive:
                require_unencrypted(archive, source.name)
                layouts = read_ods_layouts(archive, source.options.progress)
        else:
            # Many web sites give this ending to what is really CSV or HTML.
            raise LsaError(
                f"{source.name!r} is not a workbook, whatever its name says. Open it in a "
                "spreadsheet, and save it as .xlsx."
            )
        for name, layout in layouts.items():
            _require_sheet_size(layout, name, source.name)
        with source.open() as file, calamine.load_workbook(file) as book:
            yield book, layouts


@contextmanager
def _explain_workbook_errors(source: Source) -> Iterator[None]:
    faults = ExpatError, ValueError, LookupError, struct.error
    try:
        with (
            explain_as_damage(source.name, *faults, detail="a sheet cannot be read"),
            explain_read_errors(source.name),
        ):
            yield
    except calamine.PasswordError as error:
        raise password_error(source.name) from error
    except calamine.CalamineError as error:
        raise LsaError(
            f"Cannot read the workbook {source.name!r}: {error}. "
            "Copy the table into a new workbook, and save that as .xlsx."
        ) from error


def _copy_without_durations(source: Source) -> IO[bytes]:
    """A copy of an xlsx file in which durations are numbers of days."""
    copy = io.BytesIO()
    with (
        source.open_archive("a workbook") as old,
        zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        if "xl/styles.xml" not in old.namelist():
            raise LsaError(f"A duration in {source.name!r} is too long. Save the file as .xlsx.")
        for part in old.namelist():
            with old.open(part) as read, new.open(part, "w", force_zip64=True) as written:
                if part == "xl/styles.xml":
                    written.write(_DURATION_FORMAT.sub(b"0", read.read()))
                else:
                    shutil.copyfileobj(read, written)
    copy.seek(0)
    return copy
