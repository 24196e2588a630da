"""The record of a `Corpus`: its texts, names, labels and table."""

import operator
from collections.abc import Sequence
from typing import Any

import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, check_strings, read_field
from lsa_port.io.store.tables import (
    ColumnReader,
    from_json,
    read_row_index,
    to_json,
    write_row_index,
    write_table_record,
    write_values,
)
from lsa_port.table.details import SAVED_ATTRS, without_attrs
from lsa_port.table.storage import cells_in_memory, cells_of, trim_cells
from lsa_port.text.corpus import Corpus, Tokens

_DETAIL_TYPES = {"heading": str, "question": str, "missing": list, "hidden": bool, "formats": dict}


def write_corpus_record(corpus: Corpus, writer: Writer, name: str) -> Record:
    labels, table = corpus.labels, corpus.positional_table
    untrimmed = None if table is None else _find_untrimmed_texts(corpus.texts, table)
    record: Record = {"texts": writer.add_strings(f"{name}/texts", untrimmed or corpus.texts)}
    if untrimmed:
        record["trims_texts"] = True
    record["names"] = writer.add_strings(f"{name}/names", corpus.names)
    record |= {"labels": None, "table": None, "tokens": None}
    if labels is not None:
        record["labels"] = write_values(labels, writer, f"{name}/labels", "A label")
    if table is not None:
        record["table"] = write_table_record(table, writer, f"{name}/table")
        saved = [key for key in SAVED_ATTRS if key in table.attrs]
        if saved:
            record["attrs"] = {key: to_json(table.attrs[key], "The table's attrs") for key in saved}
    if corpus.tokens:
        record["tokens"] = writer.add_list(f"{name}/tokens", corpus.tokens)
    return record | write_row_index(corpus.row_index, writer, name)


def read_corpus_record(record: Record, reader: Reader) -> Corpus:
    names = reader.read_strings(record, "names")
    columns = ColumnReader(reader, len(names))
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
    row_index = read_row_index(record, reader, len(names))
    return Corpus(texts, names, labels, table=table, row_index=row_index)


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
