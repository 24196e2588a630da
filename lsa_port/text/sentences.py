"""Where the sentences of texts start and end. A passage is a sentence, or a part of a long one.

Many texts are joined and split at once: one pattern finds the marks that end a sentence, and arrays
decide which line breaks do. No setting of a study matters here.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import regex

from lsa_port.core.progress import Progress, silent
from lsa_port.text.markup import blank_tags
from lsa_port.text.words import UNSPACED, unspaced_words

LONGEST_PASSAGE = 600
"""In characters, of which one in a script without spaces counts as three."""

_CHARACTERS_AT_ONCE = 2**19
_TEXTS_AT_ONCE = 2**13
# A line of another length was not wrapped, but ended by its writer.
_SHORTEST_WRAPPED_LINE = 45
_LONGEST_WRAPPED_LINE = 130

# Abbreviations, by where their full stop can also end a sentence.
_NEVER_LAST = (
    "mr|mrs|ms|dr|prof|st|mt|sig|sigg|dott|avv|ing|sr|sra|mme|mlle|rev|hon|messrs|"
    "vs|cf|bzw|vgl|ggf|evtl|inkl|incl|ca|approx"
)
_LAST_BEFORE_A_CAPITAL = (
    r"etc|ecc|usw|al|inc|ltd|co|corp|jr|a\.m|p\.m|hr|hrs|min|mins|esp|dept|govt"
)
_NOT_LAST_BEFORE_A_NUMBER = (
    "no|nr|n|fig|p|pp|pag|vol|ch|art|eq|tel|ext|flt|"
    "jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec"
)
# No name follows an initial in this way: "in the U.S. It was".
_FIRST_WORDS = "It|We|They|This|There|But|However"
_MONTHS = "Jan|Feb|Mär|Apr|Mai|Jun|Jul|Aug|Sep|Okt|Nov|Dez"
_MARKS = ".!?…।؟։።"
_CLOSERS = r"[\p{Pe}\p{Pf}\p{Pi}\"']"
# Emoji, and the tags and links that close a tweet, belong to the sentence before them.
_TRAILERS = (
    r"(?: *+\p{Extended_Pictographic}[\p{Emoji_Modifier}\ufe0f\u200d]*+)*"
    r"(?:(?: ++(?:https?://|[#@])\S++){1,20}+(?= *+\n))?"
)
_FULL_STOP = (
    r"(?<=\.)(?=\s)"
    rf"(?<!(?<![\w.])(?i:{_NEVER_LAST})\.)"
    # Initials, and the number of an item.
    rf"(?:(?=\s++(?:{_FIRST_WORDS})\s)|(?<!(?<![\w.])(?!I\.(?!\w)|(?i:[ap]\.m))"
    r"(?:\p{Lu}|(?:\p{L}{1,2}\.){1,4}\p{L})\.))"
    r"(?<!(?:\n|[.:] )[ \t]{0,9}\d\d?\.)"
    rf"(?:(?=\s*+\p{{Lu}})|(?<!(?<![\w.])(?i:{_LAST_BEFORE_A_CAPITAL})\.))"
    rf"(?!(?=\s*+\d)(?<=(?<![\w.])(?i:{_NOT_LAST_BEFORE_A_NUMBER})\.))"
    rf"(?!(?<=\b(?i:am|vom|zum|den|bis) \d\d?\.)|(?<=\s\d\d?\.) (?:{_MONTHS})\w* \d)"
)
_SENTENCE_END = regex.compile(
    rf"[{_MARKS}。！？\u2029](?:"
    rf"(?<=[。！？\u2029])[。！？]*+[\p{{Pe}}\p{{Pf}}]*+|(?<![{_MARKS}].)(?:{_FULL_STOP}"
    rf"|[{_MARKS}]*+(?<![.…])(?=\s|\p{{Extended_Pictographic}}|\p{{Han}})(?<!/\S{{0,99}})"
    r"|(?<=\p{Han}\.)(?=\p{Han})"
    # A quotation or a pause may run on: "Really?" she asked.
    rf"|(?:[{_MARKS}]++{_CLOSERS}*+|{_CLOSERS}++|(?<=…))(?=\s)(?!\s*+\p{{Ll}})"
    # People often leave out the space: "Nice room.Awful food." An address is not meant so.
    r"|(?=[.!?]*+\p{Lu})(?<=\s[\p{L}'’]{0,30}\p{Ll}{2}.)(?<!(?i:www).)[.!?]*+"
    r"(?=(?!(?:Com|Org|Edu|Gov)\b)(?:I|\p{Lu}['’]?\p{Ll}++)(?:['’]\p{Ll}++)?[,.!?]?\s)"
    rf")){_TRAILERS}"
)
# An item of a list, or a field of a form or of a mail's header.
_ITEM = regex.compile(r"\n(?=[ \t]*+(?:[-–*•]|\d\d?[.)]|\p{Lu}[\p{L}-]{1,25}+:)[ \t])")
_PAUSES = tuple(
    map(regex.compile, (r"[;:.]\s|[；：]", r"\s[-–—]+\s|\n", r",\s|[，、]", r"\s")),
)
SPACE, WORD, CAPITAL = 1, 2, 4


class Passages(NamedTuple):
    """The passages of some texts, in order. ``texts[document][start:end]`` is one of them.

    Every text has at least one, which is empty if the text is blank.
    """

    document: np.ndarray
    start: np.ndarray
    end: np.ndarray

    @property
    def bounds(self) -> np.ndarray:
        """The position of each document's first passage, and last the number of passages."""
        return np.flatnonzero(np.diff(self.document, prepend=-1, append=-1))

    def texts(self, texts: Sequence[str]) -> Iterator[str]:
        """Each passage of the ``texts`` in which they were found, as it was written."""
        spans = zip(*(column.tolist() for column in self), strict=True)
        for document, own in groupby(spans, itemgetter(0)):
            text = texts[document]
            yield from (text[start:end] for _, start, end in own)


