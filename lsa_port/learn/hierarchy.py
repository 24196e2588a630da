"""Hierarchical clustering: the two nearest clusters merge, until one is left."""

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.learn.clustering import (
    Clusterable,
    Clustering,
    Items,
    check_cluster_count,
    items_of,
    warn_of_unplaced,
)
from lsa_port.matrix.cells import read_only

_LINKAGES = ("ward", "average", "complete", "single")


class Hierarchy:
    """The tree that `hierarchical` makes. Immutable.

    Parameters
    ----------
    items
        The documents or rows that were clustered. `names` lists those in the tree.
    linkage
        The merges in SciPy's format: a row for each, with the two nodes, the height and the size.
    measure
        What the height is, in words.
    """

    def __init__(self, items: Items, linkage: np.ndarray, measure: str) -> None:
        self._items = items
        self._linkage = read_only(linkage)
        self._measure = measure

    @property
    def linkage(self) -> np.ndarray:
        return self._linkage

    @property
    def names(self) -> pd.Index:
        return self._items.names[self._items.placed]

    @property
    def measure(self) -> str:
        return self._measure

    def _repr_html_(self) -> str:
        last = self._linkage[::-1][:10]
        merges = pd.DataFrame({"height": last[:, 2], "size": last[:, 3].astype(int)})
        merges.index = pd.RangeIndex(1, len(last) + 1, name="clusters left")
        return html_view(repr(self)[1:-1], {"The last merges": merges})

    def __repr__(self) -> str:
        return f"<Hierarchy: {len(self._items):,} leaves, {self._measure}>"

    def cut(self, k: int) -> Clustering:
        """Cut the tree into clusters.

        Parameters
        ----------
        k
            The number of clusters.

        Returns
        -------
        Clustering
            The clusters that are left before the last ``k − 1`` merges.
        """
        items, count = self._items, len(self._items)
        k = check_cluster_count(k, items)
        # From the last merge that is kept downwards, each node passes its top to its children.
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
    progress: Progress | None = None,
) -> Hierarchy:
    """Merge the two nearest clusters, again and again, into a tree.

    Time and memory grow with the square of the number of items. The merging is SciPy's, and cannot
    be cancelled once it has begun.

    Parameters
    ----------
    x
        A space or a weighted `TextMatrix`, whose documents are clustered, or a table of rows.
    method
        The linkage: "ward" (R's ``ward.D2``), "average", "complete" or "single".
    by_direction
        As for `kmeans`. Ward's method then merges unit vectors, and the others go by 1 − cosine.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Hierarchy
        The tree, to `Hierarchy.cut` or to draw with ``plot.dendrogram``.

    Examples
    --------
    >>> tree = lp.hierarchical([[0, 0], [0, 1], [5, 0]], "single")
    >>> tree.linkage[:, 2].tolist()
    [1.0, 5.0]
    >>> tree.cut(2).clusters.tolist()
    [1, 1, 2]
    """
    progress = check_progress(progress)
    check_choice("method", method, _LINKAGES)
    items = items_of(x, by_direction)
    count = len(items)
    if count < 2:
        raise LsaError("A tree needs at least two items that are not empty.")
    require_floats(count * count, f"A tree of {count:,} items", "Use kmeans, or take a sample.")
    warn_of_unplaced(items)
    # This is imported on use, since it loads all of scipy.spatial.
    from scipy.cluster.hierarchy import linkage

    by_cosine = items.by_direction and method != "ward"
    distances = _condensed_distances(items, by_cosine, progress)
    progress("Merging clusters", 0.0)
    unit = "1 − cosine" if by_cosine else "Distance"
    measure = "Ward's distance" if method == "ward" else f"{unit}, {method} linkage"
    return Hierarchy(items, linkage(distances, method), measure)


def _condensed_distances(items: Items, by_cosine: bool, progress: Progress) -> np.ndarray:
    """The distances as SciPy's ``pdist`` gives them, which cannot take sparse rows."""
    count, end = len(items), 0
    distances = np.empty(count * (count - 1) // 2)
    for block, squares in items.pair_blocks("Measuring distances", progress):
        for item, to_all in enumerate(squares.T, block.start):
            start, end = end, end + count - item - 1
            distances[start:end] = to_all[item + 1 :]
    # Between unit vectors, the squared distance is 2 − 2 cos.
    return np.divide(distances, 2, distances) if by_cosine else np.sqrt(distances, distances)
