"""Counts the terms of many texts, a batch at a time."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.matrix.cells import Cells
from lsa_port.matrix.parts import Held, for_each_row
from lsa_port.matrix.word_stream import (
    Batch,
    Numbering,
    Occurrences,
    WordStream,
    counting_pool,
    in_parts,
)
from lsa_port.progress import Progress
from lsa_port.text.packing import BREAK
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words.forms import commonest_forms
from lsa_port.text.words.tokenizer import StudyTokenizer

LEFT_OUT = BREAK
"""Starts the name of a row that counts what is no term. The reason and a break follow."""

_NO_ROW = -1


class Tally(NamedTuple):
    """Terms × texts counts, in no particular order. Some rows may be zero."""

    cells: sparse.csc_array
    terms: list[str]
    tokenizer: Tokenizer
    """The one that finds these terms in new text."""
    words: list[str]
    uses: np.ndarray
    """How often each of ``words`` is used, if that was asked for."""
    rows: np.ndarray
    """The row of each of ``words``, or -1."""


class _Vocabulary:
    """Numbers the terms. Stop words, stems and bounds are worked out once for each word."""

    def __init__(
        self, words: Numbering, sizes: range, name: Callable[[list[str]], list[str]], joiner: str
    ) -> None:
        self._words, self._sizes, self._name, self._joiner = words, sizes, name, joiner
        self.terms = Numbering()
        self.rows = np.empty(0, np.int64)
        self._is_term = np.empty(0, bool)

    def learn_new_words(self) -> None:
        for new_words in in_parts(self._words.strings()[len(self.rows) :]):
            self._learn(new_words)

    def occurrences(self, words: Occurrences) -> Occurrences:
        row = self.rows.take(words.item)
        if self._sizes[-1] == 1:
            has_row = row != _NO_ROW
            return Occurrences(row[has_row], words.text[has_row], words.texts)
        is_term = self._is_term.take(words.item)
        is_other = ~is_term & (row != _NO_ROW)
        runs = [
            (row[is_other], words.text[is_other]),
            *self._runs(row[is_term], words.text[is_term]),
        ]
        row, text = map(np.concatenate, zip(*runs, strict=True))
        return Occurrences(row, text, words.texts)

    def _learn(self, words: list[str]) -> None:
        names = self._name(words)
        if self._sizes[-1] > 1:
            is_term = [bool(name) and name[0] != LEFT_OUT for name in names]
            self._is_term = np.concatenate([self._is_term, is_term])
        rows = np.full(len(words), _NO_ROW)
        named = np.flatnonzero(np.fromiter(map(bool, names), bool, len(names)))
        if self.terms is self._words:
            rows[named] = named + len(self.rows)
        else:
            rows[named] = self.terms.numbers(list(filter(None, names)))
        self.rows = np.concatenate([self.rows, rows])

    def _runs(self, term: np.ndarray, text: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each size of n-gram, the row and the text of each run of so many terms."""
        runs, starts, run = [(term, text)], np.arange(len(term)), term
        padded_text = np.concatenate([text, np.full(self._sizes[-1], -1)])
        for offset in range(1, self._sizes[-1]):
            continues = padded_text[starts + offset] == text[starts]
            starts = starts[continues]
            pairs = run[continues] << 32 | term[starts + offset]
            pairs, which = np.unique(pairs, return_inverse=True)
            names, joiner = self.terms.strings(), self._joiner
            joined = [f"{names[p >> 32]}{joiner}{names[p & 0xFFFFFFFF]}" for p in pairs.tolist()]
            run = self.terms.numbers(joined)[which]
            runs.append((run, text[starts]))
        return runs[self._sizes[0] - 1 :]


def count_terms(
    texts: Iterable[str], total: int, tokenizer: Tokenizer, progress: Progress
) -> Tally:
    """Count the terms that ``tokenizer`` gives as it is. ``total`` is for ``progress``."""
    return _tally(texts, total, tokenizer, progress, tokenizer.terms_of, "_", with_uses=False)


