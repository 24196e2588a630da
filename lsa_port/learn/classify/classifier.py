"""The contract that all classifiers share. A method supplies only a `DecisionRule`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.html_views import html_view
from lsa_port.learn.classify.calibration import Calibration
from lsa_port.learn.classify.linear_rule import LinearRule
from lsa_port.learn.classify.overview import strongest_terms
from lsa_port.learn.classify.rule import Case, DecisionRule
from lsa_port.learn.classify.unknown import reasons_for_no_label
from lsa_port.learn.classify.wording_features import Wording
from lsa_port.learn.documents import Documents, read_documents, with_row_names
from lsa_port.learn.labelling import class_position, entries_of
from lsa_port.learn.orientation import with_items_in_columns
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import Cells, column_norms, densified, read_only
from lsa_port.matrix.conforming import conformed, is_matrix, result_index
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, Texts
from lsa_port.progress import Progress, silent
from lsa_port.space.ranking import checked_top
from lsa_port.space.spectrum import ACCURACY
from lsa_port.text.corpus import as_corpus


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
    vocabulary
        The terms of the training documents, before any selection. A text with none of them gets
        no label. If this is ``None``, it is classed as an empty text is.
    wording
        For the method "wording", its pairs of terms and runs of letters.
    calibration
        What turns scores into probabilities, or ``None`` for the method's own way.
    alpha
        The smoothing of Naive Bayes, if it was chosen on the training documents.
    takes_rows
        Whether it was fitted on a table with a row for each item, and so takes new tables so too.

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
    vocabulary: pd.Index | None = None
    wording: Wording | None = None
    calibration: Calibration | None = None
    alpha: float | None = None
    takes_rows: bool = False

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
            A text that is empty or has no known term gets ``None``. A Series keeps its index.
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
            If any document gets no label, a third column gives the ``reason``.
        """
        scores, reasons = self._scored(new, progress)
        values, has_label = scores.to_numpy(), pd.isna(reasons)
        labels = entries_of(assign_classes(self, values), self.classes, self.multi_label, has_label)
        table = pd.Series(labels, scores.index, dtype=object).to_frame("predicted")
        table["probability"] = probabilities_of(self, values, has_label).max(axis=1)
        return table if has_label.all() else table.assign(reason=reasons)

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
            That of a document that gets no label is NaN.
        """
        scores, reasons = self._scored(new, progress)
        probabilities = probabilities_of(self, scores.to_numpy(), pd.isna(reasons))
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
        return self._scored(new, progress)[0]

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
            For a document that gets no label there are no rows, and ``attrs["reason"]`` says why.
        """
        read, no_label = self._read(new, silent)
        if len(no_label) != 1:
            raise LsaError(f"explain takes one document, not {len(no_label):,}.")
        if no_label[0]:
            nothing = pd.DataFrame({"contribution": []}).rename_axis("term")
            nothing.attrs = {"label": None, "rival": None, "reason": no_label[0]}
            return nothing
        features = features_of(self, read, silent)
        scores = self.rule.scores(features, silent)
        order = np.lexsort((-self.sizes, -scores[0], ~assign_classes(self, scores)[0])).tolist()
        at = order[0] if label is None else class_position(label, self.classes)
        rival = None if self.multi_label else next(other for other in order if other != at)
        if self.wording is not None and isinstance(self.rule, LinearRule):
            shares = self.wording.shares(read, self.encoder, self.rule.lead(at, rival))
            reasons = shares.rename_axis("term").to_frame("contribution")
        else:
            terms = densified(read.counts.cells)[:, 0]
            reasons = self.rule.reasons(Case(self, terms, features, at, rival))
        reasons = reasons.iloc[top_n(reasons["contribution"].abs().to_numpy(), checked_top(top))]
        reasons = reasons.sort_values("contribution", ascending=False, kind="stable")
        rival_name = None if rival is None else self.classes[rival]
        reasons.attrs = {"label": self.classes[at], "rival": rival_name}
        return reasons

    def _read(self, new: Any, progress: Progress) -> tuple[Documents, np.ndarray]:
        """New documents as `features_of` takes them, and why each gets no label, if it does not."""
        new = with_items_in_columns(new) if self.takes_rows else new
        new = with_row_names(new, self.terms) if is_matrix(new) else as_corpus(new)
        if self.wording is None:
            read = Documents(conformed(new, self.encoder, progress))
        else:
            read = read_documents(new, self.encoder, self.wording.has_pairs, progress)
            if self.wording.has_pairs and read.order is None:
                warn("A matrix has no pairs of words, which this model uses. Texts do better.")
        if self.vocabulary is None:
            return read, np.full(len(read.counts.docs), None)
        return read, reasons_for_no_label(new, read, self.vocabulary, self.recipe)

    def _scored(self, new: Any, progress: Progress) -> tuple[pd.DataFrame, np.ndarray]:
        read, reasons = self._read(new, progress)
        is_by_rows = self.takes_rows and isinstance(new, pd.DataFrame)
        index = new.index if is_by_rows else result_index(new, read.counts.docs)
        if len(lost := index[pd.notna(reasons)]):
            warn(
                "These documents are empty or hold no term that the model knows, so they get no "
                f"label: {listed(lost)}."
            )
        elif self.vocabulary is None and len(lost := index[column_norms(read.counts.cells) == 0]):
            warn(
                "These documents hold no term that the model knows, so they are classed as an "
                f"empty text is: {listed(lost)}."
            )
        return pd.DataFrame(scores_of(self, read, progress), index, self.classes), reasons

    def _repr_html_(self) -> str:
        table = pd.DataFrame({"training documents": self.sizes}, self.classes)
        if self.cutoffs is not None:
            table["threshold"] = self.cutoffs
        if isinstance(self.rule, LinearRule):
            table["strongest terms"] = strongest_terms(self, self.rule, self.wording)
        return html_view(repr(self)[1:-1], table)

    def __repr__(self) -> str:
        kind = "multi-label " * self.multi_label
        space = "" if self.k is None else f" in {self.k:,} dimensions"
        weights = self.recipe.describe()
        if self.wording is not None:
            weights = "with their " + "pairs and " * self.wording.has_pairs + "letters"
        return (
            f"<Classifier: {self.method}, {len(self.classes):,} {kind}classes, "
            f"{len(self.terms):,} terms{space}, {weights}"
            + ("" if self.alpha is None else f", alpha {self.alpha:g}")
            + ", items in rows" * self.takes_rows
            + ">"
        )


def features_of(model: Classifier, read: Documents, progress: Progress) -> Cells:
    """What the rule takes. Without a wording, ``read`` must have the model's terms and weights."""
    if model.wording is not None:
        return model.wording.features(read, model.encoder, progress)
    return read.counts.cells if model.basis is None else project(read.counts.cells, model.basis)


def scores_of(model: Classifier, read: Documents, progress: Progress) -> np.ndarray:
    """Documents × classes, for documents as `features_of` takes them."""
    features = features_of(model, read, progress)
    progress("Classifying", 0.0)
    scores = model.rule.scores(features, progress)
    progress("Classifying", 1.0)
    return scores.astype(np.float64, copy=False)


def probabilities_of(model: Classifier, scores: np.ndarray, has_label: np.ndarray) -> np.ndarray:
    if model.calibration is None:
        probabilities = model.rule.probabilities(scores, model.multi_label)
    else:
        probabilities = model.calibration.probabilities(scores)
    return np.where(has_label[:, None], probabilities, np.nan)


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
