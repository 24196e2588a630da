"""Reads a confusion table that comes without its documents."""

from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, listed
from lsa_port.learn.checks import require_choice
from lsa_port.text.corpus import checked_labels
from lsa_port.text.names import repeated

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
    require_choice("rows", rows, _AXES)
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
