"""How many threads the numerical work uses, and the team that runs it."""

import os
from numbers import Integral

from lsa_port.errors import LsaError

_VARIABLE = "LSA_PORT_THREADS"
_cap: int | None = None


def set_threads(n: int | None) -> None:
    """Use at most ``n`` threads from now on.

    ``None`` restores the default: the cores available to the process, or fewer if the
    environment variable ``LSA_PORT_THREADS`` says so.
    """
    global _cap
    if n is not None and (isinstance(n, bool) or not isinstance(n, Integral) or n < 1):
        raise LsaError(
            f"The number of threads must be a whole number from 1, or None for all, not {n!r}."
        )
    _cap = None if n is None else int(n)


def thread_count() -> int:
    """The number of threads that numerical work uses now."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(cores, _cap or _cap_from_environment() or cores)


def _cap_from_environment() -> int | None:
    text = os.environ.get(_VARIABLE, "").strip()
    if text and not (text.isdecimal() and int(text) >= 1):
        raise LsaError(f"{_VARIABLE} must be a whole number from 1, or unset, not {text!r}.")
    return int(text) if text else None
