"""More documents for a study: fitted with the others, or folded into its space."""

from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from lsa_port.core.errors import (
    DocumentNames,
    LsaError,
    Message,
    Quoted,
    Setting,
    collected_warnings,
    list_items,
    unknown_name,
    warn,
)
from lsa_port.core.progress import Progress
from lsa_port.io import Work, column_labels, file_kind
from lsa_port.io.documents.references import drop_duplicate_references
from lsa_port.io.splitting import add_source_column
from lsa_port.io.tables.joining import FILE_COLUMN, join_tables
from lsa_port.learn.documents import matrix_of_rows
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.arithmetic import join_names
from lsa_port.matrix.conforming import as_table, conform_matrix, is_matrix
from lsa_port.matrix.labels import name_index
from lsa_port.matrix.rows import flatten_index
from lsa_port.study import opening
from lsa_port.study.coding import CODES, coded_columns, corpus_with_table
from lsa_port.study.restoring import restore_stages
from lsa_port.study.settings import READING, ReadingOptions
from lsa_port.study.sources import NO_DATA, Source, append_folded
from lsa_port.study.stages import Stages
from lsa_port.study.tables import (
    columns_of,
    copy_reading_details,
    set_details,
    table_of,
    text_headings,
    whole_table,
)
from lsa_port.table.columns import as_list
from lsa_port.table.details import details_of, without_attrs
from lsa_port.table.headings import fold_text, free_heading
from lsa_port.table.hidden import drop_rows, hidden_rows_of, set_hidden_rows
from lsa_port.table.origins import source_headings
from lsa_port.table.rows import is_among
from lsa_port.table.storage import concatenate_cells, object_series
from lsa_port.text import Corpus
from lsa_port.text.corpus import default_names, make_unique

_OPTIONS = ("text", "label", *READING)
# In the details of the column that says where each row came from.
_FILES = "files"


class AddOptions(ReadingOptions, total=False):
    """The keywords of `Study.add`."""

    text: str | float | Sequence[str | float] | None
    label: str | float | None


def add_documents(
    stages: Stages,
    given: Any,
    refit: bool,
    options: Mapping[str, Any],
    files: Sequence[str],
    progress: Progress,
) -> tuple[Stages, list[Message]]:
    """Stages with the documents of ``given`` last, and the warnings that a report should give.

    The earlier documents were read from ``files``.
    """
    for name in options:
        if name not in _OPTIONS:
            raise unknown_name("option", name, _OPTIONS)
    options = {name: value for name, value in options.items() if value is not None}
    if refit and not stages.source.has_data:
        advice = Setting("refit", False)
        raise LsaError(f"This is {NO_DATA}, so it cannot be fitted again. Use ", advice, ".")
    titles = _title(files, "first documents"), _title(opening.paths_in(given), "added documents")
    with opening.record_warnings() as notes:
        new = _read_documents(stages, given, options, progress)
        if not stages.source.has_data:
            grown = _fold_into_space(stages, new, progress)
        else:
            source = _join_sources(stages, new, titles, "label" in options)
            settings = stages.settings.replace(**columns_of(source.corpus))
            if refit:
                grown = opening.start(source, settings)
            else:
                grown = _fold_in(stages, Stages(source, settings), progress)
    if grown.rows.labels is not None:
        _warn_of_new_labels(new.row_index, grown.rows.labels[len(stages.docs) :])
    return grown, notes


def _read_documents(
    stages: Stages, given: Any, options: Mapping[str, Any], progress: Progress
) -> Corpus | TextMatrix:
    """The texts are looked for under the study's own heading first."""
    if (
        stages.source.has_points
        and not isinstance(given, TextMatrix)
        and is_matrix(as_table(given))
    ):
        return matrix_of_rows(as_table(given))
    own = None if "text" in options else stages.settings.text
    paths = opening.paths_in(given)
    try:
        with opening.record_warnings():
            opened = opening.open_source(given, None, {"text": own, **options}, progress).stages
    except LsaError as error:
        # Plain documents have no columns at all.
        if own is None or not (error.setting == "text" or (paths and file_kind(paths) == "texts")):
            raise
        opened = opening.open_source(given, None, options, progress).stages
        ours, theirs = text_headings(own), text_headings(opened.settings.text)
        if theirs and not _are_among(theirs, ours):
            warn(
                "The new rows have no column ",
                Quoted(list_items(ours)),
                ", so ",
                Quoted(list_items(theirs)),
                " gives the texts.",
            )
    corpus = opened.corpus(progress)
    if corpus is not None:
        return corpus
    if opened.source.matrix is None:
        raise LsaError(f"What was to be added is {NO_DATA}.")
    return opened.source.matrix


