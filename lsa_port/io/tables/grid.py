"""Rows of cells, from a text or a sheet alike, before anything is known of their meaning."""

from __future__ import annotations

import datetime
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from lsa_port.io.sources import Source
from lsa_port.io.tables import delimited, workbooks
from lsa_port.io.tables.formulas import restored
from lsa_port.progress import Progress, silent


class Row(NamedTuple):
    number: int
    """As a spreadsheet shows it, from 1."""
    cells: list[Any]

    @property
    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if not is_blank(cell)]


@dataclass(frozen=True)
class Grid:
    name: str
    source: Callable[[], Iterator[tuple[list[Any], float]]]
    separator: str | None = None
    """``None`` for a sheet, whose cells have types of their own."""
    quotes_text: bool = False
    """Whether text stands in quotation marks even where it need not, as R writes it."""
    quotes_na: bool = False

    @classmethod
    def of_text(cls, text: str, name: str) -> Grid:
        table, separator = delimited.with_separator(text)
        return cls(
            name,
            lambda: delimited.rows_of(table, separator, name),
            separator,
            quotes_text=bool(re.match(r'"[^"\n,;]*".*\n[^"\n]*"', table)),
            quotes_na='"NA"' in table,
        )

    def rows(self, after: int = 0, progress: Progress = silent) -> Iterator[Row]:
        """The rows below row number ``after`` that hold anything."""
        for number, (cells, done) in enumerate(self.source(), 1):
            if number % 256 == 1:
                progress("Reading", done)
            if number > after and not all(map(is_blank, cells)):
                yield Row(number, cells)
        progress("Reading", 1.0)

    def value(self, cell: Any) -> Any:
        """What a cell stands for; ``None`` if it is blank."""
        if isinstance(cell, str):
            return (restored(cell.strip()) if self.separator else cell.strip()) or None
        return int(cell) if isinstance(cell, float) and _is_whole(cell) else cell

    def label(self, cell: Any) -> str:
        return as_label(self.value(cell))


def text_grid(source: Source) -> Grid:
    return Grid.of_text(source.text, source.name)


def sheet_grid(source: Source) -> Grid:
    found = workbooks.read_sheet(source.path, source.options.sheet)
    return Grid(source.name, lambda: workbooks.rows_of(found))


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()


def as_text(value: Any) -> str:
    """A value as a spreadsheet shows it: ``1`` and not ``1.0``, nothing for a missing one."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if pd.api.types.is_bool(value):
        return str(value).upper()
    if isinstance(value, float) and _is_whole(value):
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def as_label(value: Any) -> str:
    """A value as a name, with accents in one spelling whichever system saved them."""
    return unicodedata.normalize("NFC", as_text(value).strip())


def _is_whole(number: float) -> bool:
    return number.is_integer() and abs(number) < 2**53
