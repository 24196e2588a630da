"""Which documents are in which classes, and which label belongs to which document.

A document's *entry* is its class, a tuple of classes for multi-label data, or ``None`` if it has
no label. Labels in a Series or a dict are matched to the documents by the rule of `table.rows`.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Setting, TooLargeError, UnknownNameError, list_items
from lsa_port.core.memory import require_floats
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.rows import is_among, labels_or_names, match_documents, match_rows
from lsa_port.text.corpus import Corpus, check_labels, default_names

Labels: TypeAlias = Iterable[Any] | Corpus
"""An entry for each document, in order or by its name; or a labelled `Corpus`."""

KEYED = (pd.Series, Mapping, Corpus)
"""The kinds of `Labels` that say which document each entry is for."""

_MAX_CLASSES = 5000
_DEFAULT_NAME = re.compile(r"d\d+")


@dataclass(frozen=True, eq=False)
class DocumentIndex:
    """The ``names`` of some documents, and the index of the pandas object that they came in.

    Names that ``are_keys`` of a dict always mean documents, and are never matched by position.
    """

    names: pd.Index
    row_index: pd.Index | None = None
    are_keys: bool = False

    @classmethod
    def of(cls, source: TextMatrix | LSASpace | Corpus | Sized) -> DocumentIndex:
        """That of a matrix, space or corpus, or of the rows of a table, Series, dict or list."""
        if isinstance(source, TextMatrix | LSASpace):
            return cls(source.docs, source.row_index)
        if isinstance(source, Corpus):
            return cls(name_index(source.names), source.row_index)
        if isinstance(source, Mapping):
            return cls(pd.Index(list(source)), are_keys=True)
        if isinstance(source, pd.Series) and _is_numbered(source.index):
            # Results on a list of texts have this index, so the Series stands for a list.
            return cls(source.index)
        if isinstance(source, pd.Series | pd.DataFrame):
            return cls(source.index, source.index)
        return cls(name_index(default_names("d", len(source))))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def result_index(self) -> pd.Index:
        """The index of a result that has a row for each document."""
        return labels_or_names(self.row_index, self.names)

    def take(self, positions: np.ndarray) -> DocumentIndex:
        row_index = None if self.row_index is None else self.row_index[positions]
        return DocumentIndex(self.names[positions], row_index)

    def positions_in(self, given: DocumentIndex, what: str) -> np.ndarray:
        """The position of each of these documents among the ``given`` ones.

        ``what`` names the given object in a refusal, as in "the labels".
        """
        if given.are_keys:
            return match_documents(given.names, self.names, self.result_index, what)
        if is_among(self.names, given.names).all():
            by_name = match_rows(given.names, self.names, what)
            if self._is_same_as(given.take(by_name)):
                return by_name

        if self.are_keys:
            return match_rows(given.result_index, self.names, what)
        # Results on a list have the index d1, d2, ..., which says nothing of who the documents are.
        has_index = self.row_index is not None and not _is_numbered(self.row_index)
        if has_index and given.row_index is not None:
            return match_rows(given.row_index, self.result_index, what)
        if len(self) == len(given) and (_is_numbered(self.names) or _is_numbered(given.names)):
            return np.arange(len(self))
        return match_documents(given.names, self.names, None, what)

    def _is_same_as(self, namesakes: DocumentIndex) -> bool:
        """Whether documents of the same names are the same rows.

        Two orders of one DataFrame are both named d1, d2, ..., so there the row labels must agree.
        """
        for each in (self, namesakes):
            if each.row_index is None or each.row_index.equals(each.names):
                return True
        if self.result_index.equals(namesakes.result_index):
            return True
        return not all(_DEFAULT_NAME.fullmatch(name) for name in self.names)


@dataclass(frozen=True, eq=False)
class Labelling:
    """The labelled documents, at ``positions`` among all, and their ``members`` of ``classes``.

    ``members`` is documents × classes. No split may part documents that share a number in
    ``groups``. Those that share one in ``repeats`` say the same, so no model is tested on one of
    them after it has learnt from another.
    """

    classes: pd.Index
    members: np.ndarray
    positions: np.ndarray
    multi_label: bool
    groups: np.ndarray
    repeats: np.ndarray

    @classmethod
    def of(
        cls,
        labels: Labels | None,
        docs: DocumentIndex,
        groups: np.ndarray | None = None,
        repeats: np.ndarray | None = None,
    ) -> Labelling:
        """The labelling of ``docs``. The arrays have a number for each, labelled or not."""
        entries = labels_for(labels, docs)
        positions = np.flatnonzero([entry is not None for entry in entries])
        classes = class_index(entries)
        members = membership(entries, classes)[positions]
        _require_two_classes(members, classes, "The documents")
        multi_label = any(isinstance(entry, tuple) for entry in entries)
        own_groups = positions if groups is None else groups[positions]
        own_repeats = positions if repeats is None else repeats[positions]
        return cls(classes, members, positions, multi_label, own_groups, own_repeats)

    @property
    def sizes(self) -> np.ndarray:
        return self.members.sum(axis=0)

    def part(self, chosen: np.ndarray) -> Labelling:
        """The labelled documents where ``chosen`` is true, with the classes that they have."""
        members = self.members[chosen]
        is_present = members.any(axis=0)
        members, classes = members[:, is_present], self.classes[is_present]
        _require_two_classes(members, classes, "The documents left for training")
        groups, repeats = self.groups[chosen], self.repeats[chosen]
        return Labelling(
            classes, members, self.positions[chosen], self.multi_label, groups, repeats
        )

    def trained_on(self, tested: np.ndarray) -> np.ndarray:
        """A mask of the documents that a model may learn from, if it is to be ``tested`` so."""
        return ~np.isin(self.repeats, self.repeats[tested])

    def columns(self, cells: Cells) -> Cells:
        """The columns of the labelled documents."""
        return cells if len(self.positions) == cells.shape[1] else cells[:, self.positions]

    def sums(self, columns: Cells) -> sparse.csc_array:
        """Rows × classes: the sum of the labelled documents' ``columns`` in each class."""
        by_class = sparse.csc_array(self.members).astype(np.float64)
        return sparse.csc_array(columns @ by_class)


