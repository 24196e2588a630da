"""The first screen for texts: the themes, their quotes, the map, groups and time."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import Any, ClassVar

import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLayout, QLineEdit, QPlainTextEdit, QStackedWidget, QWidget

import lsa_port as lp
from lsa_port_gui.dialogs.text_entry import ask_for_name
from lsa_port_gui.model import themes as edits
from lsa_port_gui.model.analyses import Analysis, Columns, kinds_of
from lsa_port_gui.model.choices import PERIODS
from lsa_port_gui.model.findings import documents_with, text_of
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.model.themes import (
    OTHER,
    TREE_UP_TO,
    Found,
    Tree,
    WcssCurve,
    groups_by,
    themes_of,
    trends_over,
)
from lsa_port_gui.pages.map_layout import MapLayout
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.term_menu import TermListMenu
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    Number,
    Tabs,
    button,
    column,
    label,
    row,
    split,
    with_tip,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import FrameView
from lsa_port_gui.widgets.theme_list import ThemeList

# GATHERED from pages.themes.crossings: The panes that cross the themes with a column: by group,
# and over time.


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


_MOST_THEMES = 200
_TERMS_IN_MENU = 10
_TEXTS_MEASURED, _FITS_TWO_LINES = 200, 90
_METHODS = {"consensus": "by consensus", "kmeans": "by k-means"}
_METHODS_TIP = (
    "Consensus is what ten clusterings of samples agree on. k-means is the textbook's way: once, "
    "in the space, so it changes with k."
)
_STABILITY = (
    "The last word says how well a theme comes back when the analysis is repeated on samples. "
    "Build nothing on the size of a weak or unstable one."
)
_SCORES = (
    "Purity is the share of documents that have their theme's commonest label; NMI measures that "
    "agreement from 0 to 1."
)


class ThemesPage(Page):
    name, title = "themes", "Themes"
    tip = "What the documents are about, how much, for whom and when. It needs no labels."
    follows_rows = True
    found: Found | None = None
    _lit: pd.Index | None = None
    _layout: pd.DataFrame | None = None

    def build(self) -> QLayout:
        self.count = Number(1, _MOST_THEMES, "?", "How many themes to look for. This is not k.")
        self.controller.opened.connect(lambda: self.count.show_value(None))
        self.method = Choice(_METHODS, _METHODS_TIP)
        self.start = button("Find", self._find, tip="Start afresh. Merges and splits are not kept.")
        self.count.lineEdit().returnPressed.connect(self._find)
        self.summary = label(muted=True, tip=_SCORES)
        self.report = button("Report…", self.controller.report_wanted.emit, "primary")
        self.list, self.documents = ThemeList(), DocumentList()
        self.list.selected.connect(self._show_chosen)
        TermListMenu(self.controller, self.list, self._terms_to_offer)
        self.list.itemDoubleClicked.connect(lambda: self.edits["Rename"].click())
        self.list_card = Card("Themes", self.list, *self._edit_buttons(), tip=_STABILITY)
        self.all_rows = button("As rows", self._show_rows, "link", "Open these in Documents.")
        self.documents.availability_changed.connect(self.all_rows.setEnabled)
        order = "The quotes come first. The number is how well a document fits its theme."
        self.documents_card = Card("Documents", self.documents, self.all_rows, tip=order)
        self.text = self.reader(self.documents)
        left = split("themes-left", {self.list_card: 52, self.documents_card: 48}, True)
        right = split("themes-right", {self._figures(): 72, self.text: 28}, True)
        how = self.count, label("themes"), self.method, self.start
        above = row(*how, self.summary, STRETCH, self.report)
        return column(above, split("themes", {left: 42, right: 58}))

    def _edit_buttons(self) -> list[Any]:
        ways = {
            "Rename": (self._rename, "F2", "Give the selected theme a name of your own (F2)."),
            "Merge": (self._merge, "", "Make one theme of those selected with Ctrl-click."),
            "Split": (self._split, "", "Divide the selected theme in two."),
        }
        self.edits = {name: button(name, do, "link", tip) for name, (do, _, tip) in ways.items()}
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for name, (_, keys, _) in ways.items():
            action = QAction(name, self.list, shortcut=QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(self.edits[name].click)
            self.list.addAction(action)
        return list(self.edits.values())

    def _terms_to_offer(self, _: object) -> list[str]:
        chosen = self.list.chosen
        return self.found.terms(chosen, _TERMS_IN_MENU) if self.found and len(chosen) == 1 else []

    def _figures(self) -> Tabs:
        self.map, self.curve, self.tree = MapView(), FigureView(), FigureView()
        self.map.describe = lambda _, name: lp.plot.shorten(text_of(self.state, name) or name, 120)
        self.map.picked.connect(lambda _, name: self.text.read(self.state, name))
        self.map.category_picked.connect(lambda name: self._choose([name]))
        self.map.lassoed.connect(lambda names: self._list(names, "In the lasso"))
        self.curve.pressed.connect(lambda x, _: self._find(round(x)))
        whole = button("See all", self._see_all, "link")
        how = "Click a name or a point. Drag, scroll to zoom, or Shift-drag for a lasso."
        self.map_layout = MapLayout(self)
        self.map_card = Card("Map of the documents", self.map, self.map_layout.link, whole, tip=how)
        self.groups, self.time = GroupsPane(self), TimePane(self)
        for pane in (self.groups, self.time):
            pane.documents_picked.connect(self._list)
        self.curve_card = Card(
            "WCSS and silhouette",
            self.curve,
            tip="WCSS is how far documents lie from their cluster's centre. Look for a bend in it, "
            "or a peak in the silhouette, and click there.",
        )
        self.tree_card = Card(
            "Dendrogram", self.tree, tip="Ward's method merges the closest first."
        )
        panes = {"Map": self.map_card, "Groups": self.groups, "Over time": self.time}
        self.figures = Tabs(panes | {"How many?": self.curve_card, "Tree": self.tree_card})
        self.figures.changed.connect(self.refresh)
        self.controller.opened.connect(self.figures.buttons["Map"].click)
        return self.figures

    def obstacle(self, state: State) -> str | None:
        return "Themes need at least two documents." if len(state.study.docs) < 2 else None

    def show_state(self, state: State) -> None:
        analysis = themes_of(state)
        found = self.found = self.result(analysis, self.list_card, self.documents_card)
        if self.is_new("how", analysis, found):
            self.method.show_value(state.study.theme_method)
            if found is not None:
                self.count.show_value(len(found.themes), max(_MOST_THEMES, len(found.themes)))
        self._offer_tabs(analysis.in_space)
        if found is None:
            self._enable_edits()
            for card in self.figures.findChildren(Card):
                card.wait("This follows the themes.")
            return
        if self.is_new("list", found, state.rows):
            self._show_themes(state, found)
        if self.is_new("summary", found, state.corpus):
            self.summary.setText(found.agreement(state) if analysis.in_space else "")
        self._show_figure(state, found)

    def _offer_tabs(self, is_kmeans: bool) -> None:
        for name in ("How many?", "Tree"):
            tab = self.figures.buttons[name]
            tab.setVisible(is_kmeans)
            if tab.isChecked() and not is_kmeans:
                self.figures.buttons["Map"].click()

    def _show_themes(self, state: State, found: Found) -> None:
        """The selection follows the best document of what was listed, through any edit."""
        listed, had_choice = self.documents.listing.scores.index, bool(self.list.chosen)
        is_same_work = not self.is_new("work", state.origin and state.origin.code)
        self.list.show_themes(found.table_of(state.rows), found.assignments)
        stays = had_choice and is_same_work and len(listed) and listed[0] in found.assignments
        self.list.choose([found.assignments[listed[0]] if stays else found.table.index[0]])
        self._show_chosen(is_lit=self._lit is not None and bool(stays))

    def _choose(self, names: list[str]) -> None:
        self.list.choose(names)
        self._show_chosen()

    def _show_chosen(self, is_lit: bool = True) -> None:
        self._enable_edits()
        if self.found is None or not (chosen := self.list.chosen):
            return
        (fits, quoted), terms = (
            self.found.documents(chosen, self.state.rows),
            self.found.terms(chosen),
        )
        listing = Listing(
            self.state, fits.to_frame(), terms, note=lambda n: "quote" * (n in quoted)
        )
        self._show_listing(listing, " + ".join(chosen), "", is_lit)

    def _list(
        self, names: Sequence[str], title: str, note: str = "", terms: Sequence[str] = ()
    ) -> None:
        """Those with the most of the ``terms`` come first, and then those that fit best."""
        if self.found is not None:
            self.list.choose([])
            self._enable_edits()
            fits = self.found.themes.fit[list(names)].sort_values(ascending=False, kind="stable")
            held = Counter(name for term in terms for name in documents_with(self.state, term))
            fits = fits[sorted(fits.index, key=lambda name: -held[name])] if held else fits
            listing = Listing(self.state, fits.to_frame(), terms, note=self.found.assignments.get)
            self._show_listing(listing, title, note, True)

    def _show_listing(self, listing: Listing, title: str, note: str, is_lit: bool) -> None:
        texts = self.state.corpus.texts[:_TEXTS_MEASURED] if self.state.corpus else [""]
        self.documents.text_lines = 3 if median(map(len, texts)) > _FITS_TWO_LINES else 2
        self.documents.show_listing(listing)
        self._listed, self._lit = title, listing.scores.index if is_lit else None
        self.documents_card.show_content(f"{len(listing.scores):,} in {title}", note)
        self._light_up()

    def _light_up(self) -> None:
        if self.map.drawn is not None:
            self.map.highlight(self._lit)

    def _see_all(self) -> None:
        self._lit = None
        self.map.reset_view()
        self._light_up()

    def _show_rows(self) -> None:
        self.controller.show_documents(self.documents.listing.scores.index, self._listed)

    def _show_figure(self, state: State, found: Found) -> None:
        pane, count = self.figures.current, len(found.themes)
        if pane is self.map_card:
            self._show_map(state, found)
        elif pane is self.curve_card:
            curve = self.result(WcssCurve(), pane)
            if curve is not None and self.is_new("curve", curve, count):
                self.curve.plot(lambda ax: lp.plot.wcss_curve(curve, ax, k=count))
        elif pane is not self.tree_card:
            pane.show_state(state)
        elif len(found.assignments) > TREE_UP_TO:
            pane.say(f"A tree can be read for up to {TREE_UP_TO} documents.")
        elif (tree := self.result(Tree(), pane)) and self.is_new("tree", tree, count):
            self.tree.plot(lambda ax: lp.plot.dendrogram(tree, ax, k=count))

    def _show_map(self, state: State, found: Found) -> None:
        if (layout := self.map_layout.points(self.map_card)) is None:
            return
        options: dict[str, Any] = {"colors": found.assignments}
        options["docs"] = True if state.rows is None else state.rows.names
        if self.is_new("map", layout, found, state.rows):
            is_same_page, self._layout = layout.equals(self._layout), layout
            self.map.plot(lambda ax: lp.plot.document_map(layout, ax, **options), is_same_page)
            self._light_up()

    def _enable_edits(self) -> None:
        chosen = self.list.chosen if self.found and OTHER not in self.list.chosen else []
        for action in self.list.actions():
            is_possible = len(chosen) > 1 if action.text() == "Merge" else len(chosen) == 1
            action.setEnabled(is_possible)
            self.edits[action.text()].setEnabled(is_possible)

    def _find(self, count: int | None = None) -> None:
        self.count.interpretText() if count is None else self.count.setValue(count)
        count, method = self.count.number(), self.method.value()
        name = f"Find {count or 'the'} themes {_METHODS[method]}"
        self.controller.change(name, edits.find_anew(count, method))

    def _rename(self) -> None:
        (theme,) = self.list.chosen

        def rename(name: str) -> None:
            if name != theme:
                self.controller.change(f"Rename “{theme}”", edits.rename(theme, name or None))

        ask_for_name(self, "Rename the theme", theme, "Blank names it by its terms.", rename)

    def _merge(self) -> None:
        chosen = self.list.chosen
        self.controller.change(f"Merge {len(chosen)} themes", edits.merge(chosen))

    def _split(self) -> None:
        (theme,) = self.list.chosen
        self.controller.change(f"Split “{theme}”", edits.split(theme, 2))
