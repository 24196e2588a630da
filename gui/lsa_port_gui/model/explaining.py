"""What sets a class apart: its terms, and a query that finds it."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import STUDY, Call, Variable
from lsa_port_gui.model.captions import each_label
from lsa_port_gui.model.choices import ExplainChoice
from lsa_port_gui.model.state import State

HELD_OUT = 0.25
MOST_TERMS = 10
_PRINTED_TERMS = 20
_HEADINGS = {
    "direction": "way",
    "chi_square": "χ²",
    "mutual_information": "MI",
    "document_frequency": "in class",
    "elsewhere": "other",
    "q_value": "q",
}
_DIRECTIONS = {1: "more", -1: "less", 0: "same"}


@dataclass(frozen=True)
class TermTable(Analysis):
    title = "Scoring the terms"
    needs = ("counts", "labels", "rows", "unit")
    label: str
    by: str

    def call(self, state: State) -> Call:
        table = STUDY.class_terms(self.label, where=state.where)
        return Variable("scores", table.sort_values(self.by, ascending=False, kind="stable"))

    def printouts(self, answer: Call, state: State) -> list[Call]:
        printouts = [answer.head(_PRINTED_TERMS)]
        term = state.choices.terms.term
        if term is not None and state.counts is not None and term in state.counts.terms:
            counts = contingency_of(state, term, self.label)
            printouts += [counts, counts.observed, counts.expected]
        return printouts


@dataclass(frozen=True, eq=False)
class ExplanationTables:
    """An explanation with its tables, which take too long to make on the interface thread."""

    explanation: lp.Explanation
    candidates: list[pd.DataFrame]
    documents: list[pd.DataFrame]


@dataclass(frozen=True)
class Explain(Analysis):
    title = "Trying terms"
    needs = ("space", "labels", "rows", "unit")
    choice: ExplainChoice

    def call(self, state: State) -> Call:
        assert state.space is not None
        # A change of the settings may have taken some of the chosen terms away.
        terms = [term for term in self.choice.terms if term in state.space.terms]
        held_out = HELD_OUT if self.choice.holds_out else None
        explanation = STUDY.explain_class(
            self.choice.label, terms=terms, most_terms=0, held_out=held_out, where=state.where
        )
        return Variable("explanation", explanation)

    def present(
        self, answer: lp.Explanation, state: State, progress: lp.Progress
    ) -> ExplanationTables:
        candidates = [*(step.candidates for step in answer.steps), answer.candidates]
        return ExplanationTables(answer, candidates, [step.documents for step in answer.steps])

    def printouts(self, answer: Call, state: State) -> list[Call]:
        return [answer.table]


def format_scores(table: pd.DataFrame) -> pd.DataFrame:
    """The result of `TermTable` under short headings."""
    table = table.assign(direction=table["direction"].map(_DIRECTIONS))
    return table[list(_HEADINGS)].rename(columns=_HEADINGS)


def classes_in_filter(state: State) -> list[str]:
    found = {each for entry in set(_labels_in_filter(state)) for each in each_label(entry)}
    return [name for name, label in state.classes.items() if label in found]


def contingency_of(state: State, term: str, label: str) -> Call:
    """The call for a term's 2 × 2 table with a class, among the rows in use."""
    return Variable("contingency", STUDY.contingency(term, label, where=state.where))


def describe_contingency(counts: lp.Contingency) -> str:
    scores = f"χ² = {counts.chi_square:.3f}; MI = {counts.mutual_information:.3f} bits"
    if counts.p_by_units is not None:
        test, p_value = "p by units", counts.p_by_units
    elif counts.low_expected:
        test, p_value = "Fisher's exact p", counts.fisher_p_value
    else:
        test, p_value = "p", counts.p_value
    if pd.isna(p_value):
        return f"{scores}; too few independent units to test"
    chance = f"= {p_value:.3f}" if p_value >= 0.001 else "< 0.001"
    return f"{scores}; {test} {chance}"


def uses_in_class(state: State, documents: pd.Index, label: object) -> pd.Index:
    """``documents``, with those of the class first."""
    assert state.labels is not None
    entries = (state.labels[at] for at in state.study.docs.get_indexer(documents))
    is_inside = pd.Series([label in each_label(entry) for entry in entries], dtype=bool)
    return documents[is_inside].append(documents[~is_inside])


def _labels_in_filter(state: State) -> tuple[Any, ...]:
    """Each document's label, or ``None`` for one that the filter leaves out."""
    if state.rows is None or state.labels is None:
        return state.labels or ()
    pairs = zip(state.labels, state.rows.mask(state.study.docs), strict=True)
    return tuple(label if is_inside else None for label, is_inside in pairs)
