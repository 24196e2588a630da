"""The decision tree: grown by scikit-learn, and kept and followed as plain arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_choice, check_count
from lsa_port.core.progress import Progress
from lsa_port.learn.classifier import (
    Case,
    Classifier,
    DecisionRule,
    TrainingSet,
    as_samples,
    fit_classifier,
    samples_of_class,
)
from lsa_port.learn.labels import Labels
from lsa_port.matrix.cells import Cells
from lsa_port.matrix.text_matrix import MatrixLike
from lsa_port.space.lsa_space import LSASpace

LEAF = -1

# scikit-learn cannot be interrupted, so a tree over more cells grows a few levels at a time. On
# 11,314 newsgroup posts it can then be cancelled within 2 s, not 14, and is done in 11 s, not 14.
_CELLS_AT_ONCE = 200_000
_LEVELS_AT_ONCE = 6


def decision_tree(
    x: MatrixLike | LSASpace,
    labels: Labels,
    max_depth: int | None = None,
    min_leaf: int = 1,
    criterion: str = "gini",
    *,
    progress: Progress | None = None,
) -> Classifier:
    """Fit a decision tree, or one for each class of multi-label data.

    Parameters
    ----------
    x
        A matrix, terms × documents, or a space.
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    max_depth
        The most splits on the way to a leaf. ``None`` is no bound.
    min_leaf
        The fewest training documents in a leaf.
    criterion
        How a split is scored: "gini" or "entropy".
    progress
        Called with the stage and the share of it that is done. It may raise `Cancelled`.

    Returns
    -------
    Classifier
        Its scores are the shares of the classes in a document's leaf.

    Examples
    --------
    >>> corpus = lp.Corpus(["ship sea", "sea boat", "ship", "tree"], labels=[1, 1, 0, 0])
    >>> lp.decision_tree(lp.textmatrix(corpus), corpus).explain("the sea").index.tolist()
    ['sea', '(prior)']
    """
    return fit_classifier(DecisionTree(max_depth, min_leaf, criterion), x, labels, progress)


@dataclass(frozen=True)
class DecisionTree:
    """The options of `decision_tree`."""

    name: ClassVar[str] = "decision_tree"
    max_depth: int | None = None
    min_leaf: int = 1
    criterion: str = "gini"

    def __post_init__(self) -> None:
        check_count("max_depth", self.max_depth, also=(None,))
        check_count("min_leaf", self.min_leaf)
        check_choice("criterion", self.criterion, ("gini", "entropy"))

    def fit(self, training: TrainingSet, progress: Progress) -> TreeRule:
        samples = as_samples(training.cells).astype(np.float32)
        nodes = _Nodes()
        members = training.labelling.members
        count = members.shape[1]
        roots: list[int] = []

        def report(done: float) -> None:
            trees = count if training.labelling.multi_label else 1
            progress("Training", (len(roots) + done) / trees)

        if training.labelling.multi_label:
            for at, inside in enumerate(members.T):
                features, own = samples_of_class(samples, training, at)
                roots.append(self._grow(nodes, own, features, inside.astype(np.intp), 2, report))
            shares = np.array(nodes.shares)[:, 1:]
        else:
            every, classes = np.arange(samples.shape[1]), members.argmax(axis=1)
            roots.append(self._grow(nodes, samples, every, classes, count, report))
            shares = np.array(nodes.shares)
        features, limits, left, right = map(np.array, zip(*nodes.splits, strict=True))
        return TreeRule(np.array(roots), features, limits, np.column_stack([left, right]), shares)

    def _grow(
        self,
        nodes: _Nodes,
        samples: Any,
        features: np.ndarray,
        classes: np.ndarray,
        count: int,
        report: Callable[[float], object],
    ) -> int:
        """Add a tree for the ``count`` ``classes`` to ``nodes``, and return its root."""
        from sklearn.tree import DecisionTreeClassifier

        root, total = nodes.add_leaves(1), len(classes)
        waiting = [(root, np.arange(total), int(self.max_depth or total))]
        while waiting:
            report(1 - sum(len(docs) for _, docs, _ in waiting) / total)
            at, docs, depth = waiting.pop()
            part, own = samples, features
            if len(docs) < total:
                part = samples[docs]
                # scikit-learn spends time on every feature, even one that no document here has.
                # The first always stays, since it refuses samples without features.
                used = np.union1d(0, np.flatnonzero(abs(part).sum(axis=0)))
                part, own = part[:, used], features[used]
            levels = depth if part.size <= _CELLS_AT_ONCE else min(depth, _LEVELS_AT_ONCE)
            grown = DecisionTreeClassifier(
                criterion=self.criterion,
                max_depth=levels,
                min_samples_leaf=int(self.min_leaf),
                random_state=0,
            ).fit(part, classes[docs])
            numbers = nodes.graft(at, grown, own, count)
            if levels < depth:
                leaves, tree = grown.apply(part), grown.tree_
                unfinished = (tree.compute_node_depths() > levels) & (tree.impurity > 0)
                waiting += [
                    (numbers[leaf], docs[leaves == leaf], depth - levels)
                    for leaf in np.flatnonzero(unfinished)
                ]
        return root


@dataclass(frozen=True, eq=False)
class TreeRule(DecisionRule):
    """Nodes that send a document to ``children[node, x[feature] > limit]``, always a later node.

    There is one root, with ``shares`` of nodes × classes, or a root for each class, with one
    column of shares. A leaf's children are `LEAF`.
    """

    roots: np.ndarray
    features: np.ndarray
    limits: np.ndarray
    children: np.ndarray
    shares: np.ndarray

    def scores(self, cells: Cells, progress: Progress) -> np.ndarray:
        columns = []
        for done, root in enumerate(self.roots):
            progress("Classifying", done / len(self.roots))
            leaves = np.full(cells.shape[1], root)
            for docs, nodes in self._steps(cells, root):
                leaves[docs] = nodes
            columns.append(self.shares[leaves])
        return np.hstack(columns)

    def reasons(self, case: Case) -> pd.DataFrame:
        """How far each question on the way moved the class's lead, and the ``value`` it met."""
        root = self.roots[case.label if case.rival is None else 0]
        path = [root, *(nodes[0] for _, nodes in self._steps(case.features, root))]
        shares, asked = self.shares[path], self.features[path[:-1]]
        lead = shares[:, 0] if case.rival is None else shares[:, case.label] - shares[:, case.rival]
        moves = pd.Series(np.diff(lead)).groupby(asked, sort=False).sum()
        rows = moves.index.to_numpy(np.intp)
        if case.model.basis is None:
            names, values = case.model.terms[rows].rename("term"), case.terms[rows]
        else:
            names, values = pd.Index(rows, name="dimension"), case.features[rows, 0]
        return pd.DataFrame({"contribution": moves.to_numpy(), "value": values}, names)

    def constants(self, case: Case) -> dict[str, np.ndarray]:
        return {"(prior)": self.shares[self.roots].ravel()}

    def _steps(self, cells: Cells, root: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Level by level, the documents that are still on their way and the nodes they reach."""
        docs, nodes = np.arange(cells.shape[1]), np.full(cells.shape[1], root)
        while (inner := self.children[nodes, 0] != LEAF).any():
            docs, nodes = docs[inner], nodes[inner]
            # scikit-learn chose the limits between single-precision values.
            values = cells[self.features[nodes], docs].astype(np.float32)
            nodes = self.children[nodes, (values > self.limits[nodes]).astype(np.intp)]
            yield docs, nodes


class _Nodes:
    """The lists of a `TreeRule` while it grows."""

    def __init__(self) -> None:
        self.splits: list[tuple[int, float, int, int]] = []
        self.shares: list[np.ndarray] = []

    def add_leaves(self, count: int) -> int:
        """Return the number of the first."""
        self.splits += [(0, 0.0, LEAF, LEAF)] * count
        self.shares += [np.empty(0)] * count
        return len(self.splits) - count

    def graft(self, at: int, grown: Any, features: np.ndarray, classes: int) -> np.ndarray:
        """Put a scikit-learn tree in the place of the leaf ``at``. Return its nodes' numbers."""
        tree = grown.tree_
        added = tree.node_count - 1
        numbers = np.append(at, self.add_leaves(added) + np.arange(added))
        shares = np.zeros((tree.node_count, classes))
        shares[:, grown.classes_] = tree.value[:, 0]
        splits = zip(
            tree.feature, tree.threshold, tree.children_left, tree.children_right, strict=True
        )
        for number, own, (feature, limit, left, right) in zip(numbers, shares, splits, strict=True):
            self.shares[number] = own
            if left != LEAF:
                self.splits[number] = (features[feature], limit, numbers[left], numbers[right])
        return numbers
