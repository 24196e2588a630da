"""Asks for a longer text, or for a matrix."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.model.captions import counted, worded
from lsa_port_gui.widgets.basics import STRETCH, Card, Choice, boxed, label, row
from lsa_port_gui.widgets.tables import FrameView

# GATHERED from dialogs.name: Asks for one name.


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


_PATTERN = "       d1 d2 d3\nship    1  0  1\nboat    0  1  0\nocean   1  1  0"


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


class MatrixEntry(Dialog):
    """Shows how the typed matrix is understood, and accepts only one that is."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Type or paste a matrix", "Open")
        self.editor = QPlainTextEdit(placeholderText=_PATTERN)
        self.editor.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.editor.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.docs_in_rows = Choice(
            {None: "Rows: automatic", False: "The rows are terms", True: "The rows are documents"}
        )
        self.table = FrameView()
        self.card = Card("As it will be read", self.table, exportable=False)
        advice = "Type a term and its counts on each line, or paste cells from a spreadsheet."
        self.lay_out(
            label(advice, muted=True, wrap=True),
            self.editor,
            self.card,
            beside_buttons=boxed(row(self.docs_in_rows, STRETCH)),
        )
        pause = QTimer(self, singleShot=True, interval=150)
        pause.timeout.connect(self._check)
        self.editor.textChanged.connect(pause.start)
        self.docs_in_rows.picked.connect(lambda: self._check())
        self._check()
        self.resize(620, 520)

    def accept(self) -> None:
        if self._check():
            super().accept()

    def _check(self) -> bool:
        text = self.editor.toPlainText()
        try:
            with lp.collected_warnings():
                m = lp.parse_matrix(text, docs_in_rows=self.docs_in_rows.value())
        except lp.LsaError as error:
            self.card.say(worded(error.message) if text.strip() else "Nothing yet.")
            self.ok.setEnabled(False)
            return False
        self.table.show_table(m[:100, :40].to_pandas())
        self.card.show_content(f"{counted(m.terms, 'term')} in {counted(m.docs, 'document')}")
        self.ok.setEnabled(True)
        return True
