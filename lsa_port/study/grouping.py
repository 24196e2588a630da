"""Which documents are in which group: by a column of the table, a user's Series, or a term."""

import math
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_words
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, format_count, list_items, warn
from lsa_port.core.progress import silent
from lsa_port.study.findings import quote
from lsa_port.study.rows import RowIndex
from lsa_port.study.stages import Stages
from lsa_port.study.tables import table_of
from lsa_port.table.categories import category_key, natural_order
from lsa_port.table.columns import GROUPING, Column, read_series
from lsa_port.table.details import details_of
from lsa_port.table.periods import choose_period, period_name, periods_of

_RANGES = 5
_MAX_THEMES = 100
_BLANK = "(blank)"
_SUMMARY_TYPES = {
    "kind": object,
    "distinct": int,
    "missing": int,
    "unreadable": int,
    "ambiguous": bool,
    "note": object,
}


class Members(NamedTuple):
    """``matrix`` is groups × documents, with 1 for a member. A document may be in any number.

    ``is_known`` is false for the documents of which it is not known where they belong.
    """

    names: pd.Index
    matrix: sparse.csr_array
    is_known: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return self.matrix.sum(axis=1).astype(np.int64)

    def among(self, is_kept: np.ndarray) -> "Members":
        """The same groups, with only some of the documents in them."""
        matrix = sparse.csr_array(self.matrix.multiply(is_kept[None, :]))
        matrix.eliminate_zeros()
        return Members(self.names, matrix, self.is_known & is_kept)

    def take(self, groups: np.ndarray) -> "Members":
        return Members(self.names[groups], self.matrix[groups], self.is_known)

    def without_empty(self) -> "Members":
        return self.take(np.flatnonzero(self.sizes))

    def rename(self, heading: Hashable) -> "Members":
        """The same groups, under this heading."""
        return self._replace(names=self.names.rename(heading))

    def mask(self, group: int) -> np.ndarray:
        return self.matrix[[group]].toarray()[0] > 0

    def find(self, name: Any, what: str) -> int:
        """The position of a group by its name, in any letter case."""
        for spell in (str, category_key):
            spellings = list(map(spell, self.names))
            if spell(name) in spellings:
                return spellings.index(spell(name))
        raise UnknownNameError(
            f"There is no {what} {str(name)!r}. There are {list_items(self.names)}.", setting=what
        )


def members_of(values: pd.Series | pd.Categorical) -> Members:
    """From a category for each document, or a tuple of them."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        found = pd.Categorical(values)
        docs = np.flatnonzero(found.codes >= 0)
        names, groups = found.categories, found.codes[docs]
    else:
        cells = [cell or () for cell in values]
        names = pd.Index(sorted(set(chain.from_iterable(cells)), key=natural_order))
        docs = np.repeat(np.arange(len(cells)), list(map(len, cells)))
        groups = names.get_indexer(list(chain.from_iterable(cells)))
    matrix = sparse.csr_array((np.ones(len(docs)), (groups, docs)), (len(names), len(values)))
    return Members(names, matrix, np.bincount(docs, minlength=len(values)) > 0)


def groups_of(column: Column, most: int) -> tuple[Members, int]:
    """The groups that have documents, and how many small ones were pooled into the last."""
    values = column.values
    if column.kind == "date":
        periods = periods_of(values, choose_period(column, None, most))
        values = periods.rename_categories(period_name)
    elif column.kind == "number":
        values = _cut_into_ranges(values.to_numpy())
    members = members_of(values).without_empty()
    if column.kind != "category" or len(members.names) <= most:
        return members.rename(column.name), 0
    by_size = np.argsort(-members.sizes, kind="stable")
    kept, rest = members.take(np.sort(by_size[: most - 1])), by_size[most - 1 :]
    pooled = sparse.csr_array((members.matrix[rest].sum(axis=0) > 0)[None, :].astype(float))
    names = pd.Index([*kept.names, f"({len(rest):,} others)"], name=column.name)
    matrix = sparse.csr_array(sparse.vstack([kept.matrix, pooled]))
    return Members(names, matrix, members.is_known), len(rest)


def themes_in(stages: Stages, of: Any) -> Members:
    """From a column's heading, or a value for each document. ``None`` gives no themes."""
    if of is None:
        documents = len(stages.docs)
        names = pd.Index([], object, name="theme")
        return Members(names, sparse.csr_array((0, documents)), np.ones(documents, bool))
    if not pd.api.types.is_list_like(of):
        return groups_of(find_grouping_column(stages, of, "of"), _MAX_THEMES)[0]
    values = _in_order(of, stages.rows)
    if isinstance(values.dtype, pd.CategoricalDtype):
        members = members_of(values)
    else:
        members = groups_of(read_series(values, "category"), _MAX_THEMES)[0]
    return members.rename("theme" if values.name is None else values.name)


def add_terms(stages: Stages, themes: Members, terms: str | Iterable[str] | None) -> Members:
    """``themes``, and a row for the documents that hold each word or phrase, in any form."""
    wanted = check_words("terms", terms)
    if not wanted:
        return themes
    rows = np.array([_documents_with(stages, term) for term in wanted], float)
    matrix = sparse.csr_array(sparse.vstack([themes.matrix, sparse.csr_array(rows)]))
    names = [f"{term} (term)" if term in themes.names else term for term in wanted]
    heading = themes.names.name if len(themes.names) else "term"
    return Members(pd.Index([*themes.names, *names], name=heading), matrix, themes.is_known)


