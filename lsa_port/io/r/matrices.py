"""Turns R's many kinds of matrix, and its ``LSAspace``, into ours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from lsa_port.errors import LsaError, listed
from lsa_port.io.naming import distinct_names
from lsa_port.io.r.objects import RValue, as_floats
from lsa_port.matrix.cells import first_position
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.memory import require_floats
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.names import numbered

Names = Sequence[str | None]

_NOT_COUNTS = ("factor", "Date", "POSIXct", "difftime", "integer64")
_DOCUMENT_AXES, _TERM_AXES = {"docs", "documents"}, {"terms", "features"}


def is_space(value: RValue) -> bool:
    return value.members().keys() >= {"tk", "dk", "sk"}


def is_matrix(value: RValue) -> bool:
    if value.inherits("data.frame") and value.kind == "list":
        return _has_term_column(value) or _all_numeric(value.data)
    return (
        value.inherits("simple_triplet_matrix")
        or "Dim" in value.attributes
        or (_is_numeric(value) and len(_dim(value)) == 2)
    )


def description(value: RValue) -> str:
    """What an object is, for a message that says why it is no matrix."""
    if value.inherits("data.frame"):
        titles = [str(title) for title, each in value.members().items() if not _is_numeric(each)]
        return f"a data.frame with columns that are not numbers ({listed(titles)})"
    if dim := _dim(value):
        shape = " × ".join(map(str, dim))
        return f"a {shape} array{'' if _is_numeric(value) else ' of something other than numbers'}"
    plain = {"numbers": "a vector of numbers", "strings": "a vector of strings", "list": "a list"}
    classes = value.strings("class")
    return f"of class {classes[0]}" if classes else plain.get(value.kind, "no data")


def to_matrix(value: RValue, docs_in_rows: bool = False) -> TextMatrix:
    """Terms × documents. It is turned once if it, or the caller, says that rows are documents."""
    if value.inherits("data.frame"):
        cells, rows, columns = _from_data_frame(value)
        return _named(cells.T, columns, rows) if docs_in_rows else _named(cells, rows, columns)
    if value.inherits("simple_triplet_matrix"):
        cells, dimnames = _from_triplets(value.members()), value.members().get("dimnames", RValue())
    elif "Dim" in value.attributes:
        cells, dimnames = _from_matrix_package(value), value.attribute("Dimnames")
    else:
        cells, dimnames = _dense(value), value.attribute("dimnames")
    rows, columns = _names(dimnames, 0), _names(dimnames, 1)
    axes = [str(axis).lower() for axis in dimnames.strings("names")] or ["", ""]
    is_labelled_so = axes[0] in _DOCUMENT_AXES and axes[1] in _TERM_AXES
    if docs_in_rows or is_labelled_so or value.inherits("DocumentTermMatrix", "dfm"):
        return _named(cells.T, columns, rows)
    return _named(cells, rows, columns)


def to_space(value: RValue) -> LSASpace:
    parts = value.members()
    (tk, terms), (dk, docs) = _factor(parts["tk"]), _factor(parts["dk"])
    terms, docs = _own_names(terms, len(tk), "term"), _own_names(docs, len(dk), "document")
    for factor, names in ((tk, terms), (dk, docs)):
        _require_finite(factor, names, numbered("", factor.shape[1]))
    return LSASpace(tk, _numbers(parts["sk"]), dk, terms, docs)


def _is_numeric(value: RValue) -> bool:
    return value.kind == "numbers" and not value.inherits(*_NOT_COUNTS)


def _all_numeric(columns: list[RValue]) -> bool:
    return bool(columns) and all(map(_is_numeric, columns))


def _has_term_column(frame: RValue) -> bool:
    """Whether the first column is words and the rest is numbers, as after R's ``read.csv``."""
    first = frame.data[0] if frame.data else RValue()
    return (first.kind == "strings" or first.inherits("factor")) and _all_numeric(frame.data[1:])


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
    return _words(dimnames.data[axis]) if dimnames.kind == "list" and dimnames.data else []


def _words(value: RValue) -> Names:
    if value.inherits("factor"):
        levels = value.strings("levels")
        return [None if np.isnan(code) else levels[int(code) - 1] for code in _numbers(value)]
    if value.kind == "numbers":
        return [f"{number:.15g}" for number in _numbers(value)]
    return value.data if value.kind == "strings" else []


def _from_data_frame(frame: RValue) -> tuple[np.ndarray, Names, Names]:
    columns, titles = frame.data, frame.strings("names")
    terms: Names = frame.strings("row.names")
    if _has_term_column(frame):
        columns, titles, terms = columns[1:], titles[1:], _words(columns[0])
    if any(_dim(column)[1:] not in ([], [1]) for column in columns):
        raise LsaError("A column of this data.frame is itself a matrix. Save as.matrix() of it.")
    return np.column_stack([_numbers(column) for column in columns]), terms, titles


def _from_triplets(parts: dict[str | None, RValue]) -> sparse.csc_array:
    rows, columns = _positions(parts["i"]) - 1, _positions(parts["j"]) - 1
    shape = _positions(parts["nrow"]).item(), _positions(parts["ncol"]).item()
    return _sparse(_numbers(parts["v"]), rows, columns, shape)


def _from_matrix_package(value: RValue) -> Any:
    slots = value.attributes
    height, width = _positions(slots["Dim"]).tolist()
    if value.inherits("dgeMatrix"):
        return _numbers(slots["x"]).reshape((height, width), order="F")
    if len(slots.keys() & {"i", "j", "p"}) != 2:
        raise LsaError(
            f"A matrix {description(value)} cannot be read. In R, save as.matrix() of it."
        )
    count = len(_numbers(slots["i" if "i" in slots else "j"]))
    rows, columns = (
        _positions(slots[axis]) if axis in slots else _uncompressed(slots["p"], count)
        for axis in "ij"
    )
    data = _numbers(slots["x"]) if "x" in slots else np.ones(count)
    cells = _sparse(data, rows, columns, (height, width))
    # Matrix() stores half of a square matrix that happens to be symmetric, and no diagonal of ones.
    if "uplo" in slots and "diag" not in slots:
        return cells + sparse.triu(cells, 1).T + sparse.tril(cells, -1).T
    return cells + sparse.eye_array(height) if value.strings("diag") == ["U"] else cells


def _uncompressed(starts: RValue, count: int) -> np.ndarray:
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


def _named(cells: Any, terms: Names, docs: Names) -> TextMatrix:
    height, width = cells.shape
    if not height or not width:
        raise LsaError(f"The matrix is empty: it has {height:,} rows and {width:,} columns.")
    m = TextMatrix(cells, _own_names(terms, height, "term"), _own_names(docs, width, "document"))
    _require_finite(m.cells, m.terms, m.docs)
    return m


def _own_names(names: Names, count: int, kind: str) -> list[str]:
    return distinct_names(names, kind, "the R object") or numbered(kind[0], count)


def _require_finite(cells: Any, rows: Sequence[str], columns: Sequence[str]) -> None:
    if (position := first_position(cells, lambda values: ~np.isfinite(values))) is not None:
        row, column = position
        raise LsaError(
            f"The cell in row {rows[row]!r} and column {columns[column]!r} is "
            f"{'NA' if np.isnan(cells[row, column]) else 'infinite'}. Give it a number in R, "
            "as with m[!is.finite(m)] <- 0."
        )
