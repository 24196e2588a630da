"""Reads texts from wherever people keep them."""

import os
from collections.abc import Hashable, Sequence
from typing import Any, Literal

import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.io.documents.references import without_duplicates
from lsa_port.io.file_sets import FileSet, is_set, read_set, table_of_file
from lsa_port.io.formats import format_for
from lsa_port.io.kinds import corpus_kind_of
from lsa_port.io.sources import Options, Paths, Source, opened_all, suffix_of
from lsa_port.io.tables.columns import with_columns
from lsa_port.io.tables.details import table_of
from lsa_port.io.tables.grid import as_label
from lsa_port.io.tables.joining import FILE_COLUMN, joined, require_texts_in_each
from lsa_port.io.tables.to_corpus import corpus_in
from lsa_port.progress import Progress, silent
from lsa_port.text.corpus import Corpus
from lsa_port.text.stored import taken


def read_corpus(
    source: Paths | pd.DataFrame | pd.Series,
    text: str | list[str] | None = None,
    label: str | Literal[False] | None = None,
    name: str | Literal[False] | None = None,
    *,
    split: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    header: int | Literal[False] | None = None,
    separator: str | None = None,
    progress: Progress = silent,
) -> Corpus:
    """The texts in a table, a document, a folder or a zip, or in a list of those.

    In a table each row is a document. In a folder each file is one, labelled with its subfolder.
    Several tables are joined, with a column ``file``.

    Parameters
    ----------
    source
        A path, or a list of paths. `formats` lists what can be read. A DataFrame, or a Series of
        texts, is taken as by `corpus_from_table`.
    text
        The heading of the texts, in any letter case, or a list of headings to join. Like ``label``
        and ``name``, it is found if it is obvious.
    label
        The heading of the labels, or ``False`` for none. With ``split``, "file" is one, and
        "speaker" in a transcript.
    name
        The heading of the documents' names, or ``False`` to number them. In an R workspace, it may
        name the object to read.
    split
        "lines" or "paragraphs", to cut documents into those.
    sheet
        The sheet of a workbook. By default, the visible one with the most rows.
    encoding
        For text that is not UTF-8, UTF-16 or Windows-1252, such as "cp1251".
    header
        The number of the header's row, counted from 1, or ``False`` for none. By default it is
        found, and a warning names each row that is left out.
    separator
        The character between cells, or "tab", "space", or "none" for one column.
    progress
        Called with a stage and the share done. It may raise `Cancelled`.

    Returns
    -------
    Corpus
        Its ``table`` has all columns as they were typed, and ``table.attrs["columns"]`` says which
        gave the "text", the "label" and the "name". Labels and names are text.

    Examples
    --------
    >>> lp.write_table(lp.example("reviews").table, "reviews.xlsx")
    >>> corpus = lp.read_corpus("reviews.xlsx", label="stars")
    >>> corpus.table.attrs["columns"]
    {'text': 'review', 'label': 'stars', 'name': None}
    """
    options = Options(
        text, label, name, split, sheet, encoding, header, separator, progress=progress
    )
    if isinstance(source, pd.DataFrame | pd.Series) and not _lists_files(source):
        return _corpus_in_memory(source, options)
    with opened_all(source, options) as sources:
        return corpus_from(sources)


def corpus_from_table(
    frame: pd.DataFrame,
    text: Hashable | list[Hashable] | None = None,
    label: Hashable | None = None,
    name: Hashable | None = None,
) -> Corpus:
    """The texts in a DataFrame, whose columns are chosen as `read_corpus` chooses a file's.

    Parameters
    ----------
    frame
        A row for each document. It is not changed.
    text
        The column of texts, or a list of columns to join. By default, the obvious one.
    label
        The column of labels, which keep their types, or ``False`` for none.
    name
        The column of names, or ``False`` to number the documents. By default an index of unique
        strings gives them, or else a column of ids.

    Returns
    -------
    Corpus
        Its ``table`` has the frame's columns, after its index if that is named or holds strings.

    Examples
    --------
    >>> corpus = lp.corpus_from_table(lp.example("reviews").table, label="stars")
    >>> sorted(set(corpus.labels))
    [1, 2, 3, 4, 5]
    """
    if not isinstance(frame, pd.DataFrame):
        raise LsaError(f"Expected a DataFrame, not a {type(frame).__name__}.")
    table, index = frame.reset_index(drop=True), frame.index
    has_names = index.inferred_type == "string" and index.is_unique
    for level in reversed(range(index.nlevels)):
        heading = "name" if index.names[level] is None else index.names[level]
        if has_names or (index.names[level] is not None and heading not in table.columns):
            values = index.get_level_values(level)
            if heading not in table.columns or table[heading].tolist() != values.tolist():
                while heading in table.columns:
                    heading = f"{heading} (index)"
                table.insert(0, heading, values)
            name = heading if has_names and name is None else name
    table.attrs["typed_labels"] = True
    return corpus_in(table, "the table", text, label, name)


