"""What the lists of the Words view share: searching, buttons and keys."""

from functools import partial
from typing import ClassVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.state import State
from lsa_port_gui.model.words import Searchable
from lsa_port_gui.pages.page import Page
from lsa_port_gui.pages.words.editor import Offer, WordEditor
from lsa_port_gui.pages.words.menu import show_offers
from lsa_port_gui.widgets.basics import STRETCH, boxed, button, column, row, search_as_typed
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.word_table import WordTable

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
