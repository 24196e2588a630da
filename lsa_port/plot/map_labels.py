"""The text on a map: its legend, and the names of points and of regions.

Names are placed anew at each draw, so that none overlap at any zoom. A box is an array of pixels:
left, bottom, right, top.
"""

from collections.abc import Hashable, Sequence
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
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, Transform
from scipy.ndimage import gaussian_filter

from lsa_port.plot.map_points import Entry, Markers, grid_cells
from lsa_port.plot.style import as_typed, figure_name, pixels_per_point

# The height of the baseline, as a share of the line's.
_BASELINE = 0.27

# Where a label's lower left corner may go: in label sizes, and in gaps, from its point.
_BESIDE = [(0, -0.5, 1, 0), (-1, -0.5, -1, 0), (-0.5, 0, 0, 1), (-0.5, -1, 0, -1)]
_DIAGONAL = [(x, y, 2 * x + 1, 1.2 * y + 0.6) for y in (0, -1) for x in (0, -1)]
_WITH_LEADER_LINE = [
    (x, y, 6 * x + 3, 0) for y in (0.6, -1.6, 1.7, -2.7, 2.8, -3.8) for x in (0, -1)
]
_PLACES = np.array(_BESIDE + _DIAGONAL + _WITH_LEADER_LINE)
_NEAR = len(_BESIDE + _DIAGONAL)
_MAX_FIRST = 50
_GAP_POINTS = 5.0
_MARKER_POINTS = 3.5

# The density of a region is measured on a grid with so many cells along the longer side.
_GRID_CELLS = 48
_POINTS_PER_REGION = 40
_LINE_LENGTH = 17
_MAX_NAME_LENGTH = 42
# Regions' names may cover this share of the map. Those of smaller ones appear on zooming in.
_MAX_COVERED = 0.3
# A name that would hide more than this share of its region's points goes beside them.
_MAX_HIDDEN = 0.4
# Less than this share of a category, and of the points in view, is a few strays and no region.
_MIN_SHARE_IN_VIEW = 0.05
_ROUNDED = BoxStyle.Round(pad=0, rounding_size=3)
# Where a region's name may go: in line heights from its densest point, the nearest first.
_STEPS = np.mgrid[-10:11, -8:9].reshape(2, -1).T / 2
_OFFSETS = _STEPS[np.argsort(np.hypot(*_STEPS.T), kind="stable")]


class Lettering:
    """One line of small text at a time, placed in pixels.

    matplotlib shapes glyphs anew at each draw; here, on screen, each name is shaped once and kept.
    A map of 20 Newsgroups redraws in 45 ms so, and in 110 ms with ``renderer.draw_text``.
    """

    def __init__(self, size: str = "small") -> None:
        self._font = FontProperties(family=as_typed()["fontfamily"], size=size)

    def height(self, renderer: RendererBase) -> float:
        return 1.25 * self._font.get_size_in_points() * pixels_per_point(renderer)

    def width(self, renderer: RendererBase, text: str) -> float:
        return _render_text(text, self._font, 72 * pixels_per_point(renderer))[0].shape[1]

    def draw(self, renderer: RendererBase, text: str, corner: np.ndarray, colour: str) -> None:
        """``corner`` is the lower left one."""
        baseline = corner[1] + _BASELINE * self.height(renderer)
        context = renderer.new_gc()
        if isinstance(renderer, RendererAgg):
            coverage, descent = _render_text(text, self._font, renderer.dpi)
            picture = np.empty((*coverage.shape, 4), np.uint8)
            picture[..., :3], picture[..., 3] = np.multiply(to_rgb(colour), 255), coverage
            renderer.draw_image(context, round(corner[0]), round(baseline) - descent, picture)
        else:
            if renderer.flipy():
                baseline = renderer.get_canvas_width_height()[1] - baseline
            context.set_foreground(colour)
            renderer.draw_text(context, corner[0], baseline, text, self._font, 0)
        context.restore()


