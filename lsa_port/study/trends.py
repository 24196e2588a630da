"""`Trends`: the shares of themes and terms over time."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError, Setting, format_count
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.design import MIN_UNITS, ratio
from lsa_port.study import statistics
from lsa_port.study.findings import MAX_FINDINGS, Finding
from lsa_port.study.grouping import (
    Comparison,
    Crosstab,
    KeyTerms,
    add_terms,
    cross_tabulate,
    describe_design,
    describe_units,
    find_grouping_column,
    left_out_notes,
    members_of,
    require_overlap,
    themes_in,
)
from lsa_port.study.stages import Stages
from lsa_port.table.periods import (
    choose_period,
    find_period,
    period_name,
    periods_of,
    without_outlying_dates,
)

_DIRECTIONS = {1: "rising", 0: "", -1: "falling"}


@dataclass(frozen=True, repr=False, eq=False)
class Trends(Comparison):
    """What `Study.over` found. Its tables are themes or terms × periods.

    Those tables are `counts`, `shares` with their `low` and `high` ends, `rates`, `p` and `marks`.
    They have every `pandas.Period` from the first to the last, and so has `sizes`. For long texts,
    the findings, the marks and the ``changes`` rest on the rates: see `estimates`.

    Parameters
    ----------
    crosstab
        The numbers that the tables are made from.
    records
        What changed beyond chance, as a `Finding` each. `findings` has them as sentences.
    notes
        Sentences on what was left out.
    period
        "hour", "day", "week", "month", "quarter" or "year".
    changes
        By theme or term: its ``documents``, its share in the ``first_half`` and ``second_half`` of
        the time, the corrected ``p`` of a trend, and ``trend``: "rising", "falling" or "".
    key_terms
        The study's counts and units, in which `rose` looks for terms.

    Examples
    --------
    >>> import pandas as pd
    >>> texts = ["late again"] * 3 + ["all fine"]
    >>> table = pd.DataFrame({"text": texts, "day": ["1 May 2025"] * 2 + ["3 May 2025"] * 2})
    >>> lp.Study(table).over("day", terms="late").shares.values.tolist()
    [[1.0, nan, 0.5]]
    """

    period: str
    changes: pd.DataFrame
    key_terms: KeyTerms

    @property
    def table(self) -> pd.DataFrame:
        """A row for each theme or term in each period, to export. Without any, one per period."""
        sizes = self.sizes
        names = sizes.index.map(period_name)
        if not self.crosstab.has_themes:
            return pd.DataFrame({"period": names, "documents": sizes.to_numpy()})
        cells = self.crosstab.cells().rename(columns={"group": "period"})
        trends = self.changes["trend"].to_numpy().repeat(len(sizes))
        return cells.assign(period=np.tile(names, len(self.changes)), trend=trends)

    @property
    def method(self) -> str:
        """How it was tested, for a report."""
        return " ".join(describe_trend_tests(self))

    def documents(self, period: Any = None, theme: Any = None) -> pd.Index:
        """The documents behind a number, for `Study.subset` or the ``where`` of a search.

        Parameters
        ----------
        period
            One of the periods, or a date within it, as "2015-02-22". ``None`` is any.
        theme
            The name of a theme or a term. ``None`` is any.

        Returns
        -------
        pandas.Index
            As from `Groups.documents`.
        """
        at = None if period is None else find_period(period, self.sizes.index)
        return self.crosstab.documents(at, theme)

    def rose(self, period: Any, top: int = 10) -> pd.DataFrame:
        """What was commoner in one period than in all the others, beyond chance.

        Parameters
        ----------
        period
            As in `documents`.
        top
            The most terms. They are taken from all of the study's.

        Returns
        -------
        pandas.DataFrame
            The marked rows of this result, and then terms: ``what`` ("theme" or "term"), ``name``,
            ``documents``, ``share``, ``share_elsewhere`` and ``p``; for long texts also ``rate``
            and ``rate_elsewhere``.
        """
        periods = self.crosstab.groups
        at, top = find_period(period, periods.names), check_count("top", top)
        terms = self.key_terms.find(periods.take(np.array([at])), top)
        terms = terms.rename(columns={"term": "name", "group": "what"}).assign(what="term")
        cells = self.crosstab.cells().iloc[at :: len(periods.names)]
        cells = cells[(cells["mark"] > 0) & ~cells["theme"].isin(terms["name"])].sort_values("p")
        cells = cells.rename(columns={"theme": "name"}).assign(what="theme")
        cells = cells.reindex(columns=terms.columns)
        return pd.concat([cells, terms], ignore_index=True)

    def __repr__(self) -> str:
        table = self._shown_table().to_string(max_rows=40, max_cols=10)
        return "\n".join([self._title(), table, *self.findings, *self.notes])

    def _repr_html_(self) -> str:
        return html_view(self._title(), self._shown_table(), *self.findings, *self.notes)

    def _title(self) -> str:
        first, last = map(period_name, self.sizes.index[[0, -1]])
        return (
            f"Trends over {str(self.column)!r}: {format_count(self.crosstab.total, 'document')} in "
            f"{format_count(len(self.sizes), self.period)}, {first} to {last}"
        )

    def _shown_table(self) -> pd.DataFrame:
        crosstab = self.crosstab
        table = crosstab.format_shares() if crosstab.has_themes else self.sizes.to_frame().T
        return table.rename(columns=period_name)


def follow_over_time(
    stages: Stages,
    heading: Hashable,
    of: Any = None,
    terms: str | Iterable[str] | None = None,
    period: str | None = None,
    progress: Progress = silent,
) -> Trends:
    """The result of `Study.over`."""
    column = find_grouping_column(stages, heading)
    if column.kind != "date":
        raise LsaError(
            f"The column {column.name!r} was read as a {column.kind}. If it holds dates, say ",
            Setting("column_kinds", {str(column.name): "date"}),
            ".",
        )
    key_terms = KeyTerms.of_study(stages, progress)
    subjects = add_terms(stages, themes_in(stages, of), terms)
    themes = subjects.members

    dates, outliers = without_outlying_dates(column) if period is None else (column, [])
    require_overlap(dates, themes)
    dates = replace(dates, values=dates.values.where(themes.is_known))
    period = choose_period(dates, period, fewest=statistics.PERIODS_FOR_TREND)
    periods = members_of(periods_of(dates.values, period)).rename(column.name)
    crosstab = cross_tabulate(
        subjects, periods, stages.units(progress), stages.has_long_texts(progress)
    )
    sizes = crosstab.groups.sizes
    line, p = _test_trends(crosstab)
    directions = statistics.marks_of(p, line[:, -1] - line[:, 0])
    crosstab = _discount_trends(crosstab, line, directions != 0)
    changes = _tabulate_changes(crosstab, p, directions)

    notes = [*left_out_notes(column, themes), *outliers]
    if crosstab.has_themes:
        notes += describe_units(crosstab)
        untested = int((~crosstab.is_tested & (sizes > 0)).sum())
        if untested and np.count_nonzero(sizes) > 1:
            notes.append(
                f"Not tested for a peak: {format_count(untested, period)} with fewer than "
                f"{MIN_UNITS} independent units."
            )
    gaps = int((sizes == 0).sum())
    if gaps:
        notes.append(f"There are no documents in {format_count(gaps, period)} of {len(sizes):,}.")
    records = _list_findings(crosstab, changes, period)
    return Trends(crosstab, tuple(records), tuple(notes), period, changes, key_terms)


def busiest_period(crosstab: Crosstab) -> Finding:
    periods, sizes = crosstab.groups.names, crosstab.groups.sizes
    return Finding("busiest", periods.name, group=periods[sizes.argmax()], size=int(sizes.max()))


def describe_trend_tests(trends: Trends) -> list[str]:
    """The statements of `Trends.method`."""
    period = "week, from Monday to Sunday" if trends.period == "week" else trends.period
    statements = [f"Documents were counted by {period}."]
    if trends.crosstab.has_themes:
        statements.append(
            "Bands are Wilson's 95% intervals. A rise or fall was tested by the Cochran–Armitage "
            "test, and also had to outweigh the swings between periods, by a t test of the slope "
            "or by the chance that every step goes the same way. A period stands out if it differs "
            "from all the others by Fisher's exact test, and from the straight line where there is "
            "a trend. Both kinds of test have Holm's correction."
        )
        statements += describe_design(trends.units)
    return statements


def _has_units_for_trend(crosstab: Crosstab) -> bool:
    return crosstab.known_units.count >= 2 * MIN_UNITS


def _test_trends(crosstab: Crosstab) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the straight line through its periods, and the corrected p of its slope."""
    design, periods = crosstab.units.design, crosstab.groups.matrix
    line, p = np.zeros(crosstab.counts.shape), np.full(len(crosstab.counts), np.nan)
    if not _has_units_for_trend(crosstab):
        return line, p
    time = np.arange(periods.shape[0]) @ periods
    weighted = periods.multiply(design.weights).tocsr()
    for measure in crosstab.measures:
        if not measure.trials.any():
            continue
        effects = design.effects(measure.hits, measure.trials, time)
        own_line, own_p = statistics.trend_test(*measure.totals(weighted), effects)
        # Copies count once in the test, so it may point the other way than the shares shown.
        shown = statistics.trend_test(*measure.totals(periods))[0]
        is_against = (shown[:, -1] - shown[:, 0]) * (own_line[:, -1] - own_line[:, 0]) < 0
        line[measure.rows], p[measure.rows] = own_line, np.maximum(own_p, is_against)
    return line, statistics.holm(p)


