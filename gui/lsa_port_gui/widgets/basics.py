"""Short ways to make small widgets and layouts. Text is always shown as typed."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from lsa_port.plot import shorten

STRETCH: Literal["stretch"] = "stretch"
_TYPING_PAUSE_MS = 150
_Item = QWidget | QLayout | Literal["stretch"]
_Widget = TypeVar("_Widget", bound=QWidget)


def tooltip(text: str) -> str:
    """``text`` for a tooltip, which Qt would otherwise read as HTML and leave unwrapped."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: object) -> str:
    """``text`` for a button or a menu, where a lone & would mark a shortcut."""
    return shorten(text, 48).replace("&", "&&")


def with_tip(widget: _Widget, tip: str) -> _Widget:
    widget.setToolTip(tooltip(tip))
    return widget


def label(text: str = "", *, muted: bool = False, wrap: bool = False, tip: str = "") -> QLabel:
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName("muted" if muted else "")
    if wrap:
        # A long word must not push the window wider.
        made.setMinimumWidth(40)
    return with_tip(made, tip)


def heading(text: str, size: str = "heading", tip: str = "") -> QLabel:
    """``size`` is "heading", "large" or "huge"."""
    made = label(text, tip=tip)
    made.setObjectName(size)
    return made


class ElidedLabel(QLabel):
    """One line that takes whatever room there is, and ends in … if that is too little."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(kind)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment().value | Qt.TextFlag.TextSingleLine.value, text)


def button(
    text: str, action: Callable[[], object] | None, kind: str = "", tip: str = ""
) -> QPushButton:
    """``kind`` is "primary", "link", "group", "tab" or plain."""
    made = QPushButton(text, autoDefault=False)
    made.setObjectName(kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if kind == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if action is not None:
        made.clicked.connect(lambda: action())
    return with_tip(made, tip)


def one_of(parent: QWidget, buttons: Iterable[QPushButton]) -> None:
    """Make buttons of which the last one pressed stays down."""
    group = QButtonGroup(parent)
    for each in buttons:
        each.setCheckable(True)
        group.addButton(each)


def search_as_typed(field: QLineEdit, search: Callable[[], object]) -> None:
    """Search when the typing pauses, and at once on Enter."""
    pause = QTimer(field, singleShot=True, interval=_TYPING_PAUSE_MS)
    pause.timeout.connect(search)
    field.textChanged.connect(lambda: pause.start())
    field.returnPressed.connect(search)


def row(*items: _Item, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: _Item, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def _filled(layout: Any, items: Iterable[_Item], spacing: int) -> Any:
    assert isinstance(layout, QBoxLayout)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addStretch(1)
    return layout


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def split(name: str, shares: Mapping[Any, int], vertical: bool = False) -> QSplitter:
    """Panes with these shares of the room. The window remembers their sizes under ``name``."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setObjectName(name)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(8)
    splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    for position, pane in enumerate(shares):
        splitter.addWidget(pane)
        splitter.setStretchFactor(position, 1)
    splitter.setSizes([share * 1000 for share in shares.values()])
    return splitter


class Choice(QComboBox):
    """A list of values under readable names. ``picked`` tells only of the user's choices."""

    picked = Signal(object)

    def __init__(
        self, names: Mapping[Any, str] | None = None, tip: str = "", width: int = 0
    ) -> None:
        super().__init__()
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._names: dict[Any, str] = {}
        self.setMaxVisibleItems(24)
        policy = QComboBox.SizeAdjustPolicy
        self.setMinimumContentsLength(width)
        self.setSizeAdjustPolicy(
            policy.AdjustToMinimumContentsLengthWithIcon if width else policy.AdjustToContents
        )
        self.offer(names or {})
        self.currentIndexChanged.connect(lambda: self.picked.emit(self.value()))

    def offer(self, names: Mapping[Any, str]) -> None:
        if list(names.items()) != list(self._names.items()):
            kept = self.value() if self._names else next(iter(names), None)
            self._names = dict(names)
            with QSignalBlocker(self):
                self.clear()
                self.addItems([shorten(name, 60) for name in names.values()])
            self.show_value(kept)

    def value(self) -> Any:
        return list(self._names)[self.currentIndex()] if self._names else None

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(list(self._names).index(value) if value in self._names else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling past a control must not change it.
        event.ignore()


class Number(QSpinBox):
    """A whole number. With ``unset``, the value below ``least`` shows that word and is ``None``."""

    picked = Signal(object)

    def __init__(self, least: int, most: int, unset: str = "", tip: str = "") -> None:
        super().__init__()
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)
        self.setSpecialValueText(unset)
        self.setRange(least - bool(unset), most)
        self.valueChanged.connect(lambda: self.picked.emit(self.number()))

    def number(self) -> Any:
        is_unset = self.specialValueText() and self.value() == self.minimum()
        return None if is_unset else self.value()

    def show_value(self, value: int | None, most: int | None = None) -> None:
        with QSignalBlocker(self):
            if most is not None and most != self.maximum():
                self.setMaximum(max(most, self.minimum()))
            # Setting the same value again would wipe out what is being typed.
            if value != self.number():
                self.setValue(self.minimum() if value is None else min(value, self.maximum()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Fraction(QDoubleSpinBox):
    picked = Signal(object)

    def __init__(self, least: float, most: float, tip: str = "") -> None:
        super().__init__(singleStep=0.05)
        self.setToolTip(tooltip(tip))
        self.setKeyboardTracking(False)
        self.setRange(least, most)
        self.valueChanged.connect(self.picked.emit)

    def show_value(self, value: float) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)


class Switch(QCheckBox):
    picked = Signal(object)

    def __init__(self, text: str, tip: str = "") -> None:
        super().__init__(text)
        self.setToolTip(tooltip(tip))
        self.toggled.connect(self.picked.emit)

    def show_value(self, value: bool) -> None:
        with QSignalBlocker(self):
            self.setChecked(value)


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if (widget := item.widget()) is not None:
            widget.hide()
            widget.deleteLater()
