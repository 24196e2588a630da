"""The user's whole table with results beside it: to find, sort, filter and label its rows."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QMenu

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.filtering import ColumnFilterDialog, SearchFilterDialog
from lsa_port_gui.dialogs.labelling import ColumnDialog
from lsa_port_gui.jobs import Job
from lsa_port_gui.model import coding, filtering
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.exports import columns_of, results_to_show, theme_column
from lsa_port_gui.model.sheet import FindRows, Sheet
from lsa_port_gui.model.state import Rows, State
from lsa_port_gui.pages.document_actions import ask_for_label
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.term_menu import add_word_actions
from lsa_port_gui.widgets.basics import (
    Card,
    boxed,
    button,
    caption,
    column,
    row,
    search_as_typed,
    split,
)
from lsa_port_gui.widgets.documents import label_entry
from lsa_port_gui.widgets.sheet_view import FilterBar, SheetView
from lsa_port_gui.widgets.tables import popup_menu

# GATHERED from pages.row_menus: The menus of the user's table, which filter and label its rows.


_SWITCHES = {"skip_blanks": "Leave out blank texts", "skip_repeats": "Leave out repeated texts"}


class RowMenus(QObject):
    """That of the Filter button, and those of a right click on a heading or a cell."""

    rows_kept = Signal()

    def __init__(self, controller: Controller, view: SheetView) -> None:
        super().__init__(view)
        self.controller, self.view = controller, view
        self._filtering: Job | None = None
        controller.opened.connect(lambda: controller.jobs.drop(self._filtering))
        self.filter_menu = QMenu(view)
        self.filter_menu.aboutToShow.connect(self._fill_filter_menu)
        for widget, show in ((view, self._row_menu), (view.horizontalHeader(), self._heading_menu)):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(show)

    @property
    def state(self) -> State:
        return self.controller.state

    @property
    def _rule(self) -> lp.Filter:
        return filtering.filter_of(self.state.rows)

    def use(self, rule: lp.Filter) -> None:
        """A filter that would leave no row is refused."""
        controller, study = self.controller, self.state.study
        controller.jobs.drop(self._filtering)
        controller.began.emit()

        def done(rows: Rows) -> None:
            if self.state.study is not study:
                self.use(rule)
            elif rows.names:
                controller.narrow(rows)
            else:
                controller.report(f"No row meets the filter: {rows.description}.")

        if not rule:
            controller.narrow(None)
            return
        job = Job(
            "side",
            lambda _: filtering.rows_picked(study, rule),
            done,
            controller.report,
            "Filtering",
        )
        self._filtering = controller.jobs.start(job)

    def _ask_for_condition(self, heading: Any) -> None:
        self._open(ColumnFilterDialog(self.view, self.state.study, self._rule, heading))

    def _open(self, dialog: ColumnFilterDialog | SearchFilterDialog) -> None:
        dialog.chosen.connect(self.use)
        dialog.open()

    def _keep_only(self, names: pd.Index) -> None:
        self.rows_kept.emit()
        self.controller.show_documents(None)
        self.use(self._rule.replace(names=names.tolist()))

    def _filter_by_cell(self, heading: Any, name: str, keeps: bool) -> None:
        """A result is no column of the table, so its rows are picked by name."""
        study, use = self.state.study, self.use
        if heading not in filtering.columns_to_filter(study):
            is_alike = self.view.sheet.alike(heading, name)
            use(filtering.within(self._rule, study.docs[is_alike == keeps]))
            return
        values = filtering.values_in(study, heading, name)
        change = filtering.with_condition if keeps else filtering.without_values
        use(change(self._rule, heading, values))

    def _fill_filter_menu(self) -> None:
        menu, rule, state = self.filter_menu, self._rule, self.state
        menu.clear()
        for heading in filtering.columns_to_filter(state.study):
            menu.addAction(f"By {caption(heading)}…", partial(self._ask_for_condition, heading))
        menu.addSeparator()
        if state.counts is not None:
            menu.addAction("By a search…", lambda: self._open(SearchFilterDialog(self.view, rule)))
            for field, words in _SWITCHES.items():
                is_on = getattr(rule, field)
                action = menu.addAction(
                    words, partial(self.use, rule.replace(**{field: not is_on}))
                )
                action.setCheckable(True)
                action.setChecked(is_on)
            menu.addSeparator()
        listed, selected = self.view.names, self.view.selected
        is_fewer = (
            0 < len(listed) < len(state.study.docs if state.rows is None else state.rows.names)
        )
        menu.addAction("Only the listed rows", partial(self._keep_only, listed)).setEnabled(
            is_fewer
        )
        action = menu.addAction("Only the selected rows", partial(self._keep_only, selected))
        action.setEnabled(len(selected) > 0)

    def _heading_menu(self, place: QPoint) -> None:
        header = self.view.horizontalHeader()
        if (at := header.logicalIndexAt(place)) < 0:
            return
        found, menu = self.view.columns[at], popup_menu(header)
        if found.kind == "result" and not found.is_number and self.state.corpus is not None:
            menu.addAction("Copy into a column of labels…", partial(self._copy, found.cells))
        elif found.heading in filtering.columns_to_filter(self.state.study):
            ask = partial(self._ask_for_condition, found.heading)
            menu.addAction(f"Filter by {caption(found.heading)}…", ask)
        menu.deleteLater() if menu.isEmpty() else menu.popup(header.mapToGlobal(place))

    def _copy(self, cells: pd.Series) -> None:
        labels = cells.astype(object).where(cells.notna(), None).set_axis(self.state.study.docs)
        dialog = ColumnDialog(self.view, self.state, labels)
        dialog.chosen.connect(self.controller.change)
        dialog.open()

    def _row_menu(self, place: QPoint) -> None:
        if not (index := self.view.indexAt(place)).isValid():
            return
        menu, name = popup_menu(self.view), self.view.names[index.row()]
        names = self.view.selected if name in self.view.selected else pd.Index([name])
        if self.state.corpus is not None:
            menu.addAction(
                label_entry(names), partial(ask_for_label, self.view, self.controller, names)
            )
        menu.addAction("More like this", lambda: self.controller.search(like=name))
        menu.addSeparator()
        if (found := self.view.columns[index.column()]).kind != "text":
            value = caption(index.data().strip() or filtering.BLANK)
            for keeps, words in ((True, "Only"), (False, "Leave out")):
                pick = partial(self._filter_by_cell, found.heading, name, keeps)
                menu.addAction(f"{words} “{value}” in {caption(found.heading)}", pick)
        others = self.state.study.docs.difference(names, sort=False)
        menu.addAction(
            f"Leave out {'this row' if len(names) == 1 else counted(names, 'row')}",
            lambda: self.use(filtering.within(self._rule, others)),
        )
        if found.kind == "text" and (clicked := self.view.text_at(place)):
            add_word_actions(self.controller, menu, *clicked)
        menu.popup(self.view.viewport().mapToGlobal(place))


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
