"""Labelling by hand: its columns and edits, a classifier's suggestions, and the queue to review."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import STUDY, Call, Edit, Variable
from lsa_port_gui.model.captions import UNITS, each_label, format_count, label_text
from lsa_port_gui.model.classifying import prediction_columns
from lsa_port_gui.model.sheet import label_column, own_headings, text_columns
from lsa_port_gui.model.state import State, is_heading, label_columns

QUEUES = {"random": "At random", "doubtful": "Least certain", "mistaken": "Disputed labels"}
_MOST_KEYS = 10
_ENOUGH_OF_EACH = 10


# The columns that can take labels.


def all_columns(study: lp.Study) -> list[Any]:
    """The headings of the table, or those that the first label would give it."""
    headings = own_headings(study)
    if headings is not None:
        return headings.tolist()
    return ["name", "text"] if study.labels is None else ["name", "text", "label"]


def columns_to_label(study: lp.Study) -> list[Any]:
    """Those that hold labels or could, the one in use first. A corrected one gives way."""
    texts = text_columns(study)
    found = [label_column(study), *study.coded_columns, *label_columns(study.corpus)]
    usable = [each for each in found if each is not None and each not in texts]
    return list(dict.fromkeys(_current_column(study, each) for each in usable))


def unit_sources(study: lp.Study) -> list[tuple[Any, str]]:
    """Each value that ``Settings.unit`` can be given, with its caption."""
    headings = own_headings(study)
    if headings is None:
        return [] if study.corpus is None else list(UNITS.items())
    texts = text_columns(study)
    usable = [each for each in headings.drop_duplicates(keep=False).tolist() if each not in texts]
    return [*UNITS.items(), *((each, str(each)) for each in usable)]


def label_sources(state: State) -> list[tuple[Any, str]]:
    """Each value that ``Settings.label`` can be given, with its caption.

    They are pairs because a dict would take the heading 0 for ``False``, which is no labels.
    """
    if state.corpus is None:
        return []
    chosen, as_opened = state.settings.label, state.study.replace(label=None)
    candidates = [chosen, as_opened.settings.label, *label_columns(state.corpus)]
    headings = list(dict.fromkeys(filter(is_heading, candidates)))
    sources: list[tuple[Any, str]] = []
    if as_opened.labels and not is_heading(as_opened.settings.label):
        # These labels came with the texts, which do not say from which column, if from any.
        own = next((each for each in headings if _holds_labels(as_opened, each)), None)
        sources.append((None, "As opened" if own is None else str(own)))
        if own is not None and not (is_heading(chosen) and own == chosen):
            headings.remove(own)
    return [*sources, (False, "None"), *((each, str(each)) for each in headings)]


def written_column(study: lp.Study, column: Any) -> Any:
    """The column of codes that labels for ``column`` go into, or ``None`` if there is none yet."""
    pairs = study.coded_columns.items()
    return next((name for name, own in pairs if column in (name, own)), None)


def original_column(study: lp.Study, column: Any) -> Any:
    """The user's column that a column of codes corrects, or else the column itself."""
    own = study.coded_columns.get(column)
    return column if own is None else own


def column_in_use(study: lp.Study) -> Any:
    """The column of the study's labels, or the one that the first label will make."""
    column = label_column(study)
    return "label" if column is None else column


def coded_subject(study: lp.Study) -> str | None:
    """The labels in use, under one name before and after their first correction."""
    column = label_column(study)
    return None if column is None else str(original_column(study, column))


# Labels, and the edits that give them.


def labels_in(study: lp.Study, column: Any) -> tuple[Any, ...]:
    """What a column holds now, with its corrections. One that does not exist is blank."""
    blank = (None,) * len(study.docs)
    if column is None:
        return blank
    column = _current_column(study, column)
    if column == label_column(study) and study.labels is not None:
        return study.labels
    try:
        return study.read_column(column).labels
    except lp.LsaError:
        return blank


