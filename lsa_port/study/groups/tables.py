"""The table whose columns a study can group by."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lsa_port.io.tables.columns import column_called
from lsa_port.text import Corpus


def table_of(corpus: Corpus | None) -> pd.DataFrame:
    """The user's table. Texts that came with labels alone have the one column "label"."""
    if corpus is None:
        return pd.DataFrame()
    if (table := corpus.table) is not None:
        return table
    return pd.DataFrame({} if corpus.labels is None else {"label": pd.Series(corpus.labels)})


def with_true_headings(kinds: Mapping[str, Any], corpus: Corpus) -> dict[str, Any]:
    """``column_kinds`` with the headings as the table spells them. An unknown one is refused."""
    if not kinds:
        return {}
    table = table_of(corpus)
    return {
        str(column_called(name, table, "the table", "column_kinds")): kind
        for name, kind in kinds.items()
    }
