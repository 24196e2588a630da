"""Labels that are given by hand. They stand in added columns of the user's table."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_heading
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, list_items
from lsa_port.core.progress import silent
from lsa_port.matrix.rows import RowIndex
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages
from lsa_port.study.tables import (
    columns_of,
    copy_reading_details,
    set_details,
    set_role,
    whole_table,
    with_labels,
)
from lsa_port.table.categories import category_key
from lsa_port.table.cells import as_label
from lsa_port.table.columns import Column, Table, cell_for
from lsa_port.table.details import details_of
from lsa_port.table.headings import free_heading
from lsa_port.text import Corpus
from lsa_port.text.corpus import check_labels

CODES = "codes"
"""In the details of a column of codes: the user's column that it corrects, if there is one."""

_DEFAULT_COLUMN = "label"
_SUFFIX = " (coded)"


def code(stages: Stages, positions: np.ndarray, label: Any, column: Any) -> Stages:
    """Stages in which the documents at ``positions`` have ``label`` in a column of codes."""
    source, settings = stages.source, stages.settings
    if not source.has_data:
        raise LsaError(f"This is {NO_DATA}, so it cannot be labelled.", setting="contents")
    given = _labels_for(stages.rows, positions, label)
    column = check_heading("column", column, also=(None,))
    if source.corpus is None:
        return _code_matrix(stages, positions, given, column)
    corpus = corpus_with_table(stages)
    table = whole_table(corpus)
    in_use = columns_of(corpus).get("label")
    if column is None:
        column = _DEFAULT_COLUMN if in_use is None else in_use
    heading = _column_of_codes(table, column)
    corrected = coded_columns(table)[heading]
    kinds = dict(settings.column_kinds)
    if corrected is not None and str(corrected) in kinds:
        kinds.setdefault(str(heading), kinds[str(corrected)])
    written = _write_labels(table, heading, kinds, positions, given)

    labels = corpus.labels
    gives_labels = in_use is None or in_use in (heading, corrected)
    if gives_labels:
        in_use, labels = heading, written
        set_role(table, "label", heading)
    corpus = corpus.with_table(table, labels)
    text = columns_of(corpus).get("text")
    settings = settings.replace(text=text, label=in_use, column_kinds=kinds)
    coded = stages.with_source(stages.source._replace(corpus=corpus), settings, gives_labels)
    coded.corpus(silent)
    return coded


def list_codes(stages: Stages) -> pd.DataFrame:
    """A row for each cell of a column of codes that differs from the user's own."""
    table = stages.table(silent)
    positions, found = [], []
    for heading, corrected in columns_of_codes(stages).items():
        now = table.column(heading).labels
        before = (None,) * len(now) if corrected is None else table.column(corrected).labels
        for position, (new, old) in enumerate(zip(now, before, strict=True)):
            if not _is_same_label(new, old):
                positions.append(position)
                found.append((heading, new, old))
    codes = pd.DataFrame(found, columns=["column", "label", "was"], dtype=object)
    return stages.rows.label(codes, np.array(positions, np.intp))


def columns_of_codes(stages: Stages) -> dict[Hashable, Hashable | None]:
    """The `coded_columns` of a study. The labels of a matrix are no column of the user's."""
    if stages.source.labels is not None:
        return {_DEFAULT_COLUMN: None}
    return coded_columns(stages.source.table)


def coded_columns(table: pd.DataFrame) -> dict[Hashable, Hashable | None]:
    """Each column of codes, with the user's column that it corrects, if any."""
    details: Any = details_of(table)
    headings = table.columns.tolist()
    found = {name: details[name][CODES] for name in headings if CODES in details.get(name, {})}
    return {name: own if own in headings else None for name, own in found.items()}


def corpus_with_table(stages: Stages) -> Corpus:
    """A study's corpus with its `whole_table`, which also keeps labels that are not in use."""
    source, settings = stages.source.corpus, stages.settings
    assert source is not None
    corpus = source.with_table(whole_table(source), source.labels)
    return with_labels(corpus, settings.label, settings.column_kinds.get(str(settings.label)))


