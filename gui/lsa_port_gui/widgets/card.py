"""The frames that views are made of."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QMenu, QPushButton, QStackedLayout, QWidget

from lsa_port_gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    button,
    caption,
    clear,
    column,
    label,
    row,
    tooltip,
    with_tip,
)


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
