"""Tests classifiers, puts the runs side by side, and looks into the chosen one."""

from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtWidgets import QLayout, QWidget

import lsa_port as lp
from lsa_port_gui.model.captions import SCORES, label_text
from lsa_port_gui.model.choices import METHODS, Run, Selection, settings_for_runs
from lsa_port_gui.model.classifying import (
    BAYES,
    TEST_SHARE,
    Curve,
    Evaluate,
    Train,
    baseline_note,
    calculation_of,
    class_probabilities,
    compare_runs,
    find_differences,
    format_summaries,
    full_name,
    shortfall_note,
    usual_selection,
)
from lsa_port_gui.model.searching import Listing
from lsa_port_gui.model.state import State
from lsa_port_gui.pages.page import Page
from lsa_port_gui.widgets.basics import (
    STRETCH,
    Card,
    Tabs,
    box,
    button,
    column,
    label,
    row,
    show_if_any,
    split,
)
from lsa_port_gui.widgets.documents import DocumentList
from lsa_port_gui.widgets.fields import Choice, Editor, Number
from lsa_port_gui.widgets.figure import FigureView
from lsa_port_gui.widgets.tables import FrameView

_MOST_FOLDS = 10
_TESTS = {5: "Up to 5 folds", _MOST_FOLDS: "10 folds", None: f"Test on {TEST_SHARE:.0%}"}
_HOW_BAYES_WORKS = (
    "The product is the prior times each term's probability, as often as its count says. The "
    "posterior is a class's share of the products."
)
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
    name = "classify"
    title = "Classify"
    tip = "How well the labels can be predicted from the texts; then label new ones."
    needs_labels = True

    def build(self) -> QLayout:
        controls = self._build_controls()
        self.runs = FrameView(tips=_TIPS, stretch=1)
        self.runs.picked.connect(lambda number: self.chooser("current")(int(number) - 1))
        self.remove = button("Remove", self._remove, "link", "Take the chosen run off the list.")
        self.restore = button(
            "Use its settings", self._restore, "link", "Set the study as it was for this run."
        )
        self.runs_card = Card("Runs", self.runs, self.restore, self.remove)
        self.classes = FrameView(2, _TIPS)
        self.classes_card = Card("Classes", self.classes)
        self.shortfall = label(wrap=True)
        self.shortfall.setContentsMargins(10, 0, 10, 0)
        tables = split("classify-top", {self.runs_card: 3, self.classes_card: 2})
        top = column(tables, self.shortfall, spacing=4, grow=tables)

        self.mistakes = _Mistakes(self)
        self.curves = _Curves(self)
        self.trial = _TextTrial(self)
        self.details = Tabs(
            {"Confusion": self.mistakes, "Curves": self.curves, "Try a text": self.trial}
        )
        self.details.changed.connect(self.refresh)
        self.trial.editor.picked.connect(self._run_for_text)
        self.controller.opened.connect(lambda: self.invalidate("work"))
        return column(controls, split("classify", {box(top): 34, self.details: 66}, vertical=True))

    def depends_on(self, state: State) -> tuple[str, ...]:
        """A run keeps its settings, so these are what the next run depends on."""
        if self.method.value() in BAYES:
            return ()
        return ("k", "weights") if self.in_space.value() else ("weights",)

    def show_state(self, state: State) -> None:
        if self.is_new("work"):
            self._begin(state)
        run, kept = state.choices.classify.run, state.settings.best_terms
        score = state.settings.selection if kept else None
        if self.is_new("selection", kept, score, state.counts):
            self.selection.show_value(score)
            self.count.show_value(kept or usual_selection(state))
        if self.is_new("tests", state.labels):
            labelled = sum(each is not None for each in state.labels or ())
            tests = _TESTS.items()
            self.test.offer({n: name for n, name in tests if n != _MOST_FOLDS or labelled >= n})
        self._show_controls()
        self.remove.setEnabled(run is not None)
        self.label_file.setEnabled(run is not None)
        self.restore.setVisible(run is not None and bool(find_differences(run, state)))
        self._offer_tabs(run)
        self.classes_card.setVisible(run is not None)
        if run is None:
            show_if_any(self.shortfall, "")
            self.runs_card.show_empty(
                "Choose a method above and press Run. Each run is added here, so that you can "
                "compare methods, with and without term selection or LSA."
            )
            self.details.set_note("")
            self.trial.show_no_run()
            return
        self._show_runs(state, run)
        result = self.result(Evaluate(run), self.classes_card)
        if result is not None and self.is_new("classes", result):
            scores = result.per_class.rename(columns={"f": "F"})
            self.classes.show_table(scores.rename_axis("class"))
        self.details.set_note(full_name(run, state))
        self.details.current.show_run(state, run)

    def _build_controls(self) -> QLayout:
        self.method = Choice(
            METHODS, "Wording is an SVM on terms, their pairs and their letters, and mostly best."
        )
        self.method.picked.connect(lambda: self.refresh())
        self.in_space = Choice(
            {False: "on terms", True: "on LSA"}, "LSA coordinates have the current k."
        )
        self.in_space.picked.connect(lambda: self.refresh())
        self.alpha = Choice(
            {None: "α tuned", 1: "α = 1"},
            "The smoothing: chosen on the training part of each fold, or the textbook's.",
        )
        self.selection = Choice(
            {None: "All terms"} | {score: f"Best by {name}" for score, name in SCORES.items()},
            "The terms are chosen anew on the training part of each fold.",
        )
        self.selection.picked.connect(lambda: self._show_controls())
        self.count = Number(1, 10**6)
        self.test = Choice(_TESTS, "Each document is predicted by a model that has not seen it.")
        self.start = button("Run", self._press_run, "primary")
        self.label_file = button(
            "Label a file…", self._label_file, tip="Predict the classes of other texts."
        )
        options = self.method, self.in_space, self.alpha, self.selection, self.count, self.test
        return row(*options, self.start, STRETCH, self.label_file)

    def _begin(self, state: State) -> None:
        """An exercise starts with the textbook's Naive Bayes, and the cursor in the new text."""
        self.method.show_value("multinomial" if state.is_toy else Run.method)
        self.alpha.show_value(1 if state.is_toy else None)
        self.setFocusProxy(self.trial.editor if state.is_toy else None)  # type: ignore[arg-type]
        self.details.select("Try a text" if state.is_toy else "Confusion")

    def _offer_tabs(self, run: Run | None) -> None:
        """A text can be tried without a run, and where the documents are too few for a test."""
        has_test = run is not None and not self.controller.outcome(Evaluate(run)).problem
        for title in ("Confusion", "Curves"):
            self.details.buttons[title].setEnabled(has_test)
        if not has_test:
            self.details.select("Try a text")

    def _show_runs(self, state: State, current: Run) -> None:
        choice = state.choices.classify
        results = {run: self.controller.outcome(Evaluate(run)).result for run in choice.runs}
        note = shortfall = ""
        if results[current] is not None:
            note = baseline_note(results[current])
            if state.data_step is not None:
                note += ". All runs are tested on the present documents and codes"
            shortfall = shortfall_note(results[current])
        self.runs_card.show_content(note=note)
        show_if_any(self.shortfall, shortfall)
        if self.is_new("runs", choice.runs, choice.current, state.settings, *results.values()):
            self.runs.show_table(compare_runs(results, state))
            self.runs.selectRow(choice.current)

    def _show_controls(self) -> None:
        needs_counts = self.method.value() in BAYES
        self.in_space.setEnabled(not needs_counts)
        self.in_space.setVisible(not needs_counts)
        self.alpha.setVisible(needs_counts)
        if needs_counts:
            self.in_space.show_value(False)
        self.count.setVisible(self.selection.value() is not None)

    def _press_run(self) -> None:
        is_first = self.state.choices.classify.run is None
        self._run()
        if is_first and not self.state.choices.classify.text.strip():
            self.details.buttons["Confusion"].click()

    def _run_for_text(self, text: str) -> None:
        if text.strip() and self.state.choices.classify.run is None:
            self._run()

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
        self.controller.change(name, **find_differences(choice.run, self.state))

    def _label_file(self) -> None:
        run = self.state.choices.classify.run
        if run is not None:
            self.files.label_file(Train(run))


