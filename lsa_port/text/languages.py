"""Stop words and stemmers, by language."""

import runpy
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from typing import Any

import snowballstemmer

from lsa_port.errors import LsaError

# R's stemmer takes ISO 639 codes as well as names.
_CODES = {
    "arabic": "ar ara",
    "basque": "eu eus baq",
    "catalan": "ca cat",
    "danish": "da dan",
    "dutch": "nl nld dut",
    "english": "en eng",
    "finnish": "fi fin",
    "french": "fr fra fre",
    "german": "de deu ger",
    "greek": "el ell gre",
    "hindi": "hi hin",
    "hungarian": "hu hun",
    "indonesian": "id ind",
    "irish": "ga gle",
    "italian": "it ita",
    "lithuanian": "lt lit",
    "nepali": "ne nep",
    "norwegian": "no nor",
    "portuguese": "pt por",
    "romanian": "ro ron rum",
    "russian": "ru rus",
    "spanish": "es spa esl",
    "swedish": "sv swe",
    "tamil": "ta tam",
    "turkish": "tr tur",
}
_NAME_OF_CODE = {code: name for name, codes in _CODES.items() for code in codes.split()}

STOP_WORD_LANGUAGES = (
    "danish",
    "dutch",
    "english",
    "french",
    "german",
    "italian",
    "norwegian",
    "portuguese",
    "russian",
    "spanish",
    "swedish",
    "turkish",
)


def language_name(language: str) -> str:
    """``"it"``, ``"Italian"`` and ``"italian"`` all give ``"italian"``."""
    if not isinstance(language, str):
        raise LsaError(f"language is a name such as 'english', not {language!r}.")
    name = language.strip().lower()
    return _NAME_OF_CODE.get(name, name)


def languages() -> dict[str, list[str]]:
    """The languages that have ``"stopwords"``, and those that have ``"stemming"``."""
    return {"stopwords": list(STOP_WORD_LANGUAGES), "stemming": list(_CODES)}


def stopwords(language: str = "english") -> list[str]:
    """A short, conventional list of a language's function words."""
    name = language_name(language)
    if name not in STOP_WORD_LANGUAGES:
        raise LsaError(
            f"There is no stop word list for {language!r}. "
            f"Choose from {', '.join(STOP_WORD_LANGUAGES)}, or give your own list."
        )
    return list(_stop_lists()[f"STOPWORDS_{'EN_PLUS' if name == 'english' else name.upper()}"])


@cache
def _stop_lists() -> dict[str, Any]:
    # Importing bm25s would load its whole search engine, and Numba and JAX if they are there.
    return runpy.run_path(str(distribution("bm25s").locate_file("bm25s/stopwords.py")))


def stemmer(language: str) -> Callable[[list[str]], list[str]]:
    """A new function that stems a list of words. It must stay on one thread."""
    try:
        snowball: Any = snowballstemmer.stemmer(language)
    except (KeyError, UnicodeError):
        raise LsaError(
            f"There is no stemmer for {language!r}. "
            f"Choose from {', '.join(_CODES)}, or turn stemming off."
        ) from None
    return snowball.stemWords
