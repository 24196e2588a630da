"""The first screen for texts: the themes, their quotes, the map, groups and time."""

from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from PySide6.QtCore import QItemSelectionModel, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QLayout,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
)

import lsa_port as lp
from lsa_port.plot import shorten
from lsa_port_gui import theme
from lsa_port_gui.dialogs.base import ask_for_name
from lsa_port_gui.model import themes as edits
from lsa_port_gui.model.captions import format_count, quote_words
from lsa_port_gui.model.mapping import documents_on_map
from lsa_port_gui.model.searching import Listing, text_of
from lsa_port_gui.model.state import State
from lsa_port_gui.model.themes import (
    TREE_UP_TO,
    ThemeResults,
    ThemeSentences,
    Tree,
    WcssCurve,
    rows_with_themes,
    themes_of,
)
from lsa_port_gui.pages.column_panes import GroupsPane, TimePane
from lsa_port_gui.pages.page import MapLayout, Page
from lsa_port_gui.pages.term_menu import TermListMenu
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Tabs,
    box,
    button,
    column,
    label,
    row,
    split,
    tooltip,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Choice, Number
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import LEFT, RIGHT, selected_rows

_MOST_THEMES = 200
_TERMS_IN_MENU = 10
_TEXTS_MEASURED = 200
_FITS_TWO_LINES = 90
_PAD = 6
_THEMES_ANYWAY = 5
# In heights of a line.
_HEIGHT_OF_WORDS = 7
_METHODS = {"consensus": "by consensus", "kmeans": "by k-means"}
_METHODS_TIP = (
    "Consensus finds lists of words that many clusterings agree on. k-means is the textbook's way: "
    "it puts each document in one theme, in the space, and so changes with k."
)
_STABILITY = (
    "The last word says how well a theme comes back when the analysis is repeated on samples. "
    "Build nothing on the size of a weak or unstable one. With k-means and labels, purity is the "
    "share of documents that have their theme's commonest label; NMI is that agreement from 0 to 1."
)
_FOUND_IN = {
    "auto": "in texts or sentences",
    "texts": "in whole texts",
    "sentences": "in sentences",
}
_FOUND_IN_TIP = "Where to look for themes. The first takes whichever suits these texts."
_WORDS_TIP = "A text raises the theme if it has any of these. Click one to take it out."
_NONE_HOLDS = (
    "No theme holds: shuffled words would give ones as good. The texts may be too few, or too "
    "unlike each other."
)
_ALL_DROPPED = "No theme is left. Undo brings back the last that you dropped."


