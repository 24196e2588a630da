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

# A batch takes some twenty times its size in memory, and a larger one repeats fewer words. So
# batches grow with what has been read, as the counts do.
_BYTES_IN_BATCH = 3 * 2**17
_MOST_BYTES_IN_BATCH = 2**23
_READ_PER_BATCH = 96
# Half of the work needs the interpreter, so more threads would only hold more batches.
_MOST_THREADS = 4
_BYTES_BETWEEN_REPORTS = 2**18
# A call that takes more strings holds up the other threads for too long.
_STRINGS_AT_ONCE = 2**15
_PIECES_BETWEEN_REPORTS = 2**11
# Most pieces never come again, and the common ones are soon split anew.
_BATCHES_REMEMBERED = 4
_FEW_PIECES = 2**14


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


class Growing:
    """An array that is added to in time proportional to its final length."""

    def __init__(self, dtype: type) -> None:
        self._room: np.ndarray = np.empty(0, dtype)
        self.values = self._room

    def extend(self, more: np.ndarray | list[bool]) -> None:
        start, end = len(self.values), len(self.values) + len(more)
        if end > len(self._room):
            self._room = np.empty(end + end // 2, self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = more
        self.values = self._room[:end]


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
        self._pieces = _Pieces(tokenizer, self.words) if is_split_late else None  # type: ignore[arg-type]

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
            return Batch(found, *self._pieces.words_of(found.spellings, self._report))
        return Batch(found, self.words.numbers(found.spellings), np.ones(len(found.spellings), int))

    def _report(self) -> None:
        self._progress(self._stage, self._done)

    def _batches(self, texts: Iterable[str], total: int) -> Iterator[list[bytes]]:
        batch: list[bytes] = []
        size = unreported = read = 0
        pack, longest = self._tokenizer._pack, self._tokenizer.ngram_sizes[-1]
        for done, text in enumerate(texts, 1):
            batch.append(pack(text))
            # Reading and holding even an empty text costs as much as some words do.
            cost = (len(text) + 64) * longest
            size, unreported = size + cost, unreported + cost
            if unreported >= _BYTES_BETWEEN_REPORTS:
                self._done, unreported = done / max(total, done), 0
                self._report()
            if size >= _BYTES_IN_BATCH and size >= min(
                read / _READ_PER_BATCH, _MOST_BYTES_IN_BATCH
            ):
                yield batch
                batch, size, read = [], 0, read + size
        yield batch


class _Pieces:
    """Splits the distinct pieces of a study's texts, and joins the phrases."""

    def __init__(self, tokenizer: StudyTokenizer, words: Numbering) -> None:
        self._rules, self._words = tokenizer._rules, words
        splitter = self._rules.splitter
        split = partial(
            split_plain_chunks, with_signs=splitter.with_signs, language=splitter.language
        )
        self.unpack = partial(unpacked, split=split)
        self._forget_pieces()
        self._keys, self._key_of_word = Numbering(), Growing(np.int64)
        openings = [self._keys.numbers(list(each[:2])) for each in self._rules.phrases.phrases]
        self.openings = np.array([first << 32 | second for first, second in openings], np.int64)
        self._listed_keys = len(self._keys.strings())

    def _forget_pieces(self) -> None:
        self._pieces = Numbering()
        # The words of all the pieces end to end; where those of each piece start, and their number.
        self._words_in_pieces, self._starts, self._sizes = (Growing(np.int64) for _ in range(3))

    def words_of(
        self, spellings: list[str], report: Callable[[], None]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The words of these pieces end to end, and how many each has."""
        if len(self._sizes.values) > _BATCHES_REMEMBERED * max(len(spellings), _FEW_PIECES):
            self._forget_pieces()
        pieces = self._pieces.numbers(spellings)
        self._split_new_pieces(report)
        starts, sizes = self._starts.values[pieces], self._sizes.values[pieces]
        return self._words_in_pieces.values[ranges(starts, sizes)], sizes

    def _split_new_pieces(self, report: Callable[[], None]) -> None:
        new = self._pieces.strings()[len(self._starts.values) :]
        for some in in_parts(new, _PIECES_BETWEEN_REPORTS):
            starts, sizes = np.empty((2, len(some)), np.int64)
            for at, their_words, their_sizes in self._rules.splitter.split_all(some):
                end = len(self._words_in_pieces.values)
                starts[at], sizes[at] = end + np.cumsum(their_sizes) - their_sizes, their_sizes
                self._words_in_pieces.extend(self._words.numbers(their_words))
            self._starts.extend(starts)
            self._sizes.extend(sizes)
            report()

    def with_phrases_joined(self, found: Occurrences) -> Occurrences:
        word, text, texts = found
        words, finder = self._words.strings(), self._rules.phrases
        for new in in_parts(words[len(self._key_of_word.values) :]):
            self._key_of_word.extend(self._keys.numbers(self._rules.own_keys(new)))
        key, keys = self._key_of_word.values[word], self._keys.strings()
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
