"""Opens any file, by what it holds."""

from typing import Any

import pandas as pd

from lsa_port.io.corpora import corpus_from, table_from
from lsa_port.io.file_format import Kind
from lsa_port.io.formats import format_of
from lsa_port.io.kinds import kind_of
from lsa_port.io.matrices.files import matrix_from
from lsa_port.io.matrices.spaces import space_from
from lsa_port.io.sources import Options, Source, opened
from lsa_port.io.tables.reading import SAMPLE_ROWS
from lsa_port.io.tables.workbooks import names_of_sheets
from lsa_port.learn.checks import require_whole
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike, existing_path


def file_kind(
    path: PathLike,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    name: str | None = None,
) -> Kind:
    """What a file holds."""
    return kind_of(Source(existing_path(path), Options(name=name, sheet=sheet, encoding=encoding)))


def read(path: PathLike, **options: Any) -> Corpus | TextMatrix | LSASpace:
    """Open any file with `read_corpus`, `read_matrix` or `read_space`, and their options."""
    with opened(path, Options(**options)) as source:
        kind = kind_of(source)
        if kind in ("texts", "table"):
            return corpus_from(source)
        return matrix_from(source) if kind == "matrix" else space_from(source)


def read_table(
    path: PathLike,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    name: str | None = None,
    rows: int | None = None,
) -> pd.DataFrame:
    """The table in a file; with ``rows``, its first rows."""
    if rows is not None:
        require_whole("rows", rows, least=0, called="The number of rows")
    enough = None if rows is None else max(rows, SAMPLE_ROWS)
    with opened(path, Options(name=name, sheet=sheet, encoding=encoding, rows=enough)) as source:
        return table_from(source).iloc[:rows]


def sheet_names(path: PathLike) -> list[str]:
    """The sheets of a workbook; an empty list for any other file."""
    found = format_of(path)
    is_workbook = found.read_grid and "sheet" in found.options
    return names_of_sheets(existing_path(path)) if is_workbook else []
