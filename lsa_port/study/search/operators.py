"""Reads the operators of a typed query: "a phrase" must occur, and a -word must not."""

import re
from collections.abc import Container
from typing import NamedTuple

LONGEST_TYPED = 30
"""A text of more words than this, or of several lines, was pasted. Its signs are its own."""

# A mark that can also close a quotation, or stand for inches, opens one only before a word.
_QUOTED = r'(?:(?<!\w)["”»]|[“„«「])(?P<phrase>[^"“”„«»「」]+)(?:["“«](?!\w)|[”»」])'
_OPERATOR = re.compile(
    rf"(?P<minus>(?<!\S)-)?{_QUOTED}"
    # Hyphens that stand for dashes come in pairs: "the room -a small one- was cold".
    r"|(?<!\S)-(?P<word>[#@]?[^\W\d_]\S*+)(?<!-)(?![^-]*\w-(?![\w-]))(?<!-[,.;:])"
)


class Operators(NamedTuple):
    """The ``text`` to rank by, which has lost what is ``excluded``, and the conditions."""

    text: str
    required: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()


def read_operators(text: str, terms: Container[str] = ()) -> Operators:
    """A text that is one of the ``terms``, as "-ing" may be in a matrix, stands for that term."""
    if text in terms:
        return Operators(text)
    if len(text.split(maxsplit=LONGEST_TYPED)) > LONGEST_TYPED or "\n" in text.strip():
        return Operators(text)
    required: list[str] = []
    excluded: list[str] = []

    def take(match: re.Match[str]) -> str:
        entry = (match["phrase"] or match["word"]).strip().rstrip(",.;:!?")
        if not entry:
            return match[0]
        is_excluded = match["minus"] or match["word"]
        (excluded if is_excluded else required).append(entry)
        return " " if is_excluded else f" {match['phrase']} "

    rest = " ".join(_OPERATOR.sub(take, text).split())
    return Operators(rest if required or excluded else text, tuple(required), tuple(excluded))
