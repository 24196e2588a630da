"""The user's table, in which rows are selected and labels are corrected in place."""

from collections import Counter
from collections.abc import Callable, Container
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.model.sheet import Column, Sheet
from lsa_port_gui.widgets.basics import tooltip
from lsa_port_gui.widgets.documents import position_at
from lsa_port_gui.widgets.fields import LabelField
from lsa_port_gui.widgets.tables import LEFT, RIGHT, Role, Table, selected_rows

_LONGEST_SHOWN = 400
# This keeps a number from running into a text on its right.
_GAP = "\N{NO-BREAK SPACE}" * 2
_ROWS_MEASURED = 40
# These widths are in heights of a line, so that they grow with the text.
_NARROWEST = {"code": 6, "text": 28}
_WIDEST_COLUMN = 11
# Qt's time to select rows grows with the square of the number of separate runs.
_MOST_SELECTED_RUNS = 200
_TIPS = {
    "code": "Labels by hand are in blue. Click a cell, and type.",
    "result": "A result, and no part of your table.",
}


class _Selection(NamedTuple):
    """The selected documents, and the document and heading of the current cell.

    Documents are given by their positions in the study. Without a current cell, that is -1.
    """

    selected: np.ndarray
    current: int = -1
    heading: Any = None


class SheetView(Table):
    """Only the rows on screen are read.

    ``typed`` gives a document, a heading and the new text, and ``cleared`` documents and a heading.
    ``count_labels`` gives the labels of a column, for the editor to complete.
    """

    picked = Signal(str)
    selection_changed = Signal()
    typed = Signal(str, object, str)
    cleared = Signal(object, object)
    _model: "_Model"

    def __init__(self, count_labels: Callable[[Any], Counter[str]]) -> None:
        super().__init__()
        self.count_labels = count_labels
        self._unsorted_rows = np.empty(0, int)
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
        header.sortIndicatorChanged.connect(lambda: self._sort())
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setResizeContentsPrecision(0)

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
        model = self._model
        is_same_data = model.sheet is not None and model.sheet.names is sheet.names
        has_same_rows = is_same_data and np.array_equal(rows, self._unsorted_rows)
        self._unsorted_rows = rows
        old_headings = _headings(model.columns)
        if not is_same_data:
            self._show_other_columns(sheet, editable, has_same_rows)
        elif old_headings == _headings(sheet.columns):
            model.sheet, model.columns, model.editable = sheet, sheet.columns, editable
            if has_same_rows:
                self.viewport().update()
            else:
                self._sort()
        else:
            selection, scrolled = self._selection(), self.verticalScrollBar().value()
            self._show_other_columns(sheet, editable, has_same_rows)
            # After the first correction in a column, the work goes on in its copy.
            coded = sheet.study.coded_columns
            new_copies = {own: name for name, own in coded.items() if name not in old_headings}
            heading = new_copies.get(selection.heading, selection.heading)
            self._select(selection._replace(heading=heading))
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

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes on to the next row, as in a spreadsheet."""
        super().closeEditor(editor, hint)
        current = self.currentIndex()
        below = current.siblingAtRow(current.row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, since Qt would read every row. The field above the table finds rows."""

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._stretch_text_column()

    def _show_other_columns(self, sheet: Sheet, editable: Container[Any], keeps_rows: bool) -> None:
        """Take a new model, sorted by the same column if that is still there."""
        header = self.horizontalHeader()
        old_headings, headings = _headings(self.columns), _headings(sheet.columns)
        at, direction = header.sortIndicatorSection(), header.sortIndicatorOrder()
        is_sorted = 0 <= at < len(old_headings) and old_headings[at] in headings
        model = _Model(sheet, editable)
        model.rows = self._model.rows if keeps_rows else self._unsorted_rows
        model.typed.connect(self.typed)
        self._replace_model(model)
        self.selectionModel().selectionChanged.connect(lambda: self.selection_changed.emit())
        with QSignalBlocker(header):
            header.setSortIndicator(
                headings.index(old_headings[at]) if is_sorted else -1, direction
            )
        if is_sorted and not keeps_rows:
            self._sort()

    def _names_at(self, rows: np.ndarray) -> pd.Index:
        sheet = self._model.sheet
        return pd.Index([], object) if sheet is None else sheet.study.docs[rows]

    def _sort(self) -> None:
        """Show the rows in the order that the headings indicate, and keep the selection."""
        model, header = self._model, self.horizontalHeader()
        rows, at = self._unsorted_rows, header.sortIndicatorSection()
        if model.sheet is not None and 0 <= at < len(self.columns):
            is_rising = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            rows = model.sheet.in_order(rows, at, is_rising)
        selection = self._selection()
        only_loses_rows = len(rows) < len(model.rows) and np.isin(rows, model.rows).all()
        model.beginResetModel()
        model.rows = rows
        model.endResetModel()
        self._select(selection)
        # When rows drop out of a list that the user is working through, the place is kept.
        if not (only_loses_rows and len(selection.selected)):
            self.scrollToTop()

    def _selection(self) -> _Selection:
        rows, current = self._model.rows, self.currentIndex()
        selected = rows[selected_rows(self)]
        if not current.isValid():
            return _Selection(selected)
        return _Selection(selected, rows[current.row()], self.columns[current.column()].heading)

    def _select(self, wanted: _Selection) -> None:
        model, flag = self._model, QItemSelectionModel.SelectionFlag
        is_selected = np.isin(model.rows, wanted.selected)
        runs = np.flatnonzero(np.diff(is_selected, prepend=False, append=False)).reshape(-1, 2)
        selection = QItemSelection()
        if len(runs) <= _MOST_SELECTED_RUNS:
            for start, end in runs.tolist():
                selection.select(model.index(start, 0), model.index(end - 1, len(self.columns) - 1))
        current_rows = np.flatnonzero(model.rows == wanted.current).tolist()
        if current_rows:
            headings = _headings(self.columns)
            at = headings.index(wanted.heading) if wanted.heading in headings else 0
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(model.index(current_rows[0], at), flag.NoUpdate)
            self.setAutoScroll(True)
        self.selectionModel().select(selection, flag.ClearAndSelect)
        self.selection_changed.emit()

    def _measure(self) -> None:
        super()._measure()
        model, metrics = self._model, self.fontMetrics()
        count = len(model.rows)
        sample = np.linspace(0, count - 1, min(count, _ROWS_MEASURED), dtype=int).tolist()
        self._widths = []
        for at, column in enumerate(self.columns):
            texts = [model.data(model.index(row, at)) for row in sample]
            cells = max(map(metrics.horizontalAdvance, texts), default=0) + 14
            title = metrics.horizontalAdvance(model.headerData(at, Qt.Orientation.Horizontal)) + 30
            width = min(max(cells, title), _WIDEST_COLUMN * metrics.height())
            self.setColumnWidth(at, max(width, _NARROWEST.get(column.kind, 0) * metrics.height()))
            self._widths.append(self.columnWidth(at))
        self._stretch_text_column()

    def _stretch_text_column(self) -> None:
        texts = [at for at, column in enumerate(self.columns) if column.kind == "text"]
        # Qt also resizes the view while it takes a new model, before that is measured.
        if texts and len(self._widths) == len(self.columns):
            spare = max(self.viewport().width() - sum(self._widths), 0)
            self.setColumnWidth(texts[-1], self._widths[texts[-1]] + spare)

    def _part(self, rows: np.ndarray, columns: np.ndarray) -> pd.DataFrame:
        sheet = self._model.sheet
        return pd.DataFrame() if sheet is None else sheet.table(self._model.rows[rows])


