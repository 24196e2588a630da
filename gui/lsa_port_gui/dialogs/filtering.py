"""Asks for one condition of a filter: on a column, or on the words of the texts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListView, QWidget

import lsa_port as lp
from lsa_port.plot import shorten
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.jobs import message_for
from lsa_port_gui.model.filtering import BLANK, range_of, values_of, with_condition
from lsa_port_gui.widgets.basics import STRETCH, box, button, column, label, row
from lsa_port_gui.widgets.fields import Choice
from lsa_port_gui.widgets.tables import Role

_WAYS = {"is": "is one of", "not": "is not", "range": "is between"}
_FEW_VALUES = 12


class ColumnFilterDialog(Dialog):
    """``chosen`` gives the whole filter, with the new condition in place of any on that column."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget, study: lp.Study, rule: lp.Filter, heading: Any) -> None:
        super().__init__(parent, "Filter by a column", "Filter")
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

    def accept(self) -> None:
        if not self.ok.isEnabled():
            return
        try:
            rule = with_condition(self._rule, self._heading, self._condition())
            with lp.collected_warnings():
                found = self._study.rows(rule.replace(search="", skip_repeats=False))
        except lp.LsaError as error:
            self.problem.setText(message_for(error))
            return
        if found.empty:
            self.problem.setText("No row would be left.")
            return
        self.chosen.emit(rule)
        super().accept()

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
    chosen = Signal(object)

    def __init__(self, parent: QWidget, rule: lp.Filter) -> None:
        super().__init__(parent, "Filter by a search", "Filter")
        self.field = QLineEdit(rule.search, placeholderText='bag "lost and found" -thanks')
        help_text = (
            "Keep the texts that hold all these words, in any of their forms. "
            '"A phrase" must stand together, and a -word must not occur.'
        )
        self.lay_out(label(help_text, wrap=True), self.field)
        self.accepted.connect(lambda: self.chosen.emit(rule.replace(search=self.field.text())))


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
