"""From a text to its words, and from words to terms."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import regex

from lsa_port.errors import LsaError
from lsa_port.text.languages import STOP_WORD_LANGUAGES, language_name, stemmer
from lsa_port.text.markup import without_markup
from lsa_port.text.packing import BREAK, packed

MAX_NGRAM = 10

# Arabic in Buckwalter's transliteration uses these as letters.
_ARABIC_SIGNS = "'~$|><&{}*`-"
_MARK = r"[[\p{Mn}\p{Mc}]--\p{Variation_Selector}]"


class _Alphabet:
    """The characters that words are made of."""

    def __init__(self, signs: str) -> None:
        letters = r"\p{L}\p{Nd}" + "".join(f"\\x{ord(sign):02x}" for sign in signs)
        self.inside_word = f"[{letters}{_MARK}]"
        self.word = regex.compile(f"[{letters}]{self.inside_word}*", regex.V1)
        self.ascii_table = bytes(
            ord(chr(code).lower()) if code < 128 and self.word.match(chr(code)) else ord(BREAK)
            for code in range(256)
        )


_ALPHABET = _Alphabet("_")
_ARABIC_ALPHABET = _Alphabet("_" + _ARABIC_SIGNS)


def lowered(text: str) -> str:
    """``text`` in composed form, lower-cased character by character as R does."""
    if text.isascii():
        return text.lower()
    composed = unicodedata.normalize("NFC", text).replace("İ", "i").replace("Σ", "σ")
    return unicodedata.normalize("NFC", composed.lower())


def checked_bounds(name: str, least: Any, most: Any) -> None:
    """Check the arguments ``min_<name>`` and ``max_<name>``, where ``None`` is no bound."""
    for prefix, bound in (("min", least), ("max", most)):
        if bound is not None and (isinstance(bound, bool) or not isinstance(bound, Real)):
            raise LsaError(f"{prefix}_{name} is a number, or None for no bound; not {bound!r}.")
        if bound is not None and not 0 <= float(bound) < float("inf"):
            raise LsaError(f"{prefix}_{name} must be 0 or more, or None for no bound; not {bound}.")
    if least is not None and most is not None and least > most:
        raise LsaError(f"min_{name} ({least}) is above max_{name} ({most}).")


def word_list(words: Iterable[str] | None, argument: str) -> list[str]:
    """``words`` as a list. As in R, one string is a list of one."""
    if words is None:
        return []
    if isinstance(words, str):
        return [words]
    if not isinstance(words, Iterable):
        raise LsaError(f"{argument} is a list of words, or None; not {words!r}.")
    return list(map(str, words))


@dataclass(frozen=True, repr=False)
class Tokenizer:
    """How text becomes terms. The settings are those of `textmatrix`.

    The order is: markup, lower case, phrases, words, stop words, stems, length, numbers, n-grams.
    """

    language: str = "english"
    stemming: bool = False
    min_word_length: int | None = 2
    max_word_length: int | None = None
    stopwords: Collection[str] = frozenset()
    phrases: Collection[str] = ()
    remove_xml: bool = False
    remove_numbers: bool = False
    ngrams: int = 1

    def __post_init__(self) -> None:
        checked_bounds("word_length", self.min_word_length, self.max_word_length)
        if self.ngrams not in range(1, MAX_NGRAM + 1):
            raise LsaError(
                f"ngrams is the most words in a term, from 1 to {MAX_NGRAM}; not {self.ngrams!r}."
            )
        if isinstance(self.stopwords, str) and self.stopwords.lower() in STOP_WORD_LANGUAGES:
            raise LsaError(f"stopwords is a list: write stopwords=stopwords({self.stopwords!r}).")
        stop_list = word_list(self.stopwords, "stopwords")
        phrases = (" ".join(lowered(each).split()) for each in word_list(self.phrases, "phrases"))
        tidied = {
            "language": language_name(self.language),
            "stopwords": frozenset(lowered(word.strip()) for word in stop_list),
            "phrases": tuple(dict.fromkeys(phrases)),
            "ngrams": int(self.ngrams),
        }
        for field, value in tidied.items():
            object.__setattr__(self, field, value)
        if self.stemming:
            stemmer(self.language)

    def __call__(self, text: str) -> list[str]:
        """The terms of ``text`` in order, followed by its n-grams."""
        terms = [term for term in self.terms_of(self.words(text)) if term]
        return terms + self.ngrams_of(terms)

    def words(self, text: str) -> list[str]:
        """The lower-cased words of ``text``, with phrases joined and nothing left out yet."""
        text = self.readable(text)
        if self.phrases:
            text = self._with_phrases_joined(lowered(text))
        if text.isascii():
            return self.blanked(text).split()
        return self._alphabet.word.findall(lowered(text))

    def packed_words(self, text: str) -> bytes:
        """The `words` of ``text`` in the form that `unpacked` reads."""
        # A subclass may find words in its own way.
        if text.isascii() and type(self) is Tokenizer and not (self.phrases or self.remove_xml):
            return text.encode().translate(self._alphabet.ascii_table)
        return packed(self.words(text))

    def terms_of(self, words: list[str]) -> list[str]:
        """The term for each word, or ``""`` where the word is left out."""
        stems = stemmer(self.language)(words) if self.stemming else words
        shortest = self.min_word_length or 0
        longest = float("inf") if self.max_word_length is None else self.max_word_length
        stop, keep_numbers = self.stopwords, not self.remove_numbers
        return [
            stem
            if word not in stop
            and shortest <= len(stem) <= longest
            and (keep_numbers or not (stem.isdigit() and stem.isascii()))
            else ""
            for word, stem in zip(words, stems, strict=True)
        ]

    def ngrams_of(self, terms: list[str]) -> list[str]:
        """Each run of two to ``ngrams`` neighbouring terms, joined by ``_``."""
        return [
            "_".join(terms[start : start + length])
            for length in range(2, self.ngrams + 1)
            for start in range(len(terms) - length + 1)
        ]

    def readable(self, text: str) -> str:
        """``text`` without its markup, if that is to be removed."""
        return without_markup(text) if self.remove_xml else text

    def blanked(self, text: str) -> str:
        """An ASCII text in lower case, with a line break for each character that is in no word."""
        return text.encode().translate(self._alphabet.ascii_table).decode()

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each word of ``text`` starts and ends."""
        return (match.span() for match in self._alphabet.word.finditer(text))

    @property
    def _alphabet(self) -> _Alphabet:
        return _ARABIC_ALPHABET if self.language == "arabic" else _ALPHABET

    @cached_property
    def _phrase_rules(self) -> list[tuple[str, regex.Pattern[str], str]]:
        """For each phrase: a piece that a match must hold, the pattern, and the term."""
        inside = self._alphabet.inside_word
        rules = []
        for phrase in self.phrases:
            if words := self._alphabet.word.findall(phrase):
                pieces = phrase.split()
                literal = r"\s+".join(map(regex.escape, pieces))
                pattern = regex.compile(f"(?<!{inside}){literal}(?!{inside})", regex.V1)
                rules.append((max(pieces, key=len), pattern, "_".join(words)))
        return rules

    def _with_phrases_joined(self, text: str) -> str:
        for piece, pattern, term in self._phrase_rules:
            if piece in text:
                text = pattern.sub(term, text)
        return text

    def __repr__(self) -> str:
        settings = {name: getattr(self, name) for name in Tokenizer.__dataclass_fields__}
        for name in ("stopwords", "phrases"):
            settings[name] = f"<{len(settings[name])}>"
        return f"Tokenizer({', '.join(f'{name}={value}' for name, value in settings.items())})"
