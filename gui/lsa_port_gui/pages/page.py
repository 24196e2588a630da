"""What the views have in common: the base class, the shared map, and the words they all use."""

from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from functools import partial
from typing import Any, ClassVar, TypeVar

import pandas as pd
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QStackedLayout, QWidget

from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.rows import ColumnDialog, LabelDialog
from lsa_port_gui.files import Files
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State, label_columns
from lsa_port_gui.model.themes import LayOut
from lsa_port_gui.pages.term_menu import TermMenu, add_word_actions
from lsa_port_gui.widgets.basics import (
    Callback,
    Card,
    Notice,
    box,
    button,
    delay_timer,
    popup_menu,
    row,
)
from lsa_port_gui.widgets.documents import DocumentList, Reader, label_action_text
from lsa_port_gui.widgets.fields import (
    Choice,
    Editor,
    Fraction,
    Number,
    Switch,
    TermField,
)
from lsa_port_gui.widgets.map_view import MapView
from lsa_port_gui.widgets.tables import Table

NO_MAP = "A map needs two dimensions. Raise k, at the top right."
NO_MATRIX = (
    "This space was made elsewhere and came without its texts or its matrix. "
    "Open those to use this view."
)
_MOST_LABEL_COLUMNS = 4
_FINDING_PAUSE_MS = 150
# A search ranks every document, and few of them are hits.
_USUAL_HITS = 10
_LABEL_TIP = "Give these documents a label, or only those that are selected."
_TERMS_TIP = "Each term's 2 × 2 table, with its expected counts."
_BAYES_TIP = "Type a new text, and see the whole calculation."

_Control = TypeVar("_Control", bound=Choice | Editor | Fraction | Number | Switch)


