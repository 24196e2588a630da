"""Reads a matrix from rows of cells: terms against documents, or one row for each count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice, pairwise
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Message, Quoted, Setting, list_items, warn
from lsa_port.core.progress import Progress, silent
from lsa_port.io.matrices.orientation import (
    TERM_HEADINGS,
    are_row_numbers,
    expand_numbers,
    make_named_matrix,
    rows_are_documents,
    sign_of_documents,
)
from lsa_port.io.sources import Options
from lsa_port.io.tables.grid import Grid, Row, describe_rows
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.table import headings
from lsa_port.table.cells import as_text, is_blank, is_gap
from lsa_port.table.headings import is_one_of
from lsa_port.table.numbers import (
    are_mostly_numbers,
    decimal_shown_by,
    is_ambiguous,
    is_number,
    number_in,
)

_MARKS = {".": "point", ",": "comma"}

SAMPLE_ROWS = 60
AXIS_HEADINGS = TERM_HEADINGS | headings.DOCUMENT

_SAMPLE_COLUMNS, _MAX_TITLE_ROWS = 50, 30
_CORNERS = AXIS_HEADINGS | headings.NAME | {headings.ROW_NAME}

# What R's as.data.frame(table(...)) and melt() call the two columns of names.
_UNNAMED_AXES = ["Var1", "Var2"]
_WEIGHTS = frozenset({"tf idf", "tfidf"})
_WORD = re.compile(r"(?<!\S)[^\W\d]")


@dataclass(frozen=True)
class Layout:
    """Where the names and the numbers of a matrix stand among a file's cells."""

    header: list[str]
    """One heading for each cell of a row, or none at all."""
    above: int
    """The number of the last row above the data."""
    left: int
    right: int
    """The first column that is used, and the one after the last."""
    sample: list[list[Any]]
    """Some rows of data."""
    title_rows: tuple[int, ...] = ()
    """The numbers of the rows that were taken for a title or notes."""

    @property
    def corner(self) -> str:
        return self.header[self.left] if self.header else ""

    def cells(self, column: int) -> list[Any]:
        return [cells[column] for cells in self.sample if column < len(cells)]

    def holds_numbers(self, column: int) -> bool:
        return are_mostly_numbers(self.cells(column))

    def holds_words(self, column: int) -> bool:
        return not self.holds_numbers(column) and not all(map(is_blank, self.cells(column)))

    def has_gaps(self, column: int) -> bool:
        return any(map(is_gap, self.cells(column)))


class LongColumns(NamedTuple):
    """The positions of the columns of a table that has a row for each count."""

    term: int
    document: int
    value: int
    is_headed: bool
    """Whether the headings say which is the term and which the document."""


def matrix_in(grid: Grid, options: Options, *, expects_names: bool = True) -> TextMatrix:
    """The matrix in a text file or a sheet. If it ``expects_names``, a missing header is noted."""
    if grid.layout and grid.layout.hidden_rows and not options.include_hidden:
        advice = Setting("include_hidden", True)
        warn(
            "Left out the rows that ", grid.quoted_name, " hides. To read them, give ", advice, "."
        )
        grid = grid.without_hidden_rows()
    layout = _find_layout(grid)
    if not layout.sample:
        raise LsaError(
            f"{grid.name!r} holds no matrix. It needs a row for each term, with a number for each "
            "document."
        )
    file = grid.quoted_name
    if layout.title_rows:
        warn(
            f"Left out {describe_rows(layout.title_rows)} of ",
            file,
            ", as a title or notes above the matrix. If the header is there, give its row as ",
            Setting("header"),
            ".",
        )
    if grid.layout and grid.layout.hidden_columns:
        warn("A matrix is read with the columns that ", file, " hides.")
    columns = long_columns(layout)
    if columns is not None:
        return _read_long(grid, layout, columns, options)
    cells, rows, names = _read_wide(grid, layout, options.decimal, options.progress)
    if expects_names and rows and not names and grid.header is None:
        warn(
            file,
            " seems to have no header, so the row ",
            Quoted(repr(rows[0])),
            " is read as numbers. If it is the header, give ",
            Setting("header", layout.above + 1),
            ".",
        )
    heading = layout.corner if rows else ""
    is_turned = rows_are_documents(rows, names, grid.name, options.docs_in_rows, heading)
    return make_named_matrix(
        cells, expand_numbers(rows), expand_numbers(names), is_turned, grid.name
    )


