"""What `Groups` and `Trends` share: themes counted in groups, and the key terms of a group."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from lsa_port.core.progress import Progress, silent
from lsa_port.learn.documents import group_identical_counts
from lsa_port.learn.term_scores import chi_square_of, fisher_p, information_of
from lsa_port.matrix import TextMatrix
from lsa_port.study import statistics
from lsa_port.study.findings import MAX_FINDINGS, Finding, percent
from lsa_port.study.grouping import Members

MIN_KEY_DOCUMENTS = 3
"""The fewest documents of a group that a key term must be in."""

# Below this χ², no term comes near the level, and the exact test is spared.
_MIN_CHI2 = 2
_KEYNESS_COLUMNS = ["group", "term", "documents", "share", "share_elsewhere", "p"]
_SIGNS = {1: " ▲", 0: "  ", -1: " ▼"}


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
