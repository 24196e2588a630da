"""A random sample of documents."""

from numbers import Integral
from typing import Literal, NamedTuple, overload

import numpy as np

from lsa_port.errors import LsaError
from lsa_port.matrix.text_matrix import MatrixLike, as_matrix


class Sample(NamedTuple):
    """The names drawn and their positions from 0, under R's names for the two."""

    x: list[str]
    ix: list[int]


@overload
def sample_textmatrix(
    textmatrix: MatrixLike, samplesize: int, index_return: Literal[False] = ..., *, seed: int = ...
) -> list[str]: ...
@overload
def sample_textmatrix(
    textmatrix: MatrixLike, samplesize: int, index_return: Literal[True], *, seed: int = ...
) -> Sample: ...
def sample_textmatrix(
    textmatrix: MatrixLike, samplesize: int, index_return: bool = False, *, seed: int = 0
) -> list[str] | Sample:
    """Draw document names without replacement. Another ``seed`` gives another sample."""
    docs = as_matrix(textmatrix).docs
    if np.ndim(samplesize) or samplesize not in range(len(docs) + 1):
        raise LsaError(f"samplesize is a whole number from 0 to {len(docs):,}, not {samplesize!r}.")
    if not isinstance(seed, Integral) or seed < 0:
        raise LsaError(f"seed is a whole number of at least 0, not {seed!r}.")
    positions = np.random.default_rng(seed).choice(len(docs), int(samplesize), replace=False)
    names = docs[positions].tolist()
    return Sample(names, positions.tolist()) if index_return else names
