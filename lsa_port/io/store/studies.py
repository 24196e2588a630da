"""The record that makes a saved space a study: its settings, and the k that was in use."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lsa_port.io.store.container import Reader, Record, Writer, field
from lsa_port.io.store.provenance import Provenance, read_provenance
from lsa_port.io.store.themes import Partition, read_partition, write_partition
from lsa_port.io.store.values import from_json, to_json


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
