"""The menus of the user's table, which filter and label its rows."""

from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.filtering import ColumnFilterDialog, SearchFilterDialog
from lsa_port_gui.dialogs.labelling import ColumnDialog
from lsa_port_gui.jobs import Job
from lsa_port_gui.model import filtering
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.rows import Rows
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.document_actions import ask_for_label
from lsa_port_gui.pages.words.menu import add_word_actions
from lsa_port_gui.widgets.basics import caption
from lsa_port_gui.widgets.documents import label_entry
from lsa_port_gui.widgets.sheet_view import SheetView
from lsa_port_gui.widgets.table import popup_menu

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
