"""The map of terms and documents on two dimensions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.linalg import unit_rows
from lsa_port.matrix.labels import positions_of
from lsa_port.plot.map_key import MapKey
from lsa_port.plot.markers import Markers, marker_style
from lsa_port.plot.point_labels import LabelGroup, PointLabels
from lsa_port.plot.style import axes_or_new, class_style, colours, figure_name, frame
from lsa_port.space import LSASpace
from lsa_port.text.corpus import checked_labels

_MOST_CLASSES = 24


class Map:
    """What `space_map` drew, on which other points can be marked.

    Parameters
    ----------
    space
        The space that is shown.
    ax
        The Axes that it is drawn on.
    dims
        The two dimensions, counted from 0.
    unit_length
        Whether vectors were brought to length 1.

    Attributes
    ----------
    terms, docs : pandas.DataFrame
        The coordinates of the points.
    query : numpy.ndarray or None
        The coordinates of the query.
    names : matplotlib.artist.Artist
        The points' names. Its ``named_at(pixel)`` gives the one under the pointer.
    key : matplotlib.artist.Artist or None
        The legend.
    """

    def __init__(self, space: LSASpace, ax: Axes, dims: tuple[int, int], unit_length: bool) -> None:
        self.terms = self.docs = pd.DataFrame(np.empty((0, 2)))
        self.query: np.ndarray | None = None
        self.names = PointLabels()
        self.key: MapKey | None = None
        self._space, self._ax, self._dims, self._unit_length = space, ax, list(dims), unit_length
        self._marks: list[Line2D] = []

    def mark(
        self, query: str | None = None, terms: Iterable[str] = (), docs: Iterable[str] = ()
    ) -> None:
        """Show a query, and ring and name some points, in place of earlier marks.

        On a bare map, which is taken to be small, only the query is named.

        Parameters
        ----------
        query
            A text to place on the map.
        terms
            The terms to ring.
        docs
            The documents to ring.
        """
        space, tones = self._space, colours(self._ax)
        for line in self._marks:
            line.remove()
        self._marks, self.names.first = [], []
        self.query = None if query is None else self._place_of(query)
        if self.query is not None:
            # Similarity is a matter of direction from the origin.
            self._draw(np.array([[0, 0], self.query]), color=tones.query, lw=1, ls="--", zorder=4)
            rim = {"mec": self._ax.get_facecolor(), "mew": 1.2}
            self._draw(self.query[None], color=tones.query, marker="^", ms=13, zorder=6, **rim)
            self._name(
                "query",
                self.query[None],
                [f"“{figure_name(query, 26)}”"],
                tones.query if self._ax.axison else tones.ink,
            )
        for kind, names, axis, factor, colour in (
            ("term", list(terms), space.terms, space.tk, tones.term),
            ("document", list(docs), space.docs, space.dk, tones.ink),
        ):
            if names:
                points = self._shown(factor.to_numpy()[positions_of(names, axis, kind)] * space.sk)
                ring = {"marker": "o", "ms": 10, "mfc": "none", "mec": colour, "mew": 1.3}
                self._draw(points, ls="none", zorder=4.5, **ring)
                if self._ax.axison:
                    self._name(kind, points, names, colour)

    @property
    def overlay(self) -> list[Artist]:
        """All that `mark` changes, in the order of drawing."""
        return sorted([*self._marks, self.names], key=Artist.get_zorder)

    def _place_of(self, query: str) -> np.ndarray | None:
        understood = self._space.read_query(query)
        if understood.reason:
            warn(f"The query is not on the map. {understood.reason}")
            return None
        weights = understood.weights[None]
        weights = unit_rows(weights) if self._space.recipe.unit_length else weights
        return self._shown(weights @ self._space.tk.to_numpy()[understood.rows])[0]

    def _shown(self, rows: np.ndarray) -> np.ndarray:
        return (unit_rows(rows) if self._unit_length else rows)[:, self._dims]

    def _draw(self, points: np.ndarray, **style: Any) -> None:
        self._marks += self._ax.plot(*points.T, **style)

    def _name(self, kind: str, points: np.ndarray, names: list[str], colour: str) -> None:
        self.names.first.append(LabelGroup(kind, points, names, -np.arange(len(names)), colour))


def space_map(
    space: LSASpace,
    ax: Axes | None = None,
    query: str | None = None,
    *,
    dims: tuple[int, int] = (0, 1),
    terms: bool = True,
    docs: bool = True,
    labels: Iterable[Any] | None = None,
    unlabelled: str = "no label",
    unit_length: bool = False,
    most_names: int = 50,
    bare: bool = False,
) -> Map:
    """Draw terms and documents on two dimensions of a space.

    Terms are blue dots at UΣ, documents red diamonds at VΣ, and a query is a green triangle. Names
    never overlap, go to the points furthest out, and are chosen again on zooming.

    Parameters
    ----------
    space
        A space of at least two dimensions.
    ax
        Where to draw. By default, in a new pyplot figure.
    query
        A text to place on the map.
    dims
        Two dimensions, counted from 0 as the columns of ``space.tk`` are. The axes are titled from
        1.
    terms
        Whether to draw the terms.
    docs
        Whether to draw the documents.
    labels
        One for each document, to colour it by.
    unlabelled
        What the legend calls the documents without a label.
    unit_length
        Whether vectors are brought to length 1, over all dimensions, first.
    most_names
        The most points to name.
    bare
        Whether to leave out the axes and the legend.

    Returns
    -------
    Map
        The coordinates that were drawn, and `Map.mark` to ring points.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> figure = Figure(layout="constrained")
    >>> drawn = lp.plot.space_map(lp.lsa(lp.example("ship"), 2), figure.subplots(), "ship ocean")
    >>> drawn.docs.shape
    (6, 2)
    >>> figure.savefig("map.png")
    """
    if space.k < 2:
        raise LsaError("A map needs two dimensions, and this space has one.")
    if len(dims) != 2:
        raise LsaError(Setting("dims"), f" is a pair of dimensions such as (0, 1), not {dims!r}.")
    ax = axes_or_new(ax)
    tones, drawn = colours(ax), Map(space, ax, dims, unit_length)
    is_coloured = labels is not None and docs and len(space.docs) > 0
    layers: list[Markers] = []
    groups = drawn.names.others
    if terms:
        drawn.terms = space.term_coordinates(unit_length, dims)
        points = drawn.terms.to_numpy()
        # Beside coloured classes, blue terms would pass for one more class.
        colour = tones.muted if is_coloured else tones.term
        style = marker_style(len(points), bare)
        layers.append(Markers("terms", points, marker="o", color=colour, zorder=2, **style))
        reach = _reach(space.term_coordinates(dims=dims).to_numpy() if unit_length else points)
        ink = tones.ink if is_coloured or len(points) > most_names else colour
        groups.append(LabelGroup("term", points, space.terms, reach, ink))
    if docs and len(space.docs):
        drawn.docs = space.doc_coordinates(unit_length, dims)
        points = drawn.docs.to_numpy()
        layers += _documents(ax, points, labels, unlabelled, marker_style(len(points), bare))
        ink = tones.ink if is_coloured or len(points) > most_names else tones.document
        if len(points) <= most_names or not terms:
            groups.append(LabelGroup("document", points, space.docs, _reach(points), ink))

    for layer in layers:
        ax.add_artist(layer)
        ax.update_datalim(layer.corners)
    drawn.names.most = most_names
    ax.add_artist(drawn.names)
    drawn.mark(query)
    _mark_origin(ax)
    if bare:
        ax.set_axis_off()
        return drawn
    frame(ax, *(f"Dimension {dimension % space.k + 1}" for dimension in dims))
    ax.locator_params(nbins=6)
    if layers:
        drawn.key = MapKey([layer.entry for layer in layers], tones.ink, beside=is_coloured)
        ax.add_artist(drawn.key)
    return drawn


def _reach(points: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", points, points)


def _documents(
    ax: Axes,
    points: np.ndarray,
    labels: Iterable[Any] | None,
    unlabelled: str,
    style: dict[str, Any],
) -> list[Markers]:
    tones = colours(ax)
    if labels is None:
        return [Markers("documents", points, marker="D", color=tones.document, zorder=3, **style)]
    # A document with several labels takes the colour of its first.
    firsts = [
        next(iter(label), None) if type(label) is tuple else label
        for label in checked_labels(labels, len(points))
    ]
    codes, classes = pd.factorize(np.array(firsts, dtype=object), sort=True)
    sizes = np.bincount(codes[codes >= 0], minlength=len(classes))
    shown = np.argsort(-sizes, kind="stable")[:_MOST_CLASSES]
    # Colours repeat after a round. The largest classes come first, so they never share one.
    shown = shown[np.lexsort((shown, np.arange(len(shown)) // len(tones.classes)))]
    layers = []
    for number, code in enumerate(shown):
        colour, marker = class_style(ax, number)
        members = points[codes == code]
        layers.append(
            Markers(classes[code], members, marker=marker, color=colour, zorder=3, **style)
        )
    if (rest := ~np.isin(codes, shown)).any():
        name = unlabelled if len(shown) == len(classes) else "others"
        faint = style | {"zorder": 2.5, "alpha": style["alpha"] / 2}
        layers.append(Markers(name, points[rest], marker="d", color=tones.muted, **faint))
    return layers


def _mark_origin(ax: Axes) -> None:
    for draw_line in (ax.axhline, ax.axvline):
        draw_line(0, color=colours(ax).muted, linewidth=0.7, alpha=0.5, zorder=1)
    ax.update_datalim([(0, 0)])
    ax.margins(0.09)
    ax.autoscale_view()
