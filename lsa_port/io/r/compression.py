"""Unpacks an R file, which may be compressed in any of R's ways whatever its name."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lsa_port.errors import LsaError, TooLargeError
from lsa_port.io.archives import unpacking
from lsa_port.memory import require_floats
from lsa_port.text.files import MAX_FILE_BYTES, PathLike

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
    with unpacking(path), opener(io.BytesIO(data)) as file:
        while stream.write(file.read(_BLOCK_BYTES)):
            if stream.tell() > MAX_FILE_BYTES:
                raise TooLargeError(
                    f"{str(path)!r} unpacks to more than the limit of {MAX_FILE_BYTES >> 30} GB. "
                    "In R, save the one object alone, and a large matrix as a sparse one."
                )
            require_floats(stream.tell() / 4, f"Reading {str(path)!r}", "Save less in one file.")
    return stream.getvalue()
