"""Chooses the score above which each class of multi-label data is given."""

from typing import NamedTuple

import numpy as np

# With fewer documents than this, a class's own best threshold is mostly luck.
_ENOUGH_MEMBERS = 10
_ROUNDS = 3


class _Candidates(NamedTuple):
    """The thresholds that some classes could share, with how many labels each gives, and right."""

    classes: np.ndarray
    thresholds: np.ndarray
    given: np.ndarray
    right: np.ndarray


def can_tune(members: np.ndarray) -> bool:
    """Whether there are enough documents, in and out of the classes, to go by."""
    return bool(min(members.any(axis=1).sum(), (~members).any(axis=1).sum()) >= _ENOUGH_MEMBERS)


def best_thresholds(scores: np.ndarray, members: np.ndarray, default: float) -> np.ndarray:
    """The thresholds that raise micro F₁ + macro F₁ most on these held-out ``scores``.

    A class's own F₁ is not enough: a class that is hard to learn does best by taking nearly every
    document. Rare classes share one threshold. A score is -inf where its fold lacked the class.
    """
    sizes = members.sum(axis=0)
    is_rare = sizes < _ENOUGH_MEMBERS
    groups = [*np.flatnonzero(~is_rare)[:, None], np.flatnonzero(is_rare)]
    choices = [
        candidates for classes in groups if (candidates := _candidates(scores, members, classes))
    ]
    thresholds, micro = np.full(len(sizes), default, float), 0.5
    for _ in range(_ROUNDS):
        given = right = 0
        for candidates in choices:
            f = 2 * candidates.right / (candidates.given + sizes[candidates.classes].sum())
            micro_gain = (2 * candidates.right - micro * candidates.given) / (2 * sizes.sum())
            best = (f * len(candidates.classes) / len(sizes) + micro_gain).argmax()
            thresholds[candidates.classes] = candidates.thresholds[best]
            given, right = given + candidates.given[best], right + candidates.right[best]
        micro = 2 * right / (given + sizes.sum())
    return thresholds


def _candidates(scores: np.ndarray, members: np.ndarray, classes: np.ndarray) -> _Candidates | None:
    known = np.isfinite(scores[:, classes])
    own, truth = scores[:, classes][known], members[:, classes][known]
    if truth.sum() < _ENOUGH_MEMBERS or truth.all():
        return None
    order = np.argsort(-own, kind="stable")
    falling = own[order]
    last = np.flatnonzero(falling[:-1] > falling[1:])
    if not len(last):
        return None
    thresholds = np.append(falling[0], (falling[last] + falling[last + 1]) / 2)
    right = np.append(0, truth[order].cumsum()[last])
    return _Candidates(classes, thresholds, np.append(0, last + 1), right)
