"""Linear support vector machines, trained by scikit-learn's ``LinearSVC``.

"svm" is the plain one. "wording", a study's default, balances the classes and scales the features.
"""

import math
from dataclasses import dataclass
from threading import Lock
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from lsa_port.core.checks import check_positive, check_switch
from lsa_port.core.errors import Setting, warn
from lsa_port.core.progress import Progress
from lsa_port.learn.classifier import (
    Classifier,
    LinearRule,
    TrainingSet,
    as_samples,
    fit_classifier,
    read_as,
    samples_of_class,
)
from lsa_port.learn.labels import Labels
from lsa_port.matrix.cells import with_data
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.space.lsa_space import LSASpace

# scikit-learn's default tolerance takes about twice as long, and predicts no better. The rough one
# saves another fifth, but would cost a model of a few dozen documents 0.03 of macro F₁.
_TOLERANCE = 0.3
_ROUGH_TOLERANCE = 1.0
# From so many documents, "wording" takes the rough tolerance, and several classes at a time.
_MANY_DOCUMENTS = 5000
# For one class, copying the samples takes a third of a fit's time. But a fit cannot be cancelled,
# so it gets only as many classes as take about 2 s.
_CELLS_TIMES_CLASSES = 150_000_000
_MOST_CLASSES_AT_ONCE = 100
# Beside documents of length 1, a larger constant feature would slow the descent.
_INTERCEPT_SCALE = 0.3

# liblinear has one random generator for the whole process. Two fits at once would draw from it in
# turn, and give other weights each time.
_LIBLINEAR_LOCK = Lock()


def svm(
    x: MatrixLike | LSASpace,
    labels: Labels,
    c: float = 1.0,
    balanced: bool = False,
    *,
    progress: Progress | None = None,
) -> Classifier:
    """Fit a linear support vector machine for each class against the rest.

    Parameters
    ----------
    x
        A weighted matrix, terms × documents, or a space, whose coordinates are taken at unit
        length.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    c
        The larger it is, the more closely the training documents are fitted.
    balanced
        Whether a class weighs as much as all the other documents.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        Its scores are margins, and its probabilities are estimated as ``(margin + 1) / 2``.

    Examples
    --------
    >>> corpus = lp.example("reviews")
    >>> model = lp.svm(lp.weight(lp.textmatrix(corpus)), corpus)
    >>> model.predict("The soup was cold and the bread was stale.").tolist()
    ['food']
    """
    return fit_classifier(Svm(c, balanced), x, labels, progress)


@dataclass(frozen=True)
class Svm:
    """The options of `svm`."""

    name: ClassVar[str] = "svm"
    c: float = 1.0
    balanced: bool = False

    def __post_init__(self) -> None:
        check_positive("c", self.c, most=1e6)
        check_switch("balanced", self.balanced)

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
        from sklearn.svm import LinearSVC

        reading = "unit" if training.in_space else "plain"
        samples = as_samples(read_as(training.cells, reading))
        class_weight = "balanced" if self.balanced else None
        machine = LinearSVC(C=self.c, class_weight=class_weight, max_iter=5000, random_state=0)
        weights, bias = _fit_each_class(machine, samples, training, None, np.float64, progress)
        return LinearRule(weights, bias, reading, link="margin")


