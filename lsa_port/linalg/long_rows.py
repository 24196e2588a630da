"""Products of a few very long dense rows, shared among threads along their length.

The kernel takes those with a transposed single-precision block, and BLAS the rest.
"""

import numpy as np

from lsa_port.linalg import kernel
from lsa_port.linalg.kernel import LANES, Kernel, Product, is_contiguous
from lsa_port.linalg.threads import ThreadPool


def inner_products(a: np.ndarray, rows: np.ndarray, pool: ThreadPool) -> np.ndarray:
    """``a @ rows.T``."""
    length, width = a.shape[1], max(len(a), len(rows))
    if (compiled := _kernel_for(a, rows)) is None:
        return pool.total(lambda at: a[:, at] @ rows[:, at].T, length, width)

    def within(at: slice) -> np.ndarray:
        result = np.zeros((len(rows), LANES), np.float32)
        compiled.run(Product.DENSE_TIMES, **_fields(rows[:, at]), x=a.T[at], out=result)
        return result.T

    return pool.total(within, length, LANES)


def add_combinations(
    weights: np.ndarray, rows: np.ndarray, out: np.ndarray, pool: ThreadPool
) -> None:
    """``out += weights @ rows``."""
    x, compiled = np.array(weights.T, rows.dtype, order="C"), _kernel_for(out, rows)
    if x.shape != (len(rows), len(out)) or not out.flags.writeable:
        raise ValueError("The weights do not fit the rows, or the result cannot be written.")

    def within(at: slice) -> None:
        if compiled is None:
            out[:, at] += x.T @ rows[:, at]
        else:
            compiled.run(Product.DENSE_TRANSPOSED_TIMES, **_fields(rows[:, at]), x=x, out=out.T[at])

    pool.over_panels(within, out.shape[1], LANES if compiled else 4 * len(out))


def combine(weights: np.ndarray, rows: np.ndarray, out: np.ndarray, pool: ThreadPool) -> np.ndarray:
    """``out[:] = weights @ rows``. ``out`` may be a part of ``rows``."""
    weights = weights.astype(rows.dtype)
    pool.over_panels(lambda at: np.matmul(weights, rows[:, at], out=out[:, at]), *rows.T.shape)
    return out


def _kernel_for(transposed_block: np.ndarray, rows: np.ndarray) -> Kernel | None:
    is_block = is_contiguous(transposed_block.T, (rows.shape[1], LANES), np.float32)
    return (
        kernel.compiled_kernel()
        if is_block and is_contiguous(rows, rows.shape, np.float32)
        else None
    )


def _fields(rows: np.ndarray) -> dict[str, int | np.ndarray]:
    stride = rows.strides[0] // rows.itemsize
    return {"values": rows, "rows": len(rows), "length": rows.shape[1], "stride": stride}
