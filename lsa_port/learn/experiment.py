"""An `Experiment` describes a whole run from texts to labels, and fits or cross-validates it.

Every step is fitted again in each fold. What is tuned (smoothing, thresholds and calibration) is
tuned in inner folds of the training documents, so no model has seen a document that tests it.
Nothing is tuned on fewer than 20 independent documents.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import partial
from inspect import signature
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
    check_switch,
)
from lsa_port.core.errors import LsaError, Setting, collected_warnings
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.learn.bayes import ALPHAS, NO_SPACE, NaiveBayes
from lsa_port.learn.calibration import best_thresholds, can_tune, fit_calibration
from lsa_port.learn.classifier import (
    Classifier,
    Method,
    Trainer,
    TrainingSet,
    assign_classes,
    basis_of,
    can_abstain,
    probabilities_of,
    project,
    scores_of,
)
from lsa_port.learn.documents import (
    Documents,
    as_training_table,
    finite_matrix,
    has_items_in_rows,
    is_punctuation,
    matrix_of_rows,
    require_copies,
)
from lsa_port.learn.evaluation import Evaluation, label_table, micro_and_macro_f
from lsa_port.learn.labels import DocumentIndex, Labelling, Labels, entries_of, labels_for
from lsa_port.learn.nearest import Knn, Rocchio
from lsa_port.learn.selection import check_selection, select_at_sizes
from lsa_port.learn.splits import (
    TRAINING_ONLY,
    count_testable_groups,
    fold_numbers,
    inseparable_groups,
    stratified_folds,
    units_of,
)
from lsa_port.learn.support_vectors import Svm, WordingSvm
from lsa_port.learn.trees import DecisionTree
from lsa_port.learn.wording_features import Wording
from lsa_port.linalg import truncated_svd
from lsa_port.matrix.building import textmatrix, trim_within
from lsa_port.matrix.cells import stored_values
from lsa_port.matrix.conforming import conform_matrix
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.matrix.weighting import weight
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.frames import are_texts
from lsa_port.text.corpus import Corpus, as_corpus

_METHODS: dict[str, Callable[..., Method]] = {
    method.name: method for method in (NaiveBayes, Rocchio, Knn, Svm, DecisionTree, WordingSvm)
}
METHOD_OPTIONS = {name for method in _METHODS.values() for name in signature(method).parameters}
"""What the ``options`` of any method may hold."""

_BOUNDS = ("min_glob_freq", "max_glob_freq")
_USUAL_VALUES = {
    "terms": (10, 30, 100, 300, 1000, 3000, 10_000, 30_000),
    "k": (2, 5, 10, 20, 50, 100, 200),
}
# A fold takes, sorts, trims and weights the counts, and each step makes a copy.
_COPIES_OF_COUNTS = 4
_INNER_FOLDS = 5
# What suits fewer independent documents than this is luck, so the method's own numbers stand.
_FEWEST_TO_TUNE = 20
# With this many held-out documents, more folds would hardly change a calibration.
_ENOUGH_TO_CALIBRATE = 1000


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
        Bayes can also be "auto": the one with the best micro + macro F₁ in training folds,
        or 1 with fewer than 20 independent documents.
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
        The rows of a table are taken as they are, unless they are counts: none is negative, and
        they go by cosine or, for an SVM or a tree, are mostly zeros.
    k
        The number of LSA dimensions, or ``None`` to classify by the terms. Like ``terms``, it is
        lowered to what the data has.
    tune_thresholds
        Whether those of multi-label data are set by five folds of the training documents.
    calibrate
        Whether probabilities are fitted, in such folds, to be right as often as they claim.
        With fewer than 20 independent documents they stay the method's own.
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
        check_choice("method", self.method, _METHODS)
        settings = {
            each.name: check_json_value(each.name, getattr(self, each.name))
            for each in fields(self)
        }
        settings["options"] = check_options("options", settings["options"], _METHODS[self.method])
        settings["counting"] = check_options("counting", settings["counting"], textmatrix)
        if settings["weighting"] not in ("auto", None):
            settings["weighting"] = check_options("weighting", settings["weighting"], weight)
        for name, value in settings.items():
            object.__setattr__(self, name, value)

        check_count("terms", self.terms, also=(None,))
        check_count("k", self.k, also=(None,))
        for name in ("tune_thresholds", "calibrate", "abstain"):
            check_switch(name, settings[name])
        check_selection("selection", self.selection, self.combine or "max", self.max_overlap)
        check_bounds("glob_freq", *_bounds(self))
        if isinstance(self.weighting, Mapping):
            # Weighting one cell checks the values of the options.
            weight(np.ones((1, 1)), **self.weighting)
        if isinstance(_method_of(self), NaiveBayes) and self.k is not None:
            raise LsaError(NO_SPACE, setting="k")

    def to_dict(self) -> dict[str, Any]:
        """Give every setting, in types that JSON can hold.

        Returns
        -------
        dict
            The keyword arguments that make this experiment again.
        """
        settings = {each.name: getattr(self, each.name) for each in fields(self)}
        return json.loads(json.dumps(settings, default=dict))

    def count(self, corpus: Corpus, *, progress: Progress | None = None) -> TextMatrix:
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
        return textmatrix(corpus, **options, progress=check_progress(progress))

    def fit(
        self,
        data: Corpus | MatrixLike,
        labels: Labels | None = None,
        *,
        progress: Progress | None = None,
    ) -> Classifier:
        """Fit every step on all the labelled documents.

        Parameters
        ----------
        data
            A `Corpus`, or a matrix of plain counts.
        labels
            One entry for each document: a class, a list of classes, or ``None`` to leave it out. By
            default, those of the corpus. A Series is matched by its index.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        Classifier
            The model, which takes raw text.
        """
        progress = check_progress(progress)
        documents, labelling = _read_data(self, data, labels, progress)
        pipeline = _Pipeline(self, documents, [_Size(self.terms, self.k)])
        model = next(pipeline.fit(labelling, self.calibrate, progress))
        return replace(model, takes_rows=documents.are_points)

    def evaluate(
        self,
        data: Corpus | MatrixLike,
        labels: Labels | None = None,
        *,
        folds: int | Iterable[Any] | None = None,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> Evaluation:
        """Cross-validate, with every step fitted on the training part of each fold alone.

        Repeats and near repeats stay together, and so do the rows of one split text or one speaker,
        unless the parts are given.

        Parameters
        ----------
        data
            A `Corpus`, or a matrix of plain counts.
        labels
            As for `fit`.
        folds
            A number of stratified folds, or a group for each document: each group is held out in
            turn. By default five, or as many as the documents allow.
        test
            Makes one split in place of folds: the share to hold out, or the documents themselves,
            as a `stratified_split`, a mask, names or labels of their index. Unless that holds
            integers, positions work too.
        seed
            Decides how the documents are divided.
        progress
            Called with the stage and the share of it that is done. It may raise `Cancelled`.

        Returns
        -------
        Evaluation
            The predictions for the documents that were held out.
        """
        progress = check_progress(progress)
        documents, labelling = _read_data(self, data, labels, progress)
        labelling, numbers = fold_numbers(labelling, documents, folds, test, seed)
        pipeline = _Pipeline(self, documents, [_Size(self.terms, self.k)])
        return pipeline.evaluate(labelling, numbers, self.calibrate, progress)[0]

    def curve(
        self,
        data: Corpus | MatrixLike,
        labels: Labels | None = None,
        *,
        over: str = "terms",
        values: Iterable[int] | None = None,
        folds: int | Iterable[Any] | None = None,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress | None = None,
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
        progress = check_progress(progress)
        check_choice("over", over, _USUAL_VALUES)
        if over == "k" and self.method == NaiveBayes.name:
            raise LsaError(NO_SPACE, setting="over")
        wanted = None if values is None else _check_values(values, over)
        documents, labelling = _read_data(self, data, labels, progress)
        labelling, numbers = fold_numbers(labelling, documents, folds, test, seed)

        training = _Pipeline(self, documents, []).training_documents(labelling)
        points = _curve_points(over, wanted, len(training.counts.terms), numbers)
        if over == "terms":
            sizes = [_Size(terms, self.k) for terms in points]
        else:
            sizes = [_Size(self.terms, k) for k in points]
        results = _Pipeline(self, documents, sizes).evaluate(labelling, numbers, False, progress)
        return pd.DataFrame([each.summary() for each in results], pd.Index(points, name=over))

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


class _Size(NamedTuple):
    """A number of terms and of dimensions."""

    terms: int | None
    k: int | None


class _Pipeline:
    """The steps of an experiment after counting, on one set of documents.

    Models of several ``sizes`` share their work.
    """

    def __init__(
        self, experiment: Experiment, documents: Documents, sizes: Sequence[_Size]
    ) -> None:
        self._experiment, self._documents, self._sizes = experiment, documents, sizes
        self._is_wording = experiment.method == WordingSvm.name and any(
            size.k is None for size in sizes
        )
        if self._is_wording and experiment.weighting != "auto":
            raise LsaError(
                'The method "wording" has weights of its own, ',
                "unless it classifies in a space with ",
                Setting("k"),
                ".",
                setting="weighting",
            )
        # Inner folds choose among these, if there are several.
        method = _method_of(experiment)
        self._methods = [method]
        if isinstance(method, NaiveBayes) and method.alpha == "auto":
            self._methods = [replace(method, alpha=alpha) for alpha in ALPHAS]
        # If terms stayed in order of appearance, held-out texts would decide the ties between them.
        self._term_order = _alphabetical_order(documents.counts.terms)

    def fit(
        self, labelling: Labelling, calibrate: bool, progress: Progress
    ) -> Iterator[Classifier]:
        """A model of each size, which has seen only the documents of ``labelling``."""
        methods, members = self._methods, labelling.members
        has_enough = count_testable_groups(labelling) >= _FEWEST_TO_TUNE
        if not has_enough:
            methods, calibrate = methods[:1], False
        tunes_thresholds = (
            self._experiment.tune_thresholds
            and labelling.multi_label
            and has_enough
            and can_tune(members)
        )
        if len(methods) > 1 or tunes_thresholds:
            wanted = len(members)
        elif calibrate:
            wanted = _ENOUGH_TO_CALIBRATE
        else:
            wanted = 0
        inner_scores = self._inner_scores(labelling, wanted, progress)

        for trainer, scores in zip(self._prepare(labelling, progress), inner_scores, strict=True):
            models = [trainer.fit(method, progress) for method in methods]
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

        A result of one size alone has probabilities.
        """
        predicted = np.zeros((len(self._sizes), *labelling.members.shape), bool)
        has_label = np.zeros(predicted.shape[:2], bool)
        # A single split has no other folds to be calibrated by, so its model is calibrated itself.
        is_one_split = folds.max() == 1
        calibrate = calibrate and count_testable_groups(labelling) >= _FEWEST_TO_TUNE
        probabilities = None
        if len(self._sizes) == 1:
            probabilities = _HeldOutProbabilities(labelling, calibrate and not is_one_split)
        for tested, new, report in self._folds(labelling, folds, "Fold", progress):
            trained = labelling.trained_on(tested)
            others = labelling.members[trained]
            is_left = others.any(axis=0)
            if not is_one_split and others[:, is_left].all():
                # The fold holds all but one class. To leave it out would flatter the score.
                predicted[:, tested], has_label[:, tested] = is_left, is_left.any()
                continue
            models = self.fit(labelling.part(trained), calibrate and is_one_split, report)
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
        groups = pd.factorize(labelling.groups[tested])[0]
        if probabilities is not None:
            more_columns["probability"] = probabilities.of_likeliest()[tested]
        results = []
        for members, is_labelled in zip(predicted, has_label, strict=True):
            entries = entries_of(members[tested], classes, multi_label, is_labelled[tested])
            results.append(Evaluation(label_table(docs, true, entries, more_columns), units=groups))
        return results

    def training_documents(self, labelling: Labelling) -> Documents:
        """The labelled documents, over the terms that they contain within bounds."""
        documents = self._documents.take(labelling.positions)
        counts = documents.counts[self._term_order]
        # Each fold would warn again of the same empty documents.
        with collected_warnings():
            counts = trim_within(counts, *_bounds(self._experiment), "glob_freq")
        return documents.with_counts(counts)

    def _prepare(self, labelling: Labelling, progress: Progress) -> Iterator[Trainer]:
        """The features at each size. Terms are scored once, and one SVD serves every k."""
        progress("Weighting", 0.0)
        experiment, documents = self._experiment, self.training_documents(labelling)
        labelling = replace(labelling, positions=np.arange(len(labelling.positions)))
        are_points, vocabulary = self._documents.are_points, None
        if experiment.abstain and can_abstain(experiment.method, are_points):
            vocabulary = _vocabulary(documents.counts.terms)
        ks_by_terms = {
            terms: [size.k for size in some]
            for terms, some in groupby(self._sizes, key=lambda size: size.terms)
        }
        options = experiment.selection, experiment.combine, experiment.max_overlap
        selections = select_at_sizes(
            documents.counts, labelling, list(ks_by_terms), *options, progress
        )
        for (m, own_terms), ks in zip(selections, ks_by_terms.values(), strict=True):
            if self._is_wording:
                min_docs, max_docs = _bounds(experiment)
                has_bounds = (min_docs or 0) > 1 or max_docs is not None
                has_every_term = len(m.terms) == len(documents.counts.terms) and not has_bounds
                wording, cells = Wording.fit(documents.with_counts(m), has_every_term, progress)
                training = TrainingSet(cells, m.docs, labelling, in_space=False)
                yield Trainer(training, m.encoder, vocabulary, wording=wording)
                continue
            m = _weigh(experiment, m, are_points)
            dims = min(max(k or 0 for k in ks), *m.shape)
            if dims:
                svd = truncated_svd(m.cells, dims, progress=progress)
            for k in ks:
                if k is None:
                    training = TrainingSet(m.cells, m.docs, labelling, False, own_terms, are_points)
                    yield Trainer(training, m.encoder, vocabulary)
                else:
                    basis = np.ascontiguousarray(basis_of(svd.u[:, :k], svd.s[:k]))
                    cells = project(m.cells, basis)
                    training = TrainingSet(cells, m.docs, labelling, True, are_points=are_points)
                    yield Trainer(training, m.encoder, vocabulary, basis)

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
        shape = (len(self._sizes), len(self._methods), *labelling.members.shape)
        count = min(_INNER_FOLDS, len(np.unique(labelling.groups)))
        if not wanted or count < 2:
            return np.broadcast_to(-np.inf, shape)
        require_floats(np.prod(shape, dtype=float), "Tuning", "Merge or leave out rare classes.")
        scores = np.full(shape, -np.inf)
        folds = stratified_folds(labelling, count, seed=0)
        for tested, new, report in self._folds(labelling, folds, "Tuning,", progress):
            # A fold of very few documents may leave one class or no term, and then tells nothing.
            with suppress(LsaError):
                training = labelling.part(labelling.trained_on(tested))
                for size, trainer in enumerate(self._prepare(training, report)):
                    for candidate, method in enumerate(self._methods):
                        model = trainer.fit(method, report)
                        own, has_label = _score_counts(model, new, report)
                        rows = np.flatnonzero(tested)[has_label]
                        columns = labelling.classes.get_indexer(model.classes)
                        scores[size, candidate][np.ix_(rows, columns)] = own[has_label]
            wanted -= int(tested.sum())
            if wanted <= 0:
                break
        return scores


