"""What can be done with a term in any view: the edits, and the menu that a right-click opens.

One call gives the menu to a widget::

    TermMenu(controller, table)                       # the selected rows of a table of terms
    TermMenu(controller, reader.view)                 # the word or the selection in a text
    TermMenu(controller, chip, lambda place: [term])  # anything else: the terms at a place

A `Page` gives it by itself to its readers and its maps. A row that lists several terms, as a theme
does, takes a `TermListMenu`. A list or a table of documents has a menu of its own, to which
`add_word_actions` adds.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractScrollArea, QMenu, QPlainTextEdit, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.words import ListDialog, MergeDialog, PhraseDialog
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.searching import find_term, tokenizer_of
from lsa_port_gui.model.state import State
from lsa_port_gui.model.words import can_edit_words, name_of_edits, name_terms
from lsa_port_gui.widgets.basics import Callback, caption, popup_menu
from lsa_port_gui.widgets.documents import to_utf16
from lsa_port_gui.widgets.tables import selected_rows

_MOST_AT_ONCE = 500
_LONGEST_PHRASE = 80
# A word that is clicked ends within this many characters, so the rest of its text is not read.
_LONGEST_WORD = 200


class TermAction(NamedTuple):
    """Something to do with some terms. ``verb`` is for a button, and ``text`` for a menu."""

    verb: str
    text: str
    run: Callback
    is_possible: bool
    key: str = ""


class WordEditor:
    """Drops, keeps, merges and joins terms, each as one named step that Undo takes back.

    It builds on the latest settings, so that edits can follow each other while a fit runs.
    """

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        self._controller = controller
        self._parent = parent

    @property
    def study(self) -> lp.Study:
        return self._controller.latest_study

    def actions_for(self, terms: Sequence[str]) -> list[TermAction]:
        """The four edits, of which some may not be possible."""
        state, settings = self._controller.state, self._controller.wanted
        names = name_terms(terms)
        vocabulary = pd.Index([]) if state.counts is None else state.counts.terms
        is_counted = vocabulary.get_indexer(pd.Index(terms, dtype=object)) >= 0
        may_be_left_out = settings.min_docs or settings.max_docs or settings != state.settings

        can_edit = can_edit_words(state)
        can_drop = can_edit and bool(terms)
        can_keep = can_drop and bool(may_be_left_out or not is_counted.all())
        can_merge = can_edit and settings.word_rules != "r"
        merge_text = f"Merge {names}…" if len(terms) > 1 else f"Merge {names} with…"
        phrase_text = "Make a phrase…"
        make_phrase: Callback = partial(self._ask_for_phrase, terms)
        # Runs of words that are no terms yet, such as the proposed phrases, need no question.
        if terms and not is_counted.any() and all(" " in term for term in terms):
            phrase_text = _name_phrase_edit(terms, "term")
            make_phrase = self.as_action(self.add_phrases, terms)
        return [
            TermAction("Drop", f"Drop {names}", self.as_action(self.drop, terms), can_drop, "Del"),
            TermAction("Keep", f"Keep {names}", self.as_action(self.keep, terms), can_keep, "K"),
            TermAction("Merge…", merge_text, partial(self._ask_to_merge, terms), can_merge, "M"),
            TermAction("Make phrase", phrase_text, make_phrase, can_edit, "P"),
        ]

    def action_to_take_back(self, edits: pd.DataFrame, key: str = "") -> TermAction:
        is_possible = can_edit_words(self._controller.state) and not edits.empty
        run = self.as_action(self.take_back, edits)
        return TermAction("Take back", f"Take back {name_of_edits(edits)}", run, is_possible, key)

    def drop(self, terms: Sequence[str]) -> None:
        self._edit_list(f"Drop {name_terms(terms)}", "drop_terms", terms)

    def keep(self, terms: Sequence[str]) -> None:
        self._edit_list(f"Keep {name_terms(terms)}", "keep_terms", terms)

    def merge(self, terms: Sequence[str], into: str | None) -> None:
        study = self.study.merge_terms(terms, into)
        into = into or terms[0]
        others = [term for term in terms if term != into] or terms
        self._use(f"Merge {name_terms(others)} into {name_terms([into])}", study)

    def add_phrases(self, phrases: Sequence[str]) -> None:
        self._use(_name_phrase_edit(phrases, "run"), self.study.add_phrases(phrases))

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

    def as_action(self, edit: Callable[..., object], *arguments: object) -> Callable[[], None]:
        """The edit as an action that shows its own refusal."""

        def run() -> None:
            with self._controller.report_errors():
                edit(*arguments)

        return run

    def _ask_to_merge(self, terms: Sequence[str]) -> None:
        complete = self._controller.state.vocabulary.complete
        MergeDialog(self._parent, terms, complete, self.merge).open()

    def _ask_for_phrase(self, terms: Sequence[str]) -> None:
        words = " ".join(terms).replace("_", " ")
        if len(terms) == 1:
            words += " "
        complete = self._controller.state.vocabulary.complete
        PhraseDialog(self._parent, words, complete, lambda typed: self.add_phrases([typed])).open()

    def _edit_list(self, name: str, method: str, terms: Sequence[str]) -> None:
        """Every entry of the lists is read again, so long lists are edited in the background."""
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
        self._controller = controller
        self._widget = widget
        self._shows_keys = shows_keys
        self._area = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        if terms_at is not None:
            self._terms_at = terms_at
        elif isinstance(widget, QPlainTextEdit):
            self._terms_at = partial(self._words_in_text, widget)
        else:
            self._terms_at = lambda _: _selected_terms(widget)
        # A click comes to the viewport, and the menu key to the widget.
        for each in {widget, self._area}:
            each.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QContextMenuEvent) or self._controller.state.space is None:
            return False
        terms = self._terms_at(self._area.mapFromGlobal(event.globalPos()))
        if not terms:
            return False
        menu = popup_menu(self._area)
        self._fill(menu, terms)
        menu.popup(event.globalPos())
        return True

    def _fill(self, menu: QMenu, terms: Sequence[str]) -> None:
        _add_term_actions(self._controller, self._widget, menu, terms, self._shows_keys)

    def _words_in_text(self, view: QPlainTextEdit, place: QPoint) -> list[str]:
        """The selected words if the click is in them, or else the word that was clicked."""
        cursor, selection = view.cursorForPosition(place), view.textCursor()
        selected = lp.one_line(selection.selectedText())
        if selected and selection.selectionStart() <= cursor.position() <= selection.selectionEnd():
            return [selected] if len(selected) <= _LONGEST_PHRASE else []
        word = _word_at(self._controller.state, cursor.block().text(), cursor.positionInBlock())
        return [word] if word else []


class TermListMenu(TermMenu):
    """The widget's own actions, and then a submenu for each term."""

    def _fill(self, menu: QMenu, terms: Sequence[str]) -> None:
        menu.addActions(self._widget.actions())
        menu.addSeparator()
        for term in terms:
            super()._fill(menu.addMenu(caption(term)), [term])


