"""The panes that cross the themes with a column: by group, and over time."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QStackedWidget, QWidget

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.choices import PERIODS
from lsa_port_gui.model.columns import Columns, kinds_of
from lsa_port_gui.model.groups import groups_by, trends_over
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.widgets.basics import STRETCH, Choice, column, label, row, with_tip
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.frame_view import FrameView

_MOST_ROWS = 30
_MOST_TERMS = 6
_KINDS = {"category": "as categories", "rating": "as a rating", "number": "as numbers"}
_KINDS |= {"date": "as dates", "multiple": "as several answers"}
_ORDERS = {"day_first": "day first", "month_first": "month first", "year_first": "year first"}


class _Crossing(QWidget):
    """``documents_picked`` gives the names of documents, a title, a note and leading terms."""

    documents_picked = Signal(object, str, str, list)
    field: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]]
    lack: ClassVar[str]
    note: ClassVar[str]
    found: Any = None

    def __init__(self, page: Page, *controls: QWidget) -> None:
        super().__init__()
        self._page = page
        self.column, self.kind = Choice(tip="The column.", width=8), Choice(tip="How it is read.")
        self.column.picked.connect(page.chooser(self.field))
        self.kind.picked.connect(self._read_as)
        self.shown = Choice(tip="What to show.")
        self.shown.picked.connect(lambda: page.refresh())
        self.figure, self.table, self.text = FigureView(), FrameView(3), QPlainTextEdit()
        self.text.setReadOnly(True)
        self.figure.pressed.connect(self._pick)
        self.cards: dict[QWidget, Card] = {each: Card("", each) for each in (self.table, self.text)}
        self._hint = label("Click for documents", muted=True)
        self.cards[self.figure] = Card("", self.figure, self._hint)
        self._stack = QStackedWidget()
        for card in self.cards.values():
            self._stack.addWidget(card)
        above = row(self.column, self.kind, *controls, STRETCH, self.shown, spacing=4)
        self.setLayout(column(above, self._stack, spacing=4))

    def show_state(self, state: State) -> None:
        cards, self.found = list(self.cards.values()), None
        if (columns := self._page.result(Columns(kinds_of(state)), *cards)) is None:
            return
        columns = columns.rename(index=str)
        usable = columns[columns["kind"].isin(self.kinds)]
        # Dates have a pane of their own, so groups start with another column.
        usable = usable.assign(is_date=usable["kind"] == "date")
        names = usable.sort_values(["hidden", "is_date"], kind="stable").index
        self.column.offer({name: name for name in names})
        for control in self.findChildren(Choice) + self.findChildren(QLineEdit):
            control.setVisible(len(names) > 0)
        if not len(names):
            self._lack(self.lack)
            return
        if (chosen := getattr(state.choices.themes, self.field)) not in names:
            label = str(state.settings.label)
            self._page.chooser(self.field)(label if label in names else names[0])
            return
        self.column.show_value(chosen)
        found = self._page.result(self.analysis(state, chosen), *cards)
        self._offer_kinds(state, columns.loc[chosen], found)
        if isinstance(found, lp.AmbiguousDatesError):
            self._lack(f"The dates of “{chosen}” can be read in two ways. Choose one above.")
        elif found is not None:
            self.found = found
            self._show(found)

    def _offer_kinds(self, state: State, about: pd.Series, found: Any) -> None:
        given = state.settings.column_kinds.get(str(about.name))
        if isinstance(found, lp.AmbiguousDatesError):
            readings = {kind: f"As {date}" for kind, date in found.choices.items()}
            self.kind.offer({None: f"Read {found.example}…"} | readings)
        elif about["kind"] == "date":
            self.kind.offer({"date": _KINDS["date"]} | _ORDERS | {"category": _KINDS["category"]})
        else:
            self.kind.offer(_KINDS)
        self.kind.show_value(given if isinstance(given, str) else about["kind"])

    def _read_as(self, kind: str | None) -> None:
        if kind is not None:
            controller, name = self._page.controller, self.column.value()
            kinds = {**controller.wanted.column_kinds, name: kind}
            controller.change(f"Read “{name}” {(_KINDS | _ORDERS)[kind]}", column_kinds=kinds)

    def _show(self, found: Any) -> None:
        views = self.views(found) | {"Table": found.table.set_index("theme")}
        views["Findings"] = "\n\n".join([*found.findings, *found.notes, found.method])
        self.shown.offer({name: name for name in views})
        view = views[name := self.shown.value()]
        widget: QWidget = self.figure
        note = ""
        if isinstance(view, str):
            widget, show = self.text, partial(self.text.setPlainText, view)
        elif isinstance(view, pd.DataFrame):
            widget, show = self.table, partial(self.table.show_table, view)
        else:
            show, self.figure.numbers = partial(self.figure.plot, view), found.table
            note = f"The {_MOST_ROWS} largest themes." * (len(found.shares) > _MOST_ROWS)
        if self._page.is_new(self.field, found, name):
            show()
        self.cards[widget].show_content(f"{name} {self.field} {found.column}", note)
        self._hint.show()
        self._stack.setCurrentWidget(self.cards[widget])

    def _lack(self, text: str) -> None:
        self._hint.hide()
        for card in self.cards.values():
            card.lack(text)

    def _pick(self, x: float, y: float) -> None:
        if self.found is None:
            return
        if self.shown.value() == "Means":
            theme, group = lp.plot.row_at(self.figure.drawn, y), None
        else:
            group, theme = lp.plot.cell_at(self.figure.drawn, x, y) or (None, None)
        if theme is not None or group is not None:
            title = " · ".join(str(part) for part in (group, theme) if part is not None)
            terms = [] if group is None else self.marking_terms(group)
            note = self.note.format(group=group, terms=", ".join(terms)) * bool(terms)
            names = self.found.documents(group, theme)
            self.documents_picked.emit(names, title, note, terms if theme is None else [])

    def analysis(self, state: State, name: str) -> Analysis:
        raise NotImplementedError

    def views(self, found: Any) -> dict[str, Callable[..., Any] | pd.DataFrame | str]:
        raise NotImplementedError

    def marking_terms(self, group: Any) -> list[str]:
        """Those that mark a group or a period."""
        raise NotImplementedError


class GroupsPane(_Crossing):
    field, kinds = "by", ("category", "rating", "number", "date")
    lack = "To compare groups, open a table with a column such as the branch or the stars."
    note = "{group} is set apart by {terms}."

    def analysis(self, state: State, name: str) -> Analysis:
        return groups_by(state, name)

    def views(self, found: Any) -> dict[str, Any]:
        options = {"sizes": found.sizes, "ordered": found.kind != "category"}
        shares = found.shares.head(_MOST_ROWS)
        views = {"Themes": partial(lp.plot.group_shares, shares, found.marks, **options)}
        if found.means is not None:
            means = found.means.head(_MOST_ROWS)
            views["Means"] = partial(lp.plot.group_means, means, name=str(found.column))
        return views | {"Terms": found.terms.set_index("group")}

    def marking_terms(self, group: Any) -> list[str]:
        return list(self.found.terms.query("group == @group")["term"][:_MOST_TERMS])


class TimePane(_Crossing):
    field, kinds = "over", ("date",)
    lack = "To follow the themes over time, open a table with a column of dates."
    note = "Words that rose then: {terms}."

    def __init__(self, page: Page) -> None:
        self.period = Choice({None: "period: auto"} | {each: f"by {each}" for each in PERIODS})
        self.terms = with_tip(
            QLineEdit(placeholderText="Words instead", clearButtonEnabled=True),
            "Follow some words in place of the themes. Put commas between them.",
        )
        super().__init__(page, self.period, self.terms)
        self.period.picked.connect(page.chooser("period"))
        self.terms.editingFinished.connect(lambda: page.chooser("terms")(self.terms.text()))

    def analysis(self, state: State, name: str) -> Analysis:
        choice = state.choices.themes
        self.period.show_value(choice.period)
        if self._page.is_new("terms", choice.terms):
            self.terms.setText(choice.terms)
        return trends_over(state, name)

    def views(self, found: Any) -> dict[str, Any]:
        shares, low, high = (
            each.head(_MOST_ROWS) for each in (found.shares, found.low, found.high)
        )
        options = {"trend": found.changes["trend"], "sizes": found.sizes}
        return {"Shares": partial(lp.plot.trend_lines, shares, low, high, found.marks, **options)}

    def marking_terms(self, group: Any) -> list[str]:
        return list(self.found.rose(group, _MOST_TERMS).query("what == 'term'")["name"])
