"""Python source for calls to the library. Every value goes through ``repr``, so text stays text."""

import inspect
from typing import Any

import lsa_port as lp


class Code(str):
    """An argument that is already Python."""

    def __repr__(self) -> str:
        return str(self)


def call(function: str, /, *arguments: Any, **options: Any) -> str:
    """``lp.function(...)``, without the options that are at their defaults."""
    parameters = inspect.signature(getattr(lp, function)).parameters
    named = [
        f"{name}={value!r}"
        for name, value in options.items()
        if name not in parameters or value != parameters[name].default
    ]
    return f"lp.{function}({', '.join([*map(repr, arguments), *named])})"
