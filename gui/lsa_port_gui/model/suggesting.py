"""What a classifier makes of the labels so far."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.captions import each_label
from lsa_port_gui.model.coding import coded_subject, label_counts
from lsa_port_gui.model.state import State


@dataclass(frozen=True, eq=False)
class Suggestions:
    """What a classifier made of the ``labels`` that there were. All tables are by document."""

    labels: tuple[Any, ...]
    evaluation: lp.Evaluation
    predictions: pd.DataFrame
    doubtful: pd.DataFrame

    @cached_property
    def counts_of_the_rest(self) -> Counter[str]:
        pairs = zip(self.labels, self.predictions["predicted"].tolist(), strict=True)
        return label_counts([predicted for label, predicted in pairs if label is None])

    def mistaken(self, labels: tuple[Any, ...]) -> pd.Index:
        """Documents whose ``labels`` a model without them disagrees with, the surest first."""
        table = self.predictions
        pairs = zip(labels or [None] * len(table), table["predicted"].tolist(), strict=True)
        differs = [
            None not in (given, guess) and set(each_label(given)) != set(each_label(guess))
            for given, guess in pairs
        ]
        return table["probability"][differs].sort_values(ascending=False, kind="stable").index


@dataclass(frozen=True)
class Suggest(Analysis):
    """One round of training. It outlasts the labels that are given while its result is reviewed."""

    title = "Training"
    needs = ("counts",)
    subject: str
    round: int

    @classmethod
    def chosen(cls, state: State) -> "Suggest | None":
        choice = state.choices.coding
        if choice.column is None or choice.column != coded_subject(state.study):
            return None
        return cls(choice.column, choice.round)

    def run(self, state: State, progress: lp.Progress) -> Suggestions:
        study, labels = state.study, state.labels or ()
        evaluation = study.evaluate(progress=progress)
        predictions = study.predictions(evaluation=evaluation, progress=progress)
        doubtful = study.label_next(None, progress=progress) if None in labels else pd.DataFrame()
        return Suggestions(labels, evaluation, _by_name(predictions), _by_name(doubtful))


def _by_name(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index("document") if "document" in table else table


@dataclass(frozen=True)
class Predict(Analysis):
    """For an export, which is to have learnt from every label up to the last.

    Its first column is the one to count with: the label where there is one, else the prediction.
    """

    title = "Predicting the labels"
    needs = ("weighted", "labels")
    adds_columns = True

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        table = _by_name(state.study.predictions(progress=progress))
        given = pd.Series(state.labels, table.index, object)
        table.insert(
            0, f"{coded_subject(state.study)} or predicted", given.combine_first(table["predicted"])
        )
        return table.rename(columns={"reason": "why not predicted"})

    def code(self, state: State) -> list[str]:
        return ["predictions = study.predictions()", "print(study.table(predictions))"]

    def columns(self, result: pd.DataFrame) -> list[pd.Series]:
        return [column for _, column in result.items()]
