"""Tables: a DataFrame that can be sorted, and a grid of any size."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

import lsa_port as lp
from lsa_port.text.snippets import one_line
from lsa_port_gui import theme
from lsa_port_gui.model.findings import label_text
from lsa_port_gui.model.grids import Grid
from lsa_port_gui.widgets.basics import tooltip

_Role = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_BLOCK = 48
_NARROWEST_TEXT, _WIDEST_COLUMN = 76, 380


def cell_text(value: Any, digits: int) -> str:
    if isinstance(value, list | tuple):
        return label_text(tuple(value))
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        digits = min(digits, 1) if abs(float(value)) >= 100 else digits
        return f"{value:z.{digits}f}" if abs(float(value)) < 1e9 else f"{value:.3g}"
    return one_line(str(value)[:400])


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
        self._is_whole = [
            each.dtype.kind == "f"
            and len(each) > 1
            and bool(np.all(each[:500] == np.round(each[:500])))
            for each in self._columns
        ]

    def rowCount(self, parent: Any = None) -> int:
        return len(self.order)

    def columnCount(self, parent: Any = None) -> int:
        return len(self._columns)

    def data(self, index: Any, role: int = _Role.DisplayRole) -> Any:
        at = index.column()
        if role == _Role.TextAlignmentRole:
            return _RIGHT if self._is_number[at] else _LEFT
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        value = self._columns[at][self.order[index.row()]]
        if role == _Role.ToolTipRole:
            return tooltip(f"{value:.6g}" if isinstance(value, float) else cell_text(value, 6))
        return cell_text(value, 0 if self._is_whole[at] and value % 1 == 0 else self._digits)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._names):
            return None
        name = label_text(self._names[section])
        if role == _Role.TextAlignmentRole:
            return _RIGHT if self._is_number[section] else _LEFT
        if role == _Role.ToolTipRole:
            return tooltip(self._tips.get(name, name))
        return one_line(name)[:60] if role == _Role.DisplayRole else None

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


class _GridModel(QAbstractTableModel):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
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

    def data(self, index: Any, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.TextAlignmentRole:
            return _RIGHT
        if role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.ForegroundRole):
            return None
        (down, row), (across, column) = divmod(index.row(), _BLOCK), divmod(index.column(), _BLOCK)
        value = self._block(down, across)[row, column]
        if role == _Role.ForegroundRole:
            return QColor(theme.current().muted) if value == 0 else None
        if role == _Role.ToolTipRole:
            return f"{value:.6g}"
        return cell_text(value, 3 if value % 1 else 0)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_column = orientation == Qt.Orientation.Horizontal
        if role == _Role.TextAlignmentRole:
            return _RIGHT if is_column else _LEFT
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        grid = self.grid
        name = (
            grid.column_names[grid.columns[section]]
            if is_column
            else grid.row_names[grid.rows[section]]
        )
        return tooltip(name) if role == _Role.ToolTipRole else one_line(name)[:40]


class _Table(QTableView):
    exports = "table"
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def table(self) -> pd.DataFrame:
        """All of it, as shown."""
        raise NotImplementedError

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        raise NotImplementedError

    def _replace_model(self, model: QAbstractTableModel) -> None:
        # Qt owns neither the model nor, once replaced, its selection.
        selection, self._model = self.selectionModel(), model
        self.setModel(model)
        if selection is not None:
            selection.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.matches(QKeySequence.StandardKey.Copy) and self.model() is not None):
            super().keyPressEvent(event)
            return
        selection: QItemSelection = self.selectionModel().selection()
        areas = [selection.at(at) for at in range(selection.count())]
        if not areas:
            return
        rows = np.unique(np.concatenate([np.arange(a.top(), a.bottom() + 1) for a in areas]))
        columns = np.unique(np.concatenate([np.arange(a.left(), a.right() + 1) for a in areas]))
        try:
            copy_table(self._part(rows, columns))
        except lp.LsaError as error:
            self.failed.emit(str(error))


def copy_table(table: pd.DataFrame) -> None:
    if table.size > 200_000:
        raise lp.TooLargeError(f"{table.size:,} cells are too many to copy. Export them instead.")
    QGuiApplication.clipboard().setText(lp.table_text(table))


class FrameView(_Table):
    """A DataFrame, sorted by a click on a heading. ``picked`` gives the chosen row's index."""

    picked = Signal(object)
    cell_picked = Signal(object, object)
    _model: _FrameModel
    _widths: Sequence[int] = ()

    def __init__(
        self, digits: int = 3, tips: dict[str, str] | None = None, stretch: int = 0
    ) -> None:
        """The column at ``stretch`` takes the spare width; with -1, the widest does."""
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
        self._replace_model(_FrameModel(pd.DataFrame(table), self._digits, self._tips))
        # Qt's own measure leaves room for a sort arrow in every heading.
        model, width_of = self._model, self.fontMetrics().horizontalAdvance
        widths = []
        for at in range(model.columnCount()):
            texts = [model.data(model.index(row, at)) for row in range(min(model.rowCount(), 30))]
            texts.append(model.headerData(at, Qt.Orientation.Horizontal))
            widths.append(min(max(map(width_of, texts)) + 13, _WIDEST_COLUMN))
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
        while sum(widths) > room and texts and max(widths[at] for at in texts) > _NARROWEST_TEXT:
            widths[max(texts, key=widths.__getitem__)] -= 2
        if widths and sum(widths) < room:
            widths = [width + min((room - sum(widths)) // len(widths), 18) for width in widths]
            at = self._stretch if 0 <= self._stretch < len(widths) else int(np.argmax(widths))
            widths[at] += room - sum(widths)
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width)

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self._model.frame.iloc[self._model.order[rows]]

    def _pick(self, index: QModelIndex) -> None:
        frame = self._model.frame
        key = frame.index[self._model.order[index.row()]]
        column = index.column() - (self._model.columnCount() - frame.shape[1])
        self.picked.emit(key)
        if column >= 0:
            self.cell_picked.emit(key, frame.columns[column])


class GridView(_Table):
    """A matrix of which only the cells on screen are ever computed."""

    _model: _GridModel

    def __init__(self) -> None:
        super().__init__()
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideLeft)
        # Measuring the headings would ask for thousands of them.
        self.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 10)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_grid(self, grid: Grid) -> None:
        def width_for(names: pd.Index, most: int) -> int:
            widest = max(map(self.fontMetrics().horizontalAdvance, [*names, "-00.000"]))
            return min(widest + 16, most)

        self._replace_model(_GridModel(grid))
        self.verticalHeader().setFixedWidth(width_for(grid.row_names[grid.rows[:100]], 200))
        self.horizontalHeader().setDefaultSectionSize(
            width_for(grid.column_names[grid.columns[:30]], 110)
        )

    def table(self) -> pd.DataFrame:
        return self._model.grid.frame()

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self._model.grid.frame(rows, columns)
