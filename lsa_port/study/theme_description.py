"""What each theme is about: its members, its key terms, its name and its quotes."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.io.store.studies import Partition
from lsa_port.learn.clustering import Rows
from lsa_port.linalg import top_n
from lsa_port.matrix import TextMatrix, collocations
from lsa_port.matrix.cells import to_dense
from lsa_port.space import LSASpace
from lsa_port.study.partition import Method
from lsa_port.study.search import passage
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.words import kind_of

OTHER = "other"
"""Stands for a theme where a document fits none."""

VERDICTS = {"stable": 0.75, "fair": 0.6, "weak": 0.5, "unstable": 0.0}
"""The least stability for each verdict. Shuffled words reach 0.5 in a few hundred short texts."""

MIN_SIZE_FOR_FAIR = 15
"""Samples of fewer documents are nearly the same documents, and so agree on noise too."""

QUOTE_WIDTH = 280
"""The most characters in a quote, by default."""

_TERMS_IN_TABLE = 8

_TERMS_FOR_NAME = 12
_ENTRIES_IN_NAME = 3
_TEXTS_FOR_PHRASES = 300
_LETTERS_FOR_PHRASES = 2000
_MAX_PHRASES = 300
# A phrase stands for a term if it is in this share of the texts that have the term.
_PHRASE_SHARE = 0.4
# A word such as "no", "get" or "automatic" seldom ends a clause, and says little without the next.
# Such an open word takes a phrase that is in fewer of its texts.
_SELDOM_LAST = 0.15
_OPEN_PHRASE_SHARE = 0.1
_MIN_OPEN_PHRASE_TEXTS = 5
_SMALL_WORD = 3
_SHORTEST_ROOT = 4
_SHARED_LETTERS = 6

_QUOTE_CANDIDATES = 300
# A text of fewer terms, such as "works great", says no more than the theme's name.
_TERMS_IN_GOOD_QUOTE = 8
_NEAR_REPEAT = 0.8
_TITLE = re.compile(r"\s*([^\n]{0,199}[\w)?])[ \t\r]*\n[ \t\r]*\n\s*(?=\S)")


class ThemeDescription:
    """What follows from one partition. Themes and documents are given by their positions.

    ``source`` is the counts, or a space that came without them.
    """

    def __init__(
        self,
        partition: Partition,
        method: Method,
        source: TextMatrix | LSASpace,
        corpus: Corpus | None,
    ) -> None:
        self.partition = partition
        self.method = method
        self._source = source
        self._corpus = corpus
        self.names = self._choose_names()

    @cached_property
    def fit(self) -> np.ndarray:
        return self.method.fit_of(self.partition.parts, len(self.partition.theme_of))

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The positions of each theme's documents, best fit first; and last those of "other"."""
        groups = len(self.partition.names) + 1
        themes = self.partition.themes % groups
        order = np.lexsort((-self.fit, themes))
        return np.split(order, np.cumsum(np.bincount(themes, minlength=groups))[:-1])

    @property
    def assignments(self) -> pd.Categorical:
        return self.categorize(self.partition.themes).remove_unused_categories()

    def categorize(self, themes: np.ndarray) -> pd.Categorical:
        """The names of themes, where -1 is "other"."""
        codes = np.where(themes < 0, len(self.names), themes)
        return pd.Categorical.from_codes(codes, [*self.names, OTHER])

    def table(self) -> pd.DataFrame:
        """The table of `Themes.table`."""
        sizes = np.array([len(members) for members in self.members])
        stability = self._stability()
        terms = (self.terms(theme, _TERMS_IN_TABLE).index for theme in range(len(self.names)))
        columns = {
            "size": sizes,
            "share": sizes / sizes.sum(),
            "stability": [*stability, np.nan],
            "verdict": [*map(_verdict, stability, sizes), ""],
            "terms": [*(", ".join(map(str, each)) for each in terms), ""],
        }
        return pd.DataFrame(columns, pd.Index([*self.names, OTHER], name="theme"))[sizes > 0]

    def terms(self, theme: int, top: int | None) -> pd.DataFrame:
        """By term, best first: the shares of documents ``inside`` and ``outside`` that hold it."""
        members, source = self._fitted_members(theme), self._source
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
            if score.max() <= 0:
                score = inside
        best = top_n(score, top)
        best = best[score[best] > 0]
        columns = {"inside": inside[best], "outside": outside[best]}
        return pd.DataFrame(columns, source.terms[best].rename("term"))

    def quotes(
        self, themes: Iterable[int], number: int, width: int, is_wanted: np.ndarray
    ) -> pd.DataFrame:
        """The table of `Themes.quotes`, by position. ``is_wanted`` is a mask of documents."""
        corpus, counts = self.texts_and_counts()
        lengths = (counts.cells != 0).sum(axis=0)
        rows = {}
        for theme in themes:
            members = np.flatnonzero(is_wanted & (self.partition.themes == theme))
            if not len(members):
                continue
            terms = list(self.terms(theme, _TERMS_IN_TABLE).index)
            for at in _choose_quotes(self.method.rows, members, self.fit, lengths, number):
                quote = _quote_from(corpus.texts[at], terms, counts.encoder.tokenizer, width)
                rows[at] = (self.names[theme], corpus.names[at], quote)
        positions = pd.Index(list(rows), dtype=int)
        return pd.DataFrame(list(rows.values()), positions, ["theme", "document", "quote"], object)

    def texts_and_counts(self) -> tuple[Corpus, TextMatrix]:
        if self._corpus is None or isinstance(self._source, LSASpace):
            raise LsaError("Quotes need the texts, and this study has none.", setting="contents")
        return self._corpus, self._source

    def _stability(self) -> np.ndarray:
        """A merged theme has the mean of its parts, weighted by their sizes."""
        parts, theme_of = self.partition.parts, self.partition.theme_of
        sizes = np.bincount(parts[parts >= 0], minlength=len(theme_of))
        sums = np.bincount(theme_of, sizes * self.partition.stability)
        return sums / np.bincount(theme_of, sizes)

    def _fitted_members(self, theme: int) -> np.ndarray:
        """The members that were not folded in, since folding in is to change nothing."""
        members = self.members[theme]
        is_fitted = self.method.is_fitted[members]
        return members[is_fitted] if is_fitted.any() else members

    @cached_property
    def _presence(self) -> sparse.csr_array:
        assert isinstance(self._source, TextMatrix)
        return sparse.csr_array(self._source.cells.T != 0).astype(np.int32)

    @cached_property
    def _doc_freq(self) -> np.ndarray:
        return self.method.is_fitted.astype(np.int32) @ self._presence

    def _choose_names(self) -> list[str]:
        """The user's name for each theme, or else one from its terms. No two are alike."""
        taken = {OTHER, *(name.casefold() for name in self.partition.names if name)}
        names = []
        for theme, name in enumerate(self.partition.names):
            if name is None:
                name = _free_name(self._name_entries(theme), taken)
                taken.add(name.casefold())
            names.append(name)
        return names

    def _name_entries(self, theme: int) -> list[str]:
        """What a name is made of, best first."""
        members = self._fitted_members(theme)
        key = np.sort(members).tobytes()
        return self.method.name_entries.get(key, lambda _: self._find_entries(theme, members))

    def _find_entries(self, theme: int, members: np.ndarray) -> list[str]:
        source, corpus = self._source, self._corpus
        terms = self.terms(theme, _TERMS_FOR_NAME).index
        if corpus is None or isinstance(source, LSASpace) or source.recipe.tokenizer is None:
            return list(map(str, terms))
        sample = members[:: math.ceil(len(members) / _TEXTS_FOR_PHRASES)]
        texts = [corpus.texts[at][:_LETTERS_FOR_PHRASES] for at in sample]
        doc_freq = self._presence[sample][:, source.terms.get_indexer(terms)].sum(axis=0)
        return expand_to_phrases(pd.Series(doc_freq, terms), texts, source.recipe.tokenizer)


