"""What a classifier decides at each place of a plane."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.errors import LsaError, Setting
from lsa_port.html_views import html_view
from lsa_port.learn.checks import require_choice
from lsa_port.learn.classify.fitting import TrainingSet
from lsa_port.learn.classify.nearest_centroid import Rocchio
from lsa_port.learn.classify.nearest_neighbors import Knn
from lsa_port.learn.classify.rule import DecisionRule
from lsa_port.learn.labelling import Labelling
from lsa_port.linalg import unit_rows
from lsa_port.memory import require_floats
from lsa_port.progress import Progress, silent

_EVEN_LINES = 190
_COARSE = 4
_INNER = slice(_COARSE // 2, -_COARSE // 2)
# Beyond the points the lines spread out, so that a wide figure is filled at little cost.
_OUTER_GAPS = 1.2 ** np.arange(1, 26)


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


def decision_regions(
    points: pd.DataFrame | ArrayLike,
    labels: Any,
    method: str = "rocchio",
    *,
    metric: str = "euclidean",
    neighbors: int = 1,
    votes: str = "majority",
    progress: Progress = silent,
) -> DecisionRegions:
    """Train `rocchio` or `knn` on points in two dimensions, and classify the plane around them.

    Parameters
    ----------
    points
        A row for each item, with two columns, such as ``space.doc_coordinates(dims=(1, 2))``.
    labels
        A class for each row, or ``None`` to leave it out of the training.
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
    require_choice("method", method, ("rocchio", "knn"))
    learner = Rocchio(metric) if method == "rocchio" else Knn(neighbors, votes, metric)
    table = _checked_points(points)
    labelling = Labelling.of(labels, table.index)
    if labelling.multi_label:
        raise LsaError("Regions need one class for each item, and some of these have several.")
    rows, classes = table.to_numpy()[labelling.positions], labelling.classes
    x, y = _grid(table.to_numpy(), has_origin=metric == "cosine")
    require_floats(
        3 * len(x) * len(y) * len(classes), f"Mapping {len(classes):,} classes", "Use fewer."
    )
    # Distances come from dot products, which lose their digits far from 0.
    origin = rows.mean(axis=0) * (metric == "euclidean")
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


def _grid_scores(
    rule: DecisionRule, x: np.ndarray, y: np.ndarray, training: TrainingSet, progress: Progress
) -> np.ndarray:
    """Score a coarse grid, and the fine one only near a boundary or a point of another class."""
    from scipy import ndimage

    places = np.array(np.meshgrid(x, y))
    coarse = places[:, _COARSE // 2 :: _COARSE, _COARSE // 2 :: _COARSE]
    scores = rule.scores(coarse.reshape(2, -1), progress).reshape(*coarse.shape[1:], -1)
    winners = scores.argmax(axis=2)
    cells = tuple(
        np.searchsorted(lines, at) // _COARSE
        for lines, at in zip((y, x), training.cells[::-1], strict=True)
    )
    is_stray = winners[cells] != training.labelling.members.argmax(axis=1)
    winners[cells[0][is_stray], cells[1][is_stray]] = -1
    is_mixed = (ndimage.maximum_filter(winners, 3) != ndimage.minimum_filter(winners, 3)) | (
        winners < 0
    )
    scores, is_mixed = (each.repeat(_COARSE, 0).repeat(_COARSE, 1) for each in (scores, is_mixed))
    if is_mixed.any():
        scores[is_mixed] = rule.scores(places[:, is_mixed], progress)
    return scores


def _checked_points(points: Any) -> pd.DataFrame:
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


def _grid(points: np.ndarray, has_origin: bool) -> np.ndarray:
    points = np.vstack([points, (0, 0)]) if has_origin else points
    low, high = points.min(axis=0), points.max(axis=0)
    even, gap = np.linspace(-0.55, 0.55, _EVEN_LINES, retstep=True)
    outer = even[-1] + gap * np.cumsum(_OUTER_GAPS)
    lines = np.concatenate([-outer[::-1], even, outer])
    return (low + high)[:, None] / 2 + ((high - low).max() or 1) * lines
