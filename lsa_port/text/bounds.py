"""Checks the arguments that are numbers: counts, and bounds on lengths and on runs of words."""

import math
from numbers import Integral, Real
from typing import Any

from lsa_port.errors import LsaError, Setting

MAX_NGRAM = 10

_UNITS = {
    "word_length": "characters",
    "doc_freq": "uses within one document",
    "glob_freq": "documents",
    "docs": "documents",
}


class DefaultLength(int):
    """A least word length that nobody asked for. It is for fragments, not for given tokens."""


SHORTEST_WORD = DefaultLength(2)


def checked_bounds(name: str, least: Any, most: Any) -> None:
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
                f" is a whole number of {_UNITS[name]}, not a share such as {bound}.",
                advice if _UNITS[name] == "documents" else "",
            )
    if least is not None and most is not None and least > most:
        raise LsaError(lower, f" ({least}) is above ", upper, f" ({most}).")


def checked_ngrams(ngrams: Any) -> int | tuple[int, int]:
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


def checked_count(setting: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise LsaError(Setting(setting), f" is a whole number of at least {least}, not {value!r}.")
    return int(value)


def checked_number(setting: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise LsaError(Setting(setting), f" is a finite number, not {value!r}.")
    return float(value)
