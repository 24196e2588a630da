"""Asks what a report is to hold."""

from typing import Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.state import Rows, State
from lsa_port_gui.widgets.basics import Choice, Number, Switch, column, label

_SECTIONS = {
    "summary": "In short",
    "data": "What was read and left out",
    "themes": "Themes",
    "map": "Map",
    "classifier": "How well the labels can be predicted",
    "methods": "Methods, with every setting",
}
_PRIVACY = "It holds the quoted texts and the columns chosen here, and no others."
_SAME_THEMES = "The themes are those on the screen, counted in these documents."


class ReportDialog(Dialog):
    """It starts from what the Themes and Classify views show. ``columns`` is `Study.columns`."""

    def __init__(self, parent: QWidget, state: State, columns: pd.DataFrame) -> None:
        super().__init__(parent, "Report", "Write…")
        choice, self._period = state.choices.themes, state.choices.themes.period
        self.title = QLineEdit(placeholderText=state.study.report_title)
        self.title.setMinimumWidth(300)
        self.sections = {name: Switch(text) for name, text in _SECTIONS.items()}
        has_trained = bool(state.choices.classify.runs or state.choices.coding.column)
        for name, switch in self.sections.items():
            switch.show_value(name != "classifier" or has_trained)
        self.sections["classifier"].setEnabled(len(state.classes) > 1)
        self.quotes = Number(0, 10, tip="With 0, the report holds no text of any document.")
        self.quotes.show_value(3)
        columns = columns.rename(index=str)
        usable = columns[~columns["ambiguous"]]["kind"]
        self.by = QListWidget()
        self.by.setMaximumHeight(6 * self.fontMetrics().height())
        for name in usable.index[usable.isin(["category", "rating", "number"])]:
            self.by.addItem(item := QListWidgetItem(name))
            is_on = name == choice.by and not columns.loc[name, "hidden"]
            item.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        dates = {name: name for name in usable.index[usable == "date"]}
        self.over = Choice({None: "None"} | dates)
        self.over.show_value(choice.over)
        self._state = state
        self.rows, self.coverage = Choice(_row_choices(state)), label(muted=True, wrap=True)
        self.rows.picked.connect(self._show_coverage)
        self._show_coverage()
        form = QFormLayout()
        form.addRow("Documents", self.rows)
        form.addRow("Title", self.title)
        form.addRow("Sections", column(*self.sections.values(), spacing=2))
        form.addRow("Quotes per theme", self.quotes)
        form.addRow("Compare groups of", self.by)
        form.addRow("Follow over", self.over)
        form.setRowVisible(self.by, self.by.count() > 0)
        form.setRowVisible(self.over, bool(dates))
        self.lay_out(form, self.coverage)

    @property
    def chosen_rows(self) -> Rows | None:
        return self._state.rows if self.rows.value() else None

    def _scope(self) -> str:
        rows = self.chosen_rows
        return "; ".join(filter(None, [self._state.scope, rows.description if rows else ""]))

    def _show_coverage(self) -> None:
        parts = [_PRIVACY]
        if self.chosen_rows is not None:
            parts.append(_SAME_THEMES)
        if scope := self._scope():
            parts.append(f"The title ends in “({lp.plot.shorten(scope, 120)})”.")
        self.coverage.setText(" ".join(parts))

    def options(self) -> dict[str, Any]:
        """The arguments for `Study.report`."""
        items = map(self.by.item, range(self.by.count()))
        by = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        sections = [name for name, s in self.sections.items() if s.isChecked() and s.isEnabled()]
        sections += ["groups"] * bool(by) + ["trends"] * (self.over.value() is not None)
        title, scope = self.title.text().strip() or self.title.placeholderText(), self._scope()
        return {
            "sections": sections,
            "by": by,
            "over": self.over.value(),
            "period": self._period,
            "quotes": self.quotes.value(),
            "title": f"{title} ({scope})" if scope else title,
        }


def _row_choices(state: State) -> dict[bool, str]:
    """By whether it follows the filter. That comes first, since it gives away the fewest texts."""
    size = len(state.study.docs)
    whole = {False: f"The {size:,} of the refit" if state.scope else f"All {size:,}"}
    if state.rows is None:
        return whole
    return {True: f"{counted(state.rows.names, 'row')}: {state.rows.description}"} | whole
