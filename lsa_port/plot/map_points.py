"""What the maps have in common: points on equal scales, of which some can be picked out."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from pandas.api import types

from lsa_port.core.errors import LsaError
from lsa_port.matrix.labels import positions_of
from lsa_port.plot.map_labels import Entry, MapKey, PointLabels, grid_cells
from lsa_port.plot.map_labels import points as pixels_per_point
from lsa_port.plot.style import Colours, colours, figure_name
from lsa_port.text.corpus import checked_labels

# GATHERED from plot.maps.coloring: Which colour each document gets: one for each category, or a
# ramp for values with an order.


OTHER = "other"
GREY = -1
_MOST_STEPS = 11
_RANGES = 8


class Coloring(NamedTuple):
    """``codes`` gives each point's position in ``values`` and ``entries``, or `GREY`.

    The grey points, if there are any, have the last entry.
    """

    codes: np.ndarray
    values: list[Hashable]
    entries: list[Entry]
    is_ordered: bool = False

    @classmethod
    def uniform(cls, count: int, entry: Entry) -> "Coloring":
        return cls(np.zeros(count, np.intp), [], [entry])


def category_colors(values: Iterable[Any], ax: Axes | None = None) -> dict[Hashable, str]:
    """The colour that the maps give each category, to use the same in a table or another figure.

    Parameters
    ----------
    values
        A category for each document.
    ax
        The Axes whose background the colours are to suit. By default, a light one.

    Returns
    -------
    dict
        Category → colour. "other" is grey.

    Examples
    --------
    >>> lp.plot.category_colors(["food", "room", "food"])["food"]
    '#e69f00'
    """
    tones, column = colours(ax), values if hasattr(values, "dtype") else list(values)
    count = len(column)  # type: ignore[arg-type]
    found = color_points(column, pd.RangeIndex(count), tones, most=None, by_name=False)
    given = (entry.colour for entry in found.entries)
    return {OTHER: tones.faint} | dict(zip(found.values, given, strict=False))


def color_points(
    values: Iterable[Any],
    docs: pd.Index,
    tones: Colours,
    *,
    most: int | None,
    unlabelled: str = "no label",
    by_name: bool = True,
) -> Coloring:
    """Colour by the dtype of ``values``. Categories beyond the ``most`` largest are grey."""
    column = _as_column(values, docs, by_name)
    grey_name = unlabelled
    is_ordered = _is_ordered(column)
    if is_ordered:
        codes, shown = _steps(column)
        ramp = tones.steps if isinstance(column.dtype, pd.CategoricalDtype) else tones.ramp
        styles = [(colour, "D") for colour in ramp(len(shown))]
    else:
        codes, shown, grey_name = _categories(column, most, unlabelled)
        styles = [tones.class_style(number) for number in range(len(shown))]
    entries = [
        Entry(figure_name(name, 32), marker, colour)
        for name, (colour, marker) in zip(shown, styles, strict=True)
    ]
    if (codes == GREY).any() or not entries:
        entries.append(Entry(figure_name(grey_name), "d", tones.faint))
    return Coloring(codes, shown, entries, is_ordered)


def _as_column(values: Any, docs: pd.Index, by_name: bool) -> pd.Series:
    if by_name and isinstance(values, pd.Series) and values.index.is_unique:
        rows = values.index.get_indexer(docs)
        if (rows >= 0).all():
            values = values.iloc[rows]
    is_typed = hasattr(values, "dtype") and values.ndim == 1 and values.dtype != object
    if not is_typed or types.is_string_dtype(values.dtype):
        # A document with several labels takes the colour of its first.
        firsts = [
            next(iter(label), None) if type(label) is tuple else label
            for label in checked_labels(values, len(docs))
        ]
        column = pd.Series(firsts, dtype=object)
        has_order = types.infer_dtype(column) in ("floating", "mixed-integer-float", "datetime")
        return column.infer_objects() if has_order else column
    if len(values) != len(docs):
        raise LsaError(f"There are {len(values):,} labels for {len(docs):,} documents.")
    return pd.Series(values).reset_index(drop=True)


def _is_ordered(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return bool(column.dtype.ordered)
    return types.is_float_dtype(column) or types.is_datetime64_any_dtype(column)


def _categories(
    column: pd.Series, most: int | None, unlabelled: str
) -> tuple[np.ndarray, list[Hashable], str]:
    """Each point's code, the categories that get a colour, and a name for the rest."""
    codes, found = pd.factorize(column, sort=True)
    categories = list(found)
    sizes = np.bincount(codes[codes >= 0], minlength=len(categories))
    ranked = [code for code in np.argsort(-sizes, kind="stable") if categories[code] != OTHER]
    shown = sorted(ranked[:most])
    # The extra place is for the code of a missing value, -1.
    renumbered = np.full(len(categories) + 1, GREY)
    renumbered[shown] = np.arange(len(shown))
    grey_name = OTHER if len(shown) < len(categories) else unlabelled
    return renumbered[codes], [categories[code] for code in shown], grey_name


