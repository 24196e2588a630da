"""What all tables share: how a cell reads, and copying."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTableView, QWidget

import lsa_port as lp
from lsa_port_gui.model.captions import label_text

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
