"""What all the views have in common."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from lsa_port_gui.controller import Controller
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State, label_columns
from lsa_port_gui.pages.term_menu import TermMenu
from lsa_port_gui.widgets.basics import Card, Notice
from lsa_port_gui.widgets.documents import DocumentList, Reader

NO_MAP = "A map needs two dimensions. Raise k, at the top right."
_PICK_LABELS = "Pick a column under Labels, at the top of the side panel, or here:"
_MOST_OFFERED = 4
NO_MATRIX = (
    "This space was made elsewhere and came without its texts or its matrix. "
    "Open those to use this view."
)


def lack_of_recipe(state: State) -> str | None:
    unknown = state.space.recipe.unknown if state.space else None
    return f"Text cannot be compared with this space, because {unknown}." if unknown else None


def lack_of_labels(state: State) -> str | None:
    """What to tell the user in a view that needs at least two classes."""
    if state.counts is None:
        return NO_MATRIX
    if len(state.classes) > 1:
        return None
    need = "This view needs labels: a class for each document, such as its topic or its stars."
    if state.labels is not None:
        need = "This view needs at least two classes, and the labels have only one."
    if label_columns(state.corpus):
        return f"{need}\n\n{_PICK_LABELS}"
    return (
        f"{need}\n\nOpen a spreadsheet that has a column of labels, or a folder with a subfolder "
        "for each class. The example Holiday reviews has labels."
    )


class Page(QWidget):
    """A view draws only while it is visible, and only the parts whose inputs have changed.

    One that ``follows_rows`` shows only the documents of ``state.rows``. Under any other, the
    status bar says that the filter does not apply.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    tip: ClassVar[str]
    follows_rows: ClassVar[bool] = False

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.body, self.notice = QWidget(), Notice()
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.body)
        self._stack.addWidget(self.notice)
        self._inputs: dict[str, tuple[object, ...]] = {}
        self.body.setLayout(self.build())
        for widget in self.body.findChildren(QWidget):
            if terms_at := getattr(widget, "terms_at", None):
                TermMenu(controller, widget, terms_at)
        controller.changed.connect(self.refresh)

    @property
    def state(self) -> State:
        return self.controller.state

    def build(self) -> QLayout:
        raise NotImplementedError

    def show_state(self, state: State) -> None:
        """Show a state that has a space and no `obstacle`."""
        raise NotImplementedError

    def obstacle(self, state: State) -> str | None:
        """Why this view cannot show the state, and what to do about it."""
        return None

    def refresh(self) -> None:
        if not self.isVisible():
            return
        controller, state = self.controller, self.state
        if state.space is None and controller.problem:
            advice = "Change the settings on the left, or try again."
            self.notice.say(f"{controller.problem}\n\n{advice}", "Fit again", controller.fit)
        elif state.space is None:
            self.notice.say("Fitting the space…")
        elif obstacle := self.obstacle(state):
            if (
                self.is_new("obstacle", obstacle, state.corpus)
                or self.notice.text.text() != obstacle
            ):
                self.notice.say(obstacle)
                self._offer_labels(obstacle)
        else:
            self._stack.setCurrentWidget(self.body)
            self.show_state(state)
            return
        self._stack.setCurrentWidget(self.notice)

    def _offer_labels(self, obstacle: str) -> None:
        if obstacle.endswith(_PICK_LABELS):
            names = label_columns(self.state.corpus)[:_MOST_OFFERED]
            change = self.controller.change
            self.notice.offer({str(name): partial(change, label=name) for name in names})

    def is_new(self, part: str, *inputs: object) -> bool:
        """Whether ``part`` was last drawn from other inputs than these."""
        before, self._inputs[part] = self._inputs.get(part), inputs
        return before is None or not all(map(_same, before, inputs))

    def result(self, analysis: Analysis, *cards: Card) -> Any:
        """The analysis's result, or ``None`` while ``cards`` say why there is none."""
        outcome = self.controller.outcome(analysis)
        for card in cards:
            is_other_data = self.is_new(
                f"data in {id(card)}", self.state.weighted, self.state.labels
            )
            if outcome.problem:
                card.lack(outcome.problem, "Try again", lambda: self.controller.retry(analysis))
            elif outcome.job is not None:
                (card.lack if is_other_data else card.wait)(f"{analysis.title}…")
            else:
                card.show_content()
        return outcome.result

    def chooser(self, field: str, view: str | None = None) -> Callable[[Any], None]:
        """A slot that notes a control's value as one field of a view's choice."""
        return lambda value: self.controller.choose(view or self.name, **{field: value})

    def reader(self, *lists: DocumentList) -> Reader:
        """A pane for reading the documents picked in these lists."""
        reader = Reader()
        TermMenu(self.controller, reader.view)
        for documents in lists:
            reader.follow(documents)
        reader.more_wanted.connect(lambda name: self.controller.search(like=name))
        self.controller.opened.connect(reader.hide)
        self.controller.changed.connect(lambda: reader.keep_up_with(self.state))
        return reader

    def cards(self, kind: str) -> list[Card]:
        """The tables or figures that are on show."""
        cards = self.body.findChildren(Card)
        return [
            card for card in cards if card.kind == kind and card.isVisible() and card.has_content
        ]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()


def _same(old: object, new: object) -> bool:
    """Small values by equality; matrices, tables and spaces by identity."""
    if old is new:
        return True
    is_value = isinstance(new, str | int | float | tuple) or hasattr(new, "__dataclass_fields__")
    return is_value and type(old) is type(new) and bool(old == new)
