"""The record of a `Corpus` and its table."""

import datetime as dt
import math
import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.io.store.container import Reader, Record, Writer, field, only_strings
from lsa_port.table.details import SAVED_ATTRS, FormattedNumber, without_attrs
from lsa_port.table.storage import (
    Column,
    Store,
    StoredCells,
    StoredColumn,
    cells_of,
    held_cells,
    object_series,
    trimmed,
)
from lsa_port.text.corpus import Corpus, Tokens

# GATHERED from io.store.values: Labels and table cells as JSON that keeps their types.
#
# Text, whole numbers, finite floats, booleans and ``None`` are themselves, and a tuple is an array.
# Anything else is an object with one key, which names its type.


# Reading is recursive, so what is saved must stay well within Python's own limit.
MAX_NESTING = 100


class _Codec(NamedTuple):
    type: type
    parts: Callable[[Any], Any]
    rebuilt: Callable[[Any], Any]


# A subclass comes before its base.
_CODECS = {
    "formatted": _Codec(
        FormattedNumber,
        lambda number: (float(number), number.number_format),
        lambda parts: FormattedNumber(float(parts[0]), str(parts[1])),
    ),
    "float": _Codec(float, repr, float),
    "list": _Codec(list, tuple, list),
    "dict": _Codec(dict, lambda mapping: tuple(mapping.items()), dict),
    "na": _Codec(type(pd.NA), lambda _: None, lambda _: pd.NA),
    "nat": _Codec(type(pd.NaT), lambda _: None, lambda _: pd.NaT),
    "timestamp": _Codec(pd.Timestamp, pd.Timestamp.isoformat, pd.Timestamp),
    "datetime": _Codec(dt.datetime, dt.datetime.isoformat, dt.datetime.fromisoformat),
    "date": _Codec(dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": _Codec(dt.time, dt.time.isoformat, dt.time.fromisoformat),
    "nanoseconds": _Codec(pd.Timedelta, lambda span: span.value, pd.Timedelta),
    "timedelta": _Codec(
        dt.timedelta,
        lambda span: (span.days, span.seconds, span.microseconds),
        lambda parts: dt.timedelta(*parts),
    ),
    "period": _Codec(
        pd.Period,
        lambda period: (period.ordinal, period.freqstr),
        lambda parts: pd.Period(ordinal=parts[0], freq=parts[1]),
    ),
    "interval": _Codec(
        pd.Interval,
        lambda interval: (interval.left, interval.right, interval.closed),
        lambda parts: pd.Interval(*parts),
    ),
    "decimal": _Codec(Decimal, str, Decimal),
    "bytes": _Codec(bytes, bytes.hex, bytes.fromhex),
}


def to_json(value: Any, where: str, depth: int = 0) -> Any:
    """``value`` as plain JSON. ``where`` starts the message if it cannot be, as in "A label"."""
    if isinstance(value, np.generic):
        value = pd.Series([value]).tolist()[0] if value.dtype.kind in "mM" else value.item()
    if value is None or isinstance(value, str | int):
        return value
    if type(value) is float and math.isfinite(value):
        return value
    if depth > MAX_NESTING:
        raise LsaError(f"{where} is nested deeper than the limit of {MAX_NESTING} levels.")
    if isinstance(value, tuple):
        return [to_json(item, where, depth + 1) for item in value]
    for tag, codec in _CODECS.items():
        if isinstance(value, codec.type):
            return {tag: to_json(codec.parts(value), where, depth)}
    raise LsaError(
        f"{where} is a {type(value).__name__}, which cannot be saved. Turn it into text first."
    )


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(from_json, value))
    if not isinstance(value, dict):
        return value
    if len(value) != 1 or (tag := next(iter(value))) not in _CODECS:
        raise ValueError("a label or a cell is of an unknown type")
    return _CODECS[tag].rebuilt(from_json(value[tag]))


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