def holds_matrix(grid: Grid, options: Options) -> bool:
    """Whether these cells are a matrix, and no table of texts with some numbers."""
    try:
        layout = _find_layout(grid)
    except LsaError:
        return False
    columns = range(layout.left, layout.right)[:_SAMPLE_COLUMNS]
    if len(columns) < 2 or not layout.sample:
        return False
    worded = list(filter(layout.holds_words, columns))
    if any(_holds_texts(layout, at, bool(options.docs_in_rows)) for at in worded):
        return False
    if long_columns(layout) or is_one_of(layout.corner, headings.TERM):
        return True
    return set(worded) <= {layout.left} and any(map(layout.holds_numbers, columns[1:]))


def _holds_texts(layout: Layout, column: int, may_name_documents: bool) -> bool:
    """Whether a column of words holds texts, and not the names of terms or documents."""
    heading = layout.header[column] if layout.header else "?"
    if is_one_of(heading, headings.OF_TEXTS):
        return True
    if may_name_documents or not heading or is_one_of(heading, headings.TERM | headings.DOCUMENT):
        return False
    # Most terms are one word, and most answers are more.
    texts = [as_text(cell) for cell in layout.cells(column) if not is_blank(cell)]
    phrases = sum(len(_WORD.findall(text)) > 1 for text in texts)
    return 2 * phrases >= len(texts) or headings.is_question(heading)


def _find_layout(grid: Grid) -> Layout:
    """Find the header, unless the user gave it, and the edges of a matrix."""
    header_row, rows = grid.header, list(islice(grid.rows(), SAMPLE_ROWS))
    if header_row and not (rows and rows[0].number == header_row):
        raise LsaError(
            f"{grid.name!r} has nothing in row {header_row}. Give ",
            Setting("header"),
            " as the number of the header's row, counting from 1.",
        )
    if not rows:
        raise LsaError(f"{grid.name!r} is empty.")
    left = min(row.filled[0] for row in rows)
    # A row with too many cells is a fault of that row, and does not widen the matrix.
    usual = mode([len(row.cells) for row in reversed(rows) if len(row.cells) > 1] or [1])
    right = min(usual, max(row.filled[-1] for row in rows) + 1)
    at = _first_row(grid, rows[:_MAX_TITLE_ROWS], left, right, usual) if header_row is None else 0
    first, body = rows[at], rows[at + 1 :]
    header = list(map(grid.label, first.cells))
    if header_row is not False and _lacks_corner(grid, rows[at:], right, usual, bool(header_row)):
        header.insert(0, "")
    elif header_row is False or not (header_row or _is_header(first.cells[left:right])):
        header, body = [], rows[at:]
    right = max([right, *(at + 1 for at, heading in enumerate(header) if heading)])
    if header:
        header += [""] * (right - len(header))
    left = min(row.filled[0] for row in rows[at:])
    above = first.number if header else first.number - 1
    titles = tuple(row.number for row in rows[:at] if not _names_axis(row))
    layout = Layout(header[:right], above, left, right, [row.cells for row in body], titles)
    return replace(layout, left=left + 1) if _starts_with_row_numbers(layout) else layout


def long_columns(layout: Layout) -> LongColumns | None:
    """The columns of a long table, if this is one."""
    columns = list(range(layout.left, layout.right))
    if len(columns) > 3 and layout.header and not layout.header[columns[0]]:
        del columns[0]
    if len(columns) < 3 or (layout.header and not layout.header[columns[0]]):
        return None
    term, document, count, weight = (
        next((at for at in columns if layout.header and is_one_of(layout.header[at], words)), None)
        for words in (TERM_HEADINGS, headings.DOCUMENT, headings.COUNT, _WEIGHTS)
    )
    count = weight if count is None else count
    if term is not None and count is not None:
        if len(columns) == 3 and document is not None:
            return LongColumns(term, document, count, True)
        # In a wide table, "word" and "n" may be terms. Their cells are then numbers.
        if layout.holds_words(term):
            document = _document_beside(layout, columns, term, count, document)
            if document is not None:
                return LongColumns(term, document, count, True)
    if len(columns) != 3:
        return None
    if [layout.header[at] for at in columns[:2] if layout.header] == _UNNAMED_AXES:
        first, second, value = columns
        if layout.holds_numbers(first) and layout.holds_words(second):
            return LongColumns(second, first, value, False)
        return LongColumns(first, second, value, False)
    numeric = [at for at in columns if layout.holds_numbers(at)]
    worded = [at for at in columns if layout.holds_words(at)]
    if len(numeric) != 1 or len(worded) != 2:
        return None
    if worded[1] not in (term, document) and layout.has_gaps(worded[1]):
        # This is a document of a wide table, whose counts are not all there.
        return None
    if worded[0] == document or worded[1] == term:
        worded.reverse()
    return LongColumns(worded[0], worded[1], numeric[0], term in worded or document in worded)


