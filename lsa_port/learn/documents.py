"""Brings texts, matrices and tables into the form that classifiers learn from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, warn
from lsa_port.core.memory import require_floats
from lsa_port.core.progress import Progress
from lsa_port.learn.labels import KEYED, Labels, read_labels
from lsa_port.matrix.cells import column_groups
from lsa_port.matrix.conforming import align_terms, are_numbers, as_table, is_matrix
from lsa_port.matrix.counting import count_terms, drop_counts_outside
from lsa_port.matrix.encoder import Encoder, rows_by_spelling
from lsa_port.matrix.labels import has_row_names, is_named, name_index, position_of
from lsa_port.matrix.storage import document_frequencies
from lsa_port.matrix.text_matrix import TextMatrix, as_matrix
from lsa_port.table.frames import are_texts
from lsa_port.text.corpus import Corpus, as_corpus
from lsa_port.text.numbering import ranges
from lsa_port.text.tokenized import TokenRanges
from lsa_port.text.tokenizer import Tokenizer
from lsa_port.text.word_stream import WordStream
from lsa_port.text.words import kind_of

_FORWARDED = re.compile(r"^(?:rt @\w+:? )+| ?https?://\S+", re.IGNORECASE)


class Documents(NamedTuple):
    """Plain counts, with the ``order`` of their terms and their ``texts`` where those are known.

    ``units`` has a number for each document, shared by those that are not independent. They and
    the texts serve only to make folds, so a part of the documents does not keep them.
    ``are_points`` says that the documents came as the rows of a table.
    """

    counts: TextMatrix
    order: TermOrder | None = None
    texts: Sequence[str] | None = None
    units: np.ndarray | None = None
    are_points: bool = False

    @classmethod
    def in_order(
        cls,
        counts: TextMatrix,
        texts: Sequence[str],
        progress: Progress,
        tokens: TokenRanges | None = None,
    ) -> Documents:
        """``counts`` with the order of the terms in the ``texts`` or ``tokens`` that gave them."""
        tokenizer = counts.encoder.tokenizer
        terms, order = _terms_in_order(texts if tokens is None else tokens, tokenizer, progress)
        row_of = rows_by_spelling(counts.terms.tolist(), tokenizer)
        rows = np.array([row_of.get(term, -1) for term in terms], int)
        return cls(counts, order.renumber(rows), texts)

    def take(self, columns: np.ndarray) -> Documents:
        counts = self.counts
        part = counts.with_cells(counts.cells[:, columns], counts.recipe, docs=counts.docs[columns])
        return Documents(part, None if self.order is None else self.order.take(columns))

    def with_counts(self, counts: TextMatrix) -> Documents:
        """The same documents over other terms."""
        if self.order is None:
            return Documents(counts)
        return Documents(counts, self.order.renumber(counts.terms.get_indexer(self.counts.terms)))

    def contain_any(self, terms: pd.Index) -> np.ndarray:
        """Which documents contain one of these terms."""
        return abs(self.counts.cells).T @ self.counts.terms.isin(terms) > 0


class TermOrder(NamedTuple):
    """The terms of all documents end to end, as rows of their counts, and how many each has."""

    rows: np.ndarray
    lengths: np.ndarray

    def renumber(self, new_rows: np.ndarray) -> TermOrder:
        """Replace each row by its entry in ``new_rows``, and leave it out where that is -1."""
        rows = new_rows.astype(np.int32)[self.rows]
        is_kept = rows >= 0
        kept_so_far = np.append(0, np.cumsum(is_kept))
        bounds = np.append(0, self.lengths.cumsum())
        return TermOrder(rows[is_kept], np.diff(kept_so_far[bounds]))

    def take(self, columns: np.ndarray) -> TermOrder:
        starts = self.lengths.cumsum() - self.lengths
        lengths = self.lengths[columns]
        return TermOrder(self.rows[ranges(starts[columns], lengths)], lengths)


def read_documents(new: Any, encoder: Encoder, in_order: bool, progress: Progress) -> Documents:
    """Texts or a matrix over all their terms, those that ``encoder`` lacks too."""
    if is_matrix(new):
        if _has_term_names(new):
            return Documents(as_matrix(new))
        return Documents(align_terms(new, encoder.terms))
    corpus = as_corpus(new, encoder.recipe.text_columns)
    recipe = encoder.recipe.for_counts()
    cells, found, *_ = count_terms(corpus.texts, len(corpus), encoder.tokenizer, progress)
    drop_counts_outside(cells, recipe.min_doc_freq, recipe.max_doc_freq)
    used = np.flatnonzero(document_frequencies(cells))
    terms = name_index(encoder.respell(found[row] for row in used))
    docs = name_index(corpus.names)
    counts = TextMatrix.adopt(cells[used, :], terms, docs, recipe, corpus.row_index)
    if in_order:
        return Documents.in_order(counts, corpus.texts, progress)
    return Documents(counts)


def finite_matrix(x: Any) -> TextMatrix:
    """``x`` as a matrix. Texts are refused with the way to count them."""
    if isinstance(x, Corpus | str) or are_texts(x):
        raise LsaError(
            "These texts need counting first. Make a Corpus(texts, labels=labels), and pass "
            "textmatrix(corpus), or give the corpus to an Experiment."
        )
    m = as_matrix(x)
    m.require_finite()
    if isinstance(x, pd.DataFrame):
        # A Series of labels is then matched to the columns, as one pandas object to another.
        return m.with_row_index(x.columns)
    return m


def matrix_row(m: TextMatrix, word: str) -> int:
    """The row of a term, or else of the one term that the matrix's rules make of a word."""
    if isinstance(word, str) and word not in m.terms:
        query = m.encoder.read(word)
        if len(query.terms) == 1 and not query.unknown:
            word = query.terms[0]
    return position_of(word, m.terms, "term")


