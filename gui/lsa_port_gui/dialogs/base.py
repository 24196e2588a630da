"""Dialogs open without blocking, so that jobs and their progress go on behind them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QMessageBox, QWidget

from lsa_port_gui.widgets.basics import STRETCH, button, column, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, action: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(action, self.accept, "primary")
        self.ok.setDefault(True)

    def lay_out(self, *items: QWidget | QLayout, beside_buttons: QWidget | None = None) -> None:
        buttons = row(beside_buttons or STRETCH, button("Cancel", self.reject), self.ok)
        buttons.setStretch(0, 1)
        layout = column(*items, buttons, spacing=10)
        layout.setContentsMargins(14, 14, 14, 12)
        self.setLayout(layout)


def ask_to_save(parent: QWidget, save: Callable[[], object], discard: Callable[[], object]) -> None:
    detail = "The space and its settings will be lost otherwise."
    _ask(parent, "Unsaved work", "Save your work first?", detail, Save=save, Discard=discard)


def ask_to_replace(
    parent: QWidget, name: str, replace: Callable[[], object], save_as: Callable[[], object]
) -> None:
    question = f"Another program has changed {name}. Replace it?"
    detail = "Its changes will be lost. Choose No to save your work under another name."
    _ask(parent, "The file has changed", question, detail, No=save_as, Yes=replace)


def _ask(parent: QWidget, title: str, question: str, detail: str, **answers: Any) -> None:
    """``answers`` are Qt's names of buttons, with their actions. The first is the default."""
    buttons = {QMessageBox.StandardButton[name]: action for name, action in answers.items()}
    box = QMessageBox(parent, text=question, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setInformativeText(detail)
    for each in (*buttons, QMessageBox.StandardButton.Cancel):
        box.addButton(each)
    box.setDefaultButton(next(iter(buttons)))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions = {each.value: action for each, action in buttons.items()}
    box.finished.connect(lambda code: actions.get(code, lambda: None)())
    box.open()
