"""Opens zip archives and compressed files, within a limit on what they unpack to."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from lsa_port.core.errors import LsaError, TooLargeError
from lsa_port.core.memory import require_floats
from lsa_port.text.files import MAX_FILE_BYTES, PathLike

OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 8 * 1024**3
# Real text packs to about a third.
_MOST_PACKING = 20

_ENCRYPTED = 0x1
_METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA}
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)


def open_archive(
    path: PathLike,
    what: str = "a zip archive",
    content: bytes | None = None,
    *,
    is_streamed: bool = False,
) -> zipfile.ZipFile:
    """The zip archive at ``path``, for a ``with`` block. Read its members inside `unpacking`.

    ``what`` is what the user takes the file for, as in "a spreadsheet". ``content`` is that of a
    file that has been read already. One that ``is_streamed`` is never whole in memory, so it has
    the wider `streaming_limit`.
    """
    name, file = str(path), Path(path).expanduser() if content is None else Path(path)
    with explain_read_errors(path):
        with file.open("rb") if content is None else io.BytesIO(content) as stream:
            start = stream.read(2)
        if start != b"PK":
            raise LsaError(f"{name!r} is not {what}{'' if start else ': it is empty'}.")
        archive = zipfile.ZipFile(file if content is None else io.BytesIO(content))
    try:
        limit = streaming_limit(file.stat().st_size) if is_streamed else MAX_UNPACKED_BYTES
        _require_readable(archive.infolist(), name, limit)
    except LsaError:
        archive.close()
        raise
    return archive


def streaming_limit(size: int) -> int:
    """The most that a file of ``size`` bytes may unpack to: any amount, but not out of nothing."""
    return max(MAX_UNPACKED_BYTES, _MOST_PACKING * size)


@contextmanager
def explain_read_errors(path: PathLike) -> Iterator[None]:
    """Turns a failure to read or decompress the file at ``path`` into an `LsaError`."""
    try:
        yield
    except (*_DAMAGE, OSError, UnicodeDecodeError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise LsaError(f"Cannot read {str(path)!r}: {error.strerror}.") from error
        raise damage_error(path) from error


def damage_error(path: PathLike, detail: str = "") -> LsaError:
    """The error for a file whose content is not what its format promises."""
    return LsaError(
        f"{str(path)!r} is cut off or damaged{f' ({detail})' if detail else ''}. "
        "Copy or save it again."
    )


def password_error(name: str) -> LsaError:
    """The error for a document that does not open without a password."""
    return LsaError(f"{name!r} is locked with a password. Save a copy without one.")


def require_unlocked(data: bytes, name: str) -> None:
    """Office puts a locked docx or xlsx, which is then no zip, into its old kind of file."""
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise password_error(name)


def _require_readable(members: list[zipfile.ZipInfo], name: str, limit: int) -> None:
    if any(member.header_offset < 0 for member in members):
        raise damage_error(name)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise LsaError(f"{name!r} is protected by a password. Unpack it, or save it without one.")
    if any(member.compress_type not in _METHODS for member in members):
        raise LsaError(f"{name!r} is compressed by a method that cannot be read. Unpack it first.")
    # zipfile yields no more of a member than its stated size, so the sizes can be trusted.
    if sum(member.file_size for member in members) > limit:
        raise TooLargeError(
            f"{name!r} unpacks to more than the limit of {limit >> 30} GB. "
            "Split it into smaller files."
        )


# GATHERED from io.r.compression: Unpacks an R file, which may be compressed in any of R's ways
# whatever its name.


_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZSTD = b"\x28\xb5\x2f\xfd"
_START = re.compile(rb"RD[XAB][23]\r?\n[XAB]\r?\n|X\n\0\0\0[\2\3]")
_BLOCK_BYTES = 16 * 1024**2


def is_r_data(head: bytes) -> bool:
    """Whether a file that starts so is from R's ``save`` or ``saveRDS``, whatever its name."""
    if opener := _opener(head):
        with suppress(OSError, EOFError, lzma.LZMAError, zlib.error), opener(io.BytesIO(head)) as f:
            head = f.read1(16)
    return bool(_START.match(head))


def _opener(data: bytes) -> Callable[[Any], Any] | None:
    return next((opener for magic, opener in _OPENERS.items() if data.startswith(magic)), None)


def unpacked(data: bytes, path: PathLike) -> bytes:
    if data.startswith(_ZSTD):
        raise LsaError(
            f"{str(path)!r} is compressed with zstd, which cannot be read. "
            "Save it again in R with compress = TRUE."
        )
    if (opener := _opener(data)) is None:
        return data
    stream = io.BytesIO()
    with explain_read_errors(path), opener(io.BytesIO(data)) as file:
        while stream.write(file.read(_BLOCK_BYTES)):
            if stream.tell() > MAX_FILE_BYTES:
                raise TooLargeError(
                    f"{str(path)!r} unpacks to more than the limit of {MAX_FILE_BYTES >> 30} GB. "
                    "In R, save the one object alone, and a large matrix as a sparse one."
                )
            require_floats(stream.tell() / 4, f"Reading {str(path)!r}", "Save less in one file.")
    return stream.getvalue()
