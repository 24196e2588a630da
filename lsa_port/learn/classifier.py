"""Training documents in the form that scikit-learn's learners take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Message, Setting, listed, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.calibration import Calibration
from lsa_port.learn.documents import Documents, finite_matrix, read_documents, with_row_names
from lsa_port.learn.labels import (
    Labelling,
    class_position,
    entries_of,
    has_items_in_rows,
    with_items_in_columns,
)
from lsa_port.learn.wording_features import Wording
from lsa_port.linalg import sparse_product, top_n, unit_columns
from lsa_port.matrix.cells import Cells, column_norms, densified, mapped, read_only, stored
from lsa_port.matrix.conforming import conformed, is_matrix, result_index
from lsa_port.matrix.counting import document_frequencies
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, Texts
from lsa_port.space.dimensions import ACCURACY
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import checked_top
from lsa_port.text.corpus import Corpus, as_corpus

# GATHERED from learn.classify.rule: What a method learns, and supplies to a `Classifier`.


class Model(Protocol):
    """What a rule needs of its `Classifier` to give its reasons in words."""

    @property
    def terms(self) -> pd.Index: ...
    @property
    def classes(self) -> pd.Index: ...
    @property
    def basis(self) -> np.ndarray | None: ...
    @property
    def multi_label(self) -> bool: ...


class Case(NamedTuple):
    """One document to explain: why is it in the class at ``label``, and not in ``rival``?"""

    model: Model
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


# GATHERED from learn.classify.linear_rule: Class scores that are a weighted sum of features:
# Naive Bayes, Rocchio and the SVMs.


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


# GATHERED from learn.classify.overview: The terms that speak most for each class of a linear
# model.


_SHOWN_TERMS = 8


def strongest_terms(model: Model, rule: LinearRule, wording: Wording | None) -> list[str]:
    """For each class, as one text, those whose weight is furthest above the classes' mean."""
    terms = model.terms if wording is None else model.terms[wording.lexicons[0].keys]
    usual = 0 if model.multi_label else rule.weights.mean(axis=1)
    texts = []
    for weights in rule.weights.T:
        lead = weights - usual
        lead = lead[: len(terms)] if model.basis is None else model.basis @ lead
        best = top_n(lead, _SHOWN_TERMS)
        texts.append(", ".join(terms[best[lead[best] > 0]]))
    return texts


# GATHERED from learn.classify.unknown: Finds the documents that give a model nothing to go by.


EMPTY = "The text is empty."
NO_KNOWN_TERM = "The text has no term that the model knows."


def reasons_for_no_label(
    new: Any, read: Documents, vocabulary: pd.Index, recipe: Recipe
) -> np.ndarray:
    """For each document of a corpus or matrix, why it gets no label; or ``None``.

    ``read`` is how the model took them, which may be over a selection from its ``vocabulary``.
    """
    reasons = np.full(len(read.counts.docs), None)
    if not len(doubtful := np.flatnonzero(~read.hold_any(vocabulary))):
        return reasons
    encoder = Encoder(vocabulary, recipe.for_counts())
    if isinstance(new, Corpus):
        again = read_documents(new.subset(doubtful), encoder, False, silent)
        is_empty = np.array([not new.texts[at].strip() for at in doubtful.tolist()])
    else:
        again = read_documents(new, read.counts.encoder, False, silent).take(doubtful)
        is_empty = column_norms(again.counts.cells) == 0
    is_unknown = ~again.hold_any(vocabulary)
    reasons[doubtful[is_unknown]] = np.where(is_empty, EMPTY, NO_KNOWN_TERM)[is_unknown].tolist()
    return reasons


# GATHERED from learn.classify.classifier: The contract that all classifiers share. A method
# supplies only a `DecisionRule`.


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


# GATHERED from learn.classify.fitting: From a matrix or a space and its labels to a `Classifier`,
# whatever the method.


