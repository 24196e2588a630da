"""k nearest neighbours, a block of documents at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.errors import LsaError, Setting
from lsa_port.learn.checks import require_choice, require_whole
from lsa_port.learn.classify.classifier import Classifier
from lsa_port.learn.classify.fitting import TrainingSet, fit_classifier
from lsa_port.learn.classify.nearest_centroid import METRICS
from lsa_port.learn.classify.rule import Case, DecisionRule
from lsa_port.learn.labelling import entries_of
from lsa_port.linalg import top_n, unit_columns
from lsa_port.matrix.cells import Cells, column_groups, column_norms, densified, sealed
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace

VOTES = ("distance", "similarity", "majority")
_MOST_BY_DEFAULT = 30
_PAIRS_AT_ONCE = 2**21
# A term in more than this share of the documents is quicker to multiply as a dense row.
_DENSE_SHARE = 1 / 16
_ROUNDING = 1e-12


def knn(
    x: MatrixLike | LSASpace,
    labels: Any,
    neighbors: int | None = None,
    votes: str = "distance",
    metric: str = "cosine",
    *,
    progress: Progress = silent,
) -> Classifier:
    """Fit a classifier in which the nearest training documents vote.

    Parameters
    ----------
    x
        A weighted matrix, terms × documents, or a space.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    neighbors
        How many vote. By default the square root of the number of documents, up to 30.
    votes
        What a vote weighs: one over the "distance", the cosine ("similarity"), or 1 ("majority"),
        in which case distance settles a draw.
    metric
        "cosine", whose distance is 1 − cosine, or "euclidean". By cosine, a document with nothing
        in common has no vote.
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        A class's score is its share of the votes or, with no votes, of the training documents.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat", "tree wood"], labels=["sea", "sea", "land"])
    >>> model = lp.knn(lp.weight(lp.textmatrix(corpus)), corpus, neighbors=1)
    >>> model.explain("a boat").index.tolist()
    ['d2']
    """
    return fit_classifier(Knn(neighbors, votes, metric), x, labels, progress)


@dataclass(frozen=True, eq=False)
class NeighborRule(DecisionRule):
    """The training documents as ``examples`` (features × ``docs``), and their ``members``."""

    examples: Cells
    docs: pd.Index
    members: np.ndarray
    neighbors: int
    votes: str
    metric: str

    def scores(self, cells: Cells, progress: Progress) -> np.ndarray:
        cells, original = _distinct_columns(cells)
        scores = np.tile(self.members.mean(axis=0), (cells.shape[1], 1))
        for at, (nearest, distances) in enumerate(self._nearest(cells, progress)):
            if len(nearest):
                scores[at] = self._shares(distances) @ self.members[nearest]
        return np.minimum(scores, 1)[original]

    def reasons(self, case: Case) -> pd.DataFrame:
        """Each neighbour's share of the votes: for the class, for its rival, or for neither."""
        nearest, distances = next(self._nearest(case.features, silent))
        members, model = self.members[nearest], case.model
        against = ~members[:, case.label] if case.rival is None else members[:, case.rival]
        shares = self._shares(distances) if len(nearest) else distances
        columns = {
            "contribution": shares * (1.0 * members[:, case.label] - against),
            "label": entries_of(members, model.classes, model.multi_label),
            "distance": distances,
            "vote": shares,
        }
        return pd.DataFrame(columns, self.docs[nearest].rename("document"))

    def _shares(self, distances: np.ndarray) -> np.ndarray:
        if self.votes == "similarity":
            return (1 - distances) / (1 - distances).sum()
        weights = 1 / distances if distances.all() else 1.0 * (distances == 0)
        shares = weights / weights.sum()
        if self.votes == "distance":
            return shares
        return (1 - _ROUNDING) / len(shares) + _ROUNDING * shares

    def _nearest(self, cells: Cells, progress: Progress) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each document, the positions of its neighbours and their distances."""
        cells = unit_columns(cells) if self.metric == "cosine" else cells
        count, step = cells.shape[1], max(_PAIRS_AT_ONCE // self._distinct.cells.shape[1], 1)
        for start in range(0, count, step):
            progress("Classifying", start / count)
            block = cells[:, start : start + step]
            for products, length in zip(self._products(block), column_norms(block), strict=True):
                if self.metric == "cosine":
                    nearest, cosines = self._best(products)
                    nearest, gaps = nearest[cosines > _ROUNDING], 1 - cosines[cosines > _ROUNDING]
                    yield nearest, gaps * (gaps > _ROUNDING)
                else:
                    squares = self._squared_lengths - 2 * products + length**2
                    nearest, negated = self._best(-squares)
                    yield nearest, np.sqrt(np.where(-negated > _ROUNDING * length**2, -negated, 0))

    def _best(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The best documents and their scores, given a score for each distinct example."""
        best = top_n(scores, self.neighbors)
        if len(scores) < len(self.docs):
            copies = np.sort(np.concatenate([best[:0], *map(self._copies.__getitem__, best)]))
            scores = scores[self._distinct.original[copies]]
            best = np.argsort(-scores, kind="stable")[: self.neighbors]
            return copies[best], scores[best]
        return best, scores[best]

    @cached_property
    def _distinct(self) -> "_Distinct":
        return _distinct_columns(self.examples)

    @cached_property
    def _copies(self) -> list[np.ndarray]:
        """For each distinct example, the first documents that are the same."""
        original = self._distinct.original
        groups = np.split(np.argsort(original, kind="stable"), np.bincount(original).cumsum()[:-1])
        return [group[: self.neighbors] for group in groups]

    def _products(self, block: Cells) -> np.ndarray:
        """New documents × distinct examples."""
        if isinstance(examples := self._distinct.cells, np.ndarray):
            return densified(block).T @ examples
        common, common_rows, other_rows = self._by_frequency
        products = densified(block[common, :]).T @ common_rows
        products += (sparse.csr_array(block.T) @ other_rows).toarray()
        return products

    @cached_property
    def _by_frequency(self) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
        rows = sparse.csr_array(self._distinct.cells)
        doc_freq = np.diff(rows.indptr)
        is_common = doc_freq > _DENSE_SHARE * rows.shape[1]
        common = np.flatnonzero(is_common)
        common_rows = rows[common].toarray()
        rows.data[np.repeat(is_common, doc_freq)] = 0
        rows.eliminate_zeros()
        return common, common_rows, rows

    @cached_property
    def _squared_lengths(self) -> np.ndarray:
        return (self._distinct.cells * self._distinct.cells).sum(axis=0)


