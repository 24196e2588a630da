"""The maps: documents beside their neighbours, or terms and documents on two dimensions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from PySide6.QtWidgets import QLayout, QWidget

import lsa_port as lp
from lsa_port_gui.jobs import message_for
from lsa_port_gui.model.analyses import Columns, kinds_of
from lsa_port_gui.model.captions import format_count, label_text
from lsa_port_gui.model.mapping import (
    Regions,
    Rounds,
    colour_values,
    documents_in_category,
    documents_on_map,
    list_colourings,
    map_dims,
    query_for_map,
)
from lsa_port_gui.model.searching import (
    HITS,
    Listing,
    documents_with,
    find_term,
    neighbors_of,
    text_of,
)
from lsa_port_gui.model.state import State
from lsa_port_gui.model.themes import themes_of
from lsa_port_gui.pages.page import (
    NO_MAP,
    NO_MATRIX,
    MapLayout,
    Page,
    close_terms_note,
    explain_missing_labels,
    similarity_note,
)
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import STRETCH, Card, box, button, column, label, row, split
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Choice, Number, Switch
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import FrameView

_LESSONS = {
    "kmeans": "k-means, round by round",
    "rocchio": "Rocchio's boundaries",
    "knn": "kNN's boundaries",
}
_KINDS = {
    "layout": "Similar documents together",
    "dimensions": "Two dimensions",
    "terms": "Two terms and the space",
    **_LESSONS,
}
# The keys say whether terms and whether documents are shown.
_SHOWN = {(True, True): "Terms and documents", (True, False): "Terms", (False, True): "Documents"}
_AXIS_TIP = "The dimension on this axis. The first mostly measures how common words are."
_HOW = "Drag to move, scroll to zoom, double-click to see all. Shift-drag draws a lasso."
_MOST_IN_LEGEND = 12
_SHOWN_ON_HOVER = 120
_MOST_CLUSTERS = 25
_MOST_NEIGHBORS = 99


class MapPage(Page):
    name = "map"
    title = "Map"
    tip = "Documents beside those that are like them, or with the terms on two of the dimensions."
    follows_rows = True
    _colours: pd.Series | None = None

    def build(self) -> QLayout:
        self.lessons = _Lessons(self)
        self.map = MapView()
        self.map.describe = self._describe
        self.lasso = button(
            "Lasso", None, "link", "Draw around documents to list or label them. Or Shift-drag."
        )
        self.lasso.setCheckable(True)
        self.lasso.toggled.connect(self._use_lasso)
        reset = button("See all", self.map.reset_view, "link")
        self.map_layout = MapLayout(self)
        tools = self.lessons.stepper, self.map_layout.link, self.lasso, reset
        self.card = Card("Map", self.map, *tools, tip=_HOW)
        self._plane_controls = self._build_plane_controls()
        self.card.add_controls(self._plane_controls)

        self.inspector = _Inspector(self)
        self.map.picked.connect(self.inspector.inspect)
        self.map.lassoed.connect(lambda names: self.inspector.inspect("documents", *names))
        self.map.category_picked.connect(self._list_category)
        self.map.cleared.connect(lambda: self.inspector.inspect(""))
        self._panes = split("map", {self.card: 73, self.inspector: 27})
        self.term_axes = FigureView()
        self.term_axes_card = Card("Counts of two terms, and the space", self.term_axes)
        self.term_axes_card.hide()
        return column(self._build_controls(), self._panes, self.term_axes_card)

    def obstacle(self, state: State) -> str | None:
        if state.study.largest_k < 2:
            return "A map needs two dimensions, and these data have one. Add more documents."
        is_flat = state.space is not None and state.space.k < 2
        return NO_MAP if is_flat else None

    def show_state(self, state: State) -> None:
        kind = self._show_controls(state)
        if kind == "terms":
            self._show_term_axes(state)
            return
        if self.is_new("rows", state.rows, state.weighted) and self.inspector.names_of("documents"):
            self.inspector.forget()
        self.inspector.show_state(state)
        if kind in _LESSONS:
            is_shown = self._show_lesson(state, kind)
        else:
            self._choose_colours(state)
            is_shown = self._show_layout(state) if kind == "layout" else self._show_plane(state)
        if is_shown:
            self._mark(state, kind)

    def _build_controls(self) -> QLayout:
        self.kind = Choice(_KINDS, tip="The last three show a method at work in two dimensions.")
        self.kind.picked.connect(self.chooser("kind"))
        self.colour = Choice(tip="What the documents' colours stand for.", width=16)
        self.colour.picked.connect(self.chooser("colour"))
        self.finder = self.term_field("Find a term")
        self.finder.setMaximumWidth(200)
        self.finder.returnPressed.connect(self._find)
        self.controller.opened.connect(self.finder.clear)
        self.two_terms = self.term_field("Two terms, such as: ship boat")
        self.two_terms.setMinimumWidth(230)
        self.two_terms.hide()
        self.two_terms.editingFinished.connect(
            lambda: self.controller.choose("map", two_terms=self.two_terms.text())
        )
        return row(
            self.kind,
            self.colour,
            self.two_terms,
            *self.lessons.options.values(),
            STRETCH,
            self.finder,
        )

    def _build_plane_controls(self) -> QWidget:
        choose = self.controller.choose
        self.shown = Choice(_SHOWN)
        self.shown.picked.connect(lambda pair: choose("map", terms=pair[0], docs=pair[1]))
        x, y = Number(1, 1, tip=_AXIS_TIP), Number(1, 1, tip=_AXIS_TIP)
        self.axes = x, y
        for axis in self.axes:
            axis.picked.connect(lambda: choose("map", dims=(x.value() - 1, y.value() - 1)))
        self.unit_length = self.bind(
            "unit_length",
            Switch(
                "Unit length",
                "Show directions only, so that common and rare words can be compared.",
            ),
        )
        return box(row(self.shown, label("x"), x, label("y"), y, self.unit_length, STRETCH))

    def _show_controls(self, state: State) -> str:
        """Show those that the map on show needs, and give the kind of that map."""
        space, choice = state.space, state.choices.map
        assert space is not None
        kind = "dimensions" if space.docs.empty else choice.kind
        self.kind.show_value(kind)
        self.kind.setVisible(not space.docs.empty)
        self.colour.setVisible(not space.docs.empty and kind not in (*_LESSONS, "terms"))
        self.finder.setVisible(kind != "terms")
        self.two_terms.setVisible(kind == "terms")
        self._panes.setVisible(kind != "terms")
        self.term_axes_card.setVisible(kind == "terms")
        self._plane_controls.setVisible(kind != "layout")
        if kind != "layout":
            self.map_layout.link.hide()
        self.shown.setVisible(kind == "dimensions")
        self.shown.show_value((choice.terms, choice.docs))
        for axis, dimension in zip(self.axes, map_dims(state), strict=True):
            axis.show_value(dimension + 1, space.k)
        self.lessons.show_controls(kind)
        return kind

    def _choose_colours(self, state: State) -> None:
        """Offer the colourings that there are, and note the chosen one's values."""
        assert state.space is not None
        if state.space.docs.empty:
            self._colours = None
            return
        columns = self.controller.outcome(Columns(kinds_of(state))).result if state.corpus else None
        self.colour.offer(list_colourings(state, columns))
        self.colour.show_value(state.choices.map.colour)
        colour = self.colour.value()
        found = self.controller.outcome(themes_of(state)).result if colour == "theme" else None
        if self.is_new("colours", colour, columns, found, state.labels, state.space.docs):
            values = colour_values(state, colour, columns)
            self._colours = values if found is None else found.assignments

    def _show_layout(self, state: State) -> bool:
        layout, colours = self.map_layout.points(self.card), self._colours
        if layout is None:
            return False
        self.card.show_content(_KINDS["layout"])
        if self.is_new("map", layout, state.rows, colours):
            has_legend = (
                colours is not None
                and self.colour.value() != "theme"
                and colours.nunique() <= _MOST_IN_LEGEND
            )
            painter = partial(
                lp.plot.document_map,
                layout,
                colors=colours,
                names=not has_legend,
                docs=documents_on_map(state),
                unlabelled="no value",
            )
            self.map.plot(painter, colours, keep_view=not self.is_new("plane", layout))
        return True

    def _show_plane(self, state: State) -> bool:
        space, choice, dims = state.space, state.choices.map, map_dims(state)
        assert space is not None
        self.card.show_content(f"Dimensions {dims[0] + 1} and {dims[1] + 1} of {space.k}", "")
        if self.is_new("map", space, state.rows, self._colours, choice):
            painter = partial(
                lp.plot.space_map,
                space,
                dims=dims,
                terms=choice.terms or space.docs.empty,
                docs=documents_on_map(state) if choice.docs else False,
                labels=self._colours,
                unlabelled="no value",
                unit_length=choice.unit_length,
            )
            plane = state.weighted, space.terms, dims, choice.unit_length
            self.map.plot(painter, self._colours, keep_view=not self.is_new("plane", *plane))
        return True

    def _show_term_axes(self, state: State) -> None:
        typed = state.choices.map.two_terms
        if not self.is_new("term axes", state.space, state.labels, typed):
            return
        self.two_terms.setText(typed)
        if state.counts is None:
            self.term_axes_card.show_empty(NO_MATRIX)
            return
        terms = typed.replace(",", " ").split() or None
        painter = partial(
            lp.plot.term_axes, state.counts, state.study.space, terms=terms, labels=state.labels
        )
        try:
            self.term_axes.plot(painter)
        except lp.LsaError as error:
            self.term_axes.plot(lambda ax: None)
            self.term_axes_card.show_empty(message_for(error))
        else:
            self.term_axes_card.show_content(note="All documents, and the first two dimensions.")

    def _show_lesson(self, state: State, kind: str) -> bool:
        result = self.lessons.result(state, self.card)
        if result is None:
            return False
        note = "It sees only these two dimensions, and goes by plain distance."
        self.card.show_content(_LESSONS[kind], note)
        if self.is_new("map", result, self.lessons.round):
            painter: Callable[[Axes], object]
            if kind == "kmeans":
                painter = partial(lp.plot.kmeans_round, result, number=self.lessons.round)
            else:
                painter = partial(lp.plot.decision_boundaries, result)
            self.map.plot(painter, keep_view=not self.is_new("plane", result))
        return True

    def _mark(self, state: State, kind: str) -> None:
        inspector, query = self.inspector, query_for_map(state)
        if not self.is_new("marks", self.map.drawn, inspector.subject, query):
            return
        terms = inspector.names_of("term")
        self.map.mark(query, terms, inspector.names_of("document"))
        if terms and kind != "dimensions":
            # A term has no place on these maps, so its documents stand for it.
            self.map.highlight(documents_with(state, terms[0]))
        else:
            self.map.highlight(inspector.names_of("documents") or None)

    def _use_lasso(self, is_on: bool) -> None:
        self.map.is_lassoing = is_on

    def _list_category(self, category: object) -> None:
        assert self.map.drawn is not None
        assert self._colours is not None
        names = documents_in_category(self._colours[self.map.drawn.docs.index], category)
        self.inspector.inspect("documents", *names, place=lp.one_line(str(category)))

    def _describe(self, kind: str, name: str) -> str:
        """The tooltip of a point."""
        if kind == "term":
            return name
        value = None if self._colours is None else self._colours.get(name)
        category = "" if pd.isna(value) else label_text(value)
        text = text_of(self.state, name)[: 10 * _SHOWN_ON_HOVER]
        start = lp.snippet(text, width=_SHOWN_ON_HOVER).text
        return "\n".join(line for line in (name, category, start) if line)

    def _find(self) -> None:
        space, typed = self.state.space, self.finder.text().strip()
        if space is None or not typed:
            return
        term = find_term(space, typed)
        if term is not None:
            self.controller.choose("map", terms=True)
            self._go_to("term", term)
        elif typed in space.docs:
            self.controller.choose("map", docs=True)
            self._go_to("document", typed)
        else:
            close = space.suggest(typed)
            hint = f" Try {', '.join(close)}." if close else ""
            self.controller.report(f"There is no term “{typed}”.{hint}")

    def _go_to(self, kind: str, name: str) -> None:
        self.inspector.inspect(kind, name)
        drawn = self.map.drawn
        if drawn is None or not self.card.has_content:
            return
        points = drawn.terms if kind == "term" else drawn.docs
        if name in points.index:
            self.map.centre_on(points.loc[name].to_numpy())


