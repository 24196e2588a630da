"""How much one document or one file of records may hold, and a table of records within that."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import islice

import pandas as pd

from lsa_port.core.errors import TooLargeError
from lsa_port.core.memory import require_floats

MAX_MARKUP_BYTES = 64 * 1024**2
MAX_NESTING = 1_000
MAX_PAGES = 5_000
MAX_PDF_STREAM_BYTES = 16 * 1024**2
MAX_PDF_CONTENT_BYTES = 256 * 1024**2
MAX_RECORDS = 1_000_000
MAX_FIELDS = 500


def require_at_most(
    count: int, limit: int, what: str, name: str, advice: str = "Split it into smaller files."
) -> None:
    """Refuse a file that has more than ``limit`` of ``what``, as in "pages"."""
    if count > limit:
        raise TooLargeError(f"{name!r} is over the limit of {limit:,} {what}. {advice}")


def require_bytes(size: int, limit: int, what: str, name: str) -> None:
    """As `require_at_most`, for a size that is told in MB."""
    advice = "Split it, or save it as plain text."
    require_at_most(math.ceil(size / 2**20), limit >> 20, f"MB of {what}", name, advice)


def require_few_records(start: re.Pattern[str], text: str, name: str) -> None:
    """Count what starts a record, which is much quicker than reading them."""
    count = sum(1 for _ in islice(start.finditer(text), MAX_RECORDS + 1))
    require_at_most(count, MAX_RECORDS, "records", name)


def as_table(records: Sequence[Mapping[str, object]], name: str) -> pd.DataFrame:
    """A column for each field, in the order of their first use."""
    fields = dict.fromkeys(field for record in records for field in record)
    require_at_most(len(fields), MAX_FIELDS, "different fields", name)
    require_floats(2 * len(fields) * len(records), f"The table in {name!r}", "Split the file.")
    return pd.DataFrame({field: [each.get(field) or None for each in records] for field in fields})
