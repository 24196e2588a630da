"""The base of the dialogs, and the short questions.

All open without blocking, so that jobs and their progress go on behind them.
"""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui.jobs import message_for
from lsa_port_gui.widgets.basics import STRETCH, Callback, button, column, label, row, show_if_any

_Button = QMessageBox.StandardButton


class Dialog(QDialog):
    """A dialog with Cancel, and a button ``ok`` that says ``action``. It is deleted on closing."""

    def __init__(self, parent: QWidget, title: str, action: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(action, self.accept, "primary")
        self.ok.setDefault(True)
        # In a box for a longer text, Enter alone starts a line.
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.ok.click)

    def lay_out(
        self, *items: QWidget | QLayout, beside_buttons: QWidget | None = None, grow: object = None
    ) -> None:
        cancel = button("Cancel", self.reject)
        buttons = row(beside_buttons or STRETCH, cancel, self.ok, grow=beside_buttons)
        self.setLayout(column(*items, buttons, spacing=10, margins=(14, 14, 14, 12), grow=grow))

    def accept(self) -> None:
        if self.ok.isEnabled():
            super().accept()


class RefusingDialog(Dialog):
    """One that does its work when it is accepted, and stays open if that is refused.

    The label ``problem`` then says why.
    """

    problem: QLabel

    def accept(self) -> None:
        if self.ok.isEnabled() and self.attempt(self.apply):
            super().accept()

    def apply(self) -> None:
        """Do the work, or raise an `LsaError`."""
        raise NotImplementedError

    def attempt(self, action: Callback) -> bool:
        """Whether the action succeeded."""
        try:
            action()
        except lp.LsaError as error:
            show_if_any(self.problem, message_for(error))
            return False
        self.problem.hide()
        return True


def ask_for_name(
    parent: QWidget, title: str, name: str, hint: str, then: Callable[[str], object]
) -> None:
    dialog, field = Dialog(parent, title, "Rename"), QLineEdit(name)
    field.setMinimumWidth(320)
    field.selectAll()
    dialog.lay_out(field, label(hint, muted=True))
    dialog.accepted.connect(lambda: then(field.text().strip()))
    field.setFocus()
    dialog.open()


def ask_for_text(
    parent: QWidget, title: str, text: str, action: str, then: Callable[[str], object]
) -> None:
    dialog = Dialog(parent, title, action)
    editor = QPlainTextEdit(plainText=text, tabChangesFocus=True)
    dialog.lay_out(editor)
    dialog.accepted.connect(lambda: then(editor.toPlainText()))
    dialog.resize(620, 380)
    dialog.open()
    editor.setFocus()


def ask_to_save(parent: QWidget, save: Callback, discard: Callback, is_fitting: bool) -> None:
    detail = "Your changes will be lost otherwise."
    if is_fitting:
        detail += " The last is still being fitted, and Save waits for it."
    answers = {_Button.Save: save, _Button.Discard: discard}
    _ask(parent, "Unsaved work", "Save your work first?", detail, answers)


def ask_to_replace(parent: QWidget, name: str, replace: Callback, save_as: Callback) -> None:
    question = f"Another program has changed {name}. Replace it?"
    detail = "Its changes will be lost. Choose No to save your work under another name."
    answers = {_Button.No: save_as, _Button.Yes: replace}
    _ask(parent, "The file has changed", question, detail, answers)


def ask_to_recover(
    parent: QWidget, title: str, when: str, recover: Callback, discard: Callback, put_off: Callback
) -> None:
    question = f"Recover your unsaved work on {title}?"
    detail = f"The app did not close properly. It kept a copy on {when}."
    answers = {_Button.Open: recover, _Button.Discard: discard, _Button.Cancel: put_off}
    captions = {
        _Button.Open: "Recover",
        _Button.Discard: "Delete the copy",
        _Button.Cancel: "Not now",
    }
    _ask(parent, "Unsaved work", question, detail, answers, captions)


def ask_how_to_add(parent: QWidget, title: str, add: Callable[[bool], object]) -> None:
    """``add`` is told whether to fit anew."""
    question = f"How should the documents of {title} join the others?"
    detail = (
        "Fit together: new words count, and the dimensions and every result may change.\n\n"
        "Fold in: the space and the earlier documents stay as they are, so results can be "
        "compared. Words that the space lacks are not counted."
    )
    answers = {_Button.Yes: partial(add, True), _Button.No: partial(add, False)}
    captions = {_Button.Yes: "Fit together", _Button.No: "Fold in"}
    _ask(parent, "Add documents", question, detail, answers, captions)


def _ask(
    parent: QWidget,
    title: str,
    question: str,
    detail: str,
    answers: Mapping[_Button, Callback],
    captions: Mapping[_Button, str] | None = None,
) -> None:
    """The first of the ``answers`` is the default. There is always a button to cancel."""
    message = QMessageBox(parent, text=question, textFormat=Qt.TextFormat.PlainText)
    message.setWindowTitle(title)
    message.setInformativeText(detail)
    message.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for each in dict.fromkeys([*answers, _Button.Cancel]):
        added = message.addButton(each)
        added.setIcon(QIcon())
        if captions is not None and each in captions:
            added.setText(captions[each])
    message.setDefaultButton(next(iter(answers)))

    def answer(code: int) -> None:
        if _Button(code) in answers:
            answers[_Button(code)]()

    message.finished.connect(answer)
    message.open()
