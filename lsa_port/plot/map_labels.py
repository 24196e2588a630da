"""Names for the points of a scatter plot, placed anew at each draw so that none overlap."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg, get_hinting_flag
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from lsa_port.plot.style import as_typed, figure_name

# GATHERED from plot.maps.lettering: Draws the many short names of a map, quickly and always as
# typed.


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


# GATHERED from plot.maps.key: The legend of a map. With twenty classes, matplotlib's own takes a
# third of each redraw.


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


# GATHERED from plot.maps.point_labels: Names for the points of a scatter plot, placed anew at
# each draw so that none overlap.


# Where a label's lower left corner may go: in label sizes, and in gaps, from its point.
_BESIDE = [(0, -0.5, 1, 0), (-1, -0.5, -1, 0), (-0.5, 0, 0, 1), (-0.5, -1, 0, -1)]
_DIAGONAL = [(x, y, 2 * x + 1, 1.2 * y + 0.6) for y in (0, -1) for x in (0, -1)]
_WITH_LEADER_LINE = [
    (x, y, 6 * x + 3, 0) for y in (0.6, -1.6, 1.7, -2.7, 2.8, -3.8) for x in (0, -1)
]
_PLACES = np.array(_BESIDE + _DIAGONAL + _WITH_LEADER_LINE)
_NEAR = len(_BESIDE + _DIAGONAL)
_MOST_FIRST = 50
_GAP_POINTS = 5.0
_MARKER_POINTS = 3.5


class LabelGroup(NamedTuple):
    """Points of one kind and colour. A higher ``importance`` is named first.

    A group that ``waits_for_room`` is named only once the view holds few of its points.
    """

    kind: str
    points: np.ndarray
    names: Sequence[str] | pd.Index
    importance: np.ndarray
    colour: str
    waits_for_room: bool = False


class Placed(NamedTuple):
    """A name and its box in pixels: left, bottom, right, top."""

    kind: str
    name: Any
    box: np.ndarray


class PointLabels(Artist):
    """Names the points of the ``first`` groups, and at most ``most`` of the ``others`` in view.

    Names that matter, or are few, may go further off on a line rather than be left out.
    """

    zorder = 5

    def __init__(self) -> None:
        super().__init__()
        self.first: list[LabelGroup] = []
        self.others: list[LabelGroup] = []
        self.most = 0
        self.placed: list[Placed] = []
        self._lettering = Lettering()
        self.set_in_layout(False)

    def named_at(self, pixel: np.ndarray) -> Placed | None:
        """The name that the last draw put over this pixel."""
        return name_at(self.placed, pixel)

    def draw(self, renderer: RendererBase) -> None:
        self.placed = []
        if self.axes is None or not self.get_visible():
            return
        pixel, height = points(renderer), self._lettering.height(renderer)
        area = np.array(self.axes.bbox.extents)
        first, _ = self._candidates(self.first, area, _MOST_FIRST, height)
        others, is_small = self._candidates(self.others, area, self.most, height)
        candidates = first | {key: value for key, value in others.items() if key not in first}
        marker = _MARKER_POINTS * pixel * np.array([-1, -1, 1, 1])
        markers = (
            np.tile(np.reshape([point for point, _ in candidates.values()], (-1, 2)), 2) + marker
        )
        # On a small map no name hides a point; on a large one, none hides a named point.
        taken = markers if is_small else markers[: len(first)]
        for ((kind, name), (point, colour)), own in zip(candidates.items(), markers, strict=True):
            if len(self.placed) == len(first) + self.most:
                break
            must_show = is_small or (kind, name) in first
            if not must_show and overlap_table(own[None], taken).any():
                continue
            text = figure_name(name)
            size = np.array([self._lettering.width(renderer, text) + 2 * pixel, height])
            places = _PLACES if must_show else _PLACES[:_NEAR]
            corners = point + places[:, :2] * size + places[:, 2:] * _GAP_POINTS * pixel
            boxes = np.hstack([corners, corners + size])
            inside = (boxes[:, :2] >= area[:2]).all(1) & (boxes[:, 2:] <= area[2:]).all(1)
            free = inside & ~overlap_table(boxes, taken).any(axis=1)
            if not free.any():
                continue
            box = boxes[free.argmax()]
            taken = np.vstack([taken, box, own])
            self.placed.append(Placed(kind, name, box))
            _draw_background(renderer, box, to_rgba(self.axes.get_facecolor(), 0.8))
            self._lettering.draw(renderer, text, box[:2] + np.array([pixel, 0]), colour)
            if free.argmax() >= _NEAR:
                draw_leader_line(renderer, point, box, colour)
            if not is_small and kind != "query":
                _draw_dot(renderer, point, colour, pixel)
        self.stale = False

    def _candidates(
        self, groups: list[LabelGroup], area: np.ndarray, most: int, height: float
    ) -> tuple[dict[tuple[str, str], tuple[np.ndarray, str]], bool]:
        """The points worth trying, best first, and whether they are all the points in view."""
        assert self.axes is not None
        candidates, in_view = {}, 0
        for group in groups if most else ():
            pixels = self.axes.transData.transform(group.points)
            x, y = pixels.T
            rows = np.flatnonzero((x >= area[0]) & (x <= area[2]) & (y >= area[1]) & (y <= area[3]))
            in_view += len(rows)
            if len(rows) > most and group.waits_for_room:
                continue
            if len(rows) > most:
                cells = grid_cells(x[rows], y[rows], 2 * height)
                rows = rows[_best_in_each_cell(cells, group.importance[rows])]
            rows = rows[np.argsort(-group.importance[rows], kind="stable")][: 2 * most]
            for row in rows.tolist():
                candidates[group.kind, group.names[row]] = pixels[row], group.colour
        return candidates, in_view <= most


def name_at(names: list[Placed], pixel: np.ndarray) -> Placed | None:
    covering = (each for each in names if ((each.box[:2] <= pixel) & (pixel <= each.box[2:])).all())
    return next(covering, None)


def _draw_background(
    renderer: RendererBase, box: np.ndarray, colour: tuple[float, float, float, float]
) -> None:
    context = renderer.new_gc()
    context.set_linewidth(0)
    place = Affine2D().scale(*(box[2:] - box[:2])).translate(*box[:2])
    renderer.draw_path(context, Path.unit_rectangle(), place, colour)
    context.restore()


def draw_leader_line(
    renderer: RendererBase, point: np.ndarray, box: np.ndarray, colour: str
) -> None:
    context = renderer.new_gc()
    context.set_linewidth(0.5)
    context.set_foreground(colour)
    end = (np.clip(point[0], box[0], box[2]), (box[1] + box[3]) / 2)
    renderer.draw_path(context, Path([tuple(point), end]), Affine2D())
    context.restore()


def _draw_dot(renderer: RendererBase, point: np.ndarray, colour: str, pixel: float) -> None:
    """Shows which point of a crowd a name belongs to."""
    context = renderer.new_gc()
    context.set_linewidth(0)
    place = Affine2D().scale(1.5 * pixel).translate(*point)
    renderer.draw_path(context, Path.unit_circle(), place, to_rgba(colour))
    context.restore()


def grid_cells(x: np.ndarray, y: np.ndarray, size: float) -> np.ndarray:
    """For each point, the number of the square of this size that it falls in."""
    across, up = (((axis - axis.min()) / size).astype(np.intp) for axis in (x, y))
    return across * (up.max() + 1) + up


def _best_in_each_cell(cells: np.ndarray, importance: np.ndarray) -> np.ndarray:
    best = np.full(cells.max() + 1, -np.inf)
    np.maximum.at(best, cells, importance)
    winners = np.flatnonzero(importance == best[cells])
    return np.sort(winners[np.unique(cells[winners], return_index=True)[1]])


def overlap_table(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each box, whether it overlaps each of the others."""
    starts_before = boxes[:, None, :2] < others[None, :, 2:]
    ends_after = boxes[:, None, 2:] > others[None, :, :2]
    return np.all(starts_before & ends_after, axis=2)
