"""The records of an `LSASpace`, of a `TextMatrix`, and of a matrix's cells."""

import math

import numpy as np
from scipy import sparse

from lsa_port.io.store.container import Blocks, Reader, Record, Writer, check_strings, read_field
from lsa_port.io.store.recipes import order_forms, read_recipe, write_recipe
from lsa_port.io.store.tables import read_row_index, write_row_index
from lsa_port.linalg.disk_matrix import CELLS_IN_PART, DiskMatrix
from lsa_port.matrix.cells import Cells, Held, sealed
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace

_OUT_OF_PLACE = "the positions of the cells do not fit the matrix"


def write_space_record(space: LSASpace, writer: Writer, name: str) -> Record:
    return {
        "terms": writer.add_strings(f"{name}/terms", space.terms.tolist()),
        "docs": writer.add_strings(f"{name}/docs", space.docs.tolist()),
        "tk": writer.add_array(f"{name}/tk", space.tk.to_numpy()),
        "sk": writer.add_array(f"{name}/sk", space.with_exponent(1).sk),
        "dk": writer.add_array(f"{name}/dk", space.dk.to_numpy()),
        "spectrum": writer.add_array(f"{name}/spectrum", space.spectrum),
        "norm": None if space.norm is None else float(space.norm),
        "exponent": space.exponent,
        "folded": len(space.folded),
        "recipe": write_recipe(order_forms(space.recipe, space.terms), writer, name),
        **write_row_index(space.row_index, writer, name),
    }


def read_space_record(record: Record, reader: Reader) -> LSASpace:
    norm = read_field(record, "norm", int, float, None)
    if norm is not None and not 0 < norm < math.inf:
        raise ValueError(f"the norm is {norm}")
    tk, dk = _read_factor(record, "tk", reader), _read_factor(record, "dk", reader)
    space = LSASpace(
        tk,
        reader.read_array(record, "sk"),
        dk,
        reader.read_names(record, "terms", len(tk), "term"),
        reader.read_names(record, "docs", len(dk), "document"),
        recipe=read_recipe(read_field(record, "recipe", dict), reader),
        spectrum=reader.read_array(record, "spectrum"),
        norm=norm,
        folded=read_field(record, "folded", int),
        row_index=read_row_index(record, reader, len(dk)),
    )
    return space.with_exponent(read_field(record, "exponent", int, float))


def write_matrix_record(m: TextMatrix, writer: Writer, name: str) -> Record:
    return {
        "terms": writer.add_strings(f"{name}/terms", m.terms.tolist()),
        "docs": writer.add_strings(f"{name}/docs", m.docs.tolist()),
        "cells": write_cells(m._held, writer, name),
        "triples": writer.add_list(f"{name}/triples", m.triple_store),
        "recipe": write_recipe(order_forms(m.recipe, m.terms), writer, name),
        **write_row_index(m.row_index, writer, name),
    }


def read_matrix_record(record: Record, reader: Reader) -> TextMatrix:
    shape = len(reader.read_strings(record, "terms")), len(reader.read_strings(record, "docs"))
    cells = read_held(read_field(record, "cells", dict), reader, shape)
    m = TextMatrix.adopt(
        cells,
        reader.read_names(record, "terms", cells.shape[0], "term"),
        reader.read_names(record, "docs", cells.shape[1], "document"),
        read_recipe(read_field(record, "recipe", dict), reader),
        read_row_index(record, reader, cells.shape[1]),
    )
    for triple in reader.read_list(record, "triples"):
        subject, predicate, note = check_strings(triple, "triples")
        m.triple_store[subject, predicate, note] = None
    return m


def write_cells(cells: Held, writer: Writer, name: str) -> Record:
    arrays: dict[str, np.ndarray | Blocks]
    if isinstance(cells, np.ndarray):
        arrays = {"dense": cells}
    elif isinstance(cells, DiskMatrix):
        shape = (cells.nnz,)
        arrays = {
            "data": Blocks(np.dtype(np.float64), shape, (part.data for part in cells.parts())),
            "indices": Blocks(np.dtype(np.int32), shape, (part.indices for part in cells.parts())),
            "indptr": cells.starts,
        }
    else:
        arrays = {"data": cells.data, "indices": cells.indices, "indptr": cells.indptr}
    return {key: writer.add_array(f"{name}/{key}", array) for key, array in arrays.items()}


def read_cells(record: Record, reader: Reader, shape: tuple[int, int]) -> Cells:
    if "dense" in record:
        return reader.read_array(record, "dense", ndim=2)
    data, rows = reader.read_array(record, "data"), reader.read_array(record, "indices", kinds="i")
    starts = _read_starts(record, reader, shape[1], len(data), len(rows))
    _require_within(rows, shape[0])
    return _in_order(sparse.csc_array((data, rows, starts), shape=shape))


def read_held(record: Record, reader: Reader, shape: tuple[int, int]) -> Held:
    """As `read_cells`, but a large sparse matrix stays on disk."""
    if "dense" in record or not all(shape) or not reader.is_large(record, "data"):
        return read_cells(record, reader, shape)
    saved = _SavedMatrix(record, reader, shape)
    is_sealed = [
        _in_order(part).data.all() and part.data.dtype == np.float64 for part in saved.parts()
    ]
    return saved if all(is_sealed) else saved.transformed(sealed)


class _SavedMatrix(DiskMatrix):
    """Its cells are those in a saved file."""

    def __init__(self, record: Record, reader: Reader, shape: tuple[int, int]) -> None:
        values = reader.map_array(record, "data")
        rows = reader.map_array(record, "indices", kinds="i")
        for start in range(0, len(rows), CELLS_IN_PART):
            _require_within(rows.rows(start, min(start + CELLS_IN_PART, len(rows))), shape[0])
        self._values, self._rows = values, rows  # type: ignore[assignment]
        starts = _read_starts(record, reader, shape[1], len(values), len(rows))
        self.starts, self.shape, self.nnz = starts.astype(np.int64), shape, len(values)


# SciPy trusts the positions, and reads outside its memory if they are wrong.
def _read_starts(record: Record, reader: Reader, columns: int, *lengths: int) -> np.ndarray:
    starts = reader.read_array(record, "indptr", kinds="i")
    if not (
        len(starts) == columns + 1
        and starts[0] == 0
        and {int(starts[-1])} == set(lengths)
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise ValueError(_OUT_OF_PLACE)
    return starts


def _require_within(rows: np.ndarray, height: int) -> None:
    if len(rows) and not 0 <= rows.min() <= rows.max() < height:
        raise ValueError(_OUT_OF_PLACE)


def _in_order(cells: sparse.csc_array) -> sparse.csc_array:
    if not cells.has_canonical_format:
        raise ValueError("cells are repeated or out of order")
    return cells


def _read_factor(record: Record, key: str, reader: Reader) -> np.ndarray:
    if reader.is_large(record, key):
        return reader.map_array(record, key, ndim=2).rows()
    return reader.read_array(record, key, ndim=2)
