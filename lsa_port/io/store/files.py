"""Saves a space and its work, or a classifier, in one ``.lsa`` file. See ``docs/lsa-format.md``."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lsa_port.errors import LsaError, listed
from lsa_port.io.archives import damaged
from lsa_port.io.store.container import Reader, Record, Writer, reading
from lsa_port.io.store.corpus import read_corpus_record, write_corpus_record
from lsa_port.io.store.matrices import (
    read_matrix_record,
    read_space_record,
    write_matrix_record,
    write_space_record,
)
from lsa_port.io.store.models import read_classifier_record, write_classifier_record
from lsa_port.learn.classify.classifier import Classifier
from lsa_port.matrix.text_matrix import TextMatrix
from lsa_port.progress import Progress, silent
from lsa_port.space.lsa_space import LSASpace
from lsa_port.text.corpus import Corpus
from lsa_port.text.files import PathLike


@dataclass(frozen=True, eq=False)
class Work:
    """All that `save` stored. What it was not given is ``None``, or empty for ``settings``."""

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
    progress: Progress = silent,
) -> None:
    """Save a space or a classifier. If that fails or is cancelled, an older file stays whole.

    The texts, labels and table are stored only if ``corpus`` is given. ``counts`` is any matrix to
    keep with the space, and ``settings`` any dict that JSON can hold.
    """
    if isinstance(fitted, Classifier):
        if not (corpus is None and counts is None and settings is None):
            raise LsaError("A classifier is saved alone. Save corpus and the rest with a space.")
        write_content(path, {"classifier": fitted}, progress)
        return
    if not isinstance(fitted, LSASpace):
        raise LsaError(
            f"What is saved must be of type LSASpace or Classifier, not {type(fitted).__name__}."
        )
    if isinstance(corpus, Corpus) and (missing := _without_text(fitted, corpus)):
        raise LsaError(
            f"The corpus is not that of this space: it has no document {listed(missing)}."
        )
    things = {"space": fitted, "corpus": corpus, "counts": counts, "settings": settings}
    write_content(path, things, progress)


def load(path: PathLike) -> Any:
    """The `LSASpace` or `Classifier` in a file that `save` wrote. It answers as it did before."""
    with reading(path, silent) as reader:
        kind = "classifier" if "classifier" in reader.content else "space"
    return read_content(path, kind, [], silent)[kind]


def load_work(path: PathLike, *, progress: Progress = silent) -> Work:
    """The space in a file that `save` wrote, with all that was saved beside it."""
    work = Work(**read_content(path, "space", ["corpus", "counts", "settings"], progress))
    if work.corpus is not None and _without_text(work.space, work.corpus):
        raise damaged(path, "its texts are not those of its space")
    return work


def write_content(path: PathLike, things: dict[str, Any], progress: Progress) -> None:
    """Write each thing that is not ``None`` under its key, which is a kind of content."""
    writer, content = Writer(), {}
    for key, thing in things.items():
        if thing is not None:
            _require(key, thing)
            content[key] = _KINDS[key].write(thing, writer, key)
    writer.write(path, content, progress)


def read_content(
    path: PathLike, required: str, optional: Iterable[str], progress: Progress
) -> dict[str, Any]:
    """The ``required`` kind of content, and those of the ``optional`` kinds that the file has."""
    with reading(path, progress) as reader:
        content = reader.content
        if required in content:
            keys = [key for key in (required, *optional) if key in content]
            return {key: _KINDS[key].read(content[key], reader) for key in keys}
    raise LsaError(f"{str(path)!r} holds no {required}. It holds {listed(content) or 'nothing'}.")


def _require(key: str, thing: object) -> None:
    if not isinstance(thing, expected := _KINDS[key].type):
        raise LsaError(
            f"The {key} to save must be of type {expected.__name__}, not {type(thing).__name__}."
        )


def _without_text(space: LSASpace, corpus: Corpus) -> list[str]:
    names = set(corpus.names)
    return [doc for doc in space.docs.tolist() if doc not in names]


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
    "settings": _Kind(dict, _write_settings, _read_settings),
}
