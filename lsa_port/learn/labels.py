"""Lets a classifier take a table with a row for each item, as pandas and scikit-learn have it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence, Sized
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Setting, TooLargeError, UnknownNameError, listed, warn
from lsa_port.core.memory import require_floats
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.labels import is_named, name_index
from lsa_port.text.corpus import Corpus, checked_labels, numbered

# GATHERED from learn.labelling: Which documents are in which classes.


MAX_CLASSES = 5000


def own_labels(labels: Any) -> pd.Series:
    """The entries by their own names or, if they have none, as d1, d2, ..."""
    if isinstance(labels, Corpus):
        labels = labels.labels and pd.Series(labels.labels, name_index(labels.names), dtype=object)
    if labels is None:
        raise LsaError(
            "This needs labels. Pass one for each document, or name their column as you read "
            "the table, as in ",
            Setting("label", "topic"),
            ".",
        )
    if isinstance(labels, Iterable) and not isinstance(labels, Sized):
        labels = list(labels)
    entries = checked_labels(labels, len(labels) if isinstance(labels, Sized) else 0)
    is_series = isinstance(labels, pd.Series)
    docs = labels.index if is_series else name_index(numbered("d", len(entries)))
    return pd.Series(entries, docs, dtype=object)


def labels_for(labels: Any, docs: pd.Index) -> tuple[Any, ...]:
    """One entry for each document. A Series or `Corpus` that names them all is matched by name."""
    entries = own_labels(labels)
    names = entries.index
    if isinstance(labels, pd.Series | Corpus) and is_named(names):
        if names.is_unique and docs.isin(names).all():
            return tuple(entries.reindex(docs))
        if len(names) == len(docs):
            _require_same_order(names, docs)
    return checked_labels(entries, len(docs))


def _require_same_order(names: pd.Index, docs: pd.Index) -> None:
    """Refuse to match by position what the names show to be in another order."""
    # Texts that come without names get these, which say nothing of who they are.
    by_number = numbered("d", len(docs))
    if by_number in (names.tolist(), docs.tolist()):
        return
    if (docs.isin(names) & (docs.to_numpy() != names.to_numpy())).any():
        unmatched = docs[~docs.isin(names[~names.duplicated(keep=False)])]
        raise LsaError(
            "The labels name the documents in another order, and have no single entry for "
            f"{listed(unmatched)}. Correct the names, or pass a list in the documents' order."
        )


def class_index(entries: Iterable[Any]) -> pd.Index:
    """The classes that the entries name: numbers by size, then the rest by their spelling."""
    found = {label for entry in set(entries) for label in _as_tuple(entry)}
    if len(found) > MAX_CLASSES:
        raise TooLargeError(
            f"There are {len(found):,} different labels, and the limit is {MAX_CLASSES:,} classes. "
            "Check that they are classes, not names or measurements."
        )
    spellings: dict[str, Hashable] = {}
    for label in found:
        if spellings.setdefault(str(label), label) is not label:
            raise LsaError(f"The label {label} occurs both as text and not as text. Use one form.")
    ordered = sorted(found, key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x)))
    return pd.Index(ordered, dtype=object, name="class", tupleize_cols=False)


def class_position(label: Any, classes: pd.Index) -> int:
    """The position of a class, which may be given by its spelling: "5" finds 5."""
    spellings = [str(each) for each in classes]
    if isinstance(label, Hashable) and label in classes:
        return int(classes.get_loc(label))
    if str(label) not in spellings:
        raise UnknownNameError(f"There is no class {str(label)!r}. There are {listed(classes)}.")
    return spellings.index(str(label))


def membership(entries: Sequence[Any], classes: pd.Index) -> np.ndarray:
    """Documents × classes, true where the document has the label."""
    require_floats(
        len(entries) * len(classes),
        f"A table of {len(entries):,} documents × {len(classes):,} classes",
        "Merge or leave out the rare classes.",
    )
    column = {label: at for at, label in enumerate(classes)}
    members = np.zeros((len(entries), len(classes)), bool)
    for row, entry in enumerate(entries):
        for label in _as_tuple(entry):
            members[row, column[label]] = True
    return members


def has_class(entries: Iterable[Any], label: Any) -> np.ndarray:
    """Which entries name this class, by its value or, as for `class_position`, its spelling."""
    found = (
        any(each == label or str(each) == str(label) for each in _as_tuple(entry))
        for entry in entries
    )
    return np.fromiter(found, bool)


def entries_of(
    members: np.ndarray, classes: pd.Index, multi_label: bool, has_label: np.ndarray | None = None
) -> list[Any]:
    """The reverse of `membership`: a label for each document, a tuple of them, or ``None``."""
    names = classes.to_numpy()
    if multi_label:
        entries = [tuple(names[row]) for row in members]
    else:
        entries = names[members.argmax(axis=1)].tolist()
    if has_label is None:
        return entries
    return [entry if has else None for entry, has in zip(entries, has_label, strict=True)]


@dataclass(frozen=True, eq=False)
class Labelling:
    """The labelled documents, at ``positions`` among all, and their ``members`` of ``classes``.

    Those that share a number in ``repeats`` have the same text, and no split may part them.
    """

    classes: pd.Index
    members: np.ndarray
    positions: np.ndarray
    multi_label: bool
    repeats: np.ndarray

    @classmethod
    def of(cls, labels: Any, docs: pd.Index, repeats: np.ndarray | None = None) -> Labelling:
        entries = labels_for(labels, docs)
        positions = np.flatnonzero([entry is not None for entry in entries])
        classes = class_index(entries)
        members = membership(entries, classes)[positions]
        multi_label = any(isinstance(entry, tuple) for entry in entries)
        repeats = positions if repeats is None else repeats[positions]
        labelling = cls(classes, members, positions, multi_label, repeats)
        return labelling._with_contrast("The documents")

    @property
    def sizes(self) -> np.ndarray:
        return self.members.sum(axis=0)

    def part(self, chosen: np.ndarray) -> Labelling:
        """The labelled documents where ``chosen`` is true, with the classes that they have."""
        members = self.members[chosen]
        present = members.any(axis=0)
        classes, positions = self.classes[present], self.positions[chosen]
        part = Labelling(
            classes, members[:, present], positions, self.multi_label, self.repeats[chosen]
        )
        return part._with_contrast("The documents left for training")

    def columns(self, cells: Cells) -> Cells:
        """The columns of the labelled documents."""
        return cells if len(self.positions) == cells.shape[1] else cells[:, self.positions]

    def sums(self, columns: Cells) -> sparse.csc_array:
        """Rows × classes: the sum of the labelled documents' ``columns`` in each class."""
        by_class = sparse.csc_array(self.members).astype(np.float64)
        return sparse.csc_array(columns @ by_class)

    def _with_contrast(self, whose: str) -> Labelling:
        if self.classes.empty:
            raise LsaError(f"{whose} have no labels. Label some in each of at least two classes.")
        if self.members.all():
            raise LsaError(
                f"{whose} are all in one class, {self.classes[0]!r}, so there is nothing to tell "
                "apart. Label more documents of another class."
            )
        return self


