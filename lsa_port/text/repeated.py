"""Passages that many otherwise different texts repeat, such as a mail footer or a notice.

They are found in a sample of the texts. Each common run of a few words is grown on both sides while
nearly all the texts that hold it agree, and is then judged by its length and its place.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import regex

from lsa_port.core.progress import Progress
from lsa_port.table.storage import take_cells
from lsa_port.text.markup import remove_tags
from lsa_port.text.numbering import ranges
from lsa_port.text.sentences import WORD, find_passages, kinds_of_characters
from lsa_port.text.words import UNSPACED

_TEXTS_IN_SAMPLE = 1000
_CHARACTERS_IN_SAMPLE = 1_500_000
_LENGTH_CLASSES = 11
# "Many" is both this many different texts and this share of them.
_FEWEST_TEXTS = 5
_LEAST_SHARE = 0.005
_NEARLY_ALL = 0.8
# A passage is long enough with so many words, or with fewer if it closes its texts. One that closes
# them and is no plain prose, but has a year, an address, brackets or a legal sign, may be any size.
_WORDS_ANYWHERE = 20
_WORDS_AT_END = 12
_NOTICE = re.compile(r"\b(?:19|20)\d\d\b|[©®]|^[(\[]|://|www\.|\w@\w")
# Texts with fewer words of their own are copies of one text, and no repeated passage.
_WORDS_OF_OWN = 4
_WORDS_IN_RUN = 5
_WORDS_IN_LAST_RUN = 3

_WORD = re.compile(r"[^\W_]+")
# In a script without spaces, a line may be wrapped between any two characters.
_PIECE = regex.compile(rf"[[\p{{L}}\p{{N}}]--{UNSPACED.pattern}]+|\S", regex.V1)
_YEAR = re.compile(r"\d{4}")
# About one word. Those of Thai have some five characters, and those of Chinese two.
_COUNTED_WORD = regex.compile(
    rf"\p{{Thai}}{{1,5}}|{UNSPACED.pattern}{{1,2}}|[\p{{L}}\p{{N}}][\S--{UNSPACED.pattern}]*",
    regex.V1,
)
_OPENING_SIGNS = regex.compile(r"(?r)(?:[©®] ?|[\p{Ps}\p{Pi}\"*])*+")
_CLOSING_SIGNS = regex.compile(r"[[\p{P}\p{M}]--[\p{Ps}\p{Pi}]]*+", regex.V1)
_SENTENCE_SO_FAR = regex.compile(r"(?r)(?<=[.!?][\"'\p{Pf}\p{Pe}]{0,2}\s|\n)[^\n]{0,200}?")
_STOP = re.compile(r"[.!?…:\n。！？()\[\]©®]")
_VISIBLE = re.compile(r"\S")
_LOWER_CASE = np.uint32(0x20)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def find_repeated_passages(texts: Sequence[str]) -> tuple[str, ...]:
    """The passages, each on one line. The order of texts does not matter."""
    sample = _sample(texts)
    fewest = max(_FEWEST_TEXTS, _LEAST_SHARE * len(sample))
    if len(sample) < fewest:
        return ()
    words = _SampleWords(sample)
    found = []
    for starts, size in words.common_runs(fewest):
        starts, size = words.grow(starts, size)
        passage = words.quote(starts, size)
        uses = starts[words.counts_as_passage(passage, starts, size)]
        if len(uses) >= fewest and words.count_different_texts(uses, size) >= fewest:
            found.append(passage)
            words.is_taken[_positions(uses, size)] = True
        else:
            words.turn_down(starts, size)
    return tuple(dict.fromkeys(found))


class PassageRemover:
    """Finds some ``passages`` in texts, however they are wrapped and whichever year they name."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._passages = sorted(passages, key=len, reverse=True)

    def blank(self, text: str) -> str:
        """``text`` with spaces in place of the passages, so that all else keeps its place."""
        for anchor, pattern in self._patterns:
            if anchor in text:
                parts, done = [], 0
                for start, end in pattern.spans(text):
                    start = max(start, done)
                    parts += [text[done:start], _VISIBLE.sub(" ", text[start:end])]
                    done = end
                text = "".join([*parts, text[done:]])
        return text

    @cached_property
    def _patterns(self) -> list[tuple[str, _PassagePattern]]:
        """A text may have only a part of a passage, so its long sentences are looked for too."""
        sentences = find_passages(self._passages).texts(self._passages)
        long = (each for each in sentences if _count_words(each) >= _WORDS_AT_END)
        wanted = filter(_WORD.search, dict.fromkeys([*self._passages, *long]))
        return [(pattern.anchor, pattern) for pattern in map(_PassagePattern, wanted)]


def count_holders(passages: Sequence[str], texts: Sequence[str], progress: Progress) -> np.ndarray:
    """For each passage, the number of texts that hold it or a long sentence of it."""
    counts = np.zeros(len(passages), np.int64)
    for at, passage in enumerate(passages):
        progress("Finding repeated passages", at / len(passages))
        remover = PassageRemover([passage])
        counts[at] = sum(remover.blank(text) != text for text in map(remove_tags, texts))
    return counts