def label_counts(labels: Sequence[Any] | None) -> Counter[str]:
    """How many documents have each of some labels that the library gave, by its text."""
    counts: Counter[str] = Counter()
    for entry, count in Counter(labels or ()).items():
        for each in each_label(entry):
            counts[str(each)] += count
    return counts


def match_spelling(typed: str, known: Sequence[Any]) -> Any:
    """A typed "Refund" is the label "refund" if there is one. Nothing typed is no label."""
    typed, key = typed.strip(), lp.category_key(typed)
    same = [each for each in known if str(each) == typed]
    alike = [each for each in known if lp.category_key(each) == key]
    return next(iter(same + alike), typed or None)


def parse_label(typed: str, labels: Sequence[Any]) -> Any:
    """The label that was typed for a column. Where rows have several, commas part them."""
    known = list(label_counts(labels))
    if typed.strip() in known or not any(isinstance(each, tuple) for each in labels):
        return match_spelling(typed, known)
    parts = [match_spelling(part, known) for part in typed.split(",") if part.strip()]
    return tuple(parts) or None


def label_documents(names: Sequence[str], label: Any, column: Any) -> tuple[str, Edit]:
    """The name of the step that gives some documents a label, and its edit."""
    what = names[0] if len(names) == 1 else format_count(names, "document")
    title = f"Clear the label of {what}" if label is None else f"Label {what} “{label_text(label)}”"
    return title, Edit.call("code", list(names), label, column=column)


def type_label(study: lp.Study, names: Sequence[str], typed: str, column: Any) -> tuple[str, Edit]:
    """As `label_documents`, for what was typed into a cell."""
    return label_documents(names, parse_label(typed, labels_in(study, column)), column)


def add_column(name: str, labels: pd.Series | None) -> tuple[str, Edit]:
    """The step that adds a column, empty or with ``labels``, and makes it the study's labels."""
    which: list[str] | lp.Filter = [] if labels is None else lp.Filter()
    edit = Edit.call("code", which, labels, column=name)
    return f"Add the column “{name}”", use_as_labels(edit, name, is_new=True)


def use_as_labels(edit: Edit, column: Any, is_new: bool) -> Edit:
    """An edit that labels in ``column``, and makes those the study's labels."""
    if is_new:
        return Edit(lambda study: edit.record(study).replace(label=column))
    return Edit(lambda study: edit.record(study.replace(label=column)))


# What a classifier makes of the labels so far.


@dataclass(frozen=True, eq=False)
class Suggestions:
    """What a classifier made of the ``labels`` that there were. All tables are by document.

    There is no ``evaluation`` of labels that are too few to test.
    """

    labels: tuple[Any, ...]
    evaluation: lp.Evaluation | None
    predictions: pd.DataFrame
    doubtful: pd.DataFrame

    @cached_property
    def counts_of_the_rest(self) -> Counter[str]:
        """How many of the documents without a label are predicted to have each."""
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
    def latest(cls, state: State) -> "Suggest | None":
        """The latest round, if the labels in use have been trained on."""
        choice = state.choices.coding
        if choice.column is None or choice.column != coded_subject(state.study):
            return None
        return cls(choice.column, choice.round)

    def call(self, state: State) -> Call:
        return STUDY.evaluate()

    def run(self, state: State, progress: lp.Progress) -> Suggestions:
        try:
            answer = self.call(state).run(state.study, progress)
        except lp.LsaError as error:
            if error.setting != "folds":
                raise
            answer = None
        study, labels = state.study, state.labels or ()
        predictions = study.predictions(evaluation=answer, progress=progress)
        doubtful = study.label_next(None, progress=progress) if None in labels else pd.DataFrame()
        return Suggestions(labels, answer, predictions, doubtful)

    def columns(self, result: Suggestions) -> list[pd.Series]:
        return prediction_columns(result.predictions)


