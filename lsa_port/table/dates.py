"""Reads a column of dates as people type them, in one way for the whole column."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

# Where two languages give one name to different months, the earlier one decides.
_LOCALES = (
    "en en_GB de de_AT fr es it pt nl sv da nb fi pl cs sk hu ro el tr ru uk bg ca eu ga lt id ar "
    "hi ne ta he sl et lv sr"
)
_SHORTEST_MONTH = 3

ORDERS = {"day_first": (2, 1, 0), "month_first": (2, 0, 1), "year_first": (0, 1, 2)}
"""Where the year, the month and the day stand among three numbers."""

_TIME = re.compile(
    r"(?<![\d:+])(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?:\s*([ap])\.?\s?m\b\.?)?"
    r"(?:\s*(?:z\b|(?:utc|gmt)?\s*[-+]\d\d?(?::?\d\d)?(?![\d./-])))?"
)
_FRACTION = re.compile(r":\d\d:\d\d[.,](\d+)")
_HOUR = re.compile(r"(?<=\s)(\d\d?)()()\s*([ap])\.?m\b\.?")
# Finland, Denmark and Indonesia write 31.12.2025 14.30.
_DOTTED_TIME = re.compile(r"(?<=\s)(\d\d?)\.(\d\d)(?:\.(\d\d))?()$")
_QUARTER = re.compile(r"(\d{4})\W*q([1-4])|q([1-4])\W*(\d{4})")
_WEEK = re.compile(r"(\d{4})-?w(\d\d?)")
_THREE_NUMBERS = re.compile(
    r"(?:\D+\s)?\d+(?:\s?[-./年년]\s?|\s)\d+(?:\s?[-./月월]\s?|\s)\d+(?:[\s.,日일(гt]\D*)?"
)
_WORD = re.compile(r"[^\W\d_][^\d\s.,/()-]*")
_NUMBER = re.compile(r"\d+")
_HALVES = {"午前": "a", "午後": "p", "上午": "a", "下午": "p", "오전": "a", "오후": "p"}
_LONGEST_DATE = 70
_MOST_WORDS = 5
_YEARS = range(1000, 2200)
_FIRST_OF_LAST_CENTURY = 69
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_DAY = 86_400
_SERIAL_OF_EPOCH = 25_569
_STRAY_SHARE = 0.1


class Dates(NamedTuple):
    """Some cells as dates.

    ``values`` has NaT for what cannot be read. ``unit`` is the finest period that all give.
    ``choices`` has the orders that fit, if the cells do not decide, and ``example`` is a cell on
    which they differ. ``order`` is ``None`` where it does not matter.
    """

    values: np.ndarray
    unit: str
    order: str | None = None
    choices: tuple[str, ...] = ()
    example: str = ""


def read_dates(texts: Sequence[str], order: str | None = None) -> Dates:
    """Different cells as dates. A time stays that of its own clock, whatever zone follows it."""
    parts = list(map(_split_off_time, texts))
    which, days = pd.factorize(np.array([day for day, _ in parts], object))
    seconds = np.array([second for _, second in parts], float)
    read = {name: [_read_day(day, name) for day in days] for name in ([order] if order else ORDERS)}
    numbers = {name: np.array([day for day, _ in found], float) for name, found in read.items()}
    best, *rivals = _likeliest_orders(numbers) if order is None else [order]
    units = {unit for _, unit in read[best]}
    unit = next((each for each in ("year", "quarter", "month", "week") if each in units), "day")
    # While the order is in question, a cell that either reads is no unreadable one.
    found = np.fmax.reduce([numbers[each] for each in (best, *rivals)])
    values = _as_datetimes(found[which] * _DAY + seconds)
    unit = "hour" if unit == "day" and np.nansum(seconds) else unit
    if rivals:
        differing = np.nan_to_num(numbers[best]) != np.nan_to_num(numbers[rivals[0]])
        example = texts[int(differing[which].argmax())]
        return Dates(values, unit, None, tuple(o for o in ORDERS if o in (best, *rivals)), example)
    matters = any(not np.array_equal(numbers[best], each, True) for each in numbers.values())
    return Dates(values, unit, best if order or matters else None)


def serial_dates(numbers: np.ndarray) -> Dates:
    """Numbers as a workbook counts days, or as Unix counts seconds or milliseconds."""
    middle = np.nanmedian(numbers) if np.isfinite(numbers).any() else 0
    if middle < 1e5:
        seconds = np.where(numbers > 1e4, (numbers - _SERIAL_OF_EPOCH) * _DAY, np.nan)
    else:
        seconds = np.where(numbers > 1e8, numbers / (1000 if middle > 1e11 else 1), np.nan)
    seconds = np.where(np.abs(seconds) < 7e9, seconds.round(), np.nan)
    return Dates(_as_datetimes(seconds), "hour" if np.nansum(seconds % _DAY) else "day")


def fraction_of_second(text: str) -> str:
    """The decimals of a cell's seconds. `Dates` leave them out, but they tell two moments apart."""
    found = _FRACTION.search(text)
    return found[1].rstrip("0") if found else ""


def _as_datetimes(seconds: np.ndarray) -> np.ndarray:
    values = np.nan_to_num(seconds).astype(np.int64).astype("datetime64[s]")
    values[np.isnan(seconds)] = np.datetime64("NaT", "s")
    return values


