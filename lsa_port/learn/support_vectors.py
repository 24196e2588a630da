"""The method "wording": balanced support vector machines on terms, their pairs and letters."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from lsa_port.core.checks import check_positive
from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.classifier import (
    Classifier,
    LinearRule,
    TrainingSet,
    as_samples,
    fit_classifier,
    one_vs_rest,
    read_as,
)
from lsa_port.linalg.threads import blas_threads
from lsa_port.matrix.cells import with_data
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.space.lsa_space import LSASpace

# GATHERED from learn.classify.support_vectors: The linear support vector machine, trained by
# scikit-learn.


def svm(
    x: MatrixLike | LSASpace,
    labels: Any,
    c: float = 1.0,
    balanced: bool = False,
    *,
    progress: Progress = silent,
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
    name: ClassVar[str] = "svm"
    c: float = 1.0
    balanced: bool = False

    def __post_init__(self) -> None:
        check_positive("c", self.c, most=1e6)
        if self.balanced not in (True, False):
            raise LsaError(Setting("balanced"), f" is True or False, not {self.balanced!r}.")

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
        from sklearn.svm import LinearSVC

        reading = "unit" if training.in_space else "plain"
        samples, labelling = as_samples(read_as(training.cells, reading)), training.labelling
        count = len(labelling.classes)
        weights, bias = np.zeros((samples.shape[1], count)), np.ones(count)
        balance = "balanced" if self.balanced else None
        for at, (features, own, members) in enumerate(one_vs_rest(samples, training, progress)):
            if at == 1 and count == 2 and not labelling.multi_label:
                weights[:, 1], bias[1] = -weights[:, 0], -bias[0]
            elif not members.all():
                machine = LinearSVC(C=self.c, class_weight=balance, max_iter=5000, random_state=0)
                machine.fit(own, members)
                weights[features, at], bias[at] = machine.coef_[0], machine.intercept_[0]
        return LinearRule(weights, bias, reading, link="margin")


# GATHERED from learn.classify.hinge: Fits the linear support vector machines of all classes at
# once.
#
# It minimises what scikit-learn's ``LinearSVC`` does, by descent in the dual over blocks of
# documents. One pass over the features then serves every class, and it can stop between blocks.


_DOCUMENTS_IN_BLOCK = 128
_STEPS_IN_BLOCK = 12
_MOST_PASSES = 50
# The work ends when a pass moves the dual variables by less than this share of their length.
_TOLERANCE = 0.03
# Beside documents of length 1, a larger constant feature would slow the descent.
_INTERCEPT_SCALE = 0.3


class _Block:
    """Some documents, over the features that they have, with their dual variables."""

    def __init__(self, samples: sparse.csr_array, members: np.ndarray, costs: np.ndarray) -> None:
        is_used = np.zeros(samples.shape[1], bool)
        is_used[samples.indices] = True
        self.features = np.flatnonzero(is_used)
        places = np.empty(len(is_used), np.int32)
        places[self.features] = np.arange(len(self.features))
        content = samples.data, places[samples.indices], samples.indptr.astype(np.int32)
        self.samples = sparse.csr_array(content, shape=(len(members), len(self.features)))
        self.kernel = (self.samples @ self.samples.T).toarray() + _INTERCEPT_SCALE**2
        self.signs = np.where(members, 1, -1).astype(np.float32)
        self.ridge = (0.5 / costs).astype(np.float32)
        # A row's sum bounds the curvature, so no step overshoots.
        self.step = 1 / (np.abs(self.kernel).sum(axis=1, keepdims=True) + self.ridge)
        self.dual = np.zeros_like(self.signs)

    def improve(self, weights: np.ndarray, bias: np.ndarray) -> float:
        """Take accelerated projected steps, update the model in place, and give the change²."""
        own = weights.take(self.features, axis=0)
        target = self.signs - self.samples @ own - bias + self.kernel @ self.dual
        dual = ahead = self.dual
        for step in range(_STEPS_IN_BLOCK):
            moved = ahead + self.step * (target - self.kernel @ ahead - self.ridge * ahead)
            moved *= moved * self.signs > 0
            dual, ahead = moved, moved + step / (step + 3) * (moved - dual)
        change, self.dual = dual - self.dual, dual
        own += self.samples.T @ change
        weights[self.features] = own
        bias += _INTERCEPT_SCALE**2 * change.sum(axis=0)
        return float(np.square(change).sum())


# The products of a block are so small that threads would only wait for each other.
@blas_threads(1)
def fit_squared_hinge(
    samples: sparse.csr_array, members: np.ndarray, costs: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Features × classes weights, and the biases. ``costs`` are C for each document and class."""
    random, count = np.random.default_rng(0), len(members)
    blocks = []
    for rows in np.array_split(random.permutation(count), -(-count // _DOCUMENTS_IN_BLOCK)):
        progress("Training", 0.0)
        blocks.append(_Block(samples[rows, :], members[rows], costs[rows]))
    weights = np.zeros((samples.shape[1], members.shape[1]), np.float32)
    bias = np.zeros(members.shape[1], np.float32)
    for done in range(_MOST_PASSES):
        change = 0.0
        for at in random.permutation(len(blocks)):
            progress("Training", 1 - 0.7**done)
            change += blocks[at].improve(weights, bias)
        if change <= _TOLERANCE**2 * sum(np.square(block.dual).sum() for block in blocks):
            break
    return weights, bias


# GATHERED from learn.classify.wording: The method "wording": balanced support vector machines on
# terms, their pairs and letters.


@dataclass(frozen=True)
class WordingSvm:
    """It learns from the features of a `Wording`, or from coordinates in a space."""

    name: ClassVar[str] = "wording"
    c: float = 0.5

    def __post_init__(self) -> None:
        check_positive("c", self.c, most=1000)

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
        reading, labelling = "unit" if training.in_space else "plain", training.labelling
        samples = sparse.csr_array(read_as(training.cells, reading).T, dtype=np.float32)
        scale = np.ones(samples.shape[1], np.float32)
        if not training.in_space:
            scale = _feature_scale(samples, labelling.members)
            samples = with_data(samples.T, samples.data * scale[samples.indices]).T
        costs = self.c * _costs(labelling.members)
        weights, bias = fit_squared_hinge(samples, labelling.members, costs, progress)
        weights *= scale[:, None]
        return LinearRule(weights, bias, reading, link="margin")


def _costs(members: np.ndarray) -> np.ndarray:
    """What a mistake on each document costs the machine of each class.

    Each class costs as much in all, and a document in several goes by its rarest. A machine's own
    documents are still outnumbered by the other classes, and half of that is made up, by the root.
    """
    sizes = members.sum(axis=0)
    by_class = sizes.mean() / sizes
    costs = np.where(members.any(axis=1), (members * by_class).max(axis=1), by_class.min())
    return costs[:, None] * np.where(members, np.sqrt(max(len(sizes) - 1, 1)), 1)


def _feature_scale(samples: sparse.csr_array, members: np.ndarray) -> np.ndarray:
    """Gently favours the features that mark a class, and keeps the documents' mean length at 1.

    A feature goes by its highest log ratio of presence inside and outside a class, as if two
    more documents, of no class in particular, had it.
    """
    inside = with_data(samples.T, np.ones_like(samples.data)) @ members.astype(np.float32)
    docs = np.bincount(samples.indices, minlength=samples.shape[1])
    best = np.ones(len(docs))
    for own, share in zip(inside.T, members.mean(axis=0), strict=True):
        if share < 1:
            np.maximum(best, (own / share + 2) / ((docs - own) / (1 - share) + 2), out=best)
    scale = ((0.5 + np.log(best)) ** 0.25).astype(np.float32)
    squares = np.square(samples.data * scale[samples.indices]).sum(dtype=np.float64)
    return scale / np.float32(np.sqrt(squares / len(members)))
