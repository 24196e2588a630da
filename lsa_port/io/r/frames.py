"""Tells a data frame of counts from one of texts, and turns the first into a matrix."""

from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from lsa_port.errors import LsaError, listed
from lsa_port.io.matrices.layout import AXIS_HEADINGS, SAMPLE_ROWS, Layout
from lsa_port.io.matrices.long_tables import LongColumns, long_columns, long_matrix
from lsa_port.io.matrices.orientation import TERM_HEADINGS, numbers_in_full, rows_are_documents
from lsa_port.io.r.columns import column_names, is_frame, is_worded, row_names, values_of
from lsa_port.io.r.matrices import checked_matrix, is_numeric, names_in
from lsa_port.io.r.objects import RValue, as_floats
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import as_text
from lsa_port.io.tables.headings import is_one_of
from lsa_port.matrix.text_matrix import TextMatrix

_MOST_LONG_COLUMNS = 30
# The mean number of words from which the cells of a column are texts, and no names.
_PHRASE_WORDS = 2


def may_be_matrix(value: RValue) -> bool:
    """Whether this is a data frame that can be read as a matrix, if the user asks for one."""
    if long := _long_table(value):
        layout, columns = long
        return not is_one_of(layout.header[columns.term], headings.OF_TEXTS)
    if not is_frame(value):
        return False
    key = _names_column(value)
    counts = [column for at, column in enumerate(value.data) if at != key]
    is_text = key is not None and is_one_of(column_names(value)[key], headings.OF_TEXTS)
    return bool(counts) and all(map(is_numeric, counts)) and not is_text


def is_frame_matrix(value: RValue) -> bool:
    """Whether this is a data frame that is a matrix, and no table of texts with some numbers."""
    if not may_be_matrix(value):
        return False
    if long := _long_table(value):
        layout, (term, _, count, _) = long
        return is_one_of(layout.header[term], TERM_HEADINGS) or (
            is_one_of(layout.header[count], headings.COUNT) and not _are_phrases(layout.cells(term))
        )
    key = _names_column(value)
    if key is None or is_one_of(column_names(value)[key], AXIS_HEADINGS | headings.NAME):
        return True
    names = values_of(value.data[key])
    return all(names) and len(set(names)) == len(names) and not _are_phrases(names)


def holds_texts(value: RValue) -> bool:
    """Whether this is a data frame with a column that is headed as texts, or holds phrases."""
    return is_frame(value) and any(
        is_worded(column) and (is_one_of(title, headings.OF_TEXTS) or _are_phrases(_sample(column)))
        for title, column in zip(column_names(value), value.data, strict=True)
    )


def frame_description(frame: RValue) -> str:
    titles = [str(title) for title, each in frame.members().items() if not is_numeric(each)]
    return f"a data.frame with columns that are not numbers ({listed(titles)})"


def frame_matrix(frame: RValue, file: str, docs_in_rows: bool | None = None) -> TextMatrix:
    if long := _long_table(frame):
        return _from_long(frame, *long, file, docs_in_rows)
    columns, titles = list(frame.data), list(numbers_in_full(column_names(frame)))
    rows, heading = names_in(frame.attribute("row.names")) if row_names(frame) else [], ""
    if (key := _names_column(frame)) is not None:
        rows, heading = names_in(columns.pop(key)), titles.pop(key) or ""
    if any(values_of(column.attribute("dim"))[1:] not in ([], [1]) for column in columns):
        raise LsaError("A column of this data.frame is itself a matrix. Save as.matrix() of it.")
    cells = np.column_stack([as_floats(column.data) for column in columns])
    is_turned = bool(len(cells)) and rows_are_documents(rows, titles, file, docs_in_rows, heading)
    return checked_matrix(cells, rows, titles, is_turned, file)


def _names_column(frame: RValue) -> int | None:
    """The column that names the rows: the first, if it holds words, or one that is headed so."""
    titles = column_names(frame)
    for at, column in enumerate(frame.data):
        if not is_numeric(column) and column.kind in ("numbers", "strings"):
            return at if at == 0 or is_one_of(titles[at], AXIS_HEADINGS) else None
    is_headed = len(titles) > 1 and is_one_of(titles[0], AXIS_HEADINGS)
    return 0 if is_headed and not row_names(frame) else None


def _long_table(value: RValue) -> tuple[Layout, LongColumns] | None:
    """A long data frame, or a list of three such columns, as quanteda's "tripletlist" is."""
    titles = column_names(value)
    is_triplets = value.kind == "list" and len(titles) == 3 and "class" not in value.attributes
    if not (is_frame(value) or is_triplets) or len(titles) > _MOST_LONG_COLUMNS:
        return None
    if any(column.kind not in ("numbers", "strings") for column in value.data):
        return None
    if len({len(column.data) for column in value.data}) != 1:
        return None
    sample = [list(row) for row in zip(*map(_sample, value.data), strict=True)]
    layout = Layout(titles, 0, 0, len(titles), sample)
    if not sample or not (columns := long_columns(layout)):
        return None
    is_counted = is_numeric(value.data[columns.value])
    return (layout, columns) if is_counted and (is_frame(value) or columns.is_headed) else None


def _sample(column: RValue) -> list[Any]:
    """Some cells from all along a column, as text."""
    cells = column.data
    some = replace(column, content=cells[:: len(cells) // SAMPLE_ROWS + 1].copy())
    return list(map(as_text, values_of(some)))


def _are_phrases(cells: list[Any]) -> bool:
    return fmean([len(as_text(cell).split()) for cell in cells if cell] or [0]) >= _PHRASE_WORDS


def _from_long(
    frame: RValue, layout: Layout, columns: LongColumns, file: str, docs_in_rows: bool | None
) -> TextMatrix:
    terms, docs = ([name or "" for name in names_in(frame.data[at])] for at in columns[:2])
    counts = as_floats(frame.data[columns.value].data)
    for at, is_there in zip(columns, (terms, docs, np.isfinite(counts)), strict=False):
        if not all(is_there):
            row = next(row for row, cell in enumerate(is_there, 1) if not cell)
            raise LsaError(
                f"In row {row:,} of {file!r}, {layout.header[at]!r} is NA, empty or infinite. "
                "Drop such rows in R, as with na.omit()."
            )
    return long_matrix(terms, docs, counts, layout, columns, file, docs_in_rows)
