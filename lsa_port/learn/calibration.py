"""Chooses the score above which each class of multi-label data is given."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsa_port.matrix.cells import read_only

# GATHERED from learn.classify.calibration: Turns scores into probabilities that are right as
# often as they claim.


# Three numbers need no more scores than this.
_MOST_SCORES = 200_000


@dataclass(frozen=True, eq=False)
class Calibration:
    """A class's log odds are ``slope × asinh(lead / scale) + bias``, which keeps their order.

    The lead is that over the best class or, for multi-label data, over the class's entry in
    ``centres``. Past ``scale`` it counts by its logarithm, which tames the leads that Naive Bayes
    gives to long texts.
    """

    slope: float
    scale: float
    bias: float = 0.0
    centres: np.ndarray | None = None

    def __post_init__(self) -> None:
        if self.centres is not None:
            read_only(self.centres)

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Documents × classes."""
        return np.exp(self._log_probabilities(_leads(scores, self.centres)))

    def _log_probabilities(self, leads: np.ndarray) -> np.ndarray:
        odds = self.slope * np.arcsinh(leads / self.scale) + self.bias
        if self.centres is not None:
            return -np.logaddexp(0, -odds)
        return odds - np.log(np.exp(odds).sum(axis=1, keepdims=True))


def fit_calibration(
    scores: np.ndarray, members: np.ndarray, centres: np.ndarray | None
) -> Calibration:
    """The calibration under which these held-out documents' classes are likeliest.

    A score is -inf where the model lacked the class, and a row of them plays no part.
    """
    from scipy.optimize import minimize

    rows = np.flatnonzero(np.isfinite(scores).any(axis=1))
    rows = rows[:: 1 + len(rows) * scores.shape[1] // _MOST_SCORES]
    if not len(rows):
        return Calibration(0.5, 1.0, 0.0, centres)
    leads, members = _leads(scores[rows], centres), members[rows]
    is_known = np.isfinite(leads)
    leads = np.where(is_known, leads, leads[is_known].min())
    unit = float(np.abs(leads).mean()) or 1.0
    # As in Laplace's rule, n documents that are all right do not prove that the next one is.
    doubt = 2 / (len(rows) + 2)
    is_best = leads == leads.max(axis=1, keepdims=True)

    def calibration(x: np.ndarray) -> Calibration:
        slope, scale = np.exp(x[:2]).tolist()
        return Calibration(slope, scale * unit, float(x[2]) * (centres is not None), centres)

    def loss(x: np.ndarray) -> float:
        logs = calibration(x)._log_probabilities(leads)
        if centres is None:
            # What is shown is the probability of the best class, so that is what is judged.
            logs, truth = logs.max(axis=1), (members & is_best).sum(axis=1) / is_best.sum(axis=1)
            targets = (1 - doubt) * truth + doubt / 2
        else:
            targets = (1 - doubt) * members + doubt * members.mean()
        against = np.log(np.maximum(-np.expm1(logs), 1e-300))
        return float(x @ x / 10 - (targets * logs + (1 - targets) * against).sum())

    return calibration(minimize(loss, np.zeros(3), method="L-BFGS-B", bounds=[(-10, 10)] * 3).x)


def _leads(scores: np.ndarray, centres: np.ndarray | None) -> np.ndarray:
    return scores - (scores.max(axis=1, keepdims=True) if centres is None else centres)


# GATHERED from learn.classify.thresholds: Chooses the score above which each class of multi-label
# data is given.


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
