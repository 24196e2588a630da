"""Hierarchical clustering: the two nearest clusters merge, until one is left."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.learn.checks import require_choice
from lsa_port.learn.cluster.clustering import Clustering
from lsa_port.learn.cluster.items import (
    Clusterable,
    Items,
    checked_cluster_count,
    items_of,
    warn_of_unplaced,
)
from lsa_port.matrix.cells import read_only
from lsa_port.memory import require_floats
from lsa_port.progress import Progress, silent

# The distances to a merged cluster, from those to its parts a and b of sizes m and n, the gap
# between the parts, and the sizes of all clusters. Ward's are squared.
LINKAGES: dict[str, Callable[..., np.ndarray]] = {
    "ward": lambda a, b, m, n, gap, sizes: (
        ((sizes + m) * a + (sizes + n) * b - sizes * gap) / (sizes + m + n)
    ),
    "average": lambda a, b, m, n, gap, sizes: (m * a + n * b) / (m + n),
    "complete": lambda a, b, m, n, gap, sizes: np.maximum(a, b),
    "single": lambda a, b, m, n, gap, sizes: np.minimum(a, b),
}


class Hierarchy:
    """The tree that `hierarchical` makes. Immutable.

    ``linkage`` is in SciPy's format, over the items in ``names``: one row for each merge, with the
    two nodes, the height and the size. ``measure`` says what the height is.
    """

    def __init__(self, items: Items, linkage: np.ndarray, measure: str) -> None:
        self._items, self._linkage, self._measure = items, read_only(linkage), measure

    @property
    def linkage(self) -> np.ndarray:
        return self._linkage

    @property
    def names(self) -> pd.Index:
        return self._items.names[self._items.placed]

    @property
    def measure(self) -> str:
        return self._measure

    def __repr__(self) -> str:
        return f"<Hierarchy: {len(self._items):,} leaves, {self._measure}>"

    def cut(self, k: int) -> Clustering:
        """The ``k`` clusters that are left before the last ``k − 1`` merges."""
        items, count = self._items, len(self._items)
        k = checked_cluster_count(k, items)
        tops = np.arange(2 * count - 1)
        for merge in reversed(range(count - k)):
            tops[self._linkage[merge, :2].astype(np.intp)] = tops[count + merge]
        groups = np.unique(tops[:count], return_inverse=True)[1]
        centres = items.centroids(groups, k)
        wcss = items.squared_distances(centres)[np.arange(count), groups].sum()
        return Clustering(items, groups, centres, [wcss], "cut")


def hierarchical(
    x: Clusterable,
    method: str = "ward",
    *,
    by_direction: bool | None = None,
    progress: Progress = silent,
) -> Hierarchy:
    """The tree of the documents of a space or a `TextMatrix`, or of the rows of a table.

    ``method`` is "ward" (R's ``ward.D2``), "average", "complete" or "single". ``by_direction`` is
    as for `kmeans`: Ward's method then merges unit vectors, and the others go by 1 − cosine.
    Time and memory grow with the square of the number of items.
    """
    require_choice("method", method, LINKAGES)
    items = items_of(x, by_direction)
    if (count := len(items)) < 2:
        raise LsaError("A tree needs at least two items that are not empty.")
    require_floats(count * count, f"A tree of {count:,} items", "Use kmeans, or take a sample.")
    warn_of_unplaced(items)
    distances = np.empty((count, count))
    for block, squares in items.pair_blocks("Measuring distances", progress):
        if method != "ward":
            squares = squares / 2 if items.by_direction else np.sqrt(squares)
        # Both halves come from one product, as rounding must not make them differ.
        distances[block, block.start :] = squares[block.start :].T
        distances[block, : block.start] = distances[: block.start, block].T
        distances[block, block] = np.minimum(squares[block], squares[block].T)
    linkage = _numbered(_merges(distances, LINKAGES[method], progress))
    if method == "ward":
        linkage[:, 2] = np.sqrt(linkage[:, 2])
        return Hierarchy(items, linkage, "Ward's distance")
    unit = "1 − cosine" if items.by_direction else "Distance"
    return Hierarchy(items, linkage, f"{unit}, {method} linkage")


def _merges(
    distances: np.ndarray, joined: Callable[..., np.ndarray], progress: Progress
) -> np.ndarray:
    """Follow nearest neighbours until two are each other's, and merge them into the earlier row.

    SciPy does the same, but in one call that cannot be cancelled and stops every other thread.
    """
    count = len(distances)
    np.fill_diagonal(distances, np.inf)
    sizes, gone = np.ones(count), np.zeros(count)
    merges = np.empty((count - 1, 4))
    chain: list[int] = []
    for done in range(count - 1):
        if done % 64 == 0:
            progress("Merging clusters", done / count)
        chain = chain or [0]
        while True:
            row = distances[chain[-1]] + gone
            nearest = int(row.argmin())
            if len(chain) > 1 and row[chain[-2]] == row[nearest]:
                break
            chain.append(nearest)
        first, second = sorted((chain.pop(), chain.pop()))
        a, b, gap = distances[first], distances[second], row[nearest]
        merged = joined(a, b, sizes[first], sizes[second], gap, sizes)
        # Rounding must not bring the merged cluster nearer than both of its parts.
        merged = np.maximum(merged, np.minimum(a, b))
        merged[first] = gone[second] = np.inf
        left = np.flatnonzero(gone == 0)
        distances[first], distances[left, first] = merged, merged[left]
        sizes[first] += sizes[second]
        merges[done] = first, second, gap, sizes[first]
    return merges


def _numbered(merges: np.ndarray) -> np.ndarray:
    """The merges by height, with rows replaced by the numbers of the tree's nodes."""
    linkage = merges[np.argsort(merges[:, 2], kind="stable")]
    node_in_row = list(range(len(merges) + 1))
    for node, merge in enumerate(linkage, len(merges) + 1):
        first, second = int(merge[0]), int(merge[1])
        merge[:2] = sorted((node_in_row[first], node_in_row[second]))
        node_in_row[first] = node
    return linkage
