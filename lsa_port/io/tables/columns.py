"""Says which columns of a table hold the texts, their labels and their names."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from lsa_port.errors import LsaError, UnknownNameError, listed
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import as_label
from lsa_port.io.tables.numerals import are_mostly_numbers

_SAMPLE = 200
_PROSE_WORDS = 2.5
# Chinese, Japanese and Thai leave no spaces between words.
_UNSPACED = ((0x0E00, 0x0EFF), (0x3040, 0x9FFF))


class Columns(NamedTuple):
    text: str | list[str] | None
    label: str | None
    name: str | None


def with_columns(
    table: pd.DataFrame,
    text: str | list[str] | None = None,
    label: str | None = None,
    name: str | None = None,
) -> pd.DataFrame:
    """``table``, marked with the columns that its format is known to have. Texts are joined."""
    table.attrs["columns"] = {"text": text, "label": label, "name": name}
    return table


def guess_columns(table: pd.DataFrame) -> Columns:
    """The columns that are obvious by their headings, or as the only one that holds prose."""
    if known := table.attrs.get("columns"):
        return Columns(**known)
    text = _text_column(table)
    others = [column for column in table.columns if column != text]
    labels = _headed(others, headings.LABEL)
    labels = _headed(labels, frozenset({"label", "labels"})) or labels
    names = _headed(others, headings.NAME) + _headed(others, frozenset({headings.ROW_NAME}))
    return Columns(
        text,
        labels[0] if len(labels) == 1 else None,
        next((column for column in names if _identifies(table[column])), None),
    )


def column_called(wanted: object, table: pd.DataFrame, file: str) -> str:
    """The column with this heading, in any letter case."""
    columns = list(table.columns)
    if wanted in columns:
        return str(wanted)
    found = [column for column in columns if headings.folded(column) == headings.folded(wanted)]
    if len(found) > 1:
        raise LsaError(f"In {file!r}, {wanted!r} could be any of {listed(found)}. Give it exactly.")
    if not found:
        raise UnknownNameError(
            f"{file!r} has no column {wanted!r}. Its columns are {listed(columns, 40)}."
        )
    return found[0]


def _text_column(table: pd.DataFrame) -> str | None:
    samples = {column: table[column].dropna().head(_SAMPLE).tolist() for column in table.columns}
    worded = [column for column, cells in samples.items() if not are_mostly_numbers(cells)]
    if len(named := _headed(worded, headings.TEXT)) == 1:
        return named[0]
    if len(samples) == 1:
        return next(iter(worded), None)
    words = {column: _mean_words(samples[column]) for column in worded}
    prose = [
        column
        for column in worded
        if words[column] >= _PROSE_WORDS
        and not headings.is_one_of(column, headings.LABEL | headings.NAME)
        and not _is_choice(samples[column])
    ]
    if len(prose) > 1:
        return None
    candidates = prose or _headed(worded, headings.ANSWER)
    return candidates[0] if len(candidates) == 1 else None


def _headed(columns: Iterable[str], words: frozenset[str]) -> list[str]:
    return [column for column in columns if headings.is_one_of(column, words)]


def _mean_words(cells: list[object]) -> float:
    return fmean([_words(cell) if isinstance(cell, str) else 0 for cell in cells] or [0])


def _words(text: str) -> float:
    text = text[:500]
    unspaced = sum(low <= ord(letter) <= high for letter in text for low, high in _UNSPACED)
    return unspaced / 2 + sum(any(map(str.isalpha, word)) for word in text.split())


def _is_choice(cells: list[object]) -> bool:
    """Whether a few short phrases recur, as the answers to a multiple-choice question do."""
    return 4 * len(set(map(str, cells))) <= len(cells) and _mean_words(cells) < 6


def _identifies(column: pd.Series) -> bool:
    names = set(map(as_label, column))
    return len(names) == len(column) and "" not in names
