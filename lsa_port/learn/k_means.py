"""k-means: the best of several starts, its score against k, and its rounds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_count, refusal
from lsa_port.core.errors import LsaError
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.learn.clustering import (
    Clusterable,
    Clustering,
    Items,
    check_cluster_count,
    items_of,
    warn_of_unplaced,
)
from lsa_port.linalg.threads import blas_threads, thread_count
from lsa_port.matrix.cells import to_dense

_STAGE = "Clustering"
_MAX_ROUNDS = 300
_TOLERANCE = 1e-5
# Among few items, starts are cheap and their results differ most.
_FEW_ITEMS = 1000
_DEFAULT_KS = (*range(1, 11), 12, 15, 20, 25, 30)

_Seeding = Callable[[Items, int, np.random.Generator, Callable[[], object]], np.ndarray]
"""Gives k centres as columns. It calls its last argument now and then, to be cancelled."""


def kmeans(
    x: Clusterable,
    k: int,
    *,
    by_direction: bool | None = None,
    seeding: Any = "k-means++",
    starts: int | None = None,
    max_rounds: int = _MAX_ROUNDS,
    tolerance: float = _TOLERANCE,
    seed: int = 0,
    progress: Progress | None = None,
) -> Clustering:
    """Divide documents, or the rows of a table, into k clusters.

    Parameters
    ----------
    x
        A space or a `TextMatrix`, whose documents are clustered, or a table of rows. A matrix is
        taken as it is, so `weight` it first.
    k
        The number of clusters.
    by_direction
        Whether items and centroids are brought to length 1 (spherical k-means). By default
        documents are, and rows go by plain distance.
    seeding
        "k-means++", "items" (k at random), "points" (anywhere), "groups" (the centroids of a random
        division), or k texts or rows to start from.
    starts
        How often to start anew; the lowest within-cluster sum of squares (WCSS) is kept. By default
        20 for up to 1,000 items, and 5 for more.
    max_rounds
        A start ends after this many rounds, or earlier when nothing moves.
    tolerance
        A start also ends when a round lowers the WCSS by less than this share.
    seed
        The same seed gives the same result.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Clustering
        The clusters, numbered from 1, the largest first.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat", "ship boat", "tree wood", "wood leaf"])
    >>> result = lp.kmeans(lp.weight(lp.textmatrix(corpus)), 2)
    >>> result.clusters.tolist()
    [1, 1, 1, 2, 2]
    >>> result.assign("a tall tree").tolist()
    [2]
    """
    progress = check_progress(progress)
    items = items_of(x, by_direction)
    k = check_cluster_count(k, items)
    if starts is None:
        starts = 20 if len(items) <= _FEW_ITEMS else 5
    search = _Search(_check_seeding(seeding, items, k), starts, max_rounds, tolerance, seed)
    warn_of_unplaced(items)
    return search.best(items, k, partial(progress, _STAGE), is_random=isinstance(seeding, str))


def kmeans_curve(
    x: Clusterable,
    ks: Iterable[int] | None = None,
    *,
    by_direction: bool | None = None,
    starts: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Score `kmeans` at several numbers of clusters.

    Parameters
    ----------
    x
        A space, a weighted `TextMatrix` or a table of rows.
    ks
        The numbers to try. By default 1 to 10, 12, 15, 20, 25 and 30, as far as there are
        documents.
    by_direction
        As for `kmeans`.
    starts
        The starts at each number. By default 10 for up to 1,000 items, and 1 for more.
    seed
        The same seed gives the same result.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    pandas.DataFrame
        The ``wcss`` and the mean ``silhouette`` for each k. Look for a bend in the first and a peak
        in the second.

    Examples
    --------
    >>> lp.kmeans_curve([[0], [2], [10], [12]], [1, 2])["wcss"].tolist()
    [104.0, 4.0]
    """
    progress = check_progress(progress)
    items = items_of(x, by_direction)
    if ks is None:
        ks = [k for k in _DEFAULT_KS if k <= items.distinct]
    counts = set()
    if isinstance(ks, Iterable):
        counts = {check_cluster_count(k, items, "ks") for k in ks}
    if not counts:
        raise refusal("ks", ks, "a list of numbers of clusters, such as range(1, 11)")
    if starts is None:
        starts = 10 if len(items) <= _FEW_ITEMS else 1
    search = _Search(_SEEDINGS["k-means++"], starts, _MAX_ROUNDS, _TOLERANCE, seed)
    warn_of_unplaced(items)
    scores: dict[int, tuple[float, float]] = {}

    def report(done: float) -> None:
        progress(_STAGE, (len(scores) + done) / len(counts))

    for k in sorted(counts):
        result = search.best(items, k, report)
        silhouette = result.silhouette(progress=lambda *_: report(1.0))
        scores[k] = result.wcss, silhouette.mean()
    return pd.DataFrame(scores.values(), pd.Index(scores, name="k"), ["wcss", "silhouette"])


