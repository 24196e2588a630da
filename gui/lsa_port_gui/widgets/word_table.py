"""A table of words that keeps the user's place while its content changes."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelectionModel, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QStyledItemDelegate

from lsa_port_gui import theme
from lsa_port_gui.widgets.frame_view import FrameView
from lsa_port_gui.widgets.table import selected_rows

_ROWS_TO_LOOK_AHEAD = 500


class _Cell(QStyledItemDelegate):
    struck: Collection[str] = ()

    def initStyleOption(self, option: Any, index: Any) -> None:
        super().initStyleOption(option, index)
        if self.struck and index.siblingAtColumn(0).data() in self.struck:
            font = option.font
            font.setStrikeOut(True)
            option.font = font
            palette = option.palette
            palette.setColor(QPalette.ColorRole.Text, QColor(theme.current().muted))
            option.palette = palette


class WordTable(FrameView):
    selection_changed = Signal()

    def __init__(self, tips: dict[str, str] | None = None) -> None:
        super().__init__(1, tips, stretch=-1)
        self._cell = _Cell(self)
        self.setItemDelegate(self._cell)

    def show_rows(self, table: pd.DataFrame, keeps_place: bool) -> None:
        """In the same order as before. If the current row is gone, the next takes its place."""
        header, before = self.horizontalHeader(), self.table()
        column, order = header.sortIndicatorSection(), header.sortIndicatorOrder()
        heading = self._headings()[column] if 0 <= column < len(self._headings()) else None
        current, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        self.show_table(table)
        if heading in self._headings():
            self.sortByColumn(self._headings().index(heading), order)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if keeps_place else 0)
        if keeps_place and current >= 0 and len(table):
            self.select_row(self._row_after(before.index[current : current + _ROWS_TO_LOOK_AHEAD]))
        self.selection_changed.emit()

    def strike_out(self, terms: Collection[str]) -> None:
        if terms != self._cell.struck:
            self._cell.struck = terms
            self.viewport().update()

    def selected(self) -> pd.DataFrame:
        return self.table().iloc[selected_rows(self)]

    def select_row(self, row: int) -> None:
        flags = QItemSelectionModel.SelectionFlag
        index = self.model().index(min(row, self.model().rowCount() - 1), 0)
        self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        self.selection_changed.emit()

    def reset(self) -> None:
        # Sorting clears the selection without a signal.
        super().reset()
        self.selection_changed.emit()

    def _headings(self) -> list[Any]:
        table = self.table().head(0)
        return [table.index.name] * (table.index.name is not None) + list(table)

    def _row_after(self, names: pd.Index) -> int:
        index = self.table().index
        rows = np.flatnonzero(index.isin(names))
        row_of = dict(zip(index[rows], rows.tolist(), strict=True))
        return next((row_of[name] for name in names if name in row_of), len(index) - 1)
