"""Finds text files and reads them."""

import codecs
import logging
import os
import re
import stat
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path, PurePath, PurePosixPath
from typing import TypeAlias

from lsa_port.errors import LsaError, Setting, TooLargeError, listed, warn
from lsa_port.text.collation import collation_key
from lsa_port.text.names import made_unique

PathLike: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 2 * 1024**3

# These formats can consist of printable characters alone.
_PRINTABLE_FORMATS = ("%PDF-", "{\\rtf", "%!PS")
_PRINTABLE_SUFFIXES = {".svg", ".pbm", ".pgm", ".ppm", ".xpm"}
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SYSTEM_FILES = {"__macosx", "desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r"}
# What becomes of the name of a Mac's folder icon on other systems.
_SYSTEM_FILES |= {"icon_", "icon\uf00d"}
_UTF16_WITHOUT_MARK = re.compile(rb"(?:[^\0]\0){4}")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE_LENGTH = 4096

# Otherwise each picture in a folder prints a complaint, beside our own warning.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Decoder:
    """Turns files into text, and remembers what the user should be told about them."""

    def __init__(self, encoding: str | None = None) -> None:
        if encoding is not None:
            try:
                b" ".decode(encoding, "replace")
            except (LookupError, UnicodeError):
                problem = f"There is no text encoding called {encoding!r}."
                raise LsaError(problem, setting="encoding") from None
        self._encoding = encoding
        self._unless_utf8: str | None = None
        self._read_as_windows: dict[str, None] = {}
        self._skipped: list[str] = []

    def prefer_utf8(self) -> None:
        """From now on, use the named encoding only for what is not UTF-8."""
        self._encoding, self._unless_utf8 = None, self._encoding or self._unless_utf8

    def decode(self, data: bytes, name: str, declared: str | None = None) -> str:
        """The text in ``data``: UTF-8, UTF-16 with a BOM or Windows-1252, unless one was named.

        The encoding that a file has ``declared`` of itself takes the place of Windows-1252.
        """
        text = self._text_or_none(data, name, declared)
        if text is not None:
            return text
        if _UTF16_WITHOUT_MARK.match(data):
            advised = Setting("encoding", "utf-16-le")
            raise LsaError(
                f"{name!r} is not a plain text file. If it is UTF-16, give ", advised, "."
            )
        raise LsaError(
            f"{name!r} is not a plain text file, and its format is not known. "
            "Save it as text from the program that made it."
        )

    def decode_or_skip(self, data: bytes, name: str) -> str | None:
        """As `decode`, but a file that is not text gives ``None`` and is named by `report`."""
        text = self._text_or_none(data, name)
        if text is None:
            self._skipped.append(name)
        return text

    def report(self) -> None:
        """Warn once of the files that were skipped, and once of those read as Windows-1252."""
        if self._skipped:
            warn(
                f"Skipped files that are not plain text: {listed(self._skipped)}."
                + _advice_on_documents(self._skipped)
            )
        if self._read_as_windows:
            warn(
                f"Read as Windows-1252, not being UTF-8: {listed(self._read_as_windows)}. "
                "If letters look wrong, give the right ",
                Setting("encoding"),
                ".",
            )

    def _text_or_none(self, data: bytes, name: str, declared: str | None = None) -> str | None:
        if data in _EMPTY:
            return ""
        if self._encoding:
            if not _is_text(data[:_SAMPLE_LENGTH].decode(self._encoding, "replace"), name):
                return None
            try:
                return data.decode(self._encoding).removeprefix("\ufeff")
            except UnicodeError as error:
                problem = f"{name!r} is not {self._encoding} text: {error}."
                raise LsaError(problem, setting="encoding") from error
        from bs4.dammit import UnicodeDammit

        stated = declared or self._unless_utf8
        decoded = UnicodeDammit(data, user_encodings=["utf-8", stated or "cp1252", "cp1252"])
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
        if not _is_text(text[:_SAMPLE_LENGTH], name):
            return None
        used = codecs.lookup(encoding).name
        is_expected = used.startswith("utf") or (stated and used == codecs.lookup(stated).name)
        if decoded.contains_replacement_characters or not (is_expected or used == "cp1252"):
            raise LsaError(
                f"{name!r} is not UTF-8, UTF-16 or Windows-1252. Give its ",
                Setting("encoding"),
                ".",
            )
        if not is_expected:
            self._read_as_windows[name] = None
        return text


def _advice_on_documents(names: Iterable[str]) -> str:
    are_documents = any(name.lower().endswith((".docx", ".odt", ".pdf")) for name in names)
    return " For Word, OpenDocument and PDF files, use read_corpus()." if are_documents else ""


