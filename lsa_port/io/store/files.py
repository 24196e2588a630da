"""Saves a space and its work, or a classifier, in one ``.lsa`` file. See ``docs/lsa-format.md``."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lsa_port.core.errors import LsaError, list_items
from lsa_port.core.progress import Progress, check_progress, silent
from lsa_port.io.archives import damage_error
from lsa_port.io.store.container import Reader, Record, Writer, open_container
from lsa_port.io.store.corpus import read_corpus_record, write_corpus_record
from lsa_port.io.store.matrices import (
    read_matrix_record,
    read_space_record,
    write_matrix_record,
    write_space_record,
)
from lsa_port.io.store.models import read_classifier_record, write_classifier_record
from lsa_port.io.store.studies import StudyRecord, read_study_record, write_study_record
from lsa_port.learn.classifier import Classifier
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike

_BESIDE_A_SPACE = ("corpus", "counts", "settings")


@dataclass(frozen=True, eq=False)
class Work:
    """All that `save` stored, as `load_work` gives it back.

    Parameters
    ----------
    space
        The space, at the k that was in use.
    corpus, counts
        The texts and the matrix, or ``None`` if they were not saved.
    settings
        The free notes, or an empty dict.
    """

    space: LSASpace
    corpus: Corpus | None = None
    counts: TextMatrix | None = None
    settings: dict[str, Any] = field(default_factory=dict)


def save(
    fitted: LSASpace | Classifier,
    path: PathLike,
    *,
    corpus: Corpus | None = None,
    counts: TextMatrix | None = None,
    settings: dict[str, Any] | None = None,
    progress: Progress | None = None,
) -> None:
    """Save a space or a classifier. If that fails or is cancelled, an older file stays whole.

    Even without ``corpus``, the file holds every term and the name of every document, and which
    words a document has can be worked out from it. `Study.save` can write a space of words alone.

    Parameters
    ----------
    fitted
        An `LSASpace` or a `Classifier`. A classifier is saved alone.
    path
        The ``.lsa`` file to write.
    corpus
        The texts, labels and table to keep with a space. It must have all of its documents.
    counts
        Any matrix to keep with a space.
    settings
        Free notes: any dict that JSON can hold.
    progress
        Called with the share that is written.

    Examples
    --------
    >>> lp.save(lp.lsa(lp.example("ship"), 2), "ship.lsa")
    >>> lp.load("ship.lsa").k
    2
    """
    progress = check_progress(progress)
    if isinstance(fitted, Classifier):
        if not (corpus is None and counts is None and settings is None):
            raise LsaError("A classifier is saved alone. Save corpus and the rest with a space.")
        write_content(path, {"classifier": fitted}, progress)
        return
    if not isinstance(fitted, LSASpace):
        raise LsaError(
            f"What is saved must be of type LSASpace or Classifier, not {type(fitted).__name__}."
        )
    missing = _find_missing_documents(fitted, corpus) if isinstance(corpus, Corpus) else []
    if missing:
        raise LsaError(
            f"The corpus is not that of this space: it has no document {list_items(missing)}."
        )
    things = {"space": fitted, "corpus": corpus, "counts": counts, "settings": settings}
    write_content(path, things, progress)


def load(path: PathLike) -> LSASpace | Classifier:
    """Open the space or the classifier in a ``.lsa`` file. It answers as it did before.

    Parameters
    ----------
    path
        A file from `save`, `Study.save`, the command or the app.

    Returns
    -------
    LSASpace or Classifier
        A space has the k that was in use when it was saved.
    """
    with open_container(path, silent) as reader:
        if "classifier" in reader.content:
            return read_classifier_record(reader.content["classifier"], reader)
    return load_space(path, silent)


def load_work(path: PathLike, *, progress: Progress | None = None) -> Work:
    """Open the space in a ``.lsa`` file, with all that was saved beside it.

    Parameters
    ----------
    path
        A file from `save`, `Study.save`, the command or the app.
    progress
        Called with the share that is read.

    Returns
    -------
    Work
        The space, and any texts, counts and notes.
    """
    work, study = read_work(path, _BESIDE_A_SPACE, check_progress(progress))
    return replace(work, space=_truncate_to_saved_k(work.space, study))


def load_space(path: PathLike, progress: Progress) -> LSASpace:
    """The space alone, at the k that was in use."""
    work, study = read_work(path, (), progress)
    return _truncate_to_saved_k(work.space, study)


def read_work(
    path: PathLike, kinds: Iterable[str] = _BESIDE_A_SPACE, progress: Progress = silent
) -> tuple[Work, StudyRecord | None]:
    """The space with all its saved dimensions, and those of ``kinds`` that the file has."""
    with open_container(path, progress) as reader:
        content = reader.content
        keys = [key for key in ("space", "study", *kinds) if key in content]
        things = {key: _KINDS[key].read(content[key], reader) for key in keys}
    if "space" not in things:
        raise LsaError(
            f"{str(path)!r} holds no space. It holds {list_items(content) or 'nothing'}."
        )
    study = things.pop("study", None)
    work = Work(**things)
    if work.corpus is not None and _find_missing_documents(work.space, work.corpus):
        raise damage_error(path, "its texts are not those of its space")
    if study and study.doc_freq is not None and len(study.doc_freq) != len(work.space.terms):
        raise damage_error(path, "its frequencies are not those of its terms")
    return work, study


def write_content(path: PathLike, things: dict[str, Any], progress: Progress) -> None:
    """Write each thing that is not ``None`` under its key, which is a kind of content."""
    writer, content = Writer(), {}
    for key, thing in things.items():
        if thing is None:
            continue
        kind = _KINDS[key]
        if not isinstance(thing, kind.type):
            raise LsaError(
                f"The {key} to save must be of type {kind.type.__name__}, "
                f"not {type(thing).__name__}.",
                setting=key,
            )
        content[key] = kind.write(thing, writer, key)
    writer.write(path, content, progress)


def _truncate_to_saved_k(space: LSASpace, study: StudyRecord | None) -> LSASpace:
    return space if study is None else space.truncate(min(study.k, space.k))


def _find_missing_documents(space: LSASpace, corpus: Corpus) -> list[str]:
    """Those of the space that the corpus lacks."""
    docs = space.docs.tolist()
    if tuple(docs) == corpus.names:
        return []
    names = set(corpus.names)
    return [doc for doc in docs if doc not in names]


def _write_settings(settings: dict[str, Any], _writer: Writer, _name: str) -> Record:
    try:
        return json.loads(json.dumps(settings, allow_nan=False))
    except (TypeError, ValueError, RecursionError) as error:
        raise LsaError(f"The settings can hold only what JSON can: {error}.") from error


def _read_settings(record: Record, _reader: Reader) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise ValueError("the settings are of the wrong type")
    return record


class _Kind(NamedTuple):
    type: type
    write: Callable[[Any, Writer, str], Record]
    read: Callable[[Record, Reader], Any]


_KINDS = {
    "space": _Kind(LSASpace, write_space_record, read_space_record),
    "classifier": _Kind(Classifier, write_classifier_record, read_classifier_record),
    "corpus": _Kind(Corpus, write_corpus_record, read_corpus_record),
    "counts": _Kind(TextMatrix, write_matrix_record, read_matrix_record),
    "study": _Kind(StudyRecord, write_study_record, read_study_record),
    "settings": _Kind(dict, _write_settings, _read_settings),
}
