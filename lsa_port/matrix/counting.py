"""Counts the terms of many texts, a batch at a time.

Words come as numbers from a `WordStream`, or from `TokenizedTexts` that were read before. Each
distinct word is judged once, which gives its row.
The counts of each batch are one block of columns, and go to disk if they would not fit in memory.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress, islice
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from lsa_port.core.memory import fits_in_memory
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.threads import ThreadPool
from lsa_port.matrix.storage import Storage
from lsa_port.text.numbering import BREAK, GrowingArray, Numbering, Occurrences, in_parts
from lsa_port.text.tokenized import TokenRanges
from lsa_port.text.tokenizer import LEFT_OUT, Tokenizer
from lsa_port.text.word_stream import WordStream, counting_pool

Countable: TypeAlias = Iterable[str] | TokenRanges
"""Texts, or the tokens of texts that were read before."""

_Change: TypeAlias = Callable[[sparse.csc_array], sparse.csc_array]
_RowNamer: TypeAlias = Callable[[list[str]], list[str]]
"""Gives each word the name of the row that counts it, or ``""`` if none does."""

# A cell takes 12 bytes. A study holds it as counted, trimmed, weighted and indexed, and weighting
# and fitting make several copies more.
_BYTES_FOR_CELL = 128
_CELLS_WORTH_SHARING = 2**20
_NO_ROW = -1


class TermCounts(NamedTuple):
    """Terms × texts counts. Single words are in the order of their first use. Rows may be zero."""

    builder: CountBuilder
    terms: list[str]
    tokenizer: Tokenizer
    """The one that finds these terms in new text."""
    words: list[str]
    uses: np.ndarray
    """How often each of ``words`` is used, if that was asked for."""
    rows: np.ndarray
    """The row of each of ``words``, or -1."""


def count_terms(
    texts: Countable, total: int, tokenizer: Tokenizer, progress: Progress | None
) -> tuple[sparse.csc_array, list[str]]:
    """Count the terms that ``tokenizer`` gives as it is, in ``total`` texts. Rows may be zero."""
    counts = _count(texts, total, tokenizer, progress, tokenizer.terms_of)
    return counts.builder.build_in_memory(), counts.terms


def fit_terms(
    texts: Countable,
    total: int,
    tokenizer: Tokenizer,
    progress: Progress | None,
    with_left_out: bool = False,
) -> TermCounts:
    """As `count_terms`, but a tokenizer that can do so learns from the texts how to show its keys.

    ``with_left_out`` adds rows for the words that are no terms, and tells the uses of each word.
    """
    if not tokenizer.rules.learns_forms and not with_left_out:
        return _count(texts, total, tokenizer, progress, tokenizer.terms_of)

    def count_keys(tokenizer: Tokenizer) -> TermCounts:
        name_rows = partial(_keys_and_left_out if with_left_out else _keys, tokenizer)
        # Keys may hold underscores, so those of an n-gram are kept apart until they have forms.
        joiner = BREAK if tokenizer.rules.learns_forms else "_"
        return _count(texts, total, tokenizer, progress, name_rows, joiner, with_uses=True)

    counts = count_keys(tokenizer)
    tokenizer, changes_counts = tokenizer.rules.with_real_words(
        list(compress(counts.words, counts.uses))
    )
    if changes_counts:
        counts = count_keys(tokenizer)
    return _name_terms(counts, tokenizer, with_left_out)


@dataclass(frozen=True)
class CountBuilder:
    """Terms × texts as they were counted, before it is known which rows stay and in what order.

    Changes are made only as the blocks are read, so none copies the whole.
    """

    blocks: list[sparse.csc_array] | DiskMatrix
    """Consecutive columns, of any type of number, and only as high as they need to be."""
    height: int
    changes: tuple[_Change, ...] = ()

    def move_rows(self, rows: np.ndarray, height: int) -> CountBuilder:
        """Add each row to the one that ``rows`` gives for it, or drop it for -1."""
        rows = rows.astype(np.int32)

        def move(block: sparse.csc_array) -> sparse.csc_array:
            indices = rows.take(block.indices)
            content = (block.data * (indices >= 0), indices.clip(0), block.indptr.copy())
            block = sparse.csc_array(content, shape=(max(height, 1), block.shape[1]))
            block.eliminate_zeros()
            block.sum_duplicates()
            return block if height else block[:0]

        return replace(self, height=height, changes=(*self.changes, move))

    def bound_counts(self, least: int | None, most: int | None) -> CountBuilder:
        """Apply the bounds on a term's count within one document."""
        if not _can_drop_counts(least, most):
            return self

        def bound(block: sparse.csc_array) -> sparse.csc_array:
            block = block.copy()
            drop_counts_outside(block, least, most)
            return block

        return replace(self, changes=(*self.changes, bound))

    def survey_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the number of texts that have a count in it, and the first of them."""
        doc_freq = np.zeros(self.height, np.intp)
        first_docs = np.full(self.height, 2**62)
        done = 0
        for block in self._read_blocks():
            rows = block.indices.astype(np.intp)
            new = np.flatnonzero(doc_freq.take(rows) == 0)
            docs = done + np.searchsorted(block.indptr, new, "right") - 1
            np.minimum.at(first_docs, rows[new], docs)
            np.add.at(doc_freq, rows, 1)
            done += block.shape[1]
        return doc_freq, first_docs

    def build(self) -> Storage:
        """The counts, on disk if they did not fit in memory."""
        if isinstance(self.blocks, list):
            return self.build_in_memory()
        return DiskMatrix(map(self._at_full_height, self._read_blocks()))

    def build_in_memory(self) -> sparse.csc_array:
        values = np.empty(self._cells_counted)
        rows = np.empty(len(values), np.int32)
        sizes = [np.zeros(1, np.int64)]
        end = 0
        for block in self._read_blocks():
            values[end : end + block.nnz] = block.data
            rows[end : end + block.nnz] = block.indices
            sizes.append(np.diff(block.indptr))
            end += block.nnz
        starts = np.concatenate(sizes).cumsum().astype(np.int32 if end < 2**31 else np.int64)
        content = (values[:end], rows[:end], starts)
        return sparse.csc_array(content, shape=(self.height, len(starts) - 1))

    @property
    def _cells_counted(self) -> int:
        if isinstance(self.blocks, list):
            return sum(block.nnz for block in self.blocks)
        return self.blocks.nnz

    def _read_blocks(self) -> Iterator[sparse.csc_array]:
        blocks = self.blocks if isinstance(self.blocks, list) else self.blocks.parts()
        if not self.changes or self._cells_counted < _CELLS_WORTH_SHARING:
            yield from map(self._apply_changes, blocks)
            return
        with counting_pool() as pool:
            yield from pool.map_ahead(self._apply_changes, blocks)

    def _apply_changes(self, block: sparse.csc_array) -> sparse.csc_array:
        for change in self.changes:
            block = change(block)
        return block

    def _at_full_height(self, block: sparse.csc_array) -> sparse.csc_array:
        content = (block.data, block.indices, block.indptr)
        return sparse.csc_array(content, shape=(self.height, block.shape[1]))


def within_bounds(values: np.ndarray, least: float | None, most: float | None) -> np.ndarray:
    """A mask of the values between two inclusive bounds, where ``None`` is no bound."""
    return (values >= (least or 0)) & (values <= (np.inf if most is None else most))


def drop_counts_outside(counts: sparse.csc_array, least: int | None, most: int | None) -> None:
    """Apply the bounds on a term's count within one document, in place."""
    if _can_drop_counts(least, most):
        counts.data *= within_bounds(counts.data, least, most)
        counts.eliminate_zeros()


