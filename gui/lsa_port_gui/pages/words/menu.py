"""The menu that a right-click on a term opens, in any view.

One call gives it to a widget::

    TermMenu(controller, table)                       # the selected rows of a table of terms
    TermMenu(controller, reader.view)                 # the word or the selection in a text
    TermMenu(controller, chip, lambda place: [term])  # anything else: the terms at a place

A view gives it by itself to its readers, and to each widget that has a method ``terms_at``.
A row that lists several terms, as a theme does, takes a `TermListMenu`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractScrollArea, QMenu, QPlainTextEdit, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.model.listing import tokenizer_of
from lsa_port_gui.model.word_edits import can_edit_words, named
from lsa_port_gui.pages.words.editor import Offer, WordEditor
from lsa_port_gui.widgets.basics import caption
from lsa_port_gui.widgets.marks import in_utf16
from lsa_port_gui.widgets.table import selected_rows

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
        self._controller, self._shows_keys = controller, shows_keys
        self._editor = WordEditor(controller, widget)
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
        self._fill(menu := _new_menu(self._area), terms)
        menu.popup(event.globalPos())
        return True

    def _fill(self, menu: QMenu, terms: Sequence[str]) -> None:
        _add_offers(menu, self._offers(terms), self._shows_keys)

    def _offers(self, terms: Sequence[str]) -> list[list[Offer]]:
        controller, editor, state = self._controller, self._editor, self._controller.state
        edits = []
        if can_edit_words(state):
            edits = [
                *editor.offers(terms),
                editor.offer_to_take_back(editor.study.word_edits(terms)),
            ]
        assert state.space is not None
        looks = [
            Offer(
                "Show",
                f"Show {named(terms[:1])} in context",
                partial(self._show_in_context, terms[0]),
                state.corpus is not None,
            ),
            Offer(
                "Search",
                f"Search for {named(terms)}",
                partial(controller.search, " ".join(terms)),
                not state.space.recipe.unknown,
            ),
            Offer(
                "Copy", "Copy", lambda: QGuiApplication.clipboard().setText("\n".join(terms)), True
            ),
        ]
        return [edits, looks]

    def _show_in_context(self, term: str) -> None:
        self._controller.choose("words", term=term)
        self._controller.page_wanted.emit("words")

    def _words_in_text(self, view: QPlainTextEdit, place: QPoint) -> list[str]:
        cursor, selection = view.cursorForPosition(place), view.textCursor()
        is_inside = selection.selectionStart() <= cursor.position() <= selection.selectionEnd()
        if is_inside and (selected := lp.one_line(selection.selectedText())):
            return [selected] * (len(selected) <= _LONGEST_PHRASE)
        text, at = cursor.block().text(), cursor.positionInBlock()
        tokenizer = tokenizer_of(self._controller.state) or lp.Tokenizer()
        spans = list(tokenizer.spans(text[: at + _NEARBY]))
        for (start, end), (first, last) in zip(spans, in_utf16(text, spans), strict=True):
            if first <= at < last:
                return [text[start:end]]
        return []


class TermListMenu(TermMenu):
    """The widget's own actions, and then a submenu for each term."""

    def _fill(self, menu: QMenu, terms: Sequence[str]) -> None:
        widget: Any = self.parent()
        menu.addActions(widget.actions())
        menu.addSeparator()
        for term in terms:
            super()._fill(menu.addMenu(caption(term)), [term])


def show_offers(
    parent: QWidget, place: QPoint, groups: Sequence[Sequence[Offer]], shows_keys: bool
) -> None:
    _add_offers(menu := _new_menu(parent), groups, shows_keys)
    menu.popup(place)


def _new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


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
