"""Frozen dataclasses as JSON, and back, checking each value against its annotation.

``Annotated[kind, allowed]`` admits only the values that are in ``allowed``.
"""

from contextlib import suppress
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import lsa_port as lp

_LARGEST = 10**9
Count = Annotated[int, range(1, _LARGEST)]
Position = Annotated[int, range(_LARGEST)]


def as_json(value: Any) -> Any:
    if isinstance(value, lp.Settings):
        return value.to_dict()
    if is_dataclass(value):
        return {each.name: as_json(getattr(value, each.name)) for each in fields(value)}
    return list(map(as_json, value)) if isinstance(value, tuple) else value


def restored_fields(kind: Any, stored: Any, path: str = "") -> tuple[Any, list[str]]:
    """A dataclass, and the names of the fields that could not be used and so have their default."""
    if not isinstance(stored, dict):
        return kind(), [path.rstrip(".") or "all"]
    hints, usable, lost = get_type_hints(kind, include_extras=True), {}, []
    for name, value in stored.items():
        try:
            if is_dataclass(hints[name]) and hints[name] is not lp.Settings:
                usable[name], inner = restored_fields(hints[name], value, f"{path}{name}.")
                lost += inner
            else:
                usable[name] = _restored(hints[name], value)
        except (KeyError, ValueError):
            lost.append(path + name)
    return kind(**usable), lost


def _restored(kind: Any, value: Any) -> Any:
    options = get_args(kind)
    if get_origin(kind) in (Union, UnionType):
        for option in options:
            with suppress(ValueError):
                return _restored(option, value)
    elif get_origin(kind) is Annotated:
        if _restored(options[0], value) in options[1]:
            return value
    elif kind is lp.Settings and isinstance(value, dict):
        return lp.Settings().replace(**value)
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        record, lost = restored_fields(kind, value)
        if not lost:
            return record
    elif get_origin(kind) is tuple and isinstance(value, list):
        kinds = options[:1] * len(value) if options[-1] is ... else options
        if len(kinds) == len(value):
            return tuple(map(_restored, kinds, value))
    elif kind is float and type(value) in (int, float):
        if abs(value) <= _LARGEST:
            return value
    elif type(value) is kind:
        return value
    raise ValueError(value)
