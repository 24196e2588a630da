"""The record of a `Corpus`, and those of the user's own values: labels, cells and a row index.

A value is JSON that keeps its type. Text, whole numbers, finite floats, booleans and ``None`` are
themselves, and a tuple is an array. Anything else is an object with one key, which names its type.
"""

import datetime as dt
import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, warn
from lsa_port.io.store.container import Reader, Record, Writer, check_strings, read_field
from lsa_port.table.details import SAVED_ATTRS, FormattedNumber, without_attrs
from lsa_port.table.hidden import HiddenRows, hidden_rows_of, set_hidden_rows
from lsa_port.table.storage import (
    ColumnBuilder,
    Store,
    cells_in_memory,
    cells_of,
    dtype_name,
    map_cells_in_memory,
    object_series,
    trim_cells,
)
from lsa_port.text.corpus import Corpus, Tokens

# Reading is recursive, so what is saved must stay well within Python's own limit.
_MAX_NESTING = 100

# NumPy's letters for booleans, numbers, durations and dates.
_ARRAY_KINDS = "biufcmM"
# A subset of a few rows keeps all the categories of the whole.
_MAX_CATEGORIES = 2**24
_DETAIL_TYPES = {"heading": str, "question": str, "missing": list, "hidden": bool, "formats": dict}


class _Codec(NamedTuple):
    type: type
    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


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


def write_corpus_record(corpus: Corpus, writer: Writer, name: str) -> Record:
    labels, table = corpus.labels, corpus.positional_table
    untrimmed = None if table is None else _find_untrimmed_texts(corpus.texts, table)
    record: Record = {"texts": writer.add_strings(f"{name}/texts", untrimmed or corpus.texts)}
    if untrimmed:
        record["trims_texts"] = True
    record["names"] = writer.add_strings(f"{name}/names", corpus.names)
    record |= {"labels": None, "table": None, "tokens": None}
    if labels is not None:
        record["labels"] = _write_values(labels, writer, f"{name}/labels", "A label")
    if table is not None:
        record["table"] = _write_table(table, writer, f"{name}/table")
        saved = [key for key in SAVED_ATTRS if key in table.attrs]
        if saved:
            record["attrs"] = {key: to_json(table.attrs[key], "The table's attrs") for key in saved}
        hidden = hidden_rows_of(table)
        if hidden is not None:
            record["hidden_rows"] = {
                "mask": writer.add_array(f"{name}/hidden/mask", hidden.is_hidden),
                "table": _write_table(hidden.cells, writer, f"{name}/hidden/table"),
            }
    if corpus.tokens:
        record["tokens"] = writer.add_list(f"{name}/tokens", corpus.tokens)
    return record | write_row_index(corpus.row_index, writer, name)


def read_corpus_record(record: Record, reader: Reader) -> Corpus:
    names = reader.read_strings(record, "names")
    columns = _ColumnReader(reader, len(names))
    texts = columns.read_values(record, "texts")
    if record.get("trims_texts"):
        texts = trim_cells(texts, _trim)
    else:
        check_strings(cells_in_memory(texts), "texts")
    if record["tokens"]:
        tokens = reader.read_list(record, "tokens")
        texts = [Tokens(check_strings(each, "tokens")) for each in tokens]
    labels = table = None
    if read_field(record, "labels", str, None) is not None:
        labels = columns.read_values(record, "labels")
    if read_field(record, "table", list, None) is not None:
        table = columns.read_table(record["table"])
        if "attrs" in record:
            table.attrs = _read_attrs(read_field(record, "attrs", dict))
        if "hidden_rows" in record:
            hidden = read_field(record, "hidden_rows", dict)
            set_hidden_rows(table, _read_hidden_rows(hidden, reader, len(names)))
    row_index = read_row_index(record, reader, len(names))
    return Corpus(texts, names, labels, table=table, row_index=row_index)


def to_json(value: Any, where: str, depth: int = 0) -> Any:
    """``value`` as plain JSON. ``where`` starts the message if it cannot be, as in "A label"."""
    if isinstance(value, np.generic):
        value = pd.Series([value]).tolist()[0] if value.dtype.kind in "mM" else value.item()
    if value is None or isinstance(value, str | int):
        return value
    if type(value) is float and math.isfinite(value):
        return value
    if depth > _MAX_NESTING:
        raise LsaError(f"{where} is nested deeper than the limit of {_MAX_NESTING} levels.")
    if isinstance(value, tuple):
        return [to_json(item, where, depth + 1) for item in value]
    for tag, codec in _CODECS.items():
        if isinstance(value, codec.type):
            return {tag: to_json(codec.encode(value), where, depth)}
    raise LsaError(
        f"{where} is a {type(value).__name__}, which cannot be saved. Turn it into text first."
    )


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(from_json, value))
    if not isinstance(value, dict):
        return value
    if len(value) != 1 or not value.keys() <= _CODECS.keys():
        raise ValueError("a label or a cell is of an unknown type")
    [(tag, parts)] = value.items()
    return _CODECS[tag].decode(from_json(parts))


