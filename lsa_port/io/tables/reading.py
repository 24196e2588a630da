"""Reads a table with a header: a spreadsheet, a CSV file or JSON Lines."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.sources import Options, Source
from lsa_port.io.tables.column_types import as_series, typed
from lsa_port.io.tables.extra_rows import below_units, ends_with_total
from lsa_port.io.tables.grid import Grid, Row
from lsa_port.io.tables.header import find_header
from lsa_port.io.tables.headings import ROW_NAME
from lsa_port.io.tables.json_lines import json_columns
from lsa_port.memory import require_floats
from lsa_port.progress import Progress, silent
from lsa_port.text.names import made_unique

SAMPLE_ROWS = 100


def read_json(source: Source) -> pd.DataFrame:
    options = source.options
    return Table(json_columns(source.text, source.name, options.rows, options.progress)).to_pandas()


def table_in(grid: Grid, options: Options) -> pd.DataFrame:
    wanted = options.text if isinstance(options.text, str) else None
    return Table.of_grid(grid, options.rows, options.progress, wanted).to_pandas()


@dataclass(frozen=True)
class Table:
    """Columns of values as the file spells them, with ``None`` for a blank."""

    columns: dict[str, list[Any]]
    separator: str | None = None

    @classmethod
    def of_grid(
        cls,
        grid: Grid,
        rows: int | None = None,
        progress: Progress = silent,
        wanted: str | None = None,
    ) -> Table:
        if not (sample := list(islice(grid.rows(), SAMPLE_ROWS))):
            raise LsaError(f"{grid.name!r} is empty.")
        header, above = find_header(grid, sample, wanted)
        above = below_units(grid, header, above, sample)
        body = list(islice(grid.rows(above, progress), rows))
        if grid.separator and body:
            _check_widths(grid, body, len(header or body[0].cells))
        if len(body) > 2 and ends_with_total(body):
            warn(f"Left out row {body.pop().number:,} of {grid.name!r}, which holds totals.")
        used = {at for at, heading in enumerate(header) if heading}
        used.update(at for row in body for at in row.filled)
        require_floats(2 * len(used) * len(body), f"The table in {grid.name!r}", "Split the file.")
        if len(used) == 1 and body:
            # With one column, an empty row is an answer that was left blank.
            by_number = {row.number: row for row in body}
            numbers = range(above + 1, body[-1].number + 1)
            body = [by_number.get(number, Row(number, [])) for number in numbers]
        # R quotes the text "NA", and writes a bare NA for a missing value.
        missing = "NA" if grid.quotes_text and not grid.quotes_na else ""
        values = [
            [
                grid.value(cells[at]) if at < len(cells) and cells[at] != missing else None
                for _, cells in body
            ]
            for at in sorted(used)
        ]
        names = [_heading(header, at, place) for place, at in enumerate(sorted(used), 1)]
        return cls(dict(zip(made_unique(names), values, strict=True)), grid.separator)

    def to_pandas(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                name: as_series(typed(values, self.separator) if self.separator else values)
                for name, values in self.columns.items()
            }
        )


def _heading(header: list[str], at: int, place: int) -> str:
    if at < len(header) and header[at]:
        return header[at]
    return ROW_NAME if header and place == 1 else f"column {place}"


def _check_widths(grid: Grid, body: list[Row], width: int) -> None:
    for row in body:
        if len(row.cells) > width and row.filled[-1] >= width:
            raise LsaError(
                f"Row {row.number:,} of {grid.name!r} has {len(row.cells):,} cells, and the table "
                f"has {width:,} columns. Put quotation marks around a text that holds "
                f"{grid.separator!r}, or give every column a heading."
            )
    if grid.separator == "\t" and (joined := [row.number for row in body if _holds_rows(row)]):
        warn(
            f"In {grid.name!r}, a quotation mark at the start of a text joins several lines into "
            f"one row: {listed(joined)}. If they are rows of their own, remove the mark."
        )
    usual = min(width, max(len(row.cells) for row in body))
    if short := [row.number for row in body if len(row.cells) < usual]:
        warn(
            f"Some rows of {grid.name!r} end early, and their last cells are read as blank: "
            f"{listed(short)}. A text with a line break needs quotation marks around it."
        )


def _holds_rows(row: Row) -> bool:
    """Whether the lines within a cell have just the tabs that rows of this table would have."""
    inner = [cell for cell in row.cells if "\n" in cell and "\t" in cell]
    return any(cell.count("\t") == cell.count("\n") * (len(row.cells) - 1) for cell in inner)
