"""Refuses a job that cannot fit, before it starts."""

import psutil

from lsa_port.errors import TooLargeError

_FLOAT_BYTES = 8
# Asking the system takes longer than a job this small.
_ALWAYS_FITS = 2**23


def require_floats(count: float, job: str, instead: str) -> None:
    """Raise `TooLargeError` unless ``count`` floats fit in the memory that is free now.

    ``job`` starts the message; ``instead`` is a sentence that names the call to use.
    """
    needed = count * _FLOAT_BYTES
    if needed <= _ALWAYS_FITS:
        return
    free = psutil.virtual_memory().available
    if needed > free:
        raise TooLargeError(
            f"{job} needs {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free. ",
            instead,
        )
