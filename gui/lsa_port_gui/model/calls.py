"""Changes to a study's data, in a form that can be applied and written into a script."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

import lsa_port as lp

# GATHERED from model.code: Python source for calls to the library. Every value goes through
# ``repr``, so text stays text.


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


# GATHERED from model.edits: Changes to a study's data, in a form that can be applied and written
# into a script.


@dataclass(frozen=True, eq=False)
class Edit:
    """A change that is more than a setting: labels, documents, cells or themes.

    ``apply`` takes the study and a progress callback, on another thread, and gives the new study.
    ``code`` is a Python expression that does the same to the variable ``study``, or empty for
    a change of settings that takes long to work out. An edit that leaves out documents says in
    ``scope`` which remain, as in "airline is United". One that ``keeps_map`` gives only labels or
    names, so that a layout in the making need not start again.
    """

    apply: Callable[[lp.Study, lp.Progress], lp.Study]
    code: str
    scope: str = ""
    keeps_map: bool = False

    @classmethod
    def call(cls, method: str, /, *arguments: Any, scope: str = "", **options: Any) -> "Edit":
        """``study.method(*arguments, **options)``. Each must be one that `literal` can write."""
        reports = "progress" in inspect.signature(getattr(lp.Study, method)).parameters

        def apply(study: lp.Study, progress: lp.Progress) -> lp.Study:
            watched = {"progress": progress} if reports else {}
            return getattr(study, method)(*arguments, **options, **watched)

        return cls(apply, call(f"study.{method}", *arguments, **options), scope, method == "code")

    @classmethod
    def of_settings(cls, method: str, /, *arguments: Any) -> "Edit":
        """A change of settings that takes long to work out, such as ``drop_terms``."""
        return cls(cls.call(method, *arguments).apply, code="")


@dataclass(frozen=True)
class Step:
    """An edit that was made, with the settings that it found and those that it left.

    One that ``keeps_data`` left the texts and labels as they were, as the name of a theme does.
    """

    code: str = "study"
    before: lp.Settings = field(default_factory=lp.Settings)
    after: lp.Settings = field(default_factory=lp.Settings)
    scope: str = ""
    keeps_data: bool = False
    keeps_map: bool = False