class Page(QWidget):
    """A view draws only while it is visible, and only the parts whose inputs have changed.

    One that ``follows_rows`` shows only the documents of ``state.rows``. Under any other, the
    status bar says that the filter does not apply. One that ``needs_labels`` asks for them first.
    """

    refreshed = Signal()
    name: ClassVar[str]
    title: ClassVar[str]
    tip: ClassVar[str]
    follows_rows: ClassVar[bool] = False
    needs_labels: ClassVar[bool] = False

    def __init__(self, controller: Controller, files: Files) -> None:
        super().__init__()
        self.controller = controller
        self.files = files
        self.body = QWidget()
        self.notice = Notice()
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.body)
        self._stack.addWidget(self.notice)
        self._drawn_from: dict[Hashable, tuple[object, ...]] = {}
        self._lesson_links: QWidget | None = None
        self._bound: list[tuple[Any, str, str]] = []
        self.body.setLayout(self.build())
        self._connect_widgets()
        controller.changed.connect(self.refresh)

    @property
    def state(self) -> State:
        return self.controller.state

    def build(self) -> QLayout:
        """Make the view's widgets, once."""
        raise NotImplementedError

    def show_state(self, state: State) -> None:
        """Show a state that has a space and no `obstacle`."""
        raise NotImplementedError

    def obstacle(self, state: State) -> str | None:
        """Why this view cannot show the state, and what to do about it."""
        return explain_missing_labels(state) if self.needs_labels else None

    def depends_on(self, state: State) -> tuple[str, ...]:
        """Which of "k" and "weights" change what is on show. The window hides the others."""
        return "k", "weights"

    def refresh(self) -> None:
        if not self.isVisible():
            return
        state = self.state
        obstacle = None if state.space is None else self.obstacle(state)
        if state.space is None:
            self._show_fitting()
        elif obstacle is not None:
            self._show_obstacle(state, obstacle)
        else:
            self._show_body(state)
        self.refreshed.emit()

    def is_new(self, part: Hashable, *inputs: object) -> bool:
        """Whether ``part`` was last drawn from other inputs than these, which are now noted."""
        before = self._drawn_from.get(part)
        self._drawn_from[part] = inputs
        if before is None or len(before) != len(inputs):
            return True
        return not all(map(_is_same, before, inputs))

    def invalidate(self, part: Hashable) -> None:
        """Have ``part`` drawn again, whatever its inputs are."""
        self._drawn_from.pop(part, None)

    def result(self, analysis: Analysis, *cards: Card) -> Any:
        """The analysis's result, or ``None`` while ``cards`` say why there is none."""
        outcome = self.controller.outcome(analysis)
        for card in cards:
            is_other_data = self.is_new(card, self.state.weighted, self.state.labels)
            if outcome.problem:
                card.show_empty(
                    outcome.problem, "Try again", lambda: self.controller.retry(analysis)
                )
            elif outcome.job is None:
                card.show_content()
            elif is_other_data:
                card.show_empty(f"{analysis.title}…")
            else:
                card.wait(f"{analysis.title}…")
        return outcome.result

    def chooser(self, field: str, view: str | None = None) -> Callable[[Any], None]:
        """A slot that notes a control's value as one field of a view's choice."""
        return lambda value: self.controller.choose(view or self.name, **{field: value})

    def bind(self, field: str, control: _Control, view: str | None = None) -> _Control:
        """Have a control set one field of a view's choice, and always show that field."""
        control.picked.connect(self.chooser(field, view))
        self._bound.append((control, view or self.name, field))
        return control

    def find_field(self, placeholder: str) -> QLineEdit:
        """A field whose text the view follows as it is typed. Other work starts with it empty."""
        field = QLineEdit(placeholderText=placeholder, clearButtonEnabled=True)
        pause = delay_timer(field, _FINDING_PAUSE_MS, self.refresh)
        field.textChanged.connect(lambda: pause.start())
        field.returnPressed.connect(self.refresh)
        self.controller.opened.connect(field.clear)
        return field

    def reader(self, *lists: DocumentList) -> Reader:
        """A pane for reading the documents picked in these lists."""
        reader = Reader()
        TermMenu(self.controller, reader.view)
        for documents in lists:
            reader.follow(documents)
        reader.more_wanted.connect(lambda name: self.controller.search(like=name))
        self.controller.opened.connect(reader.hide)
        self.controller.changed.connect(lambda: reader.show_state(self.state))
        return reader

    def term_field(self, placeholder: str) -> TermField:
        """A field that completes words from the vocabulary of whatever work is open."""
        return TermField(placeholder, lambda start: self.state.vocabulary.complete(start))

    def lesson_links(self) -> QWidget:
        """Leads on from where an exercise is labelled. It shows once there are two classes."""
        go = self.controller.page_wanted.emit
        self.lesson_buttons = {
            "explain": button("χ² and MI ›", partial(go, "explain"), "link", _TERMS_TIP),
            "classify": button("Naive Bayes ›", partial(go, "classify"), "link", _BAYES_TIP),
        }
        self._lesson_links = box(row(*self.lesson_buttons.values(), spacing=0))
        return self._lesson_links

    def cards(self, kind: str) -> list[Card]:
        """The tables or figures that are on show."""
        cards = self.body.findChildren(Card)
        return [
            card for card in cards if card.kind == kind and card.isVisible() and card.has_content
        ]

    def ask_for_label(self, names: pd.Index, first: int | None = None) -> None:
        """Ask which label these documents, or the ``first`` few of them, are to get."""
        state = self.state
        names = names[names.isin(state.study.docs)]
        if not state.can_be_labelled or names.empty:
            return
        LabelDialog(self, state, names, first, self.controller.change).open()

    def ask_for_column(self, labels: pd.Series | None = None) -> ColumnDialog:
        """Ask for the name of a new column, which is empty or starts with ``labels``."""
        dialog = ColumnDialog(self, self.state, labels, self.controller.change)
        dialog.open()
        return dialog

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _show_body(self, state: State) -> None:
        self._stack.setCurrentWidget(self.body)
        for control, view, field in self._bound:
            control.show_value(getattr(getattr(state.choices, view), field))
        if self._lesson_links is not None:
            self._lesson_links.setVisible(state.is_toy and explain_missing_labels(state) is None)
        self.show_state(state)

    def _show_fitting(self) -> None:
        problem = self.controller.problem
        if problem:
            advice = "Change the settings on the left, or try again."
            self.notice.say(f"{problem}\n\n{advice}", "Fit again", self.controller.fit)
        else:
            self.notice.say("Fitting the space…")
        self.invalidate("obstacle")
        self._stack.setCurrentWidget(self.notice)

    def _show_obstacle(self, state: State, obstacle: str) -> None:
        if self.is_new("obstacle", obstacle, state.corpus, state.counts):
            self.notice.say(obstacle)
            if self.needs_labels and state.counts is not None and len(state.classes) < 2:
                names = label_columns(state.corpus)[:_MOST_LABEL_COLUMNS]
                change = self.controller.change
                offers: dict[str, Callback] = {
                    str(name): partial(change, label=name) for name in names
                }
                view = "matrix" if state.corpus is None and state.is_toy else "documents"
                by_hand = {"Label the documents": partial(self.controller.page_wanted.emit, view)}
                self.notice.offer(offers or by_hand)
        self._stack.setCurrentWidget(self.notice)

    def _connect_widgets(self) -> None:
        """Give the maps, tables and lists of documents what they offer in every view."""
        for view in self.body.findChildren(MapView):
            TermMenu(self.controller, view, view.terms_at)
        for table in self.body.findChildren(Table):
            table.failed.connect(self.controller.failed)
        for card in self.body.findChildren(Card):
            self._fill_card_menu(card)
            if isinstance(card.content, DocumentList):
                self._connect_list(card, card.content)

    def _fill_card_menu(self, card: Card) -> None:
        card.menu.addAction("Copy", lambda: self.files.copy_card(card))
        card.menu.addAction("Export…", lambda: self.files.export_card(card))
        if card.kind == "figure":
            data = card.menu.addAction("Export its data…", lambda: self.files.export_table(card))
            card.menu.aboutToShow.connect(lambda: data.setEnabled(card.table() is not None))

    def _connect_list(self, card: Card, documents: DocumentList) -> None:
        def label_selected() -> None:
            # One selected document is only the one being read, so that still means the whole list.
            selected = documents.selected
            self._label_listed(documents, selected if len(selected) > 1 else documents.names)

        documents.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        documents.customContextMenuRequested.connect(partial(self._open_list_menu, card, documents))
        if documents.offers_labelling:
            link = documents.link = button("Label…", label_selected, "link", _LABEL_TIP)
            card.add_tool(link)
            link.hide()
            documents.listed.connect(lambda: link.setVisible(documents.can_be_labelled))
            documents.availability_changed.connect(link.setEnabled)

    def _open_list_menu(self, card: Card, documents: DocumentList, place: QPoint) -> None:
        names, selected = documents.names, documents.selected
        if names.empty:
            return
        menu = popup_menu(documents)
        if documents.can_be_labelled:
            ask = partial(self._label_listed, documents)
            if 0 < len(selected) < len(names):
                menu.addAction(label_action_text(selected), partial(ask, selected))
            menu.addAction(label_action_text(names, is_all=True), partial(ask, names))
        show = partial(self.controller.show_documents, names, card.title.text())
        menu.addAction("Show the list in Documents", show)
        clicked = documents.text_at(place)
        if clicked is not None:
            add_word_actions(self.controller, menu, *clicked)
        menu.popup(documents.viewport().mapToGlobal(place))

    def _label_listed(self, documents: DocumentList, names: pd.Index) -> None:
        is_search = documents.listing.starred is not None
        is_whole_list = len(names) == len(documents.names)
        self.ask_for_label(names, _USUAL_HITS if is_search and is_whole_list else None)


