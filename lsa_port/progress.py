"""The callback through which long work reports, and is cancelled."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, float], object]
"""Called often with the stage's name and the share of it that is done, from 0 to 1.

It is called on the thread that started the work. Raise `Cancelled` from it to stop.
"""


def silent(stage: str, done: float) -> None:
    """The default callback, which reports nothing."""
