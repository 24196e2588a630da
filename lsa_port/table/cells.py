"""The different cells of a column, as text. Whatever reads a column reads each of them once."""

import re
from collections import Counter
from collections.abc import Hashable
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.table.details import Details, as_label, shown
from lsa_port.table.headings import folded
from lsa_port.table.numbers import decimal_shown_by, number_in

# GATHERED from io.tables.columns: Says which columns of a table hold the texts, their labels and
# their names.

PROSE_WORDS = 2.5
# Chinese, Japanese and Thai leave no spaces between words.
UNSPACED = ((0x0E00, 0x0EFF), (0x3040, 0x9FFF))


def is_prose(cells: list[Any]) -> bool:
    """Whether cells hold several words each, and are not the few phrases of a multiple choice."""
    words = fmean([count_words(cell) if isinstance(cell, str) else 0 for cell in cells] or [0])
    return words >= (6 if 4 * len(set(map(str, cells))) <= len(cells) else PROSE_WORDS)


def count_words(text: str) -> float:
    text = text[:500]
    unspaced = sum(low <= ord(letter) <= high for letter in text for low, high in UNSPACED)
    return unspaced / 2 + sum(any(map(str.isalpha, word)) for word in text.split())


# GATHERED from study.groups.cells: The different cells of a column, as text. Whatever reads a
# column reads each of them once.


_EXCEL_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])")
_UNIT = re.compile(r"^[$€£¥₹]\s?|\s?(?:[%$€£¥₹]|kr\.?|EUR|USD|GBP|CHF)$")
_SAMPLE = 2000
_SEPARATORS = ";|,"


class Cells(NamedTuple):
    """For each row the position of its cell among ``texts``, or -1 if it has none.

    ``lists`` has the parts of those cells that are lists, by their position.
    """

    codes: np.ndarray
    texts: list[str]
    counts: np.ndarray
    lists: dict[int, tuple[str, ...]]

    def spread(self, values: np.ndarray, missing: Any) -> np.ndarray:
        """A value for each row, from one for each different cell."""
        return np.append(values, missing)[self.codes]


def cells_of(column: pd.Series, details: Details) -> Cells:
    codes, values = _factorized(column)
    no_answer = {"", *details.get("missing", ())}
    if isinstance(values, pd.DatetimeIndex):
        texts = values.tz_localize(None).astype(str).tolist()
    elif details.get("formats"):
        texts = [as_label(shown(value, details)) for value in values.tolist()]
    else:
        texts = list(map(as_label, values.tolist()))
    answers = [
        None if text in no_answer or (text[0] == "#" and _EXCEL_ERROR.fullmatch(text)) else text
        for text in texts
    ]
    merged, different = pd.factorize(np.array(answers, object))
    lists = {
        int(merged[at]): tuple(filter(None, map(as_label, value)))
        for at, value in enumerate(values.tolist() if values.dtype == object else ())
        if isinstance(value, tuple) and merged[at] >= 0
    }
    codes = np.append(merged, -1)[codes]
    counts = np.bincount(codes[codes >= 0], minlength=len(different))
    return Cells(codes, different.tolist(), counts, lists)


def _factorized(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    try:
        return pd.factorize(column)
    except TypeError:
        return pd.factorize(column.map(_hashable))


def _hashable(cell: Any) -> Hashable:
    if isinstance(cell, list | tuple | np.ndarray | set):
        return tuple(map(as_label, sorted(cell, key=str) if isinstance(cell, set) else cell))
    return cell if isinstance(cell, Hashable) else as_label(cell)


def read_numbers(texts: list[str], is_typed: bool) -> np.ndarray:
    """NaN for what is no number. Unless the cells were numbers, they vote on the decimal mark."""
    if is_typed:
        try:
            numbers = np.array(texts, float)
            return np.where(np.isfinite(numbers), numbers, np.nan)
        except ValueError:
            pass
    bare = [text if text.isdecimal() else _UNIT.sub("", text) for text in texts]
    marks = Counter(
        map(decimal_shown_by, [text for text in bare if not text.isdecimal()][:_SAMPLE])
    )
    # With no vote, 1.200 beside 950 is the larger of the two.
    has_hundreds = any(len(text) == 3 and text.isdecimal() for text in bare)
    is_grouped = not marks["."] and has_hundreds and not any("," in text for text in bare)
    usual, other = (",", ".") if marks[","] > marks["."] or is_grouped else (".", ",")
    found = ((number_in(text, usual), text) for text in bare)
    return np.array([number_in(text, other) if x is None else x for x, text in found], float)


def answers_in(cells: Cells, split: bool | None) -> list[tuple[str, ...]]:
    """The answers in each cell. ``split=None`` parts "a; b" only if the parts also stand alone."""
    whole = [cells.lists.get(at, (text,)) for at, text in enumerate(cells.texts)]
    if cells.lists or split is False:
        return whole
    for separator in _SEPARATORS:
        if any(separator in text for text in cells.texts):
            parted = [tuple(filter(None, map(str.strip, t.split(separator)))) for t in cells.texts]
            joined = {part for parts in parted if len(parts) > 1 for part in parts}
            alone = joined.intersection(cells.texts)
            if split or (len(alone) >= 2 and 3 * len(alone) >= 2 * len(joined)):
                return parted
    return whole


def usual_spellings(answers: list[tuple[str, ...]], counts: np.ndarray) -> dict[str, str]:
    """For each answer, the commonest of those that differ from it only in case and spacing."""
    uses: Counter[str] = Counter()
    for parts, count in zip(answers, counts.tolist(), strict=True):
        for part in parts:
            uses[part] += count
    usual: dict[str, str] = {}
    return {answer: usual.setdefault(folded(answer), answer) for answer, _ in uses.most_common()}
