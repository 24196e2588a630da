"""The map, with hovering, clicking, panning, zooming and the lasso."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.path import Path
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip

from lsa_port.plot import DocumentMap, Map
from lsa_port_gui import theme
from lsa_port_gui.widgets.basics import tooltip
from lsa_port_gui.widgets.figure import FigureView

_CROWD = 20_000
_REACH = 9
_DRAG_STARTS_AT = 4
_ZOOM_PER_NOTCH = 1.25
_DEEPEST_ZOOM = 1e-6


class MapView(FigureView):
    """Shows what `space_map` or `document_map` draws, always on equal scales.

    ``picked`` gives the kind ("term" or "document") and the name of a clicked point, and
    ``category_picked`` the category whose name was clicked. ``cleared`` is a click on nothing.
    """

    picked = Signal(str, str)
    category_picked = Signal(object)
    lassoed = Signal(list)
    cleared = Signal()
    drawn: Map | DocumentMap | None
    _backdrop: Any = None

    def __init__(self) -> None:
        super().__init__(layout=None)
        self.is_lassoing = False
        self.hovered: tuple[str, Any] | None = None
        self.describe: Callable[[str, str], str] = lambda kind, name: name
        # Where the user has gone. None is the whole map.
        self._view: np.ndarray | None = None
        self._marks: tuple[str | None, Sequence[str], Sequence[str]] | None = None
        self._highlighted: Collection[str] | None = None
        self._has_new_crowd = False
        self._after_input = QTimer(self, singleShot=True, interval=25)
        self._after_input.timeout.connect(self.draw_idle)
        self._trail: list[QPointF] = []
        self._is_dragging = self._draws_lasso = False
        self.mpl_connect("resize_event", lambda _: self._fit())

    def plot(self, painter: Callable[[Axes], Any], keep_view: bool = False) -> None:
        """A new plot has no marks, and no highlights but its own."""
        is_restyled = painter is self._painter
        super().plot(painter)
        # matplotlib would keep the scales equal by shrinking the Axes; `_fit` widens the view.
        self.ax.set_aspect("auto")
        if not is_restyled:
            self._marks = self._highlighted = None
            self._view = self._view if keep_view else None
        if self._marks is not None:
            self.mark(*self._marks)
        if self._highlighted is not None:
            self.highlight(self._highlighted)
        self._has_new_crowd = (
            not keep_view and self.drawn is not None and len(self.drawn.terms) > _CROWD
        )
        self._fit()

    def mark(
        self, query: str | None = None, terms: Sequence[str] = (), docs: Sequence[str] = ()
    ) -> None:
        """Change only the marks, which is far quicker than a new plot. A layout has only docs."""
        assert self.drawn is not None
        self._marks = query, terms, docs
        view = self._limits()
        if isinstance(self.drawn, Map):
            self.drawn.mark(query, terms, docs)
        else:
            self.drawn.mark(docs)
        self._set_limits()
        if self._backdrop is None or not np.allclose(view, self._limits(), atol=0):
            self.draw_idle()
        else:
            self.restore_region(self._backdrop)  # type: ignore[no-untyped-call]
            self._draw_overlay()

    def highlight(self, docs: Collection[str] | None) -> None:
        """Fade all documents but these, or with ``None`` fade none."""
        assert self.drawn is not None
        if docs is not None or self._highlighted is not None:
            self._highlighted = docs
            self.drawn.highlight(docs)
            self.draw_idle()

    def table(self) -> pd.DataFrame | None:
        """The points, and as ``colour`` any ``numbers`` that the documents are coloured by."""
        if self.drawn is None:
            return None
        docs, terms = (
            each.set_axis(["x", "y"], axis=1) for each in (self.drawn.docs, self.drawn.terms)
        )
        colours = {} if self.numbers is None else {"colour": self.numbers.reindex(docs.index)}
        parts = [docs.assign(kind="document", **colours), terms.assign(kind="term")]
        parts = [each for each in parts if len(each)]
        return pd.concat(parts).rename_axis("name") if parts else None

    def _blank_copy(self) -> Self:
        copy = type(self)()
        copy._painter, copy._view = self._painter, self._view
        copy._marks, copy._highlighted = self._marks, self._highlighted
        return copy

    def draw_idle(self) -> None:
        self._backdrop = None
        super().draw_idle()  # type: ignore[no-untyped-call]

    def draw(self) -> None:
        """Draw the points, and keep a copy on which to draw other marks later."""
        if self._has_new_crowd:
            # Laying out a new crowd and drawing it take 0.1 s each: let input in between.
            self._has_new_crowd = False
            self.get_renderer().clear()  # type: ignore[no-untyped-call]
            self._after_input.start()
            return
        overlay = [] if self.drawn is None else self.drawn.overlay
        for artist in overlay:
            artist.set_visible(False)
        super().draw()  # type: ignore[no-untyped-call]
        for artist in overlay:
            artist.set_visible(True)
        self._backdrop = self.copy_from_bbox(self.figure.bbox)  # type: ignore[no-untyped-call]
        self._draw_overlay()

    def _draw_overlay(self) -> None:
        for artist in [] if self.drawn is None else self.drawn.overlay:
            self.ax.draw_artist(artist)
        self.update()

    def terms_at(self, place: Any) -> list[str]:
        kind, name = self._nearest(QPointF(place)) or ("", "")
        return [name] * (kind == "term")

    def reset_view(self) -> None:
        self._look_at(None)

    def centre_on(self, point: np.ndarray) -> None:
        """Go to a point, close enough to read its neighbours if the map is crowded."""
        assert self.drawn is not None
        if len(self.drawn.terms) + len(self.drawn.docs) < 100:
            self.reset_view()
            return
        reach = np.diff(self.drawn.limits())[:, 0] / 8
        self._look_at(np.column_stack([point - reach, point + reach]))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.drawn is None:
            return
        centre = self._point_at(event.position())[:, None]
        factor = _ZOOM_PER_NOTCH ** (-event.angleDelta().y() / 120)
        view = centre + (self._limits() - centre) * factor
        if _DEEPEST_ZOOM < np.diff(view[0])[0] / np.diff(self.drawn.limits()[0])[0] < 10:
            self._look_at(view)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._trail, self._is_dragging = [event.position()], False
            self._draws_lasso = self.is_lassoing or shift

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        here = event.position()
        if not self._trail:
            self._hover(event)
            return
        self._is_dragging |= (here - self._trail[0]).manhattanLength() > _DRAG_STARTS_AT
        if not self._is_dragging:
            return
        if not self._draws_lasso:
            shift = self._point_at(self._trail[-1]) - self._point_at(here)
            self._look_at(self._limits() + shift[:, None])
        self._trail.append(here)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        trail, self._trail = self._trail, []
        if not trail or self.drawn is None:
            return
        if not self._is_dragging:
            if (found := self._nearest(event.position())) and found[0] == "category":
                self.category_picked.emit(found[1])
            elif found:
                self.picked.emit(*found)
            else:
                self.cleared.emit()
        elif self._draws_lasso:
            outline = Path([self._point_at(place) for place in trail])
            inside = outline.contains_points(self.drawn.docs.to_numpy())
            self.lassoed.emit(self.drawn.docs.index[inside].tolist())
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._nearest(event.position()) is None:
            self.reset_view()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)  # type: ignore[no-untyped-call]
        if self._draws_lasso and len(self._trail) > 1:
            colour = QColor(theme.current().accent)
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(colour, 1.5, Qt.PenStyle.DashLine))
                colour.setAlphaF(0.12)
                painter.setBrush(colour)
                painter.drawPolygon(self._trail)

    def _hover(self, event: QMouseEvent) -> None:
        if (found := self._nearest(event.position())) == self.hovered:
            return
        self.hovered = found
        self.setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        text = tooltip(self.describe(*found)) if found and found[0] != "category" else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def _nearest(self, place: QPointF) -> tuple[str, Any] | None:
        if self.drawn is None:
            return None
        pixel = np.array(self.mouseEventCoords(place))  # type: ignore[no-untyped-call]
        if (placed := self.drawn.names.named_at(pixel)) and placed.kind != "query":
            return placed.kind, placed.name
        regions = self.drawn.regions if isinstance(self.drawn, DocumentMap) else None
        if regions is not None and (category := regions.named_at(pixel)) is not None:
            return "category", category
        centre = self._point_at(place)
        per_pixel = np.abs(self._point_at(place + QPointF(1, 1)) - centre)
        best, best_distance = None, float(_REACH**2)
        for kind, points in (("document", self.drawn.docs), ("term", self.drawn.terms)):
            x, y = points.to_numpy().T
            distances = ((x - centre[0]) / per_pixel[0]) ** 2 + (
                (y - centre[1]) / per_pixel[1]
            ) ** 2
            if len(points) and distances.min() < best_distance:
                best, best_distance = (kind, points.index[distances.argmin()]), distances.min()
        return best

    def _point_at(self, place: QPointF) -> np.ndarray:
        pixel = self.mouseEventCoords(place)  # type: ignore[no-untyped-call]
        return self.ax.transData.inverted().transform(pixel)

    def _limits(self) -> np.ndarray:
        return np.array([self.ax.get_xlim(), self.ax.get_ylim()])

    def _look_at(self, view: np.ndarray | None) -> None:
        self._view = view
        self._set_limits()
        self.draw_idle()

    def _set_limits(self) -> None:
        if self.drawn is not None:
            across, up = self.drawn.limits(self._view)
            self.ax.set(xlim=across, ylim=up)

    def _fit(self) -> None:
        """Fixed margins: a layout engine would double the time of a redraw, and jump on zoom."""
        em = self.ax.xaxis.label.get_fontsize() * self.figure.dpi / 72  # type: ignore[operator]
        width, height = self.figure.bbox.size
        left, bottom = 2.0, 1.6 * em if self.ax.get_xlabel() else 2.0
        if self.ax.get_ylabel():
            left, bottom = 4.8 * em, 3.2 * em
        right, top = 0.5 * em, 1.8 * em if self.ax.get_title("left") else 0.5 * em
        if self.drawn is not None and (key := self.drawn.key) is not None:
            size = key.get_window_extent()
            right, top = (2 * right + size.width, top) if key.beside else (right, top + size.height)
        room = max(width - left - right, 1), max(height - bottom - top, 1)
        self.ax.set_position((left / width, bottom / height, room[0] / width, room[1] / height))
        self._set_limits()
