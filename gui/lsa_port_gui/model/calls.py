"""Calls to the library that are recorded, so that one object can both run and print itself.

A call is written as it would be in a script, starting from `STUDY` or `LP`::

    call = STUDY.concordance("noisy", top=5)
    call.run(study, progress)    # the table
    repr(call)                   # "study.concordance('noisy', top=5)"

Every value is printed with ``repr``, so a user's text stays text in an exported script.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

import lsa_port as lp


class Call:
    """A Python expression about a study. Using it records a longer one, and computes nothing.

    It is made of ``parts``, which are calls or plain values. ``write`` makes its text from their
    texts, and ``compute`` its value from the study, the progress callback and their values.
    """

    def __init__(self, write: Callable[..., str], compute: Callable[..., Any], *parts: Any) -> None:
        self._write, self._compute, self._parts = write, compute, parts

    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        """Its value for this study. Each function that takes ``progress`` is given it."""
        values = [
            part.run(study, progress) if isinstance(part, Call) else part for part in self._parts
        ]
        return self._compute(study, progress, *values)

    def variables(self) -> Iterator[Variable]:
        """Those that a script must define first, each after those that it uses."""
        for part in self._parts:
            if isinstance(part, Call):
                yield from part.variables()

    def __repr__(self) -> str:
        return self._write(*map(literal, self._parts))

    def __getattr__(self, name: str) -> Call:
        # Python and pandas probe objects for special names, which must not be recorded.
        if name.startswith("_"):
            raise AttributeError(name)
        return Call(
            lambda owner: f"{owner}.{name}",
            lambda _study, _progress, owner: getattr(owner, name),
            self,
        )

    def __getitem__(self, key: Any) -> Call:
        return Call("{}[{}]".format, lambda _study, _progress, owner, at: owner[at], self, key)

    def __call__(self, *arguments: Any, **options: Any) -> Call:
        options = self._without_defaults(options)
        count = len(arguments)

        def write(function: str, *texts: str) -> str:
            named = [f"{name}={text}" for name, text in zip(options, texts[count:], strict=True)]
            return f"{function}({', '.join([*texts[:count], *named])})"

        def compute(_study: object, progress: object, function: Any, *values: Any) -> Any:
            named = dict(zip(options, values[count:], strict=True))
            if "progress" in inspect.signature(function).parameters:
                named["progress"] = progress
            return function(*values[:count], **named)

        return Call(write, compute, self, *arguments, *options.values())

    # Without this, Python would iterate over a call for ever by asking it for items.
    __iter__ = None

    def _without_defaults(self, options: dict[str, Any]) -> dict[str, Any]:
        """A script reads better without the library's options that are at their defaults."""
        owner = self._parts[0] if self._parts else None
        if not options or (owner is not STUDY and owner is not LP):
            return options
        function = self._compute(None, None, lp.Study if owner is STUDY else lp)
        parameters = inspect.signature(function).parameters
        return {
            name: value
            for name, value in options.items()
            if name not in parameters or not _is_same(value, parameters[name].default)
        }


class Variable(Call):
    """A call or a plain value that has a name, and a line of its own, in a script.

    ``known`` is what the call gave when it was last run, so that it need not run again.
    """

    def __init__(self, name: str, value: Any, known: Any = None) -> None:
        super().__init__(f"{name} = {{}}".format, lambda _study, _progress, found: found, value)
        self._name, self._known = name, known

    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        return super().run(study, progress) if self._known is None else self._known

    def variables(self) -> Iterator[Variable]:
        yield from super().variables()
        yield self

    def assignment(self) -> str:
        """The line that defines it."""
        return super().__repr__()

    def __repr__(self) -> str:
        return self._name


STUDY = Call(lambda: "study", lambda study, _progress: study)
LP = Call(lambda: "lp", lambda _study, _progress: lp)
SPACE = Variable("space", STUDY.space)


@dataclass(frozen=True, eq=False)
class Edit:
    """A change that runs in the background: of labels, documents, cells or themes.

    ``record`` gives the call that makes the new study, from the one that stands for the old. An
    edit that leaves out documents says in ``scope`` which remain, as in "airline is United". One
    that ``only_changes_settings`` is no step of a script, which states the settings.
    """

    record: Callable[[Call], Call]
    scope: str = ""
    only_changes_settings: bool = False

    @classmethod
    def call(cls, method: str, /, *arguments: Any, scope: str = "", **options: Any) -> Edit:
        """``study.method(*arguments, **options)``. Each must be one that `literal` can write."""
        return cls(lambda study: getattr(study, method)(*arguments, **options), scope=scope)

    @classmethod
    def of_settings(cls, method: str, /, *arguments: Any) -> Edit:
        """A change of settings that takes long to work out, such as ``drop_terms``."""
        return cls(lambda study: getattr(study, method)(*arguments), only_changes_settings=True)

    def apply(self, study: lp.Study, progress: lp.Progress) -> tuple[lp.Study, tuple[Step, ...]]:
        """The new study, and the step that repeats the edit in a script, if it takes one."""
        call = self.record(STUDY)
        new = call.run(study, progress)
        if self.only_changes_settings:
            return new, ()
        keeps_data = new.corpus is not None and new.corpus is study.corpus
        return new, (Step(repr(call), study.settings, new.settings, self.scope, keeps_data),)


@dataclass(frozen=True)
class Step:
    """An edit that was made, with the settings that it found and those that it left.

    One that ``keeps_data`` left the texts and labels as they were, as the name of a theme does.
    Recovery copies store these fields by name.
    """

    code: str = "study"
    before: lp.Settings = field(default_factory=lp.Settings)
    after: lp.Settings = field(default_factory=lp.Settings)
    scope: str = ""
    keeps_data: bool = False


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
        entries = (f"{literal(key)}: {literal(each)}" for key, each in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple) and len(value) == 1:
        return f"({literal(value[0])},)"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))})"
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    if value is pd.NA or value is pd.NaT:
        return "None"
    return repr(value)


def _is_same(value: Any, default: Any) -> bool:
    """The types are compared too, since 1 equals True and an array has no one truth."""
    return type(value) is type(default) and value == default