def as_training_table(x: Any) -> Any:
    """As `as_table`, where one run of numbers is points on a line, as it is to `kmeans`."""
    x = as_table(x)
    if not are_numbers(x):
        return x
    return x.to_frame() if isinstance(x, pd.Series) else np.array(x, np.float64)[:, None]


def has_items_in_rows(x: Any, labels: Labels | None) -> bool:
    """Whether ``x`` is a table whose rows fit the labels, by their index or by their number."""
    if not _is_table(x) or are_texts(x):
        return False
    entries, docs = read_labels(labels)
    rows, columns = x.shape
    fits_one_way = rows != columns and len(entries) in x.shape
    if isinstance(x, pd.DataFrame) and isinstance(labels, KEYED):
        # Row numbers can agree by chance, so they decide only where the length does not.
        indexes = [docs.names] if is_named(docs.names) else []
        if not fits_one_way:
            indexes.append(docs.result_index)
        for index in indexes:
            known = set(index)
            in_rows, in_columns = known.issuperset(x.index), known.issuperset(x.columns)
            if in_rows != in_columns:
                return in_rows
    if len(entries) not in x.shape:
        raise LsaError(
            f"There are {len(entries):,} labels for {columns:,} documents, or for {rows:,} if the "
            "rows are meant."
        )
    if rows == columns:
        # Without names of terms it is a plain table, which `kmeans` takes by its rows too.
        in_rows = not has_row_names(x)
        warn(
            f"The {len(entries):,} labels fit both the rows and the columns. "
            f"The {'rows' if in_rows else 'columns'} are taken for the items. For documents, pass "
            "TextMatrix(x) if they are the columns, or TextMatrix(x.T) if they are the rows."
        )
        return in_rows
    return len(entries) != columns


def matrix_of_rows(x: Any) -> TextMatrix:
    """The matrix of a table with a row for each item, which keeps a DataFrame's index."""
    m = finite_matrix(transpose_table(x))
    return m.with_row_index(x.index) if isinstance(x, pd.DataFrame) else m


