"""More documents for a study: fitted with the others, or folded into its space."""

from collections.abc import Hashable, Sequence
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from lsa_port.core.errors import (
    DocumentNames,
    LsaError,
    Setting,
    collected_warnings,
    listed,
    unknown_name,
    warn,
)
from lsa_port.core.progress import Progress
from lsa_port.io import Work, column_labels
from lsa_port.io.documents.references import without_duplicates
from lsa_port.io.tables.columns import as_list
from lsa_port.io.tables.joining import FILE_COLUMN, joined
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.arithmetic import joined_names
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.labels import name_index
from lsa_port.study import opening
from lsa_port.study.coding import (
    CODES,
    coded_columns,
    free_heading,
    note_details,
    shared_table,
    tabled_corpus,
    whole_table,
)
from lsa_port.study.saving import restore_stages
from lsa_port.study.sources import NO_DATA, READING, Source, columns_of, paths_in, with_folded
from lsa_port.study.stages import Stages
from lsa_port.table.details import details_of, without_attrs
from lsa_port.table.headings import folded
from lsa_port.table.storage import concatenated, object_series
from lsa_port.text import Corpus
from lsa_port.text.corpus import numbered

# GATHERED from study.documents.joining: Puts the rows of another table under those of a study's
# own.


_FILES = "files"
"""In the details of the column that says where each row came from."""


def join_corpora(own: Corpus, new: Corpus, titles: tuple[str, str], takes_labels: bool) -> Corpus:
    """With ``takes_labels``, the labels of ``new`` go into the label column of ``own``."""
    names = joined_names([name_index(own.names), name_index(new.names)]).tolist()
    first = whole_table(own)
    roles = first.attrs.get("columns", {})
    second = _under_own_headings(new, names[len(own) :], first, takes_labels)
    _name_files(first, second, titles)
    codes = coded_columns(first)
    for heading, corrected in codes.items():
        source = None if corrected is None else _find(corrected, second)
        if source is not None and _find(heading, second) is None:
            second[heading] = second[source]
            note_details(second, heading, {CODES: source})
    table = _one_under_the_other(first, second)
    table.attrs = first.attrs | {"details": _details(table, first, second)}
    corpus = Corpus(concatenated([own.texts, new.texts]), names, table=table)
    if roles.get("label") is None:
        return corpus
    return Corpus(corpus.texts, names, column_labels(corpus, roles["label"]), table=table)


def _find(heading: Hashable, table: pd.DataFrame) -> Any:
    return next((each for each in table.columns if folded(each) == folded(heading)), None)


def _under_own_headings(
    new: Corpus, names: list[str], own: pd.DataFrame, takes_labels: bool
) -> pd.DataFrame:
    """The table of ``new``, with its texts and labels where the study's own table has them."""
    roles, theirs = own.attrs.get("columns", {}), columns_of(new)
    if (table := shared_table(new)) is None:
        table = pd.DataFrame(index=range(len(new)))
        if roles.get("name") is not None or list(new.names) != numbered("d", len(new)):
            table[roles.get("name") or free_heading("name", own.columns)] = names
    texts = as_list(roles.get("text")) or [free_heading("text", [*own.columns, *table.columns])]
    if not {*map(folded, as_list(theirs.get("text")) or [object()])} <= {*map(folded, texts)}:
        _put(table, texts[0], as_list(theirs.get("text")), new.texts, "text")
    if new.labels is not None and (takes_labels or "label" not in theirs):
        heading = roles.get("label") or theirs.get("label") or "label"
        heading = coded_columns(own).get(heading) or heading
        if "label" not in theirs or folded(theirs["label"]) != folded(heading):
            _put(table, heading, as_list(theirs.get("label")), new.labels, "label")
    table.attrs.pop("columns", None)
    return table


def _put(table: pd.DataFrame, heading: Any, source: list[Any], cells: Any, role: str) -> None:
    if _find(heading, table) is not None:
        raise LsaError(
            f"The study takes its {role}s from {heading!r}, and the new rows have that column, so ",
            Setting(role),
            f" cannot name {listed(source) or 'another'}. Rename one of them.",
        )
    if len(source) == 1:
        details = details_of(table).get(source[0], {}).items()
        table.columns = [heading if each == source[0] else each for each in table.columns]
        note_details(table, heading, {k: v for k, v in details if k in ("missing", "formats")})
    else:
        table[heading] = object_series(cells)


def _name_files(first: pd.DataFrame, second: pd.DataFrame, titles: tuple[str, str]) -> None:
    ours, theirs = _file_column(first), _file_column(second)
    cells = None if theirs is None else second.pop(theirs)
    if ours is None or _find(ours, second) is not None:
        earlier = titles[0] if ours is None else first[ours]
        first[ours := free_heading(FILE_COLUMN, [*first.columns, *second.columns])] = earlier
    note_details(first, ours, {**details_of(first).get(ours, {}), _FILES: True})
    second[ours] = free_heading(titles[1], first[ours].unique()) if cells is None else cells


def _file_column(table: pd.DataFrame) -> Any:
    """One that an earlier addition made, or the reading of several files."""
    noted: Any = details_of(table)
    if marked := [name for name in table.columns if noted.get(name, {}).get(_FILES)]:
        return marked[-1]
    if FILE_COLUMN not in table.columns:
        return None
    cells = table[FILE_COLUMN].tolist()
    are_files = all(isinstance(each, str) for each in cells)
    return FILE_COLUMN if are_files and all(PurePath(each).suffix for each in set(cells)) else None


def _one_under_the_other(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    whole = joined({"first": first, "second": second}).iloc[:, :-1]
    headings = [*first.columns, *whole.columns[first.shape[1] :]]
    noted = details_of(whole)
    details = {new: noted[old] for old, new in zip(whole, headings, strict=True) if old in noted}
    whole = without_attrs(whole).set_axis(headings, axis=1)
    # Joining goes cell by cell, which forgets types such as an order of categories.
    for at, dtype in enumerate(first.dtypes):
        cells = whole.iloc[:, at]
        if isinstance(dtype, pd.CategoricalDtype):
            if cells.dropna().map(str).isin(dtype.categories.map(str)).all():
                known = dict(zip(map(str, dtype.categories), dtype.categories, strict=True))
                whole.isetitem(at, cells.astype(object).map(str).map(known).astype(dtype))
        elif dtype.kind in "mM":
            whole.isetitem(at, cells.infer_objects())
    whole.attrs["details"] = details
    return whole


def _details(table: pd.DataFrame, *parts: pd.DataFrame) -> dict[Hashable, Any]:
    """A column of codes that has taken in cells of the user's own is now one of theirs."""
    details: dict[Hashable, Any] = {name: dict(each) for name, each in details_of(table).items()}
    for heading in coded_columns(table):
        for part in parts:
            own = _find(heading, part)
            if own is not None and own not in coded_columns(part) and part[own].notna().any():
                details[heading].pop(CODES, None)
    return details


# GATHERED from study.documents.adding: More documents for a study: fitted with the others, or
# folded into its space.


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
