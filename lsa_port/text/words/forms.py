"""Chooses the form in which each stem is shown."""

from collections.abc import Sequence

import numpy as np

from lsa_port.text.words.rules import Rules


def commonest_forms(
    rules: Rules, words: list[str], uses: np.ndarray, rows: np.ndarray, keys: Sequence[str]
) -> dict[str, str]:
    """The form for each key, from the ``uses`` of each word and its row in ``keys``, or -1.

    Of forms that are as common, the shortest wins, and then the first in the order of characters.
    A merged term has the name that the user gave it, unless that is a bare stem.
    """
    counted = np.flatnonzero((rows >= 0) & (uses > 0))
    most = np.zeros(len(keys), uses.dtype)
    np.maximum.at(most, rows[counted], uses[counted])
    leaders = counted[uses[counted] == most[rows[counted]]]
    forms: dict[str, str] = {}
    for at, row in zip(leaders.tolist(), rows[leaders].tolist(), strict=True):
        form = words[at] if words[at].isalnum() else rules.form_of(words[at])
        other = forms.setdefault(keys[row], form)
        if other is not form and (len(form), form) < (len(other), other):
            forms[keys[row]] = form

    if names := {key: name for key, name in rules.names.items() if key in forms}:
        is_merged = np.fromiter((key in names for key in keys), bool, len(keys))
        members = counted[is_merged[rows[counted]]].tolist()
        own_forms: dict[str, list[tuple[int, int, str]]] = {key: [] for key in names}
        for at, own_key in zip(members, rules.own_keys([words[at] for at in members]), strict=True):
            key, form = keys[rows[at]], rules.form_of(words[at])
            if own_key == names[key]:
                own_forms[key].append((-uses[at], len(form), form))
        for key, name in names.items():
            is_bare_stem = own_forms[key] and all(form != name for *_, form in own_forms[key])
            forms[key] = min(own_forms[key])[2] if is_bare_stem else name
    return forms
