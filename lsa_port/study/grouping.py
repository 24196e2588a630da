"""What `Groups` and `Trends` share: themes counted in groups, with marks."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import (
    check_words,
)
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, counted, listed, warn
from lsa_port.core.progress import Progress, silent
from lsa_port.io.tables.columns import as_list, column_called
from lsa_port.learn.documents import repeat_groups
from lsa_port.learn.term_scores import chi_square_of, fisher_p, information_of
from lsa_port.matrix import TextMatrix
from lsa_port.study import statistics
from lsa_port.study.sources import table_of
from lsa_port.study.stages import Stages
from lsa_port.study.statistics import LEVEL, benjamini_hochberg
from lsa_port.table.columns import GROUPING, Column, natural_order, read_column
from lsa_port.table.details import details_of
from lsa_port.table.headings import folded
from lsa_port.table.periods import choose_period, period_name, periods_of

# GATHERED from study.groups.wording: The pieces that sentences of findings are made of.


MOST_FINDINGS = 8


def quoted(name: Any) -> str:
    return f"“{' '.join(str(name).split())}”"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.{2 if abs(value) >= 0.1 else 3}f}"


def left_out_notes(column: Column, without_theme: int, theme: str) -> list[str]:
    """Sentences on the documents that have no part in a result."""
    blank = int(column.values.isna().sum()) - sum(column.unreadable.values())
    notes = [f"Left out: {counted(blank, 'document')} with no {quoted(column.name)}."] * bool(blank)
    notes += [f"Left out: {column.fault}"] * bool(column.unreadable)
    if without_theme:
        notes.append(f"Left out: {counted(without_theme, 'document')} with no {quoted(theme)}.")
    return notes


# GATHERED from study.groups.members: Which documents are in which group, for a column of any kind
# and for the user's own Series.


_BANDS = 5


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

    def holds(self, group: int) -> np.ndarray:
        return self.matrix[[group]].toarray()[0] > 0

    def find(self, name: Any, what: str) -> int:
        """The position of a group by its name, in any letter case."""
        for spell in (str, folded):
            spellings = list(map(spell, self.names))
            if spell(name) in spellings:
                return spellings.index(spell(name))
        raise UnknownNameError(f"There is no {what} {str(name)!r}. There are {listed(self.names)}.")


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
        values = _bands(values.to_numpy())
    members = members_of(values)
    members = members.take(np.flatnonzero(members.sizes))
    if column.kind != "category" or len(members.names) <= most:
        return members, 0
    by_size = np.argsort(-members.sizes, kind="stable")
    kept, rest = members.take(np.sort(by_size[: most - 1])), by_size[most - 1 :]
    pooled = sparse.csr_array((members.matrix[rest].sum(axis=0) > 0)[None, :].astype(float))
    names = pd.Index([*kept.names, f"({len(rest):,} others)"])
    matrix = sparse.csr_array(sparse.vstack([kept.matrix, pooled]))
    return Members(names, matrix, members.is_known), len(rest)


def _bands(numbers: np.ndarray) -> pd.Categorical:
    """Ranges that hold about as many documents each. Equal numbers stay together."""
    ordered = np.sort(numbers[~np.isnan(numbers)])
    ends = [0]
    while (start := ends[-1]) < len(ordered):
        size = -(-(len(ordered) - start) // (_BANDS + 1 - len(ends)))
        ends.append(int(np.searchsorted(ordered, ordered[start + size - 1], "right")))
    ranges = [(ordered[start], ordered[end - 1]) for start, end in pairwise(ends)]
    for digits in (6, 17):
        names = [" to ".join(dict.fromkeys(f"{x:.{digits}g}" for x in each)) for each in ranges]
        if len(set(names)) == len(names) and not any("e+" in name for name in names):
            break
    codes = np.searchsorted([high for _, high in ranges], numbers)
    return pd.Categorical.from_codes(np.where(np.isnan(numbers), -1, codes), names, ordered=True)


# GATHERED from study.groups.choosing: Finds what a question names: a column of the study's table,
# themes, or terms.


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
    if not (wanted := check_words("terms", terms)):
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


# GATHERED from study.groups.telling_terms: The terms that set a group of documents apart from the
# rest.


FEWEST_DOCUMENTS = 3
METHOD = (
    f"A term sets a group apart if at least {FEWEST_DOCUMENTS} of its texts hold it, and more do "
    "than elsewhere by Fisher's exact test, at a false discovery rate of 5% (Benjamini and "
    "Hochberg). For this test repeated texts count once. Terms are ranked by mutual information."
)
_COLUMNS = ["group", "term", "documents", "share", "share_elsewhere", "p"]
# Below this χ², no term comes near the level, and the exact test is spared.
_HOPELESS = 2


def telling_terms(
    counts: TextMatrix, groups: Members, top: int, progress: Progress = silent
) -> pd.DataFrame:
    """A row for each of the ``top`` terms of each group, best first."""
    groups = groups.among(_is_first_in_its_groups(counts, groups))
    presence = counts.cells > 0
    total, doc_freq = int(groups.is_known.sum()), presence @ groups.is_known.astype(float)
    in_groups = (groups.matrix @ presence.T.astype(float)).tocsr()
    parts = []
    for at, size in enumerate(groups.sizes.tolist()):
        progress("Comparing the groups", at / len(groups.names))
        span = slice(*in_groups.indptr[at : at + 2])
        terms, inside = in_groups.indices[span], in_groups.data[span]
        everywhere = doc_freq[terms]
        is_candidate = (inside >= FEWEST_DOCUMENTS) & (inside * total > everywhere * size)
        is_candidate &= chi_square_of(inside, everywhere, size, float(total)) > _HOPELESS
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
    tests = int((doc_freq >= FEWEST_DOCUMENTS).sum()) * len(groups.names)
    found["p"] = benjamini_hochberg(found["p"].to_numpy(), tests)
    found = found[found["p"] < LEVEL]
    found = found.sort_values(["group", "bits", "term"], ascending=[True, False, True])
    found = found.groupby("group").head(top).reset_index(drop=True)
    names = {"group": groups.names[found["group"]], "term": counts.terms[found["term"]]}
    return found.assign(**names)[_COLUMNS]


def _is_first_in_its_groups(counts: TextMatrix, groups: Members) -> np.ndarray:
    """One text that is posted fifty times is one piece of evidence."""
    place = np.sqrt(np.arange(2, len(groups.names) + 2) + np.pi) @ groups.matrix
    keys = pd.DataFrame({"text": repeat_groups(counts), "groups": place, "in": groups.is_known})
    return ~keys.duplicated().to_numpy()


# GATHERED from study.groups.crossing: What `Groups` and `Trends` share: themes counted in groups,
# with marks.


_SIGNS = {1: " ▲", 0: "  ", -1: " ▼"}


@dataclass(frozen=True, repr=False, eq=False, init=False)
class Crossing:
    column: Any
    sizes: pd.Series
    counts: pd.DataFrame
    shares: pd.DataFrame
    low: pd.DataFrame
    high: pd.DataFrame
    p: pd.DataFrame
    marks: pd.DataFrame
    findings: tuple[str, ...]
    notes: tuple[str, ...]
    method: str
    _themes: Members
    _groups: Members
    _docs: pd.Index
    _tests: int

    @classmethod
    def _of(cls, **fields: Any) -> Self:
        result = cls.__new__(cls)
        vars(result).update(fields)
        return result

    def _with(self, **fields: Any) -> Self:
        return self._of(**vars(self) | fields)

    @property
    def _total(self) -> int:
        return int(self._groups.is_known.sum())

    def _documents(self, group: int | None, theme: Any) -> pd.Index:
        mask = self._groups.is_known if group is None else self._groups.holds(group)
        if theme is not None:
            mask = mask & self._themes.holds(self._themes.find(theme, "theme"))
        return self._docs[mask]

    def _cells(self, group: str) -> pd.DataFrame:
        counts, sizes = self.counts.to_numpy(), self.sizes.to_numpy()
        holders = self._themes.sizes[:, None]
        columns = {
            "documents": counts,
            "of": np.broadcast_to(sizes, counts.shape),
            "share": self.shares,
            "low": self.low,
            "high": self.high,
            "share_elsewhere": statistics.ratio(holders - counts, self._total - sizes),
            "expected": holders * sizes / self._total,
            "p": self.p,
            "mark": self.marks,
        }
        rows, groups = np.indices(counts.shape).reshape(2, -1)
        names = {"theme": self.counts.index[rows], group: self.counts.columns[groups]}
        return pd.DataFrame(names | {key: np.ravel(each) for key, each in columns.items()})

    def _strongest(self, only_more: bool = False) -> pd.DataFrame:
        """The marked cell of each theme that is furthest from chance, the furthest first."""
        cells = self._cells("group")
        is_more = cells["mark"] > 0
        # Less of a theme in one group is mostly the other side of more of it in another.
        has_more = cells["theme"].isin(cells["theme"][is_more])
        cells = cells[is_more if only_more else is_more | ((cells["mark"] < 0) & ~has_more)]
        gap = (cells["documents"] - cells["expected"]) ** 2 / cells["expected"]
        return cells.loc[gap.sort_values(ascending=False, kind="stable").index].drop_duplicates(
            "theme"
        )


def cross(column: Any, themes: Members, groups: Members, docs: pd.Index) -> dict[str, Any]:
    """The fields of a `Crossing`, but for its sentences. All in ``groups`` have a known theme."""
    themes = themes.among(groups.is_known)
    counts = (themes.matrix @ groups.matrix.T).toarray().astype(np.int64)
    rows, sizes, total = themes.sizes, groups.sizes, int(groups.is_known.sum())
    raw = statistics.cell_p(counts, rows, sizes, total)
    # Where there are two that share out the documents, the test of one is the test of the other.
    down, across = _tested_as(themes), _tested_as(groups)
    is_own = np.outer(down == np.arange(len(down)), across == np.arange(len(across)))
    raw = np.where(is_own, raw, np.nan)
    p = statistics.holm(raw)[np.ix_(down, across)]
    low, high = statistics.wilson(counts, sizes)
    tables = {
        "counts": counts,
        "shares": statistics.ratio(counts, sizes),
        "low": low,
        "high": high,
        "p": p,
        "marks": statistics.marks_of(p, counts * total - np.outer(rows, sizes)),
    }
    return {name: pd.DataFrame(x, themes.names, groups.names) for name, x in tables.items()} | {
        "column": column,
        "sizes": pd.Series(sizes, groups.names, name="documents"),
        "_themes": themes,
        "_groups": groups,
        "_docs": docs,
        "_tests": int((~np.isnan(raw)).sum()),
    }


def _tested_as(members: Members) -> np.ndarray:
    positions, used = np.arange(len(members.names)), np.flatnonzero(members.sizes)
    if len(used) == 2 and np.array_equal(members.matrix.sum(axis=0), members.is_known):
        positions[used[1]] = used[0]
    return positions


def shown_shares(result: Crossing) -> pd.DataFrame:
    """The shares as text, with their marks, and last what they are shares of."""
    texts = [
        ["" if np.isnan(x) else percent(x) + _SIGNS[mark] for x, mark in zip(*row, strict=True)]
        for row in zip(result.shares.to_numpy(), result.marks.to_numpy(), strict=True)
    ]
    sizes = [f"{size:,}{_SIGNS[0]}" for size in result.sizes]
    rows = pd.Index([*result.shares.index, "(documents)"], name=result.shares.index.name)
    return pd.DataFrame([*texts, sizes], rows, result.shares.columns)
