"""Turns R's many kinds of matrix, its data frames of counts, and its ``LSAspace`` into ours."""

from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, list_items
from lsa_port.core.memory import require_floats
from lsa_port.io.matrices.from_tables import (
    AXIS_HEADINGS,
    SAMPLE_ROWS,
    Layout,
    LongColumns,
    long_columns,
    long_matrix,
)
from lsa_port.io.matrices.orientation import (
    TERM_HEADINGS,
    Names,
    expand_numbers,
    make_named_matrix,
    make_names_distinct,
    rows_are_documents,
)
from lsa_port.io.r.objects import (
    RValue,
    as_floats,
    column_names,
    is_frame,
    is_worded,
    row_names,
    values_of,
)
from lsa_port.matrix.cells import first_position
from lsa_port.matrix.recipe import LOCAL_WEIGHTS, Recipe
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.table import headings
from lsa_port.table.cells import as_text
from lsa_port.table.headings import is_one_of
from lsa_port.text.corpus import default_names

_NOT_COUNTS = ("factor", "Date", "POSIXct", "difftime", "integer64")
_MOST_LONG_COLUMNS = 30
# The mean number of words from which the cells of a column are texts, and no names.
_PHRASE_WORDS = 2


def is_space(value: RValue) -> bool:
    return value.members().keys() >= {"tk", "dk", "sk"}


def is_matrix(value: RValue) -> bool:
    return (
        value.inherits("simple_triplet_matrix")
        or "Dim" in value.attributes
        or (_is_numeric(value) and len(_dim(value)) == 2)
    )


def may_be_matrix(value: RValue) -> bool:
    """Whether this is a data frame that can be read as a matrix, if the user asks for one."""
    long = _long_table(value)
    if long:
        layout, columns = long
        return not is_one_of(layout.header[columns.term], headings.OF_TEXTS)
    if not is_frame(value):
        return False
    key = _names_column(value)
    counts = [column for at, column in enumerate(value.data) if at != key]
    is_text = key is not None and is_one_of(column_names(value)[key], headings.OF_TEXTS)
    return bool(counts) and all(map(_is_numeric, counts)) and not is_text


def is_frame_matrix(value: RValue) -> bool:
    """Whether this is a data frame that is a matrix, and no table of texts with some numbers."""
    if not may_be_matrix(value):
        return False
    long = _long_table(value)
    if long:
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


def describe_object(value: RValue) -> str:
    """What an object is, for a message that says why it is no matrix."""
    if is_frame(value):
        titles = [str(title) for title, each in value.members().items() if not _is_numeric(each)]
        return f"a data.frame with columns that are not numbers ({list_items(titles)})"
    dim = _dim(value)
    if dim:
        shape = " × ".join(map(str, dim))
        return f"a {shape} array{'' if _is_numeric(value) else ' of something other than numbers'}"
    plain = {"numbers": "a vector of numbers", "strings": "a vector of strings", "list": "a list"}
    classes = value.strings("class")
    return f"of class {classes[0]}" if classes else plain.get(value.kind, "no data")


def to_space(value: RValue) -> LSASpace:
    parts = value.members()
    (tk, terms), (dk, docs) = _factor(parts["tk"]), _factor(parts["dk"])
    terms = make_names_distinct(terms, "term", "the R object") or default_names("t", len(tk))
    docs = make_names_distinct(docs, "document", "the R object") or default_names("d", len(dk))
    for factor, names in ((tk, terms), (dk, docs)):
        _require_finite(factor, names, [])
    folded = len(set(value.strings("folded")).intersection(docs))
    recipe = _read_recipe(value, terms)
    return LSASpace(tk, _numbers(parts["sk"]), dk, terms, docs, recipe=recipe, folded=folded)


def to_matrix(value: RValue, file: str, docs_in_rows: bool | None) -> TextMatrix:
    """Terms × documents. It is turned once if it, or the caller, says that rows are documents."""
    if not is_matrix(value):
        return _frame_to_matrix(value, file, docs_in_rows)
    if value.inherits("simple_triplet_matrix"):
        cells, dimnames = _from_triplets(value.members()), value.members().get("dimnames", RValue())
    elif "Dim" in value.attributes:
        cells, dimnames = _from_matrix_package(value), value.attribute("Dimnames")
    else:
        cells, dimnames = _dense(value), value.attribute("dimnames")
    rows, columns = _names(dimnames, 0), _names(dimnames, 1)
    down, across = (str(axis) for axis in dimnames.strings("names") or ["", ""])
    # Its axes outrank its class: a quanteda dfm that was transposed is still a dfm.
    if is_one_of(down, TERM_HEADINGS) or is_one_of(across, headings.DOCUMENT):
        is_turned = bool(docs_in_rows)
    elif is_one_of(down, headings.DOCUMENT) or is_one_of(across, TERM_HEADINGS):
        is_turned = True
    elif value.inherits("DocumentTermMatrix", "dfm", "TermDocumentMatrix"):
        is_turned = bool(docs_in_rows) or not value.inherits("TermDocumentMatrix")
    else:
        is_turned = rows_are_documents(rows, columns, file, docs_in_rows)
    m = _make_matrix(cells, rows, columns, is_turned, file)
    notes = value.attribute(".Environment")
    if not is_turned and notes.kind == "environment":
        _copy_triples(notes, m)
    return m