def long_matrix(
    terms: Sequence[str],
    docs: Sequence[str],
    counts: Any,
    layout: Layout,
    columns: LongColumns,
    file: str,
    docs_in_rows: bool | None,
) -> TextMatrix:
    """The matrix with these counts. Names keep the order in which they first occur."""
    (rows, row_names), (cols, column_names) = _factorize_names(terms), _factorize_names(docs)
    is_turned = not columns.is_headed and bool(
        sign_of_documents(row_names, column_names) if docs_in_rows is None else docs_in_rows
    )
    _report_long_table(layout, columns, is_turned, file)
    is_again = pd.Index(rows * len(column_names) + cols).duplicated()
    if is_again.any():
        repeats = [f"{terms[at]} in {docs[at]}" for at in np.flatnonzero(is_again).tolist()]
        warn(
            "Counts that ",
            Quoted(repr(file)),
            " gives more than once were added up: ",
            Quoted(list_items(repeats)),
            ".",
        )
    cells = sparse.coo_array((np.asarray(counts, np.float64), (rows, cols))).tocsc()
    cells.eliminate_zeros()
    return make_named_matrix(cells, row_names, column_names, is_turned, file)


def _read_wide(
    grid: Grid, layout: Layout, decimal: str | None, progress: Progress
) -> tuple[sparse.csr_array, list[str], list[str]]:
    """The numbers of a matrix as they stand, and the names of its rows and its columns."""
    is_named = _has_row_names(grid, layout)
    start = layout.left + 1 if is_named else layout.left
    end = layout.right
    if start == end:
        raise LsaError(
            f"{grid.name!r} has one column, and no numbers. For texts, use read_corpus()."
        )
    worded = [at for at in (start, end - 1) if layout.holds_words(at) and not layout.has_gaps(at)]
    if worded and layout.header and len(layout.sample) > 1:
        raise LsaError(
            f"The column {layout.header[worded[0]]!r} of {grid.name!r} holds words. Only the first "
            "column of a matrix may: move it there if it names the rows, or else delete it."
        )
    decimal = decimal or _find_decimal_mark(
        grid, (row.cells[start:end] for row in _data_rows(grid, layout))
    )
    column_names = layout.header[start:]
    reader = _CellReader(grid, decimal, column_names or [str(at + 1) for at in range(start, end)])
    row_names, positions, values = [], [], []
    for number, cells in _data_rows(grid, layout, progress):
        name = grid.label(cells[layout.left]) if is_named else ""
        at, numbers = reader.nonzero(cells[start:end], number, name)
        if is_named:
            row_names.append(name)
        positions.append(at)
        values.append(numbers)
    reader.report()
    starts = np.cumsum([0, *map(len, positions)])
    matrix = sparse.csr_array(
        (np.concatenate(values), np.concatenate(positions), starts), (len(values), end - start)
    )
    if _ends_with_total(matrix, row_names, grid.name):
        matrix, row_names = matrix[:-1], row_names[:-1]
    if _ends_with_total(matrix.T, column_names, grid.name):
        matrix, column_names = matrix[:, :-1], column_names[:-1]
    return matrix, row_names, column_names


