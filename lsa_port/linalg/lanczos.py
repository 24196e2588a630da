"""The leading right singular vectors of a large, tall sparse matrix, by block Lanczos.

Lanczos runs on ``a.T @ a``, with full reorthogonalisation and thick restarts. A quick search in
single precision is refined and checked in double. Wherever that leaves a doubt, a careful search in
double precision takes over.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lsa_port.core.errors import ConvergenceError
from lsa_port.linalg.factors import RESOLVED, is_identity
from lsa_port.linalg.kernel import LANES, empty_block
from lsa_port.linalg.operator import Meter, Operator
from lsa_port.linalg.products import add_combinations, combine, inner_products

# Normalising a block magnifies its rounding errors by its condition number.
_WELL_CONDITIONED = 30
# A tight cluster converges slowly until the basis can hold it.
_GROW_AT_RESTARTS = (12, 24, 36)

RESIDUAL = 1e-8
"""The most that ``‖aᵀu − s v‖`` may be, as a share of the largest singular value."""

# The residuals are updated in single precision, so one that only just passes might not be within.
_PASSES = 0.99 * RESIDUAL
_MOST_ROTATIONS = 5
_MOST_CORRECTIONS = 3
# Where the rounding errors of text matrices lie, as a share of the last wanted square.
_BEYOND = 0.15

BLOCK = LANES

# All of these are shares of the largest singular value.
# Rounding leaves the vectors about this far off anyway, and the refinement removes both errors.
_QUICK_RESIDUAL = 5 * RESIDUAL
_QUICK_RESOLVED = 1e-3
_QUICK_TIE = 1e-5
_CAREFUL_RESIDUAL = 1e-10
_CAREFUL_TIE = 1e-7

_SPARE_CELLS = 2**25
_QUICK_RESTARTS = 24
_CAREFUL_RESTARTS = 300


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
        basis = self._basis
        del self._basis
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
            failed = self._failing_rows()
            if not len(failed):
                return True
            for start in range(0, len(failed), LANES):
                self._step(failed[start : start + LANES])
                meter.report(0.3 + 0.7 * start / len(self._v))
        return not len(self._failing_rows())

    def _failing_rows(self) -> np.ndarray:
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


def workspace(n: int, k: int, threads: int) -> tuple[int, int]:
    """The doubles that the quick search takes for its products, and for its vectors."""
    # The basis in single precision; then a part of it, beside the vectors and their residuals.
    vectors = max(basis_size(k, BLOCK) // 2, 2 * k + _spare_vectors(k, n) // 2)
    return n * (threads + 1) * BLOCK, n * vectors


def _spare_vectors(k: int, length: int) -> int:
    """How many beyond the wanted ones help to correct those. Very long ones help little."""
    return max(2 * BLOCK, min(k + 2 * BLOCK, _SPARE_CELLS // length))


def leading_vectors(a: Operator, k: int, meter: Meter) -> tuple[np.ndarray, np.ndarray]:
    """The ``k`` largest singular values and their right vectors as columns."""
    rng = np.random.default_rng(0)
    values, rows = _quick_search(a, k, rng, meter) or _careful_search(a, k, rng, meter)
    a.release()
    columns = a.empty((a.shape[1], k), np.float64)
    a.pool.over_panels(lambda at: np.copyto(columns[at], rows[:k, at].T), len(columns), 16 * k)
    return values[:k], columns


def _quick_search(
    a: Operator, k: int, rng: np.random.Generator, meter: Meter
) -> tuple[np.ndarray, np.ndarray] | None:
    def wanted(values: np.ndarray) -> int:
        # Single precision mixes the vectors of close values, so the cut must not part them.
        return k + int(np.sum(values[k : k + BLOCK] > values[k - 1] - _QUICK_TIE * values[0]))

    def allowed(values: np.ndarray) -> np.ndarray:
        resolved = values[: wanted(values)]
        resolved = resolved[resolved >= _QUICK_RESOLVED * values[0]]
        if len(_cluster_starts(resolved, _QUICK_TIE * values[0])):
            raise ConvergenceError("Single precision cannot tell these values apart.")
        return _QUICK_RESIDUAL * values[0] * resolved

    meter.begin(0.75)
    search = Lanczos(a, k, BLOCK, np.empty((0, a.shape[1]), np.float32), rng)
    try:
        values = search.converge(allowed, _QUICK_RESTARTS, meter)
    except ConvergenceError:
        return None
    count = wanted(values)
    if values[count - 1] < _QUICK_RESOLVED * values[0]:
        return None
    vectors = search.finish(count + _spare_vectors(k, a.shape[1]))
    return Refinement(a, values[: len(vectors)], vectors, count).run(meter)


def _careful_search(
    a: Operator, k: int, rng: np.random.Generator, meter: Meter
) -> tuple[np.ndarray, np.ndarray]:
    """Search what is orthogonal to the best ``k`` so far, until nothing can have been missed.

    A round may miss copies of a value that fills a block, and values that squaring has blurred.
    """
    n = a.shape[1]
    a.release()
    a.require_room(n * (3 * k + (a.pool.size + 7) * BLOCK), n * (basis_size(k, BLOCK) + BLOCK), k)
    values, vectors = np.empty(0), np.empty((0, n))
    for _ in range(k + 1):
        meter.begin(0.5)
        search = Lanczos(a, k, BLOCK, vectors, rng)
        found = search.converge(partial(_allowed_residuals, values, k), _CAREFUL_RESTARTS, meter)
        count = len(_allowed_residuals(values, k, found))
        complete = count == _count_wanted(values, k, found)
        values = np.concatenate([values, found[:count]])
        best = np.argsort(-values, kind="stable")[:k]
        values, vectors = values[best], np.concatenate([vectors, search.finish(count)])[best]
        clustered = _cluster_starts(found[:count], _CAREFUL_TIE * values[0])
        if complete and not np.any(clustered > values[-1] + _CAREFUL_RESIDUAL * values[0]):
            return values, vectors
    raise ConvergenceError(
        f"The {k:,} largest singular values did not settle. Try another number of dimensions, "
        "or a dense matrix."
    )


def _count_wanted(known: np.ndarray, k: int, found: np.ndarray) -> int:
    """How many found values are among the best ``k``, and one more to show that no other is."""
    rivals = np.pad(known, (0, k - len(known)), constant_values=-1)[::-1]
    return min(k, int(np.sum(found[:k] > rivals)) + 1)


def _allowed_residuals(known: np.ndarray, k: int, found: np.ndarray) -> np.ndarray:
    """The residual allowed to each wanted value that this round can resolve."""
    error = _CAREFUL_RESIDUAL * known.max(initial=found[0])
    wanted = found[: _count_wanted(known, k, found)]
    if RESOLVED * found[0] > error:
        wanted = wanted[wanted >= RESOLVED * found[0]]
    return error * np.maximum(wanted, error)


def _cluster_starts(values: np.ndarray, width: float) -> np.ndarray:
    """The values that start a run of a whole block within ``width``."""
    last = values[BLOCK - 1 :]
    first = values[: len(last)]
    return first[first - last <= width]
