"""What the maps show and are coloured by, and the methods that they show at work in a plane."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import LP, SPACE, Call
from lsa_port_gui.model.captions import each_label
from lsa_port_gui.model.choices import TOY_CORPUS
from lsa_port_gui.model.state import State, is_heading

_ORDERED_KINDS = ("rating", "number", "date")


@dataclass(frozen=True)
class Rounds(Analysis):
    title = "Running k-means"
    needs = ("space", "rows")
    dims: tuple[int, int]
    unit_length: bool
    count: int
    seed: int

    def call(self, state: State) -> Call:
        points = _points(state, self.dims, self.unit_length)
        return LP.kmeans_rounds(points, self.count, seed=self.seed)


@dataclass(frozen=True)
class Regions(Analysis):
    title = "Classifying the plane"
    needs = ("space", "rows", "labels")
    dims: tuple[int, int]
    unit_length: bool
    method: str
    neighbors: int

    def call(self, state: State) -> Call:
        points = _points(state, self.dims, self.unit_length)
        labels = state.narrow(_labels_by_document(state)).tolist()
        return LP.decision_regions(points, labels, self.method, neighbors=self.neighbors)


def map_dims(state: State) -> tuple[int, int]:
    """The two dimensions to draw. In a real corpus the first tells little, and is passed over."""
    assert state.space is not None
    k, chosen = state.space.k, state.choices.map.dims
    if chosen is not None and max(chosen) < k:
        return chosen
    return (1, 2) if k > 2 and len(state.space.docs) > TOY_CORPUS else (0, 1)


def query_for_map(state: State) -> str | None:
    """The text of the chosen search, if it has a place on the map."""
    space, search = state.space, state.choices.search
    if space is None or space.recipe.unknown or search.like is not None:
        return None
    text = state.study.plain_query(search.text)
    return None if space.read_query(text).reason else text


def documents_on_map(state: State) -> Any:
    """The argument ``docs`` of a map: all of them, or a mask of the filter's."""
    return True if state.rows is None else state.rows.mask(state.study.docs)


def list_colourings(state: State, columns: pd.DataFrame | None) -> dict[str, str]:
    """Each value that `MapChoice.colour` can have, with its caption."""
    label = state.settings.label
    captions = {"none": "One colour"}
    if state.labels is not None:
        captions["label"] = f"Colour by {label if is_heading(label) else 'label'}"
    captions["theme"] = "Colour by theme"
    for name in _colour_kinds(columns):
        if not is_heading(label) or name != label:
            captions[f"column:{name}"] = f"Colour by {name}"
    return captions


def colour_values(state: State, colour: str, columns: pd.DataFrame | None) -> pd.Series | None:
    """The labels or a column, by document. Ratings, numbers and dates keep their order."""
    assert state.space is not None
    kinds = _colour_kinds(columns)
    heading = next((name for name in kinds if colour == f"column:{name}"), None)
    if colour == "label" and state.labels is not None:
        heading = state.settings.label
        if kinds.get(heading) not in _ORDERED_KINDS:
            return _labels_by_document(state)
    if heading is None:
        return None
    # A cell that cannot be read is grey, and the legend says that it has no value.
    with lp.collected_warnings():
        return state.study.column(heading).reindex(state.space.docs)


def documents_in_category(colours: pd.Series, category: object) -> list[str]:
    """The documents that one entry of the legend stands for, among those of `colour_values`."""
    return [str(name) for name, value in colours.items() if category in each_label(value)]


def _colour_kinds(columns: pd.DataFrame | None) -> dict[Hashable, str]:
    """The kind of each of `Study.columns` that can colour the map. ``None`` is not yet read."""
    if columns is None:
        return {}
    is_usable = columns["kind"].isin(["category", *_ORDERED_KINDS]) & ~columns["ambiguous"]
    return dict(columns["kind"][is_usable].items())


def _labels_by_document(state: State) -> pd.Series:
    assert state.space is not None
    return pd.Series(state.labels, state.space.docs, object, name=state.settings.label)


def _points(state: State, dims: tuple[int, int], unit_length: bool) -> Call:
    """Where the documents of the filter lie in the plane."""
    points = SPACE.doc_coordinates(unit_length, dims)
    return points if state.rows is None else points[state.rows.mask(state.study.docs)]
