"""Which language some texts, or a list of stop words, are in."""

from collections import Counter
from collections.abc import Iterable

import regex

from lsa_port.text.languages import STOP_WORD_LANGUAGES, stopwords

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_SCRIPTS = {"japanese": r"[\p{Hiragana}\p{Katakana}]", "chinese": r"\p{Han}", "thai": r"\p{Thai}"}


def detect_language(texts: Iterable[str]) -> str | None:
    """The language of some texts.

    Parameters
    ----------
    texts
        The texts.

    Returns
    -------
    str or None
        A name such as ``"french"``, or ``None`` if no language is clear.
    """
    every = list(texts)
    sample = " ".join(text[:500] for text in every[:: len(every) // 200 + 1]).lower()
    for language, script in _SCRIPTS.items():
        if len(regex.findall(script, sample)) > len(sample) / 4:
            return language
    return _likeliest(Counter(_WORD.findall(sample)), 0.15)


def stop_list_language(words: Iterable[str]) -> str | None:
    """The language whose function words make up much of a user's stop list, if there is one."""
    return _likeliest(Counter({word.strip().lower() for word in words}), 0.2)


def _likeliest(words: Counter[str], least_share: float) -> str | None:
    hits = {name: sum(words[word] for word in stopwords(name)) for name in STOP_WORD_LANGUAGES}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > least_share * words.total() else None
