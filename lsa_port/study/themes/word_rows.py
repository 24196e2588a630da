"""Texts or sentences as sparse rows of word counts: their weights, their words and their order."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from lsa_port.linalg import unit_columns
from lsa_port.text.numbering import ranges

# Equal rows of this many terms are copies, and count by the root of their number. Shorter ones
# are said alike by many people.
_TERMS_IN_COPY = 6


def presence_of(counts: sparse.csr_array) -> sparse.csr_array:
    return (counts != 0).astype(np.float32)


def term_shares(cells: sparse.csr_array, is_counted: np.ndarray) -> np.ndarray:
    """For each column, the share of some rows that hold it."""
    is_in_row = np.repeat(is_counted, np.diff(cells.indptr))
    holders = np.bincount(cells.indices[is_in_row], minlength=cells.shape[1])
    return holders / max(is_counted.sum(), 1)


def idf_of(counts: sparse.csr_array) -> np.ndarray:
    """0 for a term in a single row, which joins it to no other."""
    doc_freq = np.bincount(counts.indices[counts.data > 0], minlength=counts.shape[1])
    return np.log((counts.shape[0] + 1) / np.maximum(doc_freq, 1)) * (doc_freq > 1)


def tf_idf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Rows of length 1 over the terms that have an ``idf``."""
    rows = counts.astype(float)
    rows.data = np.minimum(rows.data, 1 + np.log(np.maximum(rows.data, 1))) * idf[rows.indices]
    rows.eliminate_zeros()
    return sparse.csr_array(unit_columns(rows[:, np.flatnonzero(idf)].T).T)


def term_lists(lists: Sequence[Sequence[int] | np.ndarray], terms: int) -> sparse.csr_array:
    """Terms × lists, with 1 where a list has a term."""
    rows = np.array([term for each in lists for term in each], int)
    columns = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (terms, len(lists)))


def mark_rows(presence: sparse.csr_array, terms: Sequence[Sequence[int]]) -> sparse.csr_array:
    """Rows × lists: how many of each list's terms a row holds."""
    return presence @ term_lists(terms, presence.shape[1])


def order_by_content(counts: sparse.csr_array, document: np.ndarray | None = None) -> np.ndarray:
    """The positions of the rows in an order that looks random, but that their words alone decide.

    Empty rows and most copies are left out. The rows of one ``document`` stay together, in order.
    """
    random = np.random.default_rng(0)
    document = np.arange(counts.shape[0]) if document is None else document
    bounds = np.flatnonzero(np.diff(document, prepend=-1, append=-1))
    sizes = np.diff(bounds)
    # Whole numbers add up exactly, even where they overflow, so equal texts have equal keys.
    weights = random.integers(2**63, size=counts.shape[1], dtype=np.uint64)
    place = (np.arange(len(document)) - np.repeat(bounds[:-1], sizes)).astype(np.uint64)
    keys = np.add.reduceat(
        (counts.ceil().astype(np.uint64) @ weights) * (2 * place + 1), bounds[:-1]
    )
    _, first, copies = np.unique(keys, return_index=True, return_counts=True)
    lengths = np.diff(counts.indptr[bounds])[first]
    copies = np.where(lengths < _TERMS_IN_COPY, copies, np.sqrt(copies).astype(int))
    kept = random.permutation(np.repeat(first, np.where(lengths > 0, copies, 0)))
    return ranges(bounds[kept], sizes[kept])