def _code_matrix(
    stages: Stages, positions: np.ndarray, given: tuple[Any, ...], column: Any
) -> Stages:
    if column is not None and str(column).casefold() != _DEFAULT_COLUMN:
        raise LsaError(
            f"A matrix has one column of labels, {_DEFAULT_COLUMN!r}. Leave out ",
            Setting("column"),
            ".",
        )
    before = stages.source.labels or (None,) * len(stages.docs)
    table = pd.DataFrame({_DEFAULT_COLUMN: pd.Series(before, dtype=object)})
    labels = _write_labels(table, _DEFAULT_COLUMN, {}, positions, given)
    source = stages.source._replace(labels=labels)
    return stages.with_source(source, stages.settings, has_new_labels=True)


def _labels_for(rows: RowIndex, positions: np.ndarray, label: Any) -> tuple[Any, ...]:
    if not isinstance(label, pd.Series):
        return check_labels([label], 1) * len(positions)
    found = rows.match(label.index, "the Series of labels")[positions]
    if (found < 0).any():
        missing = rows.index[positions[found < 0]]
        raise LsaError(f"The Series of labels has no entry for {list_items(missing)}.")
    return check_labels(label.iloc[found], len(found))


def _column_of_codes(table: pd.DataFrame, column: Any) -> Hashable:
    """The column of codes that ``column`` stands for. It is added to ``table`` if need be."""
    try:
        own = Table(table).heading(column, setting="column")
    except UnknownNameError:
        return _add_blank_column(table, as_label(column))
    for heading, corrected in coded_columns(table).items():
        if own in (heading, corrected):
            return heading
    heading = free_heading(as_label(own).removesuffix(_SUFFIX) + _SUFFIX, table.columns)
    table[heading] = table[own]
    details = copy_reading_details(table, own) | {CODES: own}
    # The copy of a hidden column must not give it away.
    if details_of(table).get(own, {}).get("hidden"):
        details["hidden"] = True
    set_details(table, heading, details)
    return heading


def _add_blank_column(table: pd.DataFrame, heading: str) -> str:
    if not heading:
        raise LsaError(Setting("column"), " needs a name.")
    table[heading] = pd.Series([None] * len(table), dtype=object)
    set_details(table, heading, {CODES: None})
    return heading


def _write_labels(
    table: pd.DataFrame,
    heading: Hashable,
    kinds: Mapping[str, Any],
    positions: np.ndarray,
    given: tuple[Any, ...],
) -> tuple[Any, ...]:
    """Put labels into a column of codes, and give the labels that the whole column then has.

    A label that the column has takes its usual cell, so "5" is no new class beside 5.
    """
    column = Table(table, kinds).column(heading)
    cell_of = {label: _make_cell(column, label) for label in dict.fromkeys(given)}
    cells = table[heading].astype(object).where(table[heading].notna(), None).tolist()
    written = dict(zip(positions.tolist(), given, strict=True))
    for position, label in written.items():
        cells[position] = cell_of[label]
    table[heading] = pd.Series(cells, dtype=object)
    labels = Table(table, kinds).column(heading).labels
    lost = {label for at, label in written.items() if labels[at] is None and as_label(label)}
    if lost:
        raise LsaError(
            f"{list_items(sorted(lost, key=str))} stands for no answer in a table. "
            "Choose another label."
        )
    return labels


def _make_cell(column: Column, label: Any) -> Any:
    if isinstance(label, tuple):
        return [_make_cell(column, answer) for answer in label]
    spelling = as_label(label)
    if not spelling:
        return None
    return cell_for(column, spelling if isinstance(label, str) else label)


def _is_same_label(one: Any, other: Any) -> bool:
    """Coding may make another spelling the commonest, or make a column one of several answers."""
    return one == other or _label_keys(one) == _label_keys(other)


def _label_keys(label: Any) -> list[Any]:
    answers = label if isinstance(label, tuple) else [label]
    return [category_key(answer) for answer in answers if answer is not None]
