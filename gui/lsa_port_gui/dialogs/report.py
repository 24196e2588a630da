"""Asks what a report is to hold."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.base import Dialog
from lsa_port_gui.jobs import Job, Jobs
from lsa_port_gui.model.captions import format_count
from lsa_port_gui.model.exports import report_filter
from lsa_port_gui.model.state import Rows, State
from lsa_port_gui.widgets.basics import STRETCH, button, column, label, row, tooltip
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
_OWN_ROWS = (
    "It says what the filter was. Its themes are found anew in these documents, unless you have "
    "edited them."
)
_NAMES_SLOT = "likely names"


class ReportDialog(Dialog):
    """It starts from what the Themes and Classify views show. ``columns`` is `Study.columns`.

    ``masked`` are the words that the last report masked.
    """

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        state: State,
        columns: pd.DataFrame,
        masked: Sequence[str],
    ) -> None:
        super().__init__(parent, "Report", "Write…")
        self._jobs, self._state = jobs, state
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
        self.names = QListWidget()
        self.names.setMinimumWidth(380)
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.names_status = label(muted=True, wrap=True)
        self.more_words = QLineEdit(", ".join(masked), placeholderText="More words, between commas")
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
        tick = button("Tick the people", self._tick_people)
        masking = column(
            row(label("Mask these names"), STRETCH, tick),
            self.names,
            self.names_status,
            self.more_words,
            grow=self.names,
        )
        self.lay_out(row(form, masking, spacing=18), self.coverage)

        self.rows.picked.connect(self._look_for_names)
        self.quotes.picked.connect(self._look_for_names)
        self.by.itemChanged.connect(self._look_for_names)
        self.finished.connect(lambda: jobs.clear(_NAMES_SLOT))
        self._look_for_names()

    @property
    def chosen_rows(self) -> Rows | None:
        return self._state.rows if self.rows.value() else None

    def options(self) -> dict[str, Any]:
        """The arguments for `Study.report`."""
        by = [item.text() for item in _ticked(self.by)]
        sections = [
            name
            for name, switch in self.sections.items()
            if switch.isChecked() and switch.isEnabled()
        ]
        if by:
            sections.append("groups")
        if self.over.value() is not None:
            sections.append("trends")
        typed = re.split("[,;，、]", self.more_words.text())
        return {
            "sections": sections,
            "by": by,
            "over": self.over.value(),
            "period": self._state.choices.themes.period,
            "quotes": self.quotes.value(),
            "title": self.title.text().strip() or None,
            "mask": [*self._ticked_names(), *filter(None, map(str.strip, typed))],
        }

    def _show_coverage(self) -> None:
        self.coverage.setText(_PRIVACY if self.chosen_rows is None else f"{_PRIVACY} {_OWN_ROWS}")

    def _look_for_names(self) -> None:
        study, rows, options = self._state.study, self.chosen_rows, self.options()

        def look(progress: lp.Progress) -> pd.DataFrame:
            where, by, quotes = report_filter(study, rows), options["by"], options["quotes"]
            with lp.collected_warnings():
                return study.likely_names(where=where, by=by, quotes=quotes, progress=progress)

        def fail(message: str | None) -> None:
            self.names_status.setText(message or "Cancelled.")

        self.names_status.setText("Looking for names…")
        self._jobs.start(Job("side", look, self._offer, fail, "Looking for names", _NAMES_SLOT))

    def _offer(self, names: pd.DataFrame) -> None:
        """A name that was ticked stays so, even if it is no longer offered."""
        ticked = self._ticked_names()
        gone = [word for word in ticked if word not in names.index]
        if gone:
            self.more_words.setText(", ".join(filter(None, [self.more_words.text(), *gone])))
        self.names.clear()
        for name in names.itertuples():
            item = QListWidgetItem(f"{name.Index}  —  {name.example}", self.names)
            item.setData(Qt.ItemDataRole.UserRole, [name.Index, name.kind])
            item.setToolTip(tooltip(name.example))
            is_on = name.Index in ticked
            item.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
            font = item.font()
            font.setBold(bool(name.in_report))
            item.setFont(font)
        found = "Those in bold would be in the report." if len(names) else "No name was found."
        self.names_status.setText(f"{found} Telephone numbers are always masked.")

    def _tick_people(self) -> None:
        for item in _items(self.names):
            if item.data(Qt.ItemDataRole.UserRole)[1] == "person":
                item.setCheckState(Qt.CheckState.Checked)

    def _ticked_names(self) -> list[str]:
        return [item.data(Qt.ItemDataRole.UserRole)[0] for item in _ticked(self.names)]


def _items(listing: QListWidget) -> list[QListWidgetItem]:
    return [listing.item(at) for at in range(listing.count())]


def _ticked(listing: QListWidget) -> list[QListWidgetItem]:
    return [item for item in _items(listing) if item.checkState() == Qt.CheckState.Checked]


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
