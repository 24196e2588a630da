"""Checks the input and options of selection, classifiers and experiments."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, Setting, listed
from lsa_port.matrix.cells import stored
from lsa_port.matrix.text_matrix import TextMatrix, as_matrix
from lsa_port.memory import require_floats
from lsa_port.text.corpus import Corpus


def finite_matrix(x: Any) -> TextMatrix:
    """``x`` as a matrix. Texts are refused with the way to count them."""
    is_list = isinstance(x, list | tuple | pd.Series)
    if isinstance(x, Corpus | str) or (is_list and any(isinstance(each, str) for each in x)):
        raise LsaError(
            "These texts need counting first. Make a Corpus(texts, labels=labels), and pass "
            "textmatrix(corpus), or give the corpus to an Experiment."
        )
    m = as_matrix(x)
    m.require_finite()
    return m


def require_copies(m: TextMatrix, copies: int, job: str) -> None:
    """Refuse a job that holds so many copies of the cells in memory, if they would not fit."""
    cells = sum(stored(part).size for part in m._parts())
    # A cell is a float and an index.
    require_floats(1.5 * copies * cells, f"{job} {len(m.docs):,} documents", "Take a sample.")


def require_choice(setting: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        known = listed(choices, len(choices))
        raise LsaError(Setting(setting), f" is one of {known}; not {value!r}.")


def require_whole(setting: str, value: Any, least: int = 1, *, called: str | None = None) -> None:
    """``called`` stands in the message for a name that says too little, such as ``n``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        rule = f" is a whole number of at least {least}, not {value!r}."
        raise LsaError(called or Setting(setting), rule, setting=setting)


def require_positive(setting: str, value: Any, most: float = 1e100, why: str = "") -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or not 0 < value <= most:
        bound = f" and at most {most:g}" * (most < 1e100 or (is_number and value > most))
        rule = f" is a number above 0{bound}, not {value!r}. {why}"
        raise LsaError(Setting(setting), rule.rstrip())
