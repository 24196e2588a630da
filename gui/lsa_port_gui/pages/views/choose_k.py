"""The singular values, and the rules for choosing k."""

from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from PySide6.QtWidgets import QLayout, QWidget

import lsa_port as lp
from lsa_port_gui.model.dimensions import (
    SCORE,
    ScoreByK,
    WholeSpectrum,
    purpose_choices,
    rule_choices,
    tabulate_each_k,
    value_count,
    values_shown,
)
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page, explain_missing_labels
from lsa_port_gui.widgets.basics import Card, button, column, label, split
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.tables import FrameView

# Up to this many singular values take a few seconds at most.
_COMPUTED_UNASKED = 2500


class KPage(Page):
    name = "k"
    title = "Choose k"
    tip = "How many dimensions to keep: the singular values, their knees, scores and R's rules."

    def build(self) -> QLayout:
        self.summary = label(wrap=True)
        panes = {self._build_figures(): 58, self._build_tables(): 42}
        return column(self.summary, split("k-panes", panes))

    def obstacle(self, state: State) -> str | None:
        if state.space is not None and state.space.docs.empty:
            return "Ready-made word vectors come without singular values. Set k at the top right."
        return None

    def show_state(self, state: State) -> None:
        space, fit = state.space, state.study.full_space
        assert space is not None
        whole = self._whole_spectrum(state)
        scores = self._show_scores(state)
        if self.is_new("purposes", fit, scores):
            purposes = purpose_choices(fit, scores)
            self.purposes.show_table(purposes)
            self.purposes_card.setVisible(not purposes.empty)
        if self.is_new("rules", fit, whole):
            rules = rule_choices(fit, whole)
            self.rules.show_table(rules)
            self.values.show_table(tabulate_each_k(fit))
            self._draw(fit, rules["k"].dropna().to_dict())
        if self.is_new("k", space, whole):
            self._show_k(space, fit)

    def _build_figures(self) -> QWidget:
        self.spectrum, self.share, self.scores = FigureView(), FigureView(), FigureView()
        for figure in (self.spectrum, self.share, self.scores):
            figure.pressed.connect(lambda x, _: self.controller.change(k=max(round(x), 1)))
        spectrum_card = Card(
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
        curves = split("k-curves", {self.scores_card: 1, self.share_card: 1})
        return split("k-figures", {spectrum_card: 3, curves: 2}, vertical=True)

    def _build_tables(self) -> QWidget:
        self.purposes, self.rules = FrameView(stretch=2), FrameView(stretch=2)
        for table in (self.purposes, self.rules):
            table.picked.connect(partial(self._take_k, table))
        self.values = FrameView(
            stretch=3,
            tips={"error": "Frobenius error: how far the matrix is from its reconstruction."},
        )
        self.values.picked.connect(lambda k: self.controller.change(k=int(k)))
        self.compute = button(
            "Compute the rest",
            lambda: self.controller.retry(WholeSpectrum()),
            "link",
            "Some rules need all the singular values. On a large corpus that takes many minutes.",
        )
        self.purposes_card = Card("Which k for what", self.purposes, tip="Click one to take its k.")
        rules_card = Card("R's rules", self.rules, self.compute, tip="Click a rule to take its k.")
        tables = {self.purposes_card: 27, rules_card: 33, Card("Each k", self.values): 40}
        return split("k-tables", tables, vertical=True)

    def _whole_spectrum(self, state: State) -> Any:
        """All the singular values, if the fit lacks some and they have been computed."""
        fit = state.study.full_space
        count = value_count(fit)
        can_grow = state.weighted is not None and len(fit.spectrum) < count
        outcome = self.controller.known_outcome(WholeSpectrum())
        if can_grow and count <= _COMPUTED_UNASKED:
            outcome = self.controller.outcome(WholeSpectrum())
        self.compute.setVisible(can_grow and (outcome is None or outcome.problem is not None))
        if outcome is None:
            return None
        if self.is_new("problem", outcome, outcome.problem) and outcome.problem:
            self.controller.report(outcome.problem)
        return outcome.result

    def _show_scores(self, state: State) -> pd.DataFrame | None:
        has_labels = explain_missing_labels(state) is None
        self.scores_card.setVisible(has_labels)
        scores = self.result(ScoreByK(), self.scores_card) if has_labels else None

        def paint(ax: Axes) -> None:
            # A change of theme paints again, at whatever k is then in use.
            k = (self.state.space or state.study.space).k
            lp.plot.score_curve(scores, ax, measure=SCORE, k=k)

        if self.is_new("scores", scores) and scores is not None:
            self.scores.plot(paint, scores)
        return scores

    def _draw(self, fit: lp.LSASpace, marks: dict[str, Any]) -> None:
        most = values_shown(fit)

        def in_use() -> lp.LSASpace:
            """A change of theme paints again, at whatever k is then in use."""
            return fit.truncate(min((self.state.space or fit).k, fit.k))

        values = self.values.table()
        self.spectrum.plot(
            lambda ax: lp.plot.spectrum(in_use(), ax, most=most, marks=marks), values
        )
        if fit.norm is not None:
            self.share.plot(lambda ax: lp.plot.share_kept(in_use(), ax, most=most), values)

    def _show_k(self, space: lp.LSASpace, fit: lp.LSASpace) -> None:
        k = space.k
        for figure in (self.spectrum, self.share, self.scores):
            lp.plot.move_k(figure.ax, k)
            figure.draw_idle()  # type: ignore[no-untyped-call]
        if space.norm is None:
            self.summary.setText(f"k = {k} of the {fit.k} dimensions that this space came with.")
            self.share_card.say("The matrix behind this space is not known.")
            return
        self.summary.setText(
            f"k = {k} keeps {space.share_kept()[k]:.1%} of the matrix, with a "
            f"Frobenius error of {space.frobenius_error()[k]:.4g}."
        )
        self.share_card.show_content()

    def _take_k(self, table: FrameView, name: str) -> None:
        k = table.table()["k"][name]
        if pd.notna(k):
            self.controller.change(k=int(k))
