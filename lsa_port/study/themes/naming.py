"""A theme's name, made of its telling terms and of the phrases that they stand in."""

import re
from collections.abc import Sequence

import pandas as pd

from lsa_port.matrix import collocations
from lsa_port.text import Corpus, Tokenizer
from lsa_port.text.words.patterns import kind_of

TERMS_FOR_NAME = 12
_ENTRIES_IN_NAME = 3
_PAIRS = 300
# A phrase stands for a term if it is in this share of the texts that have the term.
_PHRASE_SHARE = 0.4
# A word such as "no", "get" or "automatic" seldom ends a clause, and says little without the next.
_SELDOM_LAST, _OPEN_PHRASE_SHARE, _FEWEST_FOR_OPEN_PHRASE = 0.15, 0.1, 5
_SMALL_WORD = 3
_SHORTEST_ROOT, _SHARED_LETTERS = 4, 6


def with_phrases(held: pd.Series, texts: Sequence[str], tokenizer: Tokenizer) -> list[str]:
    """The terms, best first, each as a phrase if that says more, and no word twice.

    ``held`` has, for each term, the number of ``texts`` that hold it. Numbers, and small words
    that find no phrase, come last unless most texts hold them.
    """
    pairs = collocations(Corpus(texts), tokenizer, _PAIRS)["documents"]
    pairs = pairs.sort_values(ascending=False, kind="stable")
    words = {phrase: set(tokenizer(phrase)) for phrase in pairs.index}
    whole = "\n".join(texts).lower()
    entries, fillers, used = list[str](), list[str](), set[str]()
    for term, documents in held.items():
        # The words of a pair or phrase that is itself a term are joined by "_".
        own = term.replace("_", " ").split()
        if any(_are_alike(word, each) for word in (term, *own) for each in used):
            continue
        free = pairs[[term in each and not used & each for each in words.values()]]
        fitting = list(free.index[free >= max(_PHRASE_SHARE * documents, 2)])
        least = max(_OPEN_PHRASE_SHARE * documents, _FEWEST_FOR_OPEN_PHRASE)
        onward = [phrase for phrase in free.index[free >= least] if phrase.startswith(f"{term} ")]
        is_open = not fitting and _is_seldom_last(term, whole)
        fitting += onward * is_open
        entry = fitting[0] if fitting else " ".join(own) or term
        is_small = is_open and not onward and len(term) <= _SMALL_WORD
        is_filler = (
            (is_small or kind_of(term) == "number") and not fitting and 2 * documents < len(texts)
        )
        (fillers if is_filler else entries).append(entry)
        used |= {term, *own, *words.get(entry, ())}
    return entries + fillers


def free_name(entries: list[str], taken: set[str]) -> str:
    longer = (", ".join(entries[:size]) for size in range(_ENTRIES_IN_NAME, TERMS_FOR_NAME))
    first = ", ".join(entries[:_ENTRIES_IN_NAME]) or "theme"
    numbered = (f"{first} ({number})" for number in range(2, len(taken) + 3))
    return next(name for name in (*longer, *numbered) if name and name.casefold() not in taken)


def _is_seldom_last(word: str, text: str) -> bool:
    followers = re.findall(rf"(?<!\w){re.escape(word)}(?!\w)([ -]\w|)", text)
    return followers.count("") < _SELDOM_LAST * len(followers)


def _are_alike(one: str, other: str) -> bool:
    """As "israel" and "israeli" are, which the stemmer keeps apart."""
    root = min(len(one), len(other), _SHARED_LETTERS)
    return one == other or (root >= _SHORTEST_ROOT and one[:root] == other[:root])
