"""The two files beside a Matrix Market file that name its terms and documents, one on a line.

The user names only the matrix. So the matrix records a checksum of each list that was written
with it, and no other file is ever replaced.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from lsa_port.errors import LsaError, listed
from lsa_port.io.archives import unpacking
from lsa_port.io.atomic import atomic_path
from lsa_port.io.sources import Source, read_text
from lsa_port.io.tables.grid import as_label
from lsa_port.text.files import read_bytes

# The first is what we write.
_PATTERNS = {
    "term": ("{}.terms.txt", "{}.terms", "{}_terms.txt", "terms.txt", "vocab.txt"),
    "document": ("{}.docs.txt", "{}.docs", "{}_docs.txt", "docs.txt", "documents.txt"),
}
_HEAD_BYTES = 1024


class NameFile(NamedTuple):
    """A list of names that is about to be written."""

    path: Path
    content: bytes
    previous: bytes | None
    comment: str
    """The line by which the matrix claims the file. Empty if it is the user's own."""


def usual_path(matrix: Path, kind: str) -> Path:
    """Where the names of a ``kind``, "term" or "document", are written."""
    return _candidates(matrix, kind)[0]


def read_names(source: Source, kind: str) -> tuple[Path, list[str]] | None:
    """The file with the names of a ``kind`` and those names, if there is one."""
    if (path := next(filter(Path.is_file, _candidates(source.path, kind)), None)) is None:
        return None
    content = read_bytes(path)
    if _comment(kind, content).encode() in source.head[:_HEAD_BYTES]:
        # Ours, so nothing in it is a byte-order mark or padding: each name is as it was written.
        return path, content.decode(errors="replace").split("\n")[:-1]
    lines = read_text(path, source.options.encoding).split("\n")
    return path, list(filter(None, map(as_label, lines)))


def plan_name_file(matrix: Path, kind: str, names: Sequence[str], keep: list[Path]) -> NameFile:
    """What is to be written beside ``matrix``, or the error that it would replace another file."""
    if broken := [name for name in names if "\n" in name or "\r" in name]:
        raise LsaError(f"Names with a line break cannot go in a list of names: {listed(broken)}.")
    path, content = usual_path(matrix, kind), "".join(f"{name}\n" for name in names).encode()
    if not os.path.lexists(path):
        return NameFile(path, content, None, _comment(kind, content))
    previous = read_bytes(path) if path.is_file() else None
    is_ours = previous is not None and _comment(kind, previous).encode() in _head(matrix)
    if previous == content:
        return NameFile(path, content, previous, _comment(kind, content) if is_ours else "")
    if is_kept(path, keep) or not is_ours:
        why = "is an input" if is_kept(path, keep) else "was not written with it, or has changed"
        raise LsaError(
            f"The names of the {kind}s of {matrix.name!r} would replace {path.name!r}, which "
            f"{why}. Choose another name for the matrix, or move that file."
        )
    return NameFile(path, content, previous, _comment(kind, content))


def is_kept(path: Path, keep: list[Path]) -> bool:
    """Whether an existing file is one of these, or lies in one of these folders."""
    places = [path, *path.resolve().parents] if path.exists() else []
    return any(kept.exists() and kept.samefile(place) for kept in keep for place in places)


@contextmanager
def name_files_written(files: Iterable[NameFile]) -> Iterator[None]:
    """Writes the files, and puts back what was there if that or the block fails."""
    written = []
    try:
        for file in files:
            if file.content != file.previous:
                written.append(file)
                _replace(file.path, file.content)
        yield
    except BaseException:
        for file in written:
            with suppress(LsaError, OSError):
                if file.previous is None:
                    file.path.unlink()
                else:
                    _replace(file.path, file.previous)
        raise


def _replace(path: Path, content: bytes) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(content)


def _candidates(matrix: Path, kind: str) -> list[Path]:
    stem = Path(re.sub(r"(?i)\.gz$", "", matrix.name)).stem
    paths = (matrix.with_name(pattern.format(stem)) for pattern in _PATTERNS[kind])
    return [path for path in paths if path != matrix]


def _comment(kind: str, content: bytes) -> str:
    return f" SHA-256 of the list of {kind}s: {hashlib.sha256(content).hexdigest()}"


def _head(matrix: Path) -> bytes:
    if not matrix.is_file():
        return b""
    with unpacking(matrix), matrix.open("rb") as file:
        return file.read(_HEAD_BYTES)