def _frame_to_matrix(frame: RValue, file: str, docs_in_rows: bool | None) -> TextMatrix:
    long = _long_table(frame)
    if long:
        return _from_long(frame, *long, file, docs_in_rows)
    columns, titles = list(frame.data), list(expand_numbers(column_names(frame)))
    rows, heading = _names_in(frame.attribute("row.names")) if row_names(frame) else [], ""
    key = _names_column(frame)
    if key is not None:
        rows, heading = _names_in(columns.pop(key)), titles.pop(key) or ""
    if any(values_of(column.attribute("dim"))[1:] not in ([], [1]) for column in columns):
        raise LsaError("A column of this data.frame is itself a matrix. Save as.matrix() of it.")
    cells = np.column_stack([as_floats(column.data) for column in columns])
    is_turned = bool(len(cells)) and rows_are_documents(rows, titles, file, docs_in_rows, heading)
    return _make_matrix(cells, rows, titles, is_turned, file)


def _copy_triples(environment: RValue, m: TextMatrix) -> None:
    """R's setTriple keeps three factors in an environment, and a document as its position."""
    parts = (values_of(environment.data.get(f"triples${part}", RValue())) for part in "SPO")
    docs = {str(at): doc for at, doc in enumerate(m.docs, 1)}
    for at, predicate, note in zip(*parts, strict=True):
        doc = docs.get(as_text(at))
        if doc:
            m.triple_store[doc, as_text(predicate), as_text(note)] = None


def _make_matrix(cells: Any, rows: Names, columns: Names, is_turned: bool, file: str) -> TextMatrix:
    height, width = cells.shape
    if not height or not width:
        raise LsaError(f"The matrix is empty: it has {height:,} rows and {width:,} columns.")
    _require_finite(cells, rows, columns)
    return make_named_matrix(cells, rows, columns, is_turned, file)


def _names_in(vector: RValue) -> Names:
    names = values_of(vector) if vector.kind != "list" else []
    return expand_numbers([name if name is None else as_text(name) for name in names])


def _read_recipe(space: RValue, terms: list[str]) -> Recipe:
    """The weights that `write_r_space` noted. Without them a query would find other documents."""
    steps, given, weights = space.strings("weighting"), space.attribute("global_weights"), None
    if given.kind == "numbers" and len(given.data) == len(terms):
        weights = pd.Series(_numbers(given), terms)
    recipe = Recipe(
        local=next((name for name in LOCAL_WEIGHTS if name in steps), "tf"),
        global_weights=weights,
        unit_length=weights is not None and "unit length" in steps,
        proportions=weights is not None and "proportions" in steps,
    )
    is_whole = not steps or recipe.describe().split(", ") == steps
    return recipe if is_whole else Recipe(unknown="this R file does not hold all of its weights")


def _is_numeric(value: RValue) -> bool:
    return value.kind == "numbers" and not value.inherits(*_NOT_COUNTS)


def _numbers(value: RValue) -> np.ndarray:
    if value.kind != "numbers":
        raise ValueError("numbers are missing")
    return as_floats(value.data)


def _positions(value: RValue) -> np.ndarray:
    numbers = _numbers(value)
    if not ((numbers >= 0) & (numbers < 2**31)).all():
        raise ValueError("a position is out of range")
    return numbers.astype(np.int64)


def _dim(value: RValue) -> list[int]:
    return _positions(value.attributes["dim"]).tolist() if "dim" in value.attributes else []


def _dense(value: RValue) -> np.ndarray:
    return _numbers(value).reshape(_dim(value), order="F")


def _factor(value: RValue) -> tuple[np.ndarray, Names]:
    """``tk`` or ``dk`` with its row names. R makes a vector of a matrix with one column."""
    if len(_dim(value)) == 2:
        return _dense(value), _names(value.attribute("dimnames"), 0)
    return _numbers(value)[:, None], value.strings("names")


