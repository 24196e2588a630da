"""The record that makes a saved space a study: its settings, and the k that was in use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, field, only_strings
from lsa_port.io.store.corpus import from_json, to_json
from lsa_port.matrix.labels import name_index

# GATHERED from io.store.provenance: What a study was read from, which its report states.


class Provenance(NamedTuple):
    """The ``files`` by name, their number of ``documents``, and ``notes`` on what was left out."""

    files: tuple[str, ...] = ()
    documents: int = 0
    notes: tuple[str, ...] = ()


def read_provenance(record: Record) -> Provenance:
    files, notes = (
        tuple(only_strings(field(record, key, list), key)) for key in ("files", "notes")
    )
    return Provenance(files, field(record, "documents", int), notes)


# GATHERED from io.store.themes: The record of a study's themes.


@dataclass(frozen=True, eq=False)
class Partition:
    """Each document is in a part, or in none (-1), and each part in a theme.

    A theme has several parts once it is merged. ``stability`` and ``theme_of`` are by part.
    ``names`` has the user's name for each theme, or ``None``. ``number`` is how many themes were
    asked for, and ``fingerprint`` tells whether the data that they were found in has changed.
    """

    method: str
    number: int | None
    fingerprint: str
    docs: pd.Index
    parts: np.ndarray
    stability: np.ndarray
    theme_of: np.ndarray
    names: tuple[str | None, ...]
    is_edited: bool

    @cached_property
    def themes(self) -> np.ndarray:
        """Each document's theme, or -1."""
        return np.append(self.theme_of, -1)[self.parts]

    @property
    def division(self) -> object:
        """Equal for partitions that differ only in their names and merges."""
        return self.method, self.parts.astype(np.int32).tobytes()


def write_partition(partition: Partition, writer: Writer, name: str) -> Record:
    plain = ("method", "number", "fingerprint", "names", "is_edited")
    arrays = ("parts", "stability", "theme_of")
    return (
        {key: getattr(partition, key) for key in plain}
        | {key: writer.array(f"{name}/{key}", getattr(partition, key)) for key in arrays}
        | {"docs": writer.strings(f"{name}/docs", partition.docs)}
    )


def read_partition(record: Record, reader: Reader) -> Partition:
    found = Partition(
        field(record, "method", str),
        None if record.get("number") is None else field(record, "number", int),
        field(record, "fingerprint", str),
        name_index(reader.strings(record, "docs")),
        reader.array(record, "parts", kinds="i"),
        reader.array(record, "stability"),
        reader.array(record, "theme_of", kinds="i"),
        tuple(None if name is None else str(name) for name in field(record, "names", list)),
        field(record, "is_edited", bool),
    )
    parts = len(found.theme_of)
    if (
        len(found.docs) != len(found.parts)
        or not found.docs.is_unique
        or len(found.stability) != parts
        or not np.array_equal(np.unique(np.append(found.parts, -1)), np.arange(-1, parts))
        or not np.array_equal(np.unique(found.theme_of), np.arange(len(found.names)))
    ):
        raise ValueError("the parts of the themes do not agree")
    return found


@dataclass(frozen=True, eq=False)
class StudyRecord:
    """``settings`` is unchecked JSON. The keys are explained in ``docs/lsa-format.md``."""

    k: int
    settings: dict[str, Any]
    is_fixed: bool = False
    doc_freq: np.ndarray | None = None
    source_labels: tuple[Any, ...] | None = None
    themes: Partition | None = None
    layout: np.ndarray | None = None
    provenance: Provenance | None = None


def write_study_record(study: StudyRecord, writer: Writer, name: str) -> Record:
    record: Record = {"k": study.k, "settings": study.settings, "is_fixed": study.is_fixed}
    if study.doc_freq is not None:
        record["doc_freq"] = writer.array(f"{name}/doc_freq", study.doc_freq)
    if study.source_labels is not None:
        labels = (to_json(label, "A label") for label in study.source_labels)
        record["source_labels"] = writer.values(f"{name}/source_labels", labels)
    if study.themes is not None:
        record["themes"] = write_partition(study.themes, writer, f"{name}/themes")
    if study.layout is not None:
        record["layout"] = writer.array(f"{name}/layout", study.layout)
    if study.provenance is not None:
        record["read"] = study.provenance._asdict()
    return record


def read_study_record(record: Record, reader: Reader) -> StudyRecord:
    if (k := field(record, "k", int)) < 1:
        raise ValueError(f"k is {k}")
    return StudyRecord(
        k,
        field(record, "settings", dict),
        field(record, "is_fixed", bool),
        reader.array(record, "doc_freq", kinds="i") if "doc_freq" in record else None,
        tuple(map(from_json, reader.values(record, "source_labels")))
        if "source_labels" in record
        else None,
        themes=read_partition(record["themes"], reader) if "themes" in record else None,
        layout=reader.array(record, "layout", ndim=2) if "layout" in record else None,
        provenance=read_provenance(record["read"]) if "read" in record else None,
    )
