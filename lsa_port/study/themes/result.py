"""A study's themes: finding them, and what a user sees of them and does with them."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice, check_count, check_top, check_words
from lsa_port.core.errors import LsaError, Setting, format_count, unknown_name
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.io import read_corpus
from lsa_port.io.store import studies
from lsa_port.io.store.studies import ThemeSet
from lsa_port.matrix.conforming import is_matrix
from lsa_port.space import summarize
from lsa_port.study.filters import row_mask
from lsa_port.study.grouping import PassageCounts
from lsa_port.study.groups import Groups, compare_groups
from lsa_port.study.settings import AUTO
from lsa_port.study.stages import Stages
from lsa_port.study.tables import text_headings
from lsa_port.study.themes.description import NO_ANSWER, OTHER, QUOTE_WIDTH, ThemeDescription
from lsa_port.study.themes.editing import (
    drop_themes,
    edit_words,
    merge_themes,
    rename_themes,
    split_theme,
    theme_set_for,
)
from lsa_port.study.themes.methods import ByWords, InSpace, mentions_of, method_for
from lsa_port.study.trends import Trends, follow_over_time
from lsa_port.text.files import PathLike

_MAX_THEMES = 500
_REMAINDERS = {OTHER: studies.OTHER, NO_ANSWER: studies.NO_ANSWER}
_PLAIN_WORD = re.compile(r"(?!(?:OR|AND|NOT)$)[^\s\"()*-][^\s\"()*]*")


class _Exporter(Protocol):
    """What `Themes` calls of its study."""

    def export(
        self, what: str, path: PathLike, /, *columns: Any, progress: Progress | None
    ) -> None: ...


# `Study` imports this module, so its type is a parameter here: it gives a ``Themes[Study]``.
StudyT = TypeVar("StudyT", bound=_Exporter)


class Themes(Generic[StudyT]):
    """What a study's documents are about. Immutable; `Study.themes` makes one.

    A theme is a list of `words`, and a document raises it if it holds any of them. So a document
    may raise none, one or several: see `mentions`.

    A theme is named by its name, or by its position in `table` from 0. `rename`, `edit`, `merge`,
    `split` and `drop` give new themes, and their `study` is the one to save or to change further.
    Results by document have the index of the DataFrame or Series that was studied, or else the
    names.

    Parameters
    ----------
    stages
        Those of the study whose documents these are.
    description
        The themes, and what follows from them.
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
        self, stages: Stages, description: ThemeDescription, adopt: Callable[[ThemeSet], StudyT]
    ) -> None:
        self._stages = stages
        self._description = description
        self._theme_set = description.theme_set
        self._adopt = adopt

    @property
    def study(self) -> StudyT:
        """The study that has these themes, with their number and edits, as its own."""
        return self._adopt(self._theme_set)

    @property
    def method(self) -> str:
        """How they were found: "consensus" or "kmeans"."""
        return self._theme_set.method

    @property
    def found_in(self) -> str:
        """Where they were found: in whole "texts" or in "sentences". See ``themes_in``."""
        return self._theme_set.found_in

    @property
    def are_words(self) -> bool:
        """Whether its `words` decide who raises a theme, and do not only describe a group."""
        return self._theme_set.words is not None

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed any, or its name."""
        return self._theme_set.is_edited

    @property
    def names(self) -> list[str]:
        """The names, largest theme first, without "other" and "no answer"."""
        return self._description.names

    @property
    def table(self) -> pd.DataFrame:
        """A row for each theme. Last come "other" and "no answer", if they have documents.

        ``size`` counts the documents that raise a theme, and ``share`` is of all documents, so the
        shares may add up to more than 1. Long texts also have a ``rate``: the share of all their
        sentences that raise it. ``stability`` runs from 0 to 1, and its ``verdict`` is "stable"
        from 0.75, "fair" from 0.6, "weak" from 0.5, and else "unstable"; a theme of fewer than 15
        documents is "weak" at best. ``terms`` has the first of its `words`.
        """
        return self.table_of(None)

    @property
    def words(self) -> dict[str, list[str]]:
        """For each theme, the terms that raise it, best first. Each counts in all its forms.

        The themes of k-means, and those of a file from release 0.2, are groups of documents. Their
        words only describe them.
        """
        return dict(zip(self.names, map(list, self._description.words), strict=True))

    @property
    def rules(self) -> dict[str, str]:
        """For each theme, its `words` as a rule, such as ``wifi OR internet``."""
        return {name: " OR ".join(map(_in_rule, words)) for name, words in self.words.items()}

    @property
    def mentions(self) -> pd.DataFrame:
        """Documents × themes, in the order of the corpus: whether a document raises a theme."""
        return self._by_theme(self._description.mentions, self._stages.rows.index)

    @property
    def rates(self) -> pd.DataFrame:
        """Documents × themes: the share of a document's sentences that raise a theme."""
        raised, sentences = self._description.passages_by_document
        return self._by_theme(raised / sentences[:, None], self._stages.rows.index)

    @property
    def assignments(self) -> pd.Series:
        """Each document's main theme: of those that it raises, the one that fits it best.

        For long texts with themes in their sentences, it is the one whose words they use most above
        the usual rate. One that raises none is "other". A text that is blank, or only says "None",
        "N/A", "don't know" or the like, is "no answer".
        """
        return pd.Series(self._description.assignments, self._stages.rows.index, name="theme")

    @property
    def fit(self) -> pd.Series:
        """Each document's cosine with the rest of its main theme, or else with the nearest."""
        return pd.Series(self._description.fit, self._stages.rows.index, name="theme fit")

    def __len__(self) -> int:
        return len(self._theme_set.names)

    def __repr__(self) -> str:
        shown = self.table.drop(columns="terms").to_string(float_format="{:.2f}".format, na_rep="")
        return f"{self._title()}\n{shown}"

    def _repr_html_(self) -> str:
        return html_view(self._title(), self.table)

    def table_of(self, where: Any) -> pd.DataFrame:
        """The `table`, with the sizes, shares and rates of the same themes among some documents.

        Parameters
        ----------
        where
            The documents, given as for `Study.rows`.

        Returns
        -------
        pandas.DataFrame
            It has the rows of `table`, in their order.
        """
        return self._description.table(
            self._stages.has_long_texts(silent), row_mask(self._stages, where)
        )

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
        """The documents that raise a theme.

        Parameters
        ----------
        theme
            Its name or position, or "other" or "no answer".

        Returns
        -------
        pandas.Series
            Document → its cosine with the rest of that theme, best first.
        """
        remainder = _REMAINDERS.get(str(theme).strip().casefold())
        at, fit = self._description.members(remainder or self._position(theme))
        return self._stages.rows.label(pd.Series(fit, name="theme fit"), at)

    def passages(self, theme: str | int | None = None, *, where: Any = None) -> pd.DataFrame:
        """Why documents have their themes: every sentence that raises one, and by which words.

        Parameters
        ----------
        theme
            The name or position of one theme, or ``None`` for all.
        where
            These documents only, given as for `Study.rows`.

        Returns
        -------
        pandas.DataFrame
            By document: the ``theme``, its ``words`` that the sentence holds, and the sentence's
            ``start``, ``end`` and ``text``.

        Examples
        --------
        >>> themes = lp.Study(lp.example("reviews")).themes()
        >>> list(themes.passages(where="r1").columns)
        ['theme', 'words', 'start', 'end', 'text']
        """
        found = self._description.passages(self._chosen(theme), row_mask(self._stages, where))
        return self._label_rows(found)

    def quotes(
        self,
        n: int = 3,
        theme: str | int | None = None,
        width: int = QUOTE_WIDTH,
        *,
        where: Any = None,
    ) -> pd.DataFrame:
        """Passages that raise a theme, and are typical, unlike each other and not too short.

        Parameters
        ----------
        n
            The most for each theme. A theme whose texts all say the same has fewer.
        theme
            The name or position of one theme, or ``None`` for all.
        width
            The most characters that a quote should have. A quote is a whole sentence or a whole
            text, so it is longer if the theme has no shorter one.
        where
            Quote these documents only, given as for `Study.subset`.

        Returns
        -------
        pandas.DataFrame
            By document: its ``theme``, its name as ``document``, and the ``quote``.
        """
        n = check_count("n", n)
        width = check_count("width", width)
        is_wanted = row_mask(self._stages, where)
        return self._label_rows(self._description.quotes(self._chosen(theme), n, width, is_wanted))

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
        corpus, at = self._description.require_texts()[0], self._position(theme)
        tokenizer = self._stages.require_counts(silent).encoder.tokenizer
        if self.found_in == "texts":
            members = np.flatnonzero(self._description.mentions[:, at])
            return summarize(corpus.subset(members), n, tokenizer=tokenizer)
        found = self._description.passages([at], np.ones(len(corpus), bool))
        texts = found.groupby(level=0)["text"].agg("\n\n".join)
        names = self._stages.docs[texts.index]
        return summarize(dict(zip(names, texts, strict=True)), n, tokenizer=tokenizer)

    def by(
        self,
        column: Hashable,
        *,
        where: Any = None,
        most: int = 20,
        top: int = 10,
        progress: Progress | None = None,
    ) -> Groups:
        """Compare the themes between the groups of a column.

        Parameters
        ----------
        column
            Its heading.
        where
            Count these documents only, given as for `Study.rows`.
        most, top, progress
            As for `Study.by`.

        Returns
        -------
        Groups
            Counts and shares by theme and group, with what differs beyond chance.
        """
        themes, progress = self._counts_in(where), check_progress(progress)
        return compare_groups(self._stages, column, themes, most=most, top=top, progress=progress)

    def over(
        self,
        column: Hashable,
        *,
        where: Any = None,
        terms: str | Iterable[str] | None = None,
        period: str | None = None,
        progress: Progress | None = None,
    ) -> Trends:
        """Follow the themes' shares over time.

        Parameters
        ----------
        column
            The heading of the dates.
        where
            Count these documents only, given as for `Study.rows`.
        terms, period, progress
            As for `Study.over`.

        Returns
        -------
        Trends
            Shares by theme and period, with their bands, and what is rising and falling.
        """
        themes, progress = self._counts_in(where), check_progress(progress)
        return follow_over_time(self._stages, column, themes, terms, period, progress)

    def assign(self, new: Any, *, progress: Progress | None = None) -> pd.DataFrame:
        """Give new documents their main theme, as `assignments` does.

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
        index, _, parts, fit = self._place(new, progress)
        themes = self._description.categorize(self._theme_set.themes_of(parts))
        return pd.DataFrame({"theme": themes, "theme fit": fit}, index)

    def mentions_in(self, new: Any, *, progress: Progress | None = None) -> pd.DataFrame:
        """Which themes new documents raise.

        Parameters
        ----------
        new, progress
            As for `assign`.

        Returns
        -------
        pandas.DataFrame
            As `mentions`.

        Examples
        --------
        >>> themes = lp.Study(lp.example("reviews")).themes()
        >>> bool(themes.mentions_in(themes.words[themes.names[0]][0]).iloc[0, 0])
        True
        """
        index, membership, _, _ = self._place(new, progress)
        return self._by_theme(mentions_of(membership, self._theme_set), index)

    def rename(self, names: Mapping[str | int, str | None]) -> Themes[StudyT]:
        """Give themes names of your own.

        Parameters
        ----------
        names
            From a theme's name or position to its new name. ``None`` names it by its words again.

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
        return self._with_theme_set(rename_themes(self._theme_set, new))

    def edit(
        self, theme: str | int, add: str | Iterable[str] = (), remove: str | Iterable[str] = ()
    ) -> Themes[StudyT]:
        """Change the words that raise a theme.

        The themes of a file from release 0.2 all become their `words` then, so all sizes change.

        Parameters
        ----------
        theme
            Its name or position.
        add, remove
            Terms of the study, in any of their forms. A word may be in several themes.

        Returns
        -------
        Themes
            These are unchanged.

        Examples
        --------
        >>> themes = lp.Study(lp.example("reviews")).themes().rename({0: "First"})
        >>> themes.edit("First", add="views").words["First"][-1]
        'view'
        """
        added, removed = check_words("add", add), check_words("remove", remove)
        at, method = self._position(theme), self._description.method
        if not added and not removed:
            return self
        return self._with_theme_set(edit_words(self._theme_set, at, added, removed, method))

    def drop(self, *themes: str | int | Iterable[str | int]) -> Themes[StudyT]:
        """Do without some themes.

        Parameters
        ----------
        *themes
            Their names or positions.

        Returns
        -------
        Themes
            These are unchanged.
        """
        chosen, method = self._positions(themes), self._description.method
        if not chosen:
            return self
        return self._with_theme_set(drop_themes(self._theme_set, chosen, method))

    def merge(
        self, *themes: str | int | Iterable[str | int], name: str | None = None
    ) -> Themes[StudyT]:
        """Make one theme of several, with all their words.

        Parameters
        ----------
        *themes
            Their names or positions.
        name
            By default, the name that you gave to the largest of them, or else one from its words.

        Returns
        -------
        Themes
            These are unchanged.
        """
        chosen = self._positions(themes)
        if len(chosen) < 2:
            raise LsaError("Merging needs at least two different themes.", setting="themes")
        own_names = (self._theme_set.names[theme] for theme in chosen)
        name = _check_name(name) or next(filter(None, own_names), None)
        merged = merge_themes(self._theme_set, chosen, name, self._description.method)
        return self._with_theme_set(merged)

    def split(
        self, theme: str | int, n: int = 2, *, progress: Progress | None = None
    ) -> Themes[StudyT]:
        """Share out one theme's words among several, and leave the others as they are.

        If it has too few words, some that go with them are added.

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
        _refuse_too_many(n)
        at, method = self._position(theme), self._description.method
        split = split_theme(self._theme_set, at, n, method, self._stages, progress)
        return self._with_theme_set(split)

    def export(self, path: PathLike, *, progress: Progress | None = None) -> None:
        """Write the user's own table, with ``theme``, ``theme fit`` and the `mentions` added.

        Long texts have their `rates` in place of the mentions.

        Parameters
        ----------
        path
            Its ending names the format, as for `write_table`.
        progress
            Called with each step's name and the share of it that is done.
        """
        raised = self.rates if self._stages.has_long_texts(silent) else self.mentions
        self.study.export("table", path, self.assignments, self.fit, raised, progress=progress)

    def _place(
        self, new: Any, progress: Progress | None
    ) -> tuple[pd.Index, np.ndarray, np.ndarray, np.ndarray]:
        new, method = self._texts_of_table(new), self._description.method
        return method.place(new, self._theme_set, self._stages, check_progress(progress))

    def _counts_in(self, where: Any) -> PassageCounts:
        mentions = self.mentions
        if where is not None:
            # A document whose themes are not known takes no part.
            mentions = mentions.astype(object)
            mentions.iloc[~row_mask(self._stages, where)] = None
        return PassageCounts(mentions, *self._description.passages_by_document)

    def _by_theme(self, cells: np.ndarray, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(cells, index, pd.Index(self.names, object, name="theme"), copy=True)

    def _label_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        table = self._stages.rows.label(table, table.index)
        # pandas refuses to group or sort by a name that both a column and the index have.
        return table.rename_axis(None) if table.index.name in table.columns else table

    def _chosen(self, theme: str | int | None) -> Sequence[int]:
        return range(len(self)) if theme is None else [self._position(theme)]

    def _positions(self, themes: Iterable[str | int | Iterable[str | int]]) -> list[int]:
        positions: set[int] = set()
        for given in themes:
            if isinstance(given, Iterable) and not isinstance(given, str):
                positions.update(map(self._position, given))
            else:
                positions.add(self._position(given))
        return sorted(positions)

    def _texts_of_table(self, new: Any) -> Any:
        """A table's column of texts, or its columns joined. Anything else is left as it is."""
        text = self._stages.settings.text
        if text is None or not isinstance(new, pd.DataFrame) or is_matrix(new):
            return new
        texts = read_corpus(new, text_headings(text), label=False).texts
        return pd.Series(texts, new.index, object)

    def _with_theme_set(self, theme_set: ThemeSet) -> Themes[StudyT]:
        return Themes(self._stages, find_themes(self._stages, theme_set), self._adopt)

    def _position(self, theme: object) -> int:
        if isinstance(theme, int | np.integer) and not isinstance(theme, bool):
            if not len(self):
                raise LsaError("There are no themes.", setting="theme")
            if not 0 <= theme < len(self):
                raise LsaError(
                    f"The themes are at positions 0 to {len(self) - 1}, not {theme}.",
                    setting="theme",
                )
            return int(theme)
        wanted = str(theme).strip().casefold()
        if wanted in _REMAINDERS:
            raise LsaError(f"{wanted!r} is no theme: its documents raise none.", setting="theme")
        names = [name.casefold() for name in self.names]
        if wanted not in names:
            raise unknown_name("theme", theme, self.names)
        return names.index(wanted)

    def _title(self) -> str:
        documents = format_count(len(self._theme_set.docs), "document")
        if not len(self) and not self.is_edited:
            return f"No theme holds beyond chance in {documents}. themes(n) gives n all the same."
        where = "the sentences of " if self.found_in == "sentences" else ""
        return f"{format_count(len(self), 'theme')} in {where}{documents}"