class _Inspector(QWidget):
    """The pane that tells about one term, one document or a set of documents.

    It follows the state, so what it shows never belongs to an earlier k.
    """

    def __init__(self, page: Page) -> None:
        super().__init__(minimumWidth=230)
        self._page = page
        self.subject: tuple[str, tuple[str, ...]] | None = None
        self._place = ""
        self.terms = FrameView(2)
        self.terms.picked.connect(lambda term: self.inspect("term", term))
        search = button("Search", self._search, "link", "Search for this term.")
        self.terms_card = Card("", self.terms, search, tip="The terms that point the same way.")
        TermMenu(page.controller, self.terms)
        TermMenu(page.controller, self.terms_card.title, lambda _: self.names_of("term"))
        self.documents = DocumentList()
        self.documents_card = Card("", self.documents)
        self.reader = page.reader(self.documents)
        panes = {self.terms_card: 4, self.documents_card: 5, self.reader: 4}
        self.setLayout(column(split("map-inspector", panes, vertical=True)))
        page.controller.opened.connect(self.forget)

    def names_of(self, kind: str) -> tuple[str, ...]:
        """What is in view, if it is of this kind."""
        return self.subject[1] if self.subject and self.subject[0] == kind else ()

    def inspect(self, kind: str, *names: str, place: str = "the lasso") -> None:
        """``kind`` is "term", "document", "documents" in some ``place``, or "" for nothing."""
        self.subject = kind, names
        self._place = place
        self.reader.hide()
        if kind == "document":
            self.reader.read(self._page.state, names[0])
        self._page.refresh()

    def forget(self) -> None:
        self.subject = None

    def show_state(self, state: State) -> None:
        space = state.space
        assert space is not None
        has_lost_term = any(name not in space.terms for name in self.names_of("term"))
        has_lost_document = any(name not in space.docs for name in self.names_of("document"))
        if has_lost_term or has_lost_document:
            self.forget()
        inputs = space, state.labels, state.rows, self.subject, self._place
        if not self._page.is_new("inspector", *inputs):
            return
        kind, names = self.subject or ("", ())
        self.terms_card.setVisible(kind == "term")
        if kind == "term":
            self._show_term(state, names[0])
        elif kind == "document":
            self._show_document(state, names[0])
        elif names:
            self.documents.show_listing(Listing.of(state, names))
            self.documents_card.show_content(f"{len(names):,} in {self._place}", "")
        else:
            invitation = f"Click a point to read about it.\n\n{_HOW}"
            self.documents_card.say(
                "The lasso holds no documents." if kind else invitation, "Details"
            )

    def _show_term(self, state: State, term: str) -> None:
        self.terms.show_table(neighbors_of(state, term).rename_axis("term"))
        self.terms_card.show_content(f"Near “{term}”", close_terms_note(state))
        uses = documents_with(state, term)
        self.documents.show_listing(Listing.of(state, uses, [term]))
        self.documents_card.show_content(f"Used in {format_count(uses, 'document')}", "")
        if state.counts is None:
            self.documents_card.say("This space came without its texts.", "Uses")

    def _show_document(self, state: State, name: str) -> None:
        where = None if state.rows is None else list(state.rows.names)
        hits = state.study.similar_documents(
            name, HITS, by="meaning", snippet_width=None, where=where
        )
        self.documents.show_listing(Listing(state, hits["meaning"].to_frame("cosine")))
        self.documents_card.show_content(f"Like {name}", similarity_note(state))

    def _search(self) -> None:
        self._page.controller.search(" ".join(self.names_of("term")))


