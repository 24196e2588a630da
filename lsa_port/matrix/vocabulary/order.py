"""Sorts the lines of a concordance, so that those with the same neighbours stand together."""

from functools import cache

import pandas as pd
import regex

from lsa_port.errors import LsaError, Setting, unknown_name
from lsa_port.text.collation import collation_key
from lsa_port.text.words.patterns import UNSPACED

_SIDES = ("left", "match", "right")
_WORDS_COMPARED = 3
_LETTER = rf"[\w--{UNSPACED.pattern}]"
_WORD = regex.compile(rf"{UNSPACED.pattern}\p{{M}}*|{_LETTER}+(?:['’]{_LETTER}+)*", regex.V1)


def sort_concordance(uses: pd.DataFrame, by: str) -> pd.DataFrame:
    """Sort a concordance by the words beside the match, the nearest first.

    Three words are compared, in dictionary order and without letter case or punctuation. In a
    script without spaces, each character counts as a word.

    Parameters
    ----------
    uses
        As from `concordance`.
    by
        "left" for the words before the match, "right" for those after it, or "match" for its own
        form and then those after it.

    Returns
    -------
    pandas.DataFrame
        The same rows. Lines with no word on that side come last, and ties keep their order.

    Examples
    --------
    >>> study = lp.Study(["A tall ship", "The old ship", "Ship ahoy"])
    >>> lp.sort_concordance(study.concordance("ship"), "left")["left"].tolist()
    ['The old', 'A tall', '']
    """
    if not isinstance(uses, pd.DataFrame) or not set(_SIDES) <= set(uses):
        raise LsaError(Setting("uses"), " is a concordance, with left, match and right.")
    if by not in _SIDES:
        raise unknown_name("side", by, _SIDES)
    key_of = cache(collation_key)

    def key(text: str) -> tuple[bool, list[str]]:
        words = _WORD.findall(text.casefold())
        nearest = words[: -_WORDS_COMPARED - 1 : -1] if by == "left" else words[:_WORDS_COMPARED]
        return not words, list(map(key_of, nearest))

    keys = [key(text) for text in uses["left" if by == "left" else "right"].tolist()]
    order = sorted(range(len(uses)), key=keys.__getitem__)
    if by == "match":
        order.sort(key=[key_of(form.casefold()) for form in uses["match"].tolist()].__getitem__)
    return uses.iloc[order]
