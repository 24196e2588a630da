"""Reads texts from wherever people keep them."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any, Literal

import pandas as pd

from lsa_port.core.errors import (
    LsaError,
    Message,
    Setting,
    TooLargeError,
    collected_warnings,
    listed,
    warn,
)
from lsa_port.core.progress import Progress, silent
from lsa_port.io.documents.references import without_duplicates
from lsa_port.io.file_format import Kind
from lsa_port.io.formats import PLAIN_TEXT, find_format, format_for, grid_of, readable_format
from lsa_port.io.kinds import corpus_kind_of, is_table_of_texts, kind_of
from lsa_port.io.sources import Options, Paths, Source, opened_all, suffix_of, with_plain_line_ends
from lsa_port.io.tables.columns import corpus_in, with_columns
from lsa_port.io.tables.joining import FILE_COLUMN, joined, require_texts_in_each
from lsa_port.io.tables.reading import table_in
from lsa_port.table.details import as_label, table_of
from lsa_port.table.storage import Column, Store, taken
from lsa_port.text.corpus import Corpus, made_unique
from lsa_port.text.files import document_names, require_size

# GATHERED from io.documents.splitting: Cuts a text that comes in blocks of whole lines into its
# lines or its paragraphs.


_BLANK_LINES = re.compile(r"\n\s*\n")


def parts_of(blocks: Iterable[str], split: str, name: str) -> Iterator[str]:
    """Without the white space around them. None is empty."""
    if split == "lines":
        parts: Iterable[str] = (line for block in blocks for line in block.split("\n"))
    else:
        parts = _paragraphs(blocks, name)
    return filter(None, map(str.strip, parts))


def _paragraphs(blocks: Iterable[str], name: str) -> Iterator[str]:
    begun: list[str] = []
    length = 0
    for block in blocks:
        # The end of the line before it is the first half of any break at the start of a block.
        first, *others = _BLANK_LINES.split("\n" + block)
        begun.append(first[1:])
        if others:
            yield "".join(begun)
            yield from others[:-1]
            begun, length = [others[-1]], 0
        require_size(length := length + len(begun[-1]), name, "Split it into lines.")
    yield "".join(begun)


# GATHERED from io.file_sets: Reads several files as one: a folder, a zip, or a list of paths.


_MOST_PROBLEMS = 8


class FileSet:
    """The documents or else the tables in some files, each by its path."""

    def __init__(self, store: Store) -> None:
        self.tables: dict[str, pd.DataFrame] = {}
        self.documents: dict[str, range] = {}
        """The places in `texts` that each has filled: one, unless it is split."""
        self.texts = Column(store)
        self.speakers: list[str | None] = []
        """Who says each of the parts of the documents that are split."""

    def add_document(self, path: str, file: Source) -> None:
        found, before = readable_format(file), len(self.texts)
        assert found.read_text
        if split := file.options.split:
            turns: list[tuple[str | None, Iterable[str]]]
            if found is PLAIN_TEXT:
                turns = [(None, _with_progress(file))]
            else:
                said = (
                    found.read_turns(file) if found.read_turns else [(None, found.read_text(file))]
                )
                turns = [(speaker, [with_plain_line_ends(text)]) for speaker, text in said]
            for speaker, blocks in turns:
                for part in parts_of(blocks, split, file.name):
                    self.texts.append(part)
                    self.speakers.append(speaker)
        else:
            self.texts.append(found.read_text(file))
        self.documents[path] = range(before, len(self.texts))

    @property
    def names(self) -> list[str]:
        names = [path.rpartition("/")[2] for path in self.documents]
        are_distinct = len(set(names)) == len(names)
        return names if are_distinct else document_names(list(map(PurePosixPath, self.documents)))


def _with_progress(file: Source) -> Iterator[str]:
    done = 0
    for block in file.text_blocks():
        yield block
        file.options.progress("Reading", (done := done + len(block)) / max(file.size, 1))


def is_set(sources: Sequence[Source]) -> bool:
    return len(sources) > 1 or readable_format(sources[0]).read_files is not None


def table_of_file(source: Source) -> pd.DataFrame:
    if read_table := readable_format(source).read_table:
        return read_table(source)
    return table_in(grid_of(source), source.options, source.store)


def kind_of_set(sources: Sequence[Source]) -> Kind:
    """The same answer as `read_set` comes to, without reading the documents."""
    roles = []
    with collected_warnings():
        for _, file, is_named in _files(sources):
            try:
                roles.append(_role(file, is_named))
            except LsaError:
                continue
    return _kind(roles.count("texts"), roles.count("table"), sources[0].options)


def read_set(sources: Sequence[Source], where: str) -> FileSet:
    """The documents, or the tables if there are at least as many. The others are reported.

    A file in a folder that cannot be read is skipped. One that the user named is an error.
    """
    documents, found = FileSet(sources[0].store), FileSet(sources[0].store)
    tables: dict[str, tuple[Source, bool]] = {}
    problems: list[Message] = []
    for path, file, is_named in _files(sources):
        with _noting(problems, is_named):
            if _role(file, is_named) == "texts":
                documents.add_document(path, file)
                file.forget()
            else:
                # It is read later, when the zip that it may come from is closed.
                if file.is_file:
                    file.forget()
                else:
                    _ = file.head
                tables[path] = file, is_named
    if _kind(len(documents.documents), len(tables), sources[0].options) == "texts":
        found, others, what = documents, list(tables), "documents, and its tables"
    else:
        others, what = list(documents.documents), "tables, and its other files"
        for path in list(tables):
            file, is_named = tables.pop(path)
            with _noting(problems, is_named):
                found.tables[path] = table_of_file(file)
            file.forget()
    details = [part for problem in problems[:_MOST_PROBLEMS] for part in (" ", problem)]
    if len(problems) > _MOST_PROBLEMS:
        details.append(f" So it is with {len(problems) - _MOST_PROBLEMS:,} more.")
    if not found.documents and not found.tables:
        rest = f" These are of another kind than was asked for: {listed(others)}." if others else ""
        raise LsaError(f"There are no files to read in {where}.{rest}", *details)
    if others:
        warn(f"Read {where} as {what} were left out: {listed(others)}.")
    if problems:
        warn(f"Skipped files in {where} that cannot be read.", *details)
    return found


@contextmanager
def _noting(problems: list[Message], is_named: bool) -> Iterator[None]:
    try:
        yield
    except LsaError as error:
        # A full disk is no fault of this file.
        if is_named or (isinstance(error, TooLargeError) and isinstance(error.__cause__, OSError)):
            raise
        problems.append(error.message)


def _kind(documents: int, tables: int, options: Options) -> Kind:
    if options.split or options.text:
        return "texts" if options.split else "table"
    return "table" if tables >= max(1, documents) else "texts"


def _role(file: Source, is_named: bool) -> Kind:
    """Whether a file gives a document ("texts") or rows ("table")."""
    found = readable_format(file)
    if found.read_text:
        if is_named and found.read_grid:
            return corpus_kind_of(file)
        # Among many letters, one that happens to look like a table is still a letter.
        may_be_table = file.options.text and "table" in found.kinds
        is_table = may_be_table and (found.read_table or is_table_of_texts(grid_of(file)))
        return "table" if is_table else "texts"
    if found.read_files:
        raise LsaError(f"{file.name!r} is an archive within another folder or archive. Unpack it.")
    if "table" not in found.kinds or (found.kind_of and kind_of(file) != "table"):
        raise LsaError(f"{file.name!r} holds no texts ({found.name}). Open it by itself.")
    return "table"


def _files(sources: Sequence[Source]) -> Iterator[tuple[str, Source, bool]]:
    """Each file with its path, and whether the user named it. Of several, a folder is a class."""
    tops = made_unique(document_names([source.path.absolute() for source in sources]))
    for top, source in zip(tops, sources, strict=True):
        if read_files := source.once(find_format).read_files:
            prefix = f"{top}/" if len(sources) > 1 else ""
            yield from ((prefix + file.name, file, False) for file in read_files(source))
        else:
            yield top, source, True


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
    return corpus_in(table, "the table", text, label, name).with_row_index(index)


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
