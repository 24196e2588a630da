"""Finds text files, names them, and decodes their bytes."""

import codecs
import logging
import os
import re
import stat
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import dropwhile, filterfalse, takewhile
from pathlib import Path, PurePath, PurePosixPath
from typing import TypeAlias

from lsa_port.core.errors import LsaError, Quoted, Setting, TooLargeError, list_items, warn
from lsa_port.core.memory import require_floats
from lsa_port.text.collation import collation_key
from lsa_port.text.corpus import make_unique

PathLike: TypeAlias = str | os.PathLike[str]
Blocks: TypeAlias = Callable[[], Iterable[bytes]]
"""Gives the content of a file from its start, each time that it is called."""

MAX_FILE_BYTES = 2 * 1024**3
MAX_EXPANSION = 100
_IN_BATCHES = "Save it as CSV, JSON Lines or Parquet, which are read in batches at any size."

# These formats can consist of printable characters alone.
_PRINTABLE_FORMATS = ("%PDF-", "{\\rtf", "%!PS")
_PRINTABLE_SUFFIXES = (".svg", ".pbm", ".pgm", ".ppm", ".xpm")
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SYSTEM_FILES = {"__macosx", "desktop.ini", "thumbs.db", "ehthumbs.db", "icon\r"}
# What becomes of the name of a Mac's folder icon on other systems.
_SYSTEM_FILES |= {"icon_", "icon\uf00d"}
_UTF16_WITHOUT_MARK = re.compile(rb"(?:[^\0]\0){4}")
_CONTROL = bytes(code for code in range(32) if chr(code) not in "\t\n\v\f\r\x1b")
_SAMPLE_LENGTH = 4096
_SAMPLE_BYTES = 2**22
# The bytes, their text, its copy with plain line ends, and what is parsed from that.
_COPIES_WHEN_WHOLE = 4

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
        return _decode(data, self._required_encoding(data, name, declared), name)

    def decode_blocks(self, blocks: Blocks, name: str) -> Callable[[], Iterator[str]]:
        """As `decode`, a block at a time. A sample tells the encoding."""
        encoding = self._required_encoding(_sample_of(blocks()), name)

        def pieces() -> Iterator[str]:
            with _in_encoding(encoding, name):
                found = codecs.iterdecode(blocks(), encoding)
                yield next(found, "").removeprefix("\ufeff")
                yield from found

        return pieces

    def decode_or_skip(self, data: bytes, name: str) -> str | None:
        """As `decode`, but a file that is not text gives ``None`` and is named by `report`."""
        encoding = self._encoding_of(data, name)
        if encoding:
            return _decode(data, encoding, name)
        self._skipped.append(name)
        return None

    def report(self) -> None:
        """Warn once of the files that were skipped, and once of those read as Windows-1252."""
        if self._skipped:
            warn(
                "Skipped files that are not plain text: ",
                Quoted(list_items(self._skipped)),
                f".{_advice_on_documents(self._skipped)}",
            )
        if self._read_as_windows:
            warn(
                "Read as Windows-1252, not being UTF-8: ",
                Quoted(list_items(self._read_as_windows)),
                ". If letters look wrong, give the right ",
                Setting("encoding"),
                ".",
            )

    def _required_encoding(self, data: bytes, name: str, declared: str | None = None) -> str:
        found = self._encoding_of(data, name, declared)
        if found:
            return found
        if _UTF16_WITHOUT_MARK.match(data):
            advised = Setting("encoding", "utf-16-le")
            raise LsaError(
                f"{name!r} is not a plain text file. If it is UTF-16, give ", advised, "."
            )
        raise LsaError(
            f"{name!r} is not a plain text file, and its format is not known. "
            "Save it as text from the program that made it."
        )

    def _encoding_of(self, data: bytes, name: str, declared: str | None = None) -> str | None:
        """``None`` if this is no text."""
        if data in _EMPTY:
            return "utf-8"
        if self._encoding:
            is_text = _is_text(data[:_SAMPLE_LENGTH].decode(self._encoding, "replace"), name)
            return self._encoding if is_text else None
        from bs4.dammit import UnicodeDammit

        stated = declared or self._unless_utf8
        decoded = UnicodeDammit(data, user_encodings=["utf-8", stated or "cp1252", "cp1252"])
        if not _is_text((decoded.unicode_markup or "")[:_SAMPLE_LENGTH], name):
            return None
        used = codecs.lookup(decoded.original_encoding or "utf-8").name
        is_expected = used.startswith("utf") or (stated and used == codecs.lookup(stated).name)
        if decoded.contains_replacement_characters or not (is_expected or used == "cp1252"):
            raise LsaError(
                f"{name!r} is not UTF-8, UTF-16 or Windows-1252. Give its ",
                Setting("encoding"),
                ".",
            )
        if not is_expected:
            self._read_as_windows[name] = None
        return used


