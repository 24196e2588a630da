"""Dialogs open without blocking, so that jobs and their progress go on behind them."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLayout, QMessageBox, QWidget

from lsa_port_gui.widgets.basics import STRETCH, button, column, row


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, action: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(action, self.accept, "primary")
        self.ok.setDefault(True)
        # In a box for a longer text, Enter alone starts a line.
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.ok.click)

    def lay_out(self, *items: QWidget | QLayout, beside_buttons: QWidget | None = None) -> None:
        buttons = row(beside_buttons or STRETCH, button("Cancel", self.reject), self.ok)
        buttons.setStretch(0, 1)
        layout = column(*items, buttons, spacing=10)
        layout.setContentsMargins(14, 14, 14, 12)
        self.setLayout(layout)


def ask_to_save(
    parent: QWidget, save: Callable[[], object], discard: Callable[[], object], is_fitting: bool
) -> None:
    detail = "Your changes will be lost otherwise."
    detail += " The last is still being fitted, and Save waits for it." * is_fitting
    _ask(parent, "Unsaved work", "Save your work first?", detail, Save=save, Discard=discard)


def ask_to_replace(
    parent: QWidget, name: str, replace: Callable[[], object], save_as: Callable[[], object]
) -> None:
    question = f"Another program has changed {name}. Replace it?"
    detail = "Its changes will be lost. Choose No to save your work under another name."
    _ask(parent, "The file has changed", question, detail, No=save_as, Yes=replace)


def ask_to_recover(
    parent: QWidget,
    title: str,
    when: str,
    recover: Callable[[], object],
    discard: Callable[[], object],
    put_off: Callable[[], object],
) -> None:
    question = f"Recover your unsaved work on {title}?"
    detail = f"The app did not close properly. It kept a copy on {when}."
    captions = {"Open": "Recover", "Discard": "Delete the copy", "Cancel": "Not now"}
    answers = {"Open": recover, "Discard": discard, "Cancel": put_off}
    _ask(parent, "Unsaved work", question, detail, captions, **answers)


def ask_how_to_add(parent: QWidget, title: str, add: Callable[[bool], object]) -> None:
    """``add`` is told whether to fit anew."""
    question = f"How should the documents of {title} join the others?"
    detail = (
        "Fit together: new words count, and the dimensions and every result may change.\n\n"
        "Fold in: the space and the earlier documents stay as they are, so results can be "
        "compared. Words that the space lacks are not counted."
    )
    captions = {"Yes": "Fit together", "No": "Fold in"}
    answers = {"Yes": lambda: add(True), "No": lambda: add(False)}
    _ask(parent, "Add documents", question, detail, captions, **answers)


def _ask(
    parent: QWidget,
    title: str,
    question: str,
    detail: str,
    captions: dict[str, str] | None = None,
    **answers: Any,
) -> None:
    """``answers`` are Qt's names of buttons, with their actions. The first is the default."""
    buttons = {QMessageBox.StandardButton[name]: action for name, action in answers.items()}
    box = QMessageBox(parent, text=question, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setInformativeText(detail)
    for each in dict.fromkeys([*buttons, QMessageBox.StandardButton.Cancel]):
        added = box.addButton(each)
        added.setText((captions or {}).get(str(each.name), added.text()))
        added.setIcon(QIcon())
    box.setDefaultButton(next(iter(buttons)))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    actions = {each.value: action for each, action in buttons.items()}
    box.finished.connect(lambda code: actions.get(code, lambda: None)())
    box.open()
