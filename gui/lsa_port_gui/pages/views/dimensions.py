"""What lies at the two ends of each dimension."""

from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLayout, QWidget

from lsa_port_gui.model.dimensions import Poles
from lsa_port_gui.model.searching import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.term_menu import TermListMenu, TermMenu
from lsa_port_gui.widgets.basics import Card, column, split
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Switch
from lsa_port_gui.widgets.tables import FrameView

_POLES = {"+": "Positive end", "-": "Negative end"}
_MARKED_TERMS = 10


class DimensionsPage(Page):
    name = "dimensions"
    title = "Dimensions"
    tip = "Each dimension sets one group of terms and documents against another."

    def build(self) -> QLayout:
        self.overview = FrameView(2, stretch=2)
        self.overview.picked.connect(lambda number: self.chooser("dimension")(int(number) - 1))
        TermListMenu(self.controller, self.overview, self._terms_to_offer)
        self.rotated = self.bind(
            "rotated",
            Switch(
                "As topics",
                "Varimax rotation turns the axes so that each has a few strong terms, which reads "
                "more like a topic. No cosine changes. Exports then hold the topics' scores.",
            ),
        )
        tip = "Click one to see its terms and documents."
        self.overview_card = Card("Dimensions", self.overview, self.rotated, tip=tip)

        self.terms = {pole: FrameView(2) for pole in _POLES}
        self.documents = {pole: DocumentList() for pole in _POLES}
        self._cards: dict[str, tuple[Card, Card]] = {}
        self._halves: dict[str, QWidget] = {}
        for pole, table in self.terms.items():
            table.picked.connect(lambda term: self.controller.search(term))
            TermMenu(self.controller, table)
            terms_card, documents_card = Card("", table), Card("Documents", self.documents[pole])
            self._cards[pole] = terms_card, documents_card
            self._halves[pole] = split(f"dimensions{pole}", {terms_card: 2, documents_card: 3})
        ends = split("dimensions-ends", dict.fromkeys(self._halves.values(), 1))
        reader = self.reader(*self.documents.values())
        return column(
            split("dimensions", {self.overview_card: 5, ends: 6, reader: 3}, vertical=True)
        )

    def show_state(self, state: State) -> None:
        assert state.space is not None
        choice = state.choices.dimensions
        self._halves["-"].setVisible(not choice.rotated)
        cards = self.overview_card, *self._cards["+"], *self._cards["-"]
        poles = self.result(Poles(choice.rotated), *cards)
        if poles is None:
            return
        dimension = min(choice.dimension, state.space.k - 1)
        self.overview_card.show_content("Topics" if choice.rotated else "Dimensions", poles.note)
        if self.is_new("overview", poles):
            self.overview.show_table(poles.overview)
            self.overview.selectRow(dimension)
        for pole in _POLES:
            self._show_end(state, poles, dimension, pole)

    def _show_end(self, state: State, poles: Any, dimension: int, pole: str) -> None:
        terms_card, documents_card = self._cards[pole]
        terms = poles.end(dimension, pole, "term")
        documents = poles.end(dimension, pole, "document")
        title = "Terms of topic" if state.choices.dimensions.rotated else f"{_POLES[pole]} of"
        terms_card.show_content(f"{title} {dimension + 1}")
        if self.is_new(pole, poles, dimension, state.labels):
            self.terms[pole].show_table(terms)
            marked = list(terms.index[:_MARKED_TERMS])
            self.documents[pole].show_listing(Listing(state, documents, marked))
        for card, found in ((terms_card, terms), (documents_card, documents)):
            if found.empty:
                card.say("Nothing lies on this side.")

    def _terms_to_offer(self, place: QPoint) -> list[str]:
        poles = self.controller.outcome(Poles(self.state.choices.dimensions.rotated)).result
        at = self.overview.rowAt(place.y())
        if poles is None or at < 0:
            return []
        return poles.terms(int(self.overview.table().index[at]) - 1)