def add_word_actions(controller: Controller, menu: QMenu, text: str, at: int) -> None:
    """Add to a widget's own menu the actions for the word at a position of Qt's in a text."""
    word = _word_at(controller.state, text, at)
    if word:
        _add_term_actions(controller, menu.parentWidget() or menu, menu, [word], shows_keys=False)


def add_actions(menu: QMenu, actions: Iterable[TermAction], shows_keys: bool) -> None:
    """Add those that are possible, below a line."""
    menu.addSeparator()
    for action in actions:
        if not action.is_possible:
            continue
        entry = menu.addAction(action.text.replace("&", "&&"))
        entry.triggered.connect(lambda _=False, run=action.run: run())
        if shows_keys:
            entry.setShortcut(QKeySequence(action.key))
            entry.setShortcutVisibleInContextMenu(True)


def _add_term_actions(
    controller: Controller, parent: QWidget, menu: QMenu, terms: Sequence[str], shows_keys: bool
) -> None:
    """Add the edits of these terms, and then the ways to look at them."""
    state = controller.state
    assert state.space is not None
    if can_edit_words(state):
        editor = WordEditor(controller, parent)
        take_back = editor.action_to_take_back(editor.study.word_edits(terms))
        add_actions(menu, [*editor.actions_for(terms), take_back], shows_keys)

    def show_in_context() -> None:
        controller.choose("words", term=terms[0])
        controller.page_wanted.emit("words")

    has_texts = state.corpus is not None
    can_search = not state.space.recipe.unknown
    search = partial(controller.search, " ".join(terms))
    copy = partial(QGuiApplication.clipboard().setText, "\n".join(terms))
    term = find_term(state.space, terms[0]) or ""
    has_table = bool(term) and state.counts is not None and len(state.classes) > 1
    show_table = partial(controller.show_contingency, term)
    actions = [
        TermAction("Table", f"2 × 2 table of {name_terms([term])}", show_table, has_table),
        TermAction("Show", f"Show {name_terms(terms[:1])} in context", show_in_context, has_texts),
        TermAction("Search", f"Search for {name_terms(terms)}", search, can_search),
        TermAction("Copy", f"Copy {name_terms(terms)}", copy, True),
    ]
    add_actions(menu, actions, shows_keys)


def _name_phrase_edit(phrases: Sequence[str], noun: str) -> str:
    what = "a phrase" if len(phrases) == 1 else "phrases"
    return f"Make {what} of {name_terms(phrases, noun)}"


def _word_at(state: State, text: str, at: int) -> str | None:
    tokenizer = tokenizer_of(state) or lp.Tokenizer()
    spans = list(tokenizer.spans(text[: at + _LONGEST_WORD]))
    for (start, end), (qt_start, qt_end) in zip(spans, to_utf16(text, spans), strict=True):
        if qt_start <= at < qt_end:
            return text[start:end]
    return None


def _selected_terms(view: Any) -> list[str]:
    """A right-click has by now selected its row, unless that was one of several already."""
    table = view.table()
    terms = table.get("term", table.index)
    return [str(term) for term in terms.take(selected_rows(view))]
