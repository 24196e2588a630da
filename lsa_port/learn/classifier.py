"""The `Classifier` that every method gives, and what a method supplies to it.

A `Method` learns a `DecisionRule` from a `TrainingSet`. The classifier reads new documents as the
training documents were read, and turns the rule's scores into classes and probabilities.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_switch, check_top
from lsa_port.core.errors import LsaError, Message, Setting, list_items, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.learn.calibration import Calibration
from lsa_port.learn.documents import (
    Documents,
    as_training_table,
    finite_matrix,
    has_items_in_rows,
    matrix_of_rows,
    read_documents,
    transpose_table,
    with_row_names,
)
from lsa_port.learn.labels import DocumentIndex, Labelling, Labels, class_position, entries_of
from lsa_port.learn.wording_features import Wording
from lsa_port.linalg import sparse_product, top_n, unit_columns
from lsa_port.linalg.norms import ACCURACY
from lsa_port.matrix.cells import (
    Cells,
    column_norms,
    map_values,
    read_only,
    stored_values,
    to_dense,
)
from lsa_port.matrix.conforming import as_table, conform_matrix, is_matrix
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import is_named
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.storage import document_frequencies
from lsa_port.matrix.text_matrix import MatrixLike, Texts
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus, as_corpus

# Why a document gets no label.
EMPTY = "The text is empty."
NO_KNOWN_TERM = "The text has no term that the model knows."

# The choices of a `LinearRule`.
READINGS = ("plain", "counts", "presence", "unit")
LINKS = ("logistic", "margin")

_SHOWN_TERMS = 8


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """A fitted model, which gives new documents their classes. Immutable.

    `naive_bayes`, `rocchio`, `knn`, `svm`, `decision_tree` and `Experiment.fit` make one. New
    documents are counted, weighted and projected as the training documents were. Results have the
    index of the Series or DataFrame that the new documents came in, and otherwise their names.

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

    @property
    def centroids(self) -> pd.DataFrame | None:
        """Rocchio's: classes × terms or dimensions. By cosine, the means of vectors of length 1.

        It is ``None`` for the other methods.
        """
        centroids = self.rule.class_centroids()
        if centroids is None:
            return None
        return pd.DataFrame(centroids.T, self.classes, feature_names(self), copy=True)

    @property
    def has_calculation(self) -> bool:
        """Whether it has a `calculation` to show."""
        return self.rule.has_calculation and not self.multi_label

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

    def predict(self, new: Texts | MatrixLike, *, progress: Progress | None = None) -> pd.Series:
        """Give each document its class.

        Parameters
        ----------
        new
            One text, several, a `Corpus` or a matrix; or one point, as ``[1, 1]``, or several.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.Series
            Document → class, or a tuple of classes. Ties go to the larger, then the earlier, class.
            A text that is empty or has no known term gets ``None``.
        """
        return self.predictions(new, progress=progress)["predicted"]

    def predictions(
        self, new: Texts | MatrixLike, *, progress: Progress | None = None
    ) -> pd.DataFrame:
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
        read, scores = _score_new(self, new, progress)
        members = assign_classes(self, scores)
        labels = entries_of(members, self.classes, self.multi_label, read.has_label)
        table = pd.Series(labels, read.rows, dtype=object).to_frame("predicted")
        table["probability"] = probabilities_of(self, scores, read.has_label).max(axis=1)
        if not read.has_label.all():
            table["reason"] = read.reasons
        return table

    def predict_proba(
        self, new: Texts | MatrixLike, *, progress: Progress | None = None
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
        read, scores = _score_new(self, new, progress)
        return pd.DataFrame(probabilities_of(self, scores, read.has_label), read.rows, self.classes)

    def scores(self, new: Texts | MatrixLike, *, progress: Progress | None = None) -> pd.DataFrame:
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
        read, scores = _score_new(self, new, progress)
        return pd.DataFrame(scores, read.rows, self.classes)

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
            How many terms or neighbours to list. ``None`` lists all.

        Returns
        -------
        pandas.DataFrame
            The terms, or neighbours for kNN, that count most either way. A positive
            ``contribution`` speaks for ``attrs["label"]``, and a negative one for
            ``attrs["rival"]``: the best other class, or ``None`` if each class is a yes or no.
            The last rows, in brackets, have the "(others)" that are not listed, and what every
            document starts with, such as the "(prior)" or "(intercept)". So the column sums to the
            class's lead in `scores` over its rival, or over its threshold.
            For a document that gets no label there are no rows, and ``attrs["reason"]`` says why.
        """
        read = _read_one(self, new, "explain")
        if read.has_label[0]:
            return _explain_document(self, read.documents, label, top)
        nothing = pd.DataFrame({"contribution": []}).rename_axis("term")
        nothing.attrs = {"label": None, "rival": None, "reason": read.reasons[0]}
        return nothing

    def calculation(self, new: Texts | MatrixLike, *, fractions: bool = False) -> pd.DataFrame:
        """Work out the class of one document by Naive Bayes or Rocchio, step by step.

        Parameters
        ----------
        new
            One text or point, or a `Corpus` or matrix of one document.
        fractions
            Whether to give the cells as text, with their working, as "(5+1)/(8+6) = 3/7".

        Returns
        -------
        pandas.DataFrame
            A row for each step, and a column for each class after one for the document. Naive
            Bayes has the "(prior)", each term's probability with the ``count`` of times that it is
            multiplied in, and then the "(product)", "(log product)" and "(posterior)". A calibrated
            model ends with its "(calibrated)" probabilities. Rocchio has each term's ``value`` in
            the document and in the centroids, and then the "(cosine)" or "(distance)".

        Examples
        --------
        >>> model = lp.Study(lp.example("china")).classifier("naive_bayes")
        >>> model.calculation("Chinese Chinese Chinese Tokyo Japan", fractions=True)["China"]
        step
        (prior)                          3/4
        chinese            (5+1)/(8+6) = 3/7
        japan             (0+1)/(8+6) = 1/14
        tokyo             (0+1)/(8+6) = 1/14
        (product)                0.000301214
        (log product)               -8.10769
        (posterior)                 0.689759
        Name: China, dtype: ...
        """
        check_switch("fractions", fractions)
        if not self.has_calculation:
            raise LsaError(
                "A calculation is shown for Naive Bayes and Rocchio with one class for each "
                "document, unless it is a Rocchio saved without its centroids. Use explain."
            )
        read = _read_one(self, new, "calculation")
        if not read.has_label[0]:
            raise LsaError(f"There is nothing to work out. {read.reasons[0]}")
        features = _features_of(self, read.documents, silent)
        steps = self.rule.calculation(self, to_dense(features)[:, 0])
        if self.calibration is not None:
            scores = self.rule.scores(features, silent)
            steps.append(CalculationStep("(calibrated)", self.calibration.probabilities(scores)[0]))
        return _tabulate_steps(self, steps, fractions)

    def _repr_html_(self) -> str:
        table = pd.DataFrame({"training documents": self.sizes}, self.classes)
        if self.cutoffs is not None:
            table["threshold"] = self.cutoffs
        if isinstance(self.rule, LinearRule):
            table["strongest terms"] = _strongest_terms(self, self.rule)
        return html_view(repr(self)[1:-1], table)

    def __repr__(self) -> str:
        classes = "multi-label classes" if self.multi_label else "classes"
        terms = f"{len(self.terms):,} terms"
        if self.k is not None:
            terms += f" in {self.k:,} dimensions"
        parts = [self.method, f"{len(self.classes):,} {classes}", terms]
        if self.wording is None:
            parts.append(self.recipe.describe())
        elif self.wording.has_pairs:
            parts.append("with their pairs and letters")
        else:
            parts.append("with their letters")
        if self.alpha is not None:
            parts.append(f"alpha {self.alpha:g}")
        if self.takes_rows:
            parts.append("items in rows")
        return f"<Classifier: {', '.join(parts)}>"


class Method(Protocol):
    """A way to learn a `DecisionRule`, as a frozen dataclass of its options."""

    name: ClassVar[str]

    def fit(self, training: TrainingSet, progress: Progress) -> DecisionRule: ...


class TrainingSet(NamedTuple):
    """What a method learns from: features × labelled documents.

    ``own_terms`` marks, for multi-label data, the features that each class may use.
    ``are_points`` says that they came as the rows of a table, and not as documents.
    """

    cells: Cells
    docs: pd.Index
    labelling: Labelling
    in_space: bool
    own_terms: np.ndarray | None = None
    are_points: bool = False


class CalculationStep(NamedTuple):
    """A row of `Classifier.calculation`: a value for each class, with any ``working`` as text."""

    name: Any
    values: np.ndarray
    in_document: float = np.nan
    working: list[str] | None = None


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """What a method has learnt. By default its scores are probabilities."""

    threshold: ClassVar[float] = 0.5
    has_calculation: ClassVar[bool] = False
    document_heading: ClassVar[str] = "value"
    """What a calculation calls the document's own numbers."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, np.ndarray):
                read_only(value)

    def scores(self, cells: Cells, progress: Progress) -> np.ndarray:
        """Documents × classes; the higher, the likelier."""
        raise NotImplementedError

    def reasons(self, case: Case) -> pd.DataFrame:
        """What the score rests on, with a column ``contribution``."""
        raise NotImplementedError

    def constants(self, case: Case) -> dict[str, np.ndarray]:
        """The parts of each class's score that the `reasons` leave out, by name."""
        raise NotImplementedError

    def calculation(self, model: Classifier, document: np.ndarray) -> list[CalculationStep]:
        raise NotImplementedError

    def class_centroids(self) -> np.ndarray | None:
        """Features × classes, if the rule has any."""
        return None

    def probabilities(self, scores: np.ndarray, multi_label: bool) -> np.ndarray:
        return scores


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
            # Margins near and beyond ±1 are squeezed, not clipped, to keep the classes' order.
            inner = np.clip(scores, -0.98, 0.98)
            beyond = scores - inner
            probabilities = (1 + inner + 0.02 * beyond / (0.02 + np.abs(beyond))) / 2
        elif multi_label:
            probabilities = np.exp(-np.logaddexp(0, -self.sharpness * scores))
        else:
            probabilities = np.exp(self.sharpness * (scores - scores.max(axis=1, keepdims=True)))
        if multi_label:
            return probabilities
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def lead(self, label: int, rival: int | None) -> np.ndarray:
        """What each feature adds to a class's score, over that of its rival."""
        return self.weights[:, label] - (0 if rival is None else self.weights[:, rival])

    def constants(self, case: Case) -> dict[str, np.ndarray]:
        if self.reading == "counts":
            return {"(prior)": self.bias}
        return {"(intercept)": self.bias} if self.bias.any() else {}

    def reasons(self, case: Case) -> pd.DataFrame:
        """Each term's part of the lead over the rival. In a space too, a score is such a sum."""
        rows = np.flatnonzero(case.terms)
        values = case.terms[rows]
        if self.reading == "presence":
            values = np.sign(values)
        elif self.reading == "unit":
            values = values / (column_norms(case.features)[0] or np.inf)
        lead = self.lead(case.label, case.rival)
        basis = case.model.basis
        term_leads = lead[rows] if basis is None else basis[rows] @ lead
        terms = case.model.terms[rows].rename("term")
        return pd.DataFrame({"contribution": values * term_leads}, terms)


class Case(NamedTuple):
    """One document to explain: why it is in the class at ``label``, and not in that at ``rival``.

    ``terms`` are its weights of the model's terms, and ``features`` what the rule takes.
    """

    model: Classifier
    terms: np.ndarray
    features: Cells
    label: int
    rival: int | None


class Trainer(NamedTuple):
    """A training set, with all that it takes to bring new documents into its form."""

    training: TrainingSet
    encoder: Encoder
    vocabulary: pd.Index | None
    basis: np.ndarray | None = None
    wording: Wording | None = None

    def fit(self, method: Method, progress: Progress) -> Classifier:
        labelling = self.training.labelling
        features = self.training.cells.shape[0]
        count = len(labelling.classes)
        if not features:
            raise LsaError("The matrix has no terms to learn from.")
        require_floats(
            4 * features * count,
            f"A model of {features:,} terms × {count:,} classes",
            Message(
                "Select fewer terms, or leave out the rare ones with ",
                Setting("min_glob_freq"),
                ".",
            ),
        )
        progress("Training", 0.0)
        rule = method.fit(self.training, progress)
        progress("Training", 1.0)
        cutoffs = np.full(count, rule.threshold) if labelling.multi_label else None
        always_labels = bool(labelling.members.any(axis=1).all())
        return Classifier(
            method.name,
            labelling.classes,
            labelling.sizes,
            self.encoder,
            self.basis,
            rule,
            cutoffs,
            always_labels,
            self.vocabulary,
            self.wording,
        )


def fit_classifier(
    method: Method, x: MatrixLike | LSASpace, labels: Labels, progress: Progress | None
) -> Classifier:
    """The classifier that ``method`` learns from the labelled documents of a matrix or space."""
    progress = check_progress(progress)
    if isinstance(x, LSASpace):
        return _fit_in_space(method, x, labels, progress)
    if isinstance(labels, Iterator):
        labels = list(labels)
    x = as_training_table(x)
    takes_rows = has_items_in_rows(x, labels)
    m = matrix_of_rows(x) if takes_rows else finite_matrix(x)
    labelling = Labelling.of(labels, DocumentIndex.of(m))
    cells = labelling.columns(m.cells)
    docs = m.docs[labelling.positions]
    training = TrainingSet(cells, docs, labelling, in_space=False, are_points=takes_rows)
    vocabulary = None
    if can_abstain(method.name, takes_rows):
        vocabulary = m.terms[document_frequencies(cells) > 0]
    model = Trainer(training, m.encoder, vocabulary).fit(method, progress)
    return replace(model, takes_rows=takes_rows)


def can_abstain(method: str, are_points: bool) -> bool:
    """A row of zeros is a point like any other, but as counts it is an empty text."""
    return not are_points or method == "naive_bayes"


def feature_names(model: Classifier) -> pd.Index:
    """The terms or the dimensions that a model without a wording goes by."""
    if model.k is None:
        return model.terms.rename(None if model.takes_rows else "term")
    return pd.RangeIndex(model.k, name="dimension")


def scores_of(model: Classifier, read: Documents, progress: Progress) -> np.ndarray:
    """Documents × classes, for documents that were read for this model."""
    features = _features_of(model, read, progress)
    progress("Classifying", 0.0)
    scores = model.rule.scores(features, progress)
    progress("Classifying", 1.0)
    return scores.astype(np.float64, copy=False)


def probabilities_of(model: Classifier, scores: np.ndarray, has_label: np.ndarray) -> np.ndarray:
    """Documents × classes, with NaN for a document that gets no label."""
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


def read_as(cells: Cells, reading: str) -> Cells:
    """The cells as they are, as counts, as 1 for a term's presence, or at unit length."""
    if reading == "plain":
        return cells
    if reading == "unit":
        return unit_columns(cells)
    least = stored_values(cells).min(initial=0)
    if least < 0:
        raise LsaError(
            f"Naive Bayes needs counts, which cannot be negative, but a cell is {least:g}. "
            "Pass the counts, or use rocchio, knn or svm."
        )
    return map_values(cells, np.sign) if reading == "presence" else cells


def basis_of(u: np.ndarray, s: np.ndarray) -> np.ndarray:
    """The term factor, with zeros in the dimensions whose singular value is rounding error."""
    nonzero = s > ACCURACY * s.max()
    return u if nonzero.all() else u * nonzero


def project(cells: Cells, basis: np.ndarray) -> np.ndarray:
    """Dimensions × documents; all zero for a document of which only rounding error is left."""
    coordinates = (cells.T @ basis).T
    return coordinates * (column_norms(coordinates) > ACCURACY * column_norms(cells))


def as_samples(cells: Cells) -> Any:
    """Documents × features, in a form that scikit-learn takes."""
    if isinstance(cells, np.ndarray):
        return np.ascontiguousarray(cells.T)
    positions = (each.astype(np.int32) for each in (cells.indices, cells.indptr))
    return sparse.csr_array((cells.data.copy(), *positions), shape=cells.shape[::-1])


def samples_of_class(samples: Any, training: TrainingSet, at: int) -> tuple[np.ndarray, Any]:
    """The features that one class may use, and the samples over those."""
    if training.own_terms is None:
        return np.arange(samples.shape[1]), samples
    features = np.flatnonzero(training.own_terms[:, at])
    return features, samples[:, features]


def _fit_in_space(
    method: Method, space: LSASpace, labels: Labels, progress: Progress
) -> Classifier:
    if space.docs.empty:
        raise LsaError("This is a space of words alone, so it has no documents to learn from.")
    has_direction = space.doc_coordinates(unit_length=True).to_numpy().any(axis=1)
    coordinates = space.doc_coordinates().to_numpy().T * has_direction
    labelling = Labelling.of(labels, DocumentIndex.of(space))
    cells = labelling.columns(coordinates)
    training = TrainingSet(cells, space.docs[labelling.positions], labelling, in_space=True)
    return Trainer(training, space.encoder, space.terms, space.projection).fit(method, progress)


class _NewDocuments(NamedTuple):
    """Documents to classify, the index of their results, and why each gets no label, if so."""

    documents: Documents
    rows: pd.Index
    reasons: np.ndarray

    @property
    def has_label(self) -> np.ndarray:
        return pd.isna(self.reasons)


def _read_new(model: Classifier, new: Any, progress: Progress) -> _NewDocuments:
    """Count and weight new texts, or a matrix or table of them, as the model's own were."""
    new, frame_index = _with_point_as_table(model, as_table(new)), None
    if isinstance(new, pd.DataFrame) and (model.takes_rows or is_matrix(new)):
        frame_index = new.index if model.takes_rows else new.columns
    if model.takes_rows:
        if isinstance(new, pd.DataFrame) and model.terms.isin(new.columns).all():
            # The table may still have its labels, or names.
            is_number = new.dtypes.map(pd.api.types.is_numeric_dtype).to_numpy(bool)
            new = new.loc[:, is_number | new.columns.isin(model.terms)]
        new = transpose_table(new)
    if is_matrix(new):
        new = with_row_names(new, model.terms)
    else:
        new = as_corpus(new, model.encoder.recipe.text_columns)

    if model.wording is None:
        read = Documents(conform_matrix(new, model.encoder, progress))
    else:
        read = read_documents(new, model.encoder, model.wording.has_pairs, progress)
        if model.wording.has_pairs and read.order is None:
            warn("A matrix has no pairs of words, which this model uses. Texts do better.")
    index = DocumentIndex.of(read.counts).result_index if frame_index is None else frame_index
    return _NewDocuments(read, index, _reasons_for_no_label(model, new, read))


def _with_point_as_table(model: Classifier, new: Any) -> Any:
    """A single run of numbers is one item, whichever way round the model takes its tables."""
    if isinstance(new, Real) and len(model.terms) == 1:
        new = np.array([new], np.float64)
    if not isinstance(new, np.ndarray | pd.Series) or new.ndim != 1 or not is_matrix(new):
        return new
    if isinstance(new, pd.Series) and is_named(new.index):
        column = new.to_frame()
    elif len(model.terms) == 1:
        column = np.asarray(new)[None]
    else:
        column = np.asarray(new)[:, None]
    return column.T if model.takes_rows else column


def _read_one(model: Classifier, new: Any, asker: str) -> _NewDocuments:
    read = _read_new(model, new, silent)
    if len(read.rows) != 1:
        raise LsaError(f"{asker} takes one document, not {len(read.rows):,}. Pass one text.")
    return read


def _reasons_for_no_label(model: Classifier, new: Any, read: Documents) -> np.ndarray:
    """For each document of a corpus or matrix, why it gets no label; or ``None``."""
    reasons = np.full(len(read.counts.docs), None)
    if model.vocabulary is None:
        if model.takes_rows and isinstance(new, Corpus):
            # A text that names none of the columns is not the point at the origin.
            reasons[~read.contain_any(model.terms)] = NO_KNOWN_TERM
        return reasons
    doubtful = np.flatnonzero(~read.contain_any(model.vocabulary))
    if not len(doubtful):
        return reasons
    # The model's terms may be a selection from its vocabulary, so these are read again in full.
    if isinstance(new, Corpus):
        encoder = Encoder(model.vocabulary, model.recipe.for_counts())
        again = read_documents(new.subset(doubtful), encoder, False, silent)
        is_empty = np.array([not new.texts[at].strip() for at in doubtful.tolist()])
    else:
        again = read_documents(new, read.counts.encoder, False, silent).take(doubtful)
        is_empty = column_norms(again.counts.cells) == 0
    is_unknown = ~again.contain_any(model.vocabulary)
    reasons[doubtful[is_unknown]] = np.where(is_empty, EMPTY, NO_KNOWN_TERM)[is_unknown].tolist()
    return reasons


def _score_new(
    model: Classifier, new: Any, progress: Progress | None
) -> tuple[_NewDocuments, np.ndarray]:
    """New documents and their scores, with a warning of those that give nothing to go by."""
    progress = check_progress(progress)
    read = _read_new(model, new, progress)
    if not can_abstain(model.method, model.takes_rows):
        unknown, finding = read.rows[~read.has_label], "are all zeros, so they get no label"
    elif model.vocabulary is None:
        unknown = read.rows[column_norms(read.documents.counts.cells) == 0]
        finding = "hold no term that the model knows, so they are classed as an empty text is"
    else:
        unknown = read.rows[~read.has_label]
        finding = "are empty or hold no term that the model knows, so they get no label"
    if len(unknown):
        warn(f"These documents {finding}: {list_items(unknown)}.")
    return read, scores_of(model, read.documents, progress)


def _features_of(model: Classifier, read: Documents, progress: Progress) -> Cells:
    """What the rule takes. Without a wording, ``read`` must have the model's terms and weights."""
    if model.wording is not None:
        return model.wording.features(read, model.encoder, progress)
    if model.basis is None:
        return read.counts.cells
    return project(read.counts.cells, model.basis)


def _explain_document(
    model: Classifier, document: Documents, label: Any, top: int | None
) -> pd.DataFrame:
    features = _features_of(model, document, silent)
    scores = model.rule.scores(features, silent)
    # The classes that the document gets come first, then those with high scores, then large ones.
    is_given = assign_classes(model, scores)[0]
    ranking = np.lexsort((-model.sizes, -scores[0], ~is_given)).tolist()
    asked = ranking[0] if label is None else class_position(label, model.classes)
    rival = None
    if not model.multi_label:
        rival = next(other for other in ranking if other != asked)

    case = Case(model, to_dense(document.counts.cells)[:, 0], features, asked, rival)
    if model.wording is not None and isinstance(model.rule, LinearRule):
        shares = model.wording.shares(document, model.encoder, model.rule.lead(asked, rival))
        reasons = shares.rename_axis("term").to_frame("contribution")
    else:
        reasons = model.rule.reasons(case)
    contributions = reasons["contribution"].to_numpy()
    strongest = top_n(np.abs(contributions), check_top(top))
    reasons = reasons.iloc[strongest].sort_values("contribution", ascending=False, kind="stable")

    rest = {}
    if len(strongest) < len(contributions):
        rest["(others)"] = np.delete(contributions, strongest).sum()
    for name, values in model.rule.constants(case).items():
        rest[name] = values[asked] - (0 if rival is None else values[rival])
    if model.cutoffs is not None and model.cutoffs[asked]:
        rest["(threshold)"] = -model.cutoffs[asked]
    if rest:
        names = pd.Index([*reasons.index, *rest], name=reasons.index.name)
        totals = [*reasons["contribution"], *rest.values()]
        reasons = reasons.reset_index(drop=True).reindex(range(len(names))).set_axis(names)
        reasons["contribution"] = np.array(totals, np.float64)
    rival_name = None if rival is None else model.classes[rival]
    reasons.attrs = {"label": model.classes[asked], "rival": rival_name}
    return reasons


def _tabulate_steps(
    model: Classifier, steps: list[CalculationStep], fractions: bool
) -> pd.DataFrame:
    heading = model.rule.document_heading
    if heading in model.classes:
        heading = f"({heading})"
    rows: list[list[Any]] = [[step.in_document, *step.values] for step in steps]
    if fractions:
        for row, step in zip(rows, steps, strict=True):
            row[:] = ["" if np.isnan(value) else f"{value:.6g}" for value in row]
            row[1:] = step.working or row[1:]
    names = pd.Index([step.name for step in steps], name="step")
    return pd.DataFrame(rows, names, pd.Index([heading, *model.classes], dtype=object))


def _strongest_terms(model: Classifier, rule: LinearRule) -> list[str]:
    """For each class, as one text, the terms whose weight is furthest above the classes' mean."""
    terms = model.terms
    if model.wording is not None:
        terms = terms[model.wording.lexicons[0].keys]
    mean_weights = 0 if model.multi_label else rule.weights.mean(axis=1)
    texts = []
    for weights in rule.weights.T:
        lead = weights - mean_weights
        lead = lead[: len(terms)] if model.basis is None else model.basis @ lead
        best = top_n(lead, _SHOWN_TERMS)
        texts.append(", ".join(terms[best[lead[best] > 0]]))
    return texts
