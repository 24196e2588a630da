"""Search by meaning and words together, or by either alone, and how well each of them does."""

from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QLayout, QSizePolicy, QStackedWidget, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import ask_for_text
from lsa_port_gui.model.analyses import Columns, kinds_of
from lsa_port_gui.model.captions import MEASURES, quote_words
from lsa_port_gui.model.mapping import colour_values, documents_on_map, map_dims, query_for_map
from lsa_port_gui.model.searching import (
    Associate,
    EvaluateSearch,
    Listing,
    SearchByK,
    SearchResult,
    SlowSearch,
    is_slow,
    ranking_of,
    run_search,
    scores_by_query,
    tokenizer_of,
)
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import (
    NO_MAP,
    Page,
    close_terms_note,
    explain_missing_recipe,
    similarity_note,
)
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Callback,
    Card,
    Notice,
    box,
    button,
    caption,
    clear_layout,
    column,
    delay_timer,
    label,
    row,
    split,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Choice, Fraction
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import FrameView

_TYPING_PAUSE_MS = 250
_MARKED_HITS = 3
_SMALL_MAP = 30
_RANKINGS = {"both": "By meaning and words", "meaning": "By meaning", "words": "By words"}
_INVITATION = (
    "Type a few words above. LSA also finds documents that use other words.\n\n"
    '"A phrase" in quotation marks must occur, and a -word must not.'
)
_EVALUATION_TIP = "Measure the search on queries whose relevant documents are known."
_HOW_TO_EVALUATE = (
    "To see how well LSA and word matching find what is wanted, open queries whose relevant "
    "documents are known.\n\n"
    "The file has a query in each row: its text, and the names of its documents under “relevant”. "
    "Or the judgements are in a second file, such as TREC's qrels, which is then asked for."
)
_RANKING_TIPS = {
    "both": "Ranked by meaning and words together.",
    "meaning": "Ranked by LSA: the cosine in the space.",
    "words": "Ranked by word matching: the cosine without LSA.",
}
_MEASURES_TIP = (
    "MAP is the precision at each relevant document, averaged over them and over the queries. "
    "R-precision is that of the best R hits, where R documents are relevant. P@n is the share of "
    "the best n hits that are relevant, and R@n the share of the relevant that are among them."
)


