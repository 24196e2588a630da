"""One start of k-means, with every round kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.html_views import html_view
from lsa_port.learn.cluster.items import (
    Clusterable,
    checked_cluster_count,
    items_of,
    warn_of_unplaced,
)
from lsa_port.learn.cluster.kmeans_search import MAX_ROUNDS, KMeansSearch, checked_seeding
from lsa_port.matrix.cells import densified
from lsa_port.progress import Progress, silent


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


def kmeans_rounds(
    x: Clusterable,
    k: int,
    *,
    by_direction: bool | None = None,
    seeding: Any = "items",
    max_rounds: int = MAX_ROUNDS,
    seed: int = 0,
    progress: Progress = silent,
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
    items = items_of(x, by_direction)
    k = checked_cluster_count(k, items)
    search = KMeansSearch(checked_seeding(seeding, items, k), 1, max_rounds, 0.0, seed)
    warn_of_unplaced(items)
    centroids, clusters = [], []

    def keep(seeds: np.ndarray, averaged: np.ndarray | None, groups: np.ndarray) -> None:
        centroids.append((seeds if averaged is None else items.centroids(averaged, k)).T)
        clusters.append(groups + 1)

    random = np.random.default_rng(seed)
    run = search.run(items, k, random, lambda done: progress("Clustering", done), 0, 1, keep)
    rounds, names = pd.RangeIndex(len(clusters), name="round"), items.names[items.placed]
    each = pd.MultiIndex.from_product([rounds, pd.RangeIndex(1, k + 1, name="cluster")])
    points = None
    if len(items.features) == 2:
        points = pd.DataFrame(densified(items.rows) + items.origin, names, items.features)
    return KMeansRounds(
        pd.DataFrame(np.column_stack(clusters), names, rounds),
        pd.DataFrame(np.vstack(centroids) + items.origin, each, items.features),
        pd.Series(run.history, rounds, name="wcss"),
        points,
    )
