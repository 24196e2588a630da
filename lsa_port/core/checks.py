"""Checks the arguments that users give, and refuses a bad one by its name.

A check takes the argument's name and its value. It returns the value in one plain form, so that
equal settings compare equal. The values in ``also``, such as ``None``, pass as they are.
"""

import inspect
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from numbers import Integral, Real
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from lsa_port.core.errors import LsaError, Setting, list_items

MAX_NGRAM = 10

_MAX_COUNT = 2**63 - 1
_MAX_NUMBER = 1e100
_UNITS_OF_BOUNDS = {
    "word_length": "characters",
    "doc_freq": "uses within one document",
    "glob_freq": "documents",
    "docs": "documents",
}

_Also = TypeVar("_Also")


def refusal(
    name: str, value: Any, expected: str, also: Iterable[object] = (), called: str | None = None
) -> LsaError:
    """The error for an argument that is not what was ``expected``.

    ``called`` stands in the message for a name that says too little, such as ``n``.
    """
    others = "".join(f", or {each!r}" for each in also)
    rule = f" is {expected}{others}; not {_python_value(value)!r:.80}."
    return LsaError(called or Setting(name), rule, setting=name)


def check_switch(name: str, value: Any, also: tuple[_Also, ...] = ()) -> bool | _Also:
    if _is_among(value, also):
        return value
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, value, "True or False", also)
    return bool(value)


def check_choice(
    name: str, value: Any, choices: Collection[str], also: tuple[_Also, ...] = ()
) -> str | _Also:
    if _is_among(value, also):
        return value
    if not isinstance(value, str) or value not in choices:
        raise refusal(name, value, f"one of {list_items(choices, len(choices))}", also)
    return str(value)


def check_count(
    name: str,
    value: Any,
    least: int = 1,
    *,
    also: tuple[_Also, ...] = (),
    called: str | None = None,
) -> int | _Also:
    if _is_among(value, also):
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise refusal(name, value, f"a whole number of at least {least}", also, called)
    if int(value) > _MAX_COUNT:
        raise refusal(name, value, f"a whole number of at most {_MAX_COUNT:,}", also, called)
    return int(value)


def check_number(name: str, value: Any) -> float:
    if not _is_finite_number(value):
        raise refusal(name, value, "a finite number")
    return float(value)