def _discount_trends(crosstab: Crosstab, line: np.ndarray, has_trend: np.ndarray) -> Crosstab:
    """Where there is a trend, a period keeps its mark only if it also stands out from the line.

    The ends of a steady rise differ from the rest, but they are no events.
    """
    p, design = crosstab.p.copy(), crosstab.units.design
    for at in np.flatnonzero(crosstab.marks[has_trend].any(axis=0)).tolist():
        for rows, hits, trials, _ in crosstab.measures:
            found, missed = design.effective_tables(hits, trials, crosstab.groups.mask(at))[:2]
            # A line that reaches 0 would make any hit an event.
            floor = np.minimum(line[rows].mean(axis=1) / 5, 0.01)
            share, size = np.clip(line[rows, at], floor, 0.99), (found + missed).astype(int)
            from_line = statistics.binomial_p(found.astype(int), size, share) * crosstab.tests
            is_beyond_line = (found - size * share) * crosstab.marks[rows, at] > 0
            from_line = np.where(is_beyond_line, np.minimum(from_line, 1), 1)
            p[rows, at] = np.maximum(p[rows, at], np.where(has_trend[rows], from_line, 0))
    return replace(crosstab, p=p, marks=statistics.marks_of(p, crosstab.marks))


def _tabulate_changes(crosstab: Crosstab, p: np.ndarray, directions: np.ndarray) -> pd.DataFrame:
    used = np.flatnonzero(crosstab.groups.sizes)
    halves = np.empty((2, len(p)))
    for measure in crosstab.measures:
        hits, trials = measure.totals(crosstab.groups.matrix)
        for half, periods in zip(halves, np.split(used, [len(used) // 2]), strict=True):
            share = ratio(hits[:, periods].sum(axis=1), trials[periods].sum())
            half[measure.rows] = measure.scale * share
    columns = {
        "documents": crosstab.counts.sum(axis=1),
        "first_half": halves[0],
        "second_half": halves[1],
        "p": p,
        "trend": np.array([_DIRECTIONS[each] for each in directions], object),
    }
    return pd.DataFrame(columns, crosstab.themes.names)


def _list_findings(crosstab: Crosstab, changes: pd.DataFrame, period: str) -> list[Finding]:
    if not crosstab.has_themes:
        return [busiest_period(crosstab)]
    heading = crosstab.groups.names.name
    moving = changes.assign(per=crosstab.per)[changes["trend"] != ""]
    moving = moving.sort_values("p", kind="stable")
    findings = [
        Finding(
            "trend",
            heading,
            subject=row.Index,
            direction=1 if row.trend == _DIRECTIONS[1] else -1,
            value=row.second_half,
            reference=row.first_half,
            size=crosstab.total,
            p=row.p,
            per=row.per,
        )
        for row in moving.head(MAX_FINDINGS).itertuples()
    ]
    if not findings:
        used = int(np.count_nonzero(crosstab.groups.sizes))
        if used < statistics.PERIODS_FOR_TREND:
            findings.append(Finding("few_periods", heading, group=period, size=used))
        elif not _has_units_for_trend(crosstab):
            findings.append(Finding("few_units", heading, size=crosstab.known_units.count))
        else:
            findings.append(Finding("no_trend", heading))
    return findings + crosstab.strongest("peak")
