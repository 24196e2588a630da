"""Makes the stages of a study: from what it was given, or from another study and a change."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port import io
from lsa_port.core.checks import check_switch
from lsa_port.core.errors import (
    LsaError,
    Message,
    Quoted,
    Setting,
    collected_warnings,
    list_items,
    warn,
)
from lsa_port.core.progress import Progress, silent
from lsa_port.io import Work
from lsa_port.io.sources import suffix_of
from lsa_port.io.splitting import split_corpus
from lsa_port.io.store.files import read_work
from lsa_port.io.store.studies import Provenance, StudyRecord
from lsa_port.learn.documents import has_items_in_rows, matrix_of_rows
from lsa_port.learn.labels import DocumentIndex, labels_for
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.conforming import as_table
from lsa_port.matrix.labels import position_of
from lsa_port.space import LSASpace
from lsa_port.study.report.redaction import redact_note
from lsa_port.study.restoring import restore_stages
from lsa_port.study.settings import (
    AUTO,
    READING,
    Settings,
    differences,
    is_heading,
    refuse_bare_language,
)
from lsa_port.study.sources import (
    NO_DATA,
    Source,
    refuse_inapplicable,
    resolve_settings,
)
from lsa_port.study.stages import Stages
from lsa_port.study.tables import (
    drop_false_roles,
    is_matrix,
    revise_label_warnings,
    with_labels,
    with_texts,
)
from lsa_port.study.themes.old_names import restore_names
from lsa_port.table.cells import is_prose
from lsa_port.table.columns import Table
from lsa_port.table.frames import as_pandas
from lsa_port.table.numbers import are_mostly_numbers
from lsa_port.text import Corpus
from lsa_port.text.corpus import default_names, make_unique
from lsa_port.text.files import PathLike, existing_path
from lsa_port.text.language_detection import detect_language, stop_list_language

_ITEMS_TO_TELL_PATHS = 20


class Opened(NamedTuple):
    """The stages of a source, and for a saved file its notes and its record."""

    stages: Stages
    notes: dict[str, Any]
    record: StudyRecord | None = None


def open_source(
    given: Any, settings: Settings | None, options: Mapping[str, Any], progress: Progress
) -> Opened:
    """``options`` are settings by name, options of reading, ``labels`` and ``points``."""
    given, options = as_pandas(given), dict(options)
    labels = _pop_labels(options)
    has_points = check_switch("points", options.pop("points", False))
    if labels is None and _is_table_of_points(given, options):
        heading = Table(given).heading(options.pop("label"), setting="label")
        given, labels = given.drop(columns=heading), given[heading]
        has_points = True
    elif has_points and paths_in(given):
        reading = {name: options.pop(name) for name in READING if name in options}
        given, own_labels = _read_points(given, options.pop("label", None), reading)
        labels = own_labels if labels is None else labels
    elif not has_points and labels is not None:
        has_points = has_items_in_rows(as_table(given), labels)
    if has_points:
        given = matrix_of_rows(as_table(given))
    reading = {name: options[name] for name in READING if options.get(name) is not None}
    changes = {name: value for name, value in options.items() if name not in READING}
    wanted = _combine(Settings(), settings, changes)
    if _is_saved_file(given):
        _refuse_reading([*reading, *([] if labels is None else ["labels"])], "a saved study")
        work, record = read_work(given, progress=progress)
        stages = restore_stages(work, record, progress)
        if record is not None and record.themes is not None:
            record = replace(record, themes=restore_names(record.themes, stages, progress))
        return Opened(change(stages, settings, changes), work.settings, record)
    if "language" in changes:
        refuse_bare_language(wanted)
    try:
        with collected_warnings() as notes:
            content = _read_source(given, wanted, reading, progress)
    except LsaError as error:
        if error.setting != "text" or wanted.text is not None or labels is not None:
            raise
        points, labels = _read_points_instead(given, wanted.label, reading, error)
        as_points = {"labels": labels, "points": True}
        return open_source(points, wanted.replace(label=None), as_points, progress)
    if isinstance(content, Corpus):
        notes = revise_label_warnings(notes, content, wanted.column_kinds)
    for note in notes:
        warn(note)
    if isinstance(content, LSASpace):
        _refuse_reading([] if labels is None else ["labels"], "a space")
        stages = restore_stages(Work(content), None, progress)
        return Opened(change(stages, settings, changes), {})
    if labels is not None:
        labels = labels_for(labels, DocumentIndex.of(content))
    if isinstance(content, TextMatrix):
        source = Source(matrix=content, labels=labels, has_points=has_points)
    elif labels is None:
        source = Source(content)
    else:
        source = Source(content.with_table(with_labels(content, False).positional_table, labels))
    refuse_inapplicable([*_names_given(changes), *differences(wanted, Settings())], source)
    return Opened(start(source, wanted), {})


def start(source: Source, settings: Settings, folded: int = 0) -> Stages:
    """Stages of which none is computed."""
    if not source.has_data:
        raise LsaError(f"This is {NO_DATA}, so it cannot be fitted again.", setting="contents")
    if source.corpus is not None and not len(source.corpus):
        raise LsaError("There are no documents to study.")
    return _check_early(Stages(source, resolve_settings(settings, source), folded))


def change(stages: Stages, settings: Settings | None, changes: Mapping[str, Any]) -> Stages:
    """Stages under other ``settings``, or under their own, with some ``changes`` by name."""
    old, source = stages.settings, stages.source
    for name in changes:
        if name in READING:
            advice = " says how to read a file. Give it to Study with the path."
            raise LsaError(Setting(name), advice)
    new = _combine(old, settings, changes)
    if "language" in changes and new.language != old.language:
        refuse_bare_language(new)
    if source.corpus is not None and new.text != old.text:
        corpus = with_texts(source.corpus, new.text)
        if corpus is not source.corpus:
            was_found = new.language == old.language == detect_language(source.corpus.texts)
            if was_found and "language" not in changes:
                new = new.replace(language=AUTO)
            return start(source._replace(corpus=corpus), new)
    new = _update_stop_list(resolve_settings(new, source, old), old)
    refuse_inapplicable([*_names_given(changes), *differences(new, old)], source)
    changed = stages.with_settings(new)
    if stages.is_fixed and not changed.is_fixed:
        return start(source, new)
    return _check_early(changed)


def edit_cell(stages: Stages, term: str | int, doc: Any, value: float) -> Stages:
    """Stages for the matrix that a study was given, with one cell changed."""
    source, m = stages.source, stages.source.matrix
    if m is None:
        why = "its counts follow from its texts" if source.has_data else f"it is {NO_DATA}"
        raise LsaError(f"This study has no matrix of its own to edit: {why}.")
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise LsaError(f"A cell holds a number, not {value!r:.80}.")
    row, column = position_of(term, m.terms, "term"), stages.rows.position(doc)
    if sparse.issparse(m.cells):
        # Taking the old number away first leaves no rounding error.
        one = sparse.csc_array(([1.0], ([row], [column])), m.shape)
        cells = sparse.csc_array(m.cells - one * m[row, column] + one * float(value))
    else:
        cells = np.array(m.cells, np.float64)
        cells[row, column] = value
    edited = source._replace(matrix=m.with_cells(cells, m.recipe))
    return start(edited, stages.settings, 0 if stages.is_fixed else stages.folded)


def paths_in(given: Any) -> list[PathLike]:
    """The files or folders that a study is given, if it is given any."""
    if isinstance(given, str | os.PathLike):
        return [given]
    return list(given) if _is_list_of_paths(given) else []


def input_paths(given: Any) -> list[Path]:
    """The files and folders that a study reads, and so must never replace."""
    return [existing_path(path).absolute() for path in paths_in(given)]


@contextmanager
def record_warnings() -> Iterator[list[Message]]:
    """As `collected_warnings`, but they are also issued at the end."""
    with collected_warnings() as notes:
        yield notes
    for note in notes:
        warn(note)


def extend_provenance(
    before: Provenance, paths: Sequence[Path], documents: int, notes: Sequence[Message]
) -> Provenance:
    """The record of what was read. It names no folder or document, since a report states it."""
    files = [path.name for path in paths]
    return Provenance(
        (*before.files, *files),
        before.documents + documents,
        (*before.notes, *(redact_note(note, files) for note in notes)),
        before.filters,
    )


def _pop_labels(options: dict[str, Any]) -> Any:
    """The labels that were given for each document, under either name, or ``None``."""
    labels = as_pandas(options.pop("labels", None))
    if labels is None and pd.api.types.is_list_like(options.get("label")):
        labels = as_pandas(options.pop("label"))
    if labels is not None and options.get("label") is not None:
        raise LsaError("Give either ", Setting("label"), " or ", Setting("labels"), ", not both.")
    if isinstance(labels, str):
        advice = Setting("label", labels)
        raise LsaError(Setting("labels"), " has one for each document. For a column: ", advice, ".")
    return list(labels) if isinstance(labels, Iterator) else labels


def _is_table_of_points(given: Any, options: Mapping[str, Any]) -> bool:
    """Whether a DataFrame has numbers alone beside the column that is named as its labels."""
    label = options.get("label")
    if not isinstance(given, pd.DataFrame) or not is_heading(label) or options.get("text"):
        return False
    others = given.drop(columns=Table(given).heading(label, setting="label"))
    return is_matrix(others) and bool(others.notna().any(axis=None))


def _read_points(
    given: Any, label: Any, reading: Mapping[str, Any]
) -> tuple[pd.DataFrame, list[Any] | None]:
    """The numbers of a file's table by the names of its rows, and any labels."""
    _refuse_reading(["split"] if reading.get("split") else [], "points")
    left_out = ("name", "split", "docs_in_rows")
    frame = io.read_table(given, **{key: reading[key] for key in reading if key not in left_out})
    table, found = Table(frame), io.guess_columns(frame)
    label = found.label if label is None else label
    label = table.heading(label, "label") if is_heading(label) else None
    name = reading.get("name", found.name)
    worded = [
        each
        for each in frame
        if each != label and not are_mostly_numbers(frame[each].dropna().tolist())
    ]
    if name is None and len(worded) == 1 and not is_prose(frame[worded[0]].dropna().tolist()):
        name = worded[0]
    name = table.heading(name, "name") if is_heading(name) else None
    headings = [each for each in frame.columns if each not in (label, name)]
    if not headings or set(headings) & set(worded):
        raise LsaError(
            "A table of points has numbers, and at most a column each of names and labels."
        )
    as_numbers = Table(frame, dict.fromkeys(map(str, headings), "number"))
    points = pd.DataFrame({each: as_numbers.column(each).numbers for each in headings})
    gaps = points.columns[points.isna().any()]
    if len(gaps):
        columns = Quoted(list_items(gaps))
        raise LsaError(
            "A point needs all its numbers, and some are missing in ",
            columns,
            ".",
            setting="points",
        )
    names = default_names("d", len(points)) if name is None else table.format_cells(name)
    labels = None if label is None else list(table.column(label, "label").labels)
    return points.set_axis(make_unique(names)), labels