def check_between(name: str, value: Any, least: float, most: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
        span = f"of at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise refusal(name, value, f"a number {span}")
    return float(value)


def check_top(top: Any) -> int | None:
    """The length of a ranking, where ``None`` is all of it."""
    return check_count("top", top, also=(None,))


def check_positive(name: str, value: Any, most: float = _MAX_NUMBER, why: str = "") -> float:
    """``why`` is a sentence to add to the message."""
    is_number = _is_finite_number(value)
    if is_number and 0 < value <= most:
        return float(value)
    expected = "a number above 0"
    if most < _MAX_NUMBER or (is_number and value > most):
        expected += f" and at most {most:g}"
    raise LsaError(refusal(name, value, expected).message, f" {why}".rstrip())


def check_bounds(name: str, least: Any, most: Any) -> None:
    """Check the arguments ``min_<name>`` and ``max_<name>``, where ``None`` is no bound."""
    lower, upper = Setting(f"min_{name}"), Setting(f"max_{name}")
    for setting, bound in ((lower, least), (upper, most)):
        if bound is None:
            continue
        if isinstance(bound, bool) or not isinstance(bound, Real):
            raise LsaError(setting, f" is a number, or None for no bound; not {bound!r}.")
        if not 0 <= float(bound) < float("inf"):
            raise LsaError(setting, f" must be 0 or more, or None for no bound; not {bound}.")
        # Other libraries take an upper bound of 1.0 for "all".
        is_whole_share = setting is upper and bound == 1 and not isinstance(bound, Integral)
        if 0 < float(bound) < 1 or is_whole_share:
            advice = f" Multiply {bound} by the number of documents, and round it."
            raise LsaError(
                setting,
                f" is a whole number of {_UNITS_OF_BOUNDS[name]}, not a share such as {bound}.",
                advice if _UNITS_OF_BOUNDS[name] == "documents" else "",
            )
    if least is not None and most is not None and least > most:
        raise LsaError(lower, f" ({least}) is above ", upper, f" ({most}).")


def check_ngrams(ngrams: Any) -> int | tuple[int, int]:
    """The most words in a term, or the fewest and the most if the fewest is not 1."""
    sizes = tuple(ngrams) if isinstance(ngrams, tuple | list) else (1, ngrams)
    are_sizes = len(sizes) == 2 and all(size in range(1, MAX_NGRAM + 1) for size in sizes)
    if not are_sizes or sizes[0] > sizes[1]:
        raise LsaError(
            Setting("ngrams"),
            f" is the most words in a term, from 1 to {MAX_NGRAM}, or the fewest and the most, "
            f"such as (2, 2); not {ngrams!r}.",
        )
    fewest, most = map(int, sizes)
    return most if fewest == 1 else (fewest, most)


def check_heading(name: str, value: Any, also: tuple[_Also, ...] = ()) -> str | float | _Also:
    value = _python_value(value)
    if _is_among(value, also):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise refusal(name, value, "the heading of a column, which is a text or a number", also)
    return value


def check_words(name: str, value: Any, also: tuple[_Also, ...] = ()) -> tuple[str, ...] | _Also:
    """One word stands for a list of one, and a table of terms or scores for its index."""
    if _is_among(value, also):
        return _python_value(value)
    if value is None:
        return ()
    entries = value
    if isinstance(value, str):
        entries = [value]
    elif isinstance(value, pd.DataFrame) or (
        isinstance(value, pd.Series) and is_numeric_dtype(value)
    ):
        entries = value.index
    if isinstance(entries, Iterable) and not isinstance(entries, Mapping | bytes):
        words = list(entries)
        if all(isinstance(word, str) for word in words):
            if isinstance(value, set | frozenset):
                words.sort()
            return tuple(dict.fromkeys(filter(None, map(str.strip, words))))
    raise refusal(name, value, "a list of words", also)


def check_json_value(name: str, value: Any) -> Any:
    """``value`` in Python's own types, with tuples for lists."""
    value = _python_value(value)
    if isinstance(value, float) and not np.isfinite(value):
        raise LsaError(
            Setting(name), f" must be a finite number, not {value}. None stands for no bound."
        )
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {key: check_json_value(key, each) for key, each in value.items()}
    if name == "ngrams" and isinstance(value, list | tuple):
        return tuple(check_json_value(name, each) for each in value)
    if isinstance(value, Iterable):
        words = map(str, value)
        return tuple(sorted(words) if isinstance(value, set | frozenset) else words)
    raise LsaError(
        Setting(name), f" must be a number, a text or a list; not a {type(value).__name__}."
    )


def check_options(name: str, given: Any, function: Callable[..., Any]) -> Mapping[str, Any]:
    """``given`` as a read-only dict, if all its keys are options of ``function``."""
    known = [
        parameter.name
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is not parameter.empty and parameter.name != "progress"
    ]
    if not isinstance(given, dict):
        raise LsaError(
            Setting(name), f" is a dict with keys from {list_items(known, 20)}; not {given!r}."
        )
    unknown = [key for key in given if key not in known]
    if unknown:
        raise LsaError(
            Setting(name), f" cannot hold {list_items(unknown)}. It takes {list_items(known, 20)}."
        )
    return MappingProxyType(given)


def _python_value(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _is_among(value: Any, allowed: tuple[object, ...]) -> bool:
    # The types are compared too, since 0 == False, and since an array has no single truth value.
    value = _python_value(value)
    return any(type(value) is type(each) and value == each for each in allowed)


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def one_or_many(value: Any) -> list[Any]:
    """An argument that may be one value or a collection of them, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
