"""How many threads the numerical work uses, and the pool that runs it."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, reduce
from itertools import pairwise
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from lsa_port.core.checks import check_count
from lsa_port.core.errors import LsaError

_VARIABLE = "LSA_PORT_THREADS"
# Work on fewer cells is over before another thread has woken.
_WORTH_SHARING = 2**17
# Temporary arrays of this size stay in the cache, and need no new pages from the system.
_CELLS_IN_PANEL = 2**19
_SHORTEST_PANEL = 512

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")

_cap: int | None = None
_is_alone = ContextVar("is_alone", default=False)
_blas_lock = threading.Lock()
_blas_requests: list[int] = []
_blas_defaults: list[int] = []


def set_threads(n: int | None) -> None:
    """Cap the number of threads that the library uses from now on.

    Parameters
    ----------
    n
        The most threads. ``None`` restores the default: the cores available to the process, or
        fewer if the environment variable ``LSA_PORT_THREADS`` says so.

    Examples
    --------
    >>> lp.set_threads(1)
    >>> lp.set_threads(None)
    """
    global _cap
    _cap = check_count("n", n, also=(None,), called="The number of threads")


def thread_count() -> int:
    """The number of threads that numerical work uses now."""
    if _is_alone.get():
        return 1
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(cores, _cap or _cap_from_environment() or cores)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep the caller's work to its own thread, so that no number of cores changes a last digit."""
    token = _is_alone.set(True)
    try:
        with blas_threads(1):
            yield
    finally:
        _is_alone.reset(token)


def _cap_from_environment() -> int | None:
    text = os.environ.get(_VARIABLE, "").strip()
    if text and not (text.isdecimal() and int(text) >= 1):
        raise LsaError(f"{_VARIABLE} must be a whole number from 1, or unset, not {text!r}.")
    return int(text) if text else None


@contextmanager
def blas_threads(most: int) -> Iterator[None]:
    """Hold BLAS to at most ``most`` threads.

    The setting is the whole process's, and calls from several threads end in any order, so the
    lowest open request rules and the last one to end restores the setting.
    """
    with _blas_lock:
        if not _blas_requests:
            _blas_defaults[:] = [library.num_threads or 1 for library in _blas().lib_controllers]
        _blas_requests.append(most)
        _apply_blas_requests()
    try:
        yield
    finally:
        with _blas_lock:
            _blas_requests.remove(most)
            _apply_blas_requests()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _apply_blas_requests() -> None:
    for library, default in zip(_blas().lib_controllers, _blas_defaults, strict=True):
        library.set_num_threads(min([default, *_blas_requests]))


class ThreadPool:
    """Threads, the caller's among them, that share out array work. None outlives the ``with``."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._executor = ThreadPoolExecutor(size, thread_name_prefix="lsa_port")

    def __enter__(self) -> "ThreadPool":
        return self

    def __exit__(self, *error: object) -> None:
        self._executor.shutdown()

    def map(self, work: Callable[[_Part], _Result], parts: Sequence[_Part]) -> list[_Result]:
        """``work`` done on each part, in the order of the parts."""
        others = [self._executor.submit(work, part) for part in parts[1:]]
        return [work(parts[0]), *(other.result() for other in others)]

    def map_ahead(
        self, work: Callable[[_Part], _Result], parts: Iterable[_Part]
    ) -> Iterator[_Result]:
        """As `map`, but the other threads work on the next parts while the caller uses a result."""
        if self.size == 1:
            yield from map(work, parts)
            return
        pending: deque[Future[_Result]] = deque()
        for part in parts:
            pending.append(self._executor.submit(work, part))
            if len(pending) == self.size:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def over_panels(self, work: Callable[[slice], object], length: int, width: int) -> None:
        """``work`` done on panels of the ``length`` of arrays that are about ``width`` wide."""
        self.map(lambda panels: [work(panel) for panel in panels], self._panels(length, width))

    def total(self, work: Callable[[slice], np.ndarray], length: int, width: int) -> np.ndarray:
        """As `over_panels`, and the sum of the results, always added in the same order."""
        shares = self._panels(length, width)
        return reduce(np.add, self.map(lambda panels: reduce(np.add, map(work, panels)), shares))

    def _panels(self, length: int, width: int) -> list[list[slice]]:
        """Those of each thread."""
        threads = self.size if length * width >= _WORTH_SHARING else 1
        longest = max(_CELLS_IN_PANEL // width, _SHORTEST_PANEL)
        each = max(1, math.ceil(length / (threads * longest)))
        edges = [length * i // (threads * each) for i in range(threads * each + 1)]
        panels = [slice(*pair) for pair in pairwise(edges)]
        return [panels[i * each : (i + 1) * each] for i in range(threads)]
