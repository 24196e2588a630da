"""Groups of documents as profiles of their terms, and how well each document fits each profile.

``rows`` are documents of length 1, and ``groups`` numbers them from 0, with -1 for no group.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from lsa_port.learn.cluster.items import Rows, indicators
from lsa_port.linalg import unit_columns
from lsa_port.matrix.cells import densified

# Below 1, a group's few commonest terms count for less, and its whole vocabulary for more.
_DAMPING = 0.7
_REFINING_ROUNDS = 5


def group_sums(rows: Rows, groups: np.ndarray, count: int) -> np.ndarray:
    """Features × groups."""
    return densified(indicators(groups, count) @ rows).T


def term_profiles(rows: sparse.csr_array, groups: np.ndarray, count: int) -> np.ndarray:
    """Terms × groups, each of length 1."""
    return unit_columns(group_sums(rows, groups, count) ** _DAMPING)


def held_out_fits(rows: sparse.csr_array, groups: np.ndarray, count: int) -> np.ndarray:
    """Documents × groups: the cosines with the `term_profiles`, less the document's own part.

    A long text would otherwise fit whichever group it is in, through its rare terms.
    """
    sums = group_sums(rows, groups, count)
    profiles = sums**_DAMPING
    fits = rows @ profiles
    row = np.repeat(np.arange(len(groups)), np.diff(rows.indptr))
    others = np.maximum(sums[rows.indices, groups[row]] - rows.data, 0) ** _DAMPING
    at = np.flatnonzero(groups >= 0)
    fits[at, groups[at]] = np.bincount(row, others * rows.data, len(groups))[at]
    lengths = np.linalg.norm(profiles, axis=0)
    return fits / np.where(lengths > 0, lengths, np.inf)


def refine(
    groups: np.ndarray, fits_of: Callable[[np.ndarray], np.ndarray], report: Callable[[], object]
) -> np.ndarray:
    """Move each document to the group that it fits best, for a few rounds. No group is emptied."""
    for _ in range(_REFINING_ROUNDS):
        report()
        moved = fits_of(groups).argmax(axis=1)
        if np.array_equal(moved, groups) or not np.isin(groups[groups >= 0], moved).all():
            break
        groups = moved
    return groups