class _PassagePattern:
    """``anchor`` is a word that a text must hold, which is much quicker to look for."""

    def __init__(self, passage: str) -> None:
        words = [word for word in _WORD.findall(passage) if not _YEAR.fullmatch(word)]
        # A word in lower case is the likeliest to be spelled alike everywhere.
        self.anchor = max(words, key=lambda word: len(word) + 3 * word.islower(), default="")
        if UNSPACED.match(self.anchor):
            self.anchor = self.anchor[0]
        # Without its signs, a short notice could be a part of any sentence.
        pieces, between = _PIECE.findall(passage.rstrip(".")), r"\s*+"
        if _count_words(passage) >= _WORDS_AT_END:
            pieces, between = list(filter(str.isalnum, pieces)), r"[\W_]*+"
        parts = (_YEAR.pattern if _YEAR.fullmatch(each) else re.escape(each) for each in pieces)
        self._pattern = re.compile(between.join(parts), re.IGNORECASE)
        # A notice that names a journal, say, is the same only from the middle of a sentence.
        self._starts_midway = passage[0].islower() and not passage.islower()

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        for match in self._pattern.finditer(text):
            start, end = _with_own_signs(text, *match.span())
            earlier = _SENTENCE_SO_FAR.match(text, 0, start) if self._starts_midway else None
            yield (earlier.start() if earlier else start), end


