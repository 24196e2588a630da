"""What sets a class apart: its terms, and a short query that finds it, grown term by term."""

from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

import lsa_port as lp
from lsa_port_gui.model.captions import SCORES
from lsa_port_gui.model.classifying import usual_selection
from lsa_port_gui.model.explaining import (
    HELD_OUT,
    MOST_TERMS,
    Explain,
    ExplanationTables,
    TermTable,
    classes_in_filter,
    contingency_of,
    describe_contingency,
    format_scores,
    uses_in_class,
)
from lsa_port_gui.model.mapping import map_dims
from lsa_port_gui.model.searching import Listing, documents_with
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import NO_MAP, Page, similarity_note
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    box,
    button,
    caption,
    column,
    delay_timer,
    label,
    make_exclusive,
    row,
    split,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Choice, Number, Switch
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import FrameView

_STEP_MS = 450
_TOO_FEW_CLASSES = (
    "The rows of the filter have fewer than two classes. Show all rows, or other labels."
)
_HEADINGS = {
    "r_precision": "R-prec.",
    "held_out": "held out",
    "chi_square": "χ²",
    "elsewhere": "other",
}
_QUERY_TIPS = {
    "R-prec.": "R-precision: for a class of R documents, its share of the query's best R hits.",
    "held out": "The same on documents that had no say in the terms. This is the honest figure.",
    "χ²": "How far the class's share of the hits is from chance.",
    "observed": "Hits that are in the class.",
    "expected": "Hits that would be in the class by chance.",
}
_COUNTS_TIP = (
    "The documents that have the term or not, in the class and elsewhere: as counted, and as "
    "expected if term and class had nothing to do with each other."
)
_TERM_TIPS = {
    "way": "Whether the class holds the term more or less often than chance would have it.",
    "χ²": "How far the counts are from independence. Above 3.84 is significant at p = 0.05.",
    "MI": "Mutual information: the bits that the term tells about being in the class.",
    "in class": "Documents of the class that hold the term.",
    "other": "Other documents that hold the term.",
    "q": "The false discovery rate: p, corrected for testing every term.",
}


