"""The rows and columns that a workbook hides, by hand or by a filter.

Hidden rows are no rows of the table unless they were asked for, so nothing that analyses a table
has to know of them. They travel in its ``attrs``, and go back to their places when it is written.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, format_count, list_items, warn
from lsa_port.table.details import Details, as_series, details_of, without_attrs
from lsa_port.table.storage import cells_of, concatenate_cells, object_series, take_cells

_KEY = "hidden_rows"
_ADVICE = "Write an .xlsx file, which can hide, or unhide it in the workbook."


class HiddenRows(str):
    """The ``cells`` of the hidden rows, and a mask of the places where they stood among all rows.

    As a string it only counts them. pandas copies, compares and prints ``attrs``, and writes them
    to Parquet files as JSON, and none of that should be slow or show a hidden cell.
    """

    cells: pd.DataFrame
    is_hidden: np.ndarray

    def __new__(cls, cells: pd.DataFrame, is_hidden: np.ndarray) -> HiddenRows:
        rows = super().__new__(cls, format_count(len(cells), "hidden row"))
        rows.cells, rows.is_hidden = cells, is_hidden
        return rows

    def __getnewargs__(self) -> tuple[pd.DataFrame, np.ndarray]:  # type: ignore[override]
        return self.cells, self.is_hidden

    def __deepcopy__(self, memo: object) -> HiddenRows:
        return self

    def rename(self, old: Hashable, new: Hashable) -> HiddenRows:
        return HiddenRows(self.cells.rename(columns={old: new}), self.is_hidden)

    def around_parts(self, sizes: np.ndarray) -> HiddenRows:
        """In their places once each visible row is split into so many. They stay whole."""
        repeats = np.ones(len(self.is_hidden), int)
        repeats[~self.is_hidden] = sizes
        return HiddenRows(self.cells, self.is_hidden.repeat(repeats))

    def complete(self, heading: Hashable, visible: Sequence[Any]) -> Sequence[Any]:
        """A column's ``visible`` cells with the hidden ones between them, or else with blanks."""
        if heading in self.cells.columns.tolist():
            hidden = cells_of(self.cells[heading])
        else:
            hidden = [None] * len(self.cells)
        places = np.argsort(np.argsort(self.is_hidden, kind="stable"))
        return take_cells(concatenate_cells([visible, hidden]), places)


def hidden_rows_of(table: pd.DataFrame) -> HiddenRows | None:
    """Those that were set aside from a table. A part of its rows does not bring them along."""
    rows = table.attrs.get(_KEY)
    if not isinstance(rows, HiddenRows) or len(table) != np.count_nonzero(~rows.is_hidden):
        return None
    return rows if table.columns.isin(rows.cells.columns).any() else None


def set_hidden_rows(table: pd.DataFrame, rows: HiddenRows | None) -> None:
    if rows is None:
        table.attrs.pop(_KEY, None)
    else:
        table.attrs[_KEY] = rows


def set_rows_aside(table: pd.DataFrame, is_hidden: np.ndarray) -> pd.DataFrame:
    """The table without some rows, which become its `HiddenRows`. No heading may repeat."""
    if not is_hidden.any():
        return table
    visible, hidden = {}, {}
    for heading, column in without_attrs(table).items():
        cells = cells_of(column)
        visible[heading] = as_series(take_cells(cells, np.flatnonzero(~is_hidden)))
        hidden[heading] = object_series(take_cells(cells, np.flatnonzero(is_hidden)))
    rest = pd.DataFrame(visible)
    rest.attrs = table.attrs | {_KEY: HiddenRows(pd.DataFrame(hidden), is_hidden)}
    return rest


def drop_rows(table: pd.DataFrame, positions: Sequence[int]) -> pd.DataFrame:
    """The table without a few rows, such as duplicates. Unlike a subset, it keeps the hidden."""
    rest = table.iloc[np.delete(np.arange(len(table)), positions)].reset_index(drop=True)
    rows = hidden_rows_of(table)
    if rows is not None:
        places = np.flatnonzero(~rows.is_hidden)[list(positions)]
        set_hidden_rows(rest, HiddenRows(rows.cells, np.delete(rows.is_hidden, places)))
    return rest


def is_hidden_column(details: Details | None) -> bool:
    """Whether a column was hidden, or is the one that marks the hidden rows."""
    return bool(details and (details.get("hidden") or details.get("hides_rows")))


def without_row_marks(table: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The table without the column that marks its hidden rows, and a mask of those."""
    is_mark = _columns_noted(table, "hides_rows")
    is_hidden = table.loc[:, is_mark].eq(True).any(axis=1).to_numpy()
    return table.loc[:, ~is_mark] if is_mark.any() else table, is_hidden


def unasked_rows(table: pd.DataFrame) -> np.ndarray:
    """A mask of the hidden rows that are in a table although nobody asked for them."""
    is_mark = _columns_noted(table, "hides_rows") & ~_columns_noted(table, "is_asked_for")
    return table.loc[:, is_mark].eq(True).any(axis=1).to_numpy()


def visible_part(table: pd.DataFrame, where: str) -> pd.DataFrame:
    """The table without what is hidden, for a format that cannot hide anything.

    A warning says what is left out of ``where``.
    """
    aside = hidden_rows_of(table)
    table, is_hidden_row = without_row_marks(table)
    rows = int(is_hidden_row.sum()) + (0 if aside is None else len(aside.cells))
    is_hidden = _columns_noted(table, "hidden")
    if not is_hidden.any() and not rows:
        return table
    if is_hidden.all() or (len(table) and is_hidden_row.all()):
        raise LsaError(f"All that would be in {where} was hidden in its workbook. {_ADVICE}")
    parts: list[str | Quoted] = []
    if is_hidden.any():
        parts.append("the column " if is_hidden.sum() == 1 else "the columns ")
        parts.append(Quoted(list_items(table.columns[is_hidden], 40)))
    if parts and rows:
        parts.append(", and ")
    if rows:
        parts.append(format_count(rows, "row"))
    warn(f"Left out of {where} what was hidden in the workbook: ", *parts, f". {_ADVICE}")
    visible = table.iloc[~is_hidden_row, ~is_hidden].copy(deep=False)
    set_hidden_rows(visible, None)
    return visible


def unhide_columns(table: pd.DataFrame) -> pd.DataFrame:
    """The same table, with none of its columns marked as hidden."""
    other, details = table.copy(deep=False), details_of(table)
    if details:
        other.attrs["details"] = {name: each | {"hidden": False} for name, each in details.items()}
    return other


def _columns_noted(table: pd.DataFrame, key: str) -> np.ndarray:
    details = details_of(table)
    return np.array([bool(details.get(name, {}).get(key)) for name in table.columns], bool)
