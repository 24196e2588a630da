"""Gives each distinct key or string the next free number, whole arrays at a time.

A dictionary would take twice the memory, as each number in it is an object.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np
import pandas as pd

_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_SLOTS_PER_KEY = 2
_EMPTY = -1


class Numbering:
    """Numbers strings. It holds their hashes, which are valid only in this process."""

    def __init__(self) -> None:
        self._table = KeyTable()
        self._strings: list[str] = []
        self._clashes: dict[str, int] = {}

    def numbers(self, strings: list[str]) -> np.ndarray:
        hashes = np.fromiter(map(hash, strings), np.int64, len(strings)).view(np.uint64)
        serials = np.zeros(len(strings), np.uint64)
        numbers = self._numbers(strings, hashes, serials)
        if (found := list(map(self._strings.__getitem__, numbers.tolist()))) == strings:
            return numbers
        # A string whose hash another had first gets a serial number beside it.
        for at, string in enumerate(strings):
            if string != found[at]:
                serials[at] = self._clashes.setdefault(string, len(self._clashes) + 1)
        return self._numbers(strings, hashes, serials)

    def add_new(self, strings: list[str]) -> None:
        """Append strings that are known to be distinct, where `numbers` is never called."""
        self._strings += strings

    def strings(self) -> list[str]:
        """All the strings so far, by number."""
        return self._strings

    def _numbers(self, strings: list[str], hashes: np.ndarray, serials: np.ndarray) -> np.ndarray:
        numbers, new = self._table.numbers(hashes, serials)
        self._strings += map(strings.__getitem__, new.tolist())
        return numbers


class KeyTable:
    """A hash table of keys that are two 64-bit integers, a head and a tail."""

    def __init__(self) -> None:
        self._count = 0
        self._heads = self._tails = np.empty(0, np.uint64)
        self._make_room(2**8)

    def numbers(self, heads: np.ndarray, tails: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The number of each key; and, by number, a position of each that is new."""
        numbers = self._found(heads, tails)
        unknown = np.flatnonzero(numbers == _EMPTY)
        if not len(unknown):
            return numbers, unknown
        which, distinct = pd.factorize(heads[unknown])
        if (their_tails := tails[unknown]).any():
            pairs = which.astype(np.int64) << 32 | pd.factorize(their_tails)[0]
            which, distinct = pd.factorize(pairs)
        new = np.empty(len(distinct), np.intp)
        new[which] = unknown
        numbers[unknown] = self._count + which
        self._add(heads[new], tails[new])
        return numbers, new

    def _found(self, heads: np.ndarray, tails: np.ndarray) -> np.ndarray:
        def is_other(numbers: np.ndarray, at: np.ndarray | slice) -> np.ndarray:
            differs = self._heads.take(numbers) != heads[at]
            differs |= self._tails.take(numbers) != tails[at]
            return differs & (numbers != _EMPTY)

        slots = self._first_slots(heads, tails)
        numbers = self._slots.take(slots).astype(np.int64)
        at, step = np.flatnonzero(is_other(numbers, slice(None))), 0
        while len(at):
            step += 1
            slots[at] = following = (slots[at] + step) & len(self._slots) - 1
            numbers[at] = there = self._slots.take(following)
            at = at[is_other(there, at)]
        return numbers

    def _add(self, heads: np.ndarray, tails: np.ndarray) -> None:
        first, end = self._count, self._count + len(heads)
        if end > len(self._heads):
            self._make_room(1 << end.bit_length())
        self._heads[first:end], self._tails[first:end], self._count = heads, tails, end
        self._place(first, end)

    def _make_room(self, size: int) -> None:
        # Zeros take no memory until they are written.
        heads, tails, used = np.zeros(size, np.uint64), np.zeros(size, np.uint64), self._count
        heads[:used] = self._heads[:used]
        tails[:used] = self._tails[:used]
        self._heads, self._tails = heads, tails
        self._slots = np.full(size * _SLOTS_PER_KEY, _EMPTY, np.int32)
        self._place(0, self._count)

    def _place(self, first: int, end: int) -> None:
        # Of those that want one slot the last gets it. Early keys are common, so they come last.
        numbers, step = np.arange(first, end)[::-1], 0
        slots = self._first_slots(self._heads[numbers], self._tails[numbers])
        while len(numbers):
            is_free = self._slots[slots] == _EMPTY
            self._slots[slots[is_free]] = numbers[is_free]
            is_left, step = self._slots[slots] != numbers, step + 1
            numbers, slots = numbers[is_left], (slots[is_left] + step) & len(self._slots) - 1

    def _first_slots(self, heads: np.ndarray, tails: np.ndarray) -> np.ndarray:
        mixed = tails * _MIXERS[0]
        mixed += heads
        mixed *= _MIXERS[1]
        mixed >>= np.uint64(65 - len(self._slots).bit_length())
        return mixed.view(np.int64)