def _likeliest_orders(days: dict[str, np.ndarray]) -> list[str]:
    """The order that reads the most, and then any other that the cells do not rule out."""
    reads = {order: ~np.isnan(found) for order, found in days.items()}
    best = max(reads, key=lambda order: reads[order].sum())

    def is_rival(order: str) -> bool:
        if np.array_equal(days[order], days[best], equal_nan=True):
            return False
        against = (reads[best] & ~reads[order]).sum()
        in_favour = (reads[order] & ~reads[best]).sum()
        if order != "year_first":
            return not against or (best != "year_first" and in_favour > _STRAY_SHARE * against)
        if against:
            return False
        # Nearly any 31.12.25 could be 2031-12-25, so this needs a sign: a far shorter span.
        span, best_span = (np.nanmax(days[each]) - np.nanmin(days[each]) for each in (order, best))
        return 5 * span < best_span

    return [best, *filter(is_rival, days)]


def _split_off_time(text: str) -> tuple[str, float]:
    """The rest of a cell, and the seconds since midnight."""
    if len(text) > _LONGEST_DATE:
        return "", 0
    text = (text if text.isascii() else unicodedata.normalize("NFKC", text)).lower()
    found = _TIME.search(text) or _HOUR.search(text)
    if not found and len(_NUMBER.findall(text)) > 3:
        found = _DOTTED_TIME.search(text)
    if not found:
        return text, 0
    hour, minute, second = int(found[1]), int(found[2] or 0), int(found[3] or 0)
    half = found[4] or (None if text.isascii() else _half_of_day(text))
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    is_valid = hour <= 24 and minute < 60 and second <= 60
    rest = f"{text[: found.start()]} {text[found.end() :]}"
    return rest.strip(), 3600 * hour + 60 * minute + second if is_valid else np.nan


def _half_of_day(text: str) -> str | None:
    return next((half for word, half in _HALVES.items() if word in text), None)


def _read_day(text: str, order: str) -> tuple[float, str]:
    """The days since 1970, or NaN; and whether the text names a day, a month, and so on."""
    try:
        year, month, day, unit = _read_fields(text, order)
        if len(year) not in (2, 4):
            return np.nan, ""
        number = int(year)
        if len(year) == 2:
            number += 1900 if number >= _FIRST_OF_LAST_CENTURY else 2000
        days = datetime.date(number, int(month), int(day)).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return np.nan, ""
    return (days, unit) if number in _YEARS else (np.nan, "")


def _read_fields(text: str, order: str) -> tuple[str, str | int, str | int, str]:
    """The year, the month, the day and the unit. What is no date raises a ValueError."""
    numbers, words = _NUMBER.findall(text), _WORD.findall(text)
    if not numbers or len(words) > _MOST_WORDS:
        raise ValueError
    quarter, week = _QUARTER.fullmatch(text), _WEEK.fullmatch(text)
    if quarter:
        return quarter[1] or quarter[4], 3 * int(quarter[2] or quarter[3]) - 2, 1, "quarter"
    if week:
        monday = datetime.date.fromisocalendar(int(week[1]), int(week[2]), 1)
        return str(monday.year), monday.month, monday.day, "week"
    if len(numbers) == 3:
        if not _THREE_NUMBERS.fullmatch(text):
            raise ValueError
        year, month, day = ORDERS["year_first" if len(numbers[0]) == 4 else order]
        return numbers[year], numbers[month], numbers[day], "day"
    months = list(filter(None, map(_month_of, words)))
    if months:
        # The last one counts, since a weekday comes first and may look like a month, as in
        # "mar., 3 févr. 2025".
        month = months[-1]
        is_bare = sum(len(word) > 2 for word in words) == 1
        if len(numbers) == 1 and is_bare and (len(numbers[0]) == 4 or "-" in text[3:]):
            return numbers[0], month, 1, "month"
        first, second = numbers
        is_year_first = len(first) == 4 or (order == "year_first" and len(second) < 4)
        if len(first) < 4 and len(second) < 4 and text[0].isalpha():
            is_year_first = False
        return (first, month, second, "day") if is_year_first else (second, month, first, "day")
    if re.fullmatch(r"\d{4}(?:\.0|\s?[年년])?", text):
        return numbers[0], 1, 1, "year"
    if re.fullmatch(r"(?:19|20)\d{6}", text):
        return text[:4], text[4:6], text[6:], "day"
    if re.fullmatch(r"\d{4}(?:[-/]\d\d?|[年년]\s?\d\d?[月월])|\d\d?[-/]\d{4}|\d\d\.20\d\d", text):
        return max(numbers, key=len), min(numbers, key=len), 1, "month"
    raise ValueError


def _month_of(word: str) -> int | None:
    """The month, from 1, that a word names in full or in short, with or without its accents."""
    return _months().get(_strip_accents(word))


def _strip_accents(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _months() -> dict[str, int]:
    """The names of the months in many languages, from ICU."""
    from icu4py.messageformat import MessageFormat

    months: dict[str, int] = {}
    for locale in _LOCALES.split():
        for pattern in ("MMMM", "LLLL", "MMM", "LLL"):
            form = MessageFormat(f"{{day,date,{pattern}}}", f"{locale}@calendar=gregorian")
            for month in range(1, 13):
                name = form.format({"day": datetime.datetime(2001, month, 15)})
                # Catalan has "de març" and "d’abril".
                word = _strip_accents(name.replace("’", " ").split()[-1])
                if len(word) >= _SHORTEST_MONTH:
                    months.setdefault(word, month)
    # German spreadsheets have their own short form of März.
    return months | {"mrz": 3}
