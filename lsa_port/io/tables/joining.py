"""Joins tables: those of several files one under another, and results beside the user's own."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from itertools import chain
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, list_items
from lsa_port.core.memory import require_floats
from lsa_port.io.tables.columns import guess_columns
from lsa_port.io.tables.reading import numbers_with_marks
from lsa_port.matrix.labels import is_named
from lsa_port.table.cells import as_text, is_missing
from lsa_port.table.columns import as_list
from lsa_port.table.details import (
    Details,
    build_table,
    details_of,
    format_of_cell,
    with_formats,
    without_attrs,
)
from lsa_port.table.headings import fold_text, free_heading
from lsa_port.table.hidden import hidden_rows_of, set_rows_aside
from lsa_port.table.numbers import find_decimal_mark, is_ambiguous, number_in
from lsa_port.table.rows import is_among, match_rows
from lsa_port.table.storage import (
    cells_of,
    concatenate_cells,
    map_cells_in_memory,
    object_series,
    without_stored,
)
from lsa_port.text.corpus import Corpus, make_unique

FILE_COLUMN = "file"


class _Part(NamedTuple):
    """One of the tables that are joined. Its columns go by keys that ignore letter case."""

    is_hidden: np.ndarray
    """For each row, whether it had been set aside."""
    columns: dict[str, pd.Series]
    details: dict[str, Details]
    roles: dict[str, list[str]]
    """The keys of its texts and its labels. Ids may repeat between files, so they have no role."""


def add_columns(corpus: Corpus | None, *results: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """The table that a corpus was read from, with results beside it.

    Parameters
    ----------
    corpus
        Without a table, its columns are name, label and text. For the documents of a matrix, give
        ``None``.
    *results
        Each has a row for some or all of the documents. They are matched by the index of the
        DataFrame that the texts came in, or by name: in the result's index, or in its column
        ``document``. Dimensions are headed ``dim1``, ``dim2``, ... A heading that is taken gets a
        number.

    Returns
    -------
    pandas.DataFrame
        A row for each document, under ``corpus.row_index`` if there is one. `write_table` writes
        its first columns as they were typed.

    Examples
    --------
    >>> corpus = lp.example("landauer")
    >>> space = lp.lsa(lp.textmatrix(corpus), 2)
    >>> list(lp.add_columns(corpus, space.doc_coordinates()).columns)
    ['name', 'label', 'text', 'dim1', 'dim2']
    """
    frames = list(map(_as_frame, results))
    if corpus is None and frames:
        corpus = _corpus_of_names(frames)
    if not isinstance(corpus, Corpus):
        raise LsaError(f"Give the Corpus first, not a {type(corpus).__name__}.")
    table = _own_table(corpus)
    taken, parts = set(map(fold_text, table.columns)), [table]
    for result in frames:
        result, rows = _find_rows(result, corpus)
        headings = []
        for wanted in map(_result_heading, result.columns):
            heading = free_heading(wanted, taken) if fold_text(wanted) in taken else wanted
            taken.add(fold_text(heading))
            headings.append(heading)
        parts.append(_align(result.set_axis(headings, axis=1), rows))
    whole = pd.concat(parts, axis=1)
    if corpus.row_index is not None:
        whole.index = corpus.row_index.copy()
    whole.attrs = deepcopy(table.attrs)
    return whole


def join_tables(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The rows of all ``tables``, by file. Columns are matched by heading, in any letter case."""
    parts = list(map(_take_apart, tables.values()))
    spellings: dict[str, str] = {}
    for part in parts:
        for key, column in part.columns.items():
            spellings.setdefault(key, str(column.name))
    *headings, file_heading = make_unique([*spellings.values(), FILE_COLUMN])
    names = dict(zip(spellings, headings, strict=True))
    files = [file for file, part in zip(tables, parts, strict=True) for _ in part.is_hidden]
    require_floats(3 * len(files) * len(names), "Joining these tables", "Read fewer at a time.")
    columns, details = {}, {}
    for key, name in names.items():
        columns[name], details[name] = _join_column(parts, key, name)
    whole = build_table({**columns, file_heading: files}, details)
    # The first format that knows its texts or its labels decides.
    for part in parts:
        for role, keys in part.roles.items():
            known = [names[key] for key in keys] if len(keys) > 1 else names[keys[0]]
            whole.attrs.setdefault("columns", {}).setdefault(role, known)
    return set_rows_aside(whole, np.concatenate([part.is_hidden for part in parts]))


def require_texts_in_each(
    tables: Mapping[str, pd.DataFrame], whole: pd.DataFrame, text: Any
) -> None:
    """Otherwise the rows of a file that has other headings would be empty texts."""
    columns = as_list(text) or as_list(guess_columns(whole).text)
    wanted = set(map(fold_text, columns))
    lacking = [
        file for file, table in tables.items() if not wanted & {*map(fold_text, table.columns)}
    ]
    if wanted and 0 < len(lacking) < len(tables):
        raise LsaError(
            f"There is no column {list_items(columns)} in {list_items(lacking)}. "
            "Give the files the same headings, leave these out, or list the column of each "
            "file in ",
            Setting("text"),
            ".",
        )


def _take_apart(table: pd.DataFrame) -> _Part:
    keys = make_unique(list(map(fold_text, table.columns)))
    key_of = dict(zip(table.columns, keys, strict=True))
    columns = dict(zip(keys, (column for _, column in without_attrs(table).items()), strict=True))
    details = {key_of[heading]: each for heading, each in details_of(table).items()}
    roles = {
        role: [key_of[heading] for heading in as_list(headings)]
        for role, headings in table.attrs.get("columns", {}).items()
        if role != "name" and as_list(headings)
    }
    aside = hidden_rows_of(table)
    if aside is None:
        return _Part(np.zeros(len(table), bool), columns, details, roles)
    for key, column in columns.items():
        cells = aside.complete(column.name, cells_of(column))
        columns[key] = object_series(cells).rename(column.name)
    return _Part(aside.is_hidden, columns, details, roles)


