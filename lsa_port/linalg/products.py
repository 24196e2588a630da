"""Sparse times dense."""

import numpy as np
from scipy import sparse


def sparse_product(a: sparse.csr_array | sparse.csc_array, x: np.ndarray) -> np.ndarray:
    """``a @ x`` for sparse ``a`` and dense ``x``."""
    return a @ x
