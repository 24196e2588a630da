"""Reads several files as one: a folder, a zip, or a list of paths."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath

import pandas as pd

from lsa_port.errors import LsaError, Message, TooLargeError, collected_warnings, listed, warn
from lsa_port.io.documents.formats import PLAIN_TEXT
from lsa_port.io.documents.splitting import parts_of
from lsa_port.io.file_format import Kind
from lsa_port.io.formats import find_format, grid_of, readable_format
from lsa_port.io.kinds import corpus_kind_of, is_table_of_texts, kind_of
from lsa_port.io.sources import Options, Source, with_plain_line_ends
from lsa_port.io.tables.reading import table_in
from lsa_port.text.files import document_names
from lsa_port.text.names import made_unique
from lsa_port.text.stored import Column, Store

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
