"""The table whose columns a study can group by."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.io.tables.columns import column_called
from lsa_port.io.tables.details import details_of
from lsa_port.study.groups.columns import read_column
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


def ordered_values(corpus: Corpus | None, name: Any, kinds: Mapping[str, Any]) -> pd.Series:
    """A column as dates or numbers, to take a range of. Codes and ids count as their numbers."""
    if (table := table_of(corpus)).columns.empty:
        raise LsaError(
            "Rows cannot be picked by a column: this study has no table.", setting="where"
        )
    heading = column_called(name, table, "the table", "where")
    for kind in (kinds.get(str(heading)), "number", "date"):
        column = read_column(table[heading], details_of(table).get(heading, {}), kind)
        if column.question is not None:
            raise column.question
        if column.kind in ("number", "rating", "date") and column.values.notna().any():
            return column.values if column.kind == "date" else column.numbers
    raise LsaError(
        f"There are no numbers or dates in {str(name)!r}, so it has no range.", setting="where"
    )