class ThemesPage(Page):
    name = "themes"
    title = "Themes"
    tip = "What the documents are about, how much, for whom and when. It needs no labels."
    follows_rows = True
    found: ThemeResults | None = None
    _listed_title = ""
    _chosen_words: Sequence[str] = ()
    _highlighted: pd.Index | None = None
    _layout: pd.DataFrame | None = None

    def build(self) -> QLayout:
        self.count = Number(1, _MOST_THEMES, "auto", "How many themes to look for. This is not k.")
        self.controller.opened.connect(lambda: self.count.show_value(None))
        self.method = Choice(_METHODS, _METHODS_TIP)
        self.start = button("Find", self._find, tip="Start afresh. Your edits are not kept.")
        tip = "Start afresh, with as many themes as hold beyond chance."
        self.automatic = button("Automatic", self._find_automatically, "link", tip)
        self.found_in = Choice(_FOUND_IN, _FOUND_IN_TIP)
        self.found_in.picked.connect(self._find_in)
        self.count.lineEdit().returnPressed.connect(self._find)
        self.report = button("Report…", self.files.write_report, "primary")

        self.list = _ThemeList()
        self.list.itemSelectionChanged.connect(lambda: self._show_chosen())
        self.list.itemSelectionChanged.connect(self.refresh)
        TermListMenu(self.controller, self.list, self._terms_to_offer)
        self.list.itemDoubleClicked.connect(lambda: self.edits["Rename"].click())
        self._build_edits()
        self.list_card = Card("Themes", self.list, *self.edits.values(), tip=_STABILITY)
        self.words = _ThemeWords(self)

        self.documents = DocumentList()
        self.all_rows = button("As rows", self._show_rows, "link", "Open these in Documents.")
        self.documents.availability_changed.connect(self.all_rows.setEnabled)
        order = (
            "The quotes come first. The number is how well a document fits the theme or, for long "
            "texts, the share of its sentences that raise it."
        )
        self.documents_card = Card("Documents", self.documents, self.all_rows, tip=order)
        self.text = self.reader()
        self.documents.picked.connect(self._read)
        self._build_figures()

        below = box(column(self.words, self.documents_card, grow=self.documents_card))
        left = split("themes-left", {self.list_card: 44, below: 56}, vertical=True)
        right = split("themes-right", {self.figures: 62, self.text: 38}, vertical=True)
        finding = self.count, label("themes"), self.method, self.start, self.automatic
        above = row(*finding, STRETCH, self.found_in, self.report)
        return column(above, split("themes", {left: 46, right: 54}))

    def obstacle(self, state: State) -> str | None:
        if state.corpus is None and len(state.study.docs) < 2:
            return "Themes need texts, or the counts of at least two documents."
        return None

    def depends_on(self, state: State) -> tuple[str, ...]:
        return ("k", "weights") if themes_of(state).in_space else ()

    def show_state(self, state: State) -> None:
        analysis = themes_of(state)
        found = self.result(analysis, self.list_card, self.documents_card)
        self.found = found
        if self.is_new("how", analysis, found):
            self.method.show_value(state.study.theme_method)
            if found is not None:
                count = len(found.themes)
                self.count.show_value(count or None, max(_MOST_THEMES, count))
        self.found_in.show_value(state.settings.themes_in)
        self.found_in.setVisible(state.corpus is not None and not analysis.in_space)
        self._offer_tabs(state, analysis.in_space)
        if found is None:
            self._enable_edits()
            self.words.setEnabled(False)
            for card in self.figures.findChildren(Card):
                if card is not self.map_card:
                    card.wait("This follows the themes.")
            if self.figures.current is self.map_card:
                self._show_map(state, None)
            return
        if self.is_new("list", found, state.rows):
            self._show_themes(state, found)
        self.words.setEnabled(True)
        if self.is_new("summary", found, state.labels, state.rows):
            self.list_card.show_content(note=found.describe(state) if found.words else "")
        if not found.words:
            advice = _ALL_DROPPED if found.themes.is_edited else _NONE_HOLDS
            self.list_card.show_empty(advice, "Find some anyway", self._find_anyway)
        self._show_figure(state, found)

    def _build_edits(self) -> None:
        """A button for each edit, and the same as an entry of the list's menu."""
        rename_tip = "Give the selected theme a name of your own (F2)."
        merge_tip = "Make one theme of those selected with Ctrl-click."
        self.edits = {
            "Rename": button("Rename", self._rename, "link", rename_tip),
            "Merge": button("Merge", self._merge, "link", merge_tip),
            "Split": button("Split", self._split, "link", "Divide the selected theme in two."),
            "Drop": button("Drop", self._drop, "link", "Do without the selected themes."),
        }
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._edit_actions = {name: QAction(name, self.list) for name in self.edits}
        self._edit_actions["Rename"].setShortcut(QKeySequence("F2"))
        for name, action in self._edit_actions.items():
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(self.edits[name].click)
            self.list.addAction(action)
        self.narrowing = QAction("Filter all views by this", self.list)
        self.narrowing.triggered.connect(self._narrow)
        self.list.addAction(self.narrowing)

    def _build_figures(self) -> None:
        self.map = MapView()
        # The list of themes has the same colours.
        self.map.has_legend = False
        self.map.describe = lambda _, name: shorten(text_of(self.state, name) or name, 120)
        self.map.picked.connect(lambda _, name: self._read(name))
        self.map.category_picked.connect(self._choose)
        self.map.lassoed.connect(lambda names: self._list(names, "In the lasso"))
        whole = button("See all", self._see_all, "link")
        how = (
            "A theme whose points are scattered has no name here. Click a name or a point. Drag, "
            "scroll to zoom, or Shift-drag for a lasso."
        )
        self.map_layout = MapLayout(self)
        self.map_card = Card("Map, by main theme", self.map, self.map_layout.link, whole, tip=how)

        self.sentences = DocumentList()
        self.sentences.offers_labelling = False
        self.sentences.text_lines = 3
        self.sentences.picked.connect(self._read_sentence)
        self.sentences_card = Card("Sentences", self.sentences)

        self.groups = GroupsPane(self)
        self.time = TimePane(self)
        for pane in (self.groups, self.time):
            pane.documents_picked.connect(self._list)

        self.curve = FigureView()
        self.curve.pressed.connect(lambda x, _: self._find(round(x)))
        self.curve_card = Card(
            "WCSS and silhouette",
            self.curve,
            tip="WCSS is how far documents lie from their cluster's centre. Look for a bend in it, "
            "or a peak in the silhouette, and click there.",
        )
        self.tree = FigureView()
        self.tree_card = Card(
            "Dendrogram", self.tree, tip="Ward's method merges the closest first."
        )

        self.figures = Tabs(
            {
                "Map": self.map_card,
                "Sentences": self.sentences_card,
                "Groups": self.groups,
                "Over time": self.time,
                "How many?": self.curve_card,
                "Tree": self.tree_card,
            }
        )
        self.figures.changed.connect(self.text.hide)
        self.figures.changed.connect(self.refresh)
        self.controller.opened.connect(self.figures.buttons["Map"].click)

    def _terms_to_offer(self, _: object) -> list[str]:
        chosen = self.list.chosen
        return self.found.terms(chosen)[:_TERMS_IN_MENU] if self.found and len(chosen) == 1 else []

    def _offer_tabs(self, state: State, is_kmeans: bool) -> None:
        has_several = len(state.study.docs) > 1
        offered = {
            "Map": has_several,
            "Sentences": state.corpus is not None and not is_kmeans,
            "Groups": has_several,
            "Over time": has_several,
            "How many?": is_kmeans,
            "Tree": is_kmeans,
        }
        tabs = self.figures.buttons
        for name, is_offered in offered.items():
            tabs[name].setVisible(is_offered)
        if any(tabs[name].isChecked() and not offered[name] for name in offered):
            self.figures.select(next(name for name in offered if offered[name]))

    def _show_themes(self, state: State, found: ThemeResults) -> None:
        """Through any edit, the selection stays on the theme that is most like the chosen one."""
        chosen, listed = self.list.chosen, self.documents.names
        is_same_work = not self.is_new(
            "work", state.origin and state.origin.code, bool(found.words)
        )
        self.list.show_themes(found.table_of(state.rows), found.assignments)
        if is_same_work and len(chosen) == 1 and chosen[0] in found.table.index:
            self.list.choose(chosen)
        elif is_same_work and chosen:
            self.list.choose([found.most_like(listed, self._chosen_words)])
        else:
            self.list.choose([found.table.index[0]])
            self._highlighted = None
        self._show_chosen(highlights=self._highlighted is not None)
        if not self.text.isHidden() and self.text.name in found.assignments:
            self._read(self.text.name)

    def _choose(self, theme_name: str) -> None:
        self.list.choose([theme_name])
        self._show_chosen()

    def _show_chosen(self, highlights: bool = True) -> None:
        self._enable_edits()
        chosen = self.list.chosen
        if self.found is None or not chosen:
            return
        self._chosen_words = self.found.terms(chosen)
        if len(chosen) == 1 and self._chosen_words and self.found.has_words:
            self.words.show_words(chosen[0], self._chosen_words)
        else:
            self.words.hide()
        listing = self.found.listing(self.state, chosen)
        self._show_listing(listing, " + ".join(chosen), "", highlights)

    def _read(self, name: str) -> None:
        """Show a document with its themes. Of their words, those that are listed are marked."""
        if self.found is None:
            self.text.read(self.state, name)
            return
        note, words = self.found.reasons(self.state, name, self.list.chosen)
        is_listed = name in self.documents.names and self.documents.listing.terms
        self.text.read(self.state, name, self.documents.listing.terms if is_listed else words)
        self.text.show_content(note=lp.one_line(note))
        self.text.scroll_to_first_mark()

    def _read_sentence(self, name: str) -> None:
        self._read(name)
        self.text.select_passage(
            self.sentences.listing.passages[self.sentences.currentIndex().row()]
        )

    def _list(
        self, names: Sequence[str], title: str, note: str = "", terms: Sequence[str] = ()
    ) -> None:
        """List documents that were picked in a figure, in place of a theme's."""
        if self.found is None:
            return
        self.list.choose([])
        self._enable_edits()
        self.words.hide()
        fits = self.found.best_first(self.state, names, terms)
        listing = Listing(self.state, fits.to_frame(), terms, note=self.found.assignments.get)
        self._show_listing(listing, title, note, highlights=True)

    def _show_listing(self, listing: Listing, title: str, note: str, highlights: bool) -> None:
        texts = self.state.corpus.texts[:_TEXTS_MEASURED] if self.state.corpus else [""]
        self.documents.text_lines = 3 if median(map(len, texts)) > _FITS_TWO_LINES else 2
        self.documents.show_listing(listing)
        self._listed_title = title
        self._highlighted = listing.scores.index if highlights else None
        self.documents_card.show_content(f"{len(listing.scores):,} in {title}", note)
        self._highlight_on_map()

    def _highlight_on_map(self) -> None:
        if self.map.drawn is not None:
            self.map.highlight(self._highlighted)

    def _see_all(self) -> None:
        self._highlighted = None
        self.map.reset_view()
        self._highlight_on_map()

    def _show_rows(self) -> None:
        self.controller.show_documents(self.documents.names, self._listed_title)

    def _show_figure(self, state: State, found: ThemeResults) -> None:
        pane = self.figures.current
        if pane is self.map_card:
            self._show_map(state, found)
        elif pane is self.sentences_card:
            self._show_sentences(state, found)
        elif pane is self.curve_card:
            self._show_curve(len(found.themes))
        elif pane is self.tree_card:
            self._show_tree(found)
        else:
            pane.show_state(state)

    def _show_map(self, state: State, found: ThemeResults | None) -> None:
        """The points do not wait for the themes, which only give them colours and names."""
        layout = self.map_layout.points(self.map_card)
        if layout is None or not self.is_new("map", layout, found, state.rows):
            return
        docs = documents_on_map(state)
        is_same_layout = layout.equals(self._layout)
        self._layout = layout
        colours = None if found is None else found.assignments
        painter = partial(lp.plot.document_map, layout, colors=colours, docs=docs)
        self.map.plot(painter, keep_view=is_same_layout)
        if found is not None:
            self._highlight_on_map()

    def _show_sentences(self, state: State, found: ThemeResults) -> None:
        chosen = self.list.chosen
        if len(chosen) != 1 or chosen[0] not in found.words:
            self.sentences_card.show_empty("Select one theme, to read the sentences that raise it.")
            return
        table = self.result(ThemeSentences(themes_of(state), chosen[0]), self.sentences_card)
        if table is not None and self.is_new("sentences", table):
            terms, passages = found.terms(chosen), table["text"].tolist()
            self.sentences.show_listing(Listing(state, table[[]], terms, passages=passages))
            self.sentences_card.show_content(f"{format_count(table, 'sentence')} on {chosen[0]}")

    def _show_curve(self, count: int) -> None:
        curve = self.result(WcssCurve(), self.curve_card)
        if curve is not None and self.is_new("curve", curve, count):
            self.curve.plot(partial(lp.plot.wcss_curve, curve, k=count))

    def _show_tree(self, found: ThemeResults) -> None:
        if len(found.assignments) > TREE_UP_TO:
            self.tree_card.say(f"A tree can be read for up to {TREE_UP_TO} documents.")
            return
        tree, count = self.result(Tree(), self.tree_card), len(found.themes)
        if tree is not None and self.is_new("tree", tree, count):
            self.tree.plot(partial(lp.plot.dendrogram, tree, k=count))

    def _enable_edits(self) -> None:
        chosen = self.list.chosen
        count = len(chosen) if self.found and set(chosen) <= set(self.found.words) else 0
        possible = {
            "Rename": count == 1,
            "Merge": count > 1,
            "Split": count == 1,
            "Drop": count > 0,
        }
        self.narrowing.setEnabled(self.found is not None and bool(chosen))
        for name, is_possible in possible.items():
            self.edits[name].setEnabled(is_possible)
            self._edit_actions[name].setEnabled(is_possible)

    def _find(self, count: int | None = None) -> None:
        if count is None:
            self.count.interpretText()
        else:
            self.count.setValue(count)
        count, method = self.count.number(), self.method.value()
        name = f"Find {count or 'the'} themes {_METHODS[method]}"
        self.controller.change(name, edits.find_anew(count, method))

    def _find_automatically(self) -> None:
        self.count.show_value(None)
        self._find()

    def _find_anyway(self) -> None:
        """A few short texts have no words that go together, but k-means can still part them."""
        assert self.found is not None
        if self.state.is_toy and len(self.state.study.docs) > 1 and self.found.rates is None:
            self.method.show_value("kmeans")
            self._find(2)
        else:
            self._find(_THEMES_ANYWAY)

    def _find_in(self, where: str) -> None:
        self.controller.change(f"Find the themes {_FOUND_IN[where]}", edits.find_in(where))

    def _narrow(self) -> None:
        assert self.found is not None
        self.controller.narrow(rows_with_themes(self.state, self.found, self.list.chosen))

    def _drop(self) -> None:
        chosen = self.list.chosen
        self.controller.change(f"Drop {quote_words(chosen, 2)}", edits.drop(chosen))

    def _rename(self) -> None:
        (old,) = self.list.chosen

        def rename(new: str) -> None:
            if new != old:
                self.controller.change(f"Rename “{old}”", edits.rename(old, new or None))

        ask_for_name(self, "Rename the theme", old, "Blank names it by its terms.", rename)

    def _merge(self) -> None:
        chosen = self.list.chosen
        self.controller.change(f"Merge {len(chosen)} themes", edits.merge(chosen))

    def _split(self) -> None:
        (name,) = self.list.chosen
        self.controller.change(f"Split “{name}”", edits.split(name, 2))


