"""The panes that compare themes by a column: between its groups, and over its dates."""

from functools import partial
from typing import Any, ClassVar

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis, Columns, kinds_of
from lsa_port_gui.model.choices import PERIODS
from lsa_port_gui.model.state import State, is_heading
from lsa_port_gui.model.themes import (
    describe_testing,
    groups_by,
    trends_over,
)
from lsa_port_gui.pages.page import Page
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    column,
    label,
    row,
    with_tip,
)
from lsa_port_gui.widgets.fields import Choice
from lsa_port_gui.widgets.figure import RowsView
from lsa_port_gui.widgets.tables import FrameView

_MOST_DRAWN = 30
_MOST_TERMS = 6
_FEW_GROUPS = 12
_COLUMN_KINDS = {
    "category": "as categories",
    "rating": "as a rating",
    "number": "as numbers",
    "date": "as dates",
    "multiple": "as several answers",
}
_DATE_ORDERS = {"day_first": "day first", "month_first": "month first", "year_first": "year first"}


class _ColumnPane(QWidget):
    """Sets the themes against a column of the user's table, as a figure, a table or in words.

    ``field`` is the field of `ThemesChoice` that names the column, and ``kinds`` are the kinds of
    column that it can be. ``documents_picked`` gives the names of documents, a title, a note, and
    the terms whose documents are to come first.
    """

    documents_picked = Signal(object, str, str, list)
    field: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]]
    if_no_column: ClassVar[str]
    note_on_terms: ClassVar[str]
    found: Any = None

    def __init__(self, page: Page, *controls: QWidget) -> None:
        super().__init__()
        self._page = page
        self.column = Choice(tip="The column.", width=8)
        self.column.picked.connect(page.chooser(self.field))
        self.kind = Choice(tip="How it is read.")
        self.kind.picked.connect(self._read_as)
        self.shown = Choice(tip="What to show.")
        self.shown.picked.connect(lambda: page.refresh())
        self._controls = [self.column, self.kind, *controls, self.shown]
        for control in self._controls:
            # In a small window they give way, and leave the themes their names.
            control.setMinimumWidth(56)
        self.figure = RowsView()
        self.figure.pressed.connect(self._pick)
        self.table = FrameView(3)
        self.text = QPlainTextEdit(readOnly=True)
        self._hint = label("Click for documents", muted=True)
        self.cards: dict[QWidget, Card] = {
            self.table: Card("", self.table),
            self.text: Card("", self.text),
            self.figure: Card("", self.figure, self._hint, scrolls=True),
        }
        self._stack = QStackedWidget()
        for card in self.cards.values():
            self._stack.addWidget(card)
        above = row(self.column, self.kind, *controls, STRETCH, self.shown, spacing=4)
        self.setLayout(column(above, self._stack, spacing=4))

    def show_state(self, state: State) -> None:
        self.found = None
        columns = self._page.result(Columns(kinds_of(state)), *self.cards.values())
        if columns is None:
            return
        # The views' choices are saved as JSON, so they hold headings as text.
        columns = columns.rename(index=str)
        names = self._offer_columns(columns)
        if not names:
            self._show_empty(self.if_no_column)
            return
        chosen = getattr(state.choices.themes, self.field)
        if chosen not in names:
            labels = state.settings.label
            has_labels = is_heading(labels) and str(labels) in names
            choose = self._page.chooser(self.field)
            choose(str(labels) if has_labels else names[0])
            return
        self.column.show_value(chosen)
        found = self._page.result(self._analysis(state, chosen), *self.cards.values())
        self._offer_kinds(state, chosen, columns.loc[chosen, "kind"], found)
        if isinstance(found, lp.AmbiguousDatesError):
            self._show_empty(f"The dates of “{chosen}” can be read in two ways. Choose one above.")
        elif found is not None:
            self.found = found
            self._show(found)

    def _analysis(self, state: State, heading: str) -> Analysis:
        raise NotImplementedError

    def _own_views(self, found: Any) -> dict[str, Any]:
        """The ways to show a result, by their captions: each paints a figure, or is a table."""
        raise NotImplementedError

    def _marking_terms(self, group: Any) -> list[str]:
        """Those that set a group or a period apart."""
        raise NotImplementedError

    def _offer_columns(self, columns: pd.DataFrame) -> list[str]:
        usable = columns[columns["kind"].isin(self.kinds)]
        # Groups start with a column of a few values. Dates have a pane of their own.
        is_unfit = ~usable["distinct"].between(2, _FEW_GROUPS)
        usable = usable.assign(is_date=usable["kind"] == "date", is_unfit=is_unfit)
        order = ["hidden", "is_date", "is_unfit"] if self.field == "by" else ["hidden"]
        names = usable.sort_values(order, kind="stable").index.tolist()
        self.column.offer({name: name for name in names})
        for control in self._controls:
            control.setVisible(bool(names))
        return names

    def _offer_kinds(self, state: State, heading: str, kind: str, found: Any) -> None:
        if isinstance(found, lp.AmbiguousDatesError):
            readings = [(order, f"As {date}") for order, date in found.choices.items()]
            self.kind.offer([(None, f"Read {found.example}…"), *readings])
        elif kind == "date":
            as_dates, as_categories = _COLUMN_KINDS["date"], _COLUMN_KINDS["category"]
            self.kind.offer({"date": as_dates, **_DATE_ORDERS, "category": as_categories})
        else:
            self.kind.offer(_COLUMN_KINDS)
        given = state.settings.column_kinds.get(heading)
        self.kind.show_value(given if isinstance(given, str) else kind)

    def _read_as(self, kind: str | None) -> None:
        if kind is None:
            return
        controller, heading = self._page.controller, self.column.value()
        how = (_COLUMN_KINDS | _DATE_ORDERS)[kind]
        kinds = {**controller.wanted.column_kinds, heading: kind}
        controller.change(f"Read “{heading}” {how}", column_kinds=kinds)

    def _show(self, found: Any) -> None:
        views = self._own_views(found)
        if len(found.shares):
            views["Table"] = found.table.set_index("theme")
        views["Findings"] = "\n\n".join([*found.findings, *found.notes, found.method])
        self.shown.offer({name: name for name in views})
        if self._page.is_new((self.field, "has themes"), found.shares.empty):
            self.shown.show_value(None)
        name = self.shown.value()
        view, note = views[name], describe_testing(found)
        is_new = self._page.is_new(self.field, found, name)
        if isinstance(view, str):
            # The findings tell of the units themselves.
            card, note = self.cards[self.text], ""
            if is_new:
                self.text.setPlainText(view)
        elif isinstance(view, pd.DataFrame):
            card = self.cards[self.table]
            if is_new:
                self.table.show_table(view)
        else:
            card = self.cards[self.figure]
            if is_new:
                self.figure.make_room_for(min(len(found.shares), _MOST_DRAWN))
                self.figure.plot(view, found.table)
            if len(found.shares) > _MOST_DRAWN:
                note += f" Only the {_MOST_DRAWN} largest themes are drawn."
        card.show_content(f"{name} {self.field} {found.column}", note)
        if isinstance(view, pd.DataFrame) and view.empty:
            card.say("No term sets a group apart beyond chance.")
        self._hint.show()
        self._stack.setCurrentWidget(card)

    def _show_empty(self, text: str) -> None:
        self._hint.hide()
        for card in self.cards.values():
            card.show_empty(text)

    def _pick(self, x: float, y: float) -> None:
        if self.found is None:
            return
        group, theme_name = self._cell_at(x, y)
        if group is None and theme_name is None:
            return
        title = " · ".join(str(part) for part in (group, theme_name) if part is not None)
        terms = [] if group is None else self._marking_terms(group)
        note = self.note_on_terms.format(group=group, terms=", ".join(terms)) if terms else ""
        names = self.found.documents(group, theme_name)
        self.documents_picked.emit(names, title, note, terms if theme_name is None else [])

    def _cell_at(self, x: float, y: float) -> tuple[Any, Any]:
        """The group and the theme at a place in the figure. Either can be ``None``."""
        return lp.plot.cell_at(self.figure.drawn, x, y) or (None, None)


