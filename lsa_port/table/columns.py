"""Tells what kind of values a column holds, and gives them in that type."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, listed
from lsa_port.table import headings
from lsa_port.table.cells import (
    Cells,
    answers_in,
    cells_of,
    is_prose,
    read_numbers,
    usual_spellings,
)
from lsa_port.table.dates import ORDERS, Dates, read_dates, serial_dates
from lsa_port.table.details import Details, as_label
from lsa_port.table.ratings import are_steps, scores_of

GROUPING = ("category", "rating", "number", "date")

_READABLE_SHARE = 0.8
_SAMPLE = 200
_FEW_VALUES = 20
_LIKELY_YEARS = (1800, 2100)
_OF_YEARS = re.compile(r"\b(?:year|yr|py|jahr|année|annee|año|ano|anno|jaar|år|vuosi|rok|год)\b")
_OF_DATES = re.compile(r"\b(?:date|datum|fecha|timestamp|created|time|дата)\b")
_OF_IDS = re.compile(r"\b(?:id|nr|uuid|phone|isbn|pmid)\b")
_OF_CODES = re.compile(r"\b(?:zip|postcode|plz|code)\b")


class AmbiguousDatesError(LsaError):
    """The dates of a column can be read in two ways, and ``column_kinds`` has to say which.

    Parameters
    ----------
    column
        Its heading.
    example
        A cell that the readings differ on.
    choices
        For each value that ``column_kinds`` may give the column, the example as it is then read.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"text": ["too loud", "too cold"], "day": ["3/4/25", "5/6/25"]})
    >>> try:
    ...     lp.Study(table).column("day")
    ... except lp.AmbiguousDatesError as question:
    ...     question.choices
    {'day_first': '3 April 2025', 'month_first': '4 March 2025'}
    """

    def __init__(self, column: Hashable, example: str, choices: dict[str, str]) -> None:
        self.column, self.example, self.choices = column, example, choices
        first, *others = (Setting("column_kinds", {str(column): order}) for order in choices)
        super().__init__(
            f"In the column {column!r}, is {example!r} {' or '.join(choices.values())}? Say ",
            first,
            *(part for other in others for part in (" or ", other)),
            ".",
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.column, self.example, self.choices)


@dataclass(frozen=True)
class Column:
    """A column as it was read, with a value for each row.

    ``scores`` has the number of each step of a rating, and ``unit`` the finest period of dates.
    ``unreadable`` has the cells that are not of the column's kind, with their numbers of rows.
    """

    name: Hashable
    kind: str
    values: pd.Series
    unreadable: dict[str, int] = field(default_factory=dict)
    remark: str = ""
    scores: dict[Any, float] = field(default_factory=dict)
    unit: str = ""
    question: AmbiguousDatesError | None = None

    @property
    def numbers(self) -> pd.Series:
        """The values of a number, or the scores of a rating."""
        return (self.values.map(self.scores) if self.scores else self.values).astype(float)

    @property
    def fault(self) -> str:
        """A sentence on the cells that could not be read, if there are any."""
        if not (count := sum(self.unreadable.values())):
            return ""
        cells = "1 cell" if count == 1 else f"{count:,} cells"
        return (
            f"{cells} of {str(self.name)!r} could not be read as a {self.kind}: "
            f"{listed([text[:40] for text in self.unreadable], 5)}."
        )


def read_column(column: pd.Series, details: Details, kind: Any = None) -> Column:
    """``kind`` is the column's entry in ``column_kinds``, or ``None`` to find it."""
    name, cells = column.name, cells_of(column, details)
    is_typed = pd.api.types.is_numeric_dtype(column)
    if isinstance(column.dtype, pd.CategoricalDtype) and kind in (None, "category", "rating"):
        order = tuple(map(as_label, column.cat.categories))
        if kind == "category" or (kind is None and not column.cat.ordered):
            return _categories(name, cells, False, order)
        kind = order if scores_of(cells.texts) is None or column.cat.ordered else kind
    if isinstance(kind, tuple):
        steps = {headings.folded(step): at for at, step in enumerate(kind, 1)}
        keys = {text: headings.folded(text) for text in cells.texts}
        return _ratings(name, cells, {t: steps[key] for t, key in keys.items() if key in steps})
    if kind in ("category", "multiple"):
        return _categories(name, cells, kind == "multiple")
    if kind in ("text", "id") or not cells.texts:
        return _texts(name, cells, kind if cells.texts else "empty")
    if kind == "number":
        return _numbers(name, cells, read_numbers(cells.texts, is_typed))
    if kind == "rating":
        return _ratings(name, cells, _given_scores(name, cells, is_typed))
    if kind is not None:
        return _dates(name, cells, _any_dates(cells, kind if kind in ORDERS else None, True))
    return _found(name, cells, is_typed)