@dataclass(frozen=True)
class Predict(Analysis):
    """For an export, which is to have learnt from every label up to the last.

    Its first column is the one to count with: the label where there is one, else the prediction.
    """

    title = "Predicting the labels"
    needs = ("weighted", "labels", "unit")
    adds_columns = True

    def call(self, state: State) -> Call:
        return Variable("predictions", STUDY.predictions())

    def present(self, answer: pd.DataFrame, state: State, progress: lp.Progress) -> pd.DataFrame:
        table = answer.rename(columns={"reason": "why not predicted"})
        given = pd.Series(state.labels, table.index, object)
        heading = f"{coded_subject(state.study)} or predicted"
        table.insert(0, heading, given.combine_first(table["predicted"]))
        return table

    def printouts(self, answer: Call, state: State) -> list[Call]:
        return [STUDY.table(answer)]

    def columns(self, result: pd.DataFrame) -> list[pd.Series]:
        return [column for _, column in result.items()]


def prediction_for(found: Suggestions | None, name: str | None) -> Any:
    """The label that is predicted for a document, if any."""
    return None if found is None or name is None else found.predictions.at[name, "predicted"]


# Going through documents one after another.


class Review:
    """A queue of documents, and the place in it. A label keeps its key as others are added."""

    def __init__(self) -> None:
        self.names = pd.Index([], object)
        self.at = 0
        self.order = "random"
        self.keys: list[Any] = []
        self.has_hard_cases = False
        self._passed: set[str] = set()
        self._last_labels: Sequence[Any] | None = None
        self._last_step_count = 0

    @property
    def name(self) -> str | None:
        """The document on show, or ``None`` at the end of the queue."""
        return self.names[self.at] if self.at < len(self.names) else None

    def start(self, state: State, found: Suggestions | None, order: str) -> None:
        self.names, self.at, self.order = _queue(state, order, found), 0, order

    def take(self, state: State, found: Suggestions) -> None:
        """Go on with what a new round of training doubts, and leave out what was skipped.

        The document on show stays, since the user may just be pressing a key for it.
        """
        if self.order == "doubtful" and self.at > 0:
            self.has_hard_cases = True
        if self.order == "random":
            self.order = "doubtful" if len(found.doubtful) else "mistaken"
        current = self.name
        names = _queue(state, self.order, found)
        names = names[~names.isin([*self._passed, current])]
        self.names = names if current is None else names.insert(0, current)
        self.at = 0

    def go_to(self, position: int) -> None:
        if position == self.at + 1 and self.name is not None:
            self._passed.add(self.name)
        self.at = min(max(position, 0), len(self.names))

    def add_key(self, label: Any) -> None:
        if len(self.keys) < _MOST_KEYS and str(label) not in map(str, self.keys):
            self.keys = [*self.keys, label]

    def keep_up_with(self, state: State) -> None:
        """Give keys to new labels, and after an Undo go back to the document that it concerns."""
        before, was_undone = self._last_labels, len(state.steps) < self._last_step_count
        self._last_labels, self._last_step_count = state.labels, len(state.steps)
        if before is state.labels:
            return
        counts = label_counts(state.labels)
        if len(counts) <= _MOST_KEYS:
            # In their own order, ratings get their own numbers as keys.
            labels = sorted(counts, key=lp.natural_order)
        else:
            labels = [label for label, _ in counts.most_common()]
        for label in labels:
            self.add_key(label)
        if was_undone and before is not None:
            rows = state.study.docs.get_indexer(self.names[: self.at + 1]).tolist()
            now = state.labels or [None] * len(before)
            undone = [at for at, row in enumerate(rows) if before[row] != now[row]]
            if undone:
                self.at = undone[-1]

    def prompt(self, state: State, found: Suggestions | None) -> str:
        """What the document on show is labelled and predicted as."""
        name = self.name
        if name is None:
            return ""
        parts = []
        if state.label_of(name) is not None:
            parts.append(f"Labelled “{state.label_text(name)}”")
        if found is not None and prediction_for(found, name) is not None:
            parts.append(_describe_prediction(found, name, state.is_multi_label))
        return lp.one_line("  ·  ".join(parts)) or "Which label?"

    def ending(self, found: Suggestions | None) -> str:
        """What to say at the end of the queue."""
        if self.order == "mistaken":
            return "The classifier disagrees with no other label."
        if found is None:
            return "No document is left without a label. Train to find labels that may be wrong."
        return "No document is left here. Train again, choose another order, or export."


