"""Makes a table of rows of cells. No cell changes, and each row that is left out is reported."""

import datetime
import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, zip_longest
from operator import length_hint
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, Setting, format_count, list_items, warn
from lsa_port.io.limits import require_table_memory
from lsa_port.io.sources import Options
from lsa_port.io.tables.grid import Grid, Row, SheetLayout, cell_name, describe_rows
from lsa_port.io.tables.headers import (
    Header,
    find_exported_header,
    find_header,
    is_total,
    starts_with_units,
)
from lsa_port.table import headings
from lsa_port.table.cells import as_label, as_text, is_blank, is_prose
from lsa_port.table.details import Details, build_table, with_formats
from lsa_port.table.headings import ROW_NAME
from lsa_port.table.hidden import set_rows_aside
from lsa_port.table.numbers import (
    are_mostly_numbers,
    find_decimal_mark,
    is_ambiguous,
    number_in,
    without_unit,
)
from lsa_port.table.storage import (
    ColumnBuilder,
    Store,
    concatenate_cells,
    has_doubled,
    in_batches,
    stored_sizes,
    take_cells,
    without_stored,
)
from lsa_port.text.corpus import make_unique

SAMPLE_ROWS = 100
"""The header is looked for in this many rows."""

_HIDDEN_ROW = "hidden row"
_FIRST_ROWS = 100
_ROWS_TO_TELL_PROSE = 200
# As many cells again may come before the next check of memory, and each is an object.
_FLOATS_PER_CELL = 8
_CELL_LENGTH = 16
# A spreadsheet keeps 15 digits of a whole number.
_READERS: dict[re.Pattern[str], Callable[[str], Any]] = {
    re.compile(r"-?[0-9]{1,15}"): int,
    re.compile(r"-?[0-9]{1,15}(\.[0-9]+(e-[0-9]+)?|e-[0-9]+)"): float,
    re.compile(r"\d{4}-\d\d-\d\d"): datetime.date.fromisoformat,
    re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"): datetime.datetime.fromisoformat,
}
_DIGIT = re.compile(r"\d")


def table_in(grid: Grid, options: Options, store: Store) -> pd.DataFrame:
    """The table in the rows of a text file or a sheet. Long texts go to the ``store``."""
    header, above = _read_header(grid, options)
    hidden = grid.layout.hidden_rows if grid.layout else set()
    enough = None if options.rows is None else options.rows + len(hidden)
    rows: Iterable[Row] = islice(grid.rows(above, options.progress), enough)
    if grid.separator:
        others = [each for each in (options.label, options.name) if isinstance(each, str)]
        rows = _fit_rows(grid, rows, header.headings, [*options.texts, *others])
    body = _Body(grid, rows, header.headings, store)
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
        columns[name], details[name] = _read_column(grid, body, at, options.decimal)
        if at < len(header.details):
            details[name] |= header.details[at]
        typed_heading = header.headings[at] if at < len(header.headings) else ""
        if header.headings and typed_heading != name:
            details[name]["heading"] = typed_heading
    for name in _columns_with_thousands(grid, columns, options.decimal):
        details[name]["decimal"] = ","
    is_hidden = np.isin(body.numbers - 1, list(hidden))
    if is_hidden.any():
        _report_hidden_rows(grid, body.numbers[is_hidden].tolist(), len(is_hidden), options)
        name = make_unique([*columns, _HIDDEN_ROW])[-1]
        columns[name], details[name] = is_hidden.tolist(), {"hides_rows": True}
        if options.include_hidden:
            details[name]["is_asked_for"] = True

    table = build_table(columns, details)
    roles = {"text": header.text, "label": header.label}
    known = {role: names[at] for role, at in roles.items() if at is not None and at in names}
    if known:
        table.attrs["columns"] = known
    return table if options.include_hidden else set_rows_aside(table, is_hidden)


