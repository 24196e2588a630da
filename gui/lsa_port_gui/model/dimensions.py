"""The dimensions of a space: how many to keep, and what stands at the ends of each."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import LP, SPACE, STUDY, Call, Variable
from lsa_port_gui.model.state import State

SCORE = "macro_f"
_AS_GOOD = 0.01
_FOLDS_UP_TO = 2000
_TEST_SHARE = 0.25
_K_FOR_SEARCH = 100
_LARGE_CORPUS = 500
_VALUES_SHOWN = 30
_AT_EACH_END = 20
_TERMS_IN_OVERVIEW = 14


@dataclass(frozen=True)
class ScoreByK(Analysis):
    """Rocchio's classifier is quick, and has nothing to tune but the space.

    Empty texts and small classes are for the Classify view to warn of.
    """

    title = "Testing each k"
    needs = ("weighted", "labels")
    is_quiet = True

    def call(self, state: State) -> Call:
        is_large = sum(label is not None for label in state.labels or ()) > _FOLDS_UP_TO
        return STUDY.curve("rocchio", over="k", test=_TEST_SHARE if is_large else None)


@dataclass(frozen=True, eq=False)
class Ends:
    """The ends of every dimension. ``note`` says what the ``overview``'s shares are shares of."""

    overview: pd.DataFrame
    note: str
    tables: list[pd.DataFrame]

    def end(self, dimension: int, pole: str, kind: str) -> pd.DataFrame:
        return _end(self.tables[dimension], pole, kind)

    def terms(self, dimension: int) -> list[str]:
        """Those of its row in the ``overview``."""
        poles = "+" if "terms" in self.overview else "+-"
        most = _TERMS_IN_OVERVIEW // len(poles)
        return [term for pole in poles for term in self.end(dimension, pole, "term").index[:most]]


@dataclass(frozen=True)
class Poles(Analysis):
    title = "Reading the dimensions"
    rotated: bool

    def call(self, state: State) -> Call:
        return LP.varimax(SPACE) if self.rotated else SPACE

    def present(
        self, answer: lp.Rotation | lp.LSASpace, state: State, progress: lp.Progress
    ) -> Ends:
        space = state.space
        assert space is not None
        tables = []
        for dimension in range(space.k):
            progress(self.title, dimension / space.k)
            tables.append(answer.poles(dimension, _AT_EACH_END))
        columns, note = _strengths(space, answer)
        # A topic has its heavy terms at one end, and only noise at the other.
        ends = {"+": "terms"} if self.rotated else {"+": "positive end", "-": "negative end"}
        most = _TERMS_IN_OVERVIEW // len(ends)
        for pole, name in ends.items():
            columns[name] = [", ".join(_end(table, pole, "term").index[:most]) for table in tables]
        numbers = pd.RangeIndex(1, space.k + 1, name="topic" if self.rotated else "dimension")
        return Ends(pd.DataFrame(columns, numbers), note, tables)

    def printouts(self, answer: Call, state: State) -> list[Call]:
        return [Variable("topics", answer.topics())] if self.rotated else []


@dataclass(frozen=True)
class WholeSpectrum(Analysis):
    title = "Computing all singular values"
    needs = ("weighted",)

    def call(self, state: State) -> Call:
        return LP.whole_spectrum(STUDY.fitted_matrix)


def value_count(space: lp.LSASpace) -> int:
    """How many singular values its matrix has. Folded-in documents are no part of that."""
    return min(len(space.terms), len(space.without_folded().docs))


def values_shown(fit: lp.LSASpace) -> int:
    return max(fit.k, min(len(fit.spectrum), _VALUES_SHOWN))


def purpose_choices(fit: lp.LSASpace, scores: pd.DataFrame | None) -> pd.DataFrame:
    """A row for each use of a space for which these data suggest a k."""
    rows = []
    knees = lp.knee_candidates(fit.spectrum[: values_shown(fit)], prominent=True)
    if knees:
        rows.append(("Overview", knees[0], "the first prominent knee; too few for search"))
    if value_count(fit) >= _LARGE_CORPUS:
        rows.append(("Search", _K_FOR_SEARCH, "a rule of thumb; 50 to 300 usually do well"))
    if scores is not None:
        enough = (scores[SCORE] >= scores[SCORE].max() - _AS_GOOD).idxmax()
        rows.append(("Labels", enough, "the fewest within 0.01 of the best score"))
    return _table_of_k(rows, "For")


def rule_choices(space: lp.LSASpace, whole: np.ndarray | None) -> pd.DataFrame:
    """The k of each of R's rules. It is missing if that takes more values than are known."""
    count = value_count(space)
    known = space.spectrum if whole is None else whole
    is_whole = len(known) == count
    share = kaiser = ndocs = None
    if is_whole:
        share = lp.dimcalc_share()(known)
    if is_whole or known[-1] < 0.999:
        kaiser = lp.dimcalc_kaiser()(known)
    ndocs_rule = lp.dimcalc_ndocs(len(space.without_folded().docs))
    if is_whole or ndocs_rule(known) < len(known):
        ndocs = ndocs_rule(known)
    rules = [
        ("Share", share, "the values sum to half of their total"),
        ("Kaiser", kaiser, "the values that are at least 1"),
        ("Ndocs", ndocs, "the values sum to the number of documents"),
        ("Fraction", lp.dimcalc_fraction()(np.ones(count)), "one dimension in 50"),
    ]
    # As in `lsa`, a rule never gives fewer than two dimensions.
    rows = [(name, k if k is None else min(max(k, 2), count), text) for name, k, text in rules]
    return _table_of_k(rows, "Rule")


def tabulate_each_k(fit: lp.LSASpace) -> pd.DataFrame:
    """Each singular value, with the share kept and the error at that k."""
    index = pd.Index(np.arange(len(fit.spectrum)) + 1, name="k")
    table = pd.DataFrame({"value": fit.spectrum}, index)
    if fit.norm is None:
        return table
    return table.assign(kept=fit.share_kept(), error=fit.frobenius_error())


def _table_of_k(rows: list[Any], heading: str) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[heading, "k", "Meaning"], dtype=object)
    return table.astype({"k": "Int64"}).set_index(heading)


def _strengths(space: lp.LSASpace, axes: lp.Rotation | lp.LSASpace) -> tuple[dict[str, Any], str]:
    """The column that says how strong each dimension is, and a note on it."""
    if not isinstance(axes, lp.Rotation):
        return {"value": space.sk}, ""
    if space.norm is None:
        return {"% of space": 100 * axes.shares.to_numpy()}, ""
    shares = axes.shares_of_matrix.to_numpy()
    note = f"Together the topics hold {shares.sum():.0%} of the matrix's sum of squares."
    return {"% of matrix": 100 * shares}, note


def _end(table: pd.DataFrame, pole: str, kind: str) -> pd.DataFrame:
    rows = table[(table["pole"] == pole) & (table["kind"] == kind)]
    return rows.set_index("name").rename_axis(kind)[["coordinate"]]