class _ThemeWords(Card):
    """The words that raise one theme. A click takes one away, and the field adds some."""

    def __init__(self, page: Page) -> None:
        self.list = QListWidget()
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setSpacing(2)
        self.list.setObjectName("chips")
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.field = page.term_field("Add a word")
        self.field.setMaximumWidth(170)
        super().__init__("Its words", self.list, self.field, tip=_WORDS_TIP)
        self._controller = page.controller
        self._theme = ""
        self._words: list[str] = []
        self.list.clicked.connect(lambda index: self._remove(index.row()))
        removing = QShortcut(QKeySequence.StandardKey.Delete, self.list)
        removing.setContext(Qt.ShortcutContext.WidgetShortcut)
        removing.activated.connect(lambda: self._remove(self.list.currentRow()))
        self.field.returnPressed.connect(self._add)
        self.hide()

    def show_words(self, name: str, words: list[str]) -> None:
        self._theme, self._words = name, words
        self.list.clear()
        self.list.addItems([f"{lp.one_line(word)} ✕" for word in words])
        self.show()

    def sizeHint(self) -> QSize:
        return QSize(200, _HEIGHT_OF_WORDS * self.fontMetrics().height())

    minimumSizeHint = sizeHint

    def _add(self) -> None:
        words = [word.strip() for word in self.field.text().split(",") if word.strip()]
        if words:
            self.field.clear()
            name = f"Add {quote_words(words, 2)} to “{self._theme}”"
            self._controller.change(name, edits.add_words(self._theme, words))

    def _remove(self, row: int) -> None:
        # An edit can rename the theme, so the next has to wait for the new name.
        if row >= 0 and not self._controller.is_fitting:
            word = self._words[row]
            name = f"Take “{word}” out of “{self._theme}”"
            self._controller.change(name, edits.remove_word(self._theme, word))


