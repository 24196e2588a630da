"""Runs of a classifier: their tests, their curves, and the model for new texts."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import STUDY, Call, Variable
from lsa_port_gui.model.captions import SCORES, describe_difference, diff_settings, list_some
from lsa_port_gui.model.choices import METHODS, Run, settings_for_runs
from lsa_port_gui.model.state import State

BAYES = ("multinomial", "bernoulli")
WITH_CALCULATION = (*BAYES, "rocchio")
TEST_SHARE = 0.25
_USUAL_SELECTION = 300
_MEASURES = {"macro_f": "macro F", "macro_f_sd": "±", "accuracy": "accuracy", "micro_f": "micro F"}
_MOST_NAMED = 25
_USUAL_FOLDS = 5
_FEW_CLASSES = 3
_LONGEST_NAME = 40


@dataclass(frozen=True)
class _RunAnalysis(Analysis):
    """An analysis ``of`` one run."""

    of: Run

    @property
    def needs(self) -> tuple[str, ...]:  # type: ignore[override]
        if self.of.settings is None:
            return ("weighted", "labels", "unit")
        return ("data_step", "is_fixed")


@dataclass(frozen=True)
class Evaluate(_RunAnalysis):
    title = "Testing the classifier"
    adds_columns = True

    @property
    def slot(self) -> Hashable:
        return self

    def call(self, state: State) -> Call:
        runs = state.choices.classify.runs
        name = f"run{runs.index(self.of) + 1}" if self.of in runs else "run"
        options = evaluation_options(self.of, state)
        return Variable(name, _study_for(self.of, state).evaluate(**options))

    def printouts(self, answer: Call, state: State) -> list[Call]:
        return [answer, answer.summary(), answer.per_class]

    def columns(self, result: lp.Evaluation) -> list[pd.Series]:
        return prediction_columns(result.labels)

    def predict_all(
        self, state: State, result: lp.Evaluation, progress: lp.Progress
    ) -> pd.DataFrame:
        """Its columns for an exported table, which predict the unlabelled rows too."""
        options = evaluation_options(self.of, state)
        call = _study_for(self.of, state).predictions(**options, evaluation=result)
        return call.run(state.study, progress).add_suffix(f" ({full_name(self.of, state)})")


@dataclass(frozen=True)
class Curve(_RunAnalysis):
    title = "Drawing the curve"
    over: str

    def call(self, state: State) -> Call:
        options = evaluation_options(self.of, state)
        return Variable("curve", _study_for(self.of, state).curve(over=self.over, **options))


@dataclass(frozen=True)
class Train(_RunAnalysis):
    title = "Training on all documents"

    def call(self, state: State) -> Call:
        options = _training_options(self.of, state)
        return Variable("model", _study_for(self.of, state).classifier(**options))

    def present(self, answer: lp.Classifier, state: State, progress: lp.Progress) -> lp.Classifier:
        # This builds the look-up tables here, and not at the first key that the user presses.
        answer.encoder.read("")
        return answer

    def printouts(self, answer: Call, state: State) -> list[Call]:
        return [Variable("probabilities", answer.predict_proba(state.choices.classify.text))]


@dataclass(frozen=True)
class Calculate(_RunAnalysis):
    """For a script. It stands apart from `Train`, since a text without a known term has none."""

    title = "Working out the text"
    text: str

    def call(self, state: State) -> Call:
        return Variable("calculation", Train(self.of).call(state).calculation(self.text))


def evaluation_options(run: Run, state: State) -> dict[str, Any]:
    """The arguments of `Study.evaluate` for a run."""
    options = _training_options(run, state)
    if run.folds is None:
        options["test"] = TEST_SHARE
    elif run.folds != Run.folds:
        # Left to itself, the library takes fewer folds where the documents are few.
        options["folds"] = run.folds
    return options


def class_probabilities(model: lp.Classifier, text: str) -> pd.DataFrame:
    """How likely each class is for one text, the likeliest first."""
    chances = model.predict_proba(text).iloc[0].dropna()
    chances = chances.sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"probability": chances}).rename_axis("class")


def calculation_of(model: lp.Classifier, text: str, likeliest: pd.Index) -> pd.DataFrame:
    """Naive Bayes step by step. Of many classes, the likeliest come first."""
    table = model.calculation(text, fractions=True)
    if len(likeliest) <= _FEW_CLASSES:
        return table
    return table[[table.columns[0], *likeliest]]


def prediction_columns(predictions: pd.DataFrame) -> list[pd.Series]:
    """What the Documents view shows of a classifier's table."""
    return [predictions[name] for name in ("predicted", "probability") if name in predictions]


