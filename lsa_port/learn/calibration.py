"""What held-out scores are used to fit: calibrated probabilities, and multi-label thresholds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lsa_port.matrix.cells import read_only

# The three numbers of a calibration need no more scores than this.
_MOST_SCORES = 200_000
# With fewer documents than this, a class's own best threshold is mostly luck.
_ENOUGH_MEMBERS = 10
_THRESHOLD_ROUNDS = 3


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
        return np.exp(self.log_probabilities(_leads(scores, self.centres)))

    def log_probabilities(self, leads: np.ndarray) -> np.ndarray:
        """Documents × classes, from each score's lead."""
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
    step = 1 + len(rows) * scores.shape[1] // _MOST_SCORES
    rows = rows[::step]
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
        # A bias that all classes share would cancel out where their probabilities sum to 1.
        bias = 0.0 if centres is None else float(x[2])
        return Calibration(slope, scale * unit, bias, centres)

    def loss(x: np.ndarray) -> float:
        logs = calibration(x).log_probabilities(leads)
        if centres is None:
            # What is shown is the probability of the best class, so that is what is judged.
            logs = logs.max(axis=1)
            truth = (members & is_best).sum(axis=1) / is_best.sum(axis=1)
            targets = (1 - doubt) * truth + doubt / 2
        else:
            targets = (1 - doubt) * members + doubt * members.mean()
        against = np.log(np.maximum(-np.expm1(logs), 1e-300))
        log_likelihood = (targets * logs + (1 - targets) * against).sum()
        # A slight penalty keeps the three numbers moderate where the documents are few.
        return float(x @ x / 10 - log_likelihood)

    best = minimize(loss, np.zeros(3), method="L-BFGS-B", bounds=[(-10, 10)] * 3)
    return calibration(best.x)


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
    found = (_candidates(scores, members, classes) for classes in groups)
    choices = [candidates for candidates in found if candidates is not None]
    thresholds = np.full(len(sizes), default, float)
    # What a label adds to micro F₁ depends on micro F₁ itself, so it is guessed and then refined.
    micro = 0.5
    for _ in range(_THRESHOLD_ROUNDS):
        given = right = 0
        for candidates in choices:
            f = 2 * candidates.right / (candidates.given + sizes[candidates.classes].sum())
            micro_gain = (2 * candidates.right - micro * candidates.given) / (2 * sizes.sum())
            best = (f * len(candidates.classes) / len(sizes) + micro_gain).argmax()
            thresholds[candidates.classes] = candidates.thresholds[best]
            given += candidates.given[best]
            right += candidates.right[best]
        micro = 2 * right / (given + sizes.sum())
    return thresholds


def _leads(scores: np.ndarray, centres: np.ndarray | None) -> np.ndarray:
    return scores - (scores.max(axis=1, keepdims=True) if centres is None else centres)


class _Candidates(NamedTuple):
    """The thresholds that some classes could share, with how many labels each gives, and right."""

    classes: np.ndarray
    thresholds: np.ndarray
    given: np.ndarray
    right: np.ndarray


def _candidates(scores: np.ndarray, members: np.ndarray, classes: np.ndarray) -> _Candidates | None:
    """A threshold between each two scores of these classes, or ``None`` if too few are members."""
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
