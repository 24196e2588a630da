"""The concordance of a word or a phrase, over a pane to read its documents in."""

import re

import pandas as pd
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget

from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.state import State
from lsa_port_gui.model.word_edits import named
from lsa_port_gui.model.words import ORDERS, Concordance, Lines
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.words.menu import TermMenu
from lsa_port_gui.widgets.basics import Choice, boxed, button, column, row, split
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.concordance import ConcordanceView
from lsa_port_gui.widgets.marks import in_utf16
from lsa_port_gui.widgets.term_field import TermField

_FIRST_LINES = 300


class Uses(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, controller = page, page.controller
        self.field = TermField(
            "Any word or phrase", lambda start: page.state.vocabulary.starting_with(start)
        )
        self.field.setAccessibleName("Word of the concordance")
        self.field.returnPressed.connect(self._look_up)
        self.order = Choice(ORDERS, "The order of the lines. A click on a heading sets it too.")
        self.order.picked.connect(page.chooser("order"))
        self.lines = ConcordanceView()
        self.lines.order_wanted.connect(page.chooser("order"))
        self.lines.picked.connect(self._read)
        TermMenu(controller, self.lines, lambda _: [self._term])
        self.documents = button(
            "Documents", self._show_documents, "link", "Show these rows of your table."
        )
        self.card = Card(
            "In context", self.lines, self.documents, tip="Click a line to read it all."
        )
        self.card.add_controls(boxed(row(self.field, self.order)))
        self.reader = page.reader()
        self.setLayout(column(split("words-uses", {self.card: 5, self.reader: 2}, vertical=True)))

    @property
    def _term(self) -> str:
        return self._page.state.choices.words.term

    def show_state(self, state: State) -> None:
        page, term, order = self._page, self._term, state.choices.words.order
        if page.is_new("term", term):
            self.field.setText(term)
            self.reader.hide()
        self.order.show_value(order)
        lines, is_whole = None, False
        if state.corpus is None:
            self.card.lack("A matrix has only counts. Open texts to see words in their context.")
        elif not term.strip():
            self.card.lack("Click a word on the left, or type one above, to see each use of it.")
        else:
            lines, is_whole = self._lines_so_far(term)
        self.documents.setVisible(lines is not None and is_whole and not lines.table.empty)
        if lines is None:
            return
        if page.is_new("lines", lines, order):
            is_same = not page.is_new("lines of", term, order, state.corpus, state.rows)
            self.lines.show_lines(
                lines.table, lines.orders[order], order, lines.is_right_to_left, is_same
            )
        # A title that began with a word in Arabic or Hebrew would be laid out from the right.
        uses = f"{counted(lines.table, 'use')} of {named([term])}"
        documents = counted(lines.documents, "document")
        self.card.show_content(f"{uses} in {documents}" if is_whole else f"The first {uses}")
        if lines.table.empty:
            place = "the texts" if state.rows is None else "the rows of the filter"
            self.card.lack(f"There is no {named([term])} in {place}.")

    def _lines_so_far(self, term: str) -> tuple[Lines | None, bool]:
        """The first lines of a common word stand in until the rest are found."""
        controller, whole = self._page.controller, Concordance(term)
        if controller.known_outcome(whole) is None:
            controller.forget(whole)
        first = self._page.result(Concordance(term, _FIRST_LINES), self.card)
        if first is None or len(first.table) < _FIRST_LINES:
            return first, True
        outcome = controller.outcome(whole)
        return outcome.result or first, outcome.result is not None

    def _look_up(self) -> None:
        term, controller = self.field.text().strip(), self._page.controller
        if (outcome := controller.known_outcome(Concordance(term))) and outcome.problem:
            controller.retry(outcome.analysis)
        controller.choose("words", term=term)

    def _read(self, line: pd.Series) -> None:
        state, view = self._page.state, self.reader.view
        self.reader.read(state, line["document"], state.study.tokenize(self._term))
        # A long document may use the word many times, and the line's own context tells which.
        left, match, right = (
            r"\s*".join(map(re.escape, line[part].split())) for part in ("left", "match", "right")
        )
        if found := re.search(rf"{left}\s*({match})\s*{right}", text := view.toPlainText()):
            ((start, end),), cursor = in_utf16(text, [found.span(1)]), view.textCursor()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            view.setTextCursor(cursor)
            view.centerCursor()

    def _show_documents(self) -> None:
        names = self.lines.table().index.unique()
        self._page.controller.show_documents(names, f"Uses of {named([self._term])}")
