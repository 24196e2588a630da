"""The features of the method "wording": terms, pairs of neighbours, and runs of letters.

A feature is known by a number, its *key*. Saved models hold these keys, so the way that they are
made cannot change.
"""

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
from lsa_port.matrix.encoder import Encoder

KINDS = ("terms", "pairs", "letters")

# Of a document's squared length, terms and pairs have a quarter each, and letters half.
_LENGTHS = (0.5, 0.5, 0.5**0.5)
_LETTERS_IN_RUN = range(3, 6)
# A long text has enough words to go by, and all their letters would take most of the time.
_MOST_SPELT_TERMS = 50
_MOST_KEYS = 200_000
# A value and its index take the room of one float. Scaling adds another, and liblinear two.
_FLOATS_FOR_FEATURE = 4
_NUMBERED = re.compile(r"\D?\d+")
_HASH_FACTOR = np.uint64(1_099_511_628_211)
_STAGE = "Finding pairs and letters"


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
        counter = _FeatureCounter(documents, encoder, spells_unknown=False)
        terms = Lexicon.of(counter.terms(), len(encoder.terms))
        found = counter.features(terms, progress)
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
        counter = _FeatureCounter(documents, encoder, self.spells_unknown)
        found = counter.features(self.lexicons[0], progress)
        for each in found:
            # Unsorted, a document's sums would be rounded by an order that depends on the others.
            each.counts.sort_indices()
        return self._weigh(found)

    def shares(self, document: Documents, encoder: Encoder, weights: np.ndarray) -> pd.Series:
        """A document's features × ``weights``, summed by term and by pair of terms.

        A run of letters is shared among the terms that hold it.
        """
        counter = _FeatureCounter(document, encoder, self.spells_unknown)
        found = counter.features(self.lexicons[0], silent)
        terms, pairs, letters = found
        products = self._weigh(found).toarray()[:, 0] * weights
        ends = np.cumsum([len(lexicon.keys) for lexicon in self.lexicons])
        of_terms, of_pairs, of_letters = (
            np.append(values, 0)[lexicon.columns_of(each.keys)]
            for values, lexicon, each in zip(
                np.split(products, ends[:-1]), self.lexicons, found, strict=True
            )
        )

        spelt, runs_in_terms = counter.spelt_terms(self.lexicons[0])
        run_counts = letters.counts.toarray()[0]
        of_one_run = of_letters / np.where(run_counts > 0, run_counts, 1)
        by_spelling = (runs_in_terms.counts @ of_one_run) * spelt.toarray()[0]

        shares = [
            pd.Series(of_terms, encoder.terms[terms.keys]),
            pd.Series(of_pairs, _name_pairs(pairs.keys, encoder.terms)),
            pd.Series(by_spelling, counter.names),
        ]
        summed = pd.concat(filter(len, shares)).groupby(level=0, sort=False).sum()
        return summed[summed != 0]

    def _weigh(self, found: list[_Counts]) -> sparse.csc_array:
        blocks = map(Lexicon.weigh, self.lexicons, found, _LENGTHS)
        return sparse.hstack(list(blocks), format="csr").T


class Lexicon(NamedTuple):
    """The features of one kind that a model knows, by rising key, with their idf."""

    keys: np.ndarray
    idf: np.ndarray

    @classmethod
    def of(cls, found: _Counts, most: int) -> Lexicon:
        """Past ``most`` features, the rarest go: all those of one frequency, or none."""
        doc_freq = np.bincount(found.counts.indices, minlength=len(found.keys))
        too_rare = np.sort(doc_freq)[-most - 1] if len(doc_freq) > most else 0
        is_kept = doc_freq > too_rare
        idf = 1 + np.log((1 + found.counts.shape[0]) / (1 + doc_freq[is_kept]))
        return cls(read_only(found.keys[is_kept]), read_only(idf))

    def columns_of(self, keys: np.ndarray) -> np.ndarray:
        """The position of each key, or -1."""
        places = np.searchsorted(self.keys, keys)
        return np.where(np.append(self.keys, -1)[places] == keys, places, -1)

    def weigh(self, found: _Counts, length: float) -> sparse.csr_array:
        """(1 + log count) × idf of the known features, with each document at this ``length``."""
        counts = found.counts
        columns = self.columns_of(found.keys).astype(np.int32)[counts.indices]
        # A count below 1, which a user's matrix may hold, stays as it is.
        values = np.minimum(counts.data, 1) + np.log(np.maximum(counts.data, 1))
        # An unknown feature has the column -1, which picks the appended 0, and so is dropped.
        values *= np.append(self.idf, 0).astype(np.float32)[columns]
        content = values, np.maximum(columns, 0), counts.indptr.copy()
        cells = sparse.csr_array(content, shape=(counts.shape[0], max(len(self.keys), 1)))
        cells.eliminate_zeros()
        sizes = np.diff(cells.indptr)
        norms = np.sqrt(np.add.reduceat(np.square(cells.data), cells.indptr[:-1][sizes > 0]))
        cells.data *= np.repeat(length / norms, sizes[sizes > 0])
        cells.resize(counts.shape[0], len(self.keys))
        return cells


class _Counts(NamedTuple):
    """Documents × features, and the rising numbers that stand for the features."""

    keys: np.ndarray
    counts: sparse.csr_array


