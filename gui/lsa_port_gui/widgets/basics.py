"""What every view is built of: labels, buttons, layouts, cards and tabs.

Text is always shown as typed. Qt would otherwise read ``<b>`` as HTML, and ``&`` as a shortcut.
"""

import html
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QStackedLayout,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from lsa_port.plot import shorten

STRETCH: Literal["stretch"] = "stretch"
LayoutItem = QWidget | QLayout | Literal["stretch"]
Callback = Callable[[], object]

_Widget = TypeVar("_Widget", bound=QWidget)
_Layout = TypeVar("_Layout", bound=QBoxLayout)
_Margins = tuple[int, int, int, int]
_NO_MARGINS = 0, 0, 0, 0
_OUTDATED_CONTENT_MS = 400


def tooltip(text: str) -> str:
    """``text`` for a tooltip, which Qt would otherwise read as HTML and leave unwrapped."""
    if not text:
        return ""
    lines = html.escape(text).replace("\n", "<br>")
    return f"<qt>{lines}</qt>"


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


def show_if_any(widget: QLabel, text: str) -> None:
    """Set a label's text. Without one, the label takes no room."""
    widget.setText(text)
    widget.setVisible(bool(text))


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


def button(text: str, action: Callback | None, kind: str = "", tip: str = "") -> QPushButton:
    """``kind`` is "primary", "link", "group", "tab" or plain."""
    made = QPushButton(text, autoDefault=False)
    made.setObjectName(kind)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if kind == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if action is not None:
        # Connected directly, the action would be given Qt's argument `checked`.
        made.clicked.connect(lambda: action())
    return with_tip(made, tip)


def make_exclusive(parent: QWidget, buttons: Iterable[QPushButton]) -> None:
    """Make buttons of which the last one pressed stays down."""
    group = QButtonGroup(parent)
    for each in buttons:
        each.setCheckable(True)
        group.addButton(each)


def popup_menu(parent: QWidget) -> QMenu:
    """A menu that is deleted when it closes."""
    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    return menu


