"""Labels that are given by hand. They stand in added columns of the user's table."""

from collections.abc import Hashable, Iterable
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import (
    check_heading,
)
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, collected_warnings, listed
from lsa_port.core.progress import silent
from lsa_port.io import column_labels
from lsa_port.io.tables.columns import column_called
from lsa_port.study.rows import positions_in
from lsa_port.study.sources import NO_DATA, columns_of, with_labels
from lsa_port.study.stages import Stages
from lsa_port.table.details import as_label, details_of, without_row_marks
from lsa_port.table.headings import folded
from lsa_port.table.storage import object_series
from lsa_port.text import Corpus
from lsa_port.text.corpus import checked_labels

# GATHERED from study.documents.tables: The user's table as it grows. No change to it touches a
# cell that was read.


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


# GATHERED from study.documents.coding: Labels that are given by hand. They stand in added columns
# of the user's table.


CODES = "codes"
"""In the details of a column of codes: the heading of the user's column that it corrects, or ""."""

_DEFAULT_COLUMN = "label"
_SUFFIX = " (coded)"


def coded_columns(table: pd.DataFrame | None) -> dict[Hashable, Hashable | None]:
    """Each column of codes, with the user's column that it corrects, if any."""
    if table is None:
        return {}
    noted: Any = details_of(table)
    found = {name: noted[name][CODES] for name in table.columns if CODES in noted.get(name, {})}
    known = table.columns.tolist()
    return {name: own if own != "" and own in known else None for name, own in found.items()}


def code(stages: Stages, rows: np.ndarray, label: Any, column: Any) -> Stages:
    source, settings = stages.source, stages.settings
    if source.corpus is None:
        what = "a matrix" if source.has_data else NO_DATA
        raise LsaError(f"Only texts can be labelled, and this is {what}.", setting="contents")
    given = _labels_for(stages, rows, label)
    corpus = tabled_corpus(stages)
    in_use, table = columns_of(corpus).get("label"), whole_table(corpus)
    column = check_heading("column", column, also=(None,))
    column = _DEFAULT_COLUMN if column is in_use is None else in_use if column is None else column
    heading = _writable(table, column)

    cells, entries = _written(table, heading, rows, given)
    table[heading] = pd.Series(cells, dtype=object)
    labels = corpus.labels
    is_label = in_use is None or in_use in (heading, coded_columns(table)[heading])
    if is_label:
        known = list(labels if labels and in_use == heading else _read(table, heading, cells))
        note_role(table, "label", in_use := heading)
        for row, entry in zip(rows.tolist(), entries, strict=True):
            known[row] = entry
        labels = tuple(known)
    corpus = with_table(corpus, table, labels)
    settings = settings.replace(text=columns_of(corpus).get("text"), label=in_use)
    coded = stages.with_table(corpus, settings, has_new_labels=is_label)
    coded.corpus(silent)
    return coded


def codes(stages: Stages) -> pd.DataFrame:
    corpus, found = stages.source.corpus, []
    for heading, own in coded_columns(corpus and shared_table(corpus)).items():
        assert corpus is not None
        with collected_warnings():
            now = column_labels(corpus, heading)
            before = [None] * len(now) if own is None else column_labels(corpus, own)
        changes = zip(corpus.names, now, before, strict=True)
        found += [(name, heading, new, old) for name, new, old in changes if new != old]
    columns = ["document", "column", "label", "was"]
    return pd.DataFrame(found, columns=columns, dtype=object).set_index("document")


def _labels_for(stages: Stages, rows: np.ndarray, label: Any) -> tuple[Any, ...]:
    if not isinstance(label, pd.Series):
        return checked_labels([label], 1) * len(rows)
    docs = stages.docs
    own = positions_in(label.index, docs, stages.source.row_index)
    by_row = dict(zip(own.tolist(), checked_labels(label, len(label)), strict=True))
    if missing := [docs[row] for row in rows.tolist() if row not in by_row]:
        raise LsaError(f"The Series of labels has no entry for {listed(missing)}.")
    return tuple(by_row[row] for row in rows.tolist())


def _writable(table: pd.DataFrame, column: Any) -> Hashable:
    """The column of codes that ``column`` stands for. It is added to ``table`` if need be."""
    if not as_label(column):
        raise LsaError(Setting("column"), " needs a name.")
    try:
        own = column_called(column, table, "the table", "column")
    except UnknownNameError:
        table[heading := as_label(column)] = pd.Series([None] * len(table), dtype=object)
        note_details(table, heading, {CODES: ""})
        return heading
    for name, corrected in coded_columns(table).items():
        if own in (name, corrected):
            return name
    heading = free_heading(as_label(own).removesuffix(_SUFFIX) + _SUFFIX, table.columns)
    table[heading] = table[own]
    details = details_of(table).get(own, {}).items()
    kept = {key: value for key, value in details if key in ("missing", "formats", "hidden")}
    note_details(table, heading, kept | {CODES: own})
    return heading


def _written(
    table: pd.DataFrame, heading: Hashable, rows: np.ndarray, given: tuple[Any, ...]
) -> tuple[list[Any], list[Any]]:
    """The column's new cells, and the label that each of ``rows`` then has.

    A label that is spelt as one of the column's takes its cell, so "5" is no new class beside 5.
    """
    column = table[heading]
    cells = column.astype(object).where(column.notna(), None).tolist()
    parts = (
        each for cell in cells for each in (cell if isinstance(cell, list | tuple) else [cell])
    )
    usual = list(dict.fromkeys(each for each in parts if isinstance(each, Hashable)))
    cell_of = dict(zip(map(as_label, _read(table, heading, usual)), usual, strict=True))
    cell_of[""] = None

    def as_cell(label: Any) -> Any:
        if isinstance(label, tuple):
            return list(map(as_cell, label))
        spelling = as_label(label)
        return cell_of.get(spelling, spelling if isinstance(label, str) else label)

    new = {label: as_cell(label) for label in dict.fromkeys(given)}
    read = dict(zip(new, _read(table, heading, list(new.values())), strict=True))
    if lost := [label for label in new if read[label] is None and as_label(label)]:
        raise LsaError(f"{listed(lost)} stands for no answer in a table. Choose another label.")
    for row, label in zip(rows.tolist(), given, strict=True):
        cells[row] = new[label]
    return cells, [read[label] for label in given]


def _read(table: pd.DataFrame, heading: Hashable, cells: list[Any]) -> tuple[Any, ...]:
    """The labels that these cells would give in that column."""
    alone = pd.DataFrame({heading: pd.Series(cells, dtype=object)})
    alone.attrs = table.attrs
    with collected_warnings():
        return column_labels(Corpus([""] * len(cells), table=alone), heading)
