"""Clusters that hold under resampling: many runs on samples, and what they agree on."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from lsa_port.learn.cluster.items import items_of
from lsa_port.learn.cluster.kmeans_search import kmeans
from lsa_port.learn.cluster.profiles import held_out_fits, refine, term_profiles
from lsa_port.linalg import truncated_svd
from lsa_port.progress import Progress

RUNS = 10
SAMPLE_SHARE = 0.8
_DIMENSIONS_PER_CLUSTER = 3
_MOST_DIMENSIONS = 100
_CONSENSUS_STARTS = 10

Run = Callable[[np.ndarray, int, Progress], np.ndarray]
"""Clusters the items at some positions with a seed, and gives the nearest cluster of every item."""


def resample(size: int, run: Run, stage: str, progress: Progress) -> list[np.ndarray]:
    """The groups of all ``size`` items, by each of `RUNS` runs on a random share of them."""
    random, runs = np.random.default_rng(0), list[np.ndarray]()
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
        both = np.bincount(groups[at] * width + run[at], minlength=count * width).reshape(count, -1)
        either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
        total += (both / np.maximum(either, 1)).max(axis=1)
    return total / len(runs)
