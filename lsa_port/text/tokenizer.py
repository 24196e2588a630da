"""From a text to its words, and from words to terms, as R does it."""

from __future__ import annotations

import string
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
import regex

from lsa_port.core.checks import check_bounds, check_ngrams
from lsa_port.core.errors import LsaError, Setting, listed
from lsa_port.core.notebook import html_view
from lsa_port.text.corpus import token_spans, tokens_in
from lsa_port.text.language_detection import stop_list_language
from lsa_port.text.languages import STOP_WORD_LANGUAGES, language_name, stemmer
from lsa_port.text.markup import without_markup
from lsa_port.text.numbering import packed
from lsa_port.text.spelling import ALPHABET, ARABIC_ALPHABET, SIGN, Alphabet, lowered, mended


class DefaultLength(int):
    """A least word length that nobody asked for. It is for fragments, not for given tokens."""


SHORTEST_WORD = DefaultLength(2)

# GATHERED from text.phrases: Finds listed runs of words.


class PhraseFinder:
    """Of phrases that overlap it takes the first, and of those that start together the longest."""

    def __init__(self, phrases: Iterable[tuple[str, ...]]) -> None:
        self.phrases = {phrase for phrase in phrases if len(phrase) > 1}
        self._longest_first: dict[str, list[int]] = {}
        for first, size in sorted({(each[0], len(each)) for each in self.phrases}, reverse=True):
            self._longest_first.setdefault(first, []).append(size)
        self.longest = max(map(len, self.phrases), default=1)

    def size_at(self, words: Sequence[str], start: int = 0) -> int:
        """The number of words in the phrase that starts here, or 1 if none does."""
        for size in self._longest_first.get(words[start], ()):
            if start + size <= len(words) and tuple(words[start : start + size]) in self.phrases:
                return size
        return 1

    def runs(self, words: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The start and end of each phrase, and of each word that is in none."""
        start = 0
        while start < len(words):
            end = start + self.size_at(words, start)
            yield start, end
            start = end


class Located(NamedTuple):
    """A word, and where it stands in a text."""

    start: int
    end: int
    word: str


def word_list(words: Iterable[str] | None, argument: str) -> list[str]:
    """``words`` as a list. As in R, one string is a list of one."""
    if words is None:
        return []
    if isinstance(words, str):
        return [words]
    if not isinstance(words, Iterable):
        raise LsaError(Setting(argument), f" is a list of words, or None; not {words!r}.")
    return list(map(str, words))


@dataclass(frozen=True, repr=False)
class Tokenizer:
    """How text becomes terms in `textmatrix`. Call it on a text to see its terms.

    The order is: markup, lower case, phrases, words, stop words, stems, length, numbers, n-grams.

    Parameters
    ----------
    language
        The language to stem in. ``None`` is English, unless the stop words show otherwise: it
        must then be named.
    stemming
        Whether to reduce each word to its stem.
    min_word_length, max_word_length
        Inclusive bounds on the characters of a term. ``None`` is no bound.
    stopwords
        Words to leave out, in any letter case.
    phrases
        Runs of words that become one term: "new york" gives ``new_york``.
    remove_xml
        Whether to take out tags and decode entities.
    remove_numbers
        Whether to leave out words of digits alone.
    ngrams
        The most neighbouring terms to join into one, or the fewest and the most, as ``(2, 2)``.
    remove_punctuation
        If false, each sign is a term.
    pretokenized
        Whether texts are lists of tokens, or tokens between spaces, which are kept as given.
        Counting a `Corpus` of tokens sets this.
    mend_typography
        Whether to spell out ligatures, and to read through soft hyphens and invisible joiners.

    Examples
    --------
    >>> lp.Tokenizer(stemming=True, stopwords=["the"])("The ships sailed")
    ['ship', 'sail']
    """

    language: str | None = None
    stemming: bool = False
    min_word_length: int | None = SHORTEST_WORD
    max_word_length: int | None = None
    stopwords: Collection[str] = frozenset()
    phrases: Collection[str] = ()
    remove_xml: bool = False
    remove_numbers: bool = False
    ngrams: int | tuple[int, int] = 1
    _: KW_ONLY
    remove_punctuation: bool = True
    pretokenized: bool = False
    # Off only for terms that were counted unmended. It is no choice, so it is not compared.
    mend_typography: bool = field(default=True, compare=False)

    def __post_init__(self) -> None:
        if self.pretokenized and isinstance(self.min_word_length, DefaultLength):
            object.__setattr__(self, "min_word_length", None)
        check_bounds("word_length", self.min_word_length, self.max_word_length)
        if isinstance(self.stopwords, str) and self.stopwords.lower() in STOP_WORD_LANGUAGES:
            advice = f" is a list: write stopwords=stopwords({self.stopwords!r})."
            raise LsaError(Setting("stopwords"), advice)
        for name, value in {**self._tidied(), "ngrams": check_ngrams(self.ngrams)}.items():
            object.__setattr__(self, name, value)
        self._stems([])

    def _tidied(self) -> dict[str, Any]:
        """The fields that can be given in several ways, each in one way."""
        stop_list = [word.strip() for word in word_list(self.stopwords, "stopwords")]
        if self.language is None and self.stemming:
            _require_english(stop_list)
        phrases = (self._lowered(each).split() for each in word_list(self.phrases, "phrases"))
        return {
            "language": language_name("english" if self.language is None else self.language),
            "stopwords": frozenset(map(self._lowered, stop_list)),
            "phrases": tuple(dict.fromkeys(map(" ".join, phrases))),
        }

    def __call__(self, text: str) -> list[str]:
        """Find the terms of a text.

        Parameters
        ----------
        text
            The text.

        Returns
        -------
        list of str
            Its terms in order, followed by its n-grams.
        """
        return self.ngrams_of([term for term in self.terms_of(self.words(text)) if term])

    def words(self, text: str) -> list[str]:
        """Split a text into words.

        Parameters
        ----------
        text
            The text.

        Returns
        -------
        list of str
            Its words in lower case, with phrases joined and nothing left out yet.
        """
        if self.pretokenized:
            return self._with_tokens_joined(tokens_in(text))
        return self._words_of_readable(self.readable(text))

    def terms_of(self, words: list[str]) -> list[str]:
        """Turn words into terms.

        Parameters
        ----------
        words
            Words as `words` gives them.

        Returns
        -------
        list of str
            The term for each, or ``""`` where the word is left out.
        """
        return ["" if reason else stem for stem, reason in zip(*self._analyze(words), strict=True)]

    def ngrams_of(self, terms: list[str]) -> list[str]:
        """Join neighbouring terms.

        Parameters
        ----------
        terms
            The terms of a text, in order.

        Returns
        -------
        list of str
            Each run of as many terms as ``ngrams`` allows, joined by ``_``; the shortest first.
        """
        return [
            "_".join(terms[start : start + size])
            for size in self.ngram_sizes
            for start in range(len(terms) - size + 1)
        ]

    def readable(self, text: str) -> str:
        """Take the markup out of a text, if that is to be removed.

        Parameters
        ----------
        text
            The text.

        Returns
        -------
        str
            The text in which words are looked for.
        """
        return without_markup(text) if self.remove_xml and not self.pretokenized else text

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Find where the words of a text stand.

        Parameters
        ----------
        text
            A `readable` text.

        Returns
        -------
        iterator of (int, int)
            The start and end of each word.
        """
        if self.pretokenized:
            return iter(token_spans(text))
        return (match.span() for match in self._pattern.finditer(text))

    @property
    def ngram_sizes(self) -> range:
        """The numbers of words that a term can have."""
        fewest, most = self.ngrams if isinstance(self.ngrams, tuple) else (1, self.ngrams)
        return range(fewest, most + 1)

    # What follows is for counting and marking words, and is not for users.

    def _analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        """For each word, what its forms share; and why it is left out, or ``""``."""
        stems = self._stems(words)
        shortest = self.min_word_length or 0
        longest = float("inf") if self.max_word_length is None else self.max_word_length
        stop, keeps_signs = self.stopwords, not self.remove_punctuation
        spellings = map(self._lowered, words) if self.pretokenized else words
        return stems, [
            "stop word"
            if word in stop
            else "too short"
            if len(stem) < shortest and not (keeps_signs and SIGN.fullmatch(stem))
            else "too long"
            if len(stem) > longest
            else "number"
            if self.remove_numbers and stem.isdigit() and stem.isascii()
            else ""
            for word, stem in zip(spellings, stems, strict=True)
        ]

    def _locate(self, text: str) -> list[Located]:
        """The `words` of a `readable` text, with their places."""
        spans = list(self.spans(text))
        parts = [text[start:end] for start, end in spans]
        if self.pretokenized:
            words = self._with_tokens_joined(parts)
        else:
            words, parts = self._words_of_readable(text), list(map(self._lowered, parts))
        located, first = [], 0
        for word in words:
            # A phrase takes up the signs that it starts or ends with.
            while parts[first] != word and self._is_sign(parts[first]) and first + 1 < len(parts):
                first += 1
            # It takes up parts until it has its length.
            last, length = first, len(parts[first])
            while length < len(word) and last + 1 < len(parts):
                last += 1
                if not self._is_sign(parts[last]):
                    length += 1 + len(parts[last])
            located.append(Located(spans[first][0], spans[last][1], word))
            if (first := last + 1) == len(parts):
                break
        return located

    def _pack(self, text: str) -> bytes:
        """The `words` of ``text`` in the form that `unpacked` reads."""
        if text.isascii() and self._splits_by_table and not (self.phrases or self.remove_xml):
            return text.encode().translate(self._alphabet.ascii_table)
        return packed(self.words(text))

    def _blanked(self, text: str) -> str:
        """An ASCII text in lower case, with a line break for each character that is in no word."""
        return text.encode().translate(self._alphabet.ascii_table).decode()

    def _spelling(self, term: str) -> str:
        """How this tokenizer would spell a term that came from elsewhere."""
        return term if self.pretokenized else " ".join(self._lowered(term).split())

    @cached_property
    def _splits_by_table(self) -> bool:
        # A subclass may find words in its own way.
        return type(self) is Tokenizer and self.remove_punctuation and not self.pretokenized

    def _words_of_readable(self, text: str) -> list[str]:
        if self.phrases:
            text = self._with_phrases_joined(self._lowered(text))
        if not self.remove_punctuation:
            return self._pattern.findall(self._lowered(text))
        if text.isascii():
            return self._blanked(text).split()
        return self._alphabet.word.findall(self._lowered(text))

    def _lowered(self, text: str) -> str:
        return lowered(mended(text) if self.mend_typography else text)

    def _stems(self, words: list[str]) -> list[str]:
        return stemmer(self.language)(words) if self.stemming and self.language else words

    def _is_sign(self, part: str) -> bool:
        has_signs = not (self.remove_punctuation or self.pretokenized)
        return has_signs and not self._alphabet.word.match(part)

    @property
    def _alphabet(self) -> Alphabet:
        return ARABIC_ALPHABET if self.language == "arabic" else ALPHABET

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        word = self._alphabet.unmended_word if self.mend_typography else self._alphabet.word.pattern
        return regex.compile(
            word if self.remove_punctuation else f"{word}|{SIGN.pattern}", regex.V1
        )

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

    def _with_tokens_joined(self, tokens: list[str]) -> list[str]:
        if not self.phrases:
            return tokens
        return [
            "_".join(tokens[start:end])
            for start, end in self._token_phrases.runs(list(map(self._lowered, tokens)))
        ]

    @cached_property
    def _token_phrases(self) -> PhraseFinder:
        return PhraseFinder(tuple(phrase.split()) for phrase in self.phrases)

    def __getstate__(self) -> dict[str, Any]:
        # What is cached may hold pieces of the texts that were read.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def _repr_html_(self) -> str:
        def shown(value: Any) -> str:
            is_list = isinstance(value, Collection) and not isinstance(value, str)
            return (
                listed(sorted(value) if isinstance(value, Set) else value)
                if is_list
                else str(value)
            )

        settings = {each.name: shown(getattr(self, each.name)) for each in fields(self)}
        return html_view(type(self).__name__, pd.Series(settings).loc[lambda texts: texts != ""])

    def __repr__(self) -> str:
        def shown(name: str) -> str:
            value = getattr(self, name)
            is_list = isinstance(value, Collection) and name not in ("language", "ngrams")
            return f"{name}=<{len(value)}>" if is_list else f"{name}={value}"

        return f"{type(self).__name__}({', '.join(shown(each.name) for each in fields(self))})"


def _require_english(stop_list: list[str]) -> None:
    if stop_list and (language := stop_list_language(stop_list)) not in (None, "english"):
        raise LsaError(
            f"The stop words are {str(language).title()}, but the stems would be English. Name "
            "the language to stem in, as with ",
            Setting("language", language),
            ".",
        )


# GATHERED from text.term_list: Finds, in new text, terms that some other program made.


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
