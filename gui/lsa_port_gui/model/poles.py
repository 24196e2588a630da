"""The ends of every dimension."""

from dataclasses import dataclass

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

_AT_EACH_END = 20
_IN_OVERVIEW = 7


@dataclass(frozen=True, eq=False)
class Ends:
    overview: pd.DataFrame
    tables: list[pd.DataFrame]

    def end(self, dimension: int, pole: str, kind: str) -> pd.DataFrame:
        return _end(self.tables[dimension], pole, kind)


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
        words = {
            name: [", ".join(_end(table, pole, "term").index[:_IN_OVERVIEW]) for table in tables]
            for pole, name in (("+", "positive end"), ("-", "negative end"))
        }
        strength = (
            {"share": axes.shares.to_numpy()}
            if isinstance(axes, lp.Rotation)
            else {"value": space.sk}
        )
        numbers = pd.RangeIndex(1, space.k + 1, name="topic" if self.rotated else "dimension")
        return Ends(pd.DataFrame(strength | words, numbers), tables)

    def code(self, state: State) -> list[str]:
        return ["topics = lp.varimax(space).topics()", "print(topics)"] if self.rotated else []


def _end(table: pd.DataFrame, pole: str, kind: str) -> pd.DataFrame:
    rows = table[(table["pole"] == pole) & (table["kind"] == kind)]
    return rows.set_index("name").rename_axis(kind)[["coordinate"]]