class MapKey(Artist):
    """A legend: a row above the Axes, or a column ``beside`` it.

    With twenty classes, matplotlib's own legend takes a third of each redraw.
    """

    def __init__(
        self, entries: Sequence[Entry], ink: str, beside: bool, title: object = None
    ) -> None:
        super().__init__()
        self._rows = list(entries)
        if title is not None:
            self._rows.insert(0, Entry(figure_name(title), "", ink))
        self.entries, self.beside = entries, beside
        self._ink, self._lettering = ink, Lettering()
        self.set_clip_on(False)

    def explain(self, mark: Entry) -> None:
        """Add a last row, for a mark that is no category."""
        self._rows.append(mark)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        assert self.axes is not None
        renderer = renderer or self.axes.figure.canvas.get_renderer()  # type: ignore[attr-defined]
        return Bbox.union([Bbox.from_extents(*box) for box in self._boxes(renderer)])

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        height = self._lettering.height(renderer)
        for entry, box in zip(self._rows, self._boxes(renderer), strict=True):
            corner = box[:2]
            if entry.marker:
                marker = MarkerStyle(entry.marker)
                size = 6.5 * pixels_per_point(renderer)
                place = marker.get_transform() + Affine2D().scale(size).translate(
                    *corner + height / 2
                )
                _draw_path(renderer, marker.get_path(), place, to_rgba(entry.colour))
                corner = corner + np.array([1.2 * height, 0])
            self._lettering.draw(renderer, entry.name, corner, self._ink)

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
    """A name that was drawn, and its box."""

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
        return _name_at(self.placed, pixel)

    def draw(self, renderer: RendererBase) -> None:
        self.placed = []
        if self.axes is None or not self.get_visible():
            return
        pixel, height = pixels_per_point(renderer), self._lettering.height(renderer)
        area = np.array(self.axes.bbox.extents)
        first, _ = self._candidates(self.first, area, _MAX_FIRST, height)
        others, is_small = self._candidates(self.others, area, self.most, height)
        candidates = first | {key: value for key, value in others.items() if key not in first}
        marker = _MARKER_POINTS * pixel * np.array([-1, -1, 1, 1])
        centres = np.reshape([point for point, _ in candidates.values()], (-1, 2))
        markers = np.tile(centres, 2) + marker
        # On a small map no name hides a point; on a large one, none hides a named point.
        taken = markers if is_small else markers[: len(first)]
        for ((kind, name), (point, colour)), own in zip(candidates.items(), markers, strict=True):
            if len(self.placed) == len(first) + self.most:
                break
            must_show = is_small or (kind, name) in first
            if not must_show and _overlaps(own[None], taken).any():
                continue
            text = figure_name(name)
            size = np.array([self._lettering.width(renderer, text) + 2 * pixel, height])
            places = _PLACES if must_show else _PLACES[:_NEAR]
            corners = point + places[:, :2] * size + places[:, 2:] * _GAP_POINTS * pixel
            boxes = np.hstack([corners, corners + size])
            inside = (boxes[:, :2] >= area[:2]).all(1) & (boxes[:, 2:] <= area[2:]).all(1)
            free = inside & ~_overlaps(boxes, taken).any(axis=1)
            if not free.any():
                continue
            box = boxes[free.argmax()]
            taken = np.vstack([taken, box, own])
            self.placed.append(Placed(kind, name, box))
            place = Affine2D().scale(*(box[2:] - box[:2])).translate(*box[:2])
            background = to_rgba(self.axes.get_facecolor(), 0.8)
            _draw_path(renderer, Path.unit_rectangle(), place, background)
            self._lettering.draw(renderer, text, box[:2] + np.array([pixel, 0]), colour)
            if free.argmax() >= _NEAR:
                _draw_leader_line(renderer, point, box, colour)
            if not is_small and kind != "query":
                # A dot shows which point of a crowd the name belongs to.
                place = Affine2D().scale(1.5 * pixel).translate(*point)
                _draw_path(renderer, Path.unit_circle(), place, to_rgba(colour))
        self.stale = False

    def _candidates(
        self, groups: list[LabelGroup], area: np.ndarray, most: int, height: float
    ) -> tuple[dict[tuple[str, str], tuple[np.ndarray, str]], bool]:
        """The points worth trying, best first, and whether they are all the points in view."""
        assert self.axes is not None
        if not most:
            return {}, True
        candidates, in_view = {}, 0
        for group in groups:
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


