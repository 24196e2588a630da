"""A study as a ``.lsa`` file, and back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from lsa_port.core.checks import (
    check_choice,
)
from lsa_port.core.disk import DiskArray
from lsa_port.core.errors import LsaError, listed, warn
from lsa_port.core.memory import fits_in_memory
from lsa_port.core.progress import Progress
from lsa_port.io import Work, output_suffixes
from lsa_port.io.store.files import write_content
from lsa_port.io.store.studies import Partition, Provenance, StudyRecord
from lsa_port.io.tables.writing import output_path
from lsa_port.matrix import Recipe, TextMatrix, count_corpus
from lsa_port.matrix.conforming import conformed_on_use
from lsa_port.matrix.counting import document_frequencies, within_bounds
from lsa_port.matrix.weighting import GLOBAL_WEIGHTS
from lsa_port.space import LSASpace
from lsa_port.study.settings import AUTO, NAMES, Settings, restrict, settings_of, unfitted
from lsa_port.study.sources import (
    Source,
    columns_of,
    fitted_part,
    heading_of,
    resolve,
    with_labels,
    with_true_columns,
)
from lsa_port.study.stages import Stages
from lsa_port.table.repeats import is_repeat
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike
from lsa_port.text.r_tokenizers import StepTokenizer

# GATHERED from study.inference: Works out, as far as it can, the settings behind a space that was
# fitted elsewhere.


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


# GATHERED from study.sharing: A space of words alone, which can be passed on without the
# documents.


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


CONTENTS = ("all", "space", "words")


def save_stages(
    stages: Stages,
    path: PathLike,
    contents: str,
    notes: dict[str, Any],
    themes: Partition | None,
    provenance: Provenance,
    progress: Progress,
) -> None:
    check_choice("contents", contents, CONTENTS)
    output_path(path, "a study", output_suffixes("saved"))
    space, doc_freq = stages.space(progress), stages.doc_freq(progress)
    if contents == "words":
        write_content(path, {"space": word_space(stages, progress)}, progress)
        return
    if contents == "space":
        settings = stages.settings.replace(text=None, label=None, column_kinds={}, k=space.k)
        record = StudyRecord(space.k, settings.to_dict(), doc_freq=doc_freq)
        write_content(path, {"space": space, "study": record}, progress)
        return
    corpus, source = stages.corpus(progress), stages.source
    record = StudyRecord(space.k, stages.settings.to_dict(), stages.is_fixed, doc_freq)
    layout = stages.layouts(progress).get(themes and themes.division)
    record = replace(record, themes=themes, layout=layout, provenance=provenance)
    # Labels that came from subfolders, say, would be lost with those of a column in their place.
    if (
        source.corpus is not None
        and corpus is not source.corpus
        and "label" not in columns_of(source.corpus)
    ):
        record = replace(record, source_labels=source.corpus.labels)
    things = {
        "space": stages.known("full_space"),
        "study": record,
        "corpus": corpus,
        "counts": source.matrix if corpus is None else stages.counts(progress),
        "settings": notes or None,
    }
    write_content(path, things, progress)


def restore_stages(work: Work, record: StudyRecord | None, progress: Progress) -> Stages:
    """The stages of saved work, with its space as it was. Nothing is fitted again."""
    full, corpus = work.space, work.corpus
    # A script may have fitted only some of the documents that it saved.
    if corpus is not None and corpus.names != tuple(full.docs):
        corpus = corpus.subset(full.docs) or None
    if corpus is not None and record is None:
        corpus = with_true_columns(corpus)
    counts, weighted = _matrices(work, corpus, progress)
    stored, is_whole = _usable_settings(record.settings if record else {}, corpus)
    is_fixed = record is None or record.is_fixed or not is_whole or weighted is None
    has_all = is_whole and "local" in stored
    recount = recounter(full, corpus, progress)
    inferred = {} if has_all else infer_settings(full, counts, recount)
    settings = Settings(**inferred | stored)
    k = min(record.k, full.k) if record else full.k
    given: dict[str, Any] = {"full_space": full, "weighted": weighted}
    given |= {"space": full.truncate(k)} | (
        {"default_k": k} if settings.k is None or is_fixed else {}
    )
    if record is not None and record.doc_freq is not None:
        given["doc_freq"] = record.doc_freq
    if record and record.layout is not None and record.layout.shape == (len(full.docs), 2):
        given["layouts"] = {record.themes and record.themes.division: record.layout}
    source = Source(corpus, counts if corpus is None else None)
    if corpus is not None:
        given["counts"] = counts
        if full.recipe.tokenizer is not None:
            given["tokenizer"] = unfitted(full.recipe.tokenizer)
        if record is not None and record.source_labels is not None:
            given["corpus"] = corpus
            source = Source(_with_source_labels(corpus, record.source_labels))
        source = source._replace(steps=repeatable_steps(full, recount, settings, is_fixed))
    settings = resolve(settings, source, saved=settings)
    return Stages(source, settings, is_fixed, **given)


def _matrices(
    work: Work, corpus: Corpus | None, progress: Progress
) -> tuple[TextMatrix | None, TextMatrix | None]:
    """The counts and the weighted matrix of the space's documents, as far as they can be had."""
    space, counts = work.space, work.counts

    def with_weights(m: TextMatrix) -> tuple[TextMatrix, TextMatrix | None]:
        return m, None if space.recipe.unknown else conformed_on_use(m, space.encoder)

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
    while True:
        try:
            label = Settings(**usable).label
            if corpus is not None and label:
                heading_of(corpus, label)
            break
        except LsaError as error:
            for name in [error.setting] if error.setting in usable else list(usable):
                del usable[name]
    if lost := [name for name in stored if name not in usable]:
        warn(
            f"These saved settings are damaged or from a newer release: {listed(lost)}. "
            "The space opens as it was saved, and the other settings hold."
        )
    return usable, not lost


def _with_source_labels(corpus: Corpus, labels: tuple[Any, ...]) -> Corpus:
    unlabelled = with_labels(corpus, False)
    return Corpus(corpus.texts, corpus.names, labels, table=unlabelled.table)
