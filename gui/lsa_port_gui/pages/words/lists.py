"""The lists of the Words view: terms, proposed phrases, the stop list and the user's edits."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

import pandas as pd
from PySide6.QtWidgets import QWidget

from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State
from lsa_port_gui.model.word_edits import can_edit_words, entries_in, named, readable_edits
from lsa_port_gui.model.words import ListWords, ProposePhrases, Searchable, stop_list_table
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.words.editor import Offer
from lsa_port_gui.pages.words.menu import TermMenu
from lsa_port_gui.pages.words.word_list import WordList
from lsa_port_gui.widgets.basics import Choice
from lsa_port_gui.widgets.table import selected_rows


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
