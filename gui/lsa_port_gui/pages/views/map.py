"""The maps: documents beside their neighbours, or terms and documents on two dimensions."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.analyses import Columns, kinds_of
from lsa_port_gui.model.captions import each_label, label_text
from lsa_port_gui.model.findings import (
    documents_with,
    map_dims,
    mappable_query,
    term_named,
    text_of,
)
from lsa_port_gui.model.mapping import Regions, Rounds, colour_values, colourings
from lsa_port_gui.model.state import State
from lsa_port_gui.model.themes import themes_of
from lsa_port_gui.pages.inspector import Inspector
from lsa_port_gui.pages.map_layout import MapLayout
from lsa_port_gui.pages.page import NO_MAP, Page, lack_of_labels
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    Number,
    Switch,
    boxed,
    button,
    column,
    label,
    row,
    split,
)
from lsa_port_gui.widgets.fields import TermField
from lsa_port_gui.widgets.map_view import MapView

# GATHERED from pages.map_lessons: The controls and figures of k-means, Rocchio and kNN on the
# map's two dimensions.


LESSONS = {
    "kmeans": "k-means, round by round",
    "rocchio": "Rocchio's boundaries",
    "knn": "kNN's boundaries",
}
_MOST_CLUSTERS = 25
_MOST_NEIGHBORS = 99


class Lessons:
    """``options`` belong among the page's controls, and ``stepper`` on the map's card."""

    def __init__(self, page: Page) -> None:
        self._page, self._seed, self.round = page, 0, 0
        self.clusters, self.neighbors = Number(1, _MOST_CLUSTERS), Number(1, _MOST_NEIGHBORS)
        self.clusters.picked.connect(page.chooser("clusters"))
        self.neighbors.picked.connect(page.chooser("neighbors"))
        self.options = {
            "kmeans": boxed(row(label("Clusters"), self.clusters)),
            "knn": boxed(row(label("Neighbours"), self.neighbors)),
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
        self.stepper = boxed(row(self.reseed, self.back, self.next, spacing=4))

    def show_choice(self, state: State, kind: str) -> None:
        self.clusters.show_value(state.choices.map.clusters)
        self.neighbors.show_value(state.choices.map.neighbors)
        for name, options in self.options.items():
            options.setVisible(name == kind)
        self.stepper.setVisible(kind == "kmeans")

    def figure(self, state: State, card: Card) -> tuple[Any, Callable[[Axes], Any]] | None:
        """The result and what paints it, or ``None`` while the card says why there is none."""
        choice = state.choices.map
        plane = map_dims(state), choice.unit_length
        if choice.kind == "kmeans":
            return self._round(self._page.result(Rounds(*plane, choice.clusters, self._seed), card))
        if (lack := lack_of_labels(state)) is not None:
            card.lack(lack)
            return None
        regions = self._page.result(Regions(*plane, choice.kind, choice.neighbors), card)
        return regions and (regions, lambda ax: lp.plot.decision_boundaries(regions, ax))

    def _round(self, rounds: lp.KMeansRounds | None) -> tuple[Any, Callable[[Axes], Any]] | None:
        if self._page.is_new("rounds", rounds):
            self.round = 0
        self.back.setEnabled(self.round > 0)
        self.next.setEnabled(rounds is not None and self.round < len(rounds) - 1)
        if rounds is None:
            return None
        number = self.round
        return rounds, lambda ax: lp.plot.kmeans_round(rounds, ax, number=number)

    def _step(self, rounds: int) -> None:
        self.round += rounds
        self._page.refresh()

    def _start_again(self) -> None:
        self._seed += 1
        self._page.refresh()


_KINDS = {"layout": "Similar documents together", "dimensions": "Two dimensions", **LESSONS}
_SHOWN = {(True, True): "Terms and documents", (True, False): "Terms", (False, True): "Documents"}
_AXIS_TIP = "The dimension on this axis. The first mostly measures how common words are."
_HOW = "Drag to move, scroll to zoom, double-click to see all. Shift-drag draws a lasso."
_MOST_IN_LEGEND = 12
_SHOWN_ON_HOVER = 120


class MapPage(Page):
    name, title = "map", "Map"
    tip = "Documents beside those that are like them, or with the terms on two of the dimensions."
    follows_rows = True

    def build(self) -> QLayout:
        self._colours: pd.Series | None = None
        self._category = ""
        self.lessons = Lessons(self)
        self.map = MapView()
        self.map.describe = self._describe
        self.lasso = button(
            "Lasso", None, "link", "Draw around documents to list or label them. Or Shift-drag."
        )
        self.lasso.setCheckable(True)
        self.lasso.toggled.connect(lambda is_on: setattr(self.map, "is_lassoing", is_on))
        reset = button("See all", self.map.reset_view, "link")
        self.map_layout = MapLayout(self)
        tools = self.lessons.stepper, self.map_layout.link, self.lasso, reset
        self.card = Card("Map", self.map, *tools, tip=_HOW)
        self.inspector = Inspector(self, f"Click a point to read about it.\n\n{_HOW}")
        self.map.picked.connect(self.inspector.inspect)
        self.map.lassoed.connect(lambda names: self.inspector.inspect("documents", *names))
        self.map.category_picked.connect(self._list_category)
        self.map.cleared.connect(lambda: self.inspector.inspect(""))
        return column(self._controls(), split("map", {self.card: 73, self.inspector: 27}))

    def _controls(self) -> QLayout:
        choose = self.controller.choose
        self.kind = Choice(_KINDS, tip="The last three show a method at work in two dimensions.")
        self.kind.picked.connect(self.chooser("kind"))
        self.shown = Choice(_SHOWN)
        self.shown.picked.connect(lambda pair: choose("map", terms=pair[0], docs=pair[1]))
        self.axes = (Number(1, 1, tip=_AXIS_TIP), Number(1, 1, tip=_AXIS_TIP))
        for axis in self.axes:
            axis.picked.connect(
                lambda: choose("map", dims=tuple(each.value() - 1 for each in self.axes))
            )
        self.unit_length = Switch(
            "Unit length", "Show directions only, so that common and rare words can be compared."
        )
        self.unit_length.picked.connect(self.chooser("unit_length"))
        across, up = zip(map(label, "xy"), self.axes, strict=True)
        self._plane = boxed(row(self.shown, *across, *up, self.unit_length, STRETCH))
        self.colour = Choice(tip="What the documents' colours stand for.", width=16)
        self.colour.picked.connect(self.chooser("colour"))
        self.finder = TermField(
            "Find a term", lambda start: self.state.vocabulary.starting_with(start)
        )
        self.controller.opened.connect(self.finder.clear)
        self.finder.setMaximumWidth(200)
        self.finder.returnPressed.connect(self._find)
        self.card.add_controls(self._plane)
        return row(self.kind, self.colour, *self.lessons.options.values(), STRETCH, self.finder)

    def obstacle(self, state: State) -> str | None:
        if state.study.largest_k < 2:
            return "A map needs two dimensions, and these data have one. Add more documents."
        is_flat = state.space is not None and state.space.k < 2
        return NO_MAP if is_flat else None

    def show_state(self, state: State) -> None:
        kind = self._show_controls(state)
        if self.is_new("rows", state.rows, state.weighted) and self._is_listing():
            self.inspector.subject = None
        self.inspector.show_state(state)
        if self.inspector.names_of("category"):
            self.inspector.documents_card.show_content(self._category)
        if kind in LESSONS:
            is_shown = self._show_lesson(state, kind)
        else:
            self._choose_colours(state)
            is_shown = self._show_layout(state) if kind == "layout" else self._show_plane(state)
        if is_shown:
            self.map.numbers = None if kind in LESSONS else self._colours
            self._mark(state, kind)

    def _show_controls(self, state: State) -> str:
        space, choice = state.space, state.choices.map
        assert space is not None
        kind = "dimensions" if space.docs.empty else choice.kind
        self.kind.show_value(kind)
        self.kind.setVisible(not space.docs.empty)
        self.colour.setVisible(not space.docs.empty and kind not in LESSONS)
        self._plane.setVisible(kind != "layout")
        if kind != "layout":
            self.map_layout.link.hide()
        self.shown.setVisible(kind == "dimensions")
        self.shown.show_value((choice.terms, choice.docs))
        self.unit_length.show_value(choice.unit_length)
        for axis, dimension in zip(self.axes, map_dims(state), strict=True):
            axis.show_value(dimension + 1, space.k)
        self.lessons.show_choice(state, kind)
        return kind

    def _choose_colours(self, state: State) -> None:
        """Offer the colourings that there are, and note the chosen one's values."""
        assert state.space is not None
        if state.space.docs.empty:
            self._colours = None
            return
        columns = self.controller.outcome(Columns(kinds_of(state))).result if state.corpus else None
        self.colour.offer(colourings(state, columns))
        # Earlier versions coloured by the clusters that are now themes.
        chosen = state.choices.map.colour
        self.colour.show_value("theme" if chosen == "cluster" else chosen)
        colour = self.colour.value()
        found = self.controller.outcome(themes_of(state)).result if colour == "theme" else None
        if self.is_new("colours", colour, columns, found, state.labels, state.space.docs):
            values = colour_values(state, colour, columns)
            self._colours = values if found is None else found.assignments

    def _show_layout(self, state: State) -> bool:
        if (layout := self.map_layout.points(self.card)) is None:
            return False
        self.card.show_content(_KINDS["layout"])
        if self.is_new("map", layout, state.rows, self._colours, None):
            colours = self._colours
            options: dict[str, Any] = {
                "colors": colours,
                "names": colours is None
                or self.colour.value() == "theme"
                or colours.nunique() > _MOST_IN_LEGEND,
                "docs": _rows(state),
                "unlabelled": "no value",
            }
            is_same_plane = not self.is_new("plane", layout)
            self.map.plot(lambda ax: lp.plot.document_map(layout, ax, **options), is_same_plane)
        return True

    def _show_plane(self, state: State) -> bool:
        space, choice, dims = state.space, state.choices.map, map_dims(state)
        assert space is not None
        self.card.show_content(f"Dimensions {dims[0] + 1} and {dims[1] + 1} of {space.k}", "")
        if self.is_new("map", space, state.rows, self._colours, choice):
            options: dict[str, Any] = {
                "dims": dims,
                "terms": choice.terms or space.docs.empty,
                "docs": choice.docs and _rows(state),
                "labels": self._colours,
                "unlabelled": "no value",
                "unit_length": choice.unit_length,
            }
            plane = state.weighted, space.terms, dims, choice.unit_length
            is_same_plane = not self.is_new("plane", *plane)
            self.map.plot(lambda ax: lp.plot.space_map(space, ax, **options), is_same_plane)
        return True

    def _show_lesson(self, state: State, kind: str) -> bool:
        if (figure := self.lessons.figure(state, self.card)) is None:
            return False
        result, painter = figure
        note = "It sees only these two dimensions, and goes by plain distance."
        self.card.show_content(LESSONS[kind], note)
        if self.is_new("map", result, None, None, self.lessons.round):
            self.map.plot(painter, keep_view=not self.is_new("plane", result))
        return True

    def _mark(self, state: State, kind: str) -> None:
        subject, names_of = self.inspector.subject, self.inspector.names_of
        query = mappable_query(state)
        if not self.is_new("marks", self.map.drawn, subject, query):
            return
        self.map.mark(query, names_of("term"), names_of("document"))
        if kind != "dimensions" and names_of("term"):
            # A term has no place on these maps, so its documents stand for it.
            self.map.highlight(documents_with(state, names_of("term")[0]))
        else:
            self.map.highlight(names_of("documents") or names_of("category") or None)

    def _is_listing(self) -> bool:
        return bool(self.inspector.names_of("documents") or self.inspector.names_of("category"))

    def _list_category(self, category: object) -> None:
        assert self.map.drawn is not None
        assert self._colours is not None
        values = self._colours[self.map.drawn.docs.index]
        names = [name for name, value in values.items() if category in each_label(value)]
        self._category = f"{len(names):,} in {lp.one_line(str(category))}"
        self.inspector.inspect("category", *map(str, names))

    def _describe(self, kind: str, name: str) -> str:
        if kind == "term":
            return name
        value = None if self._colours is None else self._colours.get(name)
        text = text_of(self.state, name)[: 10 * _SHOWN_ON_HOVER]
        lines = name, "" if pd.isna(value) else label_text(value)
        return "\n".join(filter(None, [*lines, lp.snippet(text, width=_SHOWN_ON_HOVER).text]))

    def _find(self) -> None:
        space, typed = self.state.space, self.finder.text().strip()
        if space is None or not typed:
            return
        if (term := term_named(space, typed)) is not None:
            self._go_to("term", term, terms=True)
        elif typed in space.docs:
            self._go_to("document", typed, docs=True)
        else:
            close = space.suggest(typed)
            hint = f" Try {', '.join(close)}." if close else ""
            self.controller.failed.emit(f"There is no term “{typed}”.{hint}")

    def _go_to(self, kind: str, name: str, **shown: bool) -> None:
        self.controller.choose("map", **shown)
        self.inspector.inspect(kind, name)
        if (drawn := self.map.drawn) is not None and self.card.has_content:
            points = drawn.terms if kind == "term" else drawn.docs
            if name in points.index:
                self.map.centre_on(points.loc[name].to_numpy())


def _rows(state: State) -> Any:
    assert state.space is not None
    return True if state.rows is None else state.rows.mask(state.space.docs)
