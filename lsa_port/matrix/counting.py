"""Counts the terms of many texts, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice

import numpy as np
from scipy import sparse

from lsa_port.progress import Progress
from lsa_port.text.tokenizer import Tokenizer

_WORDS_IN_BATCH = 100_000
_LEFT_OUT = -1


class _Numbering:
    """Gives each distinct string the next free number, at the speed of a dictionary look-up."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.number_of = self._numbers.__getitem__
        self._strings: list[str] = []

    def numbers(self, strings: list[str]) -> np.ndarray:
        return np.fromiter(map(self.number_of, strings), np.int64, len(strings))

    def strings(self) -> list[str]:
        """All the strings so far, by number."""
        newest = list(islice(reversed(self._numbers), len(self._numbers) - len(self._strings)))
        self._strings += reversed(newest)
        return self._strings


def count_terms(
    texts: Iterable[str], total: int, tokenizer: Tokenizer, progress: Progress
) -> tuple[sparse.csc_array, list[str]]:
    """Terms × texts counts and the terms, in no particular order. ``total`` is for ``progress``."""
    words, terms = _Numbering(), _Numbering()
    term_of_word = np.empty(0, np.int64)
    rows, counts, cells_per_text = [], [], []
    done = 0
    progress("Counting words", 0.0)
    for word_numbers, lengths in _batches(texts, tokenizer, words):
        # Stop words, stems and bounds are worked out once for each distinct word.
        new_terms = tokenizer.terms_of(words.strings()[len(term_of_word) :])
        numbers = [terms.number_of(term) if term else _LEFT_OUT for term in new_terms]
        term_of_word = np.concatenate([term_of_word, np.array(numbers, np.int64)])

        term = term_of_word[word_numbers]
        kept = term != _LEFT_OUT
        term, text = term[kept], np.repeat(np.arange(len(lengths)), lengths)[kept]
        term, text = _with_ngrams(term, text, terms, tokenizer.ngrams)

        cells, times = np.unique(text << 32 | term, return_counts=True)
        rows.append((cells & 0xFFFFFFFF).astype(np.int32))
        counts.append(times.astype(np.int32))
        cells_per_text.append(np.bincount(cells >> 32, minlength=len(lengths)))
        done += len(lengths)
        progress("Counting words", done / max(total, done, 1))

    starts = np.concatenate([[0], *cells_per_text]).cumsum()
    if starts[-1] <= np.iinfo(np.int32).max:
        starts = starts.astype(np.int32)
    content = (np.concatenate(counts, dtype=np.float64), np.concatenate(rows), starts)
    return sparse.csc_array(content, shape=(len(terms.strings()), done)), terms.strings()


def within_bounds(values: np.ndarray, least: float | None, most: float | None) -> np.ndarray:
    return (values >= (least or 0)) & (values <= (np.inf if most is None else most))


def drop_counts_outside(counts: sparse.csc_array, least: int | None, most: int | None) -> None:
    """Apply the bounds on a term's count within one document, in place."""
    if (least or 0) > 1 or most is not None:
        counts.data *= within_bounds(counts.data, least, most)
        counts.eliminate_zeros()


def _batches(
    texts: Iterable[str], tokenizer: Tokenizer, words: _Numbering
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The word numbers of some texts, end to end, and how many words each text has."""
    numbers: list[int] = []
    lengths: list[int] = []
    for text in texts:
        found = tokenizer.words(text)
        numbers += map(words.number_of, found)
        lengths.append(len(found))
        if len(numbers) + len(lengths) >= _WORDS_IN_BATCH:
            yield np.array(numbers, np.int64), np.array(lengths, np.int64)
            numbers, lengths = [], []
    yield np.array(numbers, np.int64), np.array(lengths, np.int64)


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
