"""Turns R's vectors into lists of Python values, and its data frames into columns of those."""

import datetime
import zoneinfo
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from lsa_port.io.r.objects import RValue, as_floats

Column = list[Any]

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_NA_INTEGER64 = -(2**63)


def is_frame(value: RValue) -> bool:
    return value.inherits("data.frame") and value.kind == "list"


def is_worded(value: RValue) -> bool:
    return value.kind == "strings" or value.inherits("factor")


def values_of(vector: RValue) -> Column:
    """The entries as R shows them, with ``None`` for NA. A vector of another type gives none."""
    if vector.kind == "strings":
        return _labelled(list(vector.data), vector)
    if vector.inherits("POSIXlt"):
        return _clock_times(vector)
    if vector.kind == "list":
        return [_entry(each) for each in vector.data]
    if vector.kind != "numbers":
        return []
    if vector.inherits("integer64"):
        whole = vector.data.view(np.int64).tolist()
        return [None if number == _NA_INTEGER64 else number for number in whole]
    convert = _converter(vector)
    numbers = as_floats(vector.data).tolist()
    return _labelled([convert(each) if each == each else None for each in numbers], vector)


def column_names(frame: RValue) -> list[str]:
    """A heading for each entry of a list. R may leave them out, or NA."""
    count = len(frame.data) if frame.kind == "list" else 0
    return [heading or "" for heading in frame.strings("names")] or [""] * count


def columns_of(frame: RValue) -> list[tuple[str, Column]]:
    """Each column with its heading. One that is itself a frame or a matrix gives several."""
    columns = []
    for heading, column in zip(column_names(frame), frame.data, strict=True):
        parts = columns_of(column) if is_frame(column) else _matrix_columns(column)
        columns += [(".".join(filter(None, [heading, part])), cells) for part, cells in parts]
    return columns


def row_names(frame: RValue) -> Column:
    """A data frame's row names; none if R only numbers its rows."""
    names = values_of(frame.attribute("row.names"))
    # R stores 1, 2, ..., n as NA and n.
    return [] if names[:1] == [None] or names == list(range(1, len(names) + 1)) else names


def _matrix_columns(column: RValue) -> list[tuple[str, Column]]:
    cells, dim = values_of(column), values_of(column.attribute("dim"))
    if len(dim) != 2 or dim[1] == 1 or dim[0] * dim[1] != len(cells) or not cells:
        return [("", cells)]
    height, width = dim
    dimnames = column.attribute("dimnames")
    names = (dimnames.kind == "list" and values_of(dimnames.data[1])) or range(1, width + 1)
    return [(str(name), cells[at * height : (at + 1) * height]) for at, name in enumerate(names)]


def _entry(value: RValue) -> Any:
    """A cell of a list column: one value, or a list of them."""
    values = values_of(value)
    return values if len(values) > 1 else next(iter(values), None)


def _converter(vector: RValue) -> Callable[[float], Any]:
    if vector.inherits("factor"):
        levels = dict(enumerate(vector.strings("levels"), 1))
        return lambda code: levels[int(code)]
    if vector.inherits("Date"):
        return _or_number(lambda days: _EPOCH.date() + datetime.timedelta(days // 1))
    if vector.inherits("POSIXct"):
        zone = _zone(vector)
        return _or_number(
            lambda seconds: (
                (_EPOCH + datetime.timedelta(seconds=seconds)).astimezone(zone).replace(tzinfo=None)
            )
        )
    if vector.inherits("difftime"):
        unit = _SECONDS[str(vector.strings("units")[0])]
        return _or_number(lambda amount: datetime.timedelta(seconds=amount * unit))
    return bool if vector.is_logical else _number


def _number(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _or_number(convert: Callable[[float], Any]) -> Callable[[float], Any]:
    """R has dates that Python lacks, such as Inf. Those stay the numbers that they are."""

    def converted(number: float) -> Any:
        with suppress(OverflowError, ValueError):
            return convert(number)
        return number

    return converted


def _zone(times: RValue) -> datetime.tzinfo:
    """The time zone that a column states, or UTC, so that every machine reads the same."""
    for name in filter(None, times.strings("tzone")[:1]):
        with suppress(LookupError, ValueError, OSError):
            return zoneinfo.ZoneInfo(name)
    return datetime.UTC


def _clock_times(times: RValue) -> Column:
    parts = times.members()
    fields = (values_of(parts[name]) for name in ("year", "mon", "mday", "hour", "min", "sec"))
    return [None if None in each else _clock_time(*each) for each in zip(*fields, strict=True)]


def _clock_time(
    year: int, month: int, day: int, hour: int, minute: int, second: float
) -> datetime.datetime:
    since = datetime.timedelta(days=day - 1, hours=hour, minutes=minute, seconds=second)
    return datetime.datetime(1900 + year + month // 12, month % 12 + 1, 1) + since


def _labelled(values: Column, vector: RValue) -> Column:
    """Codes from SPSS or Stata, by way of haven, as the answers that they stand for."""
    if not vector.inherits("haven_labelled"):
        return values
    codes = vector.attribute("labels")
    labels = dict(zip(values_of(codes), codes.strings("names"), strict=True))
    return [None if value is None else labels.get(value, value) for value in values]
