"""The user's table as the Documents view shows it: its columns, and the rows that match or sort."""

from __future__ import annotations

import datetime
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

Kind = Literal["text", "own", "code", "result"]
_LONGEST_SORTED = 60
_ROWS_AT_ONCE = 2000


def as_typed(cell: Any) -> str:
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
    return str(cell).removesuffix(".0") if isinstance(cell, float | np.floating) else str(cell)


@dataclass(frozen=True, eq=False)
class Column:
    """``shown`` stands in for the ``cells`` where a number has a format, such as 007 or 5%.

    The ``study`` that the column is of knows what its cells stand for.
    """

    heading: Hashable
    kind: Kind
    cells: pd.Series
    shown: tuple[Any, ...] | None = None
    study: lp.Study | None = None

    @cached_property
    def is_number(self) -> bool:
        return self.cells.dtype.kind in "iuf"

    def text(self, row: int) -> str:
        cell = self.cells.array[row] if self.shown is None else self.shown[row]
        if self.kind == "result" and isinstance(cell, float) and not np.isnan(cell):
            return f"{cell:z.2f}"
        return as_typed(cell)

    @cached_property
    def _distinct(self) -> tuple[np.ndarray, list[str]]:
        """Each row's place among the different cells, and their folded texts."""
        try:
            places, cells = pd.factorize(self.cells, use_na_sentinel=False)
        except TypeError:
            places, cells = pd.factorize(self.cells.map(as_typed))
        first = np.unique(places, return_index=True)[1].tolist()
        is_plain = self.shown is None and self.kind != "result"
        texts = map(as_typed, cells.tolist()) if is_plain else map(self.text, first)
        return places, [text.casefold() for text in texts]

    def holds(self, word: str, progress: lp.Progress) -> np.ndarray:
        if self.kind != "text":
            places, texts = self._distinct
            return np.array([word in text for text in texts], bool)[places]
        # Texts may lie on disk, so no copy of them is kept.
        found = np.zeros(len(self.cells), bool)
        for row, cell in enumerate(self.cells.array):
            if not row % _ROWS_AT_ONCE:
                progress(FindRows.title, row / len(found))
            found[row] = word in as_typed(cell).casefold()
        return found

    def alike(self, row: int) -> np.ndarray:
        places, texts = self._distinct
        return (np.array(texts, object) == texts[places[row]])[places]

    @cached_property
    def ranks(self) -> np.ndarray:
        """Numbers by size and then the rest by their spelling; NaN for a blank."""
        cells = self.cells
        if self.study is not None and self.kind != "text" and infer_dtype(cells) == "string":
            # Dates such as 31.01.2024, and ratings in words, have an order of their own.
            with suppress(lp.LsaError), lp.collected_warnings():
                cells = self.study.column(self.heading)
        if isinstance(cells.dtype, pd.CategoricalDtype) and cells.dtype.ordered:
            return cells.cat.codes.replace(-1, np.nan).to_numpy(float)
        if cells.dtype.kind in "iufmM":
            # pandas 2 gives a rank to the blanks among whole numbers.
            return cells.rank().where(cells.notna()).to_numpy(float, na_value=np.nan)
        if self.kind == "text":
            places = np.arange(len(cells))
            starts = [as_typed(cell).lstrip()[:_LONGEST_SORTED].casefold() for cell in cells.array]
        else:
            places, texts = self._distinct
            starts = [text.strip()[:_LONGEST_SORTED] for text in texts]
        order = np.array(sorted(range(len(starts)), key=starts.__getitem__), int)
        if self.kind != "text":
            numbers = pd.to_numeric(pd.Series(starts, dtype=object), errors="coerce").to_numpy(
                float
            )
            order = order[np.argsort(numbers[order], kind="stable")]
        ranks = np.empty(len(starts))
        ranks[order] = np.arange(len(starts))
        return np.where([bool(start) for start in starts], ranks, np.nan)[places]


