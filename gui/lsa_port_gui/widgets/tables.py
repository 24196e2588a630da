"""Tables of results: a DataFrame to sort and pick from, a list of words, and a large matrix."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QEvent, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPalette
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.model.grids import Grid
from lsa_port_gui.widgets.basics import tooltip

Role = Qt.ItemDataRole
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter

_MOST_COPIED_CELLS = 200_000
# These widths are in heights of a line, so that they grow with the text.
_NARROWEST_TEXT = 5.5
_WIDEST_COLUMN = 25
_MANY_SCREENS = 1.25
_ROWS_MEASURED = 30
_SORT_ARROW_WIDTH = 16
_ROWS_TO_LOOK_AHEAD = 500
# A matrix is read in squares of this many rows and columns.
_BLOCK = 48


def selected_rows(view: QAbstractItemView) -> np.ndarray:
    is_selected = np.zeros(view.model().rowCount(), bool)
    for area in _selected_areas(view):
        is_selected[area.top() : area.bottom() + 1] = True
    return np.flatnonzero(is_selected)


def copy_table(table: pd.DataFrame) -> None:
    """Put a table on the clipboard, as cells that a spreadsheet takes."""
    if table.size > _MOST_COPIED_CELLS:
        raise lp.TooLargeError(f"{table.size:,} cells are too many to copy. Export them instead.")
    QGuiApplication.clipboard().setText(lp.table_text(table))


class Table(QTableView):
    """What all tables share: their look, and copying. ``failed`` tells why a copy was refused."""

    exports = "table"
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def table(self) -> pd.DataFrame:
        """All of it, as shown."""
        raise NotImplementedError

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model() is not None:
            self._measure()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.model() is not None:
            self._copy_selection()
        else:
            super().keyPressEvent(event)

    def _copy_selection(self) -> None:
        spans = [np.arange(area.left(), area.right() + 1) for area in _selected_areas(self)]
        if not spans:
            return
        try:
            copy_table(self._part(selected_rows(self), np.unique(np.concatenate(spans))))
        except lp.LsaError as error:
            self.failed.emit(str(error))

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        """What is copied when these rows and columns are selected."""
        raise NotImplementedError

    def _measure(self) -> None:
        """Size the rows and columns for the content and the font."""
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def _replace_model(self, model: QAbstractTableModel) -> None:
        # Without a parent, the model would be destroyed whenever Python's collector came to it.
        model.setParent(self)
        replaced = self.selectionModel(), self.model()
        self._model = model
        self.setModel(model)
        # The headings get an empty selection of their own. To paint one, Qt would otherwise ask of
        # every selected row whether the whole column is selected.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, model))
        for each in replaced:
            if each is not None:
                each.deleteLater()
        self._measure()


class RowTable(Table):
    """A table in which a click or an arrow key picks a whole row."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.verticalHeader().hide()
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self._pick(self.currentIndex())

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(self._value_at(index.row()))

    def _value_at(self, row: int) -> Any:
        """What ``picked`` gives for a row."""
        raise NotImplementedError


