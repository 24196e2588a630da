"""The linear support vector machine, trained by scikit-learn."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lsa_port.errors import LsaError, Setting
from lsa_port.learn.checks import require_positive
from lsa_port.learn.classify.classifier import Classifier
from lsa_port.learn.classify.fitting import TrainingSet, fit_classifier
from lsa_port.learn.classify.linear_rule import LinearRule, read_as
from lsa_port.learn.classify.samples import as_samples, one_vs_rest
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace


def svm(
    x: MatrixLike | LSASpace,
    labels: Any,
    c: float = 1.0,
    balanced: bool = False,
    *,
    progress: Progress = silent,
) -> Classifier:
    """Fit a linear support vector machine for each class against the rest.

    Parameters
    ----------
    x
        A weighted matrix, terms × documents, or a space, whose coordinates are taken at unit
        length.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    c
        The larger it is, the more closely the training documents are fitted.
    balanced
        Whether a class weighs as much as all the other documents.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        Its scores are margins, and its probabilities are estimated as ``(margin + 1) / 2``.

    Examples
    --------
    >>> corpus = lp.example("reviews")
    >>> model = lp.svm(lp.weight(lp.textmatrix(corpus)), corpus)
    >>> model.predict("The soup was cold and the bread was stale.").tolist()
    ['food']
    """
    return fit_classifier(Svm(c, balanced), x, labels, progress)


@dataclass(frozen=True)
class Svm:
    name: ClassVar[str] = "svm"
    c: float = 1.0
    balanced: bool = False

    def __post_init__(self) -> None:
        require_positive("c", self.c, most=1e6)
        if self.balanced not in (True, False):
            raise LsaError(Setting("balanced"), f" is True or False, not {self.balanced!r}.")

    def fit(self, training: TrainingSet, progress: Progress) -> LinearRule:
        from sklearn.svm import LinearSVC

        reading = "unit" if training.in_space else "plain"
        samples, labelling = as_samples(read_as(training.cells, reading)), training.labelling
        count = len(labelling.classes)
        weights, bias = np.zeros((samples.shape[1], count)), np.ones(count)
        balance = "balanced" if self.balanced else None
        for at, (features, own, members) in enumerate(one_vs_rest(samples, training, progress)):
            if at == 1 and count == 2 and not labelling.multi_label:
                weights[:, 1], bias[1] = -weights[:, 0], -bias[0]
            elif not members.all():
                machine = LinearSVC(C=self.c, class_weight=balance, max_iter=5000, random_state=0)
                machine.fit(own, members)
                weights[features, at], bias[at] = machine.coef_[0], machine.intercept_[0]
        return LinearRule(weights, bias, reading, link="margin")
