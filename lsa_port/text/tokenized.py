"""Texts that were read once, and are kept as the numbers of their words.

Counts, phrases, phrase search and the classifier's pairs are all worked out from these arrays.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from lsa_port.core.disk import DiskArray
from lsa_port.core.memory import fits_in_memory
from lsa_port.core.progress import Progress, silent
from lsa_port.text.numbering import Numbering, Occurrences, in_parts, ranges
from lsa_port.text.sentences import Passages, find_passages
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.word_stream import WordStream
from lsa_port.text.words import HAS_WORD, kind_of

# A token takes four bytes. The rest is room for the space and the counts beside it.
_BYTES_FOR_TOKEN = 32
_TOKENS_IN_BATCH = 2**18
_JOINING_SIGNS = frozenset("-_'’‐‑")
# What signs get in place of the number of a word, in a search for a phrase.
_SIGN = -1
_JOINING_SIGN = -2


class WordKinds(NamedTuple):
    """What a tokenizer makes of each distinct word."""

    key: np.ndarray
    """A number that the forms of a term share."""
    is_term: np.ndarray
    is_word: np.ndarray
    """Whether it has a letter or a digit."""


class TokenizedTexts:
    """Every token of some texts in its order, with stop words and signs, and its passage.

    It holds four bytes for each token, on disk if need be. It is safe between threads.

    Attributes
    ----------
    words
        The distinct tokens, by number.
    bounds
        The position of each passage's first token, and last the number of tokens.
    """

    def __init__(
        self,
        texts: Sequence[str],
        tokenizer: Tokenizer,
        progress: Progress = silent,
        passages: Passages | None = None,
    ) -> None:
        self._texts = texts
        self.tokenizer = tokenizer
        self.passages = find_passages(texts, progress) if passages is None else passages
        self._read(tokenizer, progress)
        # Which runs of words are the user's phrases may depend on the words that the texts use.
        settled = tokenizer.rules.with_real_words(self.words)[0]
        if settled.rules.splitting != self._splitting:
            self._read(settled, progress)

    def under(self, tokenizer: Tokenizer, progress: Progress = silent) -> TokenizedTexts:
        """These tokens; or new ones, in the rare case that ``tokenizer`` splits in another way."""
        if tokenizer.rules.with_real_words(self.words)[0].rules.splitting == self._splitting:
            return self
        return TokenizedTexts(self._texts, tokenizer, progress, self.passages)

    def by_document(self, which: np.ndarray | slice = slice(None)) -> TokenRanges:
        """The tokens of the documents at some positions."""
        bounds = self.bounds[self._first_passages]
        return TokenRanges(self, bounds[:-1][which], bounds[1:][which], None)

    def by_passage(self, which: np.ndarray | slice = slice(None)) -> TokenRanges:
        """The tokens of the passages at some positions."""
        starts, ends = self.bounds[:-1][which], self.bounds[1:][which]
        return TokenRanges(self, starts, ends, self.passages.document[which])

    def numbers(self, start: int, end: int) -> np.ndarray:
        """The number in ``words`` of each token between two positions."""
        if isinstance(self._numbers, DiskArray):
            return self._numbers.rows(start, end)
        return self._numbers[start:end]

    @cached_property
    def kinds(self) -> WordKinds:
        numbering, keys, is_term = Numbering(), [np.empty(0, np.int64)], []
        for some in in_parts(self.words):
            found, reasons = self.tokenizer.analyze(some)
            keys.append(numbering.numbers(found))
            is_term += [not reason for reason in reasons]
        is_word = [word.isalnum() or bool(HAS_WORD.search(word)) for word in self.words]
        return WordKinds(np.concatenate(keys), np.array(is_term, bool), np.array(is_word, bool))

    def documents_with(self, phrase: str) -> np.ndarray:
        """A mask of the documents where these words stand side by side, in any of their forms.

        A sign such as a full stop parts them, unless the phrase has one too.
        """
        return self._phrase_search.find(phrase, self.by_document())

    def __getstate__(self) -> dict[str, Any]:
        # The file ends with this process, so a pickle has to hold the numbers themselves.
        return vars(self) | {"_numbers": np.array(self.numbers(0, len(self._numbers)))}

    @cached_property
    def _first_passages(self) -> np.ndarray:
        return self.passages.bounds

    @cached_property
    def _phrase_search(self) -> _PhraseSearch:
        return _PhraseSearch(self.words, self.tokenizer)

    def _read(self, tokenizer: Tokenizer, progress: Progress) -> None:
        stream = WordStream(_with_signs(tokenizer), progress, "Reading words", self.passages)
        held: list[np.ndarray] = []
        file: DiskArray | None = None
        sizes = [np.zeros(1, np.int64)]
        tokens_read = passages_read = 0
        for found in stream.occurrences(self._texts, len(self._texts)):
            held.append(found.item.astype(np.int32))
            sizes.append(np.bincount(found.text, minlength=found.texts))
            tokens_read += len(found.item)
            passages_read += found.texts
            expected = tokens_read * len(self.passages.document) / max(passages_read, 1)
            if file is None and not fits_in_memory(_BYTES_FOR_TOKEN * expected):
                file = DiskArray(np.int32)
            while file is not None and held:
                file.append(held.pop(0))
        self._numbers = np.concatenate(held) if file is None else file
        self._splitting = tokenizer.rules.splitting
        self.words = stream.words.strings()
        self.bounds = np.concatenate(sizes).cumsum()


class TokenRanges:
    """Some documents or passages of `TokenizedTexts`, which stand in for texts in counting.

    ``document`` is that of each passage, since an n-gram runs on from one into the next.
    """

    def __init__(
        self,
        tokens: TokenizedTexts,
        starts: np.ndarray,
        ends: np.ndarray,
        document: np.ndarray | None,
    ) -> None:
        self.tokens = tokens
        self._starts = starts
        self._ends = ends
        self._document = document

    def __len__(self) -> int:
        return len(self._starts)

    def occurrences(
        self, progress: Progress = silent, stage: str = "", tokenizer: Tokenizer | None = None
    ) -> Iterator[Occurrences]:
        """The tokens, a batch at a time, but for the signs that a given ``tokenizer`` skips."""
        skipped = None
        if tokenizer is not None:
            skips, words = tokenizer.rules.skips, self.tokens.words
            skipped = np.array([not word.isalnum() and skips(word) for word in words], bool)
        sizes = self._ends - self._starts
        batch = (np.cumsum(sizes + 1) - sizes - 1) // _TOKENS_IN_BATCH
        if self._document is not None:
            # The passages of a document stay in one batch.
            is_first = np.diff(self._document, prepend=-1) != 0
            batch = np.maximum.accumulate(batch * is_first)
        edges = [0, *(np.flatnonzero(np.diff(batch)) + 1).tolist(), len(self)]
        for first, last in pairwise(edges):
            progress(stage, first / max(len(self), 1))
            numbers = self._numbers(self._starts[first:last], self._ends[first:last])
            found = Occurrences.from_sizes(numbers, sizes[first:last])
            if skipped is not None:
                stays = np.flatnonzero(~skipped.take(numbers))
                found = found._replace(item=numbers.take(stays), text=found.text.take(stays))
            if self._document is not None:
                found = found._replace(document=self._document[first:last])
            yield found
        progress(stage, 1.0)

    def _numbers(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        if not len(starts):
            return np.empty(0, np.int32)
        first = int(starts.min())
        numbers = self.tokens.numbers(first, int(ends.max()))
        if np.array_equal(starts[1:], ends[:-1]):
            return numbers
        return numbers[ranges(starts - first, ends - starts)]


class _PhraseSearch:
    """Gives all the forms of a word one code, and a study's phrase the codes of its words.

    So "desk" is found in the phrase "front desk".
    """

    def __init__(self, words: list[str], tokenizer: Tokenizer) -> None:
        self._tokenizer = _with_signs(tokenizer)
        self._code_of_key: dict[str, int] = {}
        parts = list(map(self._tokenizer.rules.words_in, words))
        self._sizes = np.fromiter(map(len, parts), np.intp, len(parts))
        self._starts = np.cumsum(self._sizes) - self._sizes
        codes = (self._encode(some, learn=True) for some in in_parts([*chain(*parts)]))
        self._codes = np.concatenate([np.empty(0, np.int32), *codes])

    def find(self, phrase: str, texts: TokenRanges) -> np.ndarray:
        words = map(self._tokenizer.rules.words_in, self._tokenizer.words(phrase))
        typed = self._encode([*chain(*words)], learn=False)
        at = np.flatnonzero(typed >= 0)
        if not len(at) or not len(self._codes):
            return np.zeros(len(texts), bool)
        has_signs = _SIGN in typed[at[0] : at[-1]]
        holders = [np.logical_or.reduceat(self._codes == code, self._starts) for code in typed[at]]
        masks = (self._search(each, holders, typed[at], has_signs) for each in texts.occurrences())
        return np.concatenate(list(masks))

    def _search(
        self, found: Occurrences, holders: list[np.ndarray], wanted: np.ndarray, has_signs: bool
    ) -> np.ndarray:
        """A mask of the texts. ``holders`` has, for each code, a mask of the words that hold it."""
        word, text = found.item, found.text
        for holds_code in holders:
            is_candidate = np.zeros(found.texts, bool)
            is_candidate[text[holds_code.take(word)]] = True
            stays = is_candidate.take(text)
            word, text = word[stays], text[stays]

        sizes = self._sizes[word]
        code, text = self._codes[ranges(self._starts[word], sizes)], np.repeat(text, sizes)
        stays = code >= 0 if has_signs else code != _JOINING_SIGN
        code, text = code[stays], text[stays]
        starts = np.arange(len(code) - len(wanted) + 1)
        for offset, each in enumerate(wanted):
            starts = starts[code[starts + offset] == each]
        mask = np.zeros(found.texts, bool)
        mask[text[starts[text[starts] == text[starts + len(wanted) - 1]]]] = True
        return mask

    def _encode(self, words: list[str], learn: bool) -> np.ndarray:
        known, keys = self._code_of_key, self._tokenizer.rules.identify(words)
        code_of = known.setdefault if learn else known.get
        codes = np.fromiter((code_of(key, len(known)) for key in keys), np.int32)
        for at, word in enumerate(words):
            if not word.isalnum() and kind_of(word) == "punctuation":
                codes[at] = _JOINING_SIGN if word in _JOINING_SIGNS else _SIGN
        return codes


def _with_signs(tokenizer: Tokenizer) -> Tokenizer:
    """Signs are read too, since they part their neighbours."""
    return replace(tokenizer, remove_punctuation=False, ngrams=1)
