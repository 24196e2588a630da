"""An inverted index, which scores documents by their words with BM25."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix.counting import document_frequencies
from lsa_port.matrix.parts import Held, for_each_column, for_each_row
from lsa_port.memory import fits_in_memory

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
