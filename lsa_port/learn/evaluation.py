"""Judges predicted labels against the true ones."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError, Setting, listed
from lsa_port.core.notebook import html_view
from lsa_port.learn.labels import class_index, class_position, labels_for, membership, own_labels
from lsa_port.text.corpus import Corpus, checked_labels, made_unique, repeated

# GATHERED from learn.validate.confusion: Reads a confusion table that comes without its
# documents.


NO_LABEL = "(no label)"
_AXES = ("predicted", "true")
_TOTALS = ("all", "sum", "total")


def cells_of_confusion(
    table: Any, classes: Any, rows: str | None
) -> tuple[pd.DataFrame, list[Any]]:
    """The cells that are not zero, as ``true``, ``predicted`` and ``documents``; and the order."""
    frame = _without_totals(_counts_in(table))
    said = [name for name in (frame.index.name, _other_axis(frame.columns.name)) if name in _AXES]
    rows = next(iter(said), "predicted") if rows is None else rows
    check_choice("rows", rows, _AXES)
    if classes is not None or not isinstance(table, pd.DataFrame):
        frame = _with_classes(frame, range(1, len(frame) + 1) if classes is None else classes)
    frame = frame if rows == "predicted" else frame.T
    predicted, true = (checked_labels(axis, len(axis)) for axis in frame.axes)
    if twice := repeated(predicted) + repeated(true):
        raise LsaError(f"These classes are named twice: {listed(twice)}.")
    if None in true or set(predicted).isdisjoint(true):
        raise LsaError(
            f"The rows and the columns must name the same classes, but the predicted ones are "
            f"{listed(predicted)} and the true ones {listed(true)}. Name them with ",
            Setting("classes"),
            ".",
        )
    if NO_LABEL not in true:
        predicted = tuple(None if label == NO_LABEL else label for label in predicted)
    counts = frame.to_numpy()
    cells = [(true[j], predicted[i], counts[i, j]) for i, j in np.argwhere(counts).tolist()]
    found = pd.DataFrame(cells, columns=["true", "predicted", "documents"], dtype=object)
    return found.astype({"documents": np.int64}), list(true)


def _counts_in(table: Any) -> pd.DataFrame:
    try:
        counts = np.array(table, np.float64)
    except (TypeError, ValueError):
        counts = np.empty(0)
    if counts.ndim != 2:
        raise LsaError("A confusion table is rows of numbers, such as [[20, 40], [60, 1000]].")
    if len(wrong := counts[~((counts >= 0) & (counts < 2**48) & (counts == counts.round()))]):
        raise LsaError(f"A confusion table counts documents, so a cell cannot be {wrong[0]:g}.")
    if not counts.any():
        raise LsaError("The table holds no documents.")
    return pd.DataFrame(counts.astype(np.int64), *getattr(table, "axes", ()))


def _without_totals(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the margins that ``pandas.crosstab`` and R's ``addmargins`` add."""
    for _ in _AXES:
        is_total = frame.iloc[-1].equals(frame.iloc[:-1].sum())
        frame = (
            frame.iloc[:-1] if is_total and str(frame.index[-1]).lower() in _TOTALS else frame
        ).T
    return frame


def _other_axis(name: Any) -> str | None:
    return {"true": "predicted", "predicted": "true"}.get(name)


def _with_classes(frame: pd.DataFrame, classes: Any) -> pd.DataFrame:
    names = [classes] if np.isscalar(classes) else list(classes)
    if frame.shape != (len(names), len(names)):
        raise LsaError(
            f"The table has {frame.shape[0]} rows and {frame.shape[1]} columns, and needs one of "
            f"each for {len(names)} classes."
        )
    return frame.set_axis(names).set_axis(names, axis=1)


# GATHERED from learn.validate.evaluation: Judges predicted labels against the true ones.


MEASURES = ("macro_f", "accuracy", "micro_f")