def _steps(column: pd.Series) -> tuple[np.ndarray, list[Hashable]]:
    """A step for each of a few values; for many, ranges that hold about as many points each."""
    is_time = types.is_datetime64_any_dtype(column)
    if is_time and column.dt.date.nunique() > 2:
        column = column.dt.tz_localize(None).dt.normalize()
    codes, found = pd.factorize(column, sort=True)
    names = _value_names(found)
    if len(found) <= _MOST_STEPS:
        return codes, list(map(names, range(len(found))))
    held = np.cumsum(np.bincount(codes[codes >= 0]))
    starts = [0]
    for left in range(_RANGES, 1, -1):
        # Each range shares out what is left, so that one common value does not use up several.
        before = held[starts[-1] - 1] if starts[-1] else 0
        start = int(np.searchsorted(held, before + (held[-1] - before) / left)) + 1
        if start < len(found):
            starts.append(start)
    ends = [start - 1 for start in [*starts[1:], len(found)]]
    ranges = [dict.fromkeys(map(names, pair)) for pair in zip(starts, ends, strict=True)]
    return np.searchsorted(starts, codes, side="right") - 1, [" to ".join(each) for each in ranges]


def _value_names(values: pd.Index) -> Any:
    """A function from a position in ``values`` to that value as a legend shows it."""
    if isinstance(values, pd.DatetimeIndex):
        form = "%Y-%m-%d" if values.is_normalized else "%m-%d %H:%M"
        return lambda position: values[position].strftime(form)
    if types.is_float_dtype(values):
        return lambda position: _number_name(values[position])
    return lambda position: values[position]


def _number_name(number: float) -> str:
    return f"{number:.0f}" if 1000 <= abs(number) < 1e12 else f"{number:z.4g}"


# GATHERED from plot.maps.markers: The points of a map, which stay readable and quick to draw
# however many there are.


_THINNED_ABOVE = 5000
_FULL_SIZE = 6
_FADED = 0.16
_MOST_RIMMED = 1500
# Colours take turns, so that the last of them does not cover the others.
_TURNS = 6


class Markers(Line2D):
    """Points in their colours. Of a crowd, only those in view that barely overlap are drawn.

    While ``highlighted`` is a mask, those points get a rim, and the others fade.
    """

    def __init__(
        self, points: np.ndarray, coloring: Coloring, zorder: float, scale: float = 1
    ) -> None:
        size, self._opacity = _size_and_opacity(len(points))
        self._size = scale * size
        style = coloring.entries[0]
        super().__init__(*points.T, ls="none", marker=style.marker, color=style.colour)
        self.set(markersize=self._size, zorder=zorder, in_layout=False)
        self.points, self.coloring = points, coloring
        self.highlighted: np.ndarray | None = None
        order = np.arange(len(points))
        is_mixed = len(coloring.entries) > 1
        self._order = np.random.default_rng(0).permutation(order) if is_mixed else order

    def draw(self, renderer: RendererBase) -> None:
        if self.axes is None or not self.get_visible():
            return
        # A crowd thins out on zooming in, so its markers can grow back.
        zoom = max(np.abs(np.divide(self.axes.dataLim.size, self.axes.viewLim.size)).min(), 1)
        growth = max(min(zoom**0.4, _FULL_SIZE / self._size), 1)
        self.set_markersize(size := self._size * growth)
        opacity = min(self._opacity * growth, 1)
        pixels = self.get_transform().transform(self.points)
        left, bottom, right, top = self.axes.bbox.padded(5).extents
        x, y = pixels.T
        in_view = (x > left) & (x < right) & (y > bottom) & (y < top)
        rows = self._order[in_view[self._order]]
        has_rims = False
        if self.highlighted is not None:
            self._draw_rows(renderer, pixels, rows[~self.highlighted[rows]], size, _FADED * opacity)
            rows, opacity = rows[self.highlighted[rows]], 1
            size = max(size, _size_and_opacity(self.highlighted.sum())[0])
            has_rims = len(rows) <= _MOST_RIMMED
        self._draw_rows(renderer, pixels, rows, size, opacity, has_rims)
        self.stale = False

    def _draw_rows(
        self,
        renderer: RendererBase,
        pixels: np.ndarray,
        rows: np.ndarray,
        size: float,
        opacity: float,
        has_rims: bool = False,
    ) -> None:
        assert self.axes is not None
        if len(rows) > _THINNED_ABOVE:
            cells = grid_cells(pixels[:, 0][rows], pixels[:, 1][rows], 0.75 * size)
            last_in_cell = np.full(cells.max() + 1, -1)
            last_in_cell[cells] = np.arange(len(rows))
            rows = rows[np.sort(last_in_cell[last_in_cell >= 0])]
        codes, entries = self.coloring.codes, self.coloring.entries
        is_grey = codes[rows] == GREY
        turns = _TURNS if len(entries) > 1 else 1
        context = renderer.new_gc()
        context.set_linewidth(0.5 * has_rims)
        context.set_foreground(colours(self.axes).ink)  # type: ignore[arg-type]
        context.set_clip_rectangle(self.axes.bbox)
        scale = Affine2D().scale(size * pixels_per_point(renderer))
        markers = {name: MarkerStyle(name) for name in {entry.marker for entry in entries}}
        for turn in (rows[is_grey], *np.array_split(rows[~is_grey], turns)):
            for code in np.unique(codes[turn]):
                marker, colour = markers[entries[code].marker], entries[code].colour
                renderer.draw_markers(
                    context,
                    marker.get_path(),
                    marker.get_transform() + scale,
                    Path(pixels[turn[codes[turn] == code]]),
                    Affine2D(),
                    to_rgba(colour, opacity),
                )
        context.restore()


