"""A field for a label, which completes those that there are."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget


class LabelField(QLineEdit):
    """The rest of a known label stands selected after what is typed, as in a spreadsheet.

    Delete takes the rest away, and Up and Down go through the labels.
    """

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Label")
        self.labels: Sequence[str] = ()

    def offer(self, labels: Sequence[str]) -> None:
        self.labels = labels

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[Any, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}
        if (step := steps.get(event.key())) and self.labels:
            known = list(self.labels)
            at = known.index(self.text()) + step if self.text() in known else min(step, 0)
            self._propose(known[at % len(known)], 0)
            return
        super().keyPressEvent(event)
        if (
            event.text()
            and event.text().isprintable()
            and self.cursorPosition() == len(self.text())
        ):
            self._complete(self.text())

    def _complete(self, typed: str) -> None:
        # A number that starts another is no part of it: 1 is not short for 10.
        start = typed.casefold()
        longer = [each for each in self.labels if each.casefold().startswith(start)]
        if longer and start not in map(str.casefold, longer) and not typed.isdecimal():
            self._propose(typed + longer[0][len(typed) :], self.cursorPosition())

    def _propose(self, text: str, typed: int) -> None:
        self.setText(text)
        self.setModified(True)
        self.setCursorPosition(typed)
        self.end(True)