class FrameView(RowTable):
    """A DataFrame, sorted by a click on a heading. ``picked`` gives the chosen row's index.

    The column at ``stretch`` takes the spare width; with -1, the widest does. A table of numbers
    alone shares it out evenly.
    """

    _model: "_FrameModel"
    _widths: Sequence[int] = ()

    def __init__(
        self, digits: int = 3, tips: dict[str, str] | None = None, stretch: int = 0
    ) -> None:
        super().__init__()
        self._digits = digits
        self._tips = tips or {}
        self._stretch = stretch
        self.horizontalHeader().setMinimumSectionSize(20)
        self.show_table(pd.DataFrame())
        self.setSortingEnabled(True)
        self.horizontalHeader().sortIndicatorChanged.connect(lambda: self._share_width())

    def show_table(self, table: pd.DataFrame | pd.Series) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # Qt may resize the view while it takes the new model, before that is measured.
        self._widths = ()
        self._replace_model(_FrameModel(pd.DataFrame(table), self._digits, self._tips))

    def table(self) -> pd.DataFrame:
        return self._model.frame.iloc[self._model.order]

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _measure(self) -> None:
        super()._measure()
        # Qt's own measure leaves room for a sort arrow in every heading.
        model, metrics = self._model, self.fontMetrics()
        rows = range(min(model.rowCount(), _ROWS_MEASURED))
        widths = []
        for at in range(model.columnCount()):
            texts = [model.data(model.index(row, at)) for row in rows]
            texts.append(model.headerData(at, Qt.Orientation.Horizontal))
            width = max(map(metrics.horizontalAdvance, texts)) + 13
            widths.append(min(width, _WIDEST_COLUMN * metrics.height()))
        self._widths = widths
        self._share_width()

    def _share_width(self) -> None:
        """Narrow the widest texts until the table fits, or share out the room that is left."""
        widths = list(self._widths)
        sorted_by = self.horizontalHeader().sortIndicatorSection()
        if 0 <= sorted_by < len(widths):
            widths[sorted_by] += _SORT_ARROW_WIDTH
        room, texts = self.viewport().width(), self._model.text_columns
        narrowest = _NARROWEST_TEXT * self.fontMetrics().height()
        least = sum(min(w, narrowest) if at in texts else w for at, w in enumerate(widths))
        if least > _MANY_SCREENS * room:
            # It has to scroll in any case, and so its texts may as well be read.
            texts = []
        while sum(widths) > room and texts and max(widths[at] for at in texts) > narrowest:
            widest = max(texts, key=lambda at: widths[at])
            widths[widest] -= 2
        if widths and sum(widths) < room:
            extra = (room - sum(widths)) // len(widths)
            if texts:
                extra = min(extra, 18)
            widths = [width + extra for width in widths]
            at = self._stretch if 0 <= self._stretch < len(widths) else int(np.argmax(widths))
            widths[at] += room - sum(widths)
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width)

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self._model.frame.iloc[self._model.order[rows]]

    def _value_at(self, row: int) -> Any:
        return self._model.frame.index[self._model.order[row]]


class WordTable(FrameView):
    """A table of words that keeps the user's place while its content changes."""

    selection_changed = Signal()

    def __init__(self, tips: dict[str, str] | None = None) -> None:
        super().__init__(1, tips, stretch=-1)
        self._cell = _WordCell(self)
        self.setItemDelegate(self._cell)

    def show_rows(self, table: pd.DataFrame, keeps_place: bool) -> None:
        """Show them sorted as before. If the current row is gone, the next takes its place."""
        header = self.horizontalHeader()
        sorted_by, direction = header.sortIndicatorSection(), header.sortIndicatorOrder()
        old_headings, old_words = self._model.headings, self.table().index
        current, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        self.show_table(table)
        headings = self._model.headings
        if 0 <= sorted_by < len(old_headings) and old_headings[sorted_by] in headings:
            self.sortByColumn(headings.index(old_headings[sorted_by]), direction)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if keeps_place else 0)
        if keeps_place and current >= 0 and len(table):
            self.select_row(self._first_row_of(old_words[current : current + _ROWS_TO_LOOK_AHEAD]))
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

    def _first_row_of(self, words: pd.Index) -> int:
        """The row of the first of these words that is still listed, or else the last row."""
        index = self.table().index
        rows = np.flatnonzero(index.isin(words))
        row_of = dict(zip(index[rows], rows.tolist(), strict=True))
        return next((row_of[word] for word in words if word in row_of), len(index) - 1)