class _HeldOutProbabilities:
    """Gathers the probability of each tested document's likeliest class, fold by fold.

    To ``calibrate`` a fold, the other folds' held-out scores serve, which saves folds within folds.
    """

    def __init__(self, labelling: Labelling, calibrate: bool) -> None:
        self._labelling, self._calibrate = labelling, calibrate
        self._scores = np.full(labelling.members.shape, -np.inf)
        self._folds: list[tuple[np.ndarray, np.ndarray]] = []
        self._probabilities = np.full(len(self._scores), np.nan)

    def add(
        self, model: Classifier, tested: np.ndarray, scores: np.ndarray, has_label: np.ndarray
    ) -> None:
        if not self._calibrate:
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


def _read_data(
    experiment: Experiment, data: Any, labels: Labels | None, progress: Progress
) -> tuple[Documents, Labelling]:
    if isinstance(labels, Iterator):
        labels = list(labels)
    data = as_training_table(data)
    if are_texts(data):
        data = as_corpus(data)
    if isinstance(data, Documents):
        documents = data
    elif isinstance(data, Corpus):
        # Labels that do not fit are refused before the time is spent on counting.
        labels = labels_for(data if labels is None else labels, DocumentIndex.of(data))
        counts = experiment.count(data, progress=progress)
        if experiment.method == WordingSvm.name:
            documents = Documents.in_order(counts, data.texts, progress)
        else:
            documents = Documents(counts, texts=data.texts)
        documents = documents._replace(units=units_of(data))
    elif has_items_in_rows(data, labels):
        documents = Documents(plain_counts(matrix_of_rows(data)), are_points=True)
    else:
        documents = Documents(plain_counts(data))
    require_copies(documents.counts, _COPIES_OF_COUNTS, "Learning from")
    min_docs, _ = _bounds(experiment)
    groups, repeats = inseparable_groups(documents, min_docs)
    return documents, Labelling.of(labels, DocumentIndex.of(documents.counts), groups, repeats)


