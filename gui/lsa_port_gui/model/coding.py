"""Labelling by hand: the columns that can take labels, and the edits that give them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.captions import counted, each_label, label_text
from lsa_port_gui.model.sheet import label_column, text_columns
from lsa_port_gui.model.state import State, label_columns


def labelling(names: Sequence[str], label: Any, column: Any) -> tuple[str, Edit]:
    """The name of the step, and its edit."""
    what = names[0] if len(names) == 1 else counted(names, "document")
    title = f"Clear the label of {what}" if label is None else f"Label {what} “{label_text(label)}”"
    return title, Edit.call("code", list(names), label, column=column)


def in_use(edit: Edit, column: Any, is_new: bool) -> Edit:
    """An edit that labels in ``column``, and makes those the study's labels."""

    def apply(study: lp.Study, progress: lp.Progress) -> lp.Study:
        if is_new:
            return edit.apply(study, progress).replace(label=column)
        return edit.apply(study.replace(label=column), progress)

    use = f".replace(label={column!r})"
    return Edit(apply, edit.code + use if is_new else edit.code.replace("study", f"study{use}", 1))


def written_column(study: lp.Study, column: Any) -> Any:
    """The column of codes that labels for ``column`` go into, or ``None`` if there is none yet."""
    pairs = study.coded_columns.items()
    return next((name for name, own in pairs if column in (name, own)), None)


def all_columns(study: lp.Study) -> list[Any]:
    table = None if study.corpus is None else study.corpus.subset([0]).table
    if table is not None:
        return table.columns.tolist()
    return ["name", "text"] + ["label"] * (study.labels is not None)


def columns_to_label(study: lp.Study) -> list[Any]:
    """Those that hold labels or could, the one in use first. A corrected one gives way."""
    if study.corpus is None:
        return []
    found = [label_column(study), *study.coded_columns, *label_columns(study.corpus)]
    found = [each for each in found if each is not None and each not in text_columns(study)]
    return list(dict.fromkeys(written_column(study, each) or each for each in found))


def coded_subject(study: lp.Study) -> str | None:
    """The labels in use, under one name before and after their first correction."""
    column = label_column(study)
    return None if column is None else str(study.coded_columns.get(column) or column)


def labels_in(study: lp.Study, column: Any) -> tuple[Any, ...]:
    """What a column holds now, with its corrections. One that does not exist is blank."""
    assert study.corpus is not None
    column = written_column(study, column) or column
    if column == label_column(study) and study.labels is not None:
        return study.labels
    try:
        with lp.collected_warnings():
            return lp.column_labels(study.corpus, column)
    except lp.LsaError:
        return (None,) * len(study.docs)


def label_counts(labels: Sequence[Any] | None) -> Counter[str]:
    """By their texts."""
    counts: Counter[str] = Counter()
    for entry, count in Counter(labels or ()).items():
        for each in each_label(entry):
            counts[str(each)] += count
    return counts


def in_own_order(label: str) -> tuple[float, str]:
    """A key that sorts whole numbers by size, and then words."""
    return len(label) if label.isdecimal() else math.inf, label.casefold()


def in_known_spelling(typed: str, known: Sequence[Any]) -> Any:
    """A typed "Refund" is the label "refund" if there is one. Nothing typed is no label."""
    typed = typed.strip()
    same = [each for each in known if str(each) == typed]
    alike = [each for each in known if str(each).strip().casefold() == typed.casefold()]
    return next(iter(same + alike), typed or None)


def typed_label(typed: str, labels: Sequence[Any]) -> Any:
    """The label that was typed for a column. Where rows have several, commas part them."""
    known = list(label_counts(labels))
    if typed.strip() in known or not any(isinstance(each, tuple) for each in labels):
        return in_known_spelling(typed, known)
    return (
        tuple(in_known_spelling(each, known) for each in typed.split(",") if each.strip()) or None
    )


# GATHERED from model.suggesting: What a classifier makes of the labels so far.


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


# GATHERED from model.review: Going through documents one after another to label them.


QUEUES = {"random": "At random", "doubtful": "Least certain", "mistaken": "Disputed labels"}
MOST_KEYS = 10
_ENOUGH_OF_EACH = 10