def kmeans_rounds(
    x: Clusterable,
    k: int,
    *,
    by_direction: bool | None = None,
    seeding: Any = "items",
    max_rounds: int = _MAX_ROUNDS,
    seed: int = 0,
    progress: Progress | None = None,
) -> KMeansRounds:
    """Run one start of `kmeans` until nothing moves, and keep every round.

    Parameters
    ----------
    x, k, by_direction
        As for `kmeans`. To draw the rounds, give a table with two columns.
    seeding
        As for `kmeans`, but by default k items at random, as textbooks have it.
    max_rounds, seed, progress
        As for `kmeans`.

    Returns
    -------
    KMeansRounds
        The clusters, centroids and WCSS of each round, for `plot.kmeans_round`.

    Examples
    --------
    >>> rounds = lp.kmeans_rounds([[0], [2], [10], [12]], 2, seeding=[[0], [2]])
    >>> rounds.wcss.tolist(), rounds.moved.tolist()
    ([164.0, 24.0, 4.0], [0, 1, 0])
    """
    progress = check_progress(progress)
    items = items_of(x, by_direction)
    k = check_cluster_count(k, items)
    search = _Search(_check_seeding(seeding, items, k), 1, max_rounds, 0.0, seed)
    warn_of_unplaced(items)
    centroids, clusters = [], []

    def keep(seeds: np.ndarray, averaged: np.ndarray | None, groups: np.ndarray) -> None:
        centroids.append((seeds if averaged is None else items.centroids(averaged, k)).T)
        clusters.append(groups + 1)

    random = np.random.default_rng(seed)
    run = search.run(items, k, random, partial(progress, _STAGE), keep)
    rounds = pd.RangeIndex(len(clusters), name="round")
    names = items.result_index[items.placed]
    each = pd.MultiIndex.from_product([rounds, pd.RangeIndex(1, k + 1, name="cluster")])
    points = None
    if len(items.features) == 2:
        points = pd.DataFrame(to_dense(items.rows) + items.origin, names, items.features)
    return KMeansRounds(
        pd.DataFrame(np.column_stack(clusters), names, rounds),
        pd.DataFrame(np.vstack(centroids) + items.origin, each, items.features),
        pd.Series(run.history, rounds, name="wcss"),
        points,
    )


@dataclass(frozen=True, eq=False, repr=False)
class KMeansRounds:
    """What `kmeans_rounds` returns. Round 0 is the seeds, and a cluster has its seed's number.

    Parameters
    ----------
    clusters
        Items × rounds: the cluster whose centroid is nearest, from 1.
    centroids
        A row for each round and cluster. After round 0, it is the mean of the round before.
    wcss
        The within-cluster sum of squares in each round.
    points
        The items as they were clustered, if they have two dimensions; else ``None``.
    """

    clusters: pd.DataFrame
    centroids: pd.DataFrame
    wcss: pd.Series
    points: pd.DataFrame | None

    @property
    def moved(self) -> pd.Series:
        """How many items changed their cluster in each round."""
        changes = np.count_nonzero(np.diff(self.clusters.to_numpy()), axis=0)
        return pd.Series([0, *changes], self.wcss.index, name="moved")

    def __len__(self) -> int:
        return len(self.wcss)

    def _repr_html_(self) -> str:
        return html_view(repr(self)[1:-1], pd.concat([self.wcss, self.moved], axis=1))

    def __repr__(self) -> str:
        return f"<KMeansRounds: rounds 0 to {len(self) - 1}, WCSS {self.wcss.iloc[-1]:,.6g}>"


class _Start(NamedTuple):
    """How one start ended."""

    groups: np.ndarray
    averaged: np.ndarray
    """The groups of the round before, whose means are the centroids."""
    history: list[float]
    stopped: str


@dataclass(frozen=True)
class _Search:
    """Lloyd's algorithm, from several starts."""

    seeding: _Seeding
    starts: int
    max_rounds: int
    tolerance: float
    seed: int

    def __post_init__(self) -> None:
        check_count("starts", self.starts)
        check_count("max_rounds", self.max_rounds)
        check_count("seed", self.seed, least=0)
        if not isinstance(self.tolerance, Real) or not 0 <= self.tolerance < 1:
            raise refusal("tolerance", self.tolerance, "a share from 0 to below 1")

    def best(
        self, items: Items, k: int, report: Callable[[float], object], is_random: bool = True
    ) -> Clustering:
        """The start with the lowest WCSS. Seeds that are not random need only one."""
        require_floats(
            3 * k * sum(items.rows.shape),
            f"Making {k:,} clusters of {len(items):,} × {len(items.features):,} cells",
            "Ask for fewer clusters, or cluster a space.",
        )
        starts = self.starts if is_random and k > 1 else 1
        random = np.random.default_rng(self.seed)

        def report_start(start: int, done: float) -> None:
            report((start + done) / starts)

        runs = (self.run(items, k, random, partial(report_start, at)) for at in range(starts))
        with blas_threads(thread_count()):
            # Starts that found the same clusters differ by rounding, which must not decide.
            best = min(runs, key=lambda run: float(f"{run.history[-1]:.11e}"))
        centres = items.centroids(best.averaged, k)
        report(1.0)
        return Clustering(items, best.groups, centres, best.history, best.stopped)

    def run(
        self,
        items: Items,
        k: int,
        random: np.random.Generator,
        report: Callable[[float], object],
        watch: Callable[[np.ndarray, np.ndarray | None, np.ndarray], object] = lambda *_: None,
    ) -> _Start:
        """One start. In each round, ``watch`` gets the seeds, the old groups and the new."""
        seeds = self.seeding(items, k, random, lambda: report(0.0))
        groups, wcss, _ = _assign_groups(items.squared_distances(seeds))
        sums = items.sums(groups, k)
        history = [wcss]
        stopped = ""
        watch(seeds, None, groups)
        while not stopped:
            # The number of rounds is not known ahead, so the share only nears the start's end.
            report(1 - 0.95 ** len(history))
            before = groups
            groups, wcss, refilled = _assign_groups(
                items.squared_distances(sums, np.bincount(before))
            )
            watch(seeds, before, groups)
            # A refilled cluster needs one more round to get its centroid.
            may_stop = not refilled or wcss >= history[-1]
            if np.array_equal(groups, before):
                stopped = "nothing moved"
            elif may_stop and history[-1] - wcss <= self.tolerance * wcss:
                stopped = "tolerance"
            elif may_stop and len(history) >= self.max_rounds:
                stopped = "max_rounds"
            else:
                _update_sums(items, sums, before, groups)
            history.append(wcss)
        return _Start(groups, before, history, stopped)


