"""Recognises a table with a row for each count: a term, a document and a number."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import Setting, listed, warn
from lsa_port.io.matrices.layout import Layout
from lsa_port.io.matrices.orientation import (
    TERM_HEADINGS,
    named_matrix,
    numbers_in_full,
    sign_of_documents,
)
from lsa_port.io.tables import headings
from lsa_port.io.tables.headings import is_one_of
from lsa_port.matrix.text_matrix import TextMatrix

# What R's as.data.frame(table(...)) and melt() call the two columns of names.
_UNNAMED_AXES = ["Var1", "Var2"]
_WEIGHTS = frozenset({"tf idf", "tfidf"})


class LongColumns(NamedTuple):
    term: int
    document: int
    value: int
    is_headed: bool
    """Whether the headings say which is the term and which the document."""


def long_columns(layout: Layout) -> LongColumns | None:
    """The columns of a long table, if this is one."""
    columns = list(range(layout.left, layout.right))
    if len(columns) > 3 and layout.header and not layout.header[columns[0]]:
        del columns[0]
    if len(columns) < 3 or (layout.header and not layout.header[columns[0]]):
        return None
    term, document, count, weight = (
        next((at for at in columns if layout.header and is_one_of(layout.header[at], words)), None)
        for words in (TERM_HEADINGS, headings.DOCUMENT, headings.COUNT, _WEIGHTS)
    )
    count = weight if count is None else count
    if term is not None and count is not None:
        if len(columns) == 3 and document is not None:
            return LongColumns(term, document, count, True)
        # In a wide table, "word" and "n" may be terms. Their cells are then numbers.
        if layout.holds_words(term):
            document = _document_beside(layout, columns, term, count, document)
            if document is not None:
                return LongColumns(term, document, count, True)
    if len(columns) != 3:
        return None
    if [layout.header[at] for at in columns[:2] if layout.header] == _UNNAMED_AXES:
        is_turned = layout.holds_numbers(columns[0]) and layout.holds_words(columns[1])
        return LongColumns(columns[is_turned], columns[not is_turned], columns[2], False)
    numeric = [at for at in columns if layout.holds_numbers(at)]
    worded = [at for at in columns if layout.holds_words(at)]
    if len(numeric) != 1 or len(worded) != 2:
        return None
    if worded[1] not in (term, document) and layout.has_gaps(worded[1]):
        # A document whose counts are not all there.
        return None
    if worded[0] == document or worded[1] == term:
        worded.reverse()
    return LongColumns(worded[0], worded[1], numeric[0], term in worded or document in worded)


def long_matrix(
    terms: Sequence[str],
    docs: Sequence[str],
    counts: Any,
    layout: Layout,
    columns: LongColumns,
    file: str,
    docs_in_rows: bool | None,
) -> TextMatrix:
    """The matrix with these counts. Names keep the order in which they first occur."""
    (rows, row_names), (cols, column_names) = _coded(terms), _coded(docs)
    is_turned = not columns.is_headed and bool(
        sign_of_documents(row_names, column_names) if docs_in_rows is None else docs_in_rows
    )
    _report(layout, columns, is_turned, file)
    is_repeat = pd.Index(rows * len(column_names) + cols).duplicated()
    if is_repeat.any():
        repeats = [f"{terms[at]} in {docs[at]}" for at in np.flatnonzero(is_repeat).tolist()]
        warn(f"Counts that {file!r} gives more than once were added up: {listed(repeats)}.")
    cells = sparse.coo_array((np.asarray(counts, np.float64), (rows, cols))).tocsc()
    cells.eliminate_zeros()
    return named_matrix(cells, row_names, column_names, is_turned, file)


def _document_beside(
    layout: Layout, columns: list[int], term: int, count: int, headed: int | None
) -> int | None:
    """The column so headed, or else the only one that can name documents, such as "book"."""
    if headed is not None:
        return headed
    others = [at for at in columns if at not in (term, count)]
    # dplyr's count() puts the columns that it groups by before its counts.
    keys = [at for at in others if at < count and not is_one_of(layout.header[at], headings.COUNT)]
    if len(keys) != 1:
        return None
    [key] = keys
    # Between the terms and a document that is called "n", numbers are another document's counts.
    is_key = key < term or len(columns) == 3 or layout.holds_words(key)
    return key if is_key else None


def _coded(names: Sequence[str]) -> tuple[np.ndarray, Sequence[str | None]]:
    codes: dict[str, int] = {}
    positions = np.array([codes.setdefault(name, len(codes)) for name in names], np.int64)
    return positions, numbers_in_full(list(codes))


def _report(layout: Layout, columns: LongColumns, is_turned: bool, file: str) -> None:
    header = layout.header
    unused = [header[at] for at in range(len(header)) if header[at] and at not in columns[:3]]
    term, document, value = (
        repr(header[at]) if header else f"column {at + 1}" for at in columns[:3]
    )
    is_plain = columns.is_headed and not unused
    if is_plain and (
        is_one_of(header[columns.value], headings.COUNT)
        and is_one_of(header[columns.term], TERM_HEADINGS)
        and is_one_of(header[columns.document], headings.DOCUMENT)
    ):
        return
    if is_turned:
        term, document = document, term
    swap = (" To swap terms and documents, give ", Setting("docs_in_rows", not is_turned), ".")
    warn(
        f"Read {file!r} as a long table, with terms in {term}, documents in {document} and their "
        f"counts in {value}.",
        f" Not used: {listed(unused)}." if unused else "",
        *(() if columns.is_headed else swap),
    )
