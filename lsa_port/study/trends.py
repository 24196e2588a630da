"""`Trends`: the shares of themes and terms over time."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import (
    check_count,
)
from lsa_port.core.errors import LsaError, counted
from lsa_port.core.notebook import html_view
from lsa_port.matrix import TextMatrix
from lsa_port.study import statistics
from lsa_port.study.grouping import (
    MOST_FINDINGS,
    Crossing,
    Members,
    cross,
    left_out_notes,
    members_of,
    percent,
    quoted,
    shown_shares,
    telling_terms,
)
from lsa_port.table.columns import Column
from lsa_port.table.periods import (
    choose_period,
    find_period,
    period_name,
    periods_of,
    without_outlying_dates,
)

_DIRECTIONS = {1: "rising", 0: "", -1: "falling"}


@dataclass(frozen=True, repr=False, eq=False, init=False)
class Trends(Crossing):
    """What `Study.over` found. Its tables are themes or terms × periods.

    Attributes
    ----------
    column, period
        The heading of the dates, and "hour", "day", "week", "month", "quarter" or "year".
    sizes : pandas.Series
        The documents in each period, from the first to the last, by `pandas.Period`.
    counts, shares : pandas.DataFrame
        The documents of a period that are in a theme or hold a term, and their share of the
        period. A period without documents has no share.
    low, high : pandas.DataFrame
        The 95% interval of each share.
    marks, p : pandas.DataFrame
        1 where a period stands out as high beyond chance, -1 as low, else 0; and the corrected p.
    changes : pandas.DataFrame
        By theme or term: its ``documents``, its share in the ``first_half`` and ``second_half`` of
        the time, the corrected ``p`` of a trend, and ``trend``: "rising", "falling" or "".
    findings, notes : tuple of str
        Sentences on what changed, and on what was left out.
    method : str
        How it was tested, for a report.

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
    _words: TextMatrix

    @property
    def table(self) -> pd.DataFrame:
        """A row for each theme or term in each period, to export. Without any, one per period."""
        if not len(self.counts):
            names = self.sizes.index.map(period_name)
            return pd.DataFrame({"period": names, "documents": self.sizes.to_numpy()})
        cells = self._cells("period")
        trends = self.changes["trend"].to_numpy().repeat(len(self.sizes))
        names = np.tile(self.sizes.index.map(period_name), len(self.counts))
        return cells.assign(period=names, trend=trends)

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
            Their names, in the order of the corpus.
        """
        at = None if period is None else find_period(period, self.sizes.index)
        return self._documents(at, theme)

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
        at, top = find_period(period, self.sizes.index), check_count("top", top)
        terms = telling_terms(self._words, self._groups.take(np.array([at])), top)
        terms = terms.rename(columns={"term": "name", "group": "what"}).assign(what="term")
        cells = self._cells("period").iloc[at :: len(self.sizes)]
        cells = cells[(cells["mark"] > 0) & ~cells["theme"].isin(terms["name"])].sort_values("p")
        cells = cells.rename(columns={"theme": "name"}).assign(what="theme")[terms.columns]
        return pd.concat([cells, terms], ignore_index=True)

    def _title(self) -> str:
        first, last = map(period_name, self.sizes.index[[0, -1]])
        return (
            f"Trends over {str(self.column)!r}: {counted(self._total, 'document')} in "
            f"{counted(len(self.sizes), self.period)}, {first} to {last}"
        )

    def _shown(self) -> pd.DataFrame:
        table = shown_shares(self) if len(self.counts) else self.sizes.to_frame().T
        return table.rename(columns=period_name)

    def __repr__(self) -> str:
        table = self._shown().to_string(max_rows=40, max_cols=10)
        return "\n".join([self._title(), table, *self.findings, *self.notes])

    def _repr_html_(self) -> str:
        return html_view(self._title(), self._shown(), *self.findings, *self.notes)


def follow_over_time(
    column: Column, themes: Members, docs: pd.Index, words: TextMatrix, period: str | None
) -> Trends:
    as_read = column
    column, strays = without_outlying_dates(column) if period is None else (column, [])
    is_dated = column.values.notna().to_numpy()
    if not (is_dated & themes.is_known).any():
        raise LsaError(f"No document has both a {themes.names.name} and a {column.name!r}.")
    period = choose_period(column, period, fewest=statistics.PERIODS_FOR_TREND)
    periods = members_of(periods_of(column.values, period)).among(themes.is_known)
    periods = periods._replace(names=periods.names.rename(column.name))
    fields = cross(column.name, themes, periods, docs)
    counts, sizes = fields["counts"].to_numpy(), periods.sizes
    line, p = statistics.trend_test(counts, sizes)
    p = statistics.holm(p)
    directions = statistics.marks_of(p, line[:, -1] - line[:, 0])

    # The ends of a steady rise differ from the rest, but are no events.
    off_line = statistics.binomial_p(counts, sizes, np.clip(line, 0.01, 0.99)) * fields["_tests"]
    off_line = np.where((counts - sizes * line) * fields["marks"] > 0, np.minimum(off_line, 1), 1)
    fields["p"] = np.maximum(fields["p"], np.where(directions[:, None] != 0, off_line, 0))
    fields["marks"] = fields["marks"].where(fields["p"] < statistics.LEVEL, 0)

    used = np.flatnonzero(sizes)
    halves = np.split(used, [len(used) // 2])
    first, second = (statistics.ratio(counts[:, at].sum(axis=1), sizes[at].sum()) for at in halves)
    changes = {"documents": counts.sum(axis=1), "first_half": first, "second_half": second, "p": p}
    changes["trend"] = np.array([_DIRECTIONS[each] for each in directions], object)
    without_theme = int((is_dated & ~themes.is_known).sum())
    notes = left_out_notes(as_read, without_theme, str(themes.names.name)) + strays
    if gaps := len(sizes) - len(used):
        notes.append(f"There are no documents in {counted(gaps, period)} of {len(sizes):,}.")
    result = Trends._of(
        **fields,
        period=period,
        changes=pd.DataFrame(changes, themes.names),
        notes=tuple(notes),
        _words=words,
    )
    return result._with(findings=tuple(_findings(result)), method=_method(result))


def _when(period: pd.Period) -> str:
    name = period_name(period)
    words = {"D": "on", "h": "in the hour from", "W": "in the"}
    return f"{words.get(period.freqstr[0], 'in')} {name}"


def busiest_period(trends: Trends) -> str:
    sizes = trends.sizes
    return f"There were most documents {_when(sizes.idxmax())}: {sizes.max():,}."


def _findings(trends: Trends) -> list[str]:
    sizes = trends.sizes
    if not len(trends.counts):
        return [busiest_period(trends)]
    if (used := int(np.count_nonzero(sizes))) < 2:
        return [f"All the documents are of one {trends.period}, so no change can be seen."]
    moving = trends.changes[trends.changes["trend"] != ""].sort_values("p", kind="stable")
    findings = [
        f"{quoted(row.Index)} is {row.trend}: {percent(row.first_half)} of the documents in the "
        f"first half of the time, and {percent(row.second_half)} in the second."
        for row in moving.head(MOST_FINDINGS).itertuples()
    ] or [
        "Nothing rises or falls steadily beyond chance."
        if used >= statistics.PERIODS_FOR_TREND
        else f"{counted(used, trends.period)} are too few to tell a rise or fall from a swing."
    ]
    return findings + [
        f"{quoted(row.theme)} stood out {_when(row.group)}: {percent(row.share)} of "
        f"{counted(row.of, 'document')}, against {percent(row.share_elsewhere)} at other times."
        for row in trends._strongest(only_more=True).head(MOST_FINDINGS).itertuples()
    ]


def _method(trends: Trends) -> str:
    weeks = ", from Monday to Sunday" * (trends.period == "week")
    counting = f"Documents were counted by {trends.period}{weeks}."
    if not len(trends.counts):
        return counting
    return (
        f"{counting} Bands are Wilson's 95% intervals. A rise or fall was tested by the "
        "Cochran–Armitage test, and also had to outweigh the swings between periods, by a t test "
        "of the slope or by the chance that every step goes the same way. A period stands out if "
        "it differs from all the "
        "others by Fisher's exact test, and from the straight line where there is a trend. Both "
        "kinds of test have Holm's correction, each at 5%. Documents are taken to be independent."
    )
