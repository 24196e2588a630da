"""A file that is being read, with the options for reading it."""

from __future__ import annotations

import gzip
import io
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import cached_property, partial
from numbers import Integral
from pathlib import Path
from typing import IO, Any, Literal, TypeAlias, TypeVar

from lsa_port.core.checks import check_choice, check_switch
from lsa_port.core.disk import Spool
from lsa_port.core.errors import LsaError, Message, Quoted, Setting, collected_warnings, warn
from lsa_port.core.progress import Progress, silent
from lsa_port.io.archives import explain_read_errors, open_archive
from lsa_port.table.storage import Store
from lsa_port.text.files import (
    Decoder,
    PathLike,
    existing_path,
    read_bytes,
    require_expansion,
    require_size,
)

Paths: TypeAlias = PathLike | Iterable[PathLike]
Kind: TypeAlias = Literal["texts", "table", "matrix", "space", "saved"]
"""What a file holds, in the words of `file_kind`."""

HEAD_BYTES = 2**16
BLOCK_BYTES = 2**20
MOST_UNPACKED_IN_MEMORY = 2**26

SPLITS = ("sentences", "paragraphs", "lines")
"""What the option ``split`` can make a document of."""

_LINE = re.compile(r"[^\n]+\n?|\n")
# Python's csv module writes \r\r\n on Windows, unless it is told not to.
_RETURN = re.compile(r"\r(?:\r{0,2}\n)?")
_Parsed = TypeVar("_Parsed")


@dataclass(frozen=True)
class Options:
    """The arguments of `read_corpus`, `read_matrix` and their like. ``None`` is "not given"."""

    text: str | list[str] | None = None
    label: str | Literal[False] | None = None
    name: str | Literal[False] | None = None
    split: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    header: int | Literal[False] | None = None
    separator: str | None = None
    decimal: str | None = None
    docs_in_rows: bool | None = None
    include_hidden: bool | None = None
    rows: int | None = None
    """How many rows are enough, for a preview. A reader may give more."""
    progress: Progress = silent

    def __post_init__(self) -> None:
        header = self.header
        if not (header is None or header is False or (isinstance(header, Integral) and header > 0)):
            raise LsaError(
                Setting("header"),
                f" is the number of the header's row, counted from 1, not {header!r}. For a table "
                "without one, give ",
                Setting("header", False),
                ".",
            )
        check_choice("split", self.split, SPLITS, also=(None,))
        check_choice("decimal", self.decimal, (".", ","), also=(None,))
        check_switch("include_hidden", self.include_hidden, also=(None,))

    @property
    def texts(self) -> list[str]:
        """The headings that `text` names."""
        if isinstance(self.text, list | tuple):
            return list(self.text)
        return [] if self.text is None or self.text == "" else [self.text]

    @property
    def asks_for_documents(self) -> bool:
        """Whether a file that could be a table is meant as text: its rows are lines already."""
        names_table = self.texts or self.separator is not None or self.header is not None
        return self.split in ("lines", "paragraphs") and not names_table

    def given(self) -> list[str]:
        """The options that ask for something, and so must apply to the file."""
        given = []
        for field in fields(self):
            option, value = field.name, getattr(self, field.name)
            if value is None or option in ("rows", "progress"):
                continue
            # False asks for nothing, except that header=False says that there is no header.
            if value is False and option != "header":
                continue
            # The parts of split documents have a table, whose column "file" can label them.
            if option == "label" and self.split:
                continue
            given.append(option)
        return given


