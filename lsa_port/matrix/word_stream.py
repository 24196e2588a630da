"""The words of many texts as arrays of numbers, a batch at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.progress import Progress
from lsa_port.text.packing import Words, ranges, unpacked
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
        numbers = map(self._numbers.__getitem__, strings)
        parts = (
            islice(numbers, _STRINGS_AT_ONCE) for _ in range(0, len(strings), _STRINGS_AT_ONCE)
        )
        return np.fromiter(chain.from_iterable(parts), np.int64, len(strings))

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


class Batch(NamedTuple):
    """Some texts as ``pieces``, of which each has any number of words."""

    pieces: Words
    words: np.ndarray
    """The numbers of the words of each distinct piece, end to end."""
    sizes: np.ndarray
    """How many words each distinct piece has."""

    def occurrences(self) -> Occurrences:
        _, positions, per_text = self.pieces
        text = np.repeat(np.arange(len(per_text), dtype=np.int32), per_text)
        if (self.sizes == 1).all():
            return Occurrences(self.words.take(positions), text, len(per_text))
        starts, sizes = np.cumsum(self.sizes) - self.sizes, self.sizes.take(positions)
        words = self.words.take(ranges(starts.take(positions), sizes))
        return Occurrences(words, np.repeat(text, sizes), len(per_text))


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

    def read(self, texts: Iterable[str], total: int, pool: ThreadPool) -> Iterator[list[Batch]]:
        """The batches, as many at a time as ``pool`` has threads. ``total`` is for progress."""
        self._report()
        unpack = unpacked if self._pieces is None else self._pieces.unpack
        batches = map(self._numbered, pool.map_ahead(unpack, self._batches(texts, total)))
        while some := list(islice(batches, pool.size)):
            yield some
        self._progress(self._stage, 1.0)

    def in_order(self, batch: Batch) -> Occurrences:
        """The words of a batch one by one, with phrases joined."""
        found = batch.occurrences()
        return self._pieces.with_phrases_joined(found) if self.joins_phrases else found  # type: ignore[union-attr]

    @property
    def joins_phrases(self) -> bool:
        """Whether a batch's words are still to be joined into phrases, by `in_order`."""
        return self._pieces is not None and len(self._pieces.openings) > 0

    def _numbered(self, found: Words) -> Batch:
        if self._pieces is not None:
            return Batch(found, *self._pieces.words_of(found.spellings))
        return Batch(found, self.words.numbers(found.spellings), np.ones(len(found.spellings), int))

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
        self._words_in_pieces = self._starts = self._sizes = np.empty(0, np.int64)
        self._key_of_word = np.empty(0, np.int64)
        openings = [self._keys.numbers(list(each[:2])) for each in self._rules.phrases.phrases]
        self.openings = np.array([first << 32 | second for first, second in openings], np.int64)
        self._listed_keys = len(self._keys.strings())

    def words_of(self, spellings: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The words of these pieces end to end, and how many each has."""
        pieces = self._pieces.numbers(spellings)
        self._split_new_pieces()
        sizes = self._sizes[pieces]
        return self._words_in_pieces[ranges(self._starts[pieces], sizes)], sizes

    def _split_new_pieces(self) -> None:
        words, starts, sizes = [self._words_in_pieces], [self._starts], [self._sizes]
        end = len(self._words_in_pieces)
        for some in in_parts(self._pieces.strings()[len(self._starts) :], _PIECES_BETWEEN_REPORTS):
            starts.append(np.empty(len(some), np.int64))
            sizes.append(np.empty(len(some), np.int64))
            for at, their_words, their_sizes in self._rules.splitter.split_all(some):
                starts[-1][at] = end + np.cumsum(their_sizes) - their_sizes
                sizes[-1][at] = their_sizes
                words.append(self._words.numbers(their_words))
                end += len(their_words)
            self._report()
        self._words_in_pieces, self._starts, self._sizes = map(
            np.concatenate, (words, starts, sizes)
        )

    def with_phrases_joined(self, found: Occurrences) -> Occurrences:
        word, text, texts = found
        words, finder = self._words.strings(), self._rules.phrases
        new = map(self._rules.own_keys, in_parts(words[len(self._key_of_word) :]))
        self._key_of_word = np.concatenate([self._key_of_word, *map(self._keys.numbers, new)])
        key, keys = self._key_of_word[word], self._keys.strings()
        is_listed = key < self._listed_keys
        starts = np.flatnonzero(is_listed[:-1] & is_listed[1:])
        starts = starts[np.isin(key[starts] << 32 | key[starts + 1], self.openings)]
        limits = np.minimum(np.searchsorted(text, text[starts], "right"), starts + finder.longest)

        stays, joined, end = np.ones(len(word), bool), {}, 0
        for start, limit in zip(starts.tolist(), limits.tolist(), strict=True):
            if start >= end:
                end = start + finder.size_at([keys[each] for each in key[start:limit].tolist()])
                joined[start] = " ".join([words[each] for each in word[start:end].tolist()])
                stays[start + 1 : end] = False
        word[list(joined)] = self._words.numbers(list(joined.values()))
        return Occurrences(word[stays], text[stays], texts)
