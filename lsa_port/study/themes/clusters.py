"""Quick, rough clusters of passages, and how well a passage fits one. Arrays only.

``rows`` are passages of length 1, and ``groups`` numbers them from 0, with -1 for no group.
A group's *profile* is the damped sum of its passages' terms.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from lsa_port.learn.clustering import Rows, indicators
from lsa_port.linalg import unit_columns, unit_rows
from lsa_port.linalg.threads import blas_threads
from lsa_port.matrix.cells import to_dense

# Unit vectors in steps of 1/2048 have products that single precision holds exactly. So the clusters
# do not depend on the order in which a processor adds.
_STEPS = 2**11
# Themes come from many runs, so none has to go on until nothing moves.
_TOLERANCE = 5e-4
# Below 1, a group's few commonest terms count for less, and its whole vocabulary for more.
_DAMPING = 0.7


def on_grid(rows: np.ndarray) -> np.ndarray:
    """Rows of length 1 or 0, rounded for `direction_groups`."""
    return (np.rint(rows * _STEPS) / _STEPS).astype(np.float32)


def direction_groups(
    rows: np.ndarray, most: int, starts: int, seed: int, report: Callable[[], object]
) -> np.ndarray:
    """Spherical k-means of rows `on_grid`, with up to ``most`` groups; -1 for an empty row.

    It is several times as fast as `kmeans`, which is exact and keeps a record of its rounds.
    """
    random, is_placed = np.random.default_rng(seed), rows.any(axis=1)
    placed, groups = rows[is_placed], np.full(len(rows), -1)
    # These products are too small to share among threads.
    with blas_threads(1):
        runs = [
            _move_centres(placed, _spread_seeds(placed, most, random, report), report)
            for _ in range(starts)
        ]
    best = min(runs, key=lambda run: run[1])[0]
    groups[is_placed] = np.unique(best, return_inverse=True)[1]
    return groups


def as_columns(groups: np.ndarray, count: int) -> np.ndarray:
    """Passages × groups, with a 1 where the passage is in the group."""
    return (groups[:, None] == np.arange(count)).astype(np.float32)


def group_sums(rows: Rows, groups: np.ndarray, count: int) -> np.ndarray:
    """Features × groups."""
    return to_dense(indicators(groups, count) @ rows).T


def term_profiles(rows: sparse.csr_array, groups: np.ndarray, count: int) -> np.ndarray:
    """Terms × groups, each of length 1."""
    return unit_columns(_damp(_term_sums(rows, groups, count)[0]))


def held_out_fits(rows: sparse.csr_array, groups: np.ndarray, count: int) -> np.ndarray:
    """Passages × groups: the cosines with the `term_profiles`, less the passage's own part.

    A long text would otherwise fit whichever group it is in, through its rare terms.
    """
    sums, own_sums = _term_sums(rows, groups, count)
    profiles = _damp(sums)
    fits = rows @ profiles
    # For a passage's own group, the profile is made again from the other members alone.
    products = _damp(own_sums - rows.data) * rows.data
    own = sparse.csr_array((products, rows.indices, rows.indptr), rows.shape).sum(axis=1)
    at = np.flatnonzero(groups >= 0)
    fits[at, groups[at]] = own[at]
    lengths = np.sqrt(np.einsum("ij,ij->j", profiles, profiles))
    return fits / np.where(lengths > 0, lengths, np.inf)


def _term_sums(
    rows: sparse.csr_array, groups: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Terms × groups; and for each cell of ``rows``, the sum of its term in its group."""
    # The first column collects the passages without a group.
    width = count + 1
    places = np.repeat(groups + 1, np.diff(rows.indptr)) + rows.indices * np.intp(width)
    sums = np.zeros(rows.shape[1] * width, rows.dtype)
    np.add.at(sums, places, rows.data)
    return sums.reshape(-1, width)[:, 1:], sums.take(places)


def _damp(sums: np.ndarray) -> np.ndarray:
    # A power takes several times as long.
    with np.errstate(divide="ignore"):
        return np.exp(_DAMPING * np.log(sums))


def _spread_seeds(
    rows: np.ndarray, most: int, random: np.random.Generator, report: Callable[[], object]
) -> np.ndarray:
    """Greedy k-means++: draw a few rows by their squared distance, and keep the most useful."""
    squares = np.einsum("ij,ij->i", rows, rows)
    columns = np.ascontiguousarray(rows.T)

    def distances_to(some: np.ndarray) -> np.ndarray:
        return squares[some, None] + squares - 2 * (rows[some] @ columns)

    chosen = [int(random.integers(len(rows)))]
    nearest = distances_to(np.array(chosen))[0]
    while len(chosen) < most and nearest.any():
        report()
        cumulative = np.cumsum(nearest, dtype=float)
        drawn = np.searchsorted(cumulative, random.random(2 + int(np.log(most))) * cumulative[-1])
        after = np.minimum(distances_to(drawn), nearest)
        best = after.sum(axis=1, dtype=float).argmin()
        chosen.append(drawn[best])
        nearest = after[best]
    return rows[chosen]


def _move_centres(
    rows: np.ndarray, centres: np.ndarray, report: Callable[[], object]
) -> tuple[np.ndarray, float]:
    """Lloyd's rounds. It gives the groups, and the sum of 1 − cosine with their centres."""
    count, sums = len(centres), np.zeros(centres.shape)
    groups, loss = np.full(len(rows), -1), np.inf
    while True:
        report()
        before, loss_before = groups, loss
        groups = (rows @ centres.T).argmax(axis=1)
        moved = np.flatnonzero(groups != before)
        signs = as_columns(groups[moved], count) - as_columns(before[moved], count)
        sums += signs.T @ rows[moved].astype(float)
        loss = len(rows) - float(np.linalg.norm(sums, axis=1).sum())
        if loss_before - loss <= _TOLERANCE * abs(loss):
            return groups, loss
        centres = on_grid(unit_rows(sums))
