"""Aids for choosing the number of k-means clusters."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

TREE_UP_TO = 500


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
