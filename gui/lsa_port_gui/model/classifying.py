"""Runs of a classifier: their tests, their curves, and the model for new texts."""

from collections.abc import Hashable
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.progress import Progress
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.choices import METHODS, Run
from lsa_port_gui.model.settings import SCORES, UNWEIGHTED, Weighting
from lsa_port_gui.model.state import State

BAYES = ("multinomial", "bernoulli")
TEST_SHARE = 0.25
_USUAL_SELECTION = 300
_MEASURES = {"accuracy": "accuracy", "accuracy_sd": "±", "micro_f": "micro F", "macro_f": "macro F"}


def run_name(run: Run) -> str:
    parts = [METHODS[run.method]]
    if run.selection is not None:
        parts.append(f"{run.selection.terms:,} by {SCORES[run.selection.method]}")
    parts += [f"k = {run.k}"] if run.k else []
    parts += [] if run.folds == Run.folds else [f"{run.folds} folds" if run.folds else "split"]
    return ", ".join(parts)


@dataclass(frozen=True)
class _OfRun(Analysis):
    needs = ("counts", "labels", "weighting")
    of: Run

    def _experiment(self, state: State) -> lp.Experiment:
        run, preparation = self.of, state.settings.preparation
        settings: dict[str, Any] = {"k": run.k}
        if run.selection is not None:
            settings |= {"terms": run.selection.terms, "selection": run.selection.method}
        if self._recounts(state):
            settings["counting"] = preparation.arguments()
        elif state.corpus is not None and preparation.min_glob_freq:
            settings["counting"] = {"min_glob_freq": preparation.min_glob_freq}
        if run.method in BAYES:
            return lp.Experiment("naive_bayes", {"model": run.method}, **settings)
        if state.weighting != Weighting():
            settings["weighting"] = (
                None if state.weighting == UNWEIGHTED else asdict(state.weighting)
            )
        return lp.Experiment(run.method, **settings)

    def _recounts(self, state: State) -> bool:
        """An upper bound applied to all documents has dropped terms that a fold would keep."""
        return state.corpus is not None and state.settings.preparation.max_glob_freq is not None

    def _test(self) -> dict[str, Any]:
        return {"folds": self.of.folds} if self.of.folds else {"test": TEST_SHARE}

    def _do(self, step: str, state: State, progress: Progress, **options: Any) -> Any:
        data = state.corpus if self._recounts(state) else state.counts
        return getattr(self._experiment(state), step)(
            data, state.labels, **options, progress=progress
        )

    def _call(self, step: str, state: State, **options: Any) -> str:
        data = "corpus" if self._recounts(state) else "counts"
        named = "".join(f", {name}={value!r}" for name, value in options.items())
        return f"lp.{self._experiment(state)!r}.{step}({data}, labels{named})"


@dataclass(frozen=True)
class Evaluate(_OfRun):
    title = "Testing the classifier"
    adds_columns = True

    @property
    def slot(self) -> Hashable:
        return self

    def run(self, state: State, progress: Progress) -> lp.Evaluation:
        return self._do("evaluate", state, progress, **self._test())

    def code(self, state: State) -> list[str]:
        name = f"run{state.choices.classify.runs.index(self.of) + 1}"
        return [
            f"{name} = {self._call('evaluate', state, **self._test())}",
            f"print({name}.summary())",
            f"print({name}.per_class)",
        ]

    def columns(self, result: lp.Evaluation) -> list[pd.Series]:
        return [result.labels["predicted"].rename(f"predicted ({run_name(self.of)})")]


@dataclass(frozen=True)
class Curve(_OfRun):
    title = "Drawing the curve"
    over: str

    def run(self, state: State, progress: Progress) -> pd.DataFrame:
        return self._do("curve", state, progress, over=self.over, **self._test())

    def code(self, state: State) -> list[str]:
        return [
            f"curve = {self._call('curve', state, over=self.over, **self._test())}",
            "print(curve)",
        ]


@dataclass(frozen=True)
class Train(_OfRun):
    title = "Training on all documents"

    def run(self, state: State, progress: Progress) -> lp.Classifier:
        model = self._do("fit", state, progress)
        # Builds the look-up tables here, rather than at the first key that the user presses.
        model.encoder.read("")
        return model

    def code(self, state: State) -> list[str]:
        text = state.choices.classify.text
        return [
            f"model = {self._call('fit', state)}",
            f"probabilities = model.predict_proba({text!r})",
            "print(probabilities)",
        ]


def usual_selection(state: State) -> int:
    """A number of terms to keep that leaves some out."""
    assert state.counts is not None
    return max(min(len(state.counts.terms) // 2, _USUAL_SELECTION), 1)


def readable(summaries: pd.DataFrame) -> pd.DataFrame:
    """Rows of `Evaluation.summary` under short headings."""
    return summaries.reindex(columns=list(_MEASURES)).astype(float).rename(columns=_MEASURES)


def comparison(results: dict[Run, lp.Evaluation | None]) -> pd.DataFrame:
    """The runs side by side, numbered from 1. One without a result has blanks."""
    rows = [pd.Series(dtype=float) if each is None else each.summary() for each in results.values()]
    table = readable(pd.DataFrame(rows))
    table.insert(0, "run", list(map(run_name, results)))
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="#"))
