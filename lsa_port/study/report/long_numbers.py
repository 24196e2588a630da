"""Finds the numbers that may identify somebody, such as those of telephones and accounts.

Dates, prices and other amounts are set aside first. What is left counts if it has seven digits or
more, or five after a word such as "tel".
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from lsa_port.text.tokenizer import Span

_MIN_DIGITS = 7
_MIN_DIGITS_AFTER_CUE = 5
_SURROUNDINGS = 30

_DAY, _YEAR = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:1[5-9]|20)\d\d"
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY_AND_MONTH = rf"(?:{_DAY}[./-]{_MONTH}|{_MONTH}[./-]{_DAY})"
_DATE = rf"{_DAY_AND_MONTH}[./-]{_YEAR}|{_YEAR}[./-]{_MONTH}[./-]{_DAY}"
_CURRENCY = (
    r"(?:[$€£¥₹₽₩₪₺¢%円元]|(?<![a-z])(?:eur|euros?|usd|gbp|chf|nok|sek|dkk|pln|inr|kr|zł|rs|руб|"
    r"dollars?|dlrs|pounds|kroner|yen|mln|million|billion)(?![a-z]))"
)
_AMOUNT = r"(?!0\d)(?:\d{1,3}(?:[ ']\d{3})++(?:[.,]\d\d?)?(?![ ./-]?\d)|\d++(?:[.,]\d++)*+)"
_AMOUNTS = rf"{_AMOUNT}(?: ?- ?{_AMOUNT})?(?![/-]?\d)"
# These are known wherever they stand, even beside a telephone number.
_HARMLESS = re.compile(
    rf"{_CURRENCY}\.? ?{_AMOUNTS}"
    rf"|(?<![\d+])(?<!\d[ .,'/)-])(?<!\d - ){_AMOUNTS} ?{_CURRENCY}(?!\d)"
    rf"|(?<![\d+])(?<!\d[./])(?:{_DATE}|\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
    r"|(?<!\d,)\d{1,3}(?:,\d{3})++(?:\.\d+)?|(?!0\d)\d++\.\d\d(?:/\d++\.\d\d)?|[1-9]?\d\.\d++)"
    r"(?![./]?\d)",
    re.IGNORECASE,
)
_RUN = re.compile(r"(?:\(?\+ ?|\()?\d(?:(?:[ ()./-]{1,3}|\) - | - \()?\d)*+")
_SHORT_DATE = rf"(?:{_DAY_AND_MONTH}(?:[./-]\d\d)?|{_MONTH}[./]{_YEAR})"
# These are harmless only if they are the whole run of digits: years, dates and round amounts.
_HARMLESS_RUN = re.compile(
    rf"\(?(?:{_YEAR}(?:[ ()/-]+{_YEAR})+"
    rf"|{_DAY}\.? {_MONTH}\.? {_YEAR}|{_YEAR}\.? {_MONTH}\.? {_DAY}"
    rf"|{_DAY}(?:-{_DAY})? {_YEAR}(?: \d\d?)?"
    rf"|{_SHORT_DATE}(?:\.? ?- ?| ){_SHORT_DATE}|{_DAY}[./]{_MONTH}[./]\d\d \d\d?"
    r"|[1-9]\d?(?:\.\d{3})+|[1-9](?: \d{3})+|[1-9]\d?[ .]\d{3}[ .]000|[1-9]\d\d(?:[ .]000)+"
    r"|[1-9]\d{0,3}00 ?- ?[1-9]\d{0,3}00|[1-9]\d0{5,7})"
)
_CUE = re.compile(
    r"(?:\b(?:tel|tlf|t[eé]l[eé]\w*|phone|fax|mob|mobile?|cell|handy|whatsapp|тел\w*)|[☎📞]|电话|"
    r"電話)(?:\W{0,3}(?:no|nr|number|is)\b)*\W{0,3}\Z",
    re.IGNORECASE,
)
_NOT_PLAIN = re.compile(r"[^ -~]|[_*|\\]")


def find_long_numbers(text: str) -> list[Span]:
    """Where they stand, with their signs, in the digits of any script."""
    plain = _NOT_PLAIN.sub(lambda found: _plain_character(found[0]), text)
    runs = [run for run in _RUN.finditer(plain) if _count_digits(run[0]) >= _MIN_DIGITS_AFTER_CUE]
    if not runs:
        return []
    # What starts with a country's code is a telephone number, whatever its parts look like.
    spans = [run.span() for run in runs if "+" in run[0] and _count_digits(run[0]) > _MIN_DIGITS]
    for run in runs:
        spans += _find_in_run(plain, *run.span())
    # A bracket that closes only after the number is no part of it.
    return [
        (start + 1 if plain[start] == "(" and ")" not in plain[start:end] else start, end)
        for start, end in sorted(set(spans))
    ]


def _find_in_run(plain: str, start: int, end: int) -> Iterator[Span]:
    """What counts of one run of digits. Only its surroundings are searched, which is quick."""
    offset = max(start - _SURROUNDINGS, 0)
    rest = _HARMLESS.sub(lambda found: "_" * len(found[0]), plain[offset : end + _SURROUNDINGS])
    for run in _RUN.finditer(rest, start - offset, end - offset):
        digits, first = _count_digits(run[0]), offset + run.start()
        if digits < _MIN_DIGITS_AFTER_CUE:
            continue
        has_cue = _CUE.search(plain[max(first - _SURROUNDINGS, 0) : first])
        if has_cue or (digits >= _MIN_DIGITS and not _HARMLESS_RUN.fullmatch(run[0])):
            yield first, offset + run.end()


def _count_digits(run: str) -> int:
    return sum(map(str.isdecimal, run))


@cache
def _plain_character(character: str) -> str:
    """The one ASCII character that a digit, a space, a separator or a wide sign stands for."""
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category == "Cf" or character.isspace():
        return " "
    if category == "Pd" or character in "−ー·•_*|\\":
        return "-"
    narrow = unicodedata.normalize("NFKC", character)
    return narrow if narrow in ("(", ")", "+", ".", "/", ",", ":", "$") else character
