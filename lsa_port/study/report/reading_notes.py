"""What the readers of files said, made fit to hand over."""

import re
from collections.abc import Iterable

from lsa_port.study.groups.wording import quoted

_LITERAL_OR_END = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|[.:](?:\s|$)""")


def for_others(notes: Iterable[str], names: Iterable[object]) -> list[str]:
    """What happened, without the examples and advice that follow it.

    A note was written for the analyst, and may quote any cell, heading, sheet or document's name.
    Of all that it quotes, only ``names`` are shown.
    """
    shown = {repr(str(name)): quoted(name) for name in names}
    return list(dict.fromkeys(_first_clause(note, shown) for note in notes))


def _first_clause(note: str, shown: dict[str, str]) -> str:
    ends = (each.start() for each in _LITERAL_OR_END.finditer(note) if each[1] is None)
    clause = note[: next(ends, None)]
    return _LITERAL_OR_END.sub(lambda each: shown.get(each[0], quoted("…")), clause) + "."
