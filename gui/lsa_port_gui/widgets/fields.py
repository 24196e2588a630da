"""A text field that completes its last word from the vocabulary."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QModelIndex, QSignalBlocker, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QPlainTextEdit, QWidget

# GATHERED from widgets.editor: A box for a longer text.


class Editor(QPlainTextEdit):
    """``edited`` gives the text when the user pauses, or leaves the box."""

    edited = Signal(object)

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self._pause = QTimer(self, singleShot=True, interval=300)
        self._pause.timeout.connect(lambda: self.edited.emit(self.toPlainText()))
        self.textChanged.connect(self._pause.start)

    def commit(self) -> None:
        """Give any new text now."""
        if self._pause.isActive():
            self._pause.stop()
            self.edited.emit(self.toPlainText())

    def show_value(self, text: str) -> None:
        if not self._pause.isActive() and text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit()
        super().focusOutEvent(event)


# GATHERED from widgets.label_field: A field for a label, which completes those that there are.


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


# GATHERED from widgets.term_field: A text field that completes its last word from the vocabulary.


_LAST_WORD = re.compile(r"\w{2,60}$")


class TermField(QLineEdit):
    def __init__(self, placeholder: str, starting_with: Callable[[str], list[str]]) -> None:
        super().__init__(placeholderText=placeholder, clearButtonEnabled=True)
        # By default Qt cuts a pasted document at 32,767 characters, without a word.
        self.setMaxLength(2**30)
        self._starting_with = starting_with
        self._words = QStringListModel(self)
        self.suggestions = QCompleter(self._words, self)
        self.suggestions.setWidget(self)
        self.suggestions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.suggestions.activated[str].connect(self._complete)  # type: ignore[index]
        self.textEdited.connect(self._suggest)
        self.returnPressed.connect(self._hide_suggestions)

    def _hide_suggestions(self) -> None:
        if (popup := self.suggestions.popup()) is not None:
            popup.hide()

    def _suggest(self, text: str) -> None:
        typed = _LAST_WORD.search(text[-60:])
        words = self._starting_with(typed[0]) if typed else []
        if not typed or words in ([], [typed[0].lower()]):
            self._hide_suggestions()
            return
        self._words.setStringList(words)
        area = self.cursorRect()
        area.setWidth(220)
        area.translate(-self.fontMetrics().horizontalAdvance(typed[0]), 6)
        self.suggestions.complete(area)
        if (popup := self.suggestions.popup()) is not None:
            # Qt preselects the first suggestion, and Enter would then replace the typed word.
            popup.setCurrentIndex(QModelIndex())

    def _complete(self, word: str) -> None:
        typed = _LAST_WORD.search(self.text()[-60:])
        self.setText(self.text().removesuffix(typed[0] if typed else "") + word)
        self.returnPressed.emit()
