"""Dialogs open without blocking, so that jobs and their progress go on behind them."""

from collections.abc import Callable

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
    answer = QMessageBox.StandardButton
    box = QMessageBox(parent, text="Save your work first?")
    box.setWindowTitle("Unsaved work")
    box.setInformativeText("The space and its settings will be lost otherwise.")
    box.setStandardButtons(answer.Save | answer.Discard | answer.Cancel)
    box.setDefaultButton(answer.Save)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions = {answer.Save.value: save, answer.Discard.value: discard}
    box.finished.connect(lambda code: actions.get(code, lambda: None)())
    box.open()
