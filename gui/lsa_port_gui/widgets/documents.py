"""A list of documents with snippets."""

from functools import lru_cache, partial
from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QPushButton

from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.document_row import DocumentRow
from lsa_port_gui.widgets.table import popup_menu, selected_rows


def label_entry(names: pd.Index, is_all: bool = False) -> str:
    """The words of the action that labels some documents, in a menu."""
    if len(names) == 1:
        return "Label this document…"
    return f"Label {'all' if is_all else 'these'} {len(names):,} documents…"


class _Model(QAbstractListModel):
    def __init__(self, parent: QListView) -> None:
        super().__init__(parent)
        self.set_listing(Listing.of(State(), []))

    def set_listing(self, listing: Listing) -> None:
        self.beginResetModel()
        self.listing, self.snippet = listing, lru_cache(256)(listing.snippet)
        self.names, self.values = listing.scores.index, listing.scores.to_numpy()
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.names)

    def scores_of(self, row: int) -> list[str]:
        """The first score bare, and any others after their names."""
        texts = [f"{value:z.2f}" for value in self.values[row]]
        named = zip(self.listing.scores.columns[1:], texts[1:], strict=True)
        return texts[:1] + [f"{name} {text}" for name, text in named]

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return "  ".join([self.names[index.row()], *self.scores_of(index.row())])
        return None


class DocumentList(QListView):
    """Snippets are made only for the rows on screen, so the list can be of any length.

    The window answers ``labelling_wanted`` and ``table_wanted`` for every list, with the names.
    It adds to the menu that ``word_clicked`` gives, with a snippet and the position in it.
    """

    exports = "table"
    picked = Signal(str)
    star_toggled = Signal(str)
    labelling_wanted = Signal(object)
    table_wanted = Signal(object)
    word_clicked = Signal(object, str, int)
    listed = Signal()
    availability_changed = Signal(bool)
    offers_labelling = True
    text_lines = 2
    link: QPushButton

    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._model = _Model(self)
        self.setModel(self._model)
        self._rows = DocumentRow(self)
        self._rows.star_toggled.connect(self.star_toggled)
        self.setItemDelegate(self._rows)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._pick)
        self.activated.connect(self._pick)

    @property
    def listing(self) -> Listing:
        return self._model.listing

    def show_listing(self, listing: Listing) -> None:
        self._model.set_listing(listing)
        self.scrollToTop()
        self.listed.emit()

    @property
    def names(self) -> pd.Index:
        return self._model.names

    @property
    def selected(self) -> pd.Index:
        return self.names[selected_rows(self)]

    @property
    def can_be_labelled(self) -> bool:
        return self.listing.state.corpus is not None and len(self.names) > 0

    def ask_to_label(self) -> None:
        """One selected document is only the one being read, so that still means the whole list."""
        self.labelling_wanted.emit(self.selected if len(self.selected) > 1 else self.names)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # A card disables its list while that is out of date.
        if event.type() == QEvent.Type.EnabledChange:
            self.availability_changed.emit(self.isEnabled())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = popup_menu(self)
        groups = [self.selected] * (0 < len(self.selected) < len(self.names)) + [self.names]
        for names in groups if self.can_be_labelled else []:
            menu.addAction(
                label_entry(names, names is self.names), partial(self.labelling_wanted.emit, names)
            )
        if len(self.names):
            menu.addAction("Show the list in Documents", lambda: self.table_wanted.emit(self.names))
            index = self.indexAt(place := event.pos())
            row = self.visualRect(index)
            if index.isValid() and (found := self._rows.text_at(row, self.font(), index, place)):
                self.word_clicked.emit(menu, *found)
            menu.popup(event.globalPos())

    def table(self) -> pd.DataFrame:
        return self.listing.table()

    def keyPressEvent(self, event: Any) -> None:
        before = self.currentIndex()
        if (
            event.key() == Qt.Key.Key_Space
            and before.isValid()
            and self.listing.starred is not None
        ):
            self.star_toggled.emit(self._model.names[before.row()])
            return
        super().keyPressEvent(event)
        if self.currentIndex().isValid() and self.currentIndex() != before:
            self._pick(self.currentIndex())

    def _pick(self, index: QModelIndex) -> None:
        if index.row() < self._model.rowCount():
            self.picked.emit(self._model.names[index.row()])