def _found(name: Hashable, cells: Cells, is_typed: bool) -> Column:
    heading = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", str(name)).casefold()
    different, answered = len(cells.texts), int(cells.counts.sum())
    is_varied = different > max(_FEW_VALUES, answered / 2) or different == answered > 5
    if cells.lists:
        return _categories(name, cells, False)
    if _OF_IDS.search(heading):
        return _texts(name, cells, "id") if is_varied else _categories(name, cells, False)
    some = _sample(cells)
    numbers = read_numbers(some.texts, is_typed)
    are_numbers = _mostly(some, ~np.isnan(numbers))
    may_be_serial = (
        bool(_OF_DATES.search(heading)) and are_numbers and _are_serial(numbers, heading)
    )
    dates = _any_dates(some, None, may_be_serial)
    if _mostly(some, ~np.isnat(dates.values)) and (
        not are_numbers or dates.unit != "year" or _are_years(numbers, heading)
    ):
        return _dates(name, cells, _any_dates(cells, None, may_be_serial))
    if are_numbers and not _OF_CODES.search(heading) and not any(map(_is_code, some.texts)):
        numbers = read_numbers(cells.texts, is_typed)
        known = np.unique(numbers[~np.isnan(numbers)])
        if len(known) == answered > _FEW_VALUES and (np.diff(known) == 1).all():
            return _texts(name, cells, "id")
        if len(known) <= 2 and not np.isnan(numbers).any():
            return _categories(name, cells, False)
        if are_steps(known.tolist()):
            return _ratings(name, cells, scores_of(cells.texts) or _by_text(cells, numbers))
        return _numbers(name, cells, numbers)
    if different < _SAMPLE and (scores := scores_of(cells.texts)):
        return _ratings(name, cells, scores)
    if different < 25 * _SAMPLE:
        found = _categories(name, cells, None)
        if found.values.dtype == object or not is_varied:
            return found
    if not is_varied:
        return _categories(name, cells, False)
    return _texts(name, cells, "text" if is_prose(some.texts) else "id")


