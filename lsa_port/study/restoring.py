"""The stages of a study, from a ``.lsa`` file or a space.

A space that was fitted elsewhere has no settings, so they are worked out as far as they can be.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from lsa_port.core.errors import LsaError, Quoted, list_items, warn
from lsa_port.core.progress import Progress
from lsa_port.io import Work
from lsa_port.io.store.studies import StudyRecord
from lsa_port.learn.labels import DocumentIndex, labels_for
from lsa_port.matrix import Recipe, TextMatrix, count_corpus
from lsa_port.matrix.conforming import conform_on_use
from lsa_port.matrix.counting import within_bounds
from lsa_port.matrix.weighting import GLOBAL_WEIGHTS
from lsa_port.space import LSASpace
from lsa_port.study.settings import AUTO, NAMES, Settings, is_heading, settings_of
from lsa_port.study.sources import Source, fitted_part, resolve_settings
from lsa_port.study.stages import Stages
from lsa_port.study.tables import (
    columns_of,
    drop_false_roles,
    find_heading,
    with_labels,
)
from lsa_port.text import Corpus, Tokenizer

_Recount = Callable[[], TextMatrix]


def restore_stages(work: Work, record: StudyRecord | None, progress: Progress) -> Stages:
    """The stages of saved work, with its space as it was. Nothing is fitted again."""
    full = work.space
    corpus = _corpus_of_space(work)
    if corpus is not None and record is None:
        corpus = drop_false_roles(corpus)
    counts, weighted = _matrices(work, corpus, progress)
    stored, is_whole = _usable_settings({} if record is None else record.settings, corpus)
    is_fixed = record is None or record.is_fixed or not is_whole or weighted is None
    recount = _make_recount(full, corpus, progress)
    if not is_whole or "local" not in stored:
        stored = _infer_settings(full, counts, recount) | stored
    settings = Settings(**stored)

    k = full.k if record is None else min(record.k, full.k)
    known: dict[str, Any] = {"weighted": weighted}
    if settings.k is None or is_fixed:
        known["default_k"] = k
    if record is not None and record.doc_freq is not None:
        known["doc_freq"] = record.doc_freq
    if corpus is None:
        source = _matrix_source(counts, record)
    else:
        known["counts"] = counts
        if full.recipe.tokenizer is not None:
            known["tokenizer"] = full.recipe.tokenizer.rules.without_forms()
        if record is not None and _has_labels_in_use(corpus, record, settings):
            known["corpus"] = corpus
        steps = _repeatable_steps(full, recount, settings, is_fixed)
        source = Source(_source_corpus(corpus, record), steps=steps)
    settings = resolve_settings(settings, source, saved=settings)
    if record and record.layout is not None and record.layout.shape == (len(full.docs), 2):
        known["layout"] = record.layout
    return Stages.from_space(source, settings, full, k, is_fixed, known)


def _matrix_source(counts: TextMatrix | None, record: StudyRecord | None) -> Source:
    if counts is None or record is None or record.source_labels is None:
        return Source(matrix=counts)
    labels = labels_for(record.source_labels, DocumentIndex.of(counts))
    return Source(matrix=counts, labels=labels, has_points=record.has_points)


def _source_corpus(corpus: Corpus, record: StudyRecord | None) -> Corpus:
    """A saved corpus with the labels that it had before a column gave others."""
    if record is None or record.source_labels is None:
        return corpus
    return corpus.with_table(with_labels(corpus, False).positional_table, record.source_labels)


def _has_labels_in_use(corpus: Corpus, record: StudyRecord, settings: Settings) -> bool:
    """Whether the saved labels are those that were shown. If so, they are not read again."""
    if record.source_labels is not None or settings.label is None:
        return True
    return is_heading(settings.label) and settings.label == columns_of(corpus).get("label")


def _corpus_of_space(work: Work) -> Corpus | None:
    """A script may have fitted only some of the documents that it saved."""
    corpus, names = work.corpus, tuple(work.space.docs)
    if corpus is None or corpus.names == names:
        return corpus
    return corpus.subset(names) if names else None


def _matrices(
    work: Work, corpus: Corpus | None, progress: Progress
) -> tuple[TextMatrix | None, TextMatrix | None]:
    """The counts and the weighted matrix of the space's documents, as far as they can be had."""
    space, counts = work.space, work.counts

    def with_weights(m: TextMatrix) -> tuple[TextMatrix, TextMatrix | None]:
        if corpus is not None:
            m = m.with_row_index(corpus.row_index)
        return m, None if space.recipe.unknown else conform_on_use(m, space.encoder)

    if counts is not None and counts.docs.equals(space.docs):
        # Any matrix may be saved beside a space, so this one need not be its own.
        with suppress(LsaError):
            if corpus is None or not counts.recipe.is_weighted:
                return with_weights(counts)
    if corpus is None:
        return None, None
    return with_weights(space.counts_of(corpus, progress=progress))


