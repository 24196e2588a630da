"""Reads JSON Lines, and the ordinary layouts of a table in JSON."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

import pandas as pd

from lsa_port.core.errors import LsaError, Quoted, TooLargeError, list_items, warn
from lsa_port.io.limits import require_at_most, require_table_memory
from lsa_port.io.sources import HEAD_BYTES, Source
from lsa_port.io.tables.grid import Grid
from lsa_port.io.tables.reading import table_in
from lsa_port.table import headings
from lsa_port.table.cells import as_text
from lsa_port.table.details import build_table
from lsa_port.table.storage import ColumnBuilder, has_doubled, in_batches
from lsa_port.text.corpus import make_unique
from lsa_port.text.files import require_size

_MAX_FIELDS = 16_384
_MAX_DEPTH = 100

_START = re.compile(r'\s*(?:\[\s*){0,2}(?:\{\s*"[^"\n]*"\s*:)|\s*\[\s*\[?\s*"[^\n]*?"\s*[,\]]')
_BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1e]*")
_NESTED = frozenset({dict, list})
# The column that says which of several lists a row came from.
_PART = "part"


class _Value(NamedTuple):
    """A JSON value, and for messages the ``number`` of its ``unit``: its line, or its item."""

    content: Any
    number: int
    length: int = 1
    """In characters, if that is known."""
    unit: str = "Line"


def is_json(source: Source) -> bool:
    """Whether it starts as a table in JSON does, and no prose follows."""
    opening = source.opening.strip()
    if not _START.match(opening):
        return False
    try:
        _, end = json.JSONDecoder(strict=False).raw_decode(opening)
    except (ValueError, RecursionError):
        return len(source.head) == HEAD_BYTES
    return opening[end:].lstrip()[:1] in "{["


def read_json(source: Source) -> pd.DataFrame:
    name, options = source.name, source.options

    def in_file() -> Iterator[_Value]:
        return islice(_read_values(source), None if options.rows is None else options.rows + 1)

    rest = in_file()
    first = list(islice(rest, 2))
    is_lines = source.suffix in (".jsonl", ".ndjson")
    items = None
    if len(first) == 1 and not (is_lines and isinstance(first[0].content, dict)):
        rows = _find_rows(first[0].content, name)
        length = first[0].length // max(len(rows), 1)
        first = items = [_Value(row, at, length, "Item") for at, row in enumerate(rows, 1)]
    values = chain(first, rest)
    if not first or not isinstance(first[0].content, list):
        return build_table(_collect_columns(values, source), {})
    for value in values:
        if not isinstance(value.content, list):
            place = f"{value.unit} {value.number:,}"
            raise LsaError(f"{place} of {name!r} is not a list of cells, as those before it are.")

    def cells() -> Iterator[tuple[list[Any], float]]:
        for value in items or in_file():
            yield ["" if cell is None else cell for cell in value.content], 1.0

    return table_in(Grid(name, cells), options, source.store)


def _read_values(source: Source) -> Iterator[_Value]:
    """The values that follow each other in the file, each with the line that it starts on."""
    blocks, decoder, name = source.text_blocks(), json.JSONDecoder(strict=False), source.name
    text, at, line = "", 0, 1
    count = done = 0
    while True:
        start = _BETWEEN_VALUES.match(text, at).end()  # type: ignore[union-attr]
        line += text.count("\n", at, start)
        if start == len(text):
            block = next(blocks, None)
            if block is None:
                break
            text, at = block, 0
            continue
        try:
            value, at = decoder.raw_decode(text, start)
        except RecursionError:
            raise _too_deep_error(line, name) from None
        except ValueError as error:
            # The first value may be the whole file, which is better refused before it is read.
            wanted = len(text) - start if count else source.size
            more = _read_more(blocks, wanted, name) if _is_cut_off(error) else ""
            if more:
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
        # To find a line break is far quicker than to count them, and most values have none.
        if text.find("\n", start, at) >= 0:
            line += text.count("\n", start, at)
    source.options.progress("Reading", 1.0)


def _is_cut_off(error: ValueError) -> bool:
    return isinstance(error, json.JSONDecodeError) and (
        error.pos == len(error.doc) or error.msg.startswith("Unterminated")
    )


def _read_more(blocks: Iterator[str], wanted: int, name: str) -> str:
    more, length = list[str](), 0
    for block in blocks:
        if not more:
            require_size(wanted, name)
        more.append(block)
        length += len(block)
        if length >= wanted:
            break
    return "".join(more)


def _require_shallow(value: Any, line: int, name: str) -> None:
    level: list[Any] = [[value]]
    for _ in range(_MAX_DEPTH + 1):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return
    raise _too_deep_error(line, name)


def _too_deep_error(line: int, name: str) -> TooLargeError:
    return TooLargeError(
        f"Line {line:,} of {name!r} is nested past the limit of {_MAX_DEPTH} levels."
    )


def _collect_columns(values: Iterable[_Value], source: Source) -> dict[str, Sequence[Any]]:
    name = source.name
    fields: dict[str, ColumnBuilder] = {}
    count = size = 0
    for batch in in_batches(values, lambda value: value.length):
        records = [_to_record(value, name) for value in batch]
        present = dict.fromkeys(chain.from_iterable(records))
        fields |= {field: ColumnBuilder(source.store) for field in present if field not in fields}
        require_at_most(len(fields), _MAX_FIELDS, "fields", name, "Keep fewer of them.")
        size, before = len(fields) * (count + len(records)), size
        if has_doubled(before, size):
            require_table_memory(4 * size, name)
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
        own = fields.pop(field).cells()
        twin = first_spelling.setdefault(headings.fold_text(field), field)
        # "Text" in some records and "text" in the others are one column.
        if twin != field and all(None in pair for pair in zip(columns[twin], own, strict=True)):
            pairs = zip(columns[twin], own, strict=True)
            columns[twin] = source.store.column(new if old is None else old for old, new in pairs)
        else:
            columns[field] = own
    return columns


def _to_record(value: _Value, name: str) -> dict[str, Any]:
    content = value.content
    if isinstance(content, dict):
        return _flatten(content) if dict in map(type, content.values()) else content
    if not isinstance(content, str | None):
        place = f"{value.unit} {value.number:,}"
        raise LsaError(f'{place} of {name!r} is not a record such as {{"text": "..."}}.')
    return {"text": content}


def _flatten(record: dict[str, Any]) -> dict[str, Any]:
    """``{"user": {"id": 1}}`` as ``{"user.id": 1}``."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        inner = _flatten(value) if isinstance(value, dict) else {}
        if inner and not any(f"{key}.{part}" in record for part in inner):
            flat |= {f"{key}.{part}": cell for part, cell in inner.items()}
        else:
            flat[key] = value
    return flat


