"""Asks for words to merge, for a phrase, or for a whole list. A refusal keeps what was typed."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import RefusingDialog
from lsa_port_gui.model.words import entries_in
from lsa_port_gui.widgets.basics import STRETCH, box, button, label, row
from lsa_port_gui.widgets.fields import Choice, TermField

_Completer = Callable[[str], list[str]]


class _WordDialog(RefusingDialog):
    def __init__(self, parent: QWidget, title: str, action: str) -> None:
        super().__init__(parent, title, action)
        self.problem = label(wrap=True)
        self.problem.hide()
        self.setMinimumWidth(440)

    def open(self) -> None:
        super().open()
        # Qt selects the text of the first field, and typing would then replace it.
        field = self.focusWidget()
        if isinstance(field, QLineEdit):
            field.end(False)


class MergeDialog(_WordDialog):
    def __init__(
        self,
        parent: QWidget,
        terms: Sequence[str],
        complete: _Completer,
        merge: Callable[[list[str], str | None], object],
    ) -> None:
        super().__init__(parent, "Merge terms", "Merge")
        self._picked = terms
        self._merge = merge
        self.terms = TermField("noisy, loud", complete)
        self.terms.setText(f"{terms[0]}, " if len(terms) == 1 else ", ".join(terms))
        self.terms.setAccessibleName("Terms to merge")
        self.into = QLineEdit(placeholderText="The first of them")
        self.into.setAccessibleName("Name of the merged term")
        self.lay_out(
            label("Count these as one term, with commas between them"),
            self.terms,
            label("Call it"),
            self.into,
            self.problem,
        )
        first_field = self.into if len(terms) > 1 else self.terms
        first_field.setFocus()

    def apply(self) -> None:
        typed, picked = self.terms.text(), ", ".join(self._picked)
        if typed == picked or typed.startswith(f"{picked},"):
            # A term that was picked may itself hold a comma, so only the rest is split.
            entries = [*self._picked, *entries_in(typed.removeprefix(picked))]
        else:
            entries = entries_in(typed)
        self._merge(entries, self.into.text().strip() or None)


class PhraseDialog(_WordDialog):
    def __init__(
        self, parent: QWidget, words: str, complete: _Completer, add: Callable[[str], object]
    ) -> None:
        super().__init__(parent, "Make a phrase", "Make phrase")
        self._add = add
        self.words = TermField("front desk", complete)
        self.words.setAccessibleName("Phrase")
        advice = "Count these words as one term wherever they stand together, in this order"
        self.lay_out(label(advice, wrap=True), self.words, self.problem)
        self.words.setText(words)
        self.words.setFocus()

    def apply(self) -> None:
        self._add(self.words.text())


class ListDialog(_WordDialog):
    """Words that are typed, pasted or read from a file. ``uses`` are what can be done with them."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        uses: Mapping[str, Callable[[list[str]], object]],
        words: Sequence[str] = (),
    ) -> None:
        super().__init__(parent, title, "Apply")
        self._uses = uses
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
            beside_buttons=box(row(self.from_file, STRETCH)),
        )
        self.use.setVisible(len(uses) > 1)
        self.resize(440, 460)
        self.editor.setFocus()

    def apply(self) -> None:
        use = self._uses[self.use.value()]
        use(entries_in(self.editor.toPlainText()))

    def _choose_file(self) -> None:
        path, _ = QFileDialog.getOpenFileName(self, "A list of words")
        if path:
            self.attempt(lambda: self.editor.appendPlainText("\n".join(lp.read_words(path))))
