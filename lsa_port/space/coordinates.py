"""Where the terms and documents of a space lie."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.html_views import MOST_ROWS, html_view
from lsa_port.linalg import top_n
from lsa_port.matrix.labels import position_of, positions_of
from lsa_port.memory import require_floats
from lsa_port.space.factors import Factors
from lsa_port.space.ranking import (
    Directions,
    poles_of,
)
from lsa_port.space.spectrum import ACCURACY

_ALL = slice(None)
_TERMS_SHOWN = 5


class Coordinates(Factors):
    """The part of `LSASpace` that scales the factors by the singular values."""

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

    def _repr_html_(self) -> str:
        return html_view(
            repr(self).strip("<>"),
            f"The first {MOST_ROWS} dimensions:" if self.k > MOST_ROWS else None,
            self._dimension_table(min(self.k, MOST_ROWS)),
        )

    def _dimension_table(self, count: int) -> pd.DataFrame:
        table = pd.DataFrame({"sk": self._s[:count]}).rename_axis("dimension")
        if self._norm is not None:
            table["share kept"] = self.share_kept().to_numpy()[:count]
        for name, sign in (("+ terms", 1), ("− terms", -1)):
            ends = (sign * self._u[:, at] * self.scale[at] for at in range(count))
            rows = (top_n(np.where(end > ACCURACY, end, -np.inf), _TERMS_SHOWN) for end in ends)
            table[name] = [", ".join(self._terms[each]) for each in rows]
        return table

    def _coordinates(
        self, names: pd.Index, factor: np.ndarray, unit: Directions | None, dims: Any
    ) -> pd.DataFrame:
        numbers = pd.RangeIndex(self.k)
        taken = dims if isinstance(dims, slice) else positions_of(dims, numbers, "dimension")
        require_floats(
            len(names) * len(numbers[taken]) * (2 if unit else 1),
            f"A table of {len(names):,} × {len(numbers[taken]):,} coordinates",
            "Take fewer dimensions.",
        )
        values = unit.unit(_ALL, taken) if unit else factor[:, taken] * self._s[taken]
        return pd.DataFrame(values, names, numbers[taken], copy=False)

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
