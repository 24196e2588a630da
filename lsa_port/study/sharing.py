"""A space of words alone, which can be passed on without the documents."""

from dataclasses import replace

import numpy as np

from lsa_port.errors import LsaError
from lsa_port.space import LSASpace
from lsa_port.study.words import restrict

# The usual smallest cell that statistics offices publish.
MIN_SHARED_DOCS = 5


def word_space(space: LSASpace, doc_freq: np.ndarray | None) -> LSASpace:
    """``space`` without its documents, its rare terms, or any list that names other words."""
    if doc_freq is None:
        raise LsaError(
            "This space came without its counts, so its rare terms cannot be told from the others. "
            "Start from its texts."
        )
    is_common = doc_freq >= MIN_SHARED_DOCS
    if not is_common.any():
        raise LsaError(
            f"No term is in {MIN_SHARED_DOCS} or more documents, so there is none to share."
        )
    terms, recipe = space.terms[is_common], space.recipe
    weights = recipe.global_weights
    recipe = replace(
        recipe,
        tokenizer=recipe.tokenizer and restrict(recipe.tokenizer, terms),
        global_weights=None if weights is None else weights[terms],
    )
    no_documents = np.empty((0, space.k))
    return LSASpace(
        space.tk.to_numpy()[is_common], space.sk, no_documents, terms, [], recipe=recipe
    )