def _can_drop_counts(least: int | None, most: int | None) -> bool:
    return (least or 0) > 1 or most is not None


def _keys(tokenizer: Tokenizer, words: list[str]) -> list[str]:
    keys, reasons = tokenizer.analyze(words)
    for at in compress(range(len(keys)), reasons):
        keys[at] = ""
    return keys


def _keys_and_left_out(tokenizer: Tokenizer, words: list[str]) -> list[str]:
    """A word that is left out has a row of its own, but the forms of a dropped term share one."""
    return [
        _left_out_name(reason, key if reason == "dropped" else word) if reason else key
        for word, key, reason in zip(words, *tokenizer.analyze(words), strict=True)
    ]


def _left_out_name(reason: str, word: str) -> str:
    return f"{LEFT_OUT}{reason}{BREAK}{word}"


def _name_terms(counts: TermCounts, tokenizer: Tokenizer, with_left_out: bool) -> TermCounts:
    """``counts``, whose terms are keys, with each term as it is shown."""
    naming = tokenizer.rules.name_terms(counts.terms, counts.words, counts.uses, counts.rows)
    builder, terms, rows = counts.builder, naming.terms, counts.rows
    for row in naming.dropped:
        terms[row] = _left_out_name("dropped", terms[row])
    if naming.dropped and not with_left_out:
        stays = np.arange(len(terms))
        stays[naming.dropped] = _NO_ROW
        builder = builder.move_rows(stays, len(terms))
    if naming.may_repeat:
        distinct = Numbering()
        new_rows = distinct.numbers(terms)
        terms = distinct.strings()
        builder = builder.move_rows(new_rows, len(terms))
        rows = np.append(new_rows, _NO_ROW)[rows]
    return TermCounts(builder, terms, naming.tokenizer, counts.words, counts.uses, rows)


