"""Draws the many short names of a map, quickly and always as typed."""

from functools import cache, lru_cache

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg, get_hinting_flag
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties, findfont, get_font

from lsa_port.plot.style import as_typed

_BASELINE = 0.27


class Lettering:
    """One line of small text at a time, placed in pixels.

    matplotlib shapes glyphs anew at each draw; here, on screen, each name is shaped once and kept.
    A map of 20 Newsgroups redraws in 45 ms so, and in 110 ms with ``renderer.draw_text``.
    """

    def __init__(self, size: str = "small") -> None:
        self._font = FontProperties(family=as_typed()["fontfamily"], size=size)

    def height(self, renderer: RendererBase) -> float:
        return 1.25 * self._font.get_size_in_points() * points(renderer)

    def width(self, renderer: RendererBase, text: str) -> float:
        return _shaped(text, self._font, 72 * points(renderer))[0].shape[1]

    def draw(self, renderer: RendererBase, text: str, corner: np.ndarray, colour: str) -> None:
        """``corner`` is the lower left one."""
        baseline = corner[1] + _BASELINE * self.height(renderer)
        context = renderer.new_gc()
        if isinstance(renderer, RendererAgg):
            coverage, descent = _shaped(text, self._font, renderer.dpi)
            picture = np.empty((*coverage.shape, 4), np.uint8)
            picture[..., :3], picture[..., 3] = np.multiply(to_rgb(colour), 255), coverage
            renderer.draw_image(context, round(corner[0]), round(baseline) - descent, picture)
        else:
            if renderer.flipy():
                baseline = renderer.get_canvas_width_height()[1] - baseline
            context.set_foreground(colour)
            renderer.draw_text(context, corner[0], baseline, text, self._font, 0)
        context.restore()


def points(renderer: RendererBase) -> float:
    """The pixels in a point."""
    return float(renderer.points_to_pixels(1.0))  # type: ignore[arg-type]


@lru_cache(2048)
def _shaped(text: str, properties: FontProperties, dpi: float) -> tuple[np.ndarray, int]:
    """The ink of each pixel from the bottom row up, and how many rows lie below the baseline."""
    font = get_font(_font_files(tuple(properties.get_family())))
    font.clear()
    font.set_size(properties.get_size_in_points(), dpi)
    font.set_text(text, 0, flags=get_hinting_flag())  # type: ignore[no-untyped-call]
    font.draw_glyphs_to_bitmap(antialiased=True)
    return np.array(font.get_image())[::-1], round(font.get_descent() / 64) + 1


@cache
def _font_files(families: tuple[str, ...]) -> list[str]:
    return [findfont(FontProperties(family=[family])) for family in families]
