"""Keeps out of sight, in an export, the rows and columns that were hidden in a workbook."""

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.tables.details import details_of

_ADVICE = "Write an .xlsx file, which can hide, or unhide it in the workbook."


def without_row_marks(table: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """The table without the column that marks its hidden rows, and the positions of those."""
    is_mark = _columns_noted(table, "hides_rows")
    if not is_mark.any():
        return table, []
    is_hidden = table.loc[:, is_mark].eq(True).any(axis=1)
    return table.loc[:, ~is_mark], np.flatnonzero(is_hidden).tolist()


def visible_part(table: pd.DataFrame, hidden_rows: list[int], where: str) -> pd.DataFrame:
    """For a format that cannot hide anything. A warning says what is left out of ``where``."""
    is_hidden = _columns_noted(table, "hidden")
    parts = []
    if count := int(is_hidden.sum()):
        parts.append(f"the column{'s' * (count > 1)} {listed(table.columns[is_hidden], 40)}")
    if count := len(hidden_rows):
        parts.append(f"{count:,} row{'s' * (count > 1)}")
    if not parts:
        return table
    if is_hidden.all() or 0 < len(hidden_rows) == len(table):
        raise LsaError(f"All that would be in {where} was hidden in its workbook. {_ADVICE}")
    warn(f"Left out of {where} what was hidden in the workbook: {', and '.join(parts)}. {_ADVICE}")
    return table.iloc[np.delete(np.arange(len(table)), hidden_rows), ~is_hidden]


def unhidden(table: pd.DataFrame) -> pd.DataFrame:
    shown = table.copy(deep=False)
    if details := details_of(table):
        shown.attrs["details"] = {name: each | {"hidden": False} for name, each in details.items()}
    return shown


def _columns_noted(table: pd.DataFrame, key: str) -> np.ndarray:
    details = details_of(table)
    return np.array([bool(details.get(name, {}).get(key)) for name in table.columns], bool)
