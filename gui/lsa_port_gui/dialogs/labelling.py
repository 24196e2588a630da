"""Asks which label some documents are to get, or for a new column of labels."""

from dataclasses import replace
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

import lsa_port as lp
from lsa_port.plot import shorten
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.model import coding
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.captions import format_count, label_text, list_some
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.sheet import label_column
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import STRETCH, box, button, column, label, row
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import LabelField, Number, Switch

_MOST_NAMED = 8


class LabelDialog(Dialog):
    """Of a ranked list, only the ``first`` few may be meant. ``chosen`` gives a named edit."""

    chosen = Signal(str, object)

    def __init__(
        self, parent: QWidget, state: State, names: pd.Index, first: int | None = None
    ) -> None:
        super().__init__(parent, "Label documents", "Label")
        self._state = state
        self._names = names
        self._headings = coding.all_columns(state.study)
        self._labels: tuple[Any, ...] = ()
        self.label = LabelField()
        self.known = label(muted=True, wrap=True)
        self.column = _column_field(state.study)
        self.note = label(muted=True, wrap=True)
        self.use = Switch("Use this column as the labels", "For the classifiers and the colours.")
        self.keep = Switch("")
        self.count = Number(1, len(names), tip="The list below ends with the last of them.")
        self.count.show_value(first or len(names))
        self.count.setKeyboardTracking(True)
        self.documents = DocumentList()
        self.documents.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.clear = button("Clear their labels", lambda: self._choose(None))
        self._lay_out_form()
        self.column.editTextChanged.connect(lambda: self._show_column())
        self.count.picked.connect(lambda: self._show_documents(at_end=True))
        self.label.textChanged.connect(lambda: self._show_choice())
        self.keep.picked.connect(lambda: self._show_choice())
        self._show_column()
        self.label.setFocus()

    def accept(self) -> None:
        if self.ok.isEnabled():
            self._choose(coding.match_spelling(self.label.text(), self.label.labels))

    @property
    def _heading(self) -> Any:
        return coding.match_spelling(self.column.currentText(), self._headings)

    def _lay_out_form(self) -> None:
        form = QGridLayout()
        lines = {
            "Label": column(self.label, self.known, spacing=4),
            "Column": column(self.column, self.note, self.use, self.keep, spacing=4),
            "The first": row(self.count, label(f"of {len(self._names):,}"), STRETCH),
        }
        for at, (title, line) in enumerate(lines.items()):
            name = label(title)
            name.setContentsMargins(0, 3, 4, 0)
            form.addWidget(name, at, 0, Qt.AlignmentFlag.AlignTop)
            form.addLayout(line, at, 1)
        form.setVerticalSpacing(10)
        self.lay_out(form, self.documents, beside_buttons=box(row(self.clear, STRETCH)))
        self.layout().setStretch(1, 1)  # type: ignore[union-attr]
        self.resize(37 * self.fontMetrics().height(), 33 * self.fontMetrics().height())

    def _documents(self, only_unlabelled: bool) -> list[str]:
        names = self._names[: self.count.value()]
        if not only_unlabelled:
            return names.tolist()
        rows = self._state.study.docs.get_indexer(names).tolist()
        pairs = zip(names.tolist(), rows, strict=True)
        return [name for name, at in pairs if self._labels[at] is None]

    def _show_column(self) -> None:
        study, heading = self._state.study, self._heading
        is_new = heading not in self._headings
        self._labels = coding.labels_in(study, None if is_new else heading)
        self.label.offer(coding.label_counts(self._labels))
        known = list_some([shorten(each, 30) for each in self.label.labels], _MOST_NAMED)
        self.known.setText(f"So far: {known}" if known else "No labels so far.")
        written = coding.written_column(study, heading)
        if written is None:
            target = original = heading
        else:
            target, original = written, study.coded_columns[written]
        self.note.setText(_describe_column(original, is_new))
        is_other = study.labels is not None and target != label_column(study)
        self.use.setVisible(is_other)
        self.use.show_value(is_other and is_new)
        self._show_documents()

    def _show_documents(self, at_end: bool = False) -> None:
        names = self._documents(only_unlabelled=False)
        labelled = len(names) - len(self._documents(only_unlabelled=True))
        is_mixed = 0 < labelled < len(names)
        self.keep.setText(f"Leave the {labelled:,} with a label as they are")
        # A switch that stays on show keeps what the user set it to.
        if not (self.keep.isVisible() and is_mixed):
            self.keep.show_value(is_mixed)
        self.keep.setVisible(is_mixed)
        self.clear.setVisible(labelled > 0)
        docs, labels = self._state.study.docs, self._labels
        listing = Listing.of(self._state, names)
        self.documents.show_listing(
            replace(listing, note=lambda name: label_text(labels[docs.get_loc(name)]))
        )
        if at_end:
            self.documents.setLayoutMode(DocumentList.LayoutMode.SinglePass)
            self.documents.scrollToBottom()
        self._show_choice()

    def _show_choice(self) -> None:
        self.ok.setText(f"Label {format_count(self._documents(self.keep.isChecked()), 'document')}")
        self.ok.setEnabled(bool(self.label.text().strip()) and self._heading is not None)

    def _choose(self, label: Any) -> None:
        heading = self._heading
        names = self._documents(self.keep.isChecked() and label is not None)
        name, edit = coding.label_documents(names, label, heading)
        if self.use.isChecked():
            edit = coding.use_as_labels(edit, heading, heading not in self._headings)
        self.chosen.emit(name, edit)
        super().accept()


class ColumnDialog(Dialog):
    """Asks for the name of a new column of labels, which is empty or starts with ``labels``."""

    chosen = Signal(str, object)

    def __init__(self, parent: QWidget, state: State, labels: pd.Series | None = None) -> None:
        super().__init__(parent, "New column of labels", "Add")
        self._labels = labels
        self._headings = coding.all_columns(state.study)
        self.name, self.note = QLineEdit(placeholderText="topic, mood, …"), label(muted=True)
        self.name.textChanged.connect(lambda: self._check())
        self.lay_out(label("What is the column to be called?"), self.name, self.note)
        self._check()

    def accept(self) -> None:
        if self.ok.isEnabled():
            name = self.name.text().strip()
            which: list[str] | lp.Filter = [] if self._labels is None else lp.Filter()
            edit = Edit.call("code", which, self._labels, column=name)
            self.chosen.emit(
                f"Add the column “{name}”", coding.use_as_labels(edit, name, is_new=True)
            )
            super().accept()

    def _check(self) -> None:
        name = coding.match_spelling(self.name.text(), self._headings)
        is_taken = name in self._headings
        self.note.setText("The table has that column already." if is_taken else "")
        self.ok.setEnabled(name is not None and not is_taken)


def _column_field(study: lp.Study) -> QComboBox:
    field = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    field.setCompleter(None)  # type: ignore[arg-type]
    field.addItems([str(heading) for heading in coding.columns_to_label(study)])
    current = label_column(study)
    field.setEditText("label" if current is None else str(current))
    return field


def _describe_column(original: Any, is_new: bool) -> str:
    """Where the labels will go. ``original`` is the user's column that they correct, if any."""
    if is_new:
        return "A new column. Type any name."
    if original is None:
        return "A column of labels by hand. Type another name for a new one."
    return (
        f"Your column “{lp.one_line(str(original))}” stays as it is, and a copy beside it gets "
        "the labels. Type another name for a new column."
    )
