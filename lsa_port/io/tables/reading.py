"""Makes a table of rows of cells. No cell changes, and each row that is left out is reported."""

from itertools import islice, pairwise
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Setting, listed, warn
from lsa_port.io.sources import Options
from lsa_port.io.tables.column_types import typed
from lsa_port.io.tables.delimited.row_widths import fitted_rows
from lsa_port.io.tables.details import Details, table_of, with_formats
from lsa_port.io.tables.grid import Grid, Row, as_label, as_text, is_blank, rows_called
from lsa_port.io.tables.headers.exported import Header, exported_header
from lsa_port.io.tables.headers.extra_rows import ends_with_total, starts_with_units
from lsa_port.io.tables.headers.finding import find_header
from lsa_port.io.tables.headings import ROW_NAME
from lsa_port.io.tables.workbooks.layout import cell_name
from lsa_port.memory import require_floats
from lsa_port.text.names import made_unique

SAMPLE_ROWS = 100
HIDDEN_ROW = "hidden row"


def table_in(grid: Grid, options: Options) -> pd.DataFrame:
    header, above = _header(grid, options)
    body = list(islice(grid.rows(above, options.progress), options.rows))
    if grid.separator and body:
        wanted = [*options.texts, *(each for each in (options.label, options.name) if each)]
        body = fitted_rows(grid, body, header.headings, wanted)
    used = {at for at, heading in enumerate(header.headings) if heading.strip()}
    used.update(at for row in body for at in row.filled)
    if len(used) == 1 and body:
        # With one column, an empty row is an answer that was left blank.
        by_number = {row.number: row for row in body}
        body = [by_number.get(at, Row(at, [])) for at in range(above + 1, body[-1].number + 1)]
    elif body:
        body = _without_extra_rows(grid, header, body, above)
    require_floats(2 * len(used) * len(body), f"The table in {grid.name!r}", "Split the file.")
    _report_unsaved_formulas(grid, body)
    names = _column_names(header.headings, sorted(used))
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
        _report(grid, sample[:at], "above the table")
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


def _without_extra_rows(grid: Grid, header: Header, body: list[Row], above: int) -> list[Row]:
    numbers = [above, *(row.number for row in body)]
    if empty := [at for last, number in pairwise(numbers) for at in range(last + 1, number)]:
        warn(f"Left out {rows_called(empty)} of {grid.name!r}, with nothing in any cell.")
    if grid.header is not None or not header.headings:
        return body
    if repeats := [row for row in body if row.cells == header.headings]:
        _report(grid, repeats, "repeating the header")
        body = [row for row in body if row.cells != header.headings]
    if body and starts_with_units(grid, body):
        _report(grid, [body.pop(0)], "with units")
    if body and ends_with_total(body):
        _report(grid, [body.pop()], "with totals")
    return body


def _report(grid: Grid, rows: list[Row], why: str) -> None:
    cells = [grid.label(rows[0].cells[at])[:60] for at in rows[0].filled]
    warn(
        f"Left out {rows_called([row.number for row in rows])} of {grid.name!r}, {why}: "
        f"{listed(cells, 3)}. To read every row below the header, give its number as ",
        Setting("header"),
        ".",
    )


def _hidden_rows(grid: Grid, body: list[Row]) -> list[bool]:
    hidden = grid.layout.hidden_rows if grid.layout else ()
    if numbers := [row.number for row in body if row.number - 1 in hidden]:
        warn(
            f"Read {rows_called(numbers)} of {grid.name!r} too, though hidden or filtered out. "
            f"The column {HIDDEN_ROW!r} marks what was hidden."
        )
    return [row.number - 1 in hidden for row in body]


def _report_unsaved_formulas(grid: Grid, body: list[Row]) -> None:
    if not grid.layout or not grid.layout.formulas:
        return
    rows = {row.number - 1: row.cells for row in body if row.cells}
    if unknown := [
        cell_name(row, column)
        for row, column in sorted(grid.layout.formulas)
        if row in rows and rows[row][column - grid.left :][:1] in ([], [""])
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


def _column(grid: Grid, body: list[Row], at: int) -> tuple[list[Any], Details]:
    cells = [grid.as_typed(row.cells[at]) if at < len(row.cells) else None for row in body]
    details: Details = {}
    if grid.separator:
        # R quotes the text "NA", and writes a bare NA for a missing value.
        if grid.quotes_text and not grid.quotes_na and "NA" in cells:
            details["missing"] = ["NA"]
        return typed(cells, grid.separator), details
    if (layout := grid.layout) and layout.has_formats(grid.left + at):
        codes = [layout.number_format(row.number - 1, grid.left + at) for row in body]
        cells, details = with_formats(cells, codes)
    if layout and grid.left + at in layout.hidden_columns:
        details["hidden"] = True
    return cells, details
