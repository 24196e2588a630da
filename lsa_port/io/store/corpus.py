"""The record of a `Corpus` and its table."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, field, only_strings
from lsa_port.io.store.values import from_json, to_json
from lsa_port.io.tables.details import SAVED_ATTRS, without_attrs
from lsa_port.text.corpus import Corpus
from lsa_port.text.tokens import Tokens

# Booleans, numbers, durations and dates.
_ARRAY_KINDS = "biufcmM"


def write_corpus_record(corpus: Corpus, writer: Writer, name: str) -> Record:
    labels, table = corpus.labels, corpus.table
    noted = {} if table is None else table.attrs
    attrs = {key: to_json(noted[key], "The table's attrs") for key in SAVED_ATTRS if key in noted}
    return {
        "texts": writer.strings(f"{name}/texts", corpus.texts),
        "names": writer.strings(f"{name}/names", corpus.names),
        "labels": None if labels is None else _write(labels, writer, f"{name}/labels", "A label"),
        "table": None if table is None else _write_table(table, writer, f"{name}/table"),
        "tokens": corpus.tokens and writer.values(f"{name}/tokens", corpus.tokens),
    } | ({"attrs": attrs} if attrs else {})


def read_corpus_record(record: Record, reader: Reader) -> Corpus:
    texts = reader.strings(record, "texts")
    if record.get("tokens"):
        texts = [Tokens(only_strings(each, "tokens")) for each in reader.values(record, "tokens")]
    has_labels = field(record, "labels", str, None) is not None
    columns = field(record, "table", list, None)
    table = None if columns is None else _read_table(columns, reader, len(texts))
    if table is not None and "attrs" in record:
        table.attrs = _checked_attrs(field(record, "attrs", dict))
    return Corpus(
        texts,
        reader.strings(record, "names"),
        _read(record, "labels", reader) if has_labels else None,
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


def _write(values: Iterable[Any], writer: Writer, name: str, where: str) -> str:
    plain = [to_json(value, where) for value in values]
    is_text = all(isinstance(value, str) for value in plain)
    return writer.strings(name, plain) if is_text else writer.values(name, plain)


def _read(record: Record, key: str, reader: Reader) -> list[Any]:
    return [from_json(value) for value in reader.values(record, key)]


def _write_table(table: pd.DataFrame, writer: Writer, name: str) -> list[Record]:
    return [
        {"name": to_json(title, "The name of a column")}
        | _write_column(column, writer, f"{name}/{at}", f"A cell of column {title!r}")
        for at, (title, column) in enumerate(without_attrs(table).items())
    ]


def _read_table(records: list[Record], reader: Reader, rows: int) -> pd.DataFrame:
    columns = [_read_column(record, reader) for record in records]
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
    return {"values": _write(column, writer, name, where), "dtype": str(dtype)}


def _read_column(record: Record, reader: Reader) -> pd.Series:
    if "array" in record:
        return pd.Series(reader.array(record, "array", kinds=_ARRAY_KINDS))
    if "codes" in record:
        categories = _read_column(field(record, "categories", dict), reader)
        codes, ordered = reader.array(record, "codes", kinds="i"), field(record, "ordered", bool)
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(categories), ordered))
    cells = pd.Series(_read(record, "values", reader), dtype=object)
    dtype = _pandas_dtype(field(record, "dtype", str))
    return cells if dtype is None else cells.astype(dtype)


def _pandas_dtype(name: str) -> Any:
    """The type of column with this name, if the installed pandas has it as one of its own."""
    try:
        dtype = pd.api.types.pandas_dtype(name)
    except (TypeError, ImportError):
        return None
    return None if isinstance(dtype, np.dtype) else dtype
