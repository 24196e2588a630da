"""What each theme is about: its documents, its key terms, its name and its passages."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress, silent
from lsa_port.io.store import studies
from lsa_port.io.store.studies import ThemeSet
from lsa_port.learn.clustering import indicators
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import to_dense
from lsa_port.matrix.vocabulary import tabulate_phrases
from lsa_port.study.stages import Stages
from lsa_port.study.themes.finding import MIN_STABILITY
from lsa_port.study.themes.methods import ByWords, Method, fit_of_main, mentions_of
from lsa_port.study.themes.word_rows import term_shares
from lsa_port.text import Corpus, one_line
from lsa_port.text.sentences import Passages

OTHER = "other"
"""Stands for a theme where a document raises none."""

NO_ANSWER = "no answer"
"""Stands for a theme where a text is blank, or only says "None" or the like."""

VERDICTS = {"stable": 0.75, "fair": 0.6, "weak": MIN_STABILITY, "unstable": 0.0}
"""The least stability for each verdict."""

MIN_SIZE_FOR_FAIR = 15
"""Samples of fewer passages are nearly the same passages, and so agree on noise too."""

QUOTE_WIDTH = 280
"""The most characters that a quote should have, by default."""

_TERMS_IN_TABLE = 8
_ENTRIES_IN_NAME = 3
_TERMS_FOR_NAME = 12
# A word is in a name only if this share of the theme's documents use it.
_SHARE_FOR_NAME = 0.1
# A phrase stands for a word if it is in this share of the theme's passages that have the word.
_PHRASE_SHARE = 0.5
_MAX_PHRASES = 100
_PASSAGES_FOR_PHRASES = 300
_SHORTEST_ROOT = 4
_SHARED_LETTERS = 6

_QUOTE_CANDIDATES = 300
# A passage of fewer terms, such as "works great", says no more than the theme's name.
_TERMS_IN_GOOD_QUOTE = 7
_NEAR_REPEAT = 0.8
# What a passage keeps of its worth if it is too wide, or if its document has been quoted.
_LAST_RESORT = 0.01


class ThemeDescription:
    """What follows from one theme_set. Themes, documents and passages are given by position.

    ``words`` are the study's counts, if it has plain ones. Themes that are groups of documents are
    then described by words too.
    """

    def __init__(
        self, stages: Stages, theme_set: ThemeSet, method: Method, words: ByWords | None
    ) -> None:
        self.theme_set = theme_set
        self.method = method
        self._stages = stages
        self._words = words

    @property
    def names(self) -> list[str]:
        """The user's name for each theme, or else the one from its words."""
        pairs = zip(self.theme_set.names, self.theme_set.default_names, strict=True)
        return [given or default or "" for given, default in pairs]

    @cached_property
    def mentions(self) -> np.ndarray:
        """Documents × themes: whether a document raises a theme."""
        return mentions_of(self.method.membership(self.theme_set), self.theme_set)

    @cached_property
    def passage_mentions(self) -> np.ndarray:
        """Sentences × themes. In a group of documents, all their sentences count."""
        cells, document = self._sentences
        if self._words is None or self.theme_set.words is None:
            return self.mentions[document]
        return self._words.marks(cells, self.words)

    @property
    def passages_by_document(self) -> tuple[np.ndarray, np.ndarray]:
        """Documents × themes: the sentences that raise a theme. And each document's sentences."""
        document = self._sentences[1]
        by_document = indicators(document, len(self.mentions))
        raised = by_document @ self.passage_mentions.astype(np.float32)
        return raised.astype(int), np.bincount(document, minlength=len(self.mentions))

    @cached_property
    def words(self) -> list[list[str]]:
        """Each theme's words, best first. For a group of documents, those that describe it."""
        themes = range(len(self.theme_set.names))
        chosen: list[list[str]] = [[] for _ in themes]
        if self._words is not None:
            chosen = list(map(self._words.in_words(self.theme_set).words_of, themes))
        # A group may have no word of its own, if other groups use them all more.
        return [
            chosen[theme] or list(map(str, self.terms(theme, _TERMS_IN_TABLE).index))
            for theme in themes
        ]

    @property
    def fit(self) -> np.ndarray:
        return fit_of_main(self._fits, self.theme_set.parts)

    @property
    def assignments(self) -> pd.Categorical:
        """Every theme is a category, but the two remainders only if they have documents."""
        found = self.categorize(self.theme_set.themes)
        remainders = [name for name in (OTHER, NO_ANSWER) if name in found]
        return found.set_categories([*self.names, *remainders])

    def categorize(self, themes: np.ndarray) -> pd.Categorical:
        """The names of themes, or of the two remainders."""
        codes = np.where(themes < 0, len(self.names) - 1 - themes, themes)
        return pd.Categorical.from_codes(codes, [*self.names, OTHER, NO_ANSWER])

    def members(self, theme: int) -> tuple[np.ndarray, np.ndarray]:
        """The documents that raise a theme, or are in a remainder, best first; and their fit."""
        if theme < 0:
            at, fit = np.flatnonzero(self.theme_set.parts == theme), self.fit
        else:
            at = np.flatnonzero(self.mentions[:, theme])
            fit = self._fits[:, self.theme_set.theme_of == theme].max(axis=1)
        at = at[np.argsort(-fit[at], kind="stable")]
        return at, fit[at]

    def table(self, has_rates: bool, is_counted: np.ndarray | None = None) -> pd.DataFrame:
        """The table of `Themes.table_of`. By default all the documents are counted."""
        if is_counted is None:
            is_counted = np.ones(len(self.mentions), bool)
        remainders = self.theme_set.parts[:, None] == [studies.OTHER, studies.NO_ANSWER]
        members = np.hstack([self.mentions, remainders])
        sizes = members[is_counted].sum(axis=0)
        stability = self._stability()
        columns = {"size": sizes, "share": sizes / max(is_counted.sum(), 1)}
        evidence = self.mentions.sum(axis=0)
        if has_rates:
            evidence = self.passage_mentions.sum(axis=0)
            raised, sentences = (each[is_counted].sum(axis=0) for each in self.passages_by_document)
            columns["rate"] = np.array([*raised / max(sentences, 1), np.nan, np.nan])
        table = pd.DataFrame(columns, pd.Index([*self.names, OTHER, NO_ANSWER], name="theme"))
        table["stability"] = [*stability, np.nan, np.nan]
        table["verdict"] = [*map(_verdict, stability, evidence), "", ""]
        table["terms"] = [*(", ".join(each[:_TERMS_IN_TABLE]) for each in self.words), "", ""]
        return table[members.any(axis=0)]

    def terms(self, theme: int, top: int | None) -> pd.DataFrame:
        """By term, best first: the shares of documents ``inside`` and ``outside`` that hold it."""
        is_member = self._shaping(self.mentions[:, theme], self.method.is_fitted)
        is_other = self.method.is_fitted & ~is_member
        if self._words is None:
            return self._terms_without_counts(is_member, is_other, top)
        terms, cells = self._words.terms, self._words.cells
        inside, outside = (term_shares(cells, mask) for mask in (is_member, is_other))
        score = self._keyness(theme)
        best = top_n(score, top)
        best = best[score[best] > 0]
        columns = {"inside": inside[best], "outside": outside[best]}
        return pd.DataFrame(columns, terms[best].rename("term"))

    def with_default_names(self, progress: Progress) -> ThemeSet:
        """The set of themes with a name from its words for each theme. No two names are alike."""
        given, defaults = self.theme_set.names, list(self.theme_set.default_names)
        taken = {OTHER, NO_ANSWER, *(name.casefold() for name in given if name)}
        for theme, name in enumerate(defaults):
            if name is not None and given[theme] is None:
                defaults[theme] = None if name.casefold() in taken else name
                taken.add(name.casefold())
        for theme, name in enumerate(defaults):
            if name is None and given[theme] is None:
                progress("Naming themes", theme / len(defaults))
                defaults[theme] = name = free_name(self._name_entries(theme), taken)
                taken.add(name.casefold())
        if tuple(defaults) == self.theme_set.default_names:
            return self.theme_set
        return replace(self.theme_set, default_names=tuple(defaults))

    def passages(self, themes: Iterable[int], is_wanted: np.ndarray) -> pd.DataFrame:
        """The table of `Themes.passages`, by position. ``is_wanted`` is a mask of documents."""
        corpus, words = self.require_texts()
        cells, document = self._sentences
        rows = []
        for theme in themes:
            own = self.words[theme]
            at = np.flatnonzero(self.passage_mentions[:, theme] & is_wanted[document])
            held = cells[at][:, words.terms.get_indexer(own)].sorted_indices()
            spans = zip(*(each[at] for each in self._spans), strict=True)
            for row, (text, start, end) in enumerate(spans):
                found = held.indices[held.indptr[row] : held.indptr[row + 1]]
                shown = ", ".join(own[word] for word in found)
                passage = corpus.texts[text][start:end]
                rows.append((text, self.names[theme], shown, int(start), int(end), passage))
        table = pd.DataFrame(rows, columns=["at", "theme", "words", "start", "end", "text"])
        table = table.astype({"at": int, "start": int, "end": int})
        return table.sort_values(["at", "start"], kind="stable").set_index("at")

    def quotes(
        self, themes: Iterable[int], number: int, width: int, is_wanted: np.ndarray
    ) -> pd.DataFrame:
        """The table of `Themes.quotes`, by position. ``is_wanted`` is a mask of documents."""
        corpus = self.require_texts()[0]
        rows = [
            (at, self.names[theme], corpus.names[at], quote)
            for theme in themes
            for at, quote in self._quotes_of(theme, number, width, is_wanted)
        ]
        index = pd.Index([row[0] for row in rows], dtype=int)
        columns = ["theme", "document", "quote"]
        return pd.DataFrame([row[1:] for row in rows], index, columns, object)

    def require_texts(self) -> tuple[Corpus, ByWords]:
        corpus = self._stages.source.corpus
        if corpus is None or self._words is None:
            raise LsaError("Quotes need the texts, and this study has none.", setting="contents")
        return corpus, self._words

    @cached_property
    def _fits(self) -> np.ndarray:
        return self.method.fits(self.theme_set.parts, len(self.theme_set.theme_of))

    @cached_property
    def _sentences(self) -> tuple[sparse.csr_array, np.ndarray]:
        if self._words is None:
            return sparse.csr_array((len(self.mentions), 0)), np.arange(len(self.mentions))
        return self._words.sentences(self._stages, silent)

    @property
    def _spans(self) -> Passages:
        spans = self._stages.passages(silent)
        assert spans is not None
        return spans

    def _quotes_of(
        self, theme: int, number: int, width: int, is_wanted: np.ndarray
    ) -> list[tuple[int, str]]:
        """A theme's quotes, each with its document."""
        corpus, words = self.require_texts()
        at = self._passages_to_quote(theme, is_wanted[self._spans.document])
        if not len(at):
            return []
        document, start, end = (each[at] for each in self._spans)
        # A short text that was taken as a whole is quoted so, unless it may have a title or footer.
        whole = [corpus.texts[each] for each in document.tolist()]
        lengths = np.array(list(map(len, whole)))
        is_whole = (lengths <= width) & (self.theme_set.found_in == "texts")
        is_whole &= ["\n" not in text.strip() for text in whole]
        start, end = np.where(is_whole, 0, start), np.where(is_whole, lengths, end)
        both = sparse.vstack([self._sentences[0][at], words.cells[document]], format="csr")
        counts = both[np.arange(len(at)) + len(at) * is_whole]

        vectors = words.weigh(counts)
        worth = _worth_quoting(vectors, np.diff(counts.indptr))
        # A list of everything shows no theme well.
        worth /= np.maximum(words.marks(counts, self.words).sum(axis=1), 1)
        worth *= np.where(end - start > width, _LAST_RESORT * width / np.maximum(end - start, 1), 1)

        # Passages of equal worth are told apart by their text, and not by the order of the rows.
        least = worth[top_n(worth, max(_QUOTE_CANDIDATES, 3 * number))].min()
        candidates = np.flatnonzero(worth >= least).tolist()
        texts = {pick: whole[pick][start[pick] : end[pick]] for pick in candidates}
        best = np.array(sorted(candidates, key=lambda pick: (-worth[pick], texts[pick])))
        chosen = best[_choose_unlike(vectors[best], worth[best], document[best], number)]
        readable = self._stages.tokenizer(silent).readable
        return [(int(document[pick]), one_line(readable(texts[pick]))) for pick in chosen]

    def _passages_to_quote(self, theme: int, is_wanted: np.ndarray) -> np.ndarray:
        """In a group of documents, the sentences that hold its words are better than the rest."""
        assert self._words is not None
        cells = self._sentences[0]
        is_wanted = is_wanted & self.passage_mentions[:, theme] & (np.diff(cells.indptr) > 0)
        if self.theme_set.words is None:
            has_word = is_wanted & self._words.marks(cells, [self.words[theme]])[:, 0]
            is_wanted = has_word if has_word.any() else is_wanted
        return np.flatnonzero(is_wanted)

    def _stability(self) -> np.ndarray:
        """A merged theme has the mean of its parts, weighted by their sizes."""
        sizes = self.method.membership(self.theme_set).sum(axis=0)
        theme_of = self.theme_set.theme_of
        sums = np.bincount(theme_of, sizes * self.theme_set.stability)
        return sums / np.bincount(theme_of, sizes)

    def _shaping(self, is_member: np.ndarray, is_fitted: np.ndarray) -> np.ndarray:
        """The members that were not folded in, since folding in is to change nothing."""
        return is_member & is_fitted if (is_member & is_fitted).any() else is_member

    def _as_found(self, theme: int) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        """The counts of the texts or the sentences, and masks of the theme's and of the others."""
        assert self._words is not None
        if self.theme_set.found_in == "sentences":
            cells, document = self._sentences
            raised, is_fitted = self.passage_mentions[:, theme], self.method.is_fitted[document]
        else:
            cells, raised = self._words.cells, self.mentions[:, theme]
            is_fitted = self.method.is_fitted
        is_member = self._shaping(raised, is_fitted)
        return cells, is_member, is_fitted & ~is_member

    def _keyness(self, theme: int) -> np.ndarray:
        """How much each term tells of a theme."""
        cells, is_member, is_other = self._as_found(theme)
        inside, outside = term_shares(cells, is_member), term_shares(cells, is_other)
        # A term's part in the divergence from the rest; half a passage stands in for none.
        score = inside * np.log(np.maximum(inside, 1e-300) / (outside + 0.5 / (is_other.sum() + 1)))
        uses = inside * is_member.sum()
        own_share = uses / np.maximum(uses + outside * is_other.sum(), 1e-9)
        # One such as "not", which is mostly used in other themes, tells less of this one.
        score = (score * np.cbrt(own_share)).round(12)
        return score if score.max(initial=0) > 0 else inside

    def _terms_without_counts(
        self, is_member: np.ndarray, is_other: np.ndarray, top: int | None
    ) -> pd.DataFrame:
        rows, space = self.method.rows, self._stages.space(silent)
        difference = is_member @ rows / is_member.sum() - is_other @ rows / max(is_other.sum(), 1)
        score = space.tk.to_numpy() @ difference
        best = top_n(score, top)
        terms = space.terms[best[score[best] > 0]].rename("term")
        return pd.DataFrame(np.nan, terms, ["inside", "outside"])

    def _name_entries(self, theme: int) -> list[str]:
        """What a name is made of, best first: the words that many of its documents use."""
        if self._words is None:
            return self.words[theme]
        cells, is_member, _ = self._as_found(theme)
        terms = self._words.terms
        own = terms.get_indexer(self.words[theme])
        # A sentence seldom has two words for one subject, so documents count unless they are long.
        if self._stages.has_long_texts(silent):
            share = term_shares(cells, is_member)[own]
        else:
            is_counted = self._shaping(self.mentions[:, theme], self.method.is_fitted)
            share = term_shares(self._words.cells, is_counted)[own]
        ranked = top_n(share, _TERMS_FOR_NAME)
        best = own[ranked[share[ranked] >= min(_SHARE_FOR_NAME, share.max(initial=0))]]
        sample = self._sample_for_phrases(np.flatnonzero(is_member))
        holders = pd.Series((cells[sample][:, best] > 0).sum(axis=0), terms[best])
        return self._with_phrases(holders, sample)

    def _sample_for_phrases(self, members: np.ndarray) -> np.ndarray:
        """At even steps through the texts in alphabetical order, which no order of rows changes."""
        corpus, step = self._stages.source.corpus, math.ceil(len(members) / _PASSAGES_FOR_PHRASES)
        if corpus is None or step < 2:
            return members
        if self.theme_set.found_in == "sentences":
            spans = zip(*(each[members].tolist() for each in self._spans), strict=True)
            texts = [corpus.texts[at][start:end] for at, start, end in spans]
        else:
            texts = [corpus.texts[at] for at in members.tolist()]
        return np.sort(members[np.argsort(np.array(texts, object))[::step]])

    def _with_phrases(self, holders: pd.Series, members: np.ndarray) -> list[str]:
        """The terms, each as a phrase if it mostly stands in one, and no word twice.

        ``holders`` has, for each term, the number of ``members`` that hold it.
        """
        tokens, counts = self._stages.tokens(silent), self._stages.require_counts(silent)
        phrases: dict[str, tuple[set[str], int]] = {}
        if tokens is not None:
            is_by_sentence = self.theme_set.found_in == "sentences"
            ranges = tokens.by_passage(members) if is_by_sentence else tokens.by_document(members)
            least = max(math.ceil(_PHRASE_SHARE * min(holders, default=0)), 2)
            found = tabulate_phrases(ranges, None, least)["documents"]
            commonest = sorted(found.items(), key=lambda item: (-item[1], item[0]))
            for phrase, size in commonest[:_MAX_PHRASES]:
                phrases[str(phrase)] = set(counts.encoder.tokenizer(str(phrase))), size
        entries: list[str] = []
        used: set[str] = set()
        for term, size in zip(map(str, holders.index), holders, strict=True):
            # The words of a pair or phrase that is itself a term are joined by "_".
            parts = term.replace("_", " ").split() or [term]
            if any(share_root(word, each) for word in (term, *parts) for each in used):
                continue
            fitting = (
                phrase
                for phrase, (own, holding) in phrases.items()
                if term in own and not own & used and holding >= _PHRASE_SHARE * size
            )
            entry = next(fitting, " ".join(parts))
            # So "wifi" and "wi fi" are not both in a name.
            as_one_word = entry.replace(" ", "")
            if as_one_word not in used:
                entries.append(entry)
            used.update([term, as_one_word, *parts], phrases[entry][0] if entry in phrases else ())
        return entries


