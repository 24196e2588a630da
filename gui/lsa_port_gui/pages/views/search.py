"""Search by meaning and words together, or by either alone."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.text_entry import ask_for_text
from lsa_port_gui.model.analyses import Associate, Columns, kinds_of
from lsa_port_gui.model.captions import MEASURES, quoted
from lsa_port_gui.model.findings import (
    Findings,
    SlowSearch,
    find,
    is_slow,
    map_dims,
    mappable_query,
    ranking_of,
)
from lsa_port_gui.model.listing import Listing, tokenizer_of
from lsa_port_gui.model.mapping import colour_values
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.inspector import close_terms_tip, cosine_tip
from lsa_port_gui.pages.page import NO_MAP, Page, lack_of_recipe
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    Fraction,
    boxed,
    button,
    caption,
    clear,
    column,
    label,
    row,
    split,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import TermField
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import FrameView

# GATHERED from pages.close_terms: The terms near a query, and R's ``associate`` for one of its
# terms.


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


_TYPING_PAUSE_MS = 250
_MARKED_HITS = 3
_SMALL_MAP = 30
_RANKINGS = {"both": "By meaning and words", "meaning": "By meaning", "words": "By words"}
_INVITATION = (
    "Type a few words above. LSA also finds documents that use other words.\n\n"
    '"A phrase" in quotation marks must occur, and a -word must not.'
)


class SearchPage(Page):
    name, title = "search", "Search"
    tip = "Find documents by meaning, even where they use other words than yours."
    follows_rows = True

    def build(self) -> QLayout:
        self.field = TermField(
            "Type a query, or paste a whole document",
            lambda start: self.state.vocabulary.starting_with(start),
        )
        self.field.setObjectName("query")
        self.setFocusProxy(self.field)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._submit)
        self.field.textEdited.connect(lambda: self._pause.start())
        self.field.returnPressed.connect(self._submit)
        self.controller.opened.connect(self._pause.stop)
        self.paste = button("Longer text…", self._ask_for_text, tip="Search with a whole document.")

        self.note = label(muted=True)
        self.note.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.note.setMinimumWidth(1)
        self.offers = row(spacing=2)
        # The margins make the line as high as its offers, so that nothing jumps when they come.
        self.note.setContentsMargins(0, 3, 0, 3)
        notes = row(self.note, self.offers, STRETCH, spacing=4)

        self._findings: Findings | None = None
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
        self.close_terms = CloseTerms(self)

        left = split("search-left", {self.hits_card: 5, self.text: 2}, vertical=True)
        right = split("search-right", {self.map_card: 4, self.close_terms: 5}, vertical=True)
        return column(
            row(self.field, self.paste), notes, split("search", {left: 68, right: 32}), spacing=4
        )

    def obstacle(self, state: State) -> str | None:
        return lack_of_recipe(state)

    def show_state(self, state: State) -> None:
        search = state.choices.search
        if self.is_new("text", search.text, state.origin and state.origin.code):
            self._pause.stop()
            if self.field.text() != search.text:
                self.field.setText(search.text)
        self.ranking.offer(
            {by: name for by, name in _RANKINGS.items() if by in state.study.rankings}
        )
        self.ranking.show_value(ranking_of(state))
        self.ranking.setEnabled(self.ranking.count() > 1)
        is_changed = self.is_new("search", state.space, state.labels, state.rows, search)
        if is_slow(state):
            found = self.result(SlowSearch(search), self.hits_card)
            is_changed, self._findings = is_changed or found is not self._findings, found
        elif is_changed:
            self.controller.forget(SlowSearch(search))
            self._findings = find(state) if search.like is not None or search.text.strip() else None
            if self._findings is None:
                self.hits_card.lack(_INVITATION)
        if is_changed:
            self._show_hits(state, self._findings)
            self._show_notes(state, self._findings)
        elif self._findings is not None:
            self._explain_if_empty(self._findings)
        self.close_terms.show_findings(state, self._findings)
        self._show_map(state, self._findings)

    def _show_hits(self, state: State, found: Findings | None) -> None:
        self.text.hide()
        if found is None:
            return
        search, by = state.choices.search, ranking_of(state)
        notes = {
            "both": "Ranked by one score for meaning and words together",
            "meaning": cosine_tip(state)
            + ". This space came without its counts, so words cannot be matched"
            * (state.weighted is None),
            "words": "Cosine without LSA",
        }
        self.hits_card.show_content("Documents", notes[by])
        starred = None if search.like is not None or by == "words" else search.relevant
        self.hits.show_listing(Listing(state, found.scores, found.known, starred))
        self._explain_if_empty(found)

    def _explain_if_empty(self, found: Findings) -> None:
        if found.scores.empty:
            self.hits_card.lack(
                found.reason or "This is a space of words alone, without documents."
            )

    def _show_notes(self, state: State, found: Findings | None) -> None:
        clear(self.offers)
        search, notes = state.choices.search, []
        if search.like is not None:
            notes.append(f"Documents like {search.like}.")
            self._offer("Clear", lambda: self.controller.search())
        if search.relevant:
            notes.append(f"Refined by {len(search.relevant)} starred.")
            self._offer("Unstar all", lambda: self.controller.choose("search", relevant=()))
        if found is not None:
            conditions = {"With": found.required, "Without": found.excluded}
            notes += [f"{how} {quoted(words, 3)}." for how, words in conditions.items() if words]
        if found is not None and found.unknown:
            notes.append(f"Not in the vocabulary: {quoted(found.unknown, 4)}.")
            for word, term in found.suggestions:
                self._offer(f"{term}?", lambda word=word, term=term: self._correct(word, term))
        elif found is not None and found.ignored:
            notes.append(f"Left out: {quoted(found.ignored, 6)}.")
        self.note.setText(" ".join(notes))

    def _show_map(self, state: State, found: Findings | None) -> None:
        space = state.space
        assert space is not None
        if space.k < 2:
            self.map_card.say(NO_MAP)
            return
        search, is_small = state.choices.search, len(space.terms) + len(space.docs) <= _SMALL_MAP
        columns = self.controller.outcome(Columns(kinds_of(state))).result if state.labels else None
        is_redrawn = self.is_new("map", space, state.labels, state.rows, state.choices.map, columns)
        if is_redrawn:
            dims = map_dims(state)
            options: dict[str, Any] = {
                "dims": dims,
                "terms": is_small or space.docs.empty,
                "docs": state.rows is None or state.rows.mask(space.docs),
                "labels": colour_values(state, "label", columns),
                "unit_length": state.choices.map.unit_length,
                "most_names": _SMALL_MAP * is_small,
            }
            self.map.plot(lambda ax: lp.plot.space_map(space, ax, bare=True, **options))
            self.map_card.show_content(f"Dimensions {dims[0] + 1} and {dims[1] + 1}")
        if self.is_new("marks", search, found and found.scores) or is_redrawn:
            hits = [] if found is None or is_small else list(found.scores.index[:_MARKED_HITS])
            self.map.mark(mappable_query(state), docs=[*filter(None, [search.like]), *hits])

    def _offer(self, text: str, action: Any) -> None:
        self.offers.addWidget(button(caption(text), action, "link"))

    def _submit(self) -> None:
        self._pause.stop()
        if self.field.text() != self.state.choices.search.text:
            self.controller.choose("search", text=self.field.text(), like=None, relevant=())

    def _correct(self, word: str, term: str) -> None:
        text = self.state.choices.search.text
        spans = (tokenizer_of(self.state) or lp.Tokenizer()).spans(text)
        for start, end in reversed([span for span in spans if text[slice(*span)].lower() == word]):
            text = text[:start] + term + text[end:]
        self.controller.search(text)

    def _toggle_relevant(self, name: str) -> None:
        relevant = pd.Index(self.state.choices.search.relevant, dtype=object)
        toggled = relevant.drop(name) if name in relevant else [*relevant, name]
        self.controller.choose("search", relevant=tuple(toggled))

    def _pick_on_map(self, kind: str, name: str) -> None:
        if kind == "document":
            self.text.read(self.state, name, self.hits.listing.terms)

    def _ask_for_text(self) -> None:
        ask_for_text(
            self, "Search with a text", self.field.text(), "Search", self.controller.search
        )
