"""What a word is to a study: splits a chunk of text, which has no white space, into tokens.

A token is a word, a number, a link, an e-mail address, a handle, a hashtag, an emoji or a sign. A
word with an apostrophe is split further, into the whole words that it stands for.

No pattern looks past white space, so a text can be read as its distinct chunks. Each that can run
far and then fail starts only where a run starts, which keeps the time linear.
"""

import re
import string
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
import regex

from lsa_port.text.numbering import BREAK, ranges
from lsa_port.text.spelling import APOSTROPHES, INVISIBLE, MARK, written_form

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

# In these a letter before a hyphen is a word of its own, unlike the "e" of "e-mail".
_HYPHEN_ELIDES = ("romanian", "irish")
# ICU holds the interpreter while it splits a run, and no sentence is as long as this.
_LONGEST_RUN = 10_000

# What the parts of a contraction stand for.
_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
# "'s" and "'d" each stand for several words, none of which says much.
_ENDINGS = {"ll": ["will"], "re": ["are"], "ve": ["have"], "m": ["am"], "s": [], "d": []}
_CATALAN_ENDINGS = {"m": "em", "t": "et", "s": "es", "l": "el", "n": "en", "ns": "ens", "ls": "els"}

# The article and the plural after an abbreviation or a loan word, as in "cd'en".
_NORDIC = ("danish", "norwegian", "swedish")
_NORDIC_ENDINGS = ("en", "et", "er", "ene", "ens", "ets", "erne", "n", "ar", "arna")

_NEGATED = "do does did is are was were has have had could would should must need ca wo ai"
_WITH_PRONOUNS = "i'm i've you're you've they're they've that's what's there's"
# English contractions as they are typed in haste, where that spells no common word.
_UNMARKED = {
    **{f"{verb}nt": f"{verb}n't" for verb in _NEGATED.split()},
    **{each.replace("'", ""): each for each in _WITH_PRONOUNS.split()},
    "cannot": "can't",
}

# These lose their last letter before a vowel, as in "l'hôtel".
_FRENCH_WORDS = "le de je me te se ce ne que jusque lorsque puisque quoique"
_ITALIAN_WORDS = (
    "lo di ci mi ti si vi ne una dello allo dallo nello sullo collo questo quello come dove cosa "
    "anche neanche nessuna tutto senza quando quanto qualche mezza bello buona sotto"
)
_FRENCH = {f"{word[:-1]}'": word for word in _FRENCH_WORDS.split()}
_ITALIAN = {f"{word[:-1]}'": word for word in _ITALIAN_WORDS.split()}
_ELISIONS = {
    "french": _FRENCH,
    "italian": _ITALIAN,
    "catalan": {"l'": "el", "d'": "de", "m'": "em", "t'": "et", "s'": "es", "n'": "en"},
    "irish": {"d'": "do", "m'": "mo", "b'": "ba"},
    None: _ITALIAN | _FRENCH,
}
_ELIDES = re.compile("[aeiouyhàâäáéèêëíìîïóòôöúùûüœæ0-9]|fh")

# Tables by byte, for `split_plain_chunks`.
_BYTES = np.arange(256)
_IS_ALNUM = np.isin(_BYTES, list((string.ascii_letters + string.digits).encode()))
_IS_DIGIT = np.isin(_BYTES, list(string.digits.encode()))
_IS_SPACE = ord(" ") >= _BYTES
_LOWER_OR_BREAK = bytes(ord(chr(code).lower() if _IS_ALNUM[code] else BREAK) for code in range(256))


class Located(NamedTuple):
    """A word, and where it stands in a text."""

    start: int
    end: int
    word: str


