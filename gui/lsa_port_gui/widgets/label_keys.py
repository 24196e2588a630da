"""Buttons and keys that give one document after another its label."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QPushButton, QSizePolicy, QWidget

from lsa_port_gui.model.coding import label_counts
from lsa_port_gui.widgets.basics import button, caption, clear, column, label, row
from lsa_port_gui.widgets.fields import LabelField

Key = Qt.Key
_KEYPAD = Qt.KeyboardModifier.KeypadModifier
_DIGITS = "1234567890"
_STEPS: dict[Any, int] = {
    **dict.fromkeys((Key.Key_Left, Key.Key_Backspace, Key.Key_Up), -1),
    **dict.fromkeys((Key.Key_Right, Key.Key_Space, Key.Key_Down), 1),
}
_HELP = "A number key or a typed name gives a label. Enter takes the prediction, Delete clears."


class LabelKeys(QWidget):
    """``chosen`` gives a label's text, or "" to clear it; ``accepted`` asks for the prediction."""

    chosen = Signal(str)
    accepted = Signal()
    moved = Signal(int)
    training_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Labels and their keys")
        self.buttons: dict[str, QPushButton] = {}
        self._digits: list[str] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self.field = LabelField()
        self.field.setPlaceholderText("Type a label, new or not")
        self.field.installEventFilter(self)
        self.back = button("← Back", partial(self.moved.emit, -1), tip="The one before (Left).")
        self.skip = button("Skip →", partial(self.moved.emit, 1), tip="Leave it as it is (Right).")
        help_text = label(_HELP, muted=True, wrap=True)
        self.setLayout(
            layout := column(self._grid, row(self.field, self.back, self.skip), help_text)
        )
        layout.setContentsMargins(0, 4, 4, 2)

    def listen_to(self, *widgets: QWidget) -> None:
        """The keys also work while one of these has the focus, as after a click in the text."""
        for widget in widgets:
            widget.installEventFilter(self)

    def show_labels(self, keys: Sequence[Any], given: Any, suggested: Any, is_on: bool) -> None:
        if list(self.buttons) != (names := list(map(str, keys))):
            self._make_buttons(names)
        given, suggested = label_counts([given]), label_counts([suggested])
        for digit, (name, each) in zip(self._digits, self.buttons.items(), strict=True):
            each.setText(f"{digit}   {caption(name)}" + "   ↵" * (name in suggested))
            each.setChecked(name in given)
        for control in (*self.buttons.values(), self.field, self.skip):
            control.setEnabled(is_on)

    def _make_buttons(self, names: list[str]) -> None:
        clear(self._grid)
        # With the labels 0 and 1, the key 1 must not give 0.
        self._digits = names if set(names) <= set(_DIGITS) else list(_DIGITS[: len(names)])
        self.buttons = {
            name: button("", partial(self.chosen.emit, name), tip=name) for name in names
        }
        across = 2 if any(len(name) > 18 for name in names) else 3
        for at, each in enumerate(self.buttons.values()):
            each.setCheckable(True)
            each.setStyleSheet("text-align: left; padding: 7px 10px")
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._grid.addWidget(each, *divmod(at, across))
            each.show()
        for at in range(3):
            self._grid.setColumnStretch(at, int(at < across))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._answer(event):
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        is_escape = watched is self.field and event.key() == Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:
            # Otherwise it would cancel the training.
            event.accept()
        if event.type() != QEvent.Type.KeyPress:
            return False
        if watched is not self.field:
            # In a text, these scroll.
            return event.key() not in (Key.Key_Up, Key.Key_Down) and self._answer(event)
        if event.key() not in (Key.Key_Return, Key.Key_Enter, Key.Key_Escape):
            return False
        text = self.field.text()
        self.field.setText("")
        self.setFocus()
        if text.strip() and not is_escape:
            self.chosen.emit(text)
        return True

    def _answer(self, event: QKeyEvent) -> bool:
        key, text = event.key(), event.text()
        is_command = event.modifiers() & ~_KEYPAD == Qt.KeyboardModifier.ControlModifier
        if key in _STEPS and not is_command:
            self.moved.emit(_STEPS[key])
        elif event.isAutoRepeat():
            # A key that is held a moment too long must not label documents that nobody has read.
            return True
        elif key in (Key.Key_Return, Key.Key_Enter):
            (self.training_wanted if is_command else self.accepted).emit()
        elif is_command:
            return False
        elif key == Key.Key_Delete:
            self.chosen.emit("")
        elif text in self._digits:
            self.chosen.emit(list(self.buttons)[self._digits.index(text)])
        elif text.isprintable() and text and self.field.isEnabled():
            self.field.setFocus()
            QApplication.sendEvent(
                self.field, QKeyEvent(event.type(), key, event.modifiers(), text)
            )
        else:
            return False
        return True
