"""Makes quotes, and what the readers of files said, fit to hand over."""

import re
from collections.abc import Iterable

from lsa_port.study.groups.wording import quoted
from lsa_port.study.settings import Settings
from lsa_port.text import StudyTokenizer
from lsa_port.text.words.patterns import kind_of

_LITERAL_OR_END = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|[.:](?:\s|$)""")

# Seven digits or more, as of a telephone or an account, unless they are a date or a span of years.
_LONG_NUMBER = re.compile(
    r"(?<![\d.-])(?!(?:\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4}|[12]\d{3}-[12]\d{3})(?![\d-]))"
    r"\+?\(?\d(?:[ ().‑–-]{0,2}\d){6,}"
)


def without_contacts(text: str, settings: Settings) -> str:
    """With a word in brackets for each long number, and for each address that is not studied."""
    is_masked = {
        "e-mail address": settings.remove_emails,
        "handle": settings.remove_handles,
        "link": settings.remove_links,
    }
    for start, end in sorted(StudyTokenizer(remove_xml=False).spans(text), reverse=True):
        if is_masked.get(kind := kind_of(text[start:end].lower())):
            text = f"{text[:start]}[{kind}]{text[end:]}"
    return _LONG_NUMBER.sub("[number]", text)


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
