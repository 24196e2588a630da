"""Reads JSON Lines, and the ordinary layouts of a table in JSON."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, TooLargeError
from lsa_port.io.sources import HEAD_BYTES, Source
from lsa_port.io.tables import headings
from lsa_port.io.tables.details import table_of
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.json_layouts import rows_in
from lsa_port.io.tables.reading import table_in
from lsa_port.memory import require_floats

MAX_FIELDS = 16_384
MAX_DEPTH = 100

_START = re.compile(r'\s*(?:\[\s*){0,2}(?:\{\s*"[^"\n]*"\s*:)|\s*\[\s*\[?\s*"[^\n]*?"\s*[,\]]')
_BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1e]*")


def is_json(source: Source) -> bool:
    """Whether it starts as a table in JSON does, and no prose follows."""
    if not _START.match(opening := source.opening.strip()):
        return False
    try:
        _, end = json.JSONDecoder(strict=False).raw_decode(opening)
    except (ValueError, RecursionError):
        return len(source.head) == HEAD_BYTES
    return opening[end:].lstrip()[:1] in "{["


def read_json(source: Source) -> pd.DataFrame:
    name, options = source.name, source.options
    values = list(islice(_values(source), None if options.rows is None else options.rows + 1))
    is_lines = source.suffix in (".jsonl", ".ndjson")
    if len(values) == 1 and not (is_lines and isinstance(values[0][1], dict)):
        items = rows_in(values[0][1], name)
        values = [(f"Item {number:,}", item) for number, item in enumerate(items, 1)]
    if values and all(isinstance(value, list) for _, value in values):
        rows = [["" if cell is None else cell for cell in value] for _, value in values]
        return table_in(Grid(name, lambda: ((row, 1.0) for row in rows)), options)
    records = []
    for place, value in values:
        if not isinstance(value, dict | str | None):
            raise LsaError(f'{place} of {name!r} is not a record such as {{"text": "..."}}.')
        records.append(_flattened(value) if isinstance(value, dict) else {"text": value})
    return table_of(_columns(records, name), {})


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """``{"user": {"id": 1}}`` as ``{"user.id": 1}``."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        inner = _flattened(value) if isinstance(value, dict) else {}
        if inner and not any(f"{key}.{part}" in record for part in inner):
            flat |= {f"{key}.{part}": cell for part, cell in inner.items()}
        else:
            flat[key] = value
    return flat


def _columns(records: list[dict[str, Any]], name: str) -> dict[str, list[Any]]:
    fields = dict.fromkeys(field for record in records for field in record)
    if not fields:
        raise LsaError(f"{name!r} is empty.")
    if len(fields) > MAX_FIELDS:
        raise TooLargeError(f"{name!r} has more than the limit of {MAX_FIELDS:,} fields.")
    require_floats(2 * len(fields) * len(records), f"The table in {name!r}", "Keep fewer fields.")
    columns: dict[str, list[Any]] = {}
    first_spelling: dict[str, str] = {}
    for field in fields:
        values = [record.get(field) for record in records]
        twin = first_spelling.setdefault(headings.folded(field), field)
        pairs = list(zip(columns[twin], values, strict=True)) if twin != field else []
        # "Text" in some records and "text" in the others are one column.
        if pairs and all(None in pair for pair in pairs):
            columns[twin] = [new if old is None else old for old, new in pairs]
        else:
            columns[field] = values
    return columns


def _values(source: Source) -> Iterator[tuple[str, Any]]:
    """The values that follow each other in the file, each with the line that it starts on."""
    text, decoder, line, at = source.text, json.JSONDecoder(strict=False), 1, 0
    for done in range(len(text)):
        start = _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
        if start == len(text):
            break
        if not done % 256:
            source.options.progress("Reading", start / len(text))
        line += text.count("\n", at, start)
        place = f"Line {line:,}"
        try:
            value, at = decoder.raw_decode(text, start)
        except RecursionError:
            raise _too_deep(place, source.name) from None
        except ValueError as error:
            place = place if done else f"Line {getattr(error, 'lineno', line):,}"
            problem = getattr(error, "msg", error)
            raise LsaError(f"{place} of {source.name!r} is not JSON: {problem}.") from error
        _require_shallow(value, place, source.name)
        line += text.count("\n", start, at)
        yield place, value
    source.options.progress("Reading", 1.0)


def _require_shallow(value: Any, place: str, name: str) -> None:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return
    raise _too_deep(place, name)


def _too_deep(place: str, name: str) -> TooLargeError:
    return TooLargeError(f"{place} of {name!r} is nested past the limit of {MAX_DEPTH} levels.")
