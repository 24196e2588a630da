"""Stop words and stemmers, by language."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from typing import Any

import snowballstemmer

from lsa_port.core.errors import LsaError, Setting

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
_CODES_WITHOUT_STEMMER = {"chinese": "zh zho chi", "japanese": "ja jpn", "thai": "th tha"}
_NAME_OF_CODE = {
    code: name
    for name, codes in (_CODES | _CODES_WITHOUT_STEMMER).items()
    for code in codes.split()
}

STOP_WORD_LANGUAGES = tuple(sorted([*_CODES, "chinese", "japanese"]))


def language_name(language: str) -> str:
    """``"it"``, ``"Italian"`` and ``"italian"`` all give ``"italian"``."""
    if not isinstance(language, str):
        raise LsaError(Setting("language"), f" is a name such as 'english', not {language!r}.")
    name = language.strip().lower()
    return _NAME_OF_CODE.get(name, name)


def languages() -> dict[str, list[str]]:
    """The languages that have a list of stop words, and those that have a stemmer.

    Returns
    -------
    dict
        Their names, under ``"stopwords"`` and ``"stemming"``.

    Examples
    --------
    >>> sorted(set(lp.languages()["stopwords"]) - set(lp.languages()["stemming"]))
    ['chinese', 'japanese']
    """
    return {"stopwords": list(STOP_WORD_LANGUAGES), "stemming": list(_CODES)}


def stopwords(language: str = "english") -> list[str]:
    """The function words of a language: articles, pronouns, prepositions and the like.

    Negations are not among them, so "clean" and "not clean" stay different texts.

    Parameters
    ----------
    language
        One of ``languages()["stopwords"]``, or its ISO 639 code.

    Returns
    -------
    list of str
        A new list, in lower case.

    Examples
    --------
    >>> [word for word in "it was not very clean".split() if word not in lp.stopwords("english")]
    ['not', 'clean']
    """
    name = language_name(language)
    if name not in STOP_WORD_LANGUAGES:
        raise LsaError(
            f"There is no stop word list for {language!r}. "
            f"Choose from {', '.join(STOP_WORD_LANGUAGES)}, or give your own list.",
            setting="language",
        )
    return list(_stop_list(name))


def standard_stop_words(language: str | None) -> list[str]:
    """As `stopwords`, but a language without a list has none."""
    return stopwords(language) if language in STOP_WORD_LANGUAGES else []


@cache
def _stop_list(language: str) -> tuple[str, ...]:
    lines = (files("lsa_port.text") / "stop_lists" / f"{language}.txt").read_text("utf-8")
    return tuple(word for line in lines.splitlines() for word in line.partition("#")[0].split())


def stemmer(language: str) -> Callable[[list[str]], list[str]]:
    """A new function that stems a list of words. It must stay on one thread."""
    try:
        snowball = _snowball_2(language)
    except (KeyError, UnicodeError):
        raise LsaError(
            f"There is no stemmer for {language!r}. "
            f"Choose from {', '.join(_CODES)}, or turn stemming off.",
            setting="language",
        ) from None
    # Its cache triples the time for words that are all different, as ours are.
    snowball.maxCacheSize = 0
    return snowball.stemWords


def _snowball_2(language: str) -> Any:
    """Snowball 3, known by its "dutch_porter", has other stems than R and than saved studies.

    ``snowballstemmer.stemmer`` would hand over to any PyStemmer that is installed.
    """
    with suppress(ImportError):
        import Stemmer

        if "dutch_porter" not in Stemmer.algorithms():
            return Stemmer.Stemmer(language)
    if find_spec("snowballstemmer.dutch_porter_stemmer"):
        raise LsaError(
            "Stemming needs Snowball 2, and a later version has replaced it. "
            'Run: pip install "snowballstemmer<3"'
        )
    return snowballstemmer._languages[language]()