def _title(paths: Sequence[Any], default: str) -> str:
    return Path(paths[0]).absolute().name if len(paths) == 1 else default


def _extend_indexes(
    stages: Stages, added: pd.Index | None, names: pd.Index
) -> tuple[pd.Index | None, pd.Index | None]:
    """The row index and the spare index for all the ``names``. A study has at most one of them."""
    new_names = names[len(stages.docs) :]
    if stages.rows.labels is not None:
        return _extend_index(stages.rows.labels, added, new_names), None
    if stages.source.spare_index is not None:
        return None, _extend_index(stages.source.spare_index, added, new_names)
    return None, None


def _extend_index(own: pd.Index, added: pd.Index | None, names: pd.Index) -> pd.Index:
    """``own`` and a label for each new document, which has one of ``names`` and of ``added``.

    Earlier rows keep their labels. New rows keep theirs too, unless those are of another kind or
    would make an earlier label ambiguous. Then they are numbered on, or labelled by their names.
    """
    if added is not None and _can_append(own, added):
        return own.append(added)
    own = flatten_index(own)
    # The labels of a filtered table have gaps, and the next ones may belong to rows left out.
    if own.inferred_type == "integer" and own.nunique() == own.max() - own.min() + 1:
        first = int(own.max()) + 1
        return own.append(pd.RangeIndex(first, first + len(names), name=own.name))
    return own.append(names.rename(own.name))


def _warn_of_new_labels(given: pd.Index | None, labels: pd.Index) -> None:
    """Say if added rows have other ``labels`` than the index that they were ``given`` with."""
    if given is not None and not is_among(labels, given).all():
        warn(
            "The index of the added rows does not continue that of the study, so they are "
            f"labelled {list_items(labels, 3)}."
        )


def _can_append(own: pd.Index, added: pd.Index) -> bool:
    if own.nlevels != added.nlevels or own.inferred_type != added.inferred_type:
        return False
    # Several rows may well have one date, or one value of a column that repeats already.
    may_repeat = isinstance(own, pd.DatetimeIndex | pd.PeriodIndex) or not own.is_unique
    return may_repeat or not is_among(added, own).any()


def _fold_in(old: Stages, new: Stages, progress: Progress) -> Stages:
    """``new``, given the fit of ``old`` with its further documents folded in."""
    k, full = old.space(progress).k, old.full_space(progress)
    weighted, counts = old.weighted(progress), old.counts(progress)
    if weighted is None or counts is None:
        raise LsaError(f"Nothing can be folded into this space, because {full.recipe.unknown}.")
    count = len(new.docs) - len(old.docs)
    known = old.known_of(["tokenizer", "default_k"])
    known["weighted"] = append_folded(weighted, new.source, count, progress)
    if new.source.corpus is not None:
        known["counts"] = append_folded(counts, new.source, count, progress)
    added = known["weighted"][:, -count:]
    _warn_of_unknown(added)
    full = full.add(added).with_row_index(new.rows.labels)
    return Stages.from_space(new.source, new.settings, full, k, old.is_fixed, known)


def _fold_into_space(stages: Stages, new: Corpus | TextMatrix, progress: Progress) -> Stages:
    """For a space that came without its texts or counts."""
    space = stages.space(progress)
    added = conform_matrix(new, space.encoder, progress)
    _warn_of_unknown(added)
    if space.docs.empty:
        # A space of words alone can keep the new documents' texts, since they are all that it has.
        corpus, counts = (new, None) if isinstance(new, Corpus) else (None, new)
        grown = space.add(added).with_row_index(new.row_index)
        return restore_stages(Work(grown, corpus, counts), None, progress)
    full = stages.full_space(progress).add(added)
    row_index, spare_index = _extend_indexes(stages, new.row_index, full.docs)
    known = {"weighted": None, **stages.known_of(["doc_freq", "default_k"])}
    source = Source(spare_index=spare_index)
    full = full.with_row_index(row_index)
    return Stages.from_space(source, stages.settings, full, space.k, True, known)


def _warn_of_unknown(added: TextMatrix) -> None:
    lost = added.docs[added.lengths == 0]
    if len(lost):
        warn(
            f"Of the {len(added.docs):,} added documents, {len(lost):,} have no term of the space, "
            "so no search ranks them until a refit takes their words in",
            DocumentNames(lost),
            ".",
        )


