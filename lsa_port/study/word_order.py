"""Every word of a corpus in its order, stop words too, to find phrases in."""

from dataclasses import replace

import numpy as np

from lsa_port.matrix.corpus_counts import tokenizer_for
from lsa_port.matrix.word_stream import Numbering, WordStream, counting_pool, in_parts
from lsa_port.progress import Progress
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.words.patterns import kind_of

_SIGN, _JOINING_SIGN = -1, -2
_JOINING_SIGNS = frozenset("-_'’‐‑")


class WordOrder:
    """Holds five bytes for each word. The forms of a word have one number."""

    def __init__(self, corpus: Corpus, tokenizer: Tokenizer, progress: Progress) -> None:
        tokenizer = tokenizer_for(corpus, tokenizer)
        # No words are joined, so that "desk" is found in the study's phrase "front desk".
        self._tokenizer = replace(tokenizer, remove_punctuation=False, phrases=(), ngrams=1)
        self._keys = Numbering()
        stream = WordStream(self._tokenizer, progress, "Finding phrases")
        number_of_word = np.empty(0, np.int32)
        numbers, goes_on, sizes = [], [], []
        with counting_pool() as pool:
            for batches in stream.read(corpus.texts, len(corpus), pool):
                new = in_parts(stream.words.strings()[len(number_of_word) :])
                number_of_word = np.concatenate([number_of_word, *map(self._numbers_of, new)])
                for word, text, texts in map(stream.in_order, batches):
                    number = number_of_word[word]
                    at = np.flatnonzero(number >= 0)
                    numbers.append(number[at])
                    goes_on.append(np.diff(np.cumsum(number == _SIGN)[at], prepend=0) == 0)
                    sizes.append(np.bincount(text[at], minlength=texts))
        self._numbers, self._goes_on = np.concatenate(numbers), np.concatenate(goes_on)
        self._ends = np.cumsum(np.concatenate(sizes))

    def holders(self, phrase: str) -> np.ndarray:
        """A mask of the documents where these words stand side by side.

        A sign such as a full stop parts them, unless the phrase has one too.
        """
        typed = self._numbers_of(self._tokenizer.words(phrase))
        at = np.flatnonzero(typed >= 0)
        mask = np.zeros(len(self._ends), bool)
        if not len(at):
            return mask
        wanted, has_signs = typed[at], _SIGN in typed[at[0] : at[-1]]
        starts = np.flatnonzero(self._numbers == wanted[0])
        starts = starts[starts + len(wanted) <= len(self._numbers)]
        for offset, number in enumerate(wanted[1:], 1):
            starts = starts[self._numbers[starts + offset] == number]
            starts = starts[self._goes_on[starts + offset] | has_signs]
        documents = np.searchsorted(self._ends, starts, "right")
        mask[documents[starts + len(wanted) <= self._ends[documents]]] = True
        return mask

    def _numbers_of(self, words: list[str]) -> np.ndarray:
        # A word that is left out is no form of a term that has its stem: "will" is not "willing".
        judged = zip(*self._tokenizer._analyze(words), strict=True)
        numbers = self._keys.numbers([f"{why} {key}" for key, why in judged]).astype(np.int32)
        for at, word in enumerate(words):
            if not word.isalnum() and kind_of(word) == "punctuation":
                numbers[at] = _JOINING_SIGN if word in _JOINING_SIGNS else _SIGN
        return numbers
