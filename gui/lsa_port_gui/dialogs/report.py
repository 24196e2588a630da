"""Asks what a report is to hold."""

from typing import Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from lsa_port.plot import shorten
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.model.captions import format_count
from lsa_port_gui.model.state import Rows, State
from lsa_port_gui.widgets.basics import column, label
from lsa_port_gui.widgets.fields import Choice, Number, Switch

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
        self._state = state
        choice = state.choices.themes
        self.rows = Choice(_row_choices(state))
        self.rows.picked.connect(self._show_coverage)
        self.title = QLineEdit(placeholderText=state.study.report_title)
        self.title.setMinimumWidth(300)
        self.sections = _section_switches(state)
        self.quotes = Number(0, 10, tip="With 0, the report holds no text of any document.")
        self.quotes.show_value(3)

        # The views' choices are saved as JSON, so they hold headings as text.
        usable = columns[~columns["ambiguous"]].rename(index=str)
        self.by = QListWidget()
        self.by.setMaximumHeight(6 * self.fontMetrics().height())
        groupings = usable[usable["kind"].isin(["category", "rating", "number"])]
        for name, is_hidden in groupings["hidden"].items():
            item = QListWidgetItem(name, self.by)
            is_on = name == choice.by and not is_hidden
            item.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        dates = {name: name for name in usable.index[usable["kind"] == "date"]}
        self.over = Choice({None: "None", **dates})
        self.over.show_value(choice.over)
        self.coverage = label(muted=True, wrap=True)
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

    def options(self) -> dict[str, Any]:
        """The arguments for `Study.report`."""
        items = [self.by.item(at) for at in range(self.by.count())]
        by = [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        sections = [
            name
            for name, switch in self.sections.items()
            if switch.isChecked() and switch.isEnabled()
        ]
        if by:
            sections.append("groups")
        if self.over.value() is not None:
            sections.append("trends")
        title = self.title.text().strip() or self.title.placeholderText()
        scope = self._scope()
        return {
            "sections": sections,
            "by": by,
            "over": self.over.value(),
            "period": self._state.choices.themes.period,
            "quotes": self.quotes.value(),
            "title": f"{title} ({scope})" if scope else title,
        }

    def _scope(self) -> str:
        """Which documents the report is about, or nothing if all that were opened."""
        parts = [self._state.scope]
        if self.chosen_rows is not None:
            parts.append(self.chosen_rows.description)
        return "; ".join(part for part in parts if part)

    def _show_coverage(self) -> None:
        parts = [_PRIVACY]
        if self.chosen_rows is not None:
            parts.append(_SAME_THEMES)
        scope = self._scope()
        if scope:
            parts.append(f"The title ends in “({shorten(scope, 120)})”.")
        self.coverage.setText(" ".join(parts))


def _section_switches(state: State) -> dict[str, Switch]:
    """All are on, but for the classifier's if the user has trained none."""
    switches = {name: Switch(text) for name, text in _SECTIONS.items()}
    has_trained = bool(state.choices.classify.runs) or state.choices.coding.column is not None
    for name, switch in switches.items():
        switch.show_value(name != "classifier" or has_trained)
    switches["classifier"].setEnabled(len(state.classes) > 1)
    return switches


def _row_choices(state: State) -> dict[bool, str]:
    """Captions by whether the report follows the filter.

    The filter comes first, since that report gives away the fewest texts.
    """
    choices = {}
    if state.rows is not None:
        choices[True] = f"{format_count(state.rows.names, 'row')}: {state.rows.description}"
    size = len(state.study.docs)
    choices[False] = f"The {size:,} of the refit" if state.scope else f"All {size:,}"
    return choices
