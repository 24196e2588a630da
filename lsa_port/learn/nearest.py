"""Rocchio's classifier and k nearest neighbours, and the regions that they give in a plane.

They follow chapter 14 of Manning, Raghavan and Schütze.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from lsa_port.core.checks import check_choice, check_count, check_positive
from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.learn.calibration import best_thresholds
from lsa_port.learn.classifier import (
    CalculationStep,
    Case,
    Classifier,
    DecisionRule,
    LinearRule,
    TrainingSet,
    feature_names,
    fit_classifier,
    read_as,
)
from lsa_port.learn.labels import DocumentIndex, Labelling, Labels, entries_of
from lsa_port.linalg import top_n, unit_columns, unit_rows
from lsa_port.matrix.cells import Cells, column_groups, column_norms, seal_cells, to_dense
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.space.lsa_space import LSASpace

_METRICS = ("cosine", "euclidean")
_VOTES = ("distance", "similarity", "majority")

_DOCUMENTS_TO_CALIBRATE = 1000
_FEWEST_NEGATIVES = 50
# With more features than this, a calculation lists only those that the document has.
_MOST_FEATURES_LISTED = 20

_MOST_DEFAULT_NEIGHBORS = 30
_PAIRS_AT_ONCE = 2**21
# A term in more than this share of the documents is quicker to multiply as a dense row.
_DENSE_SHARE = 1 / 16
_ROUNDING = 1e-12

# The grid of `decision_regions`, of which every fourth line is scored first.
_EVEN_LINES = 190
_COARSE = 4
_INNER = slice(_COARSE // 2, -_COARSE // 2)
# Beyond the points the lines spread out, so that a wide figure is filled at little cost.
_OUTER_GAPS = 1.2 ** np.arange(1, 26)


def rocchio(
    x: MatrixLike | LSASpace,
    labels: Labels,
    metric: str | None = None,
    contrast: float = 0.0,
    *,
    progress: Progress | None = None,
) -> Classifier:
    """Fit a classifier that gives each document the class whose centroid is nearest.

    A class of multi-label data competes with the centroid of all its outsiders, or with its hard
    negatives under a ``contrast``. Either way, the line between yes and no is drawn where it suits
    the training documents.

    Parameters
    ----------
    x
        A weighted matrix of terms × documents, a space, or a table with a row for each point.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    metric
        "cosine" or "euclidean". As in `kmeans`, by default documents go by cosine, and the rows of
        a table by distance.
    contrast
        A share such as 0.5 of the nearness to the class's hard negatives, which is taken off. They
        are the outsiders closest to its centroid: as many as it has members, and at least 50.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        It has the ``centroids``. Its probabilities are a softmax of the scores, as sharp as
        suits the training documents.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat", "tree wood"], labels=["sea", "sea", "land"])
    >>> lp.rocchio(lp.weight(lp.textmatrix(corpus)), corpus).predict("a boat").tolist()
    ['sea']
    """
    return fit_classifier(Rocchio(metric, contrast), x, labels, progress)


def knn(
    x: MatrixLike | LSASpace,
    labels: Labels,
    neighbors: int | None = None,
    votes: str = "distance",
    metric: str | None = None,
    *,
    progress: Progress | None = None,
) -> Classifier:
    """Fit a classifier in which the nearest training documents vote.

    Parameters
    ----------
    x
        A weighted matrix of terms × documents, a space, or a table with a row for each point.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    neighbors
        How many vote. By default the square root of the number of documents, up to 30.
    votes
        What a vote weighs: one over the "distance", the cosine ("similarity"), or 1 ("majority"),
        in which case distance settles a draw.
    metric
        "cosine", whose distance is 1 − cosine, or "euclidean". By cosine, a document with nothing
        in common has no vote. The default is as for `rocchio`.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        A class's score is its share of the votes or, with no votes, of the training documents.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat", "tree wood"], labels=["sea", "sea", "land"])
    >>> model = lp.knn(lp.weight(lp.textmatrix(corpus)), corpus, neighbors=1)
    >>> model.explain("a boat").index.tolist()
    ['d2']
    """
    return fit_classifier(Knn(neighbors, votes, metric), x, labels, progress)


def decision_regions(
    points: pd.DataFrame | ArrayLike,
    labels: Labels,
    method: str = "rocchio",
    *,
    metric: str = "euclidean",
    neighbors: int = 1,
    votes: str = "majority",
    progress: Progress | None = None,
) -> DecisionRegions:
    """Train `rocchio` or `knn` on points in two dimensions, and classify the plane around them.

    Parameters
    ----------
    points
        A row for each item, with two columns, such as ``space.doc_coordinates(dims=(1, 2))``.
    labels
        A class for each row, or ``None`` to leave it out of the training. A Series is matched to
        a DataFrame by its index.
    method
        "rocchio" or "knn".
    metric
        "euclidean", as in textbooks' figures, or "cosine", whose regions meet at the origin.
    neighbors, votes
        As for `knn`.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    DecisionRegions
        The scores on a grid, for `plot.decision_boundaries`.

    Examples
    --------
    >>> regions = lp.decision_regions([[0, 0], [2, 0], [5, 4]], ["sea", "sea", "land"])
    >>> regions.centroids.loc["sea"].tolist()
    [1.0, 0.0]
    """
    progress = check_progress(progress)
    check_choice("method", method, ("rocchio", "knn"))
    check_choice("metric", metric, _METRICS)
    learner = Rocchio(metric) if method == "rocchio" else Knn(neighbors, votes, metric)
    table = _check_points(points)
    docs = DocumentIndex.of(table if isinstance(points, pd.DataFrame) else table.to_numpy())
    labelling = Labelling.of(labels, docs)
    if labelling.multi_label:
        raise LsaError("Regions need one class for each item, and some of these have several.")
    rows, classes = table.to_numpy()[labelling.positions], labelling.classes
    x, y = _grid_lines(table.to_numpy(), has_origin=metric == "cosine")
    require_floats(
        3 * len(x) * len(y) * len(classes), f"Mapping {len(classes):,} classes", "Use fewer."
    )

    # Distances come from dot products, which lose their digits far from 0.
    origin = rows.mean(axis=0) if metric == "euclidean" else np.zeros(2)
    training = TrainingSet((rows - origin).T, table.index[labelling.positions], labelling, True)
    rule = learner.fit(training, progress)
    scores = _grid_scores(rule, x - origin[0], y - origin[1], training, progress)

    given = pd.Series(None, table.index, dtype=object)
    given.iloc[labelling.positions] = classes[labelling.members.argmax(axis=1)]
    centroids = None
    if method == "rocchio":
        sums = labelling.members.T @ (unit_rows(rows) if metric == "cosine" else rows)
        centroids = pd.DataFrame(sums / labelling.sizes[:, None], classes, table.columns)
    # The outermost lines lie beyond the coarse grid, where a boundary can go unseen.
    x, y, scores = x[_INNER], y[_INNER], scores[_INNER, _INNER]
    k = neighbors if method == "knn" else None
    return DecisionRegions(table, given, classes, x, y, scores, centroids, metric, k)


@dataclass(frozen=True, eq=False, repr=False)
class DecisionRegions:
    """What `decision_regions` returns.

    Parameters
    ----------
    points
        The items, with two columns.
    labels
        The class of each item, if it has one.
    classes
        The classes, in the order of ``scores``.
    x, y
        The lines of a grid that reaches well beyond the points.
    scores
        y × x × classes: the classifier's scores. The highest wins. Far from any boundary, they
        are those of a place nearby.
    centroids
        Rocchio's, classes × 2; ``None`` for kNN.
    metric
        "euclidean" or "cosine".
    neighbors
        The k of kNN; ``None`` for Rocchio.
    """

    points: pd.DataFrame
    labels: pd.Series
    classes: pd.Index
    x: np.ndarray
    y: np.ndarray
    scores: np.ndarray
    centroids: pd.DataFrame | None
    metric: str
    neighbors: int | None

    def _repr_html_(self) -> str:
        table = self.labels.value_counts().reindex(self.classes).to_frame("points")
        return html_view(repr(self)[1:-1], table, self.centroids)

    def __repr__(self) -> str:
        return f"<DecisionRegions: {len(self.classes):,} classes, {len(self.points):,} points>"


@dataclass(frozen=True)
class Rocchio:
    """The options of `rocchio`."""

    name: ClassVar[str] = "rocchio"
    metric: str | None = None
    contrast: float = 0.0

    def __post_init__(self) -> None:
        check_choice("metric", self.metric, _METRICS, also=(None,))
        if self.contrast != 0:
            check_positive("contrast", self.contrast, most=1)
            if self.metric == "euclidean":
                raise LsaError(
                    Setting("contrast"), " needs the cosine. Leave it at 0 for Euclidean distance."
                )

    def metric_for(self, are_points: bool) -> str:
        return _choose_metric(self.metric, are_points and not self.contrast)

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
        reading = "unit" if self.metric_for(training.are_points) == "cosine" else "plain"
        cells, labelling = read_as(training.cells, reading), training.labelling
        sums = labelling.sums(cells).toarray()
        used = 1.0 if training.own_terms is None else training.own_terms
        own_centroids = np.ascontiguousarray(sums * used / labelling.sizes)
        weights, bias = _nearness(own_centroids, reading)

        if self.contrast or labelling.multi_label:
            if self.contrast:
                negatives = _hard_negatives(cells.T @ weights, labelling.members)
                others = replace(labelling, members=negatives)
                rest, rest_sizes = others.sums(cells).toarray(), others.sizes
            else:
                rest = cells.sum(axis=1)[:, None] - sums
                rest_sizes = cells.shape[1] - labelling.sizes
            centroids = rest * used * (rest_sizes > 0) / np.maximum(rest_sizes, 1)
            rest_weights, rest_bias = _nearness(centroids, reading)
            share = self.contrast or 1.0
            weights = weights - share * rest_weights
            bias = bias - share * rest_bias
        if labelling.multi_label:
            bias = bias - best_thresholds(cells.T @ weights + bias, labelling.members, 0.0)
        rule = CentroidRule(np.ascontiguousarray(weights), bias, reading, centroids=own_centroids)
        return _fit_sharpness(rule, training, progress)


@dataclass(frozen=True, eq=False, kw_only=True)
class CentroidRule(LinearRule):
    """Rocchio's rule, with its ``centroids``: features × classes."""

    centroids: np.ndarray

    has_calculation: ClassVar[bool] = True

    def class_centroids(self) -> np.ndarray:
        return self.centroids

    def calculation(self, model: Classifier, document: np.ndarray) -> list[CalculationStep]:
        names, column = feature_names(model), read_as(document[:, None], self.reading)
        is_short = len(names) <= _MOST_FEATURES_LISTED
        rows = range(len(names)) if is_short else np.flatnonzero(document).tolist()
        steps = [CalculationStep(names[row], self.centroids[row], column[row, 0]) for row in rows]
        weights, _ = _nearness(self.centroids, self.reading)
        if self.reading == "unit":
            steps.append(CalculationStep("(cosine)", column[:, 0] @ weights))
        else:
            steps.append(CalculationStep("(distance)", column_norms(self.centroids - column)))
        if not np.allclose(weights, self.weights):
            scores = self.scores(document[:, None], silent)[0]
            steps.append(CalculationStep("(with contrast)", scores))
        return steps


