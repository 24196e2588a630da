"""What sets a class apart: its terms, and a short query that finds it, grown term by term."""

from typing import Any

from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.captions import SCORES
from lsa_port_gui.model.choices import TermsChoice
from lsa_port_gui.model.classifying import usual_selection
from lsa_port_gui.model.explaining import (
    HELD_OUT,
    MOST_TERMS,
    Explain,
    Explained,
    TermTable,
    classes_in_filter,
    evidence,
    readable_scores,
    uses_in_class,
)
from lsa_port_gui.model.findings import documents_with, label_of, map_dims
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.inspector import cosine_tip
from lsa_port_gui.pages.page import NO_MAP, Page, lack_of_labels
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    Number,
    Switch,
    boxed,
    button,
    caption,
    column,
    label,
    one_of,
    row,
    split,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import FrameView

# GATHERED from pages.class_terms: The terms that mark a class, with the counts behind each score.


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


_STEP_MS = 450
_HEADINGS = {"r_precision": "R-prec.", "held_out": "held out", "chi_square": "χ²"}
_TIPS_EXPLAIN = {
    "R-prec.": "R-precision: for a class of R documents, its share of the query's best R hits.",
    "held out": "The same on documents that had no say in the terms. This is the honest figure.",
    "χ²": "How far the class's share of the hits is from chance.",
    "observed": "Hits that are in the class.",
    "expected": "Hits that would be in the class by chance.",
}


