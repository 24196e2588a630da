"""Finds the documents that are copies of each other but for a few words, from their counts.

Candidates come from min-hashing (Broder), and each is then compared exactly. The time is nearly
linear in the cells, and the groups do not depend on the order of the documents or of the terms.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.matrix.text_matrix import TextMatrix

# The share of the longer text's terms that two must have in common. The later ones are for texts
# that would otherwise form a chain, whose ends have little to do with each other.
_OVERLAPS = (0.75, 0.85, 0.95, 1.0)
_FEWEST_TERMS = 3
# The common terms must be so rare that at most this many texts would have them all by chance.
_EXPECTED_BY_CHANCE = 0.01
_HASHES = 16
_FEWEST_EQUAL_HASHES = 7
# A group's core is the terms that this share of its texts have.
_CORE = 0.8
_PAIRS_AT_A_TIME = 2**14


def group_near_repeats(counts: TextMatrix) -> np.ndarray:
    """A number for each document, which its near repeats share. They count from 0.

    Near repeats have three quarters of their terms in common, each as often. Those terms must be
    too many and too rare to meet by chance, so equal short answers are not near repeats.
    """
    cells = sparse.csc_array(counts.cells)
    term_hashes = pd.util.hash_array(counts.terms.to_numpy(object), categorize=False)
    hashes = _scramble(term_hashes[cells.indices] + cells.data.astype(np.float64).view(np.uint64))
    sums = np.append(np.uint64(0), hashes.cumsum())
    # Documents with equal counts are looked at once, in the order of their hashes.
    _, firsts, text_of = np.unique(
        np.diff(sums[cells.indptr]), return_index=True, return_inverse=True
    )
    items, item_hashes = pd.factorize(hashes)
    shape = (len(text_of), len(item_hashes))
    texts = sparse.csr_array((np.ones(len(items), np.int8), items, cells.indptr), shape)[firsts]
    term_of = np.zeros(len(item_hashes), np.intp)
    term_of[items] = cells.indices
    doc_freq = np.bincount(term_of[texts.indices], minlength=len(term_hashes))
    rarity = np.log(len(firsts) / np.maximum(doc_freq, 1))[term_of]
    least_rarity = np.log(max(len(text_of), 1) / _EXPECTED_BY_CHANCE)

    is_distinctive = (np.diff(texts.indptr) >= _FEWEST_TERMS) & (texts @ rarity >= least_rarity)
    texts = texts[np.flatnonzero(is_distinctive)]
    pairs = _candidate_pairs(texts, item_hashes)
    overlaps = _overlaps(texts, pairs, rarity, least_rarity)
    groups = np.full(len(firsts), -1)
    groups[is_distinctive] = _group_without_chains(texts, pairs, overlaps)
    groups = groups[text_of]
    alone = np.flatnonzero(groups < 0)
    groups[alone] = -1 - alone
    return pd.factorize(groups)[0]


def join_groups(*groupings: np.ndarray) -> np.ndarray:
    """A number for each document, shared by all that hang together in any of the groupings."""
    count = len(groupings[0])
    firsts = []
    for groups in groupings:
        _, first, group_of = np.unique(groups, return_index=True, return_inverse=True)
        firsts.append(first[group_of])
    pairs = np.array([np.tile(np.arange(count), len(groupings)), np.concatenate(firsts)])
    return connect(pairs, count)


def connect(pairs: np.ndarray, count: int) -> np.ndarray:
    """A number for each of ``count`` things, shared by those that a path of ``pairs`` links."""
    from scipy.sparse.csgraph import connected_components

    links = sparse.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.intp)


def _scramble(numbers: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(numbers)


def _candidate_pairs(texts: sparse.csr_array, item_hashes: np.ndarray) -> np.ndarray:
    """Two rows of positions: texts that are neighbours when sorted by some of their min-hashes."""
    count = texts.shape[0]
    if count < 2:
        return np.empty((2, 0), np.intp)
    signatures = np.empty((_HASHES, count), np.uint16)
    for at in range(_HASHES):
        hashes = _scramble(item_hashes + np.uint64(at)).astype(np.uint32)
        # The lower half of the least hash is kept, since its upper half is mostly zeros.
        signatures[at] = np.minimum.reduceat(hashes[texts.indices], texts.indptr[:-1])
    found = []
    for at in range(_HASHES):
        key = np.zeros(count, np.uint64)
        for step in range(4):
            key = key << np.uint64(16) | signatures[(at + step) % _HASHES]
        order = np.argsort(key, kind="stable")
        is_close = np.diff(key[order] >> np.uint64(32)) == 0
        first, second = order[:-1][is_close], order[1:][is_close]
        found.append(np.minimum(first, second) * count + np.maximum(first, second))
    pairs = np.array(np.divmod(pd.unique(np.concatenate(found)), count))
    equal_hashes = sum(hashes[pairs[0]] == hashes[pairs[1]] for hashes in signatures)
    return pairs[:, equal_hashes >= _FEWEST_EQUAL_HASHES]


def _overlaps(
    texts: sparse.csr_array, pairs: np.ndarray, rarity: np.ndarray, least_rarity: float
) -> np.ndarray:
    """The share of the longer text that each pair has in common, or 0 if that could be chance."""
    sizes, overlaps = np.diff(texts.indptr), np.zeros(pairs.shape[1])
    for start in range(0, len(overlaps), _PAIRS_AT_A_TIME):
        some = slice(start, start + _PAIRS_AT_A_TIME)
        first, second = pairs[:, some]
        common = sparse.csr_array(texts[first].multiply(texts[second]))
        shared = np.diff(common.indptr)
        is_beyond_chance = (shared >= _FEWEST_TERMS) & (common @ rarity >= least_rarity)
        overlaps[some] = is_beyond_chance * shared / np.maximum(sizes[first], sizes[second])
    return overlaps


def _group_without_chains(
    texts: sparse.csr_array, pairs: np.ndarray, overlaps: np.ndarray
) -> np.ndarray:
    """Link the pairs, but ask for more overlap in a group where a text is mostly off its core."""
    count = texts.shape[0]
    is_linked, is_chained = np.ones(len(overlaps), bool), np.ones(count, bool)
    for least in _OVERLAPS:
        is_linked &= (overlaps >= least) | ~is_chained[pairs[0]]
        groups = connect(pairs[:, is_linked], count)
        sizes = np.bincount(groups)
        members = np.flatnonzero(sizes[groups] > 2)
        part = texts[members].tocoo()
        group_of_cell = groups[members][part.row]
        cells = pd.factorize(group_of_cell * texts.shape[1] + part.col)[0]
        is_core = np.bincount(cells)[cells] >= _CORE * sizes[group_of_cell]
        is_off_core = 2 * np.bincount(part.row, is_core) < np.bincount(part.row)
        if not is_off_core.any():
            break
        is_chained = np.isin(groups, groups[members[is_off_core]])
    return groups
