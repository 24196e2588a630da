"""Writes a file so that it is either wholly new or as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lsa_port.errors import LsaError
from lsa_port.text.files import PathLike


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Write a file in a ``with`` block, so that it is either wholly new or as it was.

    An existing file keeps its permissions, and a link keeps pointing at it. After any exception
    the old file is whole and the temporary one is gone.

    Parameters
    ----------
    path
        The file to make or replace.

    Yields
    ------
    pathlib.Path
        An empty temporary file with the same ending, which replaces ``path`` after the block.

    Examples
    --------
    >>> with lp.atomic_path("notes.txt") as temporary:
    ...     _ = temporary.write_text("Done")
    """
    try:
        target = Path(os.path.realpath(Path(path).expanduser()))
        _require_replaceable(target, str(path))
        temporary = target.with_name(f".{secrets.token_hex(8)}{target.suffix[:16]}")
        # Private while it is written, if the file that it replaces may be.
        temporary.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        try:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                # Some file systems, such as those of memory sticks, have no permissions.
                with suppress(OSError):
                    shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise LsaError(f"Cannot write {str(path)!r}: {error.strerror or error}.") from error


def _require_replaceable(target: Path, name: str) -> None:
    if target.exists() and not target.is_file():
        kind = "a folder" if target.is_dir() else "no ordinary file"
        raise LsaError(f"Cannot write {name!r}: it is {kind}. Give the name of a file.")
    if not target.parent.is_dir():
        raise LsaError(f"Cannot write {name!r}: there is no folder {str(target.parent)!r}.")
    if target.exists() and not os.access(target, os.W_OK):
        raise LsaError(f"Cannot write {name!r}: it is read-only. Choose another name.")
