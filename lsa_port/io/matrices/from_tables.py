"""Reads a matrix from rows of cells: terms against documents, or one row for each count."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.io.matrices.cells import CellReader, decimal_mark
from lsa_port.io.matrices.layout import Layout, find_layout, has_row_names
from lsa_port.io.matrices.long_tables import LongColumns, long_columns, long_matrix
from lsa_port.io.matrices.orientation import named_matrix, numbers_in_full, rows_are_documents
from lsa_port.io.sources import Options
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, Row, rows_called
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import Progress, silent


def matrix_in(grid: Grid, options: Options, *, expects_names: bool = True) -> TextMatrix:
    layout = find_layout(grid, options.header)
    if not layout.sample:
        raise LsaError(
            f"{grid.name!r} holds no matrix. It needs a row for each term, with a number for each "
            "document."
        )
    if titles := layout.title_rows:
        warn(
            f"Left out {rows_called(titles)} of {grid.name!r}, as a title or notes above the "
            "matrix. If the header is there, give its row as ",
            Setting("header"),
            ".",
        )
    if (sheet := grid.layout) and (sheet.hidden_rows or sheet.hidden_columns):
        warn(f"A matrix is read whole, with the rows and columns that {grid.name!r} hides.")
    if columns := long_columns(layout):
        return _long(grid, layout, columns, options)
    cells, rows, names = _wide(grid, layout, options.decimal, options.progress)
    if expects_names and rows and not names and options.header is None:
        warn(
            f"{grid.name!r} seems to have no header, so the row {rows[0]!r} is read as numbers. "
            "If it is the header, give ",
            Setting("header", layout.above + 1),
            ".",
        )
    heading = layout.corner if rows else ""
    is_turned = rows_are_documents(rows, names, grid.name, options.docs_in_rows, heading)
    return named_matrix(cells, numbers_in_full(rows), numbers_in_full(names), is_turned, grid.name)


def _wide(
    grid: Grid, layout: Layout, decimal: str | None, progress: Progress
) -> tuple[sparse.csr_array, list[str], list[str]]:
    is_named = has_row_names(grid, layout)
    start, end = layout.left + is_named, layout.right
    if start == end:
        raise LsaError(
            f"{grid.name!r} has one column, and no numbers. For texts, use read_corpus()."
        )
    for edge in (start, end - 1) if layout.header and len(layout.sample) > 1 else ():
        if layout.holds_words(edge) and not layout.has_gaps(edge):
            raise LsaError(
                f"The column {layout.header[edge]!r} of {grid.name!r} holds words. Only the first "
                "column of a matrix may: move it there if it names the rows, or else delete it."
            )
    decimal = decimal or decimal_mark(grid, (row.cells[start:end] for row in _body(grid, layout)))
    column_names = layout.header[start:]
    reader = CellReader(grid, decimal, column_names or [str(at + 1) for at in range(start, end)])
    row_names, positions, values = [], [], []
    for number, cells in _body(grid, layout, progress):
        name = grid.label(cells[layout.left]) if is_named else ""
        at, numbers = reader.nonzero(cells[start:end], number, name)
        row_names += [name] * is_named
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


def _long(grid: Grid, layout: Layout, columns: LongColumns, options: Options) -> TextMatrix:
    term, document, count, _ = columns
    numbers = ([row.cells[count]] for row in _body(grid, layout))
    decimal = options.decimal or decimal_mark(grid, numbers)
    reader = CellReader(grid, decimal, layout.header[count:] or [str(count + 1)])
    # Each name recurs, and is kept only once.
    label = lru_cache(maxsize=None, typed=True)(grid.label)
    terms, docs, counts = [], [], []
    for number, cells in _body(grid, layout, options.progress):
        terms.append(label(cells[term]))
        docs.append(label(cells[document]))
        if not (terms[-1] and docs[-1]):
            raise LsaError(f"Row {number:,} of {grid.name!r} lacks its term or its document.")
        counts.append(reader.number(cells[count], number, terms[-1]))
    reader.report()
    return long_matrix(terms, docs, counts, layout, columns, grid.name, options.docs_in_rows)


def _body(grid: Grid, layout: Layout, progress: Progress = silent) -> Iterator[Row]:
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


def _ends_with_total(matrix: Any, names: list[str], file: str) -> bool:
    """Whether the last row is the "Total" of a pivot table. A term would be in lower case."""
    if len(names) < 3 or names[-1].islower() or not headings.is_one_of(names[-1], headings.TOTAL):
        return False
    last = matrix[[-1], :].toarray()[0]
    # Some columns may have been left without a total.
    if is_total := bool(last.any()) and np.allclose(
        2 * last[last != 0], matrix.sum(axis=0)[last != 0]
    ):
        warn(f"Left out {names[-1]!r} in {file!r}, which is the sum of the others.")
    return is_total
