"""What an analysis is: a question that a view asks, and that is answered in the background."""

from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.calls import STUDY, Call
from lsa_port_gui.model.state import State

Kinds = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Analysis:
    """One recorded `call` to the library. The app runs it, and an exported script prints it.

    Its result holds for as long as the parts of the state that it ``needs`` do. One that
    ``is_quiet`` keeps the library's warnings out of the notices, since its view tells of them.
    """

    title: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ("space",)
    adds_columns: ClassVar[bool] = False
    is_quiet: ClassVar[bool] = False

    @property
    def slot(self) -> Hashable:
        """A request replaces the earlier one in the same slot."""
        return type(self).__name__

    def call(self, state: State) -> Call:
        """The question. In a script, a `Variable` keeps its answer under a name."""
        raise NotImplementedError

    def present(self, answer: Any, state: State, progress: lp.Progress) -> Any:
        """The result that the view gets: the call's answer, or tables that are made of it."""
        return answer

    def printouts(self, answer: Call, state: State) -> list[Call]:
        """What a script prints of the answer."""
        return [answer]

    def columns(self, result: Any) -> list[pd.Series]:
        """What the result adds to the user's own table, if it ``adds_columns``."""
        return []

    def run(self, state: State, progress: lp.Progress) -> Any:
        with lp.collected_warnings() if self.is_quiet else nullcontext():
            answer = self.call(state).run(state.study, progress)
            return self.present(answer, state, progress)


@dataclass(frozen=True)
class Columns(Analysis):
    """The kind of each column of the user's table, read once for all the views."""

    title = "Reading the columns"
    needs = ("corpus",)
    kinds: Kinds

    def call(self, state: State) -> Call:
        return STUDY.columns()

    def present(self, answer: pd.DataFrame, state: State, progress: lp.Progress) -> pd.DataFrame:
        """The views ask for a column by its heading, so they offer none whose heading repeats."""
        return answer[~answer.index.duplicated(keep=False)]


def kinds_of(state: State) -> Kinds:
    """The kinds of columns that the user has chosen."""
    return tuple(state.settings.column_kinds.items())
