"""Reads the sheets of Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import python_calamine as calamine

from lsa_port.errors import LsaError, UnknownNameError, listed, warn
from lsa_port.io.archives import open_archive
from lsa_port.io.headings import folded
from lsa_port.io.sources import WORKBOOKS, suffix_of
from lsa_port.text.files import PathLike, existing_path


def sheet_names(path: PathLike) -> list[str]:
    """The sheets of a workbook, hidden ones last; an empty list for any other file."""
    path = existing_path(path)
    if path.is_dir() or suffix_of(path) not in WORKBOOKS:
        return []
    with _opened(path) as book:
        return _names(book)


def read_sheet(path: Path, sheet: str | None) -> calamine.CalamineSheet:
    """The sheet of this name, or else the first that holds anything."""
    with _opened(path) as book:
        names = _names(book)
        if sheet is not None:
            for name in names:
                if folded(name) == folded(sheet):
                    return book.get_sheet_by_name(name)
            raise UnknownNameError(
                f"{path.name!r} has no sheet {sheet!r}. Its sheets are {listed(names, 30)}."
            )
        filled = (found for found in map(book.get_sheet_by_name, names) if found.height)
        if (first := next(filled, None)) is None:
            raise LsaError(f"{path.name!r} is empty.")
        if next(filled, None) is not None:
            warn(
                f"Read the sheet {first.name!r} of {path.name!r}. For another, name the sheet: "
                f"{listed(names)}."
            )
        return first


def rows_of(sheet: calamine.CalamineSheet) -> Iterator[tuple[list[Any], float]]:
    """Each row's cells, from row 1, and the share of the sheet that has been read."""
    if sheet.end is None:
        return
    for number, cells in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        shown = [cell.value if type(cell) is calamine.CellError else cell for cell in cells]
        yield shown, number / (sheet.end[0] + 1)


def _names(book: calamine.CalamineWorkbook) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda each: each.visible != calamine.SheetVisibleEnum.Visible)
    return [each.name for each in sheets]


@contextmanager
def _opened(path: Path) -> Iterator[calamine.CalamineWorkbook]:
    if suffix_of(path) != ".xls":
        open_archive(path, "a workbook").close()
    try:
        with path.open("rb") as file, calamine.CalamineWorkbook.from_filelike(file) as book:
            yield book
    except (calamine.CalamineError, OSError) as error:
        raise LsaError(
            f"Cannot read the workbook {path.name!r}: {error}. "
            "Open it in your spreadsheet program and save it as xlsx, without a password."
        ) from error
