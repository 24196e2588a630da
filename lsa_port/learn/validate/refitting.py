"""Fits every step of an experiment on some documents, and tries the result on the others."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, collected_warnings
from lsa_port.learn.classify.calibration import fit_calibration
from lsa_port.learn.classify.classifier import (
    Classifier,
    assign_classes,
    probabilities_of,
    scores_of,
)
from lsa_port.learn.classify.thresholds import best_thresholds, can_tune
from lsa_port.learn.documents import Documents
from lsa_port.learn.labelling import Labelling, entries_of
from lsa_port.learn.select.selection import take_rows
from lsa_port.learn.validate.evaluation import Evaluation, micro_and_macro_f
from lsa_port.learn.validate.pipeline import Pipeline, Prepared, Size
from lsa_port.learn.validate.splits import TRAINING_ONLY, stratified_folds
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.corpus_counts import trim_within
from lsa_port.memory import require_floats
from lsa_port.progress import Progress

_INNER_FOLDS = 5
# With this many held-out documents, more folds would hardly change a calibration.
_ENOUGH_TO_CALIBRATE = 1000


class Refitter:
    """A pipeline at several ``sizes``, on one set of counted documents."""

    def __init__(self, pipeline: Pipeline, documents: Documents, sizes: Sequence[Size]) -> None:
        # In order of appearance, held-out texts would decide the ties between terms.
        self._order = _by_spelling(documents.counts.terms)
        self._pipeline, self._documents, self._sizes = pipeline, documents, sizes

    def models(
        self, labelling: Labelling, calibrate: bool, progress: Progress
    ) -> Iterator[Classifier]:
        """A model of each size, which has seen only the documents of ``labelling``."""
        methods, members = self._pipeline.candidates, labelling.members
        with_thresholds = self._pipeline.tune_thresholds and labelling.multi_label
        is_tuned = len(methods) > 1 or (with_thresholds and can_tune(members))
        wanted = len(members) if is_tuned else _ENOUGH_TO_CALIBRATE * calibrate
        inner = self._inner_scores(labelling, wanted, progress)
        for prepared, scores in zip(self._prepare(labelling, progress), inner, strict=True):
            models = [prepared.fit(method, progress) for method in methods]
            if with_thresholds and can_tune(members):
                models = [
                    replace(model, cutoffs=best_thresholds(own, members, model.rule.threshold))
                    for model, own in zip(models, scores, strict=True)
                ]
            best = _best(models, scores, members) if len(models) > 1 else 0
            model = models[best]
            if len(models) > 1:
                model = replace(model, alpha=getattr(methods[best], "alpha", None))
            yield _calibrated(model, scores[best], members) if calibrate else model

    def evaluations(
        self, labelling: Labelling, folds: np.ndarray, calibrate: bool, progress: Progress
    ) -> list[Evaluation]:
        """For each size, how models do on the folds that they have not seen.

        With ``calibrate`` there is one size, and its result has probabilities.
        """
        predicted = np.zeros((len(self._sizes), *labelling.members.shape), bool)
        has_label = np.zeros(predicted.shape[:2], bool)
        chances = _Chances(labelling) if calibrate else None
        for tested, new, report in self._folds(labelling, folds, "Fold", progress):
            is_alone = calibrate and folds.max() == 1
            for at, model in enumerate(self.models(labelling.part(~tested), is_alone, report)):
                scores, has_label[at, tested] = _score(model, new, report)
                columns = labelling.classes.get_indexer(model.classes)
                predicted[at][np.ix_(tested, columns)] = assign_classes(model, scores)
                if chances is not None:
                    chances.add(model, tested, scores, has_label[at, tested])

        tested = folds != TRAINING_ONLY
        docs = self._documents.counts.docs[labelling.positions[tested]]

        def column(members: np.ndarray, is_given: np.ndarray) -> pd.Series:
            classes, several = labelling.classes, labelling.multi_label
            entries = entries_of(members[tested], classes, several, is_given[tested])
            return pd.Series(entries, docs, dtype=object)

        true = column(labelling.members, tested)
        more = {"fold": folds[tested]} if folds.max() > 1 else {}
        more |= {} if chances is None else {"probability": chances.of_likeliest()[tested]}
        return [
            Evaluation(pd.DataFrame({"true": true, "predicted": column(*each), **more}))
            for each in zip(predicted, has_label, strict=True)
        ]

    def training_documents(self, labelling: Labelling) -> Documents:
        """The labelled documents, over the terms that they hold within bounds."""
        documents = self._documents.take(labelling.positions)
        seen = take_rows(documents.counts, self._order)
        # Each fold would warn again of the same empty documents.
        with collected_warnings():
            return documents.with_counts(trim_within(seen, *self._pipeline.bounds, "glob_freq"))

    def _prepare(self, labelling: Labelling, progress: Progress) -> Iterator[Prepared]:
        progress("Weighting", 0.0)
        documents = self.training_documents(labelling)
        return self._pipeline.prepare(documents, labelling, self._sizes, progress)

    def _folds(
        self, labelling: Labelling, folds: np.ndarray, name: str, progress: Progress
    ) -> Iterator[tuple[np.ndarray, Documents, Progress]]:
        """For each fold: which documents it tests, their counts, and where to report."""
        last = folds.max()
        for fold in range(1, last + 1):
            tested = folds == fold
            report = _within(f"{name} {fold} of {last}", progress) if last > 1 else progress
            yield tested, self._documents.take(labelling.positions[tested]), report

    def _inner_scores(self, labelling: Labelling, wanted: int, progress: Progress) -> np.ndarray:
        """Sizes × candidates × documents × classes, from models that have not seen the document.

        The folds end once ``wanted`` documents are scored. What is not scored is -inf.
        """
        methods = self._pipeline.candidates
        shape = (len(self._sizes), len(methods), *labelling.members.shape)
        count = min(_INNER_FOLDS, len(np.unique(labelling.repeats)))
        if not wanted or count < 2:
            return np.broadcast_to(-np.inf, shape)
        require_floats(np.prod(shape, dtype=float), "Tuning", "Merge or leave out rare classes.")
        scores, folds = np.full(shape, -np.inf), stratified_folds(labelling, count, seed=0)
        for tested, new, report in self._folds(labelling, folds, "Tuning,", progress):
            # A fold of very few documents may leave one class or no term, and then tells nothing.
            with suppress(LsaError):
                for at, prepared in enumerate(self._prepare(labelling.part(~tested), report)):
                    for which, method in enumerate(methods):
                        model = prepared.fit(method, report)
                        own, has_label = _score(model, new, report)
                        rows = np.flatnonzero(tested)[has_label]
                        columns = labelling.classes.get_indexer(model.classes)
                        scores[at, which][np.ix_(rows, columns)] = own[has_label]
            if (wanted := wanted - int(tested.sum())) <= 0:
                break
        return scores


class _Chances:
    """The probabilities of tested documents.

    The other folds' held-out scores calibrate those of a fold, which saves folds within folds.
    """

    def __init__(self, labelling: Labelling) -> None:
        self._labelling = labelling
        self._scores = np.full(labelling.members.shape, -np.inf)
        self._folds: list[tuple[np.ndarray, np.ndarray]] = []
        self._chances = np.full(len(self._scores), np.nan)

    def add(
        self, model: Classifier, tested: np.ndarray, scores: np.ndarray, has_label: np.ndarray
    ) -> None:
        if model.calibration is not None:
            self._chances[tested] = probabilities_of(model, scores, has_label).max(axis=1)
            return
        rows = np.flatnonzero(tested)[has_label]
        columns = self._labelling.classes.get_indexer(model.classes)
        leads = scores if model.cutoffs is None else scores - model.cutoffs
        self._scores[np.ix_(rows, columns)] = leads[has_label]
        self._folds.append((rows, columns))

    def of_likeliest(self) -> np.ndarray:
        members = self._labelling.members
        centres = np.zeros(1) if self._labelling.multi_label else None
        for rows, columns in self._folds:
            others = (np.delete(each, rows, axis=0) for each in (self._scores, members))
            calibration = fit_calibration(next(others), next(others), centres)
            own = self._scores[np.ix_(rows, columns)]
            self._chances[rows] = calibration.probabilities(own).max(axis=1)
        return self._chances


def _score(model: Classifier, new: Documents, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The scores of some plain counts, and which documents get a label."""
    read = new if model.wording is not None else Documents(conformed(new.counts, model.encoder))
    scores = scores_of(model, read, progress)
    if model.vocabulary is None:
        return scores, np.ones(len(scores), bool)
    return scores, new.hold_any(model.vocabulary)


def _best(models: list[Classifier], scores: np.ndarray, members: np.ndarray) -> int:
    """The first of the models whose held-out ``scores`` have the highest micro + macro F₁."""
    rows = np.isfinite(scores[0]).any(axis=1)
    found = map(assign_classes, models, scores[:, rows])
    return int(np.argmax([micro_and_macro_f(members[rows], each) for each in found]))


def _calibrated(model: Classifier, scores: np.ndarray, members: np.ndarray) -> Classifier:
    return replace(model, calibration=fit_calibration(scores, members, model.cutoffs))


def _by_spelling(terms: pd.Index) -> np.ndarray:
    # Python's sort stops all other threads, so NumPy's does most of the work first.
    rough = np.argsort(terms.to_numpy().astype("U12"), kind="stable")
    return rough[np.argsort(terms.to_numpy()[rough], kind="stable")]


def _within(name: str, progress: Progress) -> Progress:
    return lambda stage, done: progress(f"{name}: {stage}", done)