def evaluate(gold: Any, predicted: Any, *, alpha: float = 0.5) -> Evaluation:
    """Compare predicted labels with the true ones.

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
    true, said = own_labels(gold), own_labels(predicted)
    if len(true) != len(said):
        raise LsaError(f"There are {len(true):,} true labels for {len(said):,} predictions.")
    if not isinstance(predicted, pd.Series | Corpus):
        said.index = true.index
    elif isinstance(gold, pd.Series | Corpus):
        true = pd.Series(labels_for(true, said.index), dtype=object)
    table = pd.DataFrame({"true": true.set_axis(said.index), "predicted": said})
    table = table[table["true"].notna()]
    if table.empty:
        raise LsaError("No document has a true label, so there is nothing to compare.")
    return Evaluation(table, alpha)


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
    """

    def __init__(
        self, labels: pd.DataFrame, alpha: float = 0.5, *, order: Iterable[Any] = ()
    ) -> None:
        if not pd.api.types.is_number(alpha) or not 0 <= alpha <= 1:
            raise LsaError(
                Setting("alpha"), f" is the weight of precision in F, from 0 to 1; not {alpha!r}."
            )
        self._labels = labels.rename_axis("cell" if "documents" in labels else "document")
        self._times = np.asarray(labels.get("documents", np.ones(len(labels), np.int64)))
        self._alpha = alpha
        true, predicted = labels["true"].tolist(), labels["predicted"].tolist()
        classes, place = class_index(true + predicted), {c: at for at, c in enumerate(order)}
        self._classes = classes[
            np.argsort([place.get(each, len(place)) for each in classes], kind="stable")
        ]
        if self._classes.empty:
            raise LsaError("No document has or is given a class, so there is nothing to compare.")
        self._multi_label = any(isinstance(entry, tuple) for entry in true + predicted)
        self._true, self._predicted = (membership(x, self._classes) for x in (true, predicted))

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
        cells, order = cells_of_confusion(table, classes, rows)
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

        With calibrated models, also the ``probability`` of the likeliest class.
        """
        return self._labels.copy()

    @property
    def misclassified(self) -> pd.DataFrame:
        """The rows of `labels` that are not exactly right."""
        return self._labels[~self._is_right]

    @property
    def accuracy(self) -> float:
        """The share of documents whose labels are all right."""
        return float(np.average(self._is_right, weights=self._times))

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
        return pd.Series(self._measures(slice(None), guesses), MEASURES, name="baseline")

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
        count = len(self._classes)
        rows = self._rows
        cells = self._predicted_rows * count + self._true.argmax(axis=1)
        counts = np.bincount(cells, self._times, len(rows) * count).astype(int).reshape(-1, count)
        return pd.DataFrame(counts, rows.rename("predicted"), self._classes.rename("true"))

    @property
    def outcomes(self) -> pd.DataFrame:
        """Each class's true and false positives and negatives: ``tp``, ``fp``, ``fn``, ``tn``."""
        counts = {name: _total(mask, self._times) for name, mask in self._outcomes.items()}
        return pd.DataFrame(counts, self._classes).rename_axis(columns="outcome")

    @property
    def per_class(self) -> pd.DataFrame:
        """``precision``, ``recall``, ``f``, and the ``support``: the documents truly in it."""
        return self._ratios(self.outcomes).assign(support=self._support)

    @property
    def micro(self) -> pd.Series:
        """``precision``, ``recall`` and ``f`` of all decisions together."""
        return self._ratios(self.outcomes.sum().to_frame("micro").T).iloc[0]

    @property
    def macro(self) -> pd.Series:
        """The mean ``precision``, ``recall`` and ``f`` of the classes."""
        return self._ratios(self.outcomes).mean().rename("macro")

    @property
    def by_fold(self) -> pd.DataFrame:
        """``macro_f``, ``accuracy`` and ``micro_f`` of each fold; one row without folds."""
        folds = self._labels.get("fold", np.ones(len(self._labels), int))
        parts = self._labels.groupby(folds).indices
        rows = [self._measures(at, self._predicted) for at in parts.values()]
        return pd.DataFrame(rows, pd.Index(list(parts), name="fold"), MEASURES)

    def summary(self) -> pd.Series:
        """Sum up the measures over the folds.

        Returns
        -------
        pandas.Series
            The means ``macro_f``, ``accuracy`` and ``micro_f``, then their standard deviations as
            ``macro_f_sd`` and so on. A mean can differ a little from the figure for all documents
            together.
        """
        folds = self.by_fold
        spread = folds.std(ddof=int(len(folds) > 1))
        return pd.concat([folds.mean(), spread.add_suffix("_sd")])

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
        outcomes = self._outcomes
        if column not in outcomes:
            raise LsaError(f"The columns are {listed(outcomes)}; not {column!r}.")
        return self._labels[outcomes[column][:, at]]

    def __repr__(self) -> str:
        return f"<Evaluation: {'; '.join(self._findings())}>"

    def _repr_html_(self) -> str:
        headline, *findings = self._findings()
        tables = {"By class": self.per_class, "Confusion": self.confusion}
        return html_view(f"Evaluation: {headline}", "; ".join(findings), tables)

    def _findings(self) -> list[str]:
        baseline, lost = self.baseline, self._times[self._labels["predicted"].isna()].sum()
        return [
            f"{self._times.sum():,} documents, macro F {self.macro['f']:.3f}, "
            f"accuracy {self.accuracy:.3f}, micro F {self.micro['f']:.3f}",
            f"majority baseline: macro F {baseline['macro_f']:.3f}, "
            f"accuracy {baseline['accuracy']:.3f}",
            *([f"never found: {listed(self.never_found, 30)}"] if len(self.never_found) else []),
            *([f"{lost:,} got no label"] if lost else []),
        ]

    @property
    def _support(self) -> np.ndarray:
        return _total(self._true, self._times)

    @cached_property
    def _predicted_rows(self) -> np.ndarray:
        """Each document's row of `confusion`."""
        has_label = self._predicted.any(axis=1)
        return np.where(has_label, self._predicted.argmax(axis=1), len(self._classes))

    @property
    def _rows(self) -> pd.Index:
        if self._multi_label or self._predicted.any(axis=1).all():
            return self._classes
        # Even a class of that very name keeps a row of its own.
        name = made_unique([*map(str, self._classes), NO_LABEL])[-1]
        return self._classes.insert(len(self._classes), name)

    @cached_property
    def _is_right(self) -> np.ndarray:
        return (self._true == self._predicted).all(axis=1)

    @property
    def _outcomes(self) -> dict[str, np.ndarray]:
        true, said = self._true, self._predicted
        return {"tp": true & said, "fp": ~true & said, "fn": true & ~said, "tn": ~true & ~said}

    def _ratios(self, outcomes: pd.DataFrame) -> pd.DataFrame:
        tp, fp, fn = (outcomes[name].to_numpy() for name in ("tp", "fp", "fn"))
        weights = {"precision": 1, "recall": 0, "f": self._alpha}
        ratios = {name: _f(tp, fp, fn, alpha) for name, alpha in weights.items()}
        return pd.DataFrame(ratios, outcomes.index)

    def _measures(self, rows: Any, predicted: np.ndarray) -> tuple[float, float, float]:
        true, said, times = self._true[rows], predicted[rows], self._times[rows]
        counts = np.array([_total(x, times) for x in (true & said, ~true & said, true & ~said)])
        tp, fp, fn = counts[:, counts.any(axis=0)]
        micro = float(_f(tp.sum(), fp.sum(), fn.sum(), self._alpha))
        macro = _f(tp, fp, fn, self._alpha).sum() / max(len(tp), 1)
        return macro, np.average((true == said).all(axis=1), weights=times), micro


def micro_and_macro_f(true: np.ndarray, said: np.ndarray) -> float:
    """Their sum, for two tables of documents × classes. Macro F₁ alone is noisy on few of them."""
    tp, fp, fn = (each.sum(axis=0) for each in (true & said, ~true & said, true & ~said))
    return float(_f(tp, fp, fn, 0.5).mean() + _f(tp.sum(), fp.sum(), fn.sum(), 0.5))


def _total(mask: np.ndarray, times: np.ndarray) -> np.ndarray:
    # Unlike a matrix product, this makes no wider copy of the mask.
    return np.einsum("i,ij->j", times, mask)


def _f(tp: Any, fp: Any, fn: Any, alpha: float) -> Any:
    return tp / np.where(tp > 0, tp + alpha * fp + (1 - alpha) * fn, 1)
