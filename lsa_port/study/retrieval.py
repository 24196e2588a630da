"""How well a study's search answers queries whose relevant documents are known."""

import re
from collections.abc import Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_count, one_or_many, refusal
from lsa_port.core.errors import (
    Quoted,
    Setting,
    collected_warnings,
    format_count,
    list_items,
    warn,
)
from lsa_port.core.progress import Progress
from lsa_port.io.queries import judged_queries
from lsa_port.linalg.norms import ACCURACY
from lsa_port.linalg.threads import blas_threads
from lsa_port.matrix.rows import RowIndex
from lsa_port.space.retrieval import (
    RankingEvaluation,
    SearchEvaluation,
    check_cutoffs,
    count_queries,
    find_ids,
    leave_out_unjudged,
    unmatched_error,
)
from lsa_port.study import opening, search
from lsa_port.study.stages import Stages
from lsa_port.table.cells import as_label

_USUAL_K = (5, 10, 20, 30, 50, 75, 100, 150, 200, 300)
_EVERY_K_UP_TO = 15
_ADVICE_ON_NAMES = (" If a column holds their ids, name it, as in ", Setting("name", "id"), ".")


class _Judged(NamedTuple):
    """The queries to score, each with the positions of its relevant documents, -1 if unknown."""

    table: pd.DataFrame
    requests: list[search.Request]
    positions: list[np.ndarray]
    unjudged: list[Any]
    unknown: list[Any]


def evaluate_search(
    stages: Stages, queries: Any, judgements: Any, by: Any, at: Any, progress: Progress
) -> SearchEvaluation:
    cutoffs = check_cutoffs(at)
    judged = _read_judged(stages, queries, judgements, progress)
    results = _evaluate(stages, judged, _check_rankings(stages, by), progress, (0, 1))
    return SearchEvaluation(results, judged.table, cutoffs, judged.unjudged, judged.unknown)


def evaluate_search_by_k(
    stages: Stages, queries: Any, judgements: Any, k: Any, by: Any, measure: Any, progress: Progress
) -> pd.DataFrame:
    cutoffs = _cutoffs_of(measure)
    wanted = None if k is None else _check_sizes(k)
    judged = _read_judged(stages, queries, judgements, progress)
    names, own_k = _check_rankings(stages, by), stages.space(progress).k
    largest, sizes = _fit_largest(stages, wanted, progress)
    by_words: dict[str, list[RankingEvaluation]] = {}
    rows = []
    for step, size in enumerate(sizes):
        at_k = stages if size == own_k else opening.change(largest, None, {"k": size})
        changing = [name for name in names if name not in by_words]
        results = by_words | _evaluate(at_k, judged, changing, progress, (step, len(sizes)))
        by_words = {name: each for name, each in results.items() if name == "words"}
        rows.append(SearchEvaluation(results, judged.table, cutoffs).means[measure][names])
    table = pd.DataFrame(rows).set_axis(pd.Index(sizes, name="k"))
    table.attrs = {"measure": measure, "k": own_k}
    return table


def _check_rankings(stages: Stages, by: Any) -> list[str]:
    if by is None:
        return list(search.rankings(stages))
    names = one_or_many(by)
    if not names:
        raise refusal("by", by, "the name of a ranking, or a list of them")
    return list(dict.fromkeys(search.check_ranking(stages, name) for name in names))


def _check_sizes(k: Any) -> list[int]:
    sizes = one_or_many(k)
    if not sizes:
        raise refusal("k", k, "a list of numbers of dimensions")
    return sorted({check_count("k", size) for size in sizes})


def _cutoffs_of(measure: Any) -> list[int]:
    found = isinstance(measure, str) and re.fullmatch(r"MAP|R-precision|[PR]@([1-9]\d*)", measure)
    if not found:
        raise refusal("measure", measure, "'MAP', 'R-precision', or such as 'P@10' or 'R@20'")
    return check_cutoffs([int(found[1])] if found[1] else [])


def _fit_largest(
    stages: Stages, wanted: list[int] | None, progress: Progress
) -> tuple[Stages, list[int]]:
    """One fit that every k is cut from, and the values of k that it allows."""
    own_k = stages.space(progress).k
    most = min(wanted[-1] if wanted else max(_USUAL_K[-1], own_k), stages.largest_k())
    largest = opening.change(stages, None, {"k": most})
    # The rank may turn out to be lower, which is told below in the user's own terms.
    with collected_warnings():
        most = largest.space(progress).k
    if wanted is None:
        usual = range(1, most) if most <= _EVERY_K_UP_TO else _USUAL_K
        wanted = sorted({size for size in (*usual, own_k, most) if size <= most})
    elif wanted[-1] > most:
        warn(Setting("k"), f" ends at {most:,}: there are no more dimensions.")
    return largest, sorted({min(size, most) for size in wanted})