def fit_terms(
    texts: Iterable[str],
    total: int,
    tokenizer: Tokenizer,
    progress: Progress,
    with_left_out: bool = False,
) -> Tally:
    """As `count_terms`, but a study's tokenizer learns from the texts how to show new stems.

    ``with_left_out`` adds rows for the words that are no terms, and tells the uses of each word.
    """

    def name(words: list[str]) -> list[str]:
        keys, reasons = tokenizer._analyze(words)
        if not with_left_out:
            for at in compress(range(len(keys)), reasons):
                keys[at] = ""
            return keys
        return [
            f"{LEFT_OUT}{reason}{BREAK}{key if reason == 'dropped' else word}" if reason else key
            for word, key, reason in zip(words, keys, reasons, strict=True)
        ]

    if not isinstance(tokenizer, StudyTokenizer):
        if with_left_out:
            return _tally(texts, total, tokenizer, progress, name, "_", with_uses=True)
        return count_terms(texts, total, tokenizer, progress)

    tally = _tally(texts, total, tokenizer, progress, name, BREAK, with_uses=True)
    rules = tokenizer._rules
    # "experiment" is a word, and the stem of "experimental". The texts show which is meant.
    if rules.possible_stems and not tokenizer.forms:
        parts = [part for word in tally.words for part in word.split(" ")]
        if real := rules.possible_stems.intersection(rules.spellings(parts)):
            tokenizer = replace(tokenizer, real_words=real.union(tokenizer.real_words))
            if real.intersection(rules.own_keys(parts)):
                tally = _tally(texts, total, tokenizer, progress, name, BREAK, with_uses=True)
    return _with_forms(tally, tokenizer, with_left_out)


def _with_forms(tally: Tally, tokenizer: StudyTokenizer, with_left_out: bool) -> Tally:
    """``tally``, whose terms are keys, with each term as it is shown."""
    keys = tally.terms
    terms = commonest_forms(tokenizer._rules, tally.words, tally.uses, tally.rows, keys)
    if tokenizer.forms:
        terms = list(map(tokenizer.forms.get, keys, terms))
    # The rest are n-grams, words that are left out, and words that stand only inside phrases.
    has_form = list(map(bool, terms))
    if with_left_out:
        has_form = [has and key[0] != LEFT_OUT for has, key in zip(has_form, keys, strict=True)]
    forms = dict(zip(compress(keys, has_form), compress(terms, has_form), strict=True))
    forms.update(tokenizer.forms)
    dropped = {BREAK.join(run) for run in tokenizer._rules.dropped_runs}
    is_counted = np.ones(len(keys), bool)
    for row in np.flatnonzero(np.logical_not(has_form)).tolist():
        terms[row] = key if (key := keys[row])[0] == LEFT_OUT else _shown_run(key, forms)
        if key in dropped:
            terms[row], is_counted[row] = f"{LEFT_OUT}dropped{BREAK}{terms[row]}", with_left_out
    if not is_counted.all():
        tally.cells.data *= is_counted[tally.cells.indices]
        tally.cells.eliminate_zeros()
    tally = tally._replace(terms=terms, tokenizer=replace(tokenizer, forms=forms))
    joins_words = tokenizer.ngram_sizes[-1] > 1 or tokenizer.pretokenized
    if not (joins_words and any("_" in form for form in forms.values())):
        return tally
    # A phrase and an n-gram of the same words are shown alike, and so are one term.
    distinct = Numbering()
    united = distinct.numbers(terms)
    cells = tally.cells
    content = (cells.data, united.astype(cells.indices.dtype)[cells.indices], cells.indptr)
    cells = sparse.csc_array(content, shape=(len(distinct.strings()), cells.shape[1]))
    cells.sum_duplicates()
    rows = np.append(united, _NO_ROW)[tally.rows]
    return tally._replace(cells=cells, terms=distinct.strings(), rows=rows)


def _shown_run(run: str, forms: dict[str, str]) -> str:
    return "_".join([forms.get(key) or BREAK + key for key in run.split(BREAK)])


