"""The controls in which the user picks or types a value.

A view sets a control with ``show_value``, which sends no signal. So ``picked`` tells only of what
the user did.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QModelIndex, QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QDoubleSpinBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from lsa_port.plot import shorten
from lsa_port_gui.widgets.basics import caption, delay_timer, tooltip, with_tip

_EDITOR_PAUSE_MS = 300
_LONGEST_COMPLETED = 60
_LAST_WORD = re.compile(r"\w{2,}$")
_LABEL_STEPS: dict[Any, int] = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class Choice(QComboBox):
    """A list of values under readable names."""

    picked = Signal(object)

    def __init__(
        self, names: Mapping[Any, str] | None = None, tip: str = "", width: int = 0
    ) -> None:
        super().__init__()
        self._entries: list[tuple[Any, str]] = []
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(24)
        self.setMinimumContentsLength(width)
        policy = QComboBox.SizeAdjustPolicy
        self.setSizeAdjustPolicy(
            policy.AdjustToMinimumContentsLengthWithIcon if width else policy.AdjustToContents
        )
        self.offer(names or {})
        self.currentIndexChanged.connect(lambda: self.picked.emit(self.value()))

    def offer(self, names: Mapping[Any, str] | Iterable[tuple[Any, str]]) -> None:
        """List these values, and stay on the present one if it is among them.

        Give pairs where both ``False`` and a heading ``0`` can occur: a dict takes them for one.
        """
        entries = list(names.items() if isinstance(names, Mapping) else names)
        if entries == self._entries:
            return
        had_entries = bool(self._entries)
        present = self.value()
        self._entries = entries
        with QSignalBlocker(self):
            self.clear()
            self.addItems([shorten(name, 60) for _, name in entries])
        if had_entries:
            self.show_value(present)

    def value(self) -> Any:
        return self._entries[self.currentIndex()][0] if self._entries else None

    def show_value(self, value: Any) -> None:
        """Show a value, or the first if it is not listed."""
        matches = [at for at, (each, _) in enumerate(self._entries) if _is_same(each, value)]
        with QSignalBlocker(self):
            self.setCurrentIndex(matches[0] if matches else 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling past a control must not change it.
        event.ignore()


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
        ticked = [entry.text() for entry in self.entries.values() if entry.isChecked()]
        text = ticked[0][:16] if ticked else "None"
        if len(ticked) > 1:
            text += f" + {len(ticked) - 1}"
        self.setText(f" {text}")

    def _take(self) -> None:
        self.show_value(self.value())
        self.picked.emit(self.value())


class Number(QSpinBox):
    """A whole number. With ``unset``, the value below ``least`` shows that word and is ``None``."""

    picked = Signal(object)

    def __init__(self, least: int, most: int, unset: str = "", tip: str = "") -> None:
        super().__init__()
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setKeyboardTracking(False)
        self.setSpecialValueText(unset)
        self.setRange(least - 1 if unset else least, most)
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


class Editor(QPlainTextEdit):
    """A box for a longer text. ``picked`` gives it when the user pauses, or leaves the box."""

    picked = Signal(object)

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self._pause = delay_timer(self, _EDITOR_PAUSE_MS, self._send)
        self.textChanged.connect(self._pause.start)

    def commit(self) -> None:
        """Give any new text now."""
        if self._pause.isActive():
            self._pause.stop()
            self._send()

    def show_value(self, text: str) -> None:
        if not self._pause.isActive() and text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.commit()
        super().focusOutEvent(event)

    def _send(self) -> None:
        self.picked.emit(self.toPlainText())


class LabelField(QLineEdit):
    """A field for a label, which completes the labels that there are.

    The rest of a known label stands selected after what is typed, as in a spreadsheet. Delete takes
    the rest away, and Up and Down go through the labels.
    """

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Label")
        self.labels: list[str] = []

    def offer(self, counts: Counter[str]) -> None:
        """Complete these labels, the commonest first."""
        self.labels = [name for name, _ in counts.most_common()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LABEL_STEPS and self.labels:
            self._step(_LABEL_STEPS[event.key()])
            return
        super().keyPressEvent(event)
        is_letter = bool(event.text()) and event.text().isprintable()
        if is_letter and self.cursorPosition() == len(self.text()):
            self._complete(self.text())

    def _step(self, step: int) -> None:
        if self.text() in self.labels:
            at = (self.labels.index(self.text()) + step) % len(self.labels)
        else:
            at = 0 if step > 0 else -1
        self._propose(self.labels[at], 0)

    def _complete(self, typed: str) -> None:
        start = typed.casefold()
        longer = [each for each in self.labels if each.casefold().startswith(start)]
        is_whole = start in map(str.casefold, longer)
        # Digits are not completed, since 1 is not short for 10.
        if longer and not is_whole and not typed.isdecimal():
            self._propose(typed + longer[0][len(typed) :], self.cursorPosition())

    def _propose(self, text: str, selected_from: int) -> None:
        self.setText(text)
        self.setModified(True)
        self.setCursorPosition(selected_from)
        self.end(True)


class TermField(QLineEdit):
    """A text field that completes its last word from the vocabulary."""

    def __init__(self, placeholder: str, complete: Callable[[str], list[str]]) -> None:
        super().__init__(placeholderText=placeholder, clearButtonEnabled=True)
        # By default Qt cuts a pasted document at 32,767 characters, without a word.
        self.setMaxLength(2**30)
        self._starting_with = complete
        self._words = QStringListModel(self)
        self.suggestions = QCompleter(self._words, self)
        self.suggestions.setWidget(self)
        self.suggestions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.suggestions.activated[str].connect(self._complete)  # type: ignore[index]
        self.textEdited.connect(self._suggest)
        self.returnPressed.connect(self._hide_suggestions)

    def _hide_suggestions(self) -> None:
        popup = self.suggestions.popup()
        if popup is not None:
            popup.hide()

    def _suggest(self, text: str) -> None:
        typed = _last_word(text)
        words = self._starting_with(typed) if typed else []
        if not words or words == [typed.lower()]:
            self._hide_suggestions()
            return
        self._words.setStringList(words)
        area = self.cursorRect()
        area.setWidth(220)
        area.translate(-self.fontMetrics().horizontalAdvance(typed), 6)
        self.suggestions.complete(area)
        popup = self.suggestions.popup()
        if popup is not None:
            # Qt preselects the first suggestion, and Enter would then replace the typed word.
            popup.setCurrentIndex(QModelIndex())

    def _complete(self, word: str) -> None:
        text = self.text()
        self.setText(text.removesuffix(_last_word(text)) + word)
        self.returnPressed.emit()


def _is_same(one: object, other: object) -> bool:
    """Equality, except that ``False`` is not 0 and ``True`` is not 1."""
    return isinstance(one, bool) == isinstance(other, bool) and one == other


def _last_word(text: str) -> str:
    found = _LAST_WORD.search(text[-_LONGEST_COMPLETED:])
    return found[0] if found else ""
