"""The three factors of a space, and what they say of the fit."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.errors import LsaError, Setting
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import name_index, position_of, positions_of
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.ranking import (
    Directions,
    poles_of,
)
from lsa_port.space.spectrum import ACCURACY, by_k, checked_values, shares_lost
from lsa_port.text.names import checked_names

_ALL = slice(None)


def checked_k(k: Any, largest: int, of_what: str) -> int:
    """``k`` as a whole number from 1 to ``largest``. As in R, 2.7 is 2."""
    if isinstance(k, bool) or not isinstance(k, Real) or not float(k) >= 1:
        raise LsaError(
            f"The number of dimensions must be a number of at least 1, not {k!r}.", setting="dims"
        )
    if float(k) >= largest + 1:
        raise LsaError(
            f"Cannot keep {k} dimensions: the largest k for {of_what} is {largest:,}.",
            setting="dims",
        )
    return int(float(k))


class Factors:
    """The part of `LSASpace` that holds its numbers. Folded-in documents come last."""

    def __init__(
        self,
        tk: ArrayLike,
        sk: ArrayLike,
        dk: ArrayLike,
        terms: Iterable[str],
        docs: Iterable[str],
        *,
        recipe: Recipe | None = None,
        spectrum: ArrayLike | None = None,
        norm: float | None = None,
        folded: int = 0,
    ) -> None:
        self._s = read_only(checked_values(sk).copy())
        self._u, self._v = (_factor(values, len(self._s)) for values in (tk, dk))
        if not self._s.any():
            raise LsaError("A space needs a singular value above 0.")
        self._terms = _names(terms, len(self._u), "term")
        self._docs = _names(docs, len(self._v), "document")
        self._spectrum = self._s if spectrum is None else read_only(checked_values(spectrum).copy())
        if not isinstance(folded, Integral) or not 0 <= folded <= len(self._docs):
            raise LsaError(
                Setting("folded"),
                f" is a whole number from 0 to {len(self._docs):,}, not {folded!r}.",
            )
        self._norm: float | None = norm
        self._fitted_count: int = len(self._docs) - int(folded)
        self._is_empty: np.ndarray | None = None
        self.encoder: Encoder = Encoder(self._terms, recipe or Recipe())

    @property
    def tk(self) -> pd.DataFrame:
        """U: terms × k."""
        return pd.DataFrame(self._u, self._terms, copy=False)

    @property
    def dk(self) -> pd.DataFrame:
        """V: documents × k."""
        return pd.DataFrame(self._v, self._docs, copy=False)

    @property
    def sk(self) -> np.ndarray:
        """The k singular values, largest first."""
        return self._s

    @cached_property
    def scale(self) -> np.ndarray:
        """The singular values over the largest, with rounding errors made 0."""
        relative = self._s / self._s.max()
        return read_only(np.where(relative > ACCURACY, relative, 0.0))

    @property
    def k(self) -> int:
        return len(self._s)

    @property
    def terms(self) -> pd.Index:
        return self._terms

    @property
    def docs(self) -> pd.Index:
        return self._docs

    @property
    def folded(self) -> pd.Index:
        """The last of `docs`, which were added after the fit and had no part in it."""
        return self._docs[self._fitted_count :]

    @property
    def recipe(self) -> Recipe:
        return self.encoder.recipe

    @property
    def spectrum(self) -> np.ndarray:
        """The singular values that were computed: at least k, and all if they were needed."""
        return self._spectrum

    @property
    def norm(self) -> float | None:
        """The Frobenius norm of the fitted matrix; ``None`` for a space made elsewhere."""
        return self._norm

    def __repr__(self) -> str:
        folded = f" ({len(self.folded):,} folded in)" if len(self.folded) else ""
        return (
            f"<LSASpace: {len(self._terms):,} terms, {len(self._docs):,} documents{folded}, "
            f"{self.k:,} dimensions, {self.recipe.describe()}>"
        )

    def truncate(self, k: int) -> Self:
        """The space of the first ``k`` dimensions, without a refit or a copy.

        Parameters
        ----------
        k
            From 1 to this space's `k`.

        Returns
        -------
        LSASpace
            The smaller space.
        """
        k = checked_k(k, self.k, "this space, without a new fit,")
        return self._with(_u=self._u[:, :k], _s=self._s[:k], _v=self._v[:, :k])

    def without_folded(self) -> Self:
        """The space as it was fitted, without the documents that were added since.

        Returns
        -------
        LSASpace
            The same terms and dimensions, without a copy.
        """
        fitted = slice(self._fitted_count)
        is_empty = None if self._is_empty is None else self._is_empty[fitted]
        return self._with(_v=self._v[fitted], _docs=self._docs[fitted], _is_empty=is_empty)

    def frobenius_error(self) -> pd.Series:
        """The distance from X to its reconstruction.

        Returns
        -------
        pandas.Series
            The distance at each k of the `spectrum`, from 1.
        """
        return by_k(np.sqrt(self._shares_lost()) * self._norm, "error")

    def share_kept(self) -> pd.Series:
        """The share of X's sum of squares that the reconstruction keeps.

        Returns
        -------
        pandas.Series
            The share at each k of the `spectrum`, from 1.
        """
        return by_k(1 - self._shares_lost(), "share")

    def term_coordinates(
        self, unit_length: bool = False, dims: Iterable[int] | slice = _ALL
    ) -> pd.DataFrame:
        """The places of the terms: the rows of ``tk · diag(sk)``.

        Parameters
        ----------
        unit_length
            Scale each row to length 1 over all k dimensions, before ``dims`` are taken.
        dims
            The dimensions to give, from 0. By default, all.

        Returns
        -------
        pandas.DataFrame
            Terms × dimensions.
        """
        directions = self._term_directions if unit_length else None
        return self._coordinates(self._terms, self._u, directions, dims)

    def doc_coordinates(
        self, unit_length: bool = False, dims: Iterable[int] | slice = _ALL
    ) -> pd.DataFrame:
        """The places of the documents: the rows of ``dk · diag(sk)``.

        Parameters
        ----------
        unit_length
            Scale each row to length 1 over all k dimensions, before ``dims`` are taken.
        dims
            The dimensions to give, from 0. By default, all.

        Returns
        -------
        pandas.DataFrame
            Documents × dimensions.
        """
        directions = self._doc_directions if unit_length else None
        return self._coordinates(self._docs, self._v, directions, dims)

    def poles(self, dimension: int, top: int = 10) -> pd.DataFrame:
        """The terms and documents that lie furthest out at each end of a dimension.

        Parameters
        ----------
        dimension
            Its number, from 0.
        top
            How many terms, and how many documents, to give at each end.

        Returns
        -------
        pandas.DataFrame
            The columns are ``pole`` ("+" or "-"), ``kind`` ("term" or "document"), ``name`` and
            ``coordinate``.
        """
        column = position_of(dimension, pd.RangeIndex(self.k), "dimension")
        terms, docs = (factor[column] * self._s[column] for factor in (self.tk, self.dk))
        return poles_of(terms, docs, top, ACCURACY * self._s.max())

    def _fitted_to(self, m: TextMatrix) -> Self:
        """This space, knowing which documents are empty. Those that it misses are zero too."""
        return self._with(_is_empty=zero_columns(m.cells))

    def _with(self, **parts: Any) -> Self:
        """A space that shares all but these parts, and none of what was computed from them."""
        changed = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                del vars(changed)[name]
        vars(changed).update(parts)
        return changed

    def _coordinates(
        self, names: pd.Index, factor: np.ndarray, unit: Directions | None, dims: Any
    ) -> pd.DataFrame:
        numbers = pd.RangeIndex(self.k)
        taken = dims if isinstance(dims, slice) else positions_of(dims, numbers, "dimension")
        values = unit.unit(_ALL, taken) if unit else factor[:, taken] * self._s[taken]
        return pd.DataFrame(values, names, numbers[taken], copy=False)

    def _shares_lost(self) -> np.ndarray:
        if self._norm is None:
            raise LsaError("This space was made elsewhere, so the matrix behind it is not known.")
        is_whole = len(self._spectrum) == min(len(self._terms), self._fitted_count)
        return shares_lost(self._spectrum, self._norm, is_whole)

    @cached_property
    def _term_directions(self) -> Directions:
        return Directions(self._terms, self._u, self.scale)

    @cached_property
    def _doc_directions(self) -> Directions:
        return Directions(self._docs, self._v, self.scale)

    @cached_property
    def _half_term_directions(self) -> Directions:
        return self._term_directions.at_root_scale()

    @cached_property
    def _half_doc_directions(self) -> Directions:
        return self._doc_directions.at_root_scale()


def _factor(values: ArrayLike, k: int) -> np.ndarray:
    array = np.ascontiguousarray(values, dtype=np.float64)
    if array.ndim != 2 or array.shape[1] != k:
        raise LsaError(f"tk and dk need one column for each of the {k} singular values.")
    if not np.isfinite(array).all():
        raise LsaError("Every cell of tk and dk must be a finite number.")
    return read_only(array)


def _names(names: Iterable[str], count: int, kind: str) -> pd.Index:
    return name_index(checked_names(names, count, kind))
