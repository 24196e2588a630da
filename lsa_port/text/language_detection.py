"""Which language some texts, or a list of stop words, are in."""

import math
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import pandas as pd
import regex

from lsa_port.core.errors import LsaError
from lsa_port.table.frames import as_pandas, texts_of_table
from lsa_port.table.storage import StoredCells, drop_empty_texts
from lsa_port.text.corpus import Corpus
from lsa_port.text.languages import STOP_WORD_LANGUAGES, standard_stop_words

_PASSAGES = 300
_PASSAGE_LENGTH = 300

# One script, or one of Chinese and Japanese, must have this share of the sample.
_MAJORITY = 2 / 3
# Running text has 20% to 50% of function words, and a list of keywords next to none.
_LEAST_FUNCTION_SHARE = 0.1
# Of the words that tell two languages apart, the winner has more than this many for each other one.
_LEAD = 3

_NOT_PROSE = regex.compile(r"<[/!a-z][^<>]*>?|&#?\w+;|(?:https?:|www\.|@)\S+")
_WORD = regex.compile(r"\b[\p{L}\p{M}]+\b")
_KANA = r"\p{Hiragana}\p{Katakana}ー"
_HAN_OR_KANA = rf"[\p{{Han}}{_KANA}]"
_CLAUSE = regex.compile(f"{_HAN_OR_KANA}+")
_ANY_KANA = regex.compile(f"[{_KANA}]")
# A match is a word or, where there are no spaces, about as much text as one.
_WORD_BY_SCRIPT = regex.compile(
    rf"(?P<han>{_HAN_OR_KANA}{{1,2}})|(?P<thai>\p{{Thai}}{{1,5}})"
    r"|(?P<greek>\p{Greek}{2,})|(?P<tamil>\p{Tamil}+)"
    r"|(?P<latin>\p{Latin}+)|(?P<cyrillic>\p{Cyrillic}+)|(?P<devanagari>\p{Devanagari}+)"
    r"|(?P<arabic>\p{Arabic}[\p{Arabic}\p{M}]*)|(?P<other>\p{L}[\p{L}\p{M}]*)"
)
_SCRIPTS_OF_ONE_LANGUAGE = ("greek", "tamil", "thai")


class _Profile(NamedTuple):
    """The words of a language, and the letters that mark any word as one of its own."""

    words: frozenset[str]
    letters: frozenset[str]


def detect_language(texts: Corpus | str | Iterable[str]) -> str | None:
    """The language that some texts are in, by their script and their function words.

    It reads a sample that is spread over all the texts, and the same one each time.

    Parameters
    ----------
    texts
        A `Corpus`, one text, or a list, Series or dict of texts. Missing values are skipped.

    Returns
    -------
    str or None
        One of ``languages()["stopwords"]``, or ``"thai"``. ``None`` if no language is clear: for
        keywords, a mixture of languages, too little text, or any other language.

    Examples
    --------
    >>> lp.detect_language(["La chambre était propre", "Le lit est trop petit pour nous"])
    'french'
    >>> lp.detect_language(["pump, valve, seal", "rotor, bearing"]) is None
    True
    """
    passages = _passages(_nonempty_texts(texts))
    sample = "\n".join(_NOT_PROSE.sub(" ", _lower(passage)) for passage in passages)
    scripts = Counter(word.lastgroup for word in _WORD_BY_SCRIPT.finditer(sample))
    script = _majority(scripts)
    if script is None or script in _SCRIPTS_OF_ONE_LANGUAGE:
        return script
    if script == "han":
        clauses = _CLAUSE.findall(sample)
        return _majority(Counter("japanese" if _ANY_KANA.search(c) else "chinese" for c in clauses))
    language = _clear_language(Counter(_WORD.findall(sample)), least_words=2)
    return language if language in STOP_WORD_LANGUAGES else None


def stop_list_language(words: Iterable[str]) -> str | None:
    """The language whose function words a user's stop list holds, if that is clear.

    It may be one without a stemmer or a list of ours, such as ``"polish"``.
    """
    # Two could be content words of another language, as "car" and "son" are.
    return _clear_language(Counter({_lower(word.strip()) for word in words}), least_words=3)


def _nonempty_texts(texts: Any) -> Sequence[str]:
    texts = as_pandas(texts)
    if isinstance(texts, pd.DataFrame):
        texts = texts_of_table(texts)
    if isinstance(texts, Corpus):
        texts = texts.texts
    if isinstance(texts, StoredCells):
        return drop_empty_texts(texts)
    if isinstance(texts, Mapping):
        texts = texts.values()
    elif isinstance(texts, str):
        texts = [texts]
    elif not isinstance(texts, Iterable) or getattr(texts, "ndim", 1) != 1:
        raise LsaError(f"Expected a text or a list of texts, not a {type(texts).__name__}.")
    elif hasattr(texts, "tolist"):
        texts = texts.tolist()
    return [text for text in texts if isinstance(text, str) and text]


def _passages(texts: Sequence[str]) -> list[str]:
    """Passages from all over the texts: the middle of each, or several if there are few texts."""
    if len(texts) > _PASSAGES:
        # Equal steps could meet only one of two languages that alternate.
        golden_ratio = (1 + math.sqrt(5)) / 2
        texts = [texts[int(step * golden_ratio % 1 * len(texts))] for step in range(_PASSAGES)]
    passages = []
    for text in texts:
        count = _PASSAGES // len(texts)
        if len(text) <= count * _PASSAGE_LENGTH:
            passages.append(text)
            continue
        for part in range(count):
            start = int((part + 0.5) * len(text) / count) - _PASSAGE_LENGTH // 2
            passages.append(text[start : start + _PASSAGE_LENGTH])
    return passages


def _lower(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return composed.replace("\N{SOFT HYPHEN}", "").replace("İ", "i").lower()


def _majority(counts: Counter[str | None]) -> str | None:
    return next((name for name, n in counts.items() if n >= _MAJORITY * counts.total()), None)


def _clear_language(counts: Counter[str], least_words: int) -> str | None:
    """The language that has the most of these words, if it leads each other one."""

    def total(words: Iterable[str]) -> int:
        return sum(map(counts.__getitem__, words))

    words_with: dict[str, set[str]] = {}
    for word in counts:
        if not word.isascii():
            for letter in word:
                words_with.setdefault(letter, set()).add(word)
    found = {}
    for language, profile in _profiles().items():
        found[language] = counts.keys() & profile.words
        for letter in profile.letters:
            found[language].update(words_with.get(letter, ()))
    best = max(found, key=lambda language: total(found[language]))
    own = found.pop(best)
    is_clear = (
        len(own) >= least_words
        and total(own & _profiles()[best].words) >= _LEAST_FUNCTION_SHARE * counts.total()
        and all(total(own - other) > _LEAD * total(other - own) for other in found.values())
    )
    return best if is_clear else None


@cache
def _profiles() -> dict[str, _Profile]:
    table = tomllib.loads((files("lsa_port.text") / "language_signs.toml").read_text("utf-8"))
    profiles = {}
    for language in sorted({*table, *STOP_WORD_LANGUAGES}):
        entry = table.get(language, {})
        words = frozenset(standard_stop_words(language) + entry.get("words", "").split())
        profiles[language] = _Profile(words, frozenset(entry.get("letters", "")))
    return profiles
