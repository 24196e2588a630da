"""What k-means and hierarchical clustering share: their items, their result, and its scores.

*Groups* are numbered from 0 while the work goes on. The *clusters* that users see are the same,
numbered from 1 by size.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_count, check_top
from lsa_port.core.errors import LsaError, list_items, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.learn.labels import (
    DocumentIndex,
    Labels,
    class_index,
    labels_for,
    membership,
    read_labels,
)
from lsa_port.linalg import sparse_product, top_n, unit_columns, unit_rows
from lsa_port.linalg.norms import ACCURACY, largest_magnitude, zero_columns
from lsa_port.matrix.cells import cells_from, read_only, stored_values, to_dense
from lsa_port.matrix.conforming import as_table, conform_matrix
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import is_named
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.rows import labels_or_names

Rows: TypeAlias = np.ndarray | sparse.csr_array
Clusterable: TypeAlias = LSASpace | MatrixLike

_SHOWN_TERMS = 8
_CELLS_IN_BLOCK = 2**21
# A squared distance below this share of the squared lengths is rounding error.
_ROUNDING = 1e-14
# Clustering and the layout each hold about so many copies of the coordinates.
_COPIES_OF_ROWS = 3


class Clustering:
    """A division of items into clusters. Immutable.

    `kmeans` and `Hierarchy.cut` make one. Clusters are numbered from 1, the largest first. An empty
    document has no direction, and gets 0, which is no cluster. Items that came in a Series or
    DataFrame keep its index.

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
        self._items = items
        self._stopped = stopped
        self._groups = np.argsort(order)[groups]
        self._sizes = read_only(sizes[order])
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

    @property
    def names(self) -> pd.Series:
        """Each cluster's three most telling terms as one text, such as "orbit, nasa, moon"."""
        return pd.Series(self._names, self._numbers, name="name")

    def assign(self, new: Any, *, progress: Progress | None = None) -> pd.Series:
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
        items = self._items.read_new(new, check_progress(progress))
        warn_of_unplaced(items)
        nearest = items.squared_distances(self._centres).argmin(axis=1)
        return _clusters_of_all(items, nearest)

    def silhouette(self, *, progress: Progress | None = None) -> pd.Series:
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
        progress = check_progress(progress)
        items, groups, sizes = self._items, self._groups, self._sizes
        # Items × groups: the sum of the distances from the item to the group's members.
        if items.by_direction:
            totals = sizes - items.dots(items.sums(groups, len(sizes)))
            totals[totals < 1e-12 * sizes] = 0
        else:
            totals = np.empty((len(items), len(sizes)))
            members = indicators(groups, len(sizes))
            for block, squares in items.pair_blocks("Measuring silhouettes", progress):
                totals[block] = (members @ np.sqrt(squares, out=squares)).T
        own = np.arange(len(items)), groups
        others = sizes[groups] - 1
        within = totals[own] / np.maximum(others, 1)
        totals[own] = np.inf
        between = (totals / sizes).min(axis=1)
        larger = np.maximum(within, between)
        is_defined = (others > 0) & (larger > 0) & (len(sizes) > 1)
        widths = np.divide(between - within, larger, np.zeros(len(items)), where=is_defined)
        return pd.Series(widths, items.result_index[items.placed], name="silhouette")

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
        top = check_top(top)
        items, sizes = self._items, self._sizes
        space = items.source if isinstance(items.source, LSASpace) else None
        terms = items.features if space is None else space.terms
        sums = items.sums(self._groups, len(sizes))
        total = sums.sum(axis=1)
        rows = []
        for number, (own, size) in enumerate(zip(sums.T, sizes, strict=True), 1):
            excess = own / size - (total - own) / max(len(items) - size, 1)
            if space is not None:
                excess = space.tk.to_numpy() @ excess
            best = top_n(excess, top)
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
        top = check_top(top)
        items, groups = self._items, self._groups
        own = np.arange(len(items)), groups
        if items.by_direction:
            measure = "cosine"
            values = np.clip(items.dots(self._centres)[own], -1, 1)
            order = np.lexsort((-values, groups))
        else:
            measure = "distance"
            values = np.sqrt(items.squared_distances(self._centres)[own])
            order = np.lexsort((values, groups))
        members = np.split(order, np.bincount(groups).cumsum()[:-1])
        best = np.concatenate([each[:top] for each in members])
        names = items.names[items.placed][best].to_numpy()
        return pd.DataFrame({"cluster": groups[best] + 1, "document": names, measure: values[best]})

    def _repr_html_(self) -> str:
        table = self.sizes.to_frame()
        if self._items.source is None:
            table = pd.concat([table, self.centroids], axis=1)
        else:
            table["telling terms"] = _join_by_cluster(self.telling_terms(_SHOWN_TERMS), "term")
            table["central documents"] = _join_by_cluster(self.central_documents(3), "document")
        unplaced = len(self._items.names) - len(self._items)
        return html_view(
            repr(self)[1:-1], table, f"{unplaced:,} in no cluster" if unplaced else None
        )

    def __repr__(self) -> str:
        return f"<Clustering: {len(self._items):,} in {self.k:,} clusters, WCSS {self.wcss:,.6g}>"

    @cached_property
    def _names(self) -> list[str]:
        table = self.telling_terms(3)
        terms = table["term"].astype(str)
        return [", ".join(terms[table["cluster"] == number]) for number in self._numbers]