def _read_points_instead(
    given: Any, label: Any, reading: Mapping[str, Any], no_texts: LsaError
) -> tuple[pd.DataFrame, list[Any]]:
    """The labelled points of a file in which no texts were found, or else that error."""
    paths = paths_in(given)
    # A pipe has been used up.
    if not paths or not all(existing_path(at).is_file() for at in paths):
        raise no_texts
    try:
        points, labels = _read_points(given, label, reading)
    except LsaError as reason:
        # Only where it is a table of points is a fault in those the cause to name.
        raise (reason if reason.setting == "points" else no_texts) from None
    if labels is None:
        raise no_texts
    return points, labels


def _is_saved_file(given: Any) -> bool:
    if not isinstance(given, str | os.PathLike) or not _exists(given):
        return False
    # To look into a pipe would use it up.
    return existing_path(given).is_file() and io.format_of(given).is_saved


def _read_source(
    given: Any, settings: Settings, reading: dict[str, Any], progress: Progress
) -> Corpus | TextMatrix | LSASpace:
    """What ``given`` holds. ``reading`` has the options of `read`."""
    text: Any = list(settings.text) if isinstance(settings.text, tuple) else settings.text
    label: Any = settings.label
    if paths_in(given):
        return io.read(given, text=text, label=label, **reading, progress=progress)
    if "split" in reading:
        others = {name: value for name, value in reading.items() if name != "split"}
        whole = _read_source(given, settings, others, progress)
        if not isinstance(whole, Corpus):
            raise LsaError(Setting("split"), f" cannot apply to a {type(whole).__name__}.")
        return split_corpus(whole, reading["split"], progress)
    if isinstance(given, pd.DataFrame) and (text is not None or not is_matrix(given)):
        _refuse_reading([option for option in reading if option != "name"], "a DataFrame")
        corpus = io.corpus_from_table(given, text, label, reading.get("name"))
        return corpus.with_row_index(given.index)
    _refuse_reading(list(reading), f"a {type(given).__name__}")
    if isinstance(given, Corpus):
        return with_texts(drop_false_roles(given), text)
    if isinstance(given, TextMatrix | LSASpace):
        return given
    if sparse.issparse(given) or (isinstance(given, np.ndarray | pd.DataFrame) and given.ndim == 2):
        return TextMatrix(given)
    if isinstance(given, bytes | set) or not isinstance(given, Iterable):
        raise LsaError(
            "A study starts from a path, a list of paths, texts, a table or a matrix; "
            f"not from a {type(given).__name__}."
        )
    return with_texts(Corpus(given), text)


