"""The operators of a typed query, and the documents that meet them.

"A phrase" in quotation marks must occur, and a -word or -"phrase" must not.
"""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from lsa_port.core.errors import LsaError, list_items, warn
from lsa_port.core.progress import silent
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages

# A text of more words than this, or of several lines, was pasted. Its signs are no operators.
_MAX_TYPED_WORDS = 30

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
    if len(text.split(maxsplit=_MAX_TYPED_WORDS)) > _MAX_TYPED_WORDS or "\n" in text.strip():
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


def match_operators(stages: Stages, required: Sequence[str], excluded: Sequence[str]) -> np.ndarray:
    """A mask of the documents that hold all the ``required`` entries and no ``excluded`` one."""
    if (required or excluded) and stages.word_index(silent) is None:
        raise LsaError(
            f"Which documents hold {list_items([*required, *excluded])} "
            f"cannot be told from {NO_DATA}.",
            setting="contents",
        )
    allowed = np.ones(len(stages.space(silent).docs), bool)
    for entry in required:
        allowed &= _documents_with(stages, entry)
    for entry in excluded:
        allowed &= ~_documents_with(stages, entry)
    return allowed


def _documents_with(stages: Stages, entry: str) -> np.ndarray:
    space, index = stages.space(silent), stages.word_index(silent)
    assert index is not None
    query, tokenizer = space.read_query(entry), space.encoder.tokenizer
    is_one_term = len(query.rows) == len(tokenizer.words(entry)) == 1
    # The counts of a term lack its uses within the study's phrases.
    if is_one_term and not tokenizer.phrases:
        return index.documents_with(query.rows[0])
    order = stages.tokens(silent)
    if order is not None:
        return order.documents_with(entry)
    if query.unknown or not query.terms:
        return np.zeros(len(space.docs), bool)
    if not is_one_term:
        warn(f"A matrix has no texts, so {entry!r} is looked for as its terms, in any order.")
    return np.logical_and.reduce([index.documents_with(row) for row in query.rows])
