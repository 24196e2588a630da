"""The user's table as the Documents view shows it: its columns, and the rows that match or sort.

What a cell means, and so where it sorts and which others are like it, is for the library to say.
"""

from __future__ import annotations

import datetime
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State, is_heading

Kind = Literal["text", "own", "code", "result"]
_SORTED_START = 60
_ROWS_BETWEEN_REPORTS = 2000


@dataclass(frozen=True, eq=False)
class Column:
    """``read`` asks the library what the ``cells`` mean, which can be slow.

    ``shown`` stands in for the cells where a number has a format, such as 007 or 5%.
    """

    heading: Hashable
    kind: Kind
    cells: pd.Series
    read: Callable[[], lp.Column]
    shown: list[str] | None = None

    @classmethod
    def of(cls, cells: pd.Series, kind: Kind) -> Column:
        """A column that is no part of the user's table."""
        return cls(cells.name, kind, cells, lambda: lp.Table(cells.to_frame()).column_at(0))

    @cached_property
    def is_number(self) -> bool:
        return self.cells.dtype.kind in "iuf"

    @cached_property
    def ranks(self) -> np.ndarray:
        """A number to sort each row by, or NaN for a blank."""
        if self.kind == "text":
            return _rank_texts(self.cells)
        cells = self.cells.infer_objects()
        if cells.dtype.kind in "iufmM":
            # Numbers and dates that have their type need no reading. The mask is for pandas 2,
            # which gives a rank to the blanks among whole numbers.
            return cells.rank().where(cells.notna()).to_numpy(float, na_value=np.nan)
        return self.read().ranks

    def text(self, row: int) -> str:
        if self.shown is not None:
            return self.shown[row]
        cell = self.cells.array[row]
        if self.kind == "result" and isinstance(cell, float) and not np.isnan(cell):
            return f"{cell:z.2f}"
        if self.kind == "result" and isinstance(cell, tuple):
            # The name of a theme has commas of its own.
            return "; ".join(map(as_typed, cell))
        return as_typed(cell)

    def holds(self, word: str, progress: lp.Progress) -> np.ndarray:
        """A mask of the rows in whose cell a word in lower case is found."""
        if self.kind != "text":
            places, texts = self._distinct
            return np.array([word in text for text in texts], bool)[places]
        # Texts may lie on disk, so no copy of them is kept.
        found = np.zeros(len(self.cells), bool)
        for row, cell in enumerate(self.cells.array):
            if row % _ROWS_BETWEEN_REPORTS == 0:
                progress(FindRows.title, row / len(found))
            found[row] = word in as_typed(cell).casefold()
        return found

    def alike(self, row: int) -> np.ndarray:
        """A mask of the rows that have this row's label, or its number as far as it is shown."""
        if self.is_number:
            places, texts = self._distinct
            return (np.array(texts, object) == texts[places[row]])[places]
        labels = self.read().labels
        return np.array([label == labels[row] for label in labels], bool)

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[str]]:
        """Each row's place among the different cells, and their texts in lower case."""
        try:
            places, cells = pd.factorize(self.cells, use_na_sentinel=False)
        except TypeError:
            places, cells = pd.factorize(self.cells.map(as_typed))
        if self.shown is None and self.kind != "result":
            texts = map(as_typed, cells.tolist())
        else:
            texts = map(self.text, np.unique(places, return_index=True)[1].tolist())
        return places, [text.casefold() for text in texts]


@dataclass(frozen=True, eq=False)
class Sheet:
    """The texts come first, then the labels and the results, and then the other columns."""

    study: lp.Study
    columns: list[Column]
    names: Column

    @classmethod
    def of(cls, study: lp.Study, results: Iterable[pd.Series], earlier: Sheet | None) -> Sheet:
        """What the ``earlier`` sheet has worked out about the same cells is kept."""
        own = _columns_in(study.table(), study)
        if own_headings(study) is None and all(each.heading != "label" for each in own):
            # Documents that came in no table get a place to type their first label into.
            own.append(Column.of(pd.Series([None] * len(study.docs), name="label"), "code"))
        names = Column.of(pd.Series(study.docs, name="document"), "own")
        if earlier is not None and _has_same_documents(earlier.study, study):
            names = earlier.names
            if earlier.study.settings.column_kinds == study.settings.column_kinds:
                own = _reuse(own, earlier.columns)
        added = [
            Column.of(result.reindex(study.docs).reset_index(drop=True), "result")
            for result in results
        ]
        return cls(study, _arrange(own, added, study), names)

    def is_by_hand(self, column: Column, row: int) -> bool:
        """In the copy of a user's column, only the cells that differ from theirs are."""
        if column.kind != "code":
            return False
        original = self._originals.get(column.heading)
        return original is None or original.text(row) != column.text(row)

    def in_order(self, rows: np.ndarray, column: int, is_rising: bool) -> np.ndarray:
        """Blanks come last either way."""
        ranks = self.columns[column].ranks[rows]
        return rows[np.argsort(ranks if is_rising else -ranks, kind="stable")]

    def table(self, rows: np.ndarray) -> pd.DataFrame:
        """To export: the user's columns in their own order, and then the results."""
        results = [each.cells for each in self.columns if each.kind == "result"]
        table = self.study.table(*(each.set_axis(self.study.docs) for each in results), where=rows)
        # The names of the documents are no part of the user's table.
        return table.reset_index(drop=True)

    @cached_property
    def _originals(self) -> dict[Hashable, Column]:
        """For each column of codes, the user's column that it corrects."""
        by_heading = {each.heading: each for each in self.columns if each.kind != "result"}
        pairs = self.study.coded_columns.items()
        return {name: by_heading[own] for name, own in pairs if own is not None}