def free_name(entries: Sequence[str], taken: set[str]) -> str:
    """The first few entries. If that name is taken, more of them, and at last a number."""
    for size in range(_ENTRIES_IN_NAME, _TERMS_FOR_NAME):
        name = ", ".join(entries[:size])
        if name and name.casefold() not in taken:
            return name
    short = ", ".join(entries[:_ENTRIES_IN_NAME]) or "theme"
    numbered = (f"{short} ({number})" for number in count(2))
    return next(name for name in numbered if name.casefold() not in taken)


def share_root(one: str, other: str) -> bool:
    """As "israel" and "israeli" are, which the stemmer keeps apart."""
    root = min(len(one), len(other), _SHARED_LETTERS)
    return one == other or (root >= _SHORTEST_ROOT and one[:root] == other[:root])


def _verdict(stability: float, size: int) -> str:
    # It is shown to two places, and 0.50 must not be called unstable.
    stability = round(stability, 2)
    if size < MIN_SIZE_FOR_FAIR:
        stability = min(stability, VERDICTS["weak"])
    return next(word for word, least in VERDICTS.items() if stability >= least)


def _worth_quoting(vectors: sparse.csr_array, lengths: np.ndarray) -> np.ndarray:
    """How typical each passage is of them all, less if it is too short to say much."""
    typical = vectors @ np.sqrt(vectors.mean(axis=0))
    worth = np.maximum(typical, 1e-6) * np.minimum(lengths / _TERMS_IN_GOOD_QUOTE, 1) ** 2
    return worth.round(10)


def _choose_unlike(
    vectors: sparse.csr_array, worth: np.ndarray, document: np.ndarray, number: int
) -> list[int]:
    """The positions of up to ``number`` worthy passages that differ, from different documents."""
    # Each passage's highest cosine with one that is already chosen.
    likeness = np.zeros(len(worth))
    chosen: list[int] = []
    while len(chosen) < number and likeness.min() < _NEAR_REPEAT:
        gain = (
            worth * (1 - likeness) * np.where(np.isin(document, document[chosen]), _LAST_RESORT, 1)
        )
        pick = int(np.where(likeness < _NEAR_REPEAT, gain.round(10), -1).argmax())
        chosen.append(pick)
        likeness = np.maximum(likeness, vectors @ to_dense(vectors[[pick]])[0])
        likeness[pick] = 1
    return chosen