def _join_column(parts: list[_Part], key: str, name: str) -> tuple[Sequence[Any], Details]:
    """The cells of one column and its details, in which an earlier table outranks a later one."""
    pieces: list[Sequence[Any]] = []
    codes: list[str] = []
    details: Details = {}
    for part in parts:
        own = part.details.get(key, {})
        missing = details.get("missing", [])
        more_missing = {*own.get("missing", ())} - {*missing}
        # What an earlier table has as an answer stays one.
        if more_missing:
            more_missing -= {as_text(cell) for each in pieces for cell in without_stored(each)}
        details = own | details
        if "missing" in details:
            details["missing"] = [*missing, *sorted(more_missing)]
        piece = cells_of(part.columns[key]) if key in part.columns else [None] * len(part.is_hidden)
        pieces.append(map_cells_in_memory(piece, _none_if_missing))
        codes += [format_of_cell(cell, own) for cell in without_stored(pieces[-1])]
    marks = [part.details.get(key, {}).get("decimal", ".") for part in parts]
    _refuse_mixed_marks(name, pieces, marks, details.get("decimal", "."))
    cells = concatenate_cells(pieces)
    if details.get("hides_rows"):
        cells = list(map(bool, cells))
    details.pop("formats", None)
    cells, formats = with_formats(cells, codes)
    return cells, details | formats


def _refuse_mixed_marks(
    name: str, pieces: list[Sequence[Any]], marks: list[str], joined_mark: str
) -> None:
    """A column has one decimal mark, so a table with the other would have its 1.200 misread."""
    # Only text can show a comma, and it takes far longer to look at every number.
    shown = (find_decimal_mark(numbers_with_marks(piece, only_texts=True)) for piece in pieces)
    if "," not in marks and "," not in shown:
        return
    numbers = [numbers_with_marks(piece) for piece in pieces]
    joined_mark = find_decimal_mark(list(chain(*numbers))) or joined_mark
    for texts, mark in zip(numbers, marks, strict=True):
        if (find_decimal_mark(texts) or mark) == joined_mark:
            continue
        misread = next(filter(is_ambiguous, texts), None)
        if misread:
            raise LsaError(
                f"These tables have different decimal marks, so {misread} in {name!r} would be "
                f"read as {as_text(number_in(misread, joined_mark))}. Save them with the same mark."
            )


def _none_if_missing(cell: Any) -> Any:
    return None if type(cell) is not str and is_missing(cell) else cell


def _as_frame(result: pd.Series | pd.DataFrame) -> pd.DataFrame:
    if isinstance(result, pd.Series):
        return result.to_frame("value" if result.name is None else result.name)
    if not isinstance(result, pd.DataFrame):
        raise LsaError(
            f"A result is a Series or a DataFrame with a row for each document, not a "
            f"{type(result).__name__}. Write pd.Series(values, corpus.names, name='...')."
        )
    return result


def _corpus_of_names(results: list[pd.DataFrame]) -> Corpus:
    """The documents that the results name, without texts."""
    first, *others = (_index_by_name(result).index for result in results)
    names = first.append(others).unique()
    if not is_named(names):
        raise LsaError("Results are matched by document name, and these have row numbers.")
    return Corpus([""] * len(names), names, table=names.to_frame(index=False, name="document"))


def _own_table(corpus: Corpus) -> pd.DataFrame:
    """A copy of the table with its rows numbered, or one of the names, labels and texts."""
    if corpus.positional_table is not None:
        return corpus.positional_table.copy()
    columns = {"name": corpus.names, "label": corpus.labels, "text": corpus.texts}
    return pd.DataFrame({name: object_series(values) for name, values in columns.items() if values})


def _index_by_name(result: pd.DataFrame) -> pd.DataFrame:
    if "document" in result.columns and not is_named(result.index):
        return result.set_index("document")
    return result


def _align(result: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    """``result`` with each of these ``rows``, in order, which is blank if it had none."""
    places = match_rows(result.index, rows, "the result", partial=True)
    if (places < 0).any():
        # Whole numbers and truth values stay what they are beside a blank.
        nullable = {"i": "Int64", "u": "Int64", "b": "boolean"}
        kinds = {column: dtype.kind for column, dtype in result.dtypes.items()}
        result = result.astype({at: nullable[kinds[at]] for at in kinds if kinds[at] in nullable})
    return result.reset_index(drop=True).reindex(places).reset_index(drop=True)


def _find_rows(result: pd.DataFrame, corpus: Corpus) -> tuple[pd.DataFrame, pd.Index]:
    """``result`` under the index that says which documents it is about, and that of them all."""
    names, row_index = pd.Index(corpus.names, dtype=object), corpus.row_index
    if row_index is None:
        result = _index_by_name(result)
    elif "document" in result.columns and result["document"].isin(names).all():
        # A label of the index may stand for several rows, and a name cannot.
        result = result.set_index("document")
    elif is_among(result.index, row_index).all() or is_among(row_index, result.index).all():
        return result, row_index
    strangers = result.index[~is_among(result.index, names)]
    if len(strangers):
        by = "document name" if row_index is None else "the table's index or by document name"
        raise LsaError(
            f"Results are matched by {by}, and the corpus has no {list_items(strangers)}. "
            f"Its documents are {list_items(names, 3)}."
        )
    return result, names


def _result_heading(column: Any) -> str:
    is_dimension = isinstance(column, Integral) and not isinstance(column, bool)
    return f"dim{int(column) + 1}" if is_dimension else as_text(column)
