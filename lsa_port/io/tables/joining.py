"""Joins tables: those of several files one under another, and results beside the user's own."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, list_items
from lsa_port.core.memory import require_floats
from lsa_port.io.tables.columns import guess_columns
from lsa_port.matrix.labels import is_named
from lsa_port.table.cells import as_text, is_missing
from lsa_port.table.columns import as_list
from lsa_port.table.details import (
    Details,
    details_of,
    format_of_cell,
    table_of,
    with_formats,
    without_attrs,
)
from lsa_port.table.headings import fold_text, free_heading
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
        added, headings = _align(result, corpus), []
        for wanted in map(_result_heading, added.columns):
            heading = free_heading(wanted, taken) if fold_text(wanted) in taken else wanted
            taken.add(fold_text(heading))
            headings.append(heading)
        parts.append(added.set_axis(headings, axis=1))
    whole = pd.concat(parts, axis=1)
    if corpus.row_index is not None:
        whole.index = corpus.row_index.copy()
    whole.attrs = deepcopy(table.attrs)
    return whole


def join_tables(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The rows of all ``tables``, by file. Columns are matched by heading, in any letter case."""
    names: dict[str, str] = {}
    renamed = {file: _share_headings(table, names) for file, table in tables.items()}
    order = list(dict.fromkeys(name for each in renamed.values() for name in each.values()))
    height = sum(map(len, tables.values()))
    require_floats(3 * height * len(order), "Joining these tables", "Read fewer at a time.")
    parts: dict[str, list[Sequence[Any]]] = {name: [] for name in order}
    codes: dict[str, list[str]] = {name: [] for name in order}
    details: dict[str, Details] = {name: {} for name in order}
    files: list[str] = []
    for file, table in tables.items():
        own = {renamed[file][name]: each for name, each in without_attrs(table).items()}
        noted = {renamed[file][name]: each for name, each in details_of(table).items()}
        for name in order:
            cells = _cells_with_none(own[name]) if name in own else [None] * len(table)
            parts[name].append(cells)
            own_details = noted.get(name, {})
            codes[name] += [format_of_cell(cell, own_details) for cell in without_stored(cells)]
            details[name] = own_details | details[name]
        files += [file] * len(table)
    columns = {name: concatenate_cells(parts.pop(name)) for name in order}
    for name in order:
        if details[name].get("hides_rows"):
            columns[name] = list(map(bool, columns[name]))
        details[name].pop("formats", None)
        columns[name], formats = with_formats(columns[name], codes[name])
        details[name] |= formats
    result = table_of({**columns, make_unique([*order, FILE_COLUMN])[-1]: files}, details)
    known = _known_columns(tables, renamed)
    if known:
        result.attrs["columns"] = known
    return result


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
            "Give the files the same "
            "headings, leave these out, or list the column of each file in ",
            Setting("text"),
            ".",
        )


def _share_headings(table: pd.DataFrame, names: dict[str, str]) -> dict[Any, str]:
    """For each column, the first spelling that any table had for it."""
    keys = make_unique(list(map(fold_text, table.columns)))
    return {
        column: names.setdefault(key, str(column))
        for column, key in zip(table.columns, keys, strict=True)
    }


def _cells_with_none(column: pd.Series) -> Sequence[Any]:
    """The cells, with ``None`` for every kind of missing value."""
    return map_cells_in_memory(
        cells_of(column), lambda cell: None if type(cell) is not str and is_missing(cell) else cell
    )


def _known_columns(
    tables: Mapping[str, pd.DataFrame], renamed: Mapping[str, Mapping[Any, str]]
) -> dict[str, Any]:
    """The texts and labels that the first such format knows of. Ids may repeat between files."""
    known: dict[str, Any] = {}
    for file, table in tables.items():
        for role, columns in table.attrs.get("columns", {}).items():
            if role != "name" and as_list(columns):
                found = [renamed[file][each] for each in as_list(columns)]
                known.setdefault(role, found if len(found) > 1 else found[0])
    return known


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


def _align(result: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """``result`` with a row for each document, in order, which is blank if it had none."""
    result, rows = _find_rows(result, corpus)
    if result.index.equals(rows):
        return result.reset_index(drop=True)
    is_given = is_among(rows, result.index)
    result = result.iloc[match_rows(result.index, rows[is_given], "the result")]
    if not is_given.all():
        # Whole numbers and truth values stay what they are beside a blank.
        nullable = {"i": "Int64", "u": "Int64", "b": "boolean"}
        kinds = {column: dtype.kind for column, dtype in result.dtypes.items()}
        result = result.astype({at: nullable[kinds[at]] for at in kinds if kinds[at] in nullable})
    return result.set_axis(np.flatnonzero(is_given)).reindex(pd.RangeIndex(len(rows)))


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
