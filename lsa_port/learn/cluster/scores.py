"""How well clusters agree with labels."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.learn.cluster.clustering import Clustering
from lsa_port.learn.cluster.items import indicators
from lsa_port.learn.labelling import class_index, labels_for, membership, own_labels


def cluster_table(labels: Any, clusters: Clustering | Iterable[Any]) -> pd.DataFrame:
    """Count the documents of each class in each cluster.

    Parameters
    ----------
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    clusters
        A `Clustering`, or the cluster of each document.

    Returns
    -------
    pandas.DataFrame
        Clusters × classes. A document with several labels counts under each.
    """
    return _cross_tabulate(labels, clusters)[0]


def purity(labels: Any, clusters: Clustering | Iterable[Any]) -> float:
    """Measure how far each cluster holds a single class.

    Parameters
    ----------
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    clusters
        A `Clustering`, or the cluster of each document.

    Returns
    -------
    float
        The share of the labelled documents that have the commonest label of their cluster.

    Examples
    --------
    >>> lp.purity(["a", "a", "b", "b"], [1, 1, 1, 2])
    0.75
    """
    table, count = _cross_tabulate(labels, clusters)
    return float(table.max(axis=1).sum() / count)


def nmi(labels: Any, clusters: Clustering | Iterable[Any]) -> float:
    """Measure the normalised mutual information of clusters and classes.

    Parameters
    ----------
    labels
        One class for each document, or ``None`` to leave it out; or a labelled `Corpus`.
    clusters
        A `Clustering`, or the cluster of each document.

    Returns
    -------
    float
        ``I(clusters; classes)`` over the mean of their entropies. It runs from 0 to 1 and, unlike
        purity, does not reward more clusters.

    Examples
    --------
    >>> lp.nmi(["a", "a", "b", "b"], [2, 2, 1, 1])
    1.0
    """
    table, count = _cross_tabulate(labels, clusters)
    cells = table.to_numpy()
    if cells.sum() > count:
        raise LsaError("NMI needs one label for each document. Use purity, or keep one label each.")
    apart = _entropy(cells.sum(axis=0)) + _entropy(cells.sum(axis=1))
    return float(np.clip(2 * (apart - _entropy(cells)) / apart, 0, 1)) if apart else 1.0


def _cross_tabulate(labels: Any, clusters: Any) -> tuple[pd.DataFrame, int]:
    """The table, and the number of documents in it."""
    if isinstance(clusters, Clustering):
        clusters = clusters.clusters
    if isinstance(clusters, str | Mapping | pd.DataFrame) or not isinstance(clusters, Iterable):
        raise LsaError("Give the clusters as a list with one entry for each document.")
    numbers = own_labels(clusters)
    if any(number is None or isinstance(number, tuple) for number in numbers):
        raise LsaError("Each document needs exactly one cluster. The labels go first.")
    is_series = isinstance(clusters, pd.Series)
    entries = labels_for(labels, numbers.index if is_series else pd.RangeIndex(len(numbers)))
    classes = class_index(entries)
    if classes.empty:
        raise LsaError("No document has a label, so there is nothing to compare the clusters with.")
    members = membership(entries, classes)
    codes, names = pd.factorize(pd.Series(numbers.tolist()), sort=True)
    counts = (indicators(codes, len(names)) @ members).astype(np.int64)
    return pd.DataFrame(counts, names.rename("cluster"), classes), int(members.any(axis=1).sum())


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))
