"""Finds what a question names: a column of the study's table, themes, or terms."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, Setting, UnknownNameError, listed, warn
from lsa_port.io.tables.columns import as_list, column_called
from lsa_port.io.tables.details import details_of
from lsa_port.progress import silent
from lsa_port.study import checks
from lsa_port.study.groups.columns import GROUPING, Column, read_column
from lsa_port.study.groups.members import Members, groups_of, members_of
from lsa_port.study.groups.tables import table_of
from lsa_port.study.stages import Stages

_MOST_THEMES = 100
_BLANK = "(blank)"


def docs_of(stages: Stages) -> pd.Index:
    return stages.docs.rename("document")


def read_at(stages: Stages, table: pd.DataFrame, at: int) -> Column:
    heading, roles = table.columns[at], table.attrs.get("columns", {})
    kind = stages.settings.column_kinds.get(str(heading))
    if kind is None and heading in as_list(roles.get("text")):
        kind = "text"
    return read_column(table.iloc[:, at], details_of(table).get(heading, {}), kind)


def find_column(stages: Stages, name: Hashable, setting: str = "column") -> Column:
    """The column with this heading. What could not be read in it is warned of."""
    if (table := table_of(stages.source.corpus)).columns.empty:
        raise UnknownNameError(
            f"This study did not come from a table, so it has no column {name!r}.", setting=setting
        )
    heading = column_called(name, table, "the table", setting)
    column = read_at(stages, table, table.columns.get_loc(heading))
    if column.question is not None:
        raise column.question
    if column.unreadable and column.values.notna().any():
        warn(f"{column.fault} Such cells count as missing.")
    return column


def grouping_column(stages: Stages, name: Hashable, setting: str = "column") -> Column:
    column = find_column(stages, name, setting)
    if column.values.isna().all():
        raise LsaError(column.fault or f"The column {column.name!r} is empty.", setting=setting)
    if column.kind == "category" and column.values.dtype != object:
        column = _with_blanks_of_a_tick_box(column)
    if column.kind not in GROUPING:
        raise LsaError(
            f"The column {column.name!r} holds {column.kind}s, which make no groups. To take each "
            "different one as a group, say ",
            Setting("column_kinds", {str(column.name): "category"}),
            ".",
        )
    return column


def _with_blanks_of_a_tick_box(column: Column) -> Column:
    """Where there is only one answer, the blanks are the group to compare it with."""
    values = column.values
    if len(values.cat.categories) > 1 or _BLANK in values.cat.categories:
        return column
    return replace(column, values=values.cat.add_categories(_BLANK).fillna(_BLANK))


def themes_in(stages: Stages, of: Any) -> Members:
    """From a column's heading, or a value for each document. ``None`` gives no themes."""
    docs = docs_of(stages)
    if of is None:
        nobody = sparse.csr_array((0, len(docs)))
        return Members(pd.Index([], object, name="theme"), nobody, np.ones(len(docs), bool))
    if not pd.api.types.is_list_like(of):
        column = grouping_column(stages, of, "of")
        name, members = column.name, groups_of(column, _MOST_THEMES)[0]
    else:
        values = _in_order(of, docs, stages.source.row_index)
        name = "theme" if values.name is None else values.name
        if isinstance(values.dtype, pd.CategoricalDtype):
            members = members_of(values)
        else:
            members = groups_of(read_column(values, {}, "category"), _MOST_THEMES)[0]
    return members._replace(names=members.names.rename(name))


def _in_order(of: Any, docs: pd.Index, rows: pd.Index | None) -> pd.Series:
    """A Series is matched by the documents' names, or by the index of the user's own table."""
    if isinstance(of, pd.DataFrame | set) or getattr(of, "ndim", 1) != 1:
        raise LsaError(Setting("of"), f" is a Series or a heading, not a {type(of).__name__}.")
    values = pd.Series(of)
    if not isinstance(of, pd.Series | dict):
        if len(values) != len(docs):
            raise LsaError(
                Setting("of"), f" has {len(values):,} values for {len(docs):,} documents."
            )
        return values
    own = pd.RangeIndex(len(docs)) if rows is None else rows
    if values.index.equals(docs) or values.index.equals(own):
        return values
    if values.index.is_unique and docs.isin(values.index).any():
        return values.reindex(docs)
    is_by_position = values.index.equals(pd.RangeIndex(len(docs)))
    if values.index.is_unique and not is_by_position and values.index.isin(own).all():
        return values.reindex(own)
    raise LsaError(
        "The index of ",
        Setting("of"),
        f" does not name this study's documents, which are {listed(docs, 3)}. To take it in their "
        "order, pass its values.",
    )


def with_terms(stages: Stages, themes: Members, terms: Any) -> Members:
    """``themes``, and a row for the documents that hold each word or phrase, in any form."""
    if not (wanted := checks.checked("terms", terms, checks.words)):
        return themes
    holders = np.array([_holders(stages, term) for term in wanted], float)
    matrix = sparse.csr_array(sparse.vstack([themes.matrix, sparse.csr_array(holders)]))
    names = [f"{term} (term)" if term in themes.names else term for term in wanted]
    name = themes.names.name if len(themes.names) else "term"
    return Members(pd.Index([*themes.names, *names], name=name), matrix, themes.is_known)


def _holders(stages: Stages, term: str) -> np.ndarray:
    counts = stages.counts(silent)
    assert counts is not None
    if term in counts.terms:
        return sparse.csr_array(counts.cells[[counts.terms.get_loc(term)]]).toarray()[0] > 0
    order = stages.word_order(silent)
    assert order is not None
    if not (found := order.holders(term)).any():
        raise UnknownNameError(f"No document holds {term!r}.", setting="terms")
    return found
