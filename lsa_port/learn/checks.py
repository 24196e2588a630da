"""Checks the input and options of selection, classifiers and experiments."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError, listed
from lsa_port.matrix.text_matrix import TextMatrix, as_matrix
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


def require_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise LsaError(f"{name} is one of {listed(choices, len(choices))}; not {value!r}.")


def require_whole(name: str, value: Any, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise LsaError(f"{name} is a whole number of at least {least}, not {value!r}.")


def require_positive(name: str, value: Any, most: float = 1e100, why: str = "") -> None:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not is_number or not 0 < value <= most:
        bound = f" and at most {most:g}" * (most < 1e100 or (is_number and value > most))
        raise LsaError(f"{name} is a number above 0{bound}, not {value!r}. {why}".rstrip())
