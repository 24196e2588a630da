"""The points of a map: which are drawn, which colour each gets, and the artist that draws them."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from pandas.api import types

from lsa_port.core.errors import LsaError
from lsa_port.plot.style import Colours, colours, figure_name, pixels_per_point
from lsa_port.table.rows import match_documents
from lsa_port.text.corpus import check_labels

GREY = -1
"""The code of a point that has no colour of its own."""

_OTHER = "other"
# The documents that have no theme.
_REMAINDERS = (_OTHER, "no answer")
# Up to so many ordered values get a colour each, and more are cut into ranges.
_MAX_STEPS = 11
_RANGES = 8

_THINNED_ABOVE = 5000
_FULL_SIZE = 6
_FADED_OPACITY = 0.16
_MAX_WITH_RIMS = 1500
# Colours take turns, so that the last of them does not cover the others.
_TURNS = 6


class Entry(NamedTuple):
    """A line of a legend."""

    name: str
    marker: str
    colour: str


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

    @property
    def colors(self) -> dict[Hashable, str]:
        return {value: self.entries[code].colour for code, value in enumerate(self.values)}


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
        size = self._size * growth
        self.set_markersize(size)
        opacity = min(self._opacity * growth, 1)
        pixels = self.get_transform().transform(self.points)
        left, bottom, right, top = self.axes.bbox.padded(5).extents
        x, y = pixels.T
        in_view = (x > left) & (x < right) & (y > bottom) & (y < top)
        rows = self._order[in_view[self._order]]
        has_rims = False
        if self.highlighted is not None:
            self._draw_rows(
                renderer, pixels, rows[~self.highlighted[rows]], size, _FADED_OPACITY * opacity
            )
            rows, opacity = rows[self.highlighted[rows]], 1
            size = max(size, _size_and_opacity(self.highlighted.sum())[0])
            has_rims = len(rows) <= _MAX_WITH_RIMS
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
        context.set_linewidth(0.5 if has_rims else 0)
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
        Category → colour. "other" and "no answer" are grey. The categories that a Categorical
        does not use, such as a theme that is no document's main one, get further colours.

    Examples
    --------
    >>> lp.plot.category_colors(["food", "room", "food"])["food"]
    '#e69f00'
    """
    tones = colours(ax)
    column: Any = values if hasattr(values, "dtype") else list(values)
    coloring = color_points(column, len(column), tones, most=None)
    found = dict.fromkeys(_REMAINDERS, tones.faint) | coloring.colors
    if isinstance(getattr(column, "dtype", None), pd.CategoricalDtype) and not coloring.is_ordered:
        unused = [name for name in column.dtype.categories if name not in found]
        for number, name in enumerate(unused, len(coloring.values)):
            found[name] = tones.class_style(number)[0]
    return found


def color_points(
    values: Iterable[Any],
    count: int,
    tones: Colours,
    *,
    most: int | None,
    unlabelled: str = "no label",
) -> Coloring:
    """Colour ``count`` points by the dtype of their ``values``, which are in the same order.

    Categories beyond the ``most`` largest are grey.
    """
    column = _as_column(values, count)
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


def match_labels(labels: Any, names: pd.Index, row_index: pd.Index | None) -> Any:
    """Labels in the order of the documents. A Series is matched by its index, or refused."""
    if not isinstance(labels, pd.Series):
        return labels
    # Documents that came without an index have the rows 0, 1, 2 ... in their corpus's table.
    if row_index is None and not labels.index.equals(pd.RangeIndex(len(names))):
        row_index = names
    return labels.iloc[match_documents(labels.index, names, row_index, "the labels")]


def first_label(label: Any) -> Any:
    """The label that gives a document its colour, if it has several."""
    return next(iter(label), None) if type(label) is tuple else label


def grid_cells(x: np.ndarray, y: np.ndarray, size: float) -> np.ndarray:
    """For each point, the number of the square of this size that it falls in."""
    across, up = (((axis - axis.min()) / size).astype(np.intp) for axis in (x, y))
    return across * (up.max() + 1) + up


def _as_column(values: Any, count: int) -> pd.Series:
    is_typed = hasattr(values, "dtype") and values.ndim == 1 and values.dtype != object
    if is_typed and not types.is_string_dtype(values.dtype):
        if len(values) != count:
            raise LsaError(f"There are {len(values):,} labels for {count:,} documents.")
        return pd.Series(values).reset_index(drop=True)
    column = pd.Series([first_label(each) for each in check_labels(values, count)], dtype=object)
    has_order = types.infer_dtype(column) in ("floating", "mixed-integer-float", "datetime")
    return column.infer_objects() if has_order else column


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
    by_size = np.argsort(-sizes, kind="stable")
    ranked = [code for code in by_size if categories[code] not in _REMAINDERS]
    shown = sorted(ranked[:most])
    # The extra place is for the code of a missing value, -1.
    renumbered = np.full(len(categories) + 1, GREY)
    renumbered[shown] = np.arange(len(shown))
    grey_name = _OTHER if len(shown) < len(categories) else unlabelled
    return renumbered[codes], [categories[code] for code in shown], grey_name


def _steps(column: pd.Series) -> tuple[np.ndarray, list[Hashable]]:
    """A step for each of a few values; for many, ranges that hold about as many points each."""
    if types.is_datetime64_any_dtype(column) and column.dt.date.nunique() > 2:
        column = column.dt.tz_localize(None).dt.normalize()
    codes, values = pd.factorize(column, sort=True)
    if len(values) <= _MAX_STEPS:
        return codes, [_value_name(values, at) for at in range(len(values))]
    cumulative = np.cumsum(np.bincount(codes[codes >= 0]))
    starts = [0]
    for ranges_left in range(_RANGES, 1, -1):
        # Each range shares out what is left, so that one common value does not use up several.
        before = cumulative[starts[-1] - 1] if starts[-1] else 0
        size = (cumulative[-1] - before) / ranges_left
        start = int(np.searchsorted(cumulative, before + size)) + 1
        if start < len(values):
            starts.append(start)
    names: list[Hashable] = []
    for start, end in pairwise([*starts, len(values)]):
        low, high = _value_name(values, start), _value_name(values, end - 1)
        names.append(str(low) if low == high else f"{low} to {high}")
    return np.searchsorted(starts, codes, side="right") - 1, names


def _value_name(values: pd.Index, position: int) -> Hashable:
    """One of the ``values`` as a legend shows it."""
    value = values[position]
    if isinstance(values, pd.DatetimeIndex):
        return value.strftime("%Y-%m-%d" if values.is_normalized else "%m-%d %H:%M")
    if types.is_float_dtype(values):
        return f"{value:.0f}" if 1000 <= abs(value) < 1e12 else f"{value:z.4g}"
    return value


def _size_and_opacity(count: int) -> tuple[float, float]:
    """Markers shrink and fade as they get more."""
    magnitude = np.log10(max(count, 1))
    size = np.interp(magnitude, [1.3, 2.5, 4.3], [7, 4.5, 2.6])
    return float(size), float(np.interp(magnitude, [1.5, 3.5, 5], [1, 0.8, 0.5]))