class ExplainPage(Page):
    """The tab "Its terms" is a `_ClassTerms`, and the tab "A query" is the rest of this class."""

    name = "explain"
    title = "Explain"
    tip = "Which terms set a class apart, and the few that, as a query, find its documents."
    follows_rows = True
    needs_labels = True
    _found: ExplanationTables | None = None
    # The step of the query whose term the user may swap, or None to add a term.
    _step: int | None = None

    def build(self) -> QLayout:
        self.label = Choice(width=16)
        self.label.picked.connect(self._pick_class)
        self.terms_tab = button(
            "Its terms", self.refresh, "tab", "Every term by χ², mutual information or frequency."
        )
        self.query_tab = button(
            "A query", self.refresh, "tab", "The few terms that find the class."
        )
        make_exclusive(self, (self.terms_tab, self.query_tab))
        self._open_tab()
        self.controller.opened.connect(self._open_tab)
        self.terms = _ClassTerms(self)
        self._query_controls = self._build_query_controls()
        self._query_panes = self._build_query_panes()
        self._query_controls.hide()
        self._query_panes.hide()
        tabs = row(self.terms_tab, self.query_tab, spacing=0)
        controls = row(label("Class"), self.label, tabs, self.terms.controls, self._query_controls)
        return column(controls, self.terms.panes, self._query_panes)

    def obstacle(self, state: State) -> str | None:
        missing = super().obstacle(state)
        if missing is not None:
            return missing
        if self.is_new("classes", state.labels, state.rows):
            self._classes = classes_in_filter(state)
        return _TOO_FEW_CLASSES if len(self._classes) < 2 else None

    def depends_on(self, state: State) -> tuple[str, ...]:
        return ("k", "weights") if self.query_tab.isChecked() else ()

    def show_state(self, state: State) -> None:
        choices = state.choices
        if self.is_new("chosen term", choices.terms.term) and choices.terms.term is not None:
            self.terms_tab.setChecked(True)
        is_query = self.query_tab.isChecked()
        self._show_tab(is_query)
        offered: set[str | None] = set(self._classes)
        chosen = choices.terms.label or choices.explain.label
        if is_query and choices.explain.terms:
            # A filter that leaves out the class of a grown query must not lose the query.
            chosen = choices.explain.label
            offered.add(chosen)
        self.label.offer({text: text for text in state.classes if text in offered})
        self.label.show_value(chosen)
        if is_query:
            self._show_query(state)
        else:
            self.grow.setChecked(False)
            self.terms.show_class(state, self.label.value())

    def _build_query_controls(self) -> QWidget:
        self.grow = button(
            "Grow the query", self.refresh, "primary", "Add the best term until none helps."
        )
        self.grow.setCheckable(True)
        self.controller.opened.connect(lambda: self.grow.setChecked(False))
        self._next_step = delay_timer(self, _STEP_MS, self._keep_growing)
        self.accept = button("Add", self._accept, tip="Add the term that helps most.")
        self.undo = button("Back", lambda: self._use(self._terms()[:-1]))
        self.restart = button("Clear", self._start_over)
        self.holds_out = self.bind(
            "holds_out",
            Switch(
                f"Hold out {HELD_OUT:.0%}",
                "Also measure the query on documents that did not help to choose it.",
            ),
        )
        return box(row(self.grow, self.accept, self.undo, self.restart, STRETCH, self.holds_out))

    def _build_query_panes(self) -> QWidget:
        self.steps = FrameView(2, _QUERY_TIPS, stretch=1)
        self.steps.picked.connect(self._look_at_step)
        TermMenu(self.controller, self.steps)
        self.steps_card = Card("The query", self.steps, tip="Click a step to swap its term.")
        self.candidates = FrameView(2, _QUERY_TIPS)
        self.candidates.picked.connect(self._take)
        TermMenu(self.controller, self.candidates)
        self.candidates_card = Card("", self.candidates)
        self.map = MapView()
        self.map.picked.connect(self._pick_on_map)
        self.map_card = Card("", self.map)
        self.documents = DocumentList()
        self.documents_card = Card("", self.documents)
        self.text = self.reader(self.documents)
        left = split("explain-left", {self.steps_card: 1, self.candidates_card: 1}, vertical=True)
        right = split(
            "explain-right", {self.map_card: 6, self.documents_card: 5, self.text: 3}, vertical=True
        )
        return split("explain", {left: 46, right: 54})

    def _open_tab(self) -> None:
        tab = self.query_tab if self.state.choices.explain.terms else self.terms_tab
        tab.setChecked(True)
        self.is_new("chosen term", self.state.choices.terms.term)

    def _show_tab(self, is_query: bool) -> None:
        terms = self.terms.controls, self.terms.panes
        query = self._query_controls, self._query_panes
        shown, hidden = (query, terms) if is_query else (terms, query)
        # With both showing even for a moment, the window would grow to hold them.
        for part in hidden:
            part.hide()
        for part in shown:
            part.show()

    def _pick_class(self, name: str) -> None:
        # Looking through the terms of other classes must not lose a query that was grown.
        if self.query_tab.isChecked():
            self._start_over(label=name)
        self.controller.choose("terms", label=name, term=None)

    def _show_query(self, state: State) -> None:
        choice = state.choices.explain
        if choice.label != self.label.value():
            self._start_over(label=self.label.value())
            return
        cards = self.steps_card, self.candidates_card, self.map_card, self.documents_card
        found = self.result(Explain(choice), *cards)
        self._found = found
        if self.controller.outcome(Explain(choice)).problem:
            self.grow.setChecked(False)
        next_term = None if found is None else found.explanation.suggestion
        self.accept.setEnabled(bool(next_term))
        self.undo.setEnabled(found is not None and bool(choice.terms))
        self.restart.setEnabled(bool(choice.terms))
        # Between the steps of a growing query the button keeps its text, so as not to flicker.
        if found is not None or not self.grow.isChecked():
            self.accept.setText(caption(f"Add “{next_term}”") if next_term else "Add")
        if found is not None:
            if not next_term or len(choice.terms) >= MOST_TERMS:
                self.grow.setChecked(False)
            elif self.grow.isChecked() and not self._next_step.isActive():
                self._next_step.start()
            self._show_found(state, found)
        self.grow.setText("Stop" if self.grow.isChecked() else "Grow the query")

    def _show_found(self, state: State, found: ExplanationTables) -> None:
        explanation = found.explanation
        if self.is_new("steps", found):
            self._step = None
            self.steps.show_table(explanation.table.rename(columns=_HEADINGS).rename_axis("#"))
        chance = (
            f"{explanation.size:,} documents to find; chance would score {explanation.chance:.2f}."
        )
        self.steps_card.show_content("The query", f"{chance} {explanation.reason or ''}")
        if self.is_new("step", found, self._step):
            self._show_candidates(found)
            if explanation.steps:
                self._show_documents(state, found, -1 if self._step is None else self._step)
        if not explanation.steps:
            self.steps_card.say("Press Grow the query, or pick a first term below.")
            self.documents_card.say(
                "The documents that the query finds will be listed here.", "Hits"
            )
        self._show_map(state, found)

    def _show_candidates(self, found: ExplanationTables) -> None:
        if self._step is None:
            candidates = found.candidates[-1]
            title, note = "Next term", "Click one to add it"
        else:
            candidates = found.candidates[self._step]
            title, note = f"Instead of “{found.explanation.terms[self._step]}”", "Click one to swap"
        scores = candidates[["r_precision", "chi_square"]].rename(columns=_HEADINGS)
        self.candidates.show_table(scores.rename_axis("term"))
        self.candidates_card.show_content(title, note)

    def _show_documents(self, state: State, found: ExplanationTables, step: int) -> None:
        hits = found.documents[step]

        def note(name: str) -> str:
            return f"{'✓' if hits.at[name, 'in_class'] else '✗'} {state.label_text(name)}"

        terms = found.explanation.steps[step].query
        self.documents.show_listing(Listing(state, hits[["cosine"]], terms, note=note))
        title = f"{hits['in_class'].sum():,} of the best {len(hits):,} hits are in the class"
        self.documents_card.show_content(title, similarity_note(state))

    def _show_map(self, state: State, found: ExplanationTables) -> None:
        assert state.space is not None
        if state.space.k < 2:
            self.map_card.say(NO_MAP)
        elif self.is_new("map", found, state.choices.map.dims):
            # Unless the user has chosen dimensions, the figure picks its own.
            dims = None if state.choices.map.dims is None else map_dims(state)
            self.map.plot(partial(lp.plot.explanation_map, found.explanation, dims=dims))
            self.map_card.show_content("The query's path")

    def _terms(self) -> tuple[str, ...]:
        return self._found.explanation.terms if self._found else self.state.choices.explain.terms

    def _use(self, terms: tuple[str, ...]) -> None:
        self.controller.choose("explain", terms=tuple(dict.fromkeys(terms)))

    def _pick_on_map(self, kind: str, name: str) -> None:
        if kind == "document":
            self.text.read(self.state, name, self._terms())

    def _keep_growing(self) -> None:
        if self.grow.isChecked():
            self._accept()

    def _accept(self) -> None:
        if self._found is not None and self._found.explanation.suggestion:
            self._use((*self._terms(), self._found.explanation.suggestion))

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


