"""Themes by the groups of a column, and over time."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.code import Code, call
from lsa_port_gui.model.columns import Kinds, kinds_of
from lsa_port_gui.model.state import State
from lsa_port_gui.model.themes import FindThemes, find_themes, themes_of


@dataclass(frozen=True)
class _OfThemes(Analysis):
    """It gives the question to ask, in place of a result, if the dates can be read in two ways."""

    themes: FindThemes
    kinds: Kinds
    column: str

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return *self.themes.needs, "rows"

    def run(self, state: State, progress: lp.Progress) -> Any:
        of = find_themes(state.study, progress).assignments
        of = of if state.rows is None else of[state.rows.mask(of.index)]
        try:
            # What is left out is among the result's notes.
            with lp.collected_warnings():
                return self._compare(state.study, of, progress)
        except lp.AmbiguousDatesError as question:
            return question

    def _compare(self, study: lp.Study, of: pd.Series, progress: lp.Progress) -> Any:
        raise NotImplementedError

    def _of(self, state: State) -> Code:
        return Code("study.themes().assignments" + "[rows]" * (state.rows is not None))


@dataclass(frozen=True)
class CompareGroups(_OfThemes):
    title = "Comparing groups"

    def _compare(self, study: lp.Study, of: pd.Series, progress: lp.Progress) -> Any:
        return study.by(self.column, of, progress=progress)

    def code(self, state: State) -> list[str]:
        return [f"groups = {call('study.by', self.column, self._of(state))}", "print(groups)"]


@dataclass(frozen=True)
class FollowOverTime(_OfThemes):
    """With ``terms``, it follows those in place of the themes."""

    title = "Following over time"
    period: str | None
    terms: tuple[str, ...]

    def _compare(self, study: lp.Study, of: pd.Series, progress: lp.Progress) -> Any:
        if not self.terms:
            return study.over(self.column, of, period=self.period, progress=progress)
        study = study if len(of) == len(study.docs) else study.subset(list(of.index))
        return study.over(self.column, terms=self.terms, period=self.period, progress=progress)

    def code(self, state: State) -> list[str]:
        what: dict[str, Any] = {"terms": self.terms} if self.terms else {"of": self._of(state)}
        found = call("study.over", self.column, **what, period=self.period)
        if self.terms and state.rows is not None:
            found = found.replace("study", "study.subset(rows)", 1)
        return [f"trends = {found}", "print(trends)"]


def groups_by(state: State, column: str) -> CompareGroups:
    return CompareGroups(themes_of(state), kinds_of(state), column)


def trends_over(state: State, column: str) -> FollowOverTime:
    choice = state.choices.themes
    terms = tuple(filter(None, map(str.strip, choice.terms.split(","))))
    return FollowOverTime(themes_of(state), kinds_of(state), column, choice.period, terms)
