"""A few documents that speak for a theme."""

import re
from collections.abc import Sequence

import numpy as np

from lsa_port.learn.cluster.items import Rows
from lsa_port.matrix.cells import densified
from lsa_port.study.search.passages import passage
from lsa_port.text import Tokenizer

_CANDIDATES = 300
# A text of fewer terms, such as "works great", says no more than the theme's name.
_TERMS_THAT_SAY_SOMETHING = 8
_NEAR_REPEAT = 0.8
_TITLE = re.compile(r"\s*([^\n]{0,199}[\w)?])[ \t\r]*\n[ \t\r]*\n\s*(?=\S)")


def quote_from(text: str, terms: Sequence[str], tokenizer: Tokenizer, width: int) -> str:
    """The `passage` with most of ``terms``, after the text's title if it has one and it fits."""
    title = _TITLE.match(text)
    if title is None or 2 * len(title[1]) > width:
        return passage(text, terms, tokenizer, width)
    parts = (title[1], width), (text[title.end() :], width - len(title[1]))
    return " — ".join(passage(part, terms, tokenizer, most) for part, most in parts)


def choose_quotes(
    rows: Rows, members: np.ndarray, fit: np.ndarray, lengths: np.ndarray, count: int
) -> list[int]:
    """Positions of up to ``count`` members that fit well, are not too short, and differ.

    ``fit`` and ``lengths``, in terms, are given for all documents.
    """
    worth = np.maximum(fit[members], 1e-9)
    worth *= np.minimum(lengths[members] / _TERMS_THAT_SAY_SOMETHING, 1) ** 2
    # Hundreds of repeats of the best answer must not crowd out the other candidates.
    _, firsts = np.unique(worth.round(12) + lengths[members], return_index=True)
    firsts = firsts if len(members) > _CANDIDATES else np.arange(len(members))
    best = firsts[np.argsort(-worth[firsts], kind="stable")[: max(_CANDIDATES, 3 * count)]]
    candidates, worth = members[best], worth[best]
    vectors, likeness, chosen = rows[candidates], np.zeros(len(best)), list[int]()
    while len(chosen) < count and (is_open := likeness < _NEAR_REPEAT).any():
        pick = int(np.where(is_open, worth * (1 - likeness), -1).argmax())
        chosen.append(int(candidates[pick]))
        likeness = np.maximum(likeness, vectors @ densified(vectors[[pick]])[0])
        likeness[pick] = 1
    return chosen
