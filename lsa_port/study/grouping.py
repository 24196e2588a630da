"""What `Groups` and `Trends` share: documents in groups, and themes and terms counted in those.

A group comes from a column of the table, a user's Series, or a term.
"""

import math
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_words
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, format_count, list_items, warn
from lsa_port.core.progress import Progress, silent
from lsa_port.learn.documents import group_identical_counts
from lsa_port.learn.term_scores import chi_square_of, fisher_p, information_of
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.rows import RowIndex
from lsa_port.study import statistics
from lsa_port.study.findings import MAX_FINDINGS, Finding, percent, quote
from lsa_port.study.stages import Stages
from lsa_port.study.tables import table_of
from lsa_port.table.categories import category_key, natural_order
from lsa_port.table.columns import GROUPING, Column, read_series
from lsa_port.table.periods import choose_period, period_name, periods_of

MIN_KEY_DOCUMENTS = 3
"""The fewest documents of a group that a key term must be in."""

# Below this χ², no term comes near the level, and the exact test is spared.
_MIN_CHI2 = 2
_KEYNESS_COLUMNS = ["group", "term", "documents", "share", "share_elsewhere", "p"]
_SIGNS = {1: " ▲", 0: "  ", -1: " ▼"}
_RANGES = 5
_MAX_THEMES = 100
_BLANK = "(blank)"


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


@dataclass(frozen=True, eq=False)
class Crosstab:
    """Themes × groups. Only the documents whose theme and group are both known count.

    ``index`` has a label for each document of the study. ``tests`` is the number of tests that
    ``p`` is corrected for.
    """

    themes: Members
    groups: Members
    index: pd.Index
    counts: np.ndarray
    p: np.ndarray
    marks: np.ndarray
    tests: int

    @property
    def has_themes(self) -> bool:
        return not self.themes.names.empty

    @property
    def total(self) -> int:
        return int(self.groups.is_known.sum())

    @property
    def shares(self) -> np.ndarray:
        return statistics.ratio(self.counts, self.groups.sizes)

    @property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        return statistics.wilson(self.counts, self.groups.sizes)

    def label(self, cells: np.ndarray) -> pd.DataFrame:
        """An array of this shape, under the names of the themes and the groups."""
        return pd.DataFrame(cells, self.themes.names, self.groups.names, copy=True)

    def documents(self, group: int | None, theme: Hashable) -> pd.Index:
        """The documents of a group, given by position, that have a theme. ``None`` is any."""
        mask = self.groups.is_known if group is None else self.groups.mask(group)
        if theme is not None:
            mask = mask & self.themes.mask(self.themes.find(theme, "theme"))
        return self.index[mask]

    def cells(self) -> pd.DataFrame:
        """A row for each theme in each group."""
        sizes, theme_sizes = self.groups.sizes, self.themes.sizes[:, None]
        low, high = self.interval
        tables = {
            "documents": self.counts,
            "of": np.broadcast_to(sizes, self.counts.shape),
            "share": self.shares,
            "low": low,
            "high": high,
            "share_elsewhere": statistics.ratio(theme_sizes - self.counts, self.total - sizes),
            "expected": theme_sizes * sizes / self.total,
            "p": self.p,
            "mark": self.marks,
        }
        themes, groups = np.indices(self.counts.shape).reshape(2, -1)
        names = {"theme": self.themes.names[themes], "group": self.groups.names[groups]}
        return pd.DataFrame(names | {name: table.ravel() for name, table in tables.items()})

    def strongest(self, kind: Literal["share", "peak"]) -> list[Finding]:
        """Each theme's marked cell that is furthest from chance, the furthest first.

        A "peak" is always high. A "share" may be low, if its theme is high in no group: less of a
        theme in one group is mostly the other side of more of it in another.
        """
        cells = self.cells()
        is_wanted = cells["mark"] > 0
        if kind == "share":
            is_high_somewhere = cells["theme"].isin(cells["theme"][is_wanted])
            is_wanted |= (cells["mark"] < 0) & ~is_high_somewhere
        cells = cells[is_wanted]
        chi2 = (cells["documents"] - cells["expected"]) ** 2 / cells["expected"]
        cells = cells.loc[chi2.sort_values(ascending=False, kind="stable").index]
        return [
            Finding(
                kind,
                self.groups.names.name,
                subject=cell.theme,
                group=cell.group,
                direction=cell.mark,
                value=cell.share,
                reference=cell.share_elsewhere,
                interval=(cell.low, cell.high),
                size=cell.of,
                p=cell.p,
            )
            for cell in cells.drop_duplicates("theme").head(MAX_FINDINGS).itertuples()
        ]

    def format_shares(self) -> pd.DataFrame:
        """The shares as text, with their marks, and in a last row what they are shares of."""
        rows = [
            list(map(_format_share, shares, marks))
            for shares, marks in zip(self.shares, self.marks, strict=True)
        ]
        rows.append([f"{size:,}{_SIGNS[0]}" for size in self.groups.sizes])
        names = pd.Index([*self.themes.names, "(documents)"], name=self.themes.names.name)
        return pd.DataFrame(rows, names, self.groups.names)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The attributes that `Groups` and `Trends` have in common. A period is a group too."""

    crosstab: Crosstab
    records: tuple[Finding, ...]
    notes: tuple[str, ...]

    @property
    def findings(self) -> tuple[str, ...]:
        """A sentence for each of the ``records``."""
        return tuple(map(str, self.records))

    @property
    def column(self) -> Hashable:
        """The heading of the groups or the dates."""
        return self.crosstab.groups.names.name

    @property
    def sizes(self) -> pd.Series:
        """The number of documents in each group or period."""
        groups = self.crosstab.groups
        return pd.Series(groups.sizes, groups.names, name="documents")

    @property
    def counts(self) -> pd.DataFrame:
        """The documents of each group or period that are in a theme, or that hold a term."""
        return self.crosstab.label(self.crosstab.counts)

    @property
    def shares(self) -> pd.DataFrame:
        """The `counts` divided by the `sizes`. A period without documents has no share."""
        return self.crosstab.label(self.crosstab.shares)

    @property
    def low(self) -> pd.DataFrame:
        """The lower end of each share's 95% interval."""
        return self.crosstab.label(self.crosstab.interval[0])

    @property
    def high(self) -> pd.DataFrame:
        """The upper end of each share's 95% interval."""
        return self.crosstab.label(self.crosstab.interval[1])

    @property
    def p(self) -> pd.DataFrame:
        """The corrected p of each share against that in all the other documents."""
        return self.crosstab.label(self.crosstab.p)

    @property
    def marks(self) -> pd.DataFrame:
        """1 where a share is high beyond chance, -1 where it is low, and else 0."""
        return self.crosstab.label(self.crosstab.marks)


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
    values = _align_values(of, stages.rows)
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


