"""How well a ranking finds the relevant documents, by the measures of TREC.

They are those of Manning, Raghavan and Schütze, Introduction to Information Retrieval, chapter 8.
Each follows from the ranks of the relevant documents, so nothing else of a ranking is kept.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_between, check_choice, check_count, one_or_many, refusal
from lsa_port.core.errors import (
    LsaError,
    Quoted,
    Setting,
    format_count,
    list_items,
    unknown_name,
    warn,
)
from lsa_port.core.notebook import html_view
from lsa_port.table.cells import as_label, is_missing
from lsa_port.table.frames import as_pandas

DEFAULT_CUTOFFS = (5, 10)

_TENTHS = np.arange(11)
_RECALL_LEVELS = pd.Index(_TENTHS / 10, name="recall")
# In floating point 0.7 × 10 is above 7, and would ask for an eighth document.
_ROUNDING = 1e-9
_MARKS = {
    **dict.fromkeys(("r", "+", "y", "yes", "true", "x", "relevant"), True),
    **dict.fromkeys(("n", "-", "no", "false", "nonrelevant", "not relevant", "irrelevant"), False),
}


class RankingEvaluation:
    """How well one ranking finds the relevant documents. `evaluate_ranking` makes it.

    Parameters
    ----------
    relevant
        The relevant documents.
    ranks
        The rank of each, from 1, or infinity where the ranking lacks it.
    retrieved
        The length of the ranking.

    Attributes
    ----------
    retrieved : int
        The length of the ranking.
    """

    def __init__(self, relevant: Sequence[Hashable], ranks: np.ndarray, retrieved: int) -> None:
        self._relevant, self._ranks, self.retrieved = relevant, ranks, retrieved
        self._sorted = np.sort(ranks)
        # The precision at each relevant document, which is 0 for one that is never found.
        self._precisions = np.arange(1, len(ranks) + 1) / self._sorted

    def __repr__(self) -> str:
        found = np.isfinite(self._ranks).sum()
        return (
            f"<RankingEvaluation: {found:,} of {len(self._ranks):,} relevant documents among "
            f"{self.retrieved:,}; average precision {self.average_precision:.3f}, "
            f"R-precision {self.r_precision:.3f}>"
        )

    def _repr_html_(self) -> str:
        return html_view(repr(self)[1:-1], self.table)

    def precision(self, n: int | None = None) -> float:
        """The share of the first ``n`` places that hold a relevant document.

        Parameters
        ----------
        n
            By default the whole ranking. Places beyond its end count as not relevant.

        Returns
        -------
        float
            From 0 to 1.
        """
        n = self._cutoff(n)
        return self._found_by(n) / max(n, 1)

    def recall(self, n: int | None = None) -> float:
        """The share of the relevant documents that are among the first ``n``.

        Parameters
        ----------
        n
            By default the whole ranking.

        Returns
        -------
        float
            From 0 to 1.
        """
        return self._found_by(self._cutoff(n)) / len(self._ranks)

    def interpolated_precision(self, recall: float) -> float:
        """The highest precision at this recall or any higher one.

        Parameters
        ----------
        recall
            From 0 to 1.

        Returns
        -------
        float
            It is 0 if the ranking never reaches that recall.
        """
        return float(self._interpolate(np.array(check_between("recall", recall, 0, 1))))

    @property
    def r_precision(self) -> float:
        """The precision at R, the number of relevant documents. There it equals the recall."""
        return self.precision(len(self._ranks))

    @property
    def average_precision(self) -> float:
        """The mean of the precision at each relevant document. One that is missed counts as 0."""
        return float(self._precisions.mean())

    @property
    def curve(self) -> pd.Series:
        """The `interpolated_precision` at the 11 levels of recall 0, 0.1, …, 1."""
        return pd.Series(self._interpolate(_TENTHS / 10), _RECALL_LEVELS, name="precision")

    @property
    def ranks(self) -> pd.Series:
        """The rank of each relevant document, best first. It is missing for one that is missed."""
        documents = pd.Index(list(self._relevant), name="document", tupleize_cols=False)
        ranks = pd.Series(self._ranks, documents, name="rank").sort_values(kind="stable")
        return ranks.replace(np.inf, np.nan).astype("Int64")

    @property
    def table(self) -> pd.DataFrame:
        """By rank: whether it is ``relevant``, and the measures down to there.

        They are ``precision``, ``recall``, their harmonic mean ``F``, and the ``interpolated``
        precision.
        """
        ranks, size = np.arange(1, self.retrieved + 1), len(self._ranks)
        found = self._sorted.searchsorted(ranks, "right")
        columns = {
            "relevant": np.diff(found, prepend=0) > 0,
            "precision": found / ranks,
            "recall": found / size,
            "F": 2 * found / (ranks + size),
            "interpolated": self._interpolate(found / size),
        }
        return pd.DataFrame(columns, pd.RangeIndex(1, self.retrieved + 1, name="rank"))

    def _cutoff(self, n: int | None) -> int:
        return check_count("n", n, also=(None,)) or self.retrieved

    def _found_by(self, n: int) -> int:
        return int(self._sorted.searchsorted(n, "right"))

    def _interpolate(self, recall: np.ndarray) -> np.ndarray:
        best_from_here = np.maximum.accumulate(self._precisions[::-1])[::-1]
        needed = np.ceil(recall * len(self._ranks) - _ROUNDING).astype(np.intp)
        return best_from_here[np.maximum(needed, 1) - 1]


class SearchEvaluation:
    """How well some ways of ranking answer the same queries.

    `Study.evaluate_search` and `evaluate_search` make it.

    Parameters
    ----------
    results
        The name of a ranking → the evaluation of each query.
    queries
        By query: its ``relevant`` documents, and its ``text`` if that is known.
    at
        The ranks at which precision and recall are given.
    unjudged
        The queries that were left out, since they have no relevant document.
    unknown
        The relevant documents that the collection lacks. They count as missed.

    Attributes
    ----------
    queries : pandas.DataFrame
        The queries that were scored.
    unjudged, unknown : tuple
        As above.
    """

    def __init__(
        self,
        results: Mapping[str, Sequence[RankingEvaluation]],
        queries: pd.DataFrame,
        at: Sequence[int],
        unjudged: Iterable[Hashable] = (),
        unknown: Iterable[Hashable] = (),
    ) -> None:
        self._results, self._at, self.queries = results, at, queries
        self.unjudged, self.unknown = tuple(unjudged), tuple(unknown)

    def __repr__(self) -> str:
        return f"{self._title()}\n{self.means.to_string(float_format='{:.3f}'.format)}"

    def _repr_html_(self) -> str:
        return html_view(self._title(), self.means)

    @property
    def means(self) -> pd.DataFrame:
        """By ranking, the means over the queries: ``MAP``, ``R-precision``, ``P@n`` and ``R@n``."""
        rows = [self._measures(each).mean(axis=0) for each in self._results.values()]
        return pd.DataFrame(rows, self._names(), measure_names(self._at))

    @property
    def by_query(self) -> pd.DataFrame:
        """By ranking and query: the average precision ``AP``, and the other measures of `means`."""
        rows = np.vstack([self._measures(each) for each in self._results.values()])
        index = pd.MultiIndex.from_product([self._names(), self.queries.index])
        return pd.DataFrame(rows, index, ["AP", *measure_names(self._at)[1:]])

    @property
    def curve(self) -> pd.DataFrame:
        """Recall × rankings: the mean interpolated precision at 0, 0.1, …, 1."""
        columns = [
            np.mean([each._interpolate(_TENTHS / 10) for each in results], axis=0)
            for results in self._results.values()
        ]
        return pd.DataFrame(np.transpose(columns), _RECALL_LEVELS, self._names())

    def query(self, query: Hashable, by: str | None = None) -> RankingEvaluation:
        """All that is known of one query.

        Parameters
        ----------
        query
            Its id, or its text.
        by
            The name of a ranking. By default the first.

        Returns
        -------
        RankingEvaluation
            With the ranks of its relevant documents, and its own curve.
        """
        by = check_choice("by", by, self._results, also=(None,)) or next(iter(self._results))
        for known in (self.queries.index, self.queries.get("text", ())):
            at = find_ids([query], known)[0]
            if at >= 0:
                return self._results[by][at]
        if find_ids([query], self.unjudged)[0] >= 0:
            raise LsaError(f"The query {list_items([query])} has no relevant document.")
        raise unknown_name("query", query, map(str, self.queries.index))

    def _title(self) -> str:
        return f"Search, judged on {count_queries(len(self.queries))}"

    def _names(self) -> pd.Index:
        return pd.Index(list(self._results), name="by")

    def _measures(self, results: Sequence[RankingEvaluation]) -> np.ndarray:
        """Queries × `measure_names`."""
        rows = []
        for each in results:
            at_cutoffs = (*map(each.precision, self._at), *map(each.recall, self._at))
            rows.append((each.average_precision, each.r_precision, *at_cutoffs))
        return np.array(rows)


def evaluate_ranking(ranking: Any, relevant: Any) -> RankingEvaluation:
    """Precision, recall, R-precision, average precision and the curve of one ranking.

    Parameters
    ----------
    ranking
        Documents, best first; the hits of a search; or a Series or dict of scores by document.
        Or, as an exercise gives it, whether each place is relevant: ``"RNNR"`` or ``[1, 0, 0, 1]``.
    relevant
        All the relevant documents, where 7 and "7" are the same; or a dict of grades by document,
        of which those above 0 count. With marks, how many there are in the whole collection.

    Returns
    -------
    RankingEvaluation
        A relevant document that the ranking lacks counts as never found.

    Examples
    --------
    >>> result = lp.evaluate_ranking(["d3", "d5", "d1", "d2"], {"d1", "d3", "d6"})
    >>> result.precision(2), round(result.recall(4), 3), round(result.average_precision, 3)
    (0.5, 0.667, 0.556)
    >>> lp.evaluate_ranking("RRNNN NNNRN RNNNR NNNNR", 8).precision()
    0.3
    """
    if isinstance(relevant, Integral):
        return _evaluate_marks(ranking, check_count("relevant", relevant))
    wanted = relevant_documents(relevant)
    if not wanted:
        raise LsaError(Setting("relevant"), " holds no document, so there is nothing to find.")
    return _evaluate_documents(ranking, wanted)


def evaluate_search(
    rankings: Mapping[Any, Any], relevant: Any, *, at: int | Iterable[int] = DEFAULT_CUTOFFS
) -> SearchEvaluation:
    """MAP and the other means over some queries, for rankings that were made in any way.

    Parameters
    ----------
    rankings
        Query → its ranking, as for `evaluate_ranking`. To compare several methods, a dict of such
        dicts by name.
    relevant
        A dict or Series of query → its relevant documents, or the table of `read_queries`.
    at
        The ranks at which to give precision and recall.

    Returns
    -------
    SearchEvaluation
        A query without a relevant document is left out, and one without a ranking scores 0. Both
        come with a warning.

    Examples
    --------
    >>> rankings = {"q1": ["d1", "d2", "d3"], "q2": ["d3", "d2", "d1"]}
    >>> lp.evaluate_search(rankings, {"q1": ["d1"], "q2": ["d2"]}).means["MAP"].tolist()
    [0.75]
    """
    cutoffs = check_cutoffs(at)
    queries = _as_judged_queries(relevant)
    methods = _rankings_by_method(rankings)
    asked = list(dict.fromkeys(query for each in methods.values() for query in each))
    is_known = find_ids(asked, queries.index) >= 0
    if not is_known.any():
        raise unmatched_error("queries of the rankings", asked, "judged queries", queries.index)
    extra = [query for query, known in zip(asked, is_known, strict=True) if not known]
    queries, unjudged = leave_out_unjudged(queries, extra)
    results = {}
    for name, of_method in methods.items():
        places, lists = find_ids(queries.index, list(of_method)), list(of_method.values())
        if (places < 0).any():
            lacking = Quoted(list_items(queries.index[places < 0]))
            warn(f"These queries have no ranking in {name!r}, and score 0: ", lacking, ".")
        results[name] = [
            _evaluate_documents(lists[place] if place >= 0 else [], wanted)
            for place, wanted in zip(places, queries["relevant"], strict=True)
        ]
        if not any(each.average_precision for each in results[name]):
            warn(f"No relevant document is anywhere in {name!r}. Are they named in the same way?")
    return SearchEvaluation(results, queries, cutoffs, unjudged)


def measure_names(at: Sequence[int]) -> list[str]:
    return ["MAP", "R-precision", *(f"P@{n}" for n in at), *(f"R@{n}" for n in at)]


def check_cutoffs(at: Any) -> list[int]:
    return sorted({check_count("at", n) for n in one_or_many(at)})


def count_queries(count: int) -> str:
    return "1 query" if count == 1 else f"{count:,} queries"


def leave_out_unjudged(
    queries: pd.DataFrame, others: Sequence[Hashable] = ()
) -> tuple[pd.DataFrame, list[Hashable]]:
    """The queries that have a relevant document; and the ids of the rest, with some ``others``."""
    is_judged = np.array([len(each) > 0 for each in queries["relevant"]], bool)
    if not is_judged.any():
        raise LsaError("No query has a relevant document.", setting="judgements")
    unjudged = [*queries.index[~is_judged], *others]
    if unjudged:
        what = f"Left out {count_queries(len(unjudged))} without a relevant document: "
        warn(what, Quoted(list_items(unjudged)), ".")
    return queries[is_judged], unjudged


def relevant_documents(given: Any) -> list[Any]:
    """Each once: from one document, several, a table of hits, or grades or a mask by document."""
    given = as_pandas(given)
    if isinstance(given, pd.DataFrame):
        given = given.index
    elif isinstance(given, Mapping) or _is_by_document(given):
        given = [document for document, grade in given.items() if is_relevant(grade)]
    elif isinstance(given, Set):
        given = sorted(given, key=as_label)
    elif isinstance(given, str) or not isinstance(given, Iterable):
        given = [given]
    by_label = {as_label(document): document for document in given}
    if any(map(pd.api.types.is_bool, by_label.values())):
        raise LsaError("Name the relevant documents, or give a Series of booleans by document.")
    return [document for label, document in by_label.items() if label]


def is_relevant(grade: Any) -> bool:
    """Whether a judgement says yes: a grade above 0, or a word or mark for it."""
    if isinstance(grade, Real | np.bool_):
        return bool(float(grade) > 0)
    text = as_label(grade).casefold()
    if text in _MARKS or not text:
        return _MARKS.get(text, False)
    try:
        return float(text.replace(",", ".")) > 0
    except ValueError:
        raise LsaError(
            "A judgement is a number, where above 0 is relevant, or yes or no, or R or N; not ",
            Quoted(list_items([grade])),
            ".",
        ) from None


def find_ids(ids: Iterable[Any], known: Iterable[Any]) -> np.ndarray:
    """The position of each id among the ``known``, or -1.

    Files and spreadsheets make 7 of "7", "007" and "7.0", so these match where only one fits.
    """
    known_labels = list(map(as_label, known))
    exact = _unique_positions(known_labels)
    labels = list(map(as_label, ids))
    positions = np.array([exact.get(label, -1) for label in labels], np.intp)
    if (positions < 0).any():
        loose = _unique_positions(map(_loose_id, known_labels))
        for at in np.flatnonzero(positions < 0):
            positions[at] = loose.get(_loose_id(labels[at]), -1)
    return positions


def unmatched_error(
    what: str, ids: Sequence[Any], other: str, known: Any, *advice: str | Setting
) -> LsaError:
    """For two lists of ids that have none in common."""
    return LsaError(
        f"The {what} are ",
        Quoted(list_items(ids, 3)),
        f", but the {other} are ",
        Quoted(list_items(known, 3)),
        ".",
        *advice,
        setting="judgements",
    )


def _unique_positions(labels: Iterable[str]) -> dict[str, int]:
    """A label that repeats stands for no position."""
    positions: dict[str, int] = {}
    for at, label in enumerate(labels):
        positions[label] = -1 if label in positions else at
    return positions


def _loose_id(label: str) -> str:
    number = re.fullmatch(r"0*([0-9]+)(?:\.0)?", label)
    return number[1] if number else label.casefold()


def _is_by_document(given: Any) -> bool:
    """Whether a Series holds numbers under the documents' index, rather than the documents."""
    if not isinstance(given, pd.Series) or given.dtype.kind not in "biuf":
        return False
    if given.dtype.kind == "b" or not pd.api.types.is_integer_dtype(given.index):
        return True
    # Under numbered rows, ids are whole and differ from each other, as scores and grades do not.
    values = given.dropna()
    are_ids = values.is_unique and bool((values % 1 == 0).all())
    return not are_ids or given.name in ("cosine", "score")


