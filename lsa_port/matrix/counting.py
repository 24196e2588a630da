"""Counts the terms of many texts, a batch at a time."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.matrix.cells import Cells
from lsa_port.matrix.columns import NO_ROW, Block, BlockStore, Columns, move_rows
from lsa_port.matrix.word_stream import (
    Batch,
    Growing,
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


class Found(NamedTuple):
    """A `Tally` without its cells, which went to a store of blocks."""

    terms: list[str]
    tokenizer: Tokenizer
    words: list[str]
    uses: np.ndarray
    rows: np.ndarray
    targets: np.ndarray | None = None
    """For each row of the blocks, that of its term or -1; ``None`` if they are the same."""


class _Vocabulary:
    """Numbers the terms. Stop words, stems and bounds are worked out once for each word."""

    def __init__(
        self, words: Numbering, sizes: range, name: Callable[[list[str]], list[str]], joiner: str
    ) -> None:
        self._words, self._sizes, self._name, self._joiner = words, sizes, name, joiner
        self.terms = Numbering()
        self._rows, self._is_term = Growing(np.int64), Growing(bool)

    @property
    def rows(self) -> np.ndarray:
        return self._rows.values

    def learn_new_words(self) -> None:
        for new_words in in_parts(self._words.strings()[len(self.rows) :]):
            self._learn(new_words)

    def occurrences(self, words: Occurrences) -> Occurrences:
        row = self.rows.take(words.item)
        if self._sizes[-1] == 1:
            has_row = row != NO_ROW
            return Occurrences(row[has_row], words.text[has_row], words.texts)
        is_term = self._is_term.values.take(words.item)
        is_other = ~is_term & (row != NO_ROW)
        runs = [
            (row[is_other], words.text[is_other]),
            *self._runs(row[is_term], words.text[is_term]),
        ]
        row, text = map(np.concatenate, zip(*runs, strict=True))
        return Occurrences(row, text, words.texts)

    def _learn(self, words: list[str]) -> None:
        names = self._name(words)
        if self._sizes[-1] > 1:
            self._is_term.extend([bool(name) and name[0] != LEFT_OUT for name in names])
        rows = np.full(len(words), NO_ROW)
        named = np.flatnonzero(np.fromiter(map(bool, names), bool, len(names)))
        if self.terms is self._words:
            rows[named] = named + len(self.rows)
        else:
            rows[named] = self.terms.numbers(list(filter(None, names)))
        self._rows.extend(rows)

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
    columns = Columns()
    found = _tally(texts, total, tokenizer, progress, columns, tokenizer.terms_of, "_", False)
    return _with_cells(found, columns)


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
    columns = Columns()
    found = find_terms(texts, total, tokenizer, progress, columns, with_left_out)
    return _with_cells(found, columns)


def _with_cells(found: Found, columns: Columns) -> Tally:
    if found.targets is None:
        cells = columns.cells(len(found.terms))
    else:
        cells = move_rows(columns.cells(len(found.targets)), found.targets, len(found.terms))
    return Tally(cells, found.terms, found.tokenizer, found.words, found.uses, found.rows)


def find_terms(
    texts: Iterable[str],
    total: int,
    tokenizer: Tokenizer,
    progress: Progress,
    store: BlockStore,
    with_left_out: bool = False,
) -> Found:
    """As `fit_terms`, but the counts go to ``store``. The texts may be read twice."""

    def name(words: list[str]) -> list[str]:
        keys, reasons = tokenizer._analyze(words)
        if not with_left_out:
            for at in compress(range(len(keys)), reasons):
                keys[at] = ""
            # Most words are their own stem, and need no second string.
            return [word if word == key else key for word, key in zip(words, keys, strict=True)]
        return [
            f"{LEFT_OUT}{reason}{BREAK}{key if reason == 'dropped' else word}" if reason else key
            for word, key, reason in zip(words, keys, reasons, strict=True)
        ]

    if not isinstance(tokenizer, StudyTokenizer):
        naming = name if with_left_out else tokenizer.terms_of
        return _tally(texts, total, tokenizer, progress, store, naming, "_", with_left_out)

    tally = _tally(texts, total, tokenizer, progress, store, name, BREAK, True)
    rules = tokenizer._rules
    # "experiment" is a word, and the stem of "experimental". The texts show which is meant.
    if rules.possible_stems and not tokenizer.forms:
        parts = [part for word in tally.words for part in word.split(" ")]
        if real := rules.possible_stems.intersection(rules.spellings(parts)):
            tokenizer = replace(tokenizer, real_words=real.union(tokenizer.real_words))
            if real.intersection(rules.own_keys(parts)):
                tally = _tally(texts, total, tokenizer, progress, store, name, BREAK, True)
    return _with_forms(tally, tokenizer, with_left_out)


def _with_forms(tally: Found, tokenizer: StudyTokenizer, with_left_out: bool) -> Found:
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
        tally = tally._replace(targets=np.where(is_counted, np.arange(len(keys)), NO_ROW))
    tally = tally._replace(terms=terms, tokenizer=replace(tokenizer, forms=forms))
    joins_words = tokenizer.ngram_sizes[-1] > 1 or tokenizer.pretokenized
    if not (joins_words and any("_" in form for form in forms.values())):
        return tally
    # A phrase and an n-gram of the same words are shown alike, and so are one term.
    distinct = Numbering()
    united = distinct.numbers(terms)
    rows, targets = np.append(united, NO_ROW)[tally.rows], np.where(is_counted, united, NO_ROW)
    return tally._replace(terms=distinct.strings(), rows=rows, targets=targets)


def _shown_run(run: str, forms: dict[str, str]) -> str:
    return "_".join([forms.get(key) or BREAK + key for key in run.split(BREAK)])


def _tally(
    texts: Iterable[str],
    total: int,
    tokenizer: Tokenizer,
    progress: Progress,
    store: BlockStore,
    name: Callable[[list[str]], list[str]],
    joiner: str,
    with_uses: bool,
) -> Found:
    store.clear()
    stream = WordStream(tokenizer, progress, "Counting words")
    vocabulary = _Vocabulary(stream.words, tokenizer.ngram_sizes, name, joiner)
    if type(tokenizer) is Tokenizer and not (
        tokenizer.stemming or with_uses or tokenizer.ngrams != 1
    ):
        # Each word is its own term, which saves numbering it again.
        vocabulary.terms = stream.words
    needs_order = stream.joins_phrases or tokenizer.ngram_sizes[-1] > 1
    uses = Growing(np.int64)
    with counting_pool() as pool:
        for batches in stream.read(texts, total, pool):
            found = list(map(stream.in_order, batches)) if needs_order else []
            vocabulary.learn_new_words()
            if needs_order:
                blocks = pool.map(_cells_of, list(map(vocabulary.occurrences, found)))
            else:
                blocks = pool.map(partial(_cells_of_pieces, vocabulary.rows), batches)
            for block in blocks:
                store.append(block)
            if with_uses:
                uses.extend(np.zeros(len(vocabulary.rows) - len(uses.values), np.int64))
                for words, times in map(_uses_in, found or batches):
                    np.add.at(uses.values, words, times)
    terms = vocabulary.terms.strings()
    return Found(terms, tokenizer, stream.words.strings(), uses.values, vocabulary.rows)


def _uses_in(batch: Batch | Occurrences) -> tuple[np.ndarray, np.ndarray | int]:
    if isinstance(batch, Occurrences):
        return batch.item, 1
    return batch.words, np.repeat(np.bincount(batch.pieces.positions), batch.sizes)


def _cells_of_pieces(rows: np.ndarray, batch: Batch) -> Block:
    """As `_cells_of`, as the product of terms × pieces and pieces × texts, which needs no sort."""

    def ones(at: np.ndarray, ends: np.ndarray, height: int) -> sparse.csc_array:
        content = (np.ones(len(at), np.int32), at.astype(np.int32), ends.astype(np.int32))
        return sparse.csc_array(content, shape=(height, len(ends) - 1))

    row = rows.take(batch.words)
    has_row = row != NO_ROW
    ends = np.append(0, np.cumsum(has_row))[np.append(0, np.cumsum(batch.sizes))]
    terms = ones(row[has_row], ends, int(row.max(initial=0)) + 1)
    _, positions, per_text = batch.pieces
    cells = terms @ ones(positions, np.append(0, np.cumsum(per_text)), len(batch.sizes))
    return Block(cells.indices.astype(np.int32, copy=False), cells.data, np.diff(cells.indptr))


def _cells_of(found: Occurrences) -> Block:
    bits = int(found.item.max(initial=0)).bit_length()
    # Keys of half the size sort twice as fast.
    kind: Any = np.int32 if found.texts << bits < 2**31 else np.int64
    keys = found.text.astype(kind) << bits | found.item.astype(kind)
    cells, times = np.unique(keys, return_counts=True)
    edges = np.searchsorted(cells, np.arange(found.texts + 1, dtype=kind) << bits)
    return Block((cells & (1 << bits) - 1).astype(np.int32), times.astype(np.int32), np.diff(edges))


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