def _count(
    texts: Countable,
    total: int,
    tokenizer: Tokenizer,
    progress: Progress | None,
    name_rows: _RowNamer,
    joiner: str = "_",
    with_uses: bool = False,
) -> TermCounts:
    stage = "Counting words"
    terms = Numbering()
    uses = GrowingArray(np.int64)

    def count_batches(
        batches: Iterator[Occurrences], vocabulary: _Vocabulary, pool: ThreadPool
    ) -> Iterator[sparse.csc_array]:
        while found := list(islice(batches, pool.size)):
            vocabulary.learn_new_words()
            if with_uses:
                uses.extend(np.zeros(len(vocabulary.rows.values) - len(uses.values), np.int64))
                for each in found:
                    np.add.at(uses.values, each.item, 1)
            yield from pool.map(_count_batch, list(map(vocabulary.occurrences, found)))

    with counting_pool() as pool:
        if isinstance(texts, TokenRanges):
            words = texts.tokens.words
            batches = texts.occurrences(check_progress(progress), stage, tokenizer)
        else:
            stream = WordStream(tokenizer, progress, stage)
            words, batches = stream.words.strings(), stream.read(texts, total, pool)
            if tokenizer.rules.words_are_terms and not with_uses:
                # Where each word is its own term, sharing its number saves numbering it again.
                terms = stream.words
        vocabulary = _Vocabulary(words, terms, tokenizer.ngram_sizes, name_rows, joiner)
        blocks = _collect(count_batches(batches, vocabulary, pool), total)
    builder = CountBuilder(blocks, len(terms.strings()))
    return TermCounts(
        builder, terms.strings(), tokenizer, words, uses.values, vocabulary.rows.values
    )


