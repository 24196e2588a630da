"""Dictionary order, as R has it in a UTF-8 locale (ICU's root order), for Latin scripts.

Base letters decide first, then accents, then case. Other scripts follow in code point order.
"""

import unicodedata
from functools import cache

_SIGNS = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
# Weights are characters: \0 ends a level, the signs come next, and digits start at \x30.
_ASCII_BASES = {ord(sign): chr(rank + 1) for rank, sign in enumerate(_SIGNS)}
_OTHER_SIGN = chr(len(_SIGNS) + 1)

_STROKE, _LIGATURE = "\u0338", "\U000e0001"
_ACCENTS = (
    f"\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307{_STROKE}\u0327\u0328\u0304"
    f"\u0335{_LIGATURE}"
)
_ACCENT_RANKS = {accent: chr(rank + 2) for rank, accent in enumerate(_ACCENTS)}
_NO_ACCENT = "\x01"

# Letters that Unicode does not decompose, but that sort as if it did.
_SPELLINGS = {
    "æ": f"a{_LIGATURE}e",
    "œ": f"o{_LIGATURE}e",
    "ß": f"s{_LIGATURE}s",
    "ð": f"d{_LIGATURE}",
    "ø": f"o{_STROKE}",
    "ł": "l\u0335",
    "đ": "d\u0335",
    "ħ": "h\u0335",
}
# Letters of their own, which come after every word that starts with the given letter.
_FOLLOWERS = {"ə": "e", "ı": "i", "ĸ": "q", "ŋ": "n", "ŧ": "t", "þ": "z"}


def collation_key(text: str) -> str:
    """A string whose plain order is the dictionary order of ``text``."""
    if text.isascii() and (text.islower() or text.isdigit()):
        return text if text.isalnum() else text.translate(_ASCII_BASES)
    if not text:
        return ""
    bases, accents, cases = zip(*map(_weights, text), strict=True)
    return "\0".join(("".join(bases), "".join(accents), "".join(cases)))


@cache
def _weights(character: str) -> tuple[str, str, str]:
    lower = character.lower()
    decomposed = unicodedata.normalize("NFKD", lower)
    bases = accents = ""
    for part in "".join(_SPELLINGS.get(piece, piece) for piece in decomposed):
        if part in _ACCENT_RANKS or unicodedata.combining(part):
            accents += _ACCENT_RANKS.get(part, part)
        else:
            bases += _base_weight(part)
            accents += _NO_ACCENT
    is_variant = decomposed != unicodedata.normalize("NFD", lower)
    return bases, accents, str(2 * (character != lower) + is_variant) * len(bases)


def _base_weight(character: str) -> str:
    if character in _FOLLOWERS:
        return _FOLLOWERS[character] + "\U0010ffff"
    if character.isascii():
        return character.translate(_ASCII_BASES)
    if unicodedata.category(character)[0] in "PSZ":
        return _OTHER_SIGN + character
    return character
