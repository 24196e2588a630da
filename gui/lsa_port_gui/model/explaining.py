"""What sets a class apart: its terms, and a query that finds it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import call
from lsa_port_gui.model.captions import each_label
from lsa_port_gui.model.choices import ExplainChoice, TermsChoice
from lsa_port_gui.model.findings import where, where_in_script
from lsa_port_gui.model.state import State

HELD_OUT = 0.25
MOST_TERMS = 10


@dataclass(frozen=True)
class TermTable(Analysis):
    title = "Scoring the terms"
    needs = ("counts", "labels", "rows")
    choice: TermsChoice

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        table = state.study.class_terms(self.choice.label, **where(state))
        return table.sort_values(self.choice.by, ascending=False, kind="stable")

    def code(self, state: State) -> list[str]:
        table = call("study.class_terms", self.choice.label, **where_in_script(state))
        order = f"sort_values({self.choice.by!r}, ascending=False, kind='stable')"
        return [f"scores = {table}.{order}", "print(scores.head(20))"]


def readable_scores(table: pd.DataFrame) -> pd.DataFrame:
    """A `term_table` under short headings."""
    names = {
        "direction": "way",
        "chi_square": "χ²",
        "mutual_information": "MI",
        "document_frequency": "in class",
        "elsewhere": "other",
        "q_value": "q",
    }
    signs = table["direction"].map({1: "more", -1: "less", 0: "same"})
    return table.assign(direction=signs)[list(names)].rename(columns=names)


def labels_in_filter(state: State) -> tuple[Any, ...]:
    """Each document's label, or ``None`` for one that the filter leaves out."""
    assert state.counts is not None
    if state.rows is None or state.labels is None:
        return state.labels or ()
    inside = zip(state.labels, state.rows.mask(state.counts.docs), strict=True)
    return tuple(label if is_inside else None for label, is_inside in inside)


def classes_in_filter(state: State) -> list[str]:
    found = {each for entry in set(labels_in_filter(state)) for each in each_label(entry)}
    return [name for name, label in state.classes.items() if label in found]


def evidence(state: State, term: str, label: object) -> tuple[pd.DataFrame, str]:
    """A term's observed and expected counts in and outside a class, and the test of them."""
    assert state.counts is not None
    counts = lp.contingency(state.counts, labels_in_filter(state), term, label)
    both = pd.concat({"observed": counts.observed, "expected": counts.expected}).astype(float)
    test, p = (
        ("Fisher's exact p", counts.fisher_p_value)
        if counts.low_expected
        else ("p", counts.p_value)
    )
    chance = f"= {p:.3f}" if p >= 0.001 else "< 0.001"
    table = both.set_axis(pd.Index(both.index.map(", ".join), name=""))
    return table, f"χ² = {counts.chi_square:.1f}; {test} {chance}"


def uses_in_class(state: State, documents: pd.Index, label: object) -> pd.Index:
    """``documents``, with those of the class first."""
    assert state.counts is not None
    assert state.labels is not None
    entries = (state.labels[at] for at in state.counts.docs.get_indexer(documents))
    inside = pd.Series([label in each_label(entry) for entry in entries], dtype=bool)
    return documents[inside].append(documents[~inside])


@dataclass(frozen=True, eq=False)
class Explained:
    """An explanation with its tables, which take too long to make on the interface thread."""

    explanation: lp.Explanation
    candidates: list[pd.DataFrame]
    documents: list[pd.DataFrame]


@dataclass(frozen=True)
class Explain(Analysis):
    title = "Trying terms"
    needs = ("space", "labels", "rows")
    choice: ExplainChoice

    def run(self, state: State, progress: lp.Progress) -> Explained:
        options = self._options(state) | where(state)
        found = state.study.explain_class(self.choice.label, **options, progress=progress)
        candidates = [*(step.candidates for step in found.steps), found.candidates]
        return Explained(found, candidates, [step.documents for step in found.steps])

    def code(self, state: State) -> list[str]:
        options = self._options(state) | where_in_script(state)
        found = call("study.explain_class", self.choice.label, **options)
        return [f"explanation = {found}", "print(explanation.table)"]

    def _options(self, state: State) -> dict:
        assert state.space is not None
        # A change of the settings may have taken some of the chosen terms away.
        terms = [term for term in self.choice.terms if term in state.space.terms]
        return {
            "terms": terms,
            "most_terms": 0,
            "held_out": HELD_OUT if self.choice.holds_out else None,
        }
