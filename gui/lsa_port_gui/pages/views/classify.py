"""Tests classifiers, and puts the runs side by side."""

from PySide6.QtWidgets import QLayout, QWidget

from lsa_port_gui.model.captions import SCORES
from lsa_port_gui.model.choices import METHODS, Run, Selection, settings_for_runs
from lsa_port_gui.model.classifying import (
    BAYES,
    TEST_SHARE,
    Evaluate,
    Train,
    baseline_note,
    comparison,
    differences,
    full_name,
    shortfall_note,
    usual_selection,
)
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page, lack_of_labels
from lsa_port_gui.pages.run_details import Curves, Mistakes, Trial
from lsa_port_gui.widgets.basics import STRETCH, Choice, Number, button, column, label, row, split
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.frame_view import FrameView
from lsa_port_gui.widgets.tabs import Tabs

_TESTS = {5: "5 folds", 10: "10 folds", None: f"Test on {TEST_SHARE:.0%}"}
_TIPS = {
    "unlike now": "A run keeps the settings that it was made with. These differ from the study's.",
    "accuracy": "The share of documents that got the right class.",
    "±": "The standard deviation of macro F over the folds.",
    "micro F": "F₁ of all decisions together, so large classes count most.",
    "macro F": "The mean F₁ of the classes, so each counts the same.",
    "precision": "Of the documents put in the class, the share that belong there.",
    "recall": "Of the documents that belong in the class, the share found.",
    "F": "The harmonic mean of precision and recall.",
}


class ClassifyPage(Page):
    name, title = "classify", "Classify"
    tip = "How well the labels can be predicted from the texts; then label new ones."

    def build(self) -> QLayout:
        self.method = Choice(
            METHODS, "Wording is an SVM on terms, their pairs and their letters, and mostly best."
        )
        self.alpha = Choice(
            {None: "α tuned", 1: "α = 1"},
            "The smoothing: chosen on the training part of each fold, or the textbook's.",
        )
        self.in_space = Choice(
            {False: "on terms", True: "on LSA"}, "LSA coordinates have the current k."
        )
        self.method.picked.connect(lambda: self._show_controls())
        self.selection = Choice(
            {None: "All terms"} | {score: f"Best by {name}" for score, name in SCORES.items()},
            "The terms are chosen anew on the training part of each fold.",
        )
        self.selection.picked.connect(lambda: self._show_controls())
        self.count = Number(1, 10**6)
        self.test = Choice(_TESTS, "Each document is predicted by a model that has not seen it.")
        self.start = button("Run", self._run, "primary")
        self.label_file = button(
            "Label a file…", self._label_file, tip="Predict the classes of other texts."
        )

        self.runs, self.classes = FrameView(tips=_TIPS, stretch=1), FrameView(2, _TIPS)
        self.runs.picked.connect(lambda number: self.chooser("current")(int(number) - 1))
        self.remove = button("Remove", self._remove, "link", "Take the chosen run off the list.")
        self.restore = button(
            "Use its settings", self._restore, "link", "Set the study as it was for this run."
        )
        self.runs_card, self.classes_card = (
            Card("Runs", self.runs, self.restore, self.remove),
            Card("Classes", self.classes),
        )
        self.mistakes, self.curves, self.trial = Mistakes(self), Curves(self), Trial(self)
        self.details = Tabs(
            {"Confusion": self.mistakes, "Curves": self.curves, "Try a text": self.trial}
        )
        self.details.changed.connect(self.refresh)
        controls = row(
            *(self.method, self.in_space, self.alpha, self.selection, self.count, self.test),
            *(self.start, STRETCH, self.label_file),
        )
        self.shortfall, top = label(wrap=True), QWidget()
        self.shortfall.setContentsMargins(10, 0, 10, 0)
        tables = split("classify-top", {self.runs_card: 3, self.classes_card: 2})
        top.setLayout(layout := column(tables, self.shortfall, spacing=4))
        layout.setStretch(0, 1)
        return column(controls, split("classify", {top: 34, self.details: 66}, vertical=True))

    def obstacle(self, state: State) -> str | None:
        return lack_of_labels(state)

    def show_state(self, state: State) -> None:
        choice, kept = state.choices.classify, state.settings.best_terms
        score = state.settings.selection if kept else None
        if self.is_new("selection", kept, score, state.counts):
            self.selection.show_value(score)
            self.count.show_value(kept or usual_selection(state))
        self._show_controls()
        for control in (self.remove, self.label_file):
            control.setEnabled(choice.run is not None)
        self.restore.setVisible(choice.run is not None and bool(differences(choice.run, state)))
        self.details.setVisible(choice.run is not None)
        self.classes_card.setVisible(choice.run is not None)
        if choice.run is None:
            self._show_shortfall("")
            self.runs_card.lack(
                "Choose a method above and press Run. Each run is added here, so that you can "
                "compare methods, with and without term selection or LSA."
            )
            return
        results = {run: self.controller.outcome(Evaluate(run)).result for run in choice.runs}
        tested = results[choice.run]
        edited = ". All runs are tested on the present documents and codes" * bool(state.data_step)
        self.runs_card.show_content(note="" if tested is None else baseline_note(tested) + edited)
        self._show_shortfall("" if tested is None else shortfall_note(tested))
        if self.is_new("runs", choice.runs, choice.current, state.settings, *results.values()):
            self.runs.show_table(comparison(results, state))
            self.runs.selectRow(choice.current)
        result = self.result(Evaluate(choice.run), self.classes_card)
        if result is not None and self.is_new("classes", result):
            self.classes.show_table(
                result.per_class.rename(columns={"f": "F"}).rename_axis("class")
            )
        self.details.set_note(full_name(choice.run, state))
        self.details.current.show_run(state, choice.run)

    def _show_shortfall(self, text: str) -> None:
        self.shortfall.setText(text)
        self.shortfall.setVisible(bool(text))

    def _show_controls(self) -> None:
        needs_counts = self.method.value() in BAYES
        self.in_space.setEnabled(not needs_counts)
        self.in_space.setVisible(not needs_counts)
        self.alpha.setVisible(needs_counts)
        if needs_counts:
            self.in_space.show_value(False)
        self.count.setVisible(self.selection.value() is not None)

    def _run(self) -> None:
        assert self.state.space is not None
        self.count.interpretText()
        score = self.selection.value()
        run = Run(
            self.method.value(),
            Selection(score, self.count.value()) if score else None,
            self.state.space.k if self.in_space.value() else None,
            self.test.value(),
            self.alpha.value() if self.method.value() in BAYES else None,
            abstain=True,
            settings=settings_for_runs(self.state.settings),
        )
        runs = tuple(dict.fromkeys([*self.state.choices.classify.runs, run]))
        self.controller.choose("classify", runs=runs, current=runs.index(run), curve=None)
        self.controller.retry_if_failed(Evaluate(run))

    def _remove(self) -> None:
        choice = self.state.choices.classify
        assert choice.run is not None
        runs = tuple(run for run in choice.runs if run != choice.run)
        self.controller.choose(
            "classify", runs=runs, current=max(choice.current - 1, 0), curve=None
        )
        self.controller.forget(Evaluate(choice.run))

    def _restore(self) -> None:
        choice = self.state.choices.classify
        assert choice.run is not None
        name = f"Use the settings of run {choice.current + 1}"
        self.controller.change(name, **differences(choice.run, self.state))

    def _label_file(self) -> None:
        if (run := self.state.choices.classify.run) is not None:
            self.controller.labelling_wanted.emit(Train(run))