def corpus_from(sources: Sequence[Source]) -> Corpus:
    first, where = sources[0], _described(sources)
    options = first.options
    if is_set(sources):
        found = read_set(sources, where)
    elif corpus_kind_of(first) == "table":
        table = without_duplicates(table_from(sources), where)
        # Where ``name`` picked an object in an R file, the reader has taken it from the options.
        return corpus_in(table, where, options.text, options.label, first.options.name)
    else:
        format_for(first, "texts")
        (found := FileSet(first.store)).add_document(first.name, first)
        if not any(map(str.strip, found.texts.cells())):
            raise LsaError(f"{where} is empty.")
    if found.tables:
        table = without_duplicates(joined(found.tables), where)
        require_texts_in_each(found.tables, table, options.texts)
        return corpus_in(table, where, options.text, options.label, options.name)
    if unused := [each for each in options.given() if each not in ("split", "encoding")]:
        raise LsaError(f"There is no table in {where}, so ", Setting(unused[0]), " does not apply.")
    labels = [as_label(path.rpartition("/")[0]) for path in found.documents]
    is_labelled = any(labels) and options.label is not False
    if options.split:
        return _split(found, labels if is_labelled else [""] * len(labels), options, where)
    return Corpus(found.texts.cells(), found.names, labels if is_labelled else None)


def table_from(sources: Sequence[Source]) -> pd.DataFrame:
    if not is_set(sources):
        format_for(sources[0], "table")
        return table_of_file(sources[0])
    if not (tables := read_set(sources, where := _described(sources)).tables):
        raise LsaError(f"There are documents in {where}, and no tables. Use read_corpus().")
    return joined(tables)


def _lists_files(source: pd.DataFrame | pd.Series) -> bool:
    """A column of paths is a list of paths. A folder's name, such as "data", may be an answer."""
    if isinstance(source, pd.DataFrame) or source.empty:
        return False
    first = source.iloc[0]
    is_file = isinstance(first, str) and suffix_of(first) and os.path.isfile(first)  # noqa: PTH113
    return isinstance(first, os.PathLike) or bool(is_file)


def _corpus_in_memory(source: pd.DataFrame | pd.Series, options: Options) -> Corpus:
    if unused := [each for each in options.given() if each not in ("text", "label", "name")]:
        raise LsaError(Setting(unused[0]), f" does not apply to a {type(source).__name__}.")
    text: Any = options.text
    if isinstance(source, pd.Series):
        heading = "text" if source.name is None else source.name
        source, text = source.to_frame(heading), text or [heading]
    return corpus_from_table(source, text, options.label, options.name)


def _described(sources: Sequence[Source]) -> str:
    return repr(sources[0].name) if len(sources) == 1 else f"these {len(sources):,} files"


def _split(found: FileSet, labels: list[str], options: Options, where: str) -> Corpus:
    """The parts of each document, with a table that remembers their file and their speaker."""
    files = list(zip(found.names, labels, found.documents.values(), strict=True))
    # A file that was given up halfway has left parts that belong to no document.
    if not (places := [at for *_, parts in files for at in parts]):
        raise LsaError(f"There is no text in {where}.")
    columns: dict[str, Sequence[Any]] = {
        "name": [f"{file}:{at + 1}" for file, _, parts in files for at in range(len(parts))],
        "label": [label or None for _, label, parts in files for _ in parts],
        FILE_COLUMN: [file for file, _, parts in files for _ in parts],
        "speaker": taken(found.speakers, places),
        "text": taken(found.texts.cells(), places),
    }
    table = table_of({heading: cells for heading, cells in columns.items() if any(cells)}, {})
    labelled_by = next((each for each in ("label", "speaker") if each in table), None)
    table = with_columns(table, "text", labelled_by, "name")
    return corpus_in(table, where, None, options.label, None)
