"""Labels that are given by hand. They stand in added columns of the user's table."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, UnknownNameError, collected_warnings, listed
from lsa_port.io import column_labels
from lsa_port.io.tables.columns import column_called
from lsa_port.io.tables.details import details_of
from lsa_port.io.tables.grid import as_label
from lsa_port.progress import silent
from lsa_port.study import checks
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.documents.positions import positions_in
from lsa_port.study.documents.tables import (
    free_heading,
    note_details,
    note_role,
    shared_table,
    tabled_corpus,
    whole_table,
    with_table,
)
from lsa_port.study.sources import columns_of
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus
from lsa_port.text.corpus import checked_labels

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
    column = checks.checked("column", column, checks.heading, None)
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
