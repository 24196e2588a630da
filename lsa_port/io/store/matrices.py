"""The records of an `LSASpace`, of a `TextMatrix`, and of a matrix's cells."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from lsa_port.io.store.container import Blocks, Reader, Record, Writer, check_strings, read_field
from lsa_port.io.store.recipes import order_forms, read_recipe, write_recipe
from lsa_port.io.store.tables import read_row_index, write_row_index
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.storage import Storage, map_saved_cells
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
        "cells": write_cells(m.blocks, writer, name),
        "triples": writer.add_list(f"{name}/triples", m.triple_store),
        "recipe": write_recipe(order_forms(m.recipe, m.terms), writer, name),
        **write_row_index(m.row_index, writer, name),
    }


def read_matrix_record(record: Record, reader: Reader) -> TextMatrix:
    shape = len(reader.read_strings(record, "terms")), len(reader.read_strings(record, "docs"))
    cells = _read_or_map_cells(read_field(record, "cells", dict), reader, shape)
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


def write_cells(blocks: Callable[[], Iterable[Any]], writer: Writer, name: str) -> Record:
    """``blocks`` gives, at each call, one dense array or sparse blocks of consecutive columns."""
    first = next(iter(blocks()))
    if isinstance(first, np.ndarray):
        return {"dense": writer.add_array(f"{name}/dense", first)}
    starts = np.concatenate([[0], *(np.diff(block.indptr) for block in blocks())]).cumsum()
    shape = (int(starts[-1]),)
    # On opening, SciPy would give the rows the wider type if only the starts had it.
    if starts[-1] <= np.iinfo(first.indptr.dtype).max:
        starts = starts.astype(first.indptr.dtype)
    data = Blocks(first.dtype, shape, (block.data for block in blocks()))
    rows = Blocks(first.indices.dtype, shape, (block.indices for block in blocks()))
    return {
        "data": writer.add_array(f"{name}/data", data),
        "indices": writer.add_array(f"{name}/indices", rows),
        "indptr": writer.add_array(f"{name}/indptr", starts),
    }


def read_cells(record: Record, reader: Reader, shape: tuple[int, int]) -> Cells:
    if "dense" in record:
        return reader.read_array(record, "dense", ndim=2)
    data, rows = reader.read_array(record, "data"), reader.read_array(record, "indices", kinds="i")
    starts = _read_starts(record, reader, shape[1], len(data), len(rows))
    if len(rows) and not 0 <= rows.min() <= rows.max() < shape[0]:
        raise ValueError(_OUT_OF_PLACE)
    cells = sparse.csc_array((data, rows, starts), shape=shape)
    if not cells.has_canonical_format:
        raise ValueError("cells are repeated or out of order")
    return cells


def _read_or_map_cells(record: Record, reader: Reader, shape: tuple[int, int]) -> Storage:
    if "dense" in record or not all(shape) or not reader.is_large(record, "data"):
        return read_cells(record, reader, shape)
    data, rows = reader.map_array(record, "data"), reader.map_array(record, "indices", kinds="i")
    starts = _read_starts(record, reader, shape[1], len(data), len(rows))
    return map_saved_cells(data, rows, starts, shape)


def _read_starts(
    record: Record, reader: Reader, columns: int, values: int, rows: int
) -> np.ndarray:
    """SciPy trusts the positions of the cells, and reads outside its memory if they are wrong."""
    starts = reader.read_array(record, "indptr", kinds="i")
    if not (
        len(starts) == columns + 1
        and starts[0] == 0
        and starts[-1] == values == rows
        and (starts[:-1] <= starts[1:]).all()
    ):
        raise ValueError(_OUT_OF_PLACE)
    return starts


def _read_factor(record: Record, key: str, reader: Reader) -> np.ndarray:
    if reader.is_large(record, key):
        return reader.map_array(record, key, ndim=2).rows()
    return reader.read_array(record, key, ndim=2)
