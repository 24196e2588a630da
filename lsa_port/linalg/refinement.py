"""Brings singular vectors found in single precision up to the contract, and checks them."""

import numpy as np

from lsa_port.linalg.factors import is_identity
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.products import PartitionedMatrix, column_blocks

RESIDUAL = 1e-8
"""The most that ``‖aᵀu − s v‖`` may be, as a share of the largest singular value."""

_MOST_ROTATIONS = 5
_MOST_CORRECTIONS = 3
# Where the rounding errors of text matrices lie, as a share of the last wanted square.
_BEYOND = 0.15


def refine(
    a: PartitionedMatrix, values: np.ndarray, rows: np.ndarray, count: int, meter: Meter
) -> tuple[np.ndarray, np.ndarray] | None:
    """The first ``count`` values and their vectors as rows, or None if they fail the check.

    ``values`` and ``rows`` are approximate pairs. Those past ``count`` speed up the correction.
    """
    product = a.pool.product
    meter.begin(0.45)
    v = rows[:count].astype(np.float64)
    image = np.empty_like(v)
    for block in column_blocks(count):
        image[block] = a.gram_times(v[block].T).T
        meter.report(block.stop / count)
    overlaps = product(v, v.T)
    for _ in range(_MOST_ROTATIONS):
        meter.begin(0.6)
        # Rayleigh–Ritz, for a basis that is only nearly orthonormal.
        whitening = np.linalg.inv(np.linalg.cholesky(overlaps))
        squares, rotation = np.linalg.eigh(whitening @ product(v, image.T) @ whitening.T)
        squares, rotation = squares[::-1], rotation.T[::-1] @ whitening
        meter.report(0.1)
        v = product(rotation, v)
        meter.report(0.2)
        image = product(rotation, image)
        passed = _correct(a, squares, v, image, values[count:] ** 2, rows, meter)
        overlaps = product(v, v.T)
        if passed and is_identity(overlaps):
            return np.sqrt(squares), v
    return None


def _correct(
    a: PartitionedMatrix,
    squares: np.ndarray,
    v: np.ndarray,
    image: np.ndarray,
    next_squares: np.ndarray,
    rows: np.ndarray,
    meter: Meter,
) -> bool:
    """Improve ``v`` and its ``image`` under ``aᵀa`` in place; say whether every row passes."""
    product = a.pool.product
    allowed = RESIDUAL * np.sqrt(squares[0] * squares)
    residuals = np.empty(v.shape, np.float32)

    def fails(i: int) -> bool:
        residuals[i] = residual = image[i] - squares[i] * v[i]
        return not np.linalg.norm(residual) <= allowed[i]

    failed = [i for i in range(len(v)) if fails(i)]
    for _ in range(_MOST_CORRECTIONS):
        if not failed:
            break
        for block in column_blocks(len(failed)):
            chosen = failed[block]
            own = squares[chosen, None]
            # Newton's step (s² − aᵀa)⁻¹ r, with aᵀa a constant beyond the vectors at hand.
            beyond = 1 / (own - _BEYOND * squares[-1])
            steps = residuals[chosen]
            # Along the wanted vectors the step would diverge: those are left to the rotation.
            gains = np.pad(1 / (own - next_squares), ((0, 0), (len(v), 0)))
            along = product(steps, rows.T) * (gains - beyond)
            steps *= beyond.astype(np.float32)
            steps += product(along.astype(np.float32), rows)
            # The steps are so small that single precision gives their images accurately enough.
            for i, step, change in zip(chosen, steps, a.gram_times(steps.T).T, strict=True):
                v[i] += step
                image[i] += change
            meter.report(0.3 + 0.7 * block.stop / len(v))
        failed = [i for i in failed if fails(i)]
    return not failed
