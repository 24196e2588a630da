"""Compares texts that the user brings, in the space."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pandas as pd
from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.captions import quote_words
from lsa_port_gui.model.searching import list_comparisons
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page, explain_missing_recipe, similarity_note
from lsa_port_gui.widgets.basics import Card, column, label, row, split
from lsa_port_gui.widgets.fields import Choice, Editor
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.tables import FrameView


class _Input(NamedTuple):
    """A box to type in, and the mode in which it is shown."""

    mode: str
    title: str
    hint: str


_MODES = {
    "items": "Similarity of words or texts",
    "text": "Coherence of a text",
    "essays": "Essays against model answers",
}
_APART = "One to a line, or with blank lines between them."
_INPUTS = {
    "items": _Input("items", "Words or texts", f"Two or more. {_APART}"),
    "text": _Input(
        "text", "Text", "A text of several sentences. Each is compared with the one before it."
    ),
    "essays": _Input("essays", "Essays", f"The texts to score. {_APART}"),
    "answers": _Input("essays", "Model answers", f"One or more good answers. {_APART}"),
}
_TIPS = {
    "score": "The mean cosine with the model answers.",
    "length": "How much the text says in this space, where the model answers average 1.",
    "best": "The cosine with the closest model answer.",
    "to previous": "The cosine with the sentence before.",
    "to rest": "The cosine with all the other sentences.",
}


class ComparePage(Page):
    name = "compare"
    title = "Compare"
    tip = "Paste words or texts: how alike they are, how coherent, or how near to model answers."

    def build(self) -> QLayout:
        self.mode = self.bind("mode", Choice(_MODES))
        self.note = label(muted=True, wrap=True)
        self.editors: dict[str, Editor] = {}
        self._editor_cards: dict[str, Card] = {}
        for field, about in _INPUTS.items():
            self.editors[field] = self.bind(field, Editor(about.hint))
            self._editor_cards[field] = Card(about.title, self.editors[field])
        self.figure = FigureView()
        self.figure_card = Card("", self.figure)
        self.table = FrameView(2, _TIPS, stretch=-1)
        self.table_card = Card("", self.table)

        controls = row(self.mode, self.note, grow=self.note)
        shares = dict.fromkeys(self._editor_cards.values(), 1)
        inputs = split("compare-inputs", shares, vertical=True)
        results = split("compare-results", {self.figure_card: 3, self.table_card: 2}, vertical=True)
        return column(controls, split("compare", {inputs: 35, results: 65}))

    def obstacle(self, state: State) -> str | None:
        return explain_missing_recipe(state)

    def show_state(self, state: State) -> None:
        mode = self.mode.value()
        for field, card in self._editor_cards.items():
            card.setVisible(_INPUTS[field].mode == mode)
        analysis = list_comparisons(state.choices.compare).get(mode)
        self.figure_card.setVisible(analysis is not None and mode != "essays")
        note = similarity_note(state)
        if mode == "essays":
            note += ". It measures closeness of topic, and is no mark"
        self.table_card.show_content(_MODES[mode], note)
        self.note.setText("")
        if analysis is None:
            self.table_card.say("Type or paste on the left. The result follows as you type.")
            return
        result = self.result(analysis, self.figure_card, self.table_card)
        if result is None:
            return
        if mode == "text":
            self._show_coherence(result)
        elif mode == "items":
            self._show_similarities(result)
        else:
            self._show_essay_scores(result)

    def _show_similarities(self, cosines: pd.DataFrame) -> None:
        self._show_unknown(cosines.attrs["unknown"])
        if self.is_new("result", cosines):
            self.table.show_table(cosines)
            self.figure_card.show_content("Heat map")
            self.figure.plot(partial(lp.plot.similarity_map, cosines), cosines)

    def _show_coherence(self, coherence: lp.Coherence) -> None:
        self._show_unknown(coherence.unknown)
        is_new = self.is_new("result", coherence)
        if is_new:
            self.table.show_table(_with_spaces(coherence.sentences))
        if coherence.overall is None:
            self.figure_card.say(coherence.reason or "", "Coherence")
        elif is_new:
            self.figure_card.show_content(f"Coherence {coherence.overall:.2f}")
            self.figure.plot(partial(lp.plot.coherence_trace, coherence), coherence.sentences)

    def _show_essay_scores(self, scores: pd.DataFrame) -> None:
        self._show_unknown(scores.attrs["unknown"])
        if self.is_new("result", scores):
            self.table.show_table(_with_spaces(scores))

    def _show_unknown(self, words: Sequence[str]) -> None:
        if words:
            self.note.setText(f"Not in the vocabulary: {quote_words(words, 8)}.")


def _with_spaces(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=lambda name: name.replace("_", " "))
