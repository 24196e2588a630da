"""One description of a whole run, from texts to labels."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import partial
from typing import Any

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
from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.notebook import html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.learn.bayes import NO_SPACE, NaiveBayes
from lsa_port.learn.classifier import (
    Classifier,
    Method,
)
from lsa_port.learn.documents import (
    Documents,
    finite_matrix,
    has_items_in_rows,
    matrix_of_rows,
    require_copies,
)
from lsa_port.learn.evaluation import Evaluation
from lsa_port.learn.labels import (
    DocumentIndex,
    Labelling,
    Labels,
    labels_for,
)
from lsa_port.learn.nearest import Knn, Rocchio
from lsa_port.learn.pipeline import Pipeline, Size, Steps
from lsa_port.learn.selection import FeatureSteps, check_selection
from lsa_port.learn.splits import fold_numbers, inseparable_groups
from lsa_port.learn.support_vectors import Svm, WordingSvm
from lsa_port.learn.trees import DecisionTree
from lsa_port.matrix.building import textmatrix
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.matrix.weighting import weight
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus

_METHODS: dict[str, Callable[..., Method]] = {
    method.name: method for method in (NaiveBayes, Rocchio, Knn, Svm, DecisionTree, WordingSvm)
}
_BOUNDS = ("min_glob_freq", "max_glob_freq")
_USUAL_VALUES = {
    "terms": (10, 30, 100, 300, 1000, 3000, 10_000, 30_000),
    "k": (2, 5, 10, 20, 50, 100, 200),
}
# A fold takes, sorts, trims and weights the counts, and each step makes a copy.
_COPIES_OF_COUNTS = 4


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
        if isinstance(self.learner, NaiveBayes) and self.k is not None:
            raise LsaError(NO_SPACE, setting="k")

    @property
    def learner(self) -> Method:
        """The method, as a dataclass of all its options."""
        return _METHODS[self.method](**self.options)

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
        documents, labelling, takes_rows = _read_data(self, data, labels, progress)
        pipeline = _pipeline(self, documents, [Size(self.terms, self.k)])
        model = next(pipeline.fit(labelling, self.calibrate, progress))
        return replace(model, takes_rows=takes_rows)

    def evaluate(
        self,
        data: Corpus | MatrixLike,
        labels: Labels | None = None,
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress | None = None,
    ) -> Evaluation:
        """Cross-validate, with every step fitted on the training part of each fold alone.

        Repeated texts stay together, and so do documents with identical counts, unless the parts
        are given.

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
            as a mask, names, positions or a pandas Index of their rows.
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
        documents, labelling, _ = _read_data(self, data, labels, progress)
        numbers = fold_numbers(labelling, documents, folds, test, seed)
        pipeline = _pipeline(self, documents, [Size(self.terms, self.k)])
        return pipeline.evaluate(labelling, numbers, self.calibrate, progress)[0]

    def curve(
        self,
        data: Corpus | MatrixLike,
        labels: Labels | None = None,
        *,
        over: str = "terms",
        values: Iterable[int] | None = None,
        folds: int | Iterable[Any] = 5,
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
        documents, labelling, _ = _read_data(self, data, labels, progress)
        numbers = fold_numbers(labelling, documents, folds, test, seed)

        training = _pipeline(self, documents, []).training_documents(labelling)
        points = _curve_points(over, wanted, len(training.counts.terms), numbers)
        if over == "terms":
            sizes = [Size(terms, self.k) for terms in points]
        else:
            sizes = [Size(self.terms, k) for k in points]
        results = _pipeline(self, documents, sizes).evaluate(labelling, numbers, False, progress)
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


def _read_data(
    experiment: Experiment, data: Any, labels: Labels | None, progress: Progress
) -> tuple[Documents, Labelling, bool]:
    """The documents, their labels, and whether they came as the rows of a table."""
    if isinstance(labels, Iterator):
        labels = list(labels)
    takes_rows = has_items_in_rows(data, labels)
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
    else:
        documents = Documents(_plain_counts(matrix_of_rows(data) if takes_rows else data))
    require_copies(documents.counts, _COPIES_OF_COUNTS, "Learning from")
    min_docs, _ = _bounds(experiment)
    groups = inseparable_groups(documents, min_docs)
    return documents, Labelling.of(labels, DocumentIndex.of(documents.counts), groups), takes_rows


def _plain_counts(data: Any) -> TextMatrix:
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


def _pipeline(experiment: Experiment, documents: Documents, sizes: list[Size]) -> Pipeline:
    is_on_terms = any(size.k is None for size in sizes)
    if experiment.method == WordingSvm.name and is_on_terms and experiment.weighting != "auto":
        raise LsaError(
            'The method "wording" has weights of its own, unless it classifies in a space with ',
            Setting("k"),
            ".",
            setting="weighting",
        )
    min_docs, max_docs = _bounds(experiment)
    features = FeatureSteps(
        experiment.selection, experiment.combine, experiment.max_overlap, experiment.weight_options
    )
    steps = Steps(
        min_docs,
        max_docs,
        features,
        experiment.learner,
        experiment.tune_thresholds,
        experiment.abstain,
    )
    return Pipeline(steps, documents, sizes)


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
