"""What the maps have in common: points on equal scales, of which some can be picked out."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lsa_port.matrix.labels import positions_of
from lsa_port.plot.maps.coloring import Coloring
from lsa_port.plot.maps.key import MapKey
from lsa_port.plot.maps.markers import Markers
from lsa_port.plot.maps.point_labels import PointLabels

# Few points have names, which need room.
_MARGIN, _MARGIN_OF_CROWD, _CROWD = 0.08, 0.03, 500


class Plane:
    def __init__(self, ax: Axes) -> None:
        self.terms = self.docs = pd.DataFrame(np.empty((0, 2)))
        self.names = PointLabels()
        self.key: MapKey | None = None
        self._ax = ax
        self._marks: list[Line2D] = []
        self._documents: Markers | None = None
        self._corners, self._count = np.empty((0, 2)), 0
        ax.add_artist(self.names)

    @property
    def overlay(self) -> list[Artist]:
        """All that `mark` changes, in the order of drawing."""
        return sorted([*self._marks, self.names], key=Artist.get_zorder)

    def highlight(self, docs: Iterable[str] | None) -> None:
        """Fade all documents but these.

        Parameters
        ----------
        docs
            Their names; those that are not on the map are passed over. ``None`` fades nothing.
        """
        if self._documents is not None:
            names = [docs] if isinstance(docs, str) else docs
            self._documents.highlighted = None if names is None else self.docs.index.isin(names)
            self._documents.stale = True

    def limits(self, view: np.ndarray | None = None) -> np.ndarray:
        """The limits that fill the Axes at equal scales.

        Parameters
        ----------
        view
            ``[[left, right], [bottom, top]]``, which must be visible. By default, all the points.

        Returns
        -------
        numpy.ndarray
            The view, widened in one direction.
        """
        if view is None:
            points = np.vstack([self._corners, *(line.get_xydata() for line in self._marks)])
            points = points if len(points) else np.zeros((1, 2))
            view = np.column_stack([points.min(axis=0), points.max(axis=0)])
            margin = _MARGIN_OF_CROWD if self._count > _CROWD else _MARGIN
            view += np.array([-1, 1]) * (margin * np.ptp(view, axis=1).max() or 1)
        size = np.maximum(self._ax.bbox.size, 1)
        half = size * (np.ptp(view, axis=1) / size).max() / 2
        return view.mean(axis=1, keepdims=True) + np.outer(half, [-1, 1])

    def _include(self, points: np.ndarray) -> None:
        if len(points := points[np.isfinite(points).all(axis=1)]):
            self._count += len(points)
            self._corners = np.vstack([self._corners, points.min(axis=0), points.max(axis=0)])

    def _add_documents(
        self, places: pd.DataFrame, coloring: Coloring, rows: np.ndarray, scale: float = 1
    ) -> None:
        """Draw these rows. The colours and the view stay as they are for all."""
        self._include(places.to_numpy())
        self.docs, coloring = places.iloc[rows], coloring._replace(codes=coloring.codes[rows])
        self._documents = Markers(self.docs.to_numpy(), coloring, zorder=3, scale=scale)
        self._ax.add_line(self._documents)

    def _use_equal_scales(self) -> None:
        self._ax.update_datalim(self.limits().T)
        self._ax.margins(0)
        self._ax.autoscale_view()
        self._ax.set_aspect("equal")

    def _clear_marks(self) -> None:
        for line in self._marks:
            line.remove()
        self._marks, self.names.first = [], []

    def _ring(self, points: np.ndarray, colour: str) -> None:
        ring = {"marker": "o", "ms": 10, "mfc": "none", "mec": colour, "mew": 1.3}
        self._marks += self._ax.plot(*points.T, ls="none", zorder=4.5, **ring)  # type: ignore[arg-type]


def chosen_rows(choice: bool | Iterable[str], names: pd.Index, kind: str) -> np.ndarray:
    """The positions of all names, of none, or of those listed."""
    if choice is None or isinstance(choice, bool | np.bool_ | int):
        return np.arange(len(names) * bool(choice))
    return np.unique(positions_of(choice, names, kind)).astype(np.intp)
