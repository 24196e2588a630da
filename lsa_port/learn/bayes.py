"""Naive Bayes, multinomial and Bernoulli."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from lsa_port.core.checks import check_choice, check_positive
from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.classifier import (
    CalculationStep,
    Case,
    Classifier,
    LinearRule,
    TrainingSet,
    fit_classifier,
    read_as,
)
from lsa_port.learn.labels import Labels
from lsa_port.matrix.text_matrix import MatrixLike

NO_SPACE = (
    "Naive Bayes needs counts, and LSA coordinates can be negative. "
    "Use it on the terms, or use rocchio, knn or svm in the space."
)
ALPHAS = (1.0, 0.3, 0.1, 0.03, 0.01)
"""What ``alpha="auto"`` chooses from. Of equally good ones it takes the first."""
_WHY_SMOOTH = "Without smoothing, one unseen term rules out every class. Try 0.001."
# Beyond so many, the terms that a document lacks share one row of a calculation.
_MOST_ABSENT_LISTED = 20


def naive_bayes(
    counts: MatrixLike,
    labels: Labels,
    model: str = "multinomial",
    alpha: float = 1.0,
    *,
    progress: Progress | None = None,
) -> Classifier:
    """Fit a Naive Bayes classifier.

    Parameters
    ----------
    counts
        Counts, terms × documents.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    model
        "multinomial" counts occurrences. "bernoulli" counts the documents that hold a term, and
        takes a term's absence as evidence too.
    alpha
        The smoothing that is added to every count, above 0.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        Its scores are log probabilities or, for multi-label data, log odds.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat", "tree wood"], labels=["sea", "sea", "land"])
    >>> lp.naive_bayes(lp.textmatrix(corpus), corpus).predict("a wood").tolist()
    ['land']
    """
    check_positive("alpha", alpha, why=_WHY_SMOOTH)
    return fit_classifier(NaiveBayes(model, alpha), counts, labels, progress)


@dataclass(frozen=True)
class NaiveBayes:
    """The options of `naive_bayes`. An `Experiment` replaces an ``alpha`` of "auto"."""

    name: ClassVar[str] = "naive_bayes"
    model: str = "multinomial"
    alpha: Any = 1.0

    def __post_init__(self) -> None:
        check_choice("model", self.model, ("multinomial", "bernoulli"))
        if self.alpha != "auto":
            check_positive("alpha", self.alpha, why=_WHY_SMOOTH)

    def fit(self, training: TrainingSet, progress: Progress) -> BayesRule:
        if training.in_space:
            raise LsaError(NO_SPACE)
        reading = "presence" if self.model == "bernoulli" else "counts"
        cells, labelling = read_as(training.cells, reading), training.labelling
        sums = labelling.sums(cells).toarray()
        sizes, total = labelling.sizes, cells.shape[1]
        used = np.ones((len(sums), 1)) if training.own_terms is None else training.own_terms
        weights, bias = self._log_probabilities(sums, sizes, used)
        if labelling.multi_label:
            # Each class is judged against all the documents that are not in it.
            rest = np.maximum(cells.sum(axis=1)[:, None] - sums, 0)
            against, rest_bias = self._log_probabilities(rest, total - sizes, used)
            weights, bias = weights - against, bias - rest_bias
            priors = _log(sizes) - _log(total - sizes)
        else:
            bias, priors = bias - np.log(total), np.log(sizes / total)
        return BayesRule(
            np.ascontiguousarray(weights),
            bias,
            reading,
            smoothing=float(self.alpha),
            log_priors=priors,
            totals=sums.sum(axis=0) if reading == "counts" else sizes.astype(np.float64),
        )

    def _log_probabilities(
        self, sums: np.ndarray, sizes: np.ndarray, used: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """What each term adds to a class's log probability, and what an empty text starts with."""
        prior = _log(sizes)
        present = np.log(sums + self.alpha)
        if self.model == "multinomial":
            return (present - np.log(((sums + self.alpha) * used).sum(axis=0))) * used, prior
        absent = np.log(sizes - sums + self.alpha)
        all_absent = ((absent - np.log(sizes + 2 * self.alpha)) * used).sum(axis=0)
        return (present - absent) * used, prior + all_absent


@dataclass(frozen=True, eq=False, kw_only=True)
class BayesRule(LinearRule):
    """The log probabilities of Naive Bayes, with what it takes to show where they came from.

    ``totals`` are each class's occurrences of all terms or, for Bernoulli's model, its documents.
    For multi-label data, ``log_priors`` are log odds. Where the three are unknown, a calculation
    has the probabilities without the counts behind them.
    """

    smoothing: float | None = None
    log_priors: np.ndarray | None = None
    totals: np.ndarray | None = None

    has_calculation: ClassVar[bool] = True
    document_heading: ClassVar[str] = "count"

    def constants(self, case: Case) -> dict[str, np.ndarray]:
        if self.reading == "counts" or self.log_priors is None:
            return super().constants(case)
        # A term's own part is that of being present in place of absent.
        return {"(prior)": self.log_priors, "(all terms absent)": self.bias - self.log_priors}

    def calculation(self, model: Classifier, document: np.ndarray) -> list[CalculationStep]:
        total = model.sizes.sum()
        shares = [f"{size}/{total}" for size in model.sizes]
        steps = [CalculationStep("(prior)", model.sizes / total, working=shares)]
        present = np.flatnonzero(document)
        if self.reading == "counts":
            for row in present:
                steps.append(self._term_step(model.terms[row], self.weights[row], document[row]))
        else:
            # The weights are the log odds of presence.
            log_absent = -np.logaddexp(0, self.weights)
            for row in present:
                logs = self.weights[row] + log_absent[row]
                steps.append(self._term_step(model.terms[row], logs, 1.0))
            absent = np.flatnonzero(document == 0)
            if len(absent) > _MOST_ABSENT_LISTED:
                together = np.exp(log_absent[absent].sum(axis=0))
                steps.append(CalculationStep("(absent terms)", together))
            else:
                for row in absent:
                    steps.append(self._term_step(f"not {model.terms[row]}", log_absent[row], 1.0))
        scores = self.scores(document[:, None], silent)
        return [
            *steps,
            CalculationStep("(product)", np.exp(scores[0])),
            CalculationStep("(log product)", scores[0]),
            CalculationStep("(posterior)", self.probabilities(scores, False)[0]),
        ]

    def _term_step(self, name: str, logs: np.ndarray, count: float) -> CalculationStep:
        """The training counts follow from the probabilities, so the model need not keep them."""
        probabilities = np.exp(logs)
        if self.smoothing is None or self.totals is None:
            return CalculationStep(name, probabilities, count)
        added = self.smoothing * (len(self.weights) if self.reading == "counts" else 2)
        seen = np.abs(probabilities * (self.totals + added) - self.smoothing).round(6)
        working = [
            f"({own:.10g}+{self.smoothing:g})/({total:.10g}+{added:.10g}) = "
            + _as_fraction(own + self.smoothing, total + added)
            for own, total in zip(seen.tolist(), self.totals.tolist(), strict=True)
        ]
        return CalculationStep(name, probabilities, count, working)


def _as_fraction(numerator: float, denominator: float) -> str:
    if numerator.is_integer() and denominator.is_integer():
        return str(Fraction(int(numerator), int(denominator)))
    return f"{numerator / denominator:.6g}"


def _log(sizes: np.ndarray) -> np.ndarray:
    """A class that every document is in has an empty rest."""
    return np.log(np.maximum(sizes, np.finfo(float).tiny))
