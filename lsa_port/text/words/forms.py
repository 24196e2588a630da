"""Chooses the form in which each stem is shown."""

import numpy as np

from lsa_port.text.words.rules import Rules


def commonest_forms(
    rules: Rules, words: list[str], uses: np.ndarray, rows: np.ndarray, keys: list[str]
) -> list[str]:
    """The form for each key, from the ``uses`` of each word and its row in ``keys``, or -1.

    Of forms that are as common, the shortest wins, and then the first in the order of characters.
    A merged term has the name that the user gave it. A key that no word has gets ``""``.
    """
    counted = np.flatnonzero((rows >= 0) & (uses > 0))
    most = np.zeros(len(keys), uses.dtype)
    np.maximum.at(most, rows[counted], uses[counted])
    leaders = counted[uses[counted] == most[rows[counted]]]
    tied = leaders[np.bincount(rows[leaders])[rows[leaders]] > 1]
    spelled = np.array([*words, ""], object)
    ranks = [(len(word), word) for word in spelled[tied].tolist()]
    best: dict[int, int] = {}
    for at, row in enumerate(rows[tied].tolist()):
        if ranks[at] < ranks[best.setdefault(row, at)]:
            best[row] = at

    chosen = np.full(len(keys), len(words))
    chosen[rows[leaders]] = leaders
    chosen[list(best)] = tied[list(best.values())]
    picked = spelled[chosen].tolist()
    forms = [word if word.isalnum() or not word else rules.form_of(word) for word in picked]

    for row in (row for row, key in enumerate(keys) if key in rules.names) if rules.names else ():
        members = counted[rows[counted] == row].tolist()
        members.sort(key=lambda at: (-uses[at], len(words[at]), words[at]))
        if members:
            forms[row] = _merged_form(rules, keys[row], [words[at] for at in members])
    return forms


def _merged_form(rules: Rules, key: str, words: list[str]) -> str:
    """The name of a merged term; or, if that is a bare stem, the first of its own ``words``."""
    name = rules.names[key]
    own = zip(words, rules.own_keys(words), strict=True)
    forms = [rules.form_of(word) for word, own_key in own if own_key == name]
    return forms[0] if forms and name not in forms else name
