"""Class scores that are a weighted sum of features: Naive Bayes, Rocchio and the SVMs."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.learn.classify.rule import Case, DecisionRule
from lsa_port.linalg import sparse_product, unit_columns
from lsa_port.matrix.cells import Cells, column_norms, mapped, stored
from lsa_port.progress import Progress

READINGS = ("plain", "counts", "presence", "unit")
LINKS = ("logistic", "margin")


def read_as(cells: Cells, reading: str) -> Cells:
    """The cells as they are, as counts, as 1 for a term's presence, or at unit length."""
    if reading in ("counts", "presence") and (least := stored(cells).min(initial=0)) < 0:
        raise LsaError(
            f"Naive Bayes needs counts, which cannot be negative, but a cell is {least:g}. "
            "Pass the counts, or use rocchio, knn or svm."
        )
    if reading == "presence":
        return mapped(cells, np.sign)
    return unit_columns(cells) if reading == "unit" else cells


@dataclass(frozen=True, eq=False)
class LinearRule(DecisionRule):
    """``scores = read_as(x, reading) · weights + bias``, with weights of features × classes.

    The "logistic" ``link`` takes ``sharpness × scores`` as log probabilities. The "margin" link
    takes a score as ``2p − 1``, which is what the squared hinge loss estimates.
    """

    weights: np.ndarray
    bias: np.ndarray
    reading: str
    link: str = "logistic"
    sharpness: float = 1.0

    threshold: ClassVar[float] = 0.0

    def scores(self, cells: Cells, progress: Progress) -> np.ndarray:
        rows = read_as(cells, self.reading).T
        if isinstance(rows, np.ndarray):
            return rows @ self.weights + self.bias
        return sparse_product(rows, self.weights) + self.bias

    def probabilities(self, scores: np.ndarray, multi_label: bool) -> np.ndarray:
        if self.link == "margin":
            # The tails are bent, not cut, so that the order of the classes is kept.
            inner = np.clip(scores, -0.98, 0.98)
            beyond = scores - inner
            probabilities = (1 + inner + 0.02 * beyond / (0.02 + np.abs(beyond))) / 2
        elif multi_label:
            probabilities = np.exp(-np.logaddexp(0, -self.sharpness * scores))
        else:
            probabilities = np.exp(self.sharpness * (scores - scores.max(axis=1, keepdims=True)))
        return (
            probabilities
            if multi_label
            else probabilities / probabilities.sum(axis=1, keepdims=True)
        )

    def lead(self, label: int, rival: int | None) -> np.ndarray:
        """What each feature adds to a class's score, over that of its rival."""
        return self.weights[:, label] - (0 if rival is None else self.weights[:, rival])

    def reasons(self, case: Case) -> pd.DataFrame:
        """Each term's part of the lead over the rival. In a space too, a score is such a sum."""
        lead, rows = self.lead(case.label, case.rival), np.flatnonzero(case.terms)
        values = np.sign(case.terms[rows]) if self.reading == "presence" else case.terms[rows]
        if self.reading == "unit":
            values = values / (column_norms(case.features)[0] or np.inf)
        basis = case.model.basis
        parts = values * (lead[rows] if basis is None else basis[rows] @ lead)
        return pd.DataFrame({"contribution": parts}, case.model.terms[rows].rename("term"))
