"""Work that a view asks for, and that runs in the background."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.calls import Code, call
from lsa_port_gui.model.choices import AssociateChoice
from lsa_port_gui.model.state import State


@dataclass(frozen=True)
class Analysis:
    """A request. Its result holds for as long as the parts of the state that it ``needs`` do."""

    title: ClassVar[str]
    needs: ClassVar[tuple[str, ...]] = ("space",)
    adds_columns: ClassVar[bool] = False

    @property
    def slot(self) -> Hashable:
        """A request replaces the earlier one in the same slot."""
        return type(self).__name__

    def run(self, state: State, progress: lp.Progress) -> Any:
        raise NotImplementedError

    def code(self, state: State) -> list[str]:
        """The lines that repeat it in an exported script."""
        return []

    def columns(self, result: Any) -> list[pd.Series]:
        """What it adds to the user's own table, for each document."""
        return []


@dataclass(frozen=True)
class WholeSpectrum(Analysis):
    title = "Computing all singular values"
    needs = ("weighted",)

    def run(self, state: State, progress: lp.Progress) -> np.ndarray:
        fitted = state.study.fitted_matrix
        assert fitted is not None
        return lp.whole_spectrum(fitted, progress=progress)


@dataclass(frozen=True)
class Associate(Analysis):
    title = "Associating"
    term: str
    choice: AssociateChoice

    def run(self, state: State, progress: lp.Progress) -> pd.Series:
        rows = state.space if self.choice.in_space or state.weighted is None else state.weighted
        return lp.associate(rows, self.term, self.choice.measure, self.choice.threshold)

    def code(self, state: State) -> list[str]:
        rows = Code("space" if self.choice.in_space or state.weighted is None else "study.weighted")
        found = call("associate", rows, self.term, self.choice.measure, self.choice.threshold)
        return [f"associated = {found}", "print(associated)"]


# GATHERED from model.columns: The kind of each column of the user's table, read once for all the
# views.


Kinds = tuple[tuple[str, Any], ...]


def kinds_of(state: State) -> Kinds:
    """Those that the user has chosen."""
    return tuple(state.settings.column_kinds.items())


@dataclass(frozen=True)
class Columns(Analysis):
    title = "Reading the columns"
    needs = ("corpus",)
    kinds: Kinds

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        return state.study.columns()
