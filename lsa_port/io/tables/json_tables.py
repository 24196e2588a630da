"""Reads JSON Lines, and the ordinary layouts of a table in JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import pandas as pd

from lsa_port.errors import LsaError, TooLargeError
from lsa_port.io.sources import HEAD_BYTES, Source
from lsa_port.io.tables import headings
from lsa_port.io.tables.details import table_of
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.json_layouts import rows_in
from lsa_port.io.tables.reading import table_in
from lsa_port.memory import require_floats
from lsa_port.text.files import require_size
from lsa_port.text.stored import Column, has_doubled, in_batches

MAX_FIELDS = 16_384
MAX_DEPTH = 100

_START = re.compile(r'\s*(?:\[\s*){0,2}(?:\{\s*"[^"\n]*"\s*:)|\s*\[\s*\[?\s*"[^\n]*?"\s*[,\]]')
_BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1e]*")
_NESTED = frozenset({dict, list})


class _Value(NamedTuple):
    content: Any
    number: int
    length: int = 1
    """In characters, if that is known."""
    unit: str = "Line"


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

    def in_file() -> Iterator[_Value]:
        return islice(_values(source), None if options.rows is None else options.rows + 1)

    first = list(islice(rest := in_file(), 2))
    is_lines = source.suffix in (".jsonl", ".ndjson")
    items = None
    if len(first) == 1 and not (is_lines and isinstance(first[0].content, dict)):
        rows = rows_in(first[0].content, name)
        length = first[0].length // max(len(rows), 1)
        first = items = [_Value(row, at, length, "Item") for at, row in enumerate(rows, 1)]
    values = chain(first, rest)
    if not first or not isinstance(first[0].content, list):
        return table_of(_columns(values, source), {})
    if not all(isinstance(value.content, list) for value in values):
        raise _no_record(first[0], name)

    def cells() -> Iterator[tuple[list[Any], float]]:
        for value in items or in_file():
            yield ["" if cell is None else cell for cell in value.content], 1.0

    return table_in(Grid(name, cells), options, source.store)


def _record(value: _Value, name: str) -> dict[str, Any]:
    if isinstance(content := value.content, dict):
        return _flattened(content) if dict in map(type, content.values()) else content
    if not isinstance(content, str | None):
        raise _no_record(value, name)
    return {"text": content}


def _no_record(value: _Value, name: str) -> LsaError:
    place = f"{value.unit} {value.number:,}"
    return LsaError(f'{place} of {name!r} is not a record such as {{"text": "..."}}.')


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


def _columns(values: Iterable[_Value], source: Source) -> dict[str, Sequence[Any]]:
    name, fields, count, size = source.name, dict[str, Column](), 0, 0
    for batch in in_batches(values, lambda value: value.length):
        records = [_record(value, name) for value in batch]
        present = dict.fromkeys(chain.from_iterable(records))
        fields |= {field: Column(source.store) for field in present if field not in fields}
        if len(fields) > MAX_FIELDS:
            raise TooLargeError(f"{name!r} has more than the limit of {MAX_FIELDS:,} fields.")
        size, before = len(fields) * (count + len(records)), size
        if has_doubled(before, size):
            require_floats(4 * size, f"The table in {name!r}", "Keep fewer fields.")
        for field in present:
            fields[field].pad(count)
            fields[field].extend([record.get(field) for record in records])
        count += len(records)
    if not fields:
        raise LsaError(f"{name!r} is empty.")
    columns: dict[str, Sequence[Any]] = {}
    first_spelling: dict[str, str] = {}
    for field in list(fields):
        fields[field].pad(count)
        own, twin = (
            fields.pop(field).cells(),
            first_spelling.setdefault(headings.folded(field), field),
        )
        # "Text" in some records and "text" in the others are one column.
        if twin != field and all(None in pair for pair in zip(columns[twin], own, strict=True)):
            pairs = zip(columns[twin], own, strict=True)
            columns[twin] = source.store.column(new if old is None else old for old, new in pairs)
        else:
            columns[field] = own
    return columns


def _values(source: Source) -> Iterator[_Value]:
    """The values that follow each other in the file, each with the line that it starts on."""
    blocks, decoder, name = source.text_blocks(), json.JSONDecoder(strict=False), source.name
    text, line, at, count, done = "", 1, 0, 0, 0
    while True:
        start = _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        if start == len(text):
            if (block := next(blocks, None)) is None:
                break
            text, at = block, 0
            continue
        try:
            value, at = decoder.raw_decode(text, start)
        except RecursionError:
            raise _too_deep(line, name) from None
        except ValueError as error:
            # The first value may be the whole file, which is better refused before it is read.
            wanted = len(text) - start if count else source.size
            if _is_cut_off(error) and (more := _more_text(blocks, wanted, name)):
                text, at = text[start:] + more, 0
                continue
            if not count and isinstance(error, json.JSONDecodeError):
                line += text.count("\n", start, error.pos)
            problem = getattr(error, "msg", error)
            raise LsaError(f"Line {line:,} of {name!r} is not JSON: {problem}.") from error
        if not count % 256:
            source.options.progress("Reading", done / source.size)
        if type(value) is not dict or not _NESTED.isdisjoint(map(type, value.values())):
            _require_shallow(value, line, name)
        yield _Value(value, line, at - start)
        count, done = count + 1, done + at - start
        if text.find("\n", start, at) >= 0:
            line += text.count("\n", start, at)
    source.options.progress("Reading", 1.0)


def _is_cut_off(error: ValueError) -> bool:
    return isinstance(error, json.JSONDecodeError) and (
        error.pos == len(error.doc) or error.msg.startswith("Unterminated")
    )


def _more_text(blocks: Iterator[str], wanted: int, name: str) -> str:
    more, length = list[str](), 0
    for block in blocks:
        if not more:
            require_size(wanted, name)
        more.append(block)
        if (length := length + len(block)) >= wanted:
            break
    return "".join(more)


def _require_shallow(value: Any, line: int, name: str) -> None:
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
    raise _too_deep(line, name)


def _too_deep(line: int, name: str) -> TooLargeError:
    return TooLargeError(
        f"Line {line:,} of {name!r} is nested past the limit of {MAX_DEPTH} levels."
    )
