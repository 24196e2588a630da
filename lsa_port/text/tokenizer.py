"""From a text to its words, and from words to terms, as R does it.

`Tokenizer` is also the protocol of all the tokenizers: the study's, tm's, quanteda's and that of a
list of terms. Each is a subclass that overrides what it does in another way, so no caller needs to
know which one it has. What only the library asks of a tokenizer is in its `Rules`.

A *word* is what a text is split into. Its *key* is what all its forms share, such as their stem.
The *term* is how that key is shown. Only the study's tokenizer has terms that differ from its keys.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Set
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd
import regex

from lsa_port.core.checks import check_bounds, check_ngrams, refusal
from lsa_port.core.errors import LsaError, Setting, list_items
from lsa_port.core.notebook import html_view
from lsa_port.text.corpus import Corpus, is_pretokenized, token_spans, tokens_in
from lsa_port.text.language_detection import stop_list_language
from lsa_port.text.languages import (
    STOP_WORD_LANGUAGES,
    language_name,
    standard_stop_words,
    stemmer,
)
from lsa_port.text.markup import remove_markup
from lsa_port.text.numbering import BREAK, WordReader, cut_text, pack_words
from lsa_port.text.spelling import ALPHABET, ARABIC_ALPHABET, SIGN, Alphabet, lower_case, mend
from lsa_port.text.words import BLANK_LINE, PARAGRAPH_END, Located, PhraseFinder

Span: TypeAlias = tuple[int, int]

LEFT_OUT = BREAK
"""Starts a key that stands for words which are no terms. The reason and a break follow."""

_PUNCTUATION = string.punctuation + "«»“”‘’„…¿¡"
_SENTENCE_PUNCTUATION = ".,;:!?()[]\"'«»“”‘’„…¿¡"


class _DefaultLength(int):
    """A least word length that nobody asked for. It is for fragments, not for given tokens."""


SHORTEST_WORD = _DefaultLength(2)


class Naming(NamedTuple):
    """The terms that a tokenizer chose for some keys."""

    tokenizer: Tokenizer
    """The one that finds these terms in new text."""
    terms: list[str]
    dropped: list[int]
    """The positions of the n-grams that the user dropped."""
    may_repeat: bool
    """Whether two keys may have got the same term."""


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

    kind: ClassVar[str] = "r"
    """The name by which it is saved: "r", "term_list", "study", "tm" or "quanteda"."""
    word_rules: ClassVar[str] = "r"
    """The value of a study's setting that stands for it."""
    has_steps: ClassVar[bool] = False
    """Whether it follows the steps of an R script, which no settings can describe."""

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
        if self.pretokenized and isinstance(self.min_word_length, _DefaultLength):
            object.__setattr__(self, "min_word_length", None)
        check_bounds("word_length", self.min_word_length, self.max_word_length)
        if isinstance(self.stopwords, str) and self.stopwords.lower() in STOP_WORD_LANGUAGES:
            advice = f" is a list: write stopwords=stopwords({self.stopwords!r})."
            raise LsaError(Setting("stopwords"), advice)
        for name, value in self._normalize_fields().items():
            object.__setattr__(self, name, value)
        object.__setattr__(self, "ngrams", check_ngrams(self.ngrams))
        # A language without a stemmer is refused now, and not at the first text.
        self._stem([])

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
        if not isinstance(text, str):
            raise LsaError(
                f"A tokenizer takes one text, not a {type(text).__name__}. For many, use "
                "count_corpus(texts, tokenizer)."
            )
        if self.pretokenized:
            return self._join_token_phrases(tokens_in(text))
        return self._split(self.readable(text))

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
        return ["" if reason else stem for stem, reason in zip(*self.analyze(words), strict=True)]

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
        return remove_markup(text) if self.remove_xml and not self.pretokenized else text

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

    def analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        """Find what the forms of each word share, and whether it is left out.

        Parameters
        ----------
        words
            Words as `words` gives them.

        Returns
        -------
        keys : list of str
            The key of each word, such as its stem.
        reasons : list of str
            Why each is left out, such as "stop word", or ``""``.
        """
        stems = self._stem(words)
        shortest = self.min_word_length or 0
        longest = float("inf") if self.max_word_length is None else self.max_word_length
        spellings = map(self._lower, words) if self.pretokenized else words
        stop_words = self.stopwords
        reasons = []
        for word, stem in zip(spellings, stems, strict=True):
            if word in stop_words:
                reasons.append("stop word")
            elif len(stem) < shortest and (self.remove_punctuation or not SIGN.fullmatch(stem)):
                reasons.append("too short")
            elif len(stem) > longest:
                reasons.append("too long")
            elif self.remove_numbers and stem.isdigit() and stem.isascii():
                reasons.append("number")
            else:
                reasons.append("")
        return stems, reasons

    def spell(self, terms: list[str]) -> list[str]:
        """Spell terms that came from elsewhere as this tokenizer would.

        Parameters
        ----------
        terms
            The terms, such as the names of the rows in a file.

        Returns
        -------
        list of str
            What it would find in a text for each.
        """
        if self.pretokenized:
            return terms
        return [
            term
            if term.isascii() and term.isalnum() and term.islower()
            else " ".join(self._lower(term).split())
            for term in terms
        ]

    def locate(self, text: str) -> list[Located]:
        """Split a text into words, and tell where each stands.

        Parameters
        ----------
        text
            A `readable` text.

        Returns
        -------
        list of (int, int, str)
            The start, the end and the word, for each of `words`.
        """
        spans = list(self.spans(text))
        parts = [text[start:end] for start, end in spans]
        if self.pretokenized:
            words = self._join_token_phrases(parts)
        else:
            words = self._split(text)
            parts = list(map(self._lower, parts))
        located = []
        first = 0
        for word in words:
            # The signs that a phrase starts or ends with are parts that belong to no word.
            while parts[first] != word and self._is_sign(parts[first]) and first + 1 < len(parts):
                first += 1
            # A phrase is made of as many parts as it takes to reach its length.
            last, length = first, len(parts[first])
            while length < len(word) and last + 1 < len(parts):
                last += 1
                if not self._is_sign(parts[last]):
                    length += 1 + len(parts[last])
            located.append(Located(spans[first][0], spans[last][1], word))
            first = last + 1
            if first == len(parts):
                break
        return located

    def mark(self, text: str, terms: Iterable[str]) -> list[Span]:
        """Find the words of a text that stand for some terms.

        Parameters
        ----------
        text
            A `readable` text.
        terms
            Terms, as they are shown. An n-gram is marked through its words.

        Returns
        -------
        list of (int, int)
            The start and end of each word, in the order of the text.
        """
        wanted = set(self.spell(list(terms)))
        wanted |= {word for term in wanted for word in self.words(term.replace("_", " "))}
        return self._mark(text, wanted) if wanted else []

    @property
    def kept_terms(self) -> frozenset[str]:
        """The terms to which bounds on the number of documents do not apply."""
        return frozenset()

    def restrict(self, terms: Iterable[str]) -> Self:
        """Forget every word of the texts that is not needed to find some terms.

        Parameters
        ----------
        terms
            The terms that may be known, as shown.

        Returns
        -------
        Tokenizer
            One that can be shared. Its lists hold only these terms and standard stop words.
        """
        known = set(word_list(terms, "terms"))
        return replace(
            self,
            stopwords=set(self.stopwords).intersection(standard_stop_words(self.language)),
            phrases=[phrase for phrase in self.phrases if not known.isdisjoint(self(phrase))],
        )

    @property
    def rules(self) -> Rules:
        """What the library asks of it in order to count, list and find terms."""
        return Rules(self)

    @property
    def is_custom(self) -> bool:
        """Whether it is of a user's own subclass, whose code no file can hold."""
        return type(self).__module__.partition(".")[0] != "lsa_port"

    def __getstate__(self) -> dict[str, Any]:
        # What is cached may hold pieces of the texts that were read.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        settings = []
        for name, value in self.__getstate__().items():
            is_list = isinstance(value, Collection) and name not in ("language", "ngrams")
            settings.append(f"{name}=<{len(value)}>" if is_list else f"{name}={value}")
        return f"{type(self).__name__}({', '.join(settings)})"

    def _repr_html_(self) -> str:
        settings = {}
        for name, value in self.__getstate__().items():
            if isinstance(value, str) or not isinstance(value, Collection):
                settings[name] = str(value)
            elif value:
                settings[name] = list_items(sorted(value) if isinstance(value, Set) else value)
        return html_view(type(self).__name__, pd.Series(settings))

    def _normalize_fields(self) -> dict[str, Any]:
        """The fields that can be given in several ways, each in one way."""
        stop_list = [word.strip() for word in word_list(self.stopwords, "stopwords")]
        if self.language is None and self.stemming:
            _require_english(stop_list)
        phrases = (self._lower(each).split() for each in word_list(self.phrases, "phrases"))
        return {
            "language": language_name("english" if self.language is None else self.language),
            "stopwords": frozenset(map(self._lower, stop_list)),
            "phrases": tuple(dict.fromkeys(map(" ".join, phrases))),
        }

    def _mark(self, text: str, wanted: set[str]) -> list[Span]:
        def hits_among(words: list[str]) -> set[str]:
            terms = self.terms_of(self.spell(words))
            return {word for word, term in zip(words, terms, strict=True) if term in wanted}

        if text.isascii() and self.remove_punctuation and not self.pretokenized:
            # This is several times as fast, which a list of hits needs to keep up with typing.
            lines = self._break_ascii(f" {text} ")
            hits = sorted(hits_among(list(set(lines.split()))))
            if not hits:
                return []
            pattern = rf"\n(?:{'|'.join(map(re.escape, hits))})(?=\n)"
            return [(match.start(), match.end() - 1) for match in re.finditer(pattern, lines)]
        spans = list(self.spans(text))
        marked = hits_among(list({text[start:end] for start, end in spans}))
        return [(start, end) for start, end in spans if text[start:end] in marked]

    def _break_ascii(self, text: str) -> str:
        """An ASCII text in lower case, with a line break for each character that is in no word."""
        return text.encode().translate(self._alphabet.ascii_table).decode()

    def _split(self, text: str) -> list[str]:
        """The words of a readable text."""
        if self.phrases:
            text = self._join_phrases(self._lower(text))
        if not self.remove_punctuation:
            return self._pattern.findall(self._lower(text))
        if text.isascii():
            return self._break_ascii(text).split()
        return self._alphabet.word.findall(self._lower(text))

    def _lower(self, text: str) -> str:
        return lower_case(mend(text) if self.mend_typography else text)

    def _stem(self, words: list[str]) -> list[str]:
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
        pattern = word if self.remove_punctuation else f"{word}|{SIGN.pattern}"
        return regex.compile(pattern, regex.V1)

    @cached_property
    def _phrase_rules(self) -> list[tuple[str, regex.Pattern[str], str]]:
        """For each phrase: a piece that a match must hold, the pattern, and the term."""
        inside = self._alphabet.inside_word
        rules = []
        for phrase in self.phrases:
            words = self._alphabet.word.findall(phrase)
            if words:
                pieces = phrase.split()
                literal = r"\s+".join(map(regex.escape, pieces))
                pattern = regex.compile(f"(?<!{inside}){literal}(?!{inside})", regex.V1)
                rules.append((max(pieces, key=len), pattern, "_".join(words)))
        return rules

    def _join_phrases(self, text: str) -> str:
        for piece, pattern, term in self._phrase_rules:
            if piece in text:
                text = pattern.sub(term, text)
        return text

    def _join_token_phrases(self, tokens: list[str]) -> list[str]:
        if not self.phrases:
            return tokens
        return [
            "_".join(tokens[start:end])
            for start, end in self._token_phrases.runs(list(map(self._lower, tokens)))
        ]

    @cached_property
    def _token_phrases(self) -> PhraseFinder:
        return PhraseFinder(tuple(phrase.split()) for phrase in self.phrases)


