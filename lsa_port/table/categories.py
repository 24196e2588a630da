"""The different cells of a column, and which of them are the same category.

Cells that differ only in letter case, spacing or Unicode form are one category. It goes by its
commonest spelling. Nothing here depends on the order of the rows.
"""

import datetime
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from pandas.arrays import ArrowStringArray

from lsa_port.table.cells import as_label, is_answer, is_gap
from lsa_port.table.details import Details, format_cell
from lsa_port.table.headings import fold_text
from lsa_port.table.numbers import is_number, read_numbers

_LISTS = (list, tuple, np.ndarray, set, frozenset)
_PLAIN_TYPES = {int, float, bool, datetime.date}
_SEPARATORS = ";|,"
_WHOLE_NUMBER = re.compile(r"-?\d+(?:\.0)?")


def category_key(value: Any) -> str:
    """What all the spellings of one category share.

    Parameters
    ----------
    value
        A cell or a label.

    Returns
    -------
    str
        Its text, without letter case and spacing.

    Examples
    --------
    >>> lp.category_key("GOOD ") == lp.category_key("Good"), lp.category_key(5.0)
    (True, '5')
    """
    return fold_text(as_label(value))


def natural_order(text: str) -> tuple[list[Any], str]:
    """A key that sorts names as people do: "week 2" before "Week 10".

    Parameters
    ----------
    text
        The name of a category.

    Returns
    -------
    tuple
        What to compare it by.

    Examples
    --------
    >>> sorted(["Week 10", "week 2"], key=lp.natural_order)
    ['week 2', 'Week 10']
    """
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], text


def usual_spellings(uses: Mapping[str, int], meaning: Callable[[str], Hashable]) -> dict[str, str]:
    """For each text, the one with the most ``uses`` among those of the same ``meaning``.

    Of equally common ones the shortest wins, then one in mixed case, and then the first in the
    order of Unicode: "Good" before "GOOD", and "US" before "us".
    """

    def preference(text: str) -> tuple[Any, ...]:
        return -uses[text], len(text), text.isupper() or text.islower(), text

    meanings = list(map(meaning, uses))
    usual: dict[Hashable, str] = {}
    for text, key in zip(uses, meanings, strict=True):
        usual[key] = min(usual[key], text, key=preference) if key in usual else text
    return dict(zip(uses, map(usual.__getitem__, meanings), strict=True))


