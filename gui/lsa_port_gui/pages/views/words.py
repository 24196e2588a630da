"""The words of the texts, the user's edits to them, and each in its context."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import pandas as pd
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QPushButton, QWidget

from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.captions import format_count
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
    format_edits,
    name_terms,
    stop_list_table,
)
from lsa_port_gui.pages.page import NO_MATRIX, Page
from lsa_port_gui.pages.term_menu import TermAction, TermMenu, WordEditor, add_actions
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Tabs,
    box,
    button,
    column,
    popup_menu,
    row,
    split,
)
from lsa_port_gui.widgets.concordance import ConcordanceView
from lsa_port_gui.widgets.fields import Choice
from lsa_port_gui.widgets.tables import WordTable, selected_rows

_FIRST_LINES = 300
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


class WordsPage(Page):
    name = "words"
    title = "Words"
    tip = "The terms, phrases and stop words: see them in context, and drop, keep or merge them."
    follows_rows = True

    def build(self) -> QLayout:
        self.terms = _TermList(self)
        self.phrases = _PhraseList(self)
        self.stop_list = _StopList(self)
        self.edits = _EditList(self)
        # These titles are also the values of `WordsChoice.listed`, and so are in saved files.
        self._lists = {
            "Terms": self.terms,
            "Phrases": self.phrases,
            "Stop list": self.stop_list,
            "Edits": self.edits,
        }
        self.tabs = Tabs(self._lists)
        self.tabs.changed.connect(self._note_tab)
        self.uses = _Uses(self)
        return column(split("words", {self.tabs: 40, self.uses: 60}))

    def obstacle(self, state: State) -> str | None:
        return NO_MATRIX if state.counts is None else None

    def depends_on(self, state: State) -> tuple[str, ...]:
        return ("weights",)

    def show_state(self, state: State) -> None:
        has_texts = state.corpus is not None
        offered = list(self._lists) if has_texts else ["Terms"]
        for title, tab in self.tabs.buttons.items():
            tab.setVisible(title in offered)
        listed = state.choices.words.listed if state.choices.words.listed in offered else "Terms"
        if self.tabs.current is not self._lists[listed]:
            self.tabs.buttons[listed].click()
        self.tabs.set_note("Fit anew to edit" if state.is_fixed and has_texts else "")
        self.setFocusProxy(self.tabs.current)
        self.tabs.current.show_state(state)
        self.uses.show_state(state)

    def _note_tab(self) -> None:
        title = next(title for title, pane in self._lists.items() if pane is self.tabs.current)
        self.controller.choose("words", listed=title)


class _WordList(QWidget):
    """A field to search in, a table, and a button and a key for each of the list's actions."""

    placeholder: ClassVar[str]
    tip: ClassVar[str]
    if_empty: ClassVar[str] = "There are none."
    noun: str

    def __init__(self, page: Page, *controls: QWidget) -> None:
        super().__init__()
        self._page = page
        self.editor = WordEditor(page.controller, self)
        self.field = page.find_field(self.placeholder)
        self.field.returnPressed.connect(self._go_to_table)
        self.table = WordTable(_TIPS)
        self.table.picked.connect(self._show_in_context)
        self.setFocusProxy(self.table)
        self.card = Card(f"{self.noun.capitalize()}s", self.table, tip=self.tip)
        self.card.add_controls(box(row(self.field, *controls)))
        self.buttons = {action.verb: self._make_button(action) for action in self._actions()}
        self.table.selection_changed.connect(self._enable_buttons)
        self._add_menu()
        buttons = row(*self.buttons.values(), STRETCH, spacing=6)
        self.setLayout(column(self.card, buttons, spacing=6))

    def selected(self) -> list[str]:
        return self.table.selected().index.tolist()

    def show_state(self, state: State) -> None:
        rows = self._rows(state)
        if rows is not None:
            self._show_rows(state, rows)
        self._enable_buttons()

    def _actions(self) -> list[TermAction]:
        """What can be done with the selected rows. The verbs are always the same."""
        raise NotImplementedError

    def _rows(self, state: State) -> Searchable | None:
        """``None`` while the card says why there are none."""
        raise NotImplementedError

    def _term_of(self, name: object) -> str:
        """What a click on a row shows in context."""
        return str(name)

    def _make_button(self, action: TermAction) -> QPushButton:
        """Make the action's button, and give the table its key."""
        run = partial(self._run, action.verb)
        tip = _BUTTON_TIPS[action.verb]
        if action.key:
            tip += f" ({action.key})"
            # The key that a Mac calls Delete is Qt's Backspace.
            keys = ["Del", "Backspace"] if action.key == "Del" else [action.key]
            for key in keys:
                context = Qt.ShortcutContext.WidgetShortcut
                QShortcut(QKeySequence(key), self.table, run, context=context)
        return button(action.verb, run, tip=f"{tip}.")

    def _add_menu(self) -> None:
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._open_menu)

    def _open_menu(self, place: QPoint) -> None:
        area = self.table.viewport()
        menu = popup_menu(area)
        add_actions(menu, self._actions(), shows_keys=True)
        menu.popup(area.mapToGlobal(place))

    def _show_rows(self, state: State, rows: Searchable) -> None:
        page, typed = self._page, self.field.text()
        if page.is_new((self, "rows"), rows, typed):
            is_same_list = not page.is_new((self, "list"), typed, self.noun, state.corpus)
            self.table.show_rows(rows.find_rows(typed), keeps_place=is_same_list)
        shown, whole = self.table.model().rowCount(), format_count(rows.table, self.noun)
        self.card.show_content(whole if shown == len(rows.table) else f"{shown:,} of {whole}")
        if not shown:
            self.card.say(self.if_empty if rows.table.empty else "None holds that.")

    def _show_in_context(self, name: object) -> None:
        self._page.controller.choose("words", term=self._term_of(name))

    def _enable_buttons(self) -> None:
        for action in self._actions():
            self.buttons[action.verb].setEnabled(action.is_possible)

    def _run(self, verb: str) -> None:
        action = next(action for action in self._actions() if action.verb == verb)
        if action.is_possible:
            action.run()

    def _go_to_table(self) -> None:
        if self.card.has_content:
            self.table.setFocus()
            self._go_to_row(0)

    def _go_to_row(self, at: int) -> None:
        self.table.select_row(at)
        self._show_in_context(self.selected()[0])


