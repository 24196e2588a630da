"""The numbers themselves: counts, weights, the reconstruction, and U, Σ and V."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.coding import column_in_use, type_label
from lsa_port_gui.model.grids import edit_cell, grid_of, narrow_grid
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import NO_MATRIX, Page
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import Card, column, row, split
from lsa_port_gui.widgets.fields import Choice
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.tables import GridView

_KINDS = {
    "counts": ("Counts", "How often each term occurs in each document"),
    "weighted": ("Weighted", "The matrix that the space is fitted to"),
    "reconstruction": ("Reconstruction", "The weighted matrix as the k dimensions give it back"),
    "u": ("U (terms)", "Each term's part in each dimension; tk in R"),
    "sigma": ("Σ (singular values)", "The strength of each dimension; sk in R"),
    "v": ("V (documents)", "Each document's part in each dimension; dk in R"),
}
_HEAT_MAP_UP_TO = 40


class MatrixPage(Page):
    name = "matrix"
    title = "Matrix"
    tip = "The term-document matrix, before and after LSA, and its factors."
    follows_rows = True

    def build(self) -> QLayout:
        self.kind = self.bind("kind", Choice({kind: name for kind, (name, _) in _KINDS.items()}))
        self.row_filter = self.find_field("Find rows, such as: ship boat")
        self.column_filter = self.find_field("Find columns")
        self.table = GridView()
        self.table.edited.connect(self._edit)
        self.table.labelled.connect(self._label)
        for widget in (self.table, self.table.verticalHeader()):
            TermMenu(self.controller, widget, self._terms_at)
        self.table_card = Card("", self.table)
        self.heat = FigureView()
        self.heat_card = Card("Heat map", self.heat)
        controls = row(self.kind, self.row_filter, self.column_filter, self.lesson_links())
        return column(controls, split("matrix", {self.table_card: 1, self.heat_card: 1}))

    def depends_on(self, state: State) -> tuple[str, ...]:
        return {"counts": (), "weighted": ("weights",)}.get(self.kind.value(), ("k", "weights"))

    def show_state(self, state: State) -> None:
        kind = self.kind.value()
        filters = self.row_filter.text(), self.column_filter.text()
        source = {"counts": state.counts, "weighted": state.weighted}.get(kind, state.space)
        if not self.is_new("grid", kind, source, filters, state.rows, state.labels):
            return
        self.heat_card.hide()
        name, note = _KINDS[kind]
        whole = grid_of(state, kind)
        if whole is None:
            self.table_card.say(NO_MATRIX, name)
            return
        self._grid = narrow_grid(whole.find(*filters), kind, state.rows)
        rows, columns = self._grid.shape
        is_empty = rows == 0 or columns == 0
        has_heat_map = not is_empty and max(rows, columns) <= _HEAT_MAP_UP_TO
        is_editable = kind == "counts" and state.corpus is None and not state.is_fixed
        if is_editable:
            note += ". Type into a cell to change it"
        labels = []
        if has_heat_map and kind == "counts":
            labels = list(map(state.label_text, self._grid.column_names[self._grid.columns]))
            note += ". The last row takes each document's label"
        if not has_heat_map:
            note += f". Filter down to {_HEAT_MAP_UP_TO} × {_HEAT_MAP_UP_TO} for a heat map"
        self.table.show_grid(self._grid, is_editable, labels)
        self.table_card.show_content(f"{name}: {rows:,} × {columns:,}", note)
        if is_empty:
            self.table_card.say("No name holds what you typed.")
        elif has_heat_map:
            cells = self._grid.frame()
            self.heat_card.show()
            self.heat.plot(partial(lp.plot.heat_map, cells), cells)

    def _terms_at(self, place: QPoint) -> list[str]:
        at = self.table.rowAt(place.y())
        if not 0 <= at < self._grid.shape[0] or self.kind.value() in ("sigma", "v"):
            return []
        return [self._grid.row_names[self._grid.rows[at]]]

    def _edit(self, term: str, doc: str, typed: str) -> None:
        with self.controller.report_errors():
            self.controller.change(*edit_cell(term, doc, typed))

    def _label(self, doc: str, typed: str) -> None:
        study = self.state.study
        self.controller.change(*type_label(study, [doc], typed, column_in_use(study)))
