"""The terms near a query, and R's ``associate`` for one of its terms."""

from typing import Any

from PySide6.QtWidgets import QWidget

from lsa_port_gui.model.analyses import Associate
from lsa_port_gui.model.captions import MEASURES
from lsa_port_gui.model.findings import Findings
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.inspector import close_terms_tip, cosine_tip
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.words.menu import TermMenu
from lsa_port_gui.widgets.basics import Choice, Fraction, boxed, button, column, label, row
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.frame_view import FrameView


class CloseTerms(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__(minimumWidth=230)
        self._page = page
        self.table = FrameView(2)
        self.table.picked.connect(lambda term: page.controller.search(term))
        TermMenu(page.controller, self.table)
        self.associating = button(
            "Associate", None, "link", "R's associate: all terms above a threshold, by any measure."
        )
        self.associating.setCheckable(True)
        self.associating.toggled.connect(page.chooser("is_on", "associate"))
        self.term = Choice(tip="Which of the query's terms to start from.", width=6)
        self.term.picked.connect(page.chooser("term", "associate"))
        self.controls: dict[str, Any] = {
            "in_space": Choice({True: "in the space", False: "in the matrix"}, width=6),
            "measure": Choice(MEASURES, width=6),
            "threshold": Fraction(-1, 1, "Only terms above this similarity are listed."),
        }
        for field, control in self.controls.items():
            control.picked.connect(page.chooser(field, "associate"))
        in_space, measure, threshold = self.controls.values()
        self._options = boxed(
            column(row(self.term, in_space), row(measure, label("above"), threshold), spacing=4)
        )
        self.card = Card(
            "Closest terms", self.table, self.associating, tip="Click one to search for it."
        )
        self.card.add_controls(self._options)
        self.setLayout(column(self.card))

    def show_findings(self, state: State, found: Findings | None) -> None:
        choice = state.choices.associate
        self.associating.setChecked(choice.is_on)
        self._options.setVisible(choice.is_on)
        for field, control in self.controls.items():
            control.show_value(getattr(choice, field))
        self.controls["in_space"].setEnabled(state.weighted is not None)
        self.term.offer({term: term for term in found.known[:30]} if found else {})
        self.term.show_value(choice.term)
        note = close_terms_tip(state)
        if choice.is_on:
            in_space = choice.in_space or state.weighted is None
            note = cosine_tip(state) if in_space else "Cosine without LSA"
            note = note.replace("Cosine", choice.measure.title())
        self.card.show_content("Associated" if choice.is_on else "Closest terms", note)
        if found is None or found.terms.empty or (choice.is_on and not found.known):
            self.card.say("The terms nearest to your query will be listed here.")
            return
        terms = found.terms
        if choice.is_on:
            terms = self._page.result(Associate(self.term.value(), choice), self.card)
        if terms is not None and terms.empty:
            self.card.say("No term is above the threshold. Lower it.")
        elif terms is not None and self._page.is_new("terms", terms):
            self.table.show_table(terms.rename_axis("term"))
