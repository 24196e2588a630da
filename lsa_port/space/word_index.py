"""An inverted index, which scores documents by their words with BM25."""

import numpy as np
from scipy import sparse

from lsa_port.matrix.cells import Cells

_SATURATION = 1.5
"""BM25's k₁."""
_LENGTH_DISCOUNT = 0.5
"""BM25's b."""
# One document that repeats a rare word must not make that word the whole query.
_MOST_BURSTINESS = 3


class WordIndex:
    """For each term, the documents that hold it. ``counts`` are terms × documents."""

    def __init__(self, counts: Cells) -> None:
        self._counts = sparse.csr_array(counts)
        self._lengths = self._counts.sum(axis=0)

    def holders(self, row: int) -> np.ndarray:
        """A mask of the documents that hold a term."""
        return self._counts[[row]].toarray()[0] > 0

    def burstiness(self, rows: np.ndarray) -> np.ndarray:
        """A term's mean count where it occurs. Texts repeat their subject, and not their filler."""
        counts = self._counts[rows]
        mean = counts.sum(axis=1) / np.maximum(np.diff(counts.indptr), 1)
        return mean.clip(1, _MOST_BURSTINESS)

    def bm25(self, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each document's score for a query that gives these ``weights`` to some terms."""
        counts, total = self._counts[rows], len(self._lengths)
        doc_freq = np.diff(counts.indptr)
        idf = np.log1p((total - doc_freq + 0.5) / (doc_freq + 0.5))
        excess = self._lengths[counts.indices] / self._lengths.mean() - 1
        saturated = counts.data / (counts.data + _SATURATION * (1 + _LENGTH_DISCOUNT * excess))
        scores = np.zeros(total)
        np.add.at(scores, counts.indices, saturated * np.repeat(weights * idf, doc_freq))
        return scores