def _write_values(values: Sequence[Any], writer: Writer, name: str, where: str) -> str:
    """Add a list of labels or cells, and return the name of its member."""
    plain = map_cells_in_memory(values, lambda value: to_json(value, where))
    # Only text is shared between lists, since 1, 1.0 and True are equal but not the same.
    if all(isinstance(value, str | None) for value in cells_in_memory(plain)):
        return writer.add_strings(name, plain)
    return writer.add_list(name, plain)


def _write_table(table: pd.DataFrame, writer: Writer, name: str) -> list[Record]:
    return [
        {"name": to_json(heading, "The name of a column")}
        | _write_column(column, writer, f"{name}/{at}", f"A cell of column {heading!r}")
        for at, (heading, column) in enumerate(without_attrs(table).items())
    ]


def write_row_index(index: pd.Index | None, writer: Writer, name: str) -> Record:
    """The key ``row_index`` for the record called ``name``, or no key if there is no index."""
    if index is None:
        return {}
    try:
        return {"row_index": _write_index(index, writer, f"{name}/row_index")}
    except LsaError as error:
        # The work is worth more than its index, and the documents still have their names.
        warn("The index of the rows is left out of the file. ", error.message)
        return {}


def read_row_index(record: Record, reader: Reader, rows: int) -> pd.Index | None:
    """The index that `write_row_index` added to the record of ``rows`` documents, if it did."""
    if "row_index" not in record:
        return None
    index = _read_index(read_field(record, "row_index", dict), _ColumnReader(reader, rows))
    if len(index) != rows:
        raise ValueError("the index of the rows has the wrong length")
    return index


class _ColumnReader:
    """Reads the lists and columns that have an entry for each of at most ``rows`` documents."""

    def __init__(self, reader: Reader, rows: int) -> None:
        self._reader, self._rows, self._store = reader, rows, Store()
        self._lists: dict[str, Sequence[Any]] = {}

    def read_values(self, record: Record, key: str) -> Sequence[Any]:
        """What `_write_values` added. Records that name the same member share the result."""
        member = read_field(record, key, str)
        if member not in self._lists:
            self._lists[member] = self._read_member(record, key)
        return self._lists[member]

    def read_table(self, records: list[Record]) -> pd.DataFrame:
        columns = [self.read_column(record) for record in records]
        if any(len(column) != self._rows for column in columns):
            raise ValueError("a column of the table has the wrong length")
        # The columns are numbered at first, since their headings may repeat.
        table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(self._rows))
        return table.set_axis(pd.Index([from_json(record["name"]) for record in records]), axis=1)

    def read_column(self, record: Record) -> pd.Series:
        if "array" in record:
            return pd.Series(self._reader.read_array(record, "array", kinds=_ARRAY_KINDS))
        if "codes" in record:
            of_categories = _ColumnReader(self._reader, _MAX_CATEGORIES)
            categories = of_categories.read_column(read_field(record, "categories", dict))
            codes = self._reader.read_array(record, "codes", kinds="i")
            is_ordered = read_field(record, "ordered", bool)
            return pd.Series(pd.Categorical.from_codes(codes, pd.Index(categories), is_ordered))
        cells = self.read_values(record, "values")
        return object_series(cells, _find_pandas_dtype(read_field(record, "dtype", str)))

    def _read_member(self, record: Record, key: str) -> Sequence[Any]:
        mapped = self._reader.map_list(record, key)
        if mapped is not None:
            return map_cells_in_memory(mapped, from_json)
        column = ColumnBuilder(self._store)
        for batch in self._reader.read_batches(record, key):
            column.extend(list(map(from_json, batch)))
            if len(column) > self._rows:
                raise ValueError(f"{record[key]} has the wrong length")
        return column.cells()