class _Body:
    """The rows below a header, turned into columns a batch at a time.

    Only the rows that may turn out to be no data are also remembered as they were read.
    """

    def __init__(self, grid: Grid, rows: Iterable[Row], headings: list[str], store: Store) -> None:
        self.used = {at for at, heading in enumerate(headings) if heading.strip()}
        """The columns that have a heading or a filled cell."""
        self.repeats: list[int] = []
        """The numbers of the rows that repeat the headings. The next two leave those out."""
        self.first: list[Row] = []
        self.last: Row | None = None
        numbers, columns, size = array("q"), dict[int, ColumnBuilder](), 0
        for batch in in_batches(rows, _row_length):
            self.repeats += [row.number for row in batch if row.cells == headings]
            data = [row for row in batch if row.cells != headings]
            if data:
                self.first += data[: _FIRST_ROWS - len(self.first)]
                self.last = data[-1]
            for at, cells in enumerate(zip_longest(*(row.cells for row in batch), fillvalue="")):
                if cells.count("") == len(cells):
                    continue
                if at not in self.used and not all(map(is_blank, cells)):
                    self.used.add(at)
                column = columns.setdefault(at, ColumnBuilder(store))
                column.pad(len(numbers))
                column.extend(grid.all_as_typed(cells))
            numbers.extend([row.number for row in batch])
            size, before = len(columns) * len(numbers), size
            if has_doubled(before, size):
                require_table_memory(_FLOATS_PER_CELL * size, grid.name)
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
        return take_cells(concatenate_cells([cells, [None]]), places)


def _row_length(row: Row) -> int:
    return sum(map(length_hint, row.cells), _CELL_LENGTH * len(row.cells))


def _read_header(grid: Grid, options: Options) -> tuple[Header, int]:
    """The header, which may have no headings, and the number of the last row above the data."""
    sample = list(islice(grid.rows(), SAMPLE_ROWS))
    if not sample:
        where = f" from row {grid.header:,} on" if grid.header else ""
        raise LsaError(f"{grid.name!r} is empty{where}.", setting="header" if where else None)
    at, is_header = 0, grid.header is not False
    if not (is_header and find_exported_header(grid, sample)):
        at, is_header = find_header(grid, sample, options.texts)
    if at:
        _report_left_out(grid, [row.number for row in sample[:at]], sample[0], "above the table")
    first, below = sample[at], sample[at + 1 :]
    if not is_header:
        return Header([]), first.number - 1
    header = find_exported_header(grid, sample[at:])
    if header:
        rows = [row.number for row in sample[at : at + header.more_rows + 1]]
        warn(f"Read {describe_rows(rows)} of ", grid.quoted_name, f" as its {header.maker} header.")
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


def _fit_rows(
    grid: Grid, body: Iterable[Row], header: list[str], wanted: Collection[str]
) -> Iterator[Row]:
    """``body`` with each text rejoined that fell apart at its commas. Every odd row is named."""
    width, widest, first_length = len(header), 0, 0
    sample: list[Row] = []
    rejoined, long, short, short_lengths = (array("q") for _ in range(4))
    faulty: dict[str, list[int]] = {}
    for row in body:
        length = len(row.cells)
        if length > widest:
            width, widest = width or length, length
        if length < width:
            short.append(row.number)
            short_lengths.append(length)
        elif length > width and row.filled[-1] >= width:
            cells = _rejoin_prose(row.cells, grid.separator or "")
            if len(cells) == width:
                row = Row(row.number, cells)
                rejoined.append(row.number)
            else:
                long.append(row.number)
                first_length = first_length or length
        if row.number in grid.faults:
            faulty.setdefault(grid.faults[row.number], []).append(row.number)
        if len(sample) < _ROWS_TO_TELL_PROSE:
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
    odd_rows: dict[str, Sequence[int]] = {
        **faulty,
        f"a text holds {grid.separator!r} without quotation marks, and was rejoined": rejoined,
        "there are more cells than headings. They are kept in order, in further columns": long,
        "the cells end early, and the last ones are read as blank": early,
    }
    for what, numbers in odd_rows.items():
        if numbers:
            warn(f"In {describe_rows(numbers)} of ", grid.quoted_name, f", {what}.")