class GridView(Table):
    """A matrix of which only the cells on screen are ever computed.

    ``edited`` gives the names of a cell's row and column, and what was typed into it. ``labelled``
    gives the name of a column, and what was typed into the row of labels.
    """

    edited = Signal(str, str, str)
    labelled = Signal(str, str)
    _model: "_GridModel"

    def __init__(self) -> None:
        super().__init__()
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        start = QAbstractItemView.EditTrigger
        self.setEditTriggers(start.DoubleClicked | start.EditKeyPressed | start.AnyKeyPressed)

    def show_grid(self, grid: Grid, is_editable: bool = False, labels: Sequence[str] = ()) -> None:
        """With ``labels``, one for each column, there is a last row in which they can be typed."""
        model = None if self.model() is None else self._model
        if model is not None and model.grid.has_names_of(grid) and len(model.labels) == len(labels):
            # The user keeps their place, and what they are typing into the next cell.
            model.set_grid(grid, is_editable, labels)
            self._measure()
            self.viewport().update()
            return
        model = _GridModel(grid, is_editable, labels)
        model.edited.connect(self.edited)
        model.labelled.connect(self.labelled)
        self._replace_model(model)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """After a label, Enter goes on to the next."""
        super().closeEditor(editor, hint)
        current = self.currentIndex()
        beside = current.siblingAtColumn(current.column() + 1)
        is_entered = hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache
        if is_entered and beside.isValid() and self._model.is_label(current.row()):
            self.setCurrentIndex(beside)

    def table(self) -> pd.DataFrame:
        return self._model.grid.frame()

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        return self._model.grid.frame(rows[rows < self._model.grid.shape[0]], columns)

    def _measure(self) -> None:
        def width_for(names: Iterable[str], most: int) -> int:
            widest = max(map(self.fontMetrics().horizontalAdvance, [*names, "-00.000"]))
            return min(widest + 16, most)

        super()._measure()
        grid = self._model.grid
        # Qt would ask for thousands of headings to measure them.
        self.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 10)
        self.verticalHeader().setFixedWidth(width_for(grid.row_names[grid.rows[:100]], 200))
        self.horizontalHeader().setDefaultSectionSize(
            width_for([*grid.column_names[grid.columns[:30]], *self._model.labels], 110)
        )


class _FrameModel(QAbstractTableModel):
    """An index that has a name, or holds texts, is shown as the first column."""

    def __init__(self, frame: pd.DataFrame, digits: int, tips: dict[str, str]) -> None:
        super().__init__()
        self.frame = frame
        self.order = np.arange(len(frame))
        self.headings = list(frame.columns)
        self._digits = digits
        self._tips = tips
        self._columns = [frame.iloc[:, at].array for at in range(frame.shape[1])]
        index = frame.index
        if index.name is not None or index.inferred_type == "string":
            self.headings.insert(0, "" if index.name is None else index.name)
            self._columns.insert(0, index.array)
        self._is_number = [pd.api.types.is_numeric_dtype(each.dtype) for each in self._columns]
        self.text_columns = [at for at, is_number in enumerate(self._is_number) if not is_number]
        self._decimals = [_count_decimals(each, digits) for each in self._columns]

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
            return tooltip(f"{value:.6g}" if isinstance(value, float) else _format_cell(value, 6))
        digits = self._decimals[at]
        # Only the first rows were looked at, and a later one may have a fraction.
        if digits == 0 and isinstance(value, float) and value % 1:
            digits = self._digits
        return self._indent(at) + _format_cell(value, digits)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        name = label_text(self.headings[section])
        if role == Role.TextAlignmentRole:
            return RIGHT if self._is_number[section] else LEFT
        if role == Role.ToolTipRole:
            return tooltip(self._tips.get(name, name))
        if role == Role.DisplayRole:
            return self._indent(section) + lp.one_line(name)[:60]
        return None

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

    def _indent(self, at: int) -> str:
        """Spaces that keep a text from running into a number on its left."""
        follows_number = at > 0 and self._is_number[at - 1]
        return "  " if follows_number and not self._is_number[at] else ""


class _WordCell(QStyledItemDelegate):
    """Strikes out the rows of the words that are ``struck``."""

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


