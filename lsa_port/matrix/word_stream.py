"""The words of many texts as arrays of numbers, a batch at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.progress import Progress
from lsa_port.text.packing import Words, unpacked
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words.patterns import split_plain_chunks
from lsa_port.text.words.tokenizer import StudyTokenizer

_BYTES_IN_BATCH = 2**22
# Half of the work needs the interpreter, so more threads would only hold more batches.
_MOST_THREADS = 4
_BYTES_BETWEEN_REPORTS = 2**18
# A call that takes more strings holds up the other threads for too long.
_STRINGS_AT_ONCE = 2**15
_PIECES_BETWEEN_REPORTS = 2**11


class Numbering:
    """Gives each distinct string the next free number, at the speed of a dictionary look-up."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._strings: list[str] = []

    def numbers(self, strings: list[str]) -> np.ndarray:
        numbers = (map(self._numbers.__getitem__, some) for some in in_parts(strings))
        return np.fromiter(chain.from_iterable(numbers), np.int64, len(strings))

    def strings(self) -> list[str]:
        """All the strings so far, by number."""
        newest = list(islice(reversed(self._numbers), len(self._numbers) - len(self._strings)))
        self._strings += reversed(newest)
        return self._strings


class Occurrences(NamedTuple):
    """The number of each word or term that is used in a batch of ``texts``, and of its text."""

    item: np.ndarray
    text: np.ndarray
    texts: int


def in_parts(strings: list[str], size: int = _STRINGS_AT_ONCE) -> Iterator[list[str]]:
    for start in range(0, len(strings), size):
        yield strings[start : start + size]


def counting_pool() -> ThreadPool:
    return ThreadPool(min(thread_count(), _MOST_THREADS))


class WordStream:
    """Finds the `Tokenizer.words` of texts, and numbers them in ``words``."""

    def __init__(self, tokenizer: Tokenizer, progress: Progress, stage: str) -> None:
        self.words = Numbering()
        self._tokenizer, self._progress, self._stage, self._done = tokenizer, progress, stage, 0.0
        is_split_late = isinstance(tokenizer, StudyTokenizer) and not tokenizer.pretokenized
        self._pieces = _Pieces(tokenizer, self.words, self._report) if is_split_late else None  # type: ignore[arg-type]

    def read(
        self, texts: Iterable[str], total: int, pool: ThreadPool
    ) -> Iterator[list[Occurrences]]:
        """The batches, as many at a time as ``pool`` has threads. ``total`` is for progress."""
        self._report()
        batches = self._batches(texts, total)
        unpack = unpacked if self._pieces is None else self._pieces.unpack
        while some := list(islice(batches, pool.size)):
            yield list(map(self._occurrences, pool.map(unpack, some)))
        self._progress(self._stage, 1.0)

    def _occurrences(self, found: Words) -> Occurrences:
        texts = len(found.per_text)
        if self._pieces is not None:
            return Occurrences(*self._pieces.words_of(found), texts)
        text = np.repeat(np.arange(texts, dtype=np.int32), found.per_text)
        return Occurrences(self.words.numbers(found.spellings).take(found.positions), text, texts)

    def _report(self) -> None:
        self._progress(self._stage, self._done)

    def _batches(self, texts: Iterable[str], total: int) -> Iterator[list[bytes]]:
        batch: list[bytes] = []
        size = unreported = 0
        pack, longest = self._tokenizer._pack, self._tokenizer.ngram_sizes[-1]
        for done, text in enumerate(texts, 1):
            batch.append(pack(text))
            # Reading and holding even an empty text costs as much as some words do.
            cost = (len(text) + 64) * longest
            size, unreported = size + cost, unreported + cost
            if unreported >= _BYTES_BETWEEN_REPORTS:
                self._done, unreported = done / max(total, done), 0
                self._report()
            if size >= _BYTES_IN_BATCH:
                yield batch
                batch, size = [], 0
        yield batch


class _Pieces:
    """Splits each distinct piece of a study's texts once, and joins the phrases."""

    def __init__(
        self, tokenizer: StudyTokenizer, words: Numbering, report: Callable[[], None]
    ) -> None:
        self._rules, self._words, self._report = tokenizer._rules, words, report
        splitter = self._rules.splitter
        split = partial(
            split_plain_chunks, with_signs=splitter.with_signs, language=splitter.language
        )
        self.unpack = partial(unpacked, split=split)
        self._pieces, self._keys = Numbering(), Numbering()
        # The words of all the pieces end to end; where those of each piece start, and their number.
        self._words_in_pieces = self._starts = self._sizes = np.empty(0, np.int32)
        self._key_of_word = np.empty(0, np.int64)
        openings = [self._keys.numbers(list(each[:2])) for each in self._rules.phrases.phrases]
        self._openings = np.array([first << 32 | second for first, second in openings], np.int64)
        self._listed_keys = len(self._keys.strings())

    def words_of(self, found: Words) -> tuple[np.ndarray, np.ndarray]:
        """The word and the text of each use."""
        pieces = self._pieces.numbers(found.spellings)
        self._split_new_pieces()
        sizes = self._sizes[pieces].take(found.positions)
        ends = np.cumsum(sizes, dtype=np.int32)
        places = np.repeat(self._starts[pieces].take(found.positions) + sizes - ends, sizes)
        places += np.arange(len(places), dtype=np.int32)
        word = self._words_in_pieces.take(places).astype(np.int64)
        text = np.repeat(
            np.arange(len(found.per_text), dtype=np.int32),
            np.diff(np.append(0, ends)[np.append(0, np.cumsum(found.per_text))]),
        )
        return self._with_phrases_joined(word, text) if len(self._openings) else (word, text)

    def _split_new_pieces(self) -> None:
        words, starts, sizes = [self._words_in_pieces], [self._starts], [self._sizes]
        end = len(self._words_in_pieces)
        for some in in_parts(self._pieces.strings()[len(self._starts) :], _PIECES_BETWEEN_REPORTS):
            starts.append(np.empty(len(some), np.int32))
            sizes.append(np.empty(len(some), np.int32))
            for at, their_words, their_sizes in self._rules.splitter.split_all(some):
                starts[-1][at] = end + np.cumsum(their_sizes) - their_sizes
                sizes[-1][at] = their_sizes
                words.append(self._words.numbers(their_words).astype(np.int32))
                end += len(their_words)
            self._report()
        self._words_in_pieces, self._starts, self._sizes = map(
            np.concatenate, (words, starts, sizes)
        )

    def _with_phrases_joined(
        self, word: np.ndarray, text: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        words, finder = self._words.strings(), self._rules.phrases
        new = map(self._rules.own_keys, in_parts(words[len(self._key_of_word) :]))
        self._key_of_word = np.concatenate([self._key_of_word, *map(self._keys.numbers, new)])
        key, keys = self._key_of_word[word], self._keys.strings()
        is_listed = key < self._listed_keys
        starts = np.flatnonzero(is_listed[:-1] & is_listed[1:])
        starts = starts[np.isin(key[starts] << 32 | key[starts + 1], self._openings)]
        limits = np.minimum(np.searchsorted(text, text[starts], "right"), starts + finder.longest)

        stays, joined, end = np.ones(len(word), bool), {}, 0
        for start, limit in zip(starts.tolist(), limits.tolist(), strict=True):
            if start >= end:
                end = start + finder.size_at([keys[each] for each in key[start:limit].tolist()])
                joined[start] = " ".join([words[each] for each in word[start:end].tolist()])
                stays[start + 1 : end] = False
        word[list(joined)] = self._words.numbers(list(joined.values()))
        return word[stays], text[stays]
