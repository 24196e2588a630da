"""Reads the sheets of Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import python_calamine as calamine

from lsa_port.errors import LsaError, UnknownNameError, listed, warn
from lsa_port.io.archives import open_archive
from lsa_port.io.sources import suffix_of
from lsa_port.io.tables.headings import folded


def names_of_sheets(path: Path) -> list[str]:
    with _opened(path) as book:
        return _names(book)


def read_sheet(path: Path, sheet: str | None) -> calamine.CalamineSheet:
    """The sheet of this name, or else the visible one with the most rows."""
    with _opened(path) as book:
        names, load = _names(book), partial(book.get_sheet_by_name, load_merged_cells=False)
        if sheet is not None:
            for name in names:
                if folded(name) == folded(sheet):
                    return load(name)
            raise UnknownNameError(
                f"{path.name!r} has no sheet {sheet!r}. Its sheets are {listed(names, 30)}."
            )
        shown = _names(book, hidden_too=False)
        filled = [found for found in map(load, shown) if found.height]
    if not filled:
        raise LsaError(f"{path.name!r} is empty.")
    longest = max(filled, key=lambda found: found.height)
    if len(filled) > 1:
        warn(
            f"Read {longest.name!r}, the longest sheet of {path.name!r}. For another, name the "
            f"sheet: {listed(names)}."
        )
    return longest


def rows_of(sheet: calamine.CalamineSheet) -> Iterator[tuple[list[Any], float]]:
    """Each row's cells, from row 1, and the share of the sheet that has been read."""
    if sheet.end is None:
        return
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows, 1):
        shown = [cell.value if type(cell) is calamine.CellError else cell for cell in cells]
        yield shown, number / (sheet.end[0] + 1)


def _names(book: calamine.CalamineWorkbook, hidden_too: bool = True) -> list[str]:
    return [
        each.name
        for each in book.sheets_metadata
        if each.typ == calamine.SheetTypeEnum.WorkSheet
        and (hidden_too or each.visible == calamine.SheetVisibleEnum.Visible)
    ]


@contextmanager
def _opened(path: Path) -> Iterator[calamine.CalamineWorkbook]:
    if suffix_of(path) != ".xls":
        open_archive(path, "a workbook").close()
    try:
        with path.open("rb") as file, calamine.load_workbook(file) as book:
            yield book
    except (calamine.CalamineError, OSError) as error:
        raise LsaError(
            f"Cannot read the workbook {path.name!r}: {error}. "
            "Copy the table into a new workbook, and save that as xlsx without a password."
        ) from error
