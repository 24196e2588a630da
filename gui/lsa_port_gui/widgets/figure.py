"""A matplotlib figure in the app's colours."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QShowEvent

from lsa_port_gui import theme


def _look() -> object:
    return theme.current(), matplotlib.rcParams["font.size"]


class FigureView(FigureCanvasQTAgg):
    """Keeps the function that paints it, to paint again when the theme or the font changes."""

    exports = "figure"
    pressed = Signal(float, float)
    _painter: Callable[[Axes], Any] | None = None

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
        background = theme.current().card
        # Figure.clear would first reset each Axes, which takes as long as making a new one.
        for old in self.figure.axes:
            self.figure.delaxes(old)
        self.figure.set_facecolor(background)
        self.ax = self.figure.add_subplot(facecolor=background)
        self.drawn = painter(self.ax)
        self.draw_idle()  # type: ignore[no-untyped-call]

    def file_bytes(self, file_format: str) -> bytes:
        buffer = io.BytesIO()
        self.figure.savefig(buffer, format=file_format, dpi=200)
        self.draw_idle()  # type: ignore[no-untyped-call]
        return buffer.getvalue()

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
