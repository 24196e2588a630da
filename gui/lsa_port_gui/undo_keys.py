"""Shares the keys for Undo and Redo between text fields and the study."""

from typing import Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

_Key = QKeySequence.StandardKey


class UndoKeys(QObject):
    """Qt gives the keys to the field in focus even when it has no typing to take back."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        field: Any = watched if isinstance(watched, QLineEdit) else watched.findChild(QLineEdit)
        if isinstance(watched, QPlainTextEdit):
            field = watched.document()
        return (event.matches(_Key.Undo) and not field.isUndoAvailable()) or (
            event.matches(_Key.Redo) and not field.isRedoAvailable()
        )

    def _follow(self, _old: QWidget | None, new: QWidget | None) -> None:
        kinds = ("QLineEdit", "QPlainTextEdit", "QAbstractSpinBox")
        if new is not None and any(map(new.inherits, kinds)):
            new.installEventFilter(self)
