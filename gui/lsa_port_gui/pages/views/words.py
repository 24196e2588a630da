"""The words of the texts, the user's edits to them, and each in its context."""

from PySide6.QtWidgets import QLayout

from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import NO_MATRIX, Page
from lsa_port_gui.pages.words.lists import EditList, PhraseList, StopList, TermList
from lsa_port_gui.pages.words.uses import Uses
from lsa_port_gui.widgets.basics import column, split
from lsa_port_gui.widgets.tabs import Tabs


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
