"""Splits a chunk of text, which has no white space, into words."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np

from lsa_port.text.spelling import written_form
from lsa_port.text.tokenizer import Located
from lsa_port.text.words.contractions import UNMARKED, split_contraction
from lsa_port.text.words.patterns import PARAGRAPH_END, UNSPACED, kind_of, token_pattern

# In these a letter before a hyphen is a word of its own, unlike the "e" of "e-mail".
_HYPHEN_ELIDES = ("romanian", "irish")
# ICU holds the interpreter while it splits a run, and no sentence is as long as this.
_LONGEST_RUN = 10_000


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
        text = " ".join([self._in_full(t) if "'" in t or t in unmarked else t for t in tokens])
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

    def _in_full(self, word: str) -> str:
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
