"""Asks for a condition of the filter, a label, or a column of labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QListView, QWidget

import lsa_port as lp
from lsa_port.plot import shorten
from lsa_port_gui.dialogs.base import Dialog, RefusingDialog
from lsa_port_gui.model import coding
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.captions import format_count, label_text, list_some
from lsa_port_gui.model.filtering import BLANK, range_of, values_of, with_condition
from lsa_port_gui.model.searching import Listing
from lsa_port_gui.model.sheet import label_column
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import STRETCH, box, button, column, label, row
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Choice, LabelField, Number, Switch
from lsa_port_gui.widgets.tables import Role

_WAYS = {"is": "is one of", "not": "is not", "range": "is between"}
_FEW_VALUES = 12
_MOST_NAMED = 8

_UseFilter = Callable[[lp.Filter], object]
_Change = Callable[[str, Edit], object]


class ColumnFilterDialog(RefusingDialog):
    """``use`` is given the whole filter, with the new condition in place of any on that column."""

    def __init__(
        self, parent: QWidget, study: lp.Study, rule: lp.Filter, heading: Any, use: _UseFilter
    ) -> None:
        super().__init__(parent, "Filter by a column", "Filter")
        self._use = use
        self._study = study
        self._rule = rule
        self._heading = heading
        self._was_range: bool | None = None
        low, high, distinct = range_of(study, heading) or ("", "", 0)
        self.way = Choice(
            {way: words for way, words in _WAYS.items() if distinct or way != "range"}
        )
        self.finder = QLineEdit(placeholderText="Find a value")
        self.list = _ValueList()
        values = self.list.values
        self.all = button("All", lambda: values.tick(values.shown, True), "link", "Tick these.")
        none = button("None", lambda: values.tick(list(values.ticked), False), "link")
        self._values = box(column(row(self.finder, self.all, none), self.list))
        self.low = QLineEdit(placeholderText=low)
        self.high = QLineEdit(placeholderText=high)
        self._range = box(column(row(self.low, label("and"), self.high), STRETCH))
        self.problem = label(muted=True, wrap=True)
        name = label(shorten(heading, 40))
        self.lay_out(row(name, self.way, STRETCH), self._values, self._range, self.problem)

        self.way.show_value("range" if distinct > _FEW_VALUES else "is")
        self._show_condition(rule.columns.get(str(heading)))
        self.finder.textChanged.connect(values.find)
        changes = self.way.picked, values.dataChanged, self.low.textChanged, self.high.textChanged
        for changed in changes:
            changed.connect(lambda: self._refresh())
        self._refresh()

    def apply(self) -> None:
        rule = with_condition(self._rule, self._heading, self._condition())
        with lp.collected_warnings():
            found = self._study.rows(rule.replace(search="", skip_repeats=False))
        if found.empty:
            raise lp.LsaError("No row would be left.")
        self._use(rule)

    def _show_condition(self, condition: Any) -> None:
        if condition is None:
            return
        if not isinstance(condition, Mapping):
            self.way.show_value("is")
            self.list.values.tick(condition, True)
        elif "not" in condition:
            self.way.show_value("not")
            self.list.values.tick(condition["not"], True)
        else:
            self.way.show_value("range")
            self.low.setText(str(condition.get("from", "")))
            self.high.setText(str(condition.get("to", "")))

    def _condition(self) -> Any:
        if self.way.value() == "range":
            ends = {"from": self.low.text().strip(), "to": self.high.text().strip()}
            return {end: text for end, text in ends.items() if text}
        ticked = list(self.list.values.ticked)
        return {"not": ticked} if ticked and self.way.value() == "not" else ticked

    def _refresh(self) -> None:
        is_range, values = self.way.value() == "range", self.list.values
        # A column of numbers may have very many values, so they are counted only when asked for.
        if not is_range and not values.counts:
            values.counts = values_of(self._study, self._heading)
            values.find("")
        self._values.setVisible(not is_range)
        self._range.setVisible(is_range)
        if is_range != self._was_range:
            self._was_range = is_range
            self._resize_to_lines(9 if is_range else 24)
        self.problem.clear()
        self.ok.setEnabled(bool(self._condition()))

    def _resize_to_lines(self, lines: int) -> None:
        layout = self.layout()
        assert layout is not None
        layout.activate()
        line = self.fontMetrics().height()
        self.resize(26 * line, lines * line)


class SearchFilterDialog(Dialog):
    def __init__(self, parent: QWidget, rule: lp.Filter, use: _UseFilter) -> None:
        super().__init__(parent, "Filter by a search", "Filter")
        self.field = QLineEdit(rule.search, placeholderText='bag "lost and found" -thanks')
        help_text = (
            "Keep the texts that hold all these words, in any of their forms. "
            '"A phrase" must stand together, and a -word must not occur.'
        )
        self.lay_out(label(help_text, wrap=True), self.field)
        self.accepted.connect(lambda: use(rule.replace(search=self.field.text())))


class _ValueList(QListView):
    """A click anywhere in a row ticks it, and so does the space bar."""

    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True, layoutMode=QListView.LayoutMode.Batched)
        self.values = _Values(self)
        self.setModel(self.values)
        self.clicked.connect(self._toggle)

    def keyPressEvent(self, event: Any) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _toggle(self, index: Any) -> None:
        value = self.values.shown[index.row()]
        self.values.tick([value], value not in self.values.ticked)


class _Values(QAbstractListModel):
    """A column's values with their counts. ``None`` is a blank."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.counts: Counter[Any] = Counter()
        self.shown: list[Any] = []
        # Unlike a set, a dict keeps the order in which they were ticked.
        self.ticked: dict[Any, None] = {}

    def rowCount(self, parent: Any = None) -> int:
        return len(self.shown)

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        value = self.shown[index.row()]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if value in self.ticked else Qt.CheckState.Unchecked
        if role != Role.DisplayRole:
            return None
        return f"{shorten(_name_of(value), 60)}   ({self.counts[value]:,})"

    def find(self, text: str) -> None:
        self.beginResetModel()
        part = text.strip().casefold()
        self.shown = [each for each in self.counts if part in _name_of(each).casefold()]
        self.endResetModel()

    def tick(self, values: Iterable[Any], is_on: bool) -> None:
        for value in values:
            if is_on:
                self.ticked[value] = None
            else:
                self.ticked.pop(value, None)
        self.dataChanged.emit(self.index(0), self.index(max(len(self.shown) - 1, 0)))


