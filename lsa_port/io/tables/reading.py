"""Makes a table of rows of cells. No cell changes, and each row that is left out is reported."""

import datetime
import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, zip_longest
from operator import length_hint
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, listed, warn
from lsa_port.core.memory import require_floats
from lsa_port.io.sources import Options
from lsa_port.io.tables.grid import Grid, Row, SheetLayout, cell_name, rows_called
from lsa_port.io.tables.headers import (
    Header,
    exported_header,
    find_header,
    is_total,
    starts_with_units,
)
from lsa_port.table import headings
from lsa_port.table.cells import is_prose
from lsa_port.table.details import Details, as_label, as_text, is_blank, table_of, with_formats
from lsa_port.table.headings import ROW_NAME
from lsa_port.table.numbers import is_ambiguous
from lsa_port.table.storage import (
    Column,
    Store,
    StoredCells,
    concatenated,
    has_doubled,
    in_batches,
    taken,
)
from lsa_port.text.corpus import made_unique

# GATHERED from io.tables.column_types: Finds the numbers and dates in a column of a text file,
# where they go back as they were typed.


# A spreadsheet keeps 15 digits of a whole number.
_READERS: dict[re.Pattern[str], Callable[[str], Any]] = {
    re.compile(r"-?[0-9]{1,15}"): int,
    re.compile(r"-?[0-9]{1,15}(\.[0-9]+(e-[0-9]+)?|e-[0-9]+)"): float,
    re.compile(r"\d{4}-\d\d-\d\d"): datetime.date.fromisoformat,
    re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"): datetime.datetime.fromisoformat,
}
_DIGIT = re.compile(r"\d")


def typed(cells: Sequence[str | None], separator: str) -> Sequence[Any]:
    """``cells`` as numbers or dates, if most are and every cell with a digit keeps its spelling."""
    values = {}
    # A text on disk is too long for a number, and searching it for digits is slow.
    held = cells.holders if isinstance(cells, StoredCells) else cells
    for cell in dict.fromkeys(held):
        if isinstance(cell, str) and _DIGIT.search(cell):
            if (value := _value(cell)) is None:
                return cells
            values[cell] = value
    # Only between commas is 1.234 surely a fraction.
    fractions = [cell for cell in values if "." in cell]
    if separator != "," and fractions and all(map(is_ambiguous, fractions)):
        return cells
    if 2 * sum(cell in values for cell in held) < sum(cell is not None for cell in held):
        return cells
    if held is not cells and any(
        cell and cell not in values and _DIGIT.search(cell) for cell in cells
    ):
        return cells
    return [cell and values.get(cell, cell) for cell in cells]


def _value(cell: str) -> Any:
    for pattern, read in _READERS.items():
        if pattern.fullmatch(cell):
            try:
                return value if as_text(value := read(cell)) == cell else None
            except ValueError:
                return None
    return None


# GATHERED from io.tables.body: The rows below a table's header, turned into columns a batch at a
# time.


_FIRST_ROWS = 100
# As many cells again may come before the next check, and each is an object.
_FLOATS_PER_CELL = 8
_CELL_LENGTH = 16


