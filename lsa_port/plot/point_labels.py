"""Names for the points of a scatter plot, placed anew at each draw so that none overlap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from lsa_port.plot.style import as_typed, shortened

# Where a label's lower left corner may go, in label sizes and in gaps from the point.
_PLACES = np.array(
    [(0, -0.5), (-1, -0.5), (-0.5, 0), (-0.5, -1), (0, 0), (-1, 0), (0, -1), (-1, -1)]
)
_GAPS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 0.6), (-1, 0.6), (1, -0.6), (-1, -0.6)])
_GAP_POINTS = 5.0
_MARKER_POINTS = 3.5


class LabelGroup(NamedTuple):
    """Points of one colour. A higher ``importance`` is named first."""

    points: np.ndarray
    names: Sequence[str]
    importance: np.ndarray
    colour: str


class PointLabels(Artist):
    """Names at most ``most`` of the points in view, taking the groups in order.

    After a draw, ``placed`` maps each label to its box (left, bottom, right, top) in pixels.
    """

    zorder = 5

    def __init__(self, groups: Sequence[LabelGroup], most: int) -> None:
        super().__init__()
        self.groups = list(groups)
        self.placed: list[tuple[str, np.ndarray]] = []
        self._most = most
        self._font = FontProperties(family=as_typed()["fontfamily"], size="small")
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        self.placed = []
        if self.axes is None or not self.get_visible():
            return
        pixel = float(renderer.points_to_pixels(1.0))  # type: ignore[arg-type]
        height = 1.25 * self._font.get_size_in_points() * pixel
        area = np.array(self.axes.bbox.extents)
        candidates = self._candidates(area, height)
        marker = _MARKER_POINTS * pixel * np.array([-1, -1, 1, 1])
        # On a small map no label hides a point; on a large one, none hides a named point.
        is_small = len(candidates) <= self._most
        taken = [np.tile(point, 2) + marker for point, _, _ in candidates if is_small]
        for point, name, colour in candidates:
            if len(self.placed) == self._most:
                break
            own_marker = np.tile(point, 2) + marker
            named = np.array([box for _, box in self.placed]).reshape(-1, 4)
            if not is_small and _overlaps(own_marker[None], named)[0]:
                continue
            text = shortened(name)
            width = renderer.get_text_width_height_descent(text, self._font, False)[0] + 2 * pixel
            size = np.array([width, height])
            corners = point + _PLACES * size + _GAPS * _GAP_POINTS * pixel
            boxes = np.hstack([corners, corners + size])
            inside = (boxes[:, :2] >= area[:2]).all(1) & (boxes[:, 2:] <= area[2:]).all(1)
            free = inside & ~_overlaps(boxes, np.array(taken).reshape(-1, 4))
            if free.any():
                box = boxes[free.argmax()]
                taken += [box, own_marker]
                self.placed.append((text, box))
                self._paint(renderer, text, box, colour, pixel)
                if not is_small:
                    _pin(renderer, point, colour, pixel)
        self.stale = False

    def _candidates(self, area: np.ndarray, cell: float) -> list[tuple[np.ndarray, str, str]]:
        """The pixel position, name and colour of the points worth trying, best first."""
        assert self.axes is not None
        candidates = []
        for group in self.groups:
            pixels = self.axes.transData.transform(group.points)
            x, y = pixels.T
            rows = np.flatnonzero((x >= area[0]) & (x <= area[2]) & (y >= area[1]) & (y <= area[3]))
            if len(rows) > self._most:
                rows = rows[_best_in_each_cell(pixels[rows], group.importance[rows], 2 * cell)]
            rows = rows[np.argsort(-group.importance[rows], kind="stable")][: 2 * self._most]
            candidates += [(pixels[row], group.names[row], group.colour) for row in rows.tolist()]
        return candidates

    def _paint(
        self, renderer: RendererBase, text: str, box: np.ndarray, colour: str, pixel: float
    ) -> None:
        assert self.axes is not None
        context = renderer.new_gc()
        context.set_linewidth(0)
        frame = Affine2D().scale(*(box[2:] - box[:2])).translate(*box[:2])
        backing = to_rgba(self.axes.get_facecolor(), 0.8)
        renderer.draw_path(context, Path.unit_rectangle(), frame, backing)
        context.set_foreground(colour)
        baseline = box[1] + 0.27 * (box[3] - box[1])
        if renderer.flipy():
            baseline = renderer.get_canvas_width_height()[1] - baseline
        renderer.draw_text(context, box[0] + pixel, baseline, text, self._font, 0)
        context.restore()


def _pin(renderer: RendererBase, point: np.ndarray, colour: str, pixel: float) -> None:
    """Shows which point of a crowd a name belongs to."""
    context = renderer.new_gc()
    context.set_linewidth(0)
    place = Affine2D().scale(1.5 * pixel).translate(*point)
    renderer.draw_path(context, Path.unit_circle(), place, to_rgba(colour))
    context.restore()


def grid_cells(pixels: np.ndarray, size: float) -> np.ndarray:
    """For each point, the number of the square of this size that it falls in."""
    x, y = (((axis - axis.min()) / size).astype(np.intp) for axis in pixels.T)
    return x * (y.max() + 1) + y


def _best_in_each_cell(pixels: np.ndarray, importance: np.ndarray, size: float) -> np.ndarray:
    cells = grid_cells(pixels, size)
    best = np.full(cells.max() + 1, -np.inf)
    np.maximum.at(best, cells, importance)
    winners = np.flatnonzero(importance == best[cells])
    return np.sort(winners[np.unique(cells[winners], return_index=True)[1]])


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each box, whether it overlaps any of the others."""
    starts_before = boxes[:, None, :2] < others[None, :, 2:]
    ends_after = boxes[:, None, 2:] > others[None, :, :2]
    return np.any(np.all(starts_before & ends_after, axis=2), axis=1)
