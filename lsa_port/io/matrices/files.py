"""Reads and writes a term-document matrix, in the format that the file's name says."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError
from lsa_port.io.formats import format_for, grid_of, output_suffixes
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.matrices.matrix_market import write_matrix_market
from lsa_port.io.r.writing import write_r_matrix
from lsa_port.io.sources import Options, Source, opened, suffix_of, with_plain_line_ends
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.writing import output_path, write_rows
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.progress import Progress, silent
from lsa_port.text.files import PathLike

MATRIX_FORMATS = output_suffixes("matrix")


def read_matrix(
    path: PathLike,
    *,
    docs_in_rows: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    name: str | None = None,
    progress: Progress = silent,
) -> TextMatrix:
    """The matrix in a CSV, TSV or Matrix Market file, a workbook or an R file.

    The rows are terms, unless ``docs_in_rows``. A long table of term, document and count is
    recognised. ``decimal`` is "." or ",", for a file whose numbers do not show which. ``name``
    picks one of the objects in an R file.
    """
    options = Options(
        name=name,
        sheet=sheet,
        encoding=encoding,
        header=header,
        separator=separator,
        decimal=decimal,
        docs_in_rows=docs_in_rows,
        progress=progress,
    )
    with opened(path, options) as source:
        return matrix_from(source)


def matrix_from(source: Source) -> TextMatrix:
    found, options = format_for(source, "matrix"), source.options
    if options.decimal not in (None, ".", ","):
        raise LsaError(f"The decimal mark is '.' or ',', not {options.decimal!r}.")
    if found.read_matrix:
        return found.read_matrix(source)
    return matrix_in(grid_of(source), options.docs_in_rows, options.decimal, options.progress)


def parse_matrix(text: str, *, docs_in_rows: bool = False) -> TextMatrix:
    """A matrix that was typed, or copied from a spreadsheet. Names are optional."""
    if not isinstance(text, str):
        raise LsaError(f"Give the matrix as text, not as a {type(text).__name__}.")
    grid = Grid.of_text(with_plain_line_ends(text.removeprefix("\ufeff")), "the text")
    return matrix_in(grid, docs_in_rows, expects_names=False)


def write_matrix(m: MatrixLike, path: PathLike, *, progress: Progress = silent) -> None:
    """Write ``m`` as ``.csv``, ``.tsv``, ``.xlsx``, ``.mtx`` or ``.rds``, with terms in the rows.

    Beside ``x.mtx`` go ``x.terms.txt`` and ``x.docs.txt``.
    """
    target = output_path(path, "a matrix", MATRIX_FORMATS)
    m = as_matrix(m)
    if suffix_of(target) == ".rds":
        write_r_matrix(m, target)
        return
    m.require_finite()
    if suffix_of(target) == ".mtx":
        write_matrix_market(m, target)
    else:
        write_rows(["", *m.docs], _rows(m), m.shape[0], target, progress)


def _rows(m: TextMatrix) -> Iterator[list[Any]]:
    cells = sparse.csr_array(m.cells) if sparse.issparse(m.cells) else m.cells
    for at, term in enumerate(m.terms):
        if isinstance(cells, np.ndarray):
            columns, values = range(m.shape[1]), cells[at]
        else:
            span = slice(*cells.indptr[at : at + 2])
            columns, values = cells.indices[span].tolist(), cells.data[span]
        row = [term] + [0] * m.shape[1]
        for column, value in zip(columns, values.tolist(), strict=True):
            row[column + 1] = value
        yield row
