"""The results that stand beside the user's table."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.classifying import Evaluate
from lsa_port_gui.model.requested import requested
from lsa_port_gui.model.state import State
from lsa_port_gui.model.suggesting import Predict, Suggest
from lsa_port_gui.model.themes import FindThemes, find_themes, themes_of


@dataclass(frozen=True)
class ThemeColumn(FindThemes):
    """Only each document's theme, which is quick to give again after every new label."""

    def run(self, state: State, progress: lp.Progress) -> Any:
        return find_themes(state.study, progress).assignments

    def columns(self, result: Any) -> list[pd.Series]:
        return [result]


def theme_column(state: State) -> list[Analysis]:
    return [] if state.corpus is None else [ThemeColumn(themes_of(state).in_space)]


def results_to_show(state: State, known: dict[Analysis, Any]) -> dict[Analysis, Any]:
    """Of those that are ``known``: one classifier's predictions, the themes, and any clusters."""
    run = state.choices.classify.run
    classifiers = (Suggest.chosen(state), run and Evaluate(run))
    others = [
        each
        for each in requested(state, known)
        if each.adds_columns and not isinstance(each, Evaluate | Predict | FindThemes)
    ]
    ended = [each for each in classifiers if each and known.get(each) is not None][:1]
    wanted = [*ended, *theme_column(state), *others]
    return {each: known[each] for each in wanted if known.get(each) is not None}


def columns_of(results: dict[Analysis, Any]) -> list[pd.Series]:
    columns: list[pd.Series] = []
    for analysis, result in results.items():
        if isinstance(analysis, Suggest | Evaluate):
            table = result.predictions if isinstance(analysis, Suggest) else result.labels
            columns += [table[name] for name in ("predicted", "probability") if name in table]
        else:
            columns += analysis.columns(result)
    return columns