def _join_sources(
    stages: Stages, new: Corpus | TextMatrix, titles: tuple[str, str], takes_labels: bool
) -> Source:
    own = stages.source.matrix
    if own is not None:
        matrix = own.join(own.encode(new) if isinstance(new, Corpus) else new)
        row_index, spare_index = _extend_indexes(stages, new.row_index, matrix.docs)
        labels = stages.source.labels
        if labels is not None:
            added = new.labels if isinstance(new, Corpus) else None
            labels += added or (None,) * (len(matrix.docs) - len(labels))
        matrix = matrix.with_row_index(row_index)
        return stages.source._replace(matrix=matrix, spare_index=spare_index, labels=labels)
    if not isinstance(new, Corpus):
        raise LsaError("This is a study of texts, so it takes more texts, and no matrix.")
    return _join_texts(stages, new, titles, takes_labels)


def _join_texts(stages: Stages, new: Corpus, titles: tuple[str, str], takes_labels: bool) -> Source:
    """With ``takes_labels``, the labels of ``new`` go into the study's own column of labels."""
    known = len(stages.docs)
    corpus = _join_corpora(corpus_with_table(stages), new, titles, takes_labels)
    label = columns_of(corpus).get("label")
    if label is not None:
        labels = column_labels(corpus, label, stages.settings.column_kinds.get(str(label)))
        corpus = corpus.with_table(corpus.positional_table, labels)
    added_index = new.row_index
    kept = _new_references(corpus, known)
    if len(kept) < len(new):
        copies = sorted(set(range(known, len(corpus))) - {known + row for row in kept})
        table = drop_rows(table_of(corpus), copies)
        corpus = corpus.subset([*range(known), *(known + row for row in kept)])
        corpus = corpus.with_table(table, corpus.labels)
        added_index = None if added_index is None else added_index[kept]
    row_index, spare_index = _extend_indexes(stages, added_index, name_index(corpus.names))
    corpus = corpus.with_row_index(row_index)
    return Source(corpus, steps=stages.source.steps, spare_index=spare_index)


def _new_references(corpus: Corpus, known: int) -> list[int]:
    """The added rows to keep, counted from the first of them, since two searches may overlap."""
    table = whole_table(corpus)
    # No heading of the user's can equal this one.
    position = object()
    table[position] = range(len(corpus))
    with collected_warnings():
        distinct = drop_duplicate_references(table, "the study")[position]
    kept = (distinct[distinct >= known] - known).tolist()
    copies = len(corpus) - known - len(kept)
    if copies and not kept:
        raise LsaError("The study already has all of these references.")
    if copies:
        warn(f"Left out references that the study already has, {copies:,} in all.")
    return kept


def _join_corpora(own: Corpus, new: Corpus, titles: tuple[str, str], takes_labels: bool) -> Corpus:
    """Beside texts that were split, each whole one is its own source, whatever its file."""
    names = join_names([name_index(own.names), name_index(new.names)]).tolist()
    first = whole_table(own)
    second = _adopt_headings(new, names[len(own) :], first, takes_labels)
    if source_headings(first) and not source_headings(second):
        add_source_column(second, names[len(own) :])
    elif source_headings(second) and not source_headings(first):
        add_source_column(first, own.names)
    _add_file_column(first, second, titles)
    _copy_corrected_columns(first, second)
    table = _stack_tables(first, second)
    hidden = hidden_rows_of(table)
    table.attrs = first.attrs | {"details": _join_details(table, first, second)}
    set_hidden_rows(table, hidden)
    return Corpus(concatenate_cells([own.texts, new.texts]), names, table=table)


def _adopt_headings(
    new: Corpus, names: list[str], own: pd.DataFrame, takes_labels: bool
) -> pd.DataFrame:
    """The table of ``new``, with its texts and labels where the study's own table has them."""
    ours, theirs = own.attrs.get("columns", {}), columns_of(new)
    if new.positional_table is not None:
        table = table_of(new)
    elif ours.get("name") is not None:
        table = pd.DataFrame({ours["name"]: names})
    elif list(new.names) != default_names("d", len(new)):
        table = pd.DataFrame({free_heading("name", own.columns): names})
    else:
        table = pd.DataFrame(index=range(len(new)), columns=pd.Index([], object))

    our_texts = as_list(ours.get("text")) or [free_heading("text", [*own.columns, *table.columns])]
    their_texts = as_list(theirs.get("text"))
    if not their_texts or not _are_among(their_texts, our_texts):
        _put_column(table, our_texts[0], their_texts, new.texts, "text")

    their_labels = as_list(theirs.get("label"))
    if new.labels is not None and (takes_labels or not their_labels):
        heading = ours.get("label")
        if heading is None:
            heading = theirs.get("label", "label")
        corrected = coded_columns(own).get(heading)
        if corrected is not None:
            heading = corrected
        if not _are_among([heading], their_labels):
            _put_column(table, heading, their_labels, new.labels, "label")
    table.attrs.pop("columns", None)
    return table