class _Mistakes(QWidget):
    """A run's confusion matrix, and the documents of a cell or all that it got wrong."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._cell: tuple[Any, Any] | None = None
        self.figure = FigureView()
        self.figure.pressed.connect(self._open_cell)
        self.figure_card = Card(
            "Confusion matrix", self.figure, tip="Click a cell to see its documents."
        )
        self.documents = DocumentList()
        self.documents_card = Card("", self.documents)
        reader = page.reader(self.documents)
        reading = split("mistakes-side", {self.documents_card: 3, reader: 2}, vertical=True)
        self.setLayout(column(split("mistakes", {self.figure_card: 3, reading: 2})))

    def show_run(self, state: State, run: Run) -> None:
        result = self._page.result(Evaluate(run), self.figure_card, self.documents_card)
        if result is None:
            return
        if self._page.is_new("confusion", result):
            self._cell = None
            self.figure.plot(partial(lp.plot.confusion_matrix, result))
        if self._page.is_new("cell", result, self._cell):
            self._show_documents(state, result)

    def _show_documents(self, state: State, result: lp.Evaluation) -> None:
        if self._cell is None:
            rows, title = result.misclassified, "misclassified"
        else:
            given, true = self._cell
            rows = result.documents(given, true)
            title = f"{true} of {given}" if result.multi_label else f"{true}, classed as {given}"

        def note(name: str) -> str:
            sides = (label_text(rows.at[name, side]) for side in ("true", "predicted"))
            return " → ".join(side or "no label" for side in sides)

        self.documents.show_listing(Listing(state, rows[[]], note=note))
        self.documents_card.show_content(f"{len(rows):,} {title}")

    def _open_cell(self, x: float, y: float) -> None:
        table = self.figure.drawn
        if 0 <= round(y) < len(table) and 0 <= round(x) < table.shape[1]:
            self._cell = table.index[round(y)], table.columns[round(x)]
            self._page.refresh()


class _Curves(QWidget):
    """A run's score against the number of terms, or against k."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._choose = page.chooser("curve")
        self.over = {
            "terms": button("Against the number of terms", partial(self._choose, "terms"), "link"),
            "k": button("Against k", partial(self._choose, "k"), "link"),
        }
        self.figure = FigureView()
        self.figure_card = Card("Score", self.figure, *self.over.values())
        self.table = FrameView(stretch=-1)
        self.table_card = Card("Values", self.table)
        self.setLayout(column(split("curves", {self.figure_card: 3, self.table_card: 2})))

    def show_run(self, state: State, run: Run) -> None:
        over = state.choices.classify.curve
        self.over["k"].setEnabled(run.method not in BAYES)
        self.table_card.setVisible(over is not None)
        if over is None:
            advice = "Repeat the run with more and more terms, or with more and more dimensions."
            self.figure_card.show_empty(advice, "Draw the curve", partial(self._choose, "terms"))
            return
        curve = self._page.result(Curve(run, over), self.figure_card, self.table_card)
        if curve is not None and self._page.is_new("curve", curve):
            self.figure.plot(partial(lp.plot.score_curve, curve, measure="macro_f"), curve)
            self.table.show_table(format_summaries(curve))