@dataclass(frozen=True)
class Knn:
    """The options of `knn`."""

    name: ClassVar[str] = "knn"
    neighbors: int | None = None
    votes: str = "distance"
    metric: str | None = None

    def __post_init__(self) -> None:
        check_count("neighbors", self.neighbors, also=(None,))
        check_choice("votes", self.votes, _VOTES)
        check_choice("metric", self.metric, _METRICS, also=(None,))
        if self.votes == "similarity" and self.metric == "euclidean":
            raise LsaError(
                "Votes by similarity need the cosine. Use ", Setting("votes", "distance"), "."
            )

    def metric_for(self, are_points: bool) -> str:
        return _choose_metric(self.metric, are_points and self.votes != "similarity")

    def fit(self, training: TrainingSet, progress: Progress) -> NeighborRule:
        count = len(training.docs)
        neighbors = int(self.neighbors or min(math.isqrt(count), _MOST_DEFAULT_NEIGHBORS))
        if neighbors > count:
            raise LsaError(
                f"Cannot ask {neighbors:,} neighbours: there are {count:,} labelled documents to "
                "learn from. Ask fewer.",
                setting="neighbors",
            )
        metric = self.metric_for(training.are_points)
        cells = unit_columns(training.cells) if metric == "cosine" else training.cells
        members = training.labelling.members
        return NeighborRule(
            seal_cells(cells), training.docs, members, neighbors, self.votes, metric
        )