def _as_tuple(entry: Any) -> tuple[Any, ...]:
    return entry if isinstance(entry, tuple) else () if entry is None else (entry,)


# GATHERED from learn.orientation: Lets a classifier take a table with a row for each item, as
# pandas and scikit-learn have it.


def has_items_in_rows(x: Any, labels: Any) -> bool:
    """Whether only the rows of a table fit the labels, by their number or else by their names."""
    if not _is_table(x):
        return False
    names = own_labels(labels).index
    if isinstance(x, pd.DataFrame) and isinstance(labels, pd.Series | Corpus) and is_named(names):
        in_rows, in_columns = (axis.isin(names).all() for axis in x.axes)
        if in_rows != in_columns:
            return bool(in_rows)
    rows, columns = x.shape
    if len(names) not in x.shape:
        raise LsaError(
            f"There are {len(names):,} labels for {columns:,} documents, or for {rows:,} if the "
            "rows are meant."
        )
    if rows == columns:
        warn(
            f"The {len(names):,} labels fit both the rows and the columns. The columns are taken "
            "for the documents: pass TextMatrix(x) to say so, or TextMatrix(x.T) for the rows."
        )
    return len(names) != columns


def with_items_in_columns(x: Any) -> Any:
    """A table of rows, turned. A `TextMatrix` and texts stay as they are."""
    if not _is_table(x):
        return x
    if not isinstance(x, pd.DataFrame):
        return x.T
    if others := [name for name, cells in x.items() if not _holds_numbers(cells)]:
        raise LsaError(f"The column {others[0]!r} does not hold numbers. Leave it out.")
    # Row numbers may repeat, and would hide that a table is unnamed.
    x = x if is_named(x.index) and x.index.is_unique else x.reset_index(drop=True)
    return pd.DataFrame(x.to_numpy(np.float64, na_value=np.nan).T, x.columns, x.index)


def _holds_numbers(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column.infer_objects())


def _is_table(x: Any) -> bool:
    return (isinstance(x, pd.DataFrame | np.ndarray) or sparse.issparse(x)) and x.ndim == 2
