"""Takes XML and HTML out of a text."""

import html
import re
from html.entities import html5

_TAG = re.compile(r"<[A-Za-z/!?_][^>]*>")
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)")


def without_markup(text: str) -> str:
    """``text`` with each tag turned into a space and each entity into its character."""
    # No tag ends after the last ">", and searching there takes quadratic time.
    end = text.rfind(">") + 1
    return with_entities_decoded(_TAG.sub(" ", text[:end]) + text[end:])


def with_entities_decoded(text: str) -> str:
    return _ENTITY.sub(_character, text)


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape(entity[0])
    return html5.get(name) or html5.get(name.lower(), entity[0])
