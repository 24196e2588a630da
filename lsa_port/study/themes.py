"""A study's themes: finding them, and what a user sees of them and does with them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice, check_count, check_top
from lsa_port.core.errors import LsaError, format_count, unknown_name
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.io import read_corpus
from lsa_port.io.store.studies import Partition
from lsa_port.space import summarize
from lsa_port.study.filters import row_mask
from lsa_port.study.groups import Groups, compare_groups
from lsa_port.study.partition import (
    ByWords,
    InSpace,
    Method,
    merge_themes,
    partition_for,
    rename_themes,
    split_theme,
)
from lsa_port.study.stages import Stages
from lsa_port.study.tables import is_matrix, text_headings
from lsa_port.study.theme_description import OTHER, QUOTE_WIDTH, ThemeDescription
from lsa_port.study.trends import Trends, follow_over_time
from lsa_port.text.files import PathLike


class _Exporter(Protocol):
    """What `Themes` calls of its study."""

    def export(
        self, what: str, path: PathLike, /, *columns: pd.Series, progress: Progress | None
    ) -> None: ...


# `Study` imports this module, so its type is a parameter here: it gives a ``Themes[Study]``.
StudyT = TypeVar("StudyT", bound=_Exporter)


class Themes(Generic[StudyT]):
    """What a study's documents are about. Immutable; `Study.themes` makes one.

    A theme is named by its name, or by its position in `table` from 0. `rename`, `merge` and
    `split` give new themes, and their `study` is the one to save or to change further. Results by
    document have the index of the DataFrame or Series that was studied, or else the names.

    Parameters
    ----------
    stages
        Those of the study whose documents these are.
    description
        Which document is in which theme.
    adopt
        Gives that study with some themes as its own.

    Examples
    --------
    >>> themes = lp.Study(lp.example("reviews")).themes(5)
    >>> study = themes.rename({0: "The largest"}).study
    >>> study.replace(drop=["hotel"]).themes().names[0]
    'The largest'
    """

    def __init__(
        self, stages: Stages, description: ThemeDescription, adopt: Callable[[Partition], StudyT]
    ) -> None:
        self._stages = stages
        self._description = description
        self._partition = description.partition
        self._adopt = adopt

    @property
    def study(self) -> StudyT:
        """The study that has these themes, with their number and edits, as its own."""
        return self._adopt(self._partition)

    @property
    def method(self) -> str:
        """How they were found: "consensus" or "kmeans"."""
        return self._partition.method

    @property
    def is_edited(self) -> bool:
        """Whether any was renamed, merged or split."""
        return self._partition.is_edited

    @property
    def names(self) -> list[str]:
        """The names, largest theme first, without "other"."""
        return list(self._description.names)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each theme, and last for "other" if it has documents.

        The columns are ``size``, ``share`` of all documents, ``stability`` from 0 to 1 with its
        ``verdict`` ("stable" from 0.75, "fair" from 0.6, "weak" from 0.5, else "unstable"), and
        ``terms``. A theme of fewer than 15 documents is "weak" at best.
        """
        return self._description.table()

    @property
    def assignments(self) -> pd.Series:
        """Each document's theme, in the order of the corpus. One that fits none is "other"."""
        return pd.Series(self._description.assignments, self._stages.rows.index, name="theme")

    @property
    def fit(self) -> pd.Series:
        """Each document's cosine with the rest of its theme; for "other", with the nearest."""
        return pd.Series(
            self._description.fit, self._stages.rows.index, name="theme fit", copy=True
        )

    def __len__(self) -> int:
        return len(self._partition.names)

    def __repr__(self) -> str:
        shown = self.table.drop(columns="terms").to_string(float_format="{:.2f}".format, na_rep="")
        return f"{self._title()}\n{shown}"

    def _repr_html_(self) -> str:
        return html_view(self._title(), self.table)

    def terms(self, theme: str | int, top: int | None = 10) -> pd.DataFrame:
        """The terms that tell most about a theme.

        Parameters
        ----------
        theme
            Its name or position.
        top
            How many, or ``None`` for all that are commoner inside it.

        Returns
        -------
        pandas.DataFrame
            By term, best first: the shares of the documents ``inside`` and ``outside`` the theme
            that hold it. A space without counts has no such shares.
        """
        return self._description.terms(self._position(theme), check_top(top))

    def documents(self, theme: str | int) -> pd.Series:
        """The documents of a theme.

        Parameters
        ----------
        theme
            Its name or position, or "other".

        Returns
        -------
        pandas.Series
            Document → `fit`, best first.
        """
        at = -1 if theme == OTHER else self._position(theme)
        return self.fit.iloc[self._description.members[at]]

    def quotes(
        self,
        n: int = 3,
        theme: str | int | None = None,
        width: int = QUOTE_WIDTH,
        *,
        where: Any = None,
    ) -> pd.DataFrame:
        """Texts that are typical, unlike each other, and long enough to say something.

        Parameters
        ----------
        n
            The most for each theme. A theme whose texts all say the same has fewer.
        theme
            The name or position of one theme, or ``None`` for all.
        width
            A text of more characters gives the passage where the theme's terms stand.
        where
            Quote these documents only, given as for `Study.subset`.

        Returns
        -------
        pandas.DataFrame
            By document: its ``theme``, its name as ``document``, and the ``quote``.
        """
        n = check_count("n", n)
        width = check_count("width", width)
        themes = range(len(self)) if theme is None else [self._position(theme)]
        quotes = self._description.quotes(themes, n, width, row_mask(self._stages, where))
        quotes = self._stages.rows.label(quotes, quotes.index)
        # pandas refuses to group or sort by a name that both a column and the index have.
        return quotes.rename_axis(None) if quotes.index.name in quotes.columns else quotes

    def summary(self, theme: str | int, n: int = 3) -> pd.DataFrame:
        """Sum up a theme in some of its own sentences, one for each of its leading dimensions.

        Parameters
        ----------
        theme
            Its name or position.
        n
            How many sentences.

        Returns
        -------
        pandas.DataFrame
            As from `summarize`.
        """
        corpus, counts = self._description.texts_and_counts()
        members = np.flatnonzero(self._partition.themes == self._position(theme))
        return summarize(corpus.subset(members), n, tokenizer=counts.encoder.tokenizer)

    def by(
        self, column: Hashable, *, most: int = 20, top: int = 10, progress: Progress | None = None
    ) -> Groups:
        """Compare the themes between the groups of a column.

        Parameters
        ----------
        column
            Its heading.
        most, top, progress
            As for `Study.by`.

        Returns
        -------
        Groups
            Counts and shares by theme and group, with what differs beyond chance.
        """
        progress = check_progress(progress)
        themes = self._description.assignments
        return compare_groups(self._stages, column, themes, most=most, top=top, progress=progress)

    def over(
        self,
        column: Hashable,
        *,
        terms: str | Iterable[str] | None = None,
        period: str | None = None,
        progress: Progress | None = None,
    ) -> Trends:
        """Follow the themes' shares over time.

        Parameters
        ----------
        column
            The heading of the dates.
        terms, period, progress
            As for `Study.over`.

        Returns
        -------
        Trends
            Shares by theme and period, with their bands, and what is rising and falling.
        """
        progress = check_progress(progress)
        themes = self._description.assignments
        return follow_over_time(self._stages, column, themes, terms, period, progress)

    def assign(self, new: Any, *, progress: Progress | None = None) -> pd.DataFrame:
        """Put new documents into the nearest theme, or into "other".

        Parameters
        ----------
        new
            A text, several, a `Corpus`, a table with the study's column of texts, or a matrix of
            counts.
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        pandas.DataFrame
            By document: its ``theme`` and its ``theme fit``. A Series or a table of texts keeps
            its index.
        """
        method, partition = self._description.method, self._partition
        rows, index = method.encode(self._texts_of_table(new), check_progress(progress))
        parts, fit = method.nearest(rows, partition.parts, len(partition.theme_of))
        themes = np.where(parts < 0, -1, partition.theme_of[parts])
        return pd.DataFrame(
            {"theme": self._description.categorize(themes), "theme fit": fit}, index
        )

    def rename(self, names: Mapping[str | int, str | None]) -> Themes[StudyT]:
        """Give themes names of your own.

        Parameters
        ----------
        names
            From a theme's name or position to its new name. ``None`` names it by its terms again.

        Returns
        -------
        Themes
            These are unchanged.
        """
        if not isinstance(names, Mapping):
            raise LsaError(
                "rename takes a mapping, as in rename({'bag, lost': 'Baggage'}).", setting="names"
            )
        new = {self._position(theme): _check_name(name) for theme, name in names.items()}
        return self._with_partition(rename_themes(self._partition, new))

    def merge(
        self, *themes: str | int | Iterable[str | int], name: str | None = None
    ) -> Themes[StudyT]:
        """Make one theme of several.

        Parameters
        ----------
        *themes
            Their names or positions.
        name
            By default, the name that you gave to the largest of them, or else one from its terms.

        Returns
        -------
        Themes
            These are unchanged.
        """
        positions: set[int] = set()
        for given in themes:
            if isinstance(given, Iterable) and not isinstance(given, str):
                positions.update(map(self._position, given))
            else:
                positions.add(self._position(given))
        chosen = sorted(positions)
        if len(chosen) < 2:
            raise LsaError("Merging needs at least two different themes.", setting="themes")
        own_names = (self._partition.names[theme] for theme in chosen)
        name = _check_name(name) or next(filter(None, own_names), None)
        return self._with_partition(merge_themes(self._partition, chosen, name))

    def split(
        self, theme: str | int, n: int = 2, *, progress: Progress | None = None
    ) -> Themes[StudyT]:
        """Divide one theme, and leave the others as they are.

        Parameters
        ----------
        theme
            Its name or position. One that was merged from ``n`` themes becomes those again.
        n
            How many to make of it.
        progress
            Called with each step's name and the share of it that is done.

        Returns
        -------
        Themes
            These are unchanged.
        """
        n, progress = check_count("n", n, least=2), check_progress(progress)
        at, method = self._position(theme), self._description.method
        return self._with_partition(split_theme(self._partition, at, n, method, progress))

    def export(self, path: PathLike, *, progress: Progress | None = None) -> None:
        """Write the user's own table, with the columns ``theme`` and ``theme fit`` added.

        Parameters
        ----------
        path
            Its ending names the format, as for `write_table`.
        progress
            Called with each step's name and the share of it that is done.
        """
        self.study.export("table", path, self.assignments, self.fit, progress=progress)

    def _texts_of_table(self, new: Any) -> Any:
        """A table's column of texts, or its columns joined. Anything else is left as it is."""
        text = self._stages.settings.text
        if text is None or not isinstance(new, pd.DataFrame) or is_matrix(new):
            return new
        texts = read_corpus(new, text_headings(text), label=False).texts
        return pd.Series(texts, new.index, object)

    def _with_partition(self, partition: Partition) -> Themes[StudyT]:
        return Themes(self._stages, find_themes(self._stages, partition), self._adopt)

    def _position(self, theme: object) -> int:
        if isinstance(theme, int | np.integer) and not isinstance(theme, bool):
            if not 0 <= theme < len(self):
                raise LsaError(
                    f"The themes are at positions 0 to {len(self) - 1}, not {theme}.",
                    setting="theme",
                )
            return int(theme)
        wanted = str(theme).strip().casefold()
        if wanted == OTHER:
            raise LsaError(
                f"{OTHER!r} is no theme: it holds the documents that fit none.", setting="theme"
            )
        names = [name.casefold() for name in self.names]
        if wanted not in names:
            raise unknown_name("theme", theme, self.names)
        return names.index(wanted)

    def _title(self) -> str:
        return f"{format_count(len(self), 'theme')} in {len(self._partition.docs):,} documents"


