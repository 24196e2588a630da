"""Opens any file by what it holds, and reads plain tables and lists of words."""

import re
from typing import Any, Literal, TypedDict, Unpack

import pandas as pd

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError, collected_warnings, unknown_name
from lsa_port.core.progress import Progress, check_progress
from lsa_port.io.corpora import corpus_from, is_set, kind_of_set, table_from
from lsa_port.io.formats import find_format, grid_of, kind_of, readable_format
from lsa_port.io.matrices.files import matrix_from, space_from
from lsa_port.io.sources import Kind, Options, Paths, open_source, open_sources
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.reading import SAMPLE_ROWS
from lsa_port.io.tables.workbooks import read_sheet_names
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table import headings
from lsa_port.table.cells import as_label
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike
from lsa_port.text.passages import one_line

_COMMENT = re.compile(r"(?:^|[ \t])(?:\||#(?=\s|#|$)).*", re.MULTILINE)
_ENTRY = re.compile(r'"([^"\n]*)"|((?:[^,;\t\n"]|(?<=\d),(?=\d))+)')
_HEADINGS = headings.TERM | {"stopword", "stopwords", "stop words", "phrase", "phrases"}


class ReadOptions(TypedDict, total=False):
    """The keywords of `read`."""

    text: str | list[str] | None
    label: str | Literal[False] | None
    name: str | Literal[False] | None
    split: str | None
    sheet: str | None
    encoding: str | None
    header: int | Literal[False] | None
    separator: str | None
    decimal: str | None
    docs_in_rows: bool | None
    include_hidden: bool | None
    progress: Progress | None


def read(path: Paths, **options: Unpack[ReadOptions]) -> Corpus | TextMatrix | LSASpace:
    """Open any file by what it holds.

    Parameters
    ----------
    path
        A file, a folder or a pipe, or a list of files that hold texts.
    **options
        Those of `read_corpus`, `read_matrix` and `read_space`: ``text``, ``label``, ``name``,
        ``split``, ``sheet``, ``encoding``, ``header``, ``separator``, ``decimal``,
        ``docs_in_rows``, ``include_hidden`` and ``progress``. One that is ``None`` counts as not
        given, and one that does not apply to the file is refused.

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
    given: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    for option in given:
        if option not in ReadOptions.__annotations__:
            raise unknown_name("option", option, ReadOptions.__annotations__)
    given["progress"] = check_progress(options.get("progress"))
    with open_sources(path, Options(**given)) as sources:
        if is_set(sources):
            return corpus_from(sources)
        kind = kind_of(sources[0])
        if kind in ("texts", "table"):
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
    with collected_warnings(), open_sources(path, options) as sources:
        return kind_of_set(sources) if is_set(sources) else kind_of(sources[0])


def read_table(
    path: Paths,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    include_hidden: bool | None = None,
    name: str | None = None,
    rows: int | None = None,
) -> pd.DataFrame:
    """The table in a file, or the joined tables of a folder or a list of files.

    Parameters
    ----------
    path
        Anything whose `file_kind` is "table".
    sheet, encoding, header, separator, decimal, include_hidden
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
    rows = check_count("rows", rows, least=0, also=(None,), called="The number of rows")
    enough = None if rows is None else max(rows, SAMPLE_ROWS)
    options = Options(
        name=name,
        sheet=sheet,
        encoding=encoding,
        header=header,
        separator=separator,
        decimal=decimal,
        include_hidden=include_hidden,
        rows=enough,
    )
    with open_sources(path, options) as sources:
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
    with open_source(path, Options()) as source:
        found = source.parse_once(find_format)
        return read_sheet_names(source) if found.read_grid and "sheet" in found.options else []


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
    with open_source(path, Options(encoding=encoding)) as source:
        found = readable_format(source)
        if found.read_grid and not found.read_text:
            words = _words_in_grid(grid_of(source))
        else:
            text = found.read_text(source) if found.read_text else source.text
            words = _words_in_text(text, source.name)
    if not any(words):
        raise LsaError(f"There are no words in {source.name!r}.")
    return list(dict.fromkeys(filter(None, map(one_line, words))))


def _words_in_text(text: str, name: str) -> list[str]:
    # R's write.csv heads a vector "x".
    if text.startswith('"x"\n'):
        return _words_in_grid(Grid.of_text(text, name))
    return [as_label(quoted or bare) for quoted, bare in _ENTRY.findall(_COMMENT.sub("", text))]


def _words_in_grid(grid: Grid) -> list[str]:
    rows = [list(map(grid.label, row.cells)) for row in grid.rows()]
    if len(rows) > 1:
        for at, cell in enumerate(rows[0]):
            if headings.is_one_of(cell, _HEADINGS) or (cell == "x" and grid.quotes_text):
                # R's header has no cell above the row names.
                column = at + 1 if len(rows[1]) == len(rows[0]) + 1 else at
                return [cells[column] for cells in rows[1:] if column < len(cells)]
    return [cell for cells in rows for cell in cells]
