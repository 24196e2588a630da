"""From a matrix or a space and its labels to a `Classifier`, whatever the method."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Message, Setting
from lsa_port.learn.checks import finite_matrix
from lsa_port.learn.classify.classifier import Classifier
from lsa_port.learn.classify.rule import DecisionRule
from lsa_port.learn.labelling import Labelling
from lsa_port.learn.orientation import has_items_in_rows, with_items_in_columns
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.counting import document_frequencies
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.memory import require_floats
from lsa_port.progress import Progress
from lsa_port.space.lsa_space import LSASpace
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
