"""The points of a map, which stay readable and quick to draw however many there are."""

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from lsa_port.plot.maps.coloring import GREY, Coloring
from lsa_port.plot.maps.lettering import points as pixels_per_point
from lsa_port.plot.maps.point_labels import grid_cells
from lsa_port.plot.style import colours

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