def _is_text(sample: str, name: str) -> bool:
    if (
        sample.startswith(_PRINTABLE_FORMATS)
        or PurePath(name).suffix.lower() in _PRINTABLE_SUFFIXES
    ):
        return False
    # Compressed data is about a tenth control characters; a text may hold a stray few.
    return len(_CONTROL.findall(sample)) <= 2 + len(sample) // 50


def read_bytes(path: PathLike) -> bytes:
    """The content of a file, or an `LsaError` that says why it cannot be had."""
    try:
        require_size(Path(path).stat().st_size, str(path))
        return Path(path).read_bytes()
    except OSError as error:
        raise LsaError(f"Cannot read {str(path)!r}: {error.strerror}.") from error


def require_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(
            f"{name!r} is over the limit of {MAX_FILE_BYTES >> 30} GB for one file."
        )


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that the system keeps out of the user's sight."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def files_in(folder: Path) -> list[Path]:
    """The files below ``folder`` in dictionary order, without hidden ones.

    A subfolder that cannot be listed is named in a warning, as is a link that leads nowhere.
    """
    files, out_of_reach = [], []

    def note(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise LsaError(f"Cannot list {str(folder)!r}: {error.strerror}.") from error
        out_of_reach.append(f"{Path(error.filename).relative_to(folder)} ({error.strerror})")

    for root, folders, names in os.walk(folder, onerror=note, followlinks=True):
        here = Path(root)
        folders[:] = [name for name in folders if not is_hidden(name) and not _loops(here / name)]
        for file in (here / name for name in names if not is_hidden(name)):
            try:
                if stat.S_ISREG(file.stat().st_mode):
                    files.append(file)
            except OSError as error:
                note(error)
    if out_of_reach:
        warn(f"Skipped what cannot be opened in {str(folder)!r}: {listed(sorted(out_of_reach))}.")
    return sorted(files, key=lambda file: collation_key(as_typed(file.relative_to(folder))))


def as_typed(path: PurePath) -> str:
    """A path with ``/`` and with accents as a keyboard gives them, which a Mac's disk does not."""
    name = (
        path.as_posix()
        .encode("utf-8", sys.getfilesystemencodeerrors())
        .decode("utf-8", "backslashreplace")
    )
    return unicodedata.normalize("NFC", name)


def _loops(folder: Path) -> bool:
    """Whether ``folder`` is a link back to a folder on its own path."""
    return os.path.islink(folder) and any(map(folder.samefile, folder.parents))  # noqa: PTH114


def document_names(paths: Sequence[PurePath]) -> list[str]:
    """Base names; where those clash, the paths below the folder that all the files share."""
    paths = [PurePosixPath(as_typed(path)) for path in paths]
    times = Counter(path.name for path in paths)
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return made_unique(
        [path.name if times[path.name] == 1 else "/".join(path.parts[shared:]) for path in paths]
    )


class TextFiles:
    """The texts in a file, a folder or a list of both, read one at a time.

    After iterating, ``paths`` lists the files that gave a text.
    """

    def __init__(self, sources: PathLike | Iterable[PathLike], encoding: str | None = None) -> None:
        if isinstance(sources, str | os.PathLike) or not isinstance(sources, Iterable):
            sources = [sources]
        self._encoding = encoding
        self._named_files: set[Path] = set()
        self.paths: list[Path] = []
        for each in sources:
            source = existing_path(each, " For texts that are in Python, pass Corpus(texts).")
            if source.is_dir():
                self.paths += files_in(source)
            else:
                self.paths.append(source)
                self._named_files.add(source)

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[str]:
        decoder = Decoder(self._encoding)
        read = []
        for path, name in zip(self.paths, self.names(), strict=True):
            decode = decoder.decode if path in self._named_files else decoder.decode_or_skip
            if (text := decode(read_bytes(path), name)) is not None:
                read.append(path)
                yield text
        if not read:
            others = f" These are not plain text: {listed(self.names())}." if self.paths else ""
            advice = _advice_on_documents(self.names())
            raise LsaError(f"There are no text files to read.{others}{advice}")
        self.paths = read
        decoder.report()

    def names(self) -> list[str]:
        return document_names([path.absolute() for path in self.paths])


def existing_path(source: object, hint: str = "") -> Path:
    """``source`` as the path of a file or folder that exists."""
    if not isinstance(source, str | os.PathLike):
        raise LsaError(f"Expected a file or a folder, not a {type(source).__name__}.{hint}")
    # Unlike Path.exists, this is false for "" and for a text too long to be a file name.
    if not os.path.exists(expanded := os.path.expanduser(source)):  # noqa: PTH110, PTH111
        raise LsaError(f"There is no file or folder {str(source)[:200]!r}.{hint}")
    return Path(expanded)
