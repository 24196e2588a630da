"""The kind of each column of the user's table, read once for all the views."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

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