class SearchPage(Page):
    name = "search"
    title = "Search"
    tip = "Find documents by meaning, even where they use other words than yours."
    follows_rows = True

    def build(self) -> QLayout:
        self._findings: SearchResult | None = None
        self.field = self.term_field("Type a query, or paste a whole document")
        self.field.setObjectName("query")
        self.setFocusProxy(self.field)
        self._pause = delay_timer(self, _TYPING_PAUSE_MS, self._submit)
        self.field.textEdited.connect(lambda: self._pause.start())
        self.field.returnPressed.connect(self._submit)
        self.controller.opened.connect(self._pause.stop)
        self.paste = button("Longer text…", self._ask_for_text, tip="Search with a whole document.")

        self.note = label(muted=True)
        self.note.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.note.setMinimumWidth(1)
        # The margins make the line as high as its offers, so that nothing jumps when they come.
        self.note.setContentsMargins(0, 3, 0, 3)
        self.offers = row(spacing=2)
        notes = row(self.note, self.offers, STRETCH, spacing=4)

        self.hits = DocumentList()
        self.hits.star_toggled.connect(self._toggle_relevant)
        self.ranking = Choice(_RANKINGS, "What puts the hits in order.")
        self.ranking.setAccessibleName("Ranking")
        self.ranking.picked.connect(self.chooser("by"))
        self.hits_card = Card(
            "Documents",
            self.hits,
            self.ranking,
            tip="Meaning is the cosine in the space, and words the cosine without LSA: 1 is the "
            "same direction and 0 is unrelated. Star good hits to pull the query towards them.",
        )
        self.text = self.reader(self.hits)
        self.map = MapView()
        self.map.picked.connect(self._pick_on_map)
        self.map_card = Card(
            "Map", self.map, tip="The query and its best hits. Closeness here is only a hint."
        )
        self.close_terms = _CloseTerms(self)

        left = split("search-left", {self.hits_card: 5, self.text: 2}, vertical=True)
        right = split("search-right", {self.map_card: 4, self.close_terms: 5}, vertical=True)
        panes = split("search", {left: 68, right: 32})
        self.evaluation = _Evaluation(self)
        self._searching = box(column(notes, panes, spacing=4))
        self.evaluating = button("Evaluate", None, tip=_EVALUATION_TIP)
        self.evaluating.setCheckable(True)
        self.evaluating.toggled.connect(self.chooser("is_on", "judgements"))
        self._panes = QStackedWidget()
        self._panes.addWidget(self._searching)
        self._panes.addWidget(self.evaluation)
        return column(row(self.field, self.paste, self.evaluating), self._panes, spacing=4)

    def obstacle(self, state: State) -> str | None:
        return explain_missing_recipe(state)

    def show_state(self, state: State) -> None:
        self._show_controls(state)
        if state.choices.judgements.is_on:
            self.evaluation.show_state(state)
            return
        if self._update_findings(state):
            self._show_hits(state, self._findings)
            self._show_notes(state, self._findings)
        if self._findings is not None and self._findings.scores.empty:
            reason = self._findings.reason or "This is a space of words alone, without documents."
            self.hits_card.show_empty(reason)
        self.close_terms.show_findings(state, self._findings)
        self._show_map(state, self._findings)

    def _show_controls(self, state: State) -> None:
        text = state.choices.search.text
        if self.is_new("text", text, state.origin and state.origin.code):
            self._pause.stop()
            if self.field.text() != text:
                self.field.setText(text)
        is_evaluating = state.choices.judgements.is_on
        self.evaluating.setChecked(is_evaluating)
        self.evaluating.setEnabled(len(state.study.docs) > 0)
        self._panes.setCurrentWidget(self.evaluation if is_evaluating else self._searching)
        possible = state.study.rankings
        self.ranking.offer({by: name for by, name in _RANKINGS.items() if by in possible})
        self.ranking.show_value(ranking_of(state))
        self.ranking.setEnabled(self.ranking.count() > 1)

    def _update_findings(self, state: State) -> bool:
        """Search at once, or in the background if that is slow. Tells whether anything changed."""
        search = state.choices.search
        is_changed = self.is_new("search", state.space, state.labels, state.rows, search)
        if is_slow(state):
            before = self._findings
            self._findings = self.result(SlowSearch(search), self.hits_card)
            return is_changed or self._findings is not before
        if is_changed:
            self.controller.forget(SlowSearch(search))
            if search.is_asked:
                self._findings = run_search(state)
            else:
                self._findings = None
                self.hits_card.show_empty(_INVITATION)
        return is_changed

    def _show_hits(self, state: State, found: SearchResult | None) -> None:
        self.text.hide()
        if found is None:
            return
        search, by = state.choices.search, ranking_of(state)
        self.hits_card.show_content("Documents", _describe_ranking(state, by))
        starred = None if search.like is not None or by == "words" else search.relevant
        judged = [each for each in state.choices.judgements.queries if each.text == search.text]
        relevant = set(judged[0].relevant) if judged else set()

        def note(name: str) -> str:
            return "✓ relevant" if name in relevant else state.label_text(name)

        listing = Listing(state, found.scores, found.known, starred, note if judged else None)
        self.hits.show_listing(listing)

    def _show_notes(self, state: State, found: SearchResult | None) -> None:
        clear_layout(self.offers)
        search, notes = state.choices.search, []
        if search.like is not None:
            notes.append(f"Documents like {search.like}.")
            self._offer("Clear", self.controller.search)
        if search.relevant:
            notes.append(f"Refined by {len(search.relevant)} starred.")
            self._offer("Unstar all", lambda: self.controller.choose("search", relevant=()))
        if found is not None:
            notes += _describe_words(found)
            for word, term in found.suggestions:
                self._offer(f"{term}?", partial(self._correct, word, term))
        self.note.setText(" ".join(notes))

    def _show_map(self, state: State, found: SearchResult | None) -> None:
        space, search = state.space, state.choices.search
        assert space is not None
        if space.k < 2:
            self.map_card.say(NO_MAP)
            return
        is_small = len(space.terms) + len(space.docs) <= _SMALL_MAP
        columns = self.controller.outcome(Columns(kinds_of(state))).result if state.labels else None
        is_redrawn = self.is_new("map", space, state.labels, state.rows, state.choices.map, columns)
        if is_redrawn:
            dims = map_dims(state)
            painter = partial(
                lp.plot.space_map,
                space,
                bare=True,
                dims=dims,
                terms=is_small or space.docs.empty,
                docs=documents_on_map(state),
                labels=colour_values(state, "label", columns),
                unit_length=state.choices.map.unit_length,
                most_names=_SMALL_MAP if is_small else 0,
            )
            self.map.plot(painter)
            self.map_card.show_content(f"Dimensions {dims[0] + 1} and {dims[1] + 1}")
        if self.is_new("marks", search, None if found is None else found.scores) or is_redrawn:
            marked = [] if search.like is None else [search.like]
            if found is not None and not is_small:
                marked += list(found.scores.index[:_MARKED_HITS])
            self.map.mark(query_for_map(state), docs=marked)

    def _offer(self, text: str, action: Callback) -> None:
        self.offers.addWidget(button(caption(text), action, "link"))

    def _submit(self) -> None:
        self._pause.stop()
        if self.field.text() != self.state.choices.search.text:
            self.controller.choose("search", text=self.field.text(), like=None, relevant=())
            self.controller.choose("judgements", is_on=False)

    def _correct(self, word: str, term: str) -> None:
        """Search again, with a term wherever a misspelt word stood."""
        text = self.state.choices.search.text
        tokenizer = tokenizer_of(self.state) or lp.Tokenizer()
        # Going backwards keeps the places of the earlier words true.
        for start, end in reversed(list(tokenizer.spans(text))):
            if text[start:end].lower() == word:
                text = text[:start] + term + text[end:]
        self.controller.search(text)

    def _toggle_relevant(self, name: str) -> None:
        relevant = list(self.state.choices.search.relevant)
        if name in relevant:
            relevant.remove(name)
        else:
            relevant.append(name)
        self.controller.choose("search", relevant=tuple(relevant))

    def _pick_on_map(self, kind: str, name: str) -> None:
        if kind == "document":
            self.text.read(self.state, name, self.hits.listing.terms)

    def _ask_for_text(self) -> None:
        ask_for_text(
            self, "Search with a text", self.field.text(), "Search", self.controller.search
        )


