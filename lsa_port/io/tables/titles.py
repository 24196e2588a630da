"""Recognises what people put above the header of a table."""

from lsa_port.io.tables.grid import Row
from lsa_port.io.tables.headings import is_one_of
from lsa_port.io.tables.numerals import is_number

MAX_TITLE_ROWS = 30


def below_title(rows: list[Row]) -> list[Row]:
    """``rows`` without a title or notes: a narrow block with an empty row beneath it."""
    start = widest = 0
    for at in range(1, min(len(rows), MAX_TITLE_ROWS)):
        widest = max(widest, len(rows[at - 1].filled))
        if widest > 2:
            break
        is_apart = rows[at].number > rows[at - 1].number + 1
        if is_apart and len(rows[at].filled) > widest + _may_be_data(rows[at]):
            start = at
    return rows[start:]


def is_below_group_names(pair: list[Row], headings: frozenset[str]) -> bool:
    """Whether the second of two rows is the real header, under one that groups its columns."""
    first, second = pair[0], pair[-1]
    return (
        len(second.cells) == len(first.cells)
        and len(second.filled) > len(first.filled)
        and not _may_be_data(second)
        and _known(second, headings) > _known(first, headings)
    )


def _may_be_data(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _known(row: Row, headings: frozenset[str]) -> int:
    return sum(is_one_of(cell, headings) for cell in row.cells)
