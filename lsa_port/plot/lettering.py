"""Draws the many short names of a map, quickly and always as typed."""

import math
from functools import lru_cache

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

from lsa_port.plot.style import as_typed

_BASELINE = 0.27


class Lettering:
    """One line of small text at a time, placed in pixels.

    Shaping glyphs takes most of a map's redraw, so on screen each name is shaped once and kept.
    """

    def __init__(self) -> None:
        self._font = FontProperties(family=as_typed()["fontfamily"], size="small")

    def height(self, renderer: RendererBase) -> float:
        return 1.25 * self._font.get_size_in_points() * points(renderer)

    def width(self, renderer: RendererBase, text: str) -> float:
        return _width(text, self._font, 72 * points(renderer))

    def draw(self, renderer: RendererBase, text: str, corner: np.ndarray, colour: str) -> None:
        """``corner`` is the lower left one."""
        height = self.height(renderer)
        if isinstance(renderer, RendererAgg):
            picture = _picture(text, self._font, renderer.dpi, height, colour)
            renderer.draw_image(renderer.new_gc(), round(corner[0]), round(corner[1]), picture)
        else:
            _write(renderer, text, self._font, corner[0], corner[1] + _BASELINE * height, colour)


def points(renderer: RendererBase) -> float:
    """The pixels in a point."""
    return float(renderer.points_to_pixels(1.0))  # type: ignore[arg-type]


@lru_cache(4096)
def _width(text: str, font: FontProperties, dpi: float) -> float:
    return RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, False)[0]  # type: ignore[no-untyped-call]


@lru_cache(1024)
def _picture(text: str, font: FontProperties, dpi: float, height: float, colour: str) -> np.ndarray:
    sheet = RendererAgg(math.ceil(_width(text, font, dpi)) + 2, math.ceil(height) + 2, dpi)  # type: ignore[no-untyped-call]
    _write(sheet, text, font, 0, round(_BASELINE * height), colour)
    return np.array(sheet.buffer_rgba())[::-1].copy()  # type: ignore[no-untyped-call]


def _write(
    renderer: RendererBase, text: str, font: FontProperties, x: float, baseline: float, colour: str
) -> None:
    context = renderer.new_gc()
    context.set_foreground(colour)
    if renderer.flipy():
        baseline = renderer.get_canvas_width_height()[1] - baseline
    renderer.draw_text(context, x, baseline, text, font, 0)
    context.restore()
