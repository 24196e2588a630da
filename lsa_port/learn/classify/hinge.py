"""Fits the linear support vector machines of all classes at once.

It minimises what scikit-learn's ``LinearSVC`` does, by descent in the dual over blocks of
documents. One pass over the features then serves every class, and it can stop between blocks.
"""

import numpy as np
from scipy import sparse

from lsa_port.linalg.threads import blas_threads
from lsa_port.progress import Progress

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