@dataclass(frozen=True, eq=False)
class Sheet:
    """The texts come first, then the labels and the results, and then the other columns."""

    study: lp.Study
    columns: list[Column]
    names: Column

    @classmethod
    def of(cls, study: lp.Study, results: Iterable[pd.Series], earlier: Sheet | None) -> Sheet:
        """What the ``earlier`` sheet has worked out about the same cells is kept."""
        docs, table = study.docs, study.table()
        names, known = Column("document", "own", pd.Series(docs)), {}
        if (
            earlier is not None
            and study.counts is not None
            and earlier.study.counts is study.counts
        ):
            names = earlier.names
            known = {each.heading: each for each in earlier.columns if each.kind in ("own", "text")}
        texts, coded, own = text_columns(study), study.coded_columns, []
        for at, heading in enumerate(table.columns):
            kind: Kind = "code" if heading in coded else "text" if heading in texts else "own"
            is_known = heading in known and table.columns.is_unique and known[heading].kind == kind
            own.append(known[heading] if is_known else _column(table.iloc[:, [at]], kind, study))
        # A column that was corrected follows its copy.
        in_use = label_column(study)
        leading = [each for each in (*texts, in_use, coded.get(in_use)) if each is not None]
        first = [*leading, *(each for pair in coded.items() for each in pair if each is not None)]
        own.sort(
            key=lambda each: first.index(each.heading) if each.heading in first else len(first)
        )
        lead = sum(each.heading in leading for each in own)
        added = [Column(r.name, "result", r.reindex(docs).reset_index(drop=True)) for r in results]
        return cls(study, [*own[:lead], *added, *own[lead:]], names)

    @cached_property
    def _originals(self) -> dict[Hashable, Column]:
        by_heading = {each.heading: each for each in self.columns if each.kind != "result"}
        pairs = self.study.coded_columns.items()
        return {name: by_heading[own] for name, own in pairs if own is not None}

    def is_by_hand(self, column: Column, row: int) -> bool:
        """In the copy of a user's column, only the cells that differ from theirs are."""
        original = self._originals.get(column.heading)
        return column.kind == "code" and (
            original is None or original.text(row) != column.text(row)
        )

    def alike(self, heading: Hashable, name: str) -> np.ndarray:
        """A mask of the rows that have the same in a column as one document has."""
        column = next(each for each in self.columns if each.heading == heading)
        return column.alike(self.study.docs.get_loc(name))

    def in_order(self, rows: np.ndarray, column: int, is_rising: bool) -> np.ndarray:
        """Blanks come last either way."""
        ranks = self.columns[column].ranks[rows]
        return rows[np.argsort(ranks if is_rising else -ranks, kind="stable")]

    def table(self, rows: np.ndarray) -> pd.DataFrame:
        """To export: the user's columns in their own order, and then the results."""
        results = [each.cells for each in self.columns if each.kind == "result"]
        return self.study.table(*(each.set_axis(self.study.docs) for each in results), where=rows)


@dataclass(frozen=True)
class FindRows(Analysis):
    """Gives a mask of the rows in which each of the ``words`` is a part of some cell."""

    title = "Finding rows"
    needs = ("corpus",)
    sheet: Sheet
    words: str

    def run(self, state: State, progress: lp.Progress) -> np.ndarray:
        mask, columns = np.ones(len(self.sheet.study.docs), bool), self.sheet.columns
        for word in self.words.casefold().split():
            mask &= np.any([each.holds(word, progress) for each in (self.sheet.names, *columns)], 0)
        return mask


def _column(alone: pd.DataFrame, kind: Kind, study: lp.Study | None = None) -> Column:
    heading, cells = alone.columns[0], alone.iloc[:, 0]
    has_format = "formats" in alone.attrs.get("details", {}).get(heading, {})
    cells.attrs = {}
    if not has_format:
        return Column(heading, kind, cells, study=study)
    with lp.collected_warnings():
        shown = lp.column_labels(lp.Corpus([""] * len(alone), table=alone), heading)
    return Column(heading, kind, cells, shown)


def text_columns(study: lp.Study) -> list[Hashable]:
    text: Any = study.settings.text
    return ["text"] if text is None else list(text) if isinstance(text, tuple) else [text]


def label_column(study: lp.Study) -> Any:
    """The heading of the labels in use. Those of subfolders, say, are shown under "label"."""
    return None if study.labels is None else study.settings.label or "label"


def fields_of(study: lp.Study, name: str) -> list[tuple[str, str]]:
    """The headings and cells of one document's row, without its text and its blanks."""
    row = None if study.corpus is None else study.corpus.subset([name]).table
    fields, texts = [], text_columns(study)
    for at, heading in enumerate([] if row is None else row.columns):
        assert row is not None
        if heading not in texts and (text := _column(row.iloc[:, [at]], "own").text(0).strip()):
            fields.append((str(heading), text))
    return fields + [("folded in", "yes")] * (name in study.folded)
