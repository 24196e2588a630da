"""One description of a whole run, from texts to labels."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.html_views import html_view
from lsa_port.learn.checks import finite_matrix, require_choice, require_copies, require_whole
from lsa_port.learn.classify.bayes import NO_SPACE, NaiveBayes
from lsa_port.learn.classify.classifier import Classifier
from lsa_port.learn.classify.fitting import Method
from lsa_port.learn.classify.nearest_centroid import Rocchio
from lsa_port.learn.classify.nearest_neighbors import Knn
from lsa_port.learn.classify.support_vectors import Svm
from lsa_port.learn.classify.trees import DecisionTree
from lsa_port.learn.classify.wording import WordingSvm
from lsa_port.learn.documents import Documents, repeat_groups
from lsa_port.learn.labelling import Labelling, labels_for
from lsa_port.learn.orientation import has_items_in_rows, with_items_in_columns
from lsa_port.learn.select.features import FeatureSteps
from lsa_port.learn.select.selection import require_selection
from lsa_port.learn.validate.arguments import checked_arguments, plain_value
from lsa_port.learn.validate.evaluation import Evaluation
from lsa_port.learn.validate.pipeline import Pipeline, Size
from lsa_port.learn.validate.refitting import Refitter
from lsa_port.learn.validate.splits import fold_numbers
from lsa_port.matrix.building import textmatrix
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.matrix.weighting import weight
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.bounds import checked_bounds
from lsa_port.text.corpus import Corpus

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
        require_choice("method", self.method, METHODS)
        functions: dict[str, Any] = {
            "options": METHODS[self.method],
            "counting": textmatrix,
            "weighting": weight,
        }
        for each in fields(self):
            value = plain_value(getattr(self, each.name), each.name)
            if each.name in functions and not (
                each.name == "weighting" and value in ("auto", None)
            ):
                value = checked_arguments(value, each.name, functions[each.name])
            object.__setattr__(self, each.name, value)
        for name in ("terms", "k"):
            if getattr(self, name) is not None:
                require_whole(name, getattr(self, name))
        for name in ("calibrate", "abstain"):
            if getattr(self, name) not in (True, False):
                raise LsaError(Setting(name), f" is True or False, not {getattr(self, name)!r}.")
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
