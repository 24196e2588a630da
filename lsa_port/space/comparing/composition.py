"""Makes one vector for a phrase from those of its two parts."""

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.space.comparing.entries import require_space
from lsa_port.space.lsa_space import LSASpace
from lsa_port.space.vectors import Expression, over_peak, unit_vector
from lsa_port.text.bounds import checked_count, checked_number

_OPTIONS: dict[str, dict[str, float]] = {
    "add": {"a": 1, "b": 1},
    "multiply": {},
    "combine": {"a": 1, "b": 1, "c": 1},
    "convolve": {},
    "dilate": {"stretch": 2},
    "predicate": {"m": 20, "k": 3},
}


def compose(
    space: LSASpace,
    u: Expression,
    v: Expression,
    method: str = "add",
    *,
    unit_length: bool = False,
    **options: float,
) -> pd.Series:
    """The vector of a phrase, from those of its two parts.

    Parameters
    ----------
    space
        A fitted space, or word vectors.
    u, v
        Words, texts or vectors, as for `LSASpace.vector`.
    method
        ``"add"`` is ``a·u + b·v``. ``"multiply"`` is the product cell by cell, ``u ⊙ v``.
        ``"combine"`` is ``a·u + b·v + c·u ⊙ v``. ``"convolve"`` is circular convolution, with the
        dimensions counted from 1. ``"dilate"`` is ``(u·u)v + (stretch − 1)(u·v)u``, which draws
        ``v`` out along ``u``. ``"predicate"`` is Kintsch's predication: of the ``m`` other terms
        nearest to the predicate ``u``, the ``k`` nearest to the argument ``v`` are added to both.
    unit_length
        First bring each vector to length 1, so that a frequent word does not outweigh a rare one.
    **options
        The numbers of the method. By default ``a``, ``b`` and ``c`` are 1, ``stretch`` is 2, ``m``
        is 20 and ``k`` is 3.

    Returns
    -------
    pandas.Series
        A vector, for `LSASpace.neighbors`, `LSASpace.search` or `similarity`. After predication,
        ``attrs["neighbors"]`` lists the terms that were added.

    Examples
    --------
    >>> space = lp.lsa(lp.example("ship"), 2)
    >>> lp.compose(space, "ship", "wood", a=2).round(2).tolist()
    [3.42, -0.39]
    >>> lp.compose(space, "wood", "ship", "predicate", m=2, k=1).attrs["neighbors"]
    ['ocean']
    """
    require_space(space)
    numbers = _numbers_for(method, options)
    x, y = (
        space._direction(each) if unit_length else space.vector(each).to_numpy() for each in (u, v)
    )
    added: list[str] = []
    if method == "predicate":
        own = np.concatenate([space._rows_of(u), space._rows_of(v)])
        added = _shared_neighbors(space, x, y, own, int(numbers["m"]), int(numbers["k"]))
        context = [space.vector(term).to_numpy() for term in added]
        vector = x + y + sum(map(unit_vector, context) if unit_length else context)
    elif method == "convolve":
        # Counted from 1, dimensions i and j meet in i + j, which is one further on than from 0.
        vector = np.roll(np.fft.irfft(np.fft.rfft(x) * np.fft.rfft(y), space.k), 1)
    elif method == "dilate":
        vector = (x @ x) * y + (numbers["stretch"] - 1) * (x @ y) * x
    elif method == "multiply":
        vector = x * y
    else:
        vector = numbers["a"] * x + numbers["b"] * y + numbers.get("c", 0) * x * y
    name = f"{u} {v}" if isinstance(u, str) and isinstance(v, str) else None
    result = pd.Series(vector, name=name)
    result.attrs = {"neighbors": added} if method == "predicate" else {}
    return result


def _numbers_for(method: str, options: dict[str, float]) -> dict[str, float]:
    if not isinstance(method, str) or method not in _OPTIONS:
        raise LsaError(Setting("method"), f" is one of {', '.join(_OPTIONS)}; not {method!r}.")
    defaults = _OPTIONS[method]
    for name in options:
        if name not in defaults:
            takes = ", ".join(defaults) or "no numbers"
            raise LsaError(Setting(name), f" does not apply to {method!r}, which takes {takes}.")
    check = checked_count if method == "predicate" else checked_number
    numbers = {name: check(name, value) for name, value in (defaults | options).items()}
    if method == "predicate" and numbers["k"] > numbers["m"]:
        raise LsaError(
            Setting("k"),
            " terms are chosen from ",
            Setting("m"),
            f", so it cannot be above {numbers['m']}.",
        )
    return numbers


def _shared_neighbors(
    space: LSASpace, predicate: np.ndarray, argument: np.ndarray, own: np.ndarray, m: int, k: int
) -> list[str]:
    terms = space._term_directions
    near = terms.nearest(over_peak(predicate), m, own).index
    return terms.nearest(over_peak(argument), k, space._outside(near)).index.tolist()
