"""The map of terms and documents on two dimensions."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D

from lsa_port.errors import LsaError, warn
from lsa_port.linalg import unit_rows
from lsa_port.matrix.labels import positions_of
from lsa_port.plot.point_labels import LabelGroup, PointLabels, grid_cells
from lsa_port.plot.style import class_style, colours, frame, legend, shortened
from lsa_port.space import LSASpace
from lsa_port.text.corpus import checked_labels

_MOST_CLASSES = 24
_CROWD = 5000


class Map(NamedTuple):
    """The coordinates of what was drawn, and the artist that names the points."""

    terms: pd.DataFrame
    docs: pd.DataFrame
    query: np.ndarray | None
    names: PointLabels


class _Points(Line2D):
    """Markers of one style. Of a crowd, only those in view and a pixel apart are drawn."""

    def __init__(self, points: np.ndarray, **style: Any) -> None:
        super().__init__(*points.T, linestyle="none", markeredgewidth=0, **style)
        self._points = points
        self.corners = [[axis.min() for axis in points.T], [axis.max() for axis in points.T]]
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        if len(self._points) > _CROWD and self.axes is not None:
            pixels = self.get_transform().transform(self._points)
            left, bottom, right, top = self.axes.bbox.padded(5).extents
            x, y = pixels.T
            rows = np.flatnonzero((x > left) & (x < right) & (y > bottom) & (y < top))
            if len(rows):
                cells = grid_cells(pixels[rows], 1.0)
                row_of_cell = np.full(cells.max() + 1, -1)
                row_of_cell[cells] = rows
                rows = row_of_cell[row_of_cell >= 0]
            self.set_data(*self._points[rows].T)
        super().draw(renderer)


def space_map(
    space: LSASpace,
    ax: Axes,
    query: str | None = None,
    *,
    dims: tuple[int, int] = (0, 1),
    terms: bool = True,
    docs: bool = True,
    labels: Iterable[Any] | None = None,
    unit_length: bool = False,
    marked_terms: Iterable[str] = (),
    marked_docs: Iterable[str] = (),
    most_names: int = 50,
    bare: bool = False,
) -> Map:
    """Terms as blue dots at UΣ, documents as red diamonds at VΣ, a query as a green triangle.

    ``dims`` count from 0, as the columns of ``space.tk`` do, and the axes are titled from 1.
    ``labels``, one for each document, colour the documents. Names never overlap, go to the
    points furthest out, and are chosen again on zooming. Marked terms and documents get a ring
    and are named first. A ``bare`` map has no axes and no legend.
    """
    if space.k < 2:
        raise LsaError("A map needs two dimensions, and this space has one.")
    if len(dims) != 2:
        raise LsaError(f"dims is a pair of dimensions such as (0, 1), not {dims!r}.")
    tones = colours(ax)
    nothing = pd.DataFrame(np.empty((0, 2)))
    term_points = space.term_coordinates(unit_length, dims) if terms else nothing
    doc_points = space.doc_coordinates(unit_length, dims) if docs else nothing
    query_point = None if query is None else _query_point(space, query, dims, unit_length)
    is_coloured = labels is not None and len(doc_points) > 0

    entries: list[tuple[_Points, object]] = []
    groups = []
    if query_point is not None:
        marker = _Points(query_point[None], marker="^", color=tones.query, markersize=12, zorder=6)
        entries.append((marker, "query"))
        said = [f"“{shortened(query, 26)}”"]
        groups.append(LabelGroup("query", query_point[None], said, np.ones(1), tones.query, True))
    for kind, marked in (("term", list(marked_terms)), ("document", list(marked_docs))):
        if marked:
            groups.append(_ringed(ax, space, kind, marked, dims, unit_length))
    if len(term_points):
        # Beside coloured classes, blue terms would pass for one more class.
        colour = tones.muted if is_coloured else tones.term
        points = term_points.to_numpy()
        dots = _Points(points, marker="o", color=colour, zorder=2, **_crowd_style(len(points)))
        entries.append((dots, "terms"))
        reach = _reach(space.term_coordinates(dims=dims).to_numpy() if unit_length else points)
        ink = tones.ink if is_coloured or len(points) > most_names else colour
        groups.append(LabelGroup("term", points, space.terms, reach, ink))
    if len(doc_points):
        points = doc_points.to_numpy()
        entries += _document_markers(ax, points, labels)
        ink = tones.ink if is_coloured or len(points) > most_names else tones.document
        if len(points) <= most_names or not (terms or groups):
            groups.append(LabelGroup("document", points, space.docs, _reach(points), ink))

    for line, _ in entries:
        line.set_markersize(line.get_markersize() * (0.75 if bare else 1))
        ax.add_artist(line)
        ax.update_datalim(line.corners)
    names = PointLabels(groups, most_names)
    ax.add_artist(names)
    _mark_origin(ax, query_point)
    if bare:
        ax.set_axis_off()
    else:
        frame(ax, *(f"Dimension {dimension % space.k + 1}" for dimension in dims))
        _legend(ax, entries, beside=is_coloured)
    return Map(term_points, doc_points, query_point, names)


def _ringed(
    ax: Axes, space: LSASpace, kind: str, names: list[str], dims: tuple[int, int], unit_length: bool
) -> LabelGroup:
    is_term = kind == "term"
    rows = positions_of(names, space.terms if is_term else space.docs, kind)
    points = (space.tk if is_term else space.dk).to_numpy()[rows] * space.sk
    points = (unit_rows(points) if unit_length else points)[:, list(dims)]
    colour = colours(ax).term if is_term else colours(ax).ink
    ax.plot(*points.T, "o", ms=10, mfc="none", mec=colour, mew=1.3, zorder=4.5)
    return LabelGroup(kind, points, names, -np.arange(len(names)), colour, True)


def _reach(points: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", points, points)


def _query_point(
    space: LSASpace, query: str, dims: tuple[int, int], unit_length: bool
) -> np.ndarray | None:
    understood = space.read_query(query)
    if understood.reason:
        warn(f"The query is not on the map. {understood.reason}")
        return None
    weights = understood.weights[None]
    weights = unit_rows(weights) if space.recipe.unit_length else weights
    point = weights @ space.tk.to_numpy()[understood.rows]
    return (unit_rows(point) if unit_length else point)[0, list(dims)]


def _crowd_style(count: int) -> dict[str, Any]:
    """Markers shrink and fade as they get more."""
    magnitude = np.log10(max(count, 1))
    return {
        "markersize": float(np.interp(magnitude, [1.3, 2.5, 4.3], [7, 4.5, 2.6])),
        "alpha": float(np.interp(magnitude, [1.5, 3.5, 5], [1, 0.7, 0.3])),
    }


def _document_markers(
    ax: Axes, points: np.ndarray, labels: Iterable[Any] | None
) -> list[tuple[_Points, object]]:
    style = _crowd_style(len(points)) | {"zorder": 3}
    if labels is None:
        return [(_Points(points, marker="D", color=colours(ax).document, **style), "documents")]
    # A document with several labels takes the colour of its first.
    firsts = [
        next(iter(label), None) if isinstance(label, tuple) else label
        for label in checked_labels(labels, len(points))
    ]
    codes, classes = pd.factorize(pd.Series(firsts, dtype=object), sort=True)
    sizes = np.bincount(codes[codes >= 0], minlength=len(classes))
    shown = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_CLASSES])
    entries: list[tuple[_Points, object]] = []
    for number, code in enumerate(shown):
        colour, marker = class_style(ax, number)
        line = _Points(points[codes == code], marker=marker, color=colour, **style)
        entries.append((line, classes[code]))
    if (rest := ~np.isin(codes, shown)).any():
        line = _Points(points[rest], marker="d", color=colours(ax).muted, **style | {"zorder": 2.5})
        entries.append((line, "no label" if len(shown) == len(classes) else "others"))
    return entries


def _mark_origin(ax: Axes, query_point: np.ndarray | None) -> None:
    tones = colours(ax)
    for draw_line in (ax.axhline, ax.axvline):
        draw_line(0, color=tones.muted, linewidth=0.7, alpha=0.5, zorder=1)
    if query_point is not None:
        # Similarity is a matter of direction from the origin.
        ax.plot(*np.array([[0, 0], query_point]).T, color=tones.query, lw=1, ls="--", zorder=4)
    ax.update_datalim([(0, 0)])
    ax.margins(0.09)
    ax.autoscale_view()


def _legend(ax: Axes, entries: list[tuple[_Points, object]], beside: bool) -> None:
    if not entries:
        return
    keys = [
        Line2D([], [], ls="none", marker=line.get_marker(), color=line.get_color(), mew=0, ms=7)
        for line, _ in entries
    ]
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": 3}
    if beside:
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "labelspacing": 0.3}
    legend(ax, keys, [name for _, name in entries], handletextpad=0.1, borderaxespad=0, **place)
