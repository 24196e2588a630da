"""The points of a map, which stay readable and quick to draw however many there are."""

from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D

from lsa_port.plot.map_key import Entry
from lsa_port.plot.point_labels import grid_cells
from lsa_port.plot.style import figure_name

_THINNED_ABOVE = 5000
_FULL_SIZE = 6


class Markers(Line2D):
    """Markers of one style. Of a crowd, only those in view that barely overlap are drawn."""

    def __init__(self, name: object, points: np.ndarray, **style: Any) -> None:
        super().__init__(*points.T, linestyle="none", markeredgewidth=0, **style)
        self.entry = Entry(figure_name(name), style["marker"], style["color"])
        self.corners = [[axis.min() for axis in points.T], [axis.max() for axis in points.T]]
        self._points, self._size, self._opacity = points, style["markersize"], style["alpha"]
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        if self.axes is not None and self._size < _FULL_SIZE:
            # A crowd thins out on zooming in, so its markers can grow back.
            zoom = max(abs(self.axes.dataLim.width / self.axes.viewLim.width), 1)
            growth = min(zoom**0.4, _FULL_SIZE / self._size)
            self.set_markersize(self._size * growth)
            self.set_alpha(min(self._opacity * growth, 1))
        if len(self._points) > _THINNED_ABOVE and self.axes is not None:
            pixels = self.get_transform().transform(self._points)
            left, bottom, right, top = self.axes.bbox.padded(5).extents
            x, y = pixels.T
            rows = np.flatnonzero((x > left) & (x < right) & (y > bottom) & (y < top))
            if len(rows):
                cells = grid_cells(x[rows], y[rows], 0.75 * self.get_markersize())
                row_of_cell = np.full(cells.max() + 1, -1)
                row_of_cell[cells] = rows
                rows = row_of_cell[row_of_cell >= 0]
            self.set_data(*self._points[rows].T)
        super().draw(renderer)


def marker_style(count: int, is_small: bool) -> dict[str, Any]:
    """Markers shrink and fade as they get more."""
    magnitude = np.log10(max(count, 1))
    size = float(np.interp(magnitude, [1.3, 2.5, 4.3], [7, 4.5, 2.6]))
    return {
        "markersize": size * (0.75 if is_small else 1),
        "alpha": float(np.interp(magnitude, [1.5, 3.5, 5], [1, 0.7, 0.3])),
    }
