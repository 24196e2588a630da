"""Block Lanczos on ``a.T @ a``, with full reorthogonalisation and thick restarts."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lsa_port.errors import ConvergenceError
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.products import PartitionedMatrix
from lsa_port.memory import require_floats

# Normalising a block magnifies its rounding errors by its condition number.
_WELL_CONDITIONED = 30
# A tight cluster converges slowly until the basis can hold it.
_GROW_AT_RESTARTS = (12, 24, 36)


class Ritz(NamedTuple):
    """The approximations that a basis holds, largest first."""

    values: np.ndarray
    """Singular values, not their squares."""
    residuals: np.ndarray
    """``‖aᵀa v − s² v‖`` of each, as the recurrence gives it."""


def basis_size(k: int, block: int) -> int:
    """The most vectors that the search for ``k`` values holds, unless it stalls."""
    return 2 * k + 14 * block


class Lanczos:
    """One search from a random start, orthogonal to the rows of ``locked`` and in their precision.

    It finds at most ``block`` copies of a repeated value for certain.
    """

    def __init__(
        self, a: PartitionedMatrix, k: int, block: int, locked: np.ndarray, rng: np.random.Generator
    ) -> None:
        self._a, self._k, self._block, self._locked, self._rng = a, k, block, locked, rng
        self._product = a.pool.product
        self._room = a.shape[1] - len(locked) - block
        self._capacity = min(basis_size(k, block), self._room)
        # The first `_size` rows have been multiplied; the block after them is next.
        self._basis = np.empty((self._capacity + block, a.shape[1]), locked.dtype)
        self._projected = np.zeros((self._capacity, self._capacity))
        self._size = self._coupled_from = self._restarts = 0
        self._coupling = self._rotation = np.empty((0, 0))
        self._basis[:block] = self._orthonormalise(np.zeros_like(self._basis[:block]), 0.0)

    def converge(
        self, allowed: Callable[[np.ndarray], np.ndarray], most_restarts: int, meter: Meter
    ) -> np.ndarray:
        """Iterate until the leading values have converged, and return all the values.

        ``allowed(values)`` gives the residual allowed to each leading value that is wanted.
        """
        block = self._block
        steps, planned = 0, self._capacity // block
        expected = 2.0 * planned
        while True:
            for _ in range(min(planned, (self._capacity - self._size) // block)):
                self._step()
                steps += 1
                meter.report(min(1.0, steps / expected))
            ritz = self._ritz()
            limits = allowed(ritz.values)
            excess = float(np.max(ritz.residuals[: len(limits)] / limits))
            if excess <= 1:
                return ritz.values
            planned = _steps_to_gain(excess, ritz.values[len(limits) - 1 :], block)
            expected = steps + planned
            meter.report()
            if self._size + block > self._capacity:
                if self._restarts >= most_restarts:
                    raise ConvergenceError(
                        f"The {self._k:,} largest singular values did not converge: too many lie "
                        "almost together. Try another number of dimensions, or a dense matrix."
                    )
                self._restart(ritz.values)

    def vectors(self, count: int) -> np.ndarray:
        """The vectors of the first ``count`` values, as rows."""
        rotation = self._rotation[:, :count].T.astype(self._basis.dtype)
        return self._product(rotation, self._basis[: self._size])

    def _step(self) -> None:
        start, end = self._size, self._size + self._block
        basis = self._basis[:end]
        w = self._a.gram_times(basis[start:].T).T.copy()
        self._remove(self._locked, w)
        # The large components go first, so that one pass over the whole basis is enough.
        near = self._remove(basis[self._coupled_from :], w)
        far = self._remove(basis, w)
        lost = math.hypot(np.linalg.norm(far), np.linalg.norm(self._remove(self._locked, w)))
        # The other components are rounding noise, which would put a floor under the residuals.
        self._projected[start:end, self._coupled_from : end] = near + far[:, self._coupled_from :]
        self._size, self._coupled_from = end, start

        precise = w.astype(np.float64, copy=False)
        squares, axes = np.linalg.eigh(precise @ precise.T)
        if squares[0] * _WELL_CONDITIONED**2 > max(squares[-1], lost**2):
            lengths = np.sqrt(squares)
            following = (axes / lengths).T.astype(w.dtype) @ w
            self._coupling = (axes * lengths).T
        else:
            following = self._orthonormalise(precise, float(np.abs(near).max()))
            self._coupling = following @ precise.T
        self._basis[end : end + self._block] = following

    def _remove(self, rows: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Subtract from ``w`` its components along orthonormal rows, and return them."""
        components = self._product(w, rows.T)
        if len(rows):
            w -= self._product(components, rows)
        return components

    def _orthonormalise(self, w: np.ndarray, scale: float) -> np.ndarray:
        """New orthonormal rows that span ``w``, with random ones where it has run out."""
        rows = np.zeros(w.shape, self._basis.dtype)
        rank = 0
        if w.any():
            axes, lengths, _ = np.linalg.svd(w.T, full_matrices=False)
            rank = int(np.sum(lengths > np.finfo(rows.dtype).eps * max(scale, lengths[0])))
            rows[:rank] = axes.T[:rank]
        rows[rank:] = self._rng.uniform(-1, 1, rows[rank:].shape) / math.sqrt(w.shape[1])
        for _ in range(2):
            self._remove(self._locked, rows)
            self._remove(self._basis[: self._size], rows)
            precise = rows.astype(np.float64, copy=False)
            factor = np.linalg.cholesky(precise @ precise.T)
            rows = (np.linalg.inv(factor) @ precise).astype(rows.dtype, copy=False)
        return rows

    def _ritz(self) -> Ritz:
        squares, rotation = np.linalg.eigh(self._projected[: self._size, : self._size], UPLO="L")
        self._rotation = rotation[:, ::-1]
        residuals = np.linalg.norm(self._coupling @ self._rotation[-self._block :], axis=0)
        return Ritz(np.sqrt(squares[::-1].clip(min=0)), residuals)

    def _restart(self, values: np.ndarray) -> None:
        """Shrink the basis to its best vectors and the block that is next."""
        block = self._block
        keep = min(self._k + (self._capacity - self._k) // 3, self._size)
        kept, following = self.vectors(keep), self._basis[self._size : self._size + block].copy()
        self._restarts += 1
        if self._restarts in _GROW_AT_RESTARTS:
            self._capacity = min(2 * self._capacity, self._room)
            shape = (self._capacity + block, self._a.shape[1])
            require_floats(math.prod(shape), "Separating these values", "Use fewer dimensions.")
            self._basis = np.empty(shape, kept.dtype)
        self._basis[:keep], self._basis[keep : keep + block] = kept, following
        self._projected = np.diag(np.pad(values[:keep] ** 2, (0, self._capacity - keep)))
        self._size, self._coupled_from = keep, 0


def _steps_to_gain(factor: float, values: np.ndarray, block: int) -> int:
    """Chebyshev's estimate of the steps that shrink the first value's residual by ``factor``."""
    wanted, rival = values[0], values[min(4 * block, len(values) - 1)]
    ratio = wanted / rival if rival > 0 else math.inf
    return max(1, math.ceil(math.log(factor) / (2 * math.acosh(max(ratio, 1.0001)))))
