"""The study's themes and its map, and the edits that a user makes to the themes."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis, Kinds, kinds_of
from lsa_port_gui.model.calls import Code, Edit, call
from lsa_port_gui.model.state import Rows, State

QUOTES = 3
OTHER = "other"
_FINDING = threading.Lock()


def find_themes(study: lp.Study, progress: lp.Progress) -> lp.Themes:
    """Several views ask at once. The first finds them, and the study then has them for the rest."""
    while not _FINDING.acquire(timeout=0.05):
        progress(FindThemes.title, 0)
    try:
        return study.themes(progress=progress)
    finally:
        _FINDING.release()


@dataclass(frozen=True, eq=False)
class Found:
    """What the views show of ``themes``. ``quotes`` has each theme's quoted documents."""

    themes: lp.Themes
    table: pd.DataFrame
    assignments: pd.Series
    quotes: dict[str, list[str]]

    def table_of(self, rows: Rows | None) -> pd.DataFrame:
        """With the sizes and shares among these rows."""
        if rows is None:
            return self.table
        sizes = self.assignments[rows.mask(self.assignments.index)].value_counts()
        sizes = sizes[list(self.table.index)].to_numpy()
        return self.table.assign(size=sizes, share=sizes / max(sizes.sum(), 1))

    def documents(self, names: Sequence[str], rows: Rows | None) -> tuple[pd.Series, list[str]]:
        """The fits of these themes' documents, the quoted ones first; and those quoted."""
        fits = pd.concat(map(self.themes.documents, names))
        fits = fits if rows is None else fits[rows.mask(fits.index)]
        quoted = [doc for name in names for doc in self.quotes.get(name, ()) if doc in fits]
        return pd.concat([fits[quoted], fits.drop(quoted)]), quoted

    def terms(self, names: Sequence[str], top: int = 5) -> list[str]:
        return [
            term for name in names if name != OTHER for term in self.themes.terms(name, top).index
        ]

    def agreement(self, state: State) -> str:
        if len(state.classes) < 2 or state.labels is None:
            return ""
        groups = self.assignments.cat.codes.to_numpy() + 1
        nmi = "" if state.is_multi_label else f", NMI {lp.nmi(state.labels, groups):.2f}"
        return f"Against the labels: purity {lp.purity(state.labels, groups):.2f}{nmi}"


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
        themes = find_themes(state.study, progress)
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
    """A layout is slow, so the one for another ``k`` stays until the user asks for a new one."""

    title = "Laying out the map"
    needs = ("weighted", "map_step")
    k: int

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        study = state.study if state.study.space.k == self.k else state.study.replace(k=self.k)
        # A map can do without themes.
        with suppress(lp.LsaError):
            find_themes(study, progress)
        return study.layout(progress=progress)


def themes_of(state: State) -> FindThemes:
    return FindThemes(state.study.theme_method == "kmeans")


def find_anew(count: int | None, method: str) -> Edit:
    def apply(study: lp.Study, progress: lp.Progress) -> lp.Study:
        return study.themes(count, method, progress=progress).study

    return Edit(apply, f"study.themes({count!r}, {method!r}).study")


def rename(theme: str, name: str | None) -> Edit:
    return _edit("rename", {theme: name})


def merge(themes: Sequence[str]) -> Edit:
    return _edit("merge", *themes)


def split(theme: str, count: int) -> Edit:
    return _edit("split", theme, count)


def _edit(method: str, *arguments: Any) -> Edit:
    def apply(study: lp.Study, progress: lp.Progress) -> lp.Study:
        watched = {"progress": progress} if method == "split" else {}
        return getattr(find_themes(study, progress), method)(*arguments, **watched).study

    code = f"study.themes().{method}({', '.join(map(repr, arguments))}).study"
    return Edit(apply, code, keeps_map=method == "rename")


# GATHERED from model.groups: Themes by the groups of a column, and over time.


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


# GATHERED from model.clustering: Aids for choosing the number of k-means clusters.


TREE_UP_TO = 500


@dataclass(frozen=True)
class WcssCurve(Analysis):
    title = "Trying numbers of clusters"

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        assert state.space is not None
        return lp.kmeans_curve(state.space, progress=progress)

    def code(self, state: State) -> list[str]:
        return ["wcss = lp.kmeans_curve(space)", "print(wcss)"]


@dataclass(frozen=True)
class Tree(Analysis):
    title = "Building the tree"

    def run(self, state: State, progress: lp.Progress) -> Any:
        assert state.space is not None
        return lp.hierarchical(state.space, progress=progress)

    def code(self, state: State) -> list[str]:
        return ["tree = lp.hierarchical(space)", "print(tree)"]
