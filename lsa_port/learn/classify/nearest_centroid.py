"""Rocchio's classifier: the nearest class centroid."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from lsa_port.errors import LsaError, Setting
from lsa_port.learn.checks import require_choice, require_positive
from lsa_port.learn.classify.classifier import Classifier
from lsa_port.learn.classify.fitting import TrainingSet, fit_classifier
from lsa_port.learn.classify.linear_rule import LinearRule, read_as
from lsa_port.learn.classify.thresholds import best_thresholds
from lsa_port.linalg import top_n, unit_columns
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace

METRICS = ("cosine", "euclidean")
_DOCUMENTS_TO_CALIBRATE = 1000
_FEWEST_NEGATIVES = 50


def rocchio(
    x: MatrixLike | LSASpace,
    labels: Any,
    metric: str = "cosine",
    contrast: float = 0.0,
    *,
    progress: Progress = silent,
) -> Classifier:
    """Fit a classifier that gives each document the class whose centroid is nearest.

    A class of multi-label data competes with the centroid of all its outsiders, or with its hard
    negatives under a ``contrast``. Either way, the line between yes and no is drawn where it suits
    the training documents.

    Parameters
    ----------
    x
        A weighted matrix, terms × documents, or a space.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    metric
        "cosine" or "euclidean".
    contrast
        A share such as 0.5 of the nearness to the class's hard negatives, which is taken off. They
        are the outsiders closest to its centroid: as many as it has members, and at least 50.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        Its probabilities are a softmax of the scores, as sharp as suits the training documents.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat", "tree wood"], labels=["sea", "sea", "land"])
    >>> lp.rocchio(lp.weight(lp.textmatrix(corpus)), corpus).predict("a boat").tolist()
    ['sea']
    """
    return fit_classifier(Rocchio(metric, contrast), x, labels, progress)


@dataclass(frozen=True)
class Rocchio:
    name: ClassVar[str] = "rocchio"
    metric: str = "cosine"
    contrast: float = 0.0

    def __post_init__(self) -> None:
        require_choice("metric", self.metric, METRICS)
        if self.contrast != 0:
            require_positive("contrast", self.contrast, most=1)
            if self.metric != "cosine":
                raise LsaError(
                    Setting("contrast"), " needs the cosine. Leave it at 0 for Euclidean distance."
                )

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
        reading = "unit" if self.metric == "cosine" else "plain"
        cells, labelling = read_as(training.cells, reading), training.labelling
        sums, sizes, total = labelling.sums(cells).toarray(), labelling.sizes, cells.shape[1]
        used = 1.0 if training.own_terms is None else training.own_terms
        weights, bias = self._nearness(sums * used / sizes)
        if self.contrast:
            negatives = _hard_negatives(cells.T @ weights, labelling.members)
            others = replace(labelling, members=negatives)
            rest, rest_sizes = others.sums(cells).toarray(), others.sizes
        else:
            rest, rest_sizes = cells.sum(axis=1)[:, None] - sums, total - sizes
        if share := self.contrast or float(labelling.multi_label):
            centroids = rest * used * (rest_sizes > 0) / np.maximum(rest_sizes, 1)
            against, rest_bias = self._nearness(centroids)
            weights, bias = weights - share * against, bias - share * rest_bias
        if labelling.multi_label:
            bias = bias - best_thresholds(cells.T @ weights + bias, labelling.members, 0.0)
        rule = LinearRule(np.ascontiguousarray(weights), bias, reading)
        return _calibrate(rule, training, progress)

    def _nearness(self, centroids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.metric == "cosine":
            return unit_columns(centroids), np.zeros(centroids.shape[1])
        # −‖x − c‖² is 2x·c − ‖c‖² − ‖x‖², and the last is the same for every class.
        return 2 * centroids, -np.square(centroids).sum(axis=0)


def _hard_negatives(scores: np.ndarray, members: np.ndarray) -> np.ndarray:
    negatives = np.zeros(members.shape, bool)
    for at, inside in enumerate(members.T):
        outsiders = np.where(inside, -np.inf, scores[:, at])
        negatives[top_n(outsiders, max(inside.sum(), _FEWEST_NEGATIVES)), at] = True
    return negatives


def _calibrate(rule: LinearRule, training: TrainingSet, progress: Progress) -> LinearRule:
    """``rule`` at the sharpness whose probabilities have the least squared error."""
    labelling, total = training.labelling, training.cells.shape[1]
    sample = np.random.default_rng(0).permutation(total)[:_DOCUMENTS_TO_CALIBRATE]
    scores, members = rule.scores(training.cells[:, sample], progress), labelling.members[sample]
    # As in Platt's scaling, a few documents that all fit do not make a class certain.
    smoothing = 1 / (labelling.sizes.mean() + 2)
    targets = np.where(members, 1 - smoothing, smoothing / max(len(labelling.classes) - 1, 1))
    spread = (scores if labelling.multi_label else scores - scores.mean(axis=1)[:, None]).std()
    rules = [replace(rule, sharpness=float(s / (spread or 1))) for s in np.geomspace(0.1, 30, 20)]
    return min(
        rules,
        key=lambda r: np.square(r.probabilities(scores, labelling.multi_label) - targets).sum(),
    )
