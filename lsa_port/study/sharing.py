"""A space of words alone, which can be passed on without the documents."""

from dataclasses import replace

import numpy as np

from lsa_port.errors import LsaError
from lsa_port.matrix.counting import document_frequencies
from lsa_port.memory import fits_in_memory
from lsa_port.progress import Progress
from lsa_port.scratch import DiskArray
from lsa_port.space import LSASpace
from lsa_port.study.documents.repeats import is_repeat
from lsa_port.study.stages import Stages
from lsa_port.study.words.tokenizers import restrict

# The usual smallest cell that statistics offices publish.
MIN_SHARED_DOCS = 5
_ROWS_IN_BLOCK = 4096


def word_space(stages: Stages, progress: Progress) -> LSASpace:
    """The space without its documents, its rare terms, or any list that names other words."""
    space, doc_freq = stages.space(progress), _distinct_doc_freq(stages, progress)
    if doc_freq is None:
        raise LsaError(
            "This space came without its counts, so its rare terms cannot be told from the others. "
            "Start from its texts."
        )
    is_common = doc_freq >= MIN_SHARED_DOCS
    if not is_common.any():
        raise LsaError(
            f"No term is in {MIN_SHARED_DOCS} or more different texts, so there is none to share."
        )
    terms, recipe = space.terms[is_common], space.recipe
    weights = recipe.global_weights
    recipe = replace(
        recipe,
        tokenizer=recipe.tokenizer and restrict(recipe.tokenizer, terms),
        global_weights=None if weights is None else weights[terms],
    )
    no_documents = np.empty((0, space.k))
    tk = _rows_taken(space.tk.to_numpy(), np.flatnonzero(is_common))
    return LSASpace(tk, space.sk, no_documents, terms, [], recipe=recipe)


def _rows_taken(factor: np.ndarray, rows: np.ndarray) -> np.ndarray:
    if fits_in_memory(len(rows) * factor[0].nbytes):
        return factor[rows]
    taken = DiskArray(factor.dtype, factor.shape[1:])
    for start in range(0, len(rows), _ROWS_IN_BLOCK):
        taken.append(factor[rows[start : start + _ROWS_IN_BLOCK]])
    return taken.rows()


def _distinct_doc_freq(stages: Stages, progress: Progress) -> np.ndarray | None:
    """A text that was sent five times is still one person's."""
    corpus, counts = stages.source.corpus, stages.counts(progress)
    if corpus is None or counts is None:
        return stages.doc_freq(progress)
    is_first, counts = ~is_repeat(corpus.texts), counts.over(stages.space(progress).terms)
    doc_freq, start = np.zeros(len(counts.terms), np.intp), 0
    for part in counts._parts():
        doc_freq += document_frequencies(part[:, is_first[start : start + part.shape[1]]])
        start += part.shape[1]
    return doc_freq
