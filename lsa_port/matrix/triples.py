"""Notes on documents, as (subject, predicate, object).

As in R, they live in a store that a matrix shares with its weighted copies and parts. This store is
the one thing about a matrix that changes.
"""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.matrix.labels import position_of
from lsa_port.matrix.text_matrix import TextMatrix, Triple


def set_triple(m: TextMatrix, subject: Any, predicate: Any, object: Any) -> None:
    """Note ``predicate: object`` on a document.

    Each part may be a list; lists pair up entry by entry. A repeated triple is ignored.

    Parameters
    ----------
    m
        The matrix, which shares its triples with its weighted copies and its parts.
    subject
        A document's name, or its position from 0.
    predicate
        What is noted. Case is ignored.
    object
        Its value, which is kept as text.

    Examples
    --------
    >>> m = lp.example("ship")
    >>> lp.set_triple(m, "d1", "topic", ["sea", "forest"])
    >>> lp.get_triple(m, "d1", "topic")
    ['sea', 'forest']
    """
    _store(m).update(dict.fromkeys(_triples(m, subject, predicate, object)))


def del_triple(m: TextMatrix, subject: Any, predicate: Any, object: Any) -> None:
    """Remove a note from a document.

    Each part may be a list, as for `set_triple`. A triple that is not there changes nothing.

    Parameters
    ----------
    m
        The matrix, which shares its triples with its weighted copies and its parts.
    subject
        A document's name, or its position from 0.
    predicate
        What is noted. Case is ignored.
    object
        Its value, which is kept as text.
    """
    store = _store(m)
    for triple in _triples(m, subject, predicate, object):
        store.pop(triple, None)


def get_triple(
    m: TextMatrix, subject: str | int | None = None, predicate: str | None = None
) -> list[str] | pd.DataFrame:
    """Look up the notes on documents.

    Parameters
    ----------
    m
        The matrix.
    subject
        A document's name, or its position from 0. By default, any.
    predicate
        What was noted. By default, anything.

    Returns
    -------
    list of str or pandas.DataFrame
        The objects, in the order in which they were set. Without a subject or without a predicate,
        the matching triples as a table of subject, predicate and object.
    """
    triples = [triple for triple in _store(m) if triple[0] in m.docs]
    if subject is not None:
        name = _name(m, subject)
        triples = [triple for triple in triples if triple[0] == name]
    if predicate is not None:
        triples = [triple for triple in triples if triple[1] == str(predicate).lower()]
    if subject is None or predicate is None:
        return pd.DataFrame(triples, columns=["subject", "predicate", "object"])
    return [triple[2] for triple in triples]


def _store(m: TextMatrix) -> dict[Triple, None]:
    if not isinstance(m, TextMatrix):
        raise LsaError(f"Triples belong to a TextMatrix, not to a {type(m).__name__}.")
    return m.triple_store


def _name(m: TextMatrix, subject: Any) -> str:
    return m.docs[position_of(subject, m.docs, "document")]


def _triples(m: TextMatrix, *parts: Any) -> list[Triple]:
    lists = [
        [part] if isinstance(part, str) or not isinstance(part, Iterable) else list(part)
        for part in parts
    ]
    lengths = {len(entries) for entries in lists} - {1}
    if len(lengths) > 1:
        raise LsaError("Subjects, predicates and objects must be single, or lists of one length.")
    count = lengths.pop() if lengths else 1
    rows = zip(
        *(entries * count if len(entries) == 1 else entries for entries in lists), strict=True
    )
    return [(_name(m, subject), str(key).lower(), _as_text(value)) for subject, key, value in rows]


def _as_text(value: Any) -> str:
    """As R writes it: 15.0 is "15" and True is "TRUE"."""
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)
