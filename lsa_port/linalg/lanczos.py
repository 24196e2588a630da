"""Block Lanczos on ``a.T @ a``, with full reorthogonalisation and thick restarts."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lsa_port.errors import ConvergenceError
from lsa_port.linalg.long_rows import add_combinations, combine, inner_products
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.operator import Operator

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
        self, a: Operator, k: int, block: int, locked: np.ndarray, rng: np.random.Generator
    ) -> None:
        self._a, self._k, self._block, self._locked, self._rng = a, k, block, locked, rng
        self._pool = a.pool
        self._room = a.shape[1] - len(locked) - block
        self._capacity = min(basis_size(k, block), self._room)
        # The first `_size` rows have been multiplied; the block after them is next.
        self._basis = a.empty((self._capacity + block, a.shape[1]), locked.dtype)
        self._projected = np.zeros((self._capacity, self._capacity))
        self._size = self._coupled_from = self._restarts = 0
        self._coupling = self._rotation = np.empty((0, 0))
        self._basis[:block] = self._orthonormalise(self._basis[:0], 0.0)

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

    def finish(self, count: int) -> np.ndarray:
        """End the search, and return the vectors of the first ``count`` values as rows."""
        count = len(self._rotate(count))
        basis = self.__dict__.pop("_basis")
        if basis.flags.owndata:
            # This frees the other rows without a copy. No view of them outlives a method.
            basis.resize((count, basis.shape[1]), refcheck=False)
        return basis[:count]

    def _rotate(self, count: int) -> np.ndarray:
        """Put the vectors of the first ``count`` values in the first rows, and return those."""
        rotation = self._rotation[:, :count].T
        rows = self._basis[: self._size]
        return combine(rotation, rows, rows[: len(rotation)], self._pool)

    def _step(self) -> None:
        start, end = self._size, self._size + self._block
        basis = self._basis[:end]
        w = self._a.gram_times(basis[start:])
        self._remove(self._locked, w)
        # The large components go first, so that one pass over the whole basis is enough.
        near = self._remove(basis[self._coupled_from :], w)
        far = self._remove(basis, w)
        lost = math.hypot(np.linalg.norm(far), np.linalg.norm(self._remove(self._locked, w)))
        # The other components are rounding noise, which would put a floor under the residuals.
        self._projected[start:end, self._coupled_from : end] = near + far[:, self._coupled_from :]
        self._size, self._coupled_from = end, start

        squares, axes = np.linalg.eigh(self._overlaps(w))
        following = self._basis[end : end + self._block]
        if squares[0] * _WELL_CONDITIONED**2 > max(squares[-1], lost**2):
            lengths = np.sqrt(squares)
            combine((axes / lengths).T, w, following, self._pool)
            self._coupling = (axes * lengths).T
        else:
            following[:] = self._orthonormalise(w, float(np.abs(near).max()))
            self._coupling = self._overlaps(following, w)

    def _overlaps(self, rows: np.ndarray, others: np.ndarray | None = None) -> np.ndarray:
        """Inner products in double precision, by default of ``rows`` with each other."""

        def within(at: slice) -> np.ndarray:
            precise = rows[:, at].astype(np.float64)
            return precise @ (precise if others is None else others[:, at]).T

        return self._pool.total(within, rows.shape[1], 4 * len(rows))

    def _remove(self, rows: np.ndarray, w: np.ndarray) -> np.ndarray:
        """Subtract from ``w`` its components along orthonormal rows, and return them."""
        if not len(rows):
            return np.empty((len(w), 0))
        components = inner_products(w, rows, self._pool)
        add_combinations(-components, rows, w, self._pool)
        return components

    def _orthonormalise(self, w: np.ndarray, scale: float) -> np.ndarray:
        """New orthonormal rows that span ``w``, with random ones where it has run out."""
        rows = np.zeros((self._block, w.shape[1]), self._basis.dtype)
        rank = 0
        if w.any():
            axes, lengths, _ = np.linalg.svd(w.T.astype(np.float64), full_matrices=False)
            rank = int(np.sum(lengths > np.finfo(rows.dtype).eps * max(scale, lengths[0])))
            rows[:rank] = axes.T[:rank]
        for row in rows[rank:]:
            row[:] = self._rng.uniform(-1, 1, len(row)) / math.sqrt(len(row))
        for _ in range(2):
            self._remove(self._locked, rows)
            self._remove(self._basis[: self._size], rows)
            combine(np.linalg.inv(np.linalg.cholesky(self._overlaps(rows))), rows, rows, self._pool)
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
        kept, following = self._rotate(keep), self._basis[self._size : self._size + block]
        self._restarts += 1
        if self._restarts in _GROW_AT_RESTARTS:
            self._capacity = min(2 * self._capacity, self._room)
            shape = (self._capacity + block, self._a.shape[1])
            self._a.require_room(0, math.prod(shape), self._k)
            self._basis = self._a.empty(shape, kept.dtype)
            self._basis[:keep] = kept
        self._basis[keep : keep + block] = following
        self._projected = np.diag(np.pad(values[:keep] ** 2, (0, self._capacity - keep)))
        self._size, self._coupled_from = keep, 0


def _steps_to_gain(factor: float, values: np.ndarray, block: int) -> int:
    """Chebyshev's estimate of the steps that shrink the first value's residual by ``factor``."""
    wanted, rival = values[0], values[min(4 * block, len(values) - 1)]
    ratio = wanted / rival if rival > 0 else math.inf
    return max(1, math.ceil(math.log(factor) / (2 * math.acosh(max(ratio, 1.0001)))))