class _CountedList(_WordList):
    """A list that comes of counting, and so lags behind the edits.

    Until it has caught up, the words that are about to go are struck out.
    """

    verbs: ClassVar[Sequence[str]]

    def __init__(self, page: Page, *controls: QWidget) -> None:
        self._listed = State()
        super().__init__(page, *controls)

    def show_state(self, state: State) -> None:
        super().show_state(state)
        new, old = self._page.controller.wanted, self._listed.settings
        self.table.strike_out({*new.drop, *new.phrases} - {*old.drop, *old.phrases})

    def _actions(self) -> list[TermAction]:
        actions = {action.verb: action for action in self.editor.actions_for(self.selected())}
        return [actions[verb] for verb in self.verbs]

    def _add_menu(self) -> None:
        TermMenu(self._page.controller, self.table, shows_keys=True)

    def _result(self, analysis: Analysis, state: State) -> Any:
        """After an edit the old rows stay in use until the new ones come, to go on editing."""
        has_same_texts = state.corpus is not None and self._listed.corpus is state.corpus
        if self._page.controller.outcome(analysis).job is None:
            self._listed = state
        elif self.card.has_content and has_same_texts:
            return None
        return self._page.result(analysis, self.card)

    def _run(self, verb: str) -> None:
        """After an edit, go on to the next row."""
        rows, before = selected_rows(self.table), self._page.controller.wanted
        super()._run(verb)
        if len(rows) and self._page.controller.wanted != before:
            self._go_to_row(int(rows[-1]) + 1)


class _TermList(_CountedList):
    placeholder = "Find, such as: loud, nois"
    tip = "Click one to see it in context. Select several with Shift or Ctrl."
    verbs = "Drop", "Keep", "Merge…", "Make phrase"
    noun = "term"

    def __init__(self, page: Page) -> None:
        self.kind = Choice({"in use": "In use", "left out": "Left out", "all": "All words"})
        self.kind.setAccessibleName("Which words")
        self.kind.picked.connect(lambda: page.refresh())
        super().__init__(page, self.kind)

    def _rows(self, state: State) -> Searchable | None:
        self.noun = "term" if self.kind.value() == "in use" else "word"
        lists = self._result(ListWords(), state)
        return None if lists is None else lists[self.kind.value()]


class _PhraseList(_CountedList):
    placeholder = "Find phrases"
    tip = "Pairs of words that stand together far more often than chance would have it."
    if_empty = "No two terms stand together more than once."
    verbs = "Make phrase", "Drop"
    noun = "proposed phrase"

    def _rows(self, state: State) -> Searchable | None:
        return self._result(ProposePhrases(), state)


