"""Opens zip archives within a limit on what they unpack to, and explains unreadable files."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lsa_port.core.errors import LsaError
from lsa_port.io.limits import require_unpacked_size
from lsa_port.text.files import PathLike

# The first bytes of the container in which Office kept .doc and .xls files.
OLD_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 8 * 1024**3

# Real text packs to about a third.
_MAX_COMPRESSION = 20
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
    """The zip archive at ``path``, for a ``with`` block. Its members may yet be damaged.

    ``what`` is what the user takes the file for, as in "a spreadsheet". ``content`` is that of a
    file that has been read already. One that ``is_streamed`` is never whole in memory, so it has
    the wider `streaming_limit`.
    """
    name, file = str(path), Path(path)
    if content is None:
        file = file.expanduser()
    with explain_read_errors(path):
        with file.open("rb") if content is None else io.BytesIO(content) as stream:
            start = stream.read(2)
        if not start:
            raise LsaError(f"{name!r} is not {what}: it is empty.")
        if start != b"PK":
            raise LsaError(f"{name!r} is not {what}.")
        archive = zipfile.ZipFile(file if content is None else io.BytesIO(content))
    try:
        limit = streaming_limit(file.stat().st_size) if is_streamed else MAX_UNPACKED_BYTES
        _require_readable(archive.infolist(), name, limit)
    except LsaError:
        archive.close()
        raise
    return archive


def streaming_limit(size: int) -> int:
    """The most that a file of ``size`` bytes may unpack to. It grows with the file."""
    return max(MAX_UNPACKED_BYTES, _MAX_COMPRESSION * size)


@contextmanager
def explain_read_errors(path: PathLike) -> Iterator[None]:
    """Turn a failure to read or decompress the file at ``path`` into an `LsaError`."""
    try:
        yield
    except (*_DAMAGE, OSError, UnicodeDecodeError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise LsaError(f"Cannot read {str(path)!r}: {error.strerror}.") from error
        raise damage_error(path) from error


@contextmanager
def explain_as_damage(path: PathLike, *errors: type[Exception], detail: str = "") -> Iterator[None]:
    """Report these ``errors`` of a parser as damage. An `LsaError` is explained already."""
    try:
        yield
    except LsaError:
        raise
    except errors as error:
        raise damage_error(path, detail) from error


def damage_error(path: PathLike, detail: str = "") -> LsaError:
    """The error for a file whose content is not what its format promises."""
    aside = f" ({detail})" if detail else ""
    return LsaError(f"{str(path)!r} is cut off or damaged{aside}. Copy or save it again.")


def password_error(name: str) -> LsaError:
    """The error for a document that does not open without a password."""
    return LsaError(f"{name!r} is locked with a password. Save a copy without one.")


def require_unlocked(data: bytes, name: str) -> None:
    """Office puts a locked docx or xlsx, which is then no zip, into its old kind of file."""
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise password_error(name)


def require_unencrypted(archive: zipfile.ZipFile, name: str) -> None:
    """A locked OpenDocument file is still a zip, whose list of parts says that it is locked."""
    listing = list_parts(archive).get("meta-inf/manifest.xml")
    if listing is not None:
        with explain_read_errors(name), archive.open(listing) as file:
            if b"encryption-data" in file.read(2**20):
                raise password_error(name)


def list_parts(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The parts of an office file by their paths in lower case, since links to them ignore case."""
    return {part.filename.replace("\\", "/").lower(): part for part in archive.infolist()}


def _require_readable(members: list[zipfile.ZipInfo], name: str, limit: int) -> None:
    if any(member.header_offset < 0 for member in members):
        raise damage_error(name)
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise LsaError(f"{name!r} is protected by a password. Unpack it, or save it without one.")
    if any(member.compress_type not in _METHODS for member in members):
        raise LsaError(f"{name!r} is compressed by a method that cannot be read. Unpack it first.")
    # zipfile yields no more of a member than its stated size, so the sizes can be trusted.
    require_unpacked_size(sum(member.file_size for member in members), limit, name)
