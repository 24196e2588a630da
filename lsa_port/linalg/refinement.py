"""Brings singular vectors found in single precision up to the contract, and checks them."""

import numpy as np

from lsa_port.linalg.factors import is_identity
from lsa_port.linalg.kernel import LANES, empty_block
from lsa_port.linalg.long_rows import add_combinations, inner_products
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.operator import Operator

RESIDUAL = 1e-8
"""The most that ``‖aᵀu − s v‖`` may be, as a share of the largest singular value."""

# The residuals are updated in single precision, so one that only just passes might not be within.
_PASSES = 0.99 * RESIDUAL
_MOST_ROTATIONS = 5
_MOST_CORRECTIONS = 3
# Where the rounding errors of text matrices lie, as a share of the last wanted square.
_BEYOND = 0.15


class Refinement:
    """Improves the first ``count`` of the approximate ``values`` and ``rows``, which it overwrites.

    Those past ``count`` speed up the correction. Only the vectors are kept in double precision.
    Their residuals ``aᵀa v − s² v`` are so small that single precision loses nothing of them.
    """

    def __init__(self, a: Operator, values: np.ndarray, rows: np.ndarray, count: int) -> None:
        self._a, self._pool, self._rows = a, a.pool, rows
        self._squares, self._next_squares = values[:count] ** 2, values[count:] ** 2
        self._v = a.empty(rows[:count].shape, np.float64)
        self._residuals = a.empty(self._v.shape, np.float32)

    def run(self, meter: Meter) -> tuple[np.ndarray, np.ndarray] | None:
        """The values and their vectors as rows, or None if they fail the check."""
        v = self._v
        meter.begin(0.45)
        for start in range(0, len(v), LANES):
            self._find_residuals(slice(start, min(start + LANES, len(v))))
            meter.report(min(1.0, (start + LANES) / len(v)))
        # The first steps are the largest. Taken before any rotation, they seldom call for a second.
        meter.begin(0.4)
        self._correct(meter, 1)
        overlaps = inner_products(v, v, self._pool)
        for _ in range(_MOST_ROTATIONS):
            meter.begin(0.6)
            self._rotate(overlaps)
            meter.report(0.2)
            passed = self._correct(meter, _MOST_CORRECTIONS)
            overlaps = inner_products(v, v, self._pool)
            if passed and is_identity(overlaps):
                return np.sqrt(self._squares), v
        return None

    def _find_residuals(self, block: slice) -> None:
        v, squares = self._v[block], self._squares[block, None]
        v[:] = self._rows[block]
        image = self._a.gram_times(v)

        def subtract(at: slice) -> None:
            self._residuals[block, at] = image[:, at] - squares * v[:, at]

        self._pool.over_panels(subtract, v.shape[1], 8 * LANES)

    def _rotate(self, overlaps: np.ndarray) -> None:
        """Rayleigh–Ritz, for a basis that is only nearly orthonormal."""
        v, residuals, rounded = self._v, self._residuals, self._rows[: len(self._v)]
        projected = overlaps * self._squares + inner_products(rounded, residuals, self._pool)
        whitening = np.linalg.inv(np.linalg.cholesky(overlaps))
        squares, rotation = np.linalg.eigh(whitening @ projected @ whitening.T)
        squares, rotation = squares[::-1], rotation.T[::-1] @ whitening
        # Only vectors of nearly equal values mix, so these terms are as small as the residuals.
        shifts = (rotation * (self._squares - squares[:, None])).astype(np.float32)
        rough_rotation, self._squares = rotation.astype(np.float32), squares

        def rotate(at: slice) -> None:
            residuals[:, at] = rough_rotation @ residuals[:, at] + shifts @ rounded[:, at]
            v[:, at] = rounded[:, at] = rotation @ v[:, at]

        self._pool.over_panels(rotate, v.shape[1], 4 * len(v))

    def _correct(self, meter: Meter, rounds: int) -> bool:
        """Improve the vectors whose residuals are too large; say whether all then pass."""
        for _ in range(rounds):
            if not len(failed := self._failed()):
                return True
            for start in range(0, len(failed), LANES):
                self._step(failed[start : start + LANES])
                meter.report(0.3 + 0.7 * start / len(self._v))
        return not len(self._failed())

    def _failed(self) -> np.ndarray:
        def squares_within(at: slice) -> np.ndarray:
            precise = self._residuals[:, at].astype(np.float64)
            return np.vecdot(precise, precise)

        squares = self._pool.total(squares_within, self._v.shape[1], 8 * len(self._v))
        return np.flatnonzero(~(squares <= _PASSES**2 * self._squares[0] * self._squares))

    def _step(self, chosen: np.ndarray) -> None:
        """Newton's step (s² − aᵀa)⁻¹ r, with aᵀa a constant beyond the vectors at hand."""
        pool, rows, count = self._pool, self._rows, len(chosen)
        own = self._squares[np.resize(chosen, LANES), None]
        beyond = 1 / (own - _BEYOND * self._squares[-1])
        steps = empty_block(rows.shape[1], np.float32).T

        def start(at: slice) -> None:
            steps[:count, at] = self._residuals[chosen, at] * beyond[:count].astype(np.float32)
            steps[count:, at] = 0

        def take(at: slice) -> None:
            image[:, at] -= own[:count].astype(np.float32) * steps[:count, at]
            self._v[chosen, at] += np.ascontiguousarray(steps[:count, at])
            self._residuals[chosen, at] += np.ascontiguousarray(image[:, at])

        pool.over_panels(start, rows.shape[1], 8 * LANES)
        # Along the wanted vectors the step would diverge: those are left to the rotation.
        gains = np.pad(1 / (own - self._next_squares), ((0, 0), (len(self._v), 0)))
        add_combinations(
            inner_products(steps, rows, pool) * (gains / beyond - 1), rows, steps, pool
        )
        image = self._a.gram_times(steps[:count])
        pool.over_panels(take, rows.shape[1], 8 * LANES)
