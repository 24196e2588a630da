"""What `Groups` and `Trends` share: themes counted in groups, with marks."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from lsa_port.study.groups import statistics
from lsa_port.study.groups.members import Members
from lsa_port.study.groups.wording import percent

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