def cross_tabulate(themes: Members, groups: Members, index: pd.Index) -> Crosstab:
    """Count and test each theme in each group. All who are in ``groups`` have a known theme."""
    themes = themes.among(groups.is_known)
    counts = (themes.matrix @ groups.matrix.T).toarray().astype(np.int64)
    total = int(groups.is_known.sum())
    row_tests, column_tests = _test_positions(themes), _test_positions(groups)
    has_own_test = np.outer(
        row_tests == np.arange(len(row_tests)), column_tests == np.arange(len(column_tests))
    )
    raw_p = statistics.cell_p(counts, themes.sizes, groups.sizes, total)
    raw_p = np.where(has_own_test, raw_p, np.nan)
    p = statistics.holm(raw_p)[np.ix_(row_tests, column_tests)]
    marks = statistics.marks_of(p, counts * total - np.outer(themes.sizes, groups.sizes))
    tests = int((~np.isnan(raw_p)).sum())
    return Crosstab(themes, groups, index, counts, p, marks, tests)


def keyness(
    counts: TextMatrix, groups: Members, top: int, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each of the ``top`` terms that set each group apart from the rest, best first."""
    groups = groups.among(_is_first_in_its_groups(counts, groups))
    presence = counts.cells > 0
    total = int(groups.is_known.sum())
    doc_freq = presence @ groups.is_known.astype(float)
    by_group = (groups.matrix @ presence.T.astype(float)).tocsr()
    parts = []
    for at, size in enumerate(groups.sizes.tolist()):
        progress("Comparing the groups", at / len(groups.names))
        span = slice(by_group.indptr[at], by_group.indptr[at + 1])
        terms, inside = by_group.indices[span], by_group.data[span]
        everywhere = doc_freq[terms]
        is_candidate = (inside >= MIN_KEY_DOCUMENTS) & (inside * total > everywhere * size)
        is_candidate &= chi_square_of(inside, everywhere, size, float(total)) > _MIN_CHI2
        terms, inside, everywhere = (each[is_candidate] for each in (terms, inside, everywhere))
        columns = {
            "group": at,
            "term": terms,
            "documents": inside.astype(int),
            "share": inside / max(size, 1),
            "share_elsewhere": (everywhere - inside) / max(total - size, 1),
            "p": fisher_p(inside, everywhere.astype(int), size, total),
            "bits": information_of(inside, everywhere, size, max(total, 1)),
        }
        parts.append(pd.DataFrame(columns))
    found = pd.concat(parts)
    tests = int((doc_freq >= MIN_KEY_DOCUMENTS).sum()) * len(groups.names)
    found["p"] = statistics.benjamini_hochberg(found["p"].to_numpy(), tests)
    found = found[found["p"] < statistics.LEVEL]
    found = found.sort_values(["group", "bits", "term"], ascending=[True, False, True])
    found = found.groupby("group").head(top).reset_index(drop=True)
    found = found.assign(group=groups.names[found["group"]], term=counts.terms[found["term"]])
    return found[_KEYNESS_COLUMNS]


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


def _align_values(of: Any, rows: RowIndex) -> pd.Series:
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
    counts = stages.require_counts(silent)
    if term in counts.terms:
        return sparse.csr_array(counts.cells[[counts.terms.get_loc(term)]]).toarray()[0] > 0
    order = stages.tokens(silent)
    assert order is not None
    mask = order.documents_with(term)
    if not mask.any():
        raise UnknownNameError(f"No document holds {term!r}.", setting="terms")
    return mask


def _test_positions(members: Members) -> np.ndarray:
    """For each group, the group whose test it takes.

    That is its own, unless two groups share out the documents. Then one test answers for both.
    """
    positions = np.arange(len(members.names))
    used = np.flatnonzero(members.sizes)
    if len(used) == 2 and np.array_equal(members.matrix.sum(axis=0), members.is_known):
        positions[used[1]] = used[0]
    return positions


def _is_first_in_its_groups(counts: TextMatrix, groups: Members) -> np.ndarray:
    """A mask that keeps one of the documents that have the same counts and the same groups.

    A text that is posted fifty times is one observation, even with another link each time.
    """
    # No two sets of these irrational numbers have the same sum, so a sum names a set of groups.
    weights = np.sqrt(np.arange(2, len(groups.names) + 2) + np.pi)
    keys = {
        "text": group_identical_counts(counts),
        "groups": weights @ groups.matrix,
        "is_known": groups.is_known,
    }
    return ~pd.DataFrame(keys).duplicated().to_numpy()


def _format_share(share: float, mark: int) -> str:
    return "" if np.isnan(share) else percent(share) + _SIGNS[mark]