class _Distinct(NamedTuple):
    cells: Cells
    original: np.ndarray
    """For each of all the columns, its place in ``cells``."""


def _distinct_columns(cells: Cells) -> _Distinct:
    """Answers often repeat, and comparing each copy with each would take the square of the time."""
    original = column_groups(cells)
    if len(first := np.unique(original, return_index=True)[1]) < len(original):
        cells = cells[:, first]
    return _Distinct(cells, original)


@dataclass(frozen=True)
class Knn:
    name: ClassVar[str] = "knn"
    neighbors: int | None = None
    votes: str = "distance"
    metric: str = "cosine"

    def __post_init__(self) -> None:
        if self.neighbors is not None:
            require_whole("neighbors", self.neighbors)
        require_choice("votes", self.votes, VOTES)
        require_choice("metric", self.metric, METRICS)
        if self.votes == "similarity" and self.metric != "cosine":
            raise LsaError(
                "Votes by similarity need the cosine. Use ", Setting("votes", "distance"), "."
            )

    def fit(self, training: TrainingSet, progress: Progress) -> NeighborRule:
        count = len(training.docs)
        neighbors = int(self.neighbors or min(math.isqrt(count), _MOST_BY_DEFAULT))
        if neighbors > count:
            raise LsaError(
                f"Cannot ask {neighbors:,} neighbours: there are {count:,} labelled documents to "
                "learn from. Ask fewer.",
                setting="neighbors",
            )
        cells = unit_columns(training.cells) if self.metric == "cosine" else training.cells
        members = training.labelling.members
        return NeighborRule(
            sealed(cells), training.docs, members, neighbors, self.votes, self.metric
        )
