"""`Groups`: how themes and terms differ between the groups of a column."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_count
from lsa_port.core.errors import format_count
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.design import MIN_UNITS
from lsa_port.study import statistics
from lsa_port.study.findings import MAX_FINDINGS, Finding, quote
from lsa_port.study.grouping import (
    MIN_KEY_UNITS,
    Comparison,
    Crosstab,
    KeyTerms,
    cross_tabulate,
    describe_design,
    describe_units,
    find_grouping_column,
    groups_of,
    left_out_notes,
    require_overlap,
    themes_in,
)
from lsa_port.study.stages import Stages
from lsa_port.table.columns import Column
from lsa_port.table.periods import without_outlying_dates

_TERMS_IN_A_FINDING = 5


@dataclass(frozen=True, repr=False, eq=False)
class Groups(Comparison):
    """What `Study.by` found. Its tables have a row for each theme and a column for each group.

    Those tables are `counts`, `shares` with their `low` and `high` ends, `rates`, `p` and `marks`.
    For long texts, the findings and the marks rest on the rates: see `estimates`.

    Parameters
    ----------
    crosstab
        The numbers that the tables are made from.
    records
        What differs beyond chance, as a `Finding` each. `findings` has them as sentences.
    notes
        Sentences on what was left out, pooled or scored.
    kind
        That of the column: "category", "rating", "number" or "date".
    means
        For a number or a rating of over two steps, a table by theme: ``documents``, ``mean``,
        ``low``, ``high``, ``mean_elsewhere``, ``p`` and ``mark``. Otherwise ``None``. The interval
        reaches further into the tail of skewed numbers, and is missing where the units are too few.
    scores
        The number that each answer counts as in the ``means``, if the answers are words.
    terms
        Those that set each group apart, best first: ``group``, ``term``, ``documents``, ``share``,
        ``share_elsewhere`` and ``p``; for long texts also ``rate`` and ``rate_elsewhere``.

    Examples
    --------
    >>> groups = lp.Study(lp.example("reviews")).by("stars", of="topic")
    >>> int(groups.counts.loc["food"].sum())
    40
    """

    kind: str
    means: pd.DataFrame | None
    scores: dict[str, float]
    terms: pd.DataFrame

    @property
    def table(self) -> pd.DataFrame:
        """A row for each theme in each group, to export. Without themes, this is `terms`."""
        return self.crosstab.cells() if self.crosstab.has_themes else self.terms.copy()

    @property
    def method(self) -> str:
        """How it was tested, for a report."""
        return " ".join(describe_group_tests(self))

    def documents(self, group: Any = None, theme: Any = None) -> pd.Index:
        """The documents behind a number, for `Study.subset` or the ``where`` of a search.

        Parameters
        ----------
        group, theme
            Their names. ``None`` is any.

        Returns
        -------
        pandas.Index
            Their labels in the index of the DataFrame or Series that was studied, or else their
            names. They are in the order of the corpus.
        """
        at = None if group is None else self.crosstab.groups.find(group, "group")
        return self.crosstab.documents(at, theme)

    def __repr__(self) -> str:
        lines = [self._title()]
        if self.crosstab.has_themes:
            lines.append(self.crosstab.format_shares().to_string(max_rows=40, max_cols=12))
        return "\n".join([*lines, *self.findings, *self.notes])

    def _repr_html_(self) -> str:
        shares = self.crosstab.format_shares()
        return html_view(self._title(), shares, self.means, *self.findings, *self.notes)

    def _title(self) -> str:
        groups = format_count(len(self.sizes), "group")
        documents = format_count(self.crosstab.total, "document")
        return f"Groups by {str(self.column)!r}: {groups}, {documents}"


def compare_groups(
    stages: Stages,
    heading: Hashable,
    of: Any = None,
    *,
    most: int = 20,
    top: int = 10,
    progress: Progress = silent,
) -> Groups:
    """The result of `Study.by`."""
    most = max(check_count("most", most), 2)
    top = check_count("top", top)
    column = find_grouping_column(stages, heading)
    subjects = themes_in(stages, of)
    themes, key_terms = subjects.members, KeyTerms.of_study(stages, progress)

    usable, outliers = without_outlying_dates(column) if column.kind == "date" else (column, [])
    require_overlap(usable, themes)
    groups, pooled = groups_of(usable, most)
    terms = key_terms.find(groups, top, progress)
    known = groups.among(themes.is_known).without_empty()
    crosstab = cross_tabulate(
        subjects, known, stages.units(progress), stages.has_long_texts(progress)
    )
    means = _compare_means(column, crosstab)
    scores = {} if means is None else _scores_of_words(column)

    records = []
    if means is not None and means["p"].notna().any():
        records += _mean_findings(column.name, means) or [Finding("no_mean", column.name)]
    if len(known.names) > 1 and not crosstab.is_tested.any():
        records.append(Finding("few_units", column.name, size=crosstab.known_units.count))
    elif crosstab.has_themes:
        records += crosstab.strongest("share") or [Finding("no_share", column.name)]
    else:
        records += _term_findings(column.name, terms) or [Finding("no_terms", column.name)]

    notes = [*left_out_notes(column, themes), *outliers, *describe_units(crosstab)]
    if crosstab.is_tested.any() and not crosstab.is_tested.all():
        untested = format_count(int((~crosstab.is_tested).sum()), "group")
        notes.append(f"Not tested: {untested} with fewer than {MIN_UNITS} independent units.")
    if means is not None and (means["low"].isna() & means["mean"].notna()).any():
        notes.append("A mean has no interval if its numbers are too few or too skewed for one.")
    if pooled:
        notes.append(f"The {pooled:,} smallest groups count as one.")
    if column.values.dtype == object:
        notes.append("A document with several answers counts in each of its groups.")
    if scores:
        notes.append(describe_scores(column.name, scores))
    return Groups(crosstab, tuple(records), tuple(notes), column.kind, means, scores, terms)


def describe_scores(heading: Hashable, scores: dict[str, float]) -> str:
    """A mean of answers in words says nothing without this sentence."""
    pairs = ", ".join(f"{quote(answer)} {score:g}" for answer, score in scores.items())
    return f"The answers in {quote(heading)} were scored {pairs}."


def describe_group_tests(groups: Groups) -> list[str]:
    """The statements of `Groups.method`. A report on several columns gives each of them once."""
    column = quote(groups.column)
    statements = []
    if groups.kind == "number":
        statements.append(f"{column} was cut into ranges of about equal size.")
    if groups.crosstab.has_themes:
        tests = format_count(groups.crosstab.tests, "test")
        measure = "rate" if groups.crosstab.shows_rates else "share"
        statements.append(
            f"The {measure} in each group of {column} was compared with that in all the others by "
            f"Fisher's exact test, with Holm's correction for {tests}."
        )
    if groups.scores:
        statements.append(describe_scores(groups.column, groups.scores))
    if groups.means is not None:
        statements.append(
            "Means have 95% t intervals, which are widened for ratings that crowd at one end and "
            "for skewed numbers. A mean is marked if it differs from the rest by both Welch's test "
            "and the rank-sum test, with Holm's correction."
        )
    statements.append(
        f"A term sets a group apart if at least {MIN_KEY_UNITS} of its units use it, and it is "
        "commoner there than elsewhere by Fisher's exact test, with Benjamini and Hochberg's "
        "correction. Terms are ranked by mutual information."
    )
    return statements + describe_design(groups.units)


def _compare_means(column: Column, crosstab: Crosstab) -> pd.DataFrame | None:
    themes = crosstab.themes
    if column.kind not in ("number", "rating") or themes.names.empty:
        return None
    # The mean of two answers only repeats their shares, in a form that is harder to read.
    if len(column.scores) == 2:
        return None
    at = np.flatnonzero(themes.is_known)
    values, design = column.numbers.to_numpy()[at], crosstab.units.design.take(at)
    means = statistics.compare_means(themes.matrix[:, at], values, design, column.kind == "rating")
    marks = statistics.marks_of(means.p, means.mean - means.mean_elsewhere)
    return pd.DataFrame(means._asdict(), themes.names).assign(mark=marks)


def _scores_of_words(column: Column) -> dict[str, float]:
    """The scores of a rating, unless each answer is just its own number."""
    are_numbers = all(
        answer in (f"{score:g}", f"{score:.1f}") for answer, score in column.scores.items()
    )
    return {} if are_numbers else dict(column.scores)


def _mean_findings(heading: Hashable, means: pd.DataFrame) -> list[Finding]:
    marked = means[means["mark"] != 0].sort_values("p", kind="stable")
    return [
        Finding(
            "mean",
            heading,
            subject=row.Index,
            direction=row.mark,
            value=row.mean,
            reference=row.mean_elsewhere,
            interval=(row.low, row.high),
            size=row.documents,
            p=row.p,
        )
        for row in marked.head(MAX_FINDINGS // 2).itertuples()
    ]


def _term_findings(heading: Hashable, terms: pd.DataFrame) -> list[Finding]:
    by_group = terms.groupby("group", sort=False)["term"].agg(list)
    return [
        Finding("terms", heading, group=group, terms=tuple(best[:_TERMS_IN_A_FINDING]))
        for group, best in by_group.items()
    ]
