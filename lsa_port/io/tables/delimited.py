"""CSV and its relatives: finds the separator, and splits the text into rows of cells.

A general sniffer takes the commas or spaces in a single column of answers for separators. Here a
separator has to give rows of one width, and has to be more than punctuation. Rows are also read
where their quotation marks are amiss.
"""

import importlib.util
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from lsa_port.core.checks import refusal
from lsa_port.core.errors import LsaError
from lsa_port.io.sources import lines_of
from lsa_port.table import headings
from lsa_port.table.numbers import are_mostly_numbers, is_number
from lsa_port.text.files import require_size

ONE_COLUMN = "\x1f"
"""The separator of a file that has none."""

# A tie goes to the earlier one: commas also occur within numbers.
_SEPARATORS = "\t; ,|"
_NAMED_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "none": ONE_COLUMN, "": ONE_COLUMN}
_SAMPLE_ROWS, _SAMPLE_LENGTH = 100, 2**19
_DECLARED = re.compile(r'"?sep=([^\n])"?[,;\t]*\n', re.IGNORECASE)
_CODE_FENCE = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)
_FROM_R = re.compile(r'"[^"\n]*"(?: "[^"\n]*")*(?: *\n"[^"\n]*" | "[^"\n]*" *\n)')

_STRAY = "stray quotation marks were read as part of the text, and join no cells or rows"
_JOINED = (
    "quotation marks join several lines into one text. If they are rows of their own, remove the "
    "marks"
)
# On long texts this takes half the time of str.replace.
_DOUBLED = re.compile('""')


class Record(NamedTuple):
    """The cells of one row, and the ``source`` text that they were read from."""

    cells: list[str]
    source: str
    is_well_quoted: bool


