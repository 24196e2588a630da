"""Joins the tables of several files into one, with a column that names the file."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, listed
from lsa_port.core.memory import require_floats
from lsa_port.io.tables.columns import as_list, columns_with
from lsa_port.matrix.labels import is_named
from lsa_port.table.details import (
    Details,
    as_text,
    details_of,
    format_of_cell,
    table_of,
    with_formats,
    without_attrs,
)
from lsa_port.table.headings import folded
from lsa_port.table.storage import StoredCells, cells_of, concatenated, object_series
from lsa_port.text.corpus import Corpus, made_unique

FILE_COLUMN = "file"


def joined(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The rows of all ``tables``, by file. Columns are matched by heading, in any letter case."""
    names: dict[str, str] = {}
    renamed = {file: _with_shared_names(table, names) for file, table in tables.items()}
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
            cells = _cells(own[name]) if name in own else [None] * len(table)
            parts[name].append(cells)
            held = cells.holders if isinstance(cells, StoredCells) else cells
            codes[name] += [format_of_cell(cell, noted.get(name, {})) for cell in held]
            details[name] = noted.get(name, {}) | details[name]
        files += [file] * len(table)
    columns = {name: concatenated(parts.pop(name)) for name in order}
    for name in order:
        if details[name].get("hides_rows"):
            columns[name] = list(map(bool, columns[name]))
        details[name].pop("formats", None)
        columns[name], formats = with_formats(columns[name], codes[name])
        details[name] |= formats
    result = table_of({**columns, made_unique([*order, FILE_COLUMN])[-1]: files}, details)
    if known := _known_columns(tables, renamed):
        result.attrs["columns"] = known
    return result


def require_texts_in_each(
    tables: Mapping[str, pd.DataFrame], whole: pd.DataFrame, text: Any
) -> None:
    """Otherwise the rows of a file that has other headings would be empty texts."""
    columns = as_list(text or columns_with(whole, {})["text"])
    wanted = set(map(folded, columns))
    lacking = [file for file, table in tables.items() if not wanted & {*map(folded, table.columns)}]
    if wanted and 0 < len(lacking) < len(tables):
        raise LsaError(
            f"There is no column {listed(columns)} in {listed(lacking)}. Give the files the same "
            "headings, leave these out, or list the column of each file in ",
            Setting("text"),
            ".",
        )


def _with_shared_names(table: pd.DataFrame, names: dict[str, str]) -> dict[Any, str]:
    """For each column, the first spelling that any table had for it."""
    keys = made_unique(list(map(folded, table.columns)))
    return {
        column: names.setdefault(key, str(column))
        for column, key in zip(table.columns, keys, strict=True)
    }


def _cells(column: pd.Series) -> Sequence[Any]:
    if isinstance(cells := cells_of(column), StoredCells):
        return StoredCells(np.where(column.isna(), np.array(None), cells.holders), cells.spans)
    return [None if gap else cell for cell, gap in zip(cells, column.isna(), strict=True)]


def _known_columns(
    tables: Mapping[str, pd.DataFrame], renamed: Mapping[str, Mapping[Any, str]]
) -> dict[str, Any]:
    """The texts and labels that the first such format knows of. Ids may repeat between files."""
    known: dict[str, Any] = {}
    for file, table in tables.items():
        for role, columns in table.attrs.get("columns", {}).items():
            if role != "name" and (found := [renamed[file][each] for each in as_list(columns)]):
                known.setdefault(role, found if len(found) > 1 else found[0])
    return known


# GATHERED from io.tables.added_columns: Puts results beside the texts that they came from.


def add_columns(corpus: Corpus | None, *results: pd.Series | pd.DataFrame) -> pd.DataFrame:
    """The table that a corpus was read from, with results beside it.

    Parameters
    ----------
    corpus
        Without a table, its columns are name, label and text. For the documents of a matrix, give
        ``None``.
    *results
        Each has a row for some or all of the documents, matched by name: in its index, or in a
        column ``document``. Dimensions are headed
        ``dim1``, ``dim2``, ... A heading that is taken gets a number.

    Returns
    -------
    pandas.DataFrame
        A row for each document. `write_table` writes its first columns as they were typed.

    Examples
    --------
    >>> corpus = lp.example("landauer")
    >>> space = lp.lsa(lp.textmatrix(corpus), 2)
    >>> list(lp.add_columns(corpus, space.doc_coordinates()).columns)
    ['name', 'label', 'text', 'dim1', 'dim2']
    """
    frames = list(map(_as_frame, results))
    if corpus is None and frames:
        names = frames[0].index.append([frame.index for frame in frames[1:]]).unique()
        if not is_named(names):
            raise LsaError("Results are matched by document name, and these have row numbers.")
        corpus = Corpus([""] * len(names), names, table=names.to_frame(name="document"))
    if not isinstance(corpus, Corpus):
        raise LsaError(f"Give the Corpus first, not a {type(corpus).__name__}.")
    table = _own_table(corpus)
    taken = set(map(folded, table.columns))
    parts = [table]
    for result in frames:
        added = _by_document(result, corpus.names)
        headings = []
        for heading in map(_heading, added.columns):
            name, number = heading, 1
            while folded(name) in taken:
                name = f"{heading} ({(number := number + 1)})"
            taken.add(folded(name))
            headings.append(name)
        parts.append(added.set_axis(headings, axis=1))
    whole = pd.concat(parts, axis=1)
    whole.attrs = table.attrs
    return whole


def _own_table(corpus: Corpus) -> pd.DataFrame:
    if (table := corpus.table) is not None:
        return table
    columns = {"name": corpus.names, "label": corpus.labels, "text": corpus.texts}
    return pd.DataFrame({name: object_series(values) for name, values in columns.items() if values})


def _as_frame(result: pd.Series | pd.DataFrame) -> pd.DataFrame:
    if isinstance(result, pd.Series):
        result = result.to_frame("value" if result.name is None else result.name)
    if not isinstance(result, pd.DataFrame):
        raise LsaError(
            f"A result is a Series or a DataFrame with a row for each document, not a "
            f"{type(result).__name__}. Write pd.Series(values, corpus.names, name='...')."
        )
    has_names_beside = "document" in result.columns and not is_named(result.index)
    return result.set_index("document") if has_names_beside else result


def _by_document(result: pd.DataFrame, names: tuple[str, ...]) -> pd.DataFrame:
    known = set(names)
    if strangers := [name for name in result.index if name not in known]:
        raise LsaError(
            f"Results are matched by document name, and the corpus has no {listed(strangers)}. "
            f"Its documents are {listed(names, 3)}."
        )
    if not result.index.is_unique:
        repeats = result.index[result.index.duplicated()].unique()
        raise LsaError(f"A result has more than one row for {listed(repeats)}.")
    if len(result) < len(names):
        # Whole numbers and truth values stay what they are beside a blank.
        whole = {column: kind.kind for column, kind in result.dtypes.items() if kind.kind in "iub"}
        result = result.astype({at: "boolean" if whole[at] == "b" else "Int64" for at in whole})
    return result.reindex(list(names)).reset_index(drop=True)


def _heading(column: object) -> str:
    is_dimension = isinstance(column, Integral) and not isinstance(column, bool)
    return f"dim{int(column) + 1}" if is_dimension else as_text(column)  # type: ignore[call-overload]