@dataclass(frozen=True, eq=False)
class NeighborRule(DecisionRule):
    """The training documents as ``examples`` (features × ``docs``), and their ``members``."""

    examples: Cells
    docs: pd.Index
    members: np.ndarray
    neighbors: int
    votes: str
    metric: str

    def scores(self, cells: Cells, progress: Progress) -> np.ndarray:
        cells, original = _distinct_columns(cells)
        scores = np.tile(self.members.mean(axis=0), (cells.shape[1], 1))
        for at, (nearest, distances) in enumerate(self._nearest(cells, progress)):
            if len(nearest):
                scores[at] = self._vote_shares(distances) @ self.members[nearest]
        return np.minimum(scores, 1)[original]

    def reasons(self, case: Case) -> pd.DataFrame:
        """Each neighbour's share of the votes: for the class, for its rival, or for neither."""
        nearest, distances = next(self._nearest(case.features, silent))
        members, model = self.members[nearest], case.model
        against = False if case.rival is None else members[:, case.rival]
        shares = self._vote_shares(distances) if len(nearest) else distances
        columns = {
            "contribution": shares * (members[:, case.label].astype(float) - against),
            "label": entries_of(members, model.classes, model.multi_label),
            "distance": distances,
            "vote": shares,
        }
        return pd.DataFrame(columns, self.docs[nearest].rename("document"))

    def constants(self, case: Case) -> dict[str, np.ndarray]:
        nearest, _ = next(self._nearest(case.features, silent))
        return {} if len(nearest) else {"(prior)": self.members.mean(axis=0)}

    def _vote_shares(self, distances: np.ndarray) -> np.ndarray:
        if self.votes == "similarity":
            return (1 - distances) / (1 - distances).sum()
        # Where some neighbours are identical to the document, they alone vote.
        weights = 1 / distances if distances.all() else (distances == 0).astype(float)
        by_distance = weights / weights.sum()
        if self.votes == "distance":
            return by_distance
        # The votes are equal, but for a trace of distance that settles a draw.
        return (1 - _ROUNDING) / len(distances) + _ROUNDING * by_distance

    def _nearest(self, cells: Cells, progress: Progress) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each document, the positions of its neighbours and their distances."""
        if self.metric == "cosine":
            cells = unit_columns(cells)
        count = cells.shape[1]
        step = max(_PAIRS_AT_ONCE // self._distinct.cells.shape[1], 1)
        for start in range(0, count, step):
            progress("Classifying", start / count)
            block = cells[:, start : start + step]
            for products, length in zip(self._products(block), column_norms(block), strict=True):
                if self.metric == "cosine":
                    nearest, cosines = self._best(products)
                    is_related = cosines > _ROUNDING
                    distances = 1 - cosines[is_related]
                    yield nearest[is_related], np.where(distances > _ROUNDING, distances, 0)
                else:
                    squares = self._squared_lengths - 2 * products + length**2
                    nearest, negated = self._best(-squares)
                    yield nearest, np.sqrt(np.where(-negated > _ROUNDING * length**2, -negated, 0))

    def _best(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The best documents and their scores, given a score for each distinct example."""
        best = top_n(scores, self.neighbors)
        if len(scores) == len(self.docs) or not len(best):
            return best, scores[best]
        copies = np.sort(np.concatenate([self._copies[at] for at in best]))
        scores = scores[self._distinct.original[copies]]
        best = np.argsort(-scores, kind="stable")[: self.neighbors]
        return copies[best], scores[best]

    @cached_property
    def _distinct(self) -> _Distinct:
        return _distinct_columns(self.examples)

    @cached_property
    def _copies(self) -> list[np.ndarray]:
        """For each distinct example, the first documents that are the same."""
        original = self._distinct.original
        groups = np.split(np.argsort(original, kind="stable"), np.bincount(original).cumsum()[:-1])
        return [group[: self.neighbors] for group in groups]

    def _products(self, block: Cells) -> np.ndarray:
        """New documents × distinct examples."""
        examples = self._distinct.cells
        if isinstance(examples, np.ndarray):
            return to_dense(block).T @ examples
        common, common_rows, other_rows = self._by_frequency
        products = to_dense(block[common, :]).T @ common_rows
        products += (sparse.csr_array(block.T) @ other_rows).toarray()
        return products

    @cached_property
    def _by_frequency(self) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
        """The common terms, their rows of the examples as a dense array, and the other rows."""
        rows = sparse.csr_array(self._distinct.cells)
        doc_freq = np.diff(rows.indptr)
        is_common = doc_freq > _DENSE_SHARE * rows.shape[1]
        common = np.flatnonzero(is_common)
        common_rows = rows[common].toarray()
        rows.data[np.repeat(is_common, doc_freq)] = 0
        rows.eliminate_zeros()
        return common, common_rows, rows

    @cached_property
    def _squared_lengths(self) -> np.ndarray:
        return (self._distinct.cells * self._distinct.cells).sum(axis=0)


