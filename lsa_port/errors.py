"""What the library raises and warns of."""

import difflib
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from sys import _getframe
from types import FrameType

_PACKAGE_FOLDER = str(Path(__file__).parent)
_collected: ContextVar[list[str] | None] = ContextVar("collected", default=None)


class LsaError(ValueError):
    """Bad input. The message names the cause and the way out."""


class UnknownNameError(LsaError, LookupError):
    """A term, document or column was asked for by a name that does not exist."""


class TooLargeError(LsaError):
    """The job would not fit in memory, or the input is past a stated limit."""


class ConvergenceError(LsaError):
    """An iterative solver did not reach the promised accuracy."""


class Cancelled(Exception):
    """Raise this from a ``progress`` callback to stop the work that calls it."""


class LsaWarning(UserWarning):
    """The result is sound, but the input held something that the user should know of."""


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather this thread's warnings in a list instead of issuing them.

    ``warnings.catch_warnings`` would do, but it changes the filters of every thread.
    """
    messages: list[str] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def warn(message: str) -> None:
    """Issue an `LsaWarning` that points at the user's line, however deep the call is."""
    if (messages := _collected.get()) is not None:
        messages.append(message)
        return
    level = 1
    frame: FrameType | None = _getframe()
    while frame and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LsaWarning, stacklevel=level)


def listed(items: Collection[object], most: int = 8) -> str:
    """The first few items for a message: ``'a', 'b' and 3 more``."""
    shown = ", ".join(repr(str(item)) for item in islice(items, most))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def close_names(name: str, names: Iterable[str], most: int = 3) -> list[str]:
    """The names that ``name`` may be a misspelling of, likeliest first."""
    by_lower = {other.lower(): other for other in names}
    return [by_lower[hit] for hit in difflib.get_close_matches(name.lower(), by_lower, most, 0.7)]


def unknown_name(kind: str, name: object, names: Iterable[str]) -> UnknownNameError:
    """The error for a missing ``kind`` ("term", "document"), with suggestions."""
    close = close_names(str(name), names)
    hint = f" Did you mean {listed(close)}?" if close else ""
    return UnknownNameError(f"There is no {kind} {str(name)!r}.{hint}")
