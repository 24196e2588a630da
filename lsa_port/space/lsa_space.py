"""A fitted semantic space, and its rankings."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, listed
from lsa_port.matrix.labels import position_of, positions_of
from lsa_port.space.placing import Placing
from lsa_port.space.ranking import (
    OUTSIDE,
    ZERO,
    explained,
    explained_for_vector,
    term_or_text,
    understood,
)
from lsa_port.space.vectors import (
    Expression,
    Vector,
    checked_vector,
    is_vector,
    over_peak,
    unit_vector,
)

_ALL = slice(None)


class LSASpace(Placing):
    """``X ≈ tk · diag(sk) · dkᵀ``, with the recipe that turns text into columns of X.

    `lsa` makes one, and it cannot be changed. Rankings are by the cosine in all k dimensions. A
    term or document that the space does not represent, such as an empty document, is in no ranking.
    Dimensions are numbered from 0 in the tables.

    Parameters
    ----------
    tk
        U: terms × k. The space takes the array over, without a copy.
    sk
        The k singular values, largest first.
    dk
        V: documents × k, taken over likewise.
    terms
        The names of the rows of ``tk``.
    docs
        The names of the rows of ``dk``.
    recipe
        How X was counted and weighted. By default, as plain counts.
    spectrum
        All the singular values that are known. By default, ``sk``.
    norm
        The Frobenius norm of X, if it is known.
    folded
        How many of the last documents were folded in, and are no part of X.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> space.tk.shape, space.dk.shape
    ((5, 2), (6, 2))
    """

    def search(
        self, text: Expression, top: int | None = 10, *, relevant: Iterable[str | int] = ()
    ) -> pd.Series:
        """The documents nearest to a query: the cosine of ``Uᵀq`` with the rows of ``VΣ``.

        Parameters
        ----------
        text
            The query, which is counted and weighted as the documents were; or a `vector`, which
            is searched for as a word in that place would be. For a row of `project` or
            `doc_coordinates`, use `similar_documents`.
        top
            How many to give, or ``None`` for all.
        relevant
            Documents, by name or position, that pull the query halfway to their mean.

        Returns
        -------
        pandas.Series
            The cosines by document, best first. ``attrs`` holds the ``"unknown"`` words and, if
            there is no hit, the ``"reason"``.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> list(space.search("boat", top=2).index)  # d3 holds only "ship"
        ['d2', 'd3']
        """
        self._require_documents()
        if isinstance(text, pd.DataFrame):
            raise LsaError(
                "A query is a text or one vector. For a row of project(), use similar_documents."
            )
        docs, marked = self._doc_directions, positions_of(relevant, self._docs, "document")
        if is_vector(text):
            direction = self._as_row(text) * self._stretch_over_peak
            return explained_for_vector(
                docs.nearest(docs.pulled(direction, marked), top), direction
            )
        query = understood(text, self.encoder)
        hits = docs.nearest(docs.pulled(self.direction_of(query), marked), top)
        return explained(hits, query, text, OUTSIDE)

    def neighbors(self, text: Expression, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The other terms nearest to a word, or to any text.

        One term is compared as a row of ``UΣ``. A longer text, and any `Query`, is compared as
        ``Σ^-½ Uᵀq`` with the rows of ``UΣ^½``.

        Parameters
        ----------
        text
            A word or a text; or a `vector`, which is compared with all the rows of ``UΣ``.
        top
            How many to give, or ``None`` for all.
        among
            The terms that may be given, as names, positions or a mask. By default, all. In a large
            corpus, the nearest of all are often rare.

        Returns
        -------
        pandas.Series
            The cosines by term, best first. ``attrs`` are as in `search`.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> list(space.neighbors("boat", top=2).index)
        ['ocean', 'ship']
        """
        if is_vector(text):
            return self._neighbors_of(checked_vector(text, self.k), top, self._outside(among))
        query = term_or_text(text, self.encoder)
        if len(query.rows) == 1 and isinstance(text, str):
            terms = self._term_directions
            direction = terms.unit(query.rows[0])
        else:
            terms, root = self._half_term_directions, np.sqrt(self.scale)
            direction = self.direction_of(query) / np.where(root > 0, root, 1)
        hits = terms.nearest(direction, top, self._outside(among, query.rows))
        return explained(hits, query, text, OUTSIDE)

    def analogy(
        self,
        a: Expression,
        b: Expression,
        c: Expression | None = None,
        top: int | None = 10,
        *,
        with_given: bool = True,
        among: Any = _ALL,
    ) -> pd.Series:
        """a is to b as c is to what? The neighbours of ``b − a + c``, each at unit length.

        Parameters
        ----------
        a, b, c
            Words, texts or vectors, as for `vector`. Without ``c``, the neighbours of ``b − a``.
        top
            How many to give, or ``None`` for all.
        with_given
            List the given words too, as LSAfun does. They often come first, so tests of word
            vectors leave them out.
        among
            The terms that may be given, as names, positions or a mask. By default, all.

        Returns
        -------
        pandas.Series
            The cosines by term, best first. ``attrs["vector"]`` holds ``b − a + c`` as a list.

        Examples
        --------
        >>> space = lp.lsa(lp.example("ship"), 2)
        >>> list(space.analogy("wood", "tree", "ship", top=1, with_given=False).index)
        ['ocean']
        """
        given = [(b, 1), (a, -1)] + ([] if c is None else [(c, 1)])
        vector = np.sum([sign * self._direction(each) for each, sign in given], axis=0)
        rows = [] if with_given else [row for each, _ in given for row in self._rows_of(each)]
        hits = self._neighbors_of(vector, top, self._outside(among, np.array(rows, np.intp)))
        hits.attrs["vector"] = vector.tolist()
        return hits

    def similar_documents(self, doc: str | int | Vector, top: int | None = 10) -> pd.Series:
        """The other documents nearest to one, as rows of ``VΣ``.

        Parameters
        ----------
        doc
            A document's name, or its position from 0; or a place among the documents, such as a
            row of `project`.
        top
            How many to give, or ``None`` for all.

        Returns
        -------
        pandas.Series
            The cosines by document, best first.
        """
        if is_vector(doc):
            self._require_documents()
            place = over_peak(checked_vector(doc, self.k))
            return explained_for_vector(self._doc_directions.nearest(place, top), place)
        at = self._doc_position(doc)
        return self._doc_directions.nearest(self._doc_directions.unit(at), top, [at])

    def documents_near(self, term: str, top: int | None = 10) -> pd.Series:
        """The documents nearest to a term: a row of ``UΣ^½`` against the rows of ``VΣ^½``.

        Parameters
        ----------
        term
            A term, or a word that the tokenizer turns into one.
        top
            How many to give, or ``None`` for all.

        Returns
        -------
        pandas.Series
            The cosines by document, best first.
        """
        self._require_documents()
        direction = self._half_term_directions.unit(self._term_position(term))
        return self._half_doc_directions.nearest(direction, top)

    def terms_near(self, doc: str | int, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The terms nearest to a document, scaled as in `documents_near`.

        Parameters
        ----------
        doc
            A document's name, or its position from 0.
        top
            How many to give, or ``None`` for all.
        among
            The terms that may be given, as names, positions or a mask. By default, all.

        Returns
        -------
        pandas.Series
            The cosines by term, best first.
        """
        direction = self._half_doc_directions.unit(self._doc_position(doc))
        return self._half_term_directions.nearest(direction, top, self._outside(among))

    def _neighbors_of(self, vector: np.ndarray, top: int | None, without: np.ndarray) -> pd.Series:
        hits = self._term_directions.nearest(over_peak(vector), top, without)
        return explained_for_vector(hits, vector)

    def _direction(self, given: Expression) -> np.ndarray:
        """The `vector` at length 1. One that has no direction is refused."""
        vector = self.vector(given).to_numpy()
        if is_vector(given):
            if not vector.any():
                raise LsaError(ZERO)
        elif not self._row_sum(query := self._counted(given)).any():
            raise LsaError(f"No place in the space for {listed(query.terms)}. {OUTSIDE}")
        return unit_vector(vector)

    def _rows_of(self, given: Expression) -> np.ndarray:
        return np.empty(0, np.intp) if is_vector(given) else self._counted(given).rows

    def _outside(self, among: Any, also: np.ndarray | slice = slice(0)) -> np.ndarray:
        """The rows of the terms that are not ``among`` these, and ``also`` those."""
        is_out = np.ones(len(self._terms), bool)
        is_out[positions_of(among, self._terms, "term")] = False
        is_out[also] = True
        return np.flatnonzero(is_out)

    def _doc_position(self, doc: str | int) -> int:
        self._require_documents()
        return position_of(doc, self._docs, "document")

    def _require_documents(self) -> None:
        if self._docs.empty:
            raise LsaError("This is a space of words alone, without documents. Use neighbors().")
