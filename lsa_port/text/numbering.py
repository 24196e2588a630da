"""Gives each distinct word a number, whole arrays at a time.

Counting is fast because it makes no string for each use of a word. Texts are packed into bytes, and
the first 16 bytes of each word are looked up in a hash table that is made of NumPy arrays. A dict
would be 2.5 times slower and take twice the memory, as each number in it is an object.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count, pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Buffer: TypeAlias = bytes | bytearray

BREAK = "\n"
"""What parts the words of a packed text. No word holds one."""

# A call that takes more strings holds up the other threads for too long.
_STRINGS_AT_ONCE = 2**15
_LONGEST_KEY = 16
_MASKS_OF_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)
_HASH_FACTORS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_SLOTS_PER_KEY = 2
_EMPTY = -1


class Occurrences(NamedTuple):
    """For each use of a word or term in a batch of ``texts``: its number, and that of its text."""

    item: np.ndarray
    text: np.ndarray
    texts: int
    document: np.ndarray | None = None
    """The document of each text, if the texts are passages."""

    @property
    def whole_text(self) -> np.ndarray:
        """For each use, a rising number that is the same throughout a document."""
        return self.text if self.document is None else self.document.take(self.text)

    @classmethod
    def from_sizes(cls, item: np.ndarray, per_text: np.ndarray) -> "Occurrences":
        text = np.repeat(np.arange(len(per_text), dtype=np.int32), per_text)
        return cls(item, text, len(per_text))


class PackedWords(NamedTuple):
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


class WordReader:
    """Numbers the words of texts in ``words``, a batch at a time.

    Each text goes through ``pack``; or with the starts of its passages through ``pack_passages``,
    which finds the same words. Then a batch goes through `unpack`, which may run on any thread, and
    through `number`.
    """

    def __init__(
        self, pack: Callable[[str], bytes], pack_passages: Callable[[str, list[int]], list[bytes]]
    ) -> None:
        self.pack = pack
        self.pack_passages = pack_passages
        self.words = Numbering()
        self._table = WordTable()

    def unpack(self, texts: list[bytes]) -> PackedWords:
        return unpack_words(texts)

    def number(
        self, found: PackedWords, document: np.ndarray | None, report: Callable[[], None]
    ) -> Occurrences:
        """The words in order, with phrases joined. ``report`` is called if this takes long."""
        numbers, new = self._table.numbers(found)
        self.words.add_new(new)
        return Occurrences.from_sizes(numbers, found.per_text)._replace(document=document)


def cut_text(text: str, starts: list[int]) -> list[str]:
    """All of a text, in a part for each of the passages that have these ``starts``."""
    return [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])]


def pack_words(words: list[str]) -> bytes:
    """The words of one text as `unpack_words` takes them."""
    return BREAK.join(words).encode(errors="surrogatepass")


def unpack_words(texts: list[bytes], split: Callable[[bytes], Buffer] = bytes) -> PackedWords:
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
    heads &= _MASKS_OF_FIRST_BYTES.take(lengths, mode="clip")
    tails = np.zeros(len(heads), np.uint64)
    longer = np.flatnonzero(lengths > 8)
    lengths = lengths[longer]
    masks = _MASKS_OF_FIRST_BYTES.take(lengths - 8, mode="clip")
    tails[longer] = eight_bytes_after[before[longer] + 8] & masks
    text_edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
    per_text = np.diff(np.searchsorted(before, text_edges))
    return PackedWords(data, edges, heads, tails, longer[lengths > _LONGEST_KEY], per_text)


class WordTable:
    """Numbers the words of many batches by their first appearance."""

    def __init__(self) -> None:
        self._keys = _KeyTable()
        self._long: defaultdict[str, int] = defaultdict(count().__next__)

    def numbers(self, words: PackedWords) -> tuple[np.ndarray, list[str]]:
        """The number of each word, and the spellings of those that are new, by number."""
        heads, tails = words.heads, words.tails
        # No word starts with zeros, so such keys can stand for the few that are too long for one.
        serials = map(self._long.__getitem__, words.spellings(words.long))
        heads[words.long] = 0
        tails[words.long] = np.fromiter(serials, np.uint64, len(words.long))
        numbers, new = self._keys.numbers(heads, tails)
        return numbers, words.spellings(new)


class Numbering:
    """Numbers strings. It holds their hashes, which are valid only in this process."""

    def __init__(self) -> None:
        self._table = _KeyTable()
        self._strings: list[str] = []
        self._clashes: dict[str, int] = {}

    def numbers(self, strings: list[str]) -> np.ndarray:
        """The number of each string. One that is new gets the next free number."""
        hashes = np.fromiter(map(hash, strings), np.int64, len(strings)).view(np.uint64)
        serials = np.zeros(len(strings), np.uint64)
        numbers = self._numbers(strings, hashes, serials)
        found = list(map(self._strings.__getitem__, numbers.tolist()))
        if found == strings:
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


class GrowingArray:
    """An array of ``values`` that is added to many times, and seldom copied."""

    def __init__(self, dtype: type) -> None:
        self._room: np.ndarray = np.empty(0, dtype)
        self.values = self._room

    def extend(self, values: ArrayLike) -> None:
        start = len(self.values)
        end = start + np.size(values)
        if end > len(self._room):
            self._room = np.empty(2 * end, self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = values
        self.values = self._room[:end]


def in_parts(strings: list[str], size: int = _STRINGS_AT_ONCE) -> Iterator[list[str]]:
    """Consecutive slices of ``strings``."""
    for start in range(0, len(strings), size):
        yield strings[start : start + size]


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The positions in some stretches, end to end."""
    places = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places


