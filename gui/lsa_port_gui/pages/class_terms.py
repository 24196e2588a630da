"""The terms that mark a class, with the counts behind each score."""

from PySide6.QtCore import QPoint

import lsa_port as lp
from lsa_port_gui.model.captions import SCORES
from lsa_port_gui.model.choices import TermsChoice
from lsa_port_gui.model.classifying import usual_selection
from lsa_port_gui.model.explaining import TermTable, evidence, readable_scores, uses_in_class
from lsa_port_gui.model.findings import documents_with
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.words.menu import TermMenu
from lsa_port_gui.widgets.basics import STRETCH, Choice, Number, boxed, button, label, row, split
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.frame_view import FrameView

_TIPS = {
    "way": "Whether the class holds the term more or less often than chance would have it.",
    "χ²": "How far the counts are from independence. Above 3.84 is significant at p = 0.05.",
    "MI": "Mutual information: the bits that the term tells about being in the class.",
    "in class": "Documents of the class that hold the term.",
    "other": "Other documents that hold the term.",
    "q": "The false discovery rate: p, corrected for testing every term.",
}


class ClassTerms:
    """``controls`` go into the view's top row, and ``panes`` below it."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.by = Choice(SCORES, "What to rank the terms by.")
        self.by.picked.connect(page.chooser("by", "terms"))
        self.count = Number(1, 10**6)
        self.keep = button(
            "Keep the best",
            self._keep,
            tip="Fit the space on only these terms, the best over all classes. New classifier "
            "runs start with the same choice, which they make anew in each fold.",
        )
        self.table, self.bars = FrameView(tips=_TIPS), FigureView()
        self.table.picked.connect(self._inspect)
        self.bars.pressed.connect(self._inspect_bar)
        self.counts, self.uses = FrameView(1), DocumentList()
        self.table_card, self.bars_card = Card("Scores", self.table), Card("Best terms", self.bars)
        self.counts_card = Card(
            "", self.counts, tip="Documents, as counted and as expected by chance."
        )
        self.uses_card = Card("In context", self.uses)
        self._term: str | None = None
        TermMenu(page.controller, self.table)
        TermMenu(page.controller, self.bars, self._terms_of_bar)
        details = {self.counts_card: 10, self.uses_card: 17, page.reader(self.uses): 9}
        panes = {self.table_card: 42, self.bars_card: 26, split("terms-details", details, True): 32}
        self.controls = boxed(row(label("by"), self.by, STRETCH, self.keep, self.count))
        self.panes = split("terms", panes)

    def show_class(self, state: State, name: str) -> None:
        page = self._page
        self.by.show_value(state.choices.terms.by)
        if page.is_new("count", state.counts):
            self.count.show_value(state.settings.best_terms or usual_selection(state))
        self.keep.setEnabled(not state.is_fixed)
        if (choice := TermsChoice(name, self.by.value())) != state.choices.terms:
            page.controller.choose("terms", label=choice.label, by=choice.by)
            return
        cards = self.table_card, self.bars_card, self.counts_card, self.uses_card
        if (scores := page.result(TermTable(choice), *cards)) is None:
            return
        if page.is_new("scores", scores):
            self.table.show_table(readable_scores(scores))
            self.bars.numbers = scores
            self.bars.plot(lambda ax: lp.plot.term_scores(scores, ax, by=choice.by))
            self._term = scores.index[0]
        if self._term is not None and page.is_new("term", scores, self._term):
            self._show_term(state, self._term, state.classes[name])

    def _show_term(self, state: State, term: str, of_class: object) -> None:
        counts, test = evidence(state, term, of_class)
        self.counts.show_table(counts)
        self.counts_card.show_content(f"“{term}”", test)
        uses = uses_in_class(state, documents_with(state, term), of_class)
        self.uses.show_listing(Listing.of(state, uses, [term]))

    def _inspect(self, term: str) -> None:
        self._term = term
        self._page.refresh()

    def _inspect_bar(self, _: float, y: float) -> None:
        if 0 <= round(y) < len(self.bars.drawn):
            self._inspect(self.bars.drawn[round(y)])

    def _keep(self) -> None:
        self.count.interpretText()
        count = self.count.value()
        name = f"Keep the best {count:,} terms"
        self._page.controller.change(name, best_terms=count, selection=self.by.value())

    def _terms_of_bar(self, place: QPoint) -> list[str]:
        pixel = self.bars.mouseEventCoords(place)  # type: ignore[no-untyped-call]
        _, y = self.bars.ax.transData.inverted().transform(pixel)
        bars = [] if self.bars.drawn is None else self.bars.drawn
        return [bars[round(y)]] if 0 <= round(y) < len(bars) else []