def expand_to_phrases(doc_freq: pd.Series, texts: Sequence[str], tokenizer: Tokenizer) -> list[str]:
    """The terms, best first, each as a phrase if that says more, and no word twice.

    ``doc_freq`` has, for each term, the number of ``texts`` that hold it. Numbers, and small words
    that find no phrase, come last unless most texts hold them.
    """
    phrases = collocations(Corpus(texts), tokenizer, _MAX_PHRASES)["documents"]
    phrases = phrases.sort_values(ascending=False, kind="stable")
    words_of = {phrase: set(tokenizer(phrase)) for phrase in phrases.index}
    all_text = "\n".join(texts).lower()
    entries: list[str] = []
    fillers: list[str] = []
    used: set[str] = set()
    for term, documents in doc_freq.items():
        # The words of a pair or phrase that is itself a term are joined by "_".
        words = term.replace("_", " ").split()
        if any(_share_root(word, each) for word in (term, *words) for each in used):
            continue
        unused = phrases[[term in each and not used & each for each in words_of.values()]]
        fitting = list(unused.index[unused >= max(_PHRASE_SHARE * documents, 2)])
        is_open = not fitting and _is_seldom_last(term, all_text)
        if is_open:
            least = max(_OPEN_PHRASE_SHARE * documents, _MIN_OPEN_PHRASE_TEXTS)
            common = unused.index[unused >= least]
            fitting = [phrase for phrase in common if phrase.startswith(f"{term} ")]
        entry = fitting[0] if fitting else " ".join(words) or term
        says_little = (is_open and len(term) <= _SMALL_WORD) or kind_of(term) == "number"
        if says_little and not fitting and 2 * documents < len(texts):
            fillers.append(entry)
        else:
            entries.append(entry)
        used.update([term, *words, *words_of.get(entry, ())])
    return entries + fillers


