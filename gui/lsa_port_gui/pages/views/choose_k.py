"""The singular values, and the rules for choosing k."""

from typing import Any

import pandas as pd
from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.analyses import WholeSpectrum
from lsa_port_gui.model.dimensions import (
    SCORE,
    ScoreByK,
    each_k,
    purpose_choices,
    rule_choices,
    value_count,
    values_shown,
)
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page, lack_of_labels
from lsa_port_gui.widgets.basics import Card, button, column, label, split
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.tables import FrameView

# Up to this many singular values take a few seconds at most.
_COMPUTED_UNASKED = 2500


class KPage(Page):
    name, title = "k", "Choose k"
    tip = "How many dimensions to keep: the singular values, their knees, scores and R's rules."

    def build(self) -> QLayout:
        self.summary = label(wrap=True)
        self.spectrum, self.share, self.scores = FigureView(), FigureView(), FigureView()
        self.purposes, self.rules = FrameView(stretch=2), FrameView(stretch=2)
        self.values = FrameView(
            stretch=3,
            tips={"error": "Frobenius error: how far the matrix is from its reconstruction."},
        )
        for figure in (self.spectrum, self.share, self.scores):
            figure.pressed.connect(lambda x, _: self.controller.change(k=max(round(x), 1)))
        for table in (self.purposes, self.rules):
            table.picked.connect(lambda name, table=table: self._take(table.table()["k"][name]))
        self.values.picked.connect(lambda k: self.controller.change(k=int(k)))
        self.compute = button(
            "Compute the rest",
            lambda: self.controller.retry(WholeSpectrum()),
            "link",
            "Some rules need all the singular values. On a large corpus that takes many minutes.",
        )
        spectrum = Card(
            "Singular values",
            self.spectrum,
            tip="Each says how much its dimension holds. A knee is a dip in the curvature; "
            "only the deepest are marked. Click to choose k.",
        )
        self.share_card = Card(
            "Share kept", self.share, tip="Of the matrix's sum of squares. Click to choose k."
        )
        self.scores_card = Card(
            "Telling the labels apart",
            self.scores,
            tip="How well the nearest class centroid finds the labels of documents that were left "
            "out of the fit. Click to choose k.",
        )
        self.purposes_card = Card("Which k for what", self.purposes, tip="Click one to take its k.")
        rules = Card("R's rules", self.rules, self.compute, tip="Click a rule to take its k.")
        curves = split("k-curves", {self.scores_card: 1, self.share_card: 1})
        figures = split("k-figures", {spectrum: 3, curves: 2}, vertical=True)
        tables = {self.purposes_card: 27, rules: 33, Card("Each k", self.values): 40}
        panes = {figures: 58, split("k-tables", tables, vertical=True): 42}
        return column(self.summary, split("k-panes", panes))

    def show_state(self, state: State) -> None:
        space, fit = state.space, state.study.full_space
        assert space is not None
        whole, scores = self._whole_spectrum(state), self._show_scores(state)
        if self.is_new("purposes", fit, scores):
            self.purposes.show_table(purposes := purpose_choices(fit, scores))
            self.purposes_card.setVisible(not purposes.empty)
        if self.is_new("rules", fit, whole):
            self._rules = rule_choices(fit, whole)
            self.rules.show_table(self._rules)
            self.values.show_table(each_k(fit))
            self._draw(fit)
        if not self.is_new("k", space, whole):
            return
        for figure in (self.spectrum, self.share, self.scores):
            lp.plot.move_k(figure.ax, space.k)
            figure.draw_idle()  # type: ignore[no-untyped-call]
        if space.norm is None:
            self.summary.setText(
                f"k = {space.k} of the {fit.k} dimensions that this space came with."
            )
            self.share_card.say("The matrix behind this space is not known.")
            return
        self.summary.setText(
            f"k = {space.k} keeps {space.share_kept()[space.k]:.1%} of the matrix, with a "
            f"Frobenius error of {space.frobenius_error()[space.k]:.4g}."
        )
        self.share_card.show_content()

    def _draw(self, fit: lp.LSASpace) -> None:
        marks, most = self._rules["k"].dropna().to_dict(), values_shown(fit)

        def in_use() -> lp.LSASpace:
            """A change of theme paints again, at whatever k is then in use."""
            return fit.truncate(min((self.state.space or fit).k, fit.k))

        self.spectrum.numbers = self.share.numbers = self.values.table()
        self.spectrum.plot(lambda ax: lp.plot.spectrum(in_use(), ax, most=most, marks=marks))
        if fit.norm is not None:
            self.share.plot(lambda ax: lp.plot.share_kept(in_use(), ax, most=most))

    def _show_scores(self, state: State) -> pd.DataFrame | None:
        self.scores_card.setVisible(has_labels := lack_of_labels(state) is None)
        scores = self.result(ScoreByK(), self.scores_card) if has_labels else None
        if self.is_new("scores", scores) and scores is not None:
            self.scores.numbers = scores
            self.scores.plot(
                lambda ax: lp.plot.score_curve(
                    scores, ax, measure=SCORE, k=(self.state.space or state.study.space).k
                )
            )
        return scores

    def obstacle(self, state: State) -> str | None:
        if state.space is not None and state.space.docs.empty:
            return "Ready-made word vectors come without singular values. Set k at the top right."
        return None

    def _whole_spectrum(self, state: State) -> Any:
        count = value_count(state.study.full_space)
        can_grow = state.weighted is not None and len(state.study.full_space.spectrum) < count
        outcome = self.controller.known_outcome(WholeSpectrum())
        if can_grow and count <= _COMPUTED_UNASKED:
            outcome = self.controller.outcome(WholeSpectrum())
        self.compute.setVisible(can_grow and (outcome is None or outcome.problem is not None))
        if (
            outcome is not None
            and self.is_new("problem", outcome, outcome.problem)
            and outcome.problem
        ):
            self.controller.failed.emit(outcome.problem)
        return outcome.result if outcome else None

    def _take(self, k: Any) -> None:
        if pd.notna(k):
            self.controller.change(k=int(k))
