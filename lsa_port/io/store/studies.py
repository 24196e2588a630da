"""The record that makes a saved space a study: its settings, its k, its themes and its sources."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, read_field, read_texts
from lsa_port.io.store.corpus import from_json, to_json

OTHER = -1
"""Stands for a theme where a document raises none."""

NO_ANSWER = -2
"""Stands for a theme where a text is blank, or only declines to answer."""


class Provenance(NamedTuple):
    """What a study was read from, which its report states.

    It has the ``files`` by name, their number of ``documents``, and ``notes`` on what was left
    out. The notes are redacted: they quote nothing of the user's data. ``filters`` are the
    conditions, in words, by which the documents were selected from more.
    """

    files: tuple[str, ...] = ()
    documents: int = 0
    notes: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ThemeSet:
    """A study's themes. Each is made of one part, or of several once it is merged.

    ``words``, ``stability`` and ``theme_of`` are by part. A document raises a part if it holds any
    of its words; without ``words``, only if that is its main part. ``parts`` has each document's
    main part, or `OTHER` or `NO_ANSWER`.

    ``names`` has the user's name for each theme, and ``default_names`` the one from its words; each
    may be ``None``. ``number`` is how many themes were asked for, ``found_in`` is "texts" or
    "sentences", and ``fingerprint`` tells whether the data that they were found in has changed.
    """

    method: str
    number: int | None
    fingerprint: str
    docs: pd.Index
    parts: np.ndarray
    stability: np.ndarray
    theme_of: np.ndarray
    names: tuple[str | None, ...]
    default_names: tuple[str | None, ...]
    is_edited: bool
    words: tuple[tuple[str, ...], ...] | None = None
    found_in: str = "texts"

    @cached_property
    def themes(self) -> np.ndarray:
        """Each document's main theme."""
        return self.themes_of(self.parts)

    def themes_of(self, parts: np.ndarray) -> np.ndarray:
        return np.append(self.theme_of, [NO_ANSWER, OTHER])[parts]

    def words_of(self, theme: int) -> list[str]:
        """The words of all the parts of a theme, the first of each part first."""
        assert self.words is not None
        parts = [self.words[part] for part in np.flatnonzero(self.theme_of == theme)]
        in_turn = chain.from_iterable(zip_longest(*parts))
        return list(dict.fromkeys(word for word in in_turn if word is not None))


@dataclass(frozen=True, eq=False)
class StudyRecord:
    """``settings`` is unchecked JSON. The keys are explained in ``docs/lsa-format.md``."""

    k: int
    settings: dict[str, Any]
    is_fixed: bool = False
    doc_freq: np.ndarray | None = None
    source_labels: tuple[Any, ...] | None = None
    themes: ThemeSet | None = None
    layout: np.ndarray | None = None
    provenance: Provenance | None = None
    has_points: bool = False


def write_study_record(study: StudyRecord, writer: Writer, name: str) -> Record:
    record: Record = {"k": study.k, "settings": study.settings, "is_fixed": study.is_fixed}
    if study.doc_freq is not None:
        record["doc_freq"] = writer.add_array(f"{name}/doc_freq", study.doc_freq)
    if study.source_labels is not None:
        labels = (to_json(label, "A label") for label in study.source_labels)
        record["source_labels"] = writer.add_list(f"{name}/source_labels", labels)
    if study.has_points:
        record["has_points"] = True
    if study.themes is not None:
        record["themes"] = _write_theme_set(study.themes, writer, f"{name}/themes")
    if study.layout is not None:
        record["layout"] = writer.add_array(f"{name}/layout", study.layout)
    if study.provenance is not None:
        record["read"] = {**study.provenance._asdict(), "is_redacted": True}
    return record


def read_study_record(record: Record, reader: Reader) -> StudyRecord:
    k = read_field(record, "k", int)
    if k < 1:
        raise ValueError(f"k is {k}")
    optional: dict[str, Any] = {}
    if "doc_freq" in record:
        optional["doc_freq"] = reader.read_array(record, "doc_freq", kinds="i")
    if "source_labels" in record:
        labels = reader.read_list(record, "source_labels")
        optional["source_labels"] = tuple(map(from_json, labels))
    if "has_points" in record:
        optional["has_points"] = read_field(record, "has_points", bool)
    if "themes" in record:
        optional["themes"] = _read_theme_set(record["themes"], reader)
    if "layout" in record:
        optional["layout"] = reader.read_array(record, "layout", ndim=2)
    if "read" in record:
        read = record["read"]
        files, notes = tuple(read_texts(read, "files")), tuple(read_texts(read, "notes"))
        documents, filters = read_field(read, "documents", int), tuple(read_texts(read, "filters"))
        optional["provenance"] = Provenance(files, documents, notes, filters)
    settings, is_fixed = read_field(record, "settings", dict), read_field(record, "is_fixed", bool)
    return StudyRecord(k, settings, is_fixed, **optional)


def _write_theme_set(theme_set: ThemeSet, writer: Writer, name: str) -> Record:
    return {
        "method": theme_set.method,
        "number": theme_set.number,
        "fingerprint": theme_set.fingerprint,
        "names": theme_set.names,
        "default_names": theme_set.default_names,
        "is_edited": theme_set.is_edited,
        "words": theme_set.words,
        "found_in": theme_set.found_in,
        "parts": writer.add_array(f"{name}/parts", theme_set.parts),
        "stability": writer.add_array(f"{name}/stability", theme_set.stability),
        "theme_of": writer.add_array(f"{name}/theme_of", theme_set.theme_of),
        "docs": writer.add_strings(f"{name}/docs", theme_set.docs),
    }


def _read_theme_set(record: Record, reader: Reader) -> ThemeSet:
    words = read_field(record, "words", list, None)
    found = ThemeSet(
        read_field(record, "method", str),
        read_field(record, "number", int, None),
        read_field(record, "fingerprint", str),
        reader.read_names(record, "docs", "document"),
        reader.read_array(record, "parts", kinds="i"),
        reader.read_array(record, "stability"),
        reader.read_array(record, "theme_of", kinds="i"),
        _read_names(record, "names"),
        _read_names(record, "default_names"),
        read_field(record, "is_edited", bool),
        None
        if words is None
        else tuple(tuple(read_texts({"words": each}, "words")) for each in words),
        read_field(record, "found_in", str),
    )
    parts = len(found.theme_of)
    names = [name.strip().casefold() for name in found.names if name is not None]
    if (
        found.method not in ("consensus", "kmeans")
        or found.found_in not in ("texts", "sentences")
        or (found.number is not None and found.number < 1)
        or not (found.stability >= 0).all()
        or len(set(names) - {"", "other"}) < len(names)
        or (found.words is not None and (found.method == "kmeans" or not all(found.words)))
    ):
        raise ValueError("the themes have a value that they cannot have")
    if (
        len(found.docs) != len(found.parts)
        or len(found.stability) != parts
        or len(found.default_names) != len(found.names)
        or not np.isin(found.parts, np.arange(NO_ANSWER, parts)).all()
        or not np.array_equal(np.unique(found.theme_of), np.arange(len(found.names)))
        or not (
            np.isin(np.arange(parts), found.parts).all() if words is None else len(words) == parts
        )
    ):
        raise ValueError("the parts of the themes do not agree")
    return found


def _read_names(record: Record, key: str) -> tuple[str | None, ...]:
    return tuple(None if name is None else str(name) for name in read_field(record, key, list))
