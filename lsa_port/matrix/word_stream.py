"""The words of many texts as arrays of numbers, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.progress import Progress, checked_progress
from lsa_port.text.numbering import Numbering
from lsa_port.text.packing import Words, WordTable, ranges, unpacked
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words.patterns import split_plain_chunks
from lsa_port.text.words.tokenizer import StudyTokenizer

# Large batches share out better among threads, but a batch takes 30 times its size in memory. So
# each is a share of the text before it, within bounds.
_BYTES_IN_FIRST_BATCH, _BYTES_IN_BATCH, _SHARE_IN_BATCH = 2**19, 2**22, 1 / 64
# Half of the work needs the interpreter, so more threads would only hold more batches.
_MOST_THREADS = 4
_BYTES_BETWEEN_REPORTS = 2**18
# A call that takes more strings holds up the other threads for too long.
_STRINGS_AT_ONCE = 2**15
_PIECES_BETWEEN_REPORTS = 2**12
# In a script without spaces a piece is a sentence, and to remember all would be to hold the texts.
_INNER_WORDS_REMEMBERED = 2**22


class Occurrences(NamedTuple):
    """The number of each word or term that is used in a batch of ``texts``, and of its text."""

    item: np.ndarray
    text: np.ndarray
    texts: int


class Batch(NamedTuple):
    """The numbers of the words of some texts, end to end."""

    words: np.ndarray
    per_text: np.ndarray


class Growing:
    """An array that is added to many times, and seldom copied."""

    def __init__(self, dtype: type) -> None:
        self._room: np.ndarray = np.empty(0, dtype)
        self.values = self._room

    def extend(self, values: ArrayLike) -> None:
        start, end = len(self.values), len(self.values) + np.size(values)
        if end > len(self._room):
            self._room = np.empty(2 * end, self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = values
        self.values = self._room[:end]


def in_parts(strings: list[str], size: int = _STRINGS_AT_ONCE) -> Iterator[list[str]]:
    for start in range(0, len(strings), size):
        yield strings[start : start + size]


def counting_pool() -> ThreadPool:
    return ThreadPool(min(thread_count(), _MOST_THREADS))


class WordStream:
    """Finds the `Tokenizer.words` of texts, and numbers them in ``words``."""

    def __init__(self, tokenizer: Tokenizer, progress: Progress, stage: str) -> None:
        self.words, self._table = Numbering(), WordTable()
        self._tokenizer, self._stage, self._done = tokenizer, stage, 0.0
        self._progress = checked_progress(progress)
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
        text = np.repeat(np.arange(len(batch.per_text), dtype=np.int32), batch.per_text)
        found = Occurrences(batch.words, text, len(batch.per_text))
        return self._pieces.with_phrases_joined(found) if self.joins_phrases else found  # type: ignore[union-attr]

    @property
    def joins_phrases(self) -> bool:
        """Whether a batch's words are still to be joined into phrases, by `in_order`."""
        return self._pieces is not None and len(self._pieces.openings) > 0

    def _numbered(self, found: Words) -> Batch:
        if self._pieces is not None and self._pieces.is_full:
            self._table = WordTable()
            self._pieces.forget()
        numbers, new = self._table.numbers(found)
        if self._pieces is None:
            self.words.add_new(new)
            return Batch(numbers, found.per_text)
        self._pieces.learn(new, self._report)
        return self._pieces.words_of(numbers, found.per_text)

    def _report(self) -> None:
        self._progress(self._stage, self._done)

    def _batches(self, texts: Iterable[str], total: int) -> Iterator[list[bytes]]:
        batch: list[bytes] = []
        size = unreported = earlier = 0
        enough = min(_BYTES_IN_FIRST_BATCH, _BYTES_IN_BATCH)
        pack, longest = self._tokenizer._pack, self._tokenizer.ngram_sizes[-1]
        for done, text in enumerate(texts, 1):
            batch.append(pack(text))
            # Reading and holding even an empty text costs as much as some words do.
            cost = (len(text) + 64) * longest
            size, unreported = size + cost, unreported + cost
            if unreported >= _BYTES_BETWEEN_REPORTS:
                self._done, unreported = done / max(total, done), 0
                self._report()
            if size >= enough:
                yield batch
                batch, size, earlier = [], 0, earlier + size
                enough = min(max(enough, int(earlier * _SHARE_IN_BATCH)), _BYTES_IN_BATCH)
        yield batch


class _Pieces:
    """Splits each distinct piece of a study's texts once, and joins the phrases."""

    def __init__(self, tokenizer: StudyTokenizer, words: Numbering) -> None:
        self._rules, self._words = tokenizer._rules, words
        splitter = self._rules.splitter
        split = partial(
            split_plain_chunks, with_signs=splitter.with_signs, language=splitter.language
        )
        self.unpack = partial(unpacked, split=split)
        self._keys, self._key_of_word = Numbering(), Growing(np.int64)
        openings = [key for each in self._rules.phrases.phrases for key in each[:2]]
        first, second = self._keys.numbers(openings).reshape(-1, 2).T
        self.openings = first << 32 | second
        self._listed_keys = len(self._keys.strings())
        self.forget()

    @property
    def is_full(self) -> bool:
        return len(self._inner_words.values) > _INNER_WORDS_REMEMBERED

    def forget(self) -> None:
        # Most pieces are one word, and have its number. The nth of the others has ~n.
        self._word_of_piece = Growing(np.int32)
        # The words of those others end to end; where those of each start, and their number.
        self._inner_words, self._starts, self._sizes = (Growing(np.int64) for _ in range(3))

    def learn(self, new_pieces: list[str], report: Callable[[], None]) -> None:
        for some in in_parts(new_pieces, _PIECES_BETWEEN_REPORTS):
            places, groups, all_sizes = zip(*self._rules.splitter.split_all(some), strict=True)
            at, sizes = np.concatenate(places), np.concatenate(all_sizes)
            numbers, is_one = self._words.numbers(list(chain.from_iterable(groups))), sizes == 1
            is_alone, sizes = np.repeat(is_one, sizes), sizes[~is_one]
            word_of_piece = np.empty(len(some), np.int64)
            word_of_piece[at[is_one]] = numbers[is_alone]
            word_of_piece[at[~is_one]] = ~(len(self._sizes.values) + np.arange(len(sizes)))
            self._word_of_piece.extend(word_of_piece)
            self._starts.extend(len(self._inner_words.values) + np.cumsum(sizes) - sizes)
            self._sizes.extend(sizes)
            self._inner_words.extend(numbers[~is_alone])
            report()

    def words_of(self, pieces: np.ndarray, per_text: np.ndarray) -> Batch:
        words = self._word_of_piece.values.take(pieces)
        at = np.flatnonzero(words < 0)
        others = ~words[at]
        sizes = self._sizes.values[others]
        inner = self._inner_words.values[ranges(self._starts.values[others], sizes)]
        words = np.insert(words, np.repeat(at, sizes), inner)
        gained = np.append(0, np.cumsum(sizes - 1))[np.searchsorted(at, np.cumsum(per_text))]
        return Batch(words[words >= 0].astype(np.int64), per_text + np.diff(gained, prepend=0))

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
