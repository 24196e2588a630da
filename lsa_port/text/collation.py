"""Dictionary order, as R has it in a UTF-8 locale (ICU's root order), for Latin scripts.

Base letters decide first, then accents, then case. Other scripts follow in code point order.
"""

import unicodedata
from functools import cache

import regex

_SIGNS = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
# Weights are characters: \0 ends a level, the signs come next, and digits start at \x30.
_ASCII_BASES = dict.fromkeys([*range(32), 127], "")
_ASCII_BASES |= {ord(sign): chr(rank + 1) for rank, sign in enumerate(_SIGNS)}
_IGNORED = regex.compile(r"(?!\x85)[\p{Cc}\p{Cf}\p{Variation_Selector}]")

# Accents that are not listed follow in code point order, and then these two stand-ins.
_LIGATURE, _VARIANT = "\U000e0001", "\U000e0002"
_ACCENTS = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
)
_ACCENT_RANKS = {accent: chr(rank + 2) for rank, accent in enumerate(_ACCENTS)}
_NO_ACCENT = "\x01"

# Characters that sort as if Unicode decomposed them in this way.
_SPELLINGS = {
    "æ": f"a{_LIGATURE}e",
    "œ": f"o{_LIGATURE}e",
    "ß": f"s{_LIGATURE}s",
    "ð": f"d{_LIGATURE}",
    "ſ": f"s{_VARIANT}",
    "ς": f"σ{_VARIANT}",
    "ŀ": f"l{_LIGATURE}",
    "ø": "o\u0338",
    "ł": "l\u0335",
    "đ": "d\u0335",
    "ħ": "h\u0335",
    **dict.fromkeys("‘’‚", f"'{_VARIANT}"),
    **dict.fromkeys("“”„", f'"{_VARIANT}'),
}
# In each group, the later characters follow every word that starts with the first one.
_GROUPS = (
    "aɐɑɒ bʙƀɓƃ cȼƈɕ dɖɗƌȡẟ eɇǝəɛɘɚɜɝɞʚɤ fƒ gɡɢǥɠʛɣƣ hʜƕɦɧ iıɪɨɩ jȷɉʝɟʄ kƙʞ lʟƚɫɬɭȴɮƛʎ mɱ "
    "nɴɲƞɳȵŋ oɶɔɵɷȣ pƥɸ qʠɋĸ rʀɍɹɺɻɼɽɾɿʁ sʂȿẜẝʃƪʅʆ tŧƫƭʈȶʇ uʉɥʮʯɯɰʊ vʋỽʌ wʍ yʏɏƴỿȝ "
    'zƶȥʐʑɀʒƹƺʓþƿƻƨƽƅʔɂʼʕʡʢʖǀǁǂǃʗʘʬʭ -‐‒–—― !¡ ?¿ .。· "«» }§¶ %‰†‡• `´˜ '
    "^¯¨¸ˆ°©®←→↑↓↔↕↪ +±÷× >¬ |¦ ~¤¢ $£¥₩€ '‹› ,、 \r\x85"
)
_FOLLOWERS = {
    follower: group[0].translate(_ASCII_BASES) + "\U0010ffff" + chr(rank)
    for group in _GROUPS.split(" ")
    for rank, follower in enumerate(group[1:], 1)
}
# The signs that are not listed follow these, by their category, in code point order.
_OTHER_SIGNS = {
    "Z": _FOLLOWERS["\x85"],
    "P": _FOLLOWERS["•"],
    "S": _ASCII_BASES[ord("~")] + "\U0010ffff\0",
    "Sc": _FOLLOWERS["€"],
}


def collation_key(text: str) -> str:
    """A string whose plain order is the dictionary order of ``text``."""
    if text.isascii() and (text.islower() or text == text.lower()):
        return text if text.isalnum() else text.translate(_ASCII_BASES)
    if not text:
        return ""
    bases, accents, cases = zip(*map(_weights, text), strict=True)
    return "\0".join(("".join(bases), "".join(accents), "".join(cases)))


def collation_keys(texts: list[str]) -> list[str]:
    """The `collation_key` of each text, without a call for the many that are their own."""
    letters = "".join(texts)
    if letters != letters.lower():
        return list(map(collation_key, texts))
    return [text if text.isalnum() and text.isascii() else collation_key(text) for text in texts]


@cache
def _weights(character: str) -> tuple[str, str, str]:
    """What a character adds to each level of a key: base letters, accents and case."""
    if character not in _SIGNS and _IGNORED.match(character):
        return "", "", ""
    if character in _FOLLOWERS:
        return _FOLLOWERS[character], _NO_ACCENT, "0" * len(_FOLLOWERS[character])
    lower = character.lower()
    plain = unicodedata.normalize("NFD", lower)
    spelled = unicodedata.normalize("NFKD", "".join(_SPELLINGS.get(part, part) for part in plain))
    bases = accents = ""
    for part in spelled:
        if part in (_LIGATURE, _VARIANT) or unicodedata.combining(part):
            accents += _ACCENT_RANKS.get(part, part)
        else:
            bases += _base_weight(part)
            accents += _NO_ACCENT
    is_variant = plain != unicodedata.normalize("NFKD", lower)
    # The order is: small letters, their variants, capitals, their variants, raised letters.
    if unicodedata.decomposition(character).startswith("<super>"):
        case = 4
    elif character == lower:
        case = 1 if is_variant else 0
    else:
        case = 3 if is_variant else 2
    return bases, accents, str(case) * len(bases)


def _base_weight(character: str) -> str:
    if character in _FOLLOWERS:
        return _FOLLOWERS[character]
    if character.isascii():
        return character.translate(_ASCII_BASES)
    category = unicodedata.category(character)
    if category == "Nd":
        return str(unicodedata.digit(character))
    neighbour = _OTHER_SIGNS.get(category) or _OTHER_SIGNS.get(category[0])
    if not neighbour:
        return character
    if "\U0001f1e6" <= character <= "\U0001f1ff":
        # The letters of flags stand before the dingbats.
        return neighbour + "\u26ff" + character
    return neighbour + character