@dataclass(frozen=True, repr=False)
class TermListTokenizer(Tokenizer):
    """Finds, in new text, the terms that some other program made.

    It keeps whole the ``compounds``, which are the terms that it would split: ``e-mail``, ``c++``.
    """

    kind = "term_list"

    compounds: frozenset[str] = frozenset()

    @classmethod
    def for_terms(
        cls, terms: Collection[str], stemming: bool = False, language: str = "english"
    ) -> TermListTokenizer:
        # Terms that were not mended can only be found in text that is not mended either.
        is_mended = all(mend(term) == term for term in terms)
        plain = Tokenizer(language, mend_typography=is_mended)
        spellings = (" ".join(lower_case(term).split()) for term in terms if not term.isalnum())
        compounds = frozenset(term for term in spellings if plain.words(term) not in ([term], []))
        return cls(language, stemming, None, compounds=compounds, mend_typography=is_mended)

    def words(self, text: str) -> list[str]:
        if not self.compounds:
            return super().words(text)
        chunks = self._lower(text).split()
        words: list[str] = []
        start = 0
        while start < len(chunks):
            compound = self._compound_at(chunks, start)
            words += [compound] if compound else super().words(chunks[start])
            start += compound.count(" ") + 1
        return words

    def locate(self, text: str) -> list[Located]:
        return [
            Located(start, end, self._lower(text[start:end])) for start, end in self.spans(text)
        ]

    def restrict(self, terms: Iterable[str]) -> Self:
        return replace(self, compounds=self.compounds.intersection(map(lower_case, terms)))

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


