"""Finds the rows of a table in one JSON value, however it is laid out."""

import re
from itertools import zip_longest
from typing import Any

from lsa_port.errors import listed, warn
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import as_text
from lsa_port.text.names import made_unique

_PART = "part"


def rows_in(value: Any, name: str) -> list[Any]:
    """The rows that one JSON value holds."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(fields := value.get("columns"), list) and _all(value.get("data"), list):
        # pandas' "split".
        fields = made_unique(list(map(as_text, fields)))
        records = [dict(zip_longest(fields, row)) for row in value["data"]]
        index = value.get("index")
        return _named(index if isinstance(index, list) else [], records)
    inner = list(value.values())
    if _all(inner, dict) and (rows := _keyed_rows(value)):
        return rows
    if lists := _lists_of_rows(value):
        return _from_lists(lists, name)
    if any(isinstance(value[key], str) for key in _keys_among(value, headings.OF_TEXTS)):
        return [value]
    if len(inner) == 1 and isinstance(inner[0], dict):
        return rows_in(inner[0], name)
    if columns := {key: each for key, each in value.items() if isinstance(each, list)}:
        if len({len(cells) for cells in columns.values()}) == 1 and (
            len(columns) == 1 or _keys_among(columns, headings.KNOWN) or not _all_texts(columns)
        ):
            return [
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            ]
        return [{"text": cell, _PART: key} for key, cells in columns.items() for cell in cells]
    if _all(inner, str):
        return _named(list(value), [{"text": text} for text in inner])
    return [value]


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
        return _named(list(value), list(value.values()))
    rows = [{column: each.get(key) for column, each in value.items()} for key in keys]
    return _named(list(keys), rows)


def _lists_of_rows(value: dict[str, Any], path: str = "") -> dict[str, list[Any]]:
    """Each list of records or of rows within a wrapper, by its path."""
    found: dict[str, list[Any]] = {}
    are_columns = _all(list(value.values()), list, least=2)
    for key, inner in value.items():
        if isinstance(inner, dict) and (path, key) != ("", "schema"):
            found |= _lists_of_rows(inner, f"{path}{key}.")
        elif _all(inner, dict) or (_all(inner, list) and not are_columns):
            found[path + key] = inner
    return found


def _from_lists(lists: dict[str, list[Any]], name: str) -> list[Any]:
    """The longest list, and those with the same fields, such as "train" and "test"."""

    def fields(key: str) -> object:
        return set(lists[key][0]) if isinstance(lists[key][0], dict) else key

    longest = max(lists, key=lambda key: len(lists[key]))
    alike = [key for key in lists if fields(key) == fields(longest)]
    if others := [key for key in lists if fields(key) != fields(longest)]:
        warn(f"Read {listed(alike)} in {name!r}, and left out its other lists: {listed(others)}.")
    if len(alike) == 1:
        return lists[longest]
    part = made_unique([*lists[longest][0], _PART])[-1]
    return [{**record, part: key} for key in alike for record in lists[key]]


def _named(names: list[Any], records: list[Any]) -> list[Any]:
    """``records`` with their names, unless those only count the rows."""
    if len(names) != len(records) or list(map(str, names)) == list(map(str, range(len(names)))):
        return records
    return [{headings.ROW_NAME: key, **each} for key, each in zip(names, records, strict=True)]


def _all(items: Any, kind: type, least: int = 1) -> bool:
    is_long = isinstance(items, list) and len(items) >= least
    return is_long and all(isinstance(item, kind) for item in items)


def _all_texts(columns: dict[str, list[Any]]) -> bool:
    """Whether these are texts under their classes, rather than the columns of a table."""
    return all(
        _all(cells, str) and all(" " in each for each in cells) for cells in columns.values()
    )


def _keys_among(record: dict[str, Any], words: frozenset[str]) -> list[str]:
    return [key for key in record if headings.is_one_of(key, words)]