def _refuse_reading(options: list[str], what: str) -> None:
    if options:
        raise LsaError(Setting(options[0]), f" cannot apply to {what}.")


def _exists(name: PathLike) -> bool:
    """An answer such as "" or "..." is no name of a folder."""
    try:
        return bool(str(name).strip("./")) and bool(existing_path(name))
    except LsaError:
        return False


def _is_list_of_paths(given: Any) -> bool:
    """A misspelt name among paths is to be reported, and a text that names a file is a text."""
    if not isinstance(given, list | tuple) or not given:
        return False
    sample = given[:_ITEMS_TO_TELL_PATHS]
    if not all(isinstance(item, str) for item in sample):
        return any(isinstance(item, os.PathLike) for item in sample)
    endings = {suffix for each in io.formats() for suffix in each.suffixes}
    names = [item for item in sample if "://" not in item and suffix_of(PurePath(item)) in endings]
    if 2 * len(names) >= len(sample) and any(map(_exists, names)):
        return True
    return all(_exists(item) or (item in names and len(item.split()) == 1) for item in sample)


def _combine(default: Settings, settings: Settings | None, changes: Mapping[str, Any]) -> Settings:
    if settings is None:
        return default.replace(**changes)
    if not isinstance(settings, Settings):
        raise LsaError(
            f"settings is a Settings, not a {type(settings).__name__}. Give single ones by name, "
            "as in text='review', or read a file of them with Settings.load."
        )
    return settings.replace(**changes)


def _names_given(changes: Mapping[str, Any]) -> list[str]:
    return [name for name, value in changes.items() if value is not None]


def _update_stop_list(new: Settings, old: Settings) -> Settings:
    """A stop list that was made for one language gives way when the language changes."""
    if new.language == old.language or new.stopwords != old.stopwords:
        return new
    if isinstance(old.stopwords, bool) or stop_list_language(old.stopwords) != old.language:
        return new
    return new.replace(stopwords=True)


def _check_early(stages: Stages) -> Stages:
    """A wrong column or word list is refused where it is given, not where it is first needed."""
    if stages.source.corpus is not None:
        stages.corpus(silent)
        stages.tokenizer(silent)
    return stages
