"""Makes the stages of a study: from what it was given, or from another study and a change."""

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port.core.errors import LsaError, Setting
from lsa_port.core.progress import Progress, silent
from lsa_port.io import Work
from lsa_port.io.store.files import read_work
from lsa_port.io.store.studies import StudyRecord
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.labels import position_of
from lsa_port.space import LSASpace
from lsa_port.study.saving import restore_stages
from lsa_port.study.settings import AUTO, Settings
from lsa_port.study.sources import (
    NO_DATA,
    READING,
    Source,
    differences,
    is_saved_file,
    read_source,
    refuse_inapplicable,
    refuse_reading,
    resolve,
    with_texts,
)
from lsa_port.study.stages import Stages
from lsa_port.text.language_detection import detect_language, stop_list_language


def open_source(
    given: Any, settings: Settings | None, options: dict[str, Any], progress: Progress
) -> tuple[Stages, dict[str, Any], StudyRecord | None]:
    """The stages, and the notes and the record of a saved file."""
    reading = {name: options[name] for name in READING if options.get(name) is not None}
    changes = {name: value for name, value in options.items() if name not in READING}
    wanted = _checked(settings, Settings()).replace(**changes)
    if is_saved_file(given):
        refuse_reading(reading, "a saved study")
        work, record = read_work(given, progress=progress)
        stages = change(restore_stages(work, record, progress), settings, changes)
        return stages, work.settings, record
    content = read_source(given, wanted, reading, progress)
    if isinstance(content, LSASpace):
        return change(restore_stages(Work(content), None, progress), settings, changes), {}, None
    source = Source(matrix=content) if isinstance(content, TextMatrix) else Source(content)
    if isinstance(given, pd.Series | pd.DataFrame):
        source = source._replace(row_index=given.index)
    refuse_inapplicable([*_given(changes), *differences(wanted, Settings())], source)
    return start(source, wanted), {}, None


def start(source: Source, settings: Settings) -> Stages:
    """Stages of which none is computed."""
    if not source.has_data:
        raise LsaError(f"This is {NO_DATA}, so it cannot be fitted again.", setting="contents")
    if source.corpus is not None and not len(source.corpus):
        raise LsaError("There are no documents to study.")
    return _checked_early(Stages(source, resolve(settings, source)))


def change(stages: Stages, settings: Settings | None, changes: dict[str, Any]) -> Stages:
    old, source = stages.settings, stages.source
    for option in changes.keys() & set(READING):
        raise LsaError(Setting(option), " says how to read a file. Give it to Study with the path.")
    new = _checked(settings, old).replace(**changes)
    if source.corpus is not None and new.text != old.text:
        texts = with_texts(source.corpus, new.text)
        if texts is not source.corpus:
            was_found = new.language == old.language == detect_language(source.corpus.texts)
            is_found_anew = was_found and "language" not in changes
            new = new.replace(language=AUTO) if is_found_anew else new
            return start(source._replace(corpus=texts), new)
    new = _with_stop_list_of_its_language(resolve(new, source, old), old)
    refuse_inapplicable([*_given(changes), *differences(new, old)], source)
    changed = stages.with_settings(new)
    if stages.is_fixed and not changed.is_fixed:
        return start(source, new)
    return _checked_early(changed)


def _with_stop_list_of_its_language(new: Settings, old: Settings) -> Settings:
    """A list that was saved for one language, as an earlier release's was, gives way with it."""
    if new.language == old.language or new.stopwords != old.stopwords:
        return new
    is_outdated = (
        not isinstance(old.stopwords, bool) and stop_list_language(old.stopwords) == old.language
    )
    return new.replace(stopwords=True) if is_outdated else new


def _checked(settings: Settings | None, default: Settings) -> Settings:
    if settings is not None and not isinstance(settings, Settings):
        raise LsaError(
            f"settings is a Settings, not a {type(settings).__name__}. Give single ones by name, "
            "as in text='review', or read a file of them with Settings.load."
        )
    return settings or default


def _given(changes: dict[str, Any]) -> list[str]:
    return [name for name, value in changes.items() if value is not None]


def _checked_early(stages: Stages) -> Stages:
    """A wrong column or word list is refused where it is given, not where it is first needed."""
    if stages.source.corpus is not None:
        stages.corpus(silent)
        stages.tokenizer(silent)
    return stages


# GATHERED from study.documents.cells: Changes one cell of the matrix that a study was given.


def edit_cell(stages: Stages, term: str | int, doc: str | int, value: float) -> Stages:
    if (m := stages.source.matrix) is None:
        why = "its counts follow from its texts" if stages.source.has_data else f"it is {NO_DATA}"
        raise LsaError(f"This study has no matrix of its own to edit: {why}.")
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise LsaError(f"A cell holds a number, not {value!r:.80}.")
    row, column = position_of(term, m.terms, "term"), position_of(doc, m.docs, "document")
    if sparse.issparse(m.cells):
        # Taking the old number away first leaves no rounding error.
        one = sparse.csc_array(([1.0], ([row], [column])), m.shape)
        cells = sparse.csc_array(m.cells - one * m[row, column] + one * float(value))
    else:
        cells = np.array(m.cells, np.float64)
        cells[row, column] = value
    edited = start(Source(matrix=m.with_cells(cells, m.recipe)), stages.settings)
    edited.folded = 0 if stages.is_fixed else stages.folded
    return edited
