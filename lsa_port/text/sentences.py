"""Cuts a text into sentences."""

from collections.abc import Iterator

import regex

from lsa_port.text.snippets import one_line

_MARKER = r"(?:[-–*•]|\d{1,2}[.)])[ \t]"
_BLOCK_END = regex.compile(rf"\n[^\S\n]*+(?:\n|(?={_MARKER}))|\u2029")
_CLOSERS = r"[\p{Pe}\p{Pf}\p{Pi}\"']*+"
_STOP = regex.compile(
    rf"(?<![.!?…])(?P<signs>[.!?…।؟։።]++){_CLOSERS}(?=\s|$)|[。！？]++[\p{{Pe}}\p{{Pf}}]*+"
    # People often leave out the space: "Nice room.Awful food."
    r"|(?<=\p{Ll}{2})[.!?](?=\p{Lu}\p{Ll})"
)
_LAST_WORD = regex.compile(r"(?r)[\w.]*$")
_NEXT_SIGN = regex.compile(r"\s*+(.?)")
_INITIALS = regex.compile(r"(?:\p{L}{1,2}\.)+\p{L}|(?!I)\p{Lu}")
_HAS_WORD = regex.compile(r"[\p{L}\p{N}]")

_NEVER_LAST = frozenset(
    ("mr", "mrs", "ms", "dr", "prof", "st", "mt", "vs", "cf", "sig", "dott", "sr", "sra", "mme")
) | {"bzw", "vgl", "ca", "approx"}
_LAST_BEFORE_A_CAPITAL = frozenset(
    ("etc", "ecc", "usw", "al", "inc", "ltd", "co", "corp", "jr", "a.m", "p.m")
)
_BEFORE_A_NUMBER = frozenset(("no", "nr", "fig", "p", "pp", "vol", "ch", "art", "eq"))


def sentences(text: str) -> list[str]:
    """The sentences of ``text``, each on one line. Letter case hardly matters.

    One ends at a full stop, question or exclamation mark, a blank line or a list item, but not at
    an initial or a common abbreviation. A mere line break ends one only in a paragraph without any
    such mark.
    """
    found: list[str] = []
    for block in _BLOCK_END.split(text.replace("\r\n", "\n").replace("\r", "\n")):
        if ends := list(_ends(block)):
            found += (block[a:b] for a, b in zip([0, *ends], [*ends, len(block)], strict=True))
        else:
            found += block.splitlines()
    return [one_line(each) for each in found if _HAS_WORD.search(each)]


def _ends(block: str) -> Iterator[int]:
    for stop in _STOP.finditer(block):
        before = block[max(stop.start() - 20, 0) : stop.start()]
        word = _LAST_WORD.search(before)[0]  # type: ignore[index]
        following = _NEXT_SIGN.match(block, stop.end())[1]  # type: ignore[index]
        if not following:
            yield stop.end()
        elif stop[0] == ".":
            is_marker = word.isdigit() and len(word) < 3 and before.strip() == word
            if not is_marker and not _is_abbreviation(word, following):
                yield stop.end()
        # A quotation or a pause runs on: "Really?" she asked.
        elif stop["signs"] is None or not following.islower() or stop[0][-1] in "!?":
            yield stop.end()


def _is_abbreviation(word: str, following: str) -> bool:
    spelling = word.lower()
    if spelling in _LAST_BEFORE_A_CAPITAL:
        return not following.isupper()
    if spelling in _BEFORE_A_NUMBER and following.isdigit():
        return True
    return spelling in _NEVER_LAST or bool(_INITIALS.fullmatch(word))
