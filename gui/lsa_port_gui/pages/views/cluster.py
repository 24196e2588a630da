"""Groups the documents without labels."""

from typing import Any

from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.clustering import TREE_UP_TO, Clusters, KMeans, Tree, WcssCurve
from lsa_port_gui.model.findings import map_dims
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import NO_MAP, Page
from lsa_port_gui.widgets.basics import STRETCH, Number, button, column, label, row, split
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.frame_view import FrameView
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tabs import Tabs

_MOST_CLUSTERS = 200
_SCORES = (
    "The silhouette, up to 1, says how well the clusters stand apart. Purity is the share of "
    "documents with their cluster's commonest label; NMI measures that agreement from 0 to 1."
)


class ClusterPage(Page):
    name, title = "cluster", "Cluster"
    tip = "Let k-means find groups of like documents. It needs no labels."

    def build(self) -> QLayout:
        self.count = Number(1, _MOST_CLUSTERS, tip="How many clusters to look for.")
        self.count.picked.connect(lambda: self._follow_count())
        self.start = button("Find clusters", self._cluster, "primary")
        self.summary = label(muted=True, tip=_SCORES)
        self.table, self.documents = FrameView(2, stretch=1), DocumentList()
        self.table.picked.connect(self._open_cluster)
        self.table_card, self.documents_card = (
            Card("Clusters", self.table),
            Card("", self.documents),
        )
        self.text = self.reader(self.documents)
        self.map, self.curve, self.tree = MapView(), FigureView(), FigureView()
        self.map.picked.connect(lambda _, name: self.text.read(self.state, name))
        self.curve.pressed.connect(lambda x, _: self.count.setValue(round(x)))
        self.map_card = Card("", self.map)
        self.curve_card = Card(
            "WCSS and silhouette",
            self.curve,
            tip="WCSS is how far documents lie from their cluster's centre. Look for a bend in it, "
            "or a peak in the silhouette, and click there.",
        )
        self.tree_card = Card(
            "Dendrogram", self.tree, tip="Ward's method merges the closest groups first."
        )
        self.figures = Tabs(
            {"Map": self.map_card, "How many?": self.curve_card, "Tree": self.tree_card}
        )
        self.figures.changed.connect(self.refresh)
        self._chosen = 1
        left = split(
            "cluster-left", {self.table_card: 4, self.documents_card: 5, self.text: 3}, True
        )
        controls = row(label("Clusters"), self.count, self.start, self.summary, STRETCH)
        return column(controls, split("cluster", {left: 43, self.figures: 57}))

    def obstacle(self, state: State) -> str | None:
        has_few = state.space is not None and len(state.space.docs) < 2
        return "Clustering needs at least two documents." if has_few else None

    def show_state(self, state: State) -> None:
        assert state.space is not None
        count, most = state.choices.cluster.count, min(len(state.space.docs), _MOST_CLUSTERS)
        if self.is_new("count", count, state.space.docs):
            usual = len(state.classes) if 1 < len(state.classes) <= 30 else min(5, most // 2)
            self.count.show_value(count or usual, most)
        cards = self.table_card, self.documents_card, self.map_card
        found = None if count is None else self.result(KMeans(count), *cards)
        self.summary.setText(found.summary if found else "")
        self.documents_card.setVisible(count is not None)
        if count is None:
            self.table_card.say("Choose a number above, and press Find clusters.")
            self.map_card.say("The clusters will be coloured here.")
        if found is not None:
            self._show_clusters(state, found)
        if self.figures.current is self.curve_card:
            curve = self.result(WcssCurve(), self.curve_card)
            if curve is not None and self.is_new("curve", curve, count):
                self.curve.plot(lambda ax: lp.plot.wcss_curve(curve, ax, k=count))
        elif self.figures.current is self.tree_card:
            # A count that k-means refused cannot cut the tree either.
            self._show_tree(state, count if found else None)

    def _show_clusters(self, state: State, found: Clusters) -> None:
        space = state.space
        assert space is not None
        if self.is_new("table", found):
            self._chosen = 1
            self.table.show_table(found.table)
            self.table.selectRow(0)
        if self.is_new("members", found, self._chosen):
            members, terms = (
                part[part["cluster"] == self._chosen] for part in (found.members, found.terms)
            )
            scores = members.set_index("document")[["cosine"]]
            self.documents.show_listing(Listing(state, scores, terms["term"].tolist()))
            self.documents_card.show_content(
                f"In cluster {self._chosen}", f"Cosine with its centre in all {space.k} dimensions"
            )
        if space.k < 2:
            self.map_card.say(NO_MAP)
        elif self.is_new("map", found, state.choices.map):
            dims = map_dims(state)
            options: dict[str, Any] = {"dims": dims, "terms": False, "labels": found.labels}
            options |= {
                "unlabelled": "no cluster",
                "unit_length": True,
                "most_names": 30 * (len(space.docs) <= 30),
            }
            self.map.plot(lambda ax: lp.plot.space_map(space, ax, **options))
            self.map_card.show_content(
                f"Dimensions {dims[0] + 1} and {dims[1] + 1}, at unit length"
            )

    def _show_tree(self, state: State, count: int | None) -> None:
        assert state.space is not None
        if len(state.space.docs) > TREE_UP_TO:
            self.tree_card.say(f"A tree can be read for up to {TREE_UP_TO} documents.")
        elif (tree := self.result(Tree(), self.tree_card)) and self.is_new("tree", tree, count):
            self.tree.plot(lambda ax: lp.plot.dendrogram(tree, ax, k=count))

    def _follow_count(self) -> None:
        if self.state.choices.cluster.count is not None:
            self._cluster()

    def _cluster(self) -> None:
        self.count.interpretText()
        self.controller.choose("cluster", count=self.count.value())
        self.controller.retry_if_failed(KMeans(self.count.value()))

    def _open_cluster(self, number: int) -> None:
        self._chosen = int(number)
        self.refresh()
