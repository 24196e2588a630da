"""The callback through which long work reports, and is cancelled."""

from collections.abc import Callable
from typing import TypeAlias

from lsa_port.core.errors import LsaError, Setting

Progress: TypeAlias = Callable[[str, float], object]
"""Called often with the stage's name and the share of it that is done, from 0 to 1.

It is called on the thread that started the work. Raise `Cancelled` from it to stop.
"""


def silent(stage: str, done: float) -> None:
    """The default callback, which reports nothing."""


def check_progress(progress: Progress | None) -> Progress:
    """``None`` is taken for `silent`."""
    if progress is not None and not callable(progress):
        raise LsaError(
            Setting("progress"), f" is a function of a stage and a share; not {progress!r}."
        )
    return silent if progress is None else progress
