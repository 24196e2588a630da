"""More documents for a study: fitted with the others, or folded into its space."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lsa_port.errors import (
    DocumentNames,
    LsaError,
    Setting,
    collected_warnings,
    listed,
    unknown_name,
    warn,
)
from lsa_port.io import Work
from lsa_port.io.documents.references import without_duplicates
from lsa_port.io.tables.columns import as_list
from lsa_port.io.tables.headings import folded
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.conforming import conformed
from lsa_port.progress import Progress
from lsa_port.study import opening
from lsa_port.study.defaults import NO_DATA
from lsa_port.study.documents.joining import join_corpora
from lsa_port.study.documents.tables import tabled_corpus, whole_table
from lsa_port.study.folding import with_folded
from lsa_port.study.saving import restore_stages
from lsa_port.study.sources import READING, Source, columns_of, paths_in
from lsa_port.study.stages import Stages
from lsa_port.text import Corpus

_OPTIONS = ("text", "label", *READING)


def add(
    stages: Stages,
    given: Any,
    refit: bool,
    options: dict[str, Any],
    files: Sequence[str],
    progress: Progress,
) -> Stages:
    for name in options.keys() - set(_OPTIONS):
        raise unknown_name("option", name, _OPTIONS)
    options = {name: value for name, value in options.items() if value is not None}
    if refit and not stages.source.has_data:
        advice = Setting("refit", False)
        raise LsaError(f"This is {NO_DATA}, so it cannot be fitted again. Use ", advice, ".")
    new, settings = _read(stages, given, options, progress), stages.settings
    if (matrix := stages.source.matrix) is not None:
        source = Source(matrix=matrix.join(matrix.encode(new) if isinstance(new, Corpus) else new))
    elif stages.source.corpus is None:
        return _folded_without_data(stages, new, progress)
    elif isinstance(new, Corpus):
        titles = _title(files, "first documents"), _title(paths_in(given), "added documents")
        corpus = join_corpora(tabled_corpus(stages), new, titles, "label" in options)
        corpus = _without_known_references(corpus, len(stages.docs))
        source = Source(corpus, steps=stages.source.steps)
        settings = settings.replace(**columns_of(corpus))
    else:
        raise LsaError("This is a study of texts, so it takes more texts, and no matrix.")
    if refit:
        return opening.start(source, settings)
    return _folded(stages, Stages(source, settings, stages.is_fixed), progress)


def _without_known_references(corpus: Corpus, known: int) -> Corpus:
    """Two searches of the literature overlap. The first ``known`` documents all stay."""
    table = whole_table(corpus)
    table[position := object()] = range(len(corpus))
    with collected_warnings():
        kept = without_duplicates(table, "the study")[position]
    new = kept[kept >= known].tolist()
    if not (copies := len(corpus) - known - len(new)):
        return corpus
    if not new:
        raise LsaError("The study already has all of these references.")
    warn(f"Left out references that the study already has, {copies:,} in all.")
    return corpus.subset([*range(known), *new])


def _title(paths: Sequence[Any], default: str) -> str:
    return Path(paths[0]).absolute().name if len(paths) == 1 else default


def _read(
    stages: Stages, given: Any, options: dict[str, Any], progress: Progress
) -> Corpus | TextMatrix:
    """The texts are looked for under the study's own heading first."""
    own = None if "text" in options else stages.settings.text
    try:
        with collected_warnings() as notes:
            opened = opening.open_source(given, None, {"text": own} | options, progress)[0]
    except LsaError as error:
        if own is None or error.setting != "text":
            raise
        opened = opening.open_source(given, None, options, progress)[0]
        ours, theirs = (_headings(each.settings.text) for each in (stages, opened))
        if theirs and not {*map(folded, theirs)} <= {*map(folded, ours)}:
            warn(
                f"The new rows have no column {listed(ours)}, so {listed(theirs)} gives the texts."
            )
    else:
        for note in notes:
            warn(note)
    if (new := opened.corpus(progress) or opened.source.matrix) is None:
        raise LsaError(f"What was to be added is {NO_DATA}.")
    return new


def _headings(text: Any) -> list[Any]:
    return list(text) if isinstance(text, tuple) else as_list(text)


def _folded(old: Stages, new: Stages, progress: Progress) -> Stages:
    """``new``, given the fit of ``old`` with its further documents folded in."""
    k, count = old.space(progress).k, len(new.docs) - len(old.docs)
    full, weighted, counts = old.known("full_space"), old.weighted(progress), old.counts(progress)
    if weighted is None or counts is None:
        raise LsaError(f"Nothing can be folded into this space, because {full.recipe.unknown}.")
    weighted = with_folded(weighted, new.source, count, progress)
    added = weighted[:, -count:]
    _warn_of_unknown(added)
    full = full.add(added)
    given = {"weighted": weighted, "full_space": full, "space": full.truncate(k)}
    given |= {name: old.known(name) for name in ("tokenizer", "default_k") if old.known(name)}
    if new.source.corpus is not None:
        given["counts"] = with_folded(counts, new.source, count, progress)
    return Stages(new.source, new.settings, new.is_fixed, **given)


def _folded_without_data(stages: Stages, new: Corpus | TextMatrix, progress: Progress) -> Stages:
    space, full = stages.space(progress), stages.known("full_space")
    _warn_of_unknown(added := conformed(new, space.encoder, progress))
    if space.docs.empty:
        # A space of words alone can keep the new documents' texts, since they are all that it has.
        corpus, counts = (new, None) if isinstance(new, Corpus) else (None, new)
        return restore_stages(Work(space.add(added), corpus, counts), None, progress)
    full = full.add(added)
    given = {name: stages.known(name) for name in ("doc_freq", "default_k", "weighted")}
    given |= {"full_space": full, "space": full.truncate(space.k)}
    return Stages(stages.source, stages.settings, True, **given)


def _warn_of_unknown(added: TextMatrix) -> None:
    if len(lost := added.docs[added.lengths == 0]):
        warn(
            f"Of the {len(added.docs):,} added documents, {len(lost):,} have no term of the space, "
            "so no search ranks them until a refit takes their words in",
            DocumentNames(lost),
            ".",
        )