class TrainingSet(NamedTuple):
    """What a method learns from: features × labelled documents.

    ``own_terms`` marks, for multi-label data, the features that each class may use.
    """

    cells: Cells
    docs: pd.Index
    labelling: Labelling
    in_space: bool
    own_terms: np.ndarray | None = None


class Method(Protocol):
    """A way to learn a `DecisionRule`, as a frozen dataclass of its options."""

    name: ClassVar[str]

    def fit(self, training: TrainingSet, progress: Progress) -> DecisionRule: ...


def basis_of(u: np.ndarray, s: np.ndarray) -> np.ndarray:
    """The term factor, with the dimensions that say nothing made zero."""
    nonzero = s > ACCURACY * s.max()
    return u if nonzero.all() else u * nonzero


def fit_classifier(
    method: Method, x: MatrixLike | LSASpace, labels: Any, progress: Progress
) -> Classifier:
    """The classifier that ``method`` learns from the labelled documents of a matrix or space."""
    labels = list(labels) if isinstance(labels, Iterator) else labels
    takes_rows = has_items_in_rows(x, labels)
    x = with_items_in_columns(x) if takes_rows else x
    if isinstance(x, LSASpace):
        if x.docs.empty:
            raise LsaError("This is a space of words alone, so it has no documents to learn from.")
        basis = x.projection
        has_direction = x.doc_coordinates(unit_length=True).to_numpy().any(axis=1)
        cells = x.doc_coordinates().to_numpy().T * has_direction
    else:
        x = finite_matrix(x)
        basis, cells = None, x.cells
    labelling = Labelling.of(labels, x.docs)
    docs = x.docs[labelling.positions]
    training = TrainingSet(labelling.columns(cells), docs, labelling, basis is not None)
    model = fit_on_training_set(method, training, x.encoder, basis, progress)
    if basis is not None:
        return replace(model, vocabulary=x.terms)
    vocabulary = x.terms[document_frequencies(training.cells) > 0]
    return replace(model, vocabulary=vocabulary, takes_rows=takes_rows)


def fit_on_training_set(
    method: Method,
    training: TrainingSet,
    encoder: Encoder,
    basis: np.ndarray | None,
    progress: Progress,
) -> Classifier:
    """The last step of `fit_classifier`, for features that are already chosen and projected."""
    labelling, features = training.labelling, training.cells.shape[0]
    count = len(labelling.classes)
    if not features:
        raise LsaError("The matrix has no terms to learn from.")
    require_floats(
        4 * features * count,
        f"A model of {features:,} terms × {count:,} classes",
        Message(
            "Select fewer terms, or leave out the rare ones with ", Setting("min_glob_freq"), "."
        ),
    )
    progress("Training", 0.0)
    rule = method.fit(training, progress)
    progress("Training", 1.0)
    cutoffs = np.full(count, rule.threshold) if labelling.multi_label else None
    always_labels = bool(labelling.members.any(axis=1).all())
    return Classifier(
        method.name,
        labelling.classes,
        labelling.sizes,
        encoder,
        basis,
        rule,
        cutoffs,
        always_labels,
    )


# GATHERED from learn.classify.samples: Training documents in the form that scikit-learn's
# learners take.


def as_samples(cells: Cells) -> Any:
    """Documents × features, in a form that scikit-learn takes."""
    if isinstance(cells, np.ndarray):
        return np.ascontiguousarray(cells.T)
    positions = (each.astype(np.int32) for each in (cells.indices, cells.indptr))
    return sparse.csr_array((cells.data.copy(), *positions), shape=cells.shape[::-1])


def one_vs_rest(
    samples: Any, training: TrainingSet, progress: Progress
) -> Iterator[tuple[np.ndarray, Any, np.ndarray]]:
    """For each class in turn: its features, the samples over those, and who is in it."""
    members, own = training.labelling.members, training.own_terms
    for at in range(members.shape[1]):
        progress("Training", at / members.shape[1])
        features = np.arange(samples.shape[1]) if own is None else np.flatnonzero(own[:, at])
        yield features, samples if own is None else samples[:, features], members[:, at]
