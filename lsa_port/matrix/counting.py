"""Counts the terms of many texts, a batch at a time."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from lsa_port.core.memory import fits_in_memory
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.matrix.cells import Cells, Held, for_each_row
from lsa_port.text.numbering import BREAK, Numbering, Words, WordTable, ranges, unpacked
from lsa_port.text.study_tokenizer import StudyTokenizer, commonest_forms
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words import split_plain_chunks

# GATHERED from matrix.word_stream: The words of many texts as arrays of numbers, a batch at a
# time.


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
        self._progress = check_progress(progress)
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


# GATHERED from matrix.draft: Counts as they come from the texts, before it is known which rows
# stay and in what order.


# A cell takes 12 bytes. A study holds it as counted, trimmed, weighted and indexed, and weighting
# and fitting make several copies more.
_BYTES_FOR_CELL = 128
_CELLS_WORTH_SHARING = 2**20

_Change = Callable[[sparse.csc_array], sparse.csc_array]


def collected(parts: Iterator[sparse.csc_array], texts: int) -> list[sparse.csc_array] | DiskMatrix:
    """``parts``, on disk as soon as they show that the work on all the ``texts`` would not fit."""
    held: deque[sparse.csc_array] = deque()
    cells = columns = judged = 0
    for part in parts:
        held.append(part)
        cells, columns = cells + part.nnz, columns + part.shape[1]
        # Asking the system after every part would take a tenth of the time.
        if cells < 1.5 * judged:
            continue
        judged = cells
        if not fits_in_memory(_BYTES_FOR_CELL * cells * max(texts / max(columns, 1), 1)):
            return DiskMatrix(chain((held.popleft() for _ in range(len(held))), parts))
    return list(held)


@dataclass(frozen=True)
class Draft:
    """Terms × texts. Changes are made only as the parts are read, so none copies the whole."""

    counted: list[sparse.csc_array] | DiskMatrix
    """Consecutive columns, of any type of number, and only as high as they need to be."""
    height: int
    changes: tuple[_Change, ...] = ()

    def moved(self, rows: np.ndarray, height: int) -> Draft:
        """With each row added to the one that ``rows`` gives for it, or dropped for -1."""
        rows = rows.astype(np.int32)

        def move(part: sparse.csc_array) -> sparse.csc_array:
            indices = rows.take(part.indices)
            content = (part.data * (indices >= 0), indices.clip(0), part.indptr.copy())
            part = sparse.csc_array(content, shape=(max(height, 1), part.shape[1]))
            part.eliminate_zeros()
            part.sum_duplicates()
            return part if height else part[:0]

        return replace(self, height=height, changes=(*self.changes, move))

    def changed(self, change: _Change) -> Draft:
        """``change`` may drop cells from a part, but not alter the one that it is given."""
        return replace(self, changes=(*self.changes, change))

    def occupancy(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the number of texts that have a count in it, and the first of them."""
        texts, firsts, done = np.zeros(self.height, np.intp), np.full(self.height, 2**62), 0
        for part in self._parts():
            rows = part.indices.astype(np.intp)
            new = np.flatnonzero(texts.take(rows) == 0)
            np.minimum.at(firsts, rows[new], done + np.searchsorted(part.indptr, new, "right") - 1)
            np.add.at(texts, rows, 1)
            done += part.shape[1]
        return texts, firsts

    def finished(self) -> Held:
        """The counts, on disk if they did not fit in memory."""
        if isinstance(self.counted, list):
            return self.in_memory()
        return DiskMatrix(map(self._at_full_height, self._parts()))

    def in_memory(self) -> sparse.csc_array:
        most, end, sizes = self._cells_counted(), 0, [np.zeros(1, np.int64)]
        values, rows = np.empty(most), np.empty(most, np.int32)
        for part in self._parts():
            values[end : end + part.nnz], rows[end : end + part.nnz] = part.data, part.indices
            end += part.nnz
            sizes.append(np.diff(part.indptr))
        starts = np.concatenate(sizes).cumsum().astype(np.int32 if end < 2**31 else np.int64)
        content = (values[:end], rows[:end], starts)
        return sparse.csc_array(content, shape=(self.height, len(starts) - 1))

    def _cells_counted(self) -> int:
        counted = self.counted
        return sum(part.nnz for part in counted) if isinstance(counted, list) else counted.nnz

    def _parts(self) -> Iterator[sparse.csc_array]:
        counted = self.counted
        parts: Iterable[sparse.csc_array] = (
            counted if isinstance(counted, list) else counted.parts()
        )
        if not self.changes or self._cells_counted() < _CELLS_WORTH_SHARING:
            yield from map(self._with_changes, parts)
            return
        with counting_pool() as pool:
            yield from pool.map_ahead(self._with_changes, parts)

    def _with_changes(self, part: sparse.csc_array) -> sparse.csc_array:
        for change in self.changes:
            part = change(part)
        return part

    def _at_full_height(self, part: sparse.csc_array) -> sparse.csc_array:
        content = (part.data, part.indices, part.indptr)
        return sparse.csc_array(content, shape=(self.height, part.shape[1]))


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
