"""What all writers share: a check of the name, and a file that is wholly new or as it was."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from lsa_port.core.errors import LsaError
from lsa_port.text.files import PathLike

_FATAL_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Write a file in a ``with`` block, so that it is either wholly new or as it was.

    An existing file keeps its permissions, and a link keeps pointing at it. After any exception
    the old file is whole and the temporary one is gone. In the main thread that also holds for
    SIGTERM and SIGHUP: unless they have a handler, they end the process after the clean-up.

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
        with _defer_fatal_signals():
            try:
                # Private while it is written, if the file that it replaces may be.
                temporary.touch(0o600 if target.exists() else 0o666, exist_ok=False)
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


def output_path(path: PathLike, what: str, suffixes: Sequence[str]) -> Path:
    """``path``, if it has one of the endings under which ``what`` ("a table") can be written."""
    if not isinstance(path, str | os.PathLike):
        raise LsaError(
            f"Give {what} first and the file's name second, not a {type(path).__name__}."
        )
    if Path(path).suffix.lower() not in suffixes:
        raise LsaError(
            f"Cannot write {what} as {Path(path).name!r}. End the name in one of "
            f"{', '.join(suffixes)}."
        )
    return Path(path)


@contextmanager
def explain_encoding_errors(path: Path) -> Iterator[None]:
    """Explain the one kind of text that UTF-8 cannot hold: half of an emoji, say."""
    try:
        yield
    except UnicodeEncodeError as error:
        around = error.object[max(0, error.start - 20) : error.end + 20]
        raise LsaError(
            f"Cannot write {path.name!r}: there is a broken character in {around!r}. Remove it."
        ) from error


@contextmanager
def _defer_fatal_signals() -> Iterator[None]:
    """A signal that would end the process at once ends it when the block has been left."""
    fatal = []
    # Only the main thread may set a handler, and one that the program has set is left alone.
    if threading.current_thread() is threading.main_thread():
        fatal = [each for each in _FATAL_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    received: list[int] = []

    def unwind(number: int, _frame: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    try:
        for each in fatal:
            signal.signal(each, unwind)
        yield
    finally:
        for each in fatal:
            if signal.getsignal(each) is unwind:
                signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def _require_replaceable(target: Path, name: str) -> None:
    if target.exists() and not target.is_file():
        kind = "a folder" if target.is_dir() else "no ordinary file"
        raise LsaError(f"Cannot write {name!r}: it is {kind}. Give the name of a file.")
    if not target.parent.is_dir():
        raise LsaError(f"Cannot write {name!r}: there is no folder {str(target.parent)!r}.")
    if target.exists() and not os.access(target, os.W_OK):
        raise LsaError(f"Cannot write {name!r}: it is read-only. Choose another name.")
