"""Checks an experiment's settings, and brings them into types that JSON can hold."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from lsa_port.errors import LsaError, Setting, listed


def plain_value(value: Any, name: str) -> Any:
    """``value`` in Python's own types, with tuples for lists."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not np.isfinite(value):
        raise LsaError(
            Setting(name), f" must be a finite number, not {value}. None stands for no bound."
        )
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {key: plain_value(each, key) for key, each in value.items()}
    if name == "ngrams" and isinstance(value, list | tuple):
        return tuple(plain_value(each, name) for each in value)
    if isinstance(value, Iterable):
        words = map(str, value)
        return tuple(sorted(words) if isinstance(value, set | frozenset) else words)
    raise LsaError(
        Setting(name), f" must be a number, a text or a list; not a {type(value).__name__}."
    )


def checked_arguments(given: Any, name: str, function: Callable[..., Any]) -> Mapping[str, Any]:
    """``given`` as a read-only dict, if all its keys are options of ``function``."""
    known = [
        parameter.name
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is not parameter.empty and parameter.name != "progress"
    ]
    if not isinstance(given, dict):
        raise LsaError(
            Setting(name), f" is a dict with keys from {listed(known, 20)}; not {given!r}."
        )
    if unknown := [key for key in given if key not in known]:
        raise LsaError(
            Setting(name), f" cannot hold {listed(unknown)}. It takes {listed(known, 20)}."
        )
    return MappingProxyType(given)