def _name_of(value: Any) -> str:
    return BLANK if value is None else str(value)


class LabelDialog(Dialog):
    """Of a ranked list, only the ``first`` few may be meant. ``change`` is given a named edit."""

    def __init__(
        self, parent: QWidget, state: State, names: pd.Index, first: int | None, change: _Change
    ) -> None:
        super().__init__(parent, "Label documents", "Label")
        self._change = change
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
        self.lay_out(
            form, self.documents, beside_buttons=box(row(self.clear, STRETCH)), grow=self.documents
        )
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
        self.note.setText("" if study.corpus is None else _describe_column(original, is_new))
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
        self._change(name, edit)
        # Labels can be cleared while no label is typed, and so while `ok` is disabled.
        self.done(self.DialogCode.Accepted)


class ColumnDialog(Dialog):
    """Asks for the name of a new column of labels, which is empty or starts with ``labels``."""

    def __init__(
        self, parent: QWidget, state: State, labels: pd.Series | None, change: _Change
    ) -> None:
        super().__init__(parent, "New column of labels", "Add")
        self._headings = coding.all_columns(state.study)
        self.name, self.note = QLineEdit(placeholderText="topic, mood, …"), label(muted=True)
        self.name.textChanged.connect(lambda: self._check())
        self.lay_out(label("What is the column to be called?"), self.name, self.note)
        self.accepted.connect(lambda: change(*coding.add_column(self.name.text().strip(), labels)))
        self._check()

    def _check(self) -> None:
        name = coding.match_spelling(self.name.text(), self._headings)
        is_taken = name in self._headings
        self.note.setText("The table has that column already." if is_taken else "")
        self.ok.setEnabled(name is not None and not is_taken)


def _column_field(study: lp.Study) -> QComboBox:
    field = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    # A matrix has one column of labels.
    field.setEnabled(study.corpus is not None)
    field.setCompleter(None)  # type: ignore[arg-type]
    field.addItems([str(heading) for heading in coding.columns_to_label(study)])
    field.setEditText(str(coding.column_in_use(study)))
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
