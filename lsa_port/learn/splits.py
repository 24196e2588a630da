"""Divides labelled documents so that every part has its share of each class."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.checks import check_count, check_positive
from lsa_port.core.errors import LsaError, warn
from lsa_port.learn.labels import Labelling, labels_for, own_labels
from lsa_port.matrix.labels import positions_of
from lsa_port.text.corpus import Corpus

TRAINING_ONLY = 0


def stratified_split(
    labels: Any, test: float = 0.25, development: float = 0.0, *, seed: int = 0
) -> pd.Series:
    """Divide documents so that every part has its share of each class.

    Every class keeps at least one document for training. The texts of a `Corpus` that are the
    same, apart from letter case and spacing, stay in one part.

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
        Document → "train", "development", "test", or ``None`` if it has no label.

    Examples
    --------
    >>> lp.stratified_split(["a"] * 4 + ["b"] * 4, test=0.25).value_counts().to_dict()
    {'train': 6, 'test': 2}
    """
    entries = own_labels(labels)
    docs = entries.index
    repeats = None
    if isinstance(labels, Corpus):
        texts = [" ".join(text.casefold().split()) or at for at, text in enumerate(labels.texts)]
        repeats = pd.factorize(pd.Series(texts, dtype=object))[0]
    labelling = Labelling.of(entries, docs, repeats)
    parts = np.full(len(docs), None)
    names = np.array(["train", "test", "development"], object)
    parts[labelling.positions] = names[_parts(labelling, test, development, seed)]
    return pd.Series(parts, docs, dtype=object, name="part")


def stratified_folds(labelling: Labelling, folds: Any, seed: int) -> np.ndarray:
    """Each labelled document's fold, from 1. A small class is spread as far as it goes."""
    check_count("folds", folds, least=2)
    text_of, copies, strata = _strata(labelling, seed)
    if folds > len(copies):
        which = "labelled documents"
        if len(copies) < len(text_of):
            which = "different labelled texts, as repeats stay together"
        raise LsaError(
            f"Cannot make {folds:,} folds of {len(copies):,} {which}. Use fewer.", setting="folds"
        )
    numbers, sizes = np.empty(len(copies), int), np.zeros(folds, np.int64)
    for stratum in strata:
        # Each text goes to the fold that has least of its class, and then to the smallest.
        load = sizes.copy()
        for text in stratum:
            numbers[text] = fold = load.argmin()
            load[fold] += copies[text] * (len(text_of) + 1)
            sizes[fold] += copies[text]
    return numbers[text_of] + 1


def fold_numbers(
    labelling: Labelling, docs: pd.Index, folds: Any, test: Any, seed: int
) -> np.ndarray:
    """The fold in which each labelled document is tested, or `TRAINING_ONLY`.

    ``folds`` and ``test`` are as for `Experiment.evaluate`.
    """
    if test is None and (np.isscalar(folds) or not isinstance(folds, Iterable)):
        return stratified_folds(labelling, folds, seed)
    if test is None:
        groups = pd.Series(labels_for(folds, docs), dtype=object)
        numbers = pd.factorize(groups.iloc[labelling.positions])[0] + 1
    elif isinstance(test, str) or not isinstance(test, Iterable):
        return _parts(labelling, test, 0.0, seed)
    else:
        numbers = np.isin(labelling.positions, positions_of(test, docs, "document")).astype(int)
    if len(np.unique(numbers)) < 2:
        raise LsaError(
            "The split must leave labelled documents both to train and to test on.",
            setting="folds" if test is None else "test",
        )
    parts = pd.Series(numbers).groupby(labelling.repeats).transform("nunique").to_numpy()
    if leaked := np.count_nonzero((parts > 1) & (numbers != TRAINING_ONLY)):
        warn(
            f"In the split that was given, {leaked:,} of the tested documents repeat a text that "
            "is trained on, so the scores may be too high."
        )
    return numbers


def _parts(labelling: Labelling, test: Any, development: float, seed: int) -> np.ndarray:
    """0 for training, 1 for testing and 2 for development."""
    check_positive("test", test, most=1, why="It is the share of the documents to test on.")
    if development != 0:
        check_positive("development", development, most=1)
    if test + development >= 1:
        raise LsaError(
            f"Holding out {test + development:.0%} leaves nothing to train on.", setting="test"
        )
    text_of, copies, strata = _strata(labelling, seed)
    parts = np.zeros(len(copies), int)
    seen, given = 0, [0, 0]
    for stratum in strata:
        seen += (size := copies[stratum].sum())
        free = stratum[1:]
        for at, share in enumerate((test, development)):
            # What rounding takes from one class is made up in the next.
            due = min(max(round(share * seen) - given[at], 0), int(np.ceil(share * size)))
            taken = free[: np.searchsorted(copies[free].cumsum() - copies[free] / 2, due, "right")]
            parts[taken] = at + 1
            given[at] += copies[taken].sum()
            free = free[len(taken) :]
    if not given[0]:
        raise LsaError(
            f"A share of {test:g} leaves no document to test on, as every class keeps one for "
            "training. Raise it, or label more documents.",
            setting="test",
        )
    return parts[text_of]


def _strata(labelling: Labelling, seed: int) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Which distinct text each document is; the copies of each; and those of each class, shuffled.

    A text with several labels goes by its rarest.
    """
    check_count("seed", seed, least=0)
    text_of = pd.factorize(labelling.repeats)[0]
    _, first, copies = np.unique(text_of, return_index=True, return_counts=True)
    members = labelling.members[np.ix_(first, np.argsort(labelling.sizes, kind="stable"))]
    strata = np.where(members.any(axis=1), members.argmax(axis=1), members.shape[1])
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    ordered = shuffled[np.argsort(strata[shuffled], kind="stable")]
    return text_of, copies, np.split(ordered, np.flatnonzero(np.diff(strata[ordered])) + 1)