class _Lessons:
    """Shows k-means, Rocchio and kNN at work on the map's two dimensions.

    ``options`` belong among the page's controls, and ``stepper`` on the map's card.
    """

    def __init__(self, page: Page) -> None:
        self._page = page
        self._seed = 0
        self.round = 0
        self.clusters = page.bind("clusters", Number(1, _MOST_CLUSTERS))
        self.neighbors = page.bind("neighbors", Number(1, _MOST_NEIGHBORS))
        self.options = {
            "kmeans": box(row(label("Clusters"), self.clusters)),
            "knn": box(row(label("Neighbours"), self.neighbors)),
        }
        self.reseed = button("New seeds", self._start_again, "link", "Start from other documents.")
        self.back = button("‹ Back", lambda: self._step(-1), "link")
        self.next = button(
            "Next round ›",
            lambda: self._step(1),
            "link",
            "Each centroid moves to the mean of its documents, and each document then goes to "
            "the nearest centroid.",
        )
        self.stepper = box(row(self.reseed, self.back, self.next, spacing=4))

    def show_controls(self, kind: str) -> None:
        for name, options in self.options.items():
            options.setVisible(name == kind)
        self.stepper.setVisible(kind == "kmeans")

    def result(self, state: State, card: Card) -> Any:
        """The rounds or the regions to draw, or ``None`` while the card says why there are none."""
        choice = state.choices.map
        plane = map_dims(state), choice.unit_length
        if choice.kind == "kmeans":
            rounds = self._page.result(Rounds(*plane, choice.clusters, self._seed), card)
            if self._page.is_new("rounds", rounds):
                self.round = 0
            self.back.setEnabled(self.round > 0)
            self.next.setEnabled(rounds is not None and self.round < len(rounds) - 1)
            return rounds
        missing = explain_missing_labels(state)
        if missing is not None:
            card.show_empty(missing)
            return None
        return self._page.result(Regions(*plane, choice.kind, choice.neighbors), card)

    def _step(self, rounds: int) -> None:
        self.round += rounds
        self._page.refresh()

    def _start_again(self) -> None:
        self._seed += 1
        self._page.refresh()
