"""Finds the header of a table of texts, below any title, or sees that it has none.

1. The table starts at its first wide row, which fills three quarters of the usual columns.
2. It starts later, if those rows are notes that stand apart from a row with usual headings.
3. It starts earlier, if its header lacks some headings and so is not wide.
4. That row is the header, unless it looks like the rows below it.
"""

import re
from collections import Counter
from collections.abc import Collection

from lsa_port.errors import Setting, warn
from lsa_port.io.tables import headings
from lsa_port.io.tables.grid import Grid, Row, as_text, is_blank
from lsa_port.io.tables.numerals import is_number

MAX_TITLE_ROWS = 30


def find_header(grid: Grid, sample: list[Row], wanted: Collection[str]) -> tuple[int, bool]:
    """Where in ``sample`` the table starts, and whether that row is its header.

    It starts with the first row that holds a ``wanted`` heading, or else spans its columns.
    """
    if grid.header is not None:
        return 0, grid.header is not False
    asked = set(map(headings.folded, wanted))
    for at, row in enumerate(sample[:MAX_TITLE_ROWS]):
        if asked and asked <= set(map(headings.folded, row.cells)):
            return at, True
    at = _first_row_of_table(sample)
    first, body = sample[at], sample[at + 1 :]
    if not _is_header(first, body):
        warn(
            f"{grid.name!r} seems to have no header, so row {first.number} is read as data. If it "
            "is the header, give ",
            Setting("header", first.number),
            ".",
        )
        return at, False
    if len(first.filled) == 1 and body and _may_be_text(first):
        warn(
            f"Took {grid.label(first.cells[first.filled[0]])!r} in row {first.number} of "
            f"{grid.name!r} for its header. If it is one of the texts, give ",
            Setting("header", False),
            ".",
        )
    return at, True


def _first_row_of_table(rows: list[Row]) -> int:
    times = Counter(column for row in rows for column in row.filled)
    usual = sorted(column for column, count in times.items() if 2 * count >= len(rows))
    # The corner above a column of row names may be blank.
    needed, top = set(usual[1:] or usual), rows[:MAX_TITLE_ROWS]
    wide = [at for at, row in enumerate(top) if 4 * len(needed - {*row.filled}) <= len(needed)]
    first = wide[0] if wide else 0
    second = next((at for at in wide[1:] if _are_apart(top[at - 1], top[at])), 0)
    if second and not any(map(_signs, top[first:second])):
        # An answer may be a question, and in a single column it may be the word "feedback".
        is_title = second == 1 or all(map(_is_comment, top[:second]))
        if _signs(top[second], questions=is_title) and (is_title or len(usual) > 1):
            return second
    return _narrow_header_above(rows, first)


def _narrow_header_above(rows: list[Row], wide: int) -> int:
    start, is_data = wide, not _is_header(rows[wide], rows[wide + 1 :])
    for at in reversed(range(wide)):
        if _are_apart(rows[at], rows[at + 1]) or not (rows[at].filled[1:] or _signs(rows[at])):
            break
        if is_data or _signs(rows[at]) > _signs(rows[start]):
            start = at
    return start


def _are_apart(above: Row, below: Row) -> bool:
    return below.number > above.number + 1 or (_is_comment(above) and not _is_comment(below))


def _is_comment(row: Row) -> bool:
    return as_text(row.cells[0]).startswith("# ")


def _signs(row: Row, questions: bool = True) -> int:
    """How many cells are usual headings or questions. A row with a number has none."""
    if any(map(is_number, row.cells)):
        return 0
    known = sum(headings.is_one_of(cell, headings.KNOWN) for cell in row.cells)
    return known + questions * sum(map(headings.is_question, row.cells))


def _may_be_text(lone: Row) -> bool:
    return not _signs(lone) or _is_asked(lone.cells[lone.filled[0]])


def _is_asked(cell: object) -> bool:
    return as_text(cell).rstrip().endswith(("?", "؟", "？"))


def _is_header(first: Row, body: list[Row]) -> bool:
    """It is, if a cell is unlike its column. Else a number, a sentence or a repeat is data."""
    if not body or _signs(first, questions=False) or is_blank(first.cells[0]):
        return True
    is_data, asks = False, _signs(first)
    body = [row for row in body if row.cells != first.cells]
    for at in first.filled:
        top = as_text(first.cells[at]).strip()
        cells = (as_text(row.cells[at]).strip() for row in body if at < len(row.cells))
        if below := list(filter(None, cells)):
            has_digits = all(re.search(r"\d", cell) for cell in below)
            is_choice = 5 * len(set(below)) <= len(below) and not is_number(top)
            if (has_digits and not re.search(r"\d", top)) or (is_choice and top not in below):
                return True
            is_sentence = len(top.split()) > 3 and " " in "".join(below) and top[-1] != ":"
            # In a lone column of customers' questions, the first is one more.
            if len(first.filled) == 1 and _is_asked(top):
                is_data = 4 * sum(map(_is_asked, below)) > max(len(below), 4)
            is_data |= is_number(top) or top in below or (is_sentence and not asks)
    return not is_data
