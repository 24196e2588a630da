"""A document as its terms, its pairs of neighbouring terms, and the runs of letters in them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Message, Setting
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.documents import Documents, TermOrder
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.counting import document_frequencies
from lsa_port.matrix.encoder import Encoder
from lsa_port.text.study_tokenizer import StudyTokenizer

KINDS = ("terms", "pairs", "letters")
# Of a document's squared length, terms and pairs have a quarter each, and letters half.
_LENGTHS = (0.5, 0.5, 0.5**0.5)
_LETTERS_IN_RUN = range(3, 6)
# A long text has enough words to go by, and all their letters would take most of the time.
_MOST_SPELT_TERMS = 50
_MOST_KEYS = 200_000
# A value and its index make one, and weighting and fitting copy them.
_FLOATS_FOR_FEATURE = 4
_NUMBERED = re.compile(r"\D?\d+")
_HASH_FACTOR = np.uint64(1_099_511_628_211)


class Keyed(NamedTuple):
    """Documents × features, and the rising numbers that stand for the features."""

    keys: np.ndarray
    counts: sparse.csr_array


class Lexicon(NamedTuple):
    """The features of one kind that a model knows, by rising key, with their idf."""

    keys: np.ndarray
    idf: np.ndarray

    @classmethod
    def of(cls, found: Keyed, most: int) -> Lexicon:
        """Past ``most`` features, the rarest go: all those of one frequency, or none."""
        docs = np.bincount(found.counts.indices, minlength=len(found.keys))
        kept = docs > (np.sort(docs)[-most - 1] if len(docs) > most else 0)
        idf = 1 + np.log((1 + found.counts.shape[0]) / (1 + docs[kept]))
        return cls(read_only(found.keys[kept]), read_only(idf))

    def columns_of(self, keys: np.ndarray) -> np.ndarray:
        """The position of each key, or -1."""
        places = np.searchsorted(self.keys, keys)
        return np.where(np.append(self.keys, -1)[places] == keys, places, -1)

    def weigh(self, found: Keyed, length: float) -> sparse.csr_array:
        """(1 + log count) × idf of the known features, with each document at this ``length``."""
        counts = found.counts
        columns = self.columns_of(found.keys).astype(np.int32)[counts.indices]
        values = np.minimum(counts.data, 1) + np.log(np.maximum(counts.data, 1))
        values *= np.append(self.idf, 0).astype(np.float32)[columns]
        content = values, np.maximum(columns, 0), counts.indptr.copy()
        cells = sparse.csr_array(content, shape=(counts.shape[0], max(len(self.keys), 1)))
        cells.eliminate_zeros()
        sizes = np.diff(cells.indptr)
        norms = np.sqrt(np.add.reduceat(np.square(cells.data), cells.indptr[:-1][sizes > 0]))
        cells.data *= np.repeat(length / norms, sizes[sizes > 0])
        cells.resize(counts.shape[0], len(self.keys))
        return cells


@dataclass(frozen=True, eq=False)
class Wording:
    """The lexicons of the three `KINDS`, whose features follow each other in that order.

    ``spells_unknown`` lets a term that the model lacks count by its letters. It is off where
    terms were bounded or selected, since one that was left out must stay out.
    """

    lexicons: tuple[Lexicon, ...]
    spells_unknown: bool

    @classmethod
    def fit(
        cls, documents: Documents, spells_unknown: bool, progress: Progress
    ) -> tuple[Wording, sparse.csc_array]:
        """The wording of documents that hold every one of their terms, and their features."""
        encoder = documents.counts.encoder
        terms = Lexicon.of(_Reading(documents, encoder, None, False).terms(), len(encoder.terms))
        found = _Reading(documents, encoder, terms, False).features(progress)
        others = (Lexicon.of(each, _MOST_KEYS) for each in found[1:])
        wording = cls((terms, *others), spells_unknown)
        return wording, wording._weigh(found)

    @property
    def size(self) -> int:
        return sum(len(lexicon.keys) for lexicon in self.lexicons)

    @property
    def has_pairs(self) -> bool:
        return len(self.lexicons[1].keys) > 0

    def features(
        self, documents: Documents, encoder: Encoder, progress: Progress
    ) -> sparse.csc_array:
        """Features × documents, for the model whose terms ``encoder`` has."""
        found = self._read(documents, encoder).features(progress)
        for each in found:
            # In another order, sums would round by what else is classed at the same time.
            each.counts.sort_indices()
        return self._weigh(found)

    def shares(self, document: Documents, encoder: Encoder, weights: np.ndarray) -> pd.Series:
        """A document's features × ``weights``, summed by term and by pair of terms.

        A run of letters is shared among the terms that hold it.
        """
        reading = self._read(document, encoder)
        found = reading.features(silent)
        parts = self._weigh(found).toarray()[:, 0] * weights
        own = np.split(parts, np.cumsum([len(each.keys) for each in self.lexicons[:-1]]))
        of_terms, of_pairs, of_letters = (
            np.append(values, 0)[lexicon.columns_of(each.keys)]
            for values, lexicon, each in zip(own, self.lexicons, found, strict=True)
        )
        firsts, seconds = ([*encoder.terms, edge, ""] for edge in ("(start)", "(end)"))
        pairs = (divmod(key, len(firsts)) for key in found[1].keys.tolist())
        spelt, letters = reading.spelt_terms()
        totals = found[2].counts.toarray()[0]
        by_letters = letters.counts @ (of_letters / np.where(totals > 0, totals, 1))
        shares = [
            pd.Series(of_terms, encoder.terms[found[0].keys]),
            pd.Series(of_pairs, [f"{firsts[a]} {seconds[b]}" for a, b in pairs]),
            pd.Series(by_letters * spelt.toarray()[0], reading.names),
        ]
        summed = pd.concat(filter(len, shares)).groupby(level=0, sort=False).sum()
        return summed[summed != 0]

    def _read(self, documents: Documents, encoder: Encoder) -> _Reading:
        return _Reading(documents, encoder, self.lexicons[0], self.spells_unknown)

    def _weigh(self, found: list[Keyed]) -> sparse.csc_array:
        blocks = map(Lexicon.weigh, self.lexicons, found, _LENGTHS)
        return sparse.hstack(list(blocks), format="csr").T


class _Reading:
    """Counts the features of some documents. A term's key is its row in ``encoder``."""

    def __init__(
        self, documents: Documents, encoder: Encoder, known: Lexicon | None, spells_unknown: bool
    ) -> None:
        counts, self._encoder, self._known = documents.counts, encoder, known
        counts.require_finite()
        counts.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
        if counts.recipe.is_weighted:
            raise LsaError("This model weights the terms itself. Pass texts or plain counts.")
        rows = encoder.terms.get_indexer(counts.terms)
        is_read = (document_frequencies(counts.cells) > 0) & ((rows >= 0) | spells_unknown)
        read = np.flatnonzero(is_read)
        read = read[np.argsort(rows[read], kind="stable")]
        self.names, self._rows = counts.terms[read], rows[read]
        self._counts = sparse.csr_array(counts.cells[read, :].T, dtype=np.float32)
        if spells_unknown:
            rows = np.where(rows < 0, len(encoder.terms) + 1, rows)
        self._order = documents.order and documents.order.renumbered(rows)

    def features(self, progress: Progress) -> list[Keyed]:
        progress("Finding pairs and letters", 0.0)
        pairs = _pairs(self._order, len(self._encoder.terms), self._counts.shape[0])
        progress("Finding pairs and letters", 0.4)
        spelt, letters = self.spelt_terms()
        runs = np.diff(letters.counts.indptr)[spelt.indices].sum(dtype=np.int64)
        require_floats(
            _FLOATS_FOR_FEATURE * (runs + pairs.counts.nnz + self._counts.nnz),
            f"Finding the pairs and letters of {spelt.shape[0]:,} documents",
            Message("Take fewer documents, or ", Setting("method", "naive_bayes"), "."),
        )
        progress("Finding pairs and letters", 0.7)
        return [self.terms(), pairs, Keyed(letters.keys, spelt @ letters.counts)]

    def terms(self) -> Keyed:
        unknown = np.count_nonzero(self._rows < 0)
        return Keyed(self._rows[unknown:].astype(np.int64), self._counts[:, unknown:])

    def spelt_terms(self) -> tuple[sparse.csr_array, Keyed]:
        """The counts of each document's heaviest terms, and the runs of letters in each term."""
        assert self._known is not None
        counts, idf = self._counts.copy(), self._known.idf
        rarity = np.append(idf, idf.max())[self._known.columns_of(self._rows)]
        weights = np.log1p(counts.data) * rarity[counts.indices]
        for row in np.flatnonzero(np.diff(counts.indptr) > _MOST_SPELT_TERMS):
            span = slice(*counts.indptr[row : row + 2])
            least = np.partition(weights[span], -_MOST_SPELT_TERMS)[-_MOST_SPELT_TERMS]
            counts.data[span] *= weights[span] >= least
        counts.eliminate_zeros()
        spellings, tokenizer = self.names.tolist(), self._encoder.recipe.tokenizer
        if isinstance(tokenizer, StudyTokenizer) and not tokenizer.pretokenized:
            # The form in which a stem is shown depends on the other texts, and the stem does not.
            stem_of = {form: stem for stem, form in tokenizer.forms.items()}
            unseen = [term for term in spellings if term not in stem_of]
            stem_of |= zip(unseen, tokenizer._analyze(unseen)[0], strict=True)
            spellings = [stem_of[term] for term in spellings]
        elif tokenizer is None:
            # The rows of a matrix that came without names are only numbered.
            spellings = ["" if _NUMBERED.fullmatch(term) else term for term in spellings]
        return counts, _letters(spellings)


