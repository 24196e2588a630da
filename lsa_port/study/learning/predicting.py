"""A study's predictions for its own documents, of which some may have no label."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, collected_warnings
from lsa_port.learn import Classifier, Evaluation
from lsa_port.learn.classify.unknown import EMPTY, NO_KNOWN_TERM
from lsa_port.learn.documents import repeat_groups
from lsa_port.matrix.labels import name_index
from lsa_port.progress import Progress, silent
from lsa_port.space.ranking import checked_top
from lsa_port.study.learning.experiments import DEFAULT_METHOD, labelled_corpus, run_experiment
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus

_TRAINED_ON = "The text was used for training, and not tested."


class Predicting:
    """The methods of `Study` that put a classifier to work on the study's own documents."""

    _stages: Stages

    def predictions(
        self,
        method: str = DEFAULT_METHOD,
        *,
        folds: int | Iterable[Any] = 5,
        test: float | Iterable[Any] | None = None,
        seed: int = 0,
        evaluation: Evaluation | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> pd.DataFrame:
        """Predict every document, each by a model that has not seen its label.

        Labelled documents are cross-validated. The others are predicted by a model of all the
        labelled ones.

        Parameters
        ----------
        method, folds, test, seed
            As in `evaluate`.
        evaluation
            What `evaluate` gave for the same arguments, so that it need not run again.
        progress, **options
            As in `evaluate`.

        Returns
        -------
        pandas.DataFrame
            A row for each document: ``predicted``, its ``probability``, and whether it is
            ``cross_validated``. If any has no prediction, a further column gives the ``reason``.
            A study of a DataFrame keeps its index, and has the names in a column ``document``.

        Examples
        --------
        >>> table = lp.example("reviews").table
        >>> table.loc[150:, "topic"] = None
        >>> found = lp.Study(table, text="review", label="topic").predictions()
        >>> found["cross_validated"].value_counts().to_dict()
        {True: 150, False: 50}
        """
        corpus, options["method"] = labelled_corpus(self._stages, progress), method
        if evaluation is None:
            how = {"folds": folds, "test": test, "seed": seed}
            evaluation = run_experiment(self._stages, "evaluate", options, progress, **how)
        unlabelled, names = _unlabelled(corpus), name_index(corpus.names)
        tested = evaluation.labels if isinstance(evaluation, Evaluation) else None
        if tested is None or not tested.index.isin(names.delete(unlabelled)).all():
            raise LsaError(Setting("evaluation"), " must be a result of this study's evaluate.")

        predicted = np.full(len(names), None)
        probability, reason = np.full(len(names), np.nan), np.full(len(names), _TRAINED_ON, object)

        def fill(part: pd.DataFrame) -> None:
            rows = names.get_indexer(part.index)
            predicted[rows], probability[rows] = part["predicted"], part.get("probability", np.nan)
            reason[rows] = None
            for row in rows[part["predicted"].isna()]:
                reason[row] = NO_KNOWN_TERM if corpus.texts[row].strip() else EMPTY

        fill(tested)
        if len(unlabelled):
            model = run_experiment(self._stages, "fit", options, progress)
            # The table says which documents get no label.
            with collected_warnings():
                fill(model.predictions(corpus.subset(unlabelled), progress=progress))
        table = pd.Series(predicted, names, dtype=object).to_frame("predicted")
        table = table.assign(probability=probability, cross_validated=names.isin(tested.index))
        table = table.assign(reason=reason) if pd.notna(reason).any() else table
        return self._by_own_rows(table)

    def label_next(
        self,
        top: int | None = 20,
        method: str = DEFAULT_METHOD,
        *,
        progress: Progress = silent,
        **options: Any,
    ) -> pd.DataFrame:
        """Rank the unlabelled documents by how much a classifier would learn from their labels.

        First come those that it can least decide. A text is listed once however often it occurs,
        and not at all if it is empty or already has a label.

        Parameters
        ----------
        top
            How many to list. ``None`` lists all.
        method, progress, **options
            As in `evaluate`.

        Returns
        -------
        pandas.DataFrame
            By document: the ``predicted`` class, the ``runner_up``, the ``margin`` between their
            probabilities, and the ``text``. For multi-label data they are the yes and no of the
            most doubtful class. A text with no known term has none of these, and comes last.
            The index is as in `predictions`.

        Examples
        --------
        >>> table = lp.example("reviews").table
        >>> table.loc[50:, "topic"] = None
        >>> list(lp.Study(table, text="review", label="topic").label_next(5).columns)
        ['predicted', 'runner_up', 'margin', 'text', 'document']
        """
        corpus, top = labelled_corpus(self._stages, progress), checked_top(top)
        if not len(unlabelled := _unlabelled(corpus)):
            raise LsaError("Every document has a label, so there is none to label next.")
        model = run_experiment(self._stages, "fit", options | {"method": method}, progress)
        with collected_warnings():
            counts = self._stages.counts(progress)
            assert counts is not None
            repeats = repeat_groups(counts)
            is_new = ~np.isin(repeats[unlabelled], np.delete(repeats, unlabelled))
            is_new &= ~pd.Index(repeats[unlabelled]).duplicated()
            rows = [row for row in unlabelled[is_new] if any(map(str.isalnum, corpus.texts[row]))]
            candidates = corpus.subset(rows)
            table = _closest_calls(model, model.predict_proba(candidates, progress=progress))
        table = table.assign(text=candidates.texts).sort_values("margin", kind="stable")
        return self._by_own_rows(table.iloc[:top])

    def _by_own_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table by document, under the index of the Series or DataFrame that was studied."""
        source, table = self._stages.source, table.rename_axis("document")
        if source.row_index is None or source.corpus is None:
            return table
        rows = source.row_index[name_index(source.corpus.names).get_indexer(table.index)]
        return table.set_axis(rows).assign(document=table.index)


def _unlabelled(corpus: Corpus) -> np.ndarray:
    return np.flatnonzero([label is None for label in corpus.labels or ()])


def _closest_calls(model: Classifier, chances: pd.DataFrame) -> pd.DataFrame:
    has_label = chances.notna().all(axis=1).to_numpy()
    values, classes = np.nan_to_num(chances.to_numpy()), model.classes.to_numpy()
    if model.multi_label:
        at = np.abs(values - 0.5).argmin(axis=1)
        lead = 2 * values[np.arange(len(at)), at] - 1
        yes, no = classes[at], np.array([f"not {each}" for each in classes], object)[at]
        best, second = np.where(lead > 0, yes, no), np.where(lead > 0, no, yes)
    else:
        order = np.argsort(-values, axis=1, kind="stable")[:, :2]
        best, second = classes[order].T
        lead = np.diff(np.take_along_axis(values, order, axis=1))[:, 0]
    columns = {"predicted": best, "runner_up": second}
    named = {name: np.where(has_label, each, None) for name, each in columns.items()}
    margin = np.where(has_label, np.abs(lead), np.nan)
    return pd.DataFrame(named, chances.index, dtype=object).assign(margin=margin)
