"""The characters that words are made of, and the many ways in which one word is written."""

import re
import unicodedata

import regex

from lsa_port.text.numbering import BREAK

INVISIBLE = "\u00ad\u200c\u200d\u2060"
"""The soft hyphen and the joiners, which stand inside words and are no part of their spelling."""

APOSTROPHES = "'’ʼ‘`´"

MARK = r"[[\p{Mn}\p{Mc}]--\p{Variation_Selector}]"
"""A pattern for the accents and vowel signs that belong to the letter before them."""

SIGN = regex.compile(r"[\p{P}\p{S}]")

# Arabic in Buckwalter's transliteration uses these as letters.
_ARABIC_SIGNS = "'~$|><&{}*`-"
_TYPOGRAPHY = re.compile(f"[{INVISIBLE}\ufb00-\ufb06\ufb13-\ufb17]")
# Persian is spelled with the non-joiner, and a reader would miss it.
_SPELLED_JOINER = re.compile("(?<=[\u0620-\u06ff])\u200c(?=[\u0620-\u06ff])")
_APOSTROPHE = re.compile(f"[{APOSTROPHES}]")
_OPTIONAL_MARKS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"  # Hebrew points and accents
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"  # Arabic vowel marks and tatweel
    "\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]"  # An emoji's style and skin tone
)
_GREEK_ACCENTS = str.maketrans("άέήίόύώΐΰϊϋ", "αεηιουωιυιυ")
_ACCENT = re.compile("[\u0300-\u036f]")
_GREEK_ACCENT = re.compile("[άέήίόύώΐΰϊϋ]")


class Alphabet:
    """The characters of R's words: letters, digits and some ``signs``.

    ``ascii_table`` puts those that are ASCII in lower case, and turns all others into `BREAK`.
    """

    def __init__(self, signs: str) -> None:
        letters = r"\p{L}\p{Nd}" + "".join(f"\\x{ord(sign):02x}" for sign in signs)
        self.inside_word = f"[{letters}{MARK}]"
        self.word = regex.compile(f"[{letters}]{self.inside_word}*", regex.V1)
        self.unmended_word = f"[{letters}][{letters}{MARK}{INVISIBLE}]*"
        self.ascii_table = bytes(
            ord(chr(code).lower()) if code < 128 and self.word.match(chr(code)) else ord(BREAK)
            for code in range(256)
        )


ALPHABET = Alphabet("_")
ARABIC_ALPHABET = Alphabet("_" + _ARABIC_SIGNS)


def lower_case(text: str) -> str:
    """``text`` in composed form, lower-cased character by character as R does."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", lower_each_letter(unicodedata.normalize("NFC", text)))


def lower_each_letter(text: str) -> str:
    """R changes each letter by itself, so "İ" stays one letter and there is no final sigma."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()


def mend(text: str) -> str:
    """``text`` with its ligatures spelled out, and without `INVISIBLE` characters."""
    return text if text.isascii() else _TYPOGRAPHY.sub(_plain_spelling, text)


def written_form(word: str, language: str | None) -> str:
    """``word`` as it is written in lower case: "Straße" gives "straße", and "ΟΔΟΣ" "οδος"."""
    word = _APOSTROPHE.sub("'", word)
    # The joiners in an emoji make one picture of several.
    if not word.isascii() and any(map(str.isalnum, word)):
        word = "\u200c".join(map(mend, _SPELLED_JOINER.split(word)))
        word = unicodedata.normalize("NFC", word)
    if language == "turkish":
        word = word.replace("I", "ı")
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def plain_word(word: str) -> str:
    """Without letter case or accents. The capital of Turkish "ı" is "I"."""
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word).casefold()).replace("ı", "i")


def fold(form: str) -> str:
    """What all the written forms of a word share: "straße" and "strasse" give "strasse"."""
    if form.isascii():
        return form
    caseless = unicodedata.normalize("NFKC", form).replace("İ", "i").casefold()
    bare = _OPTIONAL_MARKS.sub("", mend(caseless)) or caseless
    return unicodedata.normalize("NFC", bare)


def remove_greek_accents(word: str) -> str:
    """Greek capitals are written without accents, so these cannot tell two terms apart."""
    has_accent = not word.isascii() and _GREEK_ACCENT.search(word)
    return word.translate(_GREEK_ACCENTS) if has_accent else word


def _plain_spelling(match: re.Match[str]) -> str:
    return "" if match[0] in INVISIBLE else unicodedata.normalize("NFKC", match[0])
