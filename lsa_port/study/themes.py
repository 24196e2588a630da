"""`Themes`: what a user sees of a study's themes, and does with them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import (
    check_count,
)
from lsa_port.core.errors import LsaError, unknown_name
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.io import read_corpus
from lsa_port.io.store.studies import Partition
from lsa_port.learn.clustering import Rows
from lsa_port.linalg import top_n
from lsa_port.matrix import TextMatrix, collocations
from lsa_port.matrix.cells import densified
from lsa_port.space import LSASpace, summarize
from lsa_port.space.ranking import checked_top
from lsa_port.study import partition as edits
from lsa_port.study.coding import hidden_rows
from lsa_port.study.groups import Groups
from lsa_port.study.partition import Method
from lsa_port.study.search import passage
from lsa_port.study.trends import Trends
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.files import PathLike
from lsa_port.text.words import kind_of

if TYPE_CHECKING:
    from lsa_port.study.study import Study


# GATHERED from study.themes.naming: A theme's name, made of its telling terms and of the phrases
# that they stand in.


TERMS_FOR_NAME = 12
_ENTRIES_IN_NAME = 3
_PAIRS = 300
# A phrase stands for a term if it is in this share of the texts that have the term.
_PHRASE_SHARE = 0.4
# A word such as "no", "get" or "automatic" seldom ends a clause, and says little without the next.
_SELDOM_LAST, _OPEN_PHRASE_SHARE, _FEWEST_FOR_OPEN_PHRASE = 0.15, 0.1, 5
_SMALL_WORD = 3
_SHORTEST_ROOT, _SHARED_LETTERS = 4, 6


def with_phrases(held: pd.Series, texts: Sequence[str], tokenizer: Tokenizer) -> list[str]:
    """The terms, best first, each as a phrase if that says more, and no word twice.

    ``held`` has, for each term, the number of ``texts`` that hold it. Numbers, and small words
    that find no phrase, come last unless most texts hold them.
    """
    pairs = collocations(Corpus(texts), tokenizer, _PAIRS)["documents"]
    pairs = pairs.sort_values(ascending=False, kind="stable")
    words = {phrase: set(tokenizer(phrase)) for phrase in pairs.index}
    whole = "\n".join(texts).lower()
    entries, fillers, used = list[str](), list[str](), set[str]()
    for term, documents in held.items():
        # The words of a pair or phrase that is itself a term are joined by "_".
        own = term.replace("_", " ").split()
        if any(_are_alike(word, each) for word in (term, *own) for each in used):
            continue
        free = pairs[[term in each and not used & each for each in words.values()]]
        fitting = list(free.index[free >= max(_PHRASE_SHARE * documents, 2)])
        least = max(_OPEN_PHRASE_SHARE * documents, _FEWEST_FOR_OPEN_PHRASE)
        onward = [phrase for phrase in free.index[free >= least] if phrase.startswith(f"{term} ")]
        is_open = not fitting and _is_seldom_last(term, whole)
        fitting += onward * is_open
        entry = fitting[0] if fitting else " ".join(own) or term
        is_small = is_open and not onward and len(term) <= _SMALL_WORD
        is_filler = (
            (is_small or kind_of(term) == "number") and not fitting and 2 * documents < len(texts)
        )
        (fillers if is_filler else entries).append(entry)
        used |= {term, *own, *words.get(entry, ())}
    return entries + fillers


def free_name(entries: list[str], taken: set[str]) -> str:
    longer = (", ".join(entries[:size]) for size in range(_ENTRIES_IN_NAME, TERMS_FOR_NAME))
    first = ", ".join(entries[:_ENTRIES_IN_NAME]) or "theme"
    numbered = (f"{first} ({number})" for number in range(2, len(taken) + 3))
    return next(name for name in (*longer, *numbered) if name and name.casefold() not in taken)


def _is_seldom_last(word: str, text: str) -> bool:
    followers = re.findall(rf"(?<!\w){re.escape(word)}(?!\w)([ -]\w|)", text)
    return followers.count("") < _SELDOM_LAST * len(followers)


def _are_alike(one: str, other: str) -> bool:
    """As "israel" and "israeli" are, which the stemmer keeps apart."""
    root = min(len(one), len(other), _SHARED_LETTERS)
    return one == other or (root >= _SHORTEST_ROOT and one[:root] == other[:root])


# GATHERED from study.themes.describing: What each theme is about: its members, its telling terms
# and its name.


OTHER = "other"
_TEXTS_FOR_PHRASES = 300
_LETTERS_FOR_PHRASES = 2000


class Description:
    """What follows from one partition. ``source`` is the counts, or a space that came alone."""

    def __init__(
        self,
        partition: Partition,
        method: Method,
        source: TextMatrix | LSASpace,
        corpus: Corpus | None,
    ) -> None:
        self.partition, self.method, self._source, self._corpus = partition, method, source, corpus

    @cached_property
    def fit(self) -> np.ndarray:
        return self.method.fit_of(self.partition.parts, len(self.partition.theme_of))

    @cached_property
    def is_hidden(self) -> np.ndarray:
        return hidden_rows(self._corpus, len(self.partition.docs))

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The positions of each theme's documents, best fit first; and last those of "other"."""
        count = len(self.partition.names)
        themes = self.partition.themes % (count + 1)
        order = np.lexsort((-self.fit, themes))
        return np.split(order, np.cumsum(np.bincount(themes, minlength=count + 1))[:-1])

    @cached_property
    def stability(self) -> np.ndarray:
        """A merged theme has the mean of its parts, by their size."""
        parts, theme_of = self.partition.parts, self.partition.theme_of
        sizes = np.bincount(parts[parts >= 0], minlength=len(theme_of))
        return np.bincount(theme_of, sizes * self.partition.stability) / np.bincount(
            theme_of, sizes
        )

    @cached_property
    def names(self) -> list[str]:
        """Those of the themes, without "other". No two are alike."""
        taken = {OTHER, *(name.casefold() for name in self.partition.names if name)}
        names = []
        for theme, name in enumerate(self.partition.names):
            if name is None:
                name = free_name(self._entries(theme), taken)
                taken.add(name.casefold())
            names.append(name)
        return names

    def terms(self, theme: int, top: int | None) -> pd.DataFrame:
        """By term, best first: the shares of documents ``inside`` and ``outside`` that hold it."""
        members, source = self._shaping(theme), self._source
        rest = max(self.method.is_fitted.sum() - len(members), 1)
        if isinstance(source, LSASpace):
            rows = self.method.rows
            own, whole = rows[members].sum(axis=0), self.method.is_fitted @ rows
            score = source.tk.to_numpy() @ (own / len(members) - (whole - own) / rest)
            inside = outside = np.full(len(score), np.nan)
        else:
            within = self._presence[members].sum(axis=0)
            inside, outside = within / len(members), (self._doc_freq - within) / rest
            # A term's part in the divergence from the rest; half a document stands in for none.
            score = inside * np.log(np.maximum(inside, 1e-300) / (outside + 0.5 / (rest + 1)))
            # One such as "not", which is mostly used in other themes, tells less of this one.
            score *= np.cbrt(within / np.maximum(self._doc_freq, 1))
            score = score if score.max() > 0 else inside
            if self.is_hidden[members].any():
                score = score * (self._presence[self._visible(members)].sum(axis=0) > 0)
        best = top_n(score, top)
        best = best[score[best] > 0]
        columns = {"inside": inside[best], "outside": outside[best]}
        return pd.DataFrame(columns, source.terms[best].rename("term"))

    def _shaping(self, theme: int) -> np.ndarray:
        """The members that were not folded in, since folding in is to change nothing."""
        members = self.members[theme]
        is_fitted = self.method.is_fitted[members]
        return members[is_fitted] if is_fitted.any() else members

    def _visible(self, members: np.ndarray) -> np.ndarray:
        """Rows that a workbook hid count in a theme, but lend it no word."""
        return members[~self.is_hidden[members]]

    @cached_property
    def _presence(self) -> sparse.csr_array:
        assert isinstance(self._source, TextMatrix)
        return sparse.csr_array(self._source.cells.T != 0).astype(np.int32)

    @cached_property
    def _doc_freq(self) -> np.ndarray:
        return self.method.is_fitted.astype(np.int32) @ self._presence

    def _entries(self, theme: int) -> list[str]:
        """What a name is made of, best first."""
        members = self._shaping(theme)
        if not len(visible := self._visible(members)):
            return ["hidden rows"]
        key = "entries", np.sort(members).tobytes()
        if key not in self.method.results:
            terms = self.terms(theme, TERMS_FOR_NAME).index
            self.method.results[key] = self._with_phrases(terms, visible)
        return self.method.results[key]

    def _with_phrases(self, terms: pd.Index, members: np.ndarray) -> list[str]:
        source, corpus = self._source, self._corpus
        if corpus is None or isinstance(source, LSASpace) or source.recipe.tokenizer is None:
            return list(map(str, terms))
        sample = members[:: -(-len(members) // _TEXTS_FOR_PHRASES)]
        texts = [corpus.texts[at][:_LETTERS_FOR_PHRASES] for at in sample]
        held = self._presence[sample][:, source.terms.get_indexer(terms)].sum(axis=0)
        return with_phrases(pd.Series(held, terms), texts, source.recipe.tokenizer)


# GATHERED from study.themes.quotes: A few documents that speak for a theme.


_CANDIDATES = 300
# A text of fewer terms, such as "works great", says no more than the theme's name.
_TERMS_THAT_SAY_SOMETHING = 8
_NEAR_REPEAT = 0.8
_TITLE = re.compile(r"\s*([^\n]{0,199}[\w)?])[ \t\r]*\n[ \t\r]*\n\s*(?=\S)")


def quote_from(text: str, terms: Sequence[str], tokenizer: Tokenizer, width: int) -> str:
    """The `passage` with most of ``terms``, after the text's title if it has one and it fits."""
    title = _TITLE.match(text)
    if title is None or 2 * len(title[1]) > width:
        return passage(text, terms, tokenizer, width)
    parts = (title[1], width), (text[title.end() :], width - len(title[1]))
    return " — ".join(passage(part, terms, tokenizer, most) for part, most in parts)


def choose_quotes(
    rows: Rows, members: np.ndarray, fit: np.ndarray, lengths: np.ndarray, count: int
) -> list[int]:
    """Positions of up to ``count`` members that fit well, are not too short, and differ.

    ``fit`` and ``lengths``, in terms, are given for all documents.
    """
    worth = np.maximum(fit[members], 1e-9)
    worth *= np.minimum(lengths[members] / _TERMS_THAT_SAY_SOMETHING, 1) ** 2
    # Hundreds of repeats of the best answer must not crowd out the other candidates.
    _, firsts = np.unique(worth.round(12) + lengths[members], return_index=True)
    firsts = firsts if len(members) > _CANDIDATES else np.arange(len(members))
    best = firsts[np.argsort(-worth[firsts], kind="stable")[: max(_CANDIDATES, 3 * count)]]
    candidates, worth = members[best], worth[best]
    vectors, likeness, chosen = rows[candidates], np.zeros(len(best)), list[int]()
    while len(chosen) < count and (is_open := likeness < _NEAR_REPEAT).any():
        pick = int(np.where(is_open, worth * (1 - likeness), -1).argmax())
        chosen.append(int(candidates[pick]))
        likeness = np.maximum(likeness, vectors @ densified(vectors[[pick]])[0])
        likeness[pick] = 1
    return chosen


# GATHERED from study.themes.themes: `Themes`: what a user sees of a study's themes, and does with
# them.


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
        n = check_count("n", n)
        width = check_count("width", width)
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
        if (n := check_count("n", n)) < 2:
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
