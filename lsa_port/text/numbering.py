"""Gives each distinct key or string the next free number, whole arrays at a time.

A dictionary would take twice the memory, as each number in it is an object.
"""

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
