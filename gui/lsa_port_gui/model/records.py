"""Rebuilds frozen dataclasses from JSON, checking each value against its annotation.

``Annotated[kind, allowed]`` admits only the values that are in ``allowed``.
"""

from contextlib import suppress
from dataclasses import is_dataclass
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import lsa_port as lp

_LARGEST = 10**9
Count = Annotated[int, range(1, _LARGEST)]
Position = Annotated[int, range(_LARGEST)]


def restored(kind: Any, value: Any) -> Any:
    """``value`` as a ``kind``. Fields that it lacks get their defaults."""
    options = get_args(kind)
    if get_origin(kind) in (Union, UnionType):
        for option in options:
            with suppress(lp.LsaError):
                return restored(option, value)
    elif get_origin(kind) is Annotated:
        if restored(options[0], value) in options[1]:
            return value
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        hints = get_type_hints(kind, include_extras=True)
        with suppress(KeyError, TypeError):
            return kind(**{name: restored(hints[name], each) for name, each in value.items()})
    elif get_origin(kind) is tuple and isinstance(value, list):
        kinds = options[:1] * len(value) if options[-1] is ... else options
        if len(kinds) == len(value):
            return tuple(map(restored, kinds, value))
    elif kind is float and type(value) in (int, float):
        if abs(value) <= _LARGEST:
            return value
    elif type(value) is kind:
        return value
    raise lp.LsaError(f"The saved settings are damaged, or from a newer version: {value!r:.80}.")