def _rejoin_prose(cells: list[str], separator: str) -> list[str]:
    """Join each cell that starts with a space to the one before: in prose, one follows a comma."""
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
    return headings.fold_text(header[-1]) in map(headings.fold_text, wanted) or is_prose(cells)


def _leave_out_extra_rows(grid: Grid, header: Header, body: _Body, above: int) -> None:
    def leave_out(numbers: list[int], first: Row, why: str) -> None:
        _report_left_out(grid, numbers, first, why)
        body.leave_out(numbers)

    every = np.arange(above + 1, body.numbers[-1])
    empty = every[~np.isin(every, body.numbers)].tolist()
    if empty:
        warn(
            f"Left out {describe_rows(empty)} of ", grid.quoted_name, ", with nothing in any cell."
        )
    if grid.header is not None or not header.headings:
        return
    if body.repeats:
        leave_out(body.repeats, Row(above, header.headings), "repeating the header")
    if body.first and starts_with_units(grid, body.first):
        leave_out([body.first[0].number], body.first[0], "with units")
    last = body.last
    if last and len(body.numbers) > 2 and is_total(last, lambda at: body.column(at)[:-1]):
        leave_out([last.number], last, "with totals")


def _report_left_out(grid: Grid, numbers: list[int], first: Row, why: str) -> None:
    # A warning may be seen by others, so it shows nothing that the sheet hides.
    layout = grid.layout or SheetLayout()
    shown = [] if first.number - 1 in layout.hidden_rows else first.filled
    cells = [
        grid.label(first.cells[at])[:60]
        for at in shown
        if grid.left + at not in layout.hidden_columns
    ]
    warn(
        f"Left out {describe_rows(numbers)} of ",
        grid.quoted_name,
        f", {why}: ",
        Quoted(list_items(cells, 3)) if cells else "hidden",
        ". To read every row below the header, give its number as ",
        Setting("header"),
        ".",
    )


def _report_hidden_rows(grid: Grid, numbers: list[int], rows: int, options: Options) -> None:
    count, name = format_count(len(numbers), "row"), grid.quoted_name
    advice = Setting("include_hidden", True)
    if options.include_hidden:
        warn(f"Also read {count} that ", name, f" hides, as was asked: {describe_rows(numbers)}.")
    elif len(numbers) == rows:
        raise LsaError(f"All rows of {grid.name!r} are hidden. To read them, give ", advice, ".")
    else:
        warn(
            f"Left out {count} that ",
            name,
            f" hides, by hand or by a filter: {describe_rows(numbers)}. Hidden rows stay hidden in "
            "an exported workbook. To analyse them too, give ",
            advice,
            ".",
        )


def _report_unsaved_formulas(grid: Grid, body: _Body, filled: np.ndarray) -> None:
    if not grid.layout or not grid.layout.formulas:
        return
    read = set(filled.tolist())
    rows = {number - 1: at for at, number in enumerate(body.numbers.tolist()) if number in read}
    columns = cache(body.column)
    unknown = [
        cell_name(row, column)
        for row, column in sorted(grid.layout.formulas)
        if row in rows and columns(column - grid.left)[rows[row]] is None
    ]
    if unknown:
        warn(
            "Formulas in ",
            grid.quoted_name,
            f" have no saved result, and are read as blank: {list_items(unknown)}. "
            "Open the file in a spreadsheet and save it again.",
        )


def _column_names(headings: list[str], used: list[int]) -> dict[int, str]:
    """A name of its own for each of the ``used`` columns, even if it has no heading."""
    names = []
    for place, at in enumerate(used, 1):
        heading = as_label(headings[at]) if at < len(headings) else ""
        default = ROW_NAME if headings and place == 1 else f"column {place}"
        names.append(heading or default)
    return dict(zip(used, make_unique(names), strict=True))