class GroupsPane(_ColumnPane):
    field = "by"
    kinds = "category", "rating", "number", "date"
    if_no_column = "To compare groups, open a table with a column such as the branch or the stars."
    note_on_terms = "{group} is set apart by {terms}."

    def _analysis(self, state: State, heading: str) -> Analysis:
        return groups_by(state, heading)

    def _own_views(self, found: Any) -> dict[str, Any]:
        views: dict[str, Any] = {}
        if found.shares.empty:
            return {"Terms": found.terms.set_index("group")}
        views["Themes"] = partial(
            lp.plot.group_shares,
            found.estimates[0].head(_MOST_DRAWN),
            found.marks,
            sizes=found.sizes,
            per=found.per,
            ordered=found.kind != "category",
        )
        if found.means is not None:
            means = found.means.head(_MOST_DRAWN)
            views["Means"] = partial(lp.plot.group_means, means, name=str(found.column))
        views["Terms"] = found.terms.set_index("group")
        return views

    def _marking_terms(self, group: Any) -> list[str]:
        terms = self.found.terms
        return terms["term"][terms["group"] == group].head(_MOST_TERMS).tolist()

    def _cell_at(self, x: float, y: float) -> tuple[Any, Any]:
        if self.shown.value() == "Means":
            return None, lp.plot.row_at(self.figure.drawn, y)
        return super()._cell_at(x, y)


class TimePane(_ColumnPane):
    field = "over"
    kinds = ("date",)
    if_no_column = "To follow the themes over time, open a table with a column of dates."
    note_on_terms = "Words that rose then: {terms}."

    def __init__(self, page: Page) -> None:
        periods = {None: "period: auto"} | {each: f"by {each}" for each in PERIODS}
        self.period = page.bind("period", Choice(periods))
        self.terms = with_tip(
            QLineEdit(placeholderText="Words instead", clearButtonEnabled=True),
            "Follow some words in place of the themes. Put commas between them.",
        )
        super().__init__(page, self.period, self.terms)
        self.terms.editingFinished.connect(lambda: page.chooser("terms")(self.terms.text()))

    def show_state(self, state: State) -> None:
        choice = state.choices.themes
        if self._page.is_new("terms", choice.terms):
            self.terms.setText(choice.terms)
        super().show_state(state)

    def _analysis(self, state: State, heading: str) -> Analysis:
        return trends_over(state, heading)

    def _own_views(self, found: Any) -> dict[str, Any]:
        if found.shares.empty:
            return {}
        values, low, high = (table.head(_MOST_DRAWN) for table in found.estimates)
        painter = partial(
            lp.plot.trend_lines,
            values,
            low,
            high,
            found.marks,
            per=found.per,
            trend=found.changes["trend"],
            sizes=found.sizes,
        )
        return {"Shares": painter}

    def _marking_terms(self, group: Any) -> list[str]:
        risen = self.found.rose(group, _MOST_TERMS)
        return risen["name"][risen["what"] == "term"].tolist()
