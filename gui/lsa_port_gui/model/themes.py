"""The study's themes and its map, and the edits that a user makes to the themes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.code import call
from lsa_port_gui.model.edits import Edit
from lsa_port_gui.model.state import State

QUOTES = 3


@dataclass(frozen=True, eq=False)
class Found:
    """What the views show of ``themes``. ``quotes`` has each theme's quoted documents."""

    themes: lp.Themes
    table: pd.DataFrame
    assignments: pd.Series
    quotes: dict[str, list[str]]


@dataclass(frozen=True)
class FindThemes(Analysis):
    """Use `themes_of`. Only themes that are found ``in_space`` change with k."""

    title = "Finding themes"
    adds_columns = True
    in_space: bool

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return "steps", "space" if self.in_space else "counts"

    def run(self, state: State, progress: lp.Progress) -> Found:
        themes = state.study.themes(progress=progress)
        quotes = {}
        if state.corpus is not None:
            quotes = themes.quotes(QUOTES).groupby("theme")["document"].agg(list).to_dict()
        return Found(themes, themes.table, themes.assignments, quotes)

    def code(self, state: State) -> list[str]:
        return ["themes = study.themes()", "print(themes)"]

    def columns(self, result: Found) -> list[pd.Series]:
        return [result.assignments, result.themes.fit]


@dataclass(frozen=True)
class LayOut(Analysis):
    title = "Laying out the map"

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        return state.study.layout(progress=progress)


def themes_of(state: State) -> FindThemes:
    return FindThemes(state.study.theme_method == "kmeans")


def find_anew(count: int | None, method: str) -> Edit:
    def apply(study: lp.Study, progress: lp.Progress) -> lp.Study:
        return study.themes(count, method, progress=progress).study

    return Edit(apply, f"{call('study.themes', count, method)}.study")


def rename(theme: str, name: str | None) -> Edit:
    return _edit("rename", {theme: name})


def merge(themes: Sequence[str]) -> Edit:
    return _edit("merge", *themes)


def split(theme: str, count: int) -> Edit:
    return _edit("split", theme, count)


def _edit(method: str, *arguments: Any) -> Edit:
    def apply(study: lp.Study, progress: lp.Progress) -> lp.Study:
        watched = {"progress": progress} if method == "split" else {}
        return getattr(study.themes(progress=progress), method)(*arguments, **watched).study

    return Edit(apply, f"{call(f'study.themes().{method}', *arguments)}.study")
