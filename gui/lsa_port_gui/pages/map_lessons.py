"""The controls and figures of k-means, Rocchio and kNN on the map's two dimensions."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

import lsa_port as lp
from lsa_port_gui.model.findings import map_dims
from lsa_port_gui.model.mapping import Regions, Rounds
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page, lack_of_labels
from lsa_port_gui.widgets.basics import Number, boxed, button, label, row
from lsa_port_gui.widgets.card import Card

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
