"""The user's whole table with results beside it: to find, sort, filter and label its rows."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QLayout, QMenu, QPushButton, QSizePolicy

import lsa_port as lp
from lsa_port_gui.dialogs.rows import ColumnFilterDialog, SearchFilterDialog
from lsa_port_gui.model import coding, filtering
from lsa_port_gui.model.captions import format_count
from lsa_port_gui.model.exports import columns_of, results_to_show, theme_column
from lsa_port_gui.model.sheet import Column, FindRows, Sheet
from lsa_port_gui.model.state import State
from lsa_port_gui.model.themes import rows_with_themes, themes_of
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.term_menu import add_word_actions
from lsa_port_gui.widgets.basics import (
    Card,
    box,
    button,
    caption,
    clear_layout,
    column,
    popup_menu,
    row,
    split,
)
from lsa_port_gui.widgets.documents import label_action_text
from lsa_port_gui.widgets.sheet_view import SheetView

_SWITCHES = {"skip_blanks": "Leave out blank texts", "skip_repeats": "Leave out repeated texts"}


class DocumentsPage(Page):
    name = "documents"
    title = "Documents"
    tip = "Your whole table: find, sort, filter and label its rows."
    follows_rows = True

    def build(self) -> QLayout:
        self._sheet: Sheet | None = None
        self._results: dict[Any, Any] = {}
        self._editable: list[Any] = []
        self.field = self.find_field("Find in the table")
        self.filter_button = button("Filter", None, tip="Narrow the views to some of the rows.")
        tip = "Give a label to the selected rows or, with none selected, to all that are listed."
        self.label = button("Label…", self._label_rows, tip=tip)

        self.chips: list[QPushButton] = []
        self._chip_row = row(spacing=4)
        conditions = box(self._chip_row)
        conditions.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = "Fit the space to the filter's rows alone. Undo brings the others back."
        self.refit = button("Refit on these rows", self._refit, tip=tip)
        self._filter_row = box(row(conditions, self.refit, grow=conditions))

        self.view = SheetView(self._count_labels)
        self.card = Card("", self.view)
        self.text = self.reader()
        self.view.picked.connect(lambda name: self.text.read(self.state, name))
        self.view.clicked.connect(lambda: self.text.show())
        self.view.selection_changed.connect(self._show_count)
        self.view.typed.connect(lambda name, heading, text: self._give([name], heading, text))
        self.view.cleared.connect(lambda names, heading: self._give(list(names), heading, ""))
        self.menus = _RowMenus(self, self.view)
        self.menus.rows_kept.connect(self.field.clear)
        self.filter_button.setMenu(self.menus.filter_menu)
        panes = split("documents", {self.card: 4, self.text: 1}, vertical=True)
        controls = row(self.field, self.lesson_links(), self.filter_button, self.label)
        return column(controls, self._filter_row, panes)

    def obstacle(self, state: State) -> str | None:
        return None if len(state.study.docs) else "This is a space of words, without documents."

    def depends_on(self, state: State) -> tuple[str, ...]:
        is_in_space = state.corpus is not None and themes_of(state).in_space
        return ("k", "weights") if is_in_space else ()

    def show_state(self, state: State) -> None:
        sheet = self._update_sheet(state)
        if self.is_new("conditions", state.rows, state.picked):
            self._show_conditions(state)
        words = self.field.text().strip()
        matches = self._find(sheet, words)
        if matches is not None and self.is_new("rows", sheet, state.rows, state.picked, words):
            self.view.show_sheet(sheet, _rows_to_show(state, matches), self._editable)
        self._show_count()

    def _update_sheet(self, state: State) -> Sheet:
        for analysis in theme_column(state):
            self.controller.outcome(analysis)
        # A new label puts results out of date, but they stay in view until there are newer ones.
        kept = {} if self.is_new("results", state.space) else self._results
        self._results = results_to_show(state, kept | self.controller.known_results())
        if self.is_new("sheet", state.corpus, state.counts, state.labels, *self._results.values()):
            self._sheet = Sheet.of(state.study, columns_of(self._results), self._sheet)
            originals = state.study.coded_columns.values()
            self._editable = [*coding.columns_to_label(state.study), *originals]
        assert self._sheet is not None
        return self._sheet

    def _find(self, sheet: Sheet, words: str) -> np.ndarray | None:
        """A mask of the rows that hold the words, or ``None`` until that is known."""
        self._finding = FindRows(sheet, words)
        if not words:
            self.controller.forget(self._finding)
            self.invalidate("problem")
            return np.ones(len(sheet.study.docs), bool)
        outcome = self.controller.outcome(self._finding)
        if self.is_new("problem", outcome.problem) and outcome.problem:
            self.controller.report(f"The table was not searched. {outcome.problem}")
        return outcome.result

    def _show_conditions(self, state: State) -> None:
        parts = filtering.parts_of(filtering.filter_of(state.rows))
        if state.rows is not None and state.rows.filter is None:
            parts = [(lp.one_line(state.rows.description), lp.Filter())]
        removals = [(words, partial(self.controller.use_filter, rest)) for words, rest in parts]
        if state.picked is not None:
            words = f"Only here: {lp.one_line(state.picked.description)}"
            removals.append((words, partial(self.controller.show_documents, None)))
        clear_layout(self._chip_row)
        self.chips = [_make_chip(words, remove) for words, remove in removals]
        for chip in self.chips:
            self._chip_row.addWidget(chip)
        self._chip_row.addStretch(1)
        self._filter_row.setVisible(bool(self.chips))
        self.refit.setVisible(state.rows is not None and state.counts is not None)
        self.refit.setText(
            f"Refit on {format_count(state.rows.names, 'row')}" if state.rows else ""
        )

    def _show_count(self) -> None:
        state, shown, selected = self.state, len(self.view.names), len(self.view.selected)
        whole = format_count(state.study.docs, "row")
        title = f"All {whole}" if shown == len(state.study.docs) else f"{shown:,} of {whole}"
        if selected > 1:
            title += f", {selected:,} selected"
        finding = self.controller.known_outcome(self._finding)
        if finding is not None and finding.job is not None:
            title += " · finding…"
        note = "" if shown else "No row matches."
        takes_labels = any(each.kind == "code" for each in self.view.columns)
        if shown and state.is_toy and takes_labels:
            note = "To label a document, click the cell for its label, type, and press Enter."
        self.card.show_content(title, note)
        self.label.setVisible(state.can_be_labelled)
        self.label.setEnabled(shown > 0)
        self.label.setText(f"Label {format_count(selected or shown, 'row')}…")

    def _count_labels(self, heading: Any) -> Counter[str]:
        return coding.label_counts(coding.labels_in(self.state.study, heading))

    def _give(self, names: list[str], heading: Any, typed: str) -> None:
        if names:
            self.controller.change(*coding.type_label(self.state.study, names, typed, heading))

    def _label_rows(self) -> None:
        selected = self.view.selected
        self.ask_for_label(selected if len(selected) else self.view.names)

    def _refit(self) -> None:
        rows = self.state.rows
        if rows is not None:
            self.controller.change(*filtering.refit_on(rows))
            self.controller.narrow(None)


class _RowMenus(QObject):
    """The menu of the Filter button, and those of a right-click on a heading or a cell."""

    rows_kept = Signal()

    def __init__(self, page: Page, view: SheetView) -> None:
        super().__init__(view)
        self._page = page
        self._controller = page.controller
        self._view = view
        self._use = page.controller.use_filter
        self.filter_menu = QMenu(view)
        self.filter_menu.aboutToShow.connect(self._fill_filter_menu)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._open_row_menu)
        header = view.horizontalHeader()
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._open_heading_menu)

    @property
    def _state(self) -> State:
        return self._controller.state

    @property
    def _rule(self) -> lp.Filter:
        return filtering.filter_of(self._state.rows)

    def _fill_filter_menu(self) -> None:
        menu, rule, state = self.filter_menu, self._rule, self._state
        menu.clear()
        for heading in filtering.columns_to_filter(state.study):
            menu.addAction(f"By {caption(heading)}…", partial(self._ask_for_condition, heading))
        if state.corpus is not None:
            self._add_theme_filters(menu.addMenu("By a theme"))
        menu.addSeparator()
        if state.counts is not None:
            menu.addAction("By a search…", self._ask_for_search)
            for field, words in _SWITCHES.items():
                is_on = getattr(rule, field)
                switched = rule.replace(**{field: not is_on})
                action = menu.addAction(words, partial(self._use, switched))
                action.setCheckable(True)
                action.setChecked(is_on)
            menu.addSeparator()
        listed, selected = self._view.names, self._view.selected
        all_rows = state.study.docs if state.rows is None else state.rows.names
        action = menu.addAction("Only the listed rows", partial(self._keep_only, listed))
        action.setEnabled(0 < len(listed) < len(all_rows))
        action = menu.addAction("Only the selected rows", partial(self._keep_only, selected))
        action.setEnabled(len(selected) > 0)

    def _add_theme_filters(self, menu: QMenu) -> None:
        state = self._state
        outcome = self._controller.known_outcome(themes_of(state))
        found = None if outcome is None else outcome.result
        if found is None:
            menu.setEnabled(False)
            return

        def narrow(name: str) -> None:
            self._controller.narrow(rows_with_themes(state, found, [name]))

        for name in found.table.index:
            menu.addAction(caption(name), partial(narrow, name))

    def _open_heading_menu(self, place: QPoint) -> None:
        header, state = self._view.horizontalHeader(), self._state
        at = header.logicalIndexAt(place)
        if at < 0:
            return
        clicked = self._view.columns[at]
        if clicked.kind == "result" and not clicked.is_number and state.can_be_labelled:
            text = "Copy into a column of labels…"
            action = partial(self._copy_into_labels, clicked)
        elif self._can_filter_by(clicked):
            text = f"Filter by {caption(clicked.heading)}…"
            action = partial(self._ask_for_condition, clicked.heading)
        else:
            return
        menu = popup_menu(header)
        menu.addAction(text, action)
        menu.popup(header.mapToGlobal(place))

    def _open_row_menu(self, place: QPoint) -> None:
        view = self._view
        index = view.indexAt(place)
        if not index.isValid():
            return
        name, clicked = view.names[index.row()], view.columns[index.column()]
        names = view.selected if name in view.selected else pd.Index([name])
        menu = popup_menu(view)
        if self._state.can_be_labelled:
            menu.addAction(label_action_text(names), lambda: self._page.ask_for_label(names))
        menu.addAction("More like this", lambda: self._controller.search(like=name))
        menu.addSeparator()
        if clicked.kind != "text":
            value = caption(index.data().strip() or filtering.BLANK)
            cell = f"“{value}” in {caption(clicked.heading)}"
            use_cell = partial(self._filter_by_cell, clicked, name)
            menu.addAction(f"Only {cell}", partial(use_cell, True))
            menu.addAction(f"Leave out {cell}", partial(use_cell, False))
        what = "this row" if len(names) == 1 else format_count(names, "row")
        menu.addAction(f"Leave out {what}", partial(self._leave_out, names))
        text_and_position = view.text_at(place) if clicked.kind == "text" else None
        if text_and_position is not None:
            add_word_actions(self._controller, menu, *text_and_position)
        menu.popup(view.viewport().mapToGlobal(place))

    def _ask_for_condition(self, heading: Any) -> None:
        ColumnFilterDialog(self._view, self._state.study, self._rule, heading, self._use).open()

    def _ask_for_search(self) -> None:
        SearchFilterDialog(self._view, self._rule, self._use).open()

    def _keep_only(self, names: pd.Index) -> None:
        self.rows_kept.emit()
        self._controller.show_documents(None)
        self._use(self._rule.replace(names=names.tolist()))

    def _leave_out(self, names: pd.Index) -> None:
        others = self._state.study.docs.difference(names, sort=False)
        self._use(filtering.within(self._rule, others))

    def _can_filter_by(self, column: Column) -> bool:
        """A result is no column of the user's table, though it may have the heading of one."""
        headings = filtering.columns_to_filter(self._state.study)
        return column.kind != "result" and column.heading in headings

    def _filter_by_cell(self, column: Column, name: str, keeps: bool) -> None:
        study, heading = self._state.study, column.heading
        if not self._can_filter_by(column):
            is_alike = column.alike(study.docs.get_loc(name))
            self._use(filtering.within(self._rule, study.docs[is_alike == keeps]))
            return
        values = filtering.values_in(study, heading, name)
        change = filtering.with_condition if keeps else filtering.without_values
        self._use(change(self._rule, heading, values))

    def _copy_into_labels(self, result: Column) -> None:
        labels = result.cells.astype(object).where(result.cells.notna(), None)
        self._page.ask_for_column(labels.set_axis(self._state.study.docs))


def _make_chip(words: str, remove: Callable[[], object]) -> QPushButton:
    """A condition of the filter in use, which a click takes off."""
    chip = button(f"{caption(words)}  ✕", remove, tip=f"{words}\nClick to take it off.")
    chip.setCheckable(True)
    chip.setChecked(True)
    chip.clicked.connect(lambda: chip.setChecked(True))
    chip.setMinimumWidth(40)
    return chip


def _rows_to_show(state: State, matches: np.ndarray) -> np.ndarray:
    """The positions of the matches that the filter lets through.

    A list that came from another view keeps its ranking.
    """
    docs = state.study.docs
    if state.rows is not None:
        matches = matches & state.rows.mask(docs)
    if state.picked is None:
        return np.flatnonzero(matches)
    rows = docs.get_indexer(state.picked.names)
    return rows[(rows >= 0) & matches[rows]]
