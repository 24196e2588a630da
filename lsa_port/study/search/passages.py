"""Snippets of long texts, without splitting each text into words from end to end."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import islice

from lsa_port.text import Tokenizer, snippet

# In widths of a snippet, since runs of white space shrink to one.
_BEFORE, _AFTER = 1, 2
_USES_TRIED = 20
_GAP = re.compile(r"\s")


def passage(text: str, terms: Sequence[str], tokenizer: Tokenizer, width: int) -> str:
    """The `snippet` of the part of ``text`` where most of ``terms``, which it holds, seem to be."""
    if len(text) > (_BEFORE + _AFTER + 1) * width and not tokenizer.pretokenized:
        readable = tokenizer.readable(text)
        anchor = _likeliest_place(readable.lower(), terms, width)
        start = max(min(anchor, len(readable) - width) - _BEFORE * width, 0)
        end = anchor + _AFTER * width
        if start and (gap := _GAP.search(readable, start - 1, anchor)):
            start = gap.end()
        if gap := _GAP.search(readable, end, end + width):
            end = gap.start()
        line, marks = snippet(readable[start:end], terms, tokenizer, width)
        if marks or not terms:
            line = "…" * (start > 0 and not line.startswith("…")) + line
            return line + "…" * (end < len(readable) and not line.endswith("…"))
    return snippet(text, terms, tokenizer, width).text


def _likeliest_place(text: str, terms: Sequence[str], width: int) -> int:
    """A guess from the first letters of each term, which most of its forms share."""
    uses = []
    for term in terms[:_USES_TRIED]:
        opening = re.escape(term.lower().partition("_")[0][: max(len(term) - 2, 4)])
        found = re.finditer(rf"{opening}(?<![a-z]{opening})", text)
        uses += [(match.start(), term) for match in islice(found, _USES_TRIED)]
    uses.sort()

    def terms_from(first: int) -> int:
        return len({term for _, term in uses[first : bisect(uses, (uses[first][0] + width,))]})

    return uses[max(range(len(uses)), key=terms_from)][0] if uses else 0
