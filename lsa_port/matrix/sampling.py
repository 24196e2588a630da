"""A random sample of documents."""

from typing import Literal, NamedTuple, overload

import numpy as np

from lsa_port.errors import LsaError, Setting
from lsa_port.matrix.text_matrix import MatrixLike, as_matrix
from lsa_port.text.bounds import checked_count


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
    """Draw document names without replacement.

    Parameters
    ----------
    textmatrix
        Terms × documents.
    samplesize
        How many to draw.
    index_return
        Give their positions too.
    seed
        Another seed gives another sample.

    Returns
    -------
    list of str or Sample
        The names; with ``index_return``, the names as ``x`` and their positions from 0 as ``ix``.

    Examples
    --------
    >>> m = lp.example("ship")
    >>> m[:, lp.sample_textmatrix(m, 4)].shape
    (5, 4)
    """
    docs = as_matrix(textmatrix).docs
    if np.ndim(samplesize) or samplesize not in range(len(docs) + 1):
        raise LsaError(
            Setting("samplesize"),
            f" is a whole number from 0 to {len(docs):,}, not {samplesize!r}.",
        )
    seed = checked_count("seed", seed, least=0)
    positions = np.random.default_rng(seed).choice(len(docs), int(samplesize), replace=False)
    names = docs[positions].tolist()
    return Sample(names, positions.tolist()) if index_return else names