def _evaluate_marks(ranking: Any, total: int) -> RankingEvaluation:
    ranking = as_pandas(ranking)
    if isinstance(ranking, str):
        ranking = re.findall(r"[^\s,;]", ranking)
    is_listed = isinstance(ranking, Iterable) and not isinstance(ranking, Set | Mapping)
    marks = [as_label(mark).casefold() for mark in ranking] if is_listed else [""]
    if not all(mark in _MARKS or mark in ("0", "1") for mark in marks):
        raise LsaError(
            "With a number for ",
            Setting("relevant"),
            ', the ranking is marks, as "RNNR" or [1, 0, 0, 1]. For a ranking of documents, give '
            f"the relevant ones as a list, such as [{total}].",
        )
    found = np.flatnonzero([is_relevant(mark) for mark in marks]) + 1.0
    if len(found) > total:
        shown = format_count(len(found), "relevant document")
        raise LsaError(Setting("relevant"), f" is {total:,}, but the ranking marks {shown}.")
    ranks = np.append(found, np.full(total - len(found), np.inf))
    return RankingEvaluation(range(1, total + 1), ranks, len(marks))


def _evaluate_documents(ranking: Any, relevant: Sequence[Any]) -> RankingEvaluation:
    documents = _ranked_documents(ranking)
    kind = pd.api.types.infer_dtype(documents, skipna=False)
    keys: list[Any] = list(map(as_label, relevant))
    # A ranking may be as long as the collection, so the few relevant ids are converted instead.
    if kind == "integer":
        is_by_row = isinstance(ranking, pd.DataFrame) and ranking.index.name is None
        if is_by_row and all(isinstance(each, str) for each in relevant):
            warn(
                "The hits go by the numbers of their rows, which may not be the ids of the "
                "relevant documents. Those of study.with_document_names() go by name."
            )
        keys = [int(key) if re.fullmatch(r"-?[0-9]+", key) else key for key in keys]
    elif kind != "string":
        documents = list(map(as_label, documents))
    elif not all(isinstance(each, str) for each in relevant):
        places = find_ids(relevant, documents)
        keys = [documents[at] if at >= 0 else key for at, key in zip(places, keys, strict=True)]
    rank_of = dict(zip(documents, range(1, len(documents) + 1), strict=True))
    if len(rank_of) < len(documents):
        listed = pd.Index(documents)
        raise LsaError(
            "A ranking lists each document once, and this one repeats ",
            Quoted(list_items(listed[listed.duplicated()].unique())),
            ". If these are marks, give the number of relevant documents as ",
            Setting("relevant"),
            ".",
        )
    ranks = np.array([rank_of.get(key, np.inf) for key in keys], float)
    return RankingEvaluation(relevant, ranks, len(documents))


