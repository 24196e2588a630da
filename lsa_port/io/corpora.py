"""Reads texts from wherever people keep them."""

import re
from collections.abc import Hashable, Sequence
from typing import Literal

import pandas as pd

from lsa_port.errors import LsaError, Setting
from lsa_port.io.file_sets import FileSet, is_set, read_set, table_of_file
from lsa_port.io.formats import format_for
from lsa_port.io.kinds import corpus_kind_of
from lsa_port.io.sources import Options, Paths, Source, opened_all, with_plain_line_ends
from lsa_port.io.tables.columns import with_columns
from lsa_port.io.tables.details import table_of
from lsa_port.io.tables.grid import as_label
from lsa_port.io.tables.joining import FILE_COLUMN, joined, require_texts_in_each
from lsa_port.io.tables.to_corpus import corpus_in
from lsa_port.progress import Progress, silent
from lsa_port.text.corpus import Corpus

_BREAKS = {"lines": re.compile(r"\n"), "paragraphs": re.compile(r"\n\s*\n")}


def read_corpus(
    source: Paths,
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
        A path, or a list of paths. `formats` lists what can be read.
    text
        The heading of the texts, in any letter case, or a list of headings to join. Like ``label``
        and ``name``, it is found if it is obvious.
    label
        The heading of the labels, or ``False`` for none. With ``split``, "file" is one.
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
        table = table_from(sources)
        # Where ``name`` picked an object in an R file, the reader has taken it from the options.
        return corpus_in(table, where, options.text, options.label, first.options.name)
    else:
        read_text = format_for(first, "texts").read_text
        if not (read_text and (text := read_text(first)).strip()):
            raise LsaError(f"{where} is empty.")
        found = FileSet({first.name: text})
    if found.tables:
        table = joined(found.tables)
        require_texts_in_each(found.tables, table, options.texts)
        return corpus_in(table, where, options.text, options.label, options.name)
    if unused := [each for each in options.given() if each not in ("split", "encoding")]:
        raise LsaError(f"There is no table in {where}, so ", Setting(unused[0]), " does not apply.")
    labels = [as_label(path.rpartition("/")[0]) for path in found.texts]
    is_labelled = any(labels) and options.label is not False
    corpus = Corpus(found.texts.values(), found.names, labels if is_labelled else None)
    return _split(corpus, options, where) if options.split else corpus


def table_from(sources: Sequence[Source]) -> pd.DataFrame:
    if not is_set(sources):
        format_for(sources[0], "table")
        return table_of_file(sources[0])
    if not (tables := read_set(sources, where := _described(sources)).tables):
        raise LsaError(f"There are documents in {where}, and no tables. Use read_corpus().")
    return joined(tables)


def _described(sources: Sequence[Source]) -> str:
    return repr(sources[0].name) if len(sources) == 1 else f"these {len(sources):,} files"


def _split(corpus: Corpus, options: Options, where: str) -> Corpus:
    """The parts of each document, with a table that remembers their file."""
    columns: dict[str, list[object]] = {"name": [], "label": [], FILE_COLUMN: [], "text": []}
    labels = corpus.labels or [None] * len(corpus)
    for file, label, whole in zip(corpus.names, labels, corpus.texts, strict=True):
        parts = _BREAKS[str(options.split)].split(with_plain_line_ends(whole))
        for number, part in enumerate(filter(None, map(str.strip, parts)), 1):
            row = f"{file}:{number}", label, file, part
            for cells, cell in zip(columns.values(), row, strict=True):
                cells.append(cell)
    if not columns["text"]:
        raise LsaError(f"There is no text in {where}.")
    if not corpus.labels:
        del columns["label"]
    table = with_columns(table_of(columns, {}), "text", corpus.labels and "label", "name")
    return corpus_in(table, where, None, options.label, None)