def _usable_settings(stored: dict[str, Any], corpus: Corpus | None) -> tuple[dict[str, Any], bool]:
    """Those that this release can follow, and whether that is all of them."""
    usable = {name: value for name, value in stored.items() if name in NAMES}
    while (error := _fault_in(usable, corpus)) is not None:
        if error.setting in usable:
            del usable[error.setting]
        else:
            usable.clear()
    lost = [name for name in stored if name not in usable]
    if lost:
        warn(
            "These saved settings are damaged or from a newer release: ",
            Quoted(list_items(lost)),
            ". The space opens as it was saved, and the other settings hold.",
        )
    return usable, not lost


def _fault_in(stored: dict[str, Any], corpus: Corpus | None) -> LsaError | None:
    try:
        label = Settings(**stored).label
        if corpus is not None and is_heading(label):
            find_heading(corpus, label, "label")
    except LsaError as error:
        return error
    return None


def _make_recount(space: LSASpace, corpus: Corpus | None, progress: Progress) -> _Recount | None:
    """Gives the counts of the fitted texts before any bound. It counts once, and only if called."""
    tokenizer = space.recipe.tokenizer
    if corpus is None or tokenizer is None:
        return None
    # In a space of words alone, all the texts were folded in.
    fitted = fitted_part(corpus, len(space.folded)) or corpus
    return cache(lambda: count_corpus(fitted, tokenizer.rules.without_forms(), progress))


def _infer_settings(
    space: LSASpace, counts: TextMatrix | None, recount: _Recount | None
) -> dict[str, Any]:
    """The settings behind a space that was fitted elsewhere."""
    recipe = space.recipe
    found: dict[str, Any] = {"k": space.k}
    if not recipe.unknown:
        found["local"] = recipe.local
        found["unit_length"] = recipe.unit_length
        found["global_weight"] = _infer_global_weight(recipe, counts)
    if recipe.tokenizer is not None and (recount is not None or counts is None):
        found |= settings_of(recipe.tokenizer)
        if recount is not None:
            found |= _infer_bounds(space, recount())
    return found


def _infer_global_weight(recipe: Recipe, counts: TextMatrix | None) -> str | None:
    """One that cannot be told stays "auto"."""
    weights = recipe.global_weights
    if weights is None or (weights == 1).all():
        return None
    if counts is None:
        return AUTO
    for name, weigh in GLOBAL_WEIGHTS.items():
        with suppress(LsaError):
            ours, theirs = weigh(counts).align(weights, join="inner")
            if len(ours) and np.allclose(ours, theirs, rtol=1e-9, atol=1e-12):
                return name
    return AUTO


def _infer_bounds(space: LSASpace, all_counts: TextMatrix) -> dict[str, int]:
    """The bounds on documents that leave just the space's terms, if there are such."""
    doc_freq = all_counts.document_frequencies()
    is_kept = all_counts.terms.isin(space.terms)
    if not is_kept.any():
        return {}
    least, most = int(doc_freq[is_kept].min()), int(doc_freq[is_kept].max())
    if (within_bounds(doc_freq, least, most) != is_kept).any():
        return {}
    bounds = {}
    if doc_freq.min() < least:
        bounds["min_docs"] = least
    if doc_freq.max() > most:
        bounds["max_docs"] = most
    return bounds


def _repeatable_steps(
    space: LSASpace, recount: _Recount | None, settings: Settings, is_fixed: bool
) -> Tokenizer | None:
    """The space's steps of tm or quanteda, if they and the settings' bounds give its counts."""
    steps = space.recipe.tokenizer
    if recount is None or steps is None or not steps.has_steps:
        return None
    if not is_fixed:
        return steps
    if (space.recipe.min_doc_freq or 1) > 1 or space.recipe.max_doc_freq:
        return None
    counts = recount()
    doc_freq = counts.document_frequencies()
    is_kept = within_bounds(doc_freq, settings.min_docs, settings.max_docs)
    return steps if set(counts.terms[is_kept]) == set(space.terms) else None
