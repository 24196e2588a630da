"""The headers of several rows that Qualtrics, SurveyMonkey and Orange write."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from lsa_port.io.tables.details import Details
from lsa_port.io.tables.headings import OF_TEXTS, folded, is_one_of

_PLACEHOLDERS = ("open-ended response", "response")
_ORANGE_TYPES = {"continuous", "discrete", "string", "time", "numeric", "text", "datetime"}
_ORANGE_SHORT_TYPES = {"c", "d", "s", "t", ""}
_ORANGE_FLAGS = re.compile(r"(?:(?:class|meta|ignore|weight|[cmiw]|[^\s=]+=(?:\\ |\S)*+)(?: +|$))*")


class Header(NamedTuple):
    headings: list[str]
    more_rows: int = 0
    """How many filled rows below the first belong to it."""
    maker: str = ""
    details: Sequence[Details] = ()
    text: int | None = None
    label: int | None = None


def exported_header(first: list[str], below: list[list[str]]) -> Header | None:
    """The header that starts with ``first``, if the rows ``below`` go on with it."""
    if not below:
        return None
    return _qualtrics(first, below) or _orange(first, below) or _two_levels(first, below)


def _qualtrics(first: list[str], below: list[list[str]]) -> Header | None:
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


def _orange(first: list[str], below: list[list[str]]) -> Header | None:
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
    return Header(first, 1 + has_roles, "Orange", details, text, label)


def _two_levels(first: list[str], below: list[list[str]]) -> Header | None:
    """Questions, and under each the names of its columns, as SurveyMonkey writes them."""
    pairs = list(zip_longest(first, below[0], fillvalue=""))
    is_marked = any(folded(part) == _PLACEHOLDERS[0] for _, part in pairs)
    # An id has no second heading, and the later columns of a question have no first one.
    has_gaps = any(part and not question for question, part in pairs)
    has_ids = bool(pairs[0][0] and below[1:]) and all(row[0] for row in below[1:])
    has_answer = any(part and is_one_of(question, OF_TEXTS) for question, part in pairs)
    if not is_marked and not (has_gaps and has_ids and not pairs[0][1] and not has_answer):
        return None
    headings, last = [], ""
    for question, part in pairs:
        last = question or last
        is_own = part and folded(part) not in _PLACEHOLDERS
        headings.append(f"{last}: {part}".removeprefix(": ") if is_own else question)
    return Header(headings, 1, "SurveyMonkey" if is_marked else "two-row")
