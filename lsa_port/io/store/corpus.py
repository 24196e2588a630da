"""The record of a `Corpus` and its table."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, field, only_strings
from lsa_port.io.store.values import from_json, to_json
from lsa_port.io.tables.details import SAVED_ATTRS, without_attrs
from lsa_port.io.tables.stored_column import StoredColumn, cells_of, object_series
from lsa_port.text.corpus import Corpus
from lsa_port.text.stored import Column, Store, StoredCells, held_cells, trimmed
from lsa_port.text.tokens import Tokens

# Booleans, numbers, durations and dates.
_ARRAY_KINDS = "biufcmM"
# A subset of a few rows keeps all the categories of the whole.
_MOST_CATEGORIES = 2**24


def write_corpus_record(corpus: Corpus, writer: Writer, name: str) -> Record:
    labels, table = corpus.labels, corpus.table
    noted = {} if table is None else table.attrs
    attrs = {key: to_json(noted[key], "The table's attrs") for key in SAVED_ATTRS if key in noted}
    untrimmed = _untrimmed(corpus)
    return {
        "texts": writer.strings(f"{name}/texts", untrimmed or corpus.texts),
        **({"trims_texts": True} if untrimmed else {}),
        "names": writer.strings(f"{name}/names", corpus.names),
        "labels": None if labels is None else _write(labels, writer, f"{name}/labels", "A label"),
        "table": None if table is None else _write_table(table, writer, f"{name}/table"),
        "tokens": corpus.tokens and writer.values(f"{name}/tokens", corpus.tokens),
    } | ({"attrs": attrs} if attrs else {})


def _untrimmed(corpus: Corpus) -> Sequence[Any] | None:
    """The column that is the texts but for white space and gaps, so that both are saved as one."""
    if (table := corpus._table) is None:
        return None
    heading = table.attrs.get("columns", {}).get("text")
    for title, column in without_attrs(table).items():
        if isinstance(heading, str) and title == heading and (cells := cells_of(column)):
            pairs = zip(cells, corpus.texts, strict=True)
            if all(isinstance(cell, str | None) and _trim(cell) == text for cell, text in pairs):
                return None if all(map(operator.eq, cells, corpus.texts)) else cells
    return None


def _trim(cell: Any) -> str:
    if not isinstance(cell, str | None):
        raise ValueError("'texts' holds something other than text")
    return cell.strip() if cell else ""


class _Lists:
    """Reads the lists with an entry for each document. Long texts go to disk if they are many."""

    def __init__(self, reader: Reader, rows: int) -> None:
        self.reader, self.rows, self._store = reader, rows, Store()
        self._read: dict[str, Sequence[Any]] = {}

    def cells(self, record: Record, key: str) -> Sequence[Any]:
        member = field(record, key, str)
        if member not in self._read and (stored := self.reader.stored(record, key)) is not None:
            self._read[member] = stored.with_held(list(map(from_json, held_cells(stored))))
        if member not in self._read:
            column = Column(self._store)
            for batch in self.reader.batches(record, key):
                column.extend(list(map(from_json, batch)))
                if len(column) > self.rows:
                    raise ValueError(f"{member} has the wrong length")
            self._read[member] = column.cells()
        return self._read[member]


def read_corpus_record(record: Record, reader: Reader) -> Corpus:
    names = reader.strings(record, "names")
    lists = _Lists(reader, len(names))
    texts = lists.cells(record, "texts")
    if record.get("trims_texts"):
        texts = trimmed(texts, _trim)
    else:
        only_strings(held_cells(texts), "texts")
    if record.get("tokens"):
        texts = [Tokens(only_strings(each, "tokens")) for each in reader.values(record, "tokens")]
    has_labels = field(record, "labels", str, None) is not None
    columns = field(record, "table", list, None)
    table = None if columns is None else _read_table(columns, lists)
    if table is not None and "attrs" in record:
        table.attrs = _checked_attrs(field(record, "attrs", dict))
    return Corpus(
        texts,
        names,
        lists.cells(record, "labels") if has_labels else None,
        table=table,
    )


def _checked_attrs(record: Record) -> dict[str, Any]:
    attrs = {key: from_json(record[key]) for key in SAVED_ATTRS if key in record}
    for key in attrs.keys() & {"columns", "details"}:
        field(attrs, key, dict)
    types = {"heading": str, "question": str, "missing": list, "hidden": bool, "formats": dict}
    for column in attrs.get("details", {}):
        details = field(attrs["details"], column, dict)
        for key in details.keys() & types:
            field(details, key, types[key])
        only_strings([*details.get("missing", ()), *details.get("formats", {}).values()], "attrs")
    return attrs


def _write(values: Sequence[Any], writer: Writer, name: str, where: str) -> str:
    plain: Sequence[Any]
    if isinstance(values, StoredCells):
        plain = values.with_held([to_json(value, where) for value in held_cells(values)])
    else:
        plain = [to_json(value, where) for value in values]
    is_text = all(isinstance(value, str | None) for value in held_cells(plain))
    return writer.strings(name, plain) if is_text else writer.values(name, plain)


def _write_table(table: pd.DataFrame, writer: Writer, name: str) -> list[Record]:
    return [
        {"name": to_json(title, "The name of a column")}
        | _write_column(column, writer, f"{name}/{at}", f"A cell of column {title!r}")
        for at, (title, column) in enumerate(without_attrs(table).items())
    ]


def _read_table(records: list[Record], lists: _Lists) -> pd.DataFrame:
    columns, rows = [_read_column(record, lists) for record in records], lists.rows
    if any(len(column) != rows for column in columns):
        raise ValueError("a column of the table has the wrong length")
    table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(rows))
    return table.set_axis(pd.Index([from_json(record["name"]) for record in records]), axis=1)


def _write_column(column: pd.Series, writer: Writer, name: str, where: str) -> Record:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in _ARRAY_KINDS:
        return {"array": writer.array(name, column.to_numpy())}
    if isinstance(dtype, pd.CategoricalDtype):
        return {
            "codes": writer.array(name, column.cat.codes.to_numpy()),
            "categories": _write_column(pd.Series(dtype.categories), writer, f"{name}c", where),
            "ordered": bool(dtype.ordered),
        }
    kind = "object" if isinstance(column.array, StoredColumn) else str(dtype)
    return {"values": _write(cells_of(column), writer, name, where), "dtype": kind}


def _read_column(record: Record, lists: _Lists) -> pd.Series:
    reader = lists.reader
    if "array" in record:
        return pd.Series(reader.array(record, "array", kinds=_ARRAY_KINDS))
    if "codes" in record:
        categories = _read_column(
            field(record, "categories", dict), _Lists(reader, _MOST_CATEGORIES)
        )
        codes, ordered = reader.array(record, "codes", kinds="i"), field(record, "ordered", bool)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(categories), ordered))
    cells = object_series(lists.cells(record, "values"))
    dtype = _pandas_dtype(field(record, "dtype", str))
    return cells if dtype is None or isinstance(cells.array, StoredColumn) else cells.astype(dtype)


def _pandas_dtype(name: str) -> Any:
    """The type of column with this name, if the installed pandas has it as one of its own."""
    try:
        dtype = pd.api.types.pandas_dtype(name)
    except (TypeError, ImportError):
        return None
    return None if isinstance(dtype, np.dtype) else dtype
