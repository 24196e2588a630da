"""A matplotlib figure in the app's colours."""

import io
from collections.abc import Callable
from typing import Any, Self

import matplotlib
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QShowEvent

import lsa_port as lp
from lsa_port_gui import theme
from lsa_port_gui.theme import THEMES


def _look() -> object:
    return theme.current(), matplotlib.rcParams["font.size"]


class FigureView(FigureCanvasQTAgg):
    """Keeps the function that paints it, to paint again when the theme or the font changes."""

    exports = "figure"
    pressed = Signal(float, float)
    _painter: Callable[[Axes], Any] | None = None
    _background: str | None = None
    numbers: pd.DataFrame | pd.Series | None = None

    def __init__(self, layout: Any = "constrained") -> None:
        super().__init__(Figure(layout=layout))  # type: ignore[no-untyped-call]
        self.ax: Axes = self.figure.add_subplot(visible=False)
        self.drawn: Any = None
        self._look: object = None
        self.setMinimumSize(150, 110)
        self.mpl_connect("button_press_event", self._on_press)

    def sizeHint(self) -> QSize:
        return QSize(300, 200)

    def plot(self, painter: Callable[[Axes], Any]) -> None:
        """Paint on an empty Axes. ``drawn`` then holds what ``painter`` returned."""
        self._painter, self._look = painter, _look()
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

    def painted_anew(self, background: str, inches: tuple[float, float]) -> Self:
        """A hidden copy, on another ground and of another size."""
        assert self._painter is not None
        copy = self._blank_copy()
        copy._background = background
        copy.figure.set_size_inches(inches, forward=False)
        copy.plot(self._painter)
        return copy

    def _blank_copy(self) -> Self:
        return type(self)()

    def restyle(self) -> None:
        if self._painter is not None and self._look != _look() and self.isVisible():
            self.plot(self._painter)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.restyle()
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)  # type: ignore[no-untyped-call]
        self.restyle()

    def _on_press(self, event: Any) -> None:
        assert isinstance(event, MouseEvent)
        if self.ax.bbox.contains(event.x, event.y):
            self.pressed.emit(*self.ax.transData.inverted().transform((event.x, event.y)))


# GATHERED from widgets.printing: A figure for a page: on white, with a title, and of one size
# whatever the window's.


_CENTIMETRE = 1 / 2.54
_WIDTH, _HEIGHT, _HEADING = 16 * _CENTIMETRE, 12 * _CENTIMETRE, 1.3 * _CENTIMETRE
_MARGIN = 0.2 * _CENTIMETRE
_FIGURE = _WIDTH - 2 * _MARGIN, _HEIGHT - _HEADING - _MARGIN
_DOTS_PER_INCH = 300


def printed(view: FigureView, title: str, source: str, file_format: str) -> bytes:
    """The file's content. ``source`` goes below the title."""
    paper, buffer = THEMES["light"], io.BytesIO()
    with matplotlib.rc_context({"font.size": 9}):
        copy = view.painted_anew(paper.card, _FIGURE)
        figure = copy.figure
        # The heading lies above the figure's own area, so that no layout has to make room for it.
        for text, below_top, style in (
            (lp.plot.shorten(title, 70), 0.6, {"size": 11, "weight": "bold", "color": paper.ink}),
            (lp.plot.shorten(source, 110), 1.05, {"size": 8, "color": paper.muted}),
        ):
            up = 1 + (_HEADING - below_top * _CENTIMETRE) / _FIGURE[1]
            figure.text(0, up, text, style, **lp.plot.as_typed())
        page = Bbox.from_bounds(-_MARGIN, -_MARGIN, _WIDTH, _HEIGHT)
        figure.savefig(buffer, format=file_format, dpi=_DOTS_PER_INCH, bbox_inches=page)
    copy.deleteLater()
    return buffer.getvalue()