def summarise_labels(state: State, found: Suggestions | None) -> pd.DataFrame:
    """For each label: how many have it, how many others are predicted to, and its F score."""
    counts = label_counts(state.labels)
    table = pd.DataFrame({"labelled": pd.Series(counts, dtype=int)})
    table = table.loc[sorted(counts, key=lp.natural_order)]
    if found is not None and found.counts_of_the_rest:
        table["predicted"] = [found.counts_of_the_rest[label] for label in table.index]
    if found is not None and found.evaluation is not None:
        table["F"] = found.evaluation.per_class["f"].rename(str).reindex(table.index)
    return table.rename_axis("label")


def advise(counts: pd.DataFrame, is_complete: bool) -> str:
    """What to do before the first training."""
    if counts.empty:
        return "Type a label for this document, and press Enter. Each new label gets a key."
    if len(counts) == 1 or counts["labelled"].min() < _ENOUGH_OF_EACH:
        return (
            f"With two labels or more, and about {_ENOUGH_OF_EACH} documents of each, press Train."
        )
    return f"Press Train to {'check the labels' if is_complete else 'predict the others'}."


def score_note(found: Suggestions, review: Review) -> str:
    result = found.evaluation
    if result is None:
        return "Trained, but the labels are too few to test it."
    note = (
        f"Right on {result.accuracy:.0%} of {len(result.labels):,} labelled documents, each tested "
        f"unseen. Always “{lp.one_line(str(result.majority))}” would get "
        f"{result.baseline['accuracy']:.0%}."
    )
    if review.has_hard_cases:
        note += " The least certain are among them, and are harder than most."
    return note


def _current_column(study: lp.Study, column: Any) -> Any:
    """The corrected copy of a column, or else the column itself."""
    written = written_column(study, column)
    return column if written is None else written


def _holds_labels(study: lp.Study, heading: Any) -> bool:
    try:
        return study.read_column(heading).gives(study.labels)
    except lp.LsaError:
        return False


def _describe_prediction(found: Suggestions, name: str, is_multi_label: bool) -> str:
    text = f"Predicted “{label_text(prediction_for(found, name))}”"
    chance = found.predictions.at[name, "probability"]
    if not pd.isna(chance):
        text += f" ({chance:.0%})"
    if name in found.doubtful.index and not is_multi_label:
        text += f", or else “{found.doubtful.at[name, 'runner_up']}”"
    return text


def _queue(state: State, order: str, found: Suggestions | None) -> pd.Index:
    """The documents to go through, among the rows in use."""
    docs = state.study.docs
    is_open = np.array([each is None for each in state.labels or [None] * len(docs)])
    if order == "mistaken" and found is not None:
        names = found.mistaken(state.labels or ())
    elif order == "doubtful" and found is not None:
        names = found.doubtful.index[is_open[docs.get_indexer(found.doubtful.index)]]
    else:
        # Texts may lie on disk, and only one without terms can be blank.
        has_terms = np.zeros(len(docs), bool) if state.counts is None else state.counts.lengths > 0
        for at in np.flatnonzero(is_open & ~has_terms).tolist():
            is_open[at] = state.corpus is not None and bool(state.corpus.texts[at].strip())
        shuffled = np.random.default_rng(0).permutation(len(docs))
        names = docs[shuffled[is_open[shuffled]]]
    return names if state.rows is None else names[state.rows.mask(names)]
