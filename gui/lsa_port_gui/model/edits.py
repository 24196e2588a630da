"""Changes to a study's data, in a form that can be applied and written into a script."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import lsa_port as lp
from lsa_port_gui.model.code import call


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
