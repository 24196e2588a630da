"""What a study says of the groups and the dates in its table."""

from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.io.tables.details import details_of
from lsa_port.progress import Progress, silent
from lsa_port.study import checks
from lsa_port.study.groups import choosing
from lsa_port.study.groups.columns import Column
from lsa_port.study.groups.comparison import Groups, compare_groups
from lsa_port.study.groups.tables import table_of
from lsa_port.study.groups.trends import Trends, follow_over_time
from lsa_port.study.stages import Stages

_SUMMARY = {
    "kind": object,
    "distinct": int,
    "missing": int,
    "unreadable": int,
    "ambiguous": bool,
    "note": object,
}


class Grouping:
    """The methods of `Study` that compare its documents by the columns of their table."""

    _stages: Stages

    def columns(self) -> pd.DataFrame:
        """What each column of the table holds. The setting ``column_kinds`` overrules it.

        Returns
        -------
        pandas.DataFrame
            By heading: its ``kind``, which is "category", "rating", "number" or "date", or else
            "text", "id" or "empty", which make no groups; its ``distinct`` values; its cells that
            are ``missing``, and those that are ``unreadable`` as that kind; whether day and month
            are ``ambiguous``; a ``note`` on how it was read; and whether its workbook has it
            ``hidden``. Without a table there are no rows.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).columns()["kind"].to_dict()
        {'topic': 'category', 'stars': 'rating', 'review': 'text'}
        """
        table = table_of(self._stages.source.corpus)
        rows = [_summary(choosing.read_at(self._stages, table, at)) for at in range(table.shape[1])]
        found = pd.DataFrame(rows, table.columns.rename("column"), list(_SUMMARY)).astype(_SUMMARY)
        hidden = [name for name, details in details_of(table).items() if details.get("hidden")]
        return found.assign(hidden=found.index.isin(hidden))

    def column(self, name: Hashable) -> pd.Series:
        """A column of the table in the type of its kind. The table itself stays as it was typed.

        Parameters
        ----------
        name
            Its heading, in any letter case.

        Returns
        -------
        pandas.Series
            By document: categorical, and ordered for a rating; floats; or datetimes. Where cells
            hold several answers, tuples. A cell that cannot be read is missing, with a warning.

        Raises
        ------
        AmbiguousDatesError
            If the cells do not show which is the day and which the month.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).column("stars").max()
        '5'
        """
        column = choosing.find_column(self._stages, name)
        return column.values.set_axis(choosing.docs_of(self._stages)).rename(column.name)

    def by(
        self,
        column: Hashable,
        of: Any = None,
        *,
        most: int = 20,
        top: int = 10,
        progress: Progress = silent,
    ) -> Groups:
        """Compare the groups of a column: in their terms, and in their shares of some themes.

        Parameters
        ----------
        column
            Its heading. Numbers are cut into five ranges, and dates into periods.
        of
            The themes: a Series from documents to categories, or the heading of another column.
            A categorical keeps its order. Documents without one are left out of the shares.
        most
            The most groups. Beyond it, the smallest categories count as one.
        top
            The most terms for each group.
        progress
            Called with the share that is done.

        Returns
        -------
        Groups
            Counts, shares, means and terms, with marks for what differs beyond chance.

        Examples
        --------
        >>> terms = lp.Study(lp.example("reviews")).by("topic", top=1).terms
        >>> terms["group"].tolist()[:2]
        ['food', 'location']
        """
        most = max(checks.checked("most", most, checks.count), 2)
        top, stages = checks.checked("top", top, checks.count), self._stages
        groups, themes = choosing.grouping_column(stages, column), choosing.themes_in(stages, of)
        counts, docs = stages.counts(progress), choosing.docs_of(stages)
        assert counts is not None
        return compare_groups(groups, themes, docs, counts, most, top, progress)

    def over(
        self,
        column: Hashable,
        of: Any = None,
        terms: str | Iterable[str] | None = None,
        period: str | None = None,
        *,
        progress: Progress = silent,
    ) -> Trends:
        """Follow the shares of themes or terms over time.

        Parameters
        ----------
        column
            The heading of the dates.
        of
            The themes, as in `by`.
        terms
            Words or phrases, which count in any of their forms.
        period
            "hour", "day", "week", "month", "quarter" or "year". ``None`` suits it to the span and
            the number of documents.
        progress
            Called with the share that is done.

        Returns
        -------
        Trends
            Shares with bands, what rises and falls, and the periods that stand out. Without ``of``
            and ``terms``, only the number of documents in each period.

        Examples
        --------
        >>> table = lp.example("reviews").table.assign(year=[2023, 2024] * 100)
        >>> lp.Study(table).over("year", of="topic").shares.shape
        (5, 2)
        """
        stages = self._stages
        dates = choosing.grouping_column(stages, column)
        if dates.kind != "date":
            raise LsaError(
                f"The column {dates.name!r} was read as a {dates.kind}. If it holds dates, say ",
                Setting("column_kinds", {str(dates.name): "date"}),
                ".",
            )
        counts = stages.counts(progress)
        assert counts is not None
        themes = choosing.with_terms(stages, choosing.themes_in(stages, of), terms)
        return follow_over_time(dates, themes, choosing.docs_of(stages), counts, period)


def _summary(column: Column) -> tuple[Any, ...]:
    values, unreadable = column.values, sum(column.unreadable.values())
    is_multiple = column.kind == "category" and values.dtype == object
    return (
        column.kind,
        (values.explode() if is_multiple else values).nunique(),
        values.isna().sum() - unreadable,
        unreadable,
        column.question is not None,
        ". ".join(filter(None, [column.remark.rstrip("."), column.fault])).replace("?.", "?"),
    )
