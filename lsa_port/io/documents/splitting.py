"""Cuts a text that comes in blocks of whole lines into its lines or its paragraphs."""

import re
from collections.abc import Iterable, Iterator

from lsa_port.text.files import require_size

_BLANK_LINES = re.compile(r"\n\s*\n")


def parts_of(blocks: Iterable[str], split: str, name: str) -> Iterator[str]:
    """Without the white space around them. None is empty."""
    if split == "lines":
        parts: Iterable[str] = (line for block in blocks for line in block.split("\n"))
    else:
        parts = _paragraphs(blocks, name)
    return filter(None, map(str.strip, parts))


def _paragraphs(blocks: Iterable[str], name: str) -> Iterator[str]:
    begun: list[str] = []
    length = 0
    for block in blocks:
        # The end of the line before it is the first half of any break at the start of a block.
        first, *others = _BLANK_LINES.split("\n" + block)
        begun.append(first[1:])
        if others:
            yield "".join(begun)
            yield from others[:-1]
            begun, length = [others[-1]], 0
        require_size(length := length + len(begun[-1]), name, "Split it into lines.")
    yield "".join(begun)
