"""Runs of a classifier: their tests, their curves, and the model for new texts."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import call
from lsa_port_gui.model.captions import SCORES, described, some_of
from lsa_port_gui.model.choices import METHODS, Run, settings_for_runs
from lsa_port_gui.model.state import State

BAYES = ("multinomial", "bernoulli")
TEST_SHARE = 0.25
_USUAL_SELECTION = 300
_MEASURES = {"macro_f": "macro F", "macro_f_sd": "±", "accuracy": "accuracy", "micro_f": "micro F"}
_MOST_NAMED = 25


def run_name(run: Run) -> str:
    parts = [METHODS[run.method]]
    parts += [f"α = {run.alpha}"] if run.method in BAYES and run.alpha else []
    if run.selection is not None:
        parts.append(f"{run.selection.terms:,} by {SCORES[run.selection.method]}")
    parts += [f"k = {run.k}"] if run.k else []
    parts += [] if run.folds == Run.folds else [f"{run.folds} folds" if run.folds else "split"]
    return ", ".join(parts + ["always labels"] * (not run.abstain))


def differences(run: Run, state: State) -> dict[str, Any]:
    """The run's own values of the settings in which the study now differs."""
    if run.settings is None:
        return {}
    now = settings_for_runs(state.settings).to_dict()
    return {name: own for name, own in run.settings.to_dict().items() if own != now[name]}


def difference_note(run: Run, state: State) -> str:
    changes = differences(run, state).items()
    return "; ".join(described(name, own, getattr(state.settings, name)) for name, own in changes)


def full_name(run: Run, state: State) -> str:
    return "; ".join(filter(None, [run_name(run), difference_note(run, state)]))


@dataclass(frozen=True)
class _OfRun(Analysis):
    of: Run

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("weighted", "labels") if self.of.settings is None else ("data_step", "is_fixed")

    def study(self, state: State) -> lp.Study:
        """The present documents under the run's own settings."""
        changes = differences(self.of, state)
        return state.study.replace(**changes) if changes else state.study

    def _call(self, state: State, method: str, /, **arguments: Any) -> str:
        changes = differences(self.of, state)
        study = call("study.replace", **changes) if changes else "study"
        return study + call(f"study.{method}", **arguments).removeprefix("study")

    def arguments(self, state: State, is_tested: bool = True) -> dict[str, Any]:
        """Those of `Study.evaluate`."""
        run = self.of
        found: dict[str, Any] = {"method": run.method.replace("multinomial", "naive_bayes")}
        if run.selection is not None:
            found |= {"terms": run.selection.terms, "selection": run.selection.method}
        elif state.settings.best_terms:
            found["terms"] = None
        if run.method in BAYES and run.alpha:
            found["options"] = {"alpha": run.alpha}
        if not run.abstain:
            found["abstain"] = False
        if is_tested:
            found |= {"folds": run.folds} if run.folds else {"test": TEST_SHARE}
        return found | ({"k": run.k} if run.k else {})


@dataclass(frozen=True)
class Evaluate(_OfRun):
    title = "Testing the classifier"
    adds_columns = True

    @property
    def slot(self) -> Hashable:
        return self

    def run(self, state: State, progress: lp.Progress) -> lp.Evaluation:
        return self.study(state).evaluate(**self.arguments(state), progress=progress)

    def code(self, state: State) -> list[str]:
        name = f"run{state.choices.classify.runs.index(self.of) + 1}"
        return [
            f"{name} = {self._call(state, 'evaluate', **self.arguments(state))}",
            f"print({name})",
            f"print({name}.summary())",
            f"print({name}.per_class)",
        ]

    def predictions(
        self, state: State, result: lp.Evaluation, progress: lp.Progress
    ) -> pd.DataFrame:
        """Its columns for the user's table, which predict the unlabelled rows too."""
        arguments = self.arguments(state)
        table = self.study(state).predictions(**arguments, evaluation=result, progress=progress)
        return table.add_suffix(f" ({full_name(self.of, state)})")


@dataclass(frozen=True)
class Curve(_OfRun):
    title = "Drawing the curve"
    over: str

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        return self.study(state).curve(over=self.over, **self.arguments(state), progress=progress)

    def code(self, state: State) -> list[str]:
        return [
            f"curve = {self._call(state, 'curve', over=self.over, **self.arguments(state))}",
            "print(curve)",
        ]


@dataclass(frozen=True)
class Train(_OfRun):
    title = "Training on all documents"

    def run(self, state: State, progress: lp.Progress) -> lp.Classifier:
        model = self.study(state).classifier(
            **self.arguments(state, is_tested=False), progress=progress
        )
        # Builds the look-up tables here, rather than at the first key that the user presses.
        model.encoder.read("")
        return model

    def code(self, state: State) -> list[str]:
        text = state.choices.classify.text
        return [
            f"model = {self._call(state, 'classifier', **self.arguments(state, is_tested=False))}",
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


def baseline_note(result: lp.Evaluation) -> str:
    scores = result.baseline
    return (
        f"Baseline, always “{lp.one_line(str(result.majority))}”: "
        f"macro F {scores['macro_f']:.3f}, accuracy {scores['accuracy']:.3f}"
    )


def shortfall_note(result: lp.Evaluation) -> str:
    """The classes that are never found and the texts without a label, if there are any."""
    names, notes = [lp.one_line(str(each))[:40] for each in result.never_found], []
    if names:
        notes.append(f"Never found: {some_of(names, _MOST_NAMED)}.")
    if lost := len(result.without_label):
        notes.append(f"{lost:,} got no label (no known term), counted as wrong.")
    return " ".join(notes)


def comparison(results: dict[Run, lp.Evaluation | None], state: State) -> pd.DataFrame:
    """The runs side by side, numbered from 1. One without a result has blanks."""
    rows = [pd.Series(dtype=float) if each is None else each.summary() for each in results.values()]
    table = readable(pd.DataFrame(rows))
    table.insert(0, "run", list(map(run_name, results)))
    if any(notes := [difference_note(run, state) for run in results]):
        table.insert(1, "unlike now", notes)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="#"))
