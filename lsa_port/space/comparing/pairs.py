"""Cosines and distances between words, texts and vectors that need not be in a space."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting, listed, warn
from lsa_port.progress import Progress, silent
from lsa_port.space.comparing.entries import (
    Placed,
    is_single,
    notes_on,
    place,
)
from lsa_port.space.comparing.scaling import all_cosines, pair_cosines, require_room
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.ranking import ZERO
from lsa_port.space.vectors import Expression

METRICS = ("euclidean", "cityblock")


def similarity(
    space: LSASpace,
    a: Any,
    b: Any = None,
    *,
    paired: bool = False,
    as_texts: bool = False,
    summed: bool = False,
    progress: Progress = silent,
) -> Any:
    """The cosine between words or texts, weighted as the documents of the space were.

    Whatever has one known term is a word, and is scaled as in `LSASpace.neighbors`. What has no
    known word gives NaN and a warning.

    Parameters
    ----------
    space
        A fitted space.
    a
        A word, a text, an `LSASpace.vector`, which counts as a word, or a list of them. A `Corpus`,
        a dict, a Series or a table with a vector in each row gives its own names.
    b
        What to compare ``a`` with, in the same forms. Without it, a list is compared with itself.
    paired
        Compare only the first with the first, the second with the second, and so on.
    as_texts
        Treat a single word as a short text.
    summed
        Take a text for the sum of its words' vectors, as LSAfun does, and do not fold it in.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    float or pandas.Series or pandas.DataFrame
        A number for two texts, a Series for one against a list or for pairs, and a DataFrame for
        two lists. ``attrs`` are as in `LSASpace.search`; a number has none, so it warns of any
        unknown word.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.similarity(space, "ship", "boat"), 2)
    0.81
    >>> lp.similarity(space, ["ship", "ocean", "wood tree"]).shape
    (3, 3)
    """
    left, right = _sides(space, a, b, paired, progress, as_texts, summed)
    cosines = (pair_cosines if paired else all_cosines)(space, left, right)
    return _labelled(cosines, "cosine", left, right, is_single(a), is_single(b))


def distance(
    space: LSASpace,
    a: Any,
    b: Any = None,
    metric: str = "euclidean",
    *,
    paired: bool = False,
    progress: Progress = silent,
) -> Any:
    """The distance between the vectors of words or texts, as `LSASpace.vector` gives them.

    Unlike a cosine, it depends on their lengths, which grow with a word's frequency and with the
    number of words. What has no place in the space gives NaN and a warning.

    Parameters
    ----------
    space
        A fitted space, or word vectors.
    a
        A word, a text, a vector or a list of them, as for `similarity`.
    b
        What to compare ``a`` with. Without it, a list is compared with itself.
    metric
        ``"euclidean"``, or ``"cityblock"`` for the sum of the absolute differences.
    paired
        Compare only the first with the first, the second with the second, and so on.
    progress
        Called with the stage and the share of it that is done.

    Returns
    -------
    float or pandas.Series or pandas.DataFrame
        As for `similarity`.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> round(lp.distance(space, "ship", "boat", "cityblock"), 2)
    0.73
    """
    from scipy.spatial.distance import cdist

    if metric not in METRICS:
        raise LsaError(Setting("metric"), f" is {' or '.join(METRICS)}; not {metric!r}.")
    sides = _sides(space, a, b, paired, progress, as_texts=False, summed=True)
    # A vector of zeros has no direction, but it has a place.
    left, right = (
        side._replace(reasons=[None if why == ZERO else why for why in side.reasons])
        for side in sides
    )
    u, v = (_vectors(space, side) for side in (left, right))
    if paired:
        distances = np.linalg.norm(u - v, 2 if metric == "euclidean" else 1, axis=1)
    else:
        require_room(left, right, "distances")
        distances = cdist(u, v, metric)
    distances *= space.sk.max()
    return _labelled(distances, "distance", left, right, is_single(a), is_single(b))


def multiple_choice(
    space: LSASpace, question: Expression, choices: Any, *, summed: bool = False
) -> pd.Series:
    """Rank the answers to a question by their cosine with it, as in a test of synonyms.

    Parameters
    ----------
    space
        A fitted space, or word vectors.
    question
        A word, a text or a vector.
    choices
        A list of the same. A dict or a Series gives its own names.
    summed
        Take a text for the sum of its words' vectors, as LSAfun does, and do not fold it in.

    Returns
    -------
    pandas.Series
        The cosines by choice, with the answer first. A choice that has no place in the space comes
        last, with NaN and a warning.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.multiple_choice(space, "boat", ["tree", "ship", "wood"]).index[0]
    'ship'
    """
    if not is_single(question) or is_single(choices):
        raise LsaError("Give one question, and then a list of choices.")
    asked = place(space, question, silent, summed=summed)
    if reason := asked.reasons[0]:
        raise LsaError(f"The question has no place in the space. {reason}")
    offered = place(space, choices, silent, summed=summed, name_length=None)
    if not offered.is_placed.any():
        raise LsaError(f"No choice has a place in the space. {offered.reasons[0]}")
    cosines = _labelled(all_cosines(space, asked, offered), "cosine", asked, offered, True, False)
    return cosines.sort_values(ascending=False, kind="stable")


def _sides(
    space: LSASpace, a: Any, b: Any, paired: bool, progress: Progress, as_texts: bool, summed: bool
) -> tuple[Placed, Placed]:
    if b is None and (is_single(a) or paired):
        raise LsaError("Give a second word, text or list to compare with.")
    left = place(space, a, progress, as_texts, summed)
    right = left if b is None else place(space, b, progress, as_texts, summed)
    if paired and len(left.names) != len(right.names):
        raise LsaError(
            f"Paired lists have the same length, but these have {len(left.names):,} and "
            f"{len(right.names):,} entries."
        )
    return left, right


def _labelled(
    values: np.ndarray, name: str, left: Placed, right: Placed, one_left: bool, one_right: bool
) -> Any:
    """A number, a Series or a table, as the two sides were given. Pairs have one dimension."""
    notes = notes_on(left, right)
    if one_left and one_right:
        if notes["unknown"] and not notes["reason"]:
            warn(f"Not in the vocabulary, and left out: {listed(notes['unknown'])}.")
        return float(values.item())
    if values.ndim == 1:
        result = pd.Series(values, _index_of_pairs(left, right), name=name)
    elif one_left or one_right:
        result = pd.Series(values.ravel(), (right if one_left else left).axis, name=name)
    else:
        result = pd.DataFrame(values, left.axis, right.axis, copy=False)
    result.attrs = notes
    return result


def _vectors(space: LSASpace, summed: Placed) -> np.ndarray:
    """The vectors over the largest singular value, with NaN for those that have no place."""
    sizes = np.where([reason is None for reason in summed.reasons], summed.sizes, np.nan)
    return summed.rows * sizes[:, None] * space.scale


def _index_of_pairs(left: Placed, right: Placed) -> pd.Index:
    """The index of a Series, or of two that agree. Otherwise each pair is named by both sides."""
    own = [side.own_index for side in (left, right) if side.own_index is not None]
    if own and own[0].equals(own[-1]):
        return own[0]
    return pd.MultiIndex.from_arrays([side.axis.to_flat_index() for side in (left, right)])