class RegionNames(Artist):
    """Each category's name where those of its points that are ``in_region`` are densest.

    One whose place is taken moves aside, on a line if need be.
    """

    zorder = 4

    def __init__(self, markers: Markers, in_region: np.ndarray, ink: str) -> None:
        super().__init__()
        self.placed: list[Placed] = []
        self._markers, self._in_region, self._ink = markers, in_region, ink
        self._lines = [_wrap(name) for name in markers.coloring.values]
        self._letterings = Lettering(), Lettering("x-small")
        self.set_in_layout(False)

    def named_at(self, pixel: np.ndarray) -> Hashable | None:
        """The category whose name the last draw put over this pixel."""
        placed = _name_at(self.placed, pixel)
        return None if placed is None else placed.name

    def draw(self, renderer: RendererBase) -> None:
        self.placed = []
        if self.axes is None or not self.get_visible():
            return
        area, pixel = np.array(self.axes.bbox.extents), pixels_per_point(renderer)
        regions = self._regions(area)
        room = _MAX_COVERED * np.prod(area[2:] - area[:2])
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
            free = ~_overlaps(boxes, taken).any(axis=1)
            if free.any() and np.prod(size) < room:
                hides_little = _overlaps(boxes, np.tile(region, 2)).mean(axis=1) <= _MAX_HIDDEN
                if (free & hides_little).any():
                    free &= hides_little
                placed[code] = box = boxes[free.argmax()]
                taken = np.vstack([taken, box + pixel * np.array([-1.5, -1.5, 1.5, 1.5])])
                room -= np.prod(size)
                if not _contains(box, centre):
                    _draw_leader_line(renderer, centre, box, self._ink)
        for code, box in placed.items():
            self.placed.append(Placed("category", self._markers.coloring.values[code], box))
            self._draw_name(renderer, lettering, code, box)
        self.stale = False

    def _regions(self, area: np.ndarray) -> dict[int, np.ndarray]:
        """For each category in view, the largest first, a sample of its points, densest first."""
        assert self.axes is not None
        pixels = self.axes.transData.transform(self._markers.points)
        codes, highlighted = self._markers.coloring.codes, self._markers.highlighted
        is_shown = self._in_region & (pixels > area[:2]).all(1) & (pixels < area[2:]).all(1)
        if highlighted is not None:
            is_shown &= highlighted
        pixels, codes = pixels[is_shown], codes[is_shown]
        if not len(codes):
            return {}
        across, up = ((pixels - area[:2]) * _GRID_CELLS / (area[2:] - area[:2]).max()).astype(int).T
        shape = codes.max() + 1, _GRID_CELLS + 1, _GRID_CELLS + 1
        cells = np.ravel_multi_index((codes, across, up), shape)
        grids = np.bincount(cells, minlength=np.prod(shape)).reshape(shape).astype(np.float32)
        density = gaussian_filter(grids, (0, 1.3, 1.3), mode="constant")
        # The density is weighted by the category's share of the place, so that a name does not
        # settle on a crowd of others.
        scores = density.flat[cells] ** 2 / density.sum(axis=0)[across, up]
        sizes = np.bincount(codes)
        wholes = np.bincount(self._markers.coloring.codes + 1)[1 : len(sizes) + 1]
        sizes[sizes < _MIN_SHARE_IN_VIEW * np.minimum(wholes, len(codes))] = 0
        largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        ranked = np.argsort(-scores, kind="stable")
        members = {int(code): ranked[codes[ranked] == code] for code in largest}
        return {
            code: pixels[rows[:: 1 + len(rows) // _POINTS_PER_REGION]]
            for code, rows in members.items()
        }

    def _size(self, renderer: RendererBase, lettering: Lettering, code: int) -> np.ndarray:
        lines, pixel = self._lines[code], pixels_per_point(renderer)
        width = max(lettering.width(renderer, line) for line in lines)
        return np.array([width + 5 * pixel, len(lines) * lettering.height(renderer) + pixel])

    def _draw_name(
        self, renderer: RendererBase, lettering: Lettering, code: int, box: np.ndarray
    ) -> None:
        assert self.axes is not None
        pixel, height = pixels_per_point(renderer), lettering.height(renderer)
        outline = _ROUNDED(box[0], box[1], box[2] - box[0], box[3] - box[1], pixel)
        background = to_rgba(self.axes.get_facecolor(), 0.82)
        edge = self._markers.coloring.entries[code].colour
        _draw_path(renderer, outline, Affine2D(), background, edge, width=1.1)
        for number, line in enumerate(self._lines[code], 1):
            left = (box[0] + box[2] - lettering.width(renderer, line)) / 2
            corner = np.array([left, box[3] - number * height - pixel / 2])
            lettering.draw(renderer, line, corner, self._ink)


def _wrap(category: object) -> list[str]:
    """A long name on two lines, as even as its spaces allow, and cut between words."""
    name = figure_name(category, _MAX_NAME_LENGTH)
    last_space = name.rfind(" ")
    if name.endswith("…") and last_space > _MAX_NAME_LENGTH // 2:
        name = name[:last_space].rstrip(",") + "…"
    spaces = [at for at, letter in enumerate(name) if letter == " "]
    if len(name) <= _LINE_LENGTH or not spaces:
        return [name]
    cut = min(spaces, key=lambda at: abs(2 * at - len(name)))
    return [name[:cut], name[cut + 1 :]]


@lru_cache(2048)
def _render_text(text: str, properties: FontProperties, dpi: float) -> tuple[np.ndarray, int]:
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


def _name_at(names: list[Placed], pixel: np.ndarray) -> Placed | None:
    return next((each for each in names if _contains(each.box, pixel)), None)


def _contains(box: np.ndarray, pixel: np.ndarray) -> bool:
    return bool((box[:2] <= pixel).all() and (pixel <= box[2:]).all())


def _draw_path(
    renderer: RendererBase,
    path: Path,
    place: Transform,
    fill: Any,
    edge: str = "black",
    width: float = 0,
) -> None:
    context = renderer.new_gc()
    context.set_linewidth(width)
    context.set_foreground(edge)
    renderer.draw_path(context, path, place, fill)
    context.restore()


def _draw_leader_line(
    renderer: RendererBase, point: np.ndarray, box: np.ndarray, colour: str
) -> None:
    end = (np.clip(point[0], box[0], box[2]), (box[1] + box[3]) / 2)
    _draw_path(renderer, Path([tuple(point), end]), Affine2D(), None, colour, width=0.5)


def _best_in_each_cell(cells: np.ndarray, importance: np.ndarray) -> np.ndarray:
    best = np.full(cells.max() + 1, -np.inf)
    np.maximum.at(best, cells, importance)
    winners = np.flatnonzero(importance == best[cells])
    return np.sort(winners[np.unique(cells[winners], return_index=True)[1]])


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each box, whether it overlaps each of the others."""
    starts_before = boxes[:, None, :2] < others[None, :, 2:]
    ends_after = boxes[:, None, 2:] > others[None, :, :2]
    return np.all(starts_before & ends_after, axis=2)
