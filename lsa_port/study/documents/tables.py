"""The user's table as it grows. No change to it touches a cell that was read."""

from collections.abc import Hashable, Iterable
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.io.tables.details import details_of
from lsa_port.io.tables.headings import folded
from lsa_port.io.tables.hidden import without_row_marks
from lsa_port.io.tables.stored_column import object_series
from lsa_port.study.sources import columns_of, with_labels
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus


def shared_table(corpus: Corpus) -> pd.DataFrame | None:
    """The table, sharing its cells with the corpus. Columns may be set, but no single cell."""
    return None if corpus._table is None else corpus._table.copy(deep=False)


def hidden_rows(corpus: Corpus | None, documents: int) -> np.ndarray:
    """A mask of the documents that a workbook hid."""
    mask = np.zeros(documents, bool)
    if corpus is not None and (table := shared_table(corpus)) is not None:
        mask[without_row_marks(table)[1]] = True
    return mask


def with_table(corpus: Corpus, table: pd.DataFrame, labels: tuple[Any, ...] | None) -> Corpus:
    """The same texts and names, shared, so that a long history to undo costs little memory."""
    other = copy(corpus)
    other._table, other._labels = table, labels
    return other


def whole_table(corpus: Corpus) -> pd.DataFrame:
    """The table, or one made of the names and texts, with a column for labels that had none."""
    if (table := shared_table(corpus)) is None:
        table = pd.DataFrame(
            {"name": object_series(corpus.names), "text": object_series(corpus.texts)}
        )
        table.attrs = {"columns": {"text": "text", "name": "name"}, "typed_labels": True}
    if corpus.labels is not None and "label" not in columns_of(corpus):
        heading = free_heading("label", table.columns)
        table[heading] = pd.Series(corpus.labels, dtype=object)
        note_role(table, "label", heading)
    return table


def tabled_corpus(stages: Stages) -> Corpus:
    """A study's corpus with its `whole_table`, which also keeps labels that are not in use."""
    source = stages.source.corpus
    assert source is not None
    return with_labels(
        with_table(source, whole_table(source), source.labels), stages.settings.label
    )


def note_role(table: pd.DataFrame, role: str, heading: Hashable) -> None:
    table.attrs["columns"] = table.attrs.get("columns", {}) | {role: heading}


def note_details(table: pd.DataFrame, heading: Hashable, details: Any) -> None:
    table.attrs["details"] = {**details_of(table), heading: details}


def free_heading(wanted: str, headings: Iterable[Hashable]) -> str:
    taken, heading, number = set(map(folded, headings)), wanted, 1
    while folded(heading) in taken:
        heading = f"{wanted} ({(number := number + 1)})"
    return heading
