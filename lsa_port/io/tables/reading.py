"""Makes a table of rows of cells. No cell changes, and each row that is left out is reported."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, listed, warn
from lsa_port.io.sources import Options
from lsa_port.io.tables.body import Body
from lsa_port.io.tables.column_types import typed
from lsa_port.io.tables.delimited.row_widths import fitted_rows
from lsa_port.io.tables.details import Details, table_of, with_formats
from lsa_port.io.tables.grid import Grid, Row, as_label, as_text, is_blank, rows_called
from lsa_port.io.tables.headers.exported import Header, exported_header
from lsa_port.io.tables.headers.extra_rows import is_total, starts_with_units
from lsa_port.io.tables.headers.finding import find_header
from lsa_port.io.tables.headings import ROW_NAME
from lsa_port.io.tables.workbooks.layout import SheetLayout, cell_name
from lsa_port.text.names import made_unique
from lsa_port.text.stored import Store

SAMPLE_ROWS = 100
HIDDEN_ROW = "hidden row"


def table_in(grid: Grid, options: Options, store: Store) -> pd.DataFrame:
    header, above = _header(grid, options)
    rows: Iterable[Row] = islice(grid.rows(above, options.progress), options.rows)
    if grid.separator:
        wanted = [*options.texts, *(each for each in (options.label, options.name) if each)]
        rows = fitted_rows(grid, rows, header.headings, wanted)
    body = Body(grid, rows, header.headings, store)
    filled = body.numbers
    if len(body.used) == 1 and len(filled):
        # With one column, an empty row is an answer that was left blank.
        body.numbers = np.arange(above + 1, filled[-1] + 1)
    elif len(filled):
        _leave_out_extra_rows(grid, header, body, above)
    _report_unsaved_formulas(grid, body, filled)
    names = _column_names(header.headings, sorted(body.used))
    columns, details = {}, {}
    for at, name in names.items():
        columns[name], details[name] = _column(grid, body, at)
        details[name] |= header.details[at] if at < len(header.details) else {}
        if header.headings and (heading := "".join(header.headings[at : at + 1])) != name:
            details[name]["heading"] = heading
    if any(marks := _hidden_rows(grid, body)):
        name = made_unique([*columns, HIDDEN_ROW])[-1]
        columns[name], details[name] = marks, {"hides_rows": True}
    table = table_of(columns, details)
    roles = {"text": header.text, "label": header.label}
    if known := {role: names[at] for role, at in roles.items() if at is not None and at in names}:
        table.attrs["columns"] = known
    return table


def _header(grid: Grid, options: Options) -> tuple[Header, int]:
    """The header, which may have no headings, and the number of the last row above the data."""
    if not (sample := list(islice(grid.rows(), SAMPLE_ROWS))):
        where = f" from row {grid.header:,} on" if grid.header else ""
        raise LsaError(f"{grid.name!r} is empty{where}.", setting="header" if where else None)
    labels = [list(map(grid.label, row.cells)) for row in sample[:4]]
    at, is_header = 0, grid.header is not False
    if not (is_header and exported_header(labels[0], labels[1:])):
        at, is_header = find_header(grid, sample, options.texts)
    if at:
        _report(grid, [row.number for row in sample[:at]], sample[0], "above the table")
    first, below = sample[at], sample[at + 1 :]
    if not is_header:
        return Header([]), first.number - 1
    labels = [list(map(grid.label, row.cells)) for row in sample[at : at + 4]]
    header = exported_header(labels[0], labels[1:])
    if header and not (grid.header and header.maker == "two-row"):
        rows = [row.number for row in sample[at : at + header.more_rows + 1]]
        warn(f"Read {rows_called(rows)} of {grid.name!r} as its {header.maker} header.")
        return header, rows[-1]
    headings = [as_text(grid.as_typed(cell)) for cell in first.cells]
    # R's header has no cell above the row names.
    if (
        (grid.quotes_text or grid.separator in ("\t", " "))
        and all(len(row.cells) == len(headings) + 1 for row in below)
        and any(not is_blank(row.cells[-1]) for row in below)
    ):
        headings.insert(0, "")
    return Header(headings), first.number


def _leave_out_extra_rows(grid: Grid, header: Header, body: Body, above: int) -> None:
    def leave_out(numbers: list[int], first: Row, why: str) -> None:
        _report(grid, numbers, first, why)
        body.leave_out(numbers)

    every = np.arange(above + 1, body.numbers[-1])
    if empty := every[~np.isin(every, body.numbers)].tolist():
        warn(f"Left out {rows_called(empty)} of {grid.name!r}, with nothing in any cell.")
    if grid.header is not None or not header.headings:
        return
    if body.repeats:
        leave_out(body.repeats, Row(above, header.headings), "repeating the header")
    if body.first and starts_with_units(grid, body.first):
        leave_out([body.first[0].number], body.first[0], "with units")
    last = body.last
    if last and len(body.numbers) > 2 and is_total(last, lambda at: body.column(at)[:-1]):
        leave_out([last.number], last, "with totals")


def _report(grid: Grid, numbers: list[int], first: Row, why: str) -> None:
    # A study's report repeats this, so it shows nothing that the sheet hides.
    layout = grid.layout or SheetLayout()
    shown = [] if first.number - 1 in layout.hidden_rows else first.filled
    cells = [
        grid.label(first.cells[at])[:60]
        for at in shown
        if grid.left + at not in layout.hidden_columns
    ]
    warn(
        f"Left out {rows_called(numbers)} of {grid.name!r}, {why}: "
        f"{listed(cells, 3) or 'hidden'}. To read every row below the header, give its number as ",
        Setting("header"),
        ".",
    )


def _hidden_rows(grid: Grid, body: Body) -> list[bool]:
    if not grid.layout:
        return []
    hidden, rows = grid.layout.hidden_rows, body.numbers.tolist()
    if numbers := [number for number in rows if number - 1 in hidden]:
        warn(
            f"Read {rows_called(numbers)} of {grid.name!r} too, though hidden or filtered out. "
            f"The column {HIDDEN_ROW!r} marks what was hidden."
        )
    return [number - 1 in hidden for number in rows]


def _report_unsaved_formulas(grid: Grid, body: Body, filled: np.ndarray) -> None:
    if not grid.layout or not grid.layout.formulas:
        return
    read = set(filled.tolist())
    rows = {number - 1: at for at, number in enumerate(body.numbers.tolist()) if number in read}
    columns = cache(body.column)
    if unknown := [
        cell_name(row, column)
        for row, column in sorted(grid.layout.formulas)
        if row in rows and columns(column - grid.left)[rows[row]] is None
    ]:
        warn(
            f"Formulas in {grid.name!r} have no saved result, and are read as blank: "
            f"{listed(unknown)}. Open the file in a spreadsheet and save it again."
        )


def _column_names(headings: list[str], used: list[int]) -> dict[int, str]:
    names = [
        as_label("".join(headings[at : at + 1]))
        or (ROW_NAME if headings and place == 1 else f"column {place}")
        for place, at in enumerate(used, 1)
    ]
    return dict(zip(used, made_unique(names), strict=True))


def _column(grid: Grid, body: Body, at: int) -> tuple[Sequence[Any], Details]:
    cells = body.column(at)
    details: Details = {}
    if grid.separator:
        # R quotes the text "NA", and writes a bare NA for a missing value.
        if grid.quotes_text and "NA" in cells and not grid.quotes_na():
            details["missing"] = ["NA"]
        return typed(cells, grid.separator), details
    if (layout := grid.layout) and layout.has_formats(grid.left + at):
        codes = [layout.number_format(row - 1, grid.left + at) for row in body.numbers.tolist()]
        cells, details = with_formats(cells, codes)
    if layout and grid.left + at in layout.hidden_columns:
        details["hidden"] = True
    return cells, details
