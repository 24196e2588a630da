"""Finds the separator of CSV and its relatives.

A general sniffer takes the commas or spaces in a single column of answers for separators. Here a
separator has to give rows of one width, and has to be more than punctuation.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from lsa_port.errors import LsaError, Setting
from lsa_port.io.tables import headings
from lsa_port.io.tables.delimited.records import Record, records_of
from lsa_port.io.tables.numerals import are_mostly_numbers, is_number

ONE_COLUMN = "\x1f"
"""The separator of a file that has none."""

# A tie goes to the earlier one: commas also occur within numbers.
_SEPARATORS = "\t; ,|"
_SPOKEN = {"tab": "\t", "\\t": "\t", "space": " ", "none": ONE_COLUMN, "": ONE_COLUMN}
_SAMPLE_ROWS, _SAMPLE_LENGTH = 100, 2**19
_DECLARED = re.compile(r'"?sep=([^\n])"?[,;\t]*\n', re.IGNORECASE)
_CODE_FENCE = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)
_FROM_R = re.compile(r'"[^"\n]*"(?: "[^"\n]*")*(?: *\n"[^"\n]*" | "[^"\n]*" *\n)')


def with_separator(
    blocks: Callable[[], Iterator[str]], given: str | None = None
) -> tuple[Callable[[], Iterator[str]], str]:
    """The table in a text that comes in blocks of lines, and the character between its cells."""
    text, is_whole = opening_of(blocks()), False
    if text.lstrip().startswith("```") and (fenced := _CODE_FENCE.fullmatch("".join(blocks()))):
        text, is_whole = fenced[1], True
    declared = _DECLARED.match(text)

    def table() -> Iterator[str]:
        rest = iter([text]) if is_whole else blocks()
        yield next(rest, "")[declared.end() if declared else 0 :]
        yield from rest

    if given is not None:
        separator = _SPOKEN.get(str(given).lower(), given)
        if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
            problem = f" is one character, 'tab', 'space' or 'none', not {given!r}."
            raise LsaError(Setting("separator"), problem)
        return table, separator
    if declared:
        return table, declared[1]
    sample = opening_of([text])
    fits = {separator: _fit(sample, separator) for separator in _SEPARATORS}
    best = max(fits, key=fits.__getitem__)
    return table, best if fits[best] else ONE_COLUMN


def opening_of(blocks: Iterable[str]) -> str:
    """The first lines, which are enough to tell what kind of table this is."""
    text = ""
    for block in blocks:
        if end := (text := text + block).find("\n", _SAMPLE_LENGTH) + 1:
            return text[:end]
    return text


def _fit(sample: str, separator: str) -> float:
    """The share of rows that have the usual number of cells; 0 if this is no separator."""
    if separator not in sample:
        return 0
    filled = (record for record in records_of([sample], separator) if record.source.strip())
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
