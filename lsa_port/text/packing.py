"""Finds the distinct words among very many, without making a string of each occurrence."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from lsa_port.text.numbering import KeyTable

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