def _find_rows(value: Any, name: str) -> list[Any]:
    """The rows that one JSON value holds."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and _is_list_of(value.get("data"), list):
        # This is the layout that pandas calls "split".
        fields = make_unique(list(map(as_text, value["columns"])))
        records = [dict(zip_longest(fields, row)) for row in value["data"]]
        index = value.get("index")
        return _add_row_names(index if isinstance(index, list) else [], records)
    inner = list(value.values())
    rows = _keyed_rows(value) if _is_list_of(inner, dict) else []
    if rows:
        return rows
    lists = _lists_of_rows(value)
    if lists:
        return _choose_lists(lists, name)
    if any(isinstance(value[key], str) for key in _keys_among(value, headings.OF_TEXTS)):
        return [value]
    if len(inner) == 1 and isinstance(inner[0], dict):
        return _find_rows(inner[0], name)
    columns = {key: each for key, each in value.items() if isinstance(each, list)}
    if columns:
        return _rows_of_columns(columns)
    if _is_list_of(inner, str):
        return _add_row_names(list(value), [{"text": text} for text in inner])
    return [value]


def _rows_of_columns(lists: dict[str, list[Any]]) -> list[Any]:
    """The rows of lists of cells, which are either a table's columns or the texts of classes."""
    is_even = len({len(cells) for cells in lists.values()}) == 1
    if is_even and (len(lists) == 1 or _keys_among(lists, headings.KNOWN) or not _are_texts(lists)):
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return [{"text": cell, _PART: key} for key, cells in lists.items() for cell in cells]


