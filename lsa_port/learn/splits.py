"""Divides labelled documents into folds and parts that each have their share of every class."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.checks import check_count, check_positive
from lsa_port.core.errors import LsaError, warn
from lsa_port.learn.clustering import indicators
from lsa_port.learn.documents import Documents, group_identical_counts
from lsa_port.learn.labels import DocumentIndex, Labelling, Labels, labels_for, read_labels
from lsa_port.matrix.rows import RowIndex
from lsa_port.table.rows import group_repeats, is_mask, resolve_rows
from lsa_port.text.corpus import Corpus

TRAINING_ONLY = 0
"""The fold of a document that is never tested."""

_USUAL_FOLDS = 5
_WHAT_STAYS_TOGETHER = "Repeats count as one, and so do the rows of one unit, such as a file"
_PART_NAMES = np.array(["train", "test", "development"], object)


def stratified_split(
    labels: Labels, test: float = 0.25, development: float = 0.0, *, seed: int = 0
) -> pd.Series:
    """Divide documents so that every part has its share of each class.

    Every class keeps at least one document for training. The repeats of a text in a `Corpus` stay
    in one part.

    Parameters
    ----------
    labels
        One entry for each document, or a labelled `Corpus`. An entry is a class, a list of classes,
        or ``None`` to leave the document out.
    test
        The share of the labelled documents to test on.
    development
        The share to set aside for tuning.
    seed
        The same seed gives the same result.

    Returns
    -------
    pandas.Series
        Document → "train", "development", "test", or ``None`` if it has no label. Documents that
        came in a Series keep its index. `Experiment.evaluate` and `Study.evaluate` take it as
        ``test``, and then leave the development part out.

    Examples
    --------
    >>> lp.stratified_split(["a"] * 4 + ["b"] * 4, test=0.25).value_counts().to_dict()
    {'train': 6, 'test': 2}
    """
    entries, docs = read_labels(labels)
    repeats = group_repeats(labels.texts) if isinstance(labels, Corpus) else None
    labelling = Labelling.of(entries, docs, repeats)
    parts = np.full(len(docs), None)
    parts[labelling.positions] = _PART_NAMES[split_numbers(labelling, test, development, seed)]
    return pd.Series(parts, docs.result_index, dtype=object, name="part")


def is_split(value: Any) -> bool:
    """Whether ``value`` names a part for each document, as `stratified_split` does."""
    if not isinstance(value, pd.Series | np.ndarray | list | tuple):
        return False
    parts = pd.Series(list(value), dtype=object).dropna()
    are_parts = all(isinstance(part, str) and part in _PART_NAMES for part in parts)
    return are_parts and {"train", "test"} <= set(parts)


def fold_numbers(
    labelling: Labelling, documents: Documents, folds: Any, test: Any, seed: int
) -> tuple[Labelling, np.ndarray]:
    """The documents that take part, and the fold in which each is tested, or `TRAINING_ONLY`.

    ``folds`` and ``test`` are as for `Experiment.evaluate`.
    """
    docs = DocumentIndex.of(documents.counts)
    if test is None and is_split(folds):
        test = folds
    if is_split(test):
        parts = np.array(labels_for(test, docs, "the split"), object)[labelling.positions]
        takes_part = (parts == "train") | (parts == "test")
        labelling, numbers = labelling.part(takes_part), (parts[takes_part] == "test").astype(int)
    elif test is None:
        if not _is_collection(folds):
            _require_testable(labelling)
            if folds is None:
                folds = min(_USUAL_FOLDS, len(np.unique(labelling.groups)))
            return labelling, stratified_folds(labelling, folds, seed)
        given = pd.Series(labels_for(folds, docs, "the folds"), dtype=object)
        numbers = pd.factorize(given.iloc[labelling.positions])[0] + 1
    else:
        if not _is_collection(test):
            _require_testable(labelling)
            return labelling, split_numbers(labelling, test, 0.0, seed)
        # A Series of booleans is matched to the documents as a Series of labels is.
        chosen = resolve_rows(test, docs.names, docs.row_index) if is_mask(test) else test
        tested = RowIndex(docs.names, docs.row_index).positions(chosen)
        numbers = np.isin(labelling.positions, tested).astype(int)
    if len(np.unique(numbers)) < 2:
        raise LsaError(
            "The split must leave labelled documents both to train and to test on.",
            setting="folds" if test is None else "test",
        )
    _warn_of_leaks(numbers, labelling, documents.texts)
    return labelling, numbers


def count_testable_groups(labelling: Labelling) -> int:
    """The groups with a class that another group has too, so that it could be learnt there."""
    group_of = pd.factorize(labelling.groups)[0]
    in_class = (indicators(group_of, group_of.max() + 1) @ labelling.members) > 0
    is_shared = in_class.sum(axis=0) > 1
    is_classless = ~in_class.any(axis=1)
    return int((in_class[:, is_shared].any(axis=1) | is_classless).sum())


def stratified_folds(labelling: Labelling, folds: Any, seed: int) -> np.ndarray:
    """Each labelled document's fold, from 1. A small class is spread as far as it goes."""
    check_count("folds", folds, least=2)
    group_of, group_sizes, strata = _stratify(labelling, seed)
    if folds > len(group_sizes):
        which = "labelled documents"
        if len(group_sizes) < len(group_of):
            which = f"independent labelled documents. {_WHAT_STAYS_TOGETHER}"
        raise LsaError(
            f"Cannot make {folds:,} folds of {len(group_sizes):,} {which}. Use fewer folds.",
            setting="folds",
        )
    fold_of = np.empty(len(group_sizes), int)
    fold_sizes = np.zeros(folds, np.int64)
    # A group goes to the fold that has least of its class and, among equals, to the smallest. So
    # one document of the class adds more to a fold's load than all other documents together.
    class_weight = len(group_of) + 1
    for stratum in strata:
        load = fold_sizes.copy()
        for group in stratum:
            fold = load.argmin()
            fold_of[group] = fold
            load[fold] += group_sizes[group] * class_weight
            fold_sizes[fold] += group_sizes[group]
    return fold_of[group_of] + 1


