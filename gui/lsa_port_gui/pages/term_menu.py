"""The menu that a right-click on a term opens, in any view.

One call gives it to a widget::

    TermMenu(controller, table)                       # the selected rows of a table of terms
    TermMenu(controller, reader.view)                 # the word or the selection in a text
    TermMenu(controller, chip, lambda place: [term])  # anything else: the terms at a place

A view gives it by itself to its readers, and to each widget that has a method ``terms_at``.
A row that lists several terms, as a theme does, takes a `TermListMenu`. A list or a table of
documents has a menu of its own, to which `add_word_actions` adds.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractScrollArea, QMenu, QPlainTextEdit, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.words import ListDialog, MergeDialog, PhraseDialog
from lsa_port_gui.jobs import message_for
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.listing import tokenizer_of
from lsa_port_gui.model.words import can_edit_words, name_of_edits, named
from lsa_port_gui.widgets.basics import caption
from lsa_port_gui.widgets.documents import in_utf16
from lsa_port_gui.widgets.tables import popup_menu, selected_rows

# GATHERED from pages.words.editor: Drops, keeps, merges and joins terms, each as one named step
# that Undo takes back.


_MOST_AT_ONCE = 500


class Offer(NamedTuple):
    """Something to do with some terms. ``verb`` is for a button, and ``text`` for a menu."""

    verb: str
    text: str
    run: Callable[[], object]
    is_possible: bool
    key: str = ""


class WordEditor:
    """Builds on the latest settings, so that edits can follow each other while a fit runs."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        self._controller, self._parent = controller, parent

    @property
    def study(self) -> lp.Study:
        return self._controller.latest_study

    def offers(self, terms: Sequence[str]) -> list[Offer]:
        """The four edits, of which some may not be possible."""
        state, settings, names = self._controller.state, self._controller.wanted, named(terms)
        can_edit = can_edit_words(state)
        has_terms = can_edit and bool(terms)
        counted = pd.Index([]) if state.counts is None else state.counts.terms
        is_counted = counted.get_indexer(pd.Index(terms, dtype=object)) >= 0
        may_be_left_out = settings.min_docs or settings.max_docs or settings != state.settings
        can_keep = has_terms and bool(may_be_left_out or not is_counted.all())
        merging = f"Merge {names}…" if len(terms) > 1 else f"Merge {names} with…"
        if terms and not is_counted.any() and all(" " in term for term in terms):
            phrasing = f"Make {'a phrase' if len(terms) == 1 else 'phrases'} of {names}"
            phrase = self.reporting(self.add_phrases, terms)
        else:
            phrasing, phrase = "Make a phrase…", partial(self._ask_for_phrase, terms)
        can_merge = can_edit and settings.word_rules != "r"
        return [
            Offer("Drop", f"Drop {names}", self.reporting(self.drop, terms), has_terms, "Del"),
            Offer("Keep", f"Keep {names}", self.reporting(self.keep, terms), can_keep, "K"),
            Offer("Merge…", merging, partial(self._ask_to_merge, terms), can_merge, "M"),
            Offer("Make phrase", phrasing, phrase, can_edit, "P"),
        ]

    def offer_to_take_back(self, edits: pd.DataFrame, key: str = "") -> Offer:
        is_possible = can_edit_words(self._controller.state) and not edits.empty
        run = self.reporting(self.take_back, edits)
        return Offer("Take back", f"Take back {name_of_edits(edits)}", run, is_possible, key)

    def drop(self, terms: Sequence[str]) -> None:
        self._edit_list(f"Drop {named(terms)}", "drop_terms", terms)

    def keep(self, terms: Sequence[str]) -> None:
        self._edit_list(f"Keep {named(terms)}", "keep_terms", terms)

    def merge(self, terms: Sequence[str], into: str | None) -> None:
        study = self.study.merge_terms(terms, into)
        into = into or terms[0]
        others = [term for term in terms if term != into] or terms
        self._use(f"Merge {named(others)} into {named([into])}", study)

    def add_phrases(self, phrases: Sequence[str]) -> None:
        name = f"Make {'a phrase' if len(phrases) == 1 else 'phrases'} of {named(phrases, 'run')}"
        self._use(name, self.study.add_phrases(phrases))

    def take_back(self, edits: pd.DataFrame) -> None:
        self._use(f"Take back {name_of_edits(edits)}", self.study.take_back(edits))

    def use_stop_words(self, words: Sequence[str], name: str = "Edit the stop list") -> None:
        self._use(name, self.study.with_stop_words(words))

    def ask_for_words(self) -> None:
        uses = {
            "Drop these words": self.drop,
            "Keep these words": self.keep,
            "Make phrases of these": self.add_phrases,
        }
        ListDialog(self._parent, "Your own words", uses).open()

    def ask_for_stop_words(self) -> None:
        uses = {"Use": self.use_stop_words}
        ListDialog(self._parent, "The stop list", uses, sorted(self.study.stop_words)).open()

    def reporting(self, edit: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """The edit as an action that shows its own refusal."""

        def run() -> None:
            try:
                edit(*arguments)
            except lp.LsaError as error:
                self._controller.report(message_for(error))

        return run

    def _ask_to_merge(self, terms: Sequence[str]) -> None:
        complete = self._controller.state.vocabulary.starting_with
        MergeDialog(self._parent, terms, complete, self.merge).open()

    def _ask_for_phrase(self, terms: Sequence[str]) -> None:
        words = " ".join(terms).replace("_", " ") + " " * (len(terms) == 1)
        complete = self._controller.state.vocabulary.starting_with
        PhraseDialog(self._parent, words, complete, lambda typed: self.add_phrases([typed])).open()

    def _edit_list(self, name: str, method: str, terms: Sequence[str]) -> None:
        """Every entry of the lists is read again, which for long ones would hold up the window."""
        settings = self._controller.wanted
        if len(terms) + len(settings.drop) + len(settings.keep) <= _MOST_AT_ONCE:
            self._use(name, getattr(self.study, method)(terms))
        else:
            self._controller.change(name, Edit.of_settings(method, list(terms)))

    def _use(self, name: str, study: lp.Study) -> None:
        controller = self._controller
        if study.settings != controller.wanted:
            controller.began.emit()
            controller.use(study, name)


# GATHERED from pages.words.menu: The menu that a right-click on a term opens, in any view.
#
# One call gives it to a widget::
#
#     TermMenu(controller, table)                       # the selected rows of a table of terms
#     TermMenu(controller, reader.view)                 # the word or the selection in a text
#     TermMenu(controller, chip, lambda place: [term])  # anything else: the terms at a place
#
# A view gives it by itself to its readers, and to each widget that has a method ``terms_at``.
# A row that lists several terms, as a theme does, takes a `TermListMenu`. A list or a table of
# documents has a menu of its own, to which `add_word_actions` adds.


_LONGEST_PHRASE = 80
_NEARBY = 200


class TermMenu(QObject):
    """``terms_at`` takes a place in the widget, or in its viewport if it scrolls.

    Where it gives no terms, the widget's own menu opens. ``shows_keys`` is for a widget in which
    the edits have their keys.
    """

    def __init__(
        self,
        controller: Controller,
        widget: QWidget,
        terms_at: Callable[[QPoint], Sequence[str]] | None = None,
        shows_keys: bool = False,
    ) -> None:
        super().__init__(widget)
        self._controller, self._widget, self._shows_keys = controller, widget, shows_keys
        self._area = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        if terms_at is None and isinstance(widget, QPlainTextEdit):
            terms_at = partial(self._words_in_text, widget)
        self._terms_at = terms_at or partial(_selected_terms, widget)
        # A click comes to the viewport, and the menu key to the widget.
        for each in {widget, self._area}:
            each.installEventFilter(self)

    def eventFilter(self, watched: Any, event: QEvent) -> bool:
        if not isinstance(event, QContextMenuEvent) or self._controller.state.space is None:
            return False
        place = self._area.mapFromGlobal(event.globalPos())
        if not (terms := self._terms_at(place)):
            return False
        self._fill(menu := popup_menu(self._area), terms)
        menu.popup(event.globalPos())
        return True

    def _fill(self, menu: QMenu, terms: Sequence[str]) -> None:
        _add_offers(menu, _offers(self._controller, self._widget, terms), self._shows_keys)

    def _words_in_text(self, view: QPlainTextEdit, place: QPoint) -> list[str]:
        cursor, selection = view.cursorForPosition(place), view.textCursor()
        is_inside = selection.selectionStart() <= cursor.position() <= selection.selectionEnd()
        if is_inside and (selected := lp.one_line(selection.selectedText())):
            return [selected] * (len(selected) <= _LONGEST_PHRASE)
        return _word_at(self._controller, cursor.block().text(), cursor.positionInBlock())


class TermListMenu(TermMenu):
    """The widget's own actions, and then a submenu for each term."""

    def _fill(self, menu: QMenu, terms: Sequence[str]) -> None:
        menu.addActions(self._widget.actions())
        menu.addSeparator()
        for term in terms:
            super()._fill(menu.addMenu(caption(term)), [term])


def add_word_actions(controller: Controller, menu: QMenu, text: str, at: int) -> None:
    """Add to a widget's own menu the actions for the word at a position of Qt's in a text."""
    if words := _word_at(controller, text, at):
        _add_offers(menu, _offers(controller, menu.parentWidget() or menu, words), False)


def _word_at(controller: Controller, text: str, at: int) -> list[str]:
    tokenizer = tokenizer_of(controller.state) or lp.Tokenizer()
    spans = list(tokenizer.spans(text[: at + _NEARBY]))
    places = zip(spans, in_utf16(text, spans), strict=True)
    return [text[start:end] for (start, end), (first, last) in places if first <= at < last][:1]


def _offers(controller: Controller, parent: QWidget, terms: Sequence[str]) -> list[list[Offer]]:
    editor, state, edits = WordEditor(controller, parent), controller.state, []
    if can_edit_words(state):
        edits = [*editor.offers(terms), editor.offer_to_take_back(editor.study.word_edits(terms))]

    def show_in_context() -> None:
        controller.choose("words", term=terms[0])
        controller.page_wanted.emit("words")

    assert state.space is not None
    has_texts, can_search = state.corpus is not None, not state.space.recipe.unknown
    search = partial(controller.search, " ".join(terms))
    copy = partial(QGuiApplication.clipboard().setText, "\n".join(terms))
    looks = [
        Offer("Show", f"Show {named(terms[:1])} in context", show_in_context, has_texts),
        Offer("Search", f"Search for {named(terms)}", search, can_search),
        Offer("Copy", f"Copy {named(terms)}", copy, True),
    ]
    return [edits, looks]


def show_offers(
    parent: QWidget, place: QPoint, groups: Sequence[Sequence[Offer]], shows_keys: bool
) -> None:
    _add_offers(menu := popup_menu(parent), groups, shows_keys)
    menu.popup(place)


def _add_offers(menu: QMenu, groups: Sequence[Sequence[Offer]], shows_keys: bool) -> None:
    """Those that are possible, with a line between the groups."""
    for group in groups:
        menu.addSeparator()
        for offer in (offer for offer in group if offer.is_possible):
            action = menu.addAction(offer.text.replace("&", "&&"))
            action.triggered.connect(lambda _=False, run=offer.run: run())
            if shows_keys:
                action.setShortcut(QKeySequence(offer.key))
                action.setShortcutVisibleInContextMenu(True)


def _selected_terms(view: Any, place: QPoint) -> list[str]:
    """A right-click has by now selected its row, unless that was one of several already."""
    table = view.table()
    terms = table.get("term", table.index)
    return [str(term) for term in terms.take(selected_rows(view))]
