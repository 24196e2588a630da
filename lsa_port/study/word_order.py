"""Every word of a corpus in its order, stop words too, to find phrases in."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lsa_port.core.disk import DiskArray
from lsa_port.core.memory import fits_in_memory
from lsa_port.core.progress import Progress
from lsa_port.matrix.building import tokenizer_for
from lsa_port.matrix.counting import Growing, WordStream, counting_pool, in_parts
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.words import kind_of

_SIGN, _JOINING_SIGN = -1, -2
# Its own four, and room for the space and the counts beside them.
_BYTES_FOR_WORD = 16
_JOINING_SIGNS = frozenset("-_'’‐‑")


class _Part(NamedTuple):
    """The words of some texts: twice the number of each, plus 1 if a sign stands before it."""

    codes: np.ndarray | range
    """In memory, or their places on disk."""
    ends: np.ndarray


class WordOrder:
    """Holds four bytes for each word, on disk if need be. The forms of a word have one number."""

    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, progress: Progress) -> None:
        tokenizer = tokenizer_for(corpus, tokenizer)
        # No words are joined, so that "desk" is found in the study's phrase "front desk".
        self._tokenizer = replace(tokenizer, remove_punctuation=False, phrases=(), ngrams=1)
        self._keys: dict[str, int] = {}
        stream = WordStream(self._tokenizer, progress, "Finding phrases")
        number_of_word = Growing(np.int32)
        self._disk: DiskArray | None = None
        self._parts: list[_Part] = []
        words = done = 0
        with counting_pool() as pool:
            for batches in stream.read(corpus.texts, len(corpus), pool):
                found = list(map(stream.in_order, batches))
                for new in in_parts(stream.words.strings()[len(number_of_word.values) :]):
                    number_of_word.extend(self._numbers_of(new))
                for word, text, texts in found:
                    number = number_of_word.values[word]
                    at = np.flatnonzero(number >= 0)
                    follows_sign = np.diff(np.cumsum(number == _SIGN)[at], prepend=0) > 0
                    ends = np.cumsum(np.bincount(text[at], minlength=texts))
                    words, done = words + len(at), done + texts
                    self._keep(
                        2 * number[at] + follows_sign, ends, words * len(corpus) / max(done, 1)
                    )

    def _keep(self, codes: np.ndarray, ends: np.ndarray, words_expected: float) -> None:
        if self._disk is None and fits_in_memory(_BYTES_FOR_WORD * words_expected):
            self._parts.append(_Part(codes, ends))
            return
        if self._disk is None:
            self._disk = DiskArray(np.int32)
        self._parts.append(_Part(range(len(self._disk), len(self._disk) + len(codes)), ends))
        self._disk.append(codes)

    def holders(self, phrase: str) -> np.ndarray:
        """A mask of the documents where these words stand side by side.

        A sign such as a full stop parts them, unless the phrase has one too.
        """
        typed = self._numbers_of(self._tokenizer.words(phrase))
        at = np.flatnonzero(typed >= 0)
        has_signs = bool(len(at)) and _SIGN in typed[at[0] : at[-1]]
        return np.concatenate([self._holders(part, typed[at], has_signs) for part in self._parts])

    def _holders(self, part: _Part, wanted: np.ndarray, has_signs: bool) -> np.ndarray:
        codes, ends = self._codes(part), part.ends
        mask = np.zeros(len(ends), bool)
        if not len(wanted):
            return mask
        starts = np.flatnonzero(codes >> 1 == wanted[0])
        starts = starts[starts + len(wanted) <= len(codes)]
        for offset, number in enumerate(wanted[1:], 1):
            starts = starts[(codes[starts + offset] | has_signs) == 2 * number + has_signs]
        documents = np.searchsorted(ends, starts, "right")
        mask[documents[starts + len(wanted) <= ends[documents]]] = True
        return mask

    def _codes(self, part: _Part) -> np.ndarray:
        if not isinstance(part.codes, range):
            return part.codes
        assert self._disk is not None
        return self._disk.rows(part.codes.start, part.codes.stop)

    def __getstate__(self) -> dict[str, Any]:
        parts = [_Part(np.array(self._codes(part)), part.ends) for part in self._parts]
        return vars(self) | {"_disk": None, "_parts": parts}

    def _numbers_of(self, words: list[str]) -> np.ndarray:
        # A word that is left out is no form of a term that has its stem: "will" is not "willing".
        judged, keys = zip(*self._tokenizer._analyze(words), strict=True), self._keys
        numbers = np.fromiter(
            (keys.setdefault(f"{why} {key}", len(keys)) for key, why in judged), np.int32
        )
        for at, word in enumerate(words):
            if not word.isalnum() and kind_of(word) == "punctuation":
                numbers[at] = _JOINING_SIGN if word in _JOINING_SIGNS else _SIGN
        return numbers
