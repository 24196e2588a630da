"""Short ways to make small widgets and layouts. Text is always shown as typed."""

import html
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QSplitter,
    QStackedLayout,
    QStackedWidget,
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


# GATHERED from widgets.card: The frames that views are made of.


class Notice(QWidget):
    """Stands in for content that is not there, and says what to do next."""

    def __init__(self) -> None:
        super().__init__()
        self.text = label(muted=True, wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._action: Callable[[], object] | None = None
        self.button = button("", lambda: self._action and self._action(), "primary")
        self.choices: dict[str, QPushButton] = {}
        self._choices = row()
        buttons = row(STRETCH, self.button, self._choices, STRETCH, spacing=0)
        self._choices.setSpacing(8)
        layout = column(STRETCH, self.text, buttons, STRETCH, spacing=12)
        layout.setContentsMargins(16, 4, 16, 4)
        self.setLayout(layout)

    def say(
        self, text: str, action_name: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self.text.setText(text)
        self._action = action
        self.button.setText(action_name)
        self.button.setVisible(action is not None)
        self.offer({})

    def offer(self, actions: Mapping[str, Callable[[], object]]) -> None:
        """Several ways to go on, below what was said."""
        clear(self._choices)
        self.choices = {name: button(caption(name), action) for name, action in actions.items()}
        for each in self.choices.values():
            self._choices.addWidget(each)


class Card(QFrame):
    """A title over one widget, or over a `Notice`. A table or figure can be copied and exported."""

    copy_wanted = Signal(object)
    export_wanted = Signal(object)
    data_wanted = Signal(object)

    def __init__(
        self, title: str, content: QWidget, *tools: QWidget, tip: str = "", exportable: bool = True
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.content, self.notice = content, Notice()
        self.title = with_tip(ElidedLabel(title, "heading"), tip)
        self.note = label(muted=True, wrap=True)
        self.note.hide()
        self.kind: str | None = getattr(content, "exports", None) if exportable else None
        self._tip, self._plain_title = tip, title
        self._heading = title, ""
        self._patience = QTimer(self, singleShot=True, interval=400)
        self._patience.timeout.connect(self._withhold)
        self._more = button("•••", None, "link", "Copy or export")
        self._more.setAccessibleName("Copy or export")
        self.menu = menu = QMenu(self._more)
        menu.addAction("Copy", lambda: self.copy_wanted.emit(self))
        menu.addAction("Export…", lambda: self.export_wanted.emit(self))
        if self.kind == "figure":
            data = menu.addAction("Export its data…", lambda: self.data_wanted.emit(self))
            menu.aboutToShow.connect(lambda: data.setEnabled(self.table() is not None))
        self._more.setMenu(menu)
        self._header = header = row(self.title, *tools, self._more, spacing=4)
        header.setStretch(0, 1)
        self._stack = QStackedLayout()
        self._layout = layout = column(header, self.note, self._stack, spacing=3)
        layout.setStretch(2, 1)
        layout.setContentsMargins(10, 7, 6, 6)
        self.setLayout(layout)
        # Added before the layout has a parent, the content would flash up as a window of its own.
        self._stack.addWidget(content)
        self._stack.addWidget(self.notice)
        self._more.setVisible(self.kind is not None)

    def table(self) -> Any:
        """The table on show, or the numbers of the figure if it has them."""
        return self.content.table()  # type: ignore[attr-defined]

    def add_tool(self, tool: QWidget) -> None:
        self._header.insertWidget(self._header.count() - 1, tool)

    def add_controls(self, controls: QWidget) -> None:
        self._layout.insertWidget(1, controls)

    @property
    def has_content(self) -> bool:
        return self._stack.currentWidget() is self.content and self.content.isEnabled()

    def show_content(self, title: str | None = None, note: str | None = None) -> None:
        old_title, old_note = self._heading
        self._heading = old_title if title is None else title, old_note if note is None else note
        self._show_heading(*self._heading)
        self._switch_to(self.content)

    def say(
        self, text: str, action_name: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self.notice.say(text, action_name, action)
        self._switch_to(self.notice)

    def lack(
        self, text: str, action_name: str = "", action: Callable[[], object] | None = None
    ) -> None:
        """As `say`, but without the title and note, which tell of an earlier result."""
        self.notice.say(text, action_name, action)
        self._withhold()

    def wait(self, text: str) -> None:
        """As `lack`, but outdated content stays a moment, disabled: quick work must not flicker."""
        self.notice.say(text)
        self.content.setEnabled(False)
        self._more.setEnabled(False)
        if not self._patience.isActive():
            self._patience.start()

    def _withhold(self) -> None:
        self._show_heading(self._plain_title, "")
        self._switch_to(self.notice)

    def _show_heading(self, title: str, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.title.setText(title)
        self.title.setToolTip(tooltip(f"{title}\n{self._tip}".strip()))

    def _switch_to(self, widget: QWidget) -> None:
        self._patience.stop()
        self._stack.setCurrentWidget(widget)
        self.content.setEnabled(widget is self.content)
        self._more.setEnabled(widget is self.content)


# GATHERED from widgets.tabs: A few panes behind a row of tabs.


class Tabs(QWidget):
    changed = Signal()

    def __init__(self, panes: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._stack, self._note = QStackedWidget(), label(muted=True)
        self.buttons = {
            title: button(title, partial(self._show, pane), "tab") for title, pane in panes.items()
        }
        for pane in panes.values():
            self._stack.addWidget(pane)
        one_of(self, self.buttons.values())
        next(iter(self.buttons.values())).setChecked(True)
        self.setLayout(
            column(
                row(*self.buttons.values(), STRETCH, self._note, spacing=0), self._stack, spacing=4
            )
        )

    @property
    def current(self) -> Any:
        return self._stack.currentWidget()

    def set_note(self, text: str) -> None:
        self._note.setText(shorten(text, 80))

    def _show(self, pane: QWidget) -> None:
        self._stack.setCurrentWidget(pane)
        self.changed.emit()


# GATHERED from widgets.lists: Controls for several values at once.


class Checklist(QPushButton):
    """A menu of values to tick. ``picked`` gives those that are ticked."""

    picked = Signal(object)

    def __init__(self, names: Mapping[Any, str], tip: str) -> None:
        super().__init__(autoDefault=False)
        with_tip(self, tip)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setObjectName("checklist")
        self._menu = QMenu(self)
        self._menu.triggered.connect(self._take)
        self.setMenu(self._menu)
        self.offer(names)

    def offer(self, names: Mapping[Any, str]) -> None:
        self._menu.clear()
        self.entries = {value: self._menu.addAction(caption(name)) for value, name in names.items()}
        for entry in self.entries.values():
            entry.setCheckable(True)
        self.show_value(())

    def value(self) -> list[Any]:
        return [value for value, entry in self.entries.items() if entry.isChecked()]

    def show_value(self, values: Collection[Any]) -> None:
        for value, entry in self.entries.items():
            entry.setChecked(value in values)
        names = [entry.text() for entry in self.entries.values() if entry.isChecked()] or ["None"]
        self.setText(" " + names[0][:16] + f" + {len(names) - 1}" * (len(names) > 1))

    def _take(self) -> None:
        self.show_value(self.value())
        self.picked.emit(self.value())