class _Evaluation(QWidget):
    """How well each ranking finds the documents that were judged relevant to some queries."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._query: str | None = None
        self.invitation = Notice()
        self.invitation.say(_HOW_TO_EVALUATE, "Open queries…", page.files.open_queries)

        self.means = FrameView(3, _RANKING_TIPS)
        self.other_queries = button("Other queries…", page.files.open_queries, "link")
        self.means_card = Card("Measures", self.means, self.other_queries, tip=_MEASURES_TIP)
        self.queries = FrameView(2, _RANKING_TIPS, stretch=-1)
        self.queries.picked.connect(self._look_at)
        self.search = button("See its hits", self._search, "link")
        self.queries_card = Card(
            "Average precision", self.queries, self.search, tip="Click for its curve."
        )
        self.curve = FigureView()
        self.all_queries = button("All queries", partial(self._look_at, None), "link")
        self.curve_card = Card("Precision and recall", self.curve, self.all_queries)
        self.by_k = FigureView()
        self.by_k.pressed.connect(lambda k, _: page.controller.change(k=max(round(k), 1)))
        self.by_k_card = Card("MAP against k", self.by_k, tip="Click to take a k.")

        tables = split("judged-left", {self.means_card: 5, self.queries_card: 6}, vertical=True)
        figures = split("judged-right", {self.curve_card: 1, self.by_k_card: 1}, vertical=True)
        self._results = split("judged", {tables: 48, figures: 52})
        self.setLayout(column(self.invitation, self._results, margins=(0, 4, 0, 0)))

    def show_state(self, state: State) -> None:
        choice, page = state.choices.judgements, self._page
        self.invitation.setVisible(not choice.queries)
        self._results.setVisible(bool(choice.queries))
        if not choice.queries:
            return
        cards = self.means_card, self.queries_card, self.curve_card
        found = page.result(EvaluateSearch(choice.queries), *cards)
        if found is not None:
            self._show_measures(state, found)
            self._show_curve(found)
        is_one_query = found is not None and self._query is not None
        self.search.setVisible(is_one_query)
        self.all_queries.setVisible(is_one_query)
        by_k, k = page.result(SearchByK(choice.queries), self.by_k_card), state.study.space.k
        if by_k is not None and page.is_new("by k", by_k, k):
            table = by_k.copy()
            table.attrs["k"] = k
            self.by_k.plot(partial(lp.plot.search_by_k, table), table)

    def _show_measures(self, state: State, found: lp.SearchEvaluation) -> None:
        count = f"{len(found.queries):,} {'query' if len(found.queries) == 1 else 'queries'}"
        note = f"Means of {count} in {state.choices.judgements.title}"
        if state.rows is not None:
            note += ", whatever the filter"
        self.means_card.show_content(f"Measures at k = {state.study.space.k}", note)
        if self._page.is_new("measures", found):
            self.means.show_table(found.means.T.rename_axis("measure"))
            self.queries.show_table(scores_by_query(found))
            if self._query not in found.queries.index:
                self._query = None

    def _show_curve(self, found: lp.SearchEvaluation) -> None:
        query = self._query
        subject = "all queries" if query is None else f"query {query}"
        self.curve_card.show_content(f"Precision and recall: {subject}")
        if self._page.is_new("curve", found, query):
            curves = found.curve
            if query is not None:
                curves = pd.DataFrame({by: found.query(query, by).curve for by in curves})
            self.curve.plot(partial(lp.plot.precision_recall, found, query=query), curves)

    def _look_at(self, query: str | None) -> None:
        self._query = query
        if query is None:
            self.queries.clearSelection()
        self._page.refresh()

    def _search(self) -> None:
        queries = self._page.state.choices.judgements.queries
        self._page.controller.search(next(q.text for q in queries if q.name == self._query))


class _CloseTerms(QWidget):
    """The terms near a query, and R's ``associate`` for one of its terms."""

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
            page.bind(field, control, "associate")
        in_space, measure, threshold = self.controls.values()
        self._options = box(
            column(row(self.term, in_space), row(measure, label("above"), threshold), spacing=4)
        )
        self.card = Card(
            "Closest terms", self.table, self.associating, tip="Click one to search for it."
        )
        self.card.add_controls(self._options)
        self.setLayout(column(self.card))

    def show_findings(self, state: State, found: SearchResult | None) -> None:
        choice = state.choices.associate
        self._show_controls(state, found)
        if choice.is_on:
            self.card.show_content("Associated", _describe_association(state))
        else:
            self.card.show_content("Closest terms", close_terms_note(state))
        if found is None or found.terms.empty or (choice.is_on and not found.known):
            self.card.say("The terms nearest to your query will be listed here.")
            return
        terms = found.terms
        if choice.is_on:
            terms = self._page.result(Associate(self.term.value(), choice), self.card)
        if terms is None:
            return
        if terms.empty:
            self.card.say("No term is above the threshold. Lower it.")
        elif self._page.is_new("terms", terms):
            self.table.show_table(terms.rename_axis("term"))

    def _show_controls(self, state: State, found: SearchResult | None) -> None:
        choice = state.choices.associate
        self.associating.setChecked(choice.is_on)
        self._options.setVisible(choice.is_on)
        self.controls["in_space"].setEnabled(state.weighted is not None)
        self.term.offer({term: term for term in found.known[:30]} if found else {})
        self.term.show_value(choice.term)


def _describe_ranking(state: State, by: str) -> str:
    if by == "both":
        return "Ranked by one score for meaning and words together"
    if by == "words":
        return "Cosine without LSA"
    note = similarity_note(state)
    if state.weighted is None:
        note += ". This space came without its counts, so words cannot be matched"
    return note


def _describe_words(found: SearchResult) -> list[str]:
    """Sentences on the words of the query that were conditions, or that did not count."""
    notes = []
    if found.required:
        notes.append(f"With {quote_words(found.required, 3)}.")
    if found.excluded:
        notes.append(f"Without {quote_words(found.excluded, 3)}.")
    if found.unknown:
        notes.append(f"Not in the vocabulary: {quote_words(found.unknown, 4)}.")
    elif found.ignored:
        notes.append(f"Left out: {quote_words(found.ignored, 6)}.")
    return notes


def _describe_association(state: State) -> str:
    choice = state.choices.associate
    measure = MEASURES[choice.measure]
    if choice.in_space or state.weighted is None:
        return similarity_note(state, measure)
    return f"{measure} without LSA"
