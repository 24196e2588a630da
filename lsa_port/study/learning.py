"""Runs an `Experiment` on a study's own counts, bounds, selection and weights."""

import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Setting, UnknownNameError, listed, unknown_name, warn
from lsa_port.learn import (
    Classifier,
    Evaluation,
    Experiment,
    Explanation,
    explain_class,
    term_table,
)
from lsa_port.learn.labelling import class_index
from lsa_port.progress import Progress, silent
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.settings import UNWEIGHTED, WEIGHTS
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus

_BOUNDS = {"min_glob_freq": "min_docs", "max_glob_freq": "max_docs"}
_OPTIONS = [name for name in inspect.signature(Experiment).parameters if name != "counting"]


class Learning:
    """The methods of `Study` that learn from its labels."""

    _stages: Stages

    @property
    def classes(self) -> pd.Index:
        """The different labels, in order. Without labels, the error says how to get them."""
        return class_index(labelled_corpus(self._stages, silent).labels or ())

    def evaluate(
        self,
        method: str = "naive_bayes",
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
        **options: Any,
    ) -> Evaluation:
        """Cross-validate a classifier of the labels.

        The study's bounds, selection and weights are fitted anew on the training part of each
        fold. Naive Bayes takes the counts unweighted.

        Parameters
        ----------
        method
            "naive_bayes", "bernoulli", "rocchio", "knn", "svm" or "decision_tree".
        folds, test, seed
            As in `Experiment.evaluate`.
        progress
            Called with each step's name and the share of it that is done.
        **options
            Arguments of `Experiment`, which override the study's: ``terms`` and ``selection`` keep
            the best terms, ``k`` classifies in that many dimensions, ``options`` go to the method.

        Returns
        -------
        Evaluation
            Every labelled document's prediction, by a model that had not seen it.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).evaluate(method="rocchio", k=20).accuracy > 0.85
        True
        """
        how = {"folds": folds, "test": test, "seed": seed}
        options["method"] = method
        return run_experiment(self._stages, "evaluate", options, progress, **how)

    def curve(
        self,
        method: str = "naive_bayes",
        *,
        over: str = "terms",
        values: Iterable[int] | None = None,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
        **options: Any,
    ) -> pd.DataFrame:
        """A classifier's scores against the number of terms or of dimensions.

        Parameters
        ----------
        method
            As in `evaluate`.
        over, values
            As in `Experiment.curve`.
        folds, test, seed, progress, **options
            As in `evaluate`.

        Returns
        -------
        pandas.DataFrame
            An `Evaluation.summary` for each value.
        """
        how = {"over": over, "values": values, "folds": folds, "test": test, "seed": seed}
        options["method"] = method
        return run_experiment(self._stages, "curve", options, progress, **how)

    def classifier(
        self, method: str = "naive_bayes", *, progress: Progress = silent, **options: Any
    ) -> Classifier:
        """Train a classifier on all the labelled documents.

        Parameters
        ----------
        method, progress, **options
            As in `evaluate`.

        Returns
        -------
        Classifier
            It reads new texts as this study read its own.

        Examples
        --------
        >>> lp.Study(lp.example("reviews")).classifier().predict("The soups were cold").tolist()
        ['food']
        """
        return run_experiment(self._stages, "fit", options | {"method": method}, progress)

    def find_class(self, name: Any) -> Any:
        """The class that a typed name stands for.

        Parameters
        ----------
        name
            A label, or its spelling in any letter case.

        Returns
        -------
        object
            One of `classes`.
        """
        known = self.classes
        found = [each for each in known if str(each) == str(name)]
        found = found or [each for each in known if str(each).casefold() == str(name).casefold()]
        if len(found) != 1:
            known_ones = listed(known, 40)
            raise UnknownNameError(f"There is no class {name!r}. The classes are {known_ones}.")
        return found[0]

    def class_terms(self, label: Any) -> pd.DataFrame:
        """How strongly each term goes with a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.

        Returns
        -------
        pandas.DataFrame
            The `term_table` of the counts.
        """
        label = self.find_class(label)
        return term_table(*self._counts_and_labels(), label)

    def explain_class(self, label: Any, **options: Any) -> Explanation:
        """Grow a short query that finds the documents of a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        **options
            Those of `lsa_port.explain_class`.

        Returns
        -------
        Explanation
            The query, step by step.
        """
        label = self.find_class(label)
        return explain_class(
            self._stages.space(silent), *self._counts_and_labels(), label, **options
        )

    def _counts_and_labels(self) -> tuple[Any, Any]:
        return self._stages.counts(silent), labelled_corpus(self._stages, silent).labels


def labelled_corpus(stages: Stages, progress: Progress) -> Corpus:
    """The corpus, or the error that says how to get labels."""
    corpus = stages.corpus(progress)
    if corpus is not None and corpus.labels is not None:
        return corpus
    if not stages.source.has_data:
        raise LsaError(f"This needs labels, and this is {NO_DATA}.", setting="contents")
    if corpus is None or (table := corpus.table) is None:
        raise LsaError("This needs labels: a table with a column of them, or a subfolder for each.")
    columns = listed(table.columns, 40)
    raise LsaError("This needs labels. Name their column with ", Setting("label"), f": {columns}.")


def run_experiment(
    stages: Stages, step: str, options: dict[str, Any], progress: Progress, **arguments: Any
) -> Any:
    """``step`` names a method of `Experiment`, and ``options`` override the study's choices."""
    corpus, settings = labelled_corpus(stages, progress), stages.settings
    for name in options.keys() - set(_OPTIONS):
        raise unknown_name("option", name, _OPTIONS)
    own: dict[str, Any] = {"terms": settings.best_terms, "selection": settings.selection}
    if options["method"] == "bernoulli":
        bayes = {"model": "bernoulli", **options.get("options", {})}
        options = options | {"method": "naive_bayes", "options": bayes}
    if options["method"] != "naive_bayes" and "weighting" not in options:
        own["weighting"] = None if settings.weighting == UNWEIGHTED else settings.weighting
        if len(settings.weighting) < len(WEIGHTS):
            warn("The weights of this space cannot be fitted again, so the default ones are used.")
    if not stages.is_fixed:
        own["counting"] = {bound: getattr(settings, name) for bound, name in _BOUNDS.items()}
    # An upper bound applied to all the documents has dropped terms that a fold would keep.
    counts = stages.all_counts if settings.max_docs and not stages.is_fixed else stages.counts
    with _own_names():
        experiment = Experiment(**own | options)
        data = counts(progress), corpus.labels
        return getattr(experiment, step)(*data, **arguments, progress=progress)


@contextmanager
def _own_names() -> Iterator[None]:
    try:
        yield
    except LsaError as error:
        if error.setting not in _BOUNDS:
            raise
        message = error.message.worded(lambda name, value: Setting(_BOUNDS.get(name, name), value))
        raise type(error)(message) from error