@dataclass(frozen=True)
class FindRows(Analysis):
    """Gives a mask of the rows in which each of the ``words`` is a part of some cell.

    It looks at the cells as the view shows them, so it is no call to the library.
    """

    title = "Finding rows"
    needs = ("corpus",)
    sheet: Sheet
    words: str

    def run(self, state: State, progress: lp.Progress) -> np.ndarray:
        columns = [self.sheet.names, *self.sheet.columns]
        mask = np.ones(len(self.sheet.study.docs), bool)
        for word in self.words.casefold().split():
            mask &= np.any([column.holds(word, progress) for column in columns], axis=0)
        return mask


def as_typed(cell: Any) -> str:
    """A cell as a user would type it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | tuple | np.ndarray):
        return ", ".join(map(as_typed, cell))
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, float | np.floating):
        return str(cell).removesuffix(".0")
    return str(cell)


def text_columns(study: lp.Study) -> list[Hashable]:
    text: Any = study.settings.text
    if text is None:
        return ["text"]
    return list(text) if isinstance(text, tuple) else [text]


def label_column(study: lp.Study) -> Any:
    """The heading of the labels in use. Those of subfolders, say, are shown under "label"."""
    if study.labels is None:
        return None
    return study.settings.label if is_heading(study.settings.label) else "label"


def own_headings(study: lp.Study) -> pd.Index | None:
    """Those of the user's table, or ``None`` if the documents came in none."""
    table = None if study.corpus is None else study.corpus.subset([0]).table
    return None if table is None else table.columns


def fields_of(study: lp.Study, name: str) -> list[tuple[str, str]]:
    """The headings and cells of one document's row, without its text and its blanks."""
    row = None if study.corpus is None else study.corpus.subset([name]).table
    fields = []
    if row is not None:
        for column in _columns_in(row, study):
            if column.kind != "text" and column.text(0).strip():
                fields.append((str(column.heading), column.text(0).strip()))
    if name in study.folded:
        fields.append(("folded in", "yes"))
    return fields


def _columns_in(frame: pd.DataFrame, study: lp.Study) -> list[Column]:
    table = lp.Table(frame, study.settings.column_kinds)
    texts, coded = text_columns(study), study.coded_columns
    # pandas would copy the notes on the whole table along with every column.
    frame.attrs = {}
    is_repeated = frame.columns.duplicated(keep=False)
    columns = []
    for at, heading in enumerate(frame.columns.tolist()):
        kind: Kind = "own"
        if heading in coded:
            kind = "code"
        elif heading in texts:
            kind = "text"
        # Formats are kept by heading, so one that repeats has none.
        has_format = not is_repeated[at] and table.has_format(heading)
        shown = table.format_cells(heading) if has_format else None
        cells = frame.iloc[:, at].reset_index(drop=True)
        columns.append(Column(heading, kind, cells, partial(table.column_at, at), shown))
    return columns


def _has_same_documents(study: lp.Study, other: lp.Study) -> bool:
    return study.counts is not None and study.counts is other.counts


def _reuse(columns: list[Column], earlier: list[Column]) -> list[Column]:
    """The user's own columns never change, so the earlier ones stand in for them."""
    if len({column.heading for column in columns}) < len(columns):
        return columns
    unchanged = [each for each in earlier if each.kind in ("own", "text")]
    known = {(each.heading, each.kind): each for each in unchanged}
    return [known.get((column.heading, column.kind), column) for column in columns]


def _arrange(own: list[Column], results: list[Column], study: lp.Study) -> list[Column]:
    """A column that was corrected follows its copy."""
    coded = study.coded_columns
    in_use = "label" if study.labels is None else label_column(study)
    leading = [*text_columns(study), in_use, coded.get(in_use)]
    order = [*leading, *(heading for pair in coded.items() for heading in pair)]

    def place(column: Column) -> int:
        return order.index(column.heading) if column.heading in order else len(order)

    own = sorted(own, key=place)
    count = sum(column.heading in leading for column in own)
    return [*own[:count], *results, *own[count:]]


def _rank_texts(texts: pd.Series) -> np.ndarray:
    """By their starts alone, since whole texts may be too many to hold in memory."""
    starts = [as_typed(text).lstrip()[:_SORTED_START].casefold() for text in texts.array]
    ranks = np.empty(len(starts))
    ranks[sorted(range(len(starts)), key=starts.__getitem__)] = np.arange(len(starts))
    return np.where([bool(start) for start in starts], ranks, np.nan)
