"""The user's whole table with results beside it: to find, sort, filter and label its rows."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLayout, QLineEdit

import lsa_port as lp
from lsa_port_gui.model import coding, filtering
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.results import columns_of, results_to_show, theme_column
from lsa_port_gui.model.sheet import FindRows, Sheet
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.document_actions import ask_for_label
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.row_menus import RowMenus
from lsa_port_gui.widgets.basics import boxed, button, column, row, search_as_typed, split
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.filter_bar import FilterBar
from lsa_port_gui.widgets.sheet_view import SheetView


class DocumentsPage(Page):
    name, title = "documents", "Documents"
    tip = "Your whole table: find, sort, filter and label its rows."
    follows_rows = True

    def build(self) -> QLayout:
        self._sheet: Sheet | None = None
        self._results: dict[Any, Any] = {}
        self._editable: list[Any] = []
        self.field = QLineEdit(placeholderText="Find in the table", clearButtonEnabled=True)
        search_as_typed(self.field, self.refresh)
        self.controller.opened.connect(self.field.clear)
        self.filter_button = button("Filter", None, tip="Narrow the views to some of the rows.")
        tip = "Give a label to the selected rows or, with none selected, to all that are listed."
        self.label = button("Label…", self._ask_for_label, tip=tip)

        self.conditions = FilterBar()
        tip = "Fit the space to the filter's rows alone. Undo brings the others back."
        self.refit = button("Refit on these rows", self._refit, tip=tip)
        self._filter_row = boxed(layout := row(self.conditions, self.refit))
        layout.setStretch(0, 1)

        self.view = SheetView(self._labels_of)
        self.card, self.text = Card("", self.view), self.reader()
        self.view.picked.connect(lambda name: self.text.read(self.state, name))
        self.view.clicked.connect(lambda: self.text.show())
        self.view.selection_changed.connect(self._show_count)
        self.view.typed.connect(lambda name, heading, text: self._give([name], heading, text))
        self.view.cleared.connect(lambda names, heading: self._give(list(names), heading, ""))
        self.menus = RowMenus(self.controller, self.view)
        self.menus.rows_kept.connect(self.field.clear)
        self.filter_button.setMenu(self.menus.filter_menu)
        panes = split("documents", {self.card: 4, self.text: 1}, vertical=True)
        return column(row(self.field, self.filter_button, self.label), self._filter_row, panes)

    def obstacle(self, state: State) -> str | None:
        return None if len(state.study.docs) else "This is a space of words, without documents."

    def show_state(self, state: State) -> None:
        for analysis in theme_column(state):
            self.controller.outcome(analysis)
        # A new label puts results out of date, but they stay in view until there are newer ones.
        kept = {} if self.is_new("results", state.space) else self._results
        results = self._results = results_to_show(state, kept | self.controller.known_results())
        if self.is_new("sheet", state.corpus, state.counts, len(results), *results.values()):
            self._sheet = Sheet.of(state.study, columns_of(results), self._sheet)
            self._editable = coding.columns_to_label(state.study)
            self._editable += state.study.coded_columns.values()
        assert self._sheet is not None
        if self.is_new("conditions", state.rows, state.picked):
            self._show_conditions(state)
        words, mask, problem = self.field.text().strip(), np.ones(len(state.study.docs), bool), None
        self._finding = FindRows(self._sheet, words)
        if words:
            outcome = self.controller.outcome(self._finding)
            mask, problem = outcome.result, outcome.problem
        else:
            self.controller.forget(self._finding)
        if self.is_new("problem", problem) and problem:
            self.controller.report(f"The table was not searched. {problem}")
        if mask is not None and self.is_new("rows", self._sheet, state.rows, state.picked, words):
            for rows in filter(None, (state.rows, state.picked)):
                mask = mask & rows.mask(state.study.docs)
            self.view.show_sheet(self._sheet, self._in_order(state, mask), self._editable)
        self._show_count()

    def _in_order(self, state: State, mask: np.ndarray) -> np.ndarray:
        """A list from another view keeps its ranking."""
        if state.picked is None:
            return np.flatnonzero(mask)
        rows = state.study.docs.get_indexer(state.picked.names)
        return rows[(rows >= 0) & mask[rows]]

    def _show_conditions(self, state: State) -> None:
        parts = filtering.parts_of(filtering.filter_of(state.rows))
        if state.rows is not None and state.rows.filter is None:
            parts = [(lp.one_line(state.rows.description), lp.Filter())]
        conditions: list[Any] = [(words, partial(self.menus.use, rest)) for words, rest in parts]
        if state.picked is not None:
            words = f"Only here: {lp.one_line(state.picked.description)}"
            conditions.append((words, partial(self.controller.show_documents, None)))
        self.conditions.show_conditions(conditions)
        self._filter_row.setVisible(bool(conditions))
        self.refit.setVisible(state.rows is not None and state.counts is not None)
        self.refit.setText(f"Refit on {counted(state.rows.names, 'row')}" if state.rows else "")

    def _show_count(self) -> None:
        state, shown, selected = self.state, len(self.view.names), len(self.view.selected)
        whole = counted(state.study.docs, "row")
        title = f"All {whole}" if shown == len(state.study.docs) else f"{shown:,} of {whole}"
        title += f", {selected:,} selected" * (selected > 1)
        finding = self.controller.known_outcome(self._finding)
        title += " · finding…" * (finding is not None and finding.job is not None)
        self.card.show_content(title, "" if shown else "No row matches.")
        self.label.setVisible(state.corpus is not None)
        self.label.setEnabled(shown > 0)
        self.label.setText(f"Label {counted(selected or shown, 'row')}…")

    def _labels_of(self, heading: Any) -> list[str]:
        counts = coding.label_counts(coding.labels_in(self.state.study, heading))
        return [name for name, _ in counts.most_common()]

    def _give(self, names: list[str], heading: Any, typed: str) -> None:
        if names:
            label = coding.typed_label(typed, coding.labels_in(self.state.study, heading))
            self.controller.change(*coding.labelling(names, label, heading))

    def _ask_for_label(self) -> None:
        selected = self.view.selected
        ask_for_label(self, self.controller, selected if len(selected) else self.view.names)

    def _refit(self) -> None:
        if (rows := self.state.rows) is not None:
            self.controller.change(*filtering.refit_on(rows))
            self.controller.narrow(None)