def cluster_table(labels: Labels, clusters: Clustering | Iterable[Any]) -> pd.DataFrame:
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


def purity(labels: Labels, clusters: Clustering | Iterable[Any]) -> float:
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


def nmi(labels: Labels, clusters: Clustering | Iterable[Any]) -> float:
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
    entropies = _entropy(cells.sum(axis=0)) + _entropy(cells.sum(axis=1))
    if not entropies:
        return 1.0
    information = entropies - _entropy(cells)
    return float(np.clip(2 * information / entropies, 0, 1))


@dataclass(frozen=True, eq=False)
class Items:
    """One row for each item that is ``placed``; by direction, an empty item is not.

    Dense rows are measured from ``origin``, since distances that come from dot products lose
    their digits far from 0. ``source`` turns new text into rows. ``is_empty`` tells the empty items
    from those that a space does not reach, and is ``None`` where the space cannot tell.
    ``row_index`` is that of the pandas object that the items came in.
    """

    rows: Rows
    names: pd.Index
    row_index: pd.Index | None
    placed: np.ndarray
    features: pd.Index
    by_direction: bool
    origin: np.ndarray
    source: LSASpace | Encoder | None
    is_empty: np.ndarray | None

    def __len__(self) -> int:
        return self.rows.shape[0]

    @property
    def result_index(self) -> pd.Index:
        """The index of a result that has a row for each item, placed or not."""
        return labels_or_names(self.row_index, self.names)

    @property
    def docs(self) -> DocumentIndex:
        """What labels are matched to. The rows of a bare array are known by position alone."""
        if self.source is None and self.row_index is None:
            return DocumentIndex.of(self.placed)
        return DocumentIndex(self.names, self.row_index)

    @cached_property
    def squares(self) -> np.ndarray:
        """The squared length of each row."""
        if self.by_direction:
            return np.ones(len(self))
        return (self.rows * self.rows).sum(axis=1)

    @cached_property
    def distinct(self) -> int:
        """How many rows differ, counted by their projections onto a random line."""
        line = unit_rows(np.random.default_rng(0).normal(size=(1, len(self.features))))[0]
        along = self.rows @ line
        order = np.argsort(along)
        return 1 + int((np.diff(along[order]) > 1e-13 * np.sqrt(self.squares[order][1:])).sum())

    def columns(self, which: np.ndarray | slice) -> np.ndarray:
        """A few rows as dense columns."""
        return to_dense(self.rows[which].T)

    def dots(self, columns: np.ndarray) -> np.ndarray:
        """Items × columns: their dot products."""
        if isinstance(self.rows, np.ndarray):
            return self.rows @ columns
        return sparse_product(self.rows, columns)

    def squared_distances(self, sums: np.ndarray, sizes: np.ndarray | int = 1) -> np.ndarray:
        """Items × the `centroids` of groups with these ``sums`` (columns) and ``sizes``."""
        distances, squares = self.dots(sums), np.einsum("ij,ij->j", sums, sums)
        if self.by_direction:
            distances *= -2 / np.sqrt(np.where(squares > 0, squares, 1))
            distances += 1
        else:
            distances *= -2 / sizes
            distances += squares / np.square(sizes, dtype=float)
        distances += self.squares[:, None]
        distances[distances < _ROUNDING * self.squares[:, None]] = 0
        return distances

    def pair_blocks(self, stage: str, progress: Progress) -> Iterator[tuple[slice, np.ndarray]]:
        """The squared distances from all items (rows) to a few at a time (columns)."""
        step = max(_CELLS_IN_BLOCK // max(self.rows.shape), 16)
        for start in range(0, len(self), step):
            progress(stage, start / len(self))
            block = slice(start, min(start + step, len(self)))
            yield block, self.squared_distances(self.columns(block))

    def sums(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Features × groups: the sum of each group's rows."""
        return np.ascontiguousarray(to_dense((indicators(groups, count) @ self.rows).T))

    def centroids(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Features × groups: each group's mean, which by direction is brought to length 1."""
        sums = self.sums(groups, count)
        return unit_columns(sums) if self.by_direction else sums / np.bincount(groups)

    def read_new(self, new: Any, progress: Progress) -> Items:
        """New texts or rows, in the form of these."""
        if self.source is None:
            rows, names = self._with_same_columns(new)
            return self._with_rows(rows, names, names if isinstance(new, pd.DataFrame) else None)
        if isinstance(self.source, Encoder):
            m = conform_matrix(new, self.source, progress)
            return self._with_rows(m.cells.T, m.docs, m.row_index)
        m = conform_matrix(new, self.source.encoder, progress)
        rows = rows_in_space(self.source.project(m), self.source)
        items = self._with_rows(rows, m.docs, m.row_index)
        return replace(items, is_empty=zero_columns(m.cells))

    def _with_rows(self, rows: Rows, names: pd.Index, row_index: pd.Index | None) -> Items:
        rows, placed = _place_rows(rows, self.by_direction, self.origin)
        return replace(
            self, rows=rows, names=names, row_index=row_index, placed=placed, is_empty=~placed
        )

    def _with_same_columns(self, new: Any) -> tuple[Rows, pd.Index]:
        new = as_table(new)
        if isinstance(new, pd.Series) and _is_one_point(new, self.features):
            new = new.to_frame().T
        if isinstance(new, pd.DataFrame) and is_named(new.columns) and is_named(self.features):
            missing = self.features.difference(new.columns)
            if len(missing):
                raise LsaError(f"The new rows lack these columns: {list_items(missing)}.")
            if not new.columns.equals(self.features):
                new = new[self.features]
        rows, names, features = _read_table(new)
        if np.ndim(new) == 1 and len(names) == len(self.features) > 1:
            # One run of numbers is one point.
            rows, names, features = _read_table([list(new)])
        if len(features) != len(self.features):
            raise LsaError(
                f"The clustered rows have {len(self.features):,} columns, and the new ones "
                f"{len(features):,}. Give one row for each item, as in [[1, 2]]."
            )
        return rows, names


def items_of(x: Clusterable, by_direction: bool | None) -> Items:
    """By default text is clustered by direction, and the rows of a table by distance."""
    source: LSASpace | Encoder | None = None
    if isinstance(x, LSASpace):
        if x.docs.empty:
            raise LsaError(
                "This is a space of words alone, without documents. To cluster its words, pass "
                "space.term_coordinates() with by_direction=True."
            )
        rows, names = rows_in_space(x.doc_coordinates(), x), x.docs
        features, source, row_index = pd.RangeIndex(x.k), x, x.row_index
    elif isinstance(x, TextMatrix):
        x.require_finite()
        rows, names = x.cells.T, x.docs
        features, source, row_index = x.terms, x.encoder, x.row_index
    else:
        rows, names, features = _read_table(x)
        row_index = names if isinstance(x, pd.Series | pd.DataFrame) else None
    if not min(rows.shape):
        raise LsaError(f"There is nothing to cluster in {len(names):,} × {len(features):,} cells.")

    by_direction = source is not None if by_direction is None else bool(by_direction)
    is_centred = isinstance(rows, np.ndarray) and not by_direction
    origin = np.median(rows, axis=0) if is_centred else np.zeros(len(features))
    rows, placed = _place_rows(rows, by_direction, origin)
    if not placed.any():
        raise LsaError("Every item is empty, so there is nothing to cluster.")
    if not by_direction and 0 < largest_magnitude(stored_values(rows)) < 1e-100:
        raise LsaError("These numbers are too close together to square. Scale them up first.")
    is_empty = x.is_empty if isinstance(x, LSASpace) else ~placed
    return Items(rows, names, row_index, placed, features, by_direction, origin, source, is_empty)


def rows_in_space(coordinates: pd.DataFrame, space: LSASpace) -> np.ndarray:
    """The coordinates, with zeros for a document that lies outside the space.

    Its coordinates are rounding error, which unit length would blow up.
    """
    rows = coordinates.to_numpy()
    require_floats(
        _COPIES_OF_ROWS * rows.size,
        f"Working with the places of {len(rows):,} documents",
        "Take a sample of them, or fewer dimensions.",
    )
    is_inside = np.linalg.norm(rows / space.sk.max(), axis=1) > ACCURACY
    return rows * is_inside[:, None]


def check_cluster_count(k: Any, items: Items, setting: str = "k") -> int:
    count = check_count(setting, k, called="The number of clusters")
    if count <= items.distinct:
        return count
    kind = "rows" if items.source is None else "documents"
    is_outside = ~items.placed
    if items.is_empty is not None:
        is_outside &= ~items.is_empty
    reasons = ""
    if is_outside.any():
        kind += f" that differ in the {len(items.features):,} dimensions of the space"
        reasons = "".join(
            f" These {why}: {list_items(names, 3)}." for names, why in _list_unplaced(items)
        )
    elif items.distinct < len(items.names):
        kind += " that differ and are not empty"
    raise LsaError(
        f"Cannot make {count:,} clusters: the number of {kind} is {items.distinct:,}."
        f"{reasons} Ask for that many or fewer.",
        setting=setting,
    )


def warn_of_unplaced(items: Items) -> None:
    for names, why in _list_unplaced(items):
        warn(f"These {why}, so they belong to no group and get cluster 0: {list_items(names)}.")


def indicators(groups: np.ndarray, count: int) -> sparse.csr_array:
    """Groups × items, with a 1 where the item is in the group. The group -1 is none."""
    at = np.flatnonzero(groups >= 0)
    return sparse.csr_array((np.ones(len(at)), (groups[at], at)), (count, len(groups)))


def _is_one_point(values: pd.Series, features: pd.Index) -> bool:
    is_reordered = is_named(features) and set(values.index) == set(features)
    return is_reordered or values.index.equals(features)


def _read_table(x: Any) -> tuple[Rows, pd.Index, pd.Index]:
    try:
        cells = cells_from(x)
    except LsaError as error:
        raise LsaError(
            f"Expected a space, a TextMatrix or rows of numbers. Texts need a space: "
            f"lsa(weight(textmatrix(corpus)), 100). {error}"
        ) from error
    if not np.isfinite(stored_values(cells)).all():
        raise LsaError("Every cell must be a finite number. Drop or fill the rows with gaps.")
    rows = sparse.csr_array(cells) if sparse.issparse(x) else to_dense(cells)
    if isinstance(x, pd.Series | pd.DataFrame):
        return rows, x.index, pd.DataFrame(x).columns
    return rows, pd.RangeIndex(rows.shape[0]), pd.RangeIndex(rows.shape[1])


def _place_rows(rows: Rows, by_direction: bool, origin: np.ndarray) -> tuple[Rows, np.ndarray]:
    """The rows at length 1 or measured from ``origin``, and which of them have a place."""
    placed: np.ndarray = np.ones(rows.shape[0], bool)
    if by_direction:
        placed = (rows != 0).sum(axis=1) > 0
        if not placed.all():
            rows = rows[placed]
        rows = unit_columns(rows.T).T
    elif largest_magnitude(stored_values(rows)) > 1e100:
        raise LsaError("These numbers are too large to square. Scale them down first.")
    elif origin.any():
        rows = to_dense(rows) - origin
    if isinstance(rows, np.ndarray):
        rows = np.ascontiguousarray(rows)
    return rows, placed


def _list_unplaced(items: Items) -> list[tuple[pd.Index, str]]:
    """The items that have no direction, by what to say of them."""
    unreached = f"lie outside the {len(items.features):,} dimensions of the space"
    if items.is_empty is None:
        groups = [(~items.placed, f"are empty, or {unreached}")]
    else:
        groups = [
            (~items.placed & items.is_empty, "are empty"),
            (~items.placed & ~items.is_empty, f"have terms, but {unreached}"),
        ]
    return [(items.names[which], why) for which, why in groups if which.any()]


def _clusters_of_all(items: Items, groups: np.ndarray) -> pd.Series:
    """Each item's cluster from 1, and 0 for one that is not placed."""
    values = np.zeros(len(items.names), np.int64)
    values[items.placed] = groups + 1
    return pd.Series(values, items.result_index, name="cluster")


def _join_by_cluster(table: pd.DataFrame, column: str) -> pd.Series:
    return table[column].astype(str).groupby(table["cluster"]).agg(", ".join)


def _cross_tabulate(labels: Labels, clusters: Any) -> tuple[pd.DataFrame, int]:
    """The table, and the number of documents in it."""
    if isinstance(labels, Clustering):
        raise LsaError("The labels go first, and the clusters second.")
    if isinstance(clusters, Clustering):
        numbers, docs = tuple(clusters.clusters.tolist()), clusters._items.docs
    elif isinstance(clusters, str | Mapping | pd.DataFrame) or not isinstance(clusters, Iterable):
        raise LsaError("Give the clusters as a list with one entry for each document.")
    else:
        numbers, docs = read_labels(clusters)
    if any(number is None or isinstance(number, tuple) for number in numbers):
        raise LsaError("Each document needs exactly one cluster. The labels go first.")
    if not isinstance(clusters, Clustering | pd.Series) and not isinstance(labels, Mapping):
        # Beside a list of clusters, a Series or corpus of labels too is taken in its own order.
        labels, _ = read_labels(labels)
    entries = labels_for(labels, docs)
    classes = class_index(entries)
    if classes.empty:
        raise LsaError("No document has a label, so there is nothing to compare the clusters with.")
    members = membership(entries, classes)
    codes, names = pd.factorize(pd.Series(numbers), sort=True)
    counts = (indicators(codes, len(names)) @ members).astype(np.int64)
    return pd.DataFrame(counts, names.rename("cluster"), classes), int(members.any(axis=1).sum())


def _entropy(counts: np.ndarray) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log(shares))
