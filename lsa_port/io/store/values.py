"""Labels and table cells as JSON that keeps their types.

Text, whole numbers, finite floats, booleans and ``None`` are themselves, and a tuple is an array.
Anything else is an object with one key, which names its type.
"""

import datetime as dt
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.io.tables.details import FormattedNumber

# Reading is recursive, so what is saved must stay well within Python's own limit.
MAX_NESTING = 100


class _Codec(NamedTuple):
    type: type
    parts: Callable[[Any], Any]
    rebuilt: Callable[[Any], Any]


# A subclass comes before its base.
_CODECS = {
    "formatted": _Codec(
        FormattedNumber,
        lambda number: (float(number), number.number_format),
        lambda parts: FormattedNumber(float(parts[0]), str(parts[1])),
    ),
    "float": _Codec(float, repr, float),
    "list": _Codec(list, tuple, list),
    "dict": _Codec(dict, lambda mapping: tuple(mapping.items()), dict),
    "na": _Codec(type(pd.NA), lambda _: None, lambda _: pd.NA),
    "nat": _Codec(type(pd.NaT), lambda _: None, lambda _: pd.NaT),
    "timestamp": _Codec(pd.Timestamp, pd.Timestamp.isoformat, pd.Timestamp),
    "datetime": _Codec(dt.datetime, dt.datetime.isoformat, dt.datetime.fromisoformat),
    "date": _Codec(dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": _Codec(dt.time, dt.time.isoformat, dt.time.fromisoformat),
    "nanoseconds": _Codec(pd.Timedelta, lambda span: span.value, pd.Timedelta),
    "timedelta": _Codec(
        dt.timedelta,
        lambda span: (span.days, span.seconds, span.microseconds),
        lambda parts: dt.timedelta(*parts),
    ),
    "period": _Codec(
        pd.Period,
        lambda period: (period.ordinal, period.freqstr),
        lambda parts: pd.Period(ordinal=parts[0], freq=parts[1]),
    ),
    "interval": _Codec(
        pd.Interval,
        lambda interval: (interval.left, interval.right, interval.closed),
        lambda parts: pd.Interval(*parts),
    ),
    "decimal": _Codec(Decimal, str, Decimal),
    "bytes": _Codec(bytes, bytes.hex, bytes.fromhex),
}


def to_json(value: Any, where: str, depth: int = 0) -> Any:
    """``value`` as plain JSON. ``where`` starts the message if it cannot be, as in "A label"."""
    if isinstance(value, np.generic):
        value = pd.Series([value]).tolist()[0] if value.dtype.kind in "mM" else value.item()
    if value is None or isinstance(value, str | int):
        return value
    if type(value) is float and math.isfinite(value):
        return value
    if depth > MAX_NESTING:
        raise LsaError(f"{where} is nested deeper than the limit of {MAX_NESTING} levels.")
    if isinstance(value, tuple):
        return [to_json(item, where, depth + 1) for item in value]
    for tag, codec in _CODECS.items():
        if isinstance(value, codec.type):
            return {tag: to_json(codec.parts(value), where, depth)}
    raise LsaError(
        f"{where} is a {type(value).__name__}, which cannot be saved. Turn it into text first."
    )


def from_json(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(from_json, value))
    if not isinstance(value, dict):
        return value
    if len(value) != 1 or (tag := next(iter(value))) not in _CODECS:
        raise ValueError("a label or a cell is of an unknown type")
    return _CODECS[tag].rebuilt(from_json(value[tag]))
