"""The two maps: documents on a layout, and terms and documents on two dimensions of a space."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lsa_port.core.checks import refusal
from lsa_port.core.errors import LsaError, Setting, unknown_name, warn
from lsa_port.linalg import unit_rows
from lsa_port.matrix.labels import positions_of
from lsa_port.plot.map_labels import LabelGroup, MapKey, PointLabels, RegionNames
from lsa_port.plot.map_points import GREY, Coloring, Entry, Markers, color_points, match_labels
from lsa_port.plot.map_regions import is_in_region
from lsa_port.plot.style import SAFE_COLOURS, axes_or_new, colours, figure_name, frame
from lsa_port.space import LSASpace
from lsa_port.table.rows import is_mask, match_rows, resolve_rows

_CAPTION = "Close points are alike. Gaps between islands mean little."
_MAX_NAMED_DOCUMENTS = 30
# A map of few points has a wider margin, since their names need room.
_MARGIN = 0.08
_MARGIN_OF_CROWD = 0.03
_CROWD = 500


class Plane:
    """What the maps have in common: points on equal scales, of which some can be picked out."""

    def __init__(self, ax: Axes) -> None:
        self.terms = self.docs = pd.DataFrame(np.empty((0, 2)))
        self.names = PointLabels()
        self.key: MapKey | None = None
        self._ax = ax
        self._marks: list[Line2D] = []
        self._documents: Markers | None = None
        # The index of all the documents, and the positions in it of those that are drawn.
        self._index = self.docs.index
        self._rows = np.empty(0, np.intp)
        # The view holds these corners, of so many points.
        self._corners = np.empty((0, 2))
        self._count = 0
        ax.add_artist(self.names)

    @property
    def overlay(self) -> list[Artist]:
        """All that `mark` changes, in the order of drawing."""
        return sorted([*self._marks, self.names], key=Artist.get_zorder)

    def highlight(self, docs: Iterable[Hashable] | None) -> None:
        """Fade all documents but these.

        Parameters
        ----------
        docs
            Their labels in the index of ``docs``, or a Series of booleans. Those that are not on
            the map are passed over. ``None`` fades nothing.
        """
        if self._documents is not None:
            self._documents.highlighted = None if docs is None else self._is_among(docs)
            self._documents.stale = True

    def limits(self, view: np.ndarray | None = None) -> np.ndarray:
        """The limits that fill the Axes at equal scales.

        Parameters
        ----------
        view
            ``[[left, right], [bottom, top]]``, which must be visible. By default, all the points.

        Returns
        -------
        numpy.ndarray
            The view, widened in one direction.
        """
        if view is None:
            points = np.vstack([self._corners, *(line.get_xydata() for line in self._marks)])
            if not len(points):
                points = np.zeros((1, 2))
            view = np.column_stack([points.min(axis=0), points.max(axis=0)])
            margin = _MARGIN_OF_CROWD if self._count > _CROWD else _MARGIN
            view += np.array([-1, 1]) * (margin * np.ptp(view, axis=1).max() or 1)
        size = np.maximum(self._ax.bbox.size, 1)
        half = size * (np.ptp(view, axis=1) / size).max() / 2
        return view.mean(axis=1, keepdims=True) + np.outer(half, [-1, 1])

    def _is_among(self, docs: Iterable[Hashable]) -> np.ndarray:
        """A mask of the documents that are drawn."""
        if is_mask(docs):
            return resolve_rows(docs, self._index, self._index)[self._rows]
        labels = _as_list(docs)
        are_names = bool(labels) and all(isinstance(label, str) for label in labels)
        if (
            are_names
            and len(self._index)
            and self._index.inferred_type in ("integer", "datetime64")
        ):
            raise LsaError(
                "This map knows its documents by the index of its layout, and not by name. Give "
                "labels of that index, or draw study.with_document_names().layout().",
                setting="docs",
            )
        return self.docs.index.isin(labels)

    def _include(self, points: np.ndarray) -> None:
        points = points[np.isfinite(points).all(axis=1)]
        if len(points):
            self._count += len(points)
            self._corners = np.vstack([self._corners, points.min(axis=0), points.max(axis=0)])

    def _add_documents(
        self, places: pd.DataFrame, coloring: Coloring, rows: np.ndarray, scale: float = 1
    ) -> None:
        """Draw these rows. The colours and the view stay as they are for all."""
        self._include(places.to_numpy())
        self._index, self._rows = places.index, rows
        self.docs = places.iloc[rows]
        coloring = coloring._replace(codes=coloring.codes[rows])
        self._documents = Markers(self.docs.to_numpy(), coloring, zorder=3, scale=scale)
        self._ax.add_line(self._documents)

    def _use_equal_scales(self) -> None:
        self._ax.update_datalim(self.limits().T)
        self._ax.margins(0)
        self._ax.autoscale_view()
        self._ax.set_aspect("equal")

    def _clear_marks(self) -> None:
        for line in self._marks:
            line.remove()
        self._marks, self.names.first = [], []

    def _ring(self, points: np.ndarray, colour: str) -> None:
        ring = {"marker": "o", "ms": 10, "mfc": "none", "mec": colour, "mew": 1.3}
        self._marks += self._ax.plot(*points.T, ls="none", zorder=4.5, **ring)  # type: ignore[arg-type]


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
    scattered : list
        The categories that have no region to bear their name, the largest first.
    key : matplotlib.artist.Artist or None
        The legend.
    """

    def __init__(self, ax: Axes) -> None:
        super().__init__(ax)
        self.scattered: list[Hashable] = []
        self.colors: dict[Hashable, str] = {}
        self.regions: RegionNames | None = None

    def mark(self, docs: Iterable[Hashable] = ()) -> None:
        """Ring some documents, in place of earlier marks.

        Parameters
        ----------
        docs
            As for `highlight`.
        """
        self._clear_marks()
        is_marked = self._is_among(docs)
        if is_marked.any():
            self._ring(self.docs.to_numpy()[is_marked], colours(self._ax).ink)

    def _name_categories(self, places: pd.DataFrame, coloring: Coloring) -> None:
        """Name each category that is drawn: on its region, or in the legend if it has none."""
        assert self._documents is not None
        tones = colours(self._ax)
        # All the points decide, since any category would fill a map of its own points alone.
        in_region = is_in_region(places.to_numpy(), coloring.codes)[self._rows]
        self.regions = RegionNames(self._documents, in_region, tones.ink)
        self._ax.add_artist(self.regions)
        codes = self._documents.coloring.codes
        unnamed = codes[~np.isin(codes, [GREY, *np.unique(codes[in_region])])]
        scattered = pd.Series(unnamed).value_counts().index
        self.scattered = [coloring.values[code] for code in scattered]
        if self.scattered:
            entries = [coloring.entries[code] for code in scattered[: len(tones.classes)]]
            self.key = MapKey(entries, tones.ink, beside=True, title="Scattered")
            self._ax.add_artist(self.key)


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
        self, query: str | None = None, terms: Iterable[str] = (), docs: Iterable[Hashable] = ()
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
            The documents to ring: their names, or an Index of labels in ``space.row_index``.
        """
        space, tones = self._space, colours(self._ax)
        self._clear_marks()
        self.query = None if query is None else self._place_of(query)
        if self.query is not None:
            self._draw_query(self.query, f"“{figure_name(query, 26)}”")
        self._mark_points("term", _as_list(terms), space.terms, space.tk, tones.term)
        chosen = _as_list(resolve_rows(docs, space.docs, space.row_index))
        self._mark_points("document", chosen, space.docs, space.dk, tones.ink)

    def _is_among(self, docs: Iterable[Hashable]) -> np.ndarray:
        space = self._space
        chosen = resolve_rows(docs, space.docs, space.row_index)
        if chosen is not docs:
            docs = space.docs[chosen]
        return super()._is_among(docs)

    def _draw_query(self, point: np.ndarray, name: str) -> None:
        tones = colours(self._ax)
        # The line shows the direction from the origin, which is what similarity goes by.
        self._draw(np.array([[0, 0], point]), color=tones.query, lw=1, ls="--", zorder=4)
        rim = {"mec": self._ax.get_facecolor(), "mew": 1.2}
        self._draw(point[None], color=tones.query, marker="^", ms=13, zorder=6, **rim)
        self._name("query", point[None], [name], tones.query if self._ax.axison else tones.ink)

    def _mark_points(
        self, kind: str, chosen: list[Any], names: pd.Index, factor: pd.DataFrame, colour: str
    ) -> None:
        if not chosen:
            return
        rows = positions_of(chosen, names, kind)
        points = self._project(factor.to_numpy()[rows] * self._space.sk)
        self._ring(points, colour)
        if self._ax.axison:
            self._name(kind, points, list(names[rows]), colour)

    def _place_of(self, query: str) -> np.ndarray | None:
        parsed = self._space.read_query(query)
        if parsed.reason:
            warn(f"The query is not on the map. {parsed.reason}")
            return None
        weights = parsed.weights[None]
        if self._space.recipe.unit_length:
            weights = unit_rows(weights)
        return self._project(weights @ self._space.projection[parsed.rows])[0]

    def _project(self, rows: np.ndarray) -> np.ndarray:
        return (unit_rows(rows) if self._unit_length else rows)[:, self._dims]

    def _draw(self, points: np.ndarray, **style: Any) -> None:
        self._marks += self._ax.plot(*points.T, **style)

    def _name(self, kind: str, points: np.ndarray, names: list[str], colour: str) -> None:
        self.names.first.append(LabelGroup(kind, points, names, -np.arange(len(names)), colour))


def document_map(
    layout: pd.DataFrame,
    ax: Axes | None = None,
    *,
    colors: Iterable[Any] | None = None,
    names: bool = True,
    docs: bool | Iterable[Hashable] = True,
    highlight: Iterable[Hashable] | None = None,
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
        A value for each document. A Series is matched to the layout by its index, or refused.
        Categories get one of 25 colours, and "other", "no answer" and missing values are grey. An
        ordered Categorical, floats and dates get colours in order, and a legend.
    names
        Whether categories are named where they gather, rather than in a legend. One whose points
        are scattered goes into a legend all the same. Names never overlap; one that finds no room
        appears on zooming in. A legend lists the 25 largest.
    docs
        The documents to draw, by their labels in the layout's index or by a mask. They have the
        colours and the view that they have among all.
    highlight
        Documents that stand out while the others fade, as for `DocumentMap.highlight`.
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
    places = _check_layout(layout)
    ax = axes_or_new(ax)
    tones, drawn = colours(ax), DocumentMap(ax)
    coloring = Coloring.uniform(len(places), Entry("documents", "o", tones.term))
    if colors is not None:
        if isinstance(colors, pd.Series):
            colors = colors.iloc[match_rows(colors.index, places.index, "the colors")]
        most = None if names else len(tones.classes)
        coloring = color_points(colors, len(places), tones, most=most, unlabelled=unlabelled)
        drawn.colors = coloring.colors
    is_named = names and not coloring.is_ordered
    if is_named or coloring.is_ordered or len(coloring.entries) <= SAFE_COLOURS:
        # Only a long legend needs shapes to tell the categories apart.
        coloring = coloring._replace(entries=[e._replace(marker="o") for e in coloring.entries])
    is_placed = np.isfinite(places.to_numpy()).all(axis=1)
    rows = _layout_rows_to_draw(docs, places.index)
    drawn._add_documents(places, coloring, rows[is_placed[rows]])

    if colors is not None and is_named:
        drawn._name_categories(places, coloring)
    elif colors is not None:
        title = getattr(colors, "name", None)
        drawn.key = MapKey(coloring.entries, tones.ink, beside=True, title=title)
        ax.add_artist(drawn.key)
    if drawn.regions is None:
        points, equal = drawn.docs.to_numpy(), np.zeros(len(drawn.docs))
        drawn.names.others.append(
            LabelGroup("document", points, drawn.docs.index, equal, tones.ink, waits_for_room=True)
        )
        drawn.names.most = _MAX_NAMED_DOCUMENTS
    drawn.highlight(highlight)
    drawn._use_equal_scales()
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    if caption:
        ax.set_xlabel(_CAPTION, color=tones.muted, fontsize="small", loc="left")
    return drawn


def space_map(
    space: LSASpace,
    ax: Axes | None = None,
    query: str | None = None,
    *,
    dims: tuple[int, int] = (0, 1),
    terms: bool | Iterable[str] = True,
    docs: bool | Iterable[Hashable] = True,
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
        One for each document of the space, to colour it by. A Series is matched by the space's
        ``row_index`` or by the documents' names, or refused. An ordered Categorical, floats and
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
        raise refusal("dims", dims, "a pair of dimensions such as (0, 1)")
    ax = axes_or_new(ax)
    tones, drawn = colours(ax), Map(space, ax, dims, unit_length)
    term_rows = _rows_to_draw(terms, space.terms, "term")
    doc_rows = _rows_to_draw(docs, space.docs, "document", space.row_index)
    is_coloured = labels is not None and len(doc_rows) > 0
    scale = 0.75 if bare else 1
    entries, groups = [], drawn.names.others
    if len(term_rows):
        drawn.terms = space.term_coordinates(unit_length, dims).iloc[term_rows]
        points = drawn.terms.to_numpy()
        # Beside coloured classes, blue terms would pass for one more class.
        entries.append(Entry("terms", "o", tones.muted if is_coloured else tones.term))
        ax.add_artist(Markers(points, Coloring.uniform(len(points), entries[0]), 2, scale))
        drawn._include(points)
        lengths = space.term_coordinates(dims=dims).to_numpy()[term_rows] if unit_length else points
        ink = tones.ink if is_coloured or len(points) > most_names else tones.term
        groups.append(LabelGroup("term", points, drawn.terms.index, _squared_lengths(lengths), ink))
    if len(doc_rows):
        coloring = Coloring.uniform(len(space.docs), Entry("documents", "D", tones.document))
        if labels is not None:
            labels = match_labels(labels, space.docs, space.row_index)
            most = len(tones.classes)
            coloring = color_points(
                labels, len(space.docs), tones, most=most, unlabelled=unlabelled
            )
        entries += coloring.entries
        places = space.doc_coordinates(unit_length, dims).set_axis(space.docs)
        drawn._add_documents(places, coloring, doc_rows, scale)
        points = drawn.docs.to_numpy()
        ink = tones.ink if is_coloured or len(points) > most_names else tones.document
        if len(points) <= most_names or not len(term_rows):
            # Names would cover the colours, which say more, so they then wait for room.
            names, reach = drawn.docs.index, _squared_lengths(points)
            groups.append(LabelGroup("document", points, names, reach, ink, is_coloured))

    drawn.names.most = most_names
    drawn.mark(query)
    for draw_line in (ax.axhline, ax.axvline):
        draw_line(0, color=tones.muted, linewidth=0.7, alpha=0.5, zorder=1)
    widen_view(drawn, np.zeros((1, 2)))
    if bare:
        ax.set_axis_off()
        return drawn
    frame(ax, *(f"Dimension {dimension % space.k + 1}" for dimension in dims))
    ax.locator_params(nbins=6)
    if entries:
        drawn.key = MapKey(entries, tones.ink, beside=is_coloured)
        ax.add_artist(drawn.key)
    return drawn


def widen_view(drawn: Plane, points: np.ndarray) -> None:
    """Make the view also hold these places, where no document need be."""
    drawn._include(points)
    drawn._use_equal_scales()


def _check_layout(layout: pd.DataFrame) -> pd.DataFrame:
    if isinstance(layout, pd.DataFrame):
        places = layout[["x", "y"]] if {"x", "y"} <= {*layout.columns} else layout
        if places.shape[1] == 2 and all(map(pd.api.types.is_numeric_dtype, places.dtypes)):
            return places.astype(float)
    raise LsaError(
        Setting("layout"), " is a DataFrame with the numbers x and y, as from study.layout()."
    )


def _rows_to_draw(
    choice: Any, names: pd.Index, kind: str, row_index: pd.Index | None = None
) -> np.ndarray:
    """The positions of all the terms or documents of a space, of none, or of those chosen."""
    if _is_switch(choice):
        return np.arange(len(names) if choice else 0)
    positions = positions_of(resolve_rows(choice, names, row_index), names, kind)
    return np.unique(positions).astype(np.intp)


def _layout_rows_to_draw(choice: Any, index: pd.Index) -> np.ndarray:
    """As `_rows_to_draw`, but where the index has other labels than names, no number is a position.

    A label that repeats stands for all its rows.
    """
    if not _is_switch(choice) and not (index.inferred_type == "string" and index.is_unique):
        choice = choice if isinstance(choice, pd.Series) else _as_list(choice)
        if pd.api.types.infer_dtype(choice) != "boolean":
            labels = pd.Series(choice, dtype=object)
            unknown = labels[~labels.isin(index)]
            if len(unknown):
                raise unknown_name("document", unknown.iloc[0], map(str, index))
            return np.flatnonzero(index.isin(labels))
    return _rows_to_draw(choice, index, "document", index)


def _as_list(labels: Any) -> list[Any]:
    return [labels] if isinstance(labels, str) else list(labels)


def _is_switch(choice: Any) -> bool:
    return choice is None or isinstance(choice, bool | np.bool_ | int)


def _squared_lengths(points: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", points, points)
