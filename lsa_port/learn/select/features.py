"""The steps from counts to a weighted matrix: select among the terms, and weight them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from lsa_port.learn.checks import finite_matrix, require_whole
from lsa_port.learn.select.selection import merge_rankings, rank_terms, require_selection, take_rows
from lsa_port.learn.select.term_scores import TermStatistics
from lsa_port.matrix.text_matrix import MatrixLike, TextMatrix
from lsa_port.matrix.weighting import weight
from lsa_port.progress import Progress, silent


def weighted_features(
    counts: MatrixLike,
    labels: Any = None,
    *,
    terms: int | None = None,
    selection: str = "chi_square",
    weighting: Mapping[str, Any] | None = MappingProxyType({}),
    progress: Progress = silent,
) -> TextMatrix:
    """``weight(select_terms(counts))``, by the code that an `Experiment`'s folds run.

    Without ``terms`` nothing is selected, and ``labels`` are not needed. ``weighting`` holds
    arguments of `weight`, or is ``None`` for counts. Unlabelled documents stay in the matrix.
    """
    if terms is not None:
        require_whole("terms", terms)
    require_selection("selection", selection, "max", None)
    steps = FeatureSteps(selection, "max", None, weighting)
    m = finite_matrix(counts)
    return next(steps.apply(m, labels, [terms], progress, best_first=True)).matrix


class Features(NamedTuple):
    """A weighted matrix and, if each class chose its own terms, their terms × classes mask."""

    matrix: TextMatrix
    own_terms: np.ndarray | None


@dataclass(frozen=True)
class FeatureSteps:
    """The arguments of `select_terms` and of `weight`."""

    selection: str
    combine: str | None
    max_overlap: float | None
    weighting: Mapping[str, Any] | None

    def apply(
        self,
        counts: TextMatrix,
        labels: Any,
        sizes: Sequence[int | None],
        progress: Progress,
        *,
        best_first: bool = False,
    ) -> Iterator[Features]:
        """The features at each number of terms, where ``None`` is all. Terms are scored once."""
        if most := max(size or 0 for size in sizes):
            statistics = TermStatistics(counts, labels)
            multi_label = statistics.labelling.multi_label
            combine = self.combine or ("per_class" if multi_label else "max")
            ranked = rank_terms(
                statistics, most, self.selection, combine, self.max_overlap, progress
            )
        for size in sizes:
            m, own_terms = counts, None
            if size is not None:
                best = [rows[:size] for rows in ranked]
                kept = merge_rankings(best) if best_first else np.sort(merge_rankings(best))
                m = take_rows(counts, kept)
                if multi_label and combine == "per_class":
                    own_terms = np.column_stack([np.isin(kept, rows) for rows in best])
            yield Features(m if self.weighting is None else weight(m, **self.weighting), own_terms)
