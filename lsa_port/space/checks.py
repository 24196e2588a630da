"""Checks of the numbers that are given as arguments."""

import math
from numbers import Integral, Real
from typing import Any

from lsa_port.errors import LsaError, Setting


def checked_count(setting: str, value: Any, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise LsaError(Setting(setting), f" is a whole number of at least {least}, not {value!r}.")
    return int(value)


def checked_number(setting: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise LsaError(Setting(setting), f" is a finite number, not {value!r}.")
    return float(value)
