"""Reads texts from wherever people keep them: a table, a document, or a set of such files.

A set is a folder, a zip or a list of paths. It is read either as documents or as tables.
"""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import Any, Literal

import pandas as pd

from lsa_port.core.errors import (
    LsaError,
    Message,
    Part,
    Quoted,
    Setting,
    TooLargeError,
    collected_warnings,
    list_items,
    warn,
)
from lsa_port.core.progress import Progress, check_progress
from lsa_port.io.documents.references import drop_duplicate_references
from lsa_port.io.formats import (
    PLAIN_TEXT,
    corpus_kind_of,
    find_format,
    format_for,
    grid_of,
    is_table_of_texts,
    kind_of,
    readable_format,
)
from lsa_port.io.sources import (
    Kind,
    Options,
    Paths,
    Source,
    normalize_line_ends,
    open_sources,
    suffix_of,
)
from lsa_port.io.splitting import mark_source, split_corpus, split_text
from lsa_port.io.tables.columns import corpus_in, with_columns
from lsa_port.io.tables.joining import FILE_COLUMN, join_tables, require_texts_in_each
from lsa_port.io.tables.reading import table_in
from lsa_port.table.cells import as_label
from lsa_port.table.details import build_table
from lsa_port.table.frames import as_pandas
from lsa_port.table.storage import ColumnBuilder, Store, take_cells
from lsa_port.text.corpus import Corpus, make_unique
from lsa_port.text.files import document_names

_MAX_LISTED_PROBLEMS = 8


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
    decimal: str | None = None,
    include_hidden: bool | None = None,
    progress: Progress | None = None,
) -> Corpus:
    """The texts in a table, a document, a folder or a zip, or in a list of those.

    In a table each row is a document. In a folder each file is one, labelled with its subfolder.
    Several tables are joined, with a column ``file``.

    Parameters
    ----------
    source
        A path, or a list of paths. `formats` lists what can be read. A DataFrame, or a Series of
        texts, is taken as by `corpus_from_table`, and its index is kept.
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
        "sentences", "paragraphs" or "lines", to make a document of each. The parts of a table keep
        the columns of their row, and the column "row" names it.
    sheet
        The sheet of a workbook. By default, the visible one with the most rows.
    encoding
        For text that is not UTF-8, UTF-16 or Windows-1252, such as "cp1251".
    header
        The number of the header's row, counted from 1, or ``False`` for none. By default it is
        found, and a warning names each row that is left out.
    separator
        The character between cells, or "tab", "space", or "none" for one column.
    decimal
        "." or ",", for a table whose numbers, such as 1.200, do not show their decimal mark.
    include_hidden
        Whether to read the rows that a workbook hides, by hand or by a filter, as documents too.
        Either way they stay hidden, and in their places, in a table that is exported.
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
    progress = check_progress(progress)
    options = Options(
        text=text,
        label=label,
        name=name,
        split=split,
        sheet=sheet,
        encoding=encoding,
        header=header,
        separator=separator,
        decimal=decimal,
        include_hidden=include_hidden,
        progress=progress,
    )
    source = as_pandas(source)
    if isinstance(source, Mapping):
        source = pd.Series(source)
    if isinstance(source, pd.DataFrame | pd.Series) and not _lists_files(source):
        return _split_if_asked(_corpus_in_memory(source, options), options)
    with open_sources(source, options) as sources:
        return corpus_from(sources)


def corpus_from_table(
    frame: pd.DataFrame,
    text: Hashable | list[str] | list[Hashable] | None = None,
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
        Its ``row_index`` is the frame's index.

    Examples
    --------
    >>> corpus = lp.corpus_from_table(lp.example("reviews").table, label="stars")
    >>> sorted(set(corpus.labels))
    [1, 2, 3, 4, 5]
    """
    frame = as_pandas(frame)
    if not isinstance(frame, pd.DataFrame):
        raise LsaError(f"Expected a DataFrame, not a {type(frame).__name__}.")
    table, index = frame.reset_index(drop=True), frame.index
    if index.inferred_type == "string" and index.is_unique:
        heading = _insert_names(table, index)
        if name is None:
            name = heading
    else:
        for level, heading in reversed(list(enumerate(index.names))):
            if heading is not None and heading not in table.columns:
                table.insert(0, heading, index.get_level_values(level))
    table.attrs["typed_labels"] = True
    return corpus_in(table, "the table", text, label, name, row_index=index)