def find_themes(
    stages: Stages,
    kept: ThemeSet | None,
    n: int | str | None = None,
    method: str | None = None,
    progress: Progress = silent,
) -> ThemeDescription:
    """The themes of `Study.themes`. ``kept`` are those that the study has as its own."""
    n = check_count("n", n, also=(None, AUTO))
    _refuse_too_many(n)
    name = check_choice("method", method, (ByWords.name, InSpace.name), also=(None,))
    if kept is None:
        # New themes need the tokens, and counts that are made after them cost no second reading.
        stages.tokens(progress)
    # The default method depends on the counts, so they are made here, where progress is shown.
    stages.counts(progress)
    words = None
    if stages.has_plain_counts(progress) or name == ByWords.name:
        words = method_for(ByWords, stages, progress)
    is_by_words = (name or default_theme_method(stages, kept)) == ByWords.name
    finder = words if words is not None and is_by_words else method_for(InSpace, stages, progress)

    def find(progress: Progress) -> ThemeSet:
        found = theme_set_for(finder, kept, n, stages, progress)
        return ThemeDescription(stages, found, finder, words).with_default_names(progress)

    results = stages.theme_results(finder.name)
    theme_set = results.get((kept, n), find, progress)
    # A study that adopts these themes as its own need not find them again.
    results.put((theme_set, None), theme_set)
    return ThemeDescription(stages, theme_set, finder, words)