class _ThemeList(QListWidget):
    """The themes as bars, of which several can be selected. ``rows`` is as `lp.Themes.table`."""

    exports = "table"

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.rows = pd.DataFrame()
        self.assignments = pd.Series()
        self._colours: dict[str, dict[Any, str]] = {}
        self.setItemDelegate(_ThemeBar(self))
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def chosen(self) -> list[str]:
        return list(self.rows.index[selected_rows(self)])

    def show_themes(self, rows: pd.DataFrame, assignments: pd.Series) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.rows, self.assignments, self._colours = rows, assignments, {}
            for name, about in rows.iterrows():
                if about["verdict"]:
                    stability = f"Stability {about['stability']:.2f}: {about['verdict']}"
                    tip = f"{name}\n{about['terms']}\n{stability}"
                else:
                    tip = f"{name}\nThey raise no theme."
                item = QListWidgetItem(f"{name}, {about['size']:,} documents")
                item.setToolTip(tooltip(tip))
                self.addItem(item)

    def choose(self, names: list[str]) -> None:
        """Select these without a signal."""
        with QSignalBlocker(self):
            self.clearSelection()
            for name in reversed(names):
                at = self.rows.index.get_loc(name)
                self.setCurrentRow(at, QItemSelectionModel.SelectionFlag.Select)

    def colour_of(self, name: str) -> str:
        """As on the map, whose colours depend on its ground."""
        ground = theme.current().card
        if ground not in self._colours:
            ax = Figure().add_subplot(facecolor=ground)
            self._colours[ground] = lp.plot.category_colors(self.assignments, ax)
        return self._colours[ground].get(name, theme.current().muted)

    def table(self) -> pd.DataFrame:
        return self.rows