def _pairs(order: TermOrder | None, terms: int, count: int) -> Keyed:
    """Neighbours a and b have the key a × (terms + 2) + b.

    The row after the last stands for the edge of a text, and the next for any unknown term.
    """
    if order is None:
        return _counted(np.empty(0, np.int64), np.empty(0, int), count)
    docs, ends = np.flatnonzero(order.lengths), order.lengths.cumsum()
    lengths, rows = order.lengths[docs], order.rows.astype(np.int64)
    first = np.insert(rows, ends[docs] - lengths, terms)
    second = np.insert(rows, ends[docs], terms)
    return _counted(first * (terms + 2) + second, np.repeat(docs, lengths + 1), count)


def _letters(spellings: list[str]) -> Keyed:
    """Terms × runs of letters, with a space at each end of a term. A run's key is a hash."""
    text = "".join(f" {each} " for each in spellings).encode("utf-32-le", "surrogatepass")
    codes = np.frombuffer(text, "<u4").astype(np.uint64)
    term = np.repeat(np.arange(len(spellings)), [len(each) + 2 for each in spellings])
    keys, terms, hashes = [], [], codes
    for size in range(2, _LETTERS_IN_RUN.stop):
        hashes = hashes[:-1] * _HASH_FACTOR + codes[size - 1 :]
        if size in _LETTERS_IN_RUN:
            is_inside = term[: len(hashes)] == term[size - 1 :]
            keys.append(hashes[is_inside] & np.uint64(2**63 - 1))
            terms.append(term[size - 1 :][is_inside])
    return _counted(np.concatenate(keys).astype(np.int64), np.concatenate(terms), len(spellings))


def _counted(keys: np.ndarray, rows: np.ndarray, count: int) -> Keyed:
    columns, distinct = pd.factorize(keys, sort=True)
    cells = np.ones(len(keys), np.float32), (rows.astype(np.int32), columns.astype(np.int32))
    return Keyed(distinct, sparse.csr_array(cells, shape=(count, len(distinct))))
