"""Counted documents, with the order of their terms where the texts are at hand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.matrix.cells import column_groups, stored
from lsa_port.matrix.conforming import is_matrix, over_terms
from lsa_port.matrix.counting import (
    WordStream,
    count_terms,
    counting_pool,
    document_frequencies,
    drop_counts_outside,
)
from lsa_port.matrix.encoder import Encoder, rows_by_spelling
from lsa_port.matrix.labels import is_named, name_index
from lsa_port.matrix.text_matrix import TextMatrix, as_matrix
from lsa_port.text.corpus import Corpus, as_corpus
from lsa_port.text.numbering import ranges
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.words import kind_of


class TermOrder(NamedTuple):
    """The terms of all documents end to end, as rows of their counts, and how many each has."""

    rows: np.ndarray
    lengths: np.ndarray

    def renumbered(self, new_rows: np.ndarray) -> TermOrder:
        """With each row replaced by its entry in ``new_rows``, and left out where that is -1."""
        rows = new_rows.astype(np.int32)[self.rows]
        kept_so_far = np.append(0, np.cumsum(rows >= 0))
        return TermOrder(rows[rows >= 0], np.diff(kept_so_far[np.append(0, self.lengths.cumsum())]))


class Documents(NamedTuple):
    """Plain counts, and perhaps the `TermOrder` of the texts that they came from."""

    counts: TextMatrix
    order: TermOrder | None = None

    @classmethod
    def in_order(cls, counts: TextMatrix, texts: Sequence[str], progress: Progress) -> Documents:
        """``counts`` with the order of the terms in the ``texts`` that gave them."""
        tokenizer = counts.encoder.tokenizer
        terms, order = _terms_in_order(texts, tokenizer, progress)
        row_of = rows_by_spelling(counts.terms.tolist(), tokenizer)
        return cls(counts, order.renumbered(np.array([row_of.get(t, -1) for t in terms], int)))

    def take(self, columns: np.ndarray) -> Documents:
        counts, order = self
        cells, docs = counts.cells[:, columns], counts.docs[columns]
        if order is not None:
            starts, lengths = order.lengths.cumsum() - order.lengths, order.lengths[columns]
            order = TermOrder(order.rows[ranges(starts[columns], lengths)], lengths)
        return Documents(counts.with_cells(cells, counts.recipe, docs=docs), order)

    def with_counts(self, counts: TextMatrix) -> Documents:
        """The same documents over other terms."""
        if self.order is None:
            return Documents(counts)
        return Documents(counts, self.order.renumbered(counts.terms.get_indexer(self.counts.terms)))

    def hold_any(self, terms: pd.Index) -> np.ndarray:
        """Which documents hold one of these terms."""
        return abs(self.counts.cells).T @ self.counts.terms.isin(terms) > 0


def read_documents(new: Any, encoder: Encoder, in_order: bool, progress: Progress) -> Documents:
    """Texts or a matrix over all their terms, those that ``encoder`` lacks too."""
    if is_matrix(new):
        return Documents(as_matrix(new) if _has_row_names(new) else over_terms(new, encoder.terms))
    corpus, recipe = as_corpus(new), encoder.recipe.for_counts()
    cells, found, *_ = count_terms(corpus.texts, len(corpus), encoder.tokenizer, progress)
    drop_counts_outside(cells, recipe.min_doc_freq, recipe.max_doc_freq)
    used = np.flatnonzero(document_frequencies(cells))
    row_of, known = encoder._row_of, encoder._term_list
    spelt = (found[row] for row in used)
    terms = name_index([known[row_of[term]] if term in row_of else term for term in spelt])
    counts = TextMatrix.adopt(cells[used, :], terms, name_index(corpus.names), recipe)
    return Documents.in_order(counts, corpus.texts, progress) if in_order else Documents(counts)


def with_row_names(matrix: Any, terms: pd.Index) -> Any:
    """An unnamed matrix, with default names if a model took its ``terms`` from such a one.

    An experiment sorts and trims the rows, so their positions would no longer match.
    """
    if _has_row_names(matrix):
        return matrix
    named = as_matrix(matrix)
    is_rearranged = not terms.equals(named.terms[: len(terms)]) and terms.isin(named.terms).all()
    return named if is_rearranged else matrix


def _has_row_names(matrix: Any) -> bool:
    is_pandas = isinstance(matrix, pd.Series | pd.DataFrame)
    return isinstance(matrix, TextMatrix) or (is_pandas and is_named(matrix.index))


def is_sign(terms: pd.Index) -> np.ndarray:
    """Which terms are punctuation, which alone says nothing about a text."""
    return np.array([bool(t.strip()) and kind_of(t) == "punctuation" for t in terms.tolist()], bool)


def repeat_groups(counts: TextMatrix, min_docs: int | None = None) -> np.ndarray:
    """A number for each document, shared by those that have the same counts.

    Punctuation tells no documents apart, nor do terms that are too rare to be used. A document
    without terms repeats nothing.
    """
    is_used = document_frequencies(counts.cells) >= (min_docs or 0)
    cells = sparse.csc_array(counts.cells)[np.flatnonzero(is_used & ~is_sign(counts.terms)), :]
    cells.sort_indices()
    groups, is_empty = column_groups(cells), np.diff(cells.indptr) == 0
    groups[is_empty] = -1 - np.flatnonzero(is_empty)
    return pd.factorize(groups)[0]


def _terms_in_order(
    texts: Sequence[str], tokenizer: Tokenizer, progress: Progress
) -> tuple[list[str], TermOrder]:
    """The term of each distinct word, or ``""``; and the texts as positions in that list."""
    stream = WordStream(tokenizer, progress, "Reading the order of words")
    words, lengths = [], []
    with counting_pool() as pool:
        for batches in stream.read(texts, len(texts), pool):
            for found in map(stream.in_order, batches):
                words.append(found.item.astype(np.int32))
                lengths.append(np.bincount(found.text, minlength=found.texts))
    terms = tokenizer.terms_of(stream.words.strings())
    return terms, TermOrder(np.concatenate(words), np.concatenate(lengths))


# GATHERED from learn.checks: Checks the input and options of selection, classifiers and
# experiments.


def finite_matrix(x: Any) -> TextMatrix:
    """``x`` as a matrix. Texts are refused with the way to count them."""
    is_list = isinstance(x, list | tuple | pd.Series)
    if isinstance(x, Corpus | str) or (is_list and any(isinstance(each, str) for each in x)):
        raise LsaError(
            "These texts need counting first. Make a Corpus(texts, labels=labels), and pass "
            "textmatrix(corpus), or give the corpus to an Experiment."
        )
    m = as_matrix(x)
    m.require_finite()
    return m


def require_copies(m: TextMatrix, copies: int, job: str) -> None:
    """Refuse a job that holds so many copies of the cells in memory, if they would not fit."""
    cells = sum(stored(part).size for part in m._parts())
    # A cell is a float and an index.
    require_floats(1.5 * copies * cells, f"{job} {len(m.docs):,} documents", "Take a sample.")
