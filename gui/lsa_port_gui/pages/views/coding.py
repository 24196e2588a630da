"""Label documents one by one with the keyboard, train on them, and review what is in doubt."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLayout

from lsa_port_gui.controller import Outcome
from lsa_port_gui.dialogs.labelling import ColumnDialog
from lsa_port_gui.model import coding
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.model.coding import (
    QUEUES,
    Review,
    Suggest,
    Suggestions,
    advice,
    label_in,
    score_note,
    suggestion,
    tally,
)
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.sheet import label_column
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    boxed,
    button,
    column,
    label,
    row,
    split,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.label_keys import LabelKeys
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


class CodingPage(Page):
    name, title = "coding", "Coding"
    tip = "Label documents by hand, let a classifier label the rest, and review what it doubts."
    follows_rows = True

    def build(self) -> QLayout:
        self.review = Review()
        self.controller.opened.connect(lambda: self.is_new("work", None))
        self._on_their_way: dict[str | None, Any] = {}
        self._found: Suggestions | None = None
        self.column = Choice(tip="The column that gets the labels.", width=14)
        self.column.picked.connect(lambda name: self.controller.change(label=name))
        self.new_column = button("New column…", self._ask_for_column)
        self.count = label(muted=True)
        tip = "Learn from the labels so far, and predict all the others (Ctrl+Enter)."
        self.train = button("Train", self._train, "primary", tip)
        tip = "Write your table with the labels and, once trained, a prediction for every row."
        self.export = button(
            "Export…", lambda: self.controller.export_wanted.emit("table"), tip=tip
        )

        self.keys = LabelKeys()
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

        self.order = Choice(QUEUES, _QUEUE_TIP)
        self.order.picked.connect(self._choose_order)
        self.queue = DocumentList()
        self.queue.offers_labelling = False
        self.queue.picked.connect(lambda name: self._go_to(self.review.names.get_loc(name)))
        self.queue_card = Card("Next", self.queue, self.order, exportable=False)
        self.labels = FrameView(2, _TIPS)
        self.labels_card = Card("Labels", self.labels)
        work = boxed(layout := column(self.keys_card, self.text))
        layout.setStretch(1, 1)
        side = split("coding-side", {self.labels_card: 2, self.queue_card: 3}, vertical=True)
        controls = row(
            *(label("Labels in"), self.column, self.new_column, self.count),
            *(STRETCH, self.train, self.export),
        )
        return column(controls, split("coding", {work: 3, side: 2}))

    def obstacle(self, state: State) -> str | None:
        return None if state.corpus is not None else "Only texts can be labelled. Open some first."

    def show_state(self, state: State) -> None:
        subject = coding.coded_subject(state.study)
        if self.is_new("columns", state.corpus):
            names = {each: str(each) for each in coding.columns_to_label(state.study)}
            self.column.offer(names if subject else {False: "label"} | names)
            self.column.show_value(label_column(state.study))
        assert state.corpus is not None
        if self.is_new("work", state.corpus.names, subject or "label"):
            self._found, self.review = None, Review()
            self.review.start(state, None, "random")
        if self.is_new("rows", state.rows and state.rows.rule):
            self.review.start(state, self._found, self.review.order)
        training = Suggest.chosen(state)
        outcome = None if training is None else self.controller.outcome(training)
        if outcome is not None and outcome.result not in (None, self._found):
            self._found = outcome.result
            self.review.take(state, outcome.result)
        self.review.keep_up_with(state)
        self._show_labels(state, outcome)
        self._show_document(state)

    def _show_labels(self, state: State, training: Outcome | None) -> None:
        found, labels = self._found, state.labels or ()
        if self.is_new("labels", state.corpus, found):
            self.labels.show_table(tally(state, found))
            self.keys.field.offer([name for name, _ in coding.label_counts(labels).most_common()])
            given = len(labels) - labels.count(None)
            self.count.setText(f"{given:,} of {len(state.study.docs):,} labelled")
        table, is_running = self.labels.table(), training is not None and training.job is not None
        is_outdated = found is None or found.labels is not state.labels
        self.train.setEnabled(len(table) > 1 and is_outdated and not is_running)
        self.train.setText("Training…" if is_running else "Train again" if found else "Train")
        note = (training and training.problem) or (
            score_note(found, self.review) if found else advice(table, None not in labels)
        )
        self.labels_card.show_content(note=note) if len(table) else self.labels_card.lack(note)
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
            self.is_new("document", None, None)
        elif self.is_new("document", name, review.names):
            self.text.read(state, name)
        self.text.more.setVisible(name is not None)
        given, suggested = label_in(state, name), suggestion(self._found, name)
        self.keys.show_labels(review.keys, given, suggested, is_on=name is not None)
        self.keys.back.setEnabled(review.at > 0)
        self.keys_card.show_content(review.prompt(state, self._found))

    def _note_on(self, name: str) -> str:
        given = label_in(self.state, name)
        return "" if given is None else f"✓ {label_text(given)}"

    def _go_to(self, position: int) -> None:
        self.review.go_to(position)
        self.keys.setFocus()
        self.refresh()

    def _choose(self, typed: str) -> None:
        """Where a document can have several labels, each is switched on or off and it stays."""
        label = coding.in_known_spelling(typed, [*self.review.keys, *self.keys.field.labels])
        if label is not None:
            self.review.add_key(label)
        if label is None or not self.state.is_multi_label:
            self._give(label, step=int(label is not None))
            return
        parts = list(coding.label_counts([self._given()]))
        parts.remove(label) if label in parts else parts.append(label)
        self._give(tuple(parts) or None, step=0)

    def _accept(self) -> None:
        guess = suggestion(self._found, self.review.name)
        is_open = self._given() is None or self.review.order == "mistaken"
        if guess is not None and is_open:
            self._give(guess, step=1)
        elif not is_open:
            self._go_to(self.review.at + 1)

    def _given(self) -> Any:
        """The label of the document on show. Keys can come faster than the study takes them in."""
        if not self.controller.is_fitting:
            self._on_their_way.clear()
        return self._on_their_way.get(self.review.name, label_in(self.state, self.review.name))

    def _give(self, label: Any, step: int) -> None:
        if (name := self.review.name) is None:
            return
        if label_text(label) != label_text(self._given()):
            self._on_their_way[name] = label
            heading = label_column(self.state.study) or "label"
            self.controller.change(*coding.labelling([name], label, heading))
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

    def _ask_for_column(self) -> None:
        dialog = ColumnDialog(self, self.state)
        dialog.chosen.connect(self.controller.change)
        dialog.finished.connect(lambda: self.keys.setFocus())
        dialog.open()