def find_themes(
    stages: Stages,
    kept: Partition | None,
    n: int | None = None,
    method: str | None = None,
    progress: Progress = silent,
) -> ThemeDescription:
    """The themes of `Study.themes`. ``kept`` are those that the study has as its own."""
    n = check_count("n", n, also=(None,))
    finder = _choose_method(stages, kept, method, progress)
    results = stages.theme_results(finder.name)

    def describe(progress: Progress) -> ThemeDescription:
        partition = partition_for(finder, kept, n, progress)
        counts = stages.counts(progress)
        source = stages.space(progress) if counts is None else counts
        return ThemeDescription(partition, finder, source, stages.source.corpus)

    description = results.get((kept, n), describe, progress)
    # A study that adopts these themes as its own need not describe them again.
    results.put((description.partition, None), description)
    return description


def default_theme_method(stages: Stages, kept: Partition | None) -> str:
    if kept is not None and kept.method != ByWords.name:
        return InSpace.name
    return ByWords.name if stages.has_plain_counts(silent) else InSpace.name


def partition_to_save(stages: Stages, kept: Partition | None) -> Partition | None:
    """The themes that were shown, so that they open as they were and at once."""
    for method in (ByWords.name, InSpace.name):
        shown = stages.theme_results(method).peek((kept, None))
        if shown is not None and (kept is None or kept.method == shown.partition.method):
            return shown.partition
    return kept


def _choose_method(
    stages: Stages, kept: Partition | None, name: str | None, progress: Progress
) -> Method:
    name = check_choice("method", name, (ByWords.name, InSpace.name), also=(None,))
    # The default depends on the counts, so they are made here, where progress is shown.
    stages.counts(progress)
    if (name or default_theme_method(stages, kept)) == ByWords.name:
        return stages.themes_by_words(progress)
    _require_documents(stages, progress)
    return stages.themes_in_space(progress)


def _require_documents(stages: Stages, progress: Progress) -> None:
    if stages.space(progress).docs.empty:
        raise LsaError("This is a space of words alone, without documents.", setting="contents")


def _check_name(name: object) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or not name.strip():
        raise LsaError("A theme's name is a text that is not blank.", setting="name")
    name = " ".join(name.split())
    if name.casefold() == OTHER:
        raise LsaError(
            f"{OTHER!r} names the documents that fit no theme. Choose another name.", setting="name"
        )
    return name
