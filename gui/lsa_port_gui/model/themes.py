"""The study's themes: finding and editing them, their map, and their groups and trends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis, Kinds, kinds_of
from lsa_port_gui.model.calls import LP, SPACE, STUDY, Call, Edit, Variable
from lsa_port_gui.model.captions import list_some
from lsa_port_gui.model.searching import Listing, documents_with
from lsa_port_gui.model.state import Rows, State

ALL_THEMES = "all themes"
TREE_UP_TO = 500
_QUOTES = 3
_MOST_EXPLAINED = 4
_THEMES: Call = Variable("themes", STUDY.themes())


@dataclass(frozen=True, eq=False)
class ThemeResults:
    """What the views show of ``themes``, in tables that take too long to make when they are shown.

    ``quotes`` has each theme's quoted documents, with their passages. Only long texts have
    ``rates``.
    """

    themes: lp.Themes
    table: pd.DataFrame
    assignments: pd.Series
    mentions: pd.DataFrame
    rates: pd.DataFrame | None
    words: dict[str, list[str]]
    quotes: dict[str, dict[str, str]]

    def table_of(self, rows: Rows | None) -> pd.DataFrame:
        """With the sizes, shares and rates among these rows."""
        if rows is None:
            return self.table
        return self.themes.table_of(list(rows.names)).loc[self.table.index]

    def members(self, names: Sequence[str], rows: Rows | None) -> pd.Index:
        """The documents that raise any of these themes, or that are "other" or "no answer"."""
        raises = self.mentions[self.mentions.columns.intersection(names)].any(axis=1)
        found = self.assignments.index[raises | self.assignments.isin(names)]
        return found if rows is None else found[rows.mask(found)]

    def listing(self, state: State, names: Sequence[str]) -> Listing:
        """These themes' documents, the quoted ones first. Long texts go by their rates."""
        if self.rates is not None and len(names) == 1 and names[0] in self.rates:
            rates = self.rates[names[0]][self.members(names, None)].rename("rate")
            scores = rates.sort_values(ascending=False, kind="stable")
        else:
            scores = pd.concat([self.themes.documents(name) for name in names])
        scores = state.narrow(scores[~scores.index.duplicated()])
        quotes = {
            document: quote
            for name in names
            for document, quote in self.quotes.get(name, {}).items()
            if document in scores
        }
        scores = pd.concat([scores[list(quotes)], scores.drop(list(quotes))])

        def note(document: str) -> str:
            return "quote" if document in quotes else ""

        passages = list(quotes.values())
        return Listing(state, scores.to_frame(), self.terms(names), note=note, passages=passages)

    def most_like(self, documents: pd.Index, words: Sequence[str]) -> str:
        """The theme that shares most with the words, and then the documents, of an earlier one."""

        def overlap(name: str) -> tuple[int, int]:
            shared = set(self.terms([name])) & set(words) if self.has_words else ()
            return len(shared), len(self.members([name], None).intersection(documents))

        return max(self.table.index, key=overlap)

    def reasons(self, state: State, document: str, first: Sequence[str]) -> tuple[str, list[str]]:
        """A note on a document's themes and the words that raise each; and those words."""
        main = self.assignments[document]
        if state.corpus is None or main not in self.words or not self.themes.are_words:
            return f"Theme: {main}", self.terms([main])
        found = self.themes.passages(where=[document])
        raised = sorted(found["theme"].value_counts().index, key=lambda name: name not in first)
        words: dict[str, list[str]] = {name: [] for name in raised}
        for name, held in zip(found["theme"], found["words"], strict=True):
            words[name] += [word for word in held.split(", ") if word and word not in words[name]]
        parts = [f"“{name}” by {list_some(own, 3)}" for name, own in words.items()]
        note = "; ".join(parts[:_MOST_EXPLAINED])
        if len(parts) > _MOST_EXPLAINED:
            note += f"; and {len(parts) - _MOST_EXPLAINED} more"
        return f"Raises {note}.", [word for own in words.values() for word in own]

    @property
    def has_words(self) -> bool:
        """Whether a theme's words can be edited. Those of k-means only describe it."""
        return self.themes.method != "kmeans"

    def best_first(self, state: State, names: Sequence[str], terms: Sequence[str]) -> pd.Series:
        """The fits of some documents: first those with most of the terms, then the best fits."""
        fits = self.themes.fit[list(names)].sort_values(ascending=False, kind="stable")
        term_counts = Counter(name for term in terms for name in documents_with(state, term))
        return fits[sorted(fits.index, key=lambda name: -term_counts[name])]

    def terms(self, names: Sequence[str]) -> list[str]:
        return [word for name in names for word in self.words.get(name, ())]

    def describe(self, state: State) -> str:
        """How the themes were found, and what the figures beside them count."""
        if not self.has_words:
            return self.agreement(state)
        where = "sentences" if self.themes.found_in == "sentences" else "whole texts"
        if not self.themes.are_words:
            return "From an older file: each text has one theme, until you edit the words of any."
        if self.rates is not None:
            return f"Found in {where}. A bar is the share of all sentences that raise a theme."
        if (self.mentions.sum(axis=1) > 1).any():
            return f"Found in {where}. A text can raise several."
        return f"Found in {where}."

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
    themes_in: str

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("steps", "space") if self.in_space else ("steps", "counts")

    def call(self, state: State) -> Call:
        return _THEMES

    def present(self, answer: lp.Themes, state: State, progress: lp.Progress) -> ThemeResults:
        quotes: dict[str, dict[str, str]] = {}
        if state.corpus is not None:
            for row in answer.quotes(_QUOTES).itertuples():
                quotes.setdefault(row.theme, {}).setdefault(row.document, row.quote)
        table = answer.table
        rates = None
        if "rate" in table:
            table, rates = table.sort_values("rate", ascending=False, kind="stable"), answer.rates
        return ThemeResults(
            answer, table, answer.assignments, answer.mentions, rates, answer.words, quotes
        )

    def printouts(self, answer: Call, state: State) -> list[Call]:
        return [answer, answer.words]

    def columns(self, result: ThemeResults) -> list[pd.Series]:
        raised = result.mentions if result.rates is None else result.rates
        return [result.assignments, result.themes.fit, *(column for _, column in raised.items())]


