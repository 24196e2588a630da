"""Chooses the score above which each class of multi-label data is given."""

import numpy as np

# With fewer documents than this, a class's own best threshold is mostly luck.
_ENOUGH_MEMBERS = 10


def best_thresholds(scores: np.ndarray, members: np.ndarray, default: float) -> np.ndarray:
    """For each class, the threshold with the best F₁ on these held-out ``scores``.

    Rare classes share one threshold. A score is -inf where its fold could not learn the class.
    """
    thresholds = np.full(scores.shape[1], default, float)
    is_rare = members.sum(axis=0) < _ENOUGH_MEMBERS
    for classes in (*np.flatnonzero(~is_rare), is_rare):
        own = scores[:, classes]
        known = np.isfinite(own)
        if (truth := members[:, classes][known]).sum() >= _ENOUGH_MEMBERS:
            thresholds[classes] = _best_cut(own[known], truth, default)
    return thresholds


def _best_cut(scores: np.ndarray, truth: np.ndarray, default: float) -> float:
    order = np.argsort(-scores, kind="stable")
    falling = scores[order]
    cuts = np.flatnonzero(falling[:-1] > falling[1:])
    if not len(cuts) or truth.all():
        return default
    f = truth[order].cumsum()[cuts] / (cuts + 1 + truth.sum())
    best = cuts[f.argmax()]
    return float(falling[best] + falling[best + 1]) / 2


def can_tune(members: np.ndarray) -> bool:
    """Whether there are enough documents, in and out of the classes, to go by."""
    return bool(min(members.any(axis=1).sum(), (~members).any(axis=1).sum()) >= _ENOUGH_MEMBERS)
