"""Texts that give no answer, such as "None", "N/A" and "I don't know"."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import numpy as np
import regex

from lsa_port.text.words import UNSPACED

# A longer text says something, whatever its words.
_LONGEST = 80
_UNSPOKEN = re.compile(r"[/'’`´]|(?<=\b\w)\.\s?(?=\w\b)")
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
    return frozenset(_fold(lists.get(language or "", lists["english"])["signs"]).split())


def _is_non_answer(text: str, language: str | None) -> bool:
    words = _WORD.findall(_UNSPOKEN.sub("", _fold(text)))
    if not words:
        return True
    for signs, allowed, pieces in _vocabularies(language):
        parts = words
        if pieces is not None:
            if any(pieces.sub("", word) for word in words):
                continue
            parts = pieces.findall(" ".join(words))
        if allowed.issuperset(parts) and not signs.isdisjoint(parts):
            return True
    return False


@cache
def _vocabularies(language: str | None) -> list[tuple[set[str], set[str], re.Pattern[str] | None]]:
    """For each language: its signs, all its words, and a pattern if no space parts its words."""
    lists = _lists()
    found = []
    for name in {"english", language} if language in lists else lists:
        signs = set(_fold(lists[name]["signs"]).split())
        allowed = signs | set(_fold(lists[name]["others"]).split())
        pieces = None
        if UNSPACED.search(lists[name]["signs"]):
            pieces = re.compile("|".join(sorted(allowed, key=len, reverse=True)))
        found.append((signs, allowed, pieces))
    return found


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("lsa_port.text") / "non_answers.toml").read_text("utf-8"))


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
