"""How much a file may hold, and the checks that refuse more. ``docs/files.md`` lists the limits.

A limit that only one format has stands in the module of that format.
"""

import re
from itertools import islice

from lsa_port.core.errors import Part, TooLargeError
from lsa_port.core.memory import require_floats

MAX_CELLS = 100_000_000
MAX_MARKUP_BYTES = 64 * 1024**2
MAX_RECORDS = 1_000_000

_SPLIT = "Split it into smaller files."


def require_at_most(count: float, limit: int, what: str, name: str, advice: Part = _SPLIT) -> None:
    """Refuse a file that has more than ``limit`` of ``what``, as in "pages"."""
    if count > limit:
        raise TooLargeError(f"{name!r} is over the limit of {limit:,} {what}. ", advice)


def require_bytes(size: int, limit: int, what: str, name: str) -> None:
    """As `require_at_most`, for a size that is told in MB."""
    advice = "Split it, or save it as plain text."
    require_at_most(size / 2**20, limit >> 20, f"MB of {what}", name, advice)


def require_unpacked_size(size: int, limit: int, name: str, advice: str = _SPLIT) -> None:
    """Refuse a compressed file whose content has more than ``limit`` bytes."""
    if size > limit:
        raise TooLargeError(
            f"{name!r} unpacks to more than the limit of {limit >> 30} GB. {advice}"
        )


def require_few_records(start: re.Pattern[str], text: str, name: str) -> None:
    """Count what starts a record, which is much quicker than reading them."""
    count = sum(1 for _ in islice(start.finditer(text), MAX_RECORDS + 1))
    require_at_most(count, MAX_RECORDS, "records", name)


def require_table_size(rows: int, columns: int, floats_per_cell: int, name: str) -> None:
    """Refuse a table that states its size, before a library takes the memory for it."""
    advice = f"It has {rows:,} rows of {columns:,} columns. Save only the columns that you need."
    require_at_most(rows * columns, MAX_CELLS, "cells", name, advice)
    require_table_memory(floats_per_cell * rows * columns, name)


def require_table_memory(floats: int, name: str) -> None:
    """Refuse a table whose cells take the room of more ``floats`` than are free."""
    require_floats(floats, f"The table in {name!r}", "Split the file, or keep fewer columns.")