def _size_and_opacity(count: int) -> tuple[float, float]:
    """Markers shrink and fade as they get more."""
    magnitude = np.log10(max(count, 1))
    size = np.interp(magnitude, [1.3, 2.5, 4.3], [7, 4.5, 2.6])
    return float(size), float(np.interp(magnitude, [1.5, 3.5, 5], [1, 0.8, 0.5]))


# GATHERED from plot.maps.plane: What the maps have in common: points on equal scales, of which
# some can be picked out.


# Few points have names, which need room.
_MARGIN, _MARGIN_OF_CROWD, _CROWD = 0.08, 0.03, 500


class Plane:
    def __init__(self, ax: Axes) -> None:
        self.terms = self.docs = pd.DataFrame(np.empty((0, 2)))
        self.names = PointLabels()
        self.key: MapKey | None = None
        self._ax = ax
        self._marks: list[Line2D] = []
        self._documents: Markers | None = None
        self._corners, self._count = np.empty((0, 2)), 0
        ax.add_artist(self.names)

    @property
    def overlay(self) -> list[Artist]:
        """All that `mark` changes, in the order of drawing."""
        return sorted([*self._marks, self.names], key=Artist.get_zorder)

    def highlight(self, docs: Iterable[str] | None) -> None:
        """Fade all documents but these.

        Parameters
        ----------
        docs
            Their names; those that are not on the map are passed over. ``None`` fades nothing.
        """
        if self._documents is not None:
            names = [docs] if isinstance(docs, str) else docs
            self._documents.highlighted = None if names is None else self.docs.index.isin(names)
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
            points = points if len(points) else np.zeros((1, 2))
            view = np.column_stack([points.min(axis=0), points.max(axis=0)])
            margin = _MARGIN_OF_CROWD if self._count > _CROWD else _MARGIN
            view += np.array([-1, 1]) * (margin * np.ptp(view, axis=1).max() or 1)
        size = np.maximum(self._ax.bbox.size, 1)
        half = size * (np.ptp(view, axis=1) / size).max() / 2
        return view.mean(axis=1, keepdims=True) + np.outer(half, [-1, 1])

    def _include(self, points: np.ndarray) -> None:
        if len(points := points[np.isfinite(points).all(axis=1)]):
            self._count += len(points)
            self._corners = np.vstack([self._corners, points.min(axis=0), points.max(axis=0)])

    def _add_documents(
        self, places: pd.DataFrame, coloring: Coloring, rows: np.ndarray, scale: float = 1
    ) -> None:
        """Draw these rows. The colours and the view stay as they are for all."""
        self._include(places.to_numpy())
        self.docs, coloring = places.iloc[rows], coloring._replace(codes=coloring.codes[rows])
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


def chosen_rows(choice: bool | Iterable[str], names: pd.Index, kind: str) -> np.ndarray:
    """The positions of all names, of none, or of those listed."""
    if choice is None or isinstance(choice, bool | np.bool_ | int):
        return np.arange(len(names) * bool(choice))
    return np.unique(positions_of(choice, names, kind)).astype(np.intp)
