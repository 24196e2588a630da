"""Finds the kind of a column: category, rating, number, date, text or id.

The cells decide. A heading is asked only about numbers, which may as well be ids, codes, years or
a workbook's days.
"""

import re
from collections.abc import Hashable

import numpy as np

from lsa_port.table.categories import DistinctCells
from lsa_port.table.cells import is_prose
from lsa_port.table.dates import read_dates, serial_dates
from lsa_port.table.headings import fold_text
from lsa_port.table.ratings import are_steps, scores_of

_READABLE_SHARE = 0.8
_SAMPLE = 200
_FEW_VALUES = 20
# With more different cells than this, a column is not searched for spellings or several answers.
_MOST_ANSWERS = 5000
# A spreadsheet keeps 15 digits, so a number that long is not one to compute with.
_MOST_DIGITS = 14
_LIKELY_YEARS = (1800, 2100)
_OF_YEARS = re.compile(r"\b(?:year|yr|py|jahr|année|annee|año|ano|anno|jaar|år|vuosi|rok|год)\b")
_OF_DATES = re.compile(r"\b(?:date|datum|fecha|timestamp|created|time|дата)\b")
# The last word says what a column holds: "store id" holds ids, and "ID check" need not.
_OF_IDS = re.compile(r"\b(?:id|nr|uuid)\W*$")
_OF_SHORT_CODES = re.compile(r"^id\b|\bcode\W*$")
_OF_LONG_CODES = re.compile(r"\b(?:id|nr|phone|isbn|pmid|zip|postcode|plz|code)\b")
_LEAST_LONG_CODE = 1000
_OUTLINE_NUMBER = re.compile(r"\d+\.[1-3]0")


def find_kind(heading: Hashable, cells: DistinctCells) -> str:
    """One of the kinds that ``column_kinds`` takes. "multiple" is a category with split cells."""
    if cells.lists:
        return "category"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", str(heading)).casefold()
    sample = cells.sample(_SAMPLE)
    are_numbers = _are_most(sample, ~np.isnan(sample.numbers))
    if _OF_IDS.search(words) and any(map(str.isdigit, "".join(sample.texts))):
        return "id" if _is_varied(cells) else "category"
    if are_numbers:
        kind = _kind_of_numbers(words, cells, sample)
    elif _are_most(sample, ~np.isnat(read_dates(sample.texts).values)):
        kind = "date"
    elif len(cells.texts) < _SAMPLE and scores_of(cells.texts):
        kind = "rating"
    else:
        kind = None
    return kind or _kind_of_names(cells, sample)


def _kind_of_numbers(heading: str, cells: DistinctCells, sample: DistinctCells) -> str | None:
    """``None`` if they are names that are written in digits, such as postcodes."""
    known = np.unique(cells.numbers[~np.isnan(cells.numbers)])
    is_scale = are_steps(known.tolist())
    if _are_dates(heading, sample):
        return "date"
    if any(map(_is_code, sample.texts)) or _are_outline_numbers(cells.texts):
        return None
    if not is_scale and _is_headed_as_codes(heading, known):
        return None
    if len(known) == cells.counts.sum() > _FEW_VALUES and (np.diff(known) == 1).all():
        return "id"
    if len(known) <= 2 and not np.isnan(cells.numbers).any():
        return "category"
    return "rating" if is_scale else "number"


def _kind_of_names(cells: DistinctCells, sample: DistinctCells) -> str:
    if len(cells.texts) < _MOST_ANSWERS and cells.find_separator():
        return "multiple"
    if not _is_varied(cells):
        return "category"
    return "text" if is_prose(sample.texts) else "id"


def _is_varied(cells: DistinctCells) -> bool:
    """Whether too few of the answers repeat for them to make groups."""
    different, answered = len(cells.texts), int(cells.counts.sum())
    if different < _MOST_ANSWERS:
        different = len(set(map(fold_text, cells.texts)))
    return different > max(_FEW_VALUES, answered / 2) or different == answered > 5


def _are_most(cells: DistinctCells, is_read: np.ndarray) -> bool:
    answered = cells.counts[~cells.is_gap].sum()
    return bool(is_read.any() and cells.counts[is_read].sum() >= _READABLE_SHARE * answered)


def _is_code(text: str) -> bool:
    """Whether these digits would not survive as a number: "007", or very many."""
    digits = text.removeprefix("-")
    if not digits.isdecimal():
        return False
    return (digits[0] == "0" and len(digits) > 2) or len(digits) > _MOST_DIGITS


def _are_outline_numbers(texts: list[str]) -> bool:
    """Whether 1.10 stands beside 1.1 as in a codebook, while no number is padded as 2.50 is."""
    padded = [text for text in texts if text.endswith("0") and "." in text[:-2]]
    if not all(map(_OUTLINE_NUMBER.fullmatch, padded)):
        return False
    return not {text[:-1] for text in padded}.isdisjoint(texts)


def _is_headed_as_codes(heading: str, numbers: np.ndarray) -> bool:
    """A "phone" has many digits, where "phone calls" are counted in few."""
    if (numbers % 1).any():
        return False
    are_long = np.median(numbers) >= _LEAST_LONG_CODE
    return bool(_OF_SHORT_CODES.search(heading) or (are_long and _OF_LONG_CODES.search(heading)))


def _are_dates(heading: str, sample: DistinctCells) -> bool:
    """Whether numbers are years, days such as 20240131, or a count of days or seconds."""
    low, high = np.nanmin(sample.numbers), np.nanmax(sample.numbers)
    dates = read_dates(sample.texts)
    if _OF_DATES.search(heading) and np.isnat(dates.values).all():
        is_unix = any(5e8 * unit < low <= high < 4e9 * unit for unit in (1, 1000))
        # A "time" of 40,000 may be milliseconds, but a "date" of 40,000 is a workbook's.
        is_serial = 30_000 < low <= high < 60_000 and "time" not in heading.split()
        is_read = ~np.isnat(serial_dates(sample.numbers).values)
        return (is_unix or is_serial) and _are_most(sample, is_read)
    if not _are_most(sample, ~np.isnat(dates.values)):
        return False
    if dates.unit != "year" or _OF_YEARS.search(heading):
        return True
    are_likely = _LIKELY_YEARS[0] <= low <= high <= _LIKELY_YEARS[1]
    return bool(are_likely) and not _OF_LONG_CODES.search(heading)