class Review:
    """A queue of documents, and the place in it. A label keeps its key as others are added."""

    def __init__(self) -> None:
        self.names, self.at, self.order = pd.Index([], object), 0, "random"
        self.keys: list[Any] = []
        self.has_hard_cases = False
        self._passed: set[str] = set()
        self._seen: tuple[Sequence[Any] | None, int] = (None, 0)

    @property
    def name(self) -> str | None:
        return self.names[self.at] if self.at < len(self.names) else None

    def start(self, state: State, found: Suggestions | None, order: str) -> None:
        self.names, self.at, self.order = _queue(state, order, found), 0, order

    def take(self, state: State, found: Suggestions) -> None:
        """Go on with what a new round of training doubts, and leave out what was skipped.

        The document on show stays, since a key may be on its way down for it.
        """
        self.has_hard_cases |= self.order == "doubtful" and self.at > 0
        current, is_first = self.name, self.order == "random"
        order = ("doubtful" if len(found.doubtful) else "mistaken") if is_first else self.order
        names = _queue(state, order, found)
        names = names[~names.isin([*self._passed, current])]
        self.names = names if current is None else names.insert(0, current)
        self.at, self.order = 0, order

    def go_to(self, position: int) -> None:
        if position == self.at + 1 and self.name is not None:
            self._passed.add(self.name)
        self.at = min(max(position, 0), len(self.names))

    def add_key(self, label: Any) -> None:
        if len(self.keys) < MOST_KEYS and str(label) not in map(str, self.keys):
            self.keys = [*self.keys, label]

    def keep_up_with(self, state: State) -> None:
        """Give keys to new labels, and after an Undo go back to the document that it concerns."""
        (before, steps), self._seen = self._seen, (state.labels, len(state.steps))
        if before is state.labels:
            return
        counts = label_counts(state.labels)
        # In their own order, ratings get their own numbers as keys.
        ordered = (
            sorted(counts, key=in_own_order) if len(counts) <= MOST_KEYS else counts.most_common()
        )
        for label in ordered:
            self.add_key(label if isinstance(label, str) else label[0])
        if len(state.steps) < steps and before is not None:
            rows = state.study.docs.get_indexer(self.names[: self.at + 1]).tolist()
            now = state.labels or [None] * len(before)
            undone = [at for at, row in enumerate(rows) if before[row] != now[row]]
            self.at = undone[-1] if undone else self.at

    def prompt(self, state: State, found: Suggestions | None) -> str:
        if (name := self.name) is None:
            return ""
        given, guess = label_in(state, name), suggestion(found, name)
        parts = [] if given is None else [f"Labelled “{label_text(given)}”"]
        if found is not None and guess is not None:
            chance = found.predictions.at[name, "probability"]
            sure = "" if pd.isna(chance) else f" ({chance:.0%})"
            parts.append(f"Predicted “{label_text(guess)}”{sure}")
            if name in found.doubtful.index and not state.is_multi_label:
                parts[-1] += f", or else “{found.doubtful.at[name, 'runner_up']}”"
        return lp.one_line("  ·  ".join(parts)) or "Which label?"

    def ending(self, found: Suggestions | None) -> str:
        if self.order == "mistaken":
            return "The classifier disagrees with no other label."
        if found is None:
            return "No document is left without a label. Train to find labels that may be wrong."
        return "No document is left here. Train again, choose another order, or export."


def label_in(state: State, name: str | None) -> Any:
    if name is None or state.labels is None:
        return None
    return state.labels[state.study.docs.get_loc(name)]


def suggestion(found: Suggestions | None, name: str | None) -> Any:
    return None if found is None or name is None else found.predictions.at[name, "predicted"]


def _queue(state: State, order: str, found: Suggestions | None) -> pd.Index:
    """The documents to go through, among the rows in use."""
    assert state.corpus is not None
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
            is_open[at] = bool(state.corpus.texts[at].strip())
        shuffled = np.random.default_rng(0).permutation(len(docs))
        names = docs[shuffled[is_open[shuffled]]]
    return names if state.rows is None else names[state.rows.mask(names)]


def tally(state: State, found: Suggestions | None) -> pd.DataFrame:
    """For each label: how many have it, how many others are predicted to, and its F score."""
    counts = label_counts(state.labels)
    table = pd.DataFrame({"labelled": pd.Series(counts, dtype=int)})
    table = table.loc[sorted(counts, key=in_own_order)]
    if found is not None:
        if rest := found.counts_of_the_rest:
            table["predicted"] = [rest[label] for label in table.index]
        table["F"] = found.evaluation.per_class["f"].rename(str).reindex(table.index)
    return table.rename_axis("label")


def advice(counts: pd.DataFrame, is_complete: bool) -> str:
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
    return (
        f"Right on {result.accuracy:.0%} of {len(result.labels):,} labelled documents, each tested "
        f"unseen. Always “{lp.one_line(str(result.majority))}” would get "
        f"{result.baseline['accuracy']:.0%}."
    ) + " The least certain are among them, and are harder than most." * review.has_hard_cases