class TextFiles:
    """The texts in a file, a folder or a list of both, under the same attributes as a `Corpus`.

    Once `texts` has been read to its end, the files that held no text are no longer listed.
    """

    row_index = None

    def __init__(self, sources: PathLike | Iterable[PathLike], encoding: str | None = None) -> None:
        if isinstance(sources, str | os.PathLike) or not isinstance(sources, Iterable):
            sources = [sources]
        self._encoding = encoding
        self._named_files: set[Path] = set()
        self._paths: list[Path] = []
        for each in sources:
            source = existing_path(each, " For texts that are in Python, pass Corpus(texts).")
            if source.is_dir():
                self._paths += [path for _, path in files_in(source)]
            else:
                self._paths.append(source)
                self._named_files.add(source)

    def __len__(self) -> int:
        return len(self._paths)

    @property
    def names(self) -> list[str]:
        return document_names([path.absolute() for path in self._paths])

    @property
    def texts(self) -> Iterator[str]:
        """Reads one file at a time. One that is no text is refused if it was named, or skipped."""
        decoder = Decoder(self._encoding)
        read = []
        for path, name in zip(self._paths, self.names, strict=True):
            decode = decoder.decode if path in self._named_files else decoder.decode_or_skip
            text = decode(read_bytes(path), name)
            if text is not None:
                read.append(path)
                yield text
        if not read:
            others = f" These are not plain text: {list_items(self.names)}." if self._paths else ""
            advice = _advice_on_documents(self.names)
            raise LsaError(f"There are no text files to read.{others}{advice}")
        self._paths = read
        decoder.report()


def read_bytes(path: PathLike) -> bytes:
    """The content of a file, or an `LsaError` that says why it cannot be had."""
    try:
        require_size(Path(path).stat().st_size, str(path))
        return Path(path).read_bytes()
    except OSError as error:
        raise LsaError(f"Cannot read {str(path)!r}: {error.strerror}.") from error


def require_size(size: int, name: str, advice: str = _IN_BATCHES) -> None:
    """Refuse ``size`` bytes of a file that have to be in memory at once, if they are too many."""
    if size > MAX_FILE_BYTES:
        raise TooLargeError(
            f"{name!r} is over the limit of {MAX_FILE_BYTES >> 30} GB for what is read at once. ",
            advice,
        )
    require_floats(_COPIES_WHEN_WHOLE * size / 8, f"Reading {name!r} at once", advice)


