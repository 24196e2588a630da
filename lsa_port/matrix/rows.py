"""How results on documents are indexed, and how an argument picks documents by that index."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, UnknownNameError, list_items
from lsa_port.matrix.labels import position_of, positions_of
from lsa_port.table.rows import is_mask, match_documents, resolve_rows

_Result = TypeVar("_Result", pd.Series, pd.DataFrame)


class RowIndex:
    """Some documents' ``names``, and the ``labels`` that results carry.

    ``labels`` is the index of the DataFrame or Series that the documents came in. Without one,
    results carry the names. ``table_index`` is that of their table, if they have one.
    """

    def __init__(
        self, names: pd.Index, labels: pd.Index | None, table_index: pd.Index | None = None
    ) -> None:
        self.names = names
        self.labels = labels
        self._table_index = table_index
        self._lookup: _Lookup | None = None

    @property
    def index(self) -> pd.Index:
        """The index of a result that has a row for every document, in order."""
        if self.labels is None:
            return self.names.rename("document")
        return self.labels.copy()

    def label(self, result: _Result, positions: Any = None) -> _Result:
        """``result`` under the index of the documents at ``positions``, or of all of them.

        Where labels repeat, a DataFrame of some documents also gets their names, in a column
        "document".
        """
        if positions is None:
            return result.set_axis(self.index)
        result = result.set_axis(self.index[positions])
        is_ambiguous = self.labels is not None and not self.labels.is_unique
        if is_ambiguous and isinstance(result, pd.DataFrame) and "document" not in result:
            return result.assign(document=self.names[positions])
        return result

    def position(self, key: Any) -> int:
        """The position of one document, from its label, its name or its position.

        A label wins over a name. Where labels are whole numbers, no number is a position.
        """
        if self.labels is None:
            return position_of(key, self.names, "document")
        if self._lookup is None:
            self._lookup = _Lookup(self.labels)
        found = self._lookup.find(key, self.names)
        if found is not None:
            return found
        if isinstance(key, str) or (_is_integer(key) and not self._lookup.has_integers):
            return position_of(key, self.names, "document")
        advice = ""
        if _is_integer(key):
            advice = f" For the document at that position, give its name: study.docs[{key}]."
        raise UnknownNameError(f"The index of the rows has no label {list_items([key])}.{advice}")

    def positions(self, which: Any) -> np.ndarray:
        """The positions for one key of `position`, several of them, a slice or a mask."""
        if is_mask(which):
            return np.flatnonzero(resolve_rows(which, self.names, self._index_like(which.index)))
        # The names in a result's column "document" may be spelt as other rows' labels are.
        are_names = isinstance(which, pd.Series) and which.name == "document"
        are_names = are_names and which.isin(self.names).all()
        if self.labels is None or isinstance(which, slice) or are_names:
            return positions_of(which, self.names, "document")
        if isinstance(which, pd.Index) and which.equals(self.labels):
            return np.arange(len(self.names))
        if isinstance(which, str) or not isinstance(which, Iterable) or self._is_one_tuple(which):
            return np.array([self.position(which)])
        keys = list(which)
        are_labels = isinstance(which, pd.Index) and self.labels.dtype == bool
        if keys and not are_labels and all(isinstance(key, bool | np.bool_) for key in keys):
            return positions_of(keys, self.names, "document")
        found = np.array([self.position(key) for key in keys], np.intp)
        return np.sort(found) if isinstance(which, set | frozenset) else found

    def match(self, given: pd.Index, what: str) -> np.ndarray:
        """For each document, its position in a Series or DataFrame, or -1 if it is not there.

        ``given`` is that object's index, and ``what`` names it in a refusal.
        """
        return match_documents(given, self.names, self._index_like(given), what, partial=True)

    def _index_like(self, given: pd.Index) -> pd.Index:
        """The index of results, or the numbers of its rows if ``given`` was taken from those."""
        if self.labels is not None:
            return self.labels
        numbers = pd.RangeIndex(len(self.names))
        are_numbers = given.inferred_type == "integer" and given.isin(numbers).all()
        if self._table_index is not None:
            # A table that was read from a file has its rows numbered from 0.
            return self._table_index if are_numbers else self.names
        # A list may have been taken from a sorted DataFrame, whose numbers are then no positions.
        return numbers if are_numbers and given.is_monotonic_increasing else self.names

    def _is_one_tuple(self, which: Any) -> bool:
        """A tuple is one label of a MultiIndex, and otherwise several keys."""
        assert self.labels is not None
        return isinstance(which, tuple) and which in self.labels.to_flat_index()


class _Lookup:
    """The distinct labels of an index, each with its first position and its number of rows."""

    def __init__(self, labels: pd.Index) -> None:
        labels = flatten_index(labels)
        is_first = ~labels.duplicated()
        self.distinct = labels[is_first]
        self.first_positions = np.flatnonzero(is_first)
        self.sizes = np.bincount(self.distinct.get_indexer(labels))
        self.has_integers = self.distinct.dropna().inferred_type in ("integer", "mixed-integer")

    def find(self, key: Any, names: pd.Index) -> int | None:
        """The position of the row with this label, or ``None`` if ``key`` is no label."""
        if _is_integer(key) and not self.has_integers:
            return None
        try:
            at = self.distinct.get_loc(key)
        except (KeyError, TypeError, pd.errors.InvalidIndexError):
            return None
        if not isinstance(at, Integral):
            return None
        # pandas reads a text such as "2024" as a date, but a name that is spelt so comes first.
        if isinstance(key, str) and not isinstance(self.distinct[at], str) and key in names:
            return None
        if self.sizes[at] > 1:
            raise _repeated_label(key)
        return int(self.first_positions[at])


def flatten_index(index: pd.Index) -> pd.Index:
    """An index without levels or categories, so that it shows what its labels are."""
    if isinstance(index, pd.CategoricalIndex):
        return index.astype(object).infer_objects()
    return index.to_flat_index()


def _repeated_label(label: Any) -> LsaError:
    return LsaError(
        f"The label {list_items([label])} stands for several rows. Pick rows by a mask or by their "
        "document names, as in hits['document'], or study a table whose index has no repeats, "
        "such as table.reset_index(). The results of study.with_document_names() go by name."
    )


def _is_integer(key: Any) -> bool:
    return isinstance(key, Integral) and not isinstance(key, bool)