def _read_judged(stages: Stages, queries: Any, judgements: Any, progress: Progress) -> _Judged:
    table, unjudged = leave_out_unjudged(judged_queries(queries, judgements, stages.rows))
    ids = [each for relevant in table["relevant"] for each in relevant]
    if stages.docs.empty:
        stages.space(progress).geometry.require_documents()
    found = _find_documents(stages.rows, ids)
    unknown = list(dict.fromkeys(as_label(ids[at]) for at in np.flatnonzero(found < 0)))
    if unknown:
        what = format_count(len(unknown), "relevant document")
        warn(f"The study lacks {what}, counted as missed: ", Quoted(list_items(unknown)), ".")
    positions = np.split(found, np.cumsum([len(each) for each in table["relevant"]])[:-1])
    table["relevant"], positions = zip(
        *map(_without_repeats, table["relevant"], positions), strict=True
    )
    stages.space(progress)
    requests = [search.read_request(stages, text) for text in table["text"]]
    empty = table.index[[bool(each.query.reason) and not each.required for each in requests]]
    if len(empty):
        what = f"The study knows no word of {count_queries(len(empty))}, scored as 0: "
        warn(what, Quoted(list_items(empty)), ".")
    return _Judged(table, requests, list(positions), unjudged, unknown)


def _without_repeats(ids: list[Any], positions: np.ndarray) -> tuple[list[Any], np.ndarray]:
    """One document may have been judged under two spellings, as "7" and "007"."""
    is_kept = (positions < 0) | ~pd.Index(positions).duplicated()
    return [each for each, kept in zip(ids, is_kept, strict=True) if kept], positions[is_kept]


def _find_documents(rows: RowIndex, ids: Sequence[Any]) -> np.ndarray:
    """The position of each document, or -1. All are read in one way: as names, or by the index.

    Names and index may both be numbers, as 1, 2, … beside pandas' 0, 1, …, so to decide for each
    id alone would mix the two.
    """
    by_name = find_ids(ids, rows.names)
    if rows.labels is None and (by_name >= 0).any():
        return by_name
    numbers = pd.RangeIndex(len(rows.names))
    labels = numbers if rows.labels is None else rows.labels
    by_label = find_ids(ids, labels)
    named, labelled = int((by_name >= 0).sum()), int((by_label >= 0).sum())
    are_numbers = all(isinstance(each, Number) for each in ids)
    if labels.equals(numbers):
        # Judgements that were written elsewhere hardly ever mean the numbers of these rows.
        starts_at_zero = (by_label == 0).any()
        ends_too_late = (find_ids(ids, [len(numbers)]) >= 0).any()
        if ends_too_late or not (starts_at_zero or are_numbers):
            labelled = 0
    if not named and not labelled:
        distinct = list(dict.fromkeys(map(as_label, ids)))
        what = "study's documents"
        raise unmatched_error("relevant documents", distinct, what, rows.names, *_ADVICE_ON_NAMES)
    if rows.labels is None and not (by_label == 0).any():
        warn("The relevant documents are numbers, and are taken for positions, counted from 0.")
    if named and labelled and not np.array_equal(by_name, by_label):
        if labelled > named:
            warn("The relevant documents are taken for labels of the index, and not for names.")
        elif are_numbers and named == labelled:
            warn(
                "The relevant documents are taken for the documents' names, though they would fit "
                "the index too. Give names as text, such as those in study.docs, to leave no doubt."
            )
    return by_name if named >= labelled else by_label


@blas_threads(1)
def _evaluate(
    stages: Stages, judged: _Judged, names: list[str], progress: Progress, part: tuple[int, int]
) -> dict[str, list[RankingEvaluation]]:
    """``part`` says which step of how many this is, for the progress."""
    results: dict[str, list[RankingEvaluation]] = {name: [] for name in names}
    queries = zip(judged.requests, judged.table["relevant"], judged.positions, strict=True)
    for done, (request, relevant, positions) in enumerate(queries):
        progress("Searching", (part[0] + done / len(judged.requests)) / part[1])
        for name in names:
            scores = search.score_documents(stages, request, name)
            # A cosine of 0 is no match, and only rounding would put such documents in an order.
            scores = np.where(np.abs(scores) < ACCURACY, -np.inf, scores)
            retrieved = int(np.count_nonzero(scores > -np.inf))
            results[name].append(RankingEvaluation(relevant, _ranks(scores, positions), retrieved))
    return results


def _ranks(scores: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The places of some documents in the list that search gives, or infinity if not in it."""
    own = np.where(positions >= 0, scores[positions], -np.inf)
    # To sort the values alone is several times quicker than to rank every document.
    ordered = np.sort(scores)
    below, up_to = ordered.searchsorted(own, "left"), ordered.searchsorted(own, "right")
    ranks = np.where(own > -np.inf, len(scores) - up_to + 1.0, np.inf)
    is_tied = (up_to - below > 1) & (own > -np.inf)
    for score in np.unique(own[is_tied]):
        equal = own == score
        ranks[equal] += np.flatnonzero(scores == score).searchsorted(positions[equal])
    return ranks
