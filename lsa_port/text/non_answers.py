"""Texts that give no answer, such as "None", "N/A" and "I don't know"."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import numpy as np
import regex

from lsa_port.text.spelling import plain_word
from lsa_port.text.words import UNSPACED

# A longer text says something, whatever its words.
_LONGEST = 80
# Apostrophes, and what parts the letters of "N/A" or "n. a.".
_UNSPOKEN = re.compile(r"['’‘`]|(?<=\b\w)\s?[./\\-]\s?(?=\w\b)")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\p{Extended_Pictographic}]+")


def are_non_answers(texts: Iterable[str], language: str | None) -> np.ndarray:
    """A mask of the texts that are blank, are signs alone, or only decline to answer.

    English counts in every language, since forms offer "N/A" everywhere. Without a language that
    has a list, all the lists count.
    """
    known: dict[str, bool] = {}
    found = []
    for text in texts:
        if len(text) > _LONGEST:
            found.append(text.isspace())
            continue
        if text not in known:
            known[text] = _is_non_answer(text, language)
        found.append(known[text])
    return np.array(found, bool)


def denials(language: str | None) -> frozenset[str]:
    """Words such as "no", "not" and "nothing", which are about no subject."""
    lists = _lists()
    return frozenset(lists.get(language or "", lists["english"])["denials"].split())


def _is_non_answer(text: str, language: str | None) -> bool:
    words = " ".join(_WORD.findall(_fold(text)))
    return not words or any(
        not entries.sub("", words).strip() and not signs.isdisjoint(entries.findall(words))
        for signs, entries in _vocabularies(language)
    )


@cache
def _vocabularies(language: str | None) -> list[tuple[set[str], re.Pattern[str]]]:
    """For each language: the entries that show a non-answer, and a pattern of all its entries."""
    lists = _lists()
    found = []
    for name in {"english", language} if language in lists else lists:
        own = lists[name]
        signs = _entries(own["denials"]) | _entries(own.get("codes", ""))
        pattern = "|".join(sorted(signs | _entries(own["others"]), key=len, reverse=True))
        if not UNSPACED.search(own["denials"]):
            pattern = rf"(?<!\S)(?:{pattern})(?!\S)"
        found.append((signs, re.compile(pattern)))
    return found


def _entries(listed: str) -> set[str]:
    return {entry.replace("_", " ") for entry in _fold(listed).split()}


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("lsa_port.text") / "non_answers.toml").read_text("utf-8"))


def _fold(text: str) -> str:
    """People type in capitals and without accents."""
    letters = plain_word(text.replace("´", ""))
    return unicodedata.normalize("NFC", _UNSPOKEN.sub("", letters))