@dataclass(frozen=True)
class WordingSvm:
    """The method "wording", on the features of a `Wording` or on coordinates in a space."""

    name: ClassVar[str] = "wording"
    c: float = 0.5

    def __post_init__(self) -> None:
        check_positive("c", self.c, most=1000)

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
        from sklearn.svm import LinearSVC

        members = training.labelling.members
        if training.in_space:
            reading = "unit"
            samples = as_samples(read_as(training.cells, reading))
            scale = np.ones(samples.shape[1])
        else:
            reading = "plain"
            samples, scale = _scale_features(sparse.csr_array(training.cells.T), members)
        count = members.shape[1]
        tolerance, at_once = _TOLERANCE, 1
        if len(members) >= _MANY_DOCUMENTS:
            tolerance = _ROUGH_TOLERANCE
            if count > 2 and not training.labelling.multi_label:
                at_once = min(1 + _CELLS_TIMES_CLASSES // samples.size, _MOST_CLASSES_AT_ONCE)
        # Every class counts the same, so its own documents are outnumbered by K − 1 to one.
        # Weighting them by the square root of that makes up for a part of it.
        own_weight = np.sqrt(max(count - 1, 1))
        machine = LinearSVC(
            C=self.c,
            class_weight={0: 1.0} | dict.fromkeys(range(1, at_once + 1), own_weight),
            dual=True,
            tol=tolerance,
            intercept_scaling=_INTERCEPT_SCALE,
            max_iter=1000,
            random_state=0,
        )
        costs = _balanced_costs(members)
        weights, bias = _fit_each_class(
            machine, samples, training, costs, np.float32, progress, at_once
        )
        weights *= scale[:, None]
        return LinearRule(weights, bias, reading, link="margin")


def _fit_each_class(
    machine: Any,
    samples: Any,
    training: TrainingSet,
    costs: np.ndarray | None,
    dtype: type[np.floating],
    progress: Progress,
    at_once: int = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Features × classes weights and the biases, from ``machine`` on each class against the rest.

    liblinear reports no progress, so fitting a few classes ``at_once`` is what lets the work be
    cancelled. It knows them as 1, 2, ..., and the documents of all other classes as 0.
    """
    labelling = training.labelling
    count = len(labelling.classes)
    # A class that every document is in keeps these values, and so is always given.
    weights = np.zeros((samples.shape[1], count), dtype)
    bias = np.ones(count, dtype)
    has_settled = True
    is_binary = count == 2 and not labelling.multi_label
    for some in np.array_split(np.arange(count), math.ceil(count / at_once)):
        progress("Training", int(some[0]) / count)
        members = labelling.members[:, some]
        if is_binary and some[0] == 1:
            weights[:, 1] = -weights[:, 0]
            bias[1] = -bias[0]
        elif not members.all():
            features, own = samples_of_class(samples, training, some[0])
            with _LIBLINEAR_LOCK:
                machine.fit(own, members @ np.arange(1, len(some) + 1), sample_weight=costs)
            weights[np.ix_(features, some)] = machine.coef_[-len(some) :].T
            bias[some] = machine.intercept_[-len(some) :]
            has_settled &= machine.n_iter_ < machine.max_iter
    if not has_settled:
        # scikit-learn warns too, but it advises a limit that users cannot set.
        warn(
            "Training did not settle, so the model may be a little off. Lower ",
            Setting("c"),
            f", which is {machine.C:g}.",
        )
    return weights, bias


def _balanced_costs(members: np.ndarray) -> np.ndarray:
    """What a mistake on each document costs, so that every class costs as much in all.

    A document in several classes goes by its rarest, and one in none by the commonest.
    """
    sizes = members.sum(axis=0)
    by_class = sizes.mean() / sizes
    return np.where(members.any(axis=1), (members * by_class).max(axis=1), by_class.min())


def _scale_features(
    samples: sparse.csr_array, members: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray]:
    """The samples with more weight on the features that mark a class, and each feature's factor.

    A feature goes by its highest log ratio of presence inside and outside a class, smoothed as if
    two more documents had it. The documents' mean squared length stays 1.
    """
    presence = with_data(samples.T, np.ones_like(samples.data))
    class_doc_freq = presence @ members.astype(np.float32)
    doc_freq = np.bincount(samples.indices, minlength=samples.shape[1])
    best_ratio = np.ones(len(doc_freq))
    for inside, share in zip(class_doc_freq.T, members.mean(axis=0), strict=True):
        if share < 1:
            ratio = (inside / share + 2) / ((doc_freq - inside) / (1 - share) + 2)
            np.maximum(best_ratio, ratio, out=best_ratio)
    scale = (0.5 + np.log(best_ratio)) ** 0.25

    # These are the types that liblinear takes, so scikit-learn need not convert them each time.
    values = scale[samples.indices]
    values *= samples.data
    length = np.sqrt(values @ values / len(members))
    values /= length
    indices = samples.indices.astype(np.int32, copy=False)
    scaled = sparse.csr_array((values, indices, samples.indptr.astype(np.int32)), samples.shape)
    return scaled, scale / length