# GATHERED from text.packing: Finds the distinct words among very many, without making a string of
# each occurrence.


Buffer = bytes | bytearray

BREAK = "\n"
"""What parts the words of a packed text. No word holds one."""

_LONGEST_KEY = 16
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


class Words(NamedTuple):
    """The words of some texts, end to end, as stretches of ``data``."""

    data: Buffer
    edges: np.ndarray
    """For each word, the positions of the byte before it and of its last byte."""
    heads: np.ndarray
    tails: np.ndarray
    """The first eight bytes of each word and the next eight, as integers."""
    long: np.ndarray
    """The positions of the words that have more."""
    per_text: np.ndarray

    def spellings(self, positions: np.ndarray) -> list[str]:
        before, last = self.edges[positions].T
        lines = np.frombuffer(self.data, np.uint8).take(ranges(before + 1, last - before + 1))
        return lines.tobytes().decode(errors="surrogatepass").split(BREAK)[:-1]


def packed(words: list[str]) -> bytes:
    return BREAK.join(words).encode(errors="surrogatepass")


def unpacked(texts: list[bytes], split: Callable[[bytes], Buffer] = bytes) -> Words:
    """The words of texts that are UTF-8, with one or more of `BREAK` between their words.

    ``split`` may put in those breaks, in all the texts at once and without changing their lengths.
    """
    data = split(BREAK.encode().join([b"", *texts, BREAK.encode() * 8]))
    # With the break as 0, a word that is padded with zeros equals no other word.
    codes = np.frombuffer(data, np.uint8) ^ np.uint8(ord(BREAK))
    inside = codes != 0
    edges = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2)
    before, lengths = edges[:, 0], edges[:, 1] - edges[:, 0]

    eight_bytes_after = np.ndarray(len(codes) - 8, "<u8", codes, offset=1, strides=1)
    heads = eight_bytes_after[before]
    heads &= _FIRST_BYTES.take(lengths, mode="clip")
    tails, longer = np.zeros(len(heads), np.uint64), np.flatnonzero(lengths > 8)
    lengths = lengths[longer]
    masks = _FIRST_BYTES.take(lengths - 8, mode="clip")
    tails[longer] = eight_bytes_after[before[longer] + 8] & masks
    text_edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
    per_text = np.diff(np.searchsorted(before, text_edges))
    return Words(data, edges, heads, tails, longer[lengths > _LONGEST_KEY], per_text)


class WordTable:
    """Numbers the words of many batches by their first appearance."""

    def __init__(self) -> None:
        self._keys = KeyTable()
        self._long: defaultdict[str, int] = defaultdict(count().__next__)

    def numbers(self, words: Words) -> tuple[np.ndarray, list[str]]:
        """The number of each word, and the spellings of those that are new, by number."""
        heads, tails = words.heads, words.tails
        # No word starts with zeros, so such keys can stand for the few that are too long for one.
        serials = map(self._long.__getitem__, words.spellings(words.long))
        heads[words.long], tails[words.long] = 0, np.fromiter(serials, np.uint64, len(words.long))
        numbers, new = self._keys.numbers(heads, tails)
        return numbers, words.spellings(new)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The positions in some stretches, end to end."""
    places = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places
