"""Which documents hold the phrases that a query requires, and none that it excludes."""

from collections.abc import Sequence

import numpy as np

from lsa_port.errors import LsaError, listed, warn
from lsa_port.progress import silent
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.stages import Stages


def documents_meeting(
    stages: Stages, required: Sequence[str], excluded: Sequence[str]
) -> np.ndarray:
    """A mask of the documents."""
    if (required or excluded) and stages.word_index(silent) is None:
        raise LsaError(
            f"Which documents hold {listed([*required, *excluded])} cannot be told from {NO_DATA}.",
            setting="contents",
        )
    allowed = np.ones(len(stages.space(silent).docs), bool)
    for entry in required:
        allowed &= _holders(stages, entry)
    for entry in excluded:
        allowed &= ~_holders(stages, entry)
    return allowed


def _holders(stages: Stages, entry: str) -> np.ndarray:
    space, index = stages.space(silent), stages.word_index(silent)
    assert index is not None
    query, tokenizer = space.read_query(entry), space.encoder.tokenizer
    is_one_term = len(query.rows) == len(tokenizer.words(entry)) == 1
    # The counts of a term lack its uses within the study's phrases.
    if is_one_term and not tokenizer.phrases:
        return index.holders(query.rows[0])
    if (order := stages.word_order(silent)) is not None:
        return order.holders(entry)
    if query.unknown or not query.terms:
        return np.zeros(len(space.docs), bool)
    if not is_one_term:
        warn(f"A matrix has no texts, so {entry!r} is looked for as its terms, in any order.")
    return np.logical_and.reduce([index.holders(row) for row in query.rows])