class _KeyTable:
    """A hash table of keys that are two 64-bit integers, a head and a tail.

    It uses open addressing with quadratic probing, and probes for all the keys of an array at once.
    """

    def __init__(self) -> None:
        self._count = 0
        self._heads = np.empty(0, np.uint64)
        self._tails = np.empty(0, np.uint64)
        self._make_room(2**8)

    def numbers(self, heads: np.ndarray, tails: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The number of each key; and, by number, a position of each that is new."""
        numbers = self._look_up(heads, tails)
        unknown = np.flatnonzero(numbers == _EMPTY)
        if not len(unknown):
            return numbers, unknown
        which, distinct = pd.factorize(heads[unknown])
        unknown_tails = tails[unknown]
        if unknown_tails.any():
            pairs = which.astype(np.int64) << 32 | pd.factorize(unknown_tails)[0]
            which, distinct = pd.factorize(pairs)
        new = np.empty(len(distinct), np.intp)
        new[which] = unknown
        numbers[unknown] = self._count + which
        self._add(heads[new], tails[new])
        return numbers, new

    def _look_up(self, heads: np.ndarray, tails: np.ndarray) -> np.ndarray:
        def is_other_key(numbers: np.ndarray, at: np.ndarray | slice) -> np.ndarray:
            differs = self._heads.take(numbers) != heads[at]
            differs |= self._tails.take(numbers) != tails[at]
            return differs & (numbers != _EMPTY)

        slots = self._first_slots(heads, tails)
        numbers = self._slots.take(slots).astype(np.int64)
        at = np.flatnonzero(is_other_key(numbers, slice(None)))
        step = 0
        while len(at):
            step += 1
            next_slots = (slots[at] + step) & (len(self._slots) - 1)
            found = self._slots.take(next_slots)
            slots[at] = next_slots
            numbers[at] = found
            at = at[is_other_key(found, at)]
        return numbers

    def _add(self, heads: np.ndarray, tails: np.ndarray) -> None:
        first = self._count
        end = first + len(heads)
        if end > len(self._heads):
            self._make_room(1 << end.bit_length())
        self._heads[first:end] = heads
        self._tails[first:end] = tails
        self._count = end
        self._place(first, end)

    def _make_room(self, size: int) -> None:
        # Zeros take no memory until they are written.
        heads, tails = np.zeros(size, np.uint64), np.zeros(size, np.uint64)
        heads[: self._count] = self._heads[: self._count]
        tails[: self._count] = self._tails[: self._count]
        self._heads, self._tails = heads, tails
        self._slots = np.full(size * _SLOTS_PER_KEY, _EMPTY, np.int32)
        self._place(0, self._count)

    def _place(self, first: int, end: int) -> None:
        # When several keys want one slot, NumPy writes the last. The order is reversed so that
        # the early keys win, since those are the common words.
        numbers = np.arange(first, end)[::-1]
        slots = self._first_slots(self._heads[numbers], self._tails[numbers])
        step = 0
        while len(numbers):
            is_free = self._slots[slots] == _EMPTY
            self._slots[slots[is_free]] = numbers[is_free]
            is_unplaced = self._slots[slots] != numbers
            step += 1
            numbers = numbers[is_unplaced]
            slots = (slots[is_unplaced] + step) & (len(self._slots) - 1)

    def _first_slots(self, heads: np.ndarray, tails: np.ndarray) -> np.ndarray:
        """Multiplicative hashing: the slot is the top bits of a product."""
        mixed = tails * _HASH_FACTORS[0]
        mixed += heads
        mixed *= _HASH_FACTORS[1]
        mixed >>= np.uint64(65 - len(self._slots).bit_length())
        return mixed.view(np.int64)
