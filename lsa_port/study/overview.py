"""The methods of `Study` for themes, groups, time and the report."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from pathlib import Path
from typing import Any, Self

import pandas as pd

from lsa_port.core.progress import Progress, check_progress
from lsa_port.io.store.studies import Partition, Provenance
from lsa_port.study import exports
from lsa_port.study.grouping import column_values, describe_columns
from lsa_port.study.groups import Groups, compare_groups
from lsa_port.study.report.reporting import ReportOptions, default_title, write_report
from lsa_port.study.stages import Stages
from lsa_port.study.themes import (
    Themes,
    default_theme_method,
    find_layout,
    find_themes,
    partition_to_save,
)
from lsa_port.study.trends import Trends, follow_over_time
from lsa_port.text.files import PathLike


class Grouping:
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
        return describe_columns(self._stages)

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
        return column_values(self._stages, name)

    def by(
        self,
        column: Hashable,
        of: Any = None,
        *,
        most: int = 20,
        top: int = 10,
        progress: Progress | None = None,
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
        progress = check_progress(progress)
        return compare_groups(self._stages, column, of, most=most, top=top, progress=progress)

    def over(
        self,
        column: Hashable,
        of: Any = None,
        terms: str | Iterable[str] | None = None,
        period: str | None = None,
        *,
        progress: Progress | None = None,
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
        progress = check_progress(progress)
        return follow_over_time(self._stages, column, of, terms, period, progress)


class Overview:
    _stages: Stages
    _kept_themes: Partition | None = None

    @property
    def theme_method(self) -> str:
        """The method of the study's own `themes`: "consensus" or "kmeans"."""
        return default_theme_method(self._stages, self._kept_themes)

    def themes(
        self, n: int | None = None, method: str | None = None, *, progress: Progress | None = None
    ) -> Themes[Self]:
        """Find what the documents are about.

        Without arguments, this gives the study's own themes: those that were saved with it, or
        whose `Themes.study` it is. If they were edited and the words or documents have changed
        since, they are refined from where they stood, and so keep their names, merges and splits.

        Parameters
        ----------
        n
            How many to find afresh; it has nothing to do with k. By default the cube root of the
            number of documents, and at most 15.
        method
            "consensus" is what ten clusterings of samples agree on, and does not change with k or
            the weights. "kmeans" is `kmeans` in the space, and the default where there are no
            plain counts.
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        Themes
            The same study and arguments give the same themes.

        Examples
        --------
        >>> themes = lp.Study(lp.example("reviews")).themes(5)
        >>> list(themes.table.columns)
        ['size', 'share', 'stability', 'verdict', 'terms']
        >>> len(themes.quotes(2))
        10
        """
        progress = check_progress(progress)
        found = find_themes(self._stages, self._kept_themes, n, method, progress)
        return Themes(self._stages, found, self._with_themes)

    def layout(self, *, progress: Progress | None = None) -> pd.DataFrame:
        """Place the documents on a page, so that neighbours in the space are neighbours on it.

        This is t-SNE of each document's direction in all k dimensions and, with equal weight, of
        how well it fits each of the study's `themes`, so that a theme has a region. Only nearness
        means something: the sizes of islands and the distances between them mean little.

        Parameters
        ----------
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        pandas.DataFrame
            By document: ``x`` and ``y``, which an empty document lacks. It is repeatable, and is
            saved with the study once it has been computed.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).layout().shape
        (200, 2)
        """
        return find_layout(self._stages, self._kept_themes, check_progress(progress))

    def _with_themes(self, partition: Partition) -> Self:
        study = copy(self)
        study._kept_themes = partition
        return study

    def _themes_to_save(self) -> Partition | None:
        return partition_to_save(self._stages, self._kept_themes)


class Reporting:
    _stages: Stages
    _kept_themes: Partition | None
    _inputs: list[Path]
    _provenance: Provenance

    @property
    def report_title(self) -> str:
        """The title that a `report` has by default. It names the files, if they are one or two."""
        return default_title(self._provenance)

    def report(
        self,
        path: PathLike,
        sections: Iterable[str] | None = None,
        *,
        where: Any = None,
        by: Any = None,
        over: Any = None,
        period: str | None = None,
        classifier: str | Mapping[str, Any] | None = None,
        quotes: int = 3,
        title: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Write a report to hand over, on the study's own `themes`.

        It shows the texts that are quoted, and the columns named here. It has no other column and
        no document's name, no word from rows that a workbook hid, and loads nothing from the
        network. Quotes lack long numbers, and the addresses and handles that the settings remove.

        Parameters
        ----------
        path
            One HTML file (``.html``), or a Word file (``.docx``).
        sections
            Any of "summary", "data", "themes", "groups", "trends", "map", "classifier" and
            "methods". By default, all for which there is something to show.
        where
            Report on these documents only, given as for `subset`. The themes and the map are still
            those of the whole study.
        by
            A column, or several, whose groups to compare. By default the ``label`` column, if any.
        over, period
            A column of dates to follow the themes over, and the period, as in `over`.
        classifier
            A method to `evaluate` on the labels, or all of that call's arguments as a dict. If
            none is given, the default one is tested on at most 10,000 documents.
        quotes
            How many for each theme. With 0 the report holds no text of any document.
        title
            By default, `report_title`.
        progress
            Called with each step's name and the share of it that is done.

        Examples
        --------
        >>> study = lp.Study(lp.example("reviews"))
        >>> study.report("reviews.html", ["themes", "groups", "methods"], by="stars")
        """
        progress = check_progress(progress)
        exports.refuse_input(path, self._inputs)
        options = ReportOptions(sections, where, by, over, period, classifier, quotes, title)
        write_report(self._stages, self._kept_themes, self._provenance, path, options, progress)
