"""What a word, a link, an emoji and the like look like.

No pattern looks past white space, so a text can be read as its distinct chunks. Each that can run
far and then fail starts only where a run starts, which keeps the time linear.
"""

import re
from functools import cache
from typing import Any

import numpy as np
import regex

from lsa_port.text.alphabet import MARK
from lsa_port.text.packing import BREAK, ranges
from lsa_port.text.spelling import APOSTROPHES, INVISIBLE

PARAGRAPH_END = "\x7f"
"""Stands for a blank line among the words, so that no phrase runs across one."""

BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")
CHUNK = re.compile(rf"[^\x00- ]+|{BLANK_LINE.pattern}")

_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ]&&[\p{L}\p{Nl}]]"
)
UNSPACED = regex.compile(_UNSPACED, regex.V1)
"""A letter of a script that puts no space between words."""

# Legal signs, arrows and bullets can be shown as emoji, but are seldom meant so.
_PICTURE = r"[\p{Extended_Pictographic}--[©®™‼⁉ℹ\u2194-\u21aa\u25aa-\u25fe〰〽]]"
_STYLE = r"[\ufe0e\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*+"
_EMOJI = (
    rf"{_PICTURE}{_STYLE}(?:\u200d\p{{Extended_Pictographic}}{_STYLE})*+"
    r"|\p{Regional_Indicator}{2}"
)
_STARTS_AS_EMOJI = regex.compile(rf"{_PICTURE}|\p{{Regional_Indicator}}", regex.V1)
_WHOLE_CHARACTER = regex.compile(rf"{_UNSPACED}|\p{{Hangul}}", regex.V1)
_NUMBER = re.compile(r"\d++(?:[.,:]\d++)*+")
_HAS_ADDRESS = re.compile(r"/|\.\D|^www\.")
HAS_WORD = re.compile(r"[^\W_]")

_COUNTRIES = "uk|de|fr|ca|au|nl|se|fi|ch|jp|nz|dk|ru|cn|br|pl|za|il|kr|tw|hk|sg|ie|eu|cz|gr|pt"


@cache
def token_pattern(is_ascii: bool, with_signs: bool, joins_initial: bool) -> Any:
    """Matches each token. For ASCII it is the standard library's, which is twice as fast."""
    if is_ascii:
        letter, alnum, inner, sign = "[A-Za-z]", "A-Za-z0-9", "A-Za-z0-9", r"[!-/:-@\[-`{-\x7f]"
        in_link = r"[!#-;=?-~]"
    else:
        letter, sign = rf"[\p{{L}}--{_UNSPACED}--ʼ]", r"[\p{P}\p{S}\x7f]"
        alnum = rf"{letter}\p{{Nd}}"
        inner = f"{alnum}{MARK}{INVISIBLE}"
        in_link = f"[!#-;=?-~{inner}]"
    part = f"[{alnum}][{inner}]*+"
    ends = f"(?![{inner}])"
    label = f"{part}(?:-++{part})*+"
    in_name = rf"[{inner}_+%=$\-]"
    rest = rf"(?:{in_link}*[{alnum}/=_])?"
    joiners = [f"[{APOSTROPHES}]", r"(?<=\d)[.,:](?=\d)"]
    if not is_ascii:
        # Catalan's l·l, and Hebrew abbreviations.
        joiners += ["(?<=[lL])·(?=[lL])", r'(?<=\p{Hebrew})["׳״](?=\p{Hebrew})']
    kinds = [
        # Most words are followed by nothing that could go on with them.
        rf"{part}(?![-_+%=$.,:@&·׳״\"{APOSTROPHES}][{alnum}\-_+%=$.@/]|[+#])",
        rf"(?:[A-Za-z]{{2,10}}://|(?i:www)\.(?=[{alnum}])){rest}",
        rf"(?<!{in_name})(?<!{in_name}\.)(?:mailto:)?(?=[{alnum}_])"
        rf"{in_name}++(?:\.{in_name}++)*+@{label}(?:\.{label})++",
        # A bare address has a well-known ending, or a path.
        rf"(?<![{inner}])(?<![{inner}][-.])(?<!--){label}"
        rf"(?:(?:\.{label}){{0,9}}\.(?:(?i:com|org|edu|gov){ends}|[A-Za-z]{{2,3}}(?=/[{alnum}~]))"
        rf"|(?:\.{label}){{1,9}}\.(?i:net|mil|{_COUNTRIES}){ends})(?:(?::\d++)?/{rest})?",
        rf"(?<![{inner}])@(?!\d[{inner}]{{0,4}}{ends})_*+[{alnum}][{inner}_]*+",
        rf"(?<![{inner}&])#(?=[\d_]*+{letter})[{inner}_]++",
        # C++, C#, B&B, e-mail
        rf"[A-Za-z]\+\+(?!\+)|[A-Ga-g]#{ends}|[A-Za-z]{{1,2}}&[A-Za-z]{{1,2}}{ends}(?!;)",
        *([rf"(?<!-)[A-Za-z]-(?=[A-Za-z]{{3}}){part}(?:{joiners[0]}{part})*+"] * joins_initial),
        f"{part}(?:(?:{'|'.join(joiners)}){part})*+",
    ]
    if not is_ascii:
        kinds += [f"(?:(?<![{inner}{_UNSPACED}])#)?{_UNSPACED}[{_UNSPACED}{MARK}]*+", _EMOJI]
    if with_signs:
        # A hyphen or an underscore between two words parts them no more than a space does.
        kinds.append(rf"(?!(?<=[{inner}])[-_‐‑][{alnum}]){sign}")
    pattern = "|".join(kinds)
    if is_ascii:
        # A line break parts chunks that are matched together. The look ahead skips signs quickly.
        pattern = rf"\n|{pattern}" if with_signs else rf"(?=[\n{alnum}@#_])(?:\n|{pattern})"
    return re.compile(pattern) if is_ascii else regex.compile(pattern, regex.V1)


