"""Clusters that hold under resampling: many runs on samples, and what they agree on.

``rows`` are documents of length 1, and ``groups`` numbers them from 0, with -1 for no group. A
group's *profile* is the damped sum of its documents' terms.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from lsa_port.core.progress import Progress
from lsa_port.learn.clustering import Rows, indicators, items_of
from lsa_port.learn.k_means import kmeans
from lsa_port.linalg import truncated_svd, unit_columns
from lsa_port.matrix.cells import to_dense

RUNS = 10
SAMPLE_SHARE = 0.8

Run = Callable[[np.ndarray, int, Progress], np.ndarray]
"""Clusters the items at some positions with a seed, and gives the nearest cluster of every item."""

_DIMENSIONS_PER_CLUSTER = 3
_MOST_DIMENSIONS = 100
_CONSENSUS_STARTS = 10
# Below 1, a group's few commonest terms count for less, and its whole vocabulary for more.
_DAMPING = 0.7
_REFINING_ROUNDS = 5


def resample(size: int, run: Run, stage: str, progress: Progress) -> list[np.ndarray]:
    """The groups of all ``size`` items, by each of `RUNS` runs on a random share of them."""
    random = np.random.default_rng(0)
    runs: list[np.ndarray] = []
    for seed in range(RUNS):
        sample = np.sort(random.permutation(size)[: int(np.ceil(SAMPLE_SHARE * size))])
        runs.append(run(sample, seed, lambda *_: progress(stage, len(runs) / RUNS)))
    return runs


def word_run(rows: sparse.csr_array, count: int) -> Run:
    """k-means in a small LSA space of the sample, refined on the terms themselves."""

    def run(sample: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
        own = rows[sample]
        dims = min(_DIMENSIONS_PER_CLUSTER * count, _MOST_DIMENSIONS, *own.shape)
        svd = truncated_svd(own.T, dims, progress=progress)
        groups = direction_groups(svd.v * svd.s, count, 1, seed, progress)
        groups = refine(groups, lambda g: held_out_fits(own, g, count), lambda: progress("", 0))
        return (rows @ term_profiles(own, groups, count)).argmax(axis=1)

    return run


def consensus(runs: Sequence[np.ndarray], count: int, progress: Progress) -> np.ndarray:
    """Groups of items that the runs keep putting together. Small clusters' votes weigh more."""
    positions = np.arange(len(runs[0]))
    votes = [
        sparse.csr_array((np.bincount(run)[run] ** -0.5, (positions, run)), (len(run), count))
        for run in runs
    ]
    return direction_groups(
        sparse.hstack(votes, format="csr"), count, _CONSENSUS_STARTS, 0, progress
    )


def stability(groups: np.ndarray, count: int, runs: Sequence[np.ndarray]) -> np.ndarray:
    """For each group, the mean Jaccard overlap with its closest cluster in each run."""
    at = groups >= 0
    total = np.zeros(count)
    for run in runs:
        width = run.max() + 1
        cells = groups[at] * width + run[at]
        both = np.bincount(cells, minlength=count * width).reshape(count, width)
        either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
        total += (both / np.maximum(either, 1)).max(axis=1)
    return total / len(runs)


def direction_groups(
    rows: np.ndarray | sparse.csr_array, most: int, starts: int, seed: int, progress: Progress
) -> np.ndarray:
    """Spherical k-means with as many of ``most`` groups as there can be; -1 for an empty row."""
    items = items_of(rows, True)
    found = kmeans(
        items.rows,
        min(most, items.distinct),
        by_direction=True,
        starts=starts,
        seed=seed,
        progress=progress,
    )
    groups = np.full(len(items.placed), -1)
    groups[items.placed] = found.clusters.to_numpy() - 1
    return groups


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


def group_sums(rows: Rows, groups: np.ndarray, count: int) -> np.ndarray:
    """Features × groups."""
    return to_dense(indicators(groups, count) @ rows).T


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
    # For a document's own group, the profile is made again from the other members alone.
    row = np.repeat(np.arange(len(groups)), np.diff(rows.indptr))
    others = np.maximum(sums[rows.indices, groups[row]] - rows.data, 0) ** _DAMPING
    at = np.flatnonzero(groups >= 0)
    fits[at, groups[at]] = np.bincount(row, others * rows.data, len(groups))[at]
    lengths = np.linalg.norm(profiles, axis=0)
    return fits / np.where(lengths > 0, lengths, np.inf)
