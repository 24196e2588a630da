"""Each category's name where its points are densest, placed anew at each draw."""

from collections.abc import Hashable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.patches import BoxStyle
from matplotlib.transforms import Affine2D
from scipy.ndimage import gaussian_filter

from lsa_port.plot.maps.coloring import GREY
from lsa_port.plot.maps.lettering import Lettering, points
from lsa_port.plot.maps.markers import Markers
from lsa_port.plot.maps.point_labels import Placed, draw_leader_line, name_at, overlap_table
from lsa_port.plot.style import figure_name

_CELLS = 48
_LINE_LENGTH = 17
_LONGEST = 42
# Names may cover this share of the map. Those of smaller categories appear on zooming in.
_MOST_COVERED = 0.3
_MOST_HIDDEN = 0.4
_LEAST_SHARE = 0.05
_SAMPLE = 40
_ROUNDED = BoxStyle.Round(pad=0, rounding_size=3)
_STEPS = np.mgrid[-10:11, -8:9].reshape(2, -1).T / 2
# In line heights from the densest point, the nearest first.
_OFFSETS = _STEPS[np.argsort(np.hypot(*_STEPS.T), kind="stable")]


class RegionNames(Artist):
    """Names never overlap: one whose place is taken moves aside, on a line if need be."""

    zorder = 4

    def __init__(self, markers: Markers, ink: str) -> None:
        super().__init__()
        self.placed: list[Placed] = []
        self._markers, self._ink = markers, ink
        self._lines = [_wrapped(name) for name in markers.coloring.values]
        self._letterings = Lettering(), Lettering("x-small")
        self.set_in_layout(False)

    def named_at(self, pixel: np.ndarray) -> Hashable | None:
        """The category whose name the last draw put over this pixel."""
        placed = name_at(self.placed, pixel)
        return None if placed is None else placed.name

    def draw(self, renderer: RendererBase) -> None:
        self.placed = []
        if self.axes is None or not self.get_visible():
            return
        area, pixel = np.array(self.axes.bbox.extents), points(renderer)
        regions = self._regions(area)
        room = _MOST_COVERED * np.prod(area[2:] - area[:2])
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
            free = ~overlap_table(boxes, taken).any(axis=1)
            if free.any() and np.prod(size) < room:
                # A small island would vanish under its name, which then goes beside it.
                spares = overlap_table(boxes, np.tile(region, 2)).mean(axis=1) <= _MOST_HIDDEN
                placed[code] = box = boxes[(free * (1 + spares)).argmax()]
                taken = np.vstack([taken, box + pixel * np.array([-1.5, -1.5, 1.5, 1.5])])
                room -= np.prod(size)
                if not ((box[:2] <= centre) & (centre <= box[2:])).all():
                    draw_leader_line(renderer, centre, box, self._ink)
        for code, box in placed.items():
            self.placed.append(Placed("category", self._markers.coloring.values[code], box))
            self._draw_name(renderer, lettering, code, box)
        self.stale = False

    def _regions(self, area: np.ndarray) -> dict[int, np.ndarray]:
        """For each category in view, the largest first, a sample of its points, densest first."""
        assert self.axes is not None
        pixels = self.axes.transData.transform(self._markers.points)
        codes, highlighted = self._markers.coloring.codes, self._markers.highlighted
        counts = (codes != GREY) & (pixels > area[:2]).all(1) & (pixels < area[2:]).all(1)
        if highlighted is not None:
            counts &= highlighted
        pixels, codes = pixels[counts], codes[counts]
        if not len(codes):
            return {}
        across, up = ((pixels - area[:2]) * _CELLS / (area[2:] - area[:2]).max()).astype(int).T
        shape = codes.max() + 1, _CELLS + 1, _CELLS + 1
        cells = np.ravel_multi_index((codes, across, up), shape)
        grids = np.bincount(cells, minlength=np.prod(shape)).reshape(shape).astype(np.float32)
        density = gaussian_filter(grids, (0, 1.3, 1.3), mode="constant")
        # Times its share of the place, so that a name does not settle on a crowd of others.
        scores = density.flat[cells] ** 2 / density.sum(axis=0)[across, up]
        sizes = np.bincount(codes)
        # A few strays of a category that lies elsewhere are no region.
        wholes = np.bincount(self._markers.coloring.codes + 1)[1 : len(sizes) + 1]
        sizes[sizes < _LEAST_SHARE * np.minimum(wholes, len(codes))] = 0
        largest = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        ranked = np.argsort(-scores, kind="stable")
        members = {int(code): ranked[codes[ranked] == code] for code in largest}
        return {code: pixels[rows[:: 1 + len(rows) // _SAMPLE]] for code, rows in members.items()}

    def _size(self, renderer: RendererBase, lettering: Lettering, code: int) -> np.ndarray:
        lines, pixel = self._lines[code], points(renderer)
        width = max(lettering.width(renderer, line) for line in lines)
        return np.array([width + 5 * pixel, len(lines) * lettering.height(renderer) + pixel])

    def _draw_name(
        self, renderer: RendererBase, lettering: Lettering, code: int, box: np.ndarray
    ) -> None:
        assert self.axes is not None
        pixel, height = points(renderer), lettering.height(renderer)
        context = renderer.new_gc()
        context.set_linewidth(1.1)
        context.set_foreground(self._markers.coloring.entries[code].colour)
        outline = _ROUNDED(box[0], box[1], box[2] - box[0], box[3] - box[1], pixel)
        renderer.draw_path(context, outline, Affine2D(), to_rgba(self.axes.get_facecolor(), 0.82))
        context.restore()
        for number, line in enumerate(self._lines[code], 1):
            left = (box[0] + box[2] - lettering.width(renderer, line)) / 2
            corner = np.array([left, box[3] - number * height - pixel / 2])
            lettering.draw(renderer, line, corner, self._ink)


def _wrapped(category: object) -> list[str]:
    """A long name on two lines, as even as its spaces allow, and cut between words."""
    name = figure_name(category, _LONGEST)
    if name.endswith("…") and (space := name.rfind(" ")) > _LONGEST // 2:
        name = name[:space].rstrip(",") + "…"
    spaces = [at for at, letter in enumerate(name) if letter == " "]
    if len(name) <= _LINE_LENGTH or not spaces:
        return [name]
    cut = min(spaces, key=lambda at: abs(2 * at - len(name)))
    return [name[:cut], name[cut + 1 :]]