class Source:
    """A folder, a file, a pipe or a member of a zip. Its content is fetched and parsed once.

    ``name`` is for messages; within a folder or zip it is the path below that, with ``/``.
    ``fetch`` gives the bytes of a member of a zip, whose ``path`` is that of the zip.
    """

    def __init__(
        self,
        path: Path,
        options: Options,
        name: str | None = None,
        fetch: Callable[[], bytes] | None = None,
        decoder: Decoder | None = None,
        store: Store | None = None,
    ) -> None:
        self.path, self.options, self.name = path, options, name or path.name or str(path)
        self.decoder = decoder or Decoder(options.encoding)
        self.store = store or Store()
        self.is_file = fetch is None and path.is_file()
        self.is_folder = fetch is None and not self.is_file and path.is_dir()
        self.is_plain_file = self.is_file and not self._is_gzipped
        """Whether a library may open ``path`` itself. Otherwise it needs `open` or `data`."""
        self.notes: list[Message] = []
        """The warnings of `parse_once`, which a folder shares with its files."""
        self._fetch = fetch
        self._parsed: dict[Callable[[Source], Any], Any] = {}

    def member(self, name: str, content: Path | Callable[[], bytes]) -> Source:
        """A file within this folder or archive: its path, or a function that gives its bytes."""
        path, fetch = (content, None) if isinstance(content, Path) else (self.path, content)
        member = Source(path, self.options, name, fetch, self.decoder, self.store)
        member.notes = self.notes
        return member

    @property
    def quoted_name(self) -> Quoted:
        """The name as a part of a warning, which a report shows only for a study's own files."""
        return Quoted(repr(self.name))

    @cached_property
    def suffix(self) -> str:
        return "" if self.is_folder else suffix_of(self.name)

    @cached_property
    def data(self) -> bytes:
        """The whole content, unpacked if the name ends in ``.gz``."""
        if self.is_plain_file and len(self.head) == HEAD_BYTES:
            return read_bytes(self.path)
        require_size(self.size, self.name)
        if len(self.head) < HEAD_BYTES:
            return self.head
        return self._unpacked.read(0, self.size)

    @cached_property
    def head(self) -> bytes:
        """The first bytes of `data`, to tell the format by."""
        if not self.is_file:
            return self._unpacked.read(0, HEAD_BYTES)
        open_file = gzip.open if self._is_gzipped else open
        with explain_read_errors(self.path), open_file(self.path, "rb") as file:
            return bytes(file.read(HEAD_BYTES))

    @cached_property
    def size(self) -> int:
        """How many bytes `data` has."""
        if len(self.head) < HEAD_BYTES:
            return len(self.head)
        if self.is_plain_file:
            with explain_read_errors(self.path):
                return self.path.stat().st_size
        return len(self._unpacked)

    @cached_property
    def opening(self) -> str:
        """The first lines, to tell the format by. Only their ASCII characters are reliable."""
        # Without its zero bytes and its byte-order mark, UTF-16 reads as ASCII does.
        start = self.head.replace(b"\0", b"").decode("utf-8", "replace")
        return normalize_line_ends(start.lstrip("\ufeff\ufffd"))

    @cached_property
    def text(self) -> str:
        """The whole content as text, with every line ending in ``\\n``."""
        require_size(self.size, self.name)
        return normalize_line_ends("".join(self._decoded()))

    def text_blocks(self) -> Iterator[str]:
        """`text` from its start, in blocks of whole lines."""
        if self.size <= BLOCK_BYTES:
            yield self.text
            return
        open_line: list[str] = []
        returns, length = "", 0
        for decoded in self._decoded():
            # What a carriage return means depends on what follows it, so it waits for that.
            block = returns + decoded
            kept = block.rstrip("\r")
            returns = block[len(kept) :]
            block = normalize_line_ends(kept)
            end = block.rfind("\n") + 1
            if end:
                yield "".join([*open_line, block[:end]])
                open_line, length = [], 0
            open_line.append(block[end:])
            length += len(block) - end
            require_size(length, self.name)
        last_line = "".join(open_line) + normalize_line_ends(returns)
        if last_line:
            yield last_line

    def forget(self) -> None:
        """Free the content of a file that will not be read again, as one of many."""
        self._parsed.clear()
        for name in ("data", "head", "opening", "text", "_decoded", "_unpacked"):
            self.__dict__.pop(name, None)

    def set_aside(self) -> None:
        """Prepare one of many files to be read later, when the zip that it may be in is closed."""
        if self.is_file:
            self.forget()
        else:
            _ = self._unpacked

    def open(self) -> IO[bytes]:
        """The content as a binary file that can seek."""
        if not self.is_plain_file:
            return io.BytesIO(self.data)
        with explain_read_errors(self.path):
            return self.path.open("rb")

    def open_archive(self, what: str) -> zipfile.ZipFile:
        """The content as a zip archive. ``what`` is what the user takes the file for."""
        if self.is_plain_file:
            return open_archive(self.path, what)
        return open_archive(self.name, what, self.data)

    def parse_once(self, parse: Callable[[Source], _Parsed]) -> _Parsed:
        """``parse(self)``, kept for the next caller. Its warnings wait until all is read."""
        if parse not in self._parsed:
            with collected_warnings() as notes:
                self._parsed[parse] = parse(self)
            self.notes += notes
        return self._parsed[parse]

    @property
    def _is_gzipped(self) -> bool:
        return self.name.lower().endswith(".gz")

    @cached_property
    def _decoded(self) -> Callable[[], Iterator[str]]:
        """Gives the text from its start each time, in an encoding that is found only once."""
        if self.size > BLOCK_BYTES:
            return self.decoder.decode_blocks(self._blocks, self.name)
        text = self.decoder.decode(self.data, self.name)
        return lambda: iter([text])

    def _blocks(self) -> Iterator[bytes]:
        if len(self.head) < min(HEAD_BYTES, BLOCK_BYTES):
            yield self.head
        elif self.is_plain_file:
            with explain_read_errors(self.path), self.path.open("rb") as file:
                yield from iter(partial(file.read, BLOCK_BYTES), b"")
        else:
            for start in range(0, len(self._unpacked), BLOCK_BYTES):
                yield self._unpacked.read(start, start + BLOCK_BYTES)

    @cached_property
    def _unpacked(self) -> Spool:
        """The content of what is compressed, or can be read only once."""
        return Spool(self._unpack(), MOST_UNPACKED_IN_MEMORY)

    def _unpack(self) -> Iterator[bytes]:
        with (
            explain_read_errors(self.path),
            io.BytesIO(self._fetch()) if self._fetch else self.path.open("rb") as stored,
        ):
            file = gzip.open(stored) if self._is_gzipped else stored  # noqa: SIM115
            while block := file.read(BLOCK_BYTES):
                if self._is_gzipped:
                    packed = stored.tell() if stored.seekable() else 0
                    require_expansion(file.tell(), packed, self.name)
                self.options.progress("Reading", 0.0)
                yield block


