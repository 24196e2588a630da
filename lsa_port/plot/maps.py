"""The map of terms and documents on two dimensions."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.patches import BoxStyle
from matplotlib.transforms import Affine2D
from scipy.ndimage import gaussian_filter

from lsa_port.core.errors import LsaError, Setting, warn
from lsa_port.linalg import unit_rows
from lsa_port.matrix.labels import positions_of
from lsa_port.plot.map_labels import (
    Entry,
    LabelGroup,
    Lettering,
    MapKey,
    Placed,
    draw_leader_line,
    name_at,
    overlap_table,
    points,
)
from lsa_port.plot.map_points import GREY, Coloring, Markers, Plane, chosen_rows, color_points
from lsa_port.plot.style import SAFE_COLOURS, axes_or_new, colours, figure_name, frame
from lsa_port.space import LSASpace

# GATHERED from plot.maps.region_names: Each category's name where its points are densest, placed
# anew at each draw.


_CELLS = 48
_LINE_LENGTH = 17
_LONGEST = 42
# Names may cover this share of the map. Those of smaller categories appear on zooming in.
_MOST_COVERED = 0.3
_MOST_HIDDEN = 0.4
_LEAST_SHARE = 0.05
_SAMPLE = 40
_ROUNDED = BoxStyle.Round(pad=0, rounding_size=3)
_STEPS = np.mgrid[-10:11, -8:9].reshape(2, -1).T / 2
# In line heights from the densest point, the nearest first.
_OFFSETS = _STEPS[np.argsort(np.hypot(*_STEPS.T), kind="stable")]


class RegionNames(Artist):
    """Names never overlap: one whose place is taken moves aside, on a line if need be."""

    zorder = 4

    def __init__(self, markers: Markers, ink: str) -> None:
        super().__init__()
        self.placed: list[Placed] = []
        self._markers, self._ink = markers, ink
        self._lines = [_wrapped(name) for name in markers.coloring.values]
        self._letterings = Lettering(), Lettering("x-small")
        self.set_in_layout(False)

    def named_at(self, pixel: np.ndarray) -> Hashable | None:
        """The category whose name the last draw put over this pixel."""
        placed = name_at(self.placed, pixel)
        return None if placed is None else placed.name

    def draw(self, renderer: RendererBase) -> None:
        self.placed = []
        if self.axes is None or not self.get_visible():
            return
        area, pixel = np.array(self.axes.bbox.extents), points(renderer)
        regions = self._regions(area)
        room = _MOST_COVERED * np.prod(area[2:] - area[:2])
        for lettering in self._letterings:
            sizes = {code: self._size(renderer, lettering, code) for code in regions}
            if sum(map(np.prod, sizes.values())) < room / 2:
                break
        taken, height = np.empty((0, 4)), lettering.height(renderer)
        placed = {}
        for code, region in regions.items():
            size, centre = sizes[code], region[0]
            corners = centre + _OFFSETS * height - size / 2
            corners = np.clip(corners, area[:2] + pixel, area[2:] - size - pixel)
            boxes = np.hstack([corners, corners + size])
            free = ~overlap_table(boxes, taken).any(axis=1)
            if free.any() and np.prod(size) < room:
                # A small island would vanish under its name, which then goes beside it.
                spares = overlap_table(boxes, np.tile(region, 2)).mean(axis=1) <= _MOST_HIDDEN
                placed[code] = box = boxes[(free * (1 + spares)).argmax()]
                taken = np.vstack([taken, box + pixel * np.array([-1.5, -1.5, 1.5, 1.5])])
                room -= np.prod(size)
                if not ((box[:2] <= centre) & (centre <= box[2:])).all():
                    draw_leader_line(renderer, centre, box, self._ink)
        for code, box in placed.items():
            self.placed.append(Placed("category", self._markers.coloring.values[code], box))
            self._draw_name(renderer, lettering, code, box)
        self.stale = False

    def _regions(self, area: np.ndarray) -> dict[int, np.ndarray]:
        """For each category in view, the largest first, a sample of its points, densest first."""
        assert self.axes is not None
        pixels = self.axes.transData.transform(self._markers.points)
        codes, highlighted = self._markers.coloring.codes, self._markers.highlighted
        counts = (codes != GREY) & (pixels > area[:2]).all(1) & (pixels < area[2:]).all(1)
        if highlighted is not None:
            counts &= highlighted
        pixels, codes = pixels[counts], codes[counts]
        if not len(codes):
            return {}
        across, up = ((pixels - area[:2]) * _CELLS / (area[2:] - area[:2]).max()).astype(int).T
        shape = codes.max() + 1, _CELLS + 1, _CELLS + 1
        cells = np.ravel_multi_index((codes, across, up), shape)
        grids = np.bincount(cells, minlength=np.prod(shape)).reshape(shape).astype(np.float32)
        density = gaussian_filter(grids, (0, 1.3, 1.3), mode="constant")
        # Times its share of the place, so that a name does not settle on a crowd of others.
        scores = density.flat[cells] ** 2 / density.sum(axis=0)[across, up]
        sizes = np.bincount(codes)
        # A few strays of a category that lies elsewhere are no region.
        wholes = np.bincount(self._markers.coloring.codes + 1)[1 : len(sizes) + 1]
        sizes[sizes < _LEAST_SHARE * np.minimum(wholes, len(codes))] = 0
        largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        ranked = np.argsort(-scores, kind="stable")
        members = {int(code): ranked[codes[ranked] == code] for code in largest}
        return {code: pixels[rows[:: 1 + len(rows) // _SAMPLE]] for code, rows in members.items()}

    def _size(self, renderer: RendererBase, lettering: Lettering, code: int) -> np.ndarray:
        lines, pixel = self._lines[code], points(renderer)
        width = max(lettering.width(renderer, line) for line in lines)
        return np.array([width + 5 * pixel, len(lines) * lettering.height(renderer) + pixel])

    def _draw_name(
        self, renderer: RendererBase, lettering: Lettering, code: int, box: np.ndarray
    ) -> None:
        assert self.axes is not None
        pixel, height = points(renderer), lettering.height(renderer)
        context = renderer.new_gc()
        context.set_linewidth(1.1)
        context.set_foreground(self._markers.coloring.entries[code].colour)
        outline = _ROUNDED(box[0], box[1], box[2] - box[0], box[3] - box[1], pixel)
        renderer.draw_path(context, outline, Affine2D(), to_rgba(self.axes.get_facecolor(), 0.82))
        context.restore()
        for number, line in enumerate(self._lines[code], 1):
            left = (box[0] + box[2] - lettering.width(renderer, line)) / 2
            corner = np.array([left, box[3] - number * height - pixel / 2])
            lettering.draw(renderer, line, corner, self._ink)


def _wrapped(category: object) -> list[str]:
    """A long name on two lines, as even as its spaces allow, and cut between words."""
    name = figure_name(category, _LONGEST)
    if name.endswith("…") and (space := name.rfind(" ")) > _LONGEST // 2:
        name = name[:space].rstrip(",") + "…"
    spaces = [at for at, letter in enumerate(name) if letter == " "]
    if len(name) <= _LINE_LENGTH or not spaces:
        return [name]
    cut = min(spaces, key=lambda at: abs(2 * at - len(name)))
    return [name[:cut], name[cut + 1 :]]


# GATHERED from plot.maps.documents: The map of documents on which neighbours in the space are
# neighbours on the page.


_CAPTION = "Close points are alike. Distances between islands mean little."
_MOST_NAMED_DOCUMENTS = 30


class DocumentMap(Plane):
    """What `document_map` drew, on which documents can be marked or highlighted.

    Parameters
    ----------
    ax
        The Axes that it is drawn on.

    Attributes
    ----------
    docs : pandas.DataFrame
        The coordinates of the points.
    colors : dict
        The colour of each category, or of each step of values that have an order.
    regions : matplotlib.artist.Artist or None
        The categories' names. Its ``named_at(pixel)`` gives the category under the pointer.
    key : matplotlib.artist.Artist or None
        The legend.
    """

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self.colors: dict[Hashable, str] = {}
        self.regions: RegionNames | None = None

    def mark(self, docs: Iterable[str] = ()) -> None:
        """Ring some documents, in place of earlier marks.

        Parameters
        ----------
        docs
            Their names; those that are not on the map are passed over.
        """
        self._clear_marks()
        if names := [docs] if isinstance(docs, str) else list(docs):
            self._ring(self.docs.to_numpy()[self.docs.index.isin(names)], colours(self._ax).ink)


def document_map(
    layout: pd.DataFrame,
    ax: Axes | None = None,
    *,
    colors: Iterable[Any] | None = None,
    names: bool = True,
    docs: bool | Iterable[str] = True,
    highlight: Iterable[str] | None = None,
    unlabelled: str = "no label",
    caption: bool = True,
) -> DocumentMap:
    """Draw a layout of documents on equal scales, with each category's name on its region.

    Parameters
    ----------
    layout
        Document → x, y, as from `Study.layout`. A document without a place is left out.
    ax
        Where to draw. By default, in a new pyplot figure.
    colors
        A value for each document; a Series is matched by name. Categories get one of 25 colours,
        and "other" and missing values are grey. An ordered Categorical, floats and dates get
        colours in order, and a legend.
    names
        Whether categories are named where they are densest, rather than in a legend. Names never
        overlap; one that finds no room appears on zooming in. A legend lists the 25 largest.
    docs
        The documents to draw, with the colours and the view that they have among all.
    highlight
        Documents that stand out, while the others fade.
    unlabelled
        What the legend calls the documents without a value.
    caption
        Whether to say below the map that distances between islands mean little.

    Returns
    -------
    DocumentMap
        The points and their colours, with `DocumentMap.mark` and `DocumentMap.highlight`.

    Examples
    --------
    >>> import pandas as pd
    >>> layout = pd.DataFrame({"x": [0, 1, 9], "y": [0, 1, 5]}, ["d1", "d2", "d3"])
    >>> lp.plot.document_map(layout, colors=["food", "food", "room"]).colors
    {'food': '#e69f00', 'room': '#56b4e9'}
    """
    places = _checked_places(layout)
    ax = axes_or_new(ax)
    tones, drawn = colours(ax), DocumentMap(ax)
    coloring = Coloring.uniform(len(places), Entry("documents", "o", tones.term))
    if colors is not None:
        most = None if names else len(tones.classes)
        coloring = color_points(colors, places.index, tones, most=most, unlabelled=unlabelled)
        drawn.colors = {
            value: coloring.entries[at].colour for at, value in enumerate(coloring.values)
        }
    is_named = names and not coloring.is_ordered
    if is_named or coloring.is_ordered or len(coloring.entries) <= SAFE_COLOURS:
        # Only a long legend needs shapes to tell the categories apart.
        coloring = coloring._replace(entries=[e._replace(marker="o") for e in coloring.entries])
    is_placed = np.isfinite(places.to_numpy()).all(axis=1)
    rows = chosen_rows(docs, places.index, "document")
    drawn._add_documents(places, coloring, rows[is_placed[rows]])
    assert drawn._documents is not None

    if colors is not None and is_named:
        ax.add_artist(regions := RegionNames(drawn._documents, tones.ink))
        drawn.regions = regions
    elif colors is not None:
        title = getattr(colors, "name", None)
        ax.add_artist(key := MapKey(coloring.entries, tones.ink, beside=True, title=title))
        drawn.key = key
    if drawn.regions is None:
        points, equal = drawn.docs.to_numpy(), np.zeros(len(drawn.docs))
        drawn.names.others = [
            LabelGroup("document", points, drawn.docs.index, equal, tones.ink, True)
        ]
        drawn.names.most = _MOST_NAMED_DOCUMENTS
    drawn.highlight(highlight)
    drawn._use_equal_scales()
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if caption:
        ax.set_xlabel(_CAPTION, color=tones.muted, fontsize="small", loc="left")
    return drawn


def _checked_places(layout: pd.DataFrame) -> pd.DataFrame:
    if isinstance(layout, pd.DataFrame):
        places = layout[["x", "y"]] if {"x", "y"} <= {*layout.columns} else layout
        if places.shape[1] == 2 and all(map(pd.api.types.is_numeric_dtype, places.dtypes)):
            return places.astype(float)
    raise LsaError(
        Setting("layout"), " is a DataFrame with the numbers x and y, as from study.layout()."
    )


# GATHERED from plot.maps.space: The map of terms and documents on two dimensions.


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
