"""An inverted index, which scores documents by their words with BM25."""

import numpy as np
from scipy import sparse

from lsa_port.linalg.disk_matrix import DiskMatrix
from lsa_port.linalg.threads import ThreadPool, thread_count
from lsa_port.matrix.parts import Held, for_each_column

_SATURATION = 1.5
"""BM25's k₁."""
_LENGTH_DISCOUNT = 0.5
"""BM25's b."""
# One document that repeats a rare word must not make that word the whole query.
_MOST_BURSTINESS = 3
_IN_CACHE = 2**16
# Each maps a part of its own.
_MOST_THREADS = 4


class WordIndex:
    """For each term, the documents that hold it. ``counts`` are terms × documents.

    Counts on disk are not transposed, but read through for the terms that are asked about.
    """

    def __init__(self, counts: Held) -> None:
        self._counts = counts if isinstance(counts, DiskMatrix) else sparse.csr_array(counts)
        self._lengths = for_each_column(self._counts, lambda part: part.sum(axis=0))
        self._latest: tuple[np.ndarray, sparse.csr_array] | None = None

    def holders(self, row: int) -> np.ndarray:
        """A mask of the documents that hold a term."""
        return self._of(np.array([row])).toarray()[0] > 0

    def burstiness(self, rows: np.ndarray) -> np.ndarray:
        """A term's mean count where it occurs. Texts repeat their subject, and not their filler."""
        counts = self._of(rows)
        mean = counts.sum(axis=1) / np.maximum(np.diff(counts.indptr), 1)
        return mean.clip(1, _MOST_BURSTINESS)

    def bm25(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each document's score for a query that gives these ``weights`` to some terms."""
        counts, total = self._of(rows), len(self._lengths)
        doc_freq = np.diff(counts.indptr)
        idf = np.log1p((total - doc_freq + 0.5) / (doc_freq + 0.5))
        excess = self._lengths[counts.indices] / self._lengths.mean() - 1
        saturated = counts.data / (counts.data + _SATURATION * (1 + _LENGTH_DISCOUNT * excess))
        scores = np.zeros(total)
        np.add.at(scores, counts.indices, saturated * np.repeat(weights * idf, doc_freq))
        return scores

    def _of(self, rows: np.ndarray) -> sparse.csr_array:
        if not isinstance(self._counts, DiskMatrix):
            return self._counts[rows]
        if (latest := self._latest) is None or not np.array_equal(latest[0], rows):
            latest = self._latest = rows.copy(), _rows_of(self._counts, rows)
        return latest[1]


def _rows_of(matrix: DiskMatrix, rows: np.ndarray) -> sparse.csr_array:
    is_wanted = np.zeros(matrix.shape[0], bool)
    is_wanted[rows] = True
    distinct, order = np.unique(rows, return_inverse=True)

    def rows_in(part: sparse.csc_array) -> sparse.csc_array:
        blocks = (part.indices[at : at + _IN_CACHE] for at in range(0, part.nnz + 1, _IN_CACHE))
        at = np.concatenate([is_wanted.take(block) for block in blocks]).nonzero()[0]
        content = (
            part.data[at],
            distinct.searchsorted(part.indices[at]),
            at.searchsorted(part.indptr),
        )
        return sparse.csc_array(content, shape=(len(distinct), part.shape[1]))

    with ThreadPool(min(thread_count(), _MOST_THREADS)) as pool:
        found = list(pool.map_ahead(rows_in, matrix.parts()))
    return sparse.csr_array(sparse.hstack(found, format="csc"))[order]
