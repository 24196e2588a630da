"""The user's table, in which rows are selected and labels are corrected in place."""

from collections.abc import Callable, Container, Sequence
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.model.sheet import Column, Sheet
from lsa_port_gui.widgets.basics import button, caption, clear, row, tooltip
from lsa_port_gui.widgets.documents import position_at
from lsa_port_gui.widgets.fields import LabelField
from lsa_port_gui.widgets.tables import LEFT, RIGHT, Role, Table, selected_rows

# GATHERED from widgets.filter_bar: The conditions of the filter in use, each of which can be
# taken off.


class FilterBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chips: list[QPushButton] = []
        self.setLayout(layout := row(spacing=4))
        self._row = layout
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_conditions(self, conditions: list[tuple[str, Callable[[], object]]]) -> None:
        """Each in words, with the action that takes it off."""
        clear(self._row)
        self.chips = [
            button(f"{caption(words)}  ✕", remove, tip=f"{words}\nClick to take it off.")
            for words, remove in conditions
        ]
        for chip in self.chips:
            chip.setCheckable(True)
            chip.setChecked(True)
            chip.clicked.connect(lambda _=False, chip=chip: chip.setChecked(True))
            chip.setMinimumWidth(40)
            self._row.addWidget(chip)
        self._row.addStretch(1)


_LONGEST_SHOWN = 400
# Keeps a number from running into a text on its right.
_GAP = "\N{NO-BREAK SPACE}" * 2
_ROWS_MEASURED = 40
# In heights of a line, so that they grow with the text.
_NARROWEST_LABEL, _WIDEST_COLUMN, _NARROWEST_TEXT = 6, 11, 28
_TIPS = {
    "code": "Labels by hand are in blue. Double-click one to change it.",
    "result": "A result, and no part of your table.",
}