def _assign_groups(distances: np.ndarray) -> tuple[np.ndarray, float, bool]:
    """Each item's nearest centre, the WCSS, and whether an emptied cluster had to be refilled."""
    groups = distances.argmin(axis=1)
    own = distances[np.arange(len(groups)), groups]
    sizes = np.bincount(groups, minlength=distances.shape[1])
    for emptied in np.flatnonzero(sizes == 0):
        furthest = np.where(sizes[groups] > 1, own, -1).argmax()
        sizes[groups[furthest]] -= 1
        groups[furthest], own[furthest] = emptied, 0
    return groups, float(own.sum()), not sizes.all()


def _update_sums(items: Items, sums: np.ndarray, before: np.ndarray, after: np.ndarray) -> None:
    """Update each group's sum by the items that moved, which soon are few."""
    moved = np.flatnonzero(before != after)
    where = np.concatenate([after[moved], before[moved]]), np.tile(moved, 2)
    signs = sparse.csr_array(
        (np.repeat([1.0, -1.0], len(moved)), where), (sums.shape[1], len(items))
    )
    change = signs @ items.rows
    if isinstance(change, np.ndarray):
        sums += change.T
    else:
        change = change.tocoo()
        sums[change.col, change.row] += change.data


def _check_seeding(seeding: Any, items: Items, k: int) -> _Seeding:
    if isinstance(seeding, str):
        if seeding not in _SEEDINGS:
            expected = f"one of {', '.join(_SEEDINGS)}, or a list of k texts or rows"
            raise refusal("seeding", seeding, expected)
        return _SEEDINGS[seeding]
    seeds = items.read_new(seeding, silent)
    if not seeds.placed.all():
        raise LsaError(
            f"Seed {seeds.placed.argmin() + 1} is empty, or has no known word.", setting="seeding"
        )
    if len(seeds) != k:
        raise LsaError(f"There are {len(seeds):,} seeds for {k:,} clusters.", setting="seeding")
    return lambda *_: seeds.columns(slice(None))


def _kmeans_plus_plus(
    items: Items, k: int, random: np.random.Generator, report: Callable[[], object]
) -> np.ndarray:
    """Greedy k-means++: draw a few items by their squared distance, and keep the most useful."""
    chosen = [int(random.integers(len(items)))]
    nearest = items.squared_distances(items.columns(np.array(chosen)))[:, 0]
    while len(chosen) < k:
        report()
        cumulative = np.cumsum(nearest)
        drawn = np.searchsorted(cumulative, random.random(2 + int(np.log(k))) * cumulative[-1])
        after = np.minimum(items.squared_distances(items.columns(drawn)), nearest[:, None])
        best = after.sum(axis=0).argmin()
        chosen.append(drawn[best])
        nearest = after[:, best]
    return items.columns(np.array(chosen))


def _random_items(items: Items, k: int, random: np.random.Generator, _: object) -> np.ndarray:
    return items.columns(random.choice(len(items), k, replace=False))


def _random_points(items: Items, k: int, random: np.random.Generator, _: object) -> np.ndarray:
    """Anywhere in the box that holds the items."""
    ends = items.rows.min(axis=0), items.rows.max(axis=0)
    low, high = (to_dense(end.reshape(-1, 1)) for end in ends)
    return random.uniform(low, high, (len(low), k))


def _random_groups(items: Items, k: int, random: np.random.Generator, _: object) -> np.ndarray:
    return items.centroids(random.permutation(len(items)) % k, k)


_SEEDINGS: dict[str, _Seeding] = {
    "k-means++": _kmeans_plus_plus,
    "items": _random_items,
    "points": _random_points,
    "groups": _random_groups,
}
