"""Controls for several values at once."""

from collections.abc import Collection, Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from lsa_port_gui.widgets.basics import caption, with_tip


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
