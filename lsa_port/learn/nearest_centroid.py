"""Rocchio's classifier: the nearest class centroid."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from lsa_port.learn.classifier import Classifier, Training, fitted
from lsa_port.learn.linear_rule import LinearRule, read_as
from lsa_port.learn.settings import require_choice
from lsa_port.linalg import unit_columns
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace

METRICS = ("cosine", "euclidean")
_DOCUMENTS_TO_CALIBRATE = 1000


def rocchio(
    x: MatrixLike | LSASpace, labels: Any, metric: str = "cosine", *, progress: Progress = silent
) -> Classifier:
    """Give each document the class whose centroid is nearest, by "cosine" or "euclidean" distance.

    For multi-label data, a class's centroid competes with that of all other documents.
    Probabilities are a softmax of the scores, as sharp as suits the training documents.
    """
    return fitted(Rocchio(metric), x, labels, progress)


@dataclass(frozen=True)
class Rocchio:
    name: ClassVar[str] = "rocchio"
    metric: str = "cosine"

    def __post_init__(self) -> None:
        require_choice("metric", self.metric, METRICS)

    def learn(self, training: Training, progress: Progress) -> LinearRule:
        reading = "unit" if self.metric == "cosine" else "plain"
        cells, labelling = read_as(training.cells, reading), training.labelling
        sums, sizes, total = labelling.sums(cells).toarray(), labelling.sizes, cells.shape[1]
        used = 1.0 if training.own_terms is None else training.own_terms
        weights, bias = self._nearness(sums * used / sizes)
        if labelling.multi_label:
            rest = (cells.sum(axis=1)[:, None] - sums) * used * (sizes < total)
            against, rest_bias = self._nearness(rest / np.maximum(total - sizes, 1))
            weights, bias = weights - against, bias - rest_bias
        rule = LinearRule(np.ascontiguousarray(weights), bias, reading)
        return _calibrated(rule, training, progress)

    def _nearness(self, centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.metric == "cosine":
            return unit_columns(centroids), np.zeros(centroids.shape[1])
        # −‖x − c‖² is 2x·c − ‖c‖² − ‖x‖², and the last is the same for every class.
        return 2 * centroids, -np.square(centroids).sum(axis=0)


def _calibrated(rule: LinearRule, training: Training, progress: Progress) -> LinearRule:
    """``rule`` at the sharpness whose probabilities have the least squared error."""
    labelling, total = training.labelling, training.cells.shape[1]
    sample = np.random.default_rng(0).permutation(total)[:_DOCUMENTS_TO_CALIBRATE]
    scores, members = rule.scores(training.cells[:, sample], progress), labelling.members[sample]
    # As in Platt's scaling, a few documents that all fit do not make a class certain.
    doubt = 1 / (labelling.sizes.mean() + 2)
    targets = np.where(members, 1 - doubt, doubt / max(len(labelling.classes) - 1, 1))
    spread = (scores if labelling.multi_label else scores - scores.mean(axis=1)[:, None]).std()
    rules = [replace(rule, sharpness=float(s / (spread or 1))) for s in np.geomspace(0.1, 30, 20)]
    return min(
        rules,
        key=lambda r: np.square(r.probabilities(scores, labelling.multi_label) - targets).sum(),
    )