def require_expansion(size: int, packed: int, name: str) -> None:
    """Refuse a small file that unpacks to so much that it would fill the disk."""
    if size > max(MAX_FILE_BYTES, MAX_EXPANSION * packed):
        raise TooLargeError(
            f"{name!r} unpacks to over {MAX_FILE_BYTES >> 30} GB and over {MAX_EXPANSION} times "
            "its size, which is the limit. Save it without compression."
        )


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that the system keeps out of the user's sight."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def files_in(folder: Path) -> list[tuple[str, Path]]:
    """The names and paths of the files below ``folder``, in dictionary order. None is hidden.

    A subfolder that cannot be listed is named in a warning, as is a link that leads nowhere.
    """
    files, out_of_reach = [], []

    def note(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise LsaError(f"Cannot list {str(folder)!r}: {error.strerror}.") from error
        out_of_reach.append(f"{Path(error.filename).relative_to(folder)} ({error.strerror})")

    for root, folders, names in os.walk(folder, onerror=note, followlinks=True):
        here = Path(root)
        folders[:] = [name for name in folders if not is_hidden(name) and not _is_loop(here / name)]
        above = "".join(f"{part}/" for part in here.relative_to(folder).parts)
        for name in filterfalse(is_hidden, names):
            file = here / name
            try:
                if stat.S_ISREG(file.stat().st_mode):
                    files.append((_normalize_name(above + name), file))
            except OSError as error:
                note(error)
    if out_of_reach:
        skipped = Quoted(list_items(sorted(out_of_reach)))
        warn("Skipped what cannot be opened in ", Quoted(repr(str(folder))), ": ", skipped, ".")
    return sorted(files, key=lambda file: collation_key(file[0]))


def normalize_path(path: PurePath) -> str:
    """A path with ``/`` and with accents as a keyboard gives them, which a Mac's disk does not."""
    return _normalize_name(path.as_posix())


def document_names(paths: Sequence[PurePath]) -> list[str]:
    """Base names; where those clash, the paths below the folder that all the files share."""
    paths = [PurePosixPath(normalize_path(path)) for path in paths]
    times = Counter(path.name for path in paths)
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return make_unique(
        [path.name if times[path.name] == 1 else "/".join(path.parts[shared:]) for path in paths]
    )


def existing_path(source: object, hint: str = "") -> Path:
    """``source`` as the path of a file or folder that exists."""
    if not isinstance(source, str | os.PathLike):
        raise LsaError(f"Expected a file or a folder, not a {type(source).__name__}.{hint}")
    expanded = os.path.expanduser(source)  # noqa: PTH111
    # Unlike Path.exists, this is false for "" and for a text too long to be a file name.
    if not os.path.exists(expanded):  # noqa: PTH110
        raise LsaError(f"There is no file or folder {str(source)[:200]!r}.{hint}")
    return Path(expanded)


def _sample_of(blocks: Iterable[bytes]) -> bytes:
    """The first block, and whole characters from where there is first more than ASCII."""
    rest = iter(blocks)
    sample = bytearray(next(rest, b""))
    if sample.isascii():
        rest = dropwhile(bytes.isascii, rest)
    for block in rest:
        sample += block
        if len(sample) > _SAMPLE_BYTES:
            is_wide = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            decode = codecs.utf_16_decode if is_wide else codecs.utf_8_decode
            _, whole = decode(sample, "replace")
            return bytes(sample[:whole])
    return bytes(sample)


def _decode(data: bytes, encoding: str, name: str) -> str:
    with _in_encoding(encoding, name):
        return "" if data in _EMPTY else data.decode(encoding).removeprefix("\ufeff")


@contextmanager
def _in_encoding(encoding: str, name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        why = str(error)
        if isinstance(error, UnicodeDecodeError):
            near = error.object[max(error.start - 20, 0) : error.end + 20]
            why = f"{error.reason} in {near.decode(encoding, 'replace')!r}"
        raise LsaError(f"{name!r} is not {encoding} text: {why}.", setting="encoding") from error


def _advice_on_documents(names: Iterable[str]) -> str:
    are_documents = any(name.lower().endswith((".docx", ".odt", ".pdf")) for name in names)
    return " For Word, OpenDocument and PDF files, use read_corpus()." if are_documents else ""


def _is_text(sample: str, name: str) -> bool:
    if sample.startswith(_PRINTABLE_FORMATS) or name.lower().endswith(_PRINTABLE_SUFFIXES):
        return False
    # Compressed data is about a tenth control characters; a text may hold a stray few.
    plain = sample.encode("ascii", "ignore")
    return len(plain) - len(plain.translate(None, _CONTROL)) <= 2 + len(sample) // 50


def _normalize_name(path: str) -> str:
    name = path.encode("utf-8", sys.getfilesystemencodeerrors()).decode("utf-8", "backslashreplace")
    return unicodedata.normalize("NFC", name)


def _is_loop(folder: Path) -> bool:
    """Whether ``folder`` is a link back to a folder on its own path."""
    return os.path.islink(folder) and any(map(folder.samefile, folder.parents))  # noqa: PTH114