def corpus_from(sources: Sequence[Source]) -> Corpus:
    first, where = sources[0], _describe(sources)
    options = first.options
    if is_set(sources):
        documents, tables = _read_set(sources)
        if tables:
            table = drop_duplicate_references(join_tables(tables), where)
            require_texts_in_each(tables, table, options.texts)
            corpus = corpus_in(table, where, options.text, options.label, options.name)
            return _split_if_asked(corpus, options)
    elif corpus_kind_of(first) == "table":
        table = drop_duplicate_references(table_from(sources), where)
        # Where ``name`` picked an object in an R file, the reader has taken it from the options.
        corpus = corpus_in(table, where, options.text, options.label, first.options.name)
        return _split_if_asked(corpus, options)
    else:
        format_for(first, "texts")
        documents = _Documents(first.store)
        documents.add(first.name, first)
        if not any(map(str.strip, documents.texts.cells())):
            raise LsaError(f"{where} is empty.")
    return _corpus_of_documents(documents, options, where)


def table_from(sources: Sequence[Source]) -> pd.DataFrame:
    if not is_set(sources):
        format_for(sources[0], "table")
        return _read_table(sources[0])
    _, tables = _read_set(sources)
    if not tables:
        where = _describe(sources)
        raise LsaError(f"There are documents in {where}, and no tables. Use read_corpus().")
    return join_tables(tables)


def is_set(sources: Sequence[Source]) -> bool:
    return len(sources) > 1 or readable_format(sources[0]).read_files is not None


def kind_of_set(sources: Sequence[Source]) -> Kind:
    """What a set will be read as, found without reading its documents."""
    kinds = []
    with collected_warnings():
        for _, file, is_named in _list_files(sources):
            with suppress(LsaError):
                kinds.append(_kind_within_set(file, is_named))
    return _choose_kind(kinds.count("texts"), kinds.count("table"), sources[0].options)


def _lists_files(source: pd.DataFrame | pd.Series) -> bool:
    """A column of paths is a list of paths. A folder's name, such as "data", may be an answer."""
    if isinstance(source, pd.DataFrame) or source.empty:
        return False
    first = source.iloc[0]
    if isinstance(first, str):
        # Unlike pathlib, this takes a text that is too long for a path to be no file.
        return bool(suffix_of(first)) and os.path.isfile(first)  # noqa: PTH113
    return isinstance(first, os.PathLike)


def _corpus_in_memory(source: pd.DataFrame | pd.Series, options: Options) -> Corpus:
    for option in options.given():
        if option not in ("text", "label", "name", "split"):
            raise LsaError(Setting(option), f" does not apply to a {type(source).__name__}.")
    if isinstance(source, pd.DataFrame):
        return corpus_from_table(source, options.text, options.label, options.name)
    heading = "text" if source.name is None else source.name
    text = options.text if options.texts else [heading]
    return corpus_from_table(source.to_frame(heading), text, options.label, options.name)


def _split_if_asked(corpus: Corpus, options: Options) -> Corpus:
    return split_corpus(corpus, options.split, options.progress) if options.split else corpus


def _insert_names(table: pd.DataFrame, names: pd.Index) -> Hashable:
    """Make an index of names the first column, unless it is a column already. Gives its heading."""
    heading = "name" if names.name is None else names.name
    if heading in table.columns and table[heading].tolist() == names.tolist():
        return heading
    while heading in table.columns:
        heading = f"{heading} (index)"
    table.insert(0, heading, names)
    return heading


