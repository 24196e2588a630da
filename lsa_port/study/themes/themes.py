"""`Themes`: what a user sees of a study's themes, and does with them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, unknown_name
from lsa_port.html_views import html_view
from lsa_port.io import read_corpus
from lsa_port.io.store.themes import Partition
from lsa_port.matrix import TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.space import summarize
from lsa_port.space.ranking import checked_top
from lsa_port.study import checks
from lsa_port.study.groups.comparison import Groups
from lsa_port.study.groups.trends import Trends
from lsa_port.study.themes import partition as edits
from lsa_port.study.themes.describing import OTHER, Description
from lsa_port.study.themes.quotes import choose_quotes, quote_from
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike

if TYPE_CHECKING:
    from lsa_port.study.study import Study

_TERMS_IN_TABLE = 8
# Shuffled words reach 0.5 in a few hundred short texts.
VERDICTS = {"stable": 0.75, "fair": 0.6, "weak": 0.5, "unstable": 0.0}
# Samples of a few documents are nearly the same documents, and so agree on noise too.
FEWEST_FOR_FAIR = 15


class Themes:
    """What a study's documents are about. Immutable; `Study.themes` makes one.

    A theme is named by its name, or by its position in `table` from 0. `rename`, `merge` and
    `split` give new themes, and their `study` is the one to save or to change further.

    Parameters
    ----------
    study
        The study whose documents these are.
    description
        Which document is in which theme.

    Examples
    --------
    >>> themes = lp.Study(lp.example("reviews")).themes(5)
    >>> study = themes.rename({0: "The largest"}).study
    >>> study.replace(drop=["hotel"]).themes().names[0]
    'The largest'
    """

    def __init__(self, study: Study, description: Description) -> None:
        self._study, self._described, self._partition = study, description, description.partition

    @property
    def study(self) -> Study:
        """The study that has these themes, with their number and edits, as its own."""
        return self._study._with_themes(self._partition)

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
        return list(self._described.names)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each theme, and last for "other" if it has documents.

        The columns are ``size``, ``share`` of all documents, ``stability`` from 0 to 1 with its
        ``verdict`` ("stable" from 0.75, "fair" from 0.6, "weak" from 0.5, else "unstable"), and
        ``terms``. A theme of fewer than 15 documents is "weak" at best.
        """
        described, count = self._described, len(self)
        sizes = np.array(list(map(len, described.members)))
        terms = (described.terms(theme, _TERMS_IN_TABLE).index for theme in range(count))
        columns = {
            "size": sizes,
            "share": sizes / sizes.sum(),
            "stability": [*described.stability, np.nan],
            "verdict": [*map(_verdict, described.stability, sizes), ""],
            "terms": [*(", ".join(map(str, each)) for each in terms), ""],
        }
        return pd.DataFrame(columns, pd.Index([*self.names, OTHER], name="theme"))[sizes > 0]

    @property
    def assignments(self) -> pd.Series:
        """Each document's theme, in the order of the corpus. One that fits none is "other"."""
        named = self._named(self._partition.themes).remove_unused_categories()
        return pd.Series(named, self._partition.docs, name="theme")

    @property
    def fit(self) -> pd.Series:
        """Each document's cosine with the rest of its theme; for "other", with the nearest."""
        return pd.Series(self._described.fit, self._partition.docs, name="theme fit", copy=True)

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
        return self._described.terms(self._position(theme), checked_top(top))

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
        return self.fit.iloc[self._described.members[at]]

    def quotes(
        self, n: int = 3, theme: str | int | None = None, width: int = 280, *, where: Any = None
    ) -> pd.DataFrame:
        """Texts that are typical, unlike each other, and long enough to say something.

        Parameters
        ----------
        n
            The most for each theme. A theme whose texts all say the same has fewer. Rows that were
            hidden in a workbook are never quoted.
        theme
            The name or position of one theme, or ``None`` for all.
        width
            A text of more characters gives the passage where the theme's terms stand.
        where
            Quote these documents only, given as for `Study.subset`.

        Returns
        -------
        pandas.DataFrame
            The ``theme``, the ``document`` and the ``quote``.
        """
        n = checks.checked("n", n, checks.count)
        width = checks.checked("width", width, checks.count)
        (corpus, counts), described = self._texts(), self._described
        is_quotable = ~described.is_hidden
        if where is not None:
            is_quotable &= self._partition.docs.isin(self._study.rows(where))
        lengths, rows = (counts.cells != 0).sum(axis=0), []
        for each in range(len(self)) if theme is None else [self._position(theme)]:
            terms = list(described.terms(each, _TERMS_IN_TABLE).index)
            if not len(members := np.flatnonzero(is_quotable & (self._partition.themes == each))):
                continue
            for at in choose_quotes(described.method.rows, members, described.fit, lengths, n):
                quote = quote_from(corpus.texts[at], terms, counts.encoder.tokenizer, width)
                rows.append((described.names[each], corpus.names[at], quote))
        return pd.DataFrame(rows, columns=["theme", "document", "quote"], dtype=object)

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
        corpus, counts = self._texts()
        is_member = self._partition.themes == self._position(theme)
        members = np.flatnonzero(is_member & ~self._described.is_hidden)
        return summarize(corpus.subset(members), n, tokenizer=counts.encoder.tokenizer)

    def by(self, column: Hashable, **options: Any) -> Groups:
        """Compare the themes between the groups of a column.

        Parameters
        ----------
        column
            Its heading.
        **options
            As for `Study.by`.

        Returns
        -------
        Groups
            Counts and shares by theme and group, with what differs beyond chance.
        """
        return self._study.by(column, self.assignments, **options)

    def over(self, column: Hashable, **options: Any) -> Trends:
        """Follow the themes' shares over time.

        Parameters
        ----------
        column
            The heading of the dates.
        **options
            As for `Study.over`, such as ``period="week"``.

        Returns
        -------
        Trends
            Shares by theme and period, with their bands, and what is rising and falling.
        """
        return self._study.over(column, self.assignments, **options)

    def assign(self, new: Any, *, progress: Progress = silent) -> pd.DataFrame:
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
            By document: its ``theme`` and its ``theme fit``.
        """
        method, partition = self._described.method, self._partition
        rows, names = method.encode(self._texts_of_table(new), progress)
        parts, fit = method.nearest(rows, partition.parts, len(partition.theme_of))
        themes = self._named(np.append(partition.theme_of, -1)[parts])
        return pd.DataFrame({"theme": themes, "theme fit": fit}, names)

    def rename(self, names: Mapping[str | int, str | None]) -> Themes:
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
            raise LsaError("rename takes a mapping, as in rename({'bag, lost': 'Baggage'}).")
        new = {self._position(theme): _checked_name(name) for theme, name in names.items()}
        return self._edited(edits.renamed(self._partition, new))

    def merge(self, *themes: str | int | Iterable[str | int], name: str | None = None) -> Themes:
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
        given = [each if pd.api.types.is_list_like(each) else [each] for each in themes]
        chosen = sorted({self._position(theme) for each in given for theme in each})  # type: ignore[union-attr]
        if len(chosen) < 2:
            raise LsaError("Merging needs at least two different themes.")
        own = (self._partition.names[theme] for theme in chosen)
        name = _checked_name(name) or next(filter(None, own), None)
        return self._edited(edits.merged(self._partition, chosen, name))

    def split(self, theme: str | int, n: int = 2, *, progress: Progress = silent) -> Themes:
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
        if (n := checks.checked("n", n, checks.count)) < 2:
            raise LsaError("A theme is split into at least 2.", setting="n")
        at, method = self._position(theme), self._described.method
        return self._edited(edits.split(self._partition, at, n, method, progress))

    def export(self, path: PathLike, *, progress: Progress = silent) -> None:
        """Write the user's own table, with the columns ``theme`` and ``theme fit`` added.

        Parameters
        ----------
        path
            Its ending names the format, as for `write_table`.
        progress
            Called with each step's name and the share of it that is done.
        """
        self._study.export("table", path, self.assignments, self.fit, progress=progress)

    def _texts_of_table(self, new: Any) -> Any:
        """A table's column of texts, or its columns joined. Anything else is left as it is."""
        wanted = self._study.settings.text
        if wanted is None or not isinstance(new, pd.DataFrame):
            return new
        if all(map(pd.api.types.is_numeric_dtype, new.dtypes)):
            return new
        text = wanted if isinstance(wanted, str) else list(wanted)
        return pd.Series(read_corpus(new, text, label=False).texts, new.index, object)

    def _texts(self) -> tuple[Corpus, TextMatrix]:
        corpus, counts = self._study.corpus, self._study.counts
        if corpus is None or counts is None:
            raise LsaError("Quotes need the texts, and this study has none.", setting="contents")
        return corpus, counts

    def _edited(self, partition: Partition) -> Themes:
        own = [name.casefold() for name in partition.names if name is not None]
        for name in (name for name in partition.names if name and own.count(name.casefold()) > 1):
            raise LsaError(f"Two themes cannot both be called {name!r}. Merge them instead.")
        return self._study._with_themes(partition).themes()

    def _named(self, themes: np.ndarray) -> pd.Categorical:
        return pd.Categorical.from_codes(themes % (len(self) + 1), [*self.names, OTHER])

    def _position(self, theme: Any) -> int:
        if isinstance(theme, int | np.integer) and not isinstance(theme, bool):
            if not 0 <= theme < len(self):
                raise LsaError(f"The themes are at positions 0 to {len(self) - 1}, not {theme}.")
            return int(theme)
        folded = [name.casefold() for name in self.names]
        if (wanted := str(theme).strip().casefold()) == OTHER:
            raise LsaError(f"{OTHER!r} is no theme: it holds the documents that fit none.")
        if wanted not in folded:
            raise unknown_name("theme", theme, self.names)
        return folded.index(wanted)

    def _title(self) -> str:
        plural = "s" * (len(self) != 1)
        return f"{len(self):,} theme{plural} in {len(self._partition.docs):,} documents"


def _verdict(stability: float, size: int) -> str:
    # It is shown to two places, and 0.50 must not be called unstable.
    stability = round(stability, 2)
    if size < FEWEST_FOR_FAIR:
        stability = min(stability, VERDICTS["weak"])
    return next(word for word, least in VERDICTS.items() if stability >= least)


def _checked_name(name: Any) -> str | None:
    if name is None:
        return None
    if not isinstance(name, str) or not (name := " ".join(name.split())):
        raise LsaError("A theme's name is a text that is not blank.")
    if name.casefold() == OTHER:
        raise LsaError(f"{OTHER!r} names the documents that fit no theme. Choose another name.")
    return name
