"""The study's themes: finding and editing them, their map, and their groups and trends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis, Kinds, kinds_of
from lsa_port_gui.model.calls import LP, SPACE, STUDY, Call, Edit, Variable
from lsa_port_gui.model.searching import documents_with
from lsa_port_gui.model.state import Rows, State

OTHER = "other"
TREE_UP_TO = 500
_QUOTES = 3
_THEMES: Call = Variable("themes", STUDY.themes())


@dataclass(frozen=True, eq=False)
class ThemeResults:
    """What the views show of ``themes``. ``quotes`` has each theme's quoted documents."""

    themes: lp.Themes
    table: pd.DataFrame
    assignments: pd.Series
    quotes: dict[str, list[str]]

    def table_of(self, rows: Rows | None) -> pd.DataFrame:
        """With the sizes and shares among these rows."""
        if rows is None:
            return self.table
        counts = self.assignments[rows.mask(self.assignments.index)].value_counts()
        sizes = counts[list(self.table.index)].to_numpy()
        return self.table.assign(size=sizes, share=sizes / max(sizes.sum(), 1))

    def documents(self, names: Sequence[str], rows: Rows | None) -> tuple[pd.Series, list[str]]:
        """The fits of these themes' documents, the quoted ones first; and those quoted."""
        fits = pd.concat([self.themes.documents(name) for name in names])
        if rows is not None:
            fits = fits[rows.mask(fits.index)]
        quoted = [doc for name in names for doc in self.quotes.get(name, ()) if doc in fits]
        return pd.concat([fits[quoted], fits.drop(quoted)]), quoted

    def best_first(self, state: State, names: Sequence[str], terms: Sequence[str]) -> pd.Series:
        """The fits of some documents: first those with most of the terms, then the best fits."""
        fits = self.themes.fit[list(names)].sort_values(ascending=False, kind="stable")
        term_counts = Counter(name for term in terms for name in documents_with(state, term))
        return fits[sorted(fits.index, key=lambda name: -term_counts[name])]

    def terms(self, names: Sequence[str], top: int = 5) -> list[str]:
        return [
            term for name in names if name != OTHER for term in self.themes.terms(name, top).index
        ]

    def agreement(self, state: State) -> str:
        """A note on how well the themes match the labels, if there are any."""
        if len(state.classes) < 2 or state.labels is None:
            return ""
        groups = self.assignments.cat.codes.to_numpy() + 1
        note = f"Against the labels: purity {lp.purity(state.labels, groups):.2f}"
        if state.is_multi_label:
            return note
        return f"{note}, NMI {lp.nmi(state.labels, groups):.2f}"


@dataclass(frozen=True)
class FindThemes(Analysis):
    """Use `themes_of`. Only themes that are found ``in_space`` change with k."""

    title = "Finding themes"
    adds_columns = True
    in_space: bool

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("steps", "space") if self.in_space else ("steps", "counts")

    def call(self, state: State) -> Call:
        return _THEMES

    def present(self, answer: lp.Themes, state: State, progress: lp.Progress) -> ThemeResults:
        quotes = {}
        if state.corpus is not None:
            quotes = answer.quotes(_QUOTES).groupby("theme")["document"].agg(list).to_dict()
        return ThemeResults(answer, answer.table, answer.assignments, quotes)

    def columns(self, result: ThemeResults) -> list[pd.Series]:
        return [result.assignments, result.themes.fit]


@dataclass(frozen=True)
class ThemeColumn(Analysis):
    """Only each document's theme, which is quick to give again after every new label."""

    title = FindThemes.title
    themes: FindThemes

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.themes.needs

    def call(self, state: State) -> Call:
        return _THEMES.assignments

    def columns(self, result: pd.Series) -> list[pd.Series]:
        return [result]


@dataclass(frozen=True)
class LayOut(Analysis):
    """A layout is slow, so the one for another ``k`` stays until the user asks for a new one."""

    title = "Laying out the map"
    needs = ("basis", "is_fixed")
    k: int

    def call(self, state: State) -> Call:
        study = STUDY if state.study.space.k == self.k else STUDY.replace(k=self.k)
        return study.layout()


@dataclass(frozen=True)
class _ColumnAnalysis(Analysis):
    """The themes against a ``column``. What is left out is among the notes of the result.

    If the column's dates can be read in two ways, the result is the question to ask the user.
    """

    is_quiet = True
    themes: FindThemes
    kinds: Kinds
    column: str

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return *self.themes.needs, "rows"

    def run(self, state: State, progress: lp.Progress) -> Any:
        try:
            return super().run(state, progress)
        except lp.AmbiguousDatesError as question:
            return question


@dataclass(frozen=True)
class CompareGroups(_ColumnAnalysis):
    title = "Comparing groups"

    def call(self, state: State) -> Call:
        return Variable("groups", STUDY.by(self.column, _assignments(state)))


@dataclass(frozen=True)
class FollowOverTime(_ColumnAnalysis):
    """With ``terms``, it follows those in place of the themes."""

    title = "Following over time"
    period: str | None
    terms: tuple[str, ...]

    def call(self, state: State) -> Call:
        if self.terms:
            study = STUDY if state.where is None else STUDY.subset(state.where)
            trends = study.over(self.column, terms=self.terms, period=self.period)
        else:
            trends = STUDY.over(self.column, _assignments(state), period=self.period)
        return Variable("trends", trends)


@dataclass(frozen=True)
class WcssCurve(Analysis):
    title = "Trying numbers of clusters"

    def call(self, state: State) -> Call:
        return Variable("wcss", LP.kmeans_curve(SPACE))


@dataclass(frozen=True)
class Tree(Analysis):
    title = "Building the tree"

    def call(self, state: State) -> Call:
        return Variable("tree", LP.hierarchical(SPACE))


def themes_of(state: State) -> FindThemes:
    return FindThemes(in_space=state.study.theme_method == "kmeans")


def groups_by(state: State, column: str) -> CompareGroups:
    return CompareGroups(themes_of(state), kinds_of(state), column)


def trends_over(state: State, column: str) -> FollowOverTime:
    choice = state.choices.themes
    terms = tuple(term.strip() for term in choice.terms.split(",") if term.strip())
    return FollowOverTime(themes_of(state), kinds_of(state), column, choice.period, terms)


def find_anew(count: int | None, method: str) -> Edit:
    return Edit(lambda study: study.themes(count, method).study)


def rename(theme: str, name: str | None) -> Edit:
    return Edit(lambda study: study.themes().rename({theme: name}).study)


def merge(themes: Sequence[str]) -> Edit:
    return Edit(lambda study: study.themes().merge(*themes).study)


def split(theme: str, count: int) -> Edit:
    return Edit(lambda study: study.themes().split(theme, count).study)


def _assignments(state: State) -> Call:
    """The theme of each document that the filter keeps."""
    return _THEMES.assignments if state.where is None else _THEMES.assignments[state.where]
