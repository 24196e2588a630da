"""A matrix of any size."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.model.grids import Grid
from lsa_port_gui.widgets.basics import tooltip
from lsa_port_gui.widgets.table import LEFT, RIGHT, Role, Table, cell_text

_BLOCK = 48


class _GridModel(QAbstractTableModel):
    def __init__(self, grid: Grid, edit: Callable[[str, str, str], object] | None) -> None:
        super().__init__()
        self.edit = edit
        self.take(grid)

    def take(self, grid: Grid) -> None:
        self.grid = grid
        self._block = lru_cache(64)(
            lambda down, across: grid.block(
                slice(down * _BLOCK, (down + 1) * _BLOCK),
                slice(across * _BLOCK, (across + 1) * _BLOCK),
            )
        )

    def rowCount(self, parent: Any = None) -> int:
        return self.grid.shape[0]

    def columnCount(self, parent: Any = None) -> int:
        return self.grid.shape[1]

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if self.edit else Qt.ItemFlag(0))

    def setData(self, index: Any, value: Any, role: int = Role.EditRole) -> bool:
        if self.edit is not None and value.strip() != self.data(index, Role.EditRole):
            grid = self.grid
            term = grid.row_names[grid.rows[index.row()]]
            self.edit(term, grid.column_names[grid.columns[index.column()]], value)
        return False

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole, Role.ForegroundRole):
            return None
        (down, row), (across, column) = divmod(index.row(), _BLOCK), divmod(index.column(), _BLOCK)
        value = self._block(down, across)[row, column]
        if role == Role.ForegroundRole:
            return QColor(theme.current().muted) if value == 0 else None
        if role == Role.EditRole:
            return f"{value:.15g}"
        if role == Role.ToolTipRole:
            return f"{value:.6g}"
        return cell_text(value, 3 if value % 1 else 0)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_column = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole:
            return RIGHT if is_column else LEFT
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        grid = self.grid
        name = (
            grid.column_names[grid.columns[section]]
            if is_column
            else grid.row_names[grid.rows[section]]
        )
        return tooltip(name) if role == Role.ToolTipRole else lp.one_line(name)[:40]


class GridView(Table):
    """A matrix of which only the cells on screen are ever computed.

    ``edited`` gives the names of a cell's row and column, and what was typed into it.
    """

    edited = Signal(str, str, str)
    _model: _GridModel

    def __init__(self) -> None:
        super().__init__()
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        start = QAbstractItemView.EditTrigger
        self.setEditTriggers(start.DoubleClicked | start.EditKeyPressed | start.AnyKeyPressed)

    def show_grid(self, grid: Grid, is_editable: bool = False) -> None:
        edit = self.edited.emit if is_editable else None
        if self.model() is None or not self._model.grid.has_names_of(grid):
            self._replace_model(_GridModel(grid, edit))
            return
        # The user keeps their place, and what they are typing into the next cell.
        self._model.edit = edit
        self._model.take(grid)
        self.viewport().update()

    def _measure(self) -> None:
        def width_for(names: pd.Index, most: int) -> int:
            widest = max(map(self.fontMetrics().horizontalAdvance, [*names, "-00.000"]))
            return min(widest + 16, most)

        super()._measure()
        grid = self._model.grid
        # Qt would ask for thousands of headings to measure them.
        self.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 10)
        self.verticalHeader().setFixedWidth(width_for(grid.row_names[grid.rows[:100]], 200))
        self.horizontalHeader().setDefaultSectionSize(
            width_for(grid.column_names[grid.columns[:30]], 110)
        )

    def table(self) -> pd.DataFrame:
        return self._model.grid.frame()

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self._model.grid.frame(rows, columns)