class _GridModel(QAbstractTableModel):
    edited = Signal(str, str, str)
    labelled = Signal(str, str)

    def __init__(self, grid: Grid, is_editable: bool, labels: Sequence[str]) -> None:
        super().__init__()
        self.set_grid(grid, is_editable, labels)

    def set_grid(self, grid: Grid, is_editable: bool, labels: Sequence[str]) -> None:
        @lru_cache(64)
        def read_block(down: int, across: int) -> np.ndarray:
            rows = slice(down * _BLOCK, (down + 1) * _BLOCK)
            columns = slice(across * _BLOCK, (across + 1) * _BLOCK)
            return grid.block(rows, columns)

        self.grid = grid
        self.labels = labels
        self._is_editable = is_editable
        self._read_block = read_block

    def is_label(self, row: int) -> bool:
        return row == self.grid.shape[0]

    def rowCount(self, parent: Any = None) -> int:
        return self.grid.shape[0] + (1 if self.labels else 0)

    def columnCount(self, parent: Any = None) -> int:
        return self.grid.shape[1]

    def flags(self, index: Any) -> Qt.ItemFlag:
        flags = super().flags(index)
        if self._is_editable or self.is_label(index.row()):
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags

    def setData(self, index: Any, value: Any, role: int = Role.EditRole) -> bool:
        if value.strip() == self.data(index, Role.EditRole):
            return False
        column = self._column_name(index.column())
        if self.is_label(index.row()):
            self.labelled.emit(column, value)
        else:
            self.edited.emit(self._row_name(index.row()), column, value)
        # The cell changes only when the edited study comes back.
        return False

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole, Role.ForegroundRole):
            return None
        if self.is_label(index.row()):
            return self._label_data(self.labels[index.column()], role)
        down, row = divmod(index.row(), _BLOCK)
        across, column = divmod(index.column(), _BLOCK)
        value = self._read_block(down, across)[row, column]
        if role == Role.ForegroundRole:
            return QColor(theme.current().muted) if value == 0 else None
        if role == Role.EditRole:
            return f"{value:.15g}"
        if role == Role.ToolTipRole:
            return f"{value:.6g}"
        return _format_cell(value, 3 if value % 1 else 0)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_column = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole:
            return RIGHT if is_column else LEFT
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        name = self._column_name(section) if is_column else self._row_name(section)
        return tooltip(name) if role == Role.ToolTipRole else lp.one_line(name)[:40]

    def _label_data(self, label: str, role: int) -> Any:
        if role == Role.ForegroundRole:
            return QColor(theme.current().accent)
        if role == Role.ToolTipRole:
            return tooltip(label or "Click here, and type the document's label.")
        return label if role == Role.EditRole else lp.one_line(label) or "?"

    def _row_name(self, row: int) -> str:
        return "label" if self.is_label(row) else self.grid.row_names[self.grid.rows[row]]

    def _column_name(self, column: int) -> str:
        return self.grid.column_names[self.grid.columns[column]]


def _selected_areas(view: QAbstractItemView) -> list[Any]:
    """The rectangles of the selection. Qt's own list of it makes an object for every cell."""
    selection = view.selectionModel().selection()
    return [selection.at(at) for at in range(selection.count())]


def _format_cell(value: Any, digits: int) -> str:
    if isinstance(value, list | tuple):
        return label_text(tuple(value))
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, float | np.floating):
        return lp.one_line(str(value)[:400])
    size = abs(float(value))
    if size >= 1e9:
        return f"{value:.3g}"
    if size >= 100:
        digits = min(digits, 1)
    return f"{value:z.{digits}f}"


def _count_decimals(cells: Any, most: int) -> int:
    """How many to show in a whole column, so that its points line up."""
    if cells.dtype.kind != "f" or len(cells) < 2:
        return most
    sample = np.abs(cells[:500].to_numpy(float, na_value=np.nan))
    if np.all(sample == np.round(sample)):
        return 0
    if np.any(sample >= 100) and not np.any(sample < 1):
        return min(most, 1)
    return most