class MapLayout:
    """The layout of the documents that the Themes and Map views share.

    ``link`` belongs on the map's card, and shows while the layout is that of another k.
    """

    def __init__(self, page: Page) -> None:
        self._page = page
        self.link = button("", lambda: page.controller.retry(self._wanted), "link")
        self.link.hide()

    @property
    def _wanted(self) -> LayOut:
        return LayOut(self._page.state.study.space.k)

    def points(self, card: Card) -> pd.DataFrame | None:
        """``None`` while the card says why there are none."""
        wanted = self._wanted
        shown = self._page.controller.latest(wanted)
        points = self._page.result(shown, card)
        is_outdated = points is not None and shown != wanted
        self.link.setText(f"Redraw for k = {wanted.k}")
        self.link.setVisible(is_outdated)
        if points is not None:
            card.show_content(note=f"Laid out at k = {shown.k}." if is_outdated else "")
        return points


def explain_missing_recipe(state: State) -> str | None:
    """What to tell the user in a view that must turn text into a vector, if it cannot."""
    unknown = state.space.recipe.unknown if state.space else None
    return f"Text cannot be compared with this space, because {unknown}." if unknown else None


def explain_missing_labels(state: State) -> str | None:
    """What to tell the user in a view that needs at least two classes, if there are fewer."""
    if state.counts is None:
        return NO_MATRIX
    if len(state.classes) > 1:
        return None
    if state.labels is None:
        need = "This view needs labels: a class for each document, such as its topic or its stars."
    else:
        need = "This view needs at least two classes, and the labels have only one."
    if label_columns(state.corpus):
        return f"{need}\n\nPick a column under Labels, at the top of the side panel, or here:"
    return (
        f"{need}\n\nType them yourself, or open a spreadsheet that has a column of labels, or a "
        "folder with a subfolder for each class."
    )


def similarity_note(state: State, measure: str = "Cosine") -> str:
    k = state.space.k if state.space else 0
    return f"{measure} in all {k} dimensions" if k > 1 else f"{measure} in one dimension"


def close_terms_note(state: State) -> str:
    least = state.study.neighbor_min_docs
    if least > 1:
        return f"{similarity_note(state)}, of terms in {least} or more documents"
    return similarity_note(state)


def _is_same(old: object, new: object) -> bool:
    """Small values are compared by equality, and matrices, tables and spaces by identity."""
    if old is new:
        return True
    is_value = isinstance(new, str | int | float | tuple) or is_dataclass(new)
    return is_value and type(old) is type(new) and bool(old == new)
