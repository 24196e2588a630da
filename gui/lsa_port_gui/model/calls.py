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
    """A Python expression about a study. Using it records a longer one, and computes nothing."""

    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        """Its value for this study. Each function that takes ``progress`` is given it."""
        raise NotImplementedError

    def variables(self) -> Iterator[Variable]:
        """Those that a script must define first, each after those that it uses."""
        return iter(())

    def __getattr__(self, name: str) -> Call:
        # Python and pandas probe objects for special names, which must not be recorded.
        if name.startswith("_"):
            raise AttributeError(name)
        return _Attribute(self, name)

    def __getitem__(self, key: Any) -> Call:
        return _Item(self, key)

    def __call__(self, *arguments: Any, **options: Any) -> Call:
        return _Invocation(self, arguments, options)

    # Without this, Python would iterate over a call for ever by asking it for items.
    __iter__ = None


class Variable(Call):
    """A call or a plain value that has a name, and a line of its own, in a script.

    ``known`` is what the call gave when it was last run, so that it need not run again.
    """

    def __init__(self, name: str, value: Any, known: Any = None) -> None:
        self._name, self._value, self._known = name, value, known

    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        if self._known is not None:
            return self._known
        return _evaluate(self._value, study, progress)

    def variables(self) -> Iterator[Variable]:
        yield from _variables_in(self._value)
        yield self

    def assignment(self) -> str:
        """The line that defines it."""
        return f"{self._name} = {literal(self._value)}"

    def __repr__(self) -> str:
        return self._name


class _Study(Call):
    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        return study

    def __repr__(self) -> str:
        return "study"


class _Library(Call):
    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        return lp

    def __repr__(self) -> str:
        return "lp"


class _Attribute(Call):
    def __init__(self, owner: Call, name: str) -> None:
        self._owner, self._name = owner, name

    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        return getattr(self._owner.run(study, progress), self._name)

    def variables(self) -> Iterator[Variable]:
        return self._owner.variables()

    def __call__(self, *arguments: Any, **options: Any) -> Call:
        """A script reads better without the options that are at their defaults."""
        if self._owner is STUDY:
            options = _without_defaults(getattr(lp.Study, self._name), options)
        elif self._owner is LP:
            options = _without_defaults(getattr(lp, self._name), options)
        return _Invocation(self, arguments, options)

    def __repr__(self) -> str:
        return f"{self._owner!r}.{self._name}"


class _Item(Call):
    def __init__(self, owner: Call, key: Any) -> None:
        self._owner, self._key = owner, key

    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        return self._owner.run(study, progress)[_evaluate(self._key, study, progress)]

    def variables(self) -> Iterator[Variable]:
        return _variables_in(self._owner, self._key)

    def __repr__(self) -> str:
        return f"{self._owner!r}[{literal(self._key)}]"


class _Invocation(Call):
    def __init__(self, function: Call, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
        self._function, self._arguments, self._options = function, arguments, options

    def run(self, study: lp.Study | None, progress: lp.Progress) -> Any:
        function = self._function.run(study, progress)
        arguments = [_evaluate(each, study, progress) for each in self._arguments]
        options = {name: _evaluate(each, study, progress) for name, each in self._options.items()}
        if "progress" in inspect.signature(function).parameters:
            options["progress"] = progress
        return function(*arguments, **options)

    def variables(self) -> Iterator[Variable]:
        return _variables_in(self._function, *self._arguments, *self._options.values())

    def __repr__(self) -> str:
        parts = [literal(each) for each in self._arguments]
        parts += [f"{name}={literal(each)}" for name, each in self._options.items()]
        return f"{self._function!r}({', '.join(parts)})"


STUDY: Call = _Study()
LP: Call = _Library()
SPACE: Call = Variable("space", STUDY.space)


@dataclass(frozen=True, eq=False)
class Edit:
    """A change that runs in the background: of labels, documents, cells or themes.

    ``record`` gives the call that makes the new study, from the one that stands for the old. An
    edit that leaves out documents says in ``scope`` which remain, as in "airline is United". One
    that ``keeps_map`` gives only labels or names, so that a layout in the making need not start
    again. One that ``only_changes_settings`` is no step of a script, which states the settings.
    """

    record: Callable[[Call], Call]
    scope: str = ""
    keeps_map: bool = False
    only_changes_settings: bool = False

    @classmethod
    def call(cls, method: str, /, *arguments: Any, scope: str = "", **options: Any) -> Edit:
        """``study.method(*arguments, **options)``. Each must be one that `literal` can write."""
        return cls(
            lambda study: getattr(study, method)(*arguments, **options),
            scope=scope,
            keeps_map=method == "code",
        )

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
        step = Step(
            repr(call), study.settings, new.settings, self.scope, keeps_data, self.keeps_map
        )
        return new, (step,)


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
    keeps_map: bool = False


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


def _evaluate(value: Any, study: lp.Study | None, progress: lp.Progress) -> Any:
    return value.run(study, progress) if isinstance(value, Call) else value


def _variables_in(*values: Any) -> Iterator[Variable]:
    for value in values:
        if isinstance(value, Call):
            yield from value.variables()


def _without_defaults(function: Callable[..., Any], options: dict[str, Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    return {
        name: value
        for name, value in options.items()
        if name not in parameters or not _is_same(value, parameters[name].default)
    }


def _is_same(value: Any, default: Any) -> bool:
    """The types are compared too, since 1 equals True and an array has no one truth."""
    return type(value) is type(default) and value == default
