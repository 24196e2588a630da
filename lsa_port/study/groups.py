"""`Groups`: how themes and terms differ between the groups of a column."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, counted
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress
from lsa_port.matrix import TextMatrix
from lsa_port.study import grouping, statistics
from lsa_port.study.grouping import (
    MOST_FINDINGS,
    Crossing,
    Members,
    cross,
    groups_of,
    left_out_notes,
    number,
    percent,
    quoted,
    shown_shares,
)
from lsa_port.table.columns import Column
from lsa_port.table.periods import without_outlying_dates

_TERMS_IN_A_SENTENCE = 5


@dataclass(frozen=True, repr=False, eq=False, init=False)
class Groups(Crossing):
    """What `Study.by` found. Its tables have a row for each theme and a column for each group.

    Attributes
    ----------
    column, kind
        The heading of the column, and "category", "rating", "number" or "date".
    sizes : pandas.Series
        The documents in each group.
    counts, shares : pandas.DataFrame
        The documents of a group that are in a theme, and their share of the group.
    low, high : pandas.DataFrame
        The 95% interval of each share.
    marks, p : pandas.DataFrame
        1 where a share is higher than in the other groups beyond chance, -1 where lower, else 0;
        and the corrected p.
    means : pandas.DataFrame or None
        For a number or a rating of over two steps, by theme: ``documents``, ``mean``, ``low``,
        ``high``, ``mean_elsewhere``, ``p`` and ``mark``.
    terms : pandas.DataFrame
        Those that set each group apart, best first: ``group``, ``term``, ``documents``, ``share``,
        ``share_elsewhere`` and ``p``.
    findings, notes : tuple of str
        Sentences on what differs, and on what was left out, pooled or scored.
    method : str
        How it was tested, for a report.

    Examples
    --------
    >>> groups = lp.Study(lp.example("reviews")).by("stars", of="topic")
    >>> int(groups.counts.loc["food"].sum())
    40
    """

    kind: str
    means: pd.DataFrame | None
    terms: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        """A row for each theme in each group, to export. Without themes, this is `terms`."""
        return self._cells("group") if len(self.counts) else self.terms.copy()

    def documents(self, group: Any = None, theme: Any = None) -> pd.Index:
        """The documents behind a number, for `Study.subset` or the ``where`` of a search.

        Parameters
        ----------
        group, theme
            Their names. ``None`` is any.

        Returns
        -------
        pandas.Index
            Their names, in the order of the corpus.
        """
        return self._documents(None if group is None else self._groups.find(group, "group"), theme)

    def _title(self) -> str:
        sizes = f"{counted(len(self.sizes), 'group')}, {counted(self._total, 'document')}"
        return f"Groups by {str(self.column)!r}: {sizes}"

    def __repr__(self) -> str:
        table = [shown_shares(self).to_string(max_rows=40, max_cols=12)] if len(self.counts) else []
        return "\n".join([self._title(), *table, *self.findings, *self.notes])

    def _repr_html_(self) -> str:
        shares = shown_shares(self)
        return html_view(self._title(), shares, self.means, *self.findings, *self.notes)


def compare_groups(
    column: Column,
    themes: Members,
    docs: pd.Index,
    counts: TextMatrix,
    most: int,
    top: int,
    progress: Progress,
) -> Groups:
    usable, strays = without_outlying_dates(column) if column.kind == "date" else (column, [])
    groups, pooled = groups_of(usable, most)
    terms = grouping.telling_terms(counts, groups, top, progress)
    without_theme = int((groups.is_known & ~themes.is_known).sum())
    counted_groups = groups.among(themes.is_known)
    if not counted_groups.is_known.any():
        raise LsaError(f"No document has both a {themes.names.name} and a {column.name!r}.")
    counted_groups = counted_groups.take(np.flatnonzero(counted_groups.sizes))
    counted_groups = counted_groups._replace(names=counted_groups.names.rename(column.name))
    fields = cross(column.name, themes, counted_groups, docs)
    means = _means(column, fields["_themes"]) if len(themes.names) else None
    notes = left_out_notes(column, without_theme, str(themes.names.name)) + strays
    notes += [f"The {pooled:,} smallest groups count as one."] * bool(pooled)
    if column.values.dtype == object:
        notes.append("A document with several answers counts in each of its groups.")
    notes += _scoring(column) if means is not None else []
    result = Groups._of(**fields, kind=column.kind, means=means, terms=terms, notes=tuple(notes))
    findings = [*_mean_findings(result), *_share_findings(result), *_term_findings(result)]
    return result._with(findings=tuple(findings), method=_method(result, column))


def _means(column: Column, themes: Members) -> pd.DataFrame | None:
    # The mean of two answers only repeats their shares, in a form that is harder to read.
    if column.kind not in ("number", "rating") or len(column.scores) == 2:
        return None
    at = np.flatnonzero(themes.is_known)
    means = statistics.compare_means(themes.matrix[:, at], column.numbers.to_numpy()[at])
    marks = statistics.marks_of(means.p, means.mean - means.mean_elsewhere)
    return pd.DataFrame(means._asdict() | {"mark": marks}, themes.names)


def _mean_findings(groups: Groups) -> list[str]:
    if groups.means is None:
        return []
    marked = groups.means[groups.means["mark"] != 0].sort_values("p", kind="stable")
    return [
        f"The mean of {quoted(groups.column)} is {'higher' if row.mark > 0 else 'lower'} in "
        f"{quoted(row.Index)}: {number(row.mean)} (95% interval {number(row.low)} to "
        f"{number(row.high)}), against {number(row.mean_elsewhere)} elsewhere."
        for row in marked.head(MOST_FINDINGS // 2).itertuples()
    ] or [f"No mean of {quoted(groups.column)} differs from the rest beyond chance."]


def _share_findings(groups: Groups) -> list[str]:
    if not len(groups.counts):
        return []
    return [
        f"{quoted(row.theme)} is {'more' if row.mark > 0 else 'less'} common where "
        f"{quoted(groups.column)} is {quoted(row.group)}: {percent(row.share)} of "
        f"{counted(row.of, 'document')}, against {percent(row.share_elsewhere)} elsewhere."
        for row in groups._strongest().head(MOST_FINDINGS).itertuples()
    ] or [f"No share differs by {quoted(groups.column)} beyond chance."]


def _term_findings(groups: Groups) -> list[str]:
    """With themes, the terms are a table beside the findings."""
    if len(groups.counts):
        return []
    return [
        f"{quoted(group)} is set apart by {', '.join(map(quoted, terms[:_TERMS_IN_A_SENTENCE]))}."
        for group, terms in groups.terms.groupby("group", sort=False)["term"].agg(list).items()
    ] or [f"No term differs by {quoted(groups.column)} beyond chance."]


def _scoring(column: Column) -> list[str]:
    """A mean of answers in words says nothing without their scores."""
    if all(text == f"{score:g}" for text, score in column.scores.items()):
        return []
    scores = ", ".join(f"{quoted(text)} {x:g}" for text, x in column.scores.items())
    return [f"The answers in {quoted(column.name)} were scored {scores}."]


def _method(groups: Groups, column: Column) -> str:
    sentences = []
    if column.kind == "number":
        sentences.append(f"{quoted(column.name)} was cut into ranges of about equal size.")
    if len(groups.counts):
        sentences.append(
            f"The share in each group of {quoted(column.name)} was compared with that in all the "
            "others by Fisher's exact test, "
            f"with Holm's correction for {counted(groups._tests, 'test')}, so that the "
            "chance of any false mark is at most 5%. Documents are taken to be independent."
        )
    if groups.means is not None:
        sentences += _scoring(column)
        sentences.append(
            "Means have 95% t intervals. One is marked if it differs from the rest by both "
            "Welch's test and the rank-sum test, at 5% with Holm's correction."
        )
    return " ".join([*sentences, grouping.METHOD])
