"""Finds the header of a table of texts, below any title, or sees that it has none."""

import re
from collections import Counter
from statistics import median

from lsa_port.errors import warn
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, Row, as_text, is_blank
from lsa_port.io.tables.numerals import is_number
from lsa_port.io.tables.titles import MAX_TITLE_ROWS, below_title, is_below_group_names

_MOST_NOTES = 5


def find_header(grid: Grid, sample: list[Row], wanted: str | None) -> tuple[list[str], int]:
    """The headings, of which there may be none, and the number of the last row above the data.

    A first row that holds the ``wanted`` heading is the header, whatever it looks like.
    """
    rows = below_title(sample)
    at = _first_row_of_table(rows)
    first, body = rows[at], rows[at + 1 :]
    header = list(map(grid.label, first.cells))
    if _lacks_row_names(grid, first, body):
        return ["", *header], first.number
    is_wanted = wanted is not None and headings.folded(wanted) in map(headings.folded, header)
    if is_wanted or _is_header(grid, first, body):
        return header, first.number
    warn(
        f"{grid.name!r} seems to have no header, so row {first.number} is read as data. If it is "
        "the header, call the column of texts 'text'."
    )
    return [], first.number - 1


def _first_row_of_table(rows: list[Row]) -> int:
    times = Counter(column for row in rows for column in row.filled)
    usual = {column for column, count in times.items() if 2 * count >= len(rows)}
    top = rows[:MAX_TITLE_ROWS]
    first = next((at for at, row in enumerate(top) if _spans(row, usual)), 0)
    if _names(top[first], headings.KNOWN):
        return first + is_below_group_names(rows[first : first + 2], headings.KNOWN)
    for at, row in enumerate(top):
        if at < first:
            is_header = len(row.filled) > 1 and _names(row, headings.OF_TEXTS)
        else:
            # Within the data, "comment" is more likely a value than a heading.
            is_apart = at > 0 and row.number > top[at - 1].number + 1
            words = headings.OF_TEXTS if is_apart or len(usual) == 1 else headings.TEXT
            has_numbers = any(is_number(cell) for cell in row.cells)
            is_header = at <= first + _MOST_NOTES and _names(row, words) and not has_numbers
        if is_header:
            return at
    return first


def _spans(row: Row, usual: set[int]) -> bool:
    filled = set(row.filled)
    if len(usual) <= 2:
        return max(usual, default=0) in filled
    return len(usual - filled) <= max(1, len(usual) // 4)


def _names(row: Row, words: frozenset[str]) -> bool:
    return any(headings.is_one_of(cell, words) for cell in row.cells)


def _lacks_row_names(grid: Grid, first: Row, body: list[Row]) -> bool:
    """Whether this is R's header, which has no cell above the row names."""
    return (
        (grid.quotes_text or grid.separator in ("\t", " "))
        and all(len(row.cells) == len(first.cells) + 1 for row in body)
        and any(not is_blank(row.cells[-1]) for row in body)
    )


def _is_header(grid: Grid, first: Row, body: list[Row]) -> bool:
    if not body or _names(first, headings.KNOWN) or is_blank(first.cells[0]):
        return True
    is_data = False
    for at in first.filled:
        top = as_text(first.cells[at]).strip()
        below = [as_text(row.cells[at]).strip() for row in body if at < len(row.cells)]
        if not (below := list(filter(None, below))):
            continue
        has_digits = all(re.search(r"\d", cell) for cell in below)
        if top.endswith(("?", ":", "？")) or (has_digits and not re.search(r"\d", top)):
            return True
        if 5 * len(set(below)) <= len(below) and top not in below and not is_number(top):
            return True
        is_sentence = len(top.split()) > 3 and median(len(cell.split()) for cell in below) > 1
        is_data |= is_sentence or top in below or is_number(top)
    if not is_data and len(first.filled) == 1:
        warn(
            f"Took {top!r}, the first row of {grid.name!r}, for its header. If it is one of the "
            "texts, add a row above it that says 'text'."
        )
    return not is_data