class _SampleWords:
    """The words of some texts end to end, as ``hashes``, with the ``text`` of each.

    Here a word is a run of letters and digits, or one letter of a script without spaces. Before
    each text and after the last stands a word that equals no other.
    """

    def __init__(self, texts: list[str]) -> None:
        self._joined = "\n0\n".join(["", *texts, ""])
        codes = np.frombuffer(self._joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        is_inside = kinds_of_characters().take(codes, mode="clip") & WORD > 0
        is_inside |= codes == ord("©")
        is_alone = is_inside & (codes >= ord("ก"))
        if is_alone.any():
            distinct = np.unique(codes[is_alone]).tolist()
            is_alone = np.isin(codes, [code for code in distinct if UNSPACED.match(chr(code))])
        goes_on = is_inside & ~is_alone
        goes_on = goes_on[:-1] & goes_on[1:]
        self._starts = np.flatnonzero(is_inside[1:] & ~goes_on) + 1
        self._ends = np.flatnonzero(is_inside[:-1] & ~goes_on) + 1

        # The sum over a word's letters tells words apart well enough for runs of them.
        scrambled = ((codes | _LOWER_CASE) * is_inside) ** np.uint32(5)
        self.hashes = np.add.reduceat(scrambled, self._starts).astype(np.uint64)
        is_digit = (codes >= ord("0")) & (codes <= ord("9"))
        is_year = (self._ends - self._starts == 4) & is_digit[self._starts]
        self.hashes[is_year & is_digit[self._ends - 1]] = 0
        offsets = np.cumsum([1, *(len(text) + 3 for text in texts)])
        self._edges = np.searchsorted(self._starts, offsets)
        self.hashes[self._edges] = (1 + np.arange(len(offsets), dtype=np.uint64)) << np.uint64(32)
        self.text = np.searchsorted(self._edges, np.arange(len(self.hashes)), "right") - 1

        self._run = self._number_runs(
            np.arange(len(self.hashes) - _WORDS_IN_RUN + 1), _WORDS_IN_RUN
        )
        self.is_taken = np.zeros(len(self.hashes), bool)
        """Whether each word is in a passage that was found."""
        self.is_judged = np.zeros(len(self.hashes), bool)
        """Whether the run that starts at each word is a part of one that was turned down."""

    def common_runs(self, fewest: float) -> Iterator[tuple[np.ndarray, int]]:
        """The starts and the size of each run of a few words that is free. Commonest first."""
        last = self._edges[1:][np.diff(self._edges) > _WORDS_IN_LAST_RUN] - _WORDS_IN_LAST_RUN
        for places, run, size in (
            (np.arange(len(self._run)), self._run, _WORDS_IN_RUN),
            (last, self._number_runs(last, _WORDS_IN_LAST_RUN), _WORDS_IN_LAST_RUN),
        ):
            uses = np.bincount(run).take(run)
            at = np.flatnonzero(uses >= fewest)
            at = at[np.lexsort((run[at], -uses[at]))]
            for starts in np.split(places[at], np.flatnonzero(np.diff(run[at])) + 1):
                is_free = ~(self.is_taken[starts] | self.is_taken[starts + size - 1])
                free = starts[is_free]
                if not self.is_judged[free].all() and len(set(self.text[free].tolist())) >= fewest:
                    yield free, size

    def grow(self, starts: np.ndarray, size: int) -> tuple[np.ndarray, int]:
        """The starts and the size of the longest run that nearly all of these are a part of."""
        enough = _NEARLY_ALL * len(starts)
        for is_leftward in (True, False):
            while True:
                at = starts - 1 if is_leftward else starts + size
                words = self.hashes[at]
                # A word that most of them have is their median.
                agrees = (words == np.sort(words)[len(words) // 2]) & ~self.is_taken[at]
                if np.count_nonzero(agrees) < enough:
                    break
                starts, size = (at if is_leftward else starts)[agrees], size + 1
        return starts, size

    def turn_down(self, starts: np.ndarray, size: int) -> None:
        """No part of this run is tried again. A long one must not return with a word more."""
        margin = _WORDS_IN_RUN - 1 if size >= _WORDS_ANYWHERE else 0
        at = _positions(starts - margin, max(size + 2 * margin - _WORDS_IN_RUN + 1, 0))
        self.is_judged[at.clip(0)] = True

    def quote(self, starts: np.ndarray, size: int) -> str:
        """The run as it is written, without a part of a link or a compound at either end."""
        text = self._joined
        start, end = _with_own_signs(
            text, self._starts[starts[0]], self._ends[starts[0] + size - 1]
        )
        chunks = text[start:end].split()
        if text[end].isascii() and text[end].isalnum():
            chunks = chunks[:-1]
        return " ".join(chunks[1:] if text[start - 1] in "/@-'’" else chunks)

    def counts_as_passage(self, passage: str, starts: np.ndarray, size: int) -> np.ndarray:
        """A mask of the uses of a run where it is long enough for its place."""
        words, is_notice = _count_words(passage), bool(_NOTICE.search(passage))
        if words >= _WORDS_ANYWHERE or (words < _WORDS_AT_END and not is_notice):
            return np.full(len(starts), words >= _WORDS_ANYWHERE)
        # Another passage may stand between it and the end.
        is_last = self.is_taken[starts + size] | np.isin(starts + size, self._edges)
        is_last &= self._follows_stop(starts)
        # A common sentence closes some texts by chance.
        return is_last & (is_notice or is_last.mean() >= _NEARLY_ALL)

    def count_different_texts(self, starts: np.ndarray, size: int) -> int:
        """How many texts with a run differ by words of their own. It is 0 if few have any."""
        texts = np.unique(self.text[starts])
        at = ranges(self._edges[texts], np.diff(self._edges)[texts])
        at = at[at < len(self._run)]
        run = self._run[at]
        shared = at[np.bincount(run)[run] > len(texts) / 2]
        own = np.setdiff1d(at, np.append(_positions(shared, _WORDS_IN_RUN), self._edges))
        own = np.setdiff1d(own, _positions(starts, size))
        has_own = np.bincount(self.text[own]) >= _WORDS_OF_OWN
        if 4 * np.count_nonzero(has_own) < len(texts):
            return 0
        return len(np.unique(np.bincount(self.text[own], self.hashes[own])[has_own]))

    def _number_runs(self, starts: np.ndarray, size: int) -> np.ndarray:
        hashes = self.hashes.take(starts)
        for offset in range(1, size):
            hashes = hashes * _HASH_FACTOR + self.hashes.take(starts + offset)
        return pd.factorize(hashes)[0]

    def _follows_stop(self, words: np.ndarray) -> np.ndarray:
        gaps = zip(self._ends[words - 1].tolist(), (self._starts[words] + 1).tolist(), strict=True)
        return np.array([bool(_STOP.search(self._joined, *gap)) for gap in gaps])


def _sample(texts: Sequence[str]) -> list[str]:
    """Different texts, chosen by their checksums; and of a long one its two ends."""
    if len(texts) > _TEXTS_IN_SAMPLE * _LENGTH_CLASSES**2:
        # A checksum of each of so many would take a tenth as long as counting them.
        classes = np.fromiter(map(len, texts), np.int64, len(texts)) % _LENGTH_CLASSES
        texts = take_cells(texts, np.flatnonzero(classes == np.bincount(classes).argmax()))
    if len(texts) > _TEXTS_IN_SAMPLE:
        checksums = (zlib.crc32(text[:200].encode(errors="replace"), len(text)) for text in texts)
        keys = np.fromiter(checksums, np.int64, len(texts))
        chosen = np.flatnonzero(keys <= np.unique(keys)[:_TEXTS_IN_SAMPLE][-1])
        texts = [texts[at] for at in chosen.tolist()]
    distinct = sorted(set(texts))[:_TEXTS_IN_SAMPLE]
    third = _CHARACTERS_IN_SAMPLE // max(len(distinct), 1) // 3
    return [
        text if len(text) <= 3 * third else f"{text[:third]}\n\n{text[-2 * third :]}"
        for text in map(remove_tags, distinct)
    ]


def _positions(starts: np.ndarray, size: int) -> np.ndarray:
    return np.add.outer(starts, np.arange(size))


def _count_words(passage: str) -> int:
    return len(_COUNTED_WORD.findall(passage))


def _with_own_signs(text: str, start: int, end: int) -> tuple[int, int]:
    """A stretch of words with the brackets and the full stop that belong to it."""
    opening, closing = _OPENING_SIGNS.match(text, 0, start), _CLOSING_SIGNS.match(text, end)
    assert opening is not None
    assert closing is not None
    return opening.start(), closing.end()
