"""Takes out of quotes and warnings what should not be handed to other people."""

import re
from collections.abc import Iterable

from lsa_port.core.errors import Message, Quoted
from lsa_port.study.findings import quote
from lsa_port.study.settings import Settings
from lsa_port.text import StudyTokenizer
from lsa_port.text.words import kind_of

# Seven digits or more, as of a telephone or an account, unless they are a date or a span of years.
_LONG_NUMBER = re.compile(
    r"(?<![\d.-])(?!(?:\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4}|[12]\d{3}-[12]\d{3})(?![\d-]))"
    r"\+?\(?\d(?:[ ().‑–-]{0,2}\d){6,}"
)
_END_OF_CLAUSE = re.compile(r"[.:](?:\s|$)")


def redact_contacts(text: str, settings: Settings) -> str:
    """Put a word in brackets for each long number, and for each address that is not studied."""
    is_masked = {
        "e-mail address": settings.remove_emails,
        "handle": settings.remove_handles,
        "link": settings.remove_links,
    }
    for start, end in sorted(StudyTokenizer(remove_xml=False).spans(text), reverse=True):
        kind = kind_of(text[start:end].lower())
        if is_masked.get(kind):
            text = f"{text[:start]}[{kind}]{text[end:]}"
    return _LONG_NUMBER.sub("[number]", text)


def redact_note(note: Message, files: Iterable[str]) -> str:
    """A reader's warning as a report gives it. Of all that it quotes, only ``files`` are named.

    It ends with its first clause, since the examples and advice after that are for the analyst.
    """
    file_names = {repr(name): quote(name) for name in files}
    clause = ""
    for part in note.parts:
        if isinstance(part, Quoted) and part.text in file_names:
            clause += file_names[part.text]
            continue
        words, *rest = _END_OF_CLAUSE.split(Message(part).redacted, maxsplit=1)
        clause += words
        if rest:
            break
    return f"{clause}."
