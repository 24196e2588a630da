"""The characters that R's words are made of."""

import regex

from lsa_port.text.packing import BREAK
from lsa_port.text.spelling import INVISIBLE

# Arabic in Buckwalter's transliteration uses these as letters.
_ARABIC_SIGNS = "'~$|><&{}*`-"
MARK = r"[[\p{Mn}\p{Mc}]--\p{Variation_Selector}]"
SIGN = regex.compile(r"[\p{P}\p{S}]")


class Alphabet:
    """Letters, digits and some ``signs``."""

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