def _sample(cells: Cells) -> Cells:
    """The commonest cells, and others from all along the column."""
    if len(cells.texts) <= _SAMPLE:
        return cells
    rows = cells.codes[cells.codes >= 0]
    at, counts = np.unique(rows[:: len(rows) // _SAMPLE], return_counts=True)
    return Cells(at, [cells.texts[each] for each in at], counts, {})


def _is_missing(cells: Cells) -> np.ndarray:
    """Beside numbers or dates, "NA" and "-" are no answer. Among categories they may be one."""
    return np.array([len(t) < 5 and t.lower() in headings.MISSING for t in cells.texts], bool)


def _mostly(cells: Cells, is_read: np.ndarray) -> bool:
    answers = cells.counts[~_is_missing(cells)].sum()
    return bool(is_read.any() and cells.counts[is_read].sum() >= _READABLE_SHARE * answers)


def _is_code(text: str) -> bool:
    return text.isdecimal() and ((text[0] == "0" and len(text) > 2) or len(text) > 14)


def _are_years(numbers: np.ndarray, heading: str) -> bool:
    is_likely = _LIKELY_YEARS[0] <= np.nanmin(numbers) <= np.nanmax(numbers) <= _LIKELY_YEARS[1]
    return bool(is_likely or _OF_YEARS.search(heading))


def _are_serial(numbers: np.ndarray, heading: str) -> bool:
    """A "time" of 40,000 may be milliseconds, but a "date" of 40,000 is a workbook's."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    is_unix = any(5e8 * unit < low <= high < 4e9 * unit for unit in (1, 1000))
    return is_unix or (30_000 < low <= high < 60_000 and "time" not in heading.split())


def _any_dates(cells: Cells, order: str | None, may_be_serial: bool) -> Dates:
    dates = read_dates(cells.texts, order)
    if may_be_serial and np.isnat(dates.values).all():
        return serial_dates(read_numbers(cells.texts, False))
    return dates


def _by_text(cells: Cells, numbers: np.ndarray) -> dict[str, float]:
    return {t: x for t, x in zip(cells.texts, numbers.tolist(), strict=True) if not np.isnan(x)}


def _given_scores(name: Hashable, cells: Cells, is_typed: bool) -> dict[str, float]:
    scores = scores_of(cells.texts) or _by_text(cells, read_numbers(cells.texts, is_typed))
    if not scores:
        raise LsaError(
            f"The order of the answers in {name!r} is not known. List them from low to high: ",
            Setting("column_kinds", {str(name): cells.texts[:7]}),
            ".",
        )
    return scores


def _unreadable(cells: Cells, is_read: np.ndarray) -> dict[str, int]:
    at = np.flatnonzero(~is_read & ~_is_missing(cells))
    return {cells.texts[each]: int(cells.counts[each]) for each in at}


def _texts(name: Hashable, cells: Cells, kind: str) -> Column:
    values = cells.spread(np.array(cells.texts, object), None)
    return Column(name, kind, pd.Series(values, dtype=object))


def _numbers(name: Hashable, cells: Cells, numbers: np.ndarray) -> Column:
    values = pd.Series(cells.spread(numbers, np.nan))
    return Column(name, "number", values, _unreadable(cells, ~np.isnan(numbers)))


def _ratings(name: Hashable, cells: Cells, scores: dict[str, float]) -> Column:
    """Each step goes by its commonest spelling."""
    by_use = (cells.texts[at] for at in np.argsort(cells.counts, kind="stable"))
    steps = dict(sorted({scores[text]: text for text in by_use if text in scores}.items()))
    position = {score: at for at, score in enumerate(steps)}
    codes = np.array([position.get(scores.get(text, np.nan), -1) for text in cells.texts], int)
    values = pd.Categorical.from_codes(cells.spread(codes, -1), list(steps.values()), ordered=True)
    remark = " < ".join(steps.values())
    column = Column(name, "rating", pd.Series(values), _unreadable(cells, codes >= 0), remark)
    return replace(column, scores={text: float(score) for score, text in steps.items()})


def _dates(name: Hashable, cells: Cells, dates: Dates) -> Column:
    values = pd.Series(cells.spread(dates.values, np.datetime64("NaT", "s")))
    column = Column(name, "date", values, _unreadable(cells, ~np.isnat(dates.values)))
    if dates.choices:
        choices = {order: _spelt_out(dates.example, order) for order in dates.choices}
        question = AmbiguousDatesError(name, dates.example, choices)
        remark = f"Is {dates.example!r} {' or '.join(choices.values())}?"
        return replace(column, unit=dates.unit, remark=remark, question=question)
    return replace(column, unit=dates.unit, remark=(dates.order or "").replace("_", " "))


def _spelt_out(text: str, order: str) -> str:
    day = pd.Timestamp(read_dates([text], order).values[0])
    return "no date" if pd.isna(day) else f"{day.day} {day.month_name()} {day.year}"


def _categories(
    name: Hashable, cells: Cells, split: bool | None, order: tuple[str, ...] = ()
) -> Column:
    answers = answers_in(cells, split)
    usual = usual_spellings(answers, cells.counts)
    joined = [f"{each!r} counts as {other!r}" for each, other in usual.items() if each != other]
    remark = "; ".join(joined[:3]) + "; and so on" * (len(joined) > 3)
    if any(len(parts) != 1 for parts in answers):
        lists = (tuple(dict.fromkeys(map(usual.get, parts))) or None for parts in answers)
        values = pd.Series(cells.spread(np.fromiter(lists, object), None), dtype=object)
        return Column(name, "category", values, remark="several answers in a cell")
    names = [each for each in order if usual.get(each) == each]
    groups = pd.Index(list(dict.fromkeys(names)) or sorted(set(usual.values()), key=natural_order))
    codes = groups.get_indexer([usual[parts[0]] for parts in answers])
    values = pd.Series(pd.Categorical.from_codes(cells.spread(codes, -1), groups))
    return Column(name, "category", values, remark=remark)


def natural_order(text: str) -> list[Any]:
    """A key that puts "week 2" before "week 10"."""
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]