def plain_counts(data: Any) -> TextMatrix:
    """``data`` as a matrix, unless it was weighted or reduced."""
    if not isinstance(data, LSASpace):
        counts = finite_matrix(data)
        if not counts.recipe.is_weighted:
            return counts
    raise LsaError(
        "An experiment fits its own weights and space, so that they never see the test "
        "documents. Pass the corpus or its plain counts, and set ",
        Setting("weighting"),
        " and ",
        Setting("k"),
        ".",
        setting="data",
    )


def _method_of(experiment: Experiment) -> Method:
    return _METHODS[experiment.method](**experiment.options)


def _weigh(experiment: Experiment, counts: TextMatrix, are_points: bool) -> TextMatrix:
    if isinstance(experiment.weighting, Mapping):
        return weight(counts, **experiment.weighting)
    if experiment.weighting is None or experiment.method == NaiveBayes.name:
        return counts
    if are_points:
        method = _method_of(experiment)
        # Unit length would put (1, 1) and (9, 9) in one place. Counts of words are mostly zeros.
        if isinstance(method, Rocchio | Knn):
            by_direction = method.metric_for(True) == "cosine"
        else:
            by_direction = 2 * counts.nnz < len(counts.terms) * len(counts.docs)
        if not by_direction or stored_values(counts.cells).min(initial=0) < 0:
            return counts
    return weight(counts)


def _bounds(experiment: Experiment) -> tuple[Any, Any]:
    """The fewest and the most documents that a term may be in, where ``None`` is no bound."""
    least, most = (experiment.counting.get(name) for name in _BOUNDS)
    return least, most


def _check_values(values: Any, over: str) -> list[int]:
    values = list(values) if isinstance(values, Iterable) else [values]
    if not values:
        raise LsaError(f"Give at least one whole number as the values of {over}.", setting="values")
    return [check_count("values", value, called=f"Each value of {over}") for value in values]


def _curve_points(over: str, wanted: list[int] | None, terms: int, folds: np.ndarray) -> list[int]:
    """The values to try, rising, each lowered to what the training documents have."""
    if over == "terms":
        most = terms
        usual = [*_USUAL_VALUES[over], terms]
    else:
        fewest_trained_on = len(folds) - np.bincount(folds)[1:].max()
        most = min(terms, int(fewest_trained_on))
        usual = list(_USUAL_VALUES[over])
    return sorted({min(value, most) for value in wanted or usual})


def _vocabulary(terms: pd.Index) -> pd.Index:
    """The terms of which a text needs one to get a label."""
    is_word = ~is_punctuation(terms)
    return terms[is_word] if is_word.any() else terms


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