def _names(dimnames: RValue, axis: int) -> Names:
    return _names_in(dimnames.data[axis]) if dimnames.kind == "list" and dimnames.data else []


def _from_triplets(parts: dict[str | None, RValue]) -> sparse.csc_array:
    rows, columns = _positions(parts["i"]) - 1, _positions(parts["j"]) - 1
    shape = _positions(parts["nrow"]).item(), _positions(parts["ncol"]).item()
    return _sparse(_numbers(parts["v"]), rows, columns, shape)


def _from_matrix_package(value: RValue) -> Any:
    slots = value.attributes
    height, width = _positions(slots["Dim"]).tolist()
    if value.inherits("dgeMatrix", "lgeMatrix", "ngeMatrix"):
        return _numbers(slots["x"]).reshape((height, width), order="F")
    if len(slots.keys() & {"i", "j", "p"}) == 2:
        count = len(_numbers(slots["i" if "i" in slots else "j"]))
        rows, columns = (
            _positions(slots[axis]) if axis in slots else _expand_starts(slots["p"], count)
            for axis in "ij"
        )
        data = _numbers(slots["x"]) if "x" in slots else np.ones(count)
    elif value.inherits("ddiMatrix", "ldiMatrix"):
        data = _numbers(slots["x"])
        rows = columns = np.arange(len(data))
    elif value.inherits("dsyMatrix", "dtrMatrix", "lsyMatrix", "ltrMatrix"):
        square = _numbers(slots["x"]).reshape((height, width), order="F")
        rows, columns = np.triu_indices(height, 1 if value.strings("diag") == ["U"] else 0)
        if value.strings("uplo") != ["U"]:
            rows, columns = columns, rows
        data = square[rows, columns]
    else:
        raise LsaError(
            f"A matrix {describe_object(value)} cannot be read. In R, save as.matrix() of it."
        )
    cells = _sparse(data, rows, columns, (height, width))
    # Matrix() stores half of a square matrix that happens to be symmetric, and no diagonal of ones.
    if "uplo" in slots and "diag" not in slots:
        return cells + sparse.triu(cells, 1).T + sparse.tril(cells, -1).T
    return cells + sparse.eye_array(height) if value.strings("diag") == ["U"] else cells


def _expand_starts(starts: RValue, count: int) -> np.ndarray:
    lengths = np.diff(_positions(starts))
    if lengths.sum() != count:
        raise ValueError("the positions of the cells do not fit the matrix")
    return np.repeat(np.arange(len(lengths)), lengths)


def _sparse(
    data: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]
) -> sparse.csc_array:
    # A name takes about the memory of 30 floats, with its place in the index.
    require_floats(30 * sum(shape), f"A {shape[0]:,} × {shape[1]:,} matrix", "Save a part of it.")
    return sparse.coo_array((data, (rows, columns)), shape=shape).tocsc()


def _require_finite(cells: Any, rows: Names, columns: Names) -> None:
    position = first_position(cells, lambda values: ~np.isfinite(values))
    if position is not None:
        row, column = (
            repr(names[at]) if names else at + 1
            for names, at in zip((rows, columns), position, strict=True)
        )
        raise LsaError(
            f"The cell in row {row} and column {column} is "
            f"{'NA' if np.isnan(cells[position]) else 'infinite'}. Give it a number in R, "
            "as with m[!is.finite(m)] <- 0."
        )


def _names_column(frame: RValue) -> int | None:
    """The column that names the rows: the first, if it holds words, or one that is headed so."""
    titles = column_names(frame)
    for at, column in enumerate(frame.data):
        if not _is_numeric(column) and column.kind in ("numbers", "strings"):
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
    columns = long_columns(layout) if sample else None
    if not columns:
        return None
    is_counted = _is_numeric(value.data[columns.value])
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
    terms, docs = ([name or "" for name in _names_in(frame.data[at])] for at in columns[:2])
    counts = as_floats(frame.data[columns.value].data)
    for at, is_there in zip(columns, (terms, docs, np.isfinite(counts)), strict=False):
        if not all(is_there):
            row = next(row for row, cell in enumerate(is_there, 1) if not cell)
            raise LsaError(
                f"In row {row:,} of {file!r}, {layout.header[at]!r} is NA, empty or infinite. "
                "Drop such rows in R, as with na.omit()."
            )
    return long_matrix(terms, docs, counts, layout, columns, file, docs_in_rows)
