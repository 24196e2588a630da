"""Label documents one by one with the keyboard, train on them, and review what is in doubt."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QLayout, QPushButton, QSizePolicy, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Outcome
from lsa_port_gui.model import coding
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.model.coding import (
    QUEUES,
    Review,
    Suggest,
    Suggestions,
    advise,
    prediction_for,
    score_note,
    summarise_labels,
)
from lsa_port_gui.model.searching import Listing
from lsa_port_gui.model.sheet import label_column
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import NO_MATRIX, Page
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    box,
    button,
    caption,
    clear_layout,
    column,
    label,
    row,
    split,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Choice, LabelField
from lsa_port_gui.widgets.tables import FrameView

_LISTED = 30
_TIPS = {
    "labelled": "The documents that have this label.",
    "predicted": "The unlabelled documents that the classifier gives it.",
    "F": "How well it is found among the labelled documents, from 0 to 1.",
}
_QUEUE_TIP = (
    "At random: a fair sample, best to start with. Least certain: those that the classifier would "
    "learn most from. Disputed labels: those that it disagrees with."
)
_KEYS_HELP = (
    "A number key or a typed name gives a label. Enter takes the prediction, Delete clears."
)
_DIGITS = "1234567890"
_Key = Qt.Key
_STEPS: dict[Any, int] = {
    _Key.Key_Left: -1,
    _Key.Key_Up: -1,
    _Key.Key_Backspace: -1,
    _Key.Key_Right: 1,
    _Key.Key_Down: 1,
    _Key.Key_Space: 1,
}
_ENTER = _Key.Key_Return, _Key.Key_Enter


class CodingPage(Page):
    name = "coding"
    title = "Coding"
    tip = "Label documents by hand, let a classifier label the rest, and review what it doubts."
    follows_rows = True

    def build(self) -> QLayout:
        self.review = Review()
        self._found: Suggestions | None = None
        self._pending_labels: dict[str | None, Any] = {}
        self.controller.opened.connect(lambda: self.invalidate("work"))
        controls = self._build_controls()

        self.keys = _LabelKeys()
        self.keys.chosen.connect(self._choose)
        self.keys.accepted.connect(self._accept)
        self.keys.moved.connect(lambda step: self._go_to(self.review.at + step))
        self.keys.training_wanted.connect(self._train)
        self.text = self.reader()
        self.text.close_button.hide()
        self.text.view.setObjectName("reading")
        self.keys.listen_to(self.text.view, self.text.fields)
        self.setFocusProxy(self.keys)
        self.keys_card = Card("", self.keys)
        work = column(self.keys_card, self.text, grow=self.text)

        self.order = Choice(QUEUES, _QUEUE_TIP)
        self.order.picked.connect(self._choose_order)
        self.queue = DocumentList()
        self.queue.offers_labelling = False
        self.queue.picked.connect(lambda name: self._go_to(self.review.names.get_loc(name)))
        self.queue_card = Card("Next", self.queue, self.order, exportable=False)
        self.labels = FrameView(2, _TIPS)
        self.labels_card = Card("Labels", self.labels)
        side = split("coding-side", {self.labels_card: 2, self.queue_card: 3}, vertical=True)
        return column(controls, split("coding", {box(work): 3, side: 2}))

    def obstacle(self, state: State) -> str | None:
        return None if state.can_be_labelled else NO_MATRIX

    def depends_on(self, state: State) -> tuple[str, ...]:
        return ("weights",)

    def show_state(self, state: State) -> None:
        subject = coding.coded_subject(state.study)
        self.new_column.setVisible(state.corpus is not None)
        if self.is_new("columns", state.corpus, state.labels):
            self._offer_columns(state.study)
        names = tuple(state.study.docs) if state.corpus is None else state.corpus.names
        if self.is_new("work", names, subject or "label"):
            self._found = None
            self.review = Review()
            self.review.start(state, None, "random")
        if self.is_new("rows", None if state.rows is None else state.rows.rule):
            self.review.start(state, self._found, self.review.order)
        training = Suggest.latest(state)
        outcome = None if training is None else self.controller.outcome(training)
        if outcome is not None and outcome.result not in (None, self._found):
            self._found = outcome.result
            self.review.take(state, outcome.result)
        self.review.keep_up_with(state)
        self._show_labels(state, outcome)
        self._show_document(state)

    def _build_controls(self) -> QLayout:
        self.column = Choice(tip="The column that gets the labels.", width=14)
        self.column.picked.connect(lambda name: self.controller.change(label=name))
        self.new_column = button("New column…", self._add_column)
        self.count = label(muted=True)
        tip = "Learn from the labels so far, and predict all the others (Ctrl+Enter)."
        self.train = button("Train", self._train, "primary", tip)
        tip = "Write your table with the labels and, once trained, a prediction for every row."
        self.export = button("Export…", partial(self.files.export, "table"), tip=tip)
        left = label("Labels in"), self.column, self.new_column, self.count
        return row(*left, STRETCH, self.train, self.export)

    def _offer_columns(self, study: lp.Study) -> None:
        current = label_column(study)
        columns = [(heading, str(heading)) for heading in coding.columns_to_label(study)]
        if current is None:
            # The first label that is given makes this column.
            columns.insert(0, (False, "label"))
        self.column.offer(columns)
        self.column.show_value(current)

    def _show_labels(self, state: State, training: Outcome | None) -> None:
        found, labels = self._found, state.labels or ()
        if self.is_new("labels", state.corpus, state.labels, found):
            self.labels.show_table(summarise_labels(state, found))
            self.keys.field.offer(coding.label_counts(labels))
            given = len(labels) - labels.count(None)
            self.count.setText(f"{given:,} of {len(state.study.docs):,} labelled")
        table = self.labels.table()
        is_running = training is not None and training.job is not None
        is_outdated = found is None or found.labels is not state.labels
        self.train.setEnabled(len(table) > 1 and is_outdated and not is_running)
        if is_running:
            self.train.setText("Training…")
        else:
            self.train.setText("Train" if found is None else "Train again")
        if training is not None and training.problem:
            note = training.problem
        elif found is not None:
            note = score_note(found, self.review)
        else:
            note = advise(table, None not in labels)
        if len(table):
            self.labels_card.show_content(note=note)
        else:
            self.labels_card.show_empty(note)
        self.order.offer(QUEUES if found else {"random": QUEUES["random"]})
        self.order.show_value(self.review.order)

    def _show_document(self, state: State) -> None:
        review, name = self.review, self.review.name
        if self.is_new("queue", review.names, review.at):
            start = max(review.at - 1, 0)
            listing = Listing.of(state, review.names[start : start + _LISTED])
            self.queue.show_listing(replace(listing, note=self._note_on))
            self.queue.setCurrentIndex(self.queue.model().index(review.at - start, 0))
            self.queue.scrollToTop()
            self.queue_card.show_content(f"Next: {len(review.names) - review.at:,}")
        self.queue.viewport().update()
        if name is None:
            self.text.say_instead(review.ending(self._found))
            self.invalidate("document")
        elif self.is_new("document", name, review.names):
            self.text.read(state, name)
        self.text.more.setVisible(name is not None)
        given, suggested = state.label_of(name), prediction_for(self._found, name)
        self.keys.show_labels(review.keys, given, suggested, is_on=name is not None)
        self.keys.back.setEnabled(review.at > 0)
        self.keys_card.show_content(review.prompt(state, self._found))

    def _note_on(self, name: str) -> str:
        given = self.state.label_of(name)
        return "" if given is None else f"✓ {label_text(given)}"

    def _go_to(self, position: int) -> None:
        self.review.go_to(position)
        self.keys.setFocus()
        self.refresh()

    def _choose(self, typed: str) -> None:
        """Give a label and go on. Where a document can have several, switch it on or off."""
        chosen = coding.match_spelling(typed, [*self.review.keys, *self.keys.field.labels])
        if chosen is None:
            self._give(None, step=0)
            return
        self.review.add_key(chosen)
        if not self.state.is_multi_label:
            self._give(chosen, step=1)
            return
        labels = list(coding.label_counts([self._given()]))
        if chosen in labels:
            labels.remove(chosen)
        else:
            labels.append(chosen)
        self._give(tuple(labels) or None, step=0)

    def _accept(self) -> None:
        guess = prediction_for(self._found, self.review.name)
        is_open = self._given() is None or self.review.order == "mistaken"
        if guess is not None and is_open:
            self._give(guess, step=1)
        elif not is_open:
            self._go_to(self.review.at + 1)

    def _given(self) -> Any:
        """The label of the document on show. Keys can come faster than the study takes them in."""
        if not self.controller.is_fitting:
            self._pending_labels.clear()
        return self._pending_labels.get(self.review.name, self.state.label_of(self.review.name))

    def _give(self, label: Any, step: int) -> None:
        name = self.review.name
        if name is None:
            return
        if label_text(label) != label_text(self._given()):
            self._pending_labels[name] = label
            heading = coding.column_in_use(self.state.study)
            self.controller.change(*coding.label_documents([name], label, heading))
        self._go_to(self.review.at + step)

    def _choose_order(self, order: str) -> None:
        self.review.start(self.state, self._found, order)
        self._go_to(0)

    def _train(self) -> None:
        self.keys.setFocus()
        if self.controller.is_fitting:
            # The last labels are still on their way into the study.
            QTimer.singleShot(20, self, self._train)
        elif self.train.isEnabled():
            subject, last = coding.coded_subject(self.state.study), self.state.choices.coding.round
            self.controller.choose("coding", column=subject, round=last + 1)

    def _add_column(self) -> None:
        dialog = self.ask_for_column()
        dialog.finished.connect(lambda: self.keys.setFocus())


class _LabelKeys(QWidget):
    """Buttons and keys that give one document after another its label.

    ``chosen`` gives a label's text, or "" to clear it. ``accepted`` asks for the prediction.
    """

    chosen = Signal(str)
    accepted = Signal()
    moved = Signal(int)
    training_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Labels and their keys")
        self.buttons: dict[str, QPushButton] = {}
        self._label_of_digit: dict[str, str] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self.field = LabelField()
        self.field.setPlaceholderText("Type a label, new or not")
        self.field.installEventFilter(self)
        self.back = button("← Back", partial(self.moved.emit, -1), tip="The one before (Left).")
        self.skip = button("Skip →", partial(self.moved.emit, 1), tip="Leave it as it is (Right).")
        help_text = label(_KEYS_HELP, muted=True, wrap=True)
        typing = row(self.field, self.back, self.skip)
        self.setLayout(column(self._grid, typing, help_text, margins=(0, 4, 4, 2)))

    def listen_to(self, *widgets: QWidget) -> None:
        """The keys also work while one of these has the focus, as after a click in the text."""
        for widget in widgets:
            widget.installEventFilter(self)

    def show_labels(self, keys: Sequence[Any], given: Any, suggested: Any, is_on: bool) -> None:
        names = [str(key) for key in keys]
        if names != list(self.buttons):
            self._make_buttons(names)
        given_names = coding.label_counts([given])
        suggested_names = coding.label_counts([suggested])
        for digit, name in self._label_of_digit.items():
            text = f"{digit}   {caption(name)}"
            self.buttons[name].setText(f"{text}   ↵" if name in suggested_names else text)
            self.buttons[name].setChecked(name in given_names)
        for control in (*self.buttons.values(), self.field, self.skip):
            control.setEnabled(is_on)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._handle_key(event):
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if watched is self.field:
            return self._handle_key_in_field(event)
        # In a text, Up and Down scroll.
        is_scrolling = event.key() in (_Key.Key_Up, _Key.Key_Down)
        if event.type() != QEvent.Type.KeyPress or is_scrolling:
            return False
        return self._handle_key(event)

    def _make_buttons(self, names: list[str]) -> None:
        clear_layout(self._grid)
        # With the labels 0 and 1, the key 1 must not give 0.
        digits = names if set(names) <= set(_DIGITS) else list(_DIGITS[: len(names)])
        self._label_of_digit = dict(zip(digits, names, strict=True))
        self.buttons = {
            name: button("", partial(self.chosen.emit, name), tip=name) for name in names
        }
        across = 2 if any(len(name) > 18 for name in names) else 3
        for at, each in enumerate(self.buttons.values()):
            each.setCheckable(True)
            each.setStyleSheet("text-align: left; padding: 7px 10px")
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._grid.addWidget(each, *divmod(at, across))
            each.show()
        for at in range(3):
            self._grid.setColumnStretch(at, 1 if at < across else 0)

    def _handle_key(self, event: QKeyEvent) -> bool:
        """Whether the key was one of ours."""
        key, text = event.key(), event.text()
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        is_command = modifiers == Qt.KeyboardModifier.ControlModifier
        if key in _STEPS and not is_command:
            self.moved.emit(_STEPS[key])
        elif event.isAutoRepeat():
            # A key that is held a moment too long must not label documents that nobody has read.
            return True
        elif key in _ENTER and is_command:
            self.training_wanted.emit()
        elif key in _ENTER:
            self.accepted.emit()
        elif is_command:
            return False
        elif key == _Key.Key_Delete:
            self.chosen.emit("")
        elif text in self._label_of_digit:
            self.chosen.emit(self._label_of_digit[text])
        elif text and text.isprintable() and self.field.isEnabled():
            self.field.setFocus()
            QApplication.sendEvent(
                self.field, QKeyEvent(event.type(), key, event.modifiers(), text)
            )
        else:
            return False
        return True

    def _handle_key_in_field(self, event: QKeyEvent) -> bool:
        """Enter gives what was typed, and Esc drops it."""
        is_escape = event.key() == _Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:
            # Otherwise it would cancel the training.
            event.accept()
        if event.type() != QEvent.Type.KeyPress or not (is_escape or event.key() in _ENTER):
            return False
        text = self.field.text()
        self.field.setText("")
        self.setFocus()
        if text.strip() and not is_escape:
            self.chosen.emit(text)
        return True