class _StopList(_WordList):
    placeholder = "Find or add a word"
    tip = "Words that are left out. Those of the language's own list match only as written."
    if_empty = "No stop list is in use. Pick a language in the side panel, or add your own words."
    noun = "stop word"

    def _actions(self) -> list[TermAction]:
        editor, controller = self.editor, self._page.controller
        can_edit, selected = can_edit_words(controller.state), self.selected()
        words = editor.study.stop_words if can_edit else ()

        new = [entry for entry in entries_in(self.field.text()) if entry.casefold() not in words]
        add_text = f"Add {name_terms(new, 'word')} to the stop list"
        add = editor.as_action(editor.use_stop_words, [*words, *new], add_text)

        remaining = pd.Index(words).difference(selected, sort=False).tolist()
        remove_text = f"Take {name_terms(selected, 'word')} off the stop list"
        remove = editor.as_action(editor.use_stop_words, remaining, remove_text)

        reset = partial(controller.change, "Reset the stop list", stopwords=True)
        can_reset = can_edit and controller.wanted.stopwords is not True
        return [
            TermAction("Add", add_text, add, can_edit and bool(new)),
            TermAction("Remove", remove_text, remove, can_edit and bool(selected), "Del"),
            TermAction("Edit all…", "Edit all…", editor.ask_for_stop_words, can_edit),
            TermAction("Reset", "Reset", reset, can_reset),
        ]

    def _rows(self, state: State) -> Searchable | None:
        if self._page.is_new("stop list", self._page.controller.wanted):
            self._words = stop_list_table(self.editor.study)
        return self._words


class _EditList(_WordList):
    placeholder = "Find edits"
    tip = "Your changes to the words. They apply to queries and new texts too, and are saved."
    if_empty = "Drop, keep or merge terms, or make phrases: here, or by a right-click in any view."
    noun = "edit"

    def __init__(self, page: Page) -> None:
        self._edits = pd.DataFrame(columns=["setting", "words", "into"])
        super().__init__(page)

    def _actions(self) -> list[TermAction]:
        can_edit = can_edit_words(self._page.state)
        edits = self._edits[self._edits.index.isin(self.selected())]
        return [
            self.editor.action_to_take_back(edits, "Del"),
            TermAction("Add words…", "Add words…", self.editor.ask_for_words, can_edit),
        ]

    def _rows(self, state: State) -> Searchable | None:
        if self._page.is_new("edits", self._page.controller.wanted):
            self._edits = self.editor.study.word_edits()
            table = format_edits(self._edits)
            self._readable = Searchable.of(table, *table.columns)
        return self._readable

    def _term_of(self, name: object) -> str:
        edit = self._edits.loc[[name]].iloc[0]
        return "" if edit["setting"] == "stopwords" else edit["words"]


class _Uses(QWidget):
    """The concordance of a word or a phrase, over a pane to read its documents in."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self.field = page.term_field("Any word or phrase")
        self.field.setAccessibleName("Word of the concordance")
        self.field.returnPressed.connect(self._look_up)
        self.order = page.bind(
            "order", Choice(ORDERS, "The order of the lines. A click on a heading sets it too.")
        )
        self.lines = ConcordanceView()
        self.lines.order_wanted.connect(page.chooser("order"))
        self.lines.picked.connect(self._read)
        TermMenu(page.controller, self.lines, lambda _: [self._term])
        self.documents = button(
            "Documents", self._show_documents, "link", "Show these rows of your table."
        )
        self.card = Card(
            "In context", self.lines, self.documents, tip="Click a line to read it all."
        )
        self.card.add_controls(box(row(self.field, self.order)))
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
        lines, is_whole = None, False
        if state.corpus is None:
            self.card.show_empty(
                "A matrix has only counts. Open texts to see words in their context."
            )
        elif not term.strip():
            self.card.show_empty(
                "Click a word on the left, or type one above, to see each use of it."
            )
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
        uses = f"{format_count(lines.table, 'use')} of {name_terms([term])}"
        documents = format_count(lines.documents, "document")
        self.card.show_content(f"{uses} in {documents}" if is_whole else f"The first {uses}")
        if lines.table.empty:
            place = "the texts" if state.rows is None else "the rows of the filter"
            self.card.show_empty(f"There is no {name_terms([term])} in {place}.")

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
        outcome = controller.known_outcome(Concordance(term))
        if outcome is not None and outcome.problem:
            controller.retry(outcome.analysis)
        controller.choose("words", term=term)

    def _read(self, line: pd.Series) -> None:
        state = self._page.state
        self.reader.read(state, line["document"], state.study.tokenize(self._term))
        # A long document may use the word many times, and the line's own context tells which.
        left, match, right = (_with_any_spacing(line[part]) for part in ("left", "match", "right"))
        found = re.search(rf"{left}\s*({match})\s*{right}", self.reader.view.toPlainText())
        if found is not None:
            self.reader.select(*found.span(1))

    def _show_documents(self) -> None:
        names = self.lines.table().index.unique()
        self._page.controller.show_documents(names, f"Uses of {name_terms([self._term])}")


def _with_any_spacing(text: str) -> str:
    """A pattern for these words, however they are spaced or broken into lines."""
    return r"\s*".join(re.escape(word) for word in text.split())