def split_numbers(labelling: Labelling, test: Any, development: float, seed: int) -> np.ndarray:
    """For each labelled document, 0 for training, 1 for testing and 2 for development."""
    check_positive("test", test, most=1, why="It is the share of the documents to test on.")
    if development != 0:
        check_positive("development", development, most=1)
    if test + development >= 1:
        raise LsaError(
            f"Holding out {test + development:.0%} leaves nothing to train on.", setting="test"
        )
    group_of, group_sizes, strata = _stratify(labelling, seed)
    part_of = np.zeros(len(group_sizes), int)
    shares = {1: test, 2: development}
    held_out = dict.fromkeys(shares, 0)
    seen = 0
    for stratum in strata:
        size = group_sizes[stratum].sum()
        seen += size
        # The first group of each class stays for training.
        free = stratum[1:]
        for part, share in shares.items():
            # What rounding takes from one class is made up in the next.
            owed = max(round(share * seen) - held_out[part], 0)
            due = min(owed, int(np.ceil(share * size)))
            # A group is taken if at least half of it is still due.
            midpoints = group_sizes[free].cumsum() - group_sizes[free] / 2
            count = np.searchsorted(midpoints, due, "right")
            taken, free = free[:count], free[count:]
            part_of[taken] = part
            held_out[part] += group_sizes[taken].sum()
    if not held_out[1]:
        raise LsaError(
            f"A share of {test:g} leaves no document to test on, as every class keeps one for "
            "training. Raise it, or label more documents.",
            setting="test",
        )
    return part_of[group_of]


def inseparable_groups(documents: Documents, min_docs: int | None = None) -> np.ndarray:
    """A number for each document, shared by those that no split may part.

    They are the repeats of a text, and the documents with identical counts.
    """
    by_counts = group_identical_counts(documents.counts, min_docs)
    if documents.texts is None:
        return by_counts
    from scipy.sparse.csgraph import connected_components

    # Repeats can differ in their counts, as where letter case is kept. So each document is linked
    # to the first that it equals in either way, and a group is all that hangs together.
    count = len(by_counts)
    firsts = [_first_of_each(groups) for groups in (by_counts, group_repeats(documents.texts))]
    ends = np.tile(np.arange(count), 2), np.concatenate(firsts)
    links = sparse.csr_array((np.ones(2 * count), ends), shape=(count, count))
    return connected_components(links, directed=False)[1]


def _require_testable(labelling: Labelling) -> None:
    if count_testable_groups(labelling):
        return
    reason = "No class has two labelled documents"
    if len(np.unique(labelling.groups)) < len(labelling.groups):
        reason = f"No class has two independent labelled documents. {_WHAT_STAYS_TOGETHER}"
    raise LsaError(
        f"There are too few documents to test a classifier on. {reason}. One can still be trained.",
        setting="folds",
    )


def _stratify(labelling: Labelling, seed: int) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Each document's group; the size of each group; and the groups of each class, shuffled.

    A group goes by the rarest label of its first document.
    """
    check_count("seed", seed, least=0)
    group_of = pd.factorize(labelling.groups)[0]
    _, firsts, group_sizes = np.unique(group_of, return_index=True, return_counts=True)
    rarest_first = np.argsort(labelling.sizes, kind="stable")
    members = labelling.members[np.ix_(firsts, rarest_first)]
    stratum_of = np.where(members.any(axis=1), members.argmax(axis=1), members.shape[1])
    shuffled = np.random.default_rng(seed).permutation(len(stratum_of))
    ordered = shuffled[np.argsort(stratum_of[shuffled], kind="stable")]
    starts = np.flatnonzero(np.diff(stratum_of[ordered])) + 1
    return group_of, group_sizes, np.split(ordered, starts)


def _first_of_each(groups: np.ndarray) -> np.ndarray:
    """For each document, the position of the first in its group."""
    _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
    return firsts[group_of]


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _warn_of_leaks(folds: np.ndarray, labelling: Labelling, texts: Sequence[str] | None) -> None:
    """Warn if the user's own split tests a document whose like it trains on."""
    leaks = _count_leaks(folds, labelling.groups)
    if not leaks:
        return
    repeats = 0
    if texts is not None:
        repeats = _count_leaks(folds, group_repeats(texts)[labelling.positions])
    findings = []
    if repeats:
        findings.append(f"{repeats:,} of the tested documents repeat a text that is trained on")
    if leaks > repeats:
        which = "more" if repeats else "of the tested documents"
        findings.append(
            f"{leaks - repeats:,} {which} have the same counts as a document that is trained on"
        )
    warn(f"In the split that was given, {' and '.join(findings)}, so the scores may be too high.")


def _count_leaks(folds: np.ndarray, groups: np.ndarray) -> int:
    """How many tested documents share their group with a document of another fold."""
    folds_in_group = pd.Series(folds).groupby(groups).transform("nunique").to_numpy()
    return int(np.count_nonzero((folds_in_group > 1) & (folds != TRAINING_ONLY)))
