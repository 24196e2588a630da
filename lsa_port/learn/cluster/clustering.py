"""A division of items into clusters, and what can be read from it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.html_views import html_view
from lsa_port.learn.cluster.items import Items, indicators, warn_of_unplaced
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import read_only
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import checked_top
from lsa_port.space.spectrum import ACCURACY

_SHOWN_TERMS = 8


class Clustering:
    """A division of items into clusters. Immutable.

    `kmeans` and `Hierarchy.cut` make one. Clusters are numbered from 1, the largest first. An empty
    document has no direction, and gets 0, which is no cluster.

    Parameters
    ----------
    items
        The documents or rows that were clustered.
    groups
        The group of each item that is not empty, from 0.
    centres
        Features × groups: the centroids.
    history
        The within-cluster sum of squares after each round.
    stopped
        What ended the work.
    """

    def __init__(
        self,
        items: Items,
        groups: np.ndarray,
        centres: np.ndarray,
        history: Sequence[float],
        stopped: str,
    ) -> None:
        _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
        order = np.lexsort((firsts, -sizes))
        self._items, self._stopped = items, stopped
        self._groups, self._sizes = np.argsort(order)[groups], read_only(sizes[order])
        self._centres = np.ascontiguousarray(centres[:, order])
        self._history = tuple(map(float, history))
        self._numbers = pd.RangeIndex(1, len(order) + 1, name="cluster")

    @property
    def k(self) -> int:
        return len(self._numbers)

    @property
    def clusters(self) -> pd.Series:
        """The cluster of each item."""
        return _clusters_of_all(self._items, self._groups)

    @property
    def sizes(self) -> pd.Series:
        return pd.Series(self._sizes, self._numbers, name="size", copy=True)

    @property
    def centroids(self) -> pd.DataFrame:
        """Clusters × dimensions or terms. By direction, each has length 1."""
        values = self._centres.T + self._items.origin
        return pd.DataFrame(values, self._numbers, self._items.features, copy=False)

    @property
    def wcss(self) -> float:
        """The within-cluster sum of squares: of the distances from items to their centroids."""
        return self._history[-1]

    @property
    def history(self) -> pd.Series:
        """The WCSS around the seeds (round 0) and after each round, for the start that was kept."""
        return pd.Series(self._history, name="wcss").rename_axis("round")

    @property
    def stopped(self) -> str:
        """What ended the work: "nothing moved", "tolerance", "max_rounds" or "cut"."""
        return self._stopped

    def _repr_html_(self) -> str:
        table = self.sizes.to_frame()
        if self._items.source is None:
            table = pd.concat([table, self.centroids], axis=1)
        else:
            table["telling terms"] = _joined(self.telling_terms(_SHOWN_TERMS), "term")
            table["central documents"] = _joined(self.central_documents(3), "document")
        unplaced = len(self._items.names) - len(self._items)
        return html_view(
            repr(self)[1:-1], table, f"{unplaced:,} in no cluster" if unplaced else None
        )

    def __repr__(self) -> str:
        return f"<Clustering: {len(self._items):,} in {self.k:,} clusters, WCSS {self.wcss:,.6g}>"

    def assign(self, new: Any, *, progress: Progress = silent) -> pd.Series:
        """Put new items into the cluster with the nearest centroid.

        Parameters
        ----------
        new
            Texts or a matrix, if documents were clustered; else rows with the same columns.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.Series
            Item → cluster.
        """
        items = self._items.like(new, progress)
        warn_of_unplaced(items)
        nearest = items.squared_distances(self._centres).argmin(axis=1)
        return _clusters_of_all(items, nearest)

    def silhouette(self, *, progress: Progress = silent) -> pd.Series:
        """Measure how much nearer each item is to its own cluster than to the next.

        By direction the distance is 1 − cosine, and the time is linear; otherwise it is Euclidean
        and every pair is visited.

        Parameters
        ----------
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.Series
            From −1 to 1, for each item in a cluster. One that is alone, or in the only cluster,
            scores 0.
        """
        items, sizes = self._items, self._sizes
        if items.by_direction:
            totals = sizes - items.dots(items.sums(self._groups, self.k))
            totals[totals < 1e-12 * sizes] = 0
        else:
            totals, members = np.empty((len(items), self.k)), indicators(self._groups, self.k)
            for block, squares in items.pair_blocks("Measuring silhouettes", progress):
                totals[block] = (members @ np.sqrt(squares, out=squares)).T
        own = np.arange(len(items)), self._groups
        others = sizes[self._groups] - 1
        within = totals[own] / np.maximum(others, 1)
        totals[own] = np.inf
        between = (totals / sizes).min(axis=1)
        larger = np.maximum(within, between)
        is_defined = (others > 0) & (larger > 0) & (self.k > 1)
        widths = np.divide(between - within, larger, np.zeros(len(items)), where=is_defined)
        return pd.Series(widths, items.names[items.placed], name="silhouette")

    def telling_terms(self, top: int | None = 10) -> pd.DataFrame:
        """Find the terms that weigh most in each cluster, compared with the other documents.

        Parameters
        ----------
        top
            How many for each cluster. ``None`` gives all that weigh more inside.

        Returns
        -------
        pandas.DataFrame
            ``cluster``, ``term`` and ``excess``: the mean weight inside less that outside. A space
            gives the weights as it reconstructs them.
        """
        source, terms = self._items.source, self._items.features
        sums = self._items.sums(self._groups, self.k)
        total = sums.sum(axis=1)
        rows = []
        for number, own, size in zip(self._numbers, sums.T, self._sizes, strict=True):
            excess = own / size - (total - own) / max(len(self._items) - size, 1)
            if isinstance(source, LSASpace):
                excess, terms = source.tk.to_numpy() @ excess, source.terms
            best = top_n(excess, checked_top(top))
            best = best[excess[best] > ACCURACY * np.abs(excess).max()]
            rows += [(number, *pair) for pair in zip(terms[best], excess[best], strict=True)]
        return pd.DataFrame(rows, columns=["cluster", "term", "excess"])

    def central_documents(self, top: int | None = 5) -> pd.DataFrame:
        """Find the members nearest to each centroid.

        Parameters
        ----------
        top
            How many for each cluster. ``None`` gives all.

        Returns
        -------
        pandas.DataFrame
            ``cluster``, ``document``, and the ``cosine`` if the clustering is by direction, or else
            the ``distance``.
        """
        items = self._items
        own = np.arange(len(items)), self._groups
        if items.by_direction:
            measure = "cosine"
            values = nearness = np.clip(items.dots(self._centres)[own], -1, 1)
        else:
            measure, values = "distance", np.sqrt(items.squared_distances(self._centres)[own])
            nearness = -values
        order = np.lexsort((-nearness, self._groups))
        members = np.split(order, np.cumsum(self._sizes)[:-1])
        best = np.concatenate([each[: checked_top(top)] for each in members])
        names = items.names[items.placed][best].to_numpy()
        return pd.DataFrame(
            {"cluster": self._groups[best] + 1, "document": names, measure: values[best]}
        )

    @property
    def names(self) -> pd.Series:
        """Each cluster's three most telling terms as one text, such as "orbit, nasa, moon"."""
        return pd.Series(self._names, self._numbers, name="name")

    @cached_property
    def _names(self) -> list[str]:
        table = self.telling_terms(3)
        terms = table["term"].astype(str)
        return [", ".join(terms[table["cluster"] == number]) for number in self._numbers]


def _joined(table: pd.DataFrame, column: str) -> pd.Series:
    return table[column].astype(str).groupby(table["cluster"]).agg(", ".join)


def _clusters_of_all(items: Items, groups: np.ndarray) -> pd.Series:
    values = np.zeros(len(items.names), np.int64)
    values[items.placed] = groups + 1
    return pd.Series(values, items.names, name="cluster")