class Rules:
    """What the library asks of a ``tokenizer`` in order to count, list and find terms.

    These are the answers where each term is its own key. The study's tokenizer has its own.
    """

    learns_forms = False
    """Whether the terms are chosen from the texts that are counted, with `name_terms`."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer

    def identify(self, words: list[str]) -> list[str]:
        """For each word, even one that is left out, a string that its other forms share.

        A word that is left out is no form of a term that has its stem: "will" is not "willing".
        """
        keys, reasons = self.tokenizer.analyze(words)
        return [f"{reason} {key}" for key, reason in zip(keys, reasons, strict=True)]

    def keys_of_terms(self, terms: list[str]) -> list[str]:
        """Terms in a spelling that does not depend on the texts that were counted."""
        return terms

    def keys_of_entry(self, entry: str) -> tuple[str, ...]:
        """What the entries of a user's list share if they mean the same, before any merging."""
        return tuple(entry.lower().split())

    def term_of_stem(self, entry: str) -> str:
        """The term for what a user typed as bare stems, which are not to be stemmed again."""
        return self.tokenizer.spell([entry])[0]

    def show_word(self, word: str) -> str:
        """A word or a phrase as it stands in a list of forms."""
        return word

    def join_words(self, words: Iterable[str]) -> str:
        """Neighbouring words as an entry for ``phrases``."""
        return " ".join(words)

    def locator(self, words: list[str]) -> Callable[[str], list[Located]]:
        """`Tokenizer.locate` for many texts. It may skip what cannot be this run of words."""
        return self.tokenizer.locate

    def term_locator(self, term: str) -> Callable[[str], list[Located]]:
        """As `locator`, for the words of a term or an n-gram as it is shown."""
        return self.tokenizer.locate

    def word_reader(self) -> WordReader:
        """A new reader, which finds the words of many texts at once."""
        tokenizer = self.tokenizer
        needs_more = tokenizer.pretokenized or tokenizer.phrases or tokenizer.remove_xml
        # A lookup table can find the words of an ASCII text, unless a subclass has its own way.
        by_table = type(tokenizer) is Tokenizer and tokenizer.remove_punctuation and not needs_more
        table = tokenizer._alphabet.ascii_table

        def pack(text: str) -> bytes:
            if by_table and text.isascii():
                return text.encode().translate(table)
            return pack_words(tokenizer.words(text))

        return WordReader(pack, self._pack_passages)

    @property
    def splitting(self) -> Hashable:
        """What two tokenizers share if they find the same words and signs in any text."""
        tokenizer = self.tokenizer
        if type(tokenizer) is not Tokenizer:
            return tokenizer
        names = ("language", "phrases", "remove_xml", "pretokenized", "mend_typography")
        return tuple(getattr(tokenizer, name) for name in names)

    def skips(self, word: str) -> bool:
        """Whether this is a sign that `Tokenizer.words` gives only if punctuation stays."""
        tokenizer = self.tokenizer
        if word == PARAGRAPH_END:
            return True
        if tokenizer.pretokenized or tokenizer.has_steps or not SIGN.fullmatch(word):
            return False
        return not tokenizer.words(word)

    def words_in(self, word: str) -> list[str]:
        """The words that were joined into a phrase. Any other is its own."""
        tokenizer = self.tokenizer
        if "_" not in word or not tokenizer.phrases:
            return [word]
        if tokenizer.pretokenized:
            parts = tuple(tokenizer._lower(word).split("_"))
            is_phrase = parts in tokenizer._token_phrases.phrases
        else:
            is_phrase = any(word == term for _, _, term in tokenizer._phrase_rules)
        return list(filter(None, word.split("_"))) if is_phrase else [word]

    @property
    def words_are_terms(self) -> bool:
        """Whether each word that is not left out is its own term, and there are no others."""
        tokenizer = self.tokenizer
        return type(tokenizer) is Tokenizer and not tokenizer.stemming and tokenizer.ngrams == 1

    def with_real_words(self, words: list[str]) -> tuple[Tokenizer, bool]:
        """A tokenizer that knows which of its entries are among the ``words`` of the texts.

        With it comes whether the texts have to be counted again.
        """
        return self.tokenizer, False

    def name_terms(
        self, keys: list[str], words: list[str], uses: np.ndarray, rows: np.ndarray
    ) -> Naming:
        """Choose the term that shows each key. Those of an n-gram have `BREAK` between them.

        For each of the ``words`` of the texts, ``rows`` has the position of its key, or -1.
        """
        return Naming(self.tokenizer, keys, [], may_repeat=False)

    def with_forms_of(self, terms: list[str], keep_others: bool = False) -> Tokenizer:
        """The tokenizer with the forms of these terms in their order, and perhaps the others."""
        return self.tokenizer

    def without_forms(self) -> Tokenizer:
        """The tokenizer without what it learnt in counting, to count other texts afresh."""
        return self.tokenizer

    def _pack_passages(self, text: str, starts: list[int]) -> list[bytes]:
        tokenizer = self.tokenizer
        parts = cut_text(text, starts)
        if tokenizer.pretokenized:
            places = [each.start for each in tokenizer.locate(text)]
            sizes = np.diff(np.searchsorted(places, [0, *starts[1:], len(text)])).tolist()
            return list(map(pack_words, _deal_out(tokenizer.words(text), sizes)))
        found = [tokenizer.words(part) for part in parts] if len(parts) > 1 else []
        if (
            not found
            or type(tokenizer) is not Tokenizer
            or tokenizer.phrases
            or tokenizer.remove_xml
        ):
            # A step may reach across passages, so they only share out the words of the whole.
            found = _deal_out(tokenizer.words(text), list(map(len, found)))
        return [
            pack_words([*words, PARAGRAPH_END] if BLANK_LINE.search(part) else words)
            for words, part in zip(found, parts, strict=True)
        ]


