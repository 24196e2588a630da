"""Splits CSV and its relatives into rows of cells.

A general sniffer takes the commas or spaces in a single column of answers for separators. Here a
separator has to give rows of one width, and has to be more than punctuation.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lsa_port.errors import LsaError
from lsa_port.io.sources import lines_of
from lsa_port.io.tables import headings
from lsa_port.io.tables.numerals import are_mostly_numbers, is_number

ONE_COLUMN = "\x1f"
"""The separator of a file that has none."""

# A tie goes to the earlier one: commas also occur within numbers.
_SEPARATORS = "\t; ,|"
_SAMPLE_ROWS, _SAMPLE_LENGTH = 100, 2**19
_DECLARED = re.compile(r'"?sep=([^\n])"?[,;\t]*\n', re.IGNORECASE)
_CODE_FENCE = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)
_FROM_R = re.compile(r'"[^"\n]*"(?: "[^"\n]*")*(?: *\n"[^"\n]*" | "[^"\n]*" *\n)')


class Record(NamedTuple):
    cells: list[str]
    source: str
    is_well_quoted: bool


def with_separator(text: str) -> tuple[str, str]:
    """The table in ``text``, and the character between its cells."""
    if fenced := _CODE_FENCE.fullmatch(text):
        text = fenced[1]
    if declared := _DECLARED.match(text):
        return text[declared.end() :], declared[1]
    sample = text[: text.find("\n", _SAMPLE_LENGTH) + 1 or None]
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return text, best if fits[best] else ONE_COLUMN


def rows_of(text: str, separator: str, name: str) -> Iterator[tuple[list[str], float]]:
    """Each row's cells, and the share of the text that has been read."""
    done = 0
    for number, (cells, source, is_well_quoted) in enumerate(_records(text, separator), 1):
        if not is_well_quoted and separator in ",;" and source.count('"') % 2:
            raise LsaError(
                f"A quotation mark in row {number:,} of {name!r} is never closed: "
                f"{source.strip()[:60]!r}. Close it, or check that the file is complete."
            )
        done += len(source)
        yield cells, done / len(text)


def _records(text: str, separator: str) -> Iterator[Record]:
    # The csv module has one limit for the whole process, and its default is a short story.
    csv.field_size_limit(2**31 - 1)
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')

    def as_typed(line: str) -> str:
        return line.strip(" \t\n").replace("\t", " ") + "\n" if separator == " " else line

    def mended(line: str) -> str:
        # R's write.table puts a backslash before a quotation mark, where others double it.
        line = as_typed(line).replace('\\"', '""')
        return line if separator == " " else padding.sub('"', line)

    start = 0
    while start < len(text):
        line = text[start : text.find("\n", start) + 1 or None]
        is_plain = '"' not in line and separator != " "
        record = None
        if not is_plain:
            record = _record_at(text, start, separator, as_typed)
            record = record or _record_at(text, start, separator, mended)
        if record is None:
            cells = line.split() if separator == " " else line.rstrip("\n").split(separator)
            record = Record(cells, line, is_plain)
        yield record
        start += len(record.source)


def _record_at(
    text: str, start: int, separator: str, prepared: Callable[[str], str]
) -> Record | None:
    taken = []

    def lines() -> Iterator[str]:
        for line in lines_of(text, start):
            taken.append(line)
            yield prepared(line)

    try:
        cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
    return Record(cells, "".join(taken), True)


def _fit(sample: str, separator: str) -> float:
    """The share of rows that have the usual number of cells; 0 if this is no separator."""
    if separator not in sample:
        return 0
    filled = (record for record in _records(sample, separator) if record.source.strip())
    records = list(islice(filled, _SAMPLE_ROWS))
    split = [record for record in records if record.is_well_quoted and len(record.cells) > 1]
    if not split or (2 * len(split) < len(records) and not any(map(_is_header, split[:1]))):
        return 0
    width = Counter(len(record.cells) for record in reversed(split)).most_common(1)[0][0]
    usual = [record for record in split if len(record.cells) == width]
    if separator == " " and not _is_spaced_table(usual, records):
        return 0
    if separator in ",;" and _is_punctuation(separator, split, usual, records):
        return 0
    return len(usual) / len(records)


def _is_header(record: Record) -> bool:
    return all(len(cell.split()) <= 3 for cell in record.cells) and any(
        headings.is_one_of(cell, headings.KNOWN) for cell in record.cells
    )


def _is_lone_heading(record: Record) -> bool:
    line = record.source.strip().strip('"')
    return line.endswith("?") or headings.is_one_of(line, headings.OF_TEXTS)


def _is_spaced_table(usual: list[Record], records: list[Record]) -> bool:
    if all(cell.endswith((",", ";")) for cell in usual[-1].cells[1:-1] or usual[-1].cells[:1]):
        return False
    if _FROM_R.match("".join(record.source for record in records[:2])):
        return True
    if _is_lone_heading(records[0]):
        return False
    numeric = (
        are_mostly_numbers(row.cells[1:20]) and are_mostly_numbers(row.cells[-1:]) for row in usual
    )
    return _most(numeric) and 3 * len(usual) >= len(records)


def _is_punctuation(
    separator: str, split: list[Record], usual: list[Record], records: list[Record]
) -> bool:
    if _is_header(split[0]):
        return False
    is_even = len(usual) == len(records) - 1 and len(usual[0].cells) > 2
    if len(records[0].cells) == 1 and _is_lone_heading(records[0]) and not is_even:
        return not split[0].source.startswith('"')
    if _most(any(map(is_number, row.cells[:20])) for row in usual):
        return False
    if _most(re.search(rf'{separator}(?! )|{separator} +"', row.source) for row in split):
        return False
    return len(usual) < len(records) or any(len(cell.split()) > 2 for cell in usual[0].cells)


def _most(answers: Iterable[object]) -> bool:
    truths = list(map(bool, answers))
    return 2 * sum(truths) >= len(truths)