class _ThemeBar(QStyledItemDelegate):
    """Paints a theme's name on a bar, and beside it its size, its share and how stable it is."""

    def sizeHint(self, option: Any, index: Any) -> QSize:
        return QSize(120, option.fontMetrics.height() + 4)

    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        themes: Any = self.parent()
        tones, metrics = theme.current(), option.fontMetrics
        name, about = themes.rows.index[index.row()], themes.rows.iloc[index.row()]
        largest = themes.rows["size"].max()
        measure = "rate" if "rate" in about else "size"
        line: QRect = option.rect.adjusted(2, 0, -2, 0)

        def write_column(text: str, widest: str, colour: str, side: Qt.AlignmentFlag) -> None:
            """Write at the right end of the line, and take the room used off it."""
            width = max(metrics.horizontalAdvance(text), metrics.horizontalAdvance(widest)) + 2
            painter.setPen(QColor(colour))
            painter.drawText(line.adjusted(line.width() - width, 0, 0, 0), side, text)
            line.adjust(0, 0, -width - _PAD, 0)

        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(tones.tint))
        verdicts = max(themes.rows["verdict"], key=metrics.horizontalAdvance)
        write_column(about["verdict"], verdicts, tones.muted, LEFT)
        if measure == "rate":
            write_column(_as_percent(about["rate"]), "100%", tones.ink, RIGHT)
            if len(themes.assignments) > 1:
                write_column(f"in {about['size']:,}", f"in {largest:,}", tones.muted, RIGHT)
        else:
            write_column(_as_percent(about["share"]), "100%", tones.ink, RIGHT)
            write_column(f"{about['size']:,}", f"{largest:,}", tones.muted, RIGHT)

        hue, bar = QColor(themes.colour_of(name)), line.adjusted(0, 1, 0, -1)
        painter.fillRect(QRect(bar.topLeft(), QSize(_PAD, bar.height())), hue)
        hue.setAlphaF(0.22)
        lengths = themes.rows[measure].fillna(0)
        bar.setWidth(round(bar.width() * lengths.iloc[index.row()] / (lengths.max() or 1)))
        painter.fillRect(bar, hue)

        line.adjust(2 * _PAD, 0, 0, 0)
        painter.setPen(QColor(tones.ink))
        text = metrics.elidedText(lp.one_line(name), Qt.TextElideMode.ElideRight, line.width())
        painter.drawText(line, LEFT, text)
        painter.restore()


def _as_percent(share: float) -> str:
    if pd.isna(share):
        return ""
    return "<1%" if 0 < share <= 0.005 else f"{share:.0%}"
