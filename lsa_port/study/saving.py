"""A study as a ``.lsa`` file, and back."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io import Work, output_suffixes
from lsa_port.io.store.files import write_content
from lsa_port.io.store.provenance import Provenance
from lsa_port.io.store.studies import StudyRecord
from lsa_port.io.store.themes import Partition
from lsa_port.io.tables.writing import output_path
from lsa_port.matrix import TextMatrix
from lsa_port.progress import Progress
from lsa_port.study import checks
from lsa_port.study.defaults import resolve
from lsa_port.study.deferred import conformed_on_use
from lsa_port.study.inference import infer_settings, recounter, repeatable_steps
from lsa_port.study.settings import NAMES, Settings
from lsa_port.study.sharing import word_space
from lsa_port.study.sources import Source, columns_of, heading_of, with_labels, with_true_columns
from lsa_port.study.stages import Stages
from lsa_port.study.words.tokenizers import unfitted
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike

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
    checks.checked("contents", contents, checks.one_of(CONTENTS))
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
