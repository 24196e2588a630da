"""The singular values, and the rules for choosing k."""

from typing import Any

import pandas as pd
from PySide6.QtWidgets import QLayout

import lsa_port as lp
from lsa_port_gui.model.analyses import WholeSpectrum
from lsa_port_gui.model.rules import each_k, rule_choices
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.widgets.basics import button, column, label, split
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.frame_view import FrameView

# Up to this many singular values take a few seconds at most.
_COMPUTED_UNASKED = 2500


class KPage(Page):
    name, title = "k", "Choose k"
    tip = "How many dimensions to keep: the singular values, their knee, and R's rules."

    def build(self) -> QLayout:
        self.summary = label(wrap=True)
        self.spectrum, self.share = FigureView(), FigureView()
        self.rules, self.values = (
            FrameView(stretch=2),
            FrameView(
                tips={"error": "Frobenius error: how far the matrix is from its reconstruction."}
            ),
        )
        for figure in (self.spectrum, self.share):
            figure.pressed.connect(lambda x, _: self.controller.change(k=max(round(x), 1)))
        self.rules.picked.connect(self._follow_rule)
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
            tip="Each says how much its dimension holds. A knee is a dip in the curvature, where "
            "the values stop falling steeply. Click to choose k.",
        )
        self.share_card = Card(
            "Share kept", self.share, tip="Of the matrix's sum of squares. Click to choose k."
        )
        rules = Card("R's rules", self.rules, self.compute, tip="Click a rule to take its k.")
        lower = split("k-lower", {self.share_card: 30, rules: 40, Card("Each k", self.values): 30})
        return column(self.summary, split("k", {spectrum: 3, lower: 2}, vertical=True))

    def show_state(self, state: State) -> None:
        space, fit = state.space, state.study.full_space
        assert space is not None
        whole = self._whole_spectrum(state)
        if self.is_new("tables", fit, whole):
            self._rules = rule_choices(fit, whole)
            self.rules.show_table(self._rules)
            self.values.show_table(each_k(fit))
        if self.is_new("figures", fit, whole):
            self._draw(fit)
        if not self.is_new("k", space, whole):
            return
        for figure in (self.spectrum, self.share):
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
            f"Frobenius error of {space.frobenius_error()[space.k]:.4g}. A knee suits a map; "
            "search on a large corpus does best with 50 to 300."
        )
        self.share_card.show_content()

    def _draw(self, fit: lp.LSASpace) -> None:
        marks = {name: k for name, k in self._rules["k"].dropna().items() if name != "Knee"}
        most = max(fit.k, min(len(fit.spectrum), 30))

        def in_use() -> lp.LSASpace:
            """A change of theme paints again, at whatever k is then in use."""
            return fit.truncate(min((self.state.space or fit).k, fit.k))

        self.spectrum.plot(lambda ax: lp.plot.spectrum(in_use(), ax, most=most, marks=marks))
        if fit.norm is not None:
            self.share.plot(lambda ax: lp.plot.share_kept(in_use(), ax, most=most))

    def obstacle(self, state: State) -> str | None:
        if state.space is not None and state.space.docs.empty:
            return "Ready-made word vectors come without singular values. Set k at the top right."
        return None

    def _whole_spectrum(self, state: State) -> Any:
        count = min(len(state.study.full_space.terms), len(state.study.full_space.docs))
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

    def _follow_rule(self, name: str) -> None:
        if pd.notna(k := self._rules.loc[name, "k"]):
            self.controller.change(k=int(k))
