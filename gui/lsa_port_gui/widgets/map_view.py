"""The map, with hovering, clicking, panning, zooming and the lasso."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.path import Path
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip

from lsa_port.plot import DocumentMap, Map
from lsa_port_gui import theme
from lsa_port_gui.widgets.basics import delay_timer, tooltip
from lsa_port_gui.widgets.figure import FigureView, Numbers

_MANY_TERMS = 20_000
_FEW_POINTS = 100
_HOVER_PIXELS = 9
_DRAG_PIXELS = 4
_ZOOM_PER_NOTCH = 1.25
# These are the widths of the view as shares of the whole map's.
_NARROWEST_VIEW = 1e-6
_WIDEST_VIEW = 10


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
    # An exported copy has its legend in any case.
    has_legend = True
    # The picture without its marks, on which other marks are drawn.
    _backdrop: Any = None

    def __init__(self) -> None:
        super().__init__(layout=None)
        self.is_lassoing = False
        self.hovered: tuple[str, Any] | None = None
        self.describe: Callable[[str, str], str] = lambda kind, name: name
        # The limits that the user has zoomed or moved to, or None for the whole map.
        self._view: np.ndarray | None = None
        self._marks: tuple[str | None, Sequence[str], Sequence[str]] | None = None
        self._highlighted: Collection[str] | None = None
        self._defers_drawing = False
        self._deferred_drawing = delay_timer(self, 25, self.draw_idle)
        self._trail: list[QPointF] = []
        self._is_dragging = False
        self._draws_lasso = False
        self.mpl_connect("resize_event", lambda _: self._fit())

    def plot(
        self, painter: Callable[[Axes], Any], numbers: Numbers = None, keep_view: bool = False
    ) -> None:
        """A new plot has no marks, and no highlights but its own."""
        is_restyled = painter is self._painter
        super().plot(painter, numbers)
        if not self.has_legend and self.drawn is not None and self.drawn.key is not None:
            self.drawn.key.remove()
            self.drawn.key = None
        # matplotlib would keep the scales equal by shrinking the Axes; `_fit` widens the view.
        self.ax.set_aspect("auto")
        if not is_restyled:
            self._marks = None
            self._highlighted = None
            if not keep_view:
                self._view = None
        if self._marks is not None:
            self.mark(*self._marks)
        if self._highlighted is not None:
            self.highlight(self._highlighted)
        has_many_terms = self.drawn is not None and len(self.drawn.terms) > _MANY_TERMS
        self._defers_drawing = has_many_terms and not keep_view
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
        docs = self.drawn.docs.set_axis(["x", "y"], axis=1).assign(kind="document")
        terms = self.drawn.terms.set_axis(["x", "y"], axis=1).assign(kind="term")
        if self.numbers is not None:
            docs = docs.assign(colour=self.numbers.reindex(docs.index))
        parts = [each for each in (docs, terms) if len(each)]
        return pd.concat(parts).rename_axis("name") if parts else None

    def terms_at(self, place: QPoint) -> list[str]:
        kind, name = self._nearest(QPointF(place)) or ("", "")
        return [name] if kind == "term" else []

    def reset_view(self) -> None:
        self._look_at(None)

    def centre_on(self, point: np.ndarray) -> None:
        """Go to a point, close enough to read its neighbours if the map is crowded."""
        assert self.drawn is not None
        if len(self.drawn.terms) + len(self.drawn.docs) < _FEW_POINTS:
            self.reset_view()
            return
        reach = np.diff(self.drawn.limits())[:, 0] / 8
        self._look_at(np.column_stack([point - reach, point + reach]))

    def draw_idle(self) -> None:
        self._backdrop = None
        super().draw_idle()  # type: ignore[no-untyped-call]

    def draw(self) -> None:
        """Draw the points, and keep a copy on which to draw other marks later."""
        if self._defers_drawing:
            # Placing many terms and drawing them take 0.1 s each, so input is handled in between.
            self._defers_drawing = False
            self.get_renderer().clear()  # type: ignore[no-untyped-call]
            self._deferred_drawing.start()
            return
        overlay = self._overlay()
        for artist in overlay:
            artist.set_visible(False)
        super().draw()  # type: ignore[no-untyped-call]
        for artist in overlay:
            artist.set_visible(True)
        self._backdrop = self.copy_from_bbox(self.figure.bbox)  # type: ignore[no-untyped-call]
        self._draw_overlay()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.drawn is None:
            return
        centre = self.point_at(event.position())[:, None]
        factor = _ZOOM_PER_NOTCH ** (-event.angleDelta().y() / 120)
        view = centre + (self._limits() - centre) * factor
        share = np.diff(view[0])[0] / np.diff(self.drawn.limits()[0])[0]
        if _NARROWEST_VIEW < share < _WIDEST_VIEW:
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
        if (here - self._trail[0]).manhattanLength() > _DRAG_PIXELS:
            self._is_dragging = True
        if not self._is_dragging:
            return
        if not self._draws_lasso:
            shift = self.point_at(self._trail[-1]) - self.point_at(here)
            self._look_at(self._limits() + shift[:, None])
        self._trail.append(here)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        trail, self._trail = self._trail, []
        if not trail or self.drawn is None:
            return
        if not self._is_dragging:
            self._click(event.position())
        elif self._draws_lasso:
            outline = Path([self.point_at(place) for place in trail])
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

    def _blank_copy(self) -> Self:
        copy = type(self)()
        copy._painter, copy._view = self._painter, self._view
        copy._marks, copy._highlighted = self._marks, self._highlighted
        return copy

    def _overlay(self) -> Sequence[Any]:
        return [] if self.drawn is None else self.drawn.overlay

    def _draw_overlay(self) -> None:
        for artist in self._overlay():
            self.ax.draw_artist(artist)
        self.update()

    def _click(self, place: QPointF) -> None:
        found = self._nearest(place)
        if found is None:
            self.cleared.emit()
            return
        kind, name = found
        if kind == "category":
            self.category_picked.emit(name)
        else:
            self.picked.emit(kind, name)

    def _hover(self, event: QMouseEvent) -> None:
        found = self._nearest(event.position())
        if found == self.hovered:
            return
        self.hovered = found
        self.setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        text = tooltip(self.describe(*found)) if found and found[0] != "category" else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def _nearest(self, place: QPointF) -> tuple[str, Any] | None:
        """The kind and the name of what is at a place: a written name, or else a point in reach."""
        if self.drawn is None:
            return None
        pixel = np.array(self.mouseEventCoords(place))  # type: ignore[no-untyped-call]
        written = self.drawn.names.named_at(pixel)
        if written is not None and written.kind != "query":
            return written.kind, written.name
        if isinstance(self.drawn, DocumentMap) and self.drawn.regions is not None:
            category = self.drawn.regions.named_at(pixel)
            if category is not None:
                return "category", category
        centre = self.point_at(place)
        per_pixel = np.abs(self.point_at(place + QPointF(1, 1)) - centre)
        nearest, least = None, float(_HOVER_PIXELS**2)
        for kind, points in (("document", self.drawn.docs), ("term", self.drawn.terms)):
            x, y = points.to_numpy().T
            across = (x - centre[0]) / per_pixel[0]
            up = (y - centre[1]) / per_pixel[1]
            squares = across**2 + up**2
            if len(points) and squares.min() < least:
                nearest = kind, points.index[squares.argmin()]
                least = squares.min()
        return nearest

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
        """Set fixed margins. A layout engine would double a redraw's time, and jump on a zoom."""
        em = self.ax.xaxis.label.get_fontsize() * self.figure.dpi / 72  # type: ignore[operator]
        left = bottom = 2.0
        if self.ax.get_ylabel():
            left, bottom = 4.8 * em, 3.2 * em
        elif self.ax.get_xlabel():
            bottom = 1.6 * em
        right = 0.5 * em
        top = 1.8 * em if self.ax.get_title("left") else 0.5 * em
        key = None if self.drawn is None else self.drawn.key
        if key is not None and key.beside:
            right = 2 * right + key.get_window_extent().width
        elif key is not None:
            top += key.get_window_extent().height
        width, height = self.figure.bbox.size
        across = max(width - left - right, 1)
        up = max(height - bottom - top, 1)
        self.ax.set_position((left / width, bottom / height, across / width, up / height))
        self._set_limits()
