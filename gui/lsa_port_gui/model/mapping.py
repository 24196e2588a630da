"""What the map can be coloured by, and the methods that it shows at work in two dimensions."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

_WITH_ORDER = ("rating", "number", "date")


def _colour_kinds(columns: pd.DataFrame | None) -> dict[Hashable, str]:
    """The kind of each of `Study.columns` that can colour the map. ``None`` is not yet read."""
    if columns is None:
        return {}
    is_usable = columns["kind"].isin(["category", *_WITH_ORDER]) & ~columns["ambiguous"]
    return dict(columns["kind"][is_usable & ~columns.index.duplicated(keep=False)])


def colourings(state: State, columns: pd.DataFrame | None) -> dict[str, str]:
    """Each value that `MapChoice.colour` can have, with its caption."""
    label = state.settings.label
    found: dict[str, object] = {}
    if state.labels is not None:
        found["label"] = "label" if label is None else label
    found["theme"] = "theme"
    found |= {f"column:{name}": name for name in _colour_kinds(columns) if name != label}
    return {"none": "One colour"} | {key: f"Colour by {name}" for key, name in found.items()}


def colour_values(state: State, colour: str, columns: pd.DataFrame | None) -> pd.Series | None:
    """The labels or a column, by document. Ratings, numbers and dates keep their order."""
    assert state.space is not None
    kinds = _colour_kinds(columns)
    heading = next((name for name in kinds if colour == f"column:{name}"), None)
    if colour == "label" and state.labels is not None:
        heading = state.settings.label
        if kinds.get(heading) not in _WITH_ORDER:
            return labels_in_space(state)
    if heading is None:
        return None
    # A cell that cannot be read is grey, and the legend says that it has no value.
    with lp.collected_warnings():
        return state.study.column(heading).reindex(state.space.docs)


def labels_in_space(state: State) -> pd.Series:
    assert state.space is not None
    return pd.Series(state.labels, state.space.docs, object, name=state.settings.label)


@dataclass(frozen=True)
class _InPlane(Analysis):
    dims: tuple[int, int]
    unit_length: bool

    def _points(self, state: State) -> pd.DataFrame:
        assert state.space is not None
        points = state.space.doc_coordinates(self.unit_length, self.dims)
        return points if state.rows is None else points[state.rows.mask(points.index)]


@dataclass(frozen=True)
class Rounds(_InPlane):
    title = "Running k-means"
    needs = ("space", "rows")
    count: int
    seed: int

    def run(self, state: State, progress: lp.Progress) -> lp.KMeansRounds:
        return lp.kmeans_rounds(self._points(state), self.count, seed=self.seed, progress=progress)


@dataclass(frozen=True)
class Regions(_InPlane):
    title = "Classifying the plane"
    needs = ("space", "rows", "labels")
    method: str
    neighbors: int

    def run(self, state: State, progress: lp.Progress) -> lp.DecisionRegions:
        points = self._points(state)
        labels = labels_in_space(state)[points.index].tolist()
        return lp.decision_regions(
            points, labels, self.method, neighbors=self.neighbors, progress=progress
        )