def describe_columns(stages: Stages) -> pd.DataFrame:
    """The table of `Study.columns`."""
    frame = table_of(stages.source.corpus)
    table = stages.table(silent)
    rows = [_summarize(table.column_at(at)) for at in range(frame.shape[1])]
    summary = pd.DataFrame(rows, frame.columns.rename("column"), list(_SUMMARY_TYPES))
    hidden = [name for name, details in details_of(frame).items() if details.get("hidden")]
    return summary.astype(_SUMMARY_TYPES).assign(hidden=summary.index.isin(hidden))


def column_values(stages: Stages, name: Hashable) -> pd.Series:
    """The Series of `Study.column`."""
    column = find_column(stages, name)
    return stages.rows.label(column.values).rename(column.name)


def find_column(stages: Stages, name: Hashable, setting: str = "column") -> Column:
    """The column with this heading. What could not be read in it is warned of."""
    if table_of(stages.source.corpus).columns.empty:
        raise UnknownNameError(
            f"This study did not come from a table, so it has no column {name!r}.", setting=setting
        )
    column = stages.table(silent).column(name, setting)
    if column.question is not None:
        raise column.question
    if column.unreadable and column.values.notna().any():
        warn(f"{column.fault} Such cells count as missing.")
    return column


def find_grouping_column(stages: Stages, name: Hashable, setting: str = "column") -> Column:
    """As `find_column`, but one that makes no groups is refused."""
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


def require_overlap(column: Column, themes: Members) -> None:
    if not (column.values.notna().to_numpy() & themes.is_known).any():
        raise LsaError(
            f"No document has both a {themes.names.name} and a {column.name!r}.", setting="of"
        )


def left_out_notes(column: Column, groups: Members, themes: Members) -> list[str]:
    """Sentences on the documents that have no part in a result."""
    notes = []
    blank = int(column.values.isna().sum()) - sum(column.unreadable.values())
    if blank:
        notes.append(f"Left out: {format_count(blank, 'document')} with no {quote(column.name)}.")
    if column.unreadable:
        notes.append(f"Left out: {column.fault}")
    without_theme = int((groups.is_known & ~themes.is_known).sum())
    if without_theme:
        documents = format_count(without_theme, "document")
        notes.append(f"Left out: {documents} with no {quote(themes.names.name)}.")
    return notes


def _summarize(column: Column) -> dict[str, Any]:
    values, unreadable = column.values, sum(column.unreadable.values())
    has_several_answers = column.kind == "category" and values.dtype == object
    remark = column.remark.rstrip(".")
    if remark and column.fault and not remark.endswith("?"):
        remark += "."
    return {
        "kind": column.kind,
        "distinct": (values.explode() if has_several_answers else values).nunique(),
        "missing": values.isna().sum() - unreadable,
        "unreadable": unreadable,
        "ambiguous": column.question is not None,
        "note": f"{remark} {column.fault}".strip(),
    }


def _with_blanks_of_a_tick_box(column: Column) -> Column:
    """Where there is only one answer, the blanks are the group to compare it with."""
    values = column.values
    if len(values.cat.categories) > 1 or _BLANK in values.cat.categories:
        return column
    return replace(column, values=values.cat.add_categories(_BLANK).fillna(_BLANK))


def _cut_into_ranges(numbers: np.ndarray) -> pd.Categorical:
    """Ranges that hold about as many documents each. Equal numbers stay together."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    ends = [0]
    while (start := ends[-1]) < len(ordered):
        ranges_left = _RANGES + 1 - len(ends)
        size = math.ceil((len(ordered) - start) / ranges_left)
        ends.append(int(np.searchsorted(ordered, ordered[start + size - 1], "right")))
    ranges = [(ordered[start], ordered[end - 1]) for start, end in pairwise(ends)]
    names = _name_ranges(ranges, digits=6)
    if len(set(names)) < len(names) or any("e+" in name for name in names):
        names = _name_ranges(ranges, digits=17)
    codes = np.searchsorted([high for _, high in ranges], numbers)
    return pd.Categorical.from_codes(np.where(np.isnan(numbers), -1, codes), names, ordered=True)


def _name_ranges(ranges: list[tuple[float, float]], digits: int) -> list[str]:
    ends = [(f"{low:.{digits}g}", f"{high:.{digits}g}") for low, high in ranges]
    return [low if low == high else f"{low} to {high}" for low, high in ends]


def _in_order(of: Any, rows: RowIndex) -> pd.Series:
    """A value for each document. A Series or a dict is matched by its index, and may lack some."""
    if isinstance(of, pd.DataFrame | Set) or getattr(of, "ndim", 1) != 1:
        raise LsaError(Setting("of"), f" is a Series or a heading, not a {type(of).__name__}.")
    if not isinstance(of, pd.Series | Mapping):
        values, documents = pd.Series(of), len(rows.names)
        if len(values) != documents:
            raise LsaError(
                Setting("of"), f" has {len(values):,} values for {documents:,} documents."
            )
        return values
    values = of if isinstance(of, pd.Series) else pd.Series(dict(of))
    try:
        positions = rows.match(values.index, "the themes")
    except LsaError as error:
        raise LsaError(error.message, setting="of") from None
    # No row has the position -1, so those documents get a missing value.
    return values.reset_index(drop=True).reindex(positions).reset_index(drop=True)


def _documents_with(stages: Stages, term: str) -> np.ndarray:
    counts = stages.counts(silent)
    assert counts is not None
    if term in counts.terms:
        return sparse.csr_array(counts.cells[[counts.terms.get_loc(term)]]).toarray()[0] > 0
    order = stages.word_order(silent)
    assert order is not None
    mask = order.documents_with(term)
    if not mask.any():
        raise UnknownNameError(f"No document holds {term!r}.", setting="terms")
    return mask
