"""Tells the rows of a table that hold no data: titles, the header, units and totals.

The header is found in four steps:

1. The table starts at its first wide row, which fills three quarters of the usual columns.
2. It starts later, if those rows are notes that stand apart from a row with usual headings.
3. It starts earlier, if its header lacks some headings and so is not wide.
4. That row is the header, unless it looks like the rows below it.

Qualtrics, SurveyMonkey and Orange write headers of several rows, which are known by their form.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from lsa_port.core.errors import Quoted, Setting, warn
from lsa_port.io.tables.grid import Grid, Row
from lsa_port.table.cells import as_text, is_blank, is_gap
from lsa_port.table.details import Details
from lsa_port.table.headings import (
    KNOWN,
    OF_TEXTS,
    TOTAL,
    fold_text,
    is_one_of,
    is_question,
)
from lsa_port.table.numbers import is_number, number_in

_MAX_TITLE_ROWS = 30

_DASHES = re.compile(r"\s*\[?[-–—]+\]?\s*")
_BRACKETED = re.compile(r"\s*(\([^()]{1,30}\)|\[[^][]{1,30}\])\s*")

_PLACEHOLDERS = ("open-ended response", "response")
_ORANGE_TYPES = {"continuous", "discrete", "string", "time", "numeric", "text", "datetime"}
_ORANGE_SHORT_TYPES = {"c", "d", "s", "t", ""}
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|[^\s=]+=(?:\\ |\S)*+)(?: +|$))*")


class Header(NamedTuple):
    """The headings of a table, and what the program that wrote them says of its columns."""

    headings: list[str]
    more_rows: int = 0
    """How many filled rows below the first belong to it."""
    maker: str = ""
    details: Sequence[Details] = ()
    text: int | None = None
    label: int | None = None
    """The positions of the texts and the labels, if the header marks them."""


def find_header(grid: Grid, sample: list[Row], wanted: Collection[str]) -> tuple[int, bool]:
    """Where in ``sample`` the table starts, and whether that row is its header.

    It starts with the first row that holds a ``wanted`` heading, or else spans its columns.
    """
    if grid.header is not None:
        return 0, grid.header is not False
    asked = set(map(fold_text, wanted))
    for at, row in enumerate(sample[:_MAX_TITLE_ROWS]):
        if asked and asked <= set(map(fold_text, row.cells)):
            return at, True
    at = _first_row_of_table(sample)
    first, body = sample[at], sample[at + 1 :]
    if not _is_header(first, body):
        warn(
            grid.quoted_name,
            f" seems to have no header, so row {first.number} is read as data. If it is the "
            "header, give ",
            Setting("header", first.number),
            ".",
        )
        return at, False
    if len(first.filled) == 1 and body and _may_be_text(first):
        warn(
            "Took ",
            Quoted(repr(grid.label(first.cells[first.filled[0]]))),
            f" in row {first.number} of ",
            grid.quoted_name,
            " for its header. If it is one of the texts, give ",
            Setting("header", False),
            ".",
        )
    return at, True


def find_exported_header(grid: Grid, rows: list[Row]) -> Header | None:
    """The header of several rows with which these ``rows`` start, if they do."""
    first, *below = (list(map(grid.label, row.cells)) for row in rows[:4])
    if not below:
        return None
    return (
        _qualtrics_header(first, below)
        or _orange_header(first, below)
        or _two_row_header(first, below, may_guess=not grid.header)
    )


def starts_with_units(grid: Grid, body: list[Row]) -> bool:
    """Whether the first row has only dashes, or words over numbers beside remarks in brackets."""
    first, rest = body[0], body[1:100]
    if rest and all(_DASHES.fullmatch(as_text(first.cells[at])) for at in first.filled):
        return True

    def is_unit(at: int) -> bool:
        cells = [row.cells[at] for row in [first, *rest] if at < len(row.cells)]
        numbers = [is_number(cell) for cell in cells if not is_gap(cell)]
        is_word = not is_gap(cells[0]) and not numbers[0]
        return is_word and len(numbers) > 2 and all(numbers[1:])

    units = set(filter(is_unit, first.filled))
    others = (as_text(first.cells[at]) for at in first.filled if at not in units)
    is_all = all(_BRACKETED.fullmatch(cell) or _DASHES.fullmatch(cell) for cell in others)
    if units and not is_all and not any(map(is_number, first.cells)):
        warn(
            f"Read row {first.number} of ",
            grid.quoted_name,
            " as data, though it has words where the other rows have numbers. If it belongs to "
            "the header, delete it.",
        )
    return bool(units) and is_all


def is_total(last: Row, above: Callable[[int], Iterable[Any]]) -> bool:
    """Whether a row is a word such as "Total" and the sums of the cells ``above`` each place."""
    word, *sums = last.filled

    def adds_up(at: int, decimal: str) -> bool:
        total = number_in(last.cells[at], decimal)
        parts = (number_in(cell, decimal) for cell in above(at))
        return total is not None and math.isclose(total, sum(filter(None, parts)))

    is_named = bool(sums) and is_one_of(last.cells[word], TOTAL)
    return is_named and all(adds_up(at, ".") or adds_up(at, ",") for at in sums)


def _first_row_of_table(rows: list[Row]) -> int:
    times = Counter(column for row in rows for column in row.filled)
    usual = sorted(column for column, count in times.items() if 2 * count >= len(rows))
    # The corner above a column of row names may be blank.
    needed, top = set(usual[1:] or usual), rows[:_MAX_TITLE_ROWS]
    wide = [at for at, row in enumerate(top) if 4 * len(needed - {*row.filled}) <= len(needed)]
    first = wide[0] if wide else 0
    second = next((at for at in wide[1:] if _are_apart(top[at - 1], top[at])), 0)
    if second and not any(map(_count_headings, top[first:second])):
        # An answer may be a question, and in a single column it may be the word "feedback".
        is_title = second == 1 or all(map(_is_comment, top[:second]))
        if _count_headings(top[second], questions=is_title) and (is_title or len(usual) > 1):
            return second
    return _narrow_header_above(rows, first)


def _narrow_header_above(rows: list[Row], wide: int) -> int:
    """The position of a header with few headings above the first ``wide`` row, or else that."""
    start, is_data = wide, not _is_header(rows[wide], rows[wide + 1 :])
    for at in reversed(range(wide)):
        if _are_apart(rows[at], rows[at + 1]) or not (
            rows[at].filled[1:] or _count_headings(rows[at])
        ):
            break
        if is_data or _count_headings(rows[at]) > _count_headings(rows[start]):
            start = at
    return start


def _are_apart(above: Row, below: Row) -> bool:
    return below.number > above.number + 1 or (_is_comment(above) and not _is_comment(below))


def _is_comment(row: Row) -> bool:
    return as_text(row.cells[0]).startswith("# ")


def _count_headings(row: Row, questions: bool = True) -> int:
    """How many cells are usual headings or questions. A row with a number has none."""
    if any(map(is_number, row.cells)):
        return 0
    known = sum(is_one_of(cell, KNOWN) for cell in row.cells)
    if not questions:
        return known
    return known + sum(map(is_question, row.cells))


def _may_be_text(lone: Row) -> bool:
    return not _count_headings(lone) or _ends_with_question_mark(lone.cells[lone.filled[0]])


def _ends_with_question_mark(cell: object) -> bool:
    return as_text(cell).rstrip().endswith(("?", "؟", "？"))


def _is_header(first: Row, body: list[Row]) -> bool:
    """Whether a row is a header.

    It is if one of its cells is unlike those below. Otherwise a number, a sentence or a cell that
    recurs shows it to be data.
    """
    if not body or _count_headings(first, questions=False) or is_blank(first.cells[0]):
        return True
    is_data, asks = False, _count_headings(first)
    body = [row for row in body if row.cells != first.cells]
    for at in first.filled:
        top = as_text(first.cells[at]).strip()
        cells = (as_text(row.cells[at]).strip() for row in body if at < len(row.cells))
        below = list(filter(None, cells))
        if not below:
            continue
        has_digits = all(re.search(r"\d", cell) for cell in below)
        is_choice = 5 * len(set(below)) <= len(below) and not is_number(top)
        if (has_digits and not re.search(r"\d", top)) or (is_choice and top not in below):
            return True
        is_sentence = len(top.split()) > 3 and " " in "".join(below) and top[-1] != ":"
        # In a lone column of customers' questions, the first row is one more of them.
        if len(first.filled) == 1 and _ends_with_question_mark(top):
            is_data = 4 * sum(map(_ends_with_question_mark, below)) > max(len(below), 4)
        if is_number(top) or top in below or (is_sentence and not asks):
            is_data = True
    return not is_data


def _qualtrics_header(first: list[str], below: list[list[str]]) -> Header | None:
    """Codes, then questions, and in CSV a row of import ids."""
    questions: list[Details] = [{"question": cell} if cell else {} for cell in below[0]]
    for at, row in enumerate(below[:2]):
        if any(re.match(r"""\{\s*["']ImportId["']""", cell) for cell in row):
            return Header(first, at + 1, "Qualtrics", questions if at else ())
    for code, question, *ids in zip_longest(first, *below[:2], fillvalue=""):
        is_id = "responseid" in (code.lower(), question.lower())
        if is_id and ids and ids[0].startswith("R_") and not question.startswith("R_"):
            return Header(first, 1, "Qualtrics", questions)
    return None


def _orange_header(first: list[str], below: list[list[str]]) -> Header | None:
    """Names, then types, then roles. A column of categories may list its values as its type."""
    types = [cell.lower() for cell in below[0]]
    flags = below[1] if below[1:] and all(map(_ORANGE_FLAGS.fullmatch, below[1])) else []
    has_roles = any(re.search("class|meta|ignore|=", cell) for cell in flags)
    if has_roles:
        is_orange = all(
            cell in _ORANGE_TYPES | _ORANGE_SHORT_TYPES or " " in cell for cell in types
        )
    else:
        is_orange = {*types} <= _ORANGE_TYPES and not {*types} <= {"text", "time"}
    if not is_orange:
        return None
    flags = flags if has_roles else []
    classes = [at for at, cell in enumerate(flags) if {"class", "c"} & {*cell.split()}]
    texts = [at for at, cell in enumerate(flags) if "include=True" in cell]
    details: list[Details] = [{"missing": ["?"]} for _ in first]
    text, label = (found[0] if len(found) == 1 else None for found in (texts, classes))
    return Header(first, 2 if has_roles else 1, "Orange", details, text, label)


def _two_row_header(first: list[str], below: list[list[str]], may_guess: bool) -> Header | None:
    """Questions, and under each the names of its columns, as SurveyMonkey writes them."""
    pairs = list(zip_longest(first, below[0], fillvalue=""))
    is_marked = any(fold_text(part) == _PLACEHOLDERS[0] for _, part in pairs)
    # An id has no second heading, and the later columns of a question have no first one.
    has_gaps = any(part and not question for question, part in pairs)
    has_ids = bool(pairs[0][0] and below[1:]) and all(row[0] for row in below[1:])
    has_answer = any(part and is_one_of(question, OF_TEXTS) for question, part in pairs)
    is_likely = has_gaps and has_ids and not pairs[0][1] and not has_answer
    if not is_marked and not (may_guess and is_likely):
        return None
    headings, last = [], ""
    for question, part in pairs:
        last = question or last
        is_own = part and fold_text(part) not in _PLACEHOLDERS
        headings.append(f"{last}: {part}".removeprefix(": ") if is_own else question)
    return Header(headings, 1, "SurveyMonkey" if is_marked else "two-row")