class Body:
    """It remembers, as they were read, only the rows that may turn out to be no data."""

    def __init__(self, grid: Grid, rows: Iterable[Row], headings: list[str], store: Store) -> None:
        self.used = {at for at, heading in enumerate(headings) if heading.strip()}
        """The columns that have a heading or a filled cell."""
        self.repeats: list[int] = []
        """The numbers of the rows that repeat the headings. The next two leave those out."""
        self.first: list[Row] = []
        self.last: Row | None = None
        numbers, columns, size = array("q"), dict[int, Column](), 0
        for batch in in_batches(rows, _length):
            self.repeats += [row.number for row in batch if row.cells == headings]
            if data := [row for row in batch if row.cells != headings]:
                self.first += data[: _FIRST_ROWS - len(self.first)]
                self.last = data[-1]
            for at, cells in enumerate(zip_longest(*(row.cells for row in batch), fillvalue="")):
                if cells.count("") == len(cells):
                    continue
                if at not in self.used and not all(map(is_blank, cells)):
                    self.used.add(at)
                column = columns.setdefault(at, Column(store))
                column.pad(len(numbers))
                column.extend(grid.all_as_typed(cells))
            numbers.extend([row.number for row in batch])
            size, before = len(columns) * len(numbers), size
            if has_doubled(before, size):
                require_floats(
                    _FLOATS_PER_CELL * size, f"The table in {grid.name!r}", "Split the file."
                )
        self._read = np.array(numbers, np.int64)
        self._columns = {at: columns.pop(at).cells() for at in list(columns)}
        self.numbers = self._read
        """The rows that `column` gives. One that was not read is empty."""

    def leave_out(self, numbers: list[int]) -> None:
        self.numbers = self.numbers[~np.isin(self.numbers, numbers)]

    def column(self, at: int) -> Sequence[Any]:
        cells = self._columns.get(at, [])
        if self.numbers is self._read and len(cells) == len(self._read):
            return cells
        places = np.searchsorted(self._read, self.numbers)
        places[~np.isin(self.numbers, self._read[: len(cells)])] = len(cells)
        return taken(concatenated([cells, [None]]), places)


def _length(row: Row) -> int:
    return sum(map(length_hint, row.cells), _CELL_LENGTH * len(row.cells))


# GATHERED from io.tables.delimited.row_widths: Deals with the rows of a text file that have more
# or fewer cells than its header.


_SAMPLE_ROWS = 200


def fitted_rows(
    grid: Grid, body: Iterable[Row], header: list[str], wanted: Collection[str]
) -> Iterator[Row]:
    """``body`` with each text rejoined that fell apart at its commas. Every odd row is named."""
    width, widest, first_length = len(header), 0, 0
    sample: list[Row] = []
    rejoined, long, short, short_lengths = (array("q") for _ in range(4))
    faulty: dict[str, list[int]] = {}
    for row in body:
        if (length := len(row.cells)) > widest:
            width, widest = width or length, length
        if length < width:
            short.append(row.number)
            short_lengths.append(length)
        elif length > width and row.filled[-1] >= width:
            if len(cells := _rejoined(row.cells, grid.separator or "")) == width:
                rejoined.append((row := Row(row.number, cells)).number)
            else:
                long.append(row.number)
                first_length = first_length or length
        if row.number in grid.faults:
            faulty.setdefault(grid.faults[row.number], []).append(row.number)
        if len(sample) < _SAMPLE_ROWS:
            sample.append(row)
        yield row
    if long and _needs_last_column(header, sample, wanted):
        raise LsaError(
            f"Row {long[0]:,} of {grid.name!r} has {first_length:,} cells, and the "
            f"table has {width:,} columns. Put quotation marks around a text that holds "
            f"{grid.separator!r}, give every column a heading, or give ",
            Setting("separator"),
            ".",
        )
    early = [at for at, length in zip(short, short_lengths, strict=True) if length < widest]
    for numbers, what in (
        *((faulty.get(each), each) for each in dict.fromkeys(grid.faults.values())),
        (rejoined, f"a text holds {grid.separator!r} without quotation marks, and was rejoined"),
        (long, "there are more cells than headings. They are kept in order, in further columns"),
        (early, "the cells end early, and the last ones are read as blank"),
    ):
        if numbers:
            warn(f"In {rows_called(numbers)} of {grid.name!r}, {what}.")


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """In prose, a space follows a comma."""
    joined = [[cells[0]]]
    for cell in cells[1:]:
        if cell.startswith(" "):
            joined[-1].append(cell)
        else:
            joined.append([cell])
    return [separator.join(parts) for parts in joined]


def _needs_last_column(header: list[str], body: list[Row], wanted: Collection[str]) -> bool:
    """A cell too many shifts or cuts the last column, which must not be one that is read."""
    if len(header) < 3 or headings.is_one_of(header[-1], headings.KNOWN):
        return True
    cells = [row.cells[len(header) - 1] for row in body if len(row.cells) == len(header)]
    return headings.folded(header[-1]) in map(headings.folded, wanted) or is_prose(cells)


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