class _TextTrial(QWidget):
    """The class that a run gives to a typed text, and the terms that decide it."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._label: object = None
        self.editor = page.bind(
            "text", Editor("Type or paste a text, and see which class it gets.")
        )
        self.chances = FrameView()
        self.chances.picked.connect(self._explain)
        self.chances_card = Card(
            "Probabilities", self.chances, tip="Click a class to see the reasons."
        )
        self.reasons = FrameView(stretch=-1)
        self.shown = Choice({"calculation": "Calculation", "reasons": "Reasons"})
        self.shown.picked.connect(lambda: page.refresh())
        self.reasons_card = Card("Why", self.reasons, self.shown)
        panes = {Card("New text", self.editor): 1, self.chances_card: 1}
        left = split("trial-left", panes, vertical=True)
        self.setLayout(column(split("trial-panes", {left: 35, self.reasons_card: 65})))

    def show_run(self, state: State, run: Run) -> None:
        text = state.choices.classify.text
        model = self._page.result(Train(run), self.chances_card, self.reasons_card)
        if model is None:
            return
        self.shown.setVisible(model.has_calculation)
        is_calculating = model.has_calculation and self.shown.value() == "calculation"
        with lp.collected_warnings():
            if self._page.is_new("chances", model, text):
                self._label = None
                self.chances.show_table(class_probabilities(model, text))
            if not text.strip():
                self._show_no_label("Type a text above.")
            elif self.chances.table().empty:
                why = model.encoder.read(text).reason or "Punctuation alone says too little."
                self._show_no_label(f"No label. {why}")
            elif self._page.is_new("reasons", model, text, self._label, is_calculating):
                if is_calculating:
                    self._show_calculation(model, text)
                else:
                    self._show_reasons(model.explain(text, self._label, top=25))

    def show_no_run(self) -> None:
        self.shown.hide()
        self._show_no_label("Type a text, and the chosen method is trained to label it.")

    def _show_no_label(self, text: str) -> None:
        self.chances_card.say(text)
        self.reasons_card.say("The terms that decide will be listed here.", "Why")

    def _show_calculation(self, model: lp.Classifier, text: str) -> None:
        self.reasons.show_table(calculation_of(model, text, self.chances.table().index))
        note = _HOW_BAYES_WORKS if model.centroids is None else ""
        self.reasons_card.show_content("The whole calculation", note)

    def _show_reasons(self, reasons: pd.DataFrame) -> None:
        chosen, rival = reasons.attrs["label"], reasons.attrs["rival"]
        self.reasons.show_table(reasons)
        against = "against it" if rival is None else f"for {rival}"
        self.reasons_card.show_content(
            f"Why {chosen}", f"Above 0 speaks for {chosen}, below 0 {against}"
        )

    def _explain(self, label: object) -> None:
        self._label = label
        self.shown.show_value("reasons")
        self._page.refresh()
