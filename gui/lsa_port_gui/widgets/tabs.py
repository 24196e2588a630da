"""A few panes behind a row of tabs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from lsa_port.plot import shorten
from lsa_port_gui.widgets.basics import STRETCH, button, column, label, one_of, row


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
