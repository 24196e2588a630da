"""Scores documents by meaning and words together. docs/methods.md has the method."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lsa_port.core.memory import fits_in_memory
from lsa_port.linalg import top_n
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.norms import unit_vector
from lsa_port.linalg.ranking import Directions
from lsa_port.matrix.cells import Held, columns_taken, for_each_column, for_each_row, whole
from lsa_port.matrix.counting import document_frequencies
from lsa_port.space.dimensions import ACCURACY

# GATHERED from space.word_index: An inverted index, which scores documents by their words with
# BM25.


_SATURATION = 1.5
"""BM25's k₁."""
_LENGTH_DISCOUNT = 0.5
"""BM25's b."""
# One document that repeats a rare word must not make that word the whole query.
_MOST_BURSTINESS = 3
_IN_CACHE = 2**16
_CELL_BYTES = 12


class WordIndex:
    """For each term, the documents that hold it. ``counts`` are terms × documents.

    Counts on disk are not transposed, but read through for the terms that are asked about.
    """

    def __init__(self, counts: Held) -> None:
        if not isinstance(counts, DiskMatrix) and not fits_in_memory(_CELL_BYTES * counts.size):
            counts = DiskMatrix([sparse.csc_array(counts)])
        self._counts = counts if isinstance(counts, DiskMatrix) else sparse.csr_array(counts)
        self._lengths = for_each_column(self._counts, lambda part: part.sum(axis=0))
        self._totals = for_each_row(self._counts, lambda part: part.sum(axis=1))
        self._doc_freq = document_frequencies(counts)

    def holders(self, row: int) -> np.ndarray:
        """A mask of the documents that hold a term."""
        mask = np.zeros(len(self._lengths), bool)
        for _, docs, counts in self._cells_of(np.array([row])):
            mask[docs] = counts > 0
        return mask

    def burstiness(self, rows: np.ndarray) -> np.ndarray:
        """A term's mean count where it occurs. Texts repeat their subject, and not their filler."""
        mean = self._totals[rows] / np.maximum(self._doc_freq[rows], 1)
        return mean.clip(1, _MOST_BURSTINESS)

    def bm25(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each document's score for a query that gives these ``weights`` to some distinct terms."""
        total, doc_freq = len(self._lengths), self._doc_freq[rows]
        weights = weights * np.log1p((total - doc_freq + 0.5) / (doc_freq + 0.5))
        scores, mean_length = np.zeros(total), self._lengths.mean()
        for terms, docs, counts in self._cells_of(rows):
            excess = self._lengths[docs] / mean_length - 1
            saturated = counts / (counts + _SATURATION * (1 + _LENGTH_DISCOUNT * excess))
            np.add.at(scores, docs, saturated * weights[terms])
        return scores

    def _cells_of(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """In batches: each cell's position in ``rows``, its document and its count."""
        if not isinstance(self._counts, DiskMatrix):
            found = self._counts[rows]
            yield np.repeat(np.arange(len(rows)), np.diff(found.indptr)), found.indices, found.data
            return
        position = np.full(len(self._totals), -1)
        position[rows] = np.arange(len(rows))
        is_wanted, first = position >= 0, 0
        for part in self._counts.parts() if len(rows) else ():
            blocks = np.split(part.indices, range(_IN_CACHE, part.nnz, _IN_CACHE))
            at = np.flatnonzero(np.concatenate(list(map(is_wanted.take, blocks))))
            docs = np.repeat(np.arange(part.shape[1]), np.diff(at.searchsorted(part.indptr)))
            yield position[part.indices[at]], first + docs, part.data[at]
            first += part.shape[1]


# GATHERED from space.hybrid: Scores documents by meaning and words together. docs/methods.md has
# the method.


_SHARE_OF_MEANING = 0.3
_FEEDBACK_DOCUMENTS = 10
_FEEDBACK_TERMS = 30
_CANDIDATES = 300
_NEIGHBORS = 10
_LIFT = 0.75


@dataclass(frozen=True)
class Hybrid:
    """The same documents in a space, in an index, and as ``weighted`` columns."""

    directions: Directions
    index: WordIndex
    weighted: Held

    def scores(
        self,
        rows: np.ndarray,
        counts: np.ndarray,
        direction: np.ndarray,
        cosines: np.ndarray,
        relevant: np.ndarray,
        allowed: np.ndarray,
    ) -> np.ndarray:
        """At most 1 for each document, and -inf where neither meaning nor words give a score.

        The query has ``counts`` of the terms in ``rows``, and a ``direction`` in the space, which
        gives the ``cosines``. It learns from the ``relevant`` documents, or without any from its
        best ``allowed`` hits.
        """
        words = _scale_by_best(self.index.bm25(rows, counts * self.index.burstiness(rows)))
        if len(relevant):
            examples, trust = relevant, np.ones(len(relevant))
        else:
            first = _mix(words, cosines)
            examples = top_n(np.where(allowed & (first > 0), first, -np.inf), _FEEDBACK_DOCUMENTS)
            trust = first[examples] / np.arange(1, len(examples) + 1)
        profile = whole(columns_taken(self.weighted, examples)) @ trust
        added = np.flatnonzero(profile > 0)
        added = added[top_n(profile[added], _FEEDBACK_TERMS)]
        words = _scale_by_best(words + _scale_by_best(self.index.bm25(added, profile[added])))
        direction = unit_vector(direction) + unit_vector(trust @ self.directions.unit(examples))
        second = _mix(words, self.directions.cosines(direction))
        return self._lift_by_neighbors(np.where(allowed, second, -np.inf))

    def _lift_by_neighbors(self, scores: np.ndarray) -> np.ndarray:
        """Raise each good hit towards its nearest among the others, if they score higher.

        None is lowered, so the one document that holds a rare word stays ahead of those near it.
        """
        candidates = top_n(scores, _CANDIDATES)
        own, places = scores[candidates], self.directions.unit(candidates)
        closeness = (places @ places.T).clip(min=0)
        np.fill_diagonal(closeness, 0)
        if len(candidates) > _NEIGHBORS:
            # The weights fall to 0 at the first that is left out, so a tie there decides nothing.
            closeness -= np.sort(closeness, axis=1)[:, [-_NEIGHBORS - 1]]
        closeness[closeness < ACCURACY] = 0
        lead = (closeness * (own - own[:, None])).sum(axis=1)
        scores[candidates] += _LIFT * lead.clip(min=0) / closeness.sum(axis=1).clip(min=ACCURACY)
        return scores


def _mix(words: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    meaning = np.where(np.isinf(cosines) & (words > 0), 0, np.minimum(cosines, 1))
    return _SHARE_OF_MEANING * meaning + (1 - _SHARE_OF_MEANING) * words


def _scale_by_best(scores: np.ndarray) -> np.ndarray:
    return scores / (scores.max(initial=0) or 1.0)
