"""What a method learns, and supplies to a `Classifier`."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
import pandas as pd

from lsa_port.matrix.cells import Cells, read_only
from lsa_port.progress import Progress


class Model(Protocol):
    """What a rule needs of its `Classifier` to give its reasons in words."""

    @property
    def terms(self) -> pd.Index: ...
    @property
    def classes(self) -> pd.Index: ...
    @property
    def basis(self) -> np.ndarray | None: ...
    @property
    def multi_label(self) -> bool: ...


class Case(NamedTuple):
    """One document to explain: why is it in the class at ``label``, and not in ``rival``?"""

    model: Model
    terms: np.ndarray
    features: Cells
    label: int
    rival: int | None


@dataclass(frozen=True, eq=False)
class DecisionRule:
    """What a method has learnt. By default its scores are probabilities."""

    threshold: ClassVar[float] = 0.5

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), np.ndarray):
                read_only(value)

    def scores(self, cells: Cells, progress: Progress) -> np.ndarray:
        """Documents × classes; the higher, the likelier."""
        raise NotImplementedError

    def reasons(self, case: Case) -> pd.DataFrame:
        """What the score rests on, with a column ``contribution``."""
        raise NotImplementedError

    def probabilities(self, scores: np.ndarray, multi_label: bool) -> np.ndarray:
        return scores
