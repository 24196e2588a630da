"""Checks the value of a setting and gives it in one form, so that equal settings compare equal."""

from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Integral
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from lsa_port.errors import LsaError, Setting, listed

Check: TypeAlias = Callable[[Any], Any]
"""Gives the value in its one form, or raises `ValueError` with what was expected."""

_LARGEST = 10**9
_KINDS = (
    *("category", "multiple", "rating", "number", "date", "text", "id"),
    *("day_first", "month_first", "year_first"),
)


def checked(name: str, value: Any, check: Check, *also: object) -> Any:
    """``value`` as the setting ``name`` holds it. Those in ``also`` pass as they are."""
    value = value.item() if isinstance(value, np.generic) else value
    if any(type(value) is type(each) and value == each for each in also):
        return value
    try:
        return check(value)
    except ValueError as expected:
        others = "".join(f", or {each!r}" for each in also)
        raise LsaError(Setting(name), f" is {expected}{others}; not {value!r:.80}.") from None


def switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("True or False")
    return value


def count(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 < int(value) <= _LARGEST:
        raise ValueError("a whole number of at least 1")
    return int(value)


def count_or_range(value: Any) -> int | tuple[int, ...]:
    is_range = isinstance(value, list | tuple) and len(value) == 2
    return tuple(map(count, value)) if is_range else count(value)


def one_of(choices: Collection[str]) -> Check:
    def check(value: Any) -> str:
        if not isinstance(value, str) or value not in choices:
            raise ValueError(f"one of {listed(choices, len(choices))}")
        return value

    return check


def heading(value: Any) -> str | float:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError("the heading of a column, which is a text or a number")
    return value


def headings(value: Any) -> str | float | tuple[str | float, ...]:
    if not isinstance(value, list | tuple) or not value:
        return heading(value)
    return tuple(map(heading, value)) if len(value) > 1 else heading(value[0])


def words(value: Any) -> tuple[str, ...]:
    """One word stands for a list of one, and a table of terms or scores for its index."""
    if isinstance(value, pd.DataFrame) or (
        isinstance(value, pd.Series) and is_numeric_dtype(value)
    ):
        value = value.index
    entries = [value] if isinstance(value, str) else [] if value is None else value
    if isinstance(entries, Iterable) and not isinstance(entries, Mapping | bytes):
        entries = list(entries)
        if all(isinstance(entry, str) for entry in entries):
            ordered = sorted(entries) if isinstance(value, set | frozenset) else entries
            return tuple(dict.fromkeys(filter(None, map(str.strip, ordered))))
    raise ValueError("a list of words")


def word_groups(value: Any) -> Mapping[str, tuple[str, ...]]:
    groups = {} if value is None else value
    if not isinstance(groups, Mapping) or not all(isinstance(word, str) for word in groups):
        raise ValueError('a dict such as {"noisy": ["loud"]}')
    return MappingProxyType({word.strip(): words(others) for word, others in groups.items()})


def column_kinds(value: Any) -> Mapping[str, str | tuple[str, ...]]:
    kinds = {} if value is None else value
    if not isinstance(kinds, Mapping):
        raise ValueError('a dict such as {"stars": "rating"}')
    return MappingProxyType({str(column): _kind(kind) for column, kind in kinds.items()})


def _kind(value: Any) -> str | tuple[str, ...]:
    if isinstance(value, list | tuple) and len(set(map(str, value))) == len(value) > 1:
        return tuple(map(str, value))
    if not isinstance(value, str) or value not in _KINDS:
        raise ValueError(
            f"a dict that gives a column one of {listed(_KINDS, len(_KINDS))}, or the different "
            "answers of a rating in order"
        )
    return value
