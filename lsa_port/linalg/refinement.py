"""Brings singular vectors found in single precision up to the contract, and checks them."""

import numpy as np

from lsa_port.linalg.meter import Meter
from lsa_port.linalg.products import BandedMatrix, column_blocks

RESIDUAL = 1e-8
"""The most that ``‖aᵀu − s v‖`` may be, as a share of the largest singular value."""

_MOST_CORRECTIONS = 6


def refined(
    a: BandedMatrix, values: np.ndarray, rows: np.ndarray, count: int, meter: Meter
) -> tuple[np.ndarray, np.ndarray] | None:
    """The first ``count`` values and their vectors as columns, or None if they fail the check.

    ``values`` and ``rows`` are approximate pairs. Those past ``count`` speed up the correction.
    """
    product = a.team.product
    meter.begin(0.7)
    v = rows[:count].T.astype(np.float64, order="C")
    image = np.empty_like(v)
    for block in column_blocks(count):
        image[:, block] = a.gram_times(v[:, block])
        meter.report(0.7 * block.stop / count)
    neighbours, neighbour_squares = rows[count:], values[count:, None] ** 2

    for _ in range(_MOST_CORRECTIONS + 1):
        # Rayleigh–Ritz, for a basis that is only nearly orthonormal.
        whitening = np.linalg.inv(np.linalg.cholesky(product(v.T, v)))
        squares, rotation = np.linalg.eigh(whitening @ product(v.T, image) @ whitening.T)
        squares, rotation = squares[::-1], whitening.T @ rotation[:, ::-1]
        meter.report()
        v = product(v, rotation)
        image = product(image, rotation)
        meter.report()
        residuals = v * -squares
        residuals += image
        lengths = np.sqrt(np.einsum("ij,ij->j", residuals, residuals))
        failed = np.flatnonzero(~(lengths <= RESIDUAL * np.sqrt(squares[0] * squares)))
        if not len(failed):
            return np.sqrt(squares), v
        for block in column_blocks(len(failed)):
            columns = failed[block]
            # Newton's step (s² − aᵀa)⁻¹ r, with aᵀa taken as zero beyond the neighbours.
            step = (residuals[:, columns] / squares[columns]).astype(np.float32)
            gain = neighbour_squares / (squares[columns] - neighbour_squares)
            step += product(neighbours.T, (gain * product(neighbours, step)).astype(np.float32))
            v[:, columns] += step
            # The step is so small that single precision gives its image to double accuracy.
            image[:, columns] += a.gram_times(step)
            meter.report()
    return None
