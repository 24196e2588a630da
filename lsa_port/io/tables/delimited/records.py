"""Splits CSV and its relatives into rows of cells, also where the quotation marks are amiss."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lsa_port.errors import LsaError
from lsa_port.io.sources import lines_of
from lsa_port.io.tables.numerals import is_number
from lsa_port.text.files import require_size

_STRAY = "stray quotation marks were read as part of the text, and join no cells or rows"
_JOINED = (
    "quotation marks join several lines into one text. If they are rows of their own, remove the "
    "marks"
)
# On long texts this takes half the time of str.replace.
_DOUBLED = re.compile('""')


class Record(NamedTuple):
    cells: list[str]
    source: str
    is_well_quoted: bool


def rows_of(
    blocks: Iterable[str], size: int, separator: str, name: str, faults: dict[int, str]
) -> Iterator[tuple[list[str], float]]:
    """Each row's cells, and the share of ``size`` that is read. ``faults`` gets the odd rows."""
    done = number = width = 0
    for cells, source, is_well_quoted in records_of(blocks, separator, name):
        rows = [cells]
        if lines := _whole_rows_within(source, separator, width):
            # A text may hold such lines too, so a column of ids has to bear it out.
            if any(all(map(_is_id, column)) for column in zip(*lines, strict=True)):
                rows = lines
                faults |= dict.fromkeys(range(number + 1, number + len(rows) + 1), _STRAY)
            elif separator == "\t" or f"{separator} " not in source:
                faults[number + 1] = _JOINED
        elif not is_well_quoted and separator in ",;":
            rows, faults[number + 1] = (
                [_with_inner_quotes(source, separator, width) or cells],
                _STRAY,
            )
            # A text that goes on in the next line, or was cut off, has lost its closing mark.
            if source.count('"') % 2 and (len(rows[0]) != width or _is_open(rows[0])):
                raise LsaError(
                    f"A quotation mark in row {number + 1:,} of {name!r} is never closed: "
                    f"{source.strip()[:60]!r}. Close it, or check that the file is complete."
                )
        done, number = done + len(source), number + len(rows)
        if len(rows[0]) > width:
            width = len(rows[0])
        for row in rows:
            yield row, done / size


def records_of(blocks: Iterable[str], separator: str, name: str = "") -> Iterator[Record]:
    """The records in a text that comes in blocks of whole lines."""
    # The csv module has one limit for the whole process, and its default is a short story.
    csv.field_size_limit(2**31 - 1)
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')

    def as_typed(line: str) -> str:
        return line.strip(" \t\n").replace("\t", " ") + "\n" if separator == " " else line

    def tidied(line: str) -> str:
        # R's write.table puts a backslash before a quotation mark, where others double it.
        line = as_typed(line).replace('\\"', '""')
        return line if separator == " " else padding.sub('"', line)

    quoted = re.compile(rf'"([^"]*+(?:""[^"]*+)*+)"(?:{re.escape(separator)}|(\n))')
    ahead, blocks = deque[str](), filter(None, blocks)

    def lines() -> Iterator[str]:
        """From this record on. The blocks that it has to look into wait for their turn."""
        yield from lines_of(text, start)
        for block in ahead:
            yield from lines_of(block)
        for block in blocks:
            ahead.append(block)
            # The csv module takes four bytes for each character.
            require_size(2 * sum(map(len, ahead)), name, "Check its quotation marks.")
            yield from lines_of(block)

    start = 0
    while text := ahead.popleft() if ahead else next(blocks, ""):
        while start < len(text):
            record = None if separator == " " else _regular_record(text, start, separator, quoted)
            if record is None:
                line = text[start : text.find("\n", start) + 1 or None]
                is_plain = '"' not in line and separator != " "
                if not is_plain:
                    record = _first_record(lines(), separator, as_typed, separator == " ")
                    if record is None or _has_padded_quote(record):
                        record = _first_record(lines(), separator, as_typed, skips_spaces=True)
                    record = record or _first_record(lines(), separator, tidied, skips_spaces=True)
                if record is None:
                    cells = line.split() if separator == " " else line.rstrip("\n").split(separator)
                    record = Record(cells, line, is_plain)
            yield record
            start += len(record.source)
        start -= len(text)


def _regular_record(
    text: str, start: int, separator: str, quoted: re.Pattern[str]
) -> Record | None:
    """What the csv module would give, only faster, if all marks are where the standard has them."""
    cells: list[str] = []
    at, end = start, -1
    while end >= at or (end := text.find("\n", at)) >= 0:
        if (mark := text.find('"', at, end)) < 0:
            return Record(cells + text[at:end].split(separator), text[start : end + 1], True)
        if mark > at:
            cells += text[at:mark].split(separator)
            if cells.pop():
                break
        if not (found := quoted.match(text, mark)):
            break
        cell, at = found[1], found.end()
        cells.append(_DOUBLED.sub('"', cell) if '"' in cell else cell)
        if found[2]:
            return Record(cells, text[start:at], True)
    return None


def _first_record(
    source: Iterable[str], separator: str, prepared: Callable[[str], str], skips_spaces: bool
) -> Record | None:
    taken = []

    def lines() -> Iterator[str]:
        for line in source:
            taken.append(line)
            yield prepared(line)

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=skips_spaces, strict=True)
    try:
        return Record(next(reader), "".join(taken), True)
    except csv.Error:
        return None


def _has_padded_quote(record: Record) -> bool:
    """Whether a space stands before an opening quotation mark, as in ``1, "a, b"``."""
    return ' "' in record.source and any(
        re.match(r' +"', cell) and cell.replace('"', '""') not in record.source
        for cell in record.cells
    )


def _whole_rows_within(source: str, separator: str, width: int) -> list[list[str]]:
    """The lines of one record, if each is a whole row and just two quotation marks join them."""
    if width < 2 or not (end := source.find("\n", 0, -1) + 1):
        return []
    if source.count(separator, 0, end) != width - 1:
        return []
    if source.count(separator, source.rfind("\n", 0, -1)) != width - 1 or source.count('"') != 2:
        return []
    rows = [line.split(separator) for line in source.split("\n") if line]
    return rows if all(len(row) == width for row in rows) else []


def _is_open(cells: list[str]) -> bool:
    return any(cell.startswith('"') and cell.count('"') == 1 for cell in cells)


def _is_id(cell: str) -> bool:
    return is_number(re.sub(r"^[^\W\d]+[-_]?", "", cell)) and " " not in cell


def _with_inner_quotes(line: str, separator: str, width: int) -> list[str]:
    """The cells of a line whose inner quotation marks are not doubled, if they are ``width``."""
    line = line.rstrip("\n")
    # A cell ends at a mark before a separator, but not before one that prose goes on from.
    ends = rf'"(?={separator}(?! )|$)'
    last_end = max((found.start() for found in re.finditer(ends, line)), default=0)
    quoted, plain = re.compile(rf'"(.*?){ends}'), re.compile(f"[^{separator}]*")
    cells, at = [], 0
    while at <= len(line):
        found = (at < last_end and quoted.match(line, at)) or plain.match(line, at)
        assert found
        cells.append(found[1] if found.re is quoted else found[0])
        at = found.end() + 1
    return cells if len(cells) == width else []