def check_tokenizer(value: object) -> Tokenizer:
    """The argument ``tokenizer``, which is refused unless it is one."""
    if not isinstance(value, Tokenizer):
        raise refusal("tokenizer", value, "a Tokenizer, such as m.recipe.tokenizer")
    return value


def tokenizer_for(corpus: Corpus, tokenizer: Tokenizer) -> Tokenizer:
    """``tokenizer``, set to keep the tokens of ``corpus`` as given if it has any."""
    if not isinstance(corpus, Corpus) or not isinstance(tokenizer, Tokenizer):
        given = f"{type(corpus).__name__} and {type(tokenizer).__name__}"
        raise LsaError(f"Give a Corpus and a Tokenizer, not {given}.")
    return replace(tokenizer, pretokenized=True) if is_pretokenized(corpus) else tokenizer


def word_list(words: Iterable[str] | None, argument: str) -> list[str]:
    """``words`` as a list. As in R, one string is a list of one."""
    if words is None:
        return []
    if isinstance(words, str):
        return [words]
    if not isinstance(words, Iterable):
        raise refusal(argument, words, "a list of words", also=[None])
    return list(map(str, words))


def _deal_out(words: list[str], sizes: list[int]) -> list[list[str]]:
    """Consecutive slices of these sizes. The last has all that is left."""
    return [words[start:end] for start, end in pairwise([0, *accumulate(sizes[:-1]), None])]


def _require_english(stop_list: list[str]) -> None:
    language = stop_list_language(stop_list) if stop_list else None
    if language is not None and language != "english":
        raise LsaError(
            f"The stop words are {language.title()}, but the stems would be English. Name the "
            "language to stem in, as with ",
            Setting("language", language),
            ".",
        )
