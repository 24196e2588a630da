"""Splits a word with an apostrophe into the whole words that it stands for."""

import re

_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
# "'s" and "'d" each stand for several words, none of which says much.
_ENDINGS = {"ll": ["will"], "re": ["are"], "ve": ["have"], "m": ["am"], "s": [], "d": []}
_CATALAN_ENDINGS = {"m": "em", "t": "et", "s": "es", "l": "el", "n": "en", "ns": "ens", "ls": "els"}

# The article and the plural after an abbreviation or a loan word, as in "cd'en".
_NORDIC = ("danish", "norwegian", "swedish")
_NORDIC_ENDINGS = ("en", "et", "er", "ene", "ens", "ets", "erne", "n", "ar", "arna")

_NEGATED = "do does did is are was were has have had could would should must need ca wo ai"
UNMARKED = {
    **{f"{verb}nt": f"{verb}n't" for verb in _NEGATED.split()},
    **{each.replace("'", ""): each for each in ("i'm", "i've", "you're", "you've", "they're")},
    **{each.replace("'", ""): each for each in ("they've", "that's", "what's", "there's")},
    "cannot": "can't",
}
"""English contractions as they are typed in haste, where that spells no common word."""


def _by_elided_form(words: str) -> dict[str, str]:
    return {f"{word[:-1]}'": word for word in words.split()}


_FRENCH = _by_elided_form("le de je me te se ce ne que jusque lorsque puisque quoique")
_ITALIAN = _by_elided_form(
    "lo di ci mi ti si vi ne una dello allo dallo nello sullo collo questo quello come dove cosa "
    "anche neanche nessuna tutto senza quando quanto qualche mezza bello buona sotto"
)
_ELISIONS = {
    "french": _FRENCH,
    "italian": _ITALIAN,
    "catalan": {"l'": "el", "d'": "de", "m'": "em", "t'": "et", "s'": "es", "n'": "en"},
    "irish": {"d'": "do", "m'": "mo", "b'": "ba"},
    None: _ITALIAN | _FRENCH,
}
_ELIDES = re.compile("[aeiouyhàâäáéèêëíìîïóòôöúùûüœæ0-9]|fh")


def in_full(word: str, language: str | None) -> str:
    """The word that an elided one such as "l'" stands for. Any other stays as it is."""
    return _ELISIONS.get(language, {}).get(word, word)


def is_negated(word: str) -> bool:
    return UNMARKED.get(word, word).endswith("n't")


def split_contraction(word: str, language: str | None) -> list[str]:
    """The words in a lower-case ``word``: "weren't" gives "were", "not"; "n'est" "n'", "est"."""
    if language == "turkish":
        # What follows the apostrophe is a name's case ending.
        return [word.partition("'")[0]]
    before: list[str] = []
    after: list[str] = []
    elisions = _ELISIONS.get(language, {})
    # No real word has more parts, and this bounds the work on one that is not real.
    for _ in range(3):
        head, apostrophe, rest = word.partition("'")
        if head + apostrophe in elisions and _ELIDES.match(rest):
            before, word = [*before, head + apostrophe], rest
            continue
        host, apostrophe, ending = word.rpartition("'")
        if not apostrophe:
            break
        if language == "catalan" and ending in _CATALAN_ENDINGS:
            word, after = host, [_CATALAN_ENDINGS[ending], *after]
        elif language in _NORDIC and ending in _NORDIC_ENDINGS:
            word = host
        elif ending == "t" and host.endswith("n") and host[:-1].isalpha():
            word, after = _BEFORE_NOT.get(host[:-1], host[:-1]), ["not", *after]
        elif ending == "s" or (ending in _ENDINGS and language in (None, "english")):
            word, after = host, _ENDINGS[ending] + after
        else:
            break
    return [*before, word, *after]


def host_word(word: str, language: str | None) -> str:
    """``word`` without what leans on it: "l'hôtel" gives "hôtel", and "waiter's" "waiter"."""
    return next(part for part in split_contraction(word, language) if not part.endswith("'"))
