"""Gives new words, texts and documents their places in a space."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lsa_port.errors import UnknownNameError, listed, warn
from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.conforming import conformed, result_index
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.matrix.joining import joined_names
from lsa_port.matrix.labels import position_of, positions_of
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts, encoded
from lsa_port.progress import Progress, silent
from lsa_port.space.coordinates import Coordinates
from lsa_port.space.ranking import term_or_text
from lsa_port.space.spectrum import ACCURACY
from lsa_port.space.vectors import Expression, checked_vector, is_vector, over_peak

_ALL = slice(None)


class Placing(Coordinates):
    """The part of `LSASpace` that reads text."""

    def __contains__(self, word: object) -> bool:
        """Whether this is a term, or one word that the tokenizer turns into a term."""
        if not isinstance(word, str):
            return False
        if word in self._terms:
            return True
        query = self._counter.read(word)
        return len(query.terms) == 1 and not query.unknown and not query.ignored

    # Python would otherwise say that a space lacks __getitem__.
    __iter__ = None

    @property
    def projection(self) -> np.ndarray:
        """Terms × k, which takes a weighted column to its coordinates: U, or ``UΣ^(p−1)``."""
        return self._u if (self._stretch == 1).all() else self._stretched

    def vector(self, text: Expression) -> pd.Series:
        """The place of a word, its row of ``UΣ``; or the sum of those rows for the words of a text.

        This is LSAfun's way with a text: each use of a word counts once, without a weight. The
        result lies among the terms, and stands for a word in `neighbors`, `search` and
        `similarity`. To place a text among the documents, use `project`.

        Parameters
        ----------
        text
            A word or a text. Unknown words are left out with a warning, and a text without a
            known word is an error. A vector is only checked.

        Returns
        -------
        pandas.Series
            A number for each dimension.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> space.vector("ship").round(2).tolist()
        [0.95, -0.47]
        >>> space.neighbors(space.vector("boat wood") - space.vector("wood"), top=1).index[0]
        'boat'
        """
        if is_vector(text):
            return pd.Series(checked_vector(text, self.k), name=getattr(text, "name", None))
        query = self._counted(text)
        if not query.terms:
            close = self.suggest(query.unknown[0]) if len(query.unknown) == 1 else []
            hint = f" Did you mean {listed(close)}?" if close else ""
            raise UnknownNameError(f"This has no vector. {query.reason}{hint}")
        if query.unknown:
            warn(f"Not in the vocabulary, and left out: {listed(query.unknown)}.")
        return pd.Series(self._sum_of(query), name=query.text)

    def project(
        self, texts: Texts | MatrixLike, *, like_dk: bool = False, progress: Progress = silent
    ) -> pd.DataFrame:
        """The places of new documents, weighted as the fitted ones were.

        Parameters
        ----------
        texts
            A text, a list of texts or a `Corpus`; or a matrix, of plain counts or with the weights
            of this space.
        like_dk
            Give ``Σ⁻¹ Uᵀq``, on the scale of ``dk``, as textbooks place a query.
        progress
            Called with the stage and the share of it that is done.

        Returns
        -------
        pandas.DataFrame
            Documents × dimensions, on the scale of `doc_coordinates`. A Series keeps its index.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> space.project(["boat ocean"]).round(2).to_numpy().tolist()
        [[0.6, -0.84]]
        >>> space.project("ship ocean", like_dk=True).round(2).to_numpy().tolist()
        [[0.42, -0.51]]
        """
        m = conformed(texts, self.encoder, progress)
        places = self._over_sk(self._places(m)) if like_dk else self._places(m)
        return pd.DataFrame(places, result_index(texts, m.docs), copy=False)

    def add(self, texts: Texts | MatrixLike, *, progress: Progress = silent) -> Self:
        """A space that also holds these documents, folded in: each at ``Σ⁻¹ Uᵀq`` in ``dk``.

        Searches, cosines and coordinates include them, and `folded` names them. Nothing is fitted
        again: the terms, the weights and the dimensions stay, new words are left out, and
        `share_kept` still speaks of the fitted documents alone.

        Parameters
        ----------
        texts
            The new documents, in any form that `project` takes. Those without names are numbered
            on from the last. A name that is taken gets a number, with a warning.
        progress
            Called with the stage and the share of it that is done.

        Returns
        -------
        LSASpace
            A new space, with the new documents last.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2).add({"new": "boat ocean"})
        >>> space.search("boat", top=2).index.tolist(), space.folded.tolist()
        (['d2', 'new'], ['new'])
        """
        m = conformed(texts, self.encoder, progress)
        is_empty = self._is_empty
        if is_empty is not None:
            is_empty = np.append(is_empty, zero_columns(m.cells))
        return self._with(
            _dk=read_only(np.vstack([self._v, self._over_sk(self._places(m))])),
            _docs=joined_names([self._docs, m.docs]),
            _is_empty=is_empty,
        )

    def counts_of(self, texts: Texts, *, progress: Progress = silent) -> TextMatrix:
        """The plain counts of this space's terms in some texts, by its own tokenizer.

        Parameters
        ----------
        texts
            A text, a list of texts or a `Corpus`.
        progress
            Called with the stage and the share of it that is done.

        Returns
        -------
        TextMatrix
            The terms of the space × the texts.
        """
        return encoded(texts, self._counter, progress)

    def read_query(self, text: str) -> Query:
        """Which words of a text are known, unknown and ignored.

        Parameters
        ----------
        text
            The query.

        Returns
        -------
        Query
            How the text is understood. `search` and `neighbors` take it in place of the text.
        """
        return self.encoder.read(text)

    def direction_of(self, query: Query) -> np.ndarray:
        """The direction of a query in the space, that of ``Uᵀq``.

        Parameters
        ----------
        query
            The result of `read_query`.

        Returns
        -------
        numpy.ndarray
            k numbers, all zero if they are only rounding error.
        """
        return self._row_sum(query) * self._stretch_over_peak

    def suggest(self, word: str, *, among: Any = _ALL) -> list[str]:
        """Terms that an unknown word may be a misspelling of.

        Parameters
        ----------
        word
            The word as it was typed.
        among
            The terms that may be given, as names, positions or a mask. By default, all.

        Returns
        -------
        list of str
            The likeliest first.
        """
        return self.encoder.suggest(word, positions_of(among, self._terms, "term"))

    @cached_property
    def _stretch(self) -> np.ndarray:
        """``Σ^(p−1)``, which takes ``Uᵀq`` to the documents; 0 where a dimension says nothing."""
        return np.divide(self._s, self._fitted_s, np.zeros(self.k), where=self.scale > 0)

    @cached_property
    def _stretch_over_peak(self) -> np.ndarray:
        return over_peak(self._stretch)

    @cached_property
    def _says_something(self) -> np.ndarray:
        return (self.scale > 0).astype(float)

    @cached_property
    def _stretched(self) -> np.ndarray:
        return read_only(self._u * self._stretch)

    @cached_property
    def _counter(self) -> Encoder:
        return Encoder(self._terms, self.recipe.for_counts())

    def _places(self, m: TextMatrix) -> np.ndarray:
        cells = m.cells
        if isinstance(cells, np.ndarray) or cells.nnz >= len(self._terms):
            return cells.T @ self.projection
        # SciPy would copy the whole of a truncated U for a few texts.
        rows = np.unique(cells.indices)
        return cells[rows].T @ (self._u[rows] * self._stretch)

    def _row_sum(self, query: Query) -> np.ndarray:
        """The rows of U times the query's weights, the largest of which is made 1."""
        weights = query.weights / (np.abs(query.weights).max(initial=0) or 1.0)
        folded = (weights @ self._u[query.rows]) * self._says_something
        return folded if np.abs(folded).max() > ACCURACY else folded * 0

    def _counted(self, text: str | Query) -> Query:
        """A text whose weights are the plain counts of its terms."""
        return term_or_text(text, self._counter)

    def _sum_of(self, counted: Query) -> np.ndarray:
        return (counted.weights @ self._u[counted.rows]) * self._s

    def _as_row(self, vector: Any) -> np.ndarray:
        """The direction of the row of U that a word with this vector would have."""
        vector = over_peak(checked_vector(vector, self.k))
        return np.divide(vector, self.scale, np.zeros(self.k), where=self.scale > 0)

    def _over_sk(self, places: np.ndarray) -> np.ndarray:
        return places / np.where(self.scale > 0, self._s, 1)

    def _term_position(self, term: str) -> int:
        if isinstance(term, str) and term not in self._terms and not self.recipe.unknown:
            rows = self.encoder.read(term).rows
            if len(rows) == 1:
                return int(rows[0])
        return position_of(term, self._terms, "term")