def kind_of(word: str) -> str:
    """What a token is: a ``"word"``, a ``"number"``, a ``"link"``, an ``"emoji"`` and so on."""
    if word.isalnum():
        return "number" if word.isdecimal() else "word"
    if not (word[0].isalnum() or HAS_WORD.search(word)):
        return "emoji" if _STARTS_AS_EMOJI.match(word) else "punctuation"
    if word[0] in "#@":
        return "hashtag" if word[0] == "#" else "handle"
    if "@" in word and "/" not in word:
        return "e-mail address"
    if _NUMBER.fullmatch(word):
        return "number"
    return "link" if _HAS_ADDRESS.search(word) else "word"


def is_whole_in_one_character(word: str) -> bool:
    """Whether ``word`` is in a script where one character can be a word of substance."""
    return not word.isascii() and bool(_WHOLE_CHARACTER.match(word))


def _table(characters: str) -> np.ndarray:
    return np.isin(np.arange(256), list(characters.encode()))


_ALNUM = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_IS_ALNUM, _IS_DIGIT, _IS_SPACE = _table(_ALNUM), _table("0123456789"), np.arange(256) <= ord(" ")
_LOWERED = bytes(ord(chr(code).lower() if _IS_ALNUM[code] else BREAK) for code in range(256))
_JOINS_DIGITS = _table(",:")


@cache
def _special_pairs(with_signs: bool, language: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The bytes that always make a chunk special; and by a byte and the next, those that may."""
    always = (np.arange(256) > 127) | _table("@#I" if language == "turkish" else "@#")
    if with_signs:
        always |= ~(_IS_ALNUM | _IS_SPACE)
    pairs = always[:, None] | np.outer(_table(".'`&-"), _IS_ALNUM)
    pairs |= np.outer(_JOINS_DIGITS, _IS_DIGIT)
    pairs[ord(":"), ord("/")] = pairs[ord("+"), ord("+")] = True
    return always, pairs


def split_plain_chunks(data: bytes, with_signs: bool, language: str | None) -> bytearray:
    """``data``, which starts and ends with a line break, with line breaks between its pieces.

    A chunk in which `token_pattern` would find only runs of ASCII letters and digits is split and
    lower-cased here, many times as fast. Any other is one piece.
    """
    always, pairs = _special_pairs(with_signs, language)
    codes = np.frombuffer(data, np.uint8)
    at = np.flatnonzero(np.frombuffer(data.translate(pairs.any(axis=1).tobytes()), bool))
    at = at[pairs.ravel().take(np.ndarray(len(data) - 1, ">u2", data, strides=1)[at])]
    here = codes.take(at)
    # A hyphen joins only a single letter to a word, as in "e-mail".
    parts_words = (here == ord("-")) & _IS_ALNUM.take(codes.take(at - 2))
    at = at[always.take(here) | (_IS_ALNUM.take(codes.take(at - 1)) & ~parts_words)]
    spaces = np.flatnonzero(codes <= ord(" "))
    following = np.searchsorted(spaces, at)
    following = following[np.diff(following, prepend=-1) > 0]
    starts = spaces[following - 1] + 1
    places = ranges(starts, spaces[following] - starts)
    pieces = bytearray(data).translate(_LOWERED)
    np.frombuffer(pieces, np.uint8)[places] = codes.take(places)
    return pieces
