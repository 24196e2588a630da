"""A pane to read one document in."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QBoxLayout, QPlainTextEdit, QTextEdit

import lsa_port as lp
from lsa_port_gui.model.findings import label_of, text_of
from lsa_port_gui.model.listing import tokenizer_of
from lsa_port_gui.model.sheet import fields_of
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import boxed, button, column
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.marks import in_utf16, marker

_LONGEST_SHOWN = 100_000
_LONGEST_UNBROKEN = 24
_ANY_HEIGHT = 2**24 - 1
# A grey that reads in both themes, since formatted text does not follow a change of theme.
_HEADINGS = "#7a8494"


class Fields(QPlainTextEdit):
    """Headings with their cells. Under a text it takes only the lines that it needs."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("The rest of the row")
        self.is_beside = False

    def show_fields(self, fields: list[tuple[str, str]]) -> None:
        self.clear()
        cursor, plain, faint = self.textCursor(), QTextCharFormat(), QTextCharFormat()
        faint.setForeground(QColor(_HEADINGS))
        for heading, cell in fields:
            cursor.insertText(f"{lp.one_line(heading)}:\N{NO-BREAK SPACE}", faint)
            text = lp.one_line(cell[:_LONGEST_SHOWN])
            if len(text) <= _LONGEST_UNBROKEN:
                text = text.replace(" ", "\N{NO-BREAK SPACE}")
            cursor.insertText(f"{text}     ", plain)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.setVisible(bool(fields))
        self.fit()

    def fit(self) -> None:
        # Unlike the count of lines, this lays the text out first if its width has changed.
        height = round(self.blockBoundingRect(self.document().firstBlock()).height()) + 8
        self.setMaximumHeight(_ANY_HEIGHT if self.is_beside else height)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().lineSpacing() + 8)


class Reader(Card):
    """One document's whole text, with some terms marked, and the rest of its row.

    Hidden until there is one.
    """

    more_wanted = Signal(str)

    def __init__(self) -> None:
        self.view = QPlainTextEdit(readOnly=True)
        self.fields = Fields()
        self._parts = column(self.view, self.fields, spacing=2)
        self.name = ""
        self._terms: Sequence[str] = ()
        self._read_in: tuple[object, object] = (None, None)
        tip = "Search for the documents that are most like this one."
        self.more = button("More like this", lambda: self.more_wanted.emit(self.name), "link", tip)
        self.close_button = close = button("✕", None, "link", "Close")
        super().__init__("", boxed(self._parts), self.more, close)
        close.clicked.connect(self.hide)
        self.hide()

    def read(self, state: State, name: str, terms: Sequence[str] = ()) -> None:
        self.name, self._terms = name, terms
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
        self._show_row(state)
        self.show()

    def keep_up_with(self, state: State) -> None:
        counts, corpus = self._read_in
        is_current = counts is state.counts and corpus is state.corpus
        if self.isHidden() or is_current or not self.name:
            return
        if counts is state.counts:
            # A new label must not take the reader back to the top of a long text.
            self._show_row(state)
        elif state.space is not None and self.name in state.space.docs:
            self.read(state, self.name, self._terms)
        else:
            self.hide()

    def _show_row(self, state: State) -> None:
        self._read_in = state.counts, state.corpus
        self.fields.show_fields(fields_of(state.study, self.name))
        title = self.name, label_of(state, self.name)
        self.show_content(" · ".join(filter(None, map(lp.one_line, title))))

    def say_instead(self, text: str) -> None:
        self.name = ""
        self.lack(text)
        self.show()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        is_wide = (
            self.width() > 3 * self.height() and self.width() > 40 * self.fontMetrics().height()
        )
        direction = QBoxLayout.Direction
        self._parts.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._parts.setStretch(0, 3)
        self._parts.setStretch(1, 2)
        self.fields.is_beside = is_wide
        self.fields.fit()

    def follow(self, documents: DocumentList) -> None:
        """Show each document that is picked in a list."""
        documents.picked.connect(
            lambda name: self.read(documents.listing.state, name, documents.listing.terms)
        )
