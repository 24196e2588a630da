"""Asks for words to merge, for a phrase, or for a whole list. A refusal keeps what was typed."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.model.captions import worded
from lsa_port_gui.model.words import entries_in
from lsa_port_gui.widgets.basics import STRETCH, Choice, boxed, button, label, row
from lsa_port_gui.widgets.fields import TermField

_Completer = Callable[[str], list[str]]


class _WordDialog(Dialog):
    """``apply`` makes the edit, or raises an `LsaError` that is shown here."""

    def __init__(
        self, parent: QWidget, title: str, action: str, apply: Callable[[], object]
    ) -> None:
        super().__init__(parent, title, action)
        self._apply = apply
        self.problem = label(wrap=True)
        self.problem.hide()
        self.setMinimumWidth(440)

    def open(self) -> None:
        super().open()
        # Qt selects the text of the first field, and typing would then replace it.
        if isinstance(field := self.focusWidget(), QLineEdit):
            field.end(False)

    def accept(self) -> None:
        if self._succeeds(self._apply):
            super().accept()

    def _succeeds(self, action: Callable[[], object]) -> bool:
        try:
            action()
        except lp.LsaError as error:
            self.problem.setText(worded(error.message))
            self.problem.show()
            return False
        self.problem.hide()
        return True


class MergeDialog(_WordDialog):
    def __init__(
        self,
        parent: QWidget,
        terms: Sequence[str],
        starting_with: _Completer,
        merge: Callable[[list[str], str | None], object],
    ) -> None:
        def apply() -> None:
            # A term that was picked may itself hold a comma.
            typed = self.terms.text()
            is_appended = typed.startswith(picked + ",") or typed == picked
            entries = (
                [*terms, *entries_in(typed[len(picked) :])] if is_appended else entries_in(typed)
            )
            merge(entries, self.into.text().strip() or None)

        super().__init__(parent, "Merge terms", "Merge", apply)
        picked = ", ".join(terms)
        self.terms = TermField("noisy, loud", starting_with)
        self.terms.setText(picked + ", " * (len(terms) == 1))
        self.terms.setAccessibleName("Terms to merge")
        self.into = QLineEdit(placeholderText="The first of them")
        self.into.setAccessibleName("Name of the merged term")
        self.lay_out(
            *(label("Count these as one term, with commas between them"), self.terms),
            *(label("Call it"), self.into, self.problem),
        )
        (self.into if len(terms) > 1 else self.terms).setFocus()


class PhraseDialog(_WordDialog):
    def __init__(
        self, parent: QWidget, words: str, starting_with: _Completer, add: Callable[[str], object]
    ) -> None:
        super().__init__(parent, "Make a phrase", "Make phrase", lambda: add(self.words.text()))
        self.words = TermField("front desk", starting_with)
        self.words.setAccessibleName("Phrase")
        advice = "Count these words as one term wherever they stand together, in this order"
        self.lay_out(label(advice, wrap=True), self.words, self.problem)
        self.words.setText(words)
        self.words.setFocus()


class ListDialog(_WordDialog):
    """Words that are typed, pasted or read from a file. ``uses`` are what can be done with them."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        uses: Mapping[str, Callable[[list[str]], object]],
        words: Sequence[str] = (),
    ) -> None:
        def apply() -> None:
            uses[self.use.value()](entries_in(self.editor.toPlainText()))

        super().__init__(parent, title, "Apply", apply)
        self.use = Choice({name: name for name in uses})
        self.use.setAccessibleName("What to do with the words")
        self.editor = QPlainTextEdit(plainText="\n".join(words), tabChangesFocus=True)
        self.editor.setAccessibleName("Words")
        self.from_file = button("From a file…", self._choose_file, tip="Add the words of a file.")
        self.lay_out(
            self.use,
            label("One to a line, or with commas between them.", muted=True),
            self.editor,
            self.problem,
            beside_buttons=boxed(row(self.from_file, STRETCH)),
        )
        self.use.setVisible(len(uses) > 1)
        self.resize(440, 460)
        self.editor.setFocus()

    def _choose_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self, "A list of words")[0]:
            self._succeeds(lambda: self.editor.appendPlainText("\n".join(lp.read_words(path))))
