"""The method "wording": balanced support vector machines on terms, their pairs and letters."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from lsa_port.learn.checks import require_positive
from lsa_port.learn.classify.fitting import TrainingSet
from lsa_port.learn.classify.hinge import fit_squared_hinge
from lsa_port.learn.classify.linear_rule import LinearRule, read_as
from lsa_port.matrix.cells import with_data
from lsa_port.progress import Progress


@dataclass(frozen=True)
class WordingSvm:
    """It learns from the features of a `Wording`, or from coordinates in a space."""

    name: ClassVar[str] = "wording"
    c: float = 0.5

    def __post_init__(self) -> None:
        require_positive("c", self.c, most=1000)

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