def find_passages(
    texts: Sequence[str], progress: Progress = silent, cut_long: bool = True
) -> Passages:
    """Split texts into sentences, and with ``cut_long`` those into readable passages.

    A sentence ends at a full stop, question or exclamation mark, but not at an initial or a common
    abbreviation. It also ends with a line, unless that seems only to have been wrapped.
    """
    parts: list[tuple[np.ndarray, ...]] = [(np.empty(0, np.int32),) * 3]
    done = 0
    for batch in _batches(texts):
        progress("Finding sentences", done / len(texts))
        document, start, end = _split_batch(batch, cut_long)
        parts.append(tuple(each.astype(np.int32) for each in (document + done, start, end)))
        done += len(batch)
    return Passages(*map(np.concatenate, zip(*parts, strict=True)))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(blank_tags(text) if "<" in text else text)
        size += len(text)
        if size >= _CHARACTERS_AT_ONCE or len(batch) >= _TEXTS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _split_batch(texts: list[str], cut_long: bool) -> Passages:
    # No change here moves a character. Each text stands between blank lines.
    lines = (text.replace("\r\n", " \n").replace("\r", "\n") for text in texts)
    joined = "\n\n".join(["", *lines, ""])
    offsets = np.cumsum([2, *(len(text) + 2 for text in texts)])
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = kinds_of_characters().take(codes, mode="clip")
    # The last character stands for what follows all the others.
    visible = np.append(np.flatnonzero(kinds != SPACE), len(codes) - 1)

    stops = _ends_of(_SENTENCE_END, joined)
    breaks = _union(_line_breaks(codes, kinds, visible, stops), _ends_of(_ITEM, joined))
    cuts = _union(stops, breaks)[:-1]
    # Signs without a word are no sentence. They stay with one that ends in their line.
    has_word = np.bitwise_or.reduceat(kinds, cuts) & WORD > 0
    is_cut = has_word | (breaks[np.searchsorted(breaks, cuts)] == cuts)
    cuts = cuts[is_cut]
    ends = np.append(cuts[1:], len(codes) - 1)
    has_word = has_word[is_cut]
    start, end = cuts[has_word], ends[has_word]

    # A text without a word is one passage.
    document = np.searchsorted(offsets, start, "right") - 1
    wordless = np.flatnonzero(np.bincount(document, minlength=len(texts)) == 0)
    start = np.sort(np.append(start, offsets[wordless]))
    end = np.sort(np.append(end, offsets[wordless + 1] - 1))
    if cut_long:
        start, end = _cut_long(joined, codes, start, end)

    document = np.searchsorted(offsets, start, "right") - 1
    first, last = np.searchsorted(visible, start), np.searchsorted(visible, end) - 1
    start, end = visible[first] - offsets[document], visible[last] + 1 - offsets[document]
    is_blank = last < first
    start[is_blank] = end[is_blank] = 0
    return Passages(document, start, end)


