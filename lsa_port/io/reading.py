"""Opens any file, by what it holds."""

import re
from dataclasses import fields
from operator import attrgetter
from typing import Any, Literal

import pandas as pd

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError, collected_warnings, unknown_name
from lsa_port.io.corpora import corpus_from, is_set, kind_of_set, table_from
from lsa_port.io.file_format import Kind
from lsa_port.io.formats import find_format, grid_of, readable_format
from lsa_port.io.kinds import kind_of
from lsa_port.io.matrices.files import matrix_from, space_from
from lsa_port.io.sources import Options, Paths, opened, opened_all
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.reading import SAMPLE_ROWS
from lsa_port.io.tables.workbooks import names_of_sheets
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table import headings
from lsa_port.table.details import as_label
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike
from lsa_port.text.snippets import one_line


def read(path: Paths, **options: Any) -> Corpus | TextMatrix | LSASpace:
    """Open any file by what it holds.

    Parameters
    ----------
    path
        A file, a folder or a pipe, or a list of files that hold texts.
    **options
        Those of `read_corpus`, `read_matrix` and `read_space`: ``text``, ``label``, ``name``,
        ``split``, ``sheet``, ``encoding``, ``header``, ``separator``, ``decimal``,
        ``docs_in_rows`` and ``progress``. One that is ``None`` counts as not given, and one that
        does not apply to the file is refused.

    Returns
    -------
    Corpus or TextMatrix or LSASpace
        As `file_kind` foretells.

    Examples
    --------
    >>> lp.write_matrix(lp.example("ship"), "ship.csv")
    >>> lp.read("ship.csv").shape
    (5, 6)
    """
    given = {option: value for option, value in options.items() if value is not None}
    known = [field.name for field in fields(Options) if field.name != "rows"]
    if unknown := [option for option in given if option not in known]:
        raise unknown_name("option", unknown[0], known)
    with opened_all(path, Options(**given)) as sources:
        if is_set(sources) or (kind := kind_of(sources[0])) in ("texts", "table"):
            return corpus_from(sources)
        return matrix_from(sources[0]) if kind == "matrix" else space_from(sources[0])


def file_kind(
    path: Paths,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    name: str | None = None,
) -> Kind:
    """What a file holds, and so what `read` will make of it.

    Parameters
    ----------
    path
        A file, a folder or a list of them. A pipe is used up by this.
    sheet, encoding, header, separator
        As for `read_corpus`.
    name
        The object in an R workspace.

    Returns
    -------
    str
        "texts" for documents, "table" where there are columns to choose from, "matrix", "space",
        or "saved" for a ``.lsa`` file. Word vectors in a spreadsheet look like any "matrix".
    """
    options = Options(name=name, sheet=sheet, encoding=encoding, header=header, separator=separator)
    with collected_warnings(), opened_all(path, options) as sources:
        return kind_of_set(sources) if is_set(sources) else kind_of(sources[0])


def read_table(
    path: Paths,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    name: str | None = None,
    rows: int | None = None,
) -> pd.DataFrame:
    """The table in a file, or the joined tables of a folder or a list of files.

    Parameters
    ----------
    path
        Anything whose `file_kind` is "table".
    sheet, encoding, header, separator
        As for `read_corpus`.
    name
        The object in an R workspace.
    rows
        How many rows to read. By default, all.

    Returns
    -------
    pandas.DataFrame
        In a text file, a column holds numbers or dates only if each can be written back as it was
        typed, so ``007``, ``3.10`` and ``1,5`` stay text.
    """
    if rows is not None:
        check_count("rows", rows, least=0, called="The number of rows")
    enough = None if rows is None else max(rows, SAMPLE_ROWS)
    options = Options(
        name=name, sheet=sheet, encoding=encoding, header=header, separator=separator, rows=enough
    )
    with opened_all(path, options) as sources:
        return table_from(sources).iloc[:rows]


def sheet_names(path: PathLike) -> list[str]:
    """The sheets of a workbook.

    Parameters
    ----------
    path
        Any file or folder.

    Returns
    -------
    list of str
        In order, with the hidden ones. Empty for anything but a workbook.
    """
    with opened(path, Options()) as source:
        found = source.once(find_format)
        return names_of_sheets(source) if found.read_grid and "sheet" in found.options else []


# GATHERED from io.word_lists: Reads lists of stop words, phrases and vocabulary.


_COMMENT = re.compile(r"(?:^|[ \t])(?:\||#(?=\s|#|$)).*", re.MULTILINE)
_ENTRY = re.compile(r'"([^"\n]*)"|((?:[^,;\t\n"]|(?<=\d),(?=\d))+)')
_HEADINGS = headings.TERM | {"stopword", "stopwords", "stop words", "phrase", "phrases"}


def read_words(path: PathLike, *, encoding: str | None = None) -> list[str]:
    """The words or phrases in a file.

    They stand one on a line, or between commas, semicolons or tabs; ``# `` and ``|`` start a
    comment. In a spreadsheet with a heading such as "word", they are that column.

    Parameters
    ----------
    path
        A text file, CSV, a workbook or a document.
    encoding
        For a file that is not UTF-8, UTF-16 or Windows-1252.

    Returns
    -------
    list of str
        In order, and each once.
    """
    with opened(path, Options(encoding=encoding)) as source:
        found = readable_format(source)
        if found.read_grid and not found.read_text:
            words = _from_grid(grid_of(source))
        elif (text := (found.read_text or attrgetter("text"))(source)).startswith('"x"\n'):
            words = _from_grid(Grid.of_text(text, source.name))
        else:
            entries = _ENTRY.findall(_COMMENT.sub("", text))
            words = [as_label(quoted or bare) for quoted, bare in entries]
    if not any(words):
        raise LsaError(f"There are no words in {source.name!r}.")
    return list(dict.fromkeys(filter(None, map(one_line, words))))


def _from_grid(grid: Grid) -> list[str]:
    rows = [list(map(grid.label, row.cells)) for row in grid.rows()]
    if len(rows) > 1:
        for at, cell in enumerate(rows[0]):
            # R heads a vector "x".
            if headings.is_one_of(cell, _HEADINGS) or (cell == "x" and grid.quotes_text):
                # R's header has no cell above the row names.
                at += len(rows[1]) == len(rows[0]) + 1
                return [cells[at] for cells in rows[1:] if at < len(cells)]
    return [cell for cells in rows for cell in cells]