class _CountTables(QWidget):
    """A term's observed counts beside the expected ones. They are exported as one table."""

    exports = "table"

    def __init__(self, observed: FrameView, expected: FrameView) -> None:
        super().__init__()
        self._views = {"observed": observed, "expected": expected}
        self.setLayout(row(observed, expected, spacing=8))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        """As high as a heading and two rows."""
        return QSize(200, 3 * (self.fontMetrics().height() + 10))

    minimumSizeHint = sizeHint

    def table(self) -> pd.DataFrame:
        tables = {kind: view.table() for kind, view in self._views.items()}
        return pd.concat(tables, names=["counts", "term"]).reset_index("term")


class _ClassTerms:
    """The terms that mark a class, with the counts behind each score.

    ``controls`` go into the view's top row, and ``panes`` below it.
    """

    def __init__(self, page: Page) -> None:
        self._page = page
        self.by = page.bind("by", Choice(SCORES, "What to rank the terms by."), "terms")
        self.count = Number(1, 10**6)
        self.keep = button(
            "Keep the best",
            self._keep,
            tip="Fit the space on only these terms, the best over all classes. New classifier "
            "runs start with the same choice, which they make anew in each fold.",
        )
        self.controls = box(row(label("by"), self.by, STRETCH, self.keep, self.count))

        self.table = FrameView(tips=_TERM_TIPS)
        self.table.picked.connect(self._inspect)
        TermMenu(page.controller, self.table)
        self.table_card = Card("Scores", self.table)
        self.bars = FigureView()
        self.bars.pressed.connect(self._inspect_bar)
        TermMenu(page.controller, self.bars, self._terms_at)
        self.bars_card = Card("Best terms", self.bars)
        self.observed = FrameView(0)
        self.expected = FrameView(2)
        tables = _CountTables(self.observed, self.expected)
        self.counts_card = Card("2 × 2 table", tables, tip=_COUNTS_TIP)
        self.uses = DocumentList()
        self.uses_card = Card("In context", self.uses)
        uses = split("terms-uses", {self.uses_card: 2, page.reader(self.uses): 1}, vertical=True)
        below = split("terms-below", {self.bars_card: 45, uses: 55})
        details = box(column(self.counts_card, below, grow=below))
        self.panes = split("terms-panes", {self.table_card: 42, details: 58})

    def show_class(self, state: State, name: str) -> None:
        page = self._page
        if page.is_new("count", state.counts):
            self.count.show_value(state.settings.best_terms or usual_selection(state))
        self.keep.setEnabled(not state.is_fixed)
        choice = state.choices.terms
        if choice.label != name:
            # Noting the choice shows the view again.
            page.controller.choose("terms", label=name)
            return
        cards = self.table_card, self.bars_card, self.counts_card, self.uses_card
        scores = page.result(TermTable(name, choice.by), *cards)
        if scores is None:
            return
        if page.is_new("scores", scores):
            self.table.show_table(format_scores(scores))
            self.bars.plot(partial(lp.plot.term_scores, scores, by=choice.by), scores)
        term = str(choice.term if choice.term in scores.index else scores.index[0])
        if page.is_new("term", scores, term):
            self._show_term(state, term, name)

    def _show_term(self, state: State, term: str, name: str) -> None:
        counts = contingency_of(state, term, name).run(state.study, lambda stage, done: None)
        self.observed.show_table(counts.observed.rename(columns=_HEADINGS).rename_axis("observed"))
        self.expected.show_table(counts.expected.rename(columns=_HEADINGS).rename_axis("expected"))
        self.counts_card.show_content(
            f"“{term}” and the class {name}", describe_contingency(counts)
        )
        self.table.selectRow(self.table.table().index.get_loc(term))
        uses = uses_in_class(state, documents_with(state, term), state.classes[name])
        self.uses.show_listing(Listing.of(state, uses, [term]))

    def _inspect(self, term: str) -> None:
        self._page.controller.choose("terms", term=term)

    def _inspect_bar(self, _: float, y: float) -> None:
        term = self._term_of_bar(y)
        if term is not None:
            self._inspect(term)

    def _terms_at(self, place: QPoint) -> list[str]:
        _, y = self.bars.point_at(place)
        term = self._term_of_bar(y)
        return [] if term is None else [term]

    def _term_of_bar(self, y: float) -> str | None:
        terms = self.bars.drawn
        if terms is None or not 0 <= round(y) < len(terms):
            return None
        return terms[round(y)]

    def _keep(self) -> None:
        self.count.interpretText()
        count = self.count.value()
        name = f"Keep the best {count:,} terms"
        self._page.controller.change(name, best_terms=count, selection=self.by.value())