@dataclass(frozen=True, eq=False)
class DistinctCells:
    """The different answers in a column, as the text that a spreadsheet shows for them."""

    codes: np.ndarray
    """For each row the position of its cell among ``texts``, or -1 if it has no answer."""
    texts: list[str]
    counts: np.ndarray
    """How many rows have each of the ``texts``."""
    originals: Mapping[str, Any] = field(default_factory=dict)
    """The values behind the texts that were no strings in the table, such as 5 behind "5"."""
    lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The items of the texts that were lists."""
    list_rows: Sequence[int] = ()
    """The rows that hold a list, even an empty one."""
    decimal: str = "."
    """The decimal mark of numbers that do not show theirs."""

    @cached_property
    def numbers(self) -> np.ndarray:
        """The number in each text, or NaN. A cell that is a number already has a decimal point."""
        is_typed = np.array([_is_number(self.originals.get(text)) for text in self.texts], bool)
        numbers = np.empty(len(self.texts))
        numbers[~is_typed] = read_numbers(list(compress(self.texts, ~is_typed)), self.decimal)
        typed = list(compress(self.texts, is_typed))
        try:
            numbers[is_typed] = np.array(typed, float)
        except ValueError:
            # A workbook's format has added something to the digits, as in "15%".
            numbers[is_typed] = read_numbers(typed)
        return np.where(np.isfinite(numbers), numbers, np.nan)

    @cached_property
    def is_gap(self) -> np.ndarray:
        """Marks texts such as "n/a" and "-", which are no answer beside numbers or dates."""
        # These texts are all answers, so only a short one can be a gap.
        return np.array([len(text) < 5 and is_gap(text) for text in self.texts], bool)

    def spread(self, values: np.ndarray, missing: Any) -> np.ndarray:
        """A value for each row, from one for each text."""
        return np.append(values, missing)[self.codes]

    def sample(self, size: int) -> "DistinctCells":
        """The texts of about ``size`` rows, taken evenly from all the rows in sorted order."""
        if len(self.texts) <= size:
            return self
        order = sorted(range(len(self.texts)), key=self.texts.__getitem__)
        rows = np.repeat(order, self.counts[order])
        chosen, codes = np.unique(rows[:: len(rows) // size], return_inverse=True)
        texts = [self.texts[at] for at in chosen]
        return DistinctCells(codes, texts, np.bincount(codes), self.originals, decimal=self.decimal)

    def find_separator(self, is_sure: bool = False) -> str | None:
        """The sign between the answers of cells such as "a; b", whose parts also stand alone.

        If it ``is_sure`` that cells hold several answers, any sign that occurs will do.
        """
        occurring = [sign for sign in _SEPARATORS if any(sign in text for text in self.texts)]
        for separator in occurring:
            if _stand_alone(self.split(separator)):
                return separator
        return occurring[0] if is_sure and occurring else None

    def split(self, separator: str | None) -> list[tuple[str, ...]]:
        """The answers in each text. Where a column has lists, no other cell is split."""
        if self.lists or separator is None:
            return [self.lists.get(text, (text,)) for text in self.texts]
        return [tuple(filter(None, map(str.strip, text.split(separator)))) for text in self.texts]

    def spellings(self, answers: Iterable[tuple[str, ...]]) -> dict[str, str]:
        """The usual spelling of each of the ``answers`` that `split` gave."""
        uses: Counter[str] = Counter()
        for parts, count in zip(answers, self.counts.tolist(), strict=True):
            for part in parts:
                uses[part] += count
        return usual_spellings(uses, fold_text)


def read_cells(column: pd.Series, details: Details, labels: Iterable[Any] = ()) -> DistinctCells:
    """Go through a column once. All that is asked of it later is asked of its different cells.

    A cell that is one of the ``labels`` in another spelling is read in that of the label.
    """
    codes, values = _factorize(column, details)
    missing = details.get("missing", ())
    originals: dict[str, Any] = {}

    def text_of(value: Any) -> str:
        text = as_label(format_cell(value, details))
        if not is_answer(text, missing):
            return ""
        if not isinstance(value, str):
            originals.setdefault(text, value)
        return text

    texts, lists, list_codes = [], {}, []
    for code, value in enumerate(values):
        if type(value) is str and value.isascii():
            # Nearly all cells are such texts, which have no format and only one Unicode form.
            text = value.strip()
            texts.append(text if is_answer(text, missing) else "")
        elif isinstance(value, _LISTS):
            items = tuple(filter(None, map(text_of, _items(value))))
            texts.append(", ".join(items))
            list_codes.append(code)
            if items:
                lists[texts[-1]] = items
        else:
            texts.append(text_of(value))
    texts = _respell(_without_traces_of_gaps(texts), labels)

    list_rows = np.flatnonzero(np.isin(codes, list_codes)).tolist()
    if not all(texts) or len(set(texts)) < len(texts):
        # Some values are no answer, or are shown as the same text.
        positions = {"": -1}
        text_codes = [positions.setdefault(text, len(positions) - 1) for text in texts]
        codes, texts = np.array([*text_codes, -1])[codes], list(positions)[1:]
    counts = np.bincount(codes[codes >= 0], minlength=len(texts))
    decimal = details.get("decimal", ".")
    return DistinctCells(codes, texts, counts, originals, lists, list_rows, decimal)


def _factorize(column: pd.Series, details: Details) -> tuple[np.ndarray, list[Any]]:
    """The different values, and for each row the position of its own, or -1."""
    # Among Python's objects, pandas takes 1 for True and ends a text at a NUL character.
    if column.dtype.kind != "O" or isinstance(column.array, pd.Categorical | ArrowStringArray):
        codes, values = pd.factorize(column)
        return codes, values.tolist()
    cells = keys = column.tolist()
    if not _are_own_keys(cells):
        keys = [cell if type(cell) is str else _key(cell, details) for cell in cells]
    positions: dict[Any, int] = {}
    codes = np.array([positions.setdefault(key, len(positions)) for key in keys], np.intp)
    if keys is cells:
        return codes, list(positions)
    return codes, list(dict(zip(keys, cells, strict=True)).values())


def _are_own_keys(cells: list[Any]) -> bool:
    """Whether equal cells are shown alike. 1 and True are not, nor is one moment in two zones."""
    types = set(map(type, cells)) - {str, type(None)}
    if types == {datetime.datetime}:
        return not any(getattr(cell, "tzinfo", None) for cell in cells)
    return len(types) <= 1 and types <= _PLAIN_TYPES


def _key(cell: Any, details: Details) -> tuple[Any, ...]:
    if isinstance(cell, _LISTS):
        return tuple(_key(item, details) for item in _items(cell))
    return type(cell), format_cell(cell, details)


def _items(cell: Any) -> Iterable[Any]:
    return sorted(cell, key=str) if isinstance(cell, set | frozenset) else cell


def _without_traces_of_gaps(texts: list[str]) -> list[str]:
    """Undo what programs write in a column of numbers that has gaps.

    R writes NA for a gap. pandas writes 1 as 1.0 beside one, so that joined exports have both.
    """
    given = [text for text in texts if text not in ("", "NA")]
    replacements = {}
    if given and "NA" in texts and all(map(is_number, given)):
        replacements["NA"] = ""
    if all(map(_WHOLE_NUMBER.fullmatch, given)):
        replacements.update((f"{text}.0", text) for text in given)
    return list(map(replacements.get, texts, texts)) if replacements else texts


def _respell(texts: list[str], labels: Iterable[Any]) -> list[str]:
    names = {label for label in set(labels) if isinstance(label, str)}
    others = set(texts) - names - {""} if names else set()
    if not others:
        return texts
    spellings = {fold_text(name): name for name in names}
    if len(spellings) < len(names):
        # These labels were not chosen by this rule, so they have no one spelling.
        return texts
    return [spellings.get(fold_text(text), text) if text in others else text for text in texts]


def _is_number(value: Any) -> bool:
    return type(value) is float or (isinstance(value, Number) and not isinstance(value, bool))


def _stand_alone(parted: list[tuple[str, ...]]) -> bool:
    """Whether two in three of the answers that share a cell are also found in one of their own."""
    shared = {fold_text(part) for parts in parted if len(parts) > 1 for part in parts}
    alone = shared.intersection(fold_text(parts[0]) for parts in parted if len(parts) == 1)
    return len(alone) >= 2 and 3 * len(alone) >= 2 * len(shared)
