"""Joins the tables of several files into one, with a column that names the file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, listed
from lsa_port.io.tables.columns import as_list, columns_with
from lsa_port.io.tables.details import (
    Details,
    details_of,
    format_of_cell,
    table_of,
    with_formats,
    without_attrs,
)
from lsa_port.io.tables.headings import folded
from lsa_port.io.tables.stored_column import cells_of
from lsa_port.memory import require_floats
from lsa_port.text.names import made_unique
from lsa_port.text.stored import StoredCells, concatenated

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