def _choose_metric(metric: str | None, are_points: bool) -> str:
    """The rule of `kmeans`: documents go by direction, and the rows of a table by distance."""
    return metric or ("euclidean" if are_points else "cosine")


def _nearness(centroids: np.ndarray, reading: str) -> tuple[np.ndarray, np.ndarray]:
    """The weights and biases whose scores rise with the nearness to each centroid."""
    if reading == "unit":
        return unit_columns(centroids), np.zeros(centroids.shape[1])
    # −‖x − c‖² is 2x·c − ‖c‖² − ‖x‖², and the last is the same for every class.
    return 2 * centroids, -np.square(centroids).sum(axis=0)


def _hard_negatives(scores: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Documents × classes, true for the outsiders that score highest for the class."""
    negatives = np.zeros(members.shape, bool)
    for at, inside in enumerate(members.T):
        outsiders = np.where(inside, -np.inf, scores[:, at])
        negatives[top_n(outsiders, max(inside.sum(), _FEWEST_NEGATIVES)), at] = True
    return negatives


def _fit_sharpness(rule: LinearRule, training: TrainingSet, progress: Progress) -> LinearRule:
    """``rule`` at the sharpness whose probabilities have the least squared error."""
    labelling = training.labelling
    sample = np.random.default_rng(0).permutation(len(training.docs))[:_DOCUMENTS_TO_CALIBRATE]
    scores = rule.scores(training.cells[:, sample], progress)
    # As in Platt's scaling, a few documents that all fit do not make a class certain.
    smoothing = 1 / (labelling.sizes.mean() + 2)
    other_classes = max(len(labelling.classes) - 1, 1)
    targets = np.where(labelling.members[sample], 1 - smoothing, smoothing / other_classes)
    centred = scores if labelling.multi_label else scores - scores.mean(axis=1)[:, None]
    spread = centred.std() or 1

    def squared_error(candidate: LinearRule) -> float:
        probabilities = candidate.probabilities(scores, labelling.multi_label)
        return float(np.square(probabilities - targets).sum())

    sharpnesses = np.geomspace(0.1, 30, 20) / spread
    return min((replace(rule, sharpness=float(each)) for each in sharpnesses), key=squared_error)


class _Distinct(NamedTuple):
    cells: Cells
    original: np.ndarray
    """For each of all the columns, its place in ``cells``."""


def _distinct_columns(cells: Cells) -> _Distinct:
    """Each column once. Comparing every copy with every other would take quadratic time."""
    original = column_groups(cells)
    firsts = np.unique(original, return_index=True)[1]
    if len(firsts) < len(original):
        cells = cells[:, firsts]
    return _Distinct(cells, original)


def _check_points(points: Any) -> pd.DataFrame:
    try:
        table = pd.DataFrame(points).astype(float)
    except (TypeError, ValueError):
        table = pd.DataFrame()
    if table.shape[1] != 2 or table.empty or not np.isfinite(table.to_numpy()).all():
        raise LsaError(
            Setting("points"),
            " has a row of two numbers for each item, such as space.doc_coordinates(dims=(0, 1)).",
        )
    return table


def _grid_lines(points: np.ndarray, has_origin: bool) -> np.ndarray:
    """The x and y of a square grid: evenly spaced over the points, and ever wider beyond."""
    if has_origin:
        points = np.vstack([points, (0, 0)])
    low, high = points.min(axis=0), points.max(axis=0)
    even, gap = np.linspace(-0.55, 0.55, _EVEN_LINES, retstep=True)
    outer = even[-1] + gap * np.cumsum(_OUTER_GAPS)
    lines = np.concatenate([-outer[::-1], even, outer])
    return (low + high)[:, None] / 2 + ((high - low).max() or 1) * lines


def _grid_scores(
    rule: DecisionRule, x: np.ndarray, y: np.ndarray, training: TrainingSet, progress: Progress
) -> np.ndarray:
    """Score a coarse grid, and the fine one only near a boundary or a point of another class."""
    from scipy import ndimage

    places = np.array(np.meshgrid(x, y))
    coarse = places[:, _COARSE // 2 :: _COARSE, _COARSE // 2 :: _COARSE]
    scores = rule.scores(coarse.reshape(2, -1), progress).reshape(*coarse.shape[1:], -1)
    winners = scores.argmax(axis=2)
    # A point of another class may have a region of its own, too small for the coarse grid.
    columns = np.searchsorted(x, training.cells[0]) // _COARSE
    rows = np.searchsorted(y, training.cells[1]) // _COARSE
    is_stray = winners[rows, columns] != training.labelling.members.argmax(axis=1)
    winners[rows[is_stray], columns[is_stray]] = -1
    is_boundary = ndimage.maximum_filter(winners, 3) != ndimage.minimum_filter(winners, 3)
    is_mixed = is_boundary | (winners < 0)
    scores, is_mixed = (each.repeat(_COARSE, 0).repeat(_COARSE, 1) for each in (scores, is_mixed))
    if is_mixed.any():
        scores[is_mixed] = rule.scores(places[:, is_mixed], progress)
    return scores
