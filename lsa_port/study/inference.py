"""Works out, as far as it can, the settings behind a space that was fitted elsewhere."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from lsa_port.errors import LsaError
from lsa_port.matrix import Recipe, TextMatrix, count_corpus
from lsa_port.matrix.counting import document_frequencies, within_bounds
from lsa_port.matrix.weighting import GLOBAL_WEIGHTS
from lsa_port.progress import Progress
from lsa_port.space import LSASpace
from lsa_port.study.folding import fitted_part
from lsa_port.study.settings import AUTO, Settings
from lsa_port.study.words.tokenizers import settings_of, unfitted
from lsa_port.text import Corpus
from lsa_port.text.r_packages.steps import StepTokenizer

Recount = Callable[[], TextMatrix]


def recounter(space: LSASpace, corpus: Corpus | None, progress: Progress) -> Recount | None:
    """Gives the counts of the fitted texts before any bound. It counts once, and only if called."""
    if corpus is None or (tokenizer := space.recipe.tokenizer) is None:
        return None
    # In a space of words alone, all the texts were folded in.
    fitted = fitted_part(corpus, len(space.folded)) or corpus
    return cache(lambda: count_corpus(fitted, unfitted(tokenizer), progress))


def infer_settings(
    space: LSASpace, counts: TextMatrix | None, recount: Recount | None
) -> dict[str, Any]:
    """A weight that cannot be told stays "auto"."""
    recipe = space.recipe
    found: dict[str, Any] = {"k": space.k}
    if not recipe.unknown:
        found |= {"local": recipe.local, "unit_length": recipe.unit_length}
        found["global_weight"] = _global_weight(recipe, counts)
    if recipe.tokenizer is not None and (recount is not None or counts is None):
        found |= settings_of(recipe.tokenizer)
        if recount is not None:
            found |= _bounds(space, recount())
    return found


def repeatable_steps(
    space: LSASpace, recount: Recount | None, settings: Settings, is_fixed: bool
) -> StepTokenizer | None:
    """The space's steps of tm or quanteda, if they and the settings' bounds give its counts."""
    if recount is None or not isinstance(steps := space.recipe.tokenizer, StepTokenizer):
        return None
    if not is_fixed:
        return steps
    if (space.recipe.min_doc_freq or 1) > 1 or space.recipe.max_doc_freq:
        return None
    counts = recount()
    is_kept = within_bounds(
        document_frequencies(counts._held), settings.min_docs, settings.max_docs
    )
    return steps if set(counts.terms[is_kept]) == set(space.terms) else None


def _global_weight(recipe: Recipe, counts: TextMatrix | None) -> str | None:
    weights = recipe.global_weights
    if weights is None or (weights == 1).all():
        return None
    for name, weigh in GLOBAL_WEIGHTS.items() if counts is not None else ():
        with suppress(LsaError):
            ours, theirs = weigh(counts).align(weights, join="inner")
            if len(ours) and np.allclose(ours, theirs, rtol=1e-9, atol=1e-12):
                return name
    return AUTO


def _bounds(space: LSASpace, all_counts: TextMatrix) -> dict[str, int]:
    """The bounds on documents that leave just the space's terms, if there are such."""
    doc_freq, is_kept = document_frequencies(all_counts._held), all_counts.terms.isin(space.terms)
    if not is_kept.any():
        return {}
    least, most = int(doc_freq[is_kept].min()), int(doc_freq[is_kept].max())
    if (within_bounds(doc_freq, least, most) != is_kept).any():
        return {}
    bounds = {"min_docs": least} if doc_freq.min() < least else {}
    return bounds | ({"max_docs": most} if doc_freq.max() > most else {})
