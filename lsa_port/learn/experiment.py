"""One description of a whole run, from texts to labels."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.checks import (
    check_bounds,
    check_choice,
    check_count,
    check_json_value,
    check_options,
)
from lsa_port.core.errors import LsaError, Setting, collected_warnings
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.bayes import ALPHAS, NO_SPACE, NaiveBayes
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
from lsa_port.learn.documents import (
    Documents,
    finite_matrix,
    is_sign,
    repeat_groups,
    require_copies,
)
from lsa_port.learn.evaluation import Evaluation, micro_and_macro_f
from lsa_port.learn.labels import (
    Labelling,
    entries_of,
    has_items_in_rows,
    labels_for,
    with_items_in_columns,
)
from lsa_port.learn.nearest import Knn, Rocchio
from lsa_port.learn.selection import FeatureSteps, require_selection, take_rows
from lsa_port.learn.splits import TRAINING_ONLY, fold_numbers, stratified_folds
from lsa_port.learn.support_vectors import Svm, WordingSvm
from lsa_port.learn.trees import DecisionTree
from lsa_port.learn.wording_features import Wording
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.building import textmatrix, trim_within
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.matrix.weighting import weight
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus

# GATHERED from learn.validate.pipeline: The steps from the plain counts of some training
# documents to their classifiers.


class Size(NamedTuple):
    """A number of terms and of dimensions. Models of several sizes share their work."""

    terms: int | None
    k: int | None


class Prepared(NamedTuple):
    """A training set, with all that it takes to bring new documents into its form."""

    training: TrainingSet
    encoder: Encoder
    vocabulary: pd.Index | None
    basis: np.ndarray | None = None
    wording: Wording | None = None

    def fit(self, method: Method, progress: Progress) -> Classifier:
        model = fit_on_training_set(method, self.training, self.encoder, self.basis, progress)
        return replace(model, vocabulary=self.vocabulary, wording=self.wording)


class Pipeline(NamedTuple):
    """The steps from plain counts to a classifier, all of which are fitted again in each fold."""

    bounds: tuple[int | None, int | None]
    features: FeatureSteps
    method: Method
    tune_thresholds: bool
    abstain: bool

    @property
    def candidates(self) -> list[Method]:
        """The method with each set of options that folds are to choose from."""
        if isinstance(self.method, NaiveBayes) and self.method.alpha == "auto":
            return [replace(self.method, alpha=alpha) for alpha in ALPHAS]
        return [self.method]

    def prepare(
        self, documents: Documents, labelling: Labelling, sizes: Sequence[Size], progress: Progress
    ) -> Iterator[Prepared]:
        """The features at each size, of documents that are all labelled and within bounds."""
        counts, vocabulary = documents.counts, None
        labelling = replace(labelling, positions=np.arange(len(counts.docs)))
        if self.abstain:
            is_word = ~is_sign(counts.terms)
            vocabulary = counts.terms[is_word] if is_word.any() else counts.terms
        ks = {
            terms: [size.k for size in some]
            for terms, some in groupby(sizes, key=lambda size: size.terms)
        }
        by_wording = isinstance(self.method, WordingSvm) and sizes[0].k is None
        steps = replace(self.features, weighting=None) if by_wording else self.features
        features = steps.apply(counts, labelling, list(ks), progress)
        for (m, own_terms), each_k in zip(features, ks.values(), strict=True):
            if by_wording:
                has_all = len(m.terms) == len(counts.terms) and self._is_unbounded
                wording, cells = Wording.fit(documents.with_counts(m), has_all, progress)
                training = TrainingSet(cells, m.docs, labelling, False)
                yield Prepared(training, m.encoder, vocabulary, wording=wording)
                continue
            if most := min(max(k or 0 for k in each_k), *m.shape):
                svd = truncated_svd(m.cells, most, progress=progress)
            for k in each_k:
                training, basis = TrainingSet(m.cells, m.docs, labelling, False, own_terms), None
                if k is not None:
                    basis = np.ascontiguousarray(basis_of(svd.u[:, :k], svd.s[:k]))
                    training = TrainingSet(project(m.cells, basis), m.docs, labelling, True)
                yield Prepared(training, m.encoder, vocabulary, basis)

    @property
    def _is_unbounded(self) -> bool:
        least, most = self.bounds
        return (least or 0) <= 1 and most is None


# GATHERED from learn.validate.refitting: Fits every step of an experiment on some documents, and
# tries the result on the others.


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


# GATHERED from learn.validate.experiment: One description of a whole run, from texts to labels.


METHODS: dict[str, Callable[..., Method]] = {
    method.name: method for method in (NaiveBayes, Rocchio, Knn, Svm, DecisionTree, WordingSvm)
}
_BOUNDS = ("min_glob_freq", "max_glob_freq")
_USUAL_VALUES = {
    "terms": (10, 30, 100, 300, 1000, 3000, 10_000, 30_000),
    "k": (2, 5, 10, 20, 50, 100, 200),
}


@dataclass(frozen=True, repr=False)
class Experiment:
    """How to count, select, weight, reduce and classify, in that order. Immutable.

    Its ``repr`` is valid Python, and ``Experiment(**e.to_dict()) == e``.

    Parameters
    ----------
    method
        "naive_bayes", "rocchio", "knn", "svm", "decision_tree" or "wording".
    options
        Arguments of the function of that name; "wording" takes ``c``. Here the ``alpha`` of Naive
        Bayes can also be "auto": the one with the best micro + macro F₁ in training folds.
    counting
        Arguments of `textmatrix`. A matrix is already counted, so only ``min_glob_freq`` and
        ``max_glob_freq`` apply to it.
    terms
        How many terms to keep, or ``None`` for all.
    selection
        The ``method`` of `select_terms`.
    combine
        As for `select_terms`. By default "max", or "per_class" for multi-label data, where each
        class then uses only its own terms.
    max_overlap
        As for `select_terms`.
    weighting
        Arguments of `weight`, or ``None`` for counts. "auto" is counts for Naive Bayes, and the
        defaults of `weight` for the others. Without ``k``, "wording" has weights of its own.
    k
        The number of LSA dimensions, or ``None`` to classify by the terms. Like ``terms``, it is
        lowered to what the data has.
    tune_thresholds
        Whether those of multi-label data are set by five folds of the training documents.
    calibrate
        Whether probabilities are fitted, in such folds, to be right as often as they claim.
    abstain
        Whether a text that is empty or has no known term gets no label. If not, it is classed as
        an empty text is.

    Examples
    --------
    >>> corpus = lp.example("reviews")
    >>> run = lp.Experiment("svm", counting={"stopwords": lp.stopwords("english")})
    >>> run.evaluate(corpus)
    <Evaluation: 200 documents, macro F ...>
    >>> run.fit(corpus).predict("The soup was cold.").tolist()
    ['food']
    """

    method: str = "naive_bayes"
    options: Mapping[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    counting: Mapping[str, Any] = field(default_factory=dict)
    terms: int | None = None
    selection: str = "chi_square"
    combine: str | None = None
    max_overlap: float | None = None
    weighting: Mapping[str, Any] | str | None = "auto"
    k: int | None = None
    tune_thresholds: bool = True
    calibrate: bool = False
    abstain: bool = True

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        functions: dict[str, Any] = {
            "options": METHODS[self.method],
            "counting": textmatrix,
            "weighting": weight,
        }
        for each in fields(self):
            value = check_json_value(each.name, getattr(self, each.name))
            if each.name in functions and not (
                each.name == "weighting" and value in ("auto", None)
            ):
                value = check_options(each.name, value, functions[each.name])
            object.__setattr__(self, each.name, value)
        for name in ("terms", "k"):
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))
        for name in ("calibrate", "abstain"):
            if getattr(self, name) not in (True, False):
                raise LsaError(Setting(name), f" is True or False, not {getattr(self, name)!r}.")
        require_selection("selection", self.selection, self.combine or "max", self.max_overlap)
        check_bounds("glob_freq", *map(self.counting.get, _BOUNDS))
        if isinstance(self.weighting, Mapping):
            weight(np.ones((1, 1)), **self.weighting)
        if isinstance(self.learner, NaiveBayes) and self.k is not None:
            raise LsaError(NO_SPACE, setting="k")

    @property
    def learner(self) -> Method:
        """The method, as a dataclass of all its options."""
        return METHODS[self.method](**self.options)

    @property
    def weight_options(self) -> Mapping[str, Any] | None:
        """The arguments of `weight` that ``weighting`` stands for, or ``None`` for counts."""
        if isinstance(self.weighting, str):
            return None if self.method == NaiveBayes.name else {}
        return self.weighting

    def to_dict(self) -> dict[str, Any]:
        """Give every setting, in types that JSON can hold.

        Returns
        -------
        dict
            The keyword arguments that make this experiment again.
        """
        settings = {each.name: getattr(self, each.name) for each in fields(self)}
        return json.loads(json.dumps(settings, default=dict))

    def count(self, corpus: Corpus, *, progress: Progress = silent) -> TextMatrix:
        """Count a corpus once, to try many runs on it.

        Parameters
        ----------
        corpus
            The texts.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        TextMatrix
            The counts without ``min_glob_freq`` and ``max_glob_freq``, which each fold fits anew.
        """
        options = {name: value for name, value in self.counting.items() if name not in _BOUNDS}
        return textmatrix(corpus, **options, progress=progress)

    def fit(
        self, data: Corpus | MatrixLike, labels: Any = None, *, progress: Progress = silent
    ) -> Classifier:
        """Fit every step on all the labelled documents.

        Parameters
        ----------
        data
            A `Corpus`, or a matrix of plain counts.
        labels
            One entry for each document: a class, a list of classes, or ``None`` to leave it out. By
            default, those of the corpus.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        Classifier
            The model, which takes raw text.
        """
        documents, labelling, takes_rows = self._prepared(data, labels, progress)
        refitter = self._refitter(documents, [Size(self.terms, self.k)])
        model = next(refitter.models(labelling, self.calibrate, progress))
        return replace(model, takes_rows=takes_rows)

    def evaluate(
        self,
        data: Corpus | MatrixLike,
        labels: Any = None,
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Evaluation:
        """Cross-validate, with every step fitted on the training part of each fold alone.

        Documents with the same counts stay together, unless the parts are given.

        Parameters
        ----------
        data
            A `Corpus`, or a matrix of plain counts.
        labels
            As for `fit`.
        folds
            A number of stratified folds, or a group for each document: each group is held out in
            turn.
        test
            Makes one split in place of folds: the share to hold out, or the documents themselves,
            as a mask, names or positions.
        seed
            Decides how the documents are divided.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        Evaluation
            The predictions for the documents that were held out.
        """
        documents, labelling, _ = self._prepared(data, labels, progress)
        numbers = fold_numbers(labelling, documents.counts.docs, folds, test, seed)
        refitter = self._refitter(documents, [Size(self.terms, self.k)])
        return refitter.evaluations(labelling, numbers, self.calibrate, progress)[0]

    def curve(
        self,
        data: Corpus | MatrixLike,
        labels: Any = None,
        *,
        over: str = "terms",
        values: Iterable[int] | None = None,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Cross-validate at several numbers of terms or of dimensions.

        A fold scores its terms once, and has one SVD for all k.

        Parameters
        ----------
        data
            A `Corpus`, or a matrix of plain counts.
        labels
            As for `fit`.
        over
            The setting to vary: "terms" or "k".
        values
            The values to try, each lowered to what the data has. By default they rise in steps, to
            all the terms or to k = 200.
        folds
            As for `evaluate`.
        test
            As for `evaluate`.
        seed
            Decides how the documents are divided.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        pandas.DataFrame
            The `Evaluation.summary` at each value, as rows.
        """
        check_choice("over", over, _USUAL_VALUES)
        if over == "k" and self.method == NaiveBayes.name:
            raise LsaError(NO_SPACE, setting="over")
        if values is not None:
            values = list(values) if isinstance(values, Iterable) else [values]
            if not values:
                raise LsaError(
                    f"Give at least one whole number as the values of {over}.", setting="values"
                )
            for value in values:
                check_count("values", value, called=f"Each value of {over}")
        documents, labelling, _ = self._prepared(data, labels, progress)
        numbers = fold_numbers(labelling, documents.counts.docs, folds, test, seed)
        most = len(self._refitter(documents, []).training_documents(labelling).counts.terms)
        if over == "k":
            most = min(most, len(numbers) - np.bincount(numbers)[1:].max())
        usual = (*_USUAL_VALUES[over], most) if over == "terms" else _USUAL_VALUES[over]
        points = sorted({int(min(value, most)) for value in values or usual})
        sizes = [Size(n, self.k) if over == "terms" else Size(self.terms, n) for n in points]
        results = self._refitter(documents, sizes).evaluations(labelling, numbers, False, progress)
        return pd.DataFrame([each.summary() for each in results], pd.Index(points, name=over))

    def _refitter(self, documents: Documents, sizes: list[Size]) -> Refitter:
        in_terms = any(size.k is None for size in sizes)
        if self.method == WordingSvm.name and in_terms and self.weighting != "auto":
            advice = "has weights of its own, unless it classifies in a space with "
            raise LsaError('The method "wording" ', advice, Setting("k"), ".", setting="weighting")
        least, most = map(self.counting.get, _BOUNDS)
        features = FeatureSteps(self.selection, self.combine, self.max_overlap, self.weight_options)
        steps = (least, most), features, self.learner, self.tune_thresholds, self.abstain
        return Refitter(Pipeline(*steps), documents, sizes)

    def _prepared(
        self, data: Any, labels: Any, progress: Progress
    ) -> tuple[Documents, Labelling, bool]:
        """The documents, their labels, and whether they came as the rows of a table."""
        labels = list(labels) if isinstance(labels, Iterator) else labels
        if takes_rows := has_items_in_rows(data, labels):
            data = with_items_in_columns(data)
        if isinstance(data, Corpus):
            labels = labels_for(data if labels is None else labels, pd.Index(data.names))
        documents = data if isinstance(data, Documents) else self._documents(data, progress)
        require_copies(documents.counts, 4, "Learning from")
        repeats = repeat_groups(documents.counts, self.counting.get(_BOUNDS[0]))
        return documents, Labelling.of(labels, documents.counts.docs, repeats), takes_rows

    def _documents(self, data: Any, progress: Progress) -> Documents:
        if isinstance(data, Corpus):
            counts = self.count(data, progress=progress)
            if self.method == WordingSvm.name:
                return Documents.in_order(counts, data.texts, progress)
            return Documents(counts)
        if isinstance(data, LSASpace) or (counts := finite_matrix(data)).recipe.is_weighted:
            raise LsaError(
                "An experiment fits its own weights and space, so that they never see the test "
                "documents. Pass the corpus or its plain counts, and set ",
                Setting("weighting"),
                " and ",
                Setting("k"),
                ".",
                setting="data",
            )
        return Documents(counts)

    def _repr_html_(self) -> str:
        return html_view("Experiment", pd.Series(self.to_dict()).map(str))

    def __repr__(self) -> str:
        usual = Experiment().to_dict()
        settings = [
            f"{name}={value!r}"
            for name, value in self.to_dict().items()
            if name != "method" and value != usual[name]
        ]
        return f"Experiment({', '.join([repr(self.method), *settings])})"

    def __hash__(self) -> int:
        return hash((self.method, self.terms, self.k))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Experiment, **self.to_dict()), ()
