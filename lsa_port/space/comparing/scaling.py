"""The cosines of words and texts, each scaled to suit what it meets."""

from __future__ import annotations

import numpy as np

from lsa_port.linalg import unit_rows
from lsa_port.memory import require_floats
from lsa_port.space.comparing.entries import Placed
from lsa_port.space.lsa_space import LSASpace


def _scaled(space: LSASpace, placed: Placed, against_words: bool) -> np.ndarray:
    """Unit rows. Words meet as ``UΣ``, texts as ``Uᵀq``, and the two as ``UΣ^½``, ``Σ^-½ Uᵀq``."""
    scale = np.where(space.scale > 0, space.scale, 1)
    word_power, text_power = (1, -0.5) if against_words else (0.5, 0)
    factors = np.where(placed.is_word[:, None], scale**word_power, scale**text_power)
    units = unit_rows(placed.rows * factors)
    units[~placed.is_placed] = np.nan
    return units


def all_cosines(space: LSASpace, left: Placed, right: Placed) -> np.ndarray:
    require_room(left, right, "cosines")
    cosines = np.empty((len(left.names), len(right.names)))
    for left_words in set(left.is_word.tolist()):
        for right_words in set(right.is_word.tolist()):
            rows, columns = left.is_word == left_words, right.is_word == right_words
            products = (
                _scaled(space, left, right_words)[rows]
                @ _scaled(space, right, left_words)[columns].T
            )
            cosines[np.ix_(rows, columns)] = products
    return np.clip(cosines, -1, 1, out=cosines)


def pair_cosines(space: LSASpace, left: Placed, right: Placed) -> np.ndarray:
    a, b = (
        np.where(other.is_word[:, None], _scaled(space, own, True), _scaled(space, own, False))
        for own, other in ((left, right), (right, left))
    )
    return np.clip((a * b).sum(axis=1), -1, 1)


def require_room(left: Placed, right: Placed, what: str) -> None:
    height, width = len(left.names), len(right.names)
    require_floats(
        2 * height * width,
        f"The table of {height:,} × {width:,} {what}",
        "Compare fewer at a time, or pass paired=True.",
    )
