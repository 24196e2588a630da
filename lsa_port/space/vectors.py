"""Tells a vector from a text, and checks it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.matrix.encoder import Query

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Vector: TypeAlias = pd.Series | np.ndarray | list[float]
Expression: TypeAlias = str | Query | Vector
"""A word, a text, or k numbers that stand for one."""


def is_vector(value: Any) -> TypeIs[Vector]:
    if isinstance(value, pd.Series | np.ndarray):
        return value.ndim == 1 and value.dtype.kind in "fiu"
    return isinstance(value, list | tuple) and all(map(pd.api.types.is_number, value or [None]))


def checked_vector(value: Any, k: int) -> np.ndarray:
    if len(value) != k:
        raise LsaError(
            f"A vector in this space has {k:,} numbers, and this one has {len(value):,}."
        )
    if isinstance(value, pd.Series) and set(value.index) == set(range(k)):
        value = value.sort_index()
    if np.iscomplexobj(value) or not np.isfinite(vector := np.array(value, np.float64)).all():
        raise LsaError("Every entry of a vector must be a finite, real number.")
    return vector


def over_peak(vector: np.ndarray) -> np.ndarray:
    """The same direction, in numbers whose squares stay in range."""
    return vector / (np.abs(vector).max() or 1.0)


def unit_vector(vector: np.ndarray) -> np.ndarray:
    scaled = over_peak(vector)
    return scaled / (np.linalg.norm(scaled) or 1.0)