class _Vocabulary:
    """Numbers the ``terms``. Stop words, stems and bounds are worked out once for each word."""

    def __init__(
        self, words: list[str], terms: Numbering, sizes: range, name_rows: _RowNamer, joiner: str
    ) -> None:
        self._words = words
        self._terms = terms
        self._sizes = sizes
        self._name_rows = name_rows
        self._joiner = joiner
        self._is_term = GrowingArray(bool)
        self.rows = GrowingArray(np.int32)
        """The row of each word."""

    def learn_new_words(self) -> None:
        for words in in_parts(self._words[len(self.rows.values) :]):
            names = self._name_rows(words)
            if self._sizes[-1] > 1:
                self._is_term.extend([bool(name) and name[0] != LEFT_OUT for name in names])
            rows = np.full(len(words), _NO_ROW)
            named = np.flatnonzero(np.fromiter(map(bool, names), bool, len(names)))
            if self._terms.strings() is self._words:
                rows[named] = named + len(self.rows.values)
            else:
                rows[named] = self._terms.numbers(list(filter(None, names)))
            self.rows.extend(rows)

    def occurrences(self, words: Occurrences) -> Occurrences:
        """The rows that these words count in, and those of their n-grams."""
        row = self.rows.values.take(words.item)
        if self._sizes[-1] == 1:
            return words._replace(item=row)
        is_term = self._is_term.values.take(words.item)
        is_left_out = ~is_term & (row != _NO_ROW)
        runs = [
            (row[is_left_out], words.text[is_left_out]),
            *self._ngrams(words._replace(item=row[is_term], text=words.text[is_term])),
        ]
        row, text = map(np.concatenate, zip(*runs, strict=True))
        return Occurrences(row, text, words.texts)

    def _ngrams(self, terms: Occurrences) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each size of n-gram, the row and the first text of each run of so many terms."""
        term, text, whole_text = terms.item.astype(np.int64), terms.text, terms.whole_text
        runs = [(term, text)]
        starts = np.arange(len(term))
        run = term
        padded_text = np.concatenate([whole_text, np.full(self._sizes[-1], -1)])
        for offset in range(1, self._sizes[-1]):
            # An n-gram is a shorter one and the next term, as the two halves of one number.
            continues = padded_text[starts + offset] == whole_text[starts]
            starts = starts[continues]
            pairs = run[continues] << 32 | term[starts + offset]
            pairs, which = np.unique(pairs, return_inverse=True)
            names, joiner = self._terms.strings(), self._joiner
            joined = [f"{names[p >> 32]}{joiner}{names[p & 0xFFFFFFFF]}" for p in pairs.tolist()]
            run = self._terms.numbers(joined)[which]
            runs.append((run, text[starts]))
        return runs[self._sizes[0] - 1 :]


def _count_batch(found: Occurrences) -> sparse.csc_array:
    """Rows × texts, in the smallest type that holds the counts. `_NO_ROW` is not counted.

    Each use becomes one number, with its text in the upper bits and its row in the lower. Once
    those are sorted, each run of equal numbers is a cell.
    """
    bits = int(found.item.max(initial=0)).bit_length()
    # Keys of half the size sort twice as fast.
    kind: Any = np.int32 if found.texts << bits < 2**31 else np.int64
    keys = found.text.astype(kind, copy=False) << bits
    keys |= found.item
    keys.sort()
    keys = keys[np.searchsorted(keys, kind(0)) :]
    is_edge = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    cells, times = keys.take(edges[:-1]), np.diff(edges)
    starts = np.searchsorted(cells, np.arange(found.texts + 1, dtype=kind) << bits)
    rows = (cells & ((1 << bits) - 1)).astype(np.int32, copy=False)
    # Rows may yet be added together, and no sum is more than a text's total.
    most = np.diff(edges[starts]).max(initial=0)
    content = (times.astype(np.min_scalar_type(most)), rows, starts.astype(np.int32))
    return sparse.csc_array(content, shape=(int(rows.max(initial=-1)) + 1, found.texts))


def _collect(blocks: Iterator[sparse.csc_array], texts: int) -> list[sparse.csc_array] | DiskMatrix:
    """``blocks``, on disk as soon as they show that the work on all the ``texts`` would not fit."""
    in_memory: deque[sparse.csc_array] = deque()
    cells = columns = cells_when_checked = 0
    for block in blocks:
        in_memory.append(block)
        cells += block.nnz
        columns += block.shape[1]
        # Asking the system after every block would take a tenth of the time.
        if cells < 1.5 * cells_when_checked:
            continue
        cells_when_checked = cells
        cells_expected = cells * max(texts / max(columns, 1), 1)
        if not fits_in_memory(_BYTES_FOR_CELL * cells_expected):
            # Each block is let go as soon as it is written.
            earlier = (in_memory.popleft() for _ in range(len(in_memory)))
            return DiskMatrix(chain(earlier, blocks))
    return list(in_memory)