@contextmanager
def open_source(path: PathLike, options: Options) -> Iterator[Source]:
    """The source at ``path``. What the user should know of it is said once it has been read."""
    with open_sources([path], options) as (source,):
        yield source


@contextmanager
def open_sources(paths: Paths, options: Options) -> Iterator[list[Source]]:
    """As `open_source`, for one path or a list of them."""
    if isinstance(paths, str | bytes | os.PathLike) or not isinstance(paths, Iterable):
        paths = [paths]
    decoder, store = Decoder(options.encoding), Store()
    # A set has no order of its own.
    if isinstance(paths, Set):
        paths = sorted(paths, key=str)
    sources = [Source(existing_path(each), options, decoder=decoder, store=store) for each in paths]
    if not sources:
        raise LsaError("The list of files to read is empty.")
    yield sources
    decoder.report()
    for note in dict.fromkeys(note for source in sources for note in source.notes):
        warn(note)


def suffix_of(path: PathLike) -> str:
    """The ending that names the format: ``.csv`` for ``Answers.CSV.gz``."""
    # A folder may hold many thousands of files, and pathlib takes longer than reading one.
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]  # noqa: PTH122


def normalize_line_ends(text: str) -> str:
    return _RETURN.sub("\n", text) if "\r" in text else text


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    """The lines from an offset on, with their ends, without a second copy of the text."""
    return (line[0] for line in _LINE.finditer(text, start))


def inapplicable_error(option: str, source: Source, why: str) -> LsaError:
    """The error for an option that makes no sense for a file, which is ``why``."""
    return LsaError(f"{source.name!r} is {why}, so ", Setting(option), " does not apply.")
