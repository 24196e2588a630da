"""Training documents in the form that scikit-learn's learners take."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from lsa_port.learn.classify.fitting import TrainingSet
from lsa_port.matrix.cells import Cells
from lsa_port.progress import Progress


def as_samples(cells: Cells) -> Any:
    """Documents × features, in a form that scikit-learn takes."""
    if isinstance(cells, np.ndarray):
        return np.ascontiguousarray(cells.T)
    positions = (each.astype(np.int32) for each in (cells.indices, cells.indptr))
    return sparse.csr_array((cells.data.copy(), *positions), shape=cells.shape[::-1])


def one_vs_rest(
    samples: Any, training: TrainingSet, progress: Progress
) -> Iterator[tuple[np.ndarray, Any, np.ndarray]]:
    """For each class in turn: its features, the samples over those, and who is in it."""
    members, own = training.labelling.members, training.own_terms
    for at in range(members.shape[1]):
        progress("Training", at / members.shape[1])
        features = np.arange(samples.shape[1]) if own is None else np.flatnonzero(own[:, at])
        yield features, samples if own is None else samples[:, features], members[:, at]
