"""The numbers themselves: counts, weights, the reconstruction, and U, Σ and V."""

import re

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLayout, QLineEdit

import lsa_port as lp
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.grids import grid_of, narrowed
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import NO_MATRIX, Page
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import Card, Choice, column, row, search_as_typed, split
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
# In 1,000 the comma may be either kind, so that is refused.
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+|0,\d+|\d+,(?!\d{3}$)\d+)([eE][-+]?\d+)?")


class MatrixPage(Page):
    name, title = "matrix", "Matrix"
    tip = "The term-document matrix, before and after LSA, and its factors."
    follows_rows = True

    def build(self) -> QLayout:
        self.kind = Choice({kind: name for kind, (name, _) in _KINDS.items()})
        self.kind.picked.connect(self.chooser("kind"))
        self.row_filter = QLineEdit(
            placeholderText="Find rows, such as: ship boat", clearButtonEnabled=True
        )
        self.column_filter = QLineEdit(placeholderText="Find columns", clearButtonEnabled=True)
        for field in (self.row_filter, self.column_filter):
            search_as_typed(field, self.refresh)
            self.controller.opened.connect(field.clear)
        self.table, self.heat = GridView(), FigureView()
        self.table.edited.connect(self._edit)
        for widget in (self.table, self.table.verticalHeader()):
            TermMenu(self.controller, widget, self._terms_at)
        self.table_card, self.heat_card = Card("", self.table), Card("Heat map", self.heat)
        controls = row(self.kind, self.row_filter, self.column_filter)
        return column(controls, split("matrix", {self.table_card: 1, self.heat_card: 1}))

    def show_state(self, state: State) -> None:
        self.kind.show_value(state.choices.matrix.kind)
        kind, filters = self.kind.value(), (self.row_filter.text(), self.column_filter.text())
        source = {"counts": state.counts, "weighted": state.weighted}.get(kind, state.space)
        if not self.is_new("grid", kind, source, filters, state.rows):
            return
        self.heat_card.hide()
        if (grid := grid_of(state, kind)) is None:
            self.table_card.show_content(_KINDS[kind][0], "")
            self.table_card.say(NO_MATRIX)
            return
        self._grid = grid = narrowed(grid.filtered(*filters), kind, state.rows)
        rows, columns = grid.shape
        is_editable = kind == "counts" and state.corpus is None and not state.is_fixed
        self.table.show_grid(grid, is_editable)
        name, meaning = _KINDS[kind]
        meaning += ". Type into a cell to change it" * is_editable
        is_small = min(grid.shape) > 0 and max(grid.shape) <= _HEAT_MAP_UP_TO
        hint = (
            ""
            if is_small
            else f". Filter down to {_HEAT_MAP_UP_TO} × {_HEAT_MAP_UP_TO} for a heat map"
        )
        self.table_card.show_content(f"{name}: {rows:,} × {columns:,}", meaning + hint)
        if not min(grid.shape):
            self.table_card.say("No name holds what you typed.")
        elif is_small:
            cells = grid.frame()
            self.heat_card.show()
            self.heat.numbers = cells
            self.heat.plot(lambda ax: lp.plot.heat_map(cells, ax))

    def _terms_at(self, place: QPoint) -> list[str]:
        at = self.table.rowAt(place.y())
        if at < 0 or self.kind.value() in ("sigma", "v"):
            return []
        return [self._grid.row_names[self._grid.rows[at]]]

    def _edit(self, term: str, doc: str, typed: str) -> None:
        if not _NUMBER.fullmatch(typed := typed.strip() or "0"):
            self.controller.report(f"“{typed}” is not a number, such as 2 or 0.5.")
            return
        value = float(typed.replace(",", "."))
        name = f"Set “{term}” in {doc} to {value:g}"
        self.controller.change(name, Edit.call("edit_cell", term, doc, value))
