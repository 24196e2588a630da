"""The map of terms and documents."""

from typing import Any

from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.clustering import KMeans
from lsa_port_gui.model.findings import label_of, map_dims, mappable_query, term_named
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.inspector import Inspector
from lsa_port_gui.pages.page import NO_MAP, Page
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Choice,
    Number,
    Switch,
    button,
    column,
    label,
    row,
    split,
)
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.term_field import TermField

_SHOWN = {(True, True): "Terms and documents", (True, False): "Terms", (False, True): "Documents"}
_AXIS_TIP = "The dimension on this axis. The first mostly measures how common words are."
_HOW = "Drag to move, scroll to zoom, double-click to see all. Shift-drag draws a lasso."


class MapPage(Page):
    name, title = "map", "Map"
    tip = "Terms and documents on two of the dimensions. Those that point the same way are alike."

    def build(self) -> QLayout:
        choose = self.controller.choose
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
        self.colour = Choice(tip="What the documents' colours stand for.")
        self.colour.picked.connect(self.chooser("colour"))
        self.finder = TermField(
            "Find a term", lambda start: self.state.vocabulary.starting_with(start)
        )
        self.controller.opened.connect(self.finder.clear)
        self.finder.setMaximumWidth(200)
        self.finder.returnPressed.connect(self._find)

        self.map = MapView()
        self.map.describe = self._describe
        self.lasso = button(
            "Lasso", None, "link", "Draw around documents to list them. Or Shift-drag."
        )
        self.lasso.setCheckable(True)
        self.lasso.toggled.connect(lambda is_on: setattr(self.map, "is_lassoing", is_on))
        reset = button("See all", self.map.reset_view, "link")
        self.card = Card("Map", self.map, self.lasso, reset, tip=_HOW)
        self.inspector = Inspector(self, f"Click a point to read about it.\n\n{_HOW}")
        self.map.picked.connect(self.inspector.inspect)
        self.map.lassoed.connect(lambda names: self.inspector.inspect("documents", *names))
        controls = row(
            *(self.shown, label("x"), self.axes[0], label("y"), self.axes[1]),
            *(self.unit_length, self.colour, STRETCH, self.finder),
        )
        return column(controls, split("map", {self.card: 73, self.inspector: 27}))

    def obstacle(self, state: State) -> str | None:
        if state.study.largest_k < 2:
            return "A map needs two dimensions, and these data have one. Add more documents."
        is_flat = state.space is not None and state.space.k < 2
        return NO_MAP if is_flat else None

    def show_state(self, state: State) -> None:
        space, choice, dims = state.space, state.choices.map, map_dims(state)
        assert space is not None
        self.shown.show_value((choice.terms, choice.docs))
        self.unit_length.show_value(choice.unit_length)
        for axis, dimension in zip(self.axes, dims, strict=True):
            axis.show_value(dimension + 1, space.k)
        colours = self._colours(state)
        self.inspector.show_state(state)

        is_redrawn = self.is_new("map", space, choice, colours)
        if is_redrawn:
            self._draw(state, dims, colours)
        names_of = self.inspector.names_of
        marks = mappable_query(state), names_of("term"), names_of("document")
        if self.is_new("marks", marks) or is_redrawn:
            self.map.mark(*marks)

    def _draw(self, state: State, dims: tuple[int, int], colours: Any) -> None:
        space, choice = state.space, state.choices.map
        assert space is not None
        options: dict[str, Any] = {
            "dims": dims,
            "terms": choice.terms or space.docs.empty,
            "docs": choice.docs,
            "labels": colours,
            "unit_length": choice.unit_length,
        }
        is_same_plane = not self.is_new(
            "plane", state.weighted, space.terms, dims, choice.unit_length
        )
        self.map.plot(lambda ax: lp.plot.space_map(space, ax, **options), is_same_plane)
        self.card.show_content(f"Dimensions {dims[0] + 1} and {dims[1] + 1} of {space.k}")

    def _colours(self, state: State) -> Any:
        """Offer the colourings that there are, and give the chosen one's labels."""
        count = state.choices.cluster.count
        known = {"label": state.labels, "cluster": count}
        offered = {kind: f"Colour by {kind}" for kind in known if known[kind] is not None}
        self.colour.offer(offered | {"none": "One colour"})
        self.colour.show_value(state.choices.map.colour)
        self.colour.setVisible(bool(offered))
        if self.colour.value() == "cluster" and count is not None:
            clusters = self.controller.outcome(KMeans(count)).result
            return clusters and clusters.labels
        return state.labels if self.colour.value() == "label" else None

    def _describe(self, kind: str, name: str) -> str:
        return name if kind == "term" else f"{name}\n{label_of(self.state, name)}".strip()

    def _find(self) -> None:
        space, typed = self.state.space, self.finder.text().strip()
        if space is None or not typed:
            return
        if (term := term_named(space, typed)) is not None:
            self.controller.choose("map", terms=True)
            self.inspector.inspect("term", term)
            assert self.map.drawn is not None
            self.map.centre_on(self.map.drawn.terms.loc[term].to_numpy())
        elif typed in space.docs:
            self.controller.choose("map", docs=True)
            self.inspector.inspect("document", typed)
            assert self.map.drawn is not None
            self.map.centre_on(self.map.drawn.docs.loc[typed].to_numpy())
        else:
            close = space.suggest(typed)
            hint = f" Try {', '.join(close)}." if close else ""
            self.controller.failed.emit(f"There is no term “{typed}”.{hint}")
