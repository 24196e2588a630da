"""Python source for calls to the library. Every value goes through ``repr``, so text stays text."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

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
        f"{option}={literal(value)}"
        for option, value in options.items()
        if option not in parameters or literal(value) != literal(parameters[option].default)
    ]
    return f"{owner or 'lp'}.{name}({', '.join([*map(literal, arguments), *named])})"


def literal(value: Any) -> str:
    """As ``repr``, but with no need for names beyond ``lp``, ``pd`` and ``datetime``."""
    if isinstance(value, lp.Filter | lp.Settings):
        return f"lp.{value!r}"
    if isinstance(value, pd.Series):
        return f"pd.Series({literal(value.to_dict())}, dtype=object)"
    if isinstance(value, pd.Timestamp):
        return f"pd.Timestamp({str(value)!r})"
    if isinstance(value, np.generic | np.ndarray | pd.Index):
        return literal(value.tolist())
    if isinstance(value, dict):
        return f"{{{', '.join(f'{literal(key)}: {literal(each)}' for key, each in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    return "None" if value is pd.NA or value is pd.NaT else repr(value)