@dataclass(frozen=True)
class ThemeColumn(Analysis):
    """Only each document's themes, which are quick to give again after every new label."""

    title = FindThemes.title
    themes: FindThemes

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.themes.needs

    def call(self, state: State) -> Call:
        return _THEMES

    def present(self, answer: lp.Themes, state: State, progress: lp.Progress) -> list[pd.Series]:
        """The main theme and, if any document raises several, a tuple of them all."""
        mentions = answer.mentions
        if not (mentions.sum(axis=1) > 1).any():
            return [answer.assignments]
        names = mentions.columns.to_numpy()
        raised = [tuple(names[row]) or None for row in mentions.to_numpy()]
        return [answer.assignments, pd.Series(raised, mentions.index, object, ALL_THEMES)]

    def columns(self, result: list[pd.Series]) -> list[pd.Series]:
        return result


@dataclass(frozen=True)
class ThemeSentences(Analysis):
    title = "Finding the sentences"
    themes: FindThemes
    name: str

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return *self.themes.needs, "rows"

    def call(self, state: State) -> Call:
        return _THEMES.passages(self.name, where=state.where)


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
        return *self.themes.needs, "rows", "unit"

    def run(self, state: State, progress: lp.Progress) -> Any:
        try:
            return super().run(state, progress)
        except lp.AmbiguousDatesError as question:
            return question


@dataclass(frozen=True)
class CompareGroups(_ColumnAnalysis):
    title = "Comparing groups"

    def call(self, state: State) -> Call:
        return Variable("groups", _THEMES.by(self.column, where=state.where))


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
            trends = _THEMES.over(self.column, where=state.where, period=self.period)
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
    return FindThemes(state.study.theme_method == "kmeans", state.settings.themes_in)


def rows_with_themes(state: State, found: ThemeResults, names: Sequence[str]) -> Rows | None:
    """The rows in use that raise any of these themes, or all rows in use if none does."""
    members = found.members(names, state.rows)
    if members.empty:
        return state.rows
    description = f"has the theme {' or '.join(f'“{name}”' for name in names)}"
    if state.rows is not None:
        description = f"{state.rows.description}; {description}"
    return Rows.of(members, description)


def describe_testing(found: lp.Groups | lp.Trends) -> str:
    """What the units are and, before that, whether they or the periods are too few for a test."""
    too_few = [each for each in found.records if each.kind in ("few_units", "few_periods")]
    return " ".join(map(str, [*too_few, found.units]))


def groups_by(state: State, column: str) -> CompareGroups:
    return CompareGroups(themes_of(state), kinds_of(state), column)


def trends_over(state: State, column: str) -> FollowOverTime:
    choice = state.choices.themes
    terms = tuple(term.strip() for term in choice.terms.split(",") if term.strip())
    return FollowOverTime(themes_of(state), kinds_of(state), column, choice.period, terms)


def find_anew(count: int | None, method: str) -> Edit:
    """Without a ``count``, as many as hold."""
    return Edit(lambda study: study.themes(count or "auto", method).study)


def find_in(where: str) -> Edit:
    return Edit(lambda study: study.replace(themes_in=where).themes("auto").study)


def add_words(theme: str, words: Sequence[str]) -> Edit:
    return Edit(lambda study: study.themes().edit(theme, add=list(words)).study)


def remove_word(theme: str, word: str) -> Edit:
    return Edit(lambda study: study.themes().edit(theme, remove=[word]).study)


def drop(themes: Sequence[str]) -> Edit:
    return Edit(lambda study: study.themes().drop(*themes).study)


def rename(theme: str, name: str | None) -> Edit:
    return Edit(lambda study: study.themes().rename({theme: name}).study)


def merge(themes: Sequence[str]) -> Edit:
    return Edit(lambda study: study.themes().merge(*themes).study)


def split(theme: str, count: int) -> Edit:
    return Edit(lambda study: study.themes().split(theme, count).study)