def _read_long(grid: Grid, layout: Layout, columns: LongColumns, options: Options) -> TextMatrix:
    term, document, count, _ = columns
    numbers = ([row.cells[count]] for row in _data_rows(grid, layout))
    decimal = options.decimal or _find_decimal_mark(grid, numbers)
    reader = _CellReader(grid, decimal, layout.header[count:] or [str(count + 1)])
    # Each name recurs, and is kept only once.
    label = lru_cache(maxsize=None, typed=True)(grid.label)
    terms, docs, counts = [], [], []
    for number, cells in _data_rows(grid, layout, options.progress):
        terms.append(label(cells[term]))
        docs.append(label(cells[document]))
        if not (terms[-1] and docs[-1]):
            raise LsaError(f"Row {number:,} of {grid.name!r} lacks its term or its document.")
        counts.append(reader.number(cells[count], number, terms[-1]))
    reader.report()
    return long_matrix(terms, docs, counts, layout, columns, grid.name, options.docs_in_rows)


def _data_rows(grid: Grid, layout: Layout, progress: Progress = silent) -> Iterator[Row]:
    """The rows below the header. One with too few or too many cells is refused."""
    for row in grid.rows(layout.above, progress):
        count = len(row.cells)
        if count < layout.right or (count > layout.right and row.filled[-1] >= layout.right):
            raise LsaError(
                f"Row {row.number:,} of {grid.name!r}, which starts with "
                f"{grid.label(row.cells[row.filled[0]])[:60]!r}, has "
                f"{min(count, row.filled[-1] + 1):,} cells where the matrix has {layout.right:,} "
                "columns. Give every row a name and one number for each column."
            )
        yield row


def _has_row_names(grid: Grid, layout: Layout) -> bool:
    """Whether the first column names the rows. It may do so with numbers."""
    if layout.header and (not layout.corner or is_one_of(layout.corner, _CORNERS)):
        return True
    numbers = []
    for row in grid.rows(layout.above):
        cell = row.cells[layout.left] if layout.left < len(row.cells) else ""
        if not is_number(cell) and not is_blank(cell):
            return True
        numbers.append(cell)
    if not layout.header or len(numbers) <= 3 or not _are_rising(numbers):
        return False
    warn(
        "The column ",
        Quoted(repr(layout.corner)),
        " of ",
        grid.quoted_name,
        " counts upward, so it is read as the names of the rows. If it holds counts, put a column "
        "of names before it.",
    )
    return True


def _are_rising(cells: list[Any]) -> bool:
    """Whether these are whole numbers that count upward, as the numbers of rows do."""
    numbers = [number_in(cell, ".") or 0.0 for cell in cells]
    return all(after > before and after.is_integer() for before, after in pairwise(numbers))


def _ends_with_total(matrix: Any, names: list[str], file: str) -> bool:
    """Whether the last row is the "Total" of a pivot table. A term would be in lower case."""
    if len(names) < 3 or names[-1].islower() or not is_one_of(names[-1], headings.TOTAL):
        return False
    last = matrix[[-1], :].toarray()[0]
    # Some columns may have been left without a total.
    if not last.any() or not np.allclose(2 * last[last != 0], matrix.sum(axis=0)[last != 0]):
        return False
    warn(
        "Left out ",
        Quoted(repr(names[-1])),
        " in ",
        Quoted(repr(file)),
        ", which is the sum of the others.",
    )
    return True