class _FeatureCounter:
    """Counts the features of some documents. A term's key is its row in ``encoder``."""

    def __init__(self, documents: Documents, encoder: Encoder, spells_unknown: bool) -> None:
        counts = documents.counts
        counts.require_finite()
        counts.refuse_cells(lambda cells: cells < 0, "Counts cannot be negative")
        if counts.recipe.is_weighted:
            raise LsaError("This model weights the terms itself. Pass texts or plain counts.")
        rows = encoder.terms.get_indexer(counts.terms)
        is_used = counts.document_frequencies() > 0
        if not spells_unknown:
            is_used &= rows >= 0
        # The unknown terms, whose row is -1, come first.
        used = np.flatnonzero(is_used)
        used = used[np.argsort(rows[used], kind="stable")]
        self.names = counts.terms[used]
        self._rows = rows[used]
        self._counts = sparse.csr_array(counts.cells[used, :].T, dtype=np.float32)
        self._encoder = encoder
        if spells_unknown:
            rows = np.where(rows < 0, len(encoder.terms) + 1, rows)
        self._order = None if documents.order is None else documents.order.renumber(rows)

    def features(self, known: Lexicon, progress: Progress) -> list[_Counts]:
        """The counts of the three `KINDS`. ``known`` is the lexicon of the model's terms."""
        progress(_STAGE, 0.0)
        pairs = _count_pairs(self._order, len(self._encoder.terms), self._counts.shape[0])
        progress(_STAGE, 0.4)
        spelt, letters = self.spelt_terms(known)
        runs = np.diff(letters.counts.indptr)[spelt.indices].sum(dtype=np.int64)
        require_floats(
            _FLOATS_FOR_FEATURE * (runs + pairs.counts.nnz + self._counts.nnz),
            f"Finding the pairs and letters of {spelt.shape[0]:,} documents",
            Message("Take fewer documents, or ", Setting("method", "naive_bayes"), "."),
        )
        progress(_STAGE, 0.7)
        return [self.terms(), pairs, _Counts(letters.keys, spelt @ letters.counts)]

    def terms(self) -> _Counts:
        unknown = np.count_nonzero(self._rows < 0)
        return _Counts(self._rows[unknown:].astype(np.int64), self._counts[:, unknown:])

    def spelt_terms(self, known: Lexicon) -> tuple[sparse.csr_array, _Counts]:
        """The counts of each document's heaviest terms, and the runs of letters in each term."""
        counts = self._counts.copy()
        # An unknown term counts as one of the rarest.
        idf = np.append(known.idf, known.idf.max())[known.columns_of(self._rows)]
        weights = np.log1p(counts.data) * idf[counts.indices]
        for row in np.flatnonzero(np.diff(counts.indptr) > _MOST_SPELT_TERMS):
            span = slice(*counts.indptr[row : row + 2])
            least = np.partition(weights[span], -_MOST_SPELT_TERMS)[-_MOST_SPELT_TERMS]
            counts.data[span] *= weights[span] >= least
        counts.eliminate_zeros()

        terms, tokenizer = self.names.tolist(), self._encoder.recipe.tokenizer
        if tokenizer is None:
            # The rows of a matrix that came without names are only numbered.
            spellings = ["" if _NUMBERED.fullmatch(term) else term for term in terms]
        else:
            # The form in which a stem is shown depends on the other texts, and the stem does not.
            spellings = tokenizer.rules.keys_of_terms(terms)
        return counts, _count_letters(spellings)


def _count_pairs(order: TermOrder | None, terms: int, count: int) -> _Counts:
    """Neighbours a and b have the key a × (terms + 2) + b.

    The row after the last stands for the edge of a text, and the next for any unknown term.
    """
    if order is None:
        return _count_keys(np.empty(0, np.int64), np.empty(0, int), count)
    docs = np.flatnonzero(order.lengths)
    lengths, ends = order.lengths[docs], order.lengths.cumsum()[docs]
    rows = order.rows.astype(np.int64)
    first = np.insert(rows, ends - lengths, terms)
    second = np.insert(rows, ends, terms)
    return _count_keys(first * (terms + 2) + second, np.repeat(docs, lengths + 1), count)


def _name_pairs(keys: np.ndarray, terms: pd.Index) -> list[str]:
    """The pairs that `_count_pairs` gave these keys, in words."""
    firsts = [*terms, "(start)", ""]
    seconds = [*terms, "(end)", ""]
    pairs = (divmod(key, len(terms) + 2) for key in keys.tolist())
    return [f"{firsts[first]} {seconds[second]}" for first, second in pairs]


def _count_letters(spellings: list[str]) -> _Counts:
    """Terms × runs of letters, with a space at each end of a term. A run's key is a hash."""
    text = "".join(f" {each} " for each in spellings).encode("utf-32-le", "surrogatepass")
    codes = np.frombuffer(text, "<u4").astype(np.uint64)
    term = np.repeat(np.arange(len(spellings)), [len(each) + 2 for each in spellings])
    keys, terms = [], []
    hashes = codes
    for size in range(2, _LETTERS_IN_RUN.stop):
        hashes = hashes[:-1] * _HASH_FACTOR + codes[size - 1 :]
        if size in _LETTERS_IN_RUN:
            is_inside = term[: len(hashes)] == term[size - 1 :]
            keys.append(hashes[is_inside] & np.uint64(2**63 - 1))
            terms.append(term[size - 1 :][is_inside])
    return _count_keys(np.concatenate(keys).astype(np.int64), np.concatenate(terms), len(spellings))


def _count_keys(keys: np.ndarray, rows: np.ndarray, count: int) -> _Counts:
    """``count`` rows × the distinct keys, from the row in which each of ``keys`` occurs."""
    columns, distinct = pd.factorize(keys, sort=True)
    cells = np.ones(len(keys), np.float32), (rows.astype(np.int32), columns.astype(np.int32))
    return _Counts(distinct, sparse.csr_array(cells, shape=(count, len(distinct))))