@dataclass(frozen=True)
class Splitter:
    """Splits chunks into words, and into signs too if ``with_signs``.

    ``unsplit`` are the contractions that a user has listed, which must stay whole to match.
    """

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
        # Most chunks are one plain word.
        at = np.flatnonzero(is_word)
        yield at, list(compress(chunks, is_word.tolist())), np.ones(len(at), np.int64)

        # The other ASCII chunks are matched in one call, with a line for each.
        chosen = is_ascii & ~is_word
        lines = "\n".join([*compress(chunks, chosen.tolist()), ""]).lower().replace("`", "'")
        tokens = self._ascii.findall(lines)
        # Spaces part the words of a chunk, and no token holds one.
        text = " ".join([self._spell_out(t) if "'" in t or t in unmarked else t for t in tokens])
        codes = np.frombuffer(f" {text}".encode(), np.uint8)
        line_ends = np.flatnonzero(codes[codes <= ord(" ")] == ord("\n"))
        yield np.flatnonzero(chosen), text.split(), np.diff(line_ends, prepend=-1) - 2

        # The rest are split one by one.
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
            if self.with_signs:
                yield Located(0, len(chunk), PARAGRAPH_END)
            return
        is_ascii = chunk.isascii()
        # An ASCII chunk is evened out first, here as in `split_all`.
        pattern = self._ascii if is_ascii else self._pattern(is_ascii=False)
        for match in pattern.finditer(chunk.lower().replace("`", "'") if is_ascii else chunk):
            start, end = match.span()
            token = chunk[start:end]
            if not is_ascii and UNSPACED.match(token):
                yield from unspaced_words(token, start)
                continue
            for part in self._parts(written_form(token, self.language)):
                if part.endswith("'"):
                    yield Located(start, start + len(part), part)
                    start = min(start + len(part), end - 1)
                else:
                    yield Located(start, end, part)

    @property
    def contractions_kept(self) -> frozenset[str]:
        """Those of ``unsplit`` that would otherwise be split."""
        return frozenset(word for word in self.unsplit if "'" in word or word in self._unmarked)

    def _spell_out(self, word: str) -> str:
        return " ".join(self._parts(word))

    def _parts(self, word: str) -> list[str]:
        if word in self.unsplit:
            return [word]
        word = self._unmarked.get(word, word)
        if "'" not in word or word in self.unsplit or kind_of(word) != "word":
            return [word]
        return _split_contraction(word, self.language)

    @cached_property
    def _unmarked(self) -> dict[str, str]:
        return _UNMARKED if self.language == "english" else {"cannot": _UNMARKED["cannot"]}

    @cached_property
    def _ascii(self) -> Any:
        return self._pattern(is_ascii=True)

    def _pattern(self, is_ascii: bool) -> Any:
        return _token_pattern(is_ascii, self.with_signs, self.language not in _HYPHEN_ELIDES)


