"""Reads JSON Lines, or one JSON list, as columns."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from lsa_port.errors import LsaError, TooLargeError
from lsa_port.io.sources import lines_of
from lsa_port.io.tables.headings import folded
from lsa_port.memory import require_floats
from lsa_port.progress import Progress

MAX_FIELDS = 16_384
MAX_DEPTH = 100


def json_columns(
    text: str, name: str, rows: int | None, progress: Progress
) -> dict[str, list[Any]]:
    """One list for each field. A record that is a bare string is the field ``text``."""
    records = []
    for place, record in islice(_values(text, name, progress), rows):
        if not isinstance(record, dict | str):
            raise LsaError(f'{place} of {name!r} is not a record such as {{"text": "..."}}.')
        _require_shallow(record, place, name)
        records.append({"text": record} if isinstance(record, str) else record)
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
        twin = first_spelling.setdefault(folded(field), field)
        pairs = list(zip(columns[twin], values, strict=True)) if twin != field else []
        # "Text" in some records and "text" in the others are one column.
        if pairs and all(None in pair for pair in pairs):
            columns[twin] = [new if old is None else old for old, new in pairs]
        else:
            columns[field] = values
    return columns


def _values(text: str, name: str, progress: Progress) -> Iterator[tuple[str, Any]]:
    if re.match(r"\s*\[", text):
        for number, value in enumerate(_parsed(text, name, 1), 1):
            yield f"Item {number:,}", value
        return
    done = 0
    for number, line in enumerate(lines_of(text), 1):
        done += len(line)
        if number % 256 == 1:
            progress("Reading", done / len(text))
        if line.strip():
            yield f"Line {number:,}", _parsed(line.strip().lstrip("\ufeff"), name, number)
    progress("Reading", 1.0)


def _parsed(text: str, name: str, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise _too_deep(f"Line {line:,}", name) from None
    except ValueError as error:
        line += getattr(error, "lineno", 1) - 1
        raise LsaError(
            f"Line {line:,} of {name!r} is not JSON: {getattr(error, 'msg', error)}. "
            "JSON Lines has one whole record on each line."
        ) from error


def _require_shallow(record: Any, place: str, name: str) -> None:
    level = [record]
    for _ in range(MAX_DEPTH):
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
