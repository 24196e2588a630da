"""The contract that all classifiers share. A method supplies only a `DecisionRule`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.learn.labelling import class_position, entries_of
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import Cells, column_norms, densified, read_only
from lsa_port.matrix.conforming import conformed, result_index
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts
from lsa_port.progress import Progress, silent
from lsa_port.space.ranking import checked_top
from lsa_port.space.spectrum import ACCURACY


class Case(NamedTuple):
    """One document to explain: why is it in the class at ``label``, and not in ``rival``?"""

    model: Classifier
    terms: np.ndarray
    features: Cells
    label: int
    rival: int | None


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """What a method has learnt. By default its scores are probabilities."""

    threshold: ClassVar[float] = 0.5

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), np.ndarray):
                read_only(value)

    def scores(self, cells: Cells, progress: Progress) -> np.ndarray:
        """Documents × classes; the higher, the likelier."""
        raise NotImplementedError

    def reasons(self, case: Case) -> pd.DataFrame:
        """What the score rests on, with a column ``contribution``."""
        raise NotImplementedError

    def probabilities(self, scores: np.ndarray, multi_label: bool) -> np.ndarray:
        return scores


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """A fitted model, which gives new documents their classes. Immutable.

    `naive_bayes`, `rocchio`, `knn`, `svm`, `decision_tree` and `Experiment.fit` make one. New
    documents are counted, weighted and projected as the training documents were.

    Parameters
    ----------
    method
        The name of the function that makes such a model, such as "svm".
    classes
        The classes, in the order of the columns of `scores`.
    sizes
        The number of training documents in each class.
    encoder
        Turns text into weighted counts of the model's terms.
    basis
        Terms × k, onto which documents are projected, or ``None`` for a model on terms.
    rule
        What the method has learnt.
    cutoffs
        For multi-label data, the score above which a document gets each class; else ``None``.
    always_labels
        Whether every training document had a class. A new one that passes no threshold then gets
        its best-scoring class.

    Examples
    --------
    >>> model = lp.Experiment("svm").fit(lp.example("reviews"))
    >>> model.predict(["The soup was cold.", "The bed was too soft."]).tolist()
    ['food', 'room']
    """

    method: str
    classes: pd.Index
    sizes: np.ndarray
    encoder: Encoder
    basis: np.ndarray | None
    rule: DecisionRule
    cutoffs: np.ndarray | None
    always_labels: bool

    def __post_init__(self) -> None:
        for array in (self.sizes, self.basis, self.cutoffs):
            if array is not None:
                read_only(array)

    @property
    def terms(self) -> pd.Index:
        return self.encoder.terms

    @property
    def recipe(self) -> Recipe:
        return self.encoder.recipe

    @property
    def k(self) -> int | None:
        """The number of LSA dimensions, or ``None`` for a model on terms."""
        return None if self.basis is None else self.basis.shape[1]

    @property
    def multi_label(self) -> bool:
        return self.cutoffs is not None

    @property
    def thresholds(self) -> pd.Series | None:
        """For multi-label data, the score above which a document gets each class."""
        return None if self.cutoffs is None else pd.Series(self.cutoffs, self.classes, copy=True)

    def with_thresholds(self, thresholds: Mapping[Any, float] | pd.Series) -> Classifier:
        """Set other `thresholds` on a multi-label model.

        Parameters
        ----------
        thresholds
            Class → the score above which a document gets it. Classes not named keep theirs.

        Returns
        -------
        Classifier
            A copy of this model with those thresholds.
        """
        if self.cutoffs is None:
            raise LsaError(
                "Only a multi-label model has thresholds. This one takes the best class."
            )
        cutoffs = self.cutoffs.copy()
        for label, threshold in thresholds.items():
            if not pd.api.types.is_number(threshold) or not np.isfinite(threshold):
                raise LsaError(f"The threshold of {label!r} must be a number, not {threshold!r}.")
            cutoffs[class_position(label, self.classes)] = threshold
        return replace(self, cutoffs=cutoffs)

    def predict(self, new: Texts | MatrixLike, *, progress: Progress = silent) -> pd.Series:
        """Give each document its class.

        Parameters
        ----------
        new
            One text, several, a `Corpus` or a matrix.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.Series
            Document → class, or a tuple of classes. Ties go to the larger, then the earlier, class.
        """
        return self.predictions(new, progress=progress)["predicted"]

    def predictions(self, new: Texts | MatrixLike, *, progress: Progress = silent) -> pd.DataFrame:
        """Give each document its class and say how sure that is.

        Parameters
        ----------
        new
            One text, several, a `Corpus` or a matrix.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.DataFrame
            A row for each document: ``predicted``, and the ``probability`` of the likeliest class.
        """
        scores = self.scores(new, progress=progress)
        values = scores.to_numpy()
        labels = entries_of(assign_classes(self, values), self.classes, self.multi_label)
        probabilities = self.rule.probabilities(values, self.multi_label).max(axis=1)
        table = pd.Series(labels, scores.index, dtype=object).to_frame("predicted")
        return table.assign(probability=probabilities)

    def predict_proba(
        self, new: Texts | MatrixLike, *, progress: Progress = silent
    ) -> pd.DataFrame:
        """Estimate the probability of each class.

        Parameters
        ----------
        new
            One text, several, a `Corpus` or a matrix.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.DataFrame
            Documents × classes. Rows sum to 1, unless each class is a yes or no of its own.
        """
        scores = self.scores(new, progress=progress)
        probabilities = self.rule.probabilities(scores.to_numpy(), self.multi_label)
        return pd.DataFrame(probabilities, scores.index, self.classes)

    def scores(self, new: Texts | MatrixLike, *, progress: Progress = silent) -> pd.DataFrame:
        """Score each class, on the method's own scale.

        Parameters
        ----------
        new
            One text, several, a `Corpus` or a matrix.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.DataFrame
            Documents × classes. The higher, the likelier.
        """
        m = conformed(new, self.encoder, progress)
        if len(empty := m.docs[column_norms(m.cells) == 0]):
            warn(
                "These documents hold no term that the model knows, so they are classed as an "
                f"empty text is: {listed(empty)}."
            )
        scores = score_encoded(self, m, progress)
        return pd.DataFrame(scores, result_index(new, m.docs), self.classes)

    def explain(
        self, new: Texts | MatrixLike, label: Any = None, top: int | None = 10
    ) -> pd.DataFrame:
        """Show why one document is, or is not, in a class.

        Parameters
        ----------
        new
            One text, or a `Corpus` or matrix of one document.
        label
            The class to ask about. By default, the document's likeliest.
        top
            How many rows to give. ``None`` gives all.

        Returns
        -------
        pandas.DataFrame
            The terms, or neighbours for kNN, that count most either way. A positive
            ``contribution`` speaks for ``attrs["label"]``, and a negative one for
            ``attrs["rival"]``: the best other class, or ``None`` if each class is a yes or no.
        """
        m = conformed(new, self.encoder)
        if len(m.docs) != 1:
            raise LsaError(f"explain takes one document, not {len(m.docs):,}.")
        scores = score_encoded(self, m, silent)
        order = np.lexsort((-self.sizes, -scores[0], ~assign_classes(self, scores)[0])).tolist()
        at = order[0] if label is None else class_position(label, self.classes)
        rival = None if self.multi_label else next(other for other in order if other != at)
        case = Case(self, densified(m.cells)[:, 0], self._features(m), at, rival)
        reasons = self.rule.reasons(case)
        reasons = reasons.iloc[top_n(reasons["contribution"].abs().to_numpy(), checked_top(top))]
        reasons = reasons.sort_values("contribution", ascending=False, kind="stable")
        rival_name = None if rival is None else self.classes[rival]
        reasons.attrs = {"label": self.classes[at], "rival": rival_name}
        return reasons

    def _features(self, m: TextMatrix) -> Cells:
        return m.cells if self.basis is None else project(m.cells, self.basis)

    def __repr__(self) -> str:
        kind = "multi-label " * self.multi_label
        space = "" if self.k is None else f" in {self.k:,} dimensions"
        return (
            f"<Classifier: {self.method}, {len(self.classes):,} {kind}classes, "
            f"{len(self.terms):,} terms{space}, {self.recipe.describe()}>"
        )


def score_encoded(model: Classifier, m: TextMatrix, progress: Progress) -> np.ndarray:
    """The scores of a matrix that already has the model's terms and weights."""
    progress("Classifying", 0.0)
    scores = model.rule.scores(model._features(m), progress)
    progress("Classifying", 1.0)
    return scores


def assign_classes(model: Classifier, scores: np.ndarray) -> np.ndarray:
    """Documents × classes, true where these scores give the document the class."""
    members = scores > (np.inf if model.cutoffs is None else model.cutoffs)
    if model.always_labels:
        rest = np.flatnonzero(~members.any(axis=1))
        by_size = np.argsort(-model.sizes, kind="stable")
        members[rest, by_size[scores[np.ix_(rest, by_size)].argmax(axis=1)]] = True
    return members


def project(cells: Cells, basis: np.ndarray) -> np.ndarray:
    """Dimensions × documents; all zero for a document of which only rounding error is left."""
    coordinates = (cells.T @ basis).T
    return coordinates * (column_norms(coordinates) > ACCURACY * column_norms(cells))