def _read_column(
    grid: Grid, body: _Body, at: int, decimal: str | None
) -> tuple[Sequence[Any], Details]:
    cells = body.column(at)
    details: Details = {}
    if grid.separator:
        # R quotes the text "NA", and writes a bare NA for a missing value.
        if grid.quotes_text and "NA" in cells and not grid.quotes_na():
            details["missing"] = ["NA"]
        has_points = decimal == "." or (decimal is None and grid.separator == ",")
        return _convert_cells(cells, has_points), details
    layout = grid.layout
    if layout and layout.has_formats(grid.left + at):
        codes = [layout.number_format(row - 1, grid.left + at) for row in body.numbers.tolist()]
        cells, details = with_formats(cells, codes)
    if layout and grid.left + at in layout.hidden_columns:
        details["hidden"] = True
    return cells, details


def _convert_cells(cells: Sequence[str | None], has_points: bool) -> Sequence[Any]:
    """``cells`` as numbers or dates, if most are and each can be written again as it was typed.

    This only chooses how they are kept. What they mean is for `Table` to say. Unless the file is
    known to have decimal points, a column that is all like 1.234 stays text.
    """
    # A text on disk is too long for a number, and searching it for digits is slow.
    short = without_stored(cells)
    values = {}
    for cell in dict.fromkeys(short):
        if cell and _DIGIT.search(cell):
            values[cell] = _convert_cell(cell)
            if values[cell] is None:
                return cells
    fractions = [cell for cell in values if "." in cell]
    if not has_points and fractions and all(map(is_ambiguous, fractions)):
        return cells
    long = take_cells(cells, np.flatnonzero(stored_sizes(cells)))
    filled = len(long) + sum(cell is not None for cell in short)
    if 2 * sum(cell in values for cell in short) < filled or any(map(_DIGIT.search, long)):
        return cells
    return [cell and values.get(cell, cell) for cell in cells]


def _convert_cell(cell: str) -> Any:
    """The number or the date that is written just so, or ``None``."""
    for pattern, read in _READERS.items():
        if pattern.fullmatch(cell):
            try:
                value = read(cell)
            except ValueError:
                return None
            return value if as_text(value) == cell else None
    return None


def _columns_with_thousands(
    grid: Grid, columns: Mapping[str, Sequence[Any]], decimal: str | None
) -> list[str]:
    """The columns whose numbers do not show their decimal mark, if the file's is a comma.

    Unless the user gave that ``decimal`` mark, the numbers of the other columns show it. If they
    do not, semicolons do, which a spreadsheet puts between cells where commas are in numbers.
    """
    if decimal == "." or (decimal is None and grid.separator == ","):
        return []
    marks, doubtful = [], {}
    for name, cells in columns.items():
        # The numbers of a sheet were not typed with any mark.
        numbers = numbers_with_marks(cells, only_texts=grid.separator is None)
        marks.append(find_decimal_mark(numbers))
        if marks[-1] is None and any(map(is_ambiguous, numbers)):
            doubtful[name] = next(filter(is_ambiguous, numbers))
    if not doubtful or decimal == "," or marks.count(",") > marks.count("."):
        return list(doubtful)
    if marks.count(",") < marks.count(".") or grid.separator != ";":
        return []
    name, example = next(iter(doubtful.items()))
    warn(
        "Took the comma for the decimal mark of ",
        grid.quoted_name,
        ", as is usual between semicolons: ",
        Quoted(f"{example} in {name!r} is {as_text(number_in(example, ','))}"),
        ". If it is the point, give ",
        Setting("decimal", "."),
        ".",
    )
    return list(doubtful)


def numbers_with_marks(cells: Sequence[Any], only_texts: bool = False) -> list[str]:
    """The different cells with a point or a comma, if the column starts as one of numbers."""
    types = (str,) if only_texts else (str, int, float)
    typed = [cell for cell in without_stored(cells) if type(cell) in types]
    if not are_mostly_numbers(without_unit(as_label(cell)) for cell in typed[:SAMPLE_ROWS]):
        return []
    texts = (without_unit(as_label(cell)) for cell in dict.fromkeys(typed))
    return [text for text in texts if "." in text or "," in text]