def _ends_of(pattern: regex.Pattern[str], text: str) -> np.ndarray:
    return np.array([match.end() for match in pattern.finditer(text)], np.intp)


def _union(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """As `numpy.union1d` for positions, but ten times as fast on two that are in order."""
    both = np.sort(np.concatenate([a, b]), kind="stable")
    return both[np.diff(both, prepend=-1) > 0]


def _line_breaks(
    codes: np.ndarray, kinds: np.ndarray, visible: np.ndarray, stops: np.ndarray
) -> np.ndarray:
    """The starts of the lines that do not go on with the sentence of the line before."""
    edges = np.flatnonzero(codes == ord("\n")) + 1
    starts, lengths = edges[:-1], np.diff(edges)
    is_blank = np.bitwise_or.reduceat(kinds, starts) & WORD == 0
    first = visible[np.searchsorted(visible, starts)]

    paragraph = np.cumsum(is_blank)
    has_stop = np.zeros(paragraph[-1] + 1, bool)
    has_stop[paragraph[np.searchsorted(starts, stops) - 1]] = True
    is_quoted = codes[first] == ord(">")
    is_unwrapped = (lengths < _SHORTEST_WRAPPED_LINE) | (lengths > _LONGEST_WRAPPED_LINE)

    is_break = is_blank | ~has_stop[paragraph]
    is_break[1:] |= is_blank[:-1] | (is_quoted[1:] != is_quoted[:-1])
    is_break[1:] |= is_unwrapped[:-1] & (kinds[first[1:]] & CAPITAL > 0)
    return np.append(starts[is_break], len(codes))


def _cut_long(
    text: str, codes: np.ndarray, start: np.ndarray, end: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    cuts: list[int] = []
    long = np.flatnonzero(3 * (end - start) > LONGEST_PASSAGE)
    if codes.max() < ord("ก"):
        long = long[(end - start)[long] > LONGEST_PASSAGE]
    for first, last in zip(start[long].tolist(), end[long].tolist(), strict=True):
        is_unspaced = UNSPACED.search(text, first, first + 9)
        cuts += _cuts_in(text, first, last, LONGEST_PASSAGE // (3 if is_unspaced else 1))
    inner = np.array(cuts, np.intp)
    return np.sort(np.append(start, inner)), np.sort(np.append(end, inner))


def _cuts_in(text: str, start: int, end: int, longest: int) -> Iterator[int]:
    """Cuts at the strongest pauses, which leave parts of about half the ``longest``."""
    stretch = text[start:end]
    start, end = end - len(stretch.lstrip()), start + len(stretch.rstrip())
    shortest = longest // 4
    while end - start > longest:
        low, high = start + shortest, start + longest - shortest
        middle = (low + high) // 2
        for pattern in _PAUSES:
            places = [match.end() for match in pattern.finditer(text, low, high)]
            if places:
                break
        if not places and UNSPACED.match(text, middle):
            words = unspaced_words(text[low:high], low)
            places = [each.start for each in words if UNSPACED.match(text, each.start)]
        if not places:
            start = high - shortest
            continue
        start = min(places, key=lambda place: abs(place - middle))
        # Indents and tags can fill a whole stretch.
        start = end - len(text[start:end].lstrip()) if text[start].isspace() else start
        yield start


@cache
def kinds_of_characters() -> np.ndarray:
    """By code point. The last entry, which is a sign's, serves for all that are higher."""
    characters = np.arange(2**16, dtype=np.uint32).view("U1")
    kinds = WORD * np.char.isalnum(characters) | CAPITAL * np.char.isupper(characters)
    kinds[np.char.isspace(characters)] = SPACE
    return kinds.astype(np.uint8)
