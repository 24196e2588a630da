"""Finds the distinct words among very many, without making a string of each occurrence."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

Buffer = bytes | bytearray

BREAK = "\n"
"""What parts the words of a packed text. No word holds one."""

# Longer words are rare, and each further four bytes cost a round.
_LONGEST_COMPARED = 32
_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


class Words(NamedTuple):
    """The words of some texts, end to end, as positions in a list of spellings."""

    spellings: list[str]
    """Nearly distinct: a very long word is listed each time that it occurs."""
    positions: np.ndarray
    per_text: np.ndarray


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
    edges = np.flatnonzero(inside[1:] != inside[:-1])
    starts, lengths = edges[::2] + 1, edges[1::2] - edges[::2]

    numbers, count = _numbered(codes, starts, lengths)
    example = np.full(count, -1)
    example[numbers] = np.arange(len(numbers))
    is_used = example >= 0
    example = example[is_used]
    text_edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
    return Words(
        _spellings(data, starts[example], lengths[example]),
        (np.cumsum(is_used) - 1).take(numbers),
        np.diff(np.searchsorted(starts, text_edges)),
    )


def _numbered(codes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, int]:
    """A number for each word that no different word has, and a bound on those numbers.

    The first eight bytes are read as one integer. While a word goes on, its number so far and its
    next four bytes make another.
    """
    eight_bytes_at = np.ndarray(len(codes) - 7, "<u8", codes, strides=1)
    heads = eight_bytes_at[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    numbers, distinct = pd.factorize(heads, size_hint=len(heads) // 8)
    count, longer = len(distinct), np.flatnonzero(lengths > 8)
    for read in range(8, _LONGEST_COMPARED, 4):
        if not len(longer):
            break
        left = lengths[longer] - read
        following = eight_bytes_at[starts[longer] + read] & _FIRST_BYTES[np.minimum(left, 4)]
        further, distinct = pd.factorize(numbers[longer].astype(np.uint64) << 32 | following)
        numbers[longer] = further + count
        count, longer = count + len(distinct), longer[left > 4]
    numbers[longer] = np.arange(len(longer)) + count
    return numbers, count + len(longer)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The positions in some stretches, end to end."""
    places = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    places += np.arange(len(places))
    return places


def _spellings(data: Buffer, starts: np.ndarray, lengths: np.ndarray) -> list[str]:
    lines = np.frombuffer(data, np.uint8).take(ranges(starts, lengths + 1)).tobytes()
    return lines.decode(errors="surrogatepass").split(BREAK)[:-1]
