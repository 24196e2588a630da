"""Counts the terms of many texts, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.matrix.cells import Cells
from lsa_port.progress import Progress
from lsa_port.text.packing import Words, unpacked
from lsa_port.text.tokenizer import Tokenizer

_BYTES_IN_BATCH = 2**22
# Half of the work needs the interpreter, so more threads would only hold more batches.
_MOST_THREADS = 4
_BYTES_BETWEEN_REPORTS = 2**18
# A call that takes more strings holds up the other threads for too long.
_STRINGS_AT_ONCE = 2**15
_LEFT_OUT = -1


class _Numbering:
    """Gives each distinct string the next free number, at the speed of a dictionary look-up."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._strings: list[str] = []

    def numbers(self, strings: list[str]) -> np.ndarray:
        numbers = (map(self._numbers.__getitem__, some) for some in _in_parts(strings))
        return np.fromiter(chain.from_iterable(numbers), np.int64, len(strings))

    def strings(self) -> list[str]:
        """All the strings so far, by number."""
        newest = list(islice(reversed(self._numbers), len(self._numbers) - len(self._strings)))
        self._strings += reversed(newest)
        return self._strings


class _Occurrences(NamedTuple):
    """The term and the text of each occurrence in a batch of so many ``texts``."""

    term: np.ndarray
    text: np.ndarray
    texts: int


class _Vocabulary:
    """Numbers the terms. Stop words, stems and bounds are worked out once for each word."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._words = _Numbering()
        self.terms = _Numbering() if tokenizer.stemming or tokenizer.ngrams > 1 else self._words
        self._term_of_word = np.empty(0, np.int64)

    def occurrences(self, words: Words) -> _Occurrences:
        numbers = self._words.numbers(words.spellings)
        for new_words in _in_parts(self._words.strings()[len(self._term_of_word) :]):
            self._learn(new_words)
        term = self._term_of_word[numbers].take(words.positions)
        texts, kept = len(words.per_text), term != _LEFT_OUT
        term, text = term[kept], np.repeat(np.arange(texts), words.per_text)[kept]
        if self._tokenizer.ngrams > 1:
            term, text = _with_ngrams(term, text, self.terms, self._tokenizer.ngrams)
        return _Occurrences(term, text, texts)

    def _learn(self, words: list[str]) -> None:
        terms = self._tokenizer.terms_of(words)
        numbers = np.full(len(words), _LEFT_OUT)
        kept = np.flatnonzero(np.fromiter(map(bool, terms), bool, len(terms)))
        if self.terms is self._words:
            numbers[kept] = kept + len(self._term_of_word)
        else:
            numbers[kept] = self.terms.numbers(list(filter(None, terms)))
        self._term_of_word = np.concatenate([self._term_of_word, numbers])


def count_terms(
    texts: Iterable[str], total: int, tokenizer: Tokenizer, progress: Progress
) -> tuple[sparse.csc_array, list[str]]:
    """Terms × texts counts and the terms, in no particular order. ``total`` is for ``progress``.

    A word that the tokenizer leaves out may be among the terms, with a row of zeros.
    """
    vocabulary = _Vocabulary(tokenizer)
    batches = _batches(texts, total, tokenizer, progress)
    columns = []
    progress("Counting words", 0.0)
    with ThreadPool(min(thread_count(), _MOST_THREADS)) as pool:
        while some := list(islice(batches, pool.size)):
            found = list(map(vocabulary.occurrences, pool.map(unpacked, some)))
            columns += pool.map(_cells_of, found)
    progress("Counting words", 1.0)

    rows, counts, cells_per_text = zip(*columns, strict=True)
    starts = np.concatenate([[0], *cells_per_text]).cumsum()
    if starts[-1] <= np.iinfo(np.int32).max:
        starts = starts.astype(np.int32)
    content = (np.concatenate(counts, dtype=np.float64), np.concatenate(rows), starts)
    terms = vocabulary.terms.strings()
    return sparse.csc_array(content, shape=(len(terms), len(starts) - 1)), terms


def _cells_of(found: _Occurrences) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row and the count of each cell, text by text, and how many cells each text has."""
    bits = int(found.term.max(initial=0)).bit_length()
    # Keys of half the size sort twice as fast.
    kind: Any = np.int32 if found.texts << bits < 2**31 else np.int64
    keys = found.text.astype(kind) << bits | found.term.astype(kind)
    cells, times = np.unique(keys, return_counts=True)
    edges = np.searchsorted(cells, np.arange(found.texts + 1, dtype=kind) << bits)
    return (cells & (1 << bits) - 1).astype(np.int32), times.astype(np.int32), np.diff(edges)


def document_frequencies(counts: Cells) -> np.ndarray:
    """The number of documents that hold each term."""
    if isinstance(counts, np.ndarray):
        return np.count_nonzero(counts, axis=1)
    docfreq = np.zeros(counts.shape[0], np.intp)
    # Unlike bincount, this makes no wider copy of all the indices.
    np.add.at(docfreq, counts.indices, 1)
    return docfreq


def within_bounds(values: np.ndarray, least: float | None, most: float | None) -> np.ndarray:
    return (values >= (least or 0)) & (values <= (np.inf if most is None else most))


def drop_counts_outside(counts: sparse.csc_array, least: int | None, most: int | None) -> None:
    """Apply the bounds on a term's count within one document, in place."""
    if (least or 0) > 1 or most is not None:
        counts.data *= within_bounds(counts.data, least, most)
        counts.eliminate_zeros()


def _batches(
    texts: Iterable[str], total: int, tokenizer: Tokenizer, progress: Progress
) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    size = unreported = 0
    for done, text in enumerate(texts, 1):
        batch.append(tokenizer.packed_words(text))
        # Reading and holding even an empty text costs as much as some words do.
        cost = (len(text) + 64) * tokenizer.ngrams
        size, unreported = size + cost, unreported + cost
        if unreported >= _BYTES_BETWEEN_REPORTS:
            progress("Counting words", done / max(total, done))
            unreported = 0
        if size >= _BYTES_IN_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def _in_parts(strings: list[str]) -> Iterator[list[str]]:
    for start in range(0, len(strings), _STRINGS_AT_ONCE):
        yield strings[start : start + _STRINGS_AT_ONCE]


def _with_ngrams(
    term: np.ndarray, text: np.ndarray, terms: _Numbering, longest: int
) -> tuple[np.ndarray, np.ndarray]:
    """The occurrences of single terms, followed by those of each longer run within a text."""
    all_terms, all_texts = [term], [text]
    starts, run = np.arange(len(term)), term
    padded_text = np.concatenate([text, np.full(longest, -1)])
    for offset in range(1, longest):
        continues = padded_text[starts + offset] == text[starts]
        starts = starts[continues]
        pairs, which = np.unique(run[continues] << 32 | term[starts + offset], return_inverse=True)
        names = terms.strings()
        joined = [f"{names[pair >> 32]}_{names[pair & 0xFFFFFFFF]}" for pair in pairs.tolist()]
        run = terms.numbers(joined)[which]
        all_terms.append(run)
        all_texts.append(text[starts])
    return np.concatenate(all_terms), np.concatenate(all_texts)