def read_labels(labels: Labels | None) -> tuple[tuple[Any, ...], DocumentIndex]:
    """The entries in their own order, and the documents that they belong to."""
    entries = labels.labels if isinstance(labels, Corpus) else labels
    if entries is None:
        raise LsaError(
            "This needs labels. Pass one for each document, or name their column as you read "
            "the table, as in ",
            Setting("label", "topic"),
            ".",
        )
    if isinstance(entries, Mapping):
        entries = list(entries.values())
    elif isinstance(entries, Iterable) and not isinstance(entries, Sized):
        entries = list(entries)
    checked = check_labels(entries, len(entries) if isinstance(entries, Sized) else 0)
    return checked, DocumentIndex.of(labels if isinstance(labels, KEYED) else checked)


def labels_for(
    labels: Labels | None, docs: DocumentIndex, what: str = "the labels"
) -> tuple[Any, ...]:
    """One entry for each of ``docs``. Those that are `KEYED` are matched to them, a list is not."""
    entries, given = read_labels(labels)
    if isinstance(labels, KEYED):
        return tuple(entries[at] for at in docs.positions_in(given, what).tolist())
    if len(entries) != len(docs):
        raise LsaError(f"There are {len(entries):,} labels for {len(docs):,} documents.")
    return entries


def class_index(entries: Iterable[Any]) -> pd.Index:
    """The classes that the entries name: numbers by size, then the rest by their spelling."""
    found = {label for entry in set(entries) for label in _as_tuple(entry)}
    if len(found) > _MAX_CLASSES:
        raise TooLargeError(
            f"There are {len(found):,} different labels, and the limit is {_MAX_CLASSES:,} "
            "classes. Check that they are classes, not names or measurements."
        )
    spellings: set[str] = set()
    for label in found:
        if str(label) in spellings:
            raise LsaError(f"The label {label} occurs both as text and not as text. Use one form.")
        spellings.add(str(label))
    ordered = sorted(found, key=lambda x: (0, x) if isinstance(x, Real) else (1, str(x)))
    return pd.Index(ordered, dtype=object, name="class", tupleize_cols=False)


def class_position(label: Any, classes: pd.Index) -> int:
    """The position of a class, which may be given by its spelling: "5" finds 5."""
    spellings = [str(each) for each in classes]
    if isinstance(label, Hashable) and label in classes:
        return int(classes.get_loc(label))
    if str(label) not in spellings:
        raise UnknownNameError(
            f"There is no class {str(label)!r}. There are {list_items(classes)}."
        )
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


def _is_numbered(index: pd.Index) -> bool:
    """Whether the index is d1, d2, ... in order."""
    if index.inferred_type != "string":
        return False
    return all(name == f"d{number}" for number, name in enumerate(index, 1))


def _require_two_classes(members: np.ndarray, classes: pd.Index, whose: str) -> None:
    if classes.empty:
        raise LsaError(f"{whose} have no labels. Label some in each of at least two classes.")
    if members.all():
        raise LsaError(
            f"{whose} are all in one class, {classes[0]!r}, so there is nothing to tell "
            "apart. Label more documents of another class."
        )


def _as_tuple(entry: Any) -> tuple[Any, ...]:
    if entry is None:
        return ()
    return entry if isinstance(entry, tuple) else (entry,)
