"""Clusters of the documents in the space."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

TREE_UP_TO = 500


@dataclass(frozen=True, eq=False)
class Clusters:
    """``labels`` names each document's cluster, and ``members`` lists the most central first."""

    clustering: lp.Clustering
    table: pd.DataFrame
    labels: tuple[str | None, ...]
    members: pd.DataFrame
    terms: pd.DataFrame
    summary: str


@dataclass(frozen=True)
class KMeans(Analysis):
    title = "Clustering"
    needs = ("space", "labels")
    adds_columns = True
    count: int

    def run(self, state: State, progress: lp.Progress) -> Clusters:
        assert state.space is not None
        found = lp.kmeans(state.space, self.count, progress=progress)
        names = found.names
        table = pd.DataFrame({"terms": names, "size": found.sizes}).rename_axis("#")
        summary = f"Silhouette {found.silhouette(progress=progress).mean():.2f}"
        if state.classes:
            crossed = lp.cluster_table(state.labels, found)
            table["mostly"] = crossed.idxmax(axis=1).map(str)
            table["share"] = crossed.max(axis=1) / crossed.sum(axis=1)
            summary += f", purity {lp.purity(state.labels, found):.2f}"
            if not state.is_multi_label:
                summary += f", NMI {lp.nmi(state.labels, found):.2f}"
        # The padding puts 2 before 10 in the legend.
        titles = {
            number: f"{number:3}. {', '.join(name.split(', ')[:2])}"
            for number, name in names.items()
        }
        labels = tuple(map(titles.get, found.clusters))
        return Clusters(
            found, table, labels, found.central_documents(None), found.telling_terms(), summary
        )

    def code(self, state: State) -> list[str]:
        return [f"clustering = lp.kmeans(space, {self.count})", "print(clustering.names)"]

    def columns(self, result: Clusters) -> list[pd.Series]:
        numbers = result.clustering.clusters
        return [
            numbers.rename("cluster"),
            numbers.map(result.clustering.names).rename("cluster terms"),
        ]


@dataclass(frozen=True)
class WcssCurve(Analysis):
    title = "Trying numbers of clusters"

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        assert state.space is not None
        return lp.kmeans_curve(state.space, progress=progress)

    def code(self, state: State) -> list[str]:
        return ["wcss = lp.kmeans_curve(space)", "print(wcss)"]


@dataclass(frozen=True)
class Tree(Analysis):
    title = "Building the tree"

    def run(self, state: State, progress: lp.Progress) -> Any:
        assert state.space is not None
        return lp.hierarchical(state.space, progress=progress)

    def code(self, state: State) -> list[str]:
        return ["tree = lp.hierarchical(space)", "print(tree)"]
