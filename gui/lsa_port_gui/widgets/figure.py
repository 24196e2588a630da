"""A matplotlib figure in the app's colours, and the same figure for a printed page."""

import io
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, TypeAlias

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Signal
from PySide6.QtGui import QShowEvent, QWheelEvent

import lsa_port as lp
from lsa_port.plot import shorten
from lsa_port_gui import theme
from lsa_port_gui.widgets.basics import delay_timer

# The sizes of a printed figure are in inches, as matplotlib wants them.
_CENTIMETRE = 1 / 2.54
_PAGE_WIDTH = 16 * _CENTIMETRE
_PAGE_HEIGHT = 12 * _CENTIMETRE
_HEADING_HEIGHT = 1.3 * _CENTIMETRE
_MARGIN = 0.2 * _CENTIMETRE
_FIGURE_WIDTH = _PAGE_WIDTH - 2 * _MARGIN
_FIGURE_HEIGHT = _PAGE_HEIGHT - _HEADING_HEIGHT - _MARGIN
_DOTS_PER_INCH = 300
_RESIZING_PAUSE_MS = 60
_LINES_AROUND_ROWS = 6

Numbers: TypeAlias = pd.DataFrame | pd.Series | None


class FigureView(FigureCanvasQTAgg):
    """Keeps the function that paints it, to paint again when the theme or the font changes.

    ``pressed`` gives a click's place in the units of the axes.
    """

    exports = "figure"
    pressed = Signal(float, float)
    numbers: Numbers = None
    _painter: Callable[[Axes], Any] | None = None
    _background: str | None = None

    def __init__(self, layout: Any = "constrained") -> None:
        super().__init__(Figure(layout=layout))  # type: ignore[no-untyped-call]
        self.drawn: Any = None
        self._painted_look: object = None
        self.setMinimumSize(150, 110)
        self.mpl_connect("button_press_event", self._on_press)

    @cached_property
    def ax(self) -> Axes:
        """The Axes of the last plot. Making one is slow, so before that it is made on demand."""
        return self.figure.add_subplot(visible=False)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def plot(self, painter: Callable[[Axes], Any], numbers: Numbers = None) -> None:
        """Paint on an empty Axes. ``drawn`` then holds what ``painter`` returned.

        ``numbers`` is the table that the figure shows, so that it can be exported.
        """
        self._painter, self._painted_look, self.numbers = painter, self._look(), numbers
        background = self._background or theme.current().card
        # Figure.clear would first reset each Axes, which takes as long as making a new one.
        for old in self.figure.axes:
            self.figure.delaxes(old)
        self.figure.set_facecolor(background)
        self.ax = self.figure.add_subplot(facecolor=background)
        self.drawn = painter(self.ax)
        self.draw_idle()  # type: ignore[no-untyped-call]

    def table(self) -> pd.DataFrame | None:
        """The numbers that are drawn: ``numbers``, or else a table that the painter gave."""
        found = self.drawn if self.numbers is None else self.numbers
        return pd.DataFrame(found) if isinstance(found, pd.DataFrame | pd.Series) else None

    def point_at(self, place: QPoint | QPointF) -> np.ndarray:
        """A place in the widget, in the units of the axes."""
        pixel = self.mouseEventCoords(place)  # type: ignore[no-untyped-call]
        return self.ax.transData.inverted().transform(pixel)

    def paint_copy(self, background: str, inches: tuple[float, float]) -> Self:
        """A hidden copy, on another ground and of another size. The caller deletes it."""
        assert self._painter is not None
        copy = self._blank_copy()
        copy._background = background
        copy.figure.set_size_inches(inches, forward=False)
        copy.plot(self._painter)
        return copy

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._restyle()
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)  # type: ignore[no-untyped-call]
        self._restyle()

    def _look(self) -> object:
        """What a figure must be painted again for."""
        return theme.current(), matplotlib.rcParams["font.size"]

    def _blank_copy(self) -> Self:
        return type(self)()

    def _restyle(self) -> None:
        if self._painter is not None and self._painted_look != self._look() and self.isVisible():
            self.plot(self._painter, self.numbers)

    def _on_press(self, event: Any) -> None:
        assert isinstance(event, MouseEvent)
        if self.ax.bbox.contains(event.x, event.y):
            self.pressed.emit(*self.ax.transData.inverted().transform((event.x, event.y)))


class RowsView(FigureView):
    """For a figure with a row for each theme, in a `Card` that scrolls.

    Its lettering is fitted to the room, so it is painted again at a new size.
    """

    def __init__(self) -> None:
        super().__init__()
        pause = delay_timer(self, _RESIZING_PAUSE_MS, self._restyle)
        self.mpl_connect("resize_event", lambda _: pause.start())

    def make_room_for(self, rows: int) -> None:
        self.setMinimumHeight((rows + _LINES_AROUND_ROWS) * self.fontMetrics().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        # matplotlib would keep it from the scroll area.
        event.ignore()

    def _look(self) -> object:
        return super()._look(), tuple(self.figure.bbox.size)


def render_for_print(view: FigureView, title: str, source: str, file_format: str) -> bytes:
    """A figure as the content of a file: on white, and of one size whatever the window's.

    ``source`` goes below the title.
    """
    paper = theme.THEMES["light"]
    buffer = io.BytesIO()
    with matplotlib.rc_context({"font.size": 9}):
        copy = view.paint_copy(paper.card, (_FIGURE_WIDTH, _FIGURE_HEIGHT))
        figure = copy.figure
        _add_heading(figure, shorten(title, 70), 0.6, size=11, weight="bold", color=paper.ink)
        _add_heading(figure, shorten(source, 110), 1.05, size=8, color=paper.muted)
        page = Bbox.from_bounds(-_MARGIN, -_MARGIN, _PAGE_WIDTH, _PAGE_HEIGHT)
        figure.savefig(buffer, format=file_format, dpi=_DOTS_PER_INCH, bbox_inches=page)
    copy.deleteLater()
    return buffer.getvalue()


def _add_heading(figure: Figure, text: str, centimetres_down: float, **style: Any) -> None:
    """Write above the figure's own area, so that no layout has to make room for the text."""
    y = 1 + (_HEADING_HEIGHT - centimetres_down * _CENTIMETRE) / _FIGURE_HEIGHT
    figure.text(0, y, text, style, **lp.plot.as_typed())
