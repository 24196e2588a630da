"""What lies at the two ends of each dimension."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLayout

from lsa_port_gui.model.dimensions import Poles
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.term_menu import TermListMenu, TermMenu
from lsa_port_gui.widgets.basics import Card, Switch, column, split
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.tables import FrameView

_POLES = {"+": "Positive end", "-": "Negative end"}


class DimensionsPage(Page):
    name, title = "dimensions", "Dimensions"
    tip = "Each dimension sets one group of terms and documents against another."

    def build(self) -> QLayout:
        self.overview = FrameView(2, stretch=2)
        self.overview.picked.connect(lambda number: self.chooser("dimension")(int(number) - 1))
        TermListMenu(self.controller, self.overview, self._terms_to_offer)
        self.rotated = Switch(
            "As topics",
            "Varimax rotation turns the axes so that each has a few strong terms, which reads "
            "more like a topic. No cosine changes. Exports then hold the topics' scores.",
        )
        self.rotated.picked.connect(self.chooser("rotated"))
        self.overview_card = Card(
            "Dimensions",
            self.overview,
            self.rotated,
            tip="Click one to see its terms and documents.",
        )
        self.terms = {pole: FrameView(2) for pole in _POLES}
        self.documents = {pole: DocumentList() for pole in _POLES}
        self.ends = {
            pole: (Card("", self.terms[pole]), Card("Documents", self.documents[pole]))
            for pole in _POLES
        }
        for table in self.terms.values():
            table.picked.connect(lambda term: self.controller.search(term))
            TermMenu(self.controller, table)
        self.halves = {
            pole: split(f"dimensions{pole}", {terms: 2, documents: 3})
            for pole, (terms, documents) in self.ends.items()
        }
        panes = {
            self.overview_card: 5,
            split("dimensions-ends", dict.fromkeys(self.halves.values(), 1)): 6,
            self.reader(*self.documents.values()): 3,
        }
        return column(split("dimensions", panes, vertical=True))

    def _terms_to_offer(self, place: QPoint) -> list[str]:
        poles = self.controller.outcome(Poles(self.state.choices.dimensions.rotated)).result
        if poles is None or (row := self.overview.rowAt(place.y())) < 0:
            return []
        return poles.terms(int(self.overview.table().index[row]) - 1)

    def show_state(self, state: State) -> None:
        assert state.space is not None
        choice = state.choices.dimensions
        self.rotated.show_value(choice.rotated)
        self.halves["-"].setVisible(not choice.rotated)
        cards = [card for pair in self.ends.values() for card in pair]
        if (poles := self.result(Poles(choice.rotated), self.overview_card, *cards)) is None:
            return
        dimension = min(choice.dimension, state.space.k - 1)
        self.overview_card.show_content("Topics" if choice.rotated else "Dimensions", poles.note)
        if self.is_new("overview", poles):
            self.overview.show_table(poles.overview)
            self.overview.selectRow(dimension)
        is_new = self.is_new("ends", poles, dimension, state.labels)
        for pole, (terms_card, documents_card) in self.ends.items():
            terms, documents = (poles.end(dimension, pole, kind) for kind in ("term", "document"))
            title = "Terms of topic" if choice.rotated else f"{_POLES[pole]} of"
            terms_card.show_content(f"{title} {dimension + 1}")
            if is_new:
                self.terms[pole].show_table(terms)
                self.documents[pole].show_listing(Listing(state, documents, list(terms.index[:10])))
            for card, found in ((terms_card, terms), (documents_card, documents)):
                if found.empty:
                    card.say("Nothing lies on this side.")
