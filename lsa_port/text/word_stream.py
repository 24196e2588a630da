"""Reads the words of many texts in their order, a batch at a time, as arrays of numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lsa_port.core.disk import DiskArray
from lsa_port.core.memory import fits_in_memory
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.text.corpus import Corpus
from lsa_port.text.numbering import GrowingArray, Occurrences, in_parts
from lsa_port.text.sentences import Passages
from lsa_port.text.tokenizer import Tokenizer, tokenizer_for
from lsa_port.text.words import kind_of

# Large batches share out better among threads, but a batch takes 30 times its size in memory. So
# each is a share of the text before it, within bounds.
_BYTES_IN_FIRST_BATCH = 2**19
_BYTES_IN_BATCH = 2**22
_SHARE_IN_BATCH = 1 / 64
# Reading and holding even an empty text costs as much as this many characters do.
_COST_OF_TEXT = 64
_BYTES_BETWEEN_REPORTS = 2**18
# Half of the work needs the interpreter, so more threads would only hold more batches.
_MOST_THREADS = 4


class WordStream:
    """Finds the `Tokenizer.words` of texts, and numbers them in ``words``.

    Given the ``passages`` of the texts, it tells the passage of each word in place of its text.
    """

    def __init__(
        self,
        tokenizer: Tokenizer,
        progress: Progress | None,
        stage: str,
        passages: Passages | None = None,
    ) -> None:
        self._passages = passages
        self._reader = tokenizer.rules.word_reader()
        self.words = self._reader.words
        self._longest_ngram = tokenizer.ngram_sizes[-1]
        self._progress = check_progress(progress)
        self._stage = stage
        self._done = 0.0

    def occurrences(self, texts: Iterable[str], total: int) -> Iterator[Occurrences]:
        """The words of each batch of texts. ``total`` is the number of texts, for progress."""
        with counting_pool() as pool:
            yield from self.read(texts, total, pool)

    def read(self, texts: Iterable[str], total: int, pool: ThreadPool) -> Iterator[Occurrences]:
        """As `occurrences`, on the threads of a ``pool`` that does other work too."""
        self._report()
        end = 0
        for found in pool.map_ahead(self._reader.unpack, self._pack_batches(texts, total)):
            start, end = end, end + len(found.per_text)
            document = None if self._passages is None else self._passages.document[start:end]
            yield self._reader.number(found, document, self._report)
        self._progress(self._stage, 1.0)

    def _report(self) -> None:
        self._progress(self._stage, self._done)

    def _pack_batches(self, texts: Iterable[str], total: int) -> Iterator[list[bytes]]:
        batch: list[bytes] = []
        size = unreported = earlier = 0
        enough = min(_BYTES_IN_FIRST_BATCH, _BYTES_IN_BATCH)
        reader, passages = self._reader, self._passages
        bounds = [] if passages is None else passages.bounds.tolist()
        for done, text in enumerate(texts, 1):
            if passages is None:
                batch.append(reader.pack(text))
            else:
                starts = passages.start[bounds[done - 1] : bounds[done]]
                batch += reader.pack_passages(text, starts.tolist())
            cost = (len(text) + _COST_OF_TEXT) * self._longest_ngram
            size += cost
            unreported += cost
            if unreported >= _BYTES_BETWEEN_REPORTS:
                self._done = done / max(total, done)
                self._report()
                unreported = 0
            if size >= enough:
                yield batch
                earlier += size
                batch, size = [], 0
                enough = min(max(enough, int(earlier * _SHARE_IN_BATCH)), _BYTES_IN_BATCH)
        yield batch


def counting_pool() -> ThreadPool:
    """The threads that share the work of counting."""
    return ThreadPool(min(thread_count(), _MOST_THREADS))


# A word in a `WordOrder` takes four bytes. The rest is room for the space and the counts beside it.
_BYTES_FOR_WORD = 16
_JOINING_SIGNS = frozenset("-_'’‐‑")
# What signs get in place of the number of a word.
_SIGN = -1
_JOINING_SIGN = -2


class _Part(NamedTuple):
    """The words of a batch of texts."""

    codes: np.ndarray | range
    """Twice the number of each word, plus 1 if a sign stands before it; or their places on disk."""
    ends: np.ndarray
    """Where each text ends."""


class WordOrder:
    """Every word of a corpus in its order, stop words too. The forms of a word have one number.

    It holds four bytes for each word, on disk if need be.
    """

    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, progress: Progress) -> None:
        tokenizer = tokenizer_for(corpus, tokenizer)
        # No words are joined, so that "desk" is found in the study's phrase "front desk".
        self._tokenizer = replace(tokenizer, remove_punctuation=False, phrases=(), ngrams=1)
        self._number_of_key: dict[str, int] = {}
        self._file: DiskArray | None = None
        self._parts: list[_Part] = []

        stream = WordStream(self._tokenizer, progress, "Finding phrases")
        number_of_word = GrowingArray(np.int32)
        words_read = texts_read = 0
        for word, text, texts, _ in stream.occurrences(corpus.texts, len(corpus)):
            for new in in_parts(stream.words.strings()[len(number_of_word.values) :]):
                number_of_word.extend(self._number(new))
            number = number_of_word.values[word]
            at = np.flatnonzero(number >= 0)
            follows_sign = np.diff(np.cumsum(number == _SIGN)[at], prepend=0) > 0
            ends = np.cumsum(np.bincount(text[at], minlength=texts))
            words_read += len(at)
            texts_read += texts
            words_expected = words_read * len(corpus) / max(texts_read, 1)
            self._keep(2 * number[at] + follows_sign, ends, words_expected)

    def documents_with(self, phrase: str) -> np.ndarray:
        """A mask of the documents where these words stand side by side.

        A sign such as a full stop parts them, unless the phrase has one too.
        """
        typed = self._number(self._tokenizer.words(phrase))
        at = np.flatnonzero(typed >= 0)
        has_signs = bool(len(at)) and _SIGN in typed[at[0] : at[-1]]
        return np.concatenate([self._search(part, typed[at], has_signs) for part in self._parts])

    def __getstate__(self) -> dict[str, Any]:
        # The file ends with this process, so a pickle has to hold the codes themselves.
        parts = [_Part(np.array(self._codes(part)), part.ends) for part in self._parts]
        return vars(self) | {"_file": None, "_parts": parts}

    def _keep(self, codes: np.ndarray, ends: np.ndarray, words_expected: float) -> None:
        if self._file is None:
            if fits_in_memory(_BYTES_FOR_WORD * words_expected):
                self._parts.append(_Part(codes, ends))
                return
            self._file = DiskArray(np.int32)
        self._parts.append(_Part(range(len(self._file), len(self._file) + len(codes)), ends))
        self._file.append(codes)

    def _codes(self, part: _Part) -> np.ndarray:
        if not isinstance(part.codes, range):
            return part.codes
        assert self._file is not None
        return self._file.rows(part.codes.start, part.codes.stop)

    def _search(self, part: _Part, wanted: np.ndarray, has_signs: bool) -> np.ndarray:
        codes, ends = self._codes(part), part.ends
        mask = np.zeros(len(ends), bool)
        if not len(wanted):
            return mask
        starts = np.flatnonzero(codes >> 1 == wanted[0])
        starts = starts[starts + len(wanted) <= len(codes)]
        for offset, number in enumerate(wanted[1:], 1):
            following = codes[starts + offset]
            matches = following >> 1 == number if has_signs else following == 2 * number
            starts = starts[matches]
        documents = np.searchsorted(ends, starts, "right")
        mask[documents[starts + len(wanted) <= ends[documents]]] = True
        return mask

    def _number(self, words: list[str]) -> np.ndarray:
        known = self._number_of_key
        keys = self._tokenizer.rules.identify(words)
        numbers = np.fromiter((known.setdefault(key, len(known)) for key in keys), np.int32)
        for at, word in enumerate(words):
            if not word.isalnum() and kind_of(word) == "punctuation":
                numbers[at] = _JOINING_SIGN if word in _JOINING_SIGNS else _SIGN
        return numbers
