"""The legend of a map. With twenty classes, matplotlib's own takes a third of each redraw."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D, Bbox

from lsa_port.plot.maps.lettering import Lettering, points
from lsa_port.plot.style import figure_name


class Entry(NamedTuple):
    name: str
    marker: str
    colour: str


class MapKey(Artist):
    """A row above the Axes, or a column ``beside`` it."""

    def __init__(
        self, entries: Sequence[Entry], ink: str, beside: bool, title: object = None
    ) -> None:
        super().__init__()
        self._rows = [Entry(figure_name(title), "", ink)] * (title is not None) + list(entries)
        self.entries, self.beside = entries, beside
        self._ink, self._lettering = ink, Lettering()
        self.set_clip_on(False)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        assert self.axes is not None
        renderer = renderer or self.axes.figure.canvas.get_renderer()  # type: ignore[attr-defined]
        return Bbox.union([Bbox.from_extents(*box) for box in self._boxes(renderer)])

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        height = self._lettering.height(renderer)
        context = renderer.new_gc()
        context.set_linewidth(0)
        for entry, box in zip(self._rows, self._boxes(renderer), strict=True):
            if not entry.marker:
                self._lettering.draw(renderer, entry.name, box[:2], self._ink)
                continue
            marker = MarkerStyle(entry.marker)
            place = Affine2D().scale(6.5 * points(renderer)).translate(*box[:2] + height / 2)
            shape = marker.get_transform() + place
            renderer.draw_path(context, marker.get_path(), shape, to_rgba(entry.colour))
            self._lettering.draw(
                renderer, entry.name, box[:2] + np.array([1.2 * height, 0]), self._ink
            )
        context.restore()

    def _boxes(self, renderer: RendererBase) -> list[np.ndarray]:
        assert self.axes is not None
        area, height = self.axes.bbox, self._lettering.height(renderer)
        step = float(np.clip(area.height / len(self._rows), 0.85 * height, 1.3 * height))
        x, y = (area.x1 + height / 2, area.y1 - height) if self.beside else (area.x0, area.y1 + 2)
        boxes = []
        for entry in self._rows:
            width = 1.2 * height + self._lettering.width(renderer, entry.name)
            boxes.append(np.array([x, y, x + width, y + height]))
            x, y = (x, y - step) if self.beside else (x + width + height, y)
        return boxes