class _Model(QAbstractTableModel):
    """``rows`` are the positions in the study of the documents on show, in their order."""

    typed = Signal(str, object, str)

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
        column = self.columns[at]
        return column.kind == "code" or (column.kind == "own" and column.heading in self.editable)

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
        if role == Role.ToolTipRole:
            return tooltip(text)
        return text + _GAP if column.is_number else text

    def setData(self, index: Any, value: Any, role: int = Role.EditRole) -> bool:
        if self.sheet is not None and value != self.data(index, Role.EditRole):
            name = self.sheet.study.docs[self.rows[index.row()]]
            self.typed.emit(name, self.columns[index.column()].heading, value)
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
    def __init__(self, view: SheetView) -> None:
        super().__init__(view)
        self._view = view

    def createEditor(self, parent: QWidget, option: Any, index: Any) -> QWidget:
        field = LabelField(parent)
        field.offer(self._view.count_labels(self._view.columns[index.column()].heading))
        return field

    def setEditorData(self, editor: Any, index: Any) -> None:
        # Qt sets it again whenever the table changes, which would wipe out what is being typed.
        if isinstance(editor, QLineEdit) and not editor.isModified():
            super().setEditorData(editor, index)


def _headings(columns: list[Column]) -> list[Any]:
    return [column.heading for column in columns]
