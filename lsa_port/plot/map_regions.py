"""Where a category has a region of its own on a map, and where its points are only scattered."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import bdtrc

from lsa_port.plot.map_points import GREY

# A region is a disc with as many points as its category has. The category must fill this much of
# the part of it that chance would give to others. Themes of shuffled words seldom do.
_MIN_FILL = 1 / 3
_SIGNIFICANCE = 0.05
_CENTRES_TRIED = 32
_MAX_POINTS_COUNTED = 20_000


def is_in_region(points: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """A mask of the points that lie where their category gathers. A scattered one has none."""
    is_inside = np.zeros(len(points), bool)
    placed = np.flatnonzero(np.isfinite(points).all(axis=1))
    # In a random order, ties between points at one place do not go by the order of the rows.
    counted = np.random.default_rng(0).permutation(placed)[:_MAX_POINTS_COUNTED]
    tree = KDTree(points[counted])
    for code in np.setdiff1d(codes[counted], GREY):
        members = placed[codes[placed] == code]
        own_points = points[members]
        for centre, radius in zip(*_find_discs(tree, codes[counted] == code), strict=True):
            is_inside[members[np.hypot(*(own_points - centre).T) <= radius * (1 + 1e-9)]] = True
    return is_inside


def _find_discs(tree: KDTree, is_member: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The centres and the radii of a category's regions."""
    size = int(is_member.sum())
    centres = tree.data[is_member][:_CENTRES_TRIED]
    distances, nearest = (found.reshape(len(centres), size) for found in tree.query(centres, size))
    # The point at the centre is a member by choice, so it is no evidence.
    others = size - 1
    hits = is_member[nearest].sum(axis=1) - 1
    chance = others / max(tree.n - 1, 1)
    is_full_enough = hits >= others * (chance + _MIN_FILL * (1 - chance))
    is_beyond_chance = len(centres) * bdtrc(hits - 1, others, chance) < _SIGNIFICANCE
    is_region = (hits == others) | (is_full_enough & is_beyond_chance)
    return centres[is_region], distances[is_region, -1]
