"""A list of documents with snippets."""

from functools import lru_cache
from typing import Any

import pandas as pd
from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    Qt,
    Signal,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
)

from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.document_row import DocumentRow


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
    """Snippets are made only for the rows on screen, so the list can be of any length."""

    exports = "table"
    picked = Signal(str)
    star_toggled = Signal(str)

    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self._model = _Model(self)
        self.setModel(self._model)
        rows = DocumentRow(self)
        rows.star_toggled.connect(self.star_toggled)
        self.setItemDelegate(rows)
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
