"""The words of the texts, the user's edits to them, and each in its context."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.state import State
from lsa_port_gui.model.words import (
    ORDERS,
    Concordance,
    Lines,
    ListWords,
    ProposePhrases,
    Searchable,
    can_edit_words,
    entries_in,
    named,
    readable_edits,
    stop_list_table,
)
from lsa_port_gui.pages.page import NO_MATRIX, Page
from lsa_port_gui.pages.term_menu import Offer, TermMenu, WordEditor, show_offers
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    Tabs,
    boxed,
    button,
    column,
    row,
    search_as_typed,
    split,
)
from lsa_port_gui.widgets.concordance import ConcordanceView
from lsa_port_gui.widgets.documents import in_utf16
from lsa_port_gui.widgets.fields import TermField
from lsa_port_gui.widgets.tables import WordTable, selected_rows

# GATHERED from pages.words.word_list: What the lists of the Words view share: searching, buttons
# and keys.


_TIPS = {
    "count": "How often it is used.",
    "docs": "The documents that use it.",
    "forms": "The words that count as it, commonest first.",
    "left out": "Why it is no term. Keep brings it back.",
    "G²": "The log-likelihood ratio: how surely the two words belong together.",
}
_BUTTON_TIPS = {
    "Drop": "Leave the selected out, with all their forms",
    "Keep": "Count the selected, whatever would leave them out",
    "Merge…": "Count several terms as one",
    "Make phrase": "Count a run of words as one term",
    "Take back": "Undo the selected edits, and no others",
    "Add words…": "Type or paste words to drop or keep, or read them from a file",
    "Add": "Add what is typed above",
    "Remove": "Take the selected off the list",
    "Edit all…": "Edit the list as text, or read one from a file",
    "Reset": "Go back to the language's own list",
}


class WordList(QWidget):
    """A field to search in, a table, and a button and a key for each of the `offers`."""

    placeholder: ClassVar[str]
    tip: ClassVar[str]
    noun: str

    def __init__(self, page: Page, *controls: QWidget) -> None:
        super().__init__()
        self._page, self.editor = page, WordEditor(page.controller, self)
        self.field = QLineEdit(placeholderText=self.placeholder, clearButtonEnabled=True)
        search_as_typed(self.field, page.refresh)
        self.field.returnPressed.connect(self._go_to_table)
        page.controller.opened.connect(self.field.clear)
        self.table = WordTable(_TIPS)
        self.table.picked.connect(lambda name: page.chooser("term")(self.term_of(name)))
        self.setFocusProxy(self.table)
        self.card = Card(self.noun.capitalize() + "s", self.table, tip=self.tip)
        self.card.add_controls(boxed(row(self.field, *controls)))
        self.buttons = {}
        for offer in self.offers():
            run, key = partial(self._run, offer.verb), f" ({offer.key})" * bool(offer.key)
            self.buttons[offer.verb] = button(
                offer.verb, run, tip=f"{_BUTTON_TIPS[offer.verb]}{key}."
            )
            # The key that a Mac calls Delete is Qt's Backspace.
            for key in {"": [], "Del": ["Del", "Backspace"]}.get(offer.key, [offer.key]):
                QShortcut(
                    QKeySequence(key), self.table, run, context=Qt.ShortcutContext.WidgetShortcut
                )
        self.table.selection_changed.connect(self._enable_buttons)
        self.setLayout(
            column(self.card, row(*self.buttons.values(), STRETCH, spacing=6), spacing=6)
        )

    def offers(self) -> list[Offer]:
        raise NotImplementedError

    def rows(self, state: State) -> Searchable | None:
        """``None`` while the card says why there are none."""
        raise NotImplementedError

    def if_empty(self, state: State) -> str:
        return "There are none."

    def term_of(self, name: object) -> str:
        """What a click on a row shows in context."""
        return str(name)

    def show_state(self, state: State) -> None:
        page, typed, kind = self._page, self.field.text(), type(self).__name__
        if (rows := self.rows(state)) is not None and page.is_new(kind, rows, typed):
            is_same_list = not page.is_new(f"{kind} place", typed, self.noun, state.corpus)
            self.table.show_rows(rows.holding(typed), keeps_place=is_same_list)
        if rows is not None:
            shown, whole = self.table.model().rowCount(), counted(rows.table, self.noun)
            self.card.show_content(whole if shown == len(rows.table) else f"{shown:,} of {whole}")
            if not shown:
                self.card.say(self.if_empty(state) if rows.table.empty else "None holds that.")
        self.table.strike_out(self._on_their_way_out(state))
        self._enable_buttons()

    def selected(self) -> list[str]:
        return self.table.selected().index.tolist()

    def _on_their_way_out(self, state: State) -> set[str]:
        return set()

    def _offer_in_menu(self) -> None:
        def show(place: QPoint) -> None:
            area = self.table.viewport()
            show_offers(area, area.mapToGlobal(place), [self.offers()], shows_keys=True)

        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(show)

    def _enable_buttons(self) -> None:
        for offer in self.offers():
            self.buttons[offer.verb].setEnabled(offer.is_possible)

    def _run(self, verb: str) -> None:
        (offer,) = (offer for offer in self.offers() if offer.verb == verb)
        if offer.is_possible:
            offer.run()

    def _go_to_table(self) -> None:
        if self.card.has_content:
            self.table.setFocus()
            self.table.select_row(0)
            self.table.picked.emit(self.table.selected().index[0])


# GATHERED from pages.words.lists: The lists of the Words view: terms, proposed phrases, the stop
# list and the user's edits.


class _Counted(WordList):
    """A list that comes of counting, and so lags behind the edits."""

    verbs: ClassVar[Sequence[str]]

    def __init__(self, page: Page, *controls: QWidget) -> None:
        self._listed = State()
        super().__init__(page, *controls)
        TermMenu(page.controller, self.table, shows_keys=True)

    def offers(self) -> list[Offer]:
        offers = {offer.verb: offer for offer in self.editor.offers(self.selected())}
        return [offers[verb] for verb in self.verbs]

    def _result(self, analysis: Analysis, state: State) -> Any:
        """After an edit the old rows stay in use until the new ones come, to go on editing."""
        if self._page.controller.outcome(analysis).job is None:
            self._listed = state
        elif self.card.has_content and self._listed.corpus is state.corpus is not None:
            return None
        return self._page.result(analysis, self.card)

    def _on_their_way_out(self, state: State) -> set[str]:
        new, old = self._page.controller.wanted, self._listed.settings
        return {*new.drop, *new.phrases} - {*old.drop, *old.phrases}

    def _run(self, verb: str) -> None:
        rows, before = selected_rows(self.table), self._page.controller.wanted
        super()._run(verb)
        if len(rows) and self._page.controller.wanted != before:
            self.table.select_row(int(rows[-1]) + 1)
            self.table.picked.emit(self.selected()[0])


class TermList(_Counted):
    placeholder = "Find, such as: loud, nois"
    tip = "Click one to see it in context. Select several with Shift or Ctrl."
    verbs = "Drop", "Keep", "Merge…", "Make phrase"
    noun = "term"

    def __init__(self, page: Page) -> None:
        self.kind = Choice({"in use": "In use", "left out": "Left out", "all": "All words"})
        self.kind.setAccessibleName("Which words")
        self.kind.picked.connect(lambda: page.refresh())
        super().__init__(page, self.kind)

    def rows(self, state: State) -> Searchable | None:
        self.noun = "term" if self.kind.value() == "in use" else "word"
        lists = self._result(ListWords(), state)
        return lists and lists[self.kind.value()]


class PhraseList(_Counted):
    placeholder = "Find phrases"
    tip = "Pairs of words that stand together far more often than chance would have it."
    verbs = "Make phrase", "Drop"
    noun = "proposed phrase"

    def rows(self, state: State) -> Searchable | None:
        return self._result(ProposePhrases(), state)

    def if_empty(self, state: State) -> str:
        return "No two terms stand together more than once."


class StopList(WordList):
    placeholder = "Find or add a word"
    tip = "Words that are left out. Those of the language's own list match only as written."
    noun = "stop word"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._offer_in_menu()

    def offers(self) -> list[Offer]:
        editor, controller = self.editor, self._page.controller
        can_edit, selected = can_edit_words(controller.state), self.selected()
        words = editor.study.stop_words if can_edit else ()
        new = [entry for entry in entries_in(self.field.text()) if entry.casefold() not in words]
        remaining = pd.Index(words).difference(selected, sort=False).tolist()

        def use(
            verb: str, name: str, stop_list: Sequence[str], is_wanted: object, key: str
        ) -> Offer:
            run = editor.reporting(editor.use_stop_words, stop_list, name)
            return Offer(verb, name, run, can_edit and bool(is_wanted), key)

        reset = partial(controller.change, "Reset the stop list", stopwords=True)
        return [
            use("Add", f"Add {named(new, 'word')} to the stop list", [*words, *new], new, ""),
            use(
                "Remove",
                f"Take {named(selected, 'word')} off the stop list",
                remaining,
                selected,
                "Del",
            ),
            Offer("Edit all…", "Edit all…", editor.ask_for_stop_words, can_edit),
            Offer("Reset", "Reset", reset, can_edit and controller.wanted.stopwords is not True),
        ]

    def rows(self, state: State) -> Searchable | None:
        if self._page.is_new("stop list", self._page.controller.wanted):
            self._rows = stop_list_table(self.editor.study)
        return self._rows

    def if_empty(self, state: State) -> str:
        return "No stop list is in use. Pick a language in the side panel, or add your own words."


class EditList(WordList):
    placeholder = "Find edits"
    tip = "Your changes to the words. They apply to queries and new texts too, and are saved."
    noun = "edit"

    def __init__(self, page: Page) -> None:
        self._edits = pd.DataFrame(columns=["setting", "words", "into"])
        super().__init__(page)
        self._offer_in_menu()

    def offers(self) -> list[Offer]:
        can_edit = can_edit_words(self._page.state)
        edits = self._edits[self._edits.index.isin(self.selected())]
        return [
            self.editor.offer_to_take_back(edits, "Del"),
            Offer("Add words…", "Add words…", self.editor.ask_for_words, can_edit),
        ]

    def rows(self, state: State) -> Searchable | None:
        if self._page.is_new("edits", self._page.controller.wanted):
            self._edits = self.editor.study.word_edits()
            table = readable_edits(self._edits)
            self._rows = Searchable(table, *table)
        return self._rows

    def if_empty(self, state: State) -> str:
        return "Drop, keep or merge terms, or make phrases: here, or by a right-click in any view."

    def term_of(self, name: object) -> str:
        setting, words, _ = self._edits.loc[[name]].iloc[0]
        return "" if setting == "stopwords" else words


# GATHERED from pages.words.uses: The concordance of a word or a phrase, over a pane to read its
# documents in.


_FIRST_LINES = 300


class Uses(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, controller = page, page.controller
        self.field = TermField(
            "Any word or phrase", lambda start: page.state.vocabulary.starting_with(start)
        )
        self.field.setAccessibleName("Word of the concordance")
        self.field.returnPressed.connect(self._look_up)
        self.order = Choice(ORDERS, "The order of the lines. A click on a heading sets it too.")
        self.order.picked.connect(page.chooser("order"))
        self.lines = ConcordanceView()
        self.lines.order_wanted.connect(page.chooser("order"))
        self.lines.picked.connect(self._read)
        TermMenu(controller, self.lines, lambda _: [self._term])
        self.documents = button(
            "Documents", self._show_documents, "link", "Show these rows of your table."
        )
        self.card = Card(
            "In context", self.lines, self.documents, tip="Click a line to read it all."
        )
        self.card.add_controls(boxed(row(self.field, self.order)))
        self.reader = page.reader()
        self.setLayout(column(split("words-uses", {self.card: 5, self.reader: 2}, vertical=True)))

    @property
    def _term(self) -> str:
        return self._page.state.choices.words.term

    def show_state(self, state: State) -> None:
        page, term, order = self._page, self._term, state.choices.words.order
        if page.is_new("term", term):
            self.field.setText(term)
            self.reader.hide()
        self.order.show_value(order)
        lines, is_whole = None, False
        if state.corpus is None:
            self.card.lack("A matrix has only counts. Open texts to see words in their context.")
        elif not term.strip():
            self.card.lack("Click a word on the left, or type one above, to see each use of it.")
        else:
            lines, is_whole = self._lines_so_far(term)
        self.documents.setVisible(lines is not None and is_whole and not lines.table.empty)
        if lines is None:
            return
        if page.is_new("lines", lines, order):
            is_same = not page.is_new("lines of", term, order, state.corpus, state.rows)
            self.lines.show_lines(
                lines.table, lines.orders[order], order, lines.is_right_to_left, is_same
            )
        # A title that began with a word in Arabic or Hebrew would be laid out from the right.
        uses = f"{counted(lines.table, 'use')} of {named([term])}"
        documents = counted(lines.documents, "document")
        self.card.show_content(f"{uses} in {documents}" if is_whole else f"The first {uses}")
        if lines.table.empty:
            place = "the texts" if state.rows is None else "the rows of the filter"
            self.card.lack(f"There is no {named([term])} in {place}.")

    def _lines_so_far(self, term: str) -> tuple[Lines | None, bool]:
        """The first lines of a common word stand in until the rest are found."""
        controller, whole = self._page.controller, Concordance(term)
        if controller.known_outcome(whole) is None:
            controller.forget(whole)
        first = self._page.result(Concordance(term, _FIRST_LINES), self.card)
        if first is None or len(first.table) < _FIRST_LINES:
            return first, True
        outcome = controller.outcome(whole)
        return outcome.result or first, outcome.result is not None

    def _look_up(self) -> None:
        term, controller = self.field.text().strip(), self._page.controller
        if (outcome := controller.known_outcome(Concordance(term))) and outcome.problem:
            controller.retry(outcome.analysis)
        controller.choose("words", term=term)

    def _read(self, line: pd.Series) -> None:
        state, view = self._page.state, self.reader.view
        self.reader.read(state, line["document"], state.study.tokenize(self._term))
        # A long document may use the word many times, and the line's own context tells which.
        left, match, right = (
            r"\s*".join(map(re.escape, line[part].split())) for part in ("left", "match", "right")
        )
        if found := re.search(rf"{left}\s*({match})\s*{right}", text := view.toPlainText()):
            ((start, end),), cursor = in_utf16(text, [found.span(1)]), view.textCursor()
            cursor.setPosition(start)
            cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
            view.setTextCursor(cursor)
            view.centerCursor()

    def _show_documents(self) -> None:
        names = self.lines.table().index.unique()
        self._page.controller.show_documents(names, f"Uses of {named([self._term])}")


class WordsPage(Page):
    name, title = "words", "Words"
    tip = "The terms, phrases and stop words: see them in context, and drop, keep or merge them."
    follows_rows = True

    def build(self) -> QLayout:
        self.terms, self.phrases = TermList(self), PhraseList(self)
        self.stop_list, self.edits = StopList(self), EditList(self)
        self._lists = {
            "Terms": self.terms,
            "Phrases": self.phrases,
            "Stop list": self.stop_list,
            "Edits": self.edits,
        }
        self.tabs, self.uses = Tabs(self._lists), Uses(self)
        self.tabs.changed.connect(self._note_tab)
        return column(split("words", {self.tabs: 40, self.uses: 60}))

    def obstacle(self, state: State) -> str | None:
        return NO_MATRIX if state.counts is None else None

    def show_state(self, state: State) -> None:
        offered = list(self._lists) if state.corpus is not None else ["Terms"]
        for title, tab in self.tabs.buttons.items():
            tab.setVisible(title in offered)
        listed = state.choices.words.listed if state.choices.words.listed in offered else "Terms"
        if self.tabs.current is not self._lists[listed]:
            self.tabs.buttons[listed].click()
        self.tabs.set_note("Fit anew to edit" * (state.is_fixed and state.corpus is not None))
        self.setFocusProxy(self.tabs.current)
        self.tabs.current.show_state(state)
        self.uses.show_state(state)

    def _note_tab(self) -> None:
        (title,) = (title for title, pane in self._lists.items() if pane is self.tabs.current)
        self.chooser("listed")(title)
