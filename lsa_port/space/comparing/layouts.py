"""Lays words or texts out in a few dimensions, so that near ones lie close."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

from lsa_port.errors import LsaError, Setting
from lsa_port.linalg import unit_rows
from lsa_port.memory import require_floats
from lsa_port.progress import silent
from lsa_port.space.comparing.entries import notes_on, place
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.spectrum import ACCURACY
from lsa_port.text.bounds import checked_count

METHODS = ("pca", "mds")


def word_layout(
    space: LSASpace, words: Any, method: str = "pca", dims: int = 2, *, summed: bool = False
) -> pd.DataFrame:
    """Coordinates in a few dimensions that keep the cosines among some words or texts.

    Parameters
    ----------
    space
        A fitted space, or word vectors.
    words
        A list of words, texts or vectors, as for `similarity`. One that has no place in the space
        is left out, with a warning.
    method
        ``"pca"`` gives the principal components of their vectors at unit length. ``"mds"`` is
        classical scaling of the distances ``1 − cosine``, which draws near words closer still.
    dims
        The number of coordinates.
    summed
        Take a text for the sum of its words' vectors, as LSAfun does. Otherwise a list that
        holds a text is folded in, with its words as short texts.

    Returns
    -------
    pandas.DataFrame
        Words × dimensions. ``attrs["shares"]`` lists the share of the spread that each dimension
        shows, and ``attrs["left_out"]`` the positions of what has no place. The coordinate furthest
        out in each dimension is positive.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.word_layout(space, ["ship", "boat", "tree"])[0].round(2).to_dict()
    {'ship': -0.31, 'boat': -0.72, 'tree': 1.03}
    """
    if method not in METHODS:
        raise LsaError(Setting("method"), f" is {' or '.join(METHODS)}; not {method!r}.")
    dims = checked_count("dims", dims)
    placed = place(space, words, silent, summed=summed)
    notes, kept = notes_on(placed), placed.is_placed
    if (count := int(kept.sum())) < 2:
        raise LsaError(f"A layout needs two words or texts with a place in the space, not {count}.")
    is_word = placed.is_word[kept, None]
    word_scale = space.scale if is_word.all() else space._stretch
    units = unit_rows(placed.rows[kept] * np.where(is_word, word_scale, 1))
    points, spreads = (_principal_components if method == "pca" else _classical_scaling)(units)
    spreads = np.where(spreads > ACCURACY, spreads, 0.0)
    points = (points * np.sqrt(spreads))[:, :dims]
    furthest = points[np.abs(points).round(9).argmax(axis=0), np.arange(points.shape[1])]
    missing = (0, dims - points.shape[1])
    layout = pd.DataFrame(np.pad(points * np.sign(furthest), ((0, 0), missing)), placed.axis[kept])
    layout.attrs = notes | {
        "shares": np.pad(spreads[:dims] / (spreads.sum() or 1.0), missing).tolist(),
        "left_out": np.flatnonzero(~kept).tolist(),
    }
    return layout


def _principal_components(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The components at unit length, and the sum of squares of each, largest first."""
    components, values, _ = linalg.svd(units - units.mean(axis=0), full_matrices=False)
    return components, np.square(values)


def _classical_scaling(units: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvectors and values of the centred squares of ``1 − cosine``, largest first."""
    count = len(units)
    require_floats(5 * count * count, f"MDS of {count:,} entries", 'Use method="pca".')
    squares = np.square(1 - units @ units.T)
    means = squares.mean(axis=0)
    values, vectors = linalg.eigh((means + means[:, None] - squares - means.mean()) / 2)
    return vectors[:, ::-1], values[::-1]
