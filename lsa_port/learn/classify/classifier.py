"""The contract that all classifiers share. A method supplies only a `DecisionRule`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Message, Setting, listed, warn
from lsa_port.learn.checks import finite_matrix
from lsa_port.learn.labelling import Labelling, class_position, entries_of
from lsa_port.linalg import top_n
from lsa_port.matrix.cells import Cells, column_norms, densified, read_only
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts
from lsa_port.memory import require_floats
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import checked_top
from lsa_port.space.spectrum import ACCURACY


class TrainingSet(NamedTuple):
    """What a method learns from: features × labelled documents.

    ``own_terms`` marks, for multi-label data, the features that each class may use.
    """

    cells: Cells
    docs: pd.Index
    labelling: Labelling
    in_space: bool
    own_terms: np.ndarray | None = None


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


class Method(Protocol):
    """A way to learn a `DecisionRule`, as a frozen dataclass of its options."""

    name: ClassVar[str]

    def fit(self, training: TrainingSet, progress: Progress) -> DecisionRule: ...


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    """A fitted model, from `naive_bayes`, `rocchio`, `knn`, `svm`, `decision_tree` or `Experiment`.

    New documents are one text, many, a `Corpus` or a matrix. They are counted, weighted and
    projected onto ``basis`` (terms × k, or ``None``) as the training documents were. ``sizes``
    counts the training documents of each class.

    Multi-label data has ``cutoffs``: a document gets each class whose score is above its own. If
    every training document had a class (``always_labels``), one with none gets its best-scoring.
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
        """This model with other `thresholds` for the classes named."""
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
        """Each document's class, or a tuple of them. Ties go to the larger, then earlier, class."""
        return self.predictions(new, progress=progress)["predicted"]

    def predictions(self, new: Texts | MatrixLike, *, progress: Progress = silent) -> pd.DataFrame:
        """A table to hand on: ``predicted``, and the ``probability`` of the likeliest class."""
        scores = self.scores(new, progress=progress)
        values = scores.to_numpy()
        labels = entries_of(assign_classes(self, values), self.classes, self.multi_label)
        probabilities = self.rule.probabilities(values, self.multi_label).max(axis=1)
        table = pd.Series(labels, scores.index, dtype=object).to_frame("predicted")
        return table.assign(probability=probabilities)

    def predict_proba(
        self, new: Texts | MatrixLike, *, progress: Progress = silent
    ) -> pd.DataFrame:
        """Documents × classes. Rows sum to 1, unless each class is a yes or no of its own."""
        scores = self.scores(new, progress=progress)
        probabilities = self.rule.probabilities(scores.to_numpy(), self.multi_label)
        return pd.DataFrame(probabilities, scores.index, self.classes)

    def scores(self, new: Texts | MatrixLike, *, progress: Progress = silent) -> pd.DataFrame:
        """Documents × classes, on the method's own scale. The higher, the likelier."""
        m = conformed(new, self.encoder, progress)
        if len(empty := m.docs[column_norms(m.cells) == 0]):
            warn(
                "These documents hold no term that the model knows, so they are classed as an "
                f"empty text is: {listed(empty)}."
            )
        return pd.DataFrame(score_encoded(self, m, progress), m.docs, self.classes)

    def explain(
        self, new: Texts | MatrixLike, label: Any = None, top: int | None = 10
    ) -> pd.DataFrame:
        """Why one document is, or is not, in a class; by default, in its likeliest.

        The rows are the ``top`` terms, or neighbours for kNN, that count most either way. A
        positive ``contribution`` speaks for ``attrs["label"]``, and a negative one for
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


def basis_of(u: np.ndarray, s: np.ndarray) -> np.ndarray:
    """The term factor, with the dimensions that say nothing made zero."""
    nonzero = s > ACCURACY * s.max()
    return u if nonzero.all() else u * nonzero


def fit_classifier(
    method: Method, x: MatrixLike | LSASpace, labels: Any, progress: Progress
) -> Classifier:
    """The classifier that ``method`` learns from the labelled documents of a matrix or space."""
    if isinstance(x, LSASpace):
        if x.docs.empty:
            raise LsaError("This is a space of words alone, so it has no documents to learn from.")
        basis = basis_of(x.tk.to_numpy(), x.sk)
        has_direction = x.doc_coordinates(unit_length=True).to_numpy().any(axis=1)
        cells = x.doc_coordinates().to_numpy().T * has_direction
    else:
        x = finite_matrix(x)
        basis, cells = None, x.cells
    labelling = Labelling.of(labels, x.docs)
    docs = x.docs[labelling.positions]
    training = TrainingSet(labelling.columns(cells), docs, labelling, basis is not None)
    return fit_on_training_set(method, training, x.encoder, basis, progress)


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
