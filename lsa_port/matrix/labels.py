"""The names along one axis of a matrix, and the positions that a user's choice stands for."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, UnknownNameError, unknown_name
from lsa_port.text.corpus import make_unique


def name_index(names: Iterable[str]) -> pd.Index:
    """Names as an Index of objects, whatever type of string pandas would choose."""
    return pd.Index(names, dtype=object)


def names_at(names: pd.Index, positions: np.ndarray) -> pd.Index:
    """The names at these positions; one that is taken twice gets a number."""
    taken = names[positions]
    return taken if taken.is_unique else name_index(make_unique(taken.tolist()))


def is_named(index: pd.Index) -> bool:
    """Whether a pandas axis holds names, rather than the numbers of dimensions or rows."""
    return index.inferred_type == "string"


def has_row_names(values: object) -> bool:
    """Whether ``values`` is a Series or DataFrame whose index holds names."""
    return isinstance(values, pd.Series | pd.DataFrame) and is_named(values.index)


def position_of(key: Any, names: pd.Index, kind: str) -> int:
    """The position of one name, or one position from 0 after checking it."""
    if isinstance(key, str):
        if key not in names:
            raise unknown_name(kind, key, names)
        return int(names.get_loc(key))
    if not isinstance(key, Integral) or isinstance(key, bool):
        raise LsaError(f"Choose a {kind} by its name or its position from 0, not by {key!r}.")
    if not -len(names) <= int(key) < len(names):
        raise UnknownNameError(
            f"There is no {kind} at position {key}: there are {len(names):,}, counted from 0."
        )
    return int(key) % len(names)


def positions_of(key: Any, names: pd.Index, kind: str) -> np.ndarray:
    """The positions that one name or position, a list of them, a slice or a mask stands for."""
    if isinstance(key, slice):
        try:
            return np.arange(len(names))[key]
        except (TypeError, ValueError) as error:
            raise LsaError(
                f"A slice takes positions, as whole numbers. Give {kind} names as a list."
            ) from error
    if isinstance(key, set | frozenset):
        return np.sort(positions_of(list(key), names, kind))
    if isinstance(key, str) or not isinstance(key, Iterable):
        return np.array([position_of(key, names, kind)])
    if isinstance(key, pd.Series) and pd.api.types.is_bool_dtype(key) and is_named(key.index):
        key = values_by_name(key, names, kind, "The mask") != 0
    if isinstance(key, np.ndarray) and key.dtype.kind == "i" and key.ndim == 1:
        # If the least and the greatest are in range, all are.
        if len(key):
            position_of(key.min(), names, kind)
            position_of(key.max(), names, kind)
        return key % max(len(names), 1)
    if isinstance(key, np.ndarray) and key.dtype.kind == "b" and key.shape == (len(names),):
        return np.flatnonzero(key)
    keys = list(key.tolist() if isinstance(key, np.ndarray | pd.Series | pd.Index) else key)
    if keys and all(isinstance(each, bool | np.bool_) for each in keys):
        if len(keys) != len(names):
            raise LsaError(f"The mask has {len(keys):,} entries for {len(names):,} {kind}s.")
        return np.flatnonzero(keys)
    return np.array([position_of(each, names, kind) for each in keys], dtype=np.intp)


def values_by_name(series: pd.Series, names: pd.Index, kind: str, what: str) -> np.ndarray:
    """The values of ``series`` in the order of ``names``, each of which it must have."""
    try:
        values = series.to_numpy(dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise LsaError(f"{what} must hold numbers: {error}.") from error
    if series.index.equals(names):
        return values
    if not series.index.is_unique:
        raise LsaError(f"{what} names some {kind}s twice.")
    positions = series.index.get_indexer(names)
    missing = names[positions < 0]
    if len(missing) and kind == "term":
        raise LsaError(
            f"{what} has no value for {len(missing):,} of the {len(names):,} terms, such as "
            f"{missing[0]!r}. For new texts, build the matrix with vocabulary=training.terms."
        )
    if len(missing):
        raise LsaError(f"{what} has no value for the {kind} {missing[0]!r}.")
    return values[positions]
