"""What is clustered: the documents of a space or a matrix, or the rows of a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, listed, warn
from lsa_port.learn.checks import require_whole
from lsa_port.linalg import sparse_product, unit_columns, unit_rows
from lsa_port.linalg.norms import largest_magnitude, zero_columns
from lsa_port.matrix.cells import cells_from, densified, stored
from lsa_port.matrix.conforming import conformed, result_index
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import is_named
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.memory import require_floats
from lsa_port.progress import Progress
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.spectrum import ACCURACY

Rows: TypeAlias = np.ndarray | sparse.csr_array
Clusterable: TypeAlias = LSASpace | MatrixLike

_CELLS_IN_BLOCK = 2**21
# A squared distance below this share of the squared lengths is rounding error.
_ROUNDING = 1e-14

# Clustering and the layout each hold about so many copies of the coordinates.
_COPIES_OF_ROWS = 3


@dataclass(frozen=True, eq=False)
class Items:
    """One row for each item that is ``placed``; by direction, an empty item is not.

    Dense rows are measured from ``origin``, since distances that come from dot products lose
    their digits far from 0. ``source`` turns new text into rows. ``is_empty`` tells the empty items
    from those that a space does not reach, and is ``None`` where the space cannot tell.
    """

    rows: Rows
    names: pd.Index
    placed: np.ndarray
    features: pd.Index
    by_direction: bool
    origin: np.ndarray
    source: LSASpace | Encoder | None
    is_empty: np.ndarray | None

    def __len__(self) -> int:
        return self.rows.shape[0]

    @cached_property
    def squares(self) -> np.ndarray:
        """The squared length of each row."""
        if self.by_direction:
            return np.ones(len(self))
        return (self.rows * self.rows).sum(axis=1)

    @cached_property
    def distinct(self) -> int:
        """How many rows differ. Those that do also differ along a random line."""
        line = unit_rows(np.random.default_rng(0).normal(size=(1, len(self.features))))[0]
        along = self.rows @ line
        order = np.argsort(along)
        return 1 + int((np.diff(along[order]) > 1e-13 * np.sqrt(self.squares[order][1:])).sum())

    def columns(self, which: np.ndarray | slice) -> np.ndarray:
        """A few rows as dense columns."""
        return densified(self.rows[which].T)

    def dots(self, columns: np.ndarray) -> np.ndarray:
        """Items × columns: their dot products."""
        if isinstance(self.rows, np.ndarray):
            return self.rows @ columns
        return sparse_product(self.rows, columns)

    def squared_distances(self, sums: np.ndarray, sizes: np.ndarray | int = 1) -> np.ndarray:
        """Items × the `centroids` of groups with these ``sums`` (columns) and ``sizes``."""
        distances, squares = self.dots(sums), np.einsum("ij,ij->j", sums, sums)
        if self.by_direction:
            distances *= -2 / np.sqrt(np.where(squares > 0, squares, 1))
            distances += 1
        else:
            distances *= -2 / sizes
            distances += squares / np.square(sizes, dtype=float)
        distances += self.squares[:, None]
        distances[distances < _ROUNDING * self.squares[:, None]] = 0
        return distances

    def pair_blocks(self, stage: str, progress: Progress) -> Iterator[tuple[slice, np.ndarray]]:
        """The squared distances from all items (rows) to a few at a time (columns)."""
        step = max(_CELLS_IN_BLOCK // max(self.rows.shape), 16)
        for start in range(0, len(self), step):
            progress(stage, start / len(self))
            block = slice(start, min(start + step, len(self)))
            yield block, self.squared_distances(self.columns(block))

    def sums(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Features × groups: the sum of each group's rows."""
        return np.ascontiguousarray(densified((indicators(groups, count) @ self.rows).T))

    def centroids(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Features × groups: each group's mean, which by direction is brought to length 1."""
        sums = self.sums(groups, count)
        return unit_columns(sums) if self.by_direction else sums / np.bincount(groups)

    def like(self, new: Any, progress: Progress) -> Items:
        """New texts or rows, in the form of these."""
        if isinstance(self.source, LSASpace):
            m = conformed(new, self.source.encoder, progress)
            rows = rows_in_space(self.source.project(m), self.source)[0]
            names = result_index(new, m.docs)
            items = _items(rows, names, self.features, self.by_direction, self.source, self.origin)
            return replace(items, is_empty=zero_columns(m.cells))
        if self.source is not None:
            m = conformed(new, self.source, progress)
            rows, names = m.cells.T, m.docs
        else:
            rows, names = self._same_columns(new)
        return _items(rows, names, self.features, self.by_direction, self.source, self.origin)

    def _same_columns(self, new: Any) -> tuple[Rows, pd.Index]:
        if isinstance(new, pd.Series) and new.index.equals(self.features):
            new = new.to_frame().T
        if isinstance(new, pd.DataFrame) and is_named(new.columns) and is_named(self.features):
            if len(missing := self.features.difference(new.columns)):
                raise LsaError(f"The new rows lack these columns: {listed(missing)}.")
            new = new if new.columns.equals(self.features) else new[self.features]
        rows, names, features = _table(new)
        if len(features) != len(self.features):
            raise LsaError(
                f"The clustered rows have {len(self.features):,} columns, and the new ones "
                f"{len(features):,}. Give one row for each item, as in [[1, 2]]."
            )
        return rows, names


def items_of(x: Clusterable, by_direction: bool | None) -> Items:
    """By default text is clustered by direction, and the rows of a table by distance."""
    source: LSASpace | Encoder | None = None
    if isinstance(x, LSASpace):
        if x.docs.empty:
            raise LsaError(
                "This is a space of words alone, without documents. To cluster its words, pass "
                "space.term_coordinates() with by_direction=True."
            )
        rows, names = rows_in_space(x.doc_coordinates(), x)
        features, source = pd.RangeIndex(x.k), x
    elif isinstance(x, TextMatrix):
        x.require_finite()
        rows, names, features, source = x.cells.T, x.docs, x.terms, x.encoder
    else:
        rows, names, features = _table(x)
    if not min(rows.shape):
        raise LsaError(f"There is nothing to cluster in {len(names):,} × {len(features):,} cells.")
    by_direction = source is not None if by_direction is None else bool(by_direction)
    is_centred = isinstance(rows, np.ndarray) and not by_direction
    origin = np.median(rows, axis=0) if is_centred else np.zeros(len(features))
    items = _items(rows, names, features, by_direction, source, origin)
    if isinstance(x, LSASpace):
        items = replace(items, is_empty=x._is_empty)
    if not len(items):
        raise LsaError("Every item is empty, so there is nothing to cluster.")
    if not by_direction and 0 < largest_magnitude(stored(items.rows)) < 1e-100:
        raise LsaError("These numbers are too close together to square. Scale them up first.")
    return items


def warn_of_unplaced(items: Items) -> None:
    for names, why in _unplaced(items):
        warn(f"These {why}, so they belong to no group and get cluster 0: {listed(names)}.")


def _unplaced(items: Items) -> list[tuple[pd.Index, str]]:
    """The items that have no direction, by what to say of them."""
    unreached = f"lie outside the {len(items.features):,} dimensions of the space"
    if items.is_empty is None:
        groups = [(~items.placed, f"are empty, or {unreached}")]
    else:
        groups = [
            (~items.placed & items.is_empty, "are empty"),
            (~items.placed & ~items.is_empty, f"have terms, but {unreached}"),
        ]
    return [(items.names[which], why) for which, why in groups if which.any()]


def indicators(groups: np.ndarray, count: int) -> sparse.csr_array:
    """Groups × items, with a 1 where the item is in the group. The group -1 is none."""
    at = np.flatnonzero(groups >= 0)
    return sparse.csr_array((np.ones(len(at)), (groups[at], at)), (count, len(groups)))


def checked_cluster_count(k: Any, items: Items, setting: str = "k") -> int:
    require_whole(setting, k, called="The number of clusters")
    count = int(k)
    if count > items.distinct:
        kind = "rows" if items.source is None else "documents"
        which = "" if items.distinct == len(items.names) else " that differ and are not empty"
        advice = ""
        if not (items.placed if items.is_empty is None else items.placed | items.is_empty).all():
            which = f" that differ in the {len(items.features):,} dimensions of the space"
            reasons = (f" These {why}: {listed(names, 3)}." for names, why in _unplaced(items))
            advice = "".join(reasons)
        raise LsaError(
            f"Cannot make {count:,} clusters: the number of {kind}{which} is {items.distinct:,}."
            f"{advice} Ask for that many or fewer.",
            setting=setting,
        )
    return count


def rows_in_space(coordinates: pd.DataFrame, space: LSASpace) -> tuple[np.ndarray, pd.Index]:
    """Unit length would blow up the rounding error of a document outside the space."""
    rows = coordinates.to_numpy()
    require_floats(
        _COPIES_OF_ROWS * rows.size,
        f"Working with the places of {len(rows):,} documents",
        "Take a sample of them, or fewer dimensions.",
    )
    is_inside = np.linalg.norm(rows / space.sk.max(), axis=1) > ACCURACY
    return rows * is_inside[:, None], coordinates.index


def _table(x: Any) -> tuple[Rows, pd.Index, pd.Index]:
    try:
        cells = cells_from(x)
    except LsaError as error:
        raise LsaError(
            f"Expected a space, a TextMatrix or rows of numbers. Texts need a space: "
            f"lsa(weight(textmatrix(corpus)), 100). {error}"
        ) from error
    if not np.isfinite(stored(cells)).all():
        raise LsaError("Every cell must be a finite number. Drop or fill the rows with gaps.")
    rows = sparse.csr_array(cells) if sparse.issparse(x) else densified(cells)
    if isinstance(x, pd.Series | pd.DataFrame):
        return rows, x.index, pd.DataFrame(x).columns
    return rows, pd.RangeIndex(rows.shape[0]), pd.RangeIndex(rows.shape[1])


def _items(
    rows: Rows,
    names: pd.Index,
    features: pd.Index,
    by_direction: bool,
    source: LSASpace | Encoder | None,
    origin: np.ndarray,
) -> Items:
    placed: np.ndarray = np.ones(len(names), bool)
    if by_direction:
        placed = (rows != 0).sum(axis=1) > 0
        rows = unit_columns((rows if placed.all() else rows[placed]).T).T
    elif largest_magnitude(stored(rows)) > 1e100:
        raise LsaError("These numbers are too large to square. Scale them down first.")
    elif origin.any():
        rows = densified(rows) - origin
    rows = np.ascontiguousarray(rows) if isinstance(rows, np.ndarray) else rows
    return Items(rows, names, placed, features, by_direction, origin, source, is_empty=~placed)
