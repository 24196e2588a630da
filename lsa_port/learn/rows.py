"""Says which document is which, so that labels, folds and results meet the right rows.

Two pandas objects are matched by index, or refused. Document names work too. What came as a list
or an array has no index, and goes by position.
"""

from __future__ import annotations

import re
from collections.abc import Sized
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lsa_port.matrix.labels import name_index
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table.rows import match_rows
from lsa_port.text.corpus import Corpus, default_names, match_documents

_DEFAULT_NAME = re.compile(r"d\d+")


@dataclass(frozen=True, eq=False)
class DocumentIndex:
    """The ``names`` of some documents, and the index of the pandas object that they came in."""

    names: pd.Index
    row_index: pd.Index | None = None

    @classmethod
    def of(cls, source: TextMatrix | LSASpace | Corpus | Sized) -> DocumentIndex:
        """That of a matrix, space or corpus, or of the rows of a table, Series or list."""
        if isinstance(source, TextMatrix | LSASpace):
            return cls(source.docs, source.row_index)
        if isinstance(source, Corpus):
            return cls(name_index(source.names), source.row_index)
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
        return self.names if self.row_index is None else self.row_index

    def take(self, positions: np.ndarray) -> DocumentIndex:
        row_index = None if self.row_index is None else self.row_index[positions]
        return DocumentIndex(self.names[positions], row_index)

    def positions_in(self, given: DocumentIndex, what: str) -> np.ndarray:
        """The position of each of these documents among the ``given`` ones.

        ``what`` names the given object in a refusal, as in "the labels".
        """
        own_names, given_names = _as_objects(self.names), _as_objects(given.names)
        if own_names.isin(given_names).all():
            by_name = match_rows(given_names, own_names, what)
            if self._is_same_as(given.take(by_name)):
                return by_name

        is_same_length = len(self) == len(given)
        if self.row_index is None or given.row_index is None:
            # Default names say nothing of who the documents are, even where some of them agree.
            if is_same_length and (_is_numbered(own_names) or _is_numbered(given_names)):
                return np.arange(len(self))
            return match_documents(given_names, own_names, None, what)

        if _is_numbered(self.row_index) and given.row_index.equals(pd.RangeIndex(len(self))):
            return np.arange(len(self))
        return match_rows(given.row_index, self.row_index, what)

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


def _is_numbered(index: pd.Index) -> bool:
    """Whether the index is d1, d2, ... in order."""
    if index.inferred_type != "string":
        return False
    return all(name == f"d{number}" for number, name in enumerate(index, 1))


def _as_objects(index: pd.Index) -> pd.Index:
    # Otherwise pandas reads names as dates when it compares them with an index of dates.
    return index.to_flat_index().astype(object)
