"""Cuts time into hours, days, weeks, months, quarters or years."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from lsa_port.core.checks import check_choice
from lsa_port.core.errors import LsaError, Setting, UnknownNameError, format_count, list_items
from lsa_port.table.columns import Column

_FREQUENCIES = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}

_MOST_PERIODS = 5000
_FEWEST_PERIODS = 3
_STRAY_SHARE = 0.005
_STRAY_SPANS = 10
_DOCUMENTS_PER_PERIOD = 25


def choose_period(column: Column, period: str | None, most: int = 60, fewest: int = 1) -> str:
    """``period`` if it fits; else the shortest that gives at most ``most``, each full enough.

    Before all else, at least ``fewest`` of the periods should have documents, if any choice allows.
    """
    dates, names = column.values.dropna(), list(_FREQUENCIES)
    possible = names[names.index(column.unit) :]
    number = {each: _count_periods(dates, each) for each in possible}
    if period is not None:
        check_choice("period", period, _FREQUENCIES)
        if number.get(period, _MOST_PERIODS + 1) > _MOST_PERIODS:
            fitting = next(each for each in possible if number[each] <= _MOST_PERIODS)
            why = (
                f"run from {dates.min().date()} to {dates.max().date()}: too many {period}s"
                if period in possible
                else f"give only the {column.unit}"
            )
            advice = Setting("period", fitting)
            raise LsaError(f"The dates in {column.name!r} {why}. Try ", advice, ".")
        return period
    few = [each for each in possible if number[each] <= most] or ["year"]
    few = [each for each in few if number[each] >= _FEWEST_PERIODS] or few[:1]
    used = {each: dates.dt.to_period(_FREQUENCIES[each]).nunique() for each in few}
    few = [each for each in few if used[each] >= fewest] or few
    is_full = (each for each in few if len(dates) >= _DOCUMENTS_PER_PERIOD * number[each])
    return next(is_full, few[-1])


def without_outlying_dates(column: Column) -> tuple[Column, list[str]]:
    """Leave out a few dates that lie far from the rest, as a mistyped year does, and say so."""
    dates = column.values
    first, last = dates.quantile([_STRAY_SHARE, 1 - _STRAY_SHARE], interpolation="nearest")
    reach = _STRAY_SPANS * max((last - first).days, 30)
    is_stray = ((first - dates).dt.days > reach) | ((dates - last).dt.days > reach)
    if not is_stray.any():
        return column, []
    days = list_items(dates[is_stray].dt.date.unique(), 3)
    strays = format_count(int(is_stray.sum()), "document")
    note = f"Left out: {strays} dated far from all the rest: {days}."
    return replace(column, values=dates.mask(is_stray)), [note]


def periods_of(dates: pd.Series, period: str) -> pd.Categorical:
    """Each date's period, among all those from the first to the last. A week starts on Monday."""
    found = pd.PeriodIndex(dates.dt.to_period(_FREQUENCIES[period]))
    periods = pd.period_range(found.min(), found.max())
    return pd.Categorical.from_codes(periods.get_indexer(found), periods, ordered=True)


def period_name(period: pd.Period) -> str:
    """A name that sorts in the order of time."""
    is_week = period.freqstr.startswith("W")
    return f"week of {period.start_time.date()}" if is_week else str(period)


def find_period(wanted: Any, periods: pd.PeriodIndex) -> int:
    """The position of a period that is given as itself, by its name, or by a date within it."""
    with suppress(ValueError, TypeError, KeyError, OverflowError):
        moment = wanted.start_time if isinstance(wanted, pd.Period) else str(wanted)
        moment = moment.removeprefix("week of ") if isinstance(moment, str) else moment
        # pandas would guess at the day and the month of anything else.
        if not isinstance(moment, str) or moment[:4].isdecimal():
            return int(periods.get_loc(pd.Period(moment, periods.freq)))
    raise UnknownNameError(
        f"There is no period {str(wanted)!r}. They run from {period_name(periods[0])!r} to "
        f"{period_name(periods[-1])!r}."
    )


def _count_periods(dates: pd.Series, period: str) -> int:
    """How many periods there are from the first date to the last."""
    first, last = (pd.Period(end, _FREQUENCIES[period]) for end in (dates.min(), dates.max()))
    return last.ordinal - first.ordinal + 1
