"""Counts the terms of many texts, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from lsa_port.linalg.threads import ThreadPool
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.draft import Draft, collected
from lsa_port.matrix.parts import Held, for_each_row
from lsa_port.matrix.word_stream import (
    Growing,
    Occurrences,
    WordStream,
    counting_pool,
    in_parts,
)
from lsa_port.progress import Progress
from lsa_port.text.numbering import Numbering
from lsa_port.text.packing import BREAK
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words.forms import commonest_forms
from lsa_port.text.words.tokenizer import StudyTokenizer

LEFT_OUT = BREAK
"""Starts the name of a row that counts what is no term. The reason and a break follow."""

_NO_ROW = -1


class Tally(NamedTuple):
    """Terms × texts counts, in no particular order. Some rows may be zero."""

    draft: Draft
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
        self.rows, self._is_term = Growing(np.int32), Growing(bool)

    def learn_new_words(self) -> None:
        for new_words in in_parts(self._words.strings()[len(self.rows.values) :]):
            self._learn(new_words)

    def occurrences(self, words: Occurrences) -> Occurrences:
        row = self.rows.values.take(words.item)
        if self._sizes[-1] == 1:
            return words._replace(item=row)
        is_term = self._is_term.values.take(words.item)
        is_other = ~is_term & (row != _NO_ROW)
        runs = [
            (row[is_other], words.text[is_other]),
            *self._runs(row[is_term].astype(np.int64), words.text[is_term]),
        ]
        row, text = map(np.concatenate, zip(*runs, strict=True))
        return Occurrences(row, text, words.texts)

    def _learn(self, words: list[str]) -> None:
        names = self._name(words)
        if self._sizes[-1] > 1:
            is_term = [bool(name) and name[0] != LEFT_OUT for name in names]
            self._is_term.extend(is_term)
        rows = np.full(len(words), _NO_ROW)
        named = np.flatnonzero(np.fromiter(map(bool, names), bool, len(names)))
        if self.terms is self._words:
            rows[named] = named + len(self.rows.values)
        else:
            rows[named] = self.terms.numbers(list(filter(None, names)))
        self.rows.extend(rows)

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
) -> tuple[sparse.csc_array, list[str]]:
    """Count the terms that ``tokenizer`` gives as it is, in ``total`` texts. Rows may be zero."""
    tally = _plain_tally(texts, total, tokenizer, progress)
    return tally.draft.in_memory(), tally.terms


def _plain_tally(
    texts: Iterable[str], total: int, tokenizer: Tokenizer, progress: Progress
) -> Tally:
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
        return _plain_tally(texts, total, tokenizer, progress)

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
        stays = np.where(is_counted, np.arange(len(keys)), _NO_ROW)
        tally = tally._replace(draft=tally.draft.moved(stays, len(keys)))
    tally = tally._replace(terms=terms, tokenizer=replace(tokenizer, forms=forms))
    joins_words = tokenizer.ngram_sizes[-1] > 1 or tokenizer.pretokenized
    if not (joins_words and any("_" in form for form in forms.values())):
        return tally
    # A phrase and an n-gram of the same words are shown alike, and so are one term.
    distinct = Numbering()
    united = distinct.numbers(terms)
    draft = tally.draft.moved(united, len(distinct.strings()))
    rows = np.append(united, _NO_ROW)[tally.rows]
    return tally._replace(draft=draft, terms=distinct.strings(), rows=rows)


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
    uses = Growing(np.int64)

    def parts(pool: ThreadPool) -> Iterator[sparse.csc_array]:
        for batches in stream.read(texts, total, pool):
            found = list(map(stream.in_order, batches))
            vocabulary.learn_new_words()
            if with_uses:
                uses.extend(np.zeros(len(vocabulary.rows.values) - len(uses.values), np.int64))
                for words in found:
                    np.add.at(uses.values, words.item, 1)
            yield from pool.map(_cells_of, list(map(vocabulary.occurrences, found)))

    with counting_pool() as pool:
        counted = collected(parts(pool), total)
    terms, words = vocabulary.terms.strings(), stream.words.strings()
    draft = Draft(counted, len(terms))
    return Tally(draft, terms, tokenizer, words, uses.values, vocabulary.rows.values)


def _cells_of(found: Occurrences) -> sparse.csc_array:
    """Rows × texts, in the smallest type that holds the counts. `_NO_ROW` is not counted."""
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
    rows = (cells & (1 << bits) - 1).astype(np.int32, copy=False)
    # Rows may yet be added together, and no sum is more than a text's total.
    most = np.diff(edges[starts]).max(initial=0)
    content = (times.astype(np.min_scalar_type(most)), rows, starts.astype(np.int32))
    return sparse.csc_array(content, shape=(int(rows.max(initial=-1)) + 1, found.texts))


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
    if _bounds_counts(least, most):
        counts.data *= within_bounds(counts.data, least, most)
        counts.eliminate_zeros()


def with_counts_within(draft: Draft, least: int | None, most: int | None) -> Draft:
    def bounded(part: sparse.csc_array) -> sparse.csc_array:
        drop_counts_outside(part := part.copy(), least, most)
        return part

    return draft.changed(bounded) if _bounds_counts(least, most) else draft


def _bounds_counts(least: int | None, most: int | None) -> bool:
    return (least or 0) > 1 or most is not None