def find_separator(
    blocks: Callable[[], Iterator[str]], given: str | None = None
) -> tuple[Callable[[], Iterator[str]], str]:
    """The table in a text that comes in blocks of lines, and the character between its cells."""
    text, fenced = opening_of(blocks()), None
    # A table that was copied from a chat may stand in one of Markdown's code fences.
    if text.lstrip().startswith("```"):
        fenced = _CODE_FENCE.fullmatch("".join(blocks()))
    if fenced:
        text = fenced[1]
    declared = _DECLARED.match(text)

    def table() -> Iterator[str]:
        rest = iter([text]) if fenced else blocks()
        yield next(rest, "")[declared.end() if declared else 0 :]
        yield from rest

    if given is not None:
        separator = _NAMED_SEPARATORS.get(str(given).lower(), given)
        if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
            raise refusal("separator", given, "one character, 'tab', 'space' or 'none'")
        return table, separator
    if declared:
        return table, declared[1]
    sample = opening_of([text])
    fits = {separator: _score_separator(sample, separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return table, best if fits[best] else ONE_COLUMN


def opening_of(blocks: Iterable[str]) -> str:
    """The first lines, which are enough to tell what kind of table this is."""
    text = ""
    for block in blocks:
        text += block
        end = text.find("\n", _SAMPLE_LENGTH) + 1
        if end:
            return text[:end]
    return text


def rows_of(
    blocks: Iterable[str], size: int, separator: str, name: str, faults: dict[int, str]
) -> Iterator[tuple[list[str], float]]:
    """Each row's cells, and the share of ``size`` that is read. ``faults`` gets the odd rows."""
    done = number = width = 0
    for cells, source, is_well_quoted in records_of(blocks, separator, name):
        rows = [cells]
        lines = _whole_rows_within(source, separator, width)
        if lines:
            # A text may hold such lines too, so a column of ids has to bear it out.
            if any(all(map(_is_id, column)) for column in zip(*lines, strict=True)):
                rows = lines
                faults |= dict.fromkeys(range(number + 1, number + len(rows) + 1), _STRAY)
            elif separator == "\t" or f"{separator} " not in source:
                faults[number + 1] = _JOINED
        elif not is_well_quoted and separator in ",;":
            rows = [_split_with_inner_quotes(source, separator, width) or cells]
            faults[number + 1] = _STRAY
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
    quoted_cell = re.compile(rf'"([^"]*+(?:""[^"]*+)*+)"(?:{re.escape(separator)}|(\n))')
    blocks = filter(None, blocks)
    ahead = deque[str]()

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
            record = None
            if separator != " ":
                record = _read_regular_record(text, start, separator, quoted_cell)
            if record is None:
                line = text[start : text.find("\n", start) + 1 or None]
                record = _read_irregular_record(line, lines, separator)
            yield record
            start += len(record.source)
        start -= len(text)


def _read_regular_record(
    text: str, start: int, separator: str, quoted_cell: re.Pattern[str]
) -> Record | None:
    """What the csv module would give, only faster, if all marks are where the standard has them."""
    cells: list[str] = []
    at, end = start, -1
    while True:
        if end < at:
            end = text.find("\n", at)
            if end < 0:
                return None
        mark = text.find('"', at, end)
        if mark < 0:
            return Record(cells + text[at:end].split(separator), text[start : end + 1], True)
        if mark > at:
            cells += text[at:mark].split(separator)
            # Anything between the last separator and the mark puts the mark within a cell.
            if cells.pop():
                return None
        found = quoted_cell.match(text, mark)
        if not found:
            return None
        cell, at = found[1], found.end()
        cells.append(_DOUBLED.sub('"', cell) if '"' in cell else cell)
        if found[2]:
            return Record(cells, text[start:at], True)


def _read_irregular_record(line: str, lines: Callable[[], Iterator[str]], separator: str) -> Record:
    """The record in ``lines``, of which ``line`` is the first, by the strictest rules that fit."""
    is_spaced = separator == " "
    if '"' not in line and not is_spaced:
        return Record(line.rstrip("\n").split(separator), line, True)
    record = _parse_record(lines(), separator, skips_spaces=is_spaced)
    if record is None or _has_padded_quote(record):
        record = _parse_record(lines(), separator, skips_spaces=True)
    if record is None:
        record = _parse_record(lines(), separator, skips_spaces=True, mends_quotes=True)
    if record is None:
        cells = line.split() if is_spaced else line.rstrip("\n").split(separator)
        record = Record(cells, line, False)
    return record


def _parse_record(
    lines: Iterable[str], separator: str, skips_spaces: bool, mends_quotes: bool = False
) -> Record | None:
    """The first record as the csv module reads it, unless its quotation marks are amiss."""
    taken = []

    def prepare_lines() -> Iterator[str]:
        for typed in lines:
            taken.append(typed)
            line = typed.strip(" \t\n").replace("\t", " ") + "\n" if separator == " " else typed
            yield _mend_quotes(line, separator) if mends_quotes else line

    csv = _load_csv_parser()
    reader = csv.reader(
        prepare_lines(), delimiter=separator, skipinitialspace=skips_spaces, strict=True
    )
    try:
        return Record(next(reader), "".join(taken), True)
    except csv.Error:
        return None


def _mend_quotes(line: str, separator: str) -> str:
    """Double the marks that R's write.table escapes, and drop spaces after a closing mark."""
    line = line.replace('\\"', '""')
    return line if separator == " " else re.sub(rf'" +(?={re.escape(separator)}|$)', '"', line)


@cache
def _load_csv_parser() -> Any:
    """A copy of the parser behind the csv module, without its limit on the length of a cell.

    That limit belongs to the module, so setting it in the shared one would change how the rest of
    the program reads. Each copy of a C module has its own state (PEP 630).
    """
    spec = importlib.util.find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(2**31 - 1)
    return parser


def _has_padded_quote(record: Record) -> bool:
    """Whether a space stands before an opening quotation mark, as in ``1, "a, b"``."""
    return ' "' in record.source and any(
        re.match(r' +"', cell) and cell.replace('"', '""') not in record.source
        for cell in record.cells
    )


def _whole_rows_within(source: str, separator: str, width: int) -> list[list[str]]:
    """The lines of one record, if each is a whole row and just two quotation marks join them."""
    end = source.find("\n", 0, -1) + 1
    if width < 2 or not end:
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


def _split_with_inner_quotes(line: str, separator: str, width: int) -> list[str]:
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


def _score_separator(sample: str, separator: str) -> float:
    """The share of rows that have the usual number of cells; 0 if this is no separator."""
    if separator not in sample:
        return 0
    filled = (record for record in records_of([sample], separator) if record.source.strip())
    records = list(islice(filled, _SAMPLE_ROWS))
    split = [record for record in records if record.is_well_quoted and len(record.cells) > 1]
    if not split or (2 * len(split) < len(records) and not _is_header(split[0])):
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
    return headings.is_question(line) or headings.is_one_of(line, headings.OF_TEXTS)


def _is_spaced_table(usual: list[Record], records: list[Record]) -> bool:
    for row in (usual[0], usual[-1]):
        if all(cell.endswith((",", ";")) for cell in row.cells[1:-1] or row.cells[:1]):
            return False
    if _FROM_R.match("".join(record.source for record in records[:2])):
        return True
    if _is_lone_heading(records[0]):
        return False
    numeric = (
        are_mostly_numbers(row.cells[1:20]) and are_mostly_numbers(row.cells[-1:]) for row in usual
    )
    return _are_mostly_true(numeric) and 3 * len(usual) >= len(records)


def _is_punctuation(
    separator: str, split: list[Record], usual: list[Record], records: list[Record]
) -> bool:
    if _is_header(split[0]):
        return False
    is_even = len(usual) == len(records) - 1 and len(usual[0].cells) > 2
    if len(records[0].cells) == 1 and _is_lone_heading(records[0]) and not is_even:
        return not split[0].source.startswith('"')
    if _are_mostly_true(any(map(is_number, row.cells[:20])) for row in usual):
        return False
    if _are_mostly_true(
        re.search(rf'{separator}(?! )|{separator} +"', row.source) for row in split
    ):
        return False
    return len(usual) < len(records) or any(len(cell.split()) > 2 for cell in usual[0].cells)


def _are_mostly_true(answers: Iterable[object]) -> bool:
    """Whether at least half of them are true."""
    truths = list(map(bool, answers))
    return 2 * sum(truths) >= len(truths)