def _ranked_documents(ranking: Any) -> list[Any]:
    ranking = as_pandas(ranking)
    if isinstance(ranking, Mapping) or _is_by_document(ranking):
        scores = pd.to_numeric(pd.Series(ranking), errors="coerce")
        if scores.isna().all() and len(scores):
            raise refusal("ranking", ranking, "a list of documents, or numbers by document")
        return scores.dropna().sort_values(ascending=False, kind="stable").index.tolist()
    if isinstance(ranking, pd.DataFrame):
        return list(ranking.get("document", ranking.index))
    if isinstance(ranking, str | Set) or not isinstance(ranking, Iterable):
        expected = (
            "a list of documents, best first; or marks, with the number of relevant documents"
        )
        raise refusal("ranking", ranking, expected)
    return ranking.tolist() if hasattr(ranking, "tolist") else list(ranking)


def _as_judged_queries(relevant: Any) -> pd.DataFrame:
    if isinstance(relevant, pd.DataFrame) and "relevant" in relevant:
        queries = relevant.set_index("id") if "id" in relevant else relevant
        queries = queries.filter(["text", "relevant"])
    elif isinstance(relevant, Mapping | pd.Series):
        ids = pd.Index(list(relevant.keys()), tupleize_cols=False)
        cells = pd.Series([each for _, each in relevant.items()], ids, object)
        queries = cells.to_frame("relevant")
    else:
        expected = "a dict of query → its relevant documents, or the table of read_queries"
        raise refusal("relevant", relevant, expected)
    if not queries.index.is_unique:
        raise LsaError("A query has several rows of judgements. Join them with read_queries.")
    documents = queries["relevant"].map(relevant_documents)
    return queries.assign(relevant=documents).rename_axis("query")


def _rankings_by_method(rankings: Any) -> dict[str, dict[Any, Any]]:
    if not isinstance(rankings, Mapping | pd.Series) or not len(rankings):
        raise refusal("rankings", rankings, "a dict of query → its ranking")
    given: dict[Any, Any] = dict(rankings.items())
    if all(map(_holds_rankings, given.values())):
        return {str(name): dict(each.items()) for name, each in given.items()}
    return {"ranking": given}


def _holds_rankings(given: Any) -> bool:
    """Whether this is query → ranking, rather than document → score."""
    if not isinstance(given, Mapping | pd.Series):
        return False
    first = next((each for _, each in given.items() if not is_missing(each)), None)
    return pd.api.types.is_list_like(first)
