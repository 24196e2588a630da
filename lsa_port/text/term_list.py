"""Finds, in new text, terms that some other program made."""

from __future__ import annotations

import string
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from lsa_port.text.spelling import lowered, mended
from lsa_port.text.tokenizer import Located, Tokenizer

_PUNCTUATION = string.punctuation + "«»“”‘’„…¿¡"
_SENTENCE_PUNCTUATION = ".,;:!?()[]\"'«»“”‘’„…¿¡"


@dataclass(frozen=True, repr=False)
class TermListTokenizer(Tokenizer):
    """A tokenizer that also keeps whole the listed terms it would split: ``e-mail``, ``c++``."""

    compounds: frozenset[str] = frozenset()

    @classmethod
    def for_terms(
        cls, terms: Collection[str], stemming: bool = False, language: str = "english"
    ) -> TermListTokenizer:
        # Terms that were not mended can only be found in text that is not mended either.
        is_mended = all(mended(term) == term for term in terms)
        plain = Tokenizer(language, mend_typography=is_mended)
        spellings = (" ".join(lowered(term).split()) for term in terms if not term.isalnum())
        compounds = frozenset(term for term in spellings if plain.words(term) not in ([term], []))
        return cls(language, stemming, None, compounds=compounds, mend_typography=is_mended)

    def words(self, text: str) -> list[str]:
        if not self.compounds:
            return super().words(text)
        chunks = self._lowered(text).split()
        words: list[str] = []
        start = 0
        while start < len(chunks):
            compound = self._compound_at(chunks, start)
            words += [compound] if compound else super().words(chunks[start])
            start += compound.count(" ") + 1
        return words

    def _locate(self, text: str) -> list[Located]:
        words = ((start, end, self._lowered(text[start:end])) for start, end in self.spans(text))
        return [Located(*each) for each in words]

    @cached_property
    def _most_chunks(self) -> int:
        return max(compound.count(" ") for compound in self.compounds) + 1

    def _compound_at(self, chunks: list[str], start: int) -> str:
        for end in range(min(start + self._most_chunks, len(chunks)), start, -1):
            typed = " ".join(chunks[start:end])
            for spelling in (typed, typed.strip(_SENTENCE_PUNCTUATION), typed.strip(_PUNCTUATION)):
                if spelling in self.compounds:
                    return spelling
        return ""
