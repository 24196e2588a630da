"""A few panes behind a row of tabs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QStackedWidget, QWidget

from lsa_port.plot import shorten
from lsa_port_gui.widgets.basics import STRETCH, button, column, label, row


class Tabs(QWidget):
    changed = Signal()

    def __init__(self, panes: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._stack, self._note = QStackedWidget(), label(muted=True)
        self.buttons = {
            title: button(title, partial(self._show, pane), "tab") for title, pane in panes.items()
        }
        one_of = QButtonGroup(self)
        for tab, pane in zip(self.buttons.values(), panes.values(), strict=True):
            self._stack.addWidget(pane)
            tab.setCheckable(True)
            one_of.addButton(tab)
        one_of.buttons()[0].setChecked(True)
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
