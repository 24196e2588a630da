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
from lsa_port.mapped import is_mapped, unchanged
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.spectrum import ACCURACY, by_k, checked_values, shares_lost
from lsa_port.text.names import checked_names

_NEVER_COPIED = 2**25
_CELLS_IN_BLOCK = 2**18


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
        self._tk, self._dk = (_factor(values, len(self._s)) for values in (tk, dk))
        if not self._s.any():
            raise LsaError("A space needs a singular value above 0.")
        self._terms = checked_index(terms, len(self._u), "term")
        self._docs = checked_index(docs, len(self._v), "document")
        self._spectrum = self._s if spectrum is None else read_only(checked_values(spectrum).copy())
        if not isinstance(folded, Integral) or not 0 <= folded <= len(self._docs):
            raise LsaError(
                Setting("folded"),
                f" is a whole number from 0 to {len(self._docs):,}, not {folded!r}.",
            )
        self._fitted_s: np.ndarray = self._s
        self._exponent: float = 1.0
        self._norm: float | None = norm
        self._fitted_count: int = len(self._docs) - int(folded)
        self._is_empty: np.ndarray | None = None
        self.encoder: Encoder = Encoder(self._terms, recipe or Recipe())

    @property
    def _u(self) -> np.ndarray:
        return unchanged(self._tk)

    @property
    def _v(self) -> np.ndarray:
        return unchanged(self._dk)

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
        """The k singular values, largest first, to the power of `exponent`."""
        return self._s

    @property
    def exponent(self) -> float:
        """The power to which the singular values are raised: 1, unless `with_exponent` set it."""
        return self._exponent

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
        power = f", exponent {self._exponent:g}" * (self._exponent != 1)
        return (
            f"<LSASpace: {len(self._terms):,} terms, {len(self._docs):,} documents{folded}, "
            f"{self.k:,} dimensions{power}, {self.recipe.describe()}>"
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
        return self._with(
            _tk=self._u[:, :k], _s=self._s[:k], _dk=self._v[:, :k], _fitted_s=self._fitted_s[:k]
        )

    def with_exponent(self, exponent: float) -> Self:
        """The space whose terms lie at ``UΣ^p``, and whose documents and queries at ``VΣ^p``.

        Below 1, the first dimensions count for less, which often brings the cosines of words
        nearer to people's judgement. The fit is the same, and so are `spectrum`, `share_kept` and
        the reconstruction.

        Parameters
        ----------
        exponent
            p, from 0, where all dimensions count alike. It replaces any earlier exponent.

        Returns
        -------
        LSASpace
            The same factors, with ``sk`` raised to that power.

        Examples
        --------
        >>> lp.lsa(lp.example("ship"), 2).with_exponent(0.5).sk.round(2).tolist()
        [1.47, 1.26]
        """
        if (
            isinstance(exponent, bool)
            or not isinstance(exponent, Real)
            or not 0 <= float(exponent) < np.inf
        ):
            raise LsaError(
                Setting("exponent"), f" is a number from 0, such as 0.5; not {exponent!r}."
            )
        if exponent == self._exponent:
            return self
        s = self._fitted_s
        if exponent != 1:
            with np.errstate(all="ignore"):
                s = np.where(s > ACCURACY * s.max(), s ** float(exponent), 0.0)
            if not 0 < s.max() < np.inf:
                raise LsaError(
                    Setting("exponent", exponent),
                    " takes the singular values out of the range of numbers.",
                )
        return self._with(_s=read_only(s), _exponent=float(exponent))

    def without_folded(self) -> Self:
        """The space as it was fitted, without the documents that were added since.

        Returns
        -------
        LSASpace
            The same terms and dimensions, without a copy.
        """
        fitted = slice(self._fitted_count)
        is_empty = None if self._is_empty is None else self._is_empty[fitted]
        return self._with(_dk=self._v[fitted], _docs=self._docs[fitted], _is_empty=is_empty)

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

    def _fitted_to(self, m: TextMatrix) -> Self:
        """This space, knowing which documents are empty. Those that it misses are zero too."""
        return self._with(_is_empty=_empty_columns(m))

    def _with(self, **parts: Any) -> Self:
        """A space that shares all but these parts, and none of what was computed from them."""
        changed = copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                del vars(changed)[name]
        vars(changed).update(parts)
        return changed

    def _shares_lost(self) -> np.ndarray:
        if self._norm is None:
            raise LsaError("This space was made elsewhere, so the matrix behind it is not known.")
        is_whole = len(self._spectrum) == min(len(self._terms), self._fitted_count)
        return shares_lost(self._spectrum, self._norm, is_whole)


def _empty_columns(m: TextMatrix) -> np.ndarray:
    return zero_columns(m.cells) if m._disk is None else np.diff(m._disk.starts) == 0


def _factor(values: ArrayLike, k: int) -> np.ndarray:
    array = np.asarray(values, dtype=np.float64)
    if array.size < _NEVER_COPIED and not is_mapped(array):
        array = np.ascontiguousarray(array)
    if array.ndim != 2 or array.shape[1] != k:
        raise LsaError(f"tk and dk need one column for each of the {k} singular values.")
    step = max(_CELLS_IN_BLOCK // max(k, 1), 1)
    if not all(np.isfinite(array[at : at + step]).all() for at in range(0, len(array), step)):
        raise LsaError("Every cell of tk and dk must be a finite number.")
    return read_only(array)


def checked_index(names: Iterable[str], count: int, kind: str) -> pd.Index:
    """An index of text keeps what pandas has found out about it, so it is checked only once."""
    if (
        isinstance(names, pd.Index)
        and (len(names), names.dtype, names.name) == (count, object, None)
        and names.inferred_type == "string"
        and names.is_unique
    ):
        return names.view()
    return name_index(checked_names(names, count, kind))
