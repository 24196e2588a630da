"""Work that a view asks for, and that runs in the background."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port.progress import Progress
from lsa_port_gui.model.choices import AssociateChoice
from lsa_port_gui.model.state import State


@dataclass(frozen=True)
class Analysis:
    """A request. Its result holds for as long as the parts of the state that it ``needs`` do."""

    title: ClassVar[str]

    @property
    def needs(self) -> tuple[str, ...]:
        return ("space",)

    @property
    def slot(self) -> Hashable:
        """A request replaces the earlier one in the same slot."""
        return type(self)

    def run(self, state: State, progress: Progress) -> Any:
        raise NotImplementedError

    def code(self, state: State) -> list[str]:
        """The lines that repeat it in an exported script."""
        return []


@dataclass(frozen=True)
class WholeSpectrum(Analysis):
    title = "Computing all singular values"
    needs = ("weighted",)

    def run(self, state: State, progress: Progress) -> np.ndarray:
        return lp.whole_spectrum(state.weighted, progress=progress)


@dataclass(frozen=True)
class Associate(Analysis):
    title = "Associating"
    term: str
    choice: AssociateChoice

    def run(self, state: State, progress: Progress) -> pd.Series:
        rows = state.space if self.choice.in_space or state.weighted is None else state.weighted
        return lp.associate(rows, self.term, self.choice.measure, self.choice.threshold)


def analyses_of(state: State) -> list[Analysis]:
    """What the user has asked for in the views, in the order of the script."""
    return []
