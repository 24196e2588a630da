"""A text field that completes its last word from the vocabulary."""

import re
from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QStringListModel
from PySide6.QtWidgets import QCompleter, QLineEdit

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
