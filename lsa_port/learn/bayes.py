"""Naive Bayes, multinomial and Bernoulli."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lsa_port.core.checks import check_choice, check_positive
from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress
from lsa_port.learn.classifier import Classifier, LinearRule, TrainingSet, fit_classifier, read_as
from lsa_port.learn.labels import Labels
from lsa_port.matrix.text_matrix import MatrixLike

NO_SPACE = (
    "Naive Bayes needs counts, and LSA coordinates can be negative. "
    "Use it on the terms, or use rocchio, knn or svm in the space."
)
ALPHAS = (1.0, 0.3, 0.1, 0.03, 0.01)
"""What ``alpha="auto"`` chooses from. Of equally good ones it takes the first."""
_WHY_SMOOTH = "Without smoothing, one unseen term rules out every class. Try 0.001."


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

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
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
            return LinearRule(np.ascontiguousarray(weights - against), bias - rest_bias, reading)
        return LinearRule(np.ascontiguousarray(weights), bias - np.log(total), reading)

    def _log_probabilities(
        self, sums: np.ndarray, sizes: np.ndarray, used: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """What each term adds to a class's log probability, and what an empty text starts with."""
        # A class that every document is in has an empty rest.
        prior = np.log(np.maximum(sizes, np.finfo(float).tiny))
        present = np.log(sums + self.alpha)
        if self.model == "multinomial":
            return (present - np.log(((sums + self.alpha) * used).sum(axis=0))) * used, prior
        absent = np.log(sizes - sums + self.alpha)
        all_absent = ((absent - np.log(sizes + 2 * self.alpha)) * used).sum(axis=0)
        return (present - absent) * used, prior + all_absent
