"""The ends of every dimension."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

# GATHERED from model.rules: Which k suits what, the k that each of R's rules would choose, and
# what each k keeps.


SCORE = "macro_f"
_AS_GOOD = 0.01
_FOLDS_UP_TO = 2000
_TEST_SHARE = 0.25
_FOR_SEARCH = 100
_LARGE_CORPUS = 500


@dataclass(frozen=True)
class ScoreByK(Analysis):
    """Rocchio's classifier is quick, and has nothing to tune but the space."""

    title = "Testing each k"
    needs = ("weighted", "labels")

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame:
        is_large = sum(label is not None for label in state.labels or ()) > _FOLDS_UP_TO
        test = _TEST_SHARE if is_large else None
        # Empty texts and small classes are for the Classify view to tell of.
        with lp.collected_warnings():
            return state.study.curve("rocchio", over="k", test=test, progress=progress)


def value_count(space: lp.LSASpace) -> int:
    """How many singular values its matrix has. Folded-in documents are no part of that."""
    return min(len(space.terms), len(space.without_folded().docs))


def values_shown(fit: lp.LSASpace) -> int:
    return max(fit.k, min(len(fit.spectrum), 30))


def purpose_choices(fit: lp.LSASpace, scores: pd.DataFrame | None) -> pd.DataFrame:
    """A row for each use of a space for which these data suggest a k."""
    rows = []
    if knees := lp.knee_candidates(fit.spectrum[: values_shown(fit)], prominent=True):
        rows.append(("Overview", knees[0], "the first prominent knee; too few for search"))
    if value_count(fit) >= _LARGE_CORPUS:
        rows.append(("Search", _FOR_SEARCH, "a rule of thumb; 50 to 300 usually do well"))
    if scores is not None:
        enough = (scores[SCORE] >= scores[SCORE].max() - _AS_GOOD).idxmax()
        rows.append(("Labels", enough, "the fewest within 0.01 of the best score"))
    return _table(rows, "For")


def rule_choices(space: lp.LSASpace, whole: np.ndarray | None) -> pd.DataFrame:
    """A row for each rule. Its k is missing if that takes more singular values than are known."""
    count = value_count(space)
    known = space.spectrum if whole is None else whole
    is_whole = len(known) == count
    ndocs = lp.dimcalc_ndocs(len(space.without_folded().docs))
    rules = [
        ("Share", "the values sum to half of their total", lp.dimcalc_share(), is_whole),
        (
            "Kaiser",
            "the values that are at least 1",
            lp.dimcalc_kaiser(),
            is_whole or known[-1] < 0.999,
        ),
        (
            "Ndocs",
            "the values sum to the number of documents",
            ndocs,
            is_whole or ndocs(known) < len(known),
        ),
    ]
    rows = [
        (name, rule(known) if is_known else None, meaning)
        for name, meaning, rule, is_known in rules
    ]
    rows.append(("Fraction", lp.dimcalc_fraction()(np.ones(count)), "one dimension in 50"))
    # As in `lsa`, a rule never gives fewer than two dimensions.
    rows = [(name, k if k is None else min(max(k, 2), count), meaning) for name, k, meaning in rows]
    return _table(rows, "Rule")


def _table(rows: list[Any], heading: str) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=[heading, "k", "Meaning"], dtype=object)
    return table.astype({"k": "Int64"}).set_index(heading)


def each_k(fit: lp.LSASpace) -> pd.DataFrame:
    """Each singular value, with the share kept and the error at that k."""
    table = pd.DataFrame(
        {"value": fit.spectrum}, pd.Index(np.arange(len(fit.spectrum)) + 1, name="k")
    )
    if fit.norm is None:
        return table
    return table.assign(kept=fit.share_kept(), error=fit.frobenius_error())


# GATHERED from model.poles: The ends of every dimension.


_AT_EACH_END = 20
_IN_OVERVIEW = 7


@dataclass(frozen=True, eq=False)
class Ends:
    """``note`` says what the shares in the ``overview`` are shares of."""

    overview: pd.DataFrame
    note: str
    tables: list[pd.DataFrame]

    def end(self, dimension: int, pole: str, kind: str) -> pd.DataFrame:
        return _end(self.tables[dimension], pole, kind)

    def terms(self, dimension: int) -> list[str]:
        """Those of its row in the ``overview``."""
        poles = "+" if "terms" in self.overview else "+-"
        most = 2 * _IN_OVERVIEW // len(poles)
        return [term for pole in poles for term in self.end(dimension, pole, "term").index[:most]]


@dataclass(frozen=True)
class Poles(Analysis):
    title = "Reading the dimensions"
    rotated: bool

    def run(self, state: State, progress: lp.Progress) -> Ends:
        space = state.space
        assert space is not None
        axes: lp.Rotation | lp.LSASpace = (
            lp.varimax(space, progress=progress) if self.rotated else space
        )
        tables = []
        for dimension in range(space.k):
            progress(self.title, dimension / space.k)
            tables.append(axes.poles(dimension, _AT_EACH_END))
        # A topic has its heavy terms at one end, and only noise at the other.
        ends = {"+": "terms"} if self.rotated else {"+": "positive end", "-": "negative end"}
        most = 2 * _IN_OVERVIEW // len(ends)
        words = {
            name: [", ".join(_end(table, pole, "term").index[:most]) for table in tables]
            for pole, name in ends.items()
        }
        strength, note = _strengths(space, axes)
        numbers = pd.RangeIndex(1, space.k + 1, name="topic" if self.rotated else "dimension")
        return Ends(pd.DataFrame(strength | words, numbers), note, tables)

    def code(self, state: State) -> list[str]:
        return ["topics = lp.varimax(space).topics()", "print(topics)"] if self.rotated else []


def _strengths(
    space: lp.LSASpace, axes: lp.Rotation | lp.LSASpace
) -> tuple[dict[str, np.ndarray], str]:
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