def _describe(sources: Sequence[Source]) -> Message:
    if len(sources) == 1:
        return Message(sources[0].quoted_name)
    return Message(f"these {len(sources):,} files")


def _read_table(source: Source) -> pd.DataFrame:
    found = readable_format(source)
    if found.read_table:
        return found.read_table(source)
    return table_in(grid_of(source), source.options, source.store)


class _Documents:
    """The texts of some files, which are whole or split into parts."""

    def __init__(self, store: Store) -> None:
        self.texts = ColumnBuilder(store)
        self.places: dict[str, range] = {}
        """By its path, the places in `texts` that each file has filled."""
        self.speakers: list[str | None] = []
        """Who says each of the parts of the documents that are split."""

    @property
    def names(self) -> list[str]:
        names = [path.rpartition("/")[2] for path in self.places]
        if len(set(names)) == len(names):
            return names
        return document_names(list(map(PurePosixPath, self.places)))

    def add(self, path: str, file: Source) -> None:
        found, before = readable_format(file), len(self.texts)
        assert found.read_text
        if file.options.split:
            for speaker, blocks in _read_turns(file):
                for part in split_text(blocks, file.options.split, file.name):
                    self.texts.append(part)
                    self.speakers.append(speaker)
        else:
            self.texts.append(found.read_text(file))
        self.places[path] = range(before, len(self.texts))


def _corpus_of_documents(documents: _Documents, options: Options, where: str) -> Corpus:
    for option in options.given():
        if option not in ("split", "encoding"):
            problem = f"There is no table in {where}, so "
            raise LsaError(problem, Setting(option), " does not apply.")
    folders = [as_label(path.rpartition("/")[0]) for path in documents.places]
    labels = folders if any(folders) and options.label is not False else None
    if not options.split:
        return Corpus(documents.texts.cells(), documents.names, labels)
    if not any(documents.places.values()):
        raise LsaError(f"There is no text in {where}.")
    return corpus_in(_table_of_parts(documents, labels), where, None, options.label, None)


def _table_of_parts(documents: _Documents, labels: list[str] | None) -> pd.DataFrame:
    """A row for each part of the split documents, with its file and its speaker."""
    labels = labels or [""] * len(documents.places)
    files = list(zip(documents.names, labels, documents.places.values(), strict=True))
    # A file that was given up halfway has left parts that belong to no document.
    places = [at for parts in documents.places.values() for at in parts]
    columns: dict[str, Sequence[Any]] = {
        "name": [f"{file}:{at + 1}" for file, _, parts in files for at in range(len(parts))],
        "label": [label or None for _, label, parts in files for _ in parts],
        FILE_COLUMN: [file for file, _, parts in files for _ in parts],
        "speaker": take_cells(documents.speakers, places),
        "text": take_cells(documents.texts.cells(), places),
    }
    table = build_table({heading: cells for heading, cells in columns.items() if any(cells)}, {})
    labelled_by = next((each for each in ("label", "speaker") if each in table), None)
    return mark_source(with_columns(table, "text", labelled_by, "name"), FILE_COLUMN)


def _read_turns(file: Source) -> list[tuple[str | None, Iterable[str]]]:
    """Each speaker, if the file names any, with what they say in blocks of whole lines."""
    found = readable_format(file)
    if found is PLAIN_TEXT:
        return [(None, _read_text_blocks(file))]
    assert found.read_text
    turns = found.read_turns(file) if found.read_turns else [(None, found.read_text(file))]
    return [(speaker, [normalize_line_ends(text)]) for speaker, text in turns]


def _read_text_blocks(file: Source) -> Iterator[str]:
    done = 0
    for block in file.text_blocks():
        yield block
        done += len(block)
        file.options.progress("Reading", done / max(file.size, 1))


