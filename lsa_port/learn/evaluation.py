"""Judges predicted labels against the true ones, given one by one or as a confusion table."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_between, check_choice
from lsa_port.core.errors import LsaError, Setting, format_count, list_items, warn
from lsa_port.core.notebook import html_view
from lsa_port.learn.design import MIN_UNITS, Design, wilson
from lsa_port.learn.labels import (
    KEYED,
    DocumentIndex,
    Labels,
    class_index,
    class_position,
    membership,
    read_labels,
)
from lsa_port.table.categories import category_key
from lsa_port.text.corpus import Corpus, check_labels, make_unique, repeated_names

MEASURES = ("macro_f", "accuracy", "micro_f")

_NO_LABEL = "(no label)"
_AXES = ("predicted", "true")
_TOTALS = ("all", "sum", "total")


def evaluate(gold: Labels, predicted: Labels, *, alpha: float = 0.5) -> Evaluation:
    """Compare predicted labels with the true ones.

    Two Series are matched by their indexes, or refused, and ``gold`` may have more rows. A list is
    taken in order.

    Parameters
    ----------
    gold
        The true class or classes of each document, or a labelled `Corpus`. A document whose entry
        is ``None`` is left out.
    predicted
        The predicted class or classes of each document. ``None`` is no label, and counts as a miss.
    alpha
        The weight of precision in F, which is ``1 / (alpha / P + (1 − alpha) / R)``. 0.5 gives F₁.

    Returns
    -------
    Evaluation
        Accuracy, precision, recall, F and the confusion matrix.

    Examples
    --------
    >>> result = lp.evaluate(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    >>> result.accuracy
    0.75
    >>> result.per_class["recall"].to_dict()
    {'a': 0.5, 'b': 1.0}
    """
    if not isinstance(predicted, Iterable | Corpus):
        raise LsaError("Give the predictions as a list with one entry for each document.")
    true, true_docs = read_labels(gold)
    given, docs = read_labels(predicted)
    are_keyed = isinstance(gold, KEYED) and isinstance(predicted, KEYED)
    if are_keyed or true_docs.are_keys or docs.are_keys:
        positions = docs.positions_in(true_docs, "the true labels")
        true = tuple(true[at] for at in positions.tolist())
        if true_docs.row_index is not None:
            docs = true_docs.take(positions)
    elif len(true) != len(given):
        raise LsaError(f"There are {len(true):,} true labels for {len(given):,} predictions.")
    elif not isinstance(predicted, KEYED):
        docs = true_docs
    table = label_table(docs, true, given)
    table = table[table["true"].notna().to_numpy()]
    if table.empty:
        raise LsaError("No document has a true label, so there is nothing to compare.")
    result = Evaluation(table, alpha)
    if result.classes.map(category_key).has_duplicates:
        warn(
            "Some labels differ only in letter case or spacing, and count as different classes "
            "here. A study reads them as one: compare its predictions with study.labels."
        )
    return result


class Evaluation:
    """True and predicted labels, and all that follows from them. Immutable.

    `evaluate`, `Experiment.evaluate` and `from_confusion` make one. A ratio with nothing to divide
    by is 0, and the classes are those that are true or predicted at least once. A document that got
    no label is wrong, and lowers the recall of its class.

    Parameters
    ----------
    labels
        A row for each document, with the columns ``true``, ``predicted`` and perhaps more.
        With a column ``documents``, each row stands for that many.
    alpha
        The weight of precision in F.
    order
        Classes to list first, in this order. The others are sorted.
    units
        A number for each row, shared by documents that are not independent of each other.
    """

    def __init__(
        self,
        labels: pd.DataFrame,
        alpha: float = 0.5,
        *,
        order: Iterable[Any] = (),
        units: np.ndarray | None = None,
    ) -> None:
        self._alpha = check_between("alpha", alpha, 0, 1)
        if "documents" in labels:
            self._labels = labels.rename_axis("cell")
            self._weights = labels["documents"].to_numpy()
        else:
            self._labels = labels.copy()
            self._weights = np.ones(len(labels), np.int64)
        self._units = units
        true, predicted = labels["true"].tolist(), labels["predicted"].tolist()
        self._classes = _order_classes(class_index(true + predicted), order)
        if self._classes.empty:
            raise LsaError("No document has or is given a class, so there is nothing to compare.")
        self._multi_label = any(isinstance(entry, tuple) for entry in true + predicted)
        self._true = membership(true, self._classes)
        self._predicted = membership(predicted, self._classes)

    @classmethod
    def from_confusion(
        cls, table: Any, classes: Any = None, *, rows: str | None = None, alpha: float = 0.5
    ) -> Evaluation:
        """Work out every measure from a confusion table alone.

        Parameters
        ----------
        table
            Numbers of documents. A DataFrame's rows and columns are matched by name.
        classes
            The names of the rows and columns, in order. By default a DataFrame's, or 1, 2, ...
        rows
            What the rows are: "predicted", as in `confusion`, or "true", as in scikit-learn. The
            default is "predicted", unless a DataFrame's axes bear these two names.
        alpha
            The weight of precision in F.

        Returns
        -------
        Evaluation
            Its `labels` have a row for each cell, with the number of its ``documents``.

        Examples
        --------
        >>> result = lp.Evaluation.from_confusion([[20, 40], [60, 1_000_000]], ["hit", "other"])
        >>> result.per_class.loc["hit"].round(3).to_dict()
        {'precision': 0.333, 'recall': 0.25, 'f': 0.286, 'support': 80.0}
        """
        cells, order = _read_confusion(table, classes, rows)
        return cls(cells, alpha, order=order)

    @property
    def classes(self) -> pd.Index:
        return self._classes

    @property
    def multi_label(self) -> bool:
        return self._multi_label

    @property
    def labels(self) -> pd.DataFrame:
        """Each document's ``true`` and ``predicted`` labels, and its ``fold`` if there are any.

        From an experiment, also the ``probability`` of the likeliest class. Documents that came
        in a Series or DataFrame keep its index, and their names are in a column ``document``.
        """
        return self._labels.copy()

    @property
    def misclassified(self) -> pd.DataFrame:
        """The rows of `labels` that are not exactly right."""
        return self._labels[~self._is_right]

    @property
    def accuracy(self) -> float:
        """The share of documents whose labels are all right."""
        return float(np.average(self._is_right, weights=self._weights))

    @property
    def units(self) -> int:
        """How many independent units the tested documents are: a file's paragraphs are one."""
        return int(self._weights.sum()) if self._units is None else len(np.unique(self._units))

    @property
    def accuracy_interval(self) -> tuple[float, float] | None:
        """The 95% interval of `accuracy` over the `units`, or ``None`` with fewer than five."""
        if self.units < MIN_UNITS:
            return None
        if self._units is None:
            low, high = wilson(np.array([self._is_right @ self._weights]), self._weights.sum())
        else:
            hits = sparse.csr_array(self._is_right[None].astype(float))
            low, high = Design(self._units).share_interval(hits, np.ones(len(self._units)))
        return float(low[0]), float(high[0])

    @property
    def without_label(self) -> pd.DataFrame:
        """The rows of `labels` that got no label, being empty or without a known term."""
        return self._labels[self._labels["predicted"].isna().to_numpy()]

    @property
    def majority(self) -> Any:
        """The commonest true class."""
        return self._classes[self._support.argmax()]

    @property
    def baseline(self) -> pd.Series:
        """``macro_f``, ``accuracy`` and ``micro_f`` if every document were given the `majority`."""
        is_majority = np.arange(len(self._classes)) == self._support.argmax()
        guesses = np.broadcast_to(is_majority, self._true.shape)
        measures = _measures(self._true, guesses, self._weights, self._alpha)
        return pd.Series(measures, MEASURES, name="baseline")

    @property
    def never_found(self) -> pd.Index:
        """The classes of which not one document was rightly predicted."""
        return self._classes[self._true.any(axis=0) & ~(self._true & self._predicted).any(axis=0)]

    @property
    def confusion(self) -> pd.DataFrame:
        """Documents by predicted class (rows) and true class (columns).

        Those that got no label, if any, are in a last row "(no label)".
        For multi-label data it is `outcomes`, since a wrong label is not *instead of* another.
        """
        if self._multi_label:
            return self.outcomes
        rows, columns = self._rows.rename("predicted"), self._classes.rename("true")
        cells = self._predicted_rows * len(columns) + self._true.argmax(axis=1)
        counts = np.bincount(cells, self._weights, len(rows) * len(columns)).astype(int)
        return pd.DataFrame(counts.reshape(len(rows), len(columns)), rows, columns)

    @property
    def outcomes(self) -> pd.DataFrame:
        """Each class's true and false positives and negatives: ``tp``, ``fp``, ``fn``, ``tn``."""
        counts = _count_outcomes(self._true, self._predicted, self._weights)
        return pd.DataFrame(counts, self._classes).rename_axis(columns="outcome")

    @property
    def per_class(self) -> pd.DataFrame:
        """``precision``, ``recall``, ``f``, and the ``support``: the documents truly in it."""
        return _ratios(self.outcomes, self._alpha).assign(support=self._support)

    @property
    def micro(self) -> pd.Series:
        """``precision``, ``recall`` and ``f`` of all decisions together."""
        return _ratios(self.outcomes.sum().to_frame("micro").T, self._alpha).iloc[0]

    @property
    def macro(self) -> pd.Series:
        """The mean ``precision``, ``recall`` and ``f`` of the classes."""
        return _ratios(self.outcomes, self._alpha).mean().rename("macro")

    @property
    def by_fold(self) -> pd.DataFrame:
        """``macro_f``, ``accuracy`` and ``micro_f`` of each fold; one row without folds."""
        parts = self._folds
        rows = [
            _measures(self._true[at], self._predicted[at], self._weights[at], self._alpha)
            for at in parts.values()
        ]
        return pd.DataFrame(rows, pd.Index(list(parts), name="fold"), MEASURES)

    def summary(self) -> pd.Series:
        """Sum up the measures over the folds.

        Returns
        -------
        pandas.Series
            The means ``macro_f``, ``accuracy`` and ``micro_f``, then their standard deviations as
            ``macro_f_sd`` and so on. A mean can differ a little from the figure for all documents
            together. That figure takes its place where a fold holds one class alone, since such a
            fold says nothing of the others.
        """
        folds = self.by_fold
        means, spread = folds.mean(), folds.std(ddof=1 if len(folds) > 1 else 0)
        if any(self._true[at].any(axis=0).sum() < 2 for at in self._folds.values()):
            means[:] = _measures(self._true, self._predicted, self._weights, self._alpha)
        return pd.concat([means, spread.add_suffix("_sd")])

    def documents(self, row: Any, column: Any) -> pd.DataFrame:
        """List the documents that are counted in one cell of `confusion`.

        Parameters
        ----------
        row
            The predicted class; for multi-label data, the class.
        column
            The true class; for multi-label data, "tp", "fp", "fn" or "tn".

        Returns
        -------
        pandas.DataFrame
            Their rows of `labels`.
        """
        at = class_position(row, self._rows)
        if not self._multi_label:
            true = class_position(column, self._classes)
            return self._labels[(self._predicted_rows == at) & self._true[:, true]]
        outcomes = _outcome_masks(self._true, self._predicted)
        if column not in outcomes:
            raise LsaError(f"The columns are {list_items(outcomes)}; not {column!r}.")
        return self._labels[outcomes[column][:, at]]

    def __repr__(self) -> str:
        return f"<Evaluation: {'; '.join(self._findings())}>"

    def _repr_html_(self) -> str:
        headline, *findings = self._findings()
        tables = {"By class": self.per_class, "Confusion": self.confusion}
        return html_view(f"Evaluation: {headline}", "; ".join(findings), tables)

    def _findings(self) -> list[str]:
        baseline = self.baseline
        findings = [
            f"{self._weights.sum():,} documents, macro F {self.macro['f']:.3f}, "
            f"accuracy {self.accuracy:.3f}, micro F {self.micro['f']:.3f}",
            f"majority baseline: macro F {baseline['macro_f']:.3f}, "
            f"accuracy {baseline['accuracy']:.3f}",
        ]
        if self.units < self._weights.sum():
            findings.append(format_count(self.units, "independent unit"))
        if len(self.never_found):
            findings.append(f"never found: {list_items(self.never_found, 30)}")
        unlabelled = self._weights[self._labels["predicted"].isna()].sum()
        if unlabelled:
            findings.append(f"{unlabelled:,} got no label")
        return findings

    @property
    def _folds(self) -> dict[Any, np.ndarray]:
        """The positions of each fold's documents."""
        folds = np.asarray(self._labels.get("fold", np.ones(len(self._labels), int)))
        return self._labels.groupby(folds).indices

    @property
    def _support(self) -> np.ndarray:
        return _count(self._true, self._weights)

    @cached_property
    def _predicted_rows(self) -> np.ndarray:
        """Each document's row of `confusion`."""
        has_label = self._predicted.any(axis=1)
        return np.where(has_label, self._predicted.argmax(axis=1), len(self._classes))

    @property
    def _rows(self) -> pd.Index:
        """The rows of `confusion`."""
        if self._multi_label or self._predicted.any(axis=1).all():
            return self._classes
        # Even a class of that very name keeps a row of its own.
        name = make_unique([*map(str, self._classes), _NO_LABEL])[-1]
        return self._classes.insert(len(self._classes), name)

    @cached_property
    def _is_right(self) -> np.ndarray:
        return (self._true == self._predicted).all(axis=1)


def label_table(
    docs: DocumentIndex,
    true: Sequence[Any],
    predicted: Sequence[Any],
    more_columns: Mapping[str, np.ndarray] | None = None,
) -> pd.DataFrame:
    """The `Evaluation.labels` of these documents."""
    columns = {
        "true": pd.Series(true, dtype=object),
        "predicted": pd.Series(predicted, dtype=object),
        **(more_columns or {}),
    }
    table = pd.DataFrame(columns)
    if docs.row_index is None:
        return table.set_axis(docs.names.rename("document"))
    if not docs.row_index.equals(docs.names):
        # A row label may stand for several documents, and a name never does.
        table["document"] = docs.names
    return table.set_axis(docs.row_index)


def micro_and_macro_f(true: np.ndarray, predicted: np.ndarray) -> float:
    """Their sum, for two tables of documents × classes. Macro F₁ alone is noisy on few of them."""
    counts = _count_outcomes(true, predicted, np.ones(len(true), np.int64))
    tp, fp, fn = counts["tp"], counts["fp"], counts["fn"]
    return float(_f_measure(tp, fp, fn, 0.5).mean() + _f_measure(tp.sum(), fp.sum(), fn.sum(), 0.5))


def _order_classes(classes: pd.Index, first: Iterable[Any]) -> pd.Index:
    places = {label: at for at, label in enumerate(first)}
    return classes[np.argsort([places.get(each, len(places)) for each in classes], kind="stable")]


def _measures(
    true: np.ndarray, predicted: np.ndarray, weights: np.ndarray, alpha: float
) -> tuple[float, float, float]:
    """The `MEASURES`, over the classes that are true or predicted at least once."""
    counts = _count_outcomes(true, predicted, weights)
    occurs = counts["tp"] + counts["fp"] + counts["fn"] > 0
    tp, fp, fn = counts["tp"][occurs], counts["fp"][occurs], counts["fn"][occurs]
    macro = _f_measure(tp, fp, fn, alpha).sum() / max(len(tp), 1)
    accuracy = np.average((true == predicted).all(axis=1), weights=weights)
    micro = _f_measure(tp.sum(), fp.sum(), fn.sum(), alpha)
    return float(macro), float(accuracy), float(micro)


def _ratios(outcomes: pd.DataFrame, alpha: float) -> pd.DataFrame:
    tp, fp, fn = (outcomes[name].to_numpy() for name in ("tp", "fp", "fn"))
    ratios = {
        "precision": _f_measure(tp, fp, fn, 1),
        "recall": _f_measure(tp, fp, fn, 0),
        "f": _f_measure(tp, fp, fn, alpha),
    }
    return pd.DataFrame(ratios, outcomes.index)


def _f_measure(tp: Any, fp: Any, fn: Any, alpha: float) -> Any:
    """F, which is precision at an ``alpha`` of 1 and recall at 0."""
    return tp / np.where(tp > 0, tp + alpha * fp + (1 - alpha) * fn, 1)


def _outcome_masks(true: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "tp": true & predicted,
        "fp": ~true & predicted,
        "fn": true & ~predicted,
        "tn": ~true & ~predicted,
    }


def _count_outcomes(
    true: np.ndarray, predicted: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    return {name: _count(mask, weights) for name, mask in _outcome_masks(true, predicted).items()}


def _count(mask: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The documents in each column of ``mask``, where each row stands for so many."""
    # Unlike a matrix product, this makes no wider copy of the mask.
    return np.einsum("i,ij->j", weights, mask)


def _read_confusion(table: Any, classes: Any, rows: str | None) -> tuple[pd.DataFrame, list[Any]]:
    """The cells that are not zero, as ``true``, ``predicted`` and ``documents``; and the order."""
    frame = _without_totals(_check_counts(table))
    if rows is None:
        rows = _meaning_of_rows(frame)
    check_choice("rows", rows, _AXES)
    if classes is not None:
        frame = _with_classes(frame, classes)
    elif not isinstance(table, pd.DataFrame):
        frame = _with_classes(frame, range(1, len(frame) + 1))
    if rows == "true":
        frame = frame.T

    predicted, true = (check_labels(axis, len(axis)) for axis in frame.axes)
    named_twice = repeated_names(predicted) + repeated_names(true)
    if named_twice:
        raise LsaError(f"These classes are named twice: {list_items(named_twice)}.")
    if None in true or set(predicted).isdisjoint(true):
        raise LsaError(
            f"The rows and the columns must name the same classes, but the predicted ones are "
            f"{list_items(predicted)} and the true ones {list_items(true)}. Name them with ",
            Setting("classes"),
            ".",
        )
    if _NO_LABEL not in true:
        predicted = tuple(None if label == _NO_LABEL else label for label in predicted)
    counts = frame.to_numpy()
    cells = [(true[j], predicted[i], counts[i, j]) for i, j in np.argwhere(counts).tolist()]
    found = pd.DataFrame(cells, columns=["true", "predicted", "documents"], dtype=object)
    return found.astype({"documents": np.int64}), list(true)


def _check_counts(table: Any) -> pd.DataFrame:
    try:
        counts = np.array(table, np.float64)
    except (TypeError, ValueError):
        counts = np.empty(0)
    if counts.ndim != 2:
        raise LsaError("A confusion table is rows of numbers, such as [[20, 40], [60, 1000]].")
    is_count = (counts >= 0) & (counts < 2**48) & (counts == counts.round())
    if not is_count.all():
        wrong = counts[~is_count][0]
        raise LsaError(f"A confusion table counts documents, so a cell cannot be {wrong:g}.")
    if not counts.any():
        raise LsaError("The table holds no documents.")
    if isinstance(table, pd.DataFrame):
        return pd.DataFrame(counts.astype(np.int64), table.index, table.columns)
    return pd.DataFrame(counts.astype(np.int64))


def _without_totals(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the margins that ``pandas.crosstab`` and R's ``addmargins`` add."""
    return _without_total_row(_without_total_row(frame).T).T


def _without_total_row(frame: pd.DataFrame) -> pd.DataFrame:
    others = frame.iloc[:-1]
    if str(frame.index[-1]).lower() in _TOTALS and frame.iloc[-1].equals(others.sum()):
        return others
    return frame


def _meaning_of_rows(frame: pd.DataFrame) -> str:
    """What the names of the axes say that the rows are, and by default "predicted"."""
    if frame.index.name in _AXES:
        return str(frame.index.name)
    return "true" if frame.columns.name == "predicted" else "predicted"


def _with_classes(frame: pd.DataFrame, classes: Any) -> pd.DataFrame:
    names = [classes] if np.isscalar(classes) else list(classes)
    if frame.shape != (len(names), len(names)):
        raise LsaError(
            f"The table has {frame.shape[0]} rows and {frame.shape[1]} columns, and needs one of "
            f"each for {len(names)} classes."
        )
    return frame.set_axis(names).set_axis(names, axis=1)