def default_theme_method(stages: Stages, kept: ThemeSet | None) -> str:
    if kept is not None and kept.method != ByWords.name:
        return InSpace.name
    return ByWords.name if stages.has_plain_counts(silent) else InSpace.name


def theme_set_to_save(stages: Stages, kept: ThemeSet | None) -> ThemeSet | None:
    """The themes that were shown, so that they open as they were and at once."""
    for method in (ByWords.name, InSpace.name):
        shown = stages.theme_results(method).peek((kept, None))
        if shown is not None and (kept is None or kept.method == shown.method):
            return shown
    return kept


def _refuse_too_many(n: int | str | None) -> None:
    if isinstance(n, int) and n > _MAX_THEMES:
        raise LsaError(Setting("n"), f" is at most {_MAX_THEMES}, not {n:,}.")


def _in_rule(term: str) -> str:
    """A phrase is quoted, and so is a term that a rule would take for something else."""
    words = term.replace("_", " ").strip() or term
    return words if _PLAIN_WORD.fullmatch(words) else '"' + words.replace('"', '""') + '"'


def _check_name(name: object) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or not name.strip():
        raise LsaError("A theme's name is a text that is not blank.", setting="name")
    name = " ".join(name.split())
    if name.casefold() in _REMAINDERS:
        raise LsaError(
            f"{name!r} names documents that raise no theme. Choose another name.", setting="name"
        )
    return name