def _write_column(column: pd.Series, writer: Writer, name: str, where: str) -> Record:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in _ARRAY_KINDS:
        return {"array": writer.add_array(name, column.to_numpy())}
    if isinstance(dtype, pd.CategoricalDtype):
        return {
            "codes": writer.add_array(name, column.cat.codes.to_numpy()),
            "categories": _write_column(pd.Series(dtype.categories), writer, f"{name}c", where),
            "ordered": bool(dtype.ordered),
        }
    values = _write_values(cells_of(column), writer, name, where)
    return {"values": values, "dtype": dtype_name(column)}


def _find_pandas_dtype(name: str) -> Any:
    """The type of column with this name, if the installed pandas has it as one of its own."""
    try:
        dtype = pd.api.types.pandas_dtype(name)
    except (TypeError, ImportError):
        return None
    return None if isinstance(dtype, np.dtype) else dtype


def _write_index(index: pd.Index, writer: Writer, name: str) -> Record:
    record: Record = {"names": [to_json(each, "The name of the index") for each in index.names]}
    if isinstance(index, pd.RangeIndex):
        record["range"] = [index.start, index.stop, index.step]
        return record
    levels = [_level_as_column(index.get_level_values(at)) for at in range(index.nlevels)]
    record["levels"] = [
        _write_column(level, writer, f"{name}/{at}", "An entry of the index")
        for at, level in enumerate(levels)
    ]
    record["is_multi"] = isinstance(index, pd.MultiIndex)
    if isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex) and index.freq is not None:
        record["freq"] = index.freqstr
    return record


def _level_as_column(level: pd.Index) -> pd.Series:
    # Times in a zone that has no name to be found by are the same moments in UTC.
    if isinstance(level.dtype, pd.DatetimeTZDtype) and not _find_pandas_dtype(str(level.dtype)):
        level = level.tz_convert("UTC")
    return pd.Series(level, dtype=level.dtype)


def _read_index(record: Record, columns: _ColumnReader) -> pd.Index:
    names = [from_json(name) for name in read_field(record, "names", list)]
    if "range" in record:
        start, stop, step = read_field(record, "range", list)
        return pd.RangeIndex(start, stop, step).set_names(names)
    levels = [columns.read_column(level) for level in read_field(record, "levels", list)]
    indexes = [pd.Index(level, level.dtype, tupleize_cols=False) for level in levels]
    if read_field(record, "is_multi", bool):
        return pd.MultiIndex.from_arrays(indexes, names=names)
    [index] = indexes
    if "freq" in record:
        freq = read_field(record, "freq", str)
        # A frequency has no part in matching rows, and another pandas may not know its name.
        with suppress(ValueError):
            index = type(index)(index, freq=freq)
    return index.set_names(names)


def _find_untrimmed_texts(texts: Sequence[str], table: pd.DataFrame) -> Sequence[Any] | None:
    """The column that is the texts but for white space and gaps, so that both are saved as one."""
    text_heading = table.attrs.get("columns", {}).get("text")
    if not isinstance(text_heading, str):
        return None
    for heading, column in without_attrs(table).items():
        if heading != text_heading:
            continue
        cells = cells_of(column)
        pairs = zip(cells, texts, strict=True)
        if all(isinstance(cell, str | None) and _trim(cell) == text for cell, text in pairs):
            return None if all(map(operator.eq, cells, texts)) else cells
    return None


def _trim(cell: Any) -> str:
    if not isinstance(cell, str | None):
        raise ValueError("'texts' holds something other than text")
    return cell.strip() if cell else ""


def _read_hidden_rows(record: Record, reader: Reader, visible: int) -> HiddenRows:
    is_hidden = np.array(reader.read_array(record, "mask", kinds="b"))
    if np.count_nonzero(~is_hidden) != visible:
        raise ValueError("the hidden rows are not those of the table")
    columns = _ColumnReader(reader, len(is_hidden) - visible)
    return HiddenRows(columns.read_table(read_field(record, "table", list)), is_hidden)


def _read_attrs(record: Record) -> dict[str, Any]:
    attrs = {key: from_json(record[key]) for key in SAVED_ATTRS if key in record}
    for key in attrs.keys() & {"columns", "details"}:
        read_field(attrs, key, dict)
    for heading in attrs.get("details", {}):
        details = read_field(attrs["details"], heading, dict)
        for key in details.keys() & _DETAIL_TYPES:
            read_field(details, key, _DETAIL_TYPES[key])
        if details.get("decimal", ".") not in (".", ","):
            raise ValueError("a decimal mark is neither a point nor a comma")
        check_strings([*details.get("missing", ()), *details.get("formats", {}).values()], "attrs")
    return attrs
