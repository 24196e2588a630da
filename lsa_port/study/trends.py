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
from lsa_port.matrix import TextMatrix
from lsa_port.study import statistics
from lsa_port.study.findings import MAX_FINDINGS, Finding
from lsa_port.study.grouping import (
    Comparison,
    Crosstab,
    add_terms,
    cross_tabulate,
    find_grouping_column,
    keyness,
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

    Those tables are `counts`, `shares` with their `low` and `high` ends, `p` and `marks`. They have
    every `pandas.Period` from the first to the last, and so has `sizes`.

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
    term_counts
        The study's counts, in which `rose` looks for terms.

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
    term_counts: TextMatrix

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
            ``documents``, ``share``, ``share_elsewhere`` and ``p``.
        """
        periods = self.crosstab.groups
        at, top = find_period(period, periods.names), check_count("top", top)
        terms = keyness(self.term_counts, periods.take(np.array([at])), top)
        terms = terms.rename(columns={"term": "name", "group": "what"}).assign(what="term")
        cells = self.crosstab.cells().iloc[at :: len(periods.names)]
        cells = cells[(cells["mark"] > 0) & ~cells["theme"].isin(terms["name"])].sort_values("p")
        cells = cells.rename(columns={"theme": "name"}).assign(what="theme")[terms.columns]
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
    counts = stages.require_counts(progress)
    themes = add_terms(stages, themes_in(stages, of), terms)

    dates, outliers = without_outlying_dates(column) if period is None else (column, [])
    require_overlap(dates, themes)
    period = choose_period(dates, period, fewest=statistics.PERIODS_FOR_TREND)
    periods = members_of(periods_of(dates.values, period)).rename(column.name)
    crosstab = cross_tabulate(themes, periods.among(themes.is_known), stages.rows.index)
    sizes = crosstab.groups.sizes
    line, p = statistics.trend_test(crosstab.counts, sizes)
    p = statistics.holm(p)
    directions = statistics.marks_of(p, line[:, -1] - line[:, 0])
    crosstab = _discount_trends(crosstab, line, directions != 0)
    changes = _tabulate_changes(crosstab, p, directions)

    notes = [*left_out_notes(column, periods, themes), *outliers]
    gaps = int((sizes == 0).sum())
    if gaps:
        notes.append(f"There are no documents in {format_count(gaps, period)} of {len(sizes):,}.")
    records = _list_findings(crosstab, changes, period)
    return Trends(crosstab, tuple(records), tuple(notes), period, changes, counts)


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
            "a trend. Both kinds of test have Holm's correction, each at 5%."
        )
        statements.append(statistics.INDEPENDENCE)
    return statements


def _discount_trends(crosstab: Crosstab, line: np.ndarray, has_trend: np.ndarray) -> Crosstab:
    """Where there is a trend, a period keeps its mark only if it also stands out from the line.

    The ends of a steady rise differ from the rest, but they are no events.
    """
    counts, sizes = crosstab.counts, crosstab.groups.sizes
    p_from_line = statistics.binomial_p(counts, sizes, np.clip(line, 0.01, 0.99)) * crosstab.tests
    is_beyond_line = (counts - sizes * line) * crosstab.marks > 0
    p_from_line = np.where(is_beyond_line, np.minimum(p_from_line, 1), 1)
    p = np.maximum(crosstab.p, np.where(has_trend[:, None], p_from_line, 0))
    return replace(crosstab, p=p, marks=statistics.marks_of(p, crosstab.marks))


def _tabulate_changes(crosstab: Crosstab, p: np.ndarray, directions: np.ndarray) -> pd.DataFrame:
    counts, sizes = crosstab.counts, crosstab.groups.sizes
    used = np.flatnonzero(sizes)
    first, second = np.split(used, [len(used) // 2])
    columns = {
        "documents": counts.sum(axis=1),
        "first_half": statistics.ratio(counts[:, first].sum(axis=1), sizes[first].sum()),
        "second_half": statistics.ratio(counts[:, second].sum(axis=1), sizes[second].sum()),
        "p": p,
        "trend": np.array([_DIRECTIONS[each] for each in directions], object),
    }
    return pd.DataFrame(columns, crosstab.themes.names)


def _list_findings(crosstab: Crosstab, changes: pd.DataFrame, period: str) -> list[Finding]:
    if not crosstab.has_themes:
        return [busiest_period(crosstab)]
    heading = crosstab.groups.names.name
    moving = changes[changes["trend"] != ""].sort_values("p", kind="stable")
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
        )
        for row in moving.head(MAX_FINDINGS).itertuples()
    ]
    if not findings:
        used = int(np.count_nonzero(crosstab.groups.sizes))
        if used < statistics.PERIODS_FOR_TREND:
            findings.append(Finding("few_periods", heading, group=period, size=used))
        else:
            findings.append(Finding("no_trend", heading))
    return findings + crosstab.strongest("peak")
