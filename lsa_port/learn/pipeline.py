"""Runs the steps of an `Experiment` on training documents, and scores the documents held out.

Every step is fitted again in each fold. What is tuned (smoothing, thresholds and calibration) is
tuned in inner folds of the training documents, so no model has seen a document that tests it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, collected_warnings
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.learn.bayes import ALPHAS, NaiveBayes
from lsa_port.learn.calibration import best_thresholds, can_tune, fit_calibration
from lsa_port.learn.classifier import (
    Classifier,
    Method,
    TrainingSet,
    assign_classes,
    basis_of,
    fit_on_training_set,
    probabilities_of,
    project,
    scores_of,
)
from lsa_port.learn.documents import Documents, is_punctuation
from lsa_port.learn.evaluation import Evaluation, label_table, micro_and_macro_f
from lsa_port.learn.labels import DocumentIndex, Labelling, entries_of
from lsa_port.learn.selection import FeatureSteps
from lsa_port.learn.splits import TRAINING_ONLY, stratified_folds
from lsa_port.learn.support_vectors import WordingSvm
from lsa_port.learn.wording_features import Wording
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.building import trim_within
from lsa_port.matrix.conforming import conform_matrix
from lsa_port.matrix.encoder import Encoder

_INNER_FOLDS = 5
# With this many held-out documents, more folds would hardly change a calibration.
_ENOUGH_TO_CALIBRATE = 1000


class Size(NamedTuple):
    """A number of terms and of dimensions. Models of several sizes share their work."""

    terms: int | None
    k: int | None


@dataclass(frozen=True)
class Steps:
    """The settings of an `Experiment` that apply after counting."""

    min_docs: int | None
    max_docs: int | None
    features: FeatureSteps
    method: Method
    tune_thresholds: bool
    abstain: bool

    @property
    def candidates(self) -> list[Method]:
        """The method with each set of options that inner folds are to choose from."""
        if isinstance(self.method, NaiveBayes) and self.method.alpha == "auto":
            return [replace(self.method, alpha=alpha) for alpha in ALPHAS]
        return [self.method]

    @property
    def has_bounds(self) -> bool:
        return (self.min_docs or 0) > 1 or self.max_docs is not None


class Pipeline:
    """The ``steps`` at each of several ``sizes``, on one set of counted documents."""

    def __init__(self, steps: Steps, documents: Documents, sizes: Sequence[Size]) -> None:
        self._steps = steps
        self._documents = documents
        self._sizes = sizes
        # If terms stayed in order of appearance, held-out texts would decide the ties between them.
        self._term_order = _alphabetical_order(documents.counts.terms)

    def fit(
        self, labelling: Labelling, calibrate: bool, progress: Progress
    ) -> Iterator[Classifier]:
        """A model of each size, which has seen only the documents of ``labelling``."""
        methods, members = self._steps.candidates, labelling.members
        tunes_thresholds = (
            self._steps.tune_thresholds and labelling.multi_label and can_tune(members)
        )
        if len(methods) > 1 or tunes_thresholds:
            wanted = len(members)
        elif calibrate:
            wanted = _ENOUGH_TO_CALIBRATE
        else:
            wanted = 0
        inner_scores = self._inner_scores(labelling, wanted, progress)

        for prepared, scores in zip(self._prepare(labelling, progress), inner_scores, strict=True):
            models = [prepared.fit(method, progress) for method in methods]
            if tunes_thresholds:
                models = [
                    replace(model, cutoffs=best_thresholds(own, members, model.rule.threshold))
                    for model, own in zip(models, scores, strict=True)
                ]
            model, best = models[0], 0
            if len(models) > 1:
                best = _best_candidate(models, scores, members)
                model = replace(models[best], alpha=ALPHAS[best])
            if calibrate:
                calibration = fit_calibration(scores[best], members, model.cutoffs)
                model = replace(model, calibration=calibration)
            yield model

    def evaluate(
        self, labelling: Labelling, folds: np.ndarray, calibrate: bool, progress: Progress
    ) -> list[Evaluation]:
        """For each size, how models do on the folds that they have not seen.

        With ``calibrate`` there is one size, and its result has probabilities.
        """
        predicted = np.zeros((len(self._sizes), *labelling.members.shape), bool)
        has_label = np.zeros(predicted.shape[:2], bool)
        probabilities = _HeldOutProbabilities(labelling) if calibrate else None
        # A single split has no other folds to be calibrated by, so its model is calibrated itself.
        is_one_split = folds.max() == 1
        for tested, new, report in self._folds(labelling, folds, "Fold", progress):
            models = self.fit(labelling.part(~tested), calibrate and is_one_split, report)
            for at, model in enumerate(models):
                scores, has_label[at, tested] = _score_counts(model, new, report)
                columns = labelling.classes.get_indexer(model.classes)
                predicted[at][np.ix_(tested, columns)] = assign_classes(model, scores)
                if probabilities is not None:
                    probabilities.add(model, tested, scores, has_label[at, tested])

        tested = folds != TRAINING_ONLY
        docs = DocumentIndex.of(self._documents.counts).take(labelling.positions[tested])
        classes, multi_label = labelling.classes, labelling.multi_label
        true = entries_of(labelling.members[tested], classes, multi_label)
        more_columns = {}
        if not is_one_split:
            more_columns["fold"] = folds[tested]
        if probabilities is not None:
            more_columns["probability"] = probabilities.of_likeliest()[tested]
        results = []
        for members, is_labelled in zip(predicted, has_label, strict=True):
            entries = entries_of(members[tested], classes, multi_label, is_labelled[tested])
            results.append(Evaluation(label_table(docs, true, entries, more_columns)))
        return results

    def training_documents(self, labelling: Labelling) -> Documents:
        """The labelled documents, over the terms that they contain within bounds."""
        documents = self._documents.take(labelling.positions)
        counts = documents.counts[self._term_order]
        # Each fold would warn again of the same empty documents.
        with collected_warnings():
            counts = trim_within(counts, self._steps.min_docs, self._steps.max_docs, "glob_freq")
        return documents.with_counts(counts)

    def _prepare(self, labelling: Labelling, progress: Progress) -> Iterator[_Prepared]:
        progress("Weighting", 0.0)
        documents = self.training_documents(labelling)
        labelling = replace(labelling, positions=np.arange(len(labelling.positions)))
        if isinstance(self._steps.method, WordingSvm) and self._sizes[0].k is None:
            return _prepare_wording(self._steps, documents, labelling, self._sizes, progress)
        return _prepare_terms(self._steps, documents, labelling, self._sizes, progress)

    def _folds(
        self, labelling: Labelling, folds: np.ndarray, name: str, progress: Progress
    ) -> Iterator[tuple[np.ndarray, Documents, Progress]]:
        """For each fold: which documents it tests, their counts, and where to report."""
        last = folds.max()
        for fold in range(1, last + 1):
            tested = folds == fold
            report = _with_prefix(f"{name} {fold} of {last}", progress) if last > 1 else progress
            yield tested, self._documents.take(labelling.positions[tested]), report

    def _inner_scores(self, labelling: Labelling, wanted: int, progress: Progress) -> np.ndarray:
        """Sizes × candidates × documents × classes, from models that have not seen the document.

        The folds end once ``wanted`` documents are scored. What is not scored is -inf.
        """
        methods = self._steps.candidates
        shape = (len(self._sizes), len(methods), *labelling.members.shape)
        count = min(_INNER_FOLDS, len(np.unique(labelling.groups)))
        if not wanted or count < 2:
            return np.broadcast_to(-np.inf, shape)
        require_floats(np.prod(shape, dtype=float), "Tuning", "Merge or leave out rare classes.")
        scores = np.full(shape, -np.inf)
        folds = stratified_folds(labelling, count, seed=0)
        for tested, new, report in self._folds(labelling, folds, "Tuning,", progress):
            # A fold of very few documents may leave one class or no term, and then tells nothing.
            with suppress(LsaError):
                for size, prepared in enumerate(self._prepare(labelling.part(~tested), report)):
                    for candidate, method in enumerate(methods):
                        model = prepared.fit(method, report)
                        own, has_label = _score_counts(model, new, report)
                        rows = np.flatnonzero(tested)[has_label]
                        columns = labelling.classes.get_indexer(model.classes)
                        scores[size, candidate][np.ix_(rows, columns)] = own[has_label]
            wanted -= int(tested.sum())
            if wanted <= 0:
                break
        return scores


class _Prepared(NamedTuple):
    """A training set, with all that it takes to bring new documents into its form."""

    training: TrainingSet
    encoder: Encoder
    vocabulary: pd.Index | None
    basis: np.ndarray | None = None
    wording: Wording | None = None

    def fit(self, method: Method, progress: Progress) -> Classifier:
        model = fit_on_training_set(method, self.training, self.encoder, self.basis, progress)
        return replace(model, vocabulary=self.vocabulary, wording=self.wording)


def _prepare_terms(
    steps: Steps,
    documents: Documents,
    labelling: Labelling,
    sizes: Sequence[Size],
    progress: Progress,
) -> Iterator[_Prepared]:
    """Weighted terms, or their LSA coordinates, at each size. One SVD serves every k."""
    vocabulary = _vocabulary(steps, documents)
    ks_by_terms = {
        terms: [size.k for size in some]
        for terms, some in groupby(sizes, key=lambda size: size.terms)
    }
    selections = steps.features.apply(documents.counts, labelling, list(ks_by_terms), progress)
    for (m, own_terms), ks in zip(selections, ks_by_terms.values(), strict=True):
        dims = min(max(k or 0 for k in ks), *m.shape)
        if dims:
            svd = truncated_svd(m.cells, dims, progress=progress)
        for k in ks:
            if k is None:
                training = TrainingSet(m.cells, m.docs, labelling, False, own_terms)
                yield _Prepared(training, m.encoder, vocabulary)
            else:
                basis = np.ascontiguousarray(basis_of(svd.u[:, :k], svd.s[:k]))
                training = TrainingSet(project(m.cells, basis), m.docs, labelling, in_space=True)
                yield _Prepared(training, m.encoder, vocabulary, basis)


def _prepare_wording(
    steps: Steps,
    documents: Documents,
    labelling: Labelling,
    sizes: Sequence[Size],
    progress: Progress,
) -> Iterator[_Prepared]:
    """Terms, pairs and letters at each number of terms. A `Wording` weights them itself."""
    vocabulary = _vocabulary(steps, documents)
    selection = replace(steps.features, weighting=None)
    term_counts = [size.terms for size in sizes]
    for m, _ in selection.apply(documents.counts, labelling, term_counts, progress):
        has_every_term = len(m.terms) == len(documents.counts.terms) and not steps.has_bounds
        wording, cells = Wording.fit(documents.with_counts(m), has_every_term, progress)
        training = TrainingSet(cells, m.docs, labelling, in_space=False)
        yield _Prepared(training, m.encoder, vocabulary, wording=wording)


def _vocabulary(steps: Steps, documents: Documents) -> pd.Index | None:
    """The terms of which a text needs one to get a label, or ``None`` if every text gets one."""
    if not steps.abstain:
        return None
    terms = documents.counts.terms
    is_word = ~is_punctuation(terms)
    return terms[is_word] if is_word.any() else terms


class _HeldOutProbabilities:
    """Gathers the probability of each tested document's likeliest class, fold by fold.

    The other folds' held-out scores calibrate those of a fold, which saves folds within folds.
    """

    def __init__(self, labelling: Labelling) -> None:
        self._labelling = labelling
        self._scores = np.full(labelling.members.shape, -np.inf)
        self._folds: list[tuple[np.ndarray, np.ndarray]] = []
        self._probabilities = np.full(len(self._scores), np.nan)

    def add(
        self, model: Classifier, tested: np.ndarray, scores: np.ndarray, has_label: np.ndarray
    ) -> None:
        if model.calibration is not None:
            self._probabilities[tested] = probabilities_of(model, scores, has_label).max(axis=1)
            return
        rows = np.flatnonzero(tested)[has_label]
        columns = self._labelling.classes.get_indexer(model.classes)
        leads = scores if model.cutoffs is None else scores - model.cutoffs
        self._scores[np.ix_(rows, columns)] = leads[has_label]
        self._folds.append((rows, columns))

    def of_likeliest(self) -> np.ndarray:
        # Each fold's thresholds are already taken off its scores.
        centres = np.zeros(1) if self._labelling.multi_label else None
        for rows, columns in self._folds:
            other_scores = np.delete(self._scores, rows, axis=0)
            other_members = np.delete(self._labelling.members, rows, axis=0)
            calibration = fit_calibration(other_scores, other_members, centres)
            own = self._scores[np.ix_(rows, columns)]
            self._probabilities[rows] = calibration.probabilities(own).max(axis=1)
        return self._probabilities


def _score_counts(
    model: Classifier, new: Documents, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The scores of some plain counts, and which documents get a label."""
    read = (
        new if model.wording is not None else Documents(conform_matrix(new.counts, model.encoder))
    )
    scores = scores_of(model, read, progress)
    if model.vocabulary is None:
        return scores, np.ones(len(scores), bool)
    return scores, new.contain_any(model.vocabulary)


def _best_candidate(models: list[Classifier], scores: np.ndarray, members: np.ndarray) -> int:
    """The first of the models whose held-out ``scores`` have the highest micro + macro F₁."""
    is_scored = np.isfinite(scores[0]).any(axis=1)
    qualities = [
        micro_and_macro_f(members[is_scored], assign_classes(model, own[is_scored]))
        for model, own in zip(models, scores, strict=True)
    ]
    return int(np.argmax(qualities))


def _alphabetical_order(terms: pd.Index) -> np.ndarray:
    # Python's sort stops all other threads, so NumPy's does most of the work first.
    rough = np.argsort(terms.to_numpy().astype("U12"), kind="stable")
    return rough[np.argsort(terms.to_numpy()[rough], kind="stable")]


def _with_prefix(prefix: str, progress: Progress) -> Progress:
    return lambda stage, done: progress(f"{prefix}: {stage}", done)
