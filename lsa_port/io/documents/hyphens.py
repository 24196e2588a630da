"""Makes one line of each printed paragraph, and mends the words that line ends have broken."""

import unicodedata
from collections import Counter
from itertools import pairwise

import regex

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = _LIGATURES | {0x2010: "-", 0x2011: "-"} | dict.fromkeys([*range(9), *range(14, 32)])
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_HALF_AT_END = regex.compile(r"(?r)([\p{L}\p{M}]+)-$")
_COMPOUND = regex.compile(r"\b([\p{L}\p{M}]++)-(?=([\p{L}\p{M}]+))")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}、。，ー]{2}")
# TeX's older fonts print an accent as a character of its own, before the letter.
_LOOSE_ACCENT = regex.compile(r"(?:([¨ˆ˜ˇ˘˚˝¸])|(´)(?![smtd]\b|(?:re|ve|ll)\b))([a-zA-Zı])")
_COMBINING = dict(
    zip("¨ˆ˜ˇ˘˚˝¸´", "\u0308\u0302\u0303\u030c\u0306\u030a\u030b\u0327\u0301", strict=True)
)
# As in "pre- and post-war".
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "og", "och", "eller"}
_COMPOUND_STARTS = {"self", "well", "cross", "half", "long", "short", "high", "low", "full"}
_ENDINGS = {"ing", "er", "ers", "est", "ly", "ish", "ness", "less", "able", "ment", "ship", "age"}


def rejoin_lines(paragraphs: list[list[str]]) -> list[str]:
    """The text of each paragraph, with ligatures as letters."""
    paragraphs = [[_as_letters(line) for line in lines] for lines in paragraphs]
    spelling = _Spelling(paragraphs)
    texts = []
    for lines in paragraphs:
        parts = [spelling.ending_of(line, following) for line, following in pairwise(lines)]
        texts.append("".join([*parts, lines[-1]]).replace("\xad", "").strip())
    return list(filter(None, texts))


def _as_letters(line: str) -> str:
    def accented(match: regex.Match[str]) -> str:
        letter = match[3].replace("ı", "i")
        composed = unicodedata.normalize("NFC", letter + _COMBINING[match[1] or match[2]])
        return composed if len(composed) == 1 else match[0]

    return (
        line
        if line.isascii() and line.isprintable()
        else _LOOSE_ACCENT.sub(accented, line.translate(_PLAIN))
    )


def _halves(line: str, following: str) -> tuple[str, str] | None:
    """The letters on both sides of a hyphen that ends a line."""
    before = _HALF_AT_END.search(line) if line.endswith("-") else None
    after = before and _WORD.match(following)
    return (before[1], after[0]) if before and after else None


class _Spelling:
    """How a document writes its words where no line end gets in the way.

    That tells a real hyphen from a printer's in any language, without a dictionary.
    """

    def __init__(self, paragraphs: list[list[str]]) -> None:
        broken = [
            (halves[0].lower(), halves[1].lower())
            for lines in paragraphs
            for pair in pairwise(lines)
            if (halves := _halves(*pair))
        ]
        text = "\n".join(line for lines in paragraphs for line in lines).lower() if broken else ""
        self._words = Counter(_WORD.findall(text))
        self._words.subtract(half for halves in broken for half in halves)
        self._compounds = Counter(_COMPOUND.findall(text))
        # Most word processors break lines at real hyphens only.
        whole = sum(self._words[a + b] > self._compounds[a, b] for a, b in broken)
        real = sum(self._words[a + b] < self._compounds[a, b] for a, b in broken)
        self._is_hyphenated = whole >= real

    def ending_of(self, line: str, following: str) -> str:
        """``line``, ending so that the ``following`` one can be put straight after it."""
        if halves := _halves(line, following):
            if halves[1] in _CONJUNCTIONS and not self._words["".join(halves).lower()]:
                return line + " "
            return line if self._is_real_hyphen(*halves) else line[:-1]
        is_attached = line.endswith(("-", "\xad")) and line.rstrip("-\xad")[-1:].isalnum()
        return line if is_attached or _UNSPACED.match(line[-1:] + following[:1]) else line + " "

    def _is_real_hyphen(self, before: str, after: str) -> bool:
        first, second = before.lower(), after.lower()
        whole, compound = self._words[first + second], self._compounds[first, second]
        if whole or compound:
            return compound > whole
        if len(first) == 1 or before[-1].isupper() != after[0].isupper():
            return True
        if not self._is_hyphenated:
            return True
        if second in _ENDINGS:
            return False
        are_words = all(len(half) > 3 and self._words[half] > 0 for half in (first, second))
        return are_words or first in _COMPOUND_STARTS
