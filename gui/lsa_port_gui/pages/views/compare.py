"""Compares texts that the user brings, in the space."""

from typing import Any

from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.captions import quoted
from lsa_port_gui.model.findings import comparisons
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.inspector import cosine_tip
from lsa_port_gui.pages.page import Page, lack_of_recipe
from lsa_port_gui.widgets.basics import Card, Choice, column, label, row, split
from lsa_port_gui.widgets.fields import Editor
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.tables import FrameView

_MODES = {
    "items": "Similarity of words or texts",
    "text": "Coherence of a text",
    "essays": "Essays against model answers",
}
_APART = "One to a line, or with blank lines between them."
_EDITORS = {
    "items": ("Words or texts", f"Two or more. {_APART}"),
    "text": ("Text", "A text of several sentences. Each is compared with the one before it."),
    "essays": ("Essays", f"The texts to score. {_APART}"),
    "answers": ("Model answers", f"One or more good answers. {_APART}"),
}
_TIPS = {
    "score": "The mean cosine with the model answers.",
    "length": "How much the text says in this space, where the model answers average 1.",
    "best": "The cosine with the closest model answer.",
    "to previous": "The cosine with the sentence before.",
    "to rest": "The cosine with all the other sentences.",
}


class ComparePage(Page):
    name, title = "compare", "Compare"
    tip = "Paste words or texts: how alike they are, how coherent, or how near to model answers."

    def build(self) -> QLayout:
        self.mode, self.note = Choice(_MODES), label(muted=True, wrap=True)
        self.mode.picked.connect(self.chooser("mode"))
        self.editors = {field: Editor(hint) for field, (_, hint) in _EDITORS.items()}
        self._inputs_by_field = {
            field: Card(_EDITORS[field][0], each) for field, each in self.editors.items()
        }
        for field, editor in self.editors.items():
            editor.edited.connect(self.chooser(field))
        self.figure, self.table = FigureView(), FrameView(2, _TIPS, stretch=-1)
        self.figure_card, self.table_card = Card("", self.figure), Card("", self.table)
        inputs = dict.fromkeys(self._inputs_by_field.values(), 1)
        results = split("compare-results", {self.figure_card: 3, self.table_card: 2}, vertical=True)
        controls = row(self.mode, self.note)
        controls.setStretch(1, 1)
        return column(
            controls, split("compare", {split("compare-inputs", inputs, True): 35, results: 65})
        )

    def obstacle(self, state: State) -> str | None:
        return lack_of_recipe(state)

    def show_state(self, state: State) -> None:
        choice = state.choices.compare
        self.mode.show_value(choice.mode)
        mode = self.mode.value()
        for field, editor in self.editors.items():
            editor.show_value(getattr(choice, field))
            self._inputs_by_field[field].setVisible(field.replace("answers", "essays") == mode)
        analysis = comparisons(choice).get(mode)
        self.figure_card.setVisible(analysis is not None and mode != "essays")
        caution = ". It measures closeness of topic, and is no mark" * (mode == "essays")
        self.table_card.show_content(_MODES[mode], cosine_tip(state) + caution)
        self.note.setText("")
        if analysis is None:
            self.table_card.say("Type or paste on the left. The result follows as you type.")
        elif (result := self.result(analysis, self.figure_card, self.table_card)) is not None:
            self._show_result(mode, result)

    def _show_result(self, mode: str, result: Any) -> None:
        unknown = result.unknown if mode == "text" else result.attrs["unknown"]
        self.note.setText(f"Not in the vocabulary: {quoted(unknown, 8)}." if unknown else "")
        is_new = self.is_new("result", result)
        if is_new:
            table = result.sentences if mode == "text" else result
            self.table.show_table(
                table
                if mode == "items"
                else table.rename(columns=lambda name: name.replace("_", " "))
            )
        if mode == "text" and result.overall is None:
            self.figure_card.show_content("Coherence")
            self.figure_card.say(result.reason)
        elif mode == "text" and is_new:
            self.figure_card.show_content(f"Coherence {result.overall:.2f}")
            self.figure.numbers = result.sentences
            self.figure.plot(lambda ax: lp.plot.coherence_trace(result, ax))
        elif mode == "items" and is_new:
            self.figure_card.show_content("Heat map")
            self.figure.numbers = result
            self.figure.plot(lambda ax: lp.plot.similarity_map(result, ax))
