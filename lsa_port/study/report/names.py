"""Finds the words that are likely to be names, so that the user can choose which to mask.

A person's name is a known given name, or follows one or a title. Any other name is a word that the
texts write with a capital letter even within a sentence.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files

import pandas as pd
import regex

from lsa_port.core.progress import Progress
from lsa_port.study.report.redaction import JOINED_SCRIPT, WORD, stem_words
from lsa_port.text.languages import standard_stop_words
from lsa_port.text.spelling import plain_word

_TITLE_WORDS = (
    "mr mrs ms miss dr prof professor doctor nurse herr herrn frau schwester monsieur madame mme "
    "mlle docteur sig signor signora signorina sigra dott dottor dottoressa sr sra srta senor "
    "senora senhor senhora dhr mevr meneer mevrouw fru pan pani pana panem господин госпожа доктор"
)
_TITLES = frozenset(_TITLE_WORDS.split())
# What follows these is a name in any letter case.
_SURE_TITLES = ("mr", "mrs", "herrn", "mme")
# Japanese, Chinese and Korean have no capitals, and put the title after the name.
_HONORIFIC = regex.compile(
    r"(?<![\p{Han}\p{Katakana}お])(?!皆)(?:\p{Han}{2,4}|\p{Katakana}[\p{Katakana}ー]{1,7})"
    r"(?=さん|様|氏)"
    r"|(?![位的个個那这這])\p{Han}(?:先生|小姐|女士)"
    r"|(?<!\p{Hangul})\p{Hangul}{3}(?= ?씨)"
)
# A letter after "@", "#", a digit or an apostrophe starts no word of running text.
_TOKEN = regex.compile(r"(?<![\w@#/.]|\w['’](?=\p{Ll}))[\p{L}\p{M}]++(?![\d_@]|\.\p{Ll})")
_BETWEEN_NAMES = regex.compile(r"\.? ?|-")
_WITHIN_SENTENCE = regex.compile(r",? |-|['’]")
# German gives every noun a capital, but puts few without an article or an inflected word.
_GERMAN_NOUN = regex.compile(r".+(?:ung|heit|keit|schaft|tion|tät|nis|ismus|ment)(?:en|e|se|s)?")
_GERMAN_ARTICLES = regex.compile(r"das|[dkms]?ein|ihr|am|im|zu[mr]|vom|beim|ins|viel")
_GERMAN_INFLECTIONS = ("e", "er", "es", "em", "en", "ie")

_SHORTEST_NAME = 3
_MIN_SHARE_OF_CAPITALS = 0.9
_MIN_TEXTS_AT_START = 3
_EXAMPLE_LETTERS = 24
_TEXTS_BETWEEN_REPORTS = 256


def find_names(
    texts: Sequence[str], language: str | None, shown: Iterable[str], progress: Progress
) -> pd.DataFrame:
    """The table of `Study.likely_names`. ``shown`` is what the report would print."""
    evidence = _Evidence(language)
    for at, text in enumerate(texts):
        if at % _TEXTS_BETWEEN_REPORTS == 0:
            progress("Looking for names", at / len(texts))
        evidence.read(text)
    printed = " ".join(shown)
    printed_words = set(map(plain_word, WORD.findall(printed)))
    rows = {}
    for key, kind in evidence.names(printed_words):
        word, example = evidence.examples[key]
        is_printed = word in printed if JOINED_SCRIPT.match(word) else key in printed_words
        rows[word] = (kind, evidence.documents[key], is_printed, example)
    columns = {"kind": object, "documents": int, "in_report": bool, "example": object}
    table = pd.DataFrame(list(rows.values()), pd.Index(rows, object, name="word"), list(columns))
    order = ["in_report", "kind", "documents"]
    return table.astype(columns).sort_index().sort_values(order, ascending=False, kind="stable")


class _Evidence:
    """How the texts write each word. Words are counted without letter case or accents."""

    def __init__(self, language: str | None) -> None:
        self._language = language
        self._small_words = set(map(plain_word, standard_stop_words(language)))
        self._plain = cache(plain_word)
        self.documents: Counter[str] = Counter()
        self.examples: dict[str, tuple[str, str]] = {}
        """A word as it was written where it first looked like a name, and the text around it."""
        self._in_lower_case: Counter[str] = Counter()
        self._as_name: Counter[str] = Counter()
        self._as_person: Counter[str] = Counter()
        self._as_noun: Counter[str] = Counter()

    def read(self, text: str) -> None:
        keys = set()
        before, end, follows_person = "", 0, False
        for token in _TOKEN.finditer(text):
            word, gap = token[0], text[end : token.start()]
            key = self._plain(word)
            keys.add(key)
            is_person = key in _given_names() or (before in _SURE_TITLES and gap in (" ", ". "))
            if word.islower():
                self._in_lower_case[key] += 1
            elif word[0].isupper() and not word.isupper():
                is_introduced = before in _TITLES or (follows_person and "." not in gap)
                if is_introduced and _BETWEEN_NAMES.fullmatch(gap):
                    is_person = True
                elif before and _WITHIN_SENTENCE.fullmatch(gap):
                    self._count_capital(key, word, before)
                self._note_example(key, word, text, token.start())
            if is_person:
                self._as_person[key] += 1
                self._note_example(key, word, text, token.start())
            follows_person = key in _given_names() and not word.islower()
            before, end = key, token.end()
        for found in () if text.isascii() else _HONORIFIC.finditer(text):
            word = found[0]
            keys.add(word)
            self._as_person[word] += 1
            self._note_example(word, word, text, found.start())
        self.documents.update(keys)

    def names(self, printed: set[str]) -> Iterator[tuple[str, str]]:
        """Each likely name, with its kind.

        A word that only ever starts a sentence may be any rare word, so it counts only if no
        form of it is in lower case, and it is ``printed`` or several texts have it.
        """
        common_stems = set(stem_words(list(self._in_lower_case), self._language))
        for key, (word, _) in self.examples.items():
            is_short = len(key) < _SHORTEST_NAME and not self._as_person[key]
            if is_short or key in self._small_words or key in _TITLES or len(word) < 2:
                continue
            person, other = self._as_person[key], self._as_name[key]
            lower = self._in_lower_case[key]
            if key in _given_names() or (person and 2 * person >= other + lower):
                yield key, "person"
            elif self._as_noun[key] and not person:
                continue
            elif not person + other:
                matters = key in printed or self.documents[key] >= _MIN_TEXTS_AT_START
                if matters and stem_words([key], self._language)[0] not in common_stems:
                    yield key, "other"
            elif person + other >= _MIN_SHARE_OF_CAPITALS * (person + other + lower):
                yield key, "other"

    def _count_capital(self, key: str, word: str, before: str) -> None:
        is_noun = self._language == "german" and (
            _GERMAN_ARTICLES.fullmatch(before)
            or before.endswith(_GERMAN_INFLECTIONS)
            or _GERMAN_NOUN.fullmatch(word)
        )
        (self._as_noun if is_noun else self._as_name)[key] += 1

    def _note_example(self, key: str, word: str, text: str, start: int) -> None:
        if key not in self.examples:
            first, last = max(start - _EXAMPLE_LETTERS, 0), start + len(word) + _EXAMPLE_LETTERS
            words = text[first:last].split()
            # The words at both ends are cut through.
            whole = words[1 if first else 0 : -1 if last < len(text) else None]
            self.examples[key] = word, " ".join(whole if word in " ".join(whole) else words)


@cache
def _given_names() -> frozenset[str]:
    lines = files(__package__).joinpath("given_names.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines for word in line.partition("#")[0].split())
