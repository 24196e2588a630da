"""The methods of `Study` for themes, groups, time and the report."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from datetime import date
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice, check_count
from lsa_port.core.errors import LsaError, Setting, counted
from lsa_port.core.progress import Progress, silent
from lsa_port.io import atomic_path, output_suffixes
from lsa_port.io.store.studies import Partition
from lsa_port.io.tables.writing import output_path
from lsa_port.learn.clustering import rows_in_space
from lsa_port.learn.layout import lay_out
from lsa_port.linalg import unit_rows
from lsa_port.study import exports, grouping
from lsa_port.study.groups import Groups, compare_groups
from lsa_port.study.partition import ByWords, InSpace, Method, partition_for
from lsa_port.study.report.reporting import (
    _MOST_FILES_IN_TITLE,
    REPORT_SECTIONS,
    _blocks,
    _checked_sections,
    _has_enough_labels,
    _has_space,
    _part,
    _Request,
)
from lsa_port.study.sources import table_of
from lsa_port.study.stages import Stages
from lsa_port.study.themes import Description, Themes
from lsa_port.study.trends import Trends, follow_over_time
from lsa_port.table.columns import Column
from lsa_port.table.details import details_of
from lsa_port.text.files import PathLike

if TYPE_CHECKING:
    from lsa_port.study.study import Study
# GATHERED from study.groups.grouping: What a study says of the groups and the dates in its table.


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
        rows = [_summary(grouping.read_at(self._stages, table, at)) for at in range(table.shape[1])]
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
        column = grouping.find_column(self._stages, name)
        return column.values.set_axis(grouping.docs_of(self._stages)).rename(column.name)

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
        most = max(check_count("most", most), 2)
        top, stages = check_count("top", top), self._stages
        groups, themes = grouping.grouping_column(stages, column), grouping.themes_in(stages, of)
        counts, docs = stages.counts(progress), grouping.docs_of(stages)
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
        dates = grouping.grouping_column(stages, column)
        if dates.kind != "date":
            raise LsaError(
                f"The column {dates.name!r} was read as a {dates.kind}. If it holds dates, say ",
                Setting("column_kinds", {str(dates.name): "date"}),
                ".",
            )
        counts = stages.counts(progress)
        assert counts is not None
        themes = grouping.with_terms(stages, grouping.themes_in(stages, of), terms)
        return follow_over_time(dates, themes, grouping.docs_of(stages), counts, period)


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


# GATHERED from study.overview: The whole of a study at a glance: its themes and its map.


_METHODS = (ByWords.name, InSpace.name)


class Overview:
    """The methods of `Study` that need no question and no labels."""

    _stages: Stages
    _kept_themes: Partition | None = None

    @property
    def theme_method(self) -> str:
        """The method of the study's own `themes`: "consensus" or "kmeans"."""
        kept = self._kept_themes
        is_wanted = kept is None or kept.method == ByWords.name
        return ByWords.name if is_wanted and self._stages.has_plain_counts(silent) else InSpace.name

    def themes(
        self, n: int | None = None, method: str | None = None, *, progress: Progress = silent
    ) -> Themes:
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
        n, kept = check_count("n", n, also=(None,)), self._kept_themes
        finder = self._theme_finder(method, progress)
        if (kept, n) not in finder.results:
            partition = partition_for(finder, kept, n, progress)
            counts = self._stages.counts(progress)
            source = self._stages.space(progress) if counts is None else counts
            described = Description(partition, finder, source, self._stages.source.corpus)
            described.names  # noqa: B018 - the slow part, done while progress is shown
            finder.results[kept, n] = finder.results[partition, None] = described
        return Themes(cast("Study", self), finder.results[kept, n])

    def layout(self, *, progress: Progress = silent) -> pd.DataFrame:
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
        docs, layouts = self._documents_in_space(progress), self._stages.layouts(progress)
        finder = self._theme_finder(None, progress)
        has_themes = (finder.is_placed & finder.is_fitted).any()
        themes = self.themes(progress=progress)._partition if has_themes else None
        if (key := themes and themes.division) not in layouts:
            space = self._stages.space(progress)
            rows = unit_rows(rows_in_space(space.doc_coordinates(), space)[0])
            if themes is not None:
                fits = finder.fits(themes.parts, len(themes.theme_of))
                leanings = unit_rows((fits - fits.mean(axis=1, keepdims=True)).round(12))
                rows = unit_rows(np.hstack([rows, leanings]))
            layouts[key] = lay_out(rows, self._stages.is_fitted(docs), progress)
        return pd.DataFrame(layouts[key], docs, ["x", "y"], copy=True)

    def _with_themes(self, partition: Partition) -> Study:
        study = copy(self)
        study._kept_themes = partition
        return cast("Study", study)

    def _themes_to_save(self) -> Partition | None:
        """Those that were shown, so that they open as they were and at once."""
        kept = self._kept_themes
        for finder in map(self._stages.known, ("themes_by_words", "themes_in_space")):
            if finder is not None and (kept, None) in finder.results:
                shown: Partition = finder.results[kept, None].partition
                if kept is None or kept.method == shown.method:
                    return shown
        return kept

    def _theme_finder(self, name: str | None, progress: Progress) -> Method:
        name = check_choice("method", name, _METHODS, also=(None,))
        self._stages.counts(progress)
        if (name or self.theme_method) == ByWords.name:
            return self._stages.themes_by_words(progress)
        self._documents_in_space(progress)
        return self._stages.themes_in_space(progress)

    def _documents_in_space(self, progress: Progress) -> pd.Index:
        if (docs := self._stages.space(progress).docs).empty:
            raise LsaError("This is a space of words alone, without documents.", setting="contents")
        return docs


# GATHERED from study.report.reporting: `Study.report`: which sections a report has, in what
# order, and in which kind of file.


class Reporting:
    """The methods of `Study` that write it up."""

    @property
    def report_title(self) -> str:
        """The title that a `report` has by default. It names the files, if they are one or two."""
        files = cast("Study", self)._provenance.files
        is_named = 0 < len(files) <= _MOST_FILES_IN_TITLE
        return f"What is in {' and '.join(files)}" if is_named else "What the texts are about"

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
        progress: Progress = silent,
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
        study = cast("Study", self)
        kind = output_path(path, "a report", output_suffixes("report")).suffix.lower()
        exports.refuse_input(path, study._inputs)
        quotes = check_count("quotes", quotes, also=(0,))
        if by is None:
            by = [study.settings.label] if study.settings.label else []
        columns = list(by) if pd.api.types.is_list_like(by) else [by]
        part = study if where is None else _part(study, study.docs.isin(study.rows(where)))
        if sections is None:
            is_there = {
                "groups": bool(columns),
                "trends": over is not None,
                "map": _has_space(study, progress),
                "classifier": classifier is not None or _has_enough_labels(part),
            }
            sections = [name for name in REPORT_SECTIONS if is_there.get(name, True)]
        wanted = _checked_sections(sections, bool(columns), over is not None)
        request = _Request(wanted, columns, over, period, classifier, quotes)
        blocks = _blocks(study, part, request, progress)
        subtitle = f"{counted(len(part.docs), 'document')} · {date.today().isoformat()}"
        progress("Writing the report", 1.0)
        if kind == ".docx":
            from lsa_port.study.report.word_file import write_word_file as write
        else:
            from lsa_port.study.report.web_page import write_web_page as write  # type: ignore[assignment]
        with atomic_path(path) as temporary:
            write(str(title or self.report_title), subtitle, blocks, temporary)
