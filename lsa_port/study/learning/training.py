"""What a study learns from its labels."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from lsa_port.errors import UnknownNameError, listed
from lsa_port.learn import Classifier, Evaluation, Explanation, explain_class, term_table
from lsa_port.learn.labelling import class_index
from lsa_port.progress import Progress, silent
from lsa_port.study.learning.experiments import DEFAULT_METHOD, labelled_corpus, run_experiment
from lsa_port.study.stages import Stages
from lsa_port.study.words.vocabulary import positions_where


class Learning:
    """The methods of `Study` that learn from its labels."""

    _stages: Stages

    @property
    def classes(self) -> pd.Index:
        """The different labels, in order. Without labels, the error says how to get them."""
        return class_index(labelled_corpus(self._stages, silent).labels or ())

    def evaluate(
        self,
        method: str = DEFAULT_METHOD,
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        progress: Progress = silent,
        **options: Any,
    ) -> Evaluation:
        """Cross-validate a classifier of the labels.

        The study's bounds, selection and weights are fitted anew on the training part of each
        fold, and repeated texts stay in one fold. Naive Bayes takes the counts unweighted, and its
        smoothing is chosen on the training part unless ``options={"alpha": 1}`` gives it.

        Parameters
        ----------
        method
            "wording", "naive_bayes", "bernoulli", "rocchio", "knn", "svm" or "decision_tree". The
            first is a linear SVM on terms, their pairs and their letters. It has its own weights,
            and reads the language's stop words and punctuation too.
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
        method: str = DEFAULT_METHOD,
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
        self, method: str = DEFAULT_METHOD, *, progress: Progress = silent, **options: Any
    ) -> Classifier:
        """Train a classifier on all the labelled documents.

        Parameters
        ----------
        method, progress, **options
            As in `evaluate`.

        Returns
        -------
        Classifier
            It reads new texts as this study read its own, and its probabilities are calibrated.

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

    def class_terms(self, label: Any, *, where: Any = None) -> pd.DataFrame:
        """How strongly each term goes with a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        where
            Compare these documents only, given as for `subset`.

        Returns
        -------
        pandas.DataFrame
            The `term_table` of the counts.
        """
        label = self.find_class(label)
        return term_table(*self._counts_and_labels(where), label)

    def explain_class(self, label: Any, *, where: Any = None, **options: Any) -> Explanation:
        """Grow a short query that finds the documents of a class.

        Parameters
        ----------
        label
            The class, as for `find_class`.
        where
            Compare these documents only, given as for `subset`.
        **options
            Those of `lsa_port.explain_class`.

        Returns
        -------
        Explanation
            The query, step by step.
        """
        label = self.find_class(label)
        return explain_class(
            self._stages.space(silent), *self._counts_and_labels(where), label, **options
        )

    def _counts_and_labels(self, where: Any = None) -> tuple[Any, Any]:
        """A document that is not among ``where`` has no label, and so takes no part."""
        labels = labelled_corpus(self._stages, silent).labels or ()
        if (positions := positions_where(self._stages, where, silent)) is not None:
            inside = set(positions.tolist())
            labels = tuple(label if at in inside else None for at, label in enumerate(labels))
        return self._stages.counts(silent), labels