def _tally(
    texts: Iterable[str],
    total: int,
    tokenizer: Tokenizer,
    progress: Progress,
    name: Callable[[list[str]], list[str]],
    joiner: str,
    with_uses: bool,
) -> Tally:
    stream = WordStream(tokenizer, progress, "Counting words")
    vocabulary = _Vocabulary(stream.words, tokenizer.ngram_sizes, name, joiner)
    if type(tokenizer) is Tokenizer and not (
        tokenizer.stemming or with_uses or tokenizer.ngrams != 1
    ):
        # Each word is its own term, which saves numbering it again.
        vocabulary.terms = stream.words
    needs_order = stream.joins_phrases or tokenizer.ngram_sizes[-1] > 1
    columns, uses = [], np.zeros(0, np.int64)
    with counting_pool() as pool:
        for batches in stream.read(texts, total, pool):
            found = list(map(stream.in_order, batches)) if needs_order else []
            vocabulary.learn_new_words()
            if needs_order:
                columns += pool.map(_cells_of, list(map(vocabulary.occurrences, found)))
            else:
                columns += pool.map(partial(_cells_of_pieces, vocabulary.rows), batches)
            if with_uses:
                uses = np.pad(uses, (0, len(vocabulary.rows) - len(uses)))
                for words, times in map(_uses_in, found or batches):
                    np.add.at(uses, words, times)

    rows, counts, cells_per_text = zip(*columns, strict=True)
    starts = np.concatenate([[0], *cells_per_text]).cumsum()
    if starts[-1] <= np.iinfo(np.int32).max:
        starts = starts.astype(np.int32)
    content = (np.concatenate(counts, dtype=np.float64), np.concatenate(rows), starts)
    terms = vocabulary.terms.strings()
    cells = sparse.csc_array(content, shape=(len(terms), len(starts) - 1))
    return Tally(cells, terms, tokenizer, stream.words.strings(), uses, vocabulary.rows)


def _uses_in(batch: Batch | Occurrences) -> tuple[np.ndarray, np.ndarray | int]:
    if isinstance(batch, Occurrences):
        return batch.item, 1
    return batch.words, np.repeat(np.bincount(batch.pieces.positions), batch.sizes)


def _cells_of_pieces(rows: np.ndarray, batch: Batch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As `_cells_of`, as the product of terms × pieces and pieces × texts, which needs no sort."""

    def ones(at: np.ndarray, ends: np.ndarray, height: int) -> sparse.csc_array:
        content = (np.ones(len(at), np.int32), at.astype(np.int32), ends.astype(np.int32))
        return sparse.csc_array(content, shape=(height, len(ends) - 1))

    row = rows.take(batch.words)
    has_row = row != _NO_ROW
    ends = np.append(0, np.cumsum(has_row))[np.append(0, np.cumsum(batch.sizes))]
    terms = ones(row[has_row], ends, int(row.max(initial=0)) + 1)
    _, positions, per_text = batch.pieces
    cells = terms @ ones(positions, np.append(0, np.cumsum(per_text)), len(batch.sizes))
    return cells.indices.astype(np.int32, copy=False), cells.data, np.diff(cells.indptr)


def _cells_of(found: Occurrences) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row and the count of each cell, text by text, and how many cells each text has."""
    bits = int(found.item.max(initial=0)).bit_length()
    # Keys of half the size sort twice as fast.
    kind: Any = np.int32 if found.texts << bits < 2**31 else np.int64
    keys = found.text.astype(kind) << bits | found.item.astype(kind)
    cells, times = np.unique(keys, return_counts=True)
    edges = np.searchsorted(cells, np.arange(found.texts + 1, dtype=kind) << bits)
    return (cells & (1 << bits) - 1).astype(np.int32), times.astype(np.int32), np.diff(edges)


def document_frequencies(counts: Held) -> np.ndarray:
    """The number of documents that hold each term."""
    return for_each_row(counts, _cells_in_rows)


def _cells_in_rows(counts: Cells) -> np.ndarray:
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
