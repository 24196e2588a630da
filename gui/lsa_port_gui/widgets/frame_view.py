"""A DataFrame that can be sorted and picked from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView

import lsa_port as lp
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.widgets.basics import tooltip
from lsa_port_gui.widgets.table import LEFT, RIGHT, Role, Table, cell_text

# In heights of a line, so that they grow with the text.
_NARROWEST_TEXT, _WIDEST_COLUMN = 5.5, 25
_GAP = "  "


def _decimals(cells: Any, most: int) -> int:
    """The same for a whole column, so that its points line up."""
    if cells.dtype.kind != "f" or len(cells) < 2:
        return most
    sample = np.abs(cells[:500].to_numpy(float, na_value=np.nan))
    if np.all(sample == np.round(sample)):
        return 0
    return min(most, 1) if np.any(sample >= 100) and not np.any(sample < 1) else most


class _FrameModel(QAbstractTableModel):
    def __init__(self, frame: pd.DataFrame, digits: int, tips: dict[str, str]) -> None:
        super().__init__()
        self.frame, self._digits, self._tips = frame, digits, tips
        self.order = np.arange(len(frame))
        self._names = list(frame.columns)
        self._columns = [frame.iloc[:, at].array for at in range(frame.shape[1])]
        if frame.index.name is not None or frame.index.inferred_type == "string":
            self._names.insert(0, frame.index.name or "")
            self._columns.insert(0, frame.index.array)
        self._is_number = [pd.api.types.is_numeric_dtype(each.dtype) for each in self._columns]
        self.text_columns = [at for at, is_number in enumerate(self._is_number) if not is_number]
        self._decimals = [_decimals(each, digits) for each in self._columns]

    def rowCount(self, parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Any = None) -> int:
        return len(self._columns)

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        at = index.column()
        if role == Role.TextAlignmentRole:
            return RIGHT if self._is_number[at] else LEFT
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        value = self._columns[at][self.order[index.row()]]
        if role == Role.ToolTipRole:
            return tooltip(f"{value:.6g}" if isinstance(value, float) else cell_text(value, 6))
        digits = self._decimals[at]
        if digits == 0 and isinstance(value, float) and value % 1:
            digits = self._digits
        return self._indent(at) + cell_text(value, digits)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._names):
            return None
        name = label_text(self._names[section])
        if role == Role.TextAlignmentRole:
            return RIGHT if self._is_number[section] else LEFT
        if role == Role.ToolTipRole:
            return tooltip(self._tips.get(name, name))
        return self._indent(section) + lp.one_line(name)[:60] if role == Role.DisplayRole else None

    def _indent(self, at: int) -> str:
        """Keeps a text from running into a number on its left."""
        return _GAP * (at > 0 and self._is_number[at - 1] and not self._is_number[at])

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if not 0 <= column < len(self._columns):
            return
        values = pd.Series(self._columns[column]).infer_objects()
        if not pd.api.types.is_numeric_dtype(values):
            values = values.astype(str).str.lower()
        self.beginResetModel()
        rising = order == Qt.SortOrder.AscendingOrder
        self.order = values.sort_values(ascending=rising, kind="stable").index.to_numpy()
        self.endResetModel()


class FrameView(Table):
    """A DataFrame, sorted by a click on a heading. ``picked`` gives the chosen row's index."""

    picked = Signal(object)
    _model: _FrameModel
    _widths: Sequence[int] = ()

    def __init__(
        self, digits: int = 3, tips: dict[str, str] | None = None, stretch: int = 0
    ) -> None:
        """The column at ``stretch`` takes the spare width; with -1, the widest does.

        A table of numbers alone shares it out evenly.
        """
        super().__init__()
        self._digits, self._tips, self._stretch = digits, tips or {}, stretch
        self.verticalHeader().hide()
        self.horizontalHeader().setMinimumSectionSize(20)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.show_table(pd.DataFrame())
        self.setSortingEnabled(True)
        self.horizontalHeader().sortIndicatorChanged.connect(lambda: self._share_width())
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def show_table(self, table: pd.DataFrame | pd.Series) -> None:
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # Qt may resize the view while it takes the new model, before that is measured.
        self._widths = ()
        self._replace_model(_FrameModel(pd.DataFrame(table), self._digits, self._tips))

    def _measure(self) -> None:
        super()._measure()
        # Qt's own measure leaves room for a sort arrow in every heading.
        model, width_of = self._model, self.fontMetrics().horizontalAdvance
        widths, widest = [], _WIDEST_COLUMN * self.fontMetrics().height()
        for at in range(model.columnCount()):
            texts = [model.data(model.index(row, at)) for row in range(min(model.rowCount(), 30))]
            texts.append(model.headerData(at, Qt.Orientation.Horizontal))
            widths.append(min(max(map(width_of, texts)) + 13, widest))
        self._widths = widths
        self._share_width()

    def table(self) -> pd.DataFrame:
        return self._model.frame.iloc[self._model.order]

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._share_width()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before.row():
            self._pick(self.currentIndex())

    def _share_width(self) -> None:
        sorted_by = self.horizontalHeader().sortIndicatorSection()
        widths = [width + 16 * (at == sorted_by) for at, width in enumerate(self._widths)]
        room, texts = self.viewport().width(), self._model.text_columns
        narrowest = _NARROWEST_TEXT * self.fontMetrics().height()
        while sum(widths) > room and texts and max(widths[at] for at in texts) > narrowest:
            widths[max(texts, key=widths.__getitem__)] -= 2
        if widths and sum(widths) < room:
            spare = (room - sum(widths)) // len(widths)
            widths = [width + (min(spare, 18) if texts else spare) for width in widths]
            at = self._stretch if 0 <= self._stretch < len(widths) else int(np.argmax(widths))
            widths[at] += room - sum(widths)
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width)

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self._model.frame.iloc[self._model.order[rows]]

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(self._model.frame.index[self._model.order[index.row()]])
