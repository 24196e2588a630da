"""The ends of every dimension."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

_AT_EACH_END = 20
_IN_OVERVIEW = 7


@dataclass(frozen=True, eq=False)
class Ends:
    """``note`` says what the shares in the ``overview`` are shares of."""

    overview: pd.DataFrame
    note: str
    tables: list[pd.DataFrame]

    def end(self, dimension: int, pole: str, kind: str) -> pd.DataFrame:
        return _end(self.tables[dimension], pole, kind)

    def terms(self, dimension: int) -> list[str]:
        """Those of its row in the ``overview``."""
        poles = "+" if "terms" in self.overview else "+-"
        most = 2 * _IN_OVERVIEW // len(poles)
        return [term for pole in poles for term in self.end(dimension, pole, "term").index[:most]]


@dataclass(frozen=True)
class Poles(Analysis):
    title = "Reading the dimensions"
    rotated: bool

    def run(self, state: State, progress: lp.Progress) -> Ends:
        space = state.space
        assert space is not None
        axes: lp.Rotation | lp.LSASpace = (
            lp.varimax(space, progress=progress) if self.rotated else space
        )
        tables = []
        for dimension in range(space.k):
            progress(self.title, dimension / space.k)
            tables.append(axes.poles(dimension, _AT_EACH_END))
        # A topic has its heavy terms at one end, and only noise at the other.
        ends = {"+": "terms"} if self.rotated else {"+": "positive end", "-": "negative end"}
        most = 2 * _IN_OVERVIEW // len(ends)
        words = {
            name: [", ".join(_end(table, pole, "term").index[:most]) for table in tables]
            for pole, name in ends.items()
        }
        strength, note = _strengths(space, axes)
        numbers = pd.RangeIndex(1, space.k + 1, name="topic" if self.rotated else "dimension")
        return Ends(pd.DataFrame(strength | words, numbers), note, tables)

    def code(self, state: State) -> list[str]:
        return ["topics = lp.varimax(space).topics()", "print(topics)"] if self.rotated else []


def _strengths(
    space: lp.LSASpace, axes: lp.Rotation | lp.LSASpace
) -> tuple[dict[str, np.ndarray], str]:
    if not isinstance(axes, lp.Rotation):
        return {"value": space.sk}, ""
    if space.norm is None:
        return {"% of space": 100 * axes.shares.to_numpy()}, ""
    shares = axes.shares_of_matrix.to_numpy()
    note = f"Together the topics hold {shares.sum():.0%} of the matrix's sum of squares."
    return {"% of matrix": 100 * shares}, note


def _end(table: pd.DataFrame, pole: str, kind: str) -> pd.DataFrame:
    rows = table[(table["pole"] == pole) & (table["kind"] == kind)]
    return rows.set_index("name").rename_axis(kind)[["coordinate"]]