def _read_set(sources: Sequence[Source]) -> tuple[_Documents, dict[str, pd.DataFrame]]:
    """The documents, and the tables by path if those are read instead. The others are reported.

    A file in a folder that cannot be read is skipped. One that the user named is an error.
    """
    documents = _Documents(sources[0].store)
    table_files: dict[str, tuple[Source, bool]] = {}
    problems: list[Message] = []
    for path, file, is_named in _list_files(sources):
        with _skip_unreadable(problems, is_named):
            if _kind_within_set(file, is_named) == "texts":
                documents.add(path, file)
                file.forget()
            else:
                file.set_aside()
                table_files[path] = file, is_named
    tables = {}
    if _choose_kind(len(documents.places), len(table_files), sources[0].options) == "texts":
        what, left_out = "documents, and its tables", list(table_files)
        is_any_read = bool(documents.places)
    else:
        for path, (file, is_named) in table_files.items():
            with _skip_unreadable(problems, is_named):
                tables[path] = _read_table(file)
            file.forget()
        what, left_out = "tables, and its other files", list(documents.places)
        is_any_read = bool(tables)
    where, details = _describe(sources), _list_problems(problems)
    if not is_any_read:
        refusal = f"There are no files to read in {where}."
        if left_out:
            refusal += f" These are of another kind than was asked for: {list_items(left_out)}."
        raise LsaError(refusal, *details)
    if left_out:
        warn("Read ", where, f" as {what} were left out: ", Quoted(list_items(left_out)), ".")
    if problems:
        warn("Skipped files in ", where, " that cannot be read.", *details)
    return documents, tables


def _list_problems(problems: list[Message]) -> list[Part]:
    details: list[Part] = []
    for problem in problems[:_MAX_LISTED_PROBLEMS]:
        # An error may quote anything that its file holds.
        details += [" ", *(Quoted(x) if isinstance(x, str) else x for x in problem.parts)]
    if len(problems) > _MAX_LISTED_PROBLEMS:
        details.append(f" So it is with {len(problems) - _MAX_LISTED_PROBLEMS:,} more.")
    return details


@contextmanager
def _skip_unreadable(problems: list[Message], is_named: bool) -> Iterator[None]:
    try:
        yield
    except LsaError as error:
        # A full disk is no fault of this file.
        if is_named or (isinstance(error, TooLargeError) and isinstance(error.__cause__, OSError)):
            raise
        problems.append(error.message)


def _choose_kind(documents: int, tables: int, options: Options) -> Kind:
    if options.asks_for_documents and documents:
        return "texts"
    return "table" if options.texts or tables >= max(1, documents) else "texts"


def _kind_within_set(file: Source, is_named: bool) -> Kind:
    """Whether a file gives a document ("texts") or rows ("table")."""
    found = readable_format(file)
    if found.read_text:
        if is_named and found.read_grid:
            return corpus_kind_of(file)
        # Among many letters, one that happens to look like a table is still a letter.
        may_be_table = file.options.texts and "table" in found.kinds
        is_table = may_be_table and (found.read_table or is_table_of_texts(grid_of(file)))
        return "table" if is_table else "texts"
    if found.read_files:
        raise LsaError(f"{file.name!r} is an archive within another folder or archive. Unpack it.")
    if "table" not in found.kinds or (found.kind_of and kind_of(file) != "table"):
        raise LsaError(f"{file.name!r} holds no texts ({found.name}). Open it by itself.")
    return "table"


def _list_files(sources: Sequence[Source]) -> Iterator[tuple[str, Source, bool]]:
    """Each file with its path, and whether the user named it. Of several, a folder is a class."""
    tops = make_unique(document_names([source.path.absolute() for source in sources]))
    for top, source in zip(tops, sources, strict=True):
        read_files = source.parse_once(find_format).read_files
        if read_files:
            prefix = f"{top}/" if len(sources) > 1 else ""
            yield from ((prefix + file.name, file, False) for file in read_files(source))
        else:
            yield top, source, True
