"""A study as a ``.lsa`` file: whole, as its space, or as its words alone."""

from typing import Any

from lsa_port.core.checks import check_choice
from lsa_port.core.progress import Progress
from lsa_port.io import output_suffixes
from lsa_port.io.atomic import output_path
from lsa_port.io.store.files import write_content
from lsa_port.io.store.studies import Provenance, StudyRecord, ThemeSet
from lsa_port.study.selection import Selection, without_other_rows
from lsa_port.study.sharing import word_space
from lsa_port.study.stages import Stages
from lsa_port.study.tables import (
    columns_of,
)
from lsa_port.text import Corpus
from lsa_port.text.files import PathLike

_CONTENTS = ("all", "space", "words")


def save_stages(
    stages: Stages,
    path: PathLike,
    contents: str,
    notes: dict[str, Any],
    themes: ThemeSet | None,
    provenance: Provenance,
    progress: Progress,
) -> None:
    check_choice("contents", contents, _CONTENTS)
    output_path(path, "a study", output_suffixes("saved"))
    layout = stages.known("layout")
    stages, themes, _ = without_other_rows(
        Selection(stages, themes if contents == "all" else None, provenance), progress
    )
    space, doc_freq = stages.space(progress), stages.doc_freq(progress)
    if contents == "words":
        write_content(path, {"space": word_space(stages, progress)}, progress)
        return
    if contents == "space":
        settings = stages.settings.replace(text=None, label=None, column_kinds={}, k=space.k)
        record = StudyRecord(space.k, settings.to_dict(), doc_freq=doc_freq)
        write_content(path, {"space": _with_index(space, stages), "study": record}, progress)
        return
    corpus = stages.corpus(progress)
    record = StudyRecord(
        space.k,
        stages.settings.to_dict(),
        stages.is_fixed,
        doc_freq,
        themes=themes,
        layout=layout,
        provenance=provenance,
        source_labels=stages.source.labels or _source_labels(stages.source.corpus, corpus),
        has_points=stages.source.has_points,
    )
    counts = stages.source.matrix if corpus is None else stages.counts(progress)
    things = {
        "space": _with_index(stages.full_space(progress), stages),
        "study": record,
        "corpus": _with_index(corpus, stages),
        "counts": _with_index(counts, stages),
        "settings": notes or None,
    }
    write_content(path, things, progress)


def _with_index(documents: Any, stages: Stages) -> Any:
    """A study whose results go by name still saves the index that its rows came with."""
    if documents is None or stages.source.spare_index is None:
        return documents
    return documents.with_row_index(stages.source.spare_index)


def _source_labels(source: Corpus | None, shown: Corpus | None) -> tuple[Any, ...] | None:
    """Labels that came from subfolders, say, would be lost once a column gives the labels."""
    if source is None or shown is source or "label" in columns_of(source):
        return None
    return source.labels
