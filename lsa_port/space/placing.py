"""Gives new words, texts and documents their places in a space."""

from __future__ import annotations

from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from lsa_port.linalg.norms import zero_columns
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.conforming import conformed, result_index
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.matrix.joining import joined_names
from lsa_port.matrix.labels import position_of, positions_of
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts, encoded
from lsa_port.progress import Progress, silent
from lsa_port.space.factors import Factors
from lsa_port.space.spectrum import ACCURACY

_ALL = slice(None)


class Placing(Factors):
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
            _v=read_only(np.vstack([self._v, self._over_sk(self._places(m))])),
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
        weights = query.weights / (np.abs(query.weights).max(initial=0) or 1.0)
        folded = (weights @ self._u[query.rows]) * (self.scale > 0)
        return folded * (np.abs(folded).max() > ACCURACY)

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
    def _counter(self) -> Encoder:
        return Encoder(self._terms, self.recipe.for_counts())

    def _places(self, m: TextMatrix) -> np.ndarray:
        return (m.cells.T @ self._u) * (self.scale > 0)

    def _over_sk(self, places: np.ndarray) -> np.ndarray:
        return places / np.where(self.scale > 0, self._s, 1)

    def _term_position(self, term: str) -> int:
        if isinstance(term, str) and term not in self._terms and not self.recipe.unknown:
            rows = self.encoder.read(term).rows
            if len(rows) == 1:
                return int(rows[0])
        return position_of(term, self._terms, "term")
