"""Reads and writes term-document matrices and spaces, in the formats of other programs."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy import sparse

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress, check_progress
from lsa_port.io.atomic import output_path
from lsa_port.io.formats import format_for, grid_of, output_suffixes
from lsa_port.io.matrices.from_tables import matrix_in
from lsa_port.io.matrices.matrix_market import is_kept, write_matrix_market
from lsa_port.io.matrices.orientation import may_mislead
from lsa_port.io.matrices.word_vectors import (
    space_in_grid,
    space_of_rows,
    write_word2vec,
)
from lsa_port.io.r.writing import write_r_matrix, write_r_space
from lsa_port.io.sources import (
    Options,
    Source,
    inapplicable_error,
    normalize_line_ends,
    open_source,
    suffix_of,
)
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.writing import write_rows
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, as_matrix
from lsa_port.space.lsa_space import LSASpace, word_space
from lsa_port.text.files import PathLike


def read_matrix(
    path: PathLike,
    *,
    docs_in_rows: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    include_hidden: bool | None = None,
    name: str | None = None,
    progress: Progress | None = None,
) -> TextMatrix:
    """The matrix in a CSV, TSV or Matrix Market file, a workbook or an R file.

    It may be terms against documents, either way round, or a long table with a row for each
    term, document and count.

    Parameters
    ----------
    path
        The file.
    docs_in_rows
        Whether the file's rows are documents. By default they are terms, unless the file shows
        otherwise: by a heading such as ``doc_id``, say, or by file names as the names of its rows.
    sheet
        The sheet of a workbook.
    encoding
        That of a text file, where it is not UTF-8, UTF-16 or Windows-1252.
    header
        The number of the row with the names of the columns, from 1, or ``False`` if there is none.
        By default it is found.
    separator
        What stands between the cells of a text file. By default it is found.
    decimal
        "." or ",", for a file whose numbers do not show which is their decimal mark.
    include_hidden
        Whether to read the rows that a workbook hides too.
    name
        The object to read, in an R file that holds several.
    progress
        Called as the rows are read.

    Returns
    -------
    TextMatrix
        Terms × documents.

    Examples
    --------
    >>> with open("counts.csv", "w") as file:
    ...     print("doc_id,ship,boat,wood", "first,1,0,1", "second,0,2,0", sep="\\n", file=file)
    >>> m = lp.read_matrix("counts.csv")
    >>> list(m.terms), list(m.docs)
    (['ship', 'boat', 'wood'], ['first', 'second'])
    """
    options = Options(
        name=name,
        sheet=sheet,
        encoding=encoding,
        header=header,
        separator=separator,
        decimal=decimal,
        include_hidden=include_hidden,
        docs_in_rows=docs_in_rows,
        progress=check_progress(progress),
    )
    with open_source(path, options) as source:
        return matrix_from(source)


def parse_matrix(text: str, *, docs_in_rows: bool | None = None) -> TextMatrix:
    """A matrix that was typed, or copied from a spreadsheet.

    Parameters
    ----------
    text
        A line for each row, with spaces, tabs, commas or semicolons between the cells. The names
        of rows and columns are optional.
    docs_in_rows
        Whether the rows are documents, as for `read_matrix`.

    Returns
    -------
    TextMatrix
        Terms × documents.

    Examples
    --------
    >>> m = lp.parse_matrix("ship 1 0\\nboat 0 2")
    >>> float(m["boat", "d2"])
    2.0
    """
    if not isinstance(text, str):
        raise LsaError(f"Give the matrix as text, not as a {type(text).__name__}.")
    grid = Grid.of_text(normalize_line_ends(text.removeprefix("\ufeff")), "the text")
    return matrix_in(grid, Options(docs_in_rows=docs_in_rows), expects_names=False)


def write_matrix(
    m: MatrixLike,
    path: PathLike,
    *,
    keep: PathLike | Iterable[PathLike] = (),
    progress: Progress | None = None,
) -> None:
    """Write a matrix with its terms in the rows.

    Beside ``x.mtx`` go ``x.terms.txt`` and ``x.docs.txt``. They replace only the lists that were
    written with that ``x.mtx`` and have not changed since. After an error, all files are as before.

    Parameters
    ----------
    m
        Terms × documents.
    path
        Ends in ``.csv``, ``.tsv``, ``.xlsx``, ``.mtx`` or ``.rds``.
    keep
        Files that must not be replaced even so, such as those that ``m`` was made from. A folder
        stands for the lists of names within it.
    progress
        Called as the rows of a table are written.

    Examples
    --------
    >>> lp.write_matrix(lp.example("ship"), "ship.mtx")
    >>> lp.read_matrix("ship.mtx").shape == lp.example("ship").shape
    True
    """
    progress = check_progress(progress)
    target = output_path(path, "a matrix", output_suffixes("matrix")).expanduser()
    paths = [keep] if isinstance(keep, str | os.PathLike) else keep
    kept = [Path(each).expanduser() for each in paths]
    if is_kept(target, list(filter(Path.is_file, kept))):
        raise LsaError(f"{target.name!r} is an input. Choose another name for the matrix.")
    m = as_matrix(m)
    if suffix_of(target) == ".rds":
        write_r_matrix(m, target)
        return
    m.require_finite()
    if suffix_of(target) == ".mtx":
        write_matrix_market(m, target, kept)
    else:
        corner = "term" if may_mislead(m.terms.tolist(), m.docs.tolist()) else ""
        write_rows([corner, *m.docs], _term_rows(m), m.shape[0], target, progress)


def read_space(
    path: PathLike,
    *,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_words: int | None = None,
    progress: Progress | None = None,
) -> LSASpace:
    """An R ``LSAspace``, or word vectors: word2vec, GloVe, or any matrix of terms × dimensions.

    Parameters
    ----------
    path
        The file. word2vec may be text or binary.
    name
        The object to read, in an R file that holds several.
    sheet
        The sheet of a workbook.
    encoding
        That of the words, where it is not UTF-8.
    max_words
        Read only the first so many word vectors. Published files start with the commonest words.
    progress
        Called as the vectors are read.

    Returns
    -------
    LSASpace
        Word vectors make a space without documents, whose ``tk`` they are and whose ``sk`` is 1.

    Examples
    --------
    >>> with open("glove.txt", "w") as file:
    ...     print("ship 0.9 0.1", "boat 0.8 0.2", "tree -0.1 0.9", sep="\\n", file=file)
    >>> list(lp.read_space("glove.txt").neighbors("ship", top=1).index)
    ['boat']
    """
    max_words = check_count("max_words", max_words, also=(None,), called="The number of words")
    progress = check_progress(progress)
    options = Options(name=name, sheet=sheet, encoding=encoding, rows=max_words, progress=progress)
    with open_source(path, options) as source:
        space = space_from(source)
        if max_words is None or len(space.terms) <= max_words:
            return space
        if not space.docs.empty:
            raise inapplicable_error("max_words", source, "a space with documents")
        return word_space(space.terms[:max_words], space.term_coordinates()[:max_words])


def write_space(space: LSASpace, path: PathLike) -> None:
    """Write a space for another program. To keep it for this library, with its recipe, use `save`.

    Parameters
    ----------
    space
        A fitted space, or word vectors.
    path
        With ``.rds``, an ``LSAspace`` for R. With ``.vec`` or ``.txt``, the rows of ``UΣ`` as
        word2vec text.

    Examples
    --------
    >>> lp.write_space(lp.lsa(lp.example("ship"), 2), "ship.vec")
    >>> lp.read_space("ship.vec").k
    2
    """
    target = output_path(path, "a space", output_suffixes("space"))
    if not isinstance(space, LSASpace):
        raise LsaError(f"Expected an LSASpace, not a {type(space).__name__}.")
    if suffix_of(target) == ".rds":
        write_r_space(space, target)
    else:
        write_word2vec(space, target)


def matrix_from(source: Source) -> TextMatrix:
    found = format_for(source, "matrix")
    if found.read_matrix:
        return found.read_matrix(source)
    return matrix_in(grid_of(source), source.options)


def space_from(source: Source) -> LSASpace:
    found = format_for(source, "space")
    if found.read_space:
        return found.read_space(source)
    if found.read_matrix:
        return space_of_rows(found.read_matrix(source), source.name)
    return space_in_grid(grid_of(source), source)


def _term_rows(m: TextMatrix) -> Iterator[list[Any]]:
    """Each term, and then its cells."""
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
