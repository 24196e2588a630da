"""What the library raises and warns of."""

import difflib
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from pathlib import Path
from sys import _getframe
from types import FrameType
from typing import NamedTuple, TypeAlias

_PACKAGE_FOLDER = str(Path(__file__).parents[1])
_collected: ContextVar["list[Message] | None"] = ContextVar("collected", default=None)


class Setting(NamedTuple):
    """An argument that a message names, with the ``value`` that it advises, if any."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value!r}"


class DocumentNames(NamedTuple):
    """The documents that a message is about. They end a sentence: ``: 'a', 'b' and 3 more``."""

    names: Collection[str]

    def __str__(self) -> str:
        return f": {list_items(self.names)}"


class Quoted(NamedTuple):
    """Words of a message that quote the user's data: a cell, a heading, or the name of a sheet."""

    text: str

    def __str__(self) -> str:
        return self.text


Part: TypeAlias = "str | Setting | DocumentNames | Quoted"


class Message(str):
    """The text of an error or a warning, which knows the settings that it names.

    It reads as Python's arguments are written. A command or an app calls `worded` to put in its
    own names for them.

    Parameters
    ----------
    *parts
        Text, settings and other messages, in order.
    """

    parts: tuple[Part, ...]

    def __new__(cls, *parts: Part) -> "Message":
        message = super().__new__(cls, "".join(map(str, parts)))
        nested = (part.parts if isinstance(part, Message) else [part] for part in parts)
        message.parts = tuple(chain.from_iterable(nested))
        return message

    @property
    def documents(self) -> tuple[str, ...]:
        """The names of all the documents that it is about, of which the text lists only a few."""
        return tuple(name for p in self.parts if isinstance(p, DocumentNames) for name in p.names)

    @property
    def unlisted(self) -> "Message":
        """This message without its list of `documents`, for an app that links to them."""
        return Message(*(part for part in self.parts if not isinstance(part, DocumentNames)))

    @property
    def redacted(self) -> "Message":
        """This message for other people to read: it quotes no data, and names no document."""
        parts: list[Part] = []
        for part in self.unlisted.parts:
            if isinstance(part, Quoted):
                parts.append("“…”")
            elif isinstance(part, Setting):
                # An advised value may be a heading, or the name of a sheet.
                parts.append(Setting(part.name))
            else:
                parts.append(part)
        return Message(*parts)

    def worded(self, name_of: Callable[[str, object], Part]) -> "Message":
        """This message with other names for its settings.

        Parameters
        ----------
        name_of
            Takes a setting's name and the value advised for it, or ``None``, and gives the words.

        Returns
        -------
        Message
            The same text around the new names.
        """
        return Message(*(name_of(*p) if isinstance(p, Setting) else p for p in self.parts))


class LsaError(ValueError):
    """Bad input. The message names the cause and the way out.

    Parameters
    ----------
    *parts
        The message, as for `Message`.
    setting
        The argument at fault, if that is not the first one that the message names.

    Attributes
    ----------
    message : Message
        The text.
    setting : str or None
        The name of the argument that would have to change.
    """

    def __init__(self, *parts: Part, setting: str | None = None) -> None:
        self.message = Message(*parts)
        named = (part.name for part in self.message.parts if isinstance(part, Setting))
        self.setting = setting or next(named, None)
        super().__init__(self.message)


class UnknownNameError(LsaError, LookupError):
    """A term, document or column was asked for by a name that does not exist."""


class TooLargeError(LsaError):
    """The job would not fit in memory, or the input is past a stated limit."""


class ConvergenceError(LsaError):
    """An iterative solver did not reach the promised accuracy."""


class Cancelled(Exception):
    """Raise this from a ``progress`` callback to stop the work that calls it."""


class LsaWarning(UserWarning):
    """The result is sound, but the input held something that the user should know of.

    Parameters
    ----------
    *parts
        The message, as for `Message`.

    Attributes
    ----------
    message : Message
        The text.
    """

    def __init__(self, *parts: Part) -> None:
        self.message = Message(*parts)
        super().__init__(self.message)


@contextmanager
def collected_warnings() -> Iterator[list[Message]]:
    """Gather this thread's warnings in a list instead of issuing them.

    ``warnings.catch_warnings`` would do, but it changes the filters of every thread.

    Yields
    ------
    list of Message
        The warnings so far.
    """
    messages: list[Message] = []
    token = _collected.set(messages)
    try:
        yield messages
    finally:
        _collected.reset(token)


def warn(*parts: Part) -> None:
    """Issue an `LsaWarning` that points at the user's line, however deep the call is.

    Within `collected_warnings` it goes into that list instead.

    Parameters
    ----------
    *parts
        The message, as for `Message`.
    """
    messages = _collected.get()
    if messages is not None:
        messages.append(Message(*parts))
        return
    level = 1
    frame: FrameType | None = _getframe()
    while frame and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame, level = frame.f_back, level + 1
    warnings.warn(LsaWarning(*parts), stacklevel=level)


def list_items(items: Collection[object], most: int = 8) -> str:
    """The first few items for a message: ``'a', 'b' and 3 more``."""
    shown = ", ".join(repr(str(item)) for item in islice(items, most))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def format_count(count: int, noun: str) -> str:
    """A number with its noun: ``1 row``, ``2 rows``."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def close_names(name: str, names: Iterable[str], most: int = 3) -> list[str]:
    """The names that ``name`` may be a misspelling of, likeliest first."""
    by_lower = {other.lower(): other for other in names}
    return [by_lower[hit] for hit in difflib.get_close_matches(name.lower(), by_lower, most, 0.7)]


def unknown_name(kind: str, name: object, names: Iterable[str]) -> UnknownNameError:
    """The error for a missing ``kind`` ("term", "document"), with suggestions."""
    close = close_names(str(name), names)
    hint = f" Did you mean {list_items(close)}?" if close else ""
    return UnknownNameError(f"There is no {kind} {str(name)!r}.{hint}")
