"""Three looks at one classifier run: its mistakes, its curves, and a text to try it on."""

from typing import Any

import pandas as pd
from PySide6.QtWidgets import QWidget

import lsa_port as lp
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.model.choices import Run
from lsa_port_gui.model.classifying import BAYES, Curve, Evaluate, Train, readable
from lsa_port_gui.model.listing import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.widgets.basics import button, column, split
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.editor import Editor
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.frame_view import FrameView


class Mistakes(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._cell: tuple[Any, Any] | None = None
        self.figure, self.documents = FigureView(), DocumentList()
        self.figure.pressed.connect(self._open_cell)
        self.figure_card = Card(
            "Confusion matrix", self.figure, tip="Click a cell to see its documents."
        )
        self.documents_card = Card("", self.documents)
        reading = split(
            "mistakes-side", {self.documents_card: 3, page.reader(self.documents): 2}, True
        )
        self.setLayout(column(split("mistakes", {self.figure_card: 3, reading: 2})))

    def show_run(self, state: State, run: Run) -> None:
        result = self._page.result(Evaluate(run), self.figure_card, self.documents_card)
        if result is None:
            return
        if self._page.is_new("confusion", result):
            self._cell = None
            self.figure.plot(lambda ax: lp.plot.confusion_matrix(result, ax))
        if not self._page.is_new("cell", result, self._cell):
            return
        rows = result.documents(*self._cell) if self._cell else result.misclassified
        title = "misclassified"
        if self._cell:
            given, true = self._cell
            title = f"{true} of {given}" if result.multi_label else f"{true}, classed as {given}"

        def note(name: str) -> str:
            sides = (label_text(rows.at[name, side]) for side in ("true", "predicted"))
            return " → ".join(side or "no label" for side in sides)

        self.documents.show_listing(Listing(state, rows[[]], note=note))
        self.documents_card.show_content(f"{len(rows):,} {title}")

    def _open_cell(self, x: float, y: float) -> None:
        table = self.figure.drawn
        if 0 <= round(y) < len(table) and 0 <= round(x) < table.shape[1]:
            self._cell = table.index[round(y)], table.columns[round(x)]
            self._page.refresh()


class Curves(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self.figure, self.table = FigureView(), FrameView(stretch=-1)
        self.over = {
            over: button(text, lambda over=over: page.chooser("curve")(over), "link")  # type: ignore[misc]
            for over, text in (("terms", "Against the number of terms"), ("k", "Against k"))
        }
        self.figure_card, self.table_card = (
            Card("Score", self.figure, *self.over.values()),
            Card("Values", self.table),
        )
        self.setLayout(column(split("curves", {self.figure_card: 3, self.table_card: 2})))

    def show_run(self, state: State, run: Run) -> None:
        over = state.choices.classify.curve
        self.over["k"].setEnabled(run.method not in BAYES)
        self.table_card.setVisible(over is not None)
        if over is None:
            advice = "Repeat the run with more and more terms, or with more and more dimensions."
            self.figure_card.say(
                advice, "Draw the curve", lambda: self._page.chooser("curve")("terms")
            )
            return
        curve = self._page.result(Curve(run, over), self.figure_card, self.table_card)
        if curve is not None and self._page.is_new("curve", curve):
            self.figure.numbers = curve
            self.figure.plot(lambda ax: lp.plot.score_curve(curve, ax, measure="macro_f"))
            self.table.show_table(readable(curve))


class Trial(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._label: object = None
        self.editor = Editor("Type or paste a text, and see which class it gets.")
        self.editor.edited.connect(page.chooser("text"))
        self.chances, self.reasons = FrameView(), FrameView()
        self.chances.picked.connect(self._explain)
        self.chances_card = Card(
            "Probabilities", self.chances, tip="Click a class to see the reasons."
        )
        self.reasons_card = Card("Why", self.reasons)
        panes = {
            Card("Text", self.editor): 4,
            self.chances_card: 3,
            self.reasons_card: 4,
        }
        self.setLayout(column(split("trial", panes)))

    def show_run(self, state: State, run: Run) -> None:
        text, cards = state.choices.classify.text, (self.chances_card, self.reasons_card)
        self.editor.show_value(text)
        if (model := self._page.result(Train(run), *cards)) is None:
            return
        with lp.collected_warnings():
            if self._page.is_new("chances", model, text):
                self._label = None
                chances = model.predict_proba(text).iloc[0].dropna()
                chances = chances.sort_values(ascending=False, kind="stable")
                self.chances.show_table(pd.DataFrame({"probability": chances}).rename_axis("class"))
            if self.chances.table().empty or not text.strip():
                why = model.encoder.read(text).reason or "Punctuation alone says too little."
                self.reasons_card.show_content("Why", "")
                self.chances_card.say(
                    f"No label. {why}" if text.strip() else "Type a text on the left."
                )
                self.reasons_card.say("The terms that decide will be listed here.")
                return
            if self._page.is_new("reasons", model, text, self._label):
                self._show_reasons(model.explain(text, self._label, top=25))

    def _show_reasons(self, reasons: pd.DataFrame) -> None:
        chosen, rival = reasons.attrs["label"], reasons.attrs["rival"]
        self.reasons.show_table(reasons)
        against = "against it" if rival is None else f"for {rival}"
        self.reasons_card.show_content(
            f"Why {chosen}", f"Above 0 speaks for {chosen}, below 0 {against}"
        )

    def _explain(self, label: object) -> None:
        self._label = label
        self._page.refresh()
