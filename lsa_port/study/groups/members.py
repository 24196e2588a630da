"""Which documents are in which group, for a column of any kind and for the user's own Series."""

from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import UnknownNameError, listed
from lsa_port.io.tables.headings import folded
from lsa_port.study.groups.columns import Column, natural_order
from lsa_port.study.groups.periods import choose_period, period_name, periods_of

_BANDS = 5


class Members(NamedTuple):
    """``matrix`` is groups × documents, with 1 for a member. A document may be in any number.

    ``is_known`` is false for the documents of which it is not known where they belong.
    """

    names: pd.Index
    matrix: sparse.csr_array
    is_known: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return self.matrix.sum(axis=1).astype(np.int64)

    def among(self, is_kept: np.ndarray) -> "Members":
        """The same groups, with only some of the documents in them."""
        matrix = sparse.csr_array(self.matrix.multiply(is_kept[None, :]))
        matrix.eliminate_zeros()
        return Members(self.names, matrix, self.is_known & is_kept)

    def take(self, groups: np.ndarray) -> "Members":
        return Members(self.names[groups], self.matrix[groups], self.is_known)

    def holds(self, group: int) -> np.ndarray:
        return self.matrix[[group]].toarray()[0] > 0

    def find(self, name: Any, what: str) -> int:
        """The position of a group by its name, in any letter case."""
        for spell in (str, folded):
            spellings = list(map(spell, self.names))
            if spell(name) in spellings:
                return spellings.index(spell(name))
        raise UnknownNameError(f"There is no {what} {str(name)!r}. There are {listed(self.names)}.")


def members_of(values: pd.Series | pd.Categorical) -> Members:
    """From a category for each document, or a tuple of them."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        found = pd.Categorical(values)
        docs = np.flatnonzero(found.codes >= 0)
        names, groups = found.categories, found.codes[docs]
    else:
        cells = [cell or () for cell in values]
        names = pd.Index(sorted(set(chain.from_iterable(cells)), key=natural_order))
        docs = np.repeat(np.arange(len(cells)), list(map(len, cells)))
        groups = names.get_indexer(list(chain.from_iterable(cells)))
    matrix = sparse.csr_array((np.ones(len(docs)), (groups, docs)), (len(names), len(values)))
    return Members(names, matrix, np.bincount(docs, minlength=len(values)) > 0)


def groups_of(column: Column, most: int) -> tuple[Members, int]:
    """The groups that have documents, and how many small ones were pooled into the last."""
    values = column.values
    if column.kind == "date":
        periods = periods_of(values, choose_period(column, None, most))
        values = periods.rename_categories(period_name)
    elif column.kind == "number":
        values = _bands(values.to_numpy())
    members = members_of(values)
    members = members.take(np.flatnonzero(members.sizes))
    if column.kind != "category" or len(members.names) <= most:
        return members, 0
    by_size = np.argsort(-members.sizes, kind="stable")
    kept, rest = members.take(np.sort(by_size[: most - 1])), by_size[most - 1 :]
    pooled = sparse.csr_array((members.matrix[rest].sum(axis=0) > 0)[None, :].astype(float))
    names = pd.Index([*kept.names, f"({len(rest):,} others)"])
    matrix = sparse.csr_array(sparse.vstack([kept.matrix, pooled]))
    return Members(names, matrix, members.is_known), len(rest)


def _bands(numbers: np.ndarray) -> pd.Categorical:
    """Ranges that hold about as many documents each. Equal numbers stay together."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    ends = [0]
    while (start := ends[-1]) < len(ordered):
        size = -(-(len(ordered) - start) // (_BANDS + 1 - len(ends)))
        ends.append(int(np.searchsorted(ordered, ordered[start + size - 1], "right")))
    ranges = [(ordered[start], ordered[end - 1]) for start, end in pairwise(ends)]
    for digits in (6, 17):
        names = [" to ".join(dict.fromkeys(f"{x:.{digits}g}" for x in each)) for each in ranges]
        if len(set(names)) == len(names) and not any("e+" in name for name in names):
            break
    codes = np.searchsorted([high for _, high in ranges], numbers)
    return pd.Categorical.from_codes(np.where(np.isnan(numbers), -1, codes), names, ordered=True)