class _CellReader:
    """Reads rows of numbers. A blank cell is 0, and counted in ``blanks``."""

    def __init__(self, grid: Grid, decimal: str, columns: Sequence[str]) -> None:
        self._grid, self._decimal, self._columns = grid, decimal, columns
        self._other_mark = "," if decimal == "." else "."
        self.blanks = 0

    def nonzero(self, cells: list[Any], row: int, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The positions and values of the cells that are not 0."""
        # Most cells of most files are "0", and comparing takes far less time than converting.
        if self._grid.separator:
            positions = [at for at, cell in enumerate(cells) if cell != "0"]
        else:
            positions = [at for at, cell in enumerate(cells) if cell != 0.0 or cell is False]
        values = self._convert_at_once([cells[at] for at in positions])
        if values is None:
            values = np.array([self.number(cells[at], row, name, at) for at in positions])
        return np.array(positions, np.int32)[values != 0], values[values != 0]

    def number(self, cell: Any, row: int, name: str, at: int = 0) -> float:
        if is_blank(cell):
            self.blanks += 1
            return 0.0
        number = number_in(cell, self._decimal)
        if number is None:
            raise self._no_number(cell, row, name, at)
        return number

    def report(self) -> None:
        if self.blanks:
            name = self._grid.quoted_name
            warn("Empty cells in ", name, f" were read as 0: {self.blanks:,} of them.")

    def _convert_at_once(self, cells: list[Any]) -> np.ndarray | None:
        """The numbers of a usual row, which NumPy converts in one step; or else ``None``."""
        blanks = cells.count("")
        if self._grid.separator:
            joined = "\0".join(cells)
            if self._other_mark in joined or "_" in joined:
                return None
            if "," in joined:
                cells = [cell.replace(",", ".") for cell in cells]
        elif sum(type(cell) in (int, float) for cell in cells) + blanks < len(cells):
            return None
        with suppress(ValueError):
            values = np.array([cell or 0 for cell in cells] if blanks else cells, dtype=np.float64)
            if np.isfinite(values).all():
                self.blanks += blanks
                return values
        return None

    def _no_number(self, cell: Any, row: int, name: str, at: int) -> LsaError:
        problem = (
            f"is no number with a decimal {_MARKS[self._decimal]}, which the others have"
            if is_number(cell)
            else "is no number. Replace it, with 0 if the term does not occur"
        )
        where = f"row {row:,} ({name[:60]!r})" if name else f"row {row:,}"
        return LsaError(
            f"In {self._grid.name!r}, {where}, column {self._columns[at]!r}: "
            f"{as_text(cell)[:60]!r} {problem}."
        )


def _find_decimal_mark(grid: Grid, rows: Iterable[Sequence[Any]]) -> str:
    """The mark that the first unmistakable number in ``rows`` uses.

    Every cell of a matrix is computed with, so where a table's reader would guess, this one asks.
    """
    doubtful = ""
    for cells in rows:
        if not grid.separator and str not in set(map(type, cells)):
            continue
        texts = cells if grid.separator else [cell for cell in cells if isinstance(cell, str)]
        joined = "".join(texts)
        if "." not in joined and "," not in joined:
            continue
        for cell in (cell for cell in texts if "." in cell or "," in cell):
            mark = decimal_shown_by(cell)
            if mark:
                return mark
            if is_ambiguous(cell) and "," not in doubtful:
                doubtful = cell.strip()
    if not doubtful:
        return "."
    whole = doubtful.replace(".", "").replace(",", "")
    if "." in doubtful and (grid.separator == "," or (grid.separator == " " and grid.quotes_text)):
        warn(
            "Read ",
            Quoted(doubtful),
            " in ",
            grid.quoted_name,
            " as a fraction. For ",
            Quoted(whole),
            ", give ",
            Setting("decimal", ","),
            ".",
        )
        return "."
    raise LsaError(
        f"{doubtful} in {grid.name!r} may be a fraction or {whole}. Give the decimal mark as ",
        Setting("decimal", "."),
        " or ",
        Setting("decimal", ","),
        f", or write the number as {doubtful}0 or {whole}.",
    )


def _starts_with_row_numbers(layout: Layout) -> bool:
    """Whether R's write.csv or pandas put its own numbers before a column of names."""
    names = layout.left + 1
    if layout.corner or len(layout.header) <= names + 1 or not layout.sample:
        return False
    numbers = [as_text(cell).strip() for cell in layout.cells(layout.left)]
    return is_one_of(layout.header[names], AXIS_HEADINGS) and (
        are_row_numbers(numbers) or (layout.holds_words(names) and all(map(str.isdecimal, numbers)))
    )


def _first_row(grid: Grid, rows: list[Row], left: int, right: int, usual: int) -> int:
    """Where the matrix starts: at its fullest row of headings, or else at its first wide row."""
    widths = [sum(left < at < right for at in row.filled) for row in rows]
    at = next((at for at, row in enumerate(rows) if _starts_matrix(row, left, right)), 0)
    # A title, or headings that group the columns, may stand right above a header like "term,d1".
    if at + 1 < len(rows) and _has_corner(rows[at + 1], left, right):
        return at if _has_corner(rows[at], left, right) else at + 1
    fullest = widths.index(max(widths))
    is_outdone = _is_header(rows[fullest].cells[left:right])
    if is_outdone and not _lacks_corner(grid, rows[at:], right, usual):
        return max(at, fullest)
    return at


def _has_corner(row: Row, left: int, right: int) -> bool:
    """Whether this is a word such as "term", and then a heading for every column."""
    corner, *rest = row.cells[left:right] or [""]
    are_headings = bool(rest) and not any(is_number(cell) or is_blank(cell) for cell in rest)
    return are_headings and is_one_of(corner, _CORNERS)


def _names_axis(row: Row) -> bool:
    """Whether this is the line "docs" that R prints above the names of the columns."""
    return len(row.filled) == 1 and is_one_of(row.cells[row.filled[0]], AXIS_HEADINGS)


def _starts_matrix(row: Row, left: int, right: int) -> bool:
    """Whether this is the header or a row of numbers, and so no title."""
    filled = row.filled
    if filled == [left] and right - left > 1:
        return len(row.cells) == 1 and right == 2 and len(str(row.cells[0]).split()) == 1
    if len(filled) >= right - left - 1 or 4 * len(filled) >= 3 * (right - left):
        return True
    return are_mostly_numbers(row.cells[left + 1 :][:_SAMPLE_COLUMNS])


def _lacks_corner(
    grid: Grid, rows: list[Row], right: int, usual: int, is_header: bool = False
) -> bool:
    """Whether the first row is R's header, one cell short, and no row with a number missing."""
    cells = rows[0].cells
    is_short = len(cells) == usual - 1 and rows[0].filled[-1] == right - 2
    if grid.separator is None or len(rows) < 2 or not is_short:
        return False
    if all(map(is_number, cells)):
        return is_header or not is_number(rows[1].cells[0])
    is_data = len(cells) > 1 and all(map(is_number, cells[1:]))
    return not is_blank(cells[0]) and (is_header or not is_data)


def _is_header(cells: list[Any]) -> bool:
    if len(cells) == 1:
        return not is_number(cells[0])
    corner, *rest = cells
    if len(cells) == 3 and not is_number(rest[0]) and is_number(rest[1]):
        # This may be the first row of a long table.
        return is_blank(corner) or is_one_of(corner, _CORNERS)
    if is_blank(corner) or is_one_of(corner, _CORNERS):
        return True
    numbers = sum(map(is_number, rest))
    words = sum(not is_blank(cell) for cell in rest) - numbers
    return words > 0 and (words >= numbers or words > 1)


def _document_beside(
    layout: Layout, columns: list[int], term: int, count: int, headed: int | None
) -> int | None:
    """The column so headed, or else the only one that can name documents, such as "book"."""
    if headed is not None:
        return headed
    others = [at for at in columns if at not in (term, count)]
    # dplyr's count() puts the columns that it groups by before its counts.
    keys = [at for at in others if at < count and not is_one_of(layout.header[at], headings.COUNT)]
    if len(keys) != 1:
        return None
    [key] = keys
    # Between the terms and a document that is called "n", numbers are another document's counts.
    is_key = key < term or len(columns) == 3 or layout.holds_words(key)
    return key if is_key else None


def _factorize_names(names: Sequence[str]) -> tuple[np.ndarray, Sequence[str | None]]:
    codes: dict[str, int] = {}
    positions = np.array([codes.setdefault(name, len(codes)) for name in names], np.int64)
    return positions, expand_numbers(list(codes))


def _report_long_table(layout: Layout, columns: LongColumns, is_turned: bool, file: str) -> None:
    """Say how a long table was read, unless its headings leave no doubt."""
    header = layout.header
    unused = [header[at] for at in range(len(header)) if header[at] and at not in columns[:3]]
    term, document, value = (
        Quoted(repr(header[at])) if header else f"column {at + 1}" for at in columns[:3]
    )
    is_plain = columns.is_headed and not unused
    if is_plain and (
        is_one_of(header[columns.value], headings.COUNT)
        and is_one_of(header[columns.term], TERM_HEADINGS)
        and is_one_of(header[columns.document], headings.DOCUMENT)
    ):
        return
    if is_turned:
        term, document = document, term
    sentences = [
        Message("Read ", Quoted(repr(file)), " as a long table, with terms in ", term),
        Message(", documents in ", document, " and their counts in ", value, "."),
    ]
    if unused:
        sentences.append(Message(" Not used: ", Quoted(list_items(unused)), "."))
    if not columns.is_headed:
        swap = Setting("docs_in_rows", not is_turned)
        sentences.append(Message(" To swap terms and documents, give ", swap, "."))
    warn(*sentences)