def _put_column(table: pd.DataFrame, heading: Any, given: list[Any], cells: Any, role: str) -> None:
    """Put the texts or labels that came from the columns ``given`` under the study's heading."""
    if _find_heading(heading, table) is not None:
        raise LsaError(
            f"The study takes its {role}s from {heading!r}, and the new rows have that column, so ",
            Setting(role),
            f" cannot name {list_items(given) or 'another'}. Rename one of them.",
        )
    if len(given) != 1:
        table[heading] = object_series(cells)
        return
    details = copy_reading_details(table, given[0])
    hidden = hidden_rows_of(table)
    table.columns = [heading if each == given[0] else each for each in table.columns]
    set_details(table, heading, details)
    if hidden is not None:
        set_hidden_rows(table, hidden.rename(given[0], heading))


def _add_file_column(first: pd.DataFrame, second: pd.DataFrame, titles: tuple[str, str]) -> None:
    """Give both tables one column that says where each row came from."""
    ours, theirs = _find_file_column(first), _find_file_column(second)
    their_files = None if theirs is None else second.pop(theirs)
    if ours is None or _find_heading(ours, second) is not None:
        our_files = titles[0] if ours is None else first[ours]
        ours = free_heading(FILE_COLUMN, [*first.columns, *second.columns])
        first[ours] = our_files
    set_details(first, ours, {**details_of(first).get(ours, {}), _FILES: True})
    taken = first[ours].unique()
    if their_files is None:
        second[ours] = free_heading(titles[1], taken)
    else:
        # Another file of the same name is another source, and so another independent unit.
        names = their_files.unique().tolist()
        free = make_unique([*map(str, taken), *names])[len(taken) :]
        second[ours] = their_files.map(dict(zip(names, free, strict=True)))


def _find_file_column(table: pd.DataFrame) -> Any:
    """One that an earlier addition made, or the reading of several files."""
    details: Any = details_of(table)
    marked = [name for name in table.columns if details.get(name, {}).get(_FILES)]
    if marked:
        return marked[-1]
    if FILE_COLUMN not in table.columns:
        return None
    cells = table[FILE_COLUMN].tolist()
    if not all(isinstance(cell, str) for cell in cells):
        return None
    return FILE_COLUMN if all(PurePath(cell).suffix for cell in set(cells)) else None


def _copy_corrected_columns(first: pd.DataFrame, second: pd.DataFrame) -> None:
    """In a column of corrections, the new rows start with their own labels."""
    for heading, corrected in coded_columns(first).items():
        theirs = None if corrected is None else _find_heading(corrected, second)
        if theirs is not None and _find_heading(heading, second) is None:
            second[heading] = second[theirs]
            set_details(second, heading, {CODES: theirs})


def _stack_tables(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    whole = join_tables({"first": first, "second": second}).iloc[:, :-1]
    headings = [*first.columns, *whole.columns[first.shape[1] :]]
    noted, hidden = details_of(whole), hidden_rows_of(whole)
    details = {new: noted[old] for old, new in zip(whole, headings, strict=True) if old in noted}
    whole = without_attrs(whole).set_axis(headings, axis=1)
    # Joining goes cell by cell, which forgets types such as an order of categories.
    for at, dtype in enumerate(first.dtypes):
        cells = whole.iloc[:, at]
        if isinstance(dtype, pd.CategoricalDtype):
            known = {str(category): category for category in dtype.categories}
            if cells.dropna().map(str).isin(known).all():
                whole.isetitem(at, cells.astype(object).map(str).map(known).astype(dtype))
        elif dtype.kind in "mM":
            whole.isetitem(at, cells.infer_objects())
    whole.attrs["details"] = details
    set_hidden_rows(whole, hidden)
    return whole


def _join_details(table: pd.DataFrame, *parts: pd.DataFrame) -> dict[Hashable, Any]:
    """A column of codes that has taken in cells of the user's own is now one of theirs."""
    details: dict[Hashable, Any] = {name: dict(each) for name, each in details_of(table).items()}
    for heading in coded_columns(table):
        for part in parts:
            own = _find_heading(heading, part)
            if own is not None and own not in coded_columns(part) and part[own].notna().any():
                details[heading].pop(CODES, None)
    return details


def _find_heading(heading: Hashable, table: pd.DataFrame) -> Any:
    """As the table spells it, or ``None``."""
    return next((each for each in table.columns if fold_text(each) == fold_text(heading)), None)


def _are_among(headings: list[Any], others: list[Any]) -> bool:
    return set(map(fold_text, headings)) <= set(map(fold_text, others))