def find_differences(run: Run, state: State) -> dict[str, Any]:
    """The run's own values of the settings in which the study now differs."""
    if run.settings is None:
        return {}
    changes = diff_settings(settings_for_runs(state.settings), run.settings)
    if (
        run.settings.label is None
        and state.study.coded_columns.get(state.settings.label) == "label"
    ):
        # Labels that came with the texts are still the same ones after their first correction.
        del changes["label"]
    return changes


def full_name(run: Run, state: State) -> str:
    """The run's name, and how its settings differ from the study's."""
    note = _difference_note(run, state)
    return f"{_run_name(run)}; {note}" if note else _run_name(run)


def usual_selection(state: State) -> int:
    """A number of terms to keep that leaves some out."""
    assert state.counts is not None
    return max(min(len(state.counts.terms) // 2, _USUAL_SELECTION), 1)


def format_summaries(summaries: pd.DataFrame) -> pd.DataFrame:
    """Rows of `Evaluation.summary` under short headings."""
    return summaries.reindex(columns=list(_MEASURES)).astype(float).rename(columns=_MEASURES)


def compare_runs(results: dict[Run, lp.Evaluation | None], state: State) -> pd.DataFrame:
    """The runs side by side, numbered from 1. One without a result has blanks."""
    rows = [pd.Series(dtype=float) if each is None else each.summary() for each in results.values()]
    table = format_summaries(pd.DataFrame(rows))
    table.insert(0, "run", [_run_name(run) for run in results])
    notes = [_difference_note(run, state) for run in results]
    if any(notes):
        table.insert(1, "unlike now", notes)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="#"))


def baseline_note(result: lp.Evaluation) -> str:
    scores = result.baseline
    folds, documents = len(result.by_fold), len(result.labels)
    note = (
        f"Baseline, always “{lp.one_line(str(result.majority))}”: "
        f"macro F {scores['macro_f']:.3f}, accuracy {scores['accuracy']:.3f}"
    )
    if 1 < folds < _USUAL_FOLDS:
        note += f". The data allows {folds} folds"
    if result.units < documents:
        note += f". The {documents:,} documents are tested as {result.units:,} independent units"
    return note


def shortfall_note(result: lp.Evaluation) -> str:
    """The classes that are never found and the texts without a label, if there are any."""
    notes = []
    names = [lp.one_line(str(each))[:_LONGEST_NAME] for each in result.never_found]
    if names:
        notes.append(f"Never found: {list_some(names, _MOST_NAMED)}.")
    if len(result.without_label):
        count = len(result.without_label)
        notes.append(f"{count:,} got no label (no known term), counted as wrong.")
    return " ".join(notes)


def _study_for(run: Run, state: State) -> Call:
    """The present documents under the run's own settings."""
    changes = find_differences(run, state)
    return STUDY.replace(**changes) if changes else STUDY


def _training_options(run: Run, state: State) -> dict[str, Any]:
    # Saved runs call Naive Bayes "multinomial".
    method = "naive_bayes" if run.method == "multinomial" else run.method
    options: dict[str, Any] = {"method": method}
    if run.selection is not None:
        options["terms"] = run.selection.terms
        options["selection"] = run.selection.method
    elif state.settings.best_terms:
        options["terms"] = None
    if run.method in BAYES and run.alpha:
        options["options"] = {"alpha": run.alpha}
    if not run.abstain:
        options["abstain"] = False
    if run.k:
        options["k"] = run.k
    return options


def _run_name(run: Run) -> str:
    parts = [METHODS[run.method]]
    if run.method in BAYES and run.alpha:
        parts.append(f"α = {run.alpha}")
    if run.selection is not None:
        parts.append(f"{run.selection.terms:,} by {SCORES[run.selection.method]}")
    if run.k:
        parts.append(f"k = {run.k}")
    if run.folds is None:
        parts.append("split")
    elif run.folds != Run.folds:
        parts.append(f"{run.folds} folds")
    if not run.abstain:
        parts.append("always labels")
    return ", ".join(parts)


def _difference_note(run: Run, state: State) -> str:
    changes = find_differences(run, state).items()
    return "; ".join(
        describe_difference(name, own, getattr(state.settings, name)) for name, own in changes
    )
