"""Reads a matrix from rows of cells: terms against documents, or one row for each count."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.matrices.cells import CellReader, decimal_mark
from lsa_port.io.matrices.layout import Layout, find_layout, has_row_names, long_columns
from lsa_port.io.naming import distinct_names
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, Row
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import Progress, silent


def matrix_in(
    grid: Grid,
    docs_in_rows: bool = False,
    decimal: str | None = None,
    progress: Progress = silent,
    *,
    expects_names: bool = True,
) -> TextMatrix:
    layout = find_layout(grid)
    if not layout.sample:
        raise LsaError(
            f"{grid.name!r} holds no matrix. It needs a row for each term, with a number for each "
            "document."
        )
    if columns := long_columns(layout):
        term, document, count, is_headed = columns
        if docs_in_rows and not is_headed:
            term, document = document, term
        if not (
            is_headed and any(headings.is_one_of(cell, headings.COUNT) for cell in layout.header)
        ):
            warn(
                f"Read {grid.name!r} as a long table, with terms in column {term + 1}, documents "
                f"in column {document + 1} and their counts in column {count + 1}."
            )
        return _long(grid, layout, (term, document, count), decimal, progress)
    cells, row_names, column_names = _wide(grid, layout, decimal, progress)
    if expects_names and row_names and not column_names:
        warn(
            f"{grid.name!r} seems to have no header, so the row {row_names[0]!r} is read as "
            "numbers. If it is the header, leave its first cell empty."
        )
    if not docs_in_rows and headings.is_one_of(layout.corner, headings.DOCUMENT):
        warn(
            f"The rows of {grid.name!r} are read as terms, though they are headed "
            f"{layout.corner!r}. If they are documents, give the option 'docs_in_rows'."
        )
    return named_matrix(cells, row_names, column_names, docs_in_rows, grid.name)


def named_matrix(
    cells: Any, rows: list[str], columns: list[str], docs_in_rows: bool, file: str
) -> TextMatrix:
    """A matrix whose missing names are numbered, and whose repeated names are told apart."""
    terms, docs, cells = (columns, rows, cells.T) if docs_in_rows else (rows, columns, cells)
    if sparse.issparse(cells) and 2 * cells.nnz >= cells.shape[0] * cells.shape[1]:
        cells = cells.toarray()
    return TextMatrix(
        cells,
        distinct_names(terms, "term", repr(file)) or None,
        distinct_names(docs, "document", repr(file)) or None,
    )


def _wide(
    grid: Grid, layout: Layout, decimal: str | None, progress: Progress
) -> tuple[sparse.csr_array, list[str], list[str]]:
    is_named = has_row_names(grid, layout)
    start, end = layout.left + is_named, layout.right
    if start == end:
        raise LsaError(
            f"{grid.name!r} has one column, and no numbers. For texts, use read_corpus()."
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


def _long(
    grid: Grid,
    layout: Layout,
    columns: tuple[int, int, int],
    decimal: str | None,
    progress: Progress,
) -> TextMatrix:
    term, document, count = columns
    decimal = decimal or decimal_mark(grid, ([row.cells[count]] for row in _body(grid, layout)))
    reader = CellReader(grid, decimal, layout.header[count:] or [str(count + 1)])
    terms: dict[str, int] = {}
    docs: dict[str, int] = {}
    sums: dict[tuple[int, int], float] = {}
    repeats = []
    for number, cells in _body(grid, layout, progress):
        word, name = grid.label(cells[term]), grid.label(cells[document])
        if not (word and name):
            raise LsaError(f"Row {number:,} of {grid.name!r} lacks its term or its document.")
        at = terms.setdefault(word, len(terms)), docs.setdefault(name, len(docs))
        if at in sums:
            repeats.append(f"{word} in {name}")
        sums[at] = sums.get(at, 0) + reader.number(cells[count], number, word)
    reader.report()
    if repeats:
        warn(f"Counts that {grid.name!r} gives more than once were added up: {listed(repeats)}.")
    matrix = sparse.coo_array((list(sums.values()), np.array(list(sums)).T))
    return named_matrix(matrix, list(terms), list(docs), False, grid.name)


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
