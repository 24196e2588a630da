"""Going through documents one after another to label them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.model.coding import in_own_order, label_counts
from lsa_port_gui.model.state import State
from lsa_port_gui.model.suggesting import Suggestions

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
