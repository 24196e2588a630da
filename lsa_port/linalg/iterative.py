"""The leading right singular vectors of a large, tall sparse matrix.

A quick search in single precision is refined and checked in double. Wherever that leaves a doubt,
a careful search in double precision takes over.
"""

from functools import partial

import numpy as np

from lsa_port.errors import ConvergenceError
from lsa_port.linalg.gram import RESOLVED
from lsa_port.linalg.kernel import LANES
from lsa_port.linalg.lanczos import Lanczos, basis_size
from lsa_port.linalg.meter import Meter
from lsa_port.linalg.operator import Operator
from lsa_port.linalg.refinement import RESIDUAL, Refinement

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
        if len(_clustered(resolved, _QUICK_TIE * values[0])):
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
        found = search.converge(partial(_allowed, values, k), _CAREFUL_RESTARTS, meter)
        count = len(_allowed(values, k, found))
        complete = count == _wanted(values, k, found)
        values = np.concatenate([values, found[:count]])
        best = np.argsort(-values, kind="stable")[:k]
        values, vectors = values[best], np.concatenate([vectors, search.finish(count)])[best]
        clustered = _clustered(found[:count], _CAREFUL_TIE * values[0])
        if complete and not np.any(clustered > values[-1] + _CAREFUL_RESIDUAL * values[0]):
            return values, vectors
    raise ConvergenceError(
        f"The {k:,} largest singular values did not settle. Try another number of dimensions, "
        "or a dense matrix."
    )


def _wanted(known: np.ndarray, k: int, found: np.ndarray) -> int:
    """How many found values are among the best ``k``, and one more to show that no other is."""
    rivals = np.pad(known, (0, k - len(known)), constant_values=-1)[::-1]
    return min(k, int(np.sum(found[:k] > rivals)) + 1)


def _allowed(known: np.ndarray, k: int, found: np.ndarray) -> np.ndarray:
    """The residual allowed to each wanted value that this round can resolve."""
    error = _CAREFUL_RESIDUAL * known.max(initial=found[0])
    wanted = found[: _wanted(known, k, found)]
    if RESOLVED * found[0] > error:
        wanted = wanted[wanted >= RESOLVED * found[0]]
    return error * np.maximum(wanted, error)


def _clustered(values: np.ndarray, width: float) -> np.ndarray:
    """The values that start a run of a whole block within ``width``."""
    last = values[BLOCK - 1 :]
    first = values[: len(last)]
    return first[first - last <= width]
