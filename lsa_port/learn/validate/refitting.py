"""Fits every step of an experiment on some documents, and tries the result on the others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from lsa_port.errors import collected_warnings
from lsa_port.learn.classify.classifier import Classifier, assign_classes, project, score_encoded
from lsa_port.learn.classify.fitting import Method, TrainingSet, basis_of, fit_on_training_set
from lsa_port.learn.classify.thresholds import best_thresholds, can_tune
from lsa_port.learn.labelling import Labelling, entries_of
from lsa_port.learn.select.features import FeatureSteps, trim_by_glob_freq
from lsa_port.learn.validate.evaluation import Evaluation
from lsa_port.learn.validate.splits import TRAINING_ONLY, stratified_folds
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import Progress

_THRESHOLD_FOLDS = 5


class Size(NamedTuple):
    """A number of terms and of dimensions. Models of several sizes share their work."""

    terms: int | None
    k: int | None


class Pipeline(NamedTuple):
    """The steps from plain counts to a classifier, all of which are fitted again in each fold."""

    glob_freq_bounds: tuple[int | None, int | None]
    features: FeatureSteps
    method: Method
    tune_thresholds: bool


class Refitter:
    """A pipeline at several ``sizes``, on one matrix of counts."""

    def __init__(self, pipeline: Pipeline, counts: TextMatrix, sizes: Sequence[Size]) -> None:
        # In order of appearance, held-out texts would decide the ties between terms.
        self._order = _by_spelling(counts.terms)
        self._pipeline, self._counts, self._sizes = pipeline, counts, sizes

    def models(self, labelling: Labelling, progress: Progress) -> Iterator[Classifier]:
        """A model of each size, which has seen only the documents of ``labelling``."""
        tuning = self._pipeline.tune_thresholds and labelling.multi_label
        scores = self._inner_scores(labelling, progress) if tuning else None
        for at, model in enumerate(self._untuned_models(labelling, progress)):
            if scores is not None:
                cutoffs = best_thresholds(scores[at], labelling.members, model.rule.threshold)
                model = replace(model, cutoffs=cutoffs)
            yield model

    def evaluations(
        self, labelling: Labelling, folds: np.ndarray, progress: Progress
    ) -> list[Evaluation]:
        """For each size, how models do on the folds that they have not seen."""
        predicted = np.zeros((len(self._sizes), *labelling.members.shape), bool)
        for tested, new, report in self._folds(labelling, folds, "Fold", progress):
            for at, model in enumerate(self.models(labelling.part(~tested), report)):
                scores = score_encoded(model, conformed(new, model.encoder), report)
                columns = labelling.classes.get_indexer(model.classes)
                predicted[at][np.ix_(tested, columns)] = assign_classes(model, scores)

        tested = folds != TRAINING_ONLY
        docs = self._counts.docs[labelling.positions[tested]]

        def column(members: np.ndarray) -> pd.Series:
            entries = entries_of(members[tested], labelling.classes, labelling.multi_label)
            return pd.Series(entries, docs, dtype=object)

        true = column(labelling.members)
        fold = {"fold": folds[tested]} if folds.max() > 1 else {}
        return [
            Evaluation(pd.DataFrame({"true": true, "predicted": column(members), **fold}))
            for members in predicted
        ]

    def training_counts(self, labelling: Labelling) -> TextMatrix:
        """The counts of the labelled documents, over the terms that they hold within bounds."""
        counts, rows = self._counts, self._order
        cells, docs = labelling.columns(counts.cells)[rows, :], counts.docs[labelling.positions]
        seen = counts.with_cells(cells, counts.recipe, counts.terms[rows], docs)
        # Each fold would warn again of the same empty documents.
        with collected_warnings():
            return trim_by_glob_freq(seen, *self._pipeline.glob_freq_bounds)

    def _folds(
        self, labelling: Labelling, folds: np.ndarray, name: str, progress: Progress
    ) -> Iterator[tuple[np.ndarray, TextMatrix, Progress]]:
        """For each fold: which documents it tests, their counts, and where to report."""
        counts, last = self._counts, folds.max()
        for fold in range(1, last + 1):
            tested = folds == fold
            columns = labelling.positions[tested]
            new = counts.with_cells(
                counts.cells[:, columns], counts.recipe, docs=counts.docs[columns]
            )
            yield (
                tested,
                new,
                _within(f"{name} {fold} of {last}", progress) if last > 1 else progress,
            )

    def _inner_scores(self, labelling: Labelling, progress: Progress) -> np.ndarray:
        """Sizes × documents × classes, each from a model that has not seen the document."""
        scores = np.full((len(self._sizes), *labelling.members.shape), -np.inf)
        if not can_tune(labelling.members):
            return scores
        folds = stratified_folds(labelling, _THRESHOLD_FOLDS, seed=0)
        for tested, new, report in self._folds(labelling, folds, "Thresholds,", progress):
            for at, model in enumerate(self._untuned_models(labelling.part(~tested), report)):
                cells = np.ix_(tested, labelling.classes.get_indexer(model.classes))
                scores[at][cells] = score_encoded(model, conformed(new, model.encoder), report)
        return scores

    def _untuned_models(self, labelling: Labelling, progress: Progress) -> Iterator[Classifier]:
        progress("Weighting", 0.0)
        counts = self.training_counts(labelling)
        labelling = replace(labelling, positions=np.arange(len(counts.docs)))
        ks = {
            terms: [size.k for size in sizes]
            for terms, sizes in groupby(self._sizes, key=lambda size: size.terms)
        }
        features = self._pipeline.features.apply(counts, labelling, list(ks), progress)
        for (m, own_terms), each_k in zip(features, ks.values(), strict=True):
            training = TrainingSet(m.cells, m.docs, labelling, False, own_terms)
            yield from self._at_each_k(m, training, each_k, progress)

    def _at_each_k(
        self, m: TextMatrix, training: TrainingSet, ks: list[int | None], progress: Progress
    ) -> Iterator[Classifier]:
        method = self._pipeline.method
        if most := min(max(k or 0 for k in ks), *m.shape):
            svd = truncated_svd(m.cells, most, progress=progress)
        for k in ks:
            if k is None:
                yield fit_on_training_set(method, training, m.encoder, None, progress)
            else:
                basis = np.ascontiguousarray(basis_of(svd.u[:, :k], svd.s[:k]))
                in_space = TrainingSet(project(m.cells, basis), m.docs, training.labelling, True)
                yield fit_on_training_set(method, in_space, m.encoder, basis, progress)


def _by_spelling(terms: pd.Index) -> np.ndarray:
    # Python's sort stops all other threads, so NumPy's does most of the work first.
    rough = np.argsort(terms.to_numpy().astype("U12"), kind="stable")
    return rough[np.argsort(terms.to_numpy()[rough], kind="stable")]


def _within(name: str, progress: Progress) -> Progress:
    return lambda stage, done: progress(f"{name}: {stage}", done)
