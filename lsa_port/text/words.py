"""Splits a chunk of text, which has no white space, into words."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
import regex

from lsa_port.text.numbering import BREAK, ranges
from lsa_port.text.spelling import APOSTROPHES, INVISIBLE, MARK, written_form

# GATHERED from text.words.contractions: Splits a word with an apostrophe into the whole words
# that it stands for.


_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
# "'s" and "'d" each stand for several words, none of which says much.
_ENDINGS = {"ll": ["will"], "re": ["are"], "ve": ["have"], "m": ["am"], "s": [], "d": []}
_CATALAN_ENDINGS = {"m": "em", "t": "et", "s": "es", "l": "el", "n": "en", "ns": "ens", "ls": "els"}

# The article and the plural after an abbreviation or a loan word, as in "cd'en".
_NORDIC = ("danish", "norwegian", "swedish")
_NORDIC_ENDINGS = ("en", "et", "er", "ene", "ens", "ets", "erne", "n", "ar", "arna")

_NEGATED = "do does did is are was were has have had could would should must need ca wo ai"
UNMARKED = {
    **{f"{verb}nt": f"{verb}n't" for verb in _NEGATED.split()},
    **{each.replace("'", ""): each for each in ("i'm", "i've", "you're", "you've", "they're")},
    **{each.replace("'", ""): each for each in ("they've", "that's", "what's", "there's")},
    "cannot": "can't",
}
"""English contractions as they are typed in haste, where that spells no common word."""


def _by_elided_form(words: str) -> dict[str, str]:
    return {f"{word[:-1]}'": word for word in words.split()}


_FRENCH = _by_elided_form("le de je me te se ce ne que jusque lorsque puisque quoique")
_ITALIAN = _by_elided_form(
    "lo di ci mi ti si vi ne una dello allo dallo nello sullo collo questo quello come dove cosa "
    "anche neanche nessuna tutto senza quando quanto qualche mezza bello buona sotto"
)
_ELISIONS = {
    "french": _FRENCH,
    "italian": _ITALIAN,
    "catalan": {"l'": "el", "d'": "de", "m'": "em", "t'": "et", "s'": "es", "n'": "en"},
    "irish": {"d'": "do", "m'": "mo", "b'": "ba"},
    None: _ITALIAN | _FRENCH,
}
_ELIDES = re.compile("[aeiouyhàâäáéèêëíìîïóòôöúùûüœæ0-9]|fh")


def expand_elision(word: str, language: str | None) -> str:
    """The word that an elided one such as "l'" stands for. Any other stays as it is."""
    return _ELISIONS.get(language, {}).get(word, word)


def is_negated(word: str) -> bool:
    return UNMARKED.get(word, word).endswith("n't")


def split_contraction(word: str, language: str | None) -> list[str]:
    """The words in a lower-case ``word``: "weren't" gives "were", "not"; "n'est" "n'", "est"."""
    if language == "turkish":
        # What follows the apostrophe is a name's case ending.
        return [word.partition("'")[0]]
    before: list[str] = []
    after: list[str] = []
    elisions = _ELISIONS.get(language, {})
    # No real word has more parts, and this bounds the work on one that is not real.
    for _ in range(3):
        head, apostrophe, rest = word.partition("'")
        if head + apostrophe in elisions and _ELIDES.match(rest):
            before, word = [*before, head + apostrophe], rest
            continue
        host, apostrophe, ending = word.rpartition("'")
        if not apostrophe:
            break
        if language == "catalan" and ending in _CATALAN_ENDINGS:
            word, after = host, [_CATALAN_ENDINGS[ending], *after]
        elif language in _NORDIC and ending in _NORDIC_ENDINGS:
            word = host
        elif ending == "t" and host.endswith("n") and host[:-1].isalpha():
            word, after = _BEFORE_NOT.get(host[:-1], host[:-1]), ["not", *after]
        elif ending == "s" or (ending in _ENDINGS and language in (None, "english")):
            word, after = host, _ENDINGS[ending] + after
        else:
            break
    return [*before, word, *after]


def host_word(word: str, language: str | None) -> str:
    """``word`` without what leans on it: "l'hôtel" gives "hôtel", and "waiter's" "waiter"."""
    return next(part for part in split_contraction(word, language) if not part.endswith("'"))


# GATHERED from text.words.patterns: What a word, a link, an emoji and the like look like.
#
# No pattern looks past white space, so a text can be read as its distinct chunks. Each that can run
# far and then fail starts only where a run starts, which keeps the time linear.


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


# GATHERED from text.words.splitting: Splits a chunk of text, which has no white space, into
# words.


# In these a letter before a hyphen is a word of its own, unlike the "e" of "e-mail".
_HYPHEN_ELIDES = ("romanian", "irish")
# ICU holds the interpreter while it splits a run, and no sentence is as long as this.
_LONGEST_RUN = 10_000


class Located(NamedTuple):
    """A word, and where it stands in a text."""

    start: int
    end: int
    word: str


@dataclass(frozen=True)
class Splitter:
    """``unsplit`` are the contractions that a user has listed, which must stay whole to match."""

    language: str | None
    with_signs: bool
    unsplit: Collection[str] = frozenset()

    def words(self, chunk: str) -> list[str]:
        """The words of ``chunk`` in their `written_form`."""
        return [each.word for each in self.locate(chunk)]

    def split_all(self, chunks: list[str]) -> Iterator[tuple[np.ndarray, list[str], np.ndarray]]:
        """The `words` of many chunks, several times as fast as one by one.

        The chunks are from `split_plain_chunks` or `lower_ascii`.
        The words come in groups: the positions of chunks, their words, and how many each has.
        """
        count, unmarked = len(chunks), self._unmarked
        is_ascii = np.fromiter(map(str.isascii, chunks), bool, count) & (self.language != "turkish")
        is_word = is_ascii & np.fromiter(map(str.isalnum, chunks), bool, count)
        if not unmarked.keys().isdisjoint(chunks):
            is_word &= [chunk not in unmarked for chunk in chunks]
        yield (
            np.flatnonzero(is_word),
            list(compress(chunks, is_word.tolist())),
            is_word[is_word] * 1,
        )

        chosen = is_ascii & ~is_word
        lines = "\n".join([*compress(chunks, chosen.tolist()), ""]).lower().replace("`", "'")
        tokens = self._ascii.findall(lines)
        # Spaces part the words of a chunk, and no token holds one.
        text = " ".join([self._spell_out(t) if "'" in t or t in unmarked else t for t in tokens])
        codes = np.frombuffer(f" {text}".encode(), np.uint8)
        line_ends = np.flatnonzero(codes[codes <= ord(" ")] == ord("\n"))
        yield np.flatnonzero(chosen), text.split(), np.diff(line_ends, prepend=-1) - 2

        at = np.flatnonzero(~is_ascii)
        words = [self.words(chunks[each]) for each in at.tolist()]
        yield at, list(chain.from_iterable(words)), np.fromiter(map(len, words), np.int64, len(at))

    def lower_ascii(self, chunks: list[str]) -> list[str]:
        """``chunks`` as `split_all` takes them."""
        if self.language == "turkish":
            return chunks
        return [chunk.lower() if chunk.isascii() else chunk for chunk in chunks]

    def locate(self, chunk: str) -> Iterator[Located]:
        """The `words` of ``chunk``, with their places. A blank line is a chunk too."""
        if chunk.startswith("\n"):
            yield from [Located(0, len(chunk), PARAGRAPH_END)] * self.with_signs
            return
        is_ascii = chunk.isascii()
        # An ASCII chunk is evened out first, here as in `split_all`.
        pattern = self._ascii if is_ascii else self._pattern(is_ascii=False)
        for match in pattern.finditer(chunk.lower().replace("`", "'") if is_ascii else chunk):
            start, end = match.span()
            token = chunk[start:end]
            if not is_ascii and UNSPACED.match(token):
                yield from _unspaced_words(token, start)
                continue
            for part in self._parts(written_form(token, self.language)):
                if part.endswith("'"):
                    yield Located(start, start + len(part), part)
                    start = min(start + len(part), end - 1)
                else:
                    yield Located(start, end, part)

    def _spell_out(self, word: str) -> str:
        return " ".join(self._parts(word))

    def _parts(self, word: str) -> list[str]:
        if word in self.unsplit:
            return [word]
        word = self._unmarked.get(word, word)
        if "'" not in word or word in self.unsplit or kind_of(word) != "word":
            return [word]
        return split_contraction(word, self.language)

    @cached_property
    def _unmarked(self) -> dict[str, str]:
        return UNMARKED if self.language == "english" else {"cannot": UNMARKED["cannot"]}

    @cached_property
    def _ascii(self) -> Any:
        return self._pattern(is_ascii=True)

    def _pattern(self, is_ascii: bool) -> Any:
        return token_pattern(is_ascii, self.with_signs, self.language not in _HYPHEN_ELIDES)


def _unspaced_words(run: str, offset: int) -> Iterator[Located]:
    from icu4py.breakers import WordBreaker

    for first in range(0, len(run), _LONGEST_RUN):
        for word in WordBreaker(run[first : first + _LONGEST_RUN], "und"):
            yield Located(offset, offset + len(word), written_form(word, None))
            offset += len(word)
