"""Python source for calls to the library. Every value goes through ``repr``, so text stays text."""

import inspect
from typing import Any

import lsa_port as lp


class Code(str):
    """An argument that is already Python."""

    def __repr__(self) -> str:
        return str(self)


def call(function: str, /, *arguments: Any, **options: Any) -> str:
    """``lp.function(...)`` or ``study.method(...)``, without the options at their defaults."""
    owner, _, name = function.rpartition(".")
    parameters = inspect.signature(getattr(lp.Study if owner else lp, name)).parameters
    named = [
        f"{option}={value!r}"
        for option, value in options.items()
        if option not in parameters or value != parameters[option].default
    ]
    return f"{owner or 'lp'}.{name}({', '.join([*map(repr, arguments), *named])})"
