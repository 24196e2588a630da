"""Keeps the terms that best tell the classes apart."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from lsa_port.core.checks import check_choice, check_count, check_positive
from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress, check_progress
from lsa_port.learn.labels import Labelling, Labels
from lsa_port.learn.term_scores import BASELINES, STATISTICS, TermStatistics
from lsa_port.linalg import top_n
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix

SELECTIONS = (*STATISTICS, *BASELINES)

_COMBINATIONS = ("max", "mean", "per_class", "overall")
_CANDIDATES_AT_ONCE = 256
_STAGE = "Selecting terms"


def select_terms(
    counts: MatrixLike,
    labels: Labels,
    n: int,
    method: str = "chi_square",
    *,
    combine: str = "max",
    max_overlap: float | None = None,
    progress: Progress | None = None,
) -> TextMatrix:
    """Keep the terms that best tell the classes apart.

    A score measured on the documents that chose the terms flatters. `Experiment` avoids that.

    Parameters
    ----------
    counts
        Counts, terms × documents.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    n
        How many terms to keep, or all if there are fewer.
    method
        "chi_square", "mutual_information", or a baseline: "document_frequency", "occurrences" or
        "tf_idf".
    combine
        Go by a term's "max" over the classes, by its "mean" weighted by their sizes, or by a
        baseline "overall"; or keep the best ``n`` "per_class".
    max_overlap
        With 0.9, a term is skipped if it and a better one share 90% of the documents of each, as
        "kong" and "hong" do.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    TextMatrix
        The rows of those terms, best first, for all the documents.

    Examples
    --------
    >>> corpus = lp.Corpus(["the sea", "sea ship", "the tree", "wood"], labels=[1, 1, 0, 0])
    >>> lp.select_terms(lp.textmatrix(corpus), corpus, 1).terms.tolist()
    ['sea']
    """
    progress = check_progress(progress)
    check_count("n", n, called="The number of terms")
    check_selection("method", method, combine, max_overlap)
    statistics = TermStatistics(counts, labels)
    rows = _merge_rankings(_rank_terms(statistics, n, method, combine, max_overlap, progress))
    return statistics.matrix[rows]


def select_at_sizes(
    counts: TextMatrix,
    labelling: Labelling,
    sizes: Sequence[int | None],
    method: str,
    combine: str | None,
    max_overlap: float | None,
    progress: Progress,
) -> Iterator[tuple[TextMatrix, np.ndarray | None]]:
    """The best terms at each size, in their order in ``counts``. A size of ``None`` is all.

    Where each class of multi-label data chooses its own, a mask of terms × classes comes with them.
    """
    combine = combine or ("per_class" if labelling.multi_label else "max")
    most = max(size or 0 for size in sizes)
    if most:
        statistics = TermStatistics(counts, labelling)
        rankings = _rank_terms(statistics, most, method, combine, max_overlap, progress)
    for size in sizes:
        if size is None:
            yield counts, None
            continue
        best = [rows[:size] for rows in rankings]
        kept, own_terms = np.unique(np.concatenate(best)), None
        if labelling.multi_label and combine == "per_class":
            own_terms = np.column_stack([np.isin(kept, rows) for rows in best])
        yield counts[kept], own_terms


def check_selection(setting: str, method: str, combine: str, max_overlap: float | None) -> None:
    """``setting`` is the caller's name for ``method``."""
    check_choice(setting, method, SELECTIONS)
    check_choice("combine", combine, _COMBINATIONS)
    if combine == "overall" and method not in BASELINES:
        raise LsaError(
            f"{method} is a score for each class. Combine it by 'max' or 'mean'.", setting="combine"
        )
    if max_overlap is not None:
        check_positive("max_overlap", max_overlap, most=1)


def _rank_terms(
    statistics: TermStatistics,
    n: int,
    method: str,
    combine: str,
    max_overlap: float | None,
    progress: Progress,
) -> list[np.ndarray]:
    """The rows of the best ``n`` terms, best first: one list, or one for each class."""
    progress(_STAGE, 0.0)
    if combine == "overall":
        columns = [statistics.overall(method)]
    elif combine == "per_class":
        columns = list(statistics.scores(method).T)
    elif combine == "max":
        columns = [statistics.scores(method).max(axis=1)]
    else:
        sizes = statistics.labelling.sizes
        columns = [statistics.scores(method) @ (sizes / sizes.sum())]
    presence = None if max_overlap is None else statistics.presence.tocsr()
    ranked = []
    for done, column in enumerate(columns):
        if max_overlap is None:
            ranked.append(top_n(column, n))
        else:
            ranked.append(_skip_redundant(top_n(column, None), presence, n, max_overlap, progress))
        progress(_STAGE, (done + 1) / len(columns))
    return ranked


def _merge_rankings(ranked: list[np.ndarray]) -> np.ndarray:
    """Every row of the rankings once: the firsts of each, then the seconds, and so on."""
    places = np.concatenate([np.arange(len(rows)) for rows in ranked])
    rows = np.concatenate(ranked)[np.argsort(places, kind="stable")]
    return rows[np.sort(np.unique(rows, return_index=True)[1])]


def _skip_redundant(
    candidates: np.ndarray, presence: sparse.csr_array, n: int, overlap: float, progress: Progress
) -> np.ndarray:
    """The first ``n`` candidates that do not overlap with an earlier one that was taken."""
    doc_freq = np.diff(presence.indptr)
    chosen = candidates[:0]
    for start in range(0, len(candidates), _CANDIDATES_AT_ONCE):
        progress("Skipping redundant terms", max(len(chosen) / n, start / len(candidates)))
        block = candidates[start : start + _CANDIDATES_AT_ONCE]
        rows = np.concatenate([chosen, block])
        shared = (presence[rows] @ presence[block].T).tocoo()
        earlier, later = shared.row, shared.col + len(chosen)
        larger = np.maximum(doc_freq[rows[earlier]], doc_freq[rows[later]])
        clashes = (earlier < later) & (shared.data / larger >= overlap)
        taken = np.ones(len(rows), bool)
        for second, first in sorted(zip(later[clashes], earlier[clashes], strict=True)):
            if taken[first]:
                taken[second] = False
        chosen = rows[taken]
        if len(chosen) >= n:
            break
    return chosen[:n]
