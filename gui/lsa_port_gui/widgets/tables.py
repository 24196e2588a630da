"""A matrix of any size."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.model.grids import Grid
from lsa_port_gui.widgets.basics import tooltip

# GATHERED from widgets.table: What all tables share: how a cell reads, and copying.


Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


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
    return lp.one_line(str(value)[:400])


def selected_rows(view: QAbstractItemView) -> np.ndarray:
    """Read from the selection's ranges: Qt's own list makes an object for every cell."""
    is_selected, selection = (
        np.zeros(view.model().rowCount(), bool),
        view.selectionModel().selection(),
    )
    for area in map(selection.at, range(selection.count())):
        is_selected[area.top() : area.bottom() + 1] = True
    return np.flatnonzero(is_selected)


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


class Table(QTableView):
    exports = "table"
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model() is not None:
            self._measure()

    def _measure(self) -> None:
        """Size the rows and columns for the content and the font."""
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def table(self) -> pd.DataFrame:
        """All of it, as shown."""
        raise NotImplementedError

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        raise NotImplementedError

    def _replace_model(self, model: QAbstractTableModel) -> None:
        # Without a parent, the model is left to Python's collector, which runs on any thread.
        model.setParent(self)
        replaced, self._model = (self.selectionModel(), self.model()), model
        self.setModel(model)
        # To paint a heading, Qt asks of every selected row whether the whole column is selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, model))
        for each in filter(None, replaced):
            each.deleteLater()
        self._measure()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.matches(QKeySequence.StandardKey.Copy) and self.model() is not None):
            super().keyPressEvent(event)
            return
        selection: QItemSelection = self.selectionModel().selection()
        areas = [selection.at(at) for at in range(selection.count())]
        if not areas:
            return
        columns = np.unique(np.concatenate([np.arange(a.left(), a.right() + 1) for a in areas]))
        try:
            copy_table(self._part(selected_rows(self), columns))
        except lp.LsaError as error:
            self.failed.emit(str(error))


def copy_table(table: pd.DataFrame) -> None:
    if table.size > 200_000:
        raise lp.TooLargeError(f"{table.size:,} cells are too many to copy. Export them instead.")
    QGuiApplication.clipboard().setText(lp.table_text(table))


# GATHERED from widgets.frame_view: A DataFrame that can be sorted and picked from.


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


# GATHERED from widgets.word_table: A table of words that keeps the user's place while its content
# changes.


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


# GATHERED from widgets.grid_view: A matrix of any size.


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
