"""Scores the documents of a matrix by the words of a query: with cosines, and with BM25."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from lsa_port.core.memory import fits_in_memory
from lsa_port.linalg import unit_columns
from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.matrix.cells import column_norms
from lsa_port.matrix.storage import is_on_disk, measure_columns, sum_over_blocks, take_columns
from lsa_port.matrix.text_matrix import TextMatrix

_SATURATION = 1.5
"""BM25's k₁."""
_LENGTH_DISCOUNT = 0.5
"""BM25's b."""
# One document that repeats a rare word must not make that word the whole query.
_MOST_BURSTINESS = 3
_CELLS_IN_CACHE = 2**16
_BYTES_IN_CELL = 12


def word_cosines(
    m: TextMatrix, rows: np.ndarray, weights: np.ndarray, docs: np.ndarray | None = None
) -> np.ndarray:
    """The cosines of some ``docs``, or all, with a query that has ``weights`` in these ``rows``."""
    direction = np.zeros(len(m.terms))
    if weights.any():
        direction[rows] = unit_columns(weights[:, None])[:, 0]
    if docs is None:
        columns, lengths = m.storage, m.lengths
    else:
        columns = take_columns(m.storage, docs)
        # The lengths of all the documents are kept, but finding them would read the whole file.
        reads_file = is_on_disk(m.storage)
        lengths = measure_columns(columns, column_norms) if reads_file else m.lengths[docs]
    products = measure_columns(columns, lambda block: block.T @ direction)
    return np.divide(products, lengths, out=products, where=products != 0).clip(-1, 1)


class WordIndex:
    """An inverted index: for each term of some ``counts``, the documents that hold it.

    Counts on disk are not transposed, but read through for the terms that are asked about.
    """

    def __init__(self, counts: TextMatrix) -> None:
        self._counts: DiskMatrix | sparse.csr_array
        if isinstance(counts.storage, DiskMatrix):
            self._counts = counts.storage
        elif fits_in_memory(_BYTES_IN_CELL * counts.nnz):
            self._counts = sparse.csr_array(counts.cells)
        else:
            self._counts = DiskMatrix([sparse.csc_array(counts.cells)])
        self._lengths = measure_columns(self._counts, lambda block: block.sum(axis=0))
        self._totals = sum_over_blocks(self._counts, lambda block: block.sum(axis=1))
        self._doc_freq = counts.document_frequencies()

    def documents_with(self, row: int) -> np.ndarray:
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
        mean_length = self._lengths.mean()
        scores = np.zeros(total)
        for terms, docs, counts in self._cells_of(rows):
            excess = self._lengths[docs] / mean_length - 1
            saturated = counts / (counts + _SATURATION * (1 + _LENGTH_DISCOUNT * excess))
            np.add.at(scores, docs, saturated * weights[terms])
        return scores

    def _cells_of(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """In batches: each cell's position in ``rows``, its document and its count."""
        if not len(rows):
            return
        if not isinstance(self._counts, DiskMatrix):
            found = self._counts[rows]
            yield np.repeat(np.arange(len(rows)), np.diff(found.indptr)), found.indices, found.data
            return
        position = np.full(len(self._totals), -1)
        position[rows] = np.arange(len(rows))
        is_wanted = position >= 0
        first = 0
        for block in self._counts.parts():
            # The lookup is quicker in pieces that fit the processor's cache.
            pieces = np.split(block.indices, range(_CELLS_IN_CACHE, block.nnz, _CELLS_IN_CACHE))
            at = np.flatnonzero(np.concatenate(list(map(is_wanted.take, pieces))))
            docs = np.repeat(np.arange(block.shape[1]), np.diff(at.searchsorted(block.indptr)))
            yield position[block.indices[at]], first + docs, block.data[at]
            first += block.shape[1]
