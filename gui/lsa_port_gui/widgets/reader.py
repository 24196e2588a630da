"""A pane to read one document in."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    Signal,
)
from PySide6.QtGui import (
    QTextCursor,
)
from PySide6.QtWidgets import (
    QPlainTextEdit,
    QTextEdit,
)

import lsa_port as lp
from lsa_port_gui.model.findings import label_of, text_of
from lsa_port_gui.model.listing import tokenizer_of
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import button
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.marks import in_utf16, marker

_LONGEST_SHOWN = 100_000


class Reader(Card):
    """One document's whole text, with some terms marked. Hidden until there is one."""

    more_wanted = Signal(str)

    def __init__(self) -> None:
        self.view = QPlainTextEdit(readOnly=True)
        self.name = ""
        self._terms: Sequence[str] = ()
        self._read_in: tuple[object, object] = (None, None)
        tip = "Search for the documents that are most like this one."
        self.more = button("More like this", lambda: self.more_wanted.emit(self.name), "link", tip)
        close = button("✕", None, "link", "Close")
        super().__init__("", self.view, self.more, close)
        close.clicked.connect(self.hide)
        self.hide()

    def read(self, state: State, name: str, terms: Sequence[str] = ()) -> None:
        self.name, self._terms, self._read_in = name, terms, (state.counts, state.labels)
        tokenizer = tokenizer_of(state) or lp.Tokenizer(min_word_length=None)
        whole = tokenizer.readable(text_of(state, name)).replace("\r\n", "\n").strip()
        text = whole[:_LONGEST_SHOWN]
        self.view.setPlainText(text + " […]" * (text != whole) or "This document has no text.")
        selections = []
        for start, end in in_utf16(text, lp.marked_words(text, terms, tokenizer)[:500]):
            cursor = QTextCursor(self.view.document())
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            selection: Any = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, marker()
            selections.append(selection)
        self.view.setExtraSelections(selections)
        self.show_content(" · ".join(filter(None, map(lp.one_line, [name, label_of(state, name)]))))
        self.show()

    def keep_up_with(self, state: State) -> None:
        counts, labels = self._read_in
        if not self.isHidden() and (counts is not state.counts or labels is not state.labels):
            self.read(state, self.name, self._terms)

    def follow(self, documents: DocumentList) -> None:
        """Show each document that is picked in a list."""
        documents.picked.connect(
            lambda name: self.read(documents.listing.state, name, documents.listing.terms)
        )