class PhraseFinder:
    """Finds listed runs of words.

    Of phrases that overlap it takes the first, and of those that start together the longest.
    """

    def __init__(self, phrases: Iterable[tuple[str, ...]]) -> None:
        self.phrases = {phrase for phrase in phrases if len(phrase) > 1}
        self._longest_first: dict[str, list[int]] = {}
        for first, size in sorted({(each[0], len(each)) for each in self.phrases}, reverse=True):
            self._longest_first.setdefault(first, []).append(size)
        self.longest = max(map(len, self.phrases), default=1)

    def size_at(self, words: Sequence[str], start: int = 0) -> int:
        """The number of words in the phrase that starts here, or 1 if none does."""
        for size in self._longest_first.get(words[start], ()):
            if start + size <= len(words) and tuple(words[start : start + size]) in self.phrases:
                return size
        return 1

    def runs(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The start and end of each phrase, and of each word that is in none."""
        start = 0
        while start < len(words):
            end = start + self.size_at(words, start)
            yield start, end
            start = end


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


def expand_elision(word: str, language: str | None) -> str:
    """The word that an elided one such as "l'" stands for. Any other stays as it is."""
    return _ELISIONS.get(language, {}).get(word, word)


def is_negated(word: str) -> bool:
    """Whether ``word`` is a contraction with "not", such as "isn't" or "isnt"."""
    return _UNMARKED.get(word, word).endswith("n't")


def host_word(word: str, language: str | None) -> str:
    """``word`` without what leans on it: "l'hôtel" gives "hôtel", and "waiter's" "waiter"."""
    return next(part for part in _split_contraction(word, language) if not part.endswith("'"))


def split_plain_chunks(data: bytes, with_signs: bool, language: str | None) -> bytearray:
    """``data``, which starts and ends with a line break, with line breaks between its pieces.

    A chunk in which `_token_pattern` would find only runs of ASCII letters and digits is split and
    lower-cased here, many times as fast. Any other is one piece.
    """
    always, pairs = _special_pairs(with_signs, language)
    codes = np.frombuffer(data, np.uint8)
    # Find the bytes that may make a chunk special: first by each alone, then with the next one.
    at = np.flatnonzero(np.frombuffer(data.translate(pairs.any(axis=1).tobytes()), bool))
    at = at[pairs.ravel().take(np.ndarray(len(data) - 1, ">u2", data, strides=1)[at])]
    here = codes.take(at)
    # A hyphen joins only a single letter to a word, as in "e-mail".
    parts_words = (here == ord("-")) & _IS_ALNUM.take(codes.take(at - 2))
    at = at[always.take(here) | (_IS_ALNUM.take(codes.take(at - 1)) & ~parts_words)]

    # Split everything, and then put back the chunks around those bytes as they were.
    spaces = np.flatnonzero(codes <= ord(" "))
    following = np.searchsorted(spaces, at)
    following = following[np.diff(following, prepend=-1) > 0]
    starts = spaces[following - 1] + 1
    places = ranges(starts, spaces[following] - starts)
    pieces = bytearray(data).translate(_LOWER_OR_BREAK)
    np.frombuffer(pieces, np.uint8)[places] = codes.take(places)
    return pieces


@cache
def _special_pairs(with_signs: bool, language: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The bytes that always make a chunk special; and by a byte and the next, those that may."""
    always = (_BYTES > 127) | _table("@#I" if language == "turkish" else "@#")
    if with_signs:
        always |= ~(_IS_ALNUM | _IS_SPACE)
    pairs = always[:, None] | np.outer(_table(".'`&-"), _IS_ALNUM)
    pairs |= np.outer(_table(",:"), _IS_DIGIT)
    pairs[ord(":"), ord("/")] = pairs[ord("+"), ord("+")] = True
    return always, pairs


def _table(characters: str) -> np.ndarray:
    return np.isin(_BYTES, list(characters.encode()))


@cache
def _token_pattern(is_ascii: bool, with_signs: bool, joins_initial: bool) -> Any:
    """Matches each token. For ASCII it is the standard library's, which is twice as fast."""
    if is_ascii:
        letter = "[A-Za-z]"
        sign = r"[!-/:-@\[-`{-\x7f]"
        alnum = inner = "A-Za-z0-9"
        in_link = r"[!#-;=?-~]"
    else:
        letter = rf"[\p{{L}}--{_UNSPACED}--ʼ]"
        sign = r"[\p{P}\p{S}\x7f]"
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
        # A link, and an e-mail address.
        rf"(?:[A-Za-z]{{2,10}}://|(?i:www)\.(?=[{alnum}])){rest}",
        rf"(?<!{in_name})(?<!{in_name}\.)(?:mailto:)?(?=[{alnum}_])"
        rf"{in_name}++(?:\.{in_name}++)*+@{label}(?:\.{label})++",
        # A bare address has a well-known ending, or a path.
        rf"(?<![{inner}])(?<![{inner}][-.])(?<!--){label}"
        rf"(?:(?:\.{label}){{0,9}}\.(?:(?i:com|org|edu|gov){ends}|[A-Za-z]{{2,3}}(?=/[{alnum}~]))"
        rf"|(?:\.{label}){{1,9}}\.(?i:net|mil|{_COUNTRIES}){ends})(?:(?::\d++)?/{rest})?",
        # A handle, and a hashtag.
        rf"(?<![{inner}])@(?!\d[{inner}]{{0,4}}{ends})_*+[{alnum}][{inner}_]*+",
        rf"(?<![{inner}&])#(?=[\d_]*+{letter})[{inner}_]++",
        # Names such as "C++", "C#" and "B&B".
        rf"[A-Za-z]\+\+(?!\+)|[A-Ga-g]#{ends}|[A-Za-z]{{1,2}}&[A-Za-z]{{1,2}}{ends}(?!;)",
    ]
    if joins_initial:
        # A word such as "e-mail".
        kinds.append(rf"(?<!-)[A-Za-z]-(?=[A-Za-z]{{3}}){part}(?:{joiners[0]}{part})*+")
    # Any other word or number.
    kinds.append(f"{part}(?:(?:{'|'.join(joiners)}){part})*+")
    if not is_ascii:
        kinds += [f"(?:(?<![{inner}{_UNSPACED}])#)?{_UNSPACED}[{_UNSPACED}{MARK}]*+", _EMOJI]
    if with_signs:
        # A hyphen or an underscore between two words parts them no more than a space does.
        kinds.append(rf"(?!(?<=[{inner}])[-_‐‑][{alnum}]){sign}")
    pattern = "|".join(kinds)
    if is_ascii:
        # A line break parts chunks that are matched together. The look ahead skips signs quickly.
        pattern = rf"\n|{pattern}" if with_signs else rf"(?=[\n{alnum}@#_])(?:\n|{pattern})"
        return re.compile(pattern)
    return regex.compile(pattern, regex.V1)


def _split_contraction(word: str, language: str | None) -> list[str]:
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


def unspaced_words(run: str, offset: int) -> Iterator[Located]:
    """The words that ICU's dictionaries find in Chinese, Japanese, Thai and the like."""
    from icu4py.breakers import WordBreaker

    for first in range(0, len(run), _LONGEST_RUN):
        for word in WordBreaker(run[first : first + _LONGEST_RUN], "und"):
            yield Located(offset, offset + len(word), written_form(word, None))
            offset += len(word)
