"""Reads and writes a term-document matrix, in the format that the file's name says."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.matrices.matrix_market import read_matrix_market, write_matrix_market
from lsa_port.io.r.files import read_r_matrix
from lsa_port.io.r.writing import write_r_matrix
from lsa_port.io.sources import JSON, R_FILES, refuse_options, suffix_of, with_plain_line_ends
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.writing import TABLE_FORMATS, output_path, write_rows
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.progress import Progress, silent
from lsa_port.text.files import PathLike, existing_path

MATRIX_FORMATS = (*TABLE_FORMATS, ".mtx", ".rds")


def read_matrix(
    path: PathLike,
    *,
    docs_in_rows: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    name: str | None = None,
    progress: Progress = silent,
) -> TextMatrix:
    """The matrix in a CSV, TSV or Matrix Market file, a workbook or an R file.

    The rows are terms, unless ``docs_in_rows``. A long table of term, document and count is
    recognised. ``decimal`` is "." or ",", for a file whose numbers do not show which. ``name``
    picks one of the objects in an R file.
    """
    path = existing_path(path)
    if decimal not in (None, ".", ","):
        raise LsaError(f"The decimal mark is '.' or ',', not {decimal!r}.")
    suffix = suffix_of(path)
    if path.is_dir() or suffix in JSON | {".zip", ".lsa"}:
        raise LsaError(f"{path.name!r} is not a matrix file. Open it with read().")
    if suffix in R_FILES:
        refuse_options(path, "an R file", sheet=sheet, decimal=decimal)
        return read_r_matrix(path, name, docs_in_rows)
    refuse_options(path, "not an R file", name=name)
    if suffix == ".mtx":
        refuse_options(path, "a Matrix Market file", sheet=sheet, decimal=decimal)
        return read_matrix_market(path, docs_in_rows, encoding)
    return matrix_in(Grid.of_file(path, sheet, encoding), docs_in_rows, decimal, progress)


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
