"""Makes a table of records whose fields differ from one to the next."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from lsa_port.io.documents import limits
from lsa_port.memory import require_floats


def require_few_records(start: re.Pattern[str], text: str, name: str) -> None:
    """Count what starts a record, which is much quicker than reading them."""
    count = sum(1 for _ in zip(range(limits.MAX_RECORDS + 1), start.finditer(text), strict=False))
    limits.require_at_most(count, limits.MAX_RECORDS, "records", name)


def as_table(records: Sequence[Mapping[str, object]], name: str) -> pd.DataFrame:
    """A column for each field, in the order of their first use."""
    fields = dict.fromkeys(field for record in records for field in record)
    limits.require_at_most(len(fields), limits.MAX_FIELDS, "different fields", name)
    require_floats(2 * len(fields) * len(records), f"The table in {name!r}", "Split the file.")
    return pd.DataFrame({field: [each.get(field) or None for each in records] for field in fields})