class ExplainPage(Page):
    name, title = "explain", "Explain"
    tip = "Which terms set a class apart, and the few that, as a query, find its documents."
    follows_rows = True

    def build(self) -> QLayout:
        self.label = Choice(width=16)
        self.label.picked.connect(self._pick_class)
        self.terms = ClassTerms(self)
        self.terms_tab = button(
            "Its terms", self.refresh, "tab", "Every term by χ², mutual information or frequency."
        )
        self.query_tab = button(
            "A query", self.refresh, "tab", "The few terms that find the class."
        )
        one_of(self, (self.terms_tab, self.query_tab))
        self._open_tab()
        self.controller.opened.connect(self._open_tab)
        self.holds_out = Switch(
            f"Hold out {HELD_OUT:.0%}",
            "Also measure the query on documents that did not help to choose it.",
        )
        self.holds_out.picked.connect(self.chooser("holds_out"))
        self.grow = button(
            "Grow the query", self.refresh, "primary", "Add the best term until none helps."
        )
        self.grow.setCheckable(True)
        self.accept = button("Add", self._accept, tip="Add the term that helps most.")
        self.undo = button("Back", lambda: self._use(self._terms()[:-1]))
        self.restart = button("Clear", self._start_over)
        self._pace = QTimer(self, singleShot=True, interval=_STEP_MS)
        self._pace.timeout.connect(self._grow_on)

        self.steps, self.candidates = (
            FrameView(2, _TIPS_EXPLAIN, stretch=1),
            FrameView(2, _TIPS_EXPLAIN),
        )
        self.steps.picked.connect(self._look_at_step)
        self.candidates.picked.connect(self._take)
        self.map, self.documents = MapView(), DocumentList()
        TermMenu(self.controller, self.steps)
        TermMenu(self.controller, self.candidates)
        self.steps_card = Card("The query", self.steps, tip="Click a step to swap its term.")
        self.candidates_card, self.map_card = Card("", self.candidates), Card("", self.map)
        self.documents_card, self.text = Card("", self.documents), self.reader(self.documents)
        self.map.picked.connect(self._pick_on_map)
        self._found: Explained | None = None
        self._step: int | None = None
        self.controller.opened.connect(lambda: self.grow.setChecked(False))
        left = split("explain-left", {self.steps_card: 1, self.candidates_card: 1}, vertical=True)
        right = split(
            "explain-right", {self.map_card: 6, self.documents_card: 5, self.text: 3}, vertical=True
        )
        self._controls = boxed(
            row(self.grow, self.accept, self.undo, self.restart, STRETCH, self.holds_out)
        )
        self._panes = split("explain", {left: 46, right: 54})
        self._controls.hide()
        self._panes.hide()
        tabs = row(self.terms_tab, self.query_tab, spacing=0)
        controls = row(label("Class"), self.label, tabs, self.terms.controls, self._controls)
        return column(controls, self.terms.panes, self._panes)

    def obstacle(self, state: State) -> str | None:
        if lack := lack_of_labels(state):
            return lack
        if self.is_new("classes", state.corpus, state.rows):
            self._classes = classes_in_filter(state)
        few = "The rows of the filter have fewer than two classes. Show all rows, or other labels."
        return few if len(self._classes) < 2 else None

    def show_state(self, state: State) -> None:
        is_query, choices = self.query_tab.isChecked(), state.choices
        parts = (self.terms.controls, self.terms.panes), (self._controls, self._panes)
        # With both showing even for a moment, the window would grow to hold them.
        for part in parts[not is_query]:
            part.hide()
        for part in parts[is_query]:
            part.show()
        has_query = is_query and choices.explain.terms
        # A filter that leaves out the class of a grown query must not lose the query.
        offered = {*self._classes, *[choices.explain.label] * bool(has_query)}
        self.label.offer({text: text for text in state.classes if text in offered})
        self.label.show_value(
            choices.explain.label if has_query else choices.terms.label or choices.explain.label
        )
        if is_query:
            self._show_query(state)
        else:
            self.grow.setChecked(False)
            self.terms.show_class(state, self.label.value())

    def _show_query(self, state: State) -> None:
        choice = state.choices.explain
        self.holds_out.show_value(choice.holds_out)
        if choice.label != self.label.value():
            self._start_over(label=self.label.value())
            return
        cards = self.steps_card, self.candidates_card, self.map_card, self.documents_card
        self._found = found = self.result(Explain(choice), *cards)
        if self.controller.outcome(Explain(choice)).problem:
            self.grow.setChecked(False)
        suggestion = found and found.explanation.suggestion
        self.accept.setEnabled(bool(suggestion))
        self.undo.setEnabled(found is not None and bool(choice.terms))
        self.restart.setEnabled(bool(choice.terms))
        if found is not None or not self.grow.isChecked():
            self.accept.setText(caption(f"Add “{suggestion}”") if suggestion else "Add")
        if found is not None:
            if not suggestion or len(choice.terms) >= MOST_TERMS:
                self.grow.setChecked(False)
            elif self.grow.isChecked() and not self._pace.isActive():
                self._pace.start()
            self._show_found(state, found)
        self.grow.setText("Stop" if self.grow.isChecked() else "Grow the query")

    def _open_tab(self) -> None:
        (self.query_tab if self.state.choices.explain.terms else self.terms_tab).setChecked(True)

    def _pick_class(self, name: str) -> None:
        """To look through the terms of other classes does not lose a query that was grown."""
        if self.query_tab.isChecked():
            self._start_over(label=name)
        self.controller.choose("terms", label=name)

    def _show_found(self, state: State, found: Explained) -> None:
        explanation = found.explanation
        if self.is_new("steps", found):
            self._step = None
            self.steps.show_table(explanation.table.rename(columns=_HEADINGS).rename_axis("#"))
        chance = (
            f"{explanation.size:,} documents to find; chance would score {explanation.chance:.2f}."
        )
        self.steps_card.show_content("The query", f"{chance} {explanation.reason or ''}")
        shown = len(explanation.steps) - 1 if self._step is None else self._step
        if self.is_new("step", found, self._step):
            candidates = found.candidates[-1 if self._step is None else self._step]
            self.candidates.show_table(
                candidates[["r_precision", "chi_square"]]
                .rename(columns=_HEADINGS)
                .rename_axis("term")
            )
            if self._step is None:
                self.candidates_card.show_content("Next term", "Click one to add it")
            else:
                self.candidates_card.show_content(
                    f"Instead of “{explanation.terms[shown]}”", "Click one to swap"
                )
            if shown >= 0:
                self._show_documents(state, found, shown)
        if shown < 0:
            self.steps_card.say("Press Grow the query, or pick a first term below.")
            self.documents_card.show_content("Hits", "")
            self.documents_card.say("The documents that the query finds will be listed here.")
        self._show_map(state, found)

    def _show_documents(self, state: State, found: Explained, step: int) -> None:
        hits = found.documents[step]

        def note(name: str) -> str:
            return f"{'✓' if hits.at[name, 'in_class'] else '✗'} {label_of(state, name)}"

        terms = found.explanation.steps[step].query
        self.documents.show_listing(Listing(state, hits[["cosine"]], terms, note=note))
        title = f"{hits['in_class'].sum():,} of the best {len(hits):,} hits are in the class"
        self.documents_card.show_content(title, cosine_tip(state))

    def _show_map(self, state: State, found: Explained) -> None:
        space = state.space
        assert space is not None
        if space.k < 2:
            self.map_card.say(NO_MAP)
        elif self.is_new("map", found, state.choices.map.dims):
            chosen = state.choices.map.dims and map_dims(state)
            self.map.plot(lambda ax: lp.plot.explanation_map(found.explanation, ax, dims=chosen))
            self.map_card.show_content("The query's path")

    def _terms(self) -> tuple[str, ...]:
        return self._found.explanation.terms if self._found else self.state.choices.explain.terms

    def _use(self, terms: tuple[str, ...]) -> None:
        self.controller.choose("explain", terms=tuple(dict.fromkeys(terms)))

    def _pick_on_map(self, kind: str, name: str) -> None:
        if kind == "document":
            self.text.read(self.state, name, self._terms())

    def _grow_on(self) -> None:
        if self.grow.isChecked():
            self._accept()

    def _accept(self) -> None:
        if self._found is not None and (suggestion := self._found.explanation.suggestion):
            self._use((*self._terms(), suggestion))

    def _take(self, term: str) -> None:
        terms = self._terms()
        at = len(terms) if self._step is None else self._step
        self._use((*terms[:at], term, *terms[at + 1 :]))

    def _look_at_step(self, number: int) -> None:
        self._step = None if self._step == number - 1 else int(number) - 1
        if self._step is None:
            self.steps.clearSelection()
        self.refresh()

    def _start_over(self, **changes: Any) -> None:
        self.grow.setChecked(False)
        self.controller.choose("explain", terms=(), **changes)