def _keyed_rows(value: dict[str, dict[str, Any]]) -> list[Any]:
    """The rows of ``{column: {row: cell}}`` or ``{row: {column: cell}}``, if this is either."""
    keys = dict.fromkeys(key for each in value.values() for key in each)
    cells = [cell for each in value.values() for cell in each.values()]
    is_wrapper = len(value) == 1 and not _keys_among(value, headings.KNOWN)
    if is_wrapper and not all(isinstance(cell, str | int | float | None) for cell in cells):
        return []
    if len(keys) * len(value) > 10 * len(cells) or (
        _lists_of_rows(value) and not set.intersection(*map(set, value.values()))
    ):
        return []

    def likeness_to_headings(names: dict[str, Any]) -> tuple[bool, bool, int]:
        has_words = not all(re.search(r"\d", each) for each in names)
        return bool(_keys_among(names, headings.KNOWN)), has_words, -len(names)

    if likeness_to_headings(keys) > likeness_to_headings(value):
        return _add_row_names(list(value), list(value.values()))
    rows = [{column: each.get(key) for column, each in value.items()} for key in keys]
    return _add_row_names(list(keys), rows)


def _lists_of_rows(value: dict[str, Any], path: str = "") -> dict[str, list[Any]]:
    """Each list of records or of rows within a wrapper, by its path."""
    found: dict[str, list[Any]] = {}
    are_columns = _is_list_of(list(value.values()), list, least=2)
    for key, inner in value.items():
        if isinstance(inner, dict) and (path, key) != ("", "schema"):
            found |= _lists_of_rows(inner, f"{path}{key}.")
        elif _is_list_of(inner, dict) or (_is_list_of(inner, list) and not are_columns):
            found[path + key] = inner
    return found


def _choose_lists(lists: dict[str, list[Any]], name: str) -> list[Any]:
    """The longest list, and those with the same fields, such as "train" and "test"."""

    def fields(key: str) -> object:
        return set(lists[key][0]) if isinstance(lists[key][0], dict) else key

    longest = max(lists, key=lambda key: len(lists[key]))
    alike = [key for key in lists if fields(key) == fields(longest)]
    others = [key for key in lists if fields(key) != fields(longest)]
    if others:
        warn(
            "Read ",
            Quoted(list_items(alike)),
            " in ",
            Quoted(repr(name)),
            ", and left out its other lists: ",
            Quoted(list_items(others)),
            ".",
        )
    if len(alike) == 1:
        return lists[longest]
    part = make_unique([*lists[longest][0], _PART])[-1]
    return [{**record, part: key} for key in alike for record in lists[key]]


def _add_row_names(names: list[Any], records: list[Any]) -> list[Any]:
    """``records`` with their names, unless those only count the rows."""
    if len(names) != len(records) or list(map(str, names)) == list(map(str, range(len(names)))):
        return records
    return [{headings.ROW_NAME: key, **each} for key, each in zip(names, records, strict=True)]


def _is_list_of(items: Any, kind: type, least: int = 1) -> bool:
    is_long = isinstance(items, list) and len(items) >= least
    return is_long and all(isinstance(item, kind) for item in items)


def _are_texts(columns: dict[str, list[Any]]) -> bool:
    """Whether these are texts under their classes, rather than the columns of a table."""
    return all(
        _is_list_of(cells, str) and all(" " in each for each in cells) for cells in columns.values()
    )


def _keys_among(record: dict[str, Any], words: frozenset[str]) -> list[str]:
    return [key for key in record if headings.is_one_of(key, words)]
