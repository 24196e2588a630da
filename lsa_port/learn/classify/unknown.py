"""Finds the documents that give a model nothing to go by."""

from typing import Any

import numpy as np
import pandas as pd

from lsa_port.learn.documents import Documents, read_documents
from lsa_port.matrix.cells import column_norms
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.recipe import Recipe
from lsa_port.progress import silent
from lsa_port.text.corpus import Corpus

EMPTY = "The text is empty."
NO_KNOWN_TERM = "The text has no term that the model knows."


def reasons_for_no_label(
    new: Any, read: Documents, vocabulary: pd.Index, recipe: Recipe
) -> np.ndarray:
    """For each document of a corpus or matrix, why it gets no label; or ``None``.

    ``read`` is how the model took them, which may be over a selection from its ``vocabulary``.
    """
    reasons = np.full(len(read.counts.docs), None)
    if not len(doubtful := np.flatnonzero(~read.hold_any(vocabulary))):
        return reasons
    encoder = Encoder(vocabulary, recipe.for_counts())
    if isinstance(new, Corpus):
        again = read_documents(new.subset(doubtful), encoder, False, silent)
        is_empty = np.array([not new.texts[at].strip() for at in doubtful.tolist()])
    else:
        again = read_documents(new, read.counts.encoder, False, silent).take(doubtful)
        is_empty = column_norms(again.counts.cells) == 0
    is_unknown = ~again.hold_any(vocabulary)
    reasons[doubtful[is_unknown]] = np.where(is_empty, EMPTY, NO_KNOWN_TERM)[is_unknown].tolist()
    return reasons
