"""Opens any file, by what it holds."""

from dataclasses import fields
from typing import Any, Literal

import pandas as pd

from lsa_port.errors import collected_warnings, unknown_name
from lsa_port.io.corpora import corpus_from, table_from
from lsa_port.io.file_format import Kind
from lsa_port.io.file_sets import is_set, kind_of_set
from lsa_port.io.formats import find_format
from lsa_port.io.kinds import kind_of
from lsa_port.io.matrices.files import matrix_from
from lsa_port.io.matrices.spaces import space_from
from lsa_port.io.sources import Options, Paths, opened, opened_all
from lsa_port.io.tables.reading import SAMPLE_ROWS
from lsa_port.io.tables.workbooks.sheets import names_of_sheets
from lsa_port.learn.checks import require_whole
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike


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
        require_whole("rows", rows, least=0, called="The number of rows")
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
