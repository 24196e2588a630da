"""Divides labelled documents into folds and parts that each have their share of every class."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_count, check_positive
from lsa_port.core.errors import LsaError, Setting, collected_warnings, format_count, warn
from lsa_port.learn.clustering import indicators
from lsa_port.learn.documents import Documents, group_identical_counts, without_forwarding
from lsa_port.learn.labels import DocumentIndex, Labelling, Labels, labels_for, read_labels
from lsa_port.learn.near_repeats import group_near_repeats, join_groups
from lsa_port.matrix.building import textmatrix
from lsa_port.matrix.rows import RowIndex
from lsa_port.table.origins import find_origins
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

    Every class keeps at least one document for training. In a `Corpus`, the repeats and near
    repeats of a text stay in one part, and so do the rows of one split text or one speaker.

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
    groups = _groups_of_texts(labels) if isinstance(labels, Corpus) else None
    labelling = Labelling.of(entries, docs, groups)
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
        if not pd.api.types.is_list_like(folds):
            _require_testable(labelling)
            if folds is None:
                folds = min(_USUAL_FOLDS, len(np.unique(labelling.groups)))
            return labelling, stratified_folds(labelling, folds, seed)
        given = pd.Series(labels_for(folds, docs, "the folds"), dtype=object)
        numbers = pd.factorize(given.iloc[labelling.positions])[0] + 1
    else:
        if not pd.api.types.is_list_like(test):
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
    _warn_of_leaks(numbers, labelling)
    # The user's own parts are followed as they are.
    return replace(labelling, repeats=labelling.positions), numbers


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


def inseparable_groups(
    documents: Documents, min_docs: int | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The ``groups`` and the ``repeats`` of a `Labelling`, with a number for each document.

    Repeats are the same text, or have the same or nearly the same counts. A group is a unit, or
    the units that say nothing but the same thing. If one "Thank you" joined two speeches, soon all
    would hang together.
    """
    # Repeats can differ in their counts, as where letter case is kept.
    alike = [group_identical_counts(documents.counts, min_docs)]
    if not documents.are_points:
        alike.append(group_near_repeats(documents.counts))
    if documents.texts is not None:
        alike.append(group_repeats(map(without_forwarding, documents.texts)))
    repeats = join_groups(*alike)
    if documents.units is None:
        return repeats, repeats
    says_one_thing = pd.Series(repeats).groupby(documents.units).transform("nunique") == 1
    links = np.where(says_one_thing, repeats, -1 - np.arange(len(repeats)))
    return join_groups(documents.units, links), repeats


def units_of(corpus: Corpus) -> np.ndarray | None:
    """A number for each document, shared by the parts of one text and the turns of one speaker."""
    if corpus.positional_table is None:
        return None
    return join_groups(*find_origins(corpus.positional_table, len(corpus)))


def _groups_of_texts(corpus: Corpus) -> np.ndarray:
    try:
        with collected_warnings():
            counts = textmatrix(corpus)
    except LsaError:
        # Texts without a single term can still be divided.
        return group_repeats(corpus.texts)
    return inseparable_groups(Documents(counts, texts=corpus.texts, units=units_of(corpus)))[0]


def _require_testable(labelling: Labelling) -> None:
    if count_testable_groups(labelling):
        return
    documents, units = len(labelling.groups), len(np.unique(labelling.groups))
    if units == documents:
        raise LsaError(
            "No class has two labelled documents, so a classifier can be trained but not tested.",
            setting="folds",
        )
    raise LsaError(
        f"The {documents:,} labelled documents are only {format_count(units, 'independent unit')}, "
        "and no class has two, so a classifier can be trained but not tested. "
        f"{_WHAT_STAYS_TOGETHER}. To test on other rows of the same units, give a study ",
        Setting("unit", False),
        ".",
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


def _warn_of_leaks(folds: np.ndarray, labelling: Labelling) -> None:
    """Warn if the user's own split tests a document whose like it trains on."""
    repeats = _find_leaks(folds, labelling.repeats)
    others = _find_leaks(folds, labelling.groups) & ~repeats
    findings = []
    if repeats.any():
        findings.append(
            f"{repeats.sum():,} of the tested documents repeat, or nearly, one that is trained on"
        )
    if others.any():
        which = "more" if repeats.any() else "of the tested documents"
        findings.append(
            f"{others.sum():,} {which} share their file or other unit with one that is trained on"
        )
    if findings:
        found = " and ".join(findings)
        warn(f"In the split that was given, {found}, so the scores may be too high.")


def _find_leaks(folds: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """A mask of the tested documents that share their group with a document of another fold."""
    folds_in_group = pd.Series(folds).groupby(groups).transform("nunique").to_numpy()
    return (folds_in_group > 1) & (folds != TRAINING_ONLY)
