"""One description of a whole run, from texts to labels."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import partial
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, listed
from lsa_port.learn.checks import finite_matrix, require_choice, require_whole
from lsa_port.learn.classify.bayes import NO_SPACE, NaiveBayes
from lsa_port.learn.classify.classifier import Classifier, Method
from lsa_port.learn.classify.nearest_centroid import Rocchio
from lsa_port.learn.classify.nearest_neighbors import Knn
from lsa_port.learn.classify.support_vectors import Svm
from lsa_port.learn.classify.trees import DecisionTree
from lsa_port.learn.labelling import Labelling
from lsa_port.learn.select.features import FeatureSteps
from lsa_port.learn.select.selection import require_selection
from lsa_port.learn.validate.evaluation import Evaluation
from lsa_port.learn.validate.refitting import Pipeline, Refitter, Size
from lsa_port.learn.validate.splits import fold_numbers
from lsa_port.matrix.building import textmatrix
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.matrix.weighting import weight
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.tokenizer import checked_bounds

METHODS: dict[str, Callable[..., Method]] = {
    method.name: method for method in (NaiveBayes, Rocchio, Knn, Svm, DecisionTree)
}
_BOUNDS = ("min_glob_freq", "max_glob_freq")
_USUAL_VALUES = {
    "terms": (10, 30, 100, 300, 1000, 3000, 10_000, 30_000),
    "k": (2, 5, 10, 20, 50, 100, 200),
}


@dataclass(frozen=True, repr=False)
class Experiment:
    """How to count, select, weight, reduce and classify, in that order. Immutable.

    - ``method`` names a classifier, such as "svm", and ``options`` holds its arguments.
    - ``counting`` holds arguments of `textmatrix`.
    - ``terms`` is how many to keep, by the ``selection``, ``combine`` and ``max_overlap`` of
      `select_terms`. By default, each class of multi-label data keeps that many of its own.
    - ``weighting`` holds arguments of `weight`, or is ``None`` for counts. "auto" is counts for
      Naive Bayes, and the defaults of `weight` for the others.
    - ``k`` is the number of LSA dimensions. Like ``terms``, it is lowered to what the data has.
    - ``tune_thresholds`` sets those of multi-label data by five folds of the training documents.

    The data is a `Corpus`, or a matrix of counts with its labels. A matrix is already counted, so
    of ``counting`` only the bounds ``*_glob_freq`` apply to it. Unlabelled documents play no part.
    The ``repr`` is valid Python, and ``Experiment(**e.to_dict()) == e``.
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

    def __post_init__(self) -> None:
        require_choice("method", self.method, METHODS)
        takers: dict[str, Any] = {
            "options": METHODS[self.method],
            "counting": textmatrix,
            "weighting": weight,
        }
        for each in fields(self):
            value = _plain(getattr(self, each.name), each.name)
            if each.name in takers and not (each.name == "weighting" and value in ("auto", None)):
                value = _arguments(value, each.name, takers[each.name])
            object.__setattr__(self, each.name, value)
        for name in ("terms", "k"):
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name))
        require_selection("selection", self.selection, self.combine or "max", self.max_overlap)
        checked_bounds("glob_freq", *map(self.counting.get, _BOUNDS))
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
        """Every setting, in types that JSON can hold."""
        settings = {each.name: getattr(self, each.name) for each in fields(self)}
        return json.loads(json.dumps(settings, default=dict))

    def count(self, corpus: Corpus, *, progress: Progress = silent) -> TextMatrix:
        """The counts before any bound is fitted. Pass them on to try many runs on one corpus."""
        options = {name: value for name, value in self.counting.items() if name not in _BOUNDS}
        return textmatrix(corpus, **options, progress=progress)

    def fit(
        self, data: Corpus | MatrixLike, labels: Any = None, *, progress: Progress = silent
    ) -> Classifier:
        """The model of all the labelled documents."""
        counts, labelling = self._prepared(data, labels, progress)
        return next(self._refitter(counts, [Size(self.terms, self.k)]).models(labelling, progress))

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

        ``folds`` is a number of stratified folds, or a group for each document: each group is
        held out in turn. With ``test`` there is one split instead. It is the share to hold out,
        or the documents themselves, as a mask, names or positions.
        """
        counts, labelling = self._prepared(data, labels, progress)
        numbers = fold_numbers(labelling, counts.docs, folds, test, seed)
        refitter = self._refitter(counts, [Size(self.terms, self.k)])
        return refitter.evaluations(labelling, numbers, progress)[0]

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
        """The `Evaluation.summary` at each of the ``values`` of "terms" or of "k", as rows.

        A value above what the data has is lowered to that. By default the values rise in steps,
        to all the terms or to k = 200. A fold scores its terms once, and has one SVD for all k.
        """
        require_choice("over", over, _USUAL_VALUES)
        if over == "k" and self.method == NaiveBayes.name:
            raise LsaError(NO_SPACE, setting="over")
        if values is not None:
            values = list(values) if isinstance(values, Iterable) else [values]
            if not values:
                raise LsaError(
                    f"Give at least one whole number as the values of {over}.", setting="values"
                )
            for value in values:
                require_whole("values", value, called=f"Each value of {over}")
        counts, labelling = self._prepared(data, labels, progress)
        numbers = fold_numbers(labelling, counts.docs, folds, test, seed)
        most = len(self._refitter(counts, []).training_counts(labelling).terms)
        if over == "k":
            most = min(most, len(numbers) - np.bincount(numbers)[1:].max())
        usual = (*_USUAL_VALUES[over], most) if over == "terms" else _USUAL_VALUES[over]
        points = sorted({int(min(value, most)) for value in values or usual})
        sizes = [Size(n, self.k) if over == "terms" else Size(self.terms, n) for n in points]
        results = self._refitter(counts, sizes).evaluations(labelling, numbers, progress)
        return pd.DataFrame([each.summary() for each in results], pd.Index(points, name=over))

    def _refitter(self, counts: TextMatrix, sizes: list[Size]) -> Refitter:
        least, most = map(self.counting.get, _BOUNDS)
        features = FeatureSteps(self.selection, self.combine, self.max_overlap, self.weight_options)
        pipeline = Pipeline((least, most), features, self.learner, self.tune_thresholds)
        return Refitter(pipeline, counts, sizes)

    def _prepared(self, data: Any, labels: Any, progress: Progress) -> tuple[TextMatrix, Labelling]:
        if isinstance(data, Corpus):
            labelling = Labelling.of(data if labels is None else labels, pd.Index(data.names))
            return self.count(data, progress=progress), labelling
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
        return counts, Labelling.of(labels, counts.docs)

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


def _plain(value: Any, name: str) -> Any:
    """``value`` in Python's own types, with tuples for lists."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not np.isfinite(value):
        raise LsaError(
            Setting(name), f" must be a finite number, not {value}. None stands for no bound."
        )
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {key: _plain(each, key) for key, each in value.items()}
    if isinstance(value, Iterable):
        words = map(str, value)
        return tuple(sorted(words) if isinstance(value, set | frozenset) else words)
    raise LsaError(
        Setting(name), f" must be a number, a text or a list; not a {type(value).__name__}."
    )


def _arguments(given: Any, name: str, taker: Callable[..., Any]) -> Mapping[str, Any]:
    known = [
        parameter.name
        for parameter in inspect.signature(taker).parameters.values()
        if parameter.default is not parameter.empty and parameter.name != "progress"
    ]
    if not isinstance(given, dict):
        raise LsaError(
            Setting(name), f" is a dict with keys from {listed(known, 20)}; not {given!r}."
        )
    if unknown := [key for key in given if key not in known]:
        raise LsaError(
            Setting(name), f" cannot hold {listed(unknown)}. It takes {listed(known, 20)}."
        )
    return MappingProxyType(given)