def transpose_table(x: Any) -> Any:
    """A table with a row for each item, turned. A `TextMatrix` and texts stay as they are."""
    if not _is_table(x):
        return x
    if not isinstance(x, pd.DataFrame):
        return x.T
    for name, column in x.items():
        if not pd.api.types.is_numeric_dtype(column.infer_objects()):
            raise LsaError(f"The column {name!r} does not hold numbers. Leave it out.")
    if not (is_named(x.index) and x.index.is_unique):
        # Row labels may repeat, and would hide that a table is unnamed.
        x = x.reset_index(drop=True)
    return pd.DataFrame(x.to_numpy(np.float64, na_value=np.nan).T, x.columns, x.index)


def with_row_names(matrix: Any, terms: pd.Index) -> Any:
    """An unnamed matrix, with default names if a model took its ``terms`` from such a one.

    An experiment sorts and trims the rows, so their positions would no longer match.
    """
    if _has_term_names(matrix):
        return matrix
    named = as_matrix(matrix)
    is_rearranged = not terms.equals(named.terms[: len(terms)]) and terms.isin(named.terms).all()
    return named if is_rearranged else matrix


def require_copies(m: TextMatrix, copies: int, job: str) -> None:
    """Refuse a job that holds so many copies of the cells in memory, if they would not fit."""
    # A cell is a float and an index.
    require_floats(1.5 * copies * m.nnz, f"{job} {len(m.docs):,} documents", "Take a sample.")


def is_punctuation(terms: pd.Index) -> np.ndarray:
    """Which terms are punctuation, which alone says nothing about a text."""
    found = [bool(term.strip()) and kind_of(term) == "punctuation" for term in terms.tolist()]
    return np.array(found, bool)


def without_forwarding(text: str) -> str:
    """A text without what passing it on adds or changes: a leading "RT @user:", and links."""
    return _FORWARDED.sub("", text)


def group_identical_counts(counts: TextMatrix, min_docs: int | None = None) -> np.ndarray:
    """A number for each document, shared by those that have identical counts.

    A model cannot tell such documents apart, though their texts may differ. Punctuation does not
    count, nor do terms in fewer than ``min_docs`` documents. A document without terms is alone.
    """
    is_used = counts.document_frequencies() >= (min_docs or 0)
    cells = sparse.csc_array(counts.cells)[
        np.flatnonzero(is_used & ~is_punctuation(counts.terms)), :
    ]
    cells.sort_indices()
    groups = column_groups(cells)
    is_empty = np.diff(cells.indptr) == 0
    groups[is_empty] = -1 - np.flatnonzero(is_empty)
    return pd.factorize(groups)[0]


def _terms_in_order(
    texts: Sequence[str] | TokenRanges, tokenizer: Tokenizer, progress: Progress
) -> tuple[list[str], TermOrder]:
    """The term of each distinct word, or ``""``; and the texts as positions in that list."""
    stage = "Reading the order of words"
    if isinstance(texts, TokenRanges):
        distinct, batches = texts.tokens.words, texts.occurrences(progress, stage, tokenizer)
    else:
        stream = WordStream(tokenizer, progress, stage)
        distinct, batches = stream.words.strings(), stream.occurrences(texts, len(texts))
    words, lengths = [], []
    for found in batches:
        words.append(found.item.astype(np.int32))
        lengths.append(np.bincount(found.text, minlength=found.texts))
    terms = tokenizer.terms_of(distinct)
    return terms, TermOrder(np.concatenate(words), np.concatenate(lengths))


def _has_term_names(matrix: Any) -> bool:
    return isinstance(matrix, TextMatrix) or has_row_names(matrix)


def _is_table(x: Any) -> bool:
    return (isinstance(x, pd.DataFrame | np.ndarray) or sparse.issparse(x)) and x.ndim == 2