def _free_name(entries: list[str], taken: set[str]) -> str:
    """The first few entries. If that name is taken, more of them, and at last a number."""
    for size in range(_ENTRIES_IN_NAME, _TERMS_FOR_NAME):
        name = ", ".join(entries[:size])
        if name and name.casefold() not in taken:
            return name
    short = ", ".join(entries[:_ENTRIES_IN_NAME]) or "theme"
    numbered = (f"{short} ({number})" for number in count(2))
    return next(name for name in numbered if name.casefold() not in taken)


def _is_seldom_last(word: str, text: str) -> bool:
    followers = re.findall(rf"(?<!\w){re.escape(word)}(?!\w)([ -]\w|)", text)
    return followers.count("") < _SELDOM_LAST * len(followers)


def _share_root(one: str, other: str) -> bool:
    """As "israel" and "israeli" are, which the stemmer keeps apart."""
    root = min(len(one), len(other), _SHARED_LETTERS)
    return one == other or (root >= _SHORTEST_ROOT and one[:root] == other[:root])


def _verdict(stability: float, size: int) -> str:
    # It is shown to two places, and 0.50 must not be called unstable.
    stability = round(stability, 2)
    if size < MIN_SIZE_FOR_FAIR:
        stability = min(stability, VERDICTS["weak"])
    return next(word for word, least in VERDICTS.items() if stability >= least)


def _choose_quotes(
    rows: Rows, members: np.ndarray, fit: np.ndarray, lengths: np.ndarray, number: int
) -> list[int]:
    """Positions of up to ``number`` members that fit well, are not too short, and differ.

    ``fit`` and ``lengths``, in terms, are given for all documents.
    """
    worth = np.maximum(fit[members], 1e-9)
    worth *= np.minimum(lengths[members] / _TERMS_IN_GOOD_QUOTE, 1) ** 2
    if len(members) > _QUOTE_CANDIDATES:
        # Hundreds of repeats of the best answer must not crowd out the other candidates.
        _, firsts = np.unique(worth.round(12) + lengths[members], return_index=True)
        members, worth = members[firsts], worth[firsts]
    best = np.argsort(-worth, kind="stable")[: max(_QUOTE_CANDIDATES, 3 * number)]
    candidates, worth = members[best], worth[best]
    vectors = rows[candidates]
    # Each candidate's highest cosine with a quote that is already chosen.
    likeness = np.zeros(len(candidates))
    chosen: list[int] = []
    while len(chosen) < number and likeness.min() < _NEAR_REPEAT:
        pick = int(np.where(likeness < _NEAR_REPEAT, worth * (1 - likeness), -1).argmax())
        chosen.append(int(candidates[pick]))
        likeness = np.maximum(likeness, vectors @ to_dense(vectors[[pick]])[0])
        likeness[pick] = 1
    return chosen


def _quote_from(text: str, terms: Sequence[str], tokenizer: Tokenizer, width: int) -> str:
    """The `passage` with most of ``terms``, after the text's title if it has one and it fits."""
    title = _TITLE.match(text)
    if title is None or 2 * len(title[1]) > width:
        return passage(text, terms, tokenizer, width)
    heading = passage(title[1], terms, tokenizer, width)
    body = passage(text[title.end() :], terms, tokenizer, width - len(title[1]))
    return f"{heading} — {body}"