def delay_timer(parent: QObject, milliseconds: int, action: Callback) -> QTimer:
    """A timer that runs ``action`` once, this long after it was last started."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(action)
    return timer


def row(
    *items: LayoutItem, spacing: int = 8, margins: _Margins = _NO_MARGINS, grow: object = None
) -> QHBoxLayout:
    """``margins`` start on the left and go clockwise. The item ``grow`` takes the spare room."""
    return _fill(QHBoxLayout(), items, spacing, margins, grow)


def column(
    *items: LayoutItem, spacing: int = 8, margins: _Margins = _NO_MARGINS, grow: object = None
) -> QVBoxLayout:
    """As `row`, from top to bottom."""
    return _fill(QVBoxLayout(), items, spacing, margins, grow)


def box(layout: QLayout) -> QWidget:
    """A widget around a layout, so that all of it can be shown or hidden at once."""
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


def clear_layout(layout: QLayout) -> None:
    """Empty a layout, and delete its widgets."""
    while (item := layout.takeAt(0)) is not None:
        widget = item.widget()
        if widget is not None:
            widget.hide()
            widget.deleteLater()


class Notice(QWidget):
    """Stands in for content that is not there, and says what to do next."""

    def __init__(self) -> None:
        super().__init__()
        self.text = label(muted=True, wrap=True)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._action: Callback | None = None
        self.button = button("", self._act, "primary")
        self.choices: dict[str, QPushButton] = {}
        self._choices = row()
        buttons = row(STRETCH, self.button, self._choices, STRETCH, spacing=0)
        self.setLayout(
            column(STRETCH, self.text, buttons, STRETCH, spacing=12, margins=(16, 4, 16, 4))
        )

    def say(self, text: str, action_name: str = "", action: Callback | None = None) -> None:
        self.text.setText(text)
        self._action = action
        self.button.setText(action_name)
        self.button.setVisible(action is not None)
        self.offer({})

    def offer(self, actions: Mapping[str, Callback]) -> None:
        """Show several ways to go on, below what was said."""
        clear_layout(self._choices)
        self.choices = {name: button(caption(name), action) for name, action in actions.items()}
        for each in self.choices.values():
            self._choices.addWidget(each)

    def _act(self) -> None:
        if self._action is not None:
            self._action()


class Card(QFrame):
    """A title over one widget, or over a `Notice` that says why the widget is not shown.

    Content whose attribute ``exports`` is "table" or "figure" gets a ``menu``, which the page
    fills with ways to copy and export it. That word is the card's ``kind``. If the card
    ``scrolls``, the content's least height does not keep it from being made smaller.
    """

    def __init__(
        self,
        title: str,
        content: QWidget,
        *tools: QWidget,
        tip: str = "",
        exportable: bool = True,
        scrolls: bool = False,
    ) -> None:
        super().__init__()
        self.setObjectName("card")
        self.content = content
        self.kind: str | None = getattr(content, "exports", None) if exportable else None
        self.notice = Notice()
        self.title = with_tip(ElidedLabel(title, "heading"), tip)
        self.note = label(muted=True, wrap=True)
        self.note.hide()
        self._tip = tip
        self._plain_title = title
        self._content_title = title
        self._content_note = ""
        self._hide_outdated = delay_timer(self, _OUTDATED_CONTENT_MS, self._show_plain_notice)

        self._more = button("•••", None, "link", "Copy or export")
        self._more.setAccessibleName("Copy or export")
        self.menu = QMenu(self._more)
        self._more.setMenu(self.menu)

        self._header = row(self.title, *tools, self._more, spacing=4, grow=self.title)
        self._stack = QStackedLayout()
        self._layout = column(
            self._header, self.note, self._stack, spacing=3, margins=(10, 7, 6, 6), grow=self._stack
        )
        self.setLayout(self._layout)
        # Added before the layout has a parent, the content would flash up as a window of its own.
        self._holder = _in_scroll_area(content) if scrolls else content
        self._stack.addWidget(self._holder)
        self._stack.addWidget(self.notice)
        self._more.setVisible(self.kind is not None)

    @property
    def has_content(self) -> bool:
        return self._stack.currentWidget() is self._holder and self.content.isEnabled()

    def table(self) -> Any:
        """The table on show, or the numbers of the figure if it has them."""
        return self.content.table()  # type: ignore[attr-defined]

    def add_tool(self, tool: QWidget) -> None:
        self._header.insertWidget(self._header.count() - 1, tool)

    def add_controls(self, controls: QWidget) -> None:
        self._layout.insertWidget(1, controls)

    def show_content(self, title: str | None = None, note: str | None = None) -> None:
        """Show the content. A title or a note that is not given stays as it was."""
        if title is not None:
            self._content_title = title
        if note is not None:
            self._content_note = note
        self._show_heading(self._content_title, self._content_note)
        self._switch_to(self._holder)

    def say(self, text: str, title: str | None = None) -> None:
        """Show a notice in place of the content, under a new title or else the same."""
        if title is not None:
            self.show_content(title, "")
        self.notice.say(text)
        self._switch_to(self.notice)

    def show_empty(self, text: str, action_name: str = "", action: Callback | None = None) -> None:
        """As `say`, but without the title and note, which tell of an earlier result."""
        self.notice.say(text, action_name, action)
        self._show_plain_notice()

    def wait(self, text: str) -> None:
        """As `show_empty`, but outdated content stays a moment, so quick work does not flicker."""
        self.notice.say(text)
        self.content.setEnabled(False)
        self._more.setEnabled(False)
        if not self._hide_outdated.isActive():
            self._hide_outdated.start()

    def _show_plain_notice(self) -> None:
        self._show_heading(self._plain_title, "")
        self._switch_to(self.notice)

    def _show_heading(self, title: str, note: str) -> None:
        show_if_any(self.note, note)
        self.title.setText(title)
        self.title.setToolTip(tooltip(f"{title}\n{self._tip}".strip()))

    def _switch_to(self, widget: QWidget) -> None:
        self._hide_outdated.stop()
        self._stack.setCurrentWidget(widget)
        self.content.setEnabled(widget is self._holder)
        self._more.setEnabled(widget is self._holder)


def _in_scroll_area(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


class Tabs(QWidget):
    """A few panes behind a row of tabs."""

    changed = Signal()

    def __init__(self, panes: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._stack = QStackedWidget()
        self._note = label(muted=True)
        self.buttons: dict[str, QPushButton] = {}
        for title, pane in panes.items():
            self.buttons[title] = button(title, partial(self._show, pane), "tab")
            self._stack.addWidget(pane)
        tabs = list(self.buttons.values())
        make_exclusive(self, tabs)
        tabs[0].setChecked(True)
        header = row(*tabs, STRETCH, self._note, spacing=0)
        self.setLayout(column(header, self._stack, spacing=4))

    @property
    def current(self) -> Any:
        return self._stack.currentWidget()

    def select(self, title: str) -> None:
        """Show a pane without a signal."""
        with QSignalBlocker(self):
            self.buttons[title].click()

    def set_note(self, text: str) -> None:
        self._note.setText(shorten(text, 80))

    def _show(self, pane: QWidget) -> None:
        self._stack.setCurrentWidget(pane)
        self.changed.emit()


def _fill(
    layout: _Layout, items: Iterable[LayoutItem], spacing: int, margins: _Margins, grow: object
) -> _Layout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        stretch = 1 if item is grow else 0
        if isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addStretch(1)
    return layout