class _Model(QAbstractTableModel):
    typed = Signal(int, int, str)

    def __init__(self, sheet: Sheet | None, editable: Container[Any] = ()) -> None:
        super().__init__()
        self.sheet, self.editable = sheet, editable
        self.columns: list[Column] = sheet.columns if sheet else []
        self.rows = np.empty(0, int)

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.columns)

    def flags(self, index: Any) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.is_editable(index.column()) else flags

    def is_editable(self, at: int) -> bool:
        return (
            self.columns[at].kind in ("own", "code") and self.columns[at].heading in self.editable
        )

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        column = self.columns[index.column()]
        if role == Role.TextAlignmentRole:
            return RIGHT if column.is_number else LEFT
        if role == Role.ForegroundRole and self.sheet is not None:
            if self.sheet.is_by_hand(column, self.rows[index.row()]):
                return QColor(theme.current().accent)
            return QColor(theme.current().muted) if column.kind == "result" else None
        if role not in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole):
            return None
        text = column.text(self.rows[index.row()])
        if role == Role.EditRole:
            return text
        text = lp.one_line(text[:_LONGEST_SHOWN])
        return tooltip(text) if role == Role.ToolTipRole else text + _GAP * column.is_number

    def setData(self, index: Any, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.typed.emit(self.rows[index.row()], index.column(), value)
        return False

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if self.sheet is None or section >= len(self.rows) or role != Role.DisplayRole:
                return None
            return lp.plot.shorten(self.sheet.names.text(self.rows[section]), 24)
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return RIGHT if column.is_number else LEFT
        if role == Role.ToolTipRole:
            return tooltip(f"{column.heading}\n{_TIPS.get(column.kind, '')}".strip())
        return lp.plot.shorten(column.heading, 40) if role == Role.DisplayRole else None


class _LabelEditor(QStyledItemDelegate):
    def __init__(self, view: "SheetView") -> None:
        super().__init__(view)
        self._view = view

    def createEditor(self, parent: QWidget, option: Any, index: Any) -> QWidget:
        field = LabelField(parent)
        field.offer(self._view.labels_of(self._view.columns[index.column()].heading))
        return field

    def setEditorData(self, editor: Any, index: Any) -> None:
        # Qt sets it again whenever the table changes, which would wipe out what is being typed.
        if isinstance(editor, QLineEdit) and not editor.isModified():
            super().setEditorData(editor, index)


class SheetView(Table):
    """Only the rows on screen are read. ``typed`` gives a document, a heading and the new text."""

    picked = Signal(str)
    selection_changed = Signal()
    typed = Signal(str, object, str)
    cleared = Signal(object, object)
    _model: _Model

    def __init__(self, labels_of: Callable[[Any], Sequence[str]]) -> None:
        super().__init__()
        self.labels_of = labels_of
        self._shown = np.empty(0, int)
        self._widths: list[int] = []
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setItemDelegate(_LabelEditor(self))
        self._replace_model(_Model(None))
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        # Otherwise a click on a heading would also select its column, and so every row.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sortIndicatorChanged.connect(lambda: self._arrange(self._sorted()))
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setResizeContentsPrecision(0)

    @property
    def sheet(self) -> Sheet:
        assert self._model.sheet is not None
        return self._model.sheet

    @property
    def columns(self) -> list[Column]:
        return self._model.columns

    @property
    def names(self) -> pd.Index:
        """The documents on show, in their order."""
        return self._names_at(self._model.rows)

    @property
    def selected(self) -> pd.Index:
        return self._names_at(self._model.rows[selected_rows(self)])

    def is_editable(self, column: int) -> bool:
        return 0 <= column < len(self.columns) and self._model.is_editable(column)

    def text_at(self, place: QPoint) -> tuple[str, int] | None:
        """The text in a cell and Qt's position in it, if ``place`` is on that."""
        index, metrics = self.indexAt(place), self.fontMetrics()
        margin = self.style().pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1
        cell = self.visualRect(index).adjusted(margin, 0, -margin, 0)
        shown = metrics.elidedText(index.data(), self.textElideMode(), cell.width())
        layout = QTextLayout(shown, self.font())
        layout.setTextOption(
            QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
        )
        layout.beginLayout()
        layout.createLine().setLineWidth(2 * cell.width())
        layout.endLayout()
        at = position_at(layout, QPoint(place.x() - cell.left(), metrics.height() // 2))
        return None if at is None else (index.data(), at)

    def show_sheet(self, sheet: Sheet, rows: np.ndarray, editable: Container[Any]) -> None:
        """While the same rows are on show they keep their places, even if a label has changed."""
        old, header = self._model, self.horizontalHeader()
        is_same_data = old.sheet is not None and old.sheet.names is sheet.names
        is_in_place = is_same_data and np.array_equal(rows, self._shown)
        before, now = ([each.heading for each in c] for c in (old.columns, sheet.columns))
        self._shown = rows
        if is_same_data and before == now:
            old.sheet, old.columns, old.editable = sheet, sheet.columns, editable
            self.viewport().update() if is_in_place else self._arrange(self._sorted())
            return
        marks, scrolled = self._marks() if is_same_data else None, self.verticalScrollBar().value()
        at, direction = header.sortIndicatorSection(), header.sortIndicatorOrder()
        is_sorted = 0 <= at < len(before) and before[at] in now
        model = _Model(sheet, editable)
        model.rows = old.rows if is_in_place else rows
        model.typed.connect(self._tell_typed)
        self._replace_model(model)
        self.selectionModel().selectionChanged.connect(lambda: self.selection_changed.emit())
        header.blockSignals(True)
        header.setSortIndicator(now.index(before[at]) if is_sorted else -1, direction)
        header.blockSignals(False)
        if is_sorted and not is_in_place:
            self._arrange(self._sorted())
        if marks is not None:
            # After the first correction in a column, the work goes on in its copy.
            copies = {
                own: name for name, own in sheet.study.coded_columns.items() if name not in before
            }
            self._mark(*marks[:2], copies.get(marks[2], marks[2]))
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)

    def table(self) -> pd.DataFrame:
        return self._part(np.arange(len(self._model.rows)), np.empty(0))

    def currentChanged(self, current: Any, previous: Any) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and current.row() != previous.row():
            self.picked.emit(self._names_at(self._model.rows[[current.row()]])[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        at = self.currentIndex().column()
        is_idle = self.state() != QAbstractItemView.State.EditingState and self.is_editable(at)
        if is_idle and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cleared.emit(self.selected, self.columns[at].heading)
        elif is_idle and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row for it. The field above the table finds rows."""

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._give_the_text_the_rest()

    def _names_at(self, rows: np.ndarray) -> pd.Index:
        sheet = self._model.sheet
        return pd.Index([], object) if sheet is None else sheet.study.docs[rows]

    def _tell_typed(self, row: int, column: int, text: str) -> None:
        self.typed.emit(self._names_at(np.array([row]))[0], self.columns[column].heading, text)

    def _sorted(self) -> np.ndarray:
        header, sheet = self.horizontalHeader(), self._model.sheet
        if sheet is None or not 0 <= (at := header.sortIndicatorSection()) < len(self.columns):
            return self._shown
        is_rising = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
        return sheet.in_order(self._shown, at, is_rising)

    def _arrange(self, rows: np.ndarray) -> None:
        marks, is_part = self._marks(), np.isin(rows, self._model.rows).all()
        is_thinned = is_part and len(rows) < len(self._model.rows) and len(marks[0])
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self._mark(*marks)
        if not is_thinned:
            self.scrollToTop()

    def _marks(self) -> tuple[np.ndarray, int, Any]:
        """The selected documents, and the document and the heading of the current cell."""
        rows, current = self._model.rows, self.currentIndex()
        if not current.isValid():
            return rows[selected_rows(self)], -1, None
        heading = self.columns[current.column()].heading
        return rows[selected_rows(self)], rows[current.row()], heading

    def _mark(self, selected: np.ndarray, current: int, heading: Any) -> None:
        model, flag = self._model, QItemSelectionModel.SelectionFlag
        edges = np.flatnonzero(np.diff(np.isin(model.rows, selected), prepend=False, append=False))
        selection = QItemSelection()
        # Qt's time grows with the square of the number of separate runs.
        for start, end in edges.reshape(-1, 2).tolist() if len(edges) <= 400 else []:
            selection.select(model.index(start, 0), model.index(end - 1, len(self.columns) - 1))
        columns = [at for at, each in enumerate(self.columns) if each.heading == heading]
        for position in np.flatnonzero(model.rows == current).tolist():
            self.setAutoScroll(False)
            index = model.index(position, next(iter(columns), 0))
            self.selectionModel().setCurrentIndex(index, flag.NoUpdate)
            self.setAutoScroll(True)
        self.selectionModel().select(selection, flag.ClearAndSelect)
        self.selection_changed.emit()

    def _measure(self) -> None:
        super()._measure()
        model, metrics = self._model, self.fontMetrics()
        sample = np.linspace(
            0, len(model.rows) - 1, min(len(model.rows), _ROWS_MEASURED), dtype=int
        )
        self._widths = []
        for at, column in enumerate(self.columns):
            texts = [model.data(model.index(row, at)) for row in sample.tolist()]
            width = max(map(metrics.horizontalAdvance, texts), default=0) + 14
            title = metrics.horizontalAdvance(model.headerData(at, Qt.Orientation.Horizontal)) + 30
            least = {"code": _NARROWEST_LABEL, "text": _NARROWEST_TEXT}.get(column.kind, 0)
            width = min(max(width, title), _WIDEST_COLUMN * metrics.height())
            self.setColumnWidth(at, max(width, least * metrics.height()))
            self._widths.append(self.columnWidth(at))
        self._give_the_text_the_rest()

    def _give_the_text_the_rest(self) -> None:
        texts = [at for at, column in enumerate(self.columns) if column.kind == "text"]
        spare = max(self.viewport().width() - sum(self._widths), 0)
        # Qt also resizes the view while it takes a new model, before that is measured.
        for at in texts[-1:] if len(self._widths) == len(self.columns) else []:
            self.setColumnWidth(at, self._widths[at] + spare)

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        sheet = self._model.sheet
        return pd.DataFrame() if sheet is None else sheet.table(self._model.rows[rows])
