"""The map of terms and documents on two dimensions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.linalg import unit_rows
from lsa_port.matrix.labels import positions_of
from lsa_port.plot.maps.coloring import Coloring, color_points
from lsa_port.plot.maps.key import Entry, MapKey
from lsa_port.plot.maps.markers import Markers
from lsa_port.plot.maps.plane import Plane, chosen_rows
from lsa_port.plot.maps.point_labels import LabelGroup
from lsa_port.plot.style import axes_or_new, colours, figure_name, frame
from lsa_port.space import LSASpace


class Map(Plane):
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
        super().__init__(ax)
        self.query: np.ndarray | None = None
        self._space, self._dims, self._unit_length = space, list(dims), unit_length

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
        self._clear_marks()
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
                self._ring(points, colour)
                if self._ax.axison:
                    self._name(kind, points, names, colour)

    def _place_of(self, query: str) -> np.ndarray | None:
        understood = self._space.read_query(query)
        if understood.reason:
            warn(f"The query is not on the map. {understood.reason}")
            return None
        weights = understood.weights[None]
        weights = unit_rows(weights) if self._space.recipe.unit_length else weights
        return self._shown(weights @ self._space.projection[understood.rows])[0]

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
    terms: bool | Iterable[str] = True,
    docs: bool | Iterable[str] = True,
    labels: Iterable[Any] | None = None,
    unlabelled: str = "no label",
    unit_length: bool = False,
    most_names: int = 50,
    bare: bool = False,
) -> Map:
    """Draw terms and documents on two dimensions of a space.

    Terms are blue dots at UΣ, documents red diamonds at VΣ, and a query is a green triangle. Both
    axes have the same scale, so angles are true. Names never overlap, go to the points furthest
    out, and are chosen again on zooming.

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
        Whether to draw the terms, or a list of those to draw.
    docs
        Whether to draw the documents, or a list of those to draw.
    labels
        One for each document of the space, to colour it by. An ordered Categorical, floats and
        dates get colours in order. Of other labels, the 25 most frequent get a colour each.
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
    term_rows = chosen_rows(terms, space.terms, "term")
    doc_rows = chosen_rows(docs, space.docs, "document")
    is_coloured = labels is not None and len(doc_rows) > 0
    scale, entries, groups = 0.75 if bare else 1, [], drawn.names.others
    if len(term_rows):
        drawn.terms = space.term_coordinates(unit_length, dims).iloc[term_rows]
        points = drawn.terms.to_numpy()
        # Beside coloured classes, blue terms would pass for one more class.
        entries.append(Entry("terms", "o", tones.muted if is_coloured else tones.term))
        ax.add_artist(Markers(points, Coloring.uniform(len(points), entries[0]), 2, scale))
        drawn._include(points)
        lengths = space.term_coordinates(dims=dims).to_numpy()[term_rows] if unit_length else points
        ink = tones.ink if is_coloured or len(points) > most_names else tones.term
        groups.append(LabelGroup("term", points, drawn.terms.index, _reach(lengths), ink))
    if len(doc_rows):
        coloring = Coloring.uniform(len(space.docs), Entry("documents", "D", tones.document))
        if labels is not None:
            most = len(tones.classes)
            coloring = color_points(labels, space.docs, tones, most=most, unlabelled=unlabelled)
        entries += coloring.entries
        drawn._add_documents(space.doc_coordinates(unit_length, dims), coloring, doc_rows, scale)
        points = drawn.docs.to_numpy()
        ink = tones.ink if is_coloured or len(points) > most_names else tones.document
        if len(points) <= most_names or not len(term_rows):
            # Names would cover the colours, which say more.
            names, reach = drawn.docs.index, _reach(points)
            groups.append(LabelGroup("document", points, names, reach, ink, is_coloured))

    drawn.names.most = most_names
    drawn.mark(query)
    for draw_line in (ax.axhline, ax.axvline):
        draw_line(0, color=tones.muted, linewidth=0.7, alpha=0.5, zorder=1)
    drawn._include(np.zeros((1, 2)))
    drawn._use_equal_scales()
    if bare:
        ax.set_axis_off()
        return drawn
    frame(ax, *(f"Dimension {dimension % space.k + 1}" for dimension in dims))
    ax.locator_params(nbins=6)
    if entries:
        drawn.key = MapKey(entries, tones.ink, beside=is_coloured)
        ax.add_artist(drawn.key)
    return drawn


def _reach(points: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", points, points)
