"""`LSASpace`: a fitted semantic space, its coordinates and its rankings."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from numbers import Real
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lsa_port.core.checks import check_between, check_count, check_number, refusal
from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.memory import require_floats
from lsa_port.core.notebook import MOST_ROWS, html_view
from lsa_port.core.progress import Progress, check_progress
from lsa_port.linalg import top_n
from lsa_port.linalg.norms import ACCURACY, scale_by_peak
from lsa_port.linalg.ranking import Directions, as_factor
from lsa_port.matrix.arithmetic import join_names
from lsa_port.matrix.cells import read_only
from lsa_port.matrix.conforming import conform_matrix, result_index
from lsa_port.matrix.encoder import Encoder, Query
from lsa_port.matrix.labels import is_named, name_index, position_of, positions_of
from lsa_port.matrix.recipe import Recipe
from lsa_port.matrix.rows import RowIndex
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix, Texts, encode_texts
from lsa_port.space.dimensions import by_k, check_singular_values, shares_lost
from lsa_port.space.geometry import (
    DIMENSION,
    OUTSIDE,
    Expression,
    Geometry,
    Vector,
    annotate_hits,
    annotate_vector_hits,
    check_vector,
    find_poles,
    is_vector,
    parse_query,
    parse_term_or_query,
    rank_nearest,
)
from lsa_port.table.frames import as_pandas
from lsa_port.table.rows import labels_or_names
from lsa_port.text.corpus import check_names, check_row_index

_ALL = slice(None)
_TERMS_SHOWN = 5
_CELLS_IN_BLOCK = 2**18


class LSASpace:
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
    row_index
        The index of the Series or DataFrame that the documents came in. Labels are matched by it.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> space.tk.shape, space.dk.shape
    ((5, 2), (6, 2))
    """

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
        row_index: pd.Index | None = None,
    ) -> None:
        s = read_only(check_singular_values(sk).copy())
        u, v = _check_factor(tk, len(s)), _check_factor(dk, len(s))
        if not s.any():
            raise LsaError("A space needs a singular value above 0.")
        encoder = Encoder(check_index(terms, len(u), "term"), recipe or Recipe())
        names = check_index(docs, len(v), "document")
        if check_count("folded", folded, least=0) > len(names):
            raise refusal("folded", folded, f"a whole number from 0 to {len(names):,}")
        self.geometry = Geometry(u, s, v, names, encoder, fitted_s=s)
        self._spectrum = s
        if spectrum is not None:
            self._spectrum = read_only(check_singular_values(spectrum).copy())
        self._exponent = 1.0
        self._norm = norm
        self._fitted_count = len(names) - int(folded)
        self._row_index = check_row_index(row_index, len(names))
        self._is_empty: np.ndarray | None = None

    @property
    def tk(self) -> pd.DataFrame:
        """U: terms × k."""
        return pd.DataFrame(self.geometry.u, self.terms, copy=False)

    @property
    def dk(self) -> pd.DataFrame:
        """V: documents × k."""
        return pd.DataFrame(self.geometry.v, self.docs, copy=False)

    @property
    def sk(self) -> np.ndarray:
        """The k singular values, largest first, to the power of `exponent`."""
        return self.geometry.s

    @property
    def exponent(self) -> float:
        """The power to which the singular values are raised: 1, unless `with_exponent` set it."""
        return self._exponent

    @property
    def scale(self) -> np.ndarray:
        """The singular values over the largest, with rounding errors made 0."""
        return self.geometry.scale

    @property
    def k(self) -> int:
        """The number of dimensions."""
        return self.geometry.k

    @property
    def terms(self) -> pd.Index:
        """The names of the rows of `tk`."""
        return self.geometry.terms

    @property
    def docs(self) -> pd.Index:
        """The names of the rows of `dk`."""
        return self.geometry.docs

    @property
    def encoder(self) -> Encoder:
        """What turns new text into columns of X."""
        return self.geometry.encoder

    @property
    def row_index(self) -> pd.Index | None:
        """The index of the Series or DataFrame that the documents came in, if they did."""
        return self._row_index

    @property
    def folded(self) -> pd.Index:
        """The last of `docs`, which were added after the fit and had no part in it."""
        return self.docs[self._fitted_count :]

    @property
    def is_empty(self) -> np.ndarray | None:
        """A mask of the documents without a term; ``None`` if the matrix is not known."""
        return self._is_empty

    @property
    def recipe(self) -> Recipe:
        """How X was counted and weighted."""
        return self.encoder.recipe

    @property
    def spectrum(self) -> np.ndarray:
        """The singular values that were computed: at least k, and all if they were needed."""
        return self._spectrum

    @property
    def norm(self) -> float | None:
        """The Frobenius norm of the fitted matrix; ``None`` for a space made elsewhere."""
        return self._norm

    @property
    def projection(self) -> np.ndarray:
        """Terms × k, which takes a weighted column to its coordinates: U, or ``UΣ^(p−1)``."""
        return self.geometry.projection

    def __contains__(self, word: object) -> bool:
        """Whether this is a term, or one word that the tokenizer turns into a term."""
        if not isinstance(word, str):
            return False
        if word in self.terms:
            return True
        query = self.geometry.counter.read(word)
        return len(query.terms) == 1 and not query.unknown and not query.ignored

    # Python would otherwise say that a space lacks __getitem__.
    __iter__ = None

    def search(
        self, text: Expression, top: int | None = 10, *, relevant: Iterable[Hashable] = ()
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
            Documents, each as for `similar_documents`, that pull the query halfway to their mean.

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
        geometry = self.geometry
        geometry.require_documents()
        if isinstance(text, pd.DataFrame):
            raise LsaError(
                "A query is a text or one vector. For a row of project(), use similar_documents."
            )
        documents, marked = geometry.doc_directions, self._rows.positions(relevant)

        def rank(direction: np.ndarray) -> pd.Series:
            turned = documents.apply_feedback(direction, marked)
            return rank_nearest(documents, self.docs, turned, top)

        if is_vector(text):
            direction = geometry.vector_as_row(text) * geometry.relative_stretch
            return annotate_vector_hits(rank(direction), direction)
        query = parse_query(text, self.encoder)
        return annotate_hits(rank(geometry.query_direction(query)), query, text, OUTSIDE)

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
        geometry = self.geometry
        if is_vector(text):
            vector = check_vector(text, self.k)
            hits = geometry.nearest_terms(vector, top, geometry.excluded_terms(among))
            return annotate_vector_hits(hits, vector)
        query = parse_term_or_query(text, self.encoder)
        if len(query.rows) == 1 and isinstance(text, str):
            terms = geometry.term_directions
            direction = terms.unit(query.rows[0])
        else:
            terms, root = geometry.root_term_directions, np.sqrt(self.scale)
            direction = geometry.query_direction(query) / np.where(root > 0, root, 1)
        without = geometry.excluded_terms(among, query.rows)
        hits = rank_nearest(terms, self.terms, direction, top, without)
        return annotate_hits(hits, query, text, OUTSIDE)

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
        geometry = self.geometry
        given = [a, b]
        vector = geometry.unit_vector(b) - geometry.unit_vector(a)
        if c is not None:
            given.append(c)
            vector += geometry.unit_vector(c)
        own = [] if with_given else [row for each in given for row in geometry.term_rows(each)]
        hits = geometry.nearest_terms(vector, top, geometry.excluded_terms(among, own))
        hits = annotate_vector_hits(hits, vector)
        hits.attrs["vector"] = vector.tolist()
        return hits

    def similar_documents(
        self, doc: Hashable | Vector | pd.DataFrame, top: int | None = 10
    ) -> pd.Series:
        """The other documents nearest to one, as rows of ``VΣ``.

        Parameters
        ----------
        doc
            A document's name or its label in `row_index`; its position from 0, unless those labels
            are whole numbers; or a place among the documents, such as a row of `project`.
        top
            How many to give, or ``None`` for all.

        Returns
        -------
        pandas.Series
            The cosines by document, best first.
        """
        self.geometry.require_documents()
        documents = self.geometry.doc_directions
        if isinstance(doc, pd.DataFrame) and len(doc) == 1:
            doc = doc.iloc[0]
        if is_vector(doc):
            place = scale_by_peak(check_vector(doc, self.k))
            return annotate_vector_hits(rank_nearest(documents, self.docs, place, top), place)
        at = self._rows.position(doc)
        return rank_nearest(documents, self.docs, documents.unit(at), top, [at])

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
        geometry = self.geometry
        geometry.require_documents()
        direction = geometry.root_term_directions.unit(geometry.term_position(term))
        return rank_nearest(geometry.root_doc_directions, self.docs, direction, top)

    def terms_near(self, doc: Hashable, top: int | None = 10, *, among: Any = _ALL) -> pd.Series:
        """The terms nearest to a document, scaled as in `documents_near`.

        Parameters
        ----------
        doc
            A document, as for `similar_documents`.
        top
            How many to give, or ``None`` for all.
        among
            The terms that may be given, as names, positions or a mask. By default, all.

        Returns
        -------
        pandas.Series
            The cosines by term, best first.
        """
        geometry = self.geometry
        geometry.require_documents()
        direction = geometry.root_doc_directions.unit(self._rows.position(doc))
        without = geometry.excluded_terms(among)
        return rank_nearest(geometry.root_term_directions, self.terms, direction, top, without)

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
        return self.geometry.vector(text)

    def project(
        self, texts: Texts | MatrixLike, *, like_dk: bool = False, progress: Progress | None = None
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
        m = conform_matrix(texts, self.encoder, check_progress(progress))
        places = self.geometry.fold_in(m) if like_dk else self.geometry.project(m)
        dimensions = pd.RangeIndex(self.k, name=DIMENSION)
        return pd.DataFrame(places, result_index(texts, m.docs), dimensions, copy=False)

    def counts_of(self, texts: Texts, *, progress: Progress | None = None) -> TextMatrix:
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
        return encode_texts(texts, self.geometry.counter, check_progress(progress))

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
        return self.geometry.query_direction(query)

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
        return self.encoder.suggest(word, positions_of(among, self.terms, "term"))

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
        return self._coordinates(self.terms, self.geometry.term_directions, unit_length, dims)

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
            Documents × dimensions, under `row_index` if the space has one.
        """
        index = labels_or_names(self._row_index, self.docs)
        return self._coordinates(index, self.geometry.doc_directions, unit_length, dims)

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
        terms, docs = (factor[column] * self.sk[column] for factor in (self.tk, self.dk))
        return find_poles(terms, docs, top, ACCURACY * self.sk.max())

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
        k = check_dims(k, self.k, "this space, without a new fit,")
        old, space = self.geometry, copy(self)
        space.geometry = Geometry(
            old.u[:, :k], old.s[:k], old.v[:, :k], old.docs, old.encoder, old.fitted_s[:k]
        )
        return space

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
        exponent = check_between("exponent", check_number("exponent", exponent), 0)
        if exponent == self._exponent:
            return self
        old = self.geometry
        s = old.fitted_s
        if exponent != 1:
            with np.errstate(all="ignore"):
                s = np.where(s > ACCURACY * s.max(), s**exponent, 0.0)
            if not 0 < s.max() < np.inf:
                raise LsaError(
                    Setting("exponent", exponent),
                    " takes the singular values out of the range of numbers.",
                )
        space = copy(self)
        space.geometry = Geometry(old.u, read_only(s), old.v, old.docs, old.encoder, old.fitted_s)
        space._exponent = exponent
        return space

    def add(self, texts: Texts | MatrixLike, *, progress: Progress | None = None) -> Self:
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
        m = conform_matrix(texts, self.encoder, check_progress(progress))
        v = read_only(np.vstack([self.geometry.v, self.geometry.fold_in(m)]))
        space = self._with_documents(v, join_names([self.docs, m.docs]))
        if self._is_empty is not None:
            space._is_empty = np.append(self._is_empty, m.empty_documents())
        if self._row_index is not None and m.row_index is not None:
            space._row_index = self._row_index.append(m.row_index)
        return space

    def without_folded(self) -> Self:
        """The space as it was fitted, without the documents that were added since.

        Returns
        -------
        LSASpace
            The same terms and dimensions, without a copy.
        """
        fitted = slice(self._fitted_count)
        space = self._with_documents(self.geometry.v[fitted], self.docs[fitted])
        if self._is_empty is not None:
            space._is_empty = self._is_empty[fitted]
        if self._row_index is not None:
            space._row_index = self._row_index[fitted]
        return space

    def with_row_index(self, row_index: pd.Index | None) -> Self:
        """The same space, for documents that came in other rows.

        Parameters
        ----------
        row_index
            The index of the Series or DataFrame that the documents came in, or ``None``.

        Returns
        -------
        LSASpace
            It shares the factors, and the documents keep their names.
        """
        space = copy(self)
        space._row_index = check_row_index(row_index, len(self.docs))
        return space

    def with_matrix(self, m: TextMatrix) -> Self:
        """This space, told by its matrix which documents are empty.

        The factors cannot tell: a document that lies outside the k dimensions is zero there too.

        Parameters
        ----------
        m
            The matrix that the space was fitted to, with any documents that were folded in.

        Returns
        -------
        LSASpace
            The same factors, with `is_empty` known.
        """
        space = copy(self)
        space._is_empty = m.empty_documents()
        return space

    @property
    def _rows(self) -> RowIndex:
        return RowIndex(self.docs, self._row_index)

    def __repr__(self) -> str:
        documents = f"{len(self.docs):,} documents"
        if len(self.folded):
            documents += f" ({len(self.folded):,} folded in)"
        parts = [f"{len(self.terms):,} terms", documents, f"{self.k:,} dimensions"]
        if self._exponent != 1:
            parts.append(f"exponent {self._exponent:g}")
        return f"<LSASpace: {', '.join(parts)}, {self.recipe.describe()}>"

    def _repr_html_(self) -> str:
        return html_view(
            repr(self).strip("<>"),
            f"The first {MOST_ROWS} dimensions:" if self.k > MOST_ROWS else None,
            self._dimension_table(min(self.k, MOST_ROWS)),
        )

    def _dimension_table(self, count: int) -> pd.DataFrame:
        table = pd.DataFrame({"sk": self.sk[:count]}).rename_axis("dimension")
        if self._norm is not None:
            table["share kept"] = self.share_kept().to_numpy()[:count]
        for name, sign in (("+ terms", 1), ("− terms", -1)):
            ends = (sign * self.geometry.u[:, at] * self.scale[at] for at in range(count))
            rows = (top_n(np.where(end > ACCURACY, end, -np.inf), _TERMS_SHOWN) for end in ends)
            table[name] = [", ".join(self.terms[each]) for each in rows]
        return table

    def _coordinates(
        self, names: pd.Index, directions: Directions, unit_length: bool, dims: Any
    ) -> pd.DataFrame:
        numbers = pd.RangeIndex(self.k)
        taken = dims if isinstance(dims, slice) else positions_of(dims, numbers, "dimension")
        columns = numbers[taken]
        copies = 2 if unit_length else 1
        require_floats(
            copies * len(names) * len(columns),
            f"A table of {len(names):,} × {len(columns):,} coordinates",
            "Take fewer dimensions.",
        )
        if unit_length:
            values = directions.unit(_ALL, taken)
        else:
            values = directions.factor[:, taken] * self.sk[taken]
        return pd.DataFrame(values, names, pd.Index(columns, name=DIMENSION), copy=False)

    def _with_documents(self, v: np.ndarray, docs: pd.Index) -> Self:
        """The same terms and dimensions, with nothing known yet of the documents but ``v``."""
        old, space = self.geometry, copy(self)
        space.geometry = Geometry(old.u, old.s, v, docs, old.encoder, old.fitted_s)
        space._is_empty = space._row_index = None
        return space

    def _shares_lost(self) -> np.ndarray:
        if self._norm is None:
            raise LsaError("This space was made elsewhere, so the matrix behind it is not known.")
        is_whole = len(self._spectrum) == min(len(self.terms), self._fitted_count)
        return shares_lost(self._spectrum, self._norm, is_whole)


SpaceLike: TypeAlias = LSASpace | pd.DataFrame | TextMatrix | Mapping[str, Vector]
"""A space, or a table with a word's vector in each row."""


def as_space(vectors: SpaceLike) -> LSASpace:
    """A table of word vectors as a space, as LSAfun takes its ``tvectors``.

    Every function that compares words does this itself. In a loop it is quicker to do it once.

    Parameters
    ----------
    vectors
        A DataFrame or `TextMatrix` with a word's vector in each row, such as ``space.tk``; or a
        dict of word → vector. The words are the index, or the only column of text.

    Returns
    -------
    LSASpace
        A space of words alone, whose `LSASpace.term_coordinates` are these vectors. A space is
        given back as it is.

    Examples
    --------
    >>> tk = lp.lsa(lp.example("ship"), 2).tk
    >>> lp.as_space(tk).vector("boat").round(2).tolist()
    [0.13, -0.33]
    """
    if isinstance(vectors, LSASpace):
        return vectors
    table = as_pandas(vectors)
    if isinstance(table, Mapping) and table and all(map(is_vector, table.values())):
        if len(set(map(len, table.values()))) > 1:
            raise LsaError("The vectors of a space have one length, and these have several.")
        table = pd.DataFrame(np.array(list(table.values())), list(table))
    if isinstance(table, TextMatrix):
        require_floats(len(table.terms) * len(table.docs), "The vectors", "Fit a space with lsa.")
        return word_space(table.terms, np.asarray(table))
    if not isinstance(table, pd.DataFrame):
        raise LsaError(
            "The space goes first: a result of lsa, study.space, or a table with a word's vector "
            f"in each row, such as space.tk; not a {type(vectors).__name__}.",
            setting="space",
        )
    words, numbers = table.index, table.select_dtypes("number")
    others = table.select_dtypes(exclude="number")
    if others.shape[1] == 1 and not is_named(words):
        words, others = pd.Index(others.iloc[:, 0].tolist()), others.iloc[:, :0]
    if not is_named(words) or others.shape[1] or numbers.empty:
        raise LsaError(
            "A table of vectors has a row for each word, with the words as its index and only "
            "numbers in its cells. If the words are its columns, pass its .T.",
            setting="space",
        )
    return word_space(words, numbers.to_numpy(float, na_value=np.nan))


def word_space(words: Iterable[str], vectors: ArrayLike) -> LSASpace:
    """The space whose term coordinates are these vectors."""
    k = np.shape(vectors)[1]
    return LSASpace(vectors, np.ones(k), np.empty((0, k)), words, [])


def check_dims(k: Any, largest: int, of_what: str) -> int:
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


def check_index(names: Iterable[str], count: int, kind: str) -> pd.Index:
    """An index of text keeps what pandas has found out about it, so it is checked only once."""
    if (
        isinstance(names, pd.Index)
        and (len(names), names.dtype, names.name) == (count, object, None)
        and names.inferred_type == "string"
        and names.is_unique
    ):
        return names.view()
    return name_index(check_names(names, count, kind))


def _check_factor(values: ArrayLike, k: int) -> np.ndarray:
    array = as_factor(values)
    if array.ndim != 2 or array.shape[1] != k:
        raise LsaError(f"tk and dk need one column for each of the {k} singular values.")
    step = max(_CELLS_IN_BLOCK // max(k, 1), 1)
    if not all(np.isfinite(array[at : at + step]).all() for at in range(0, len(array), step)):
        raise LsaError("Every cell of tk and dk must be a finite number.")
    return read_only(array)
