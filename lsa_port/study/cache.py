"""Keeps computed values, so that each is computed once however many threads ask for it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from lsa_port.core.progress import Progress, silent

_SECONDS_BETWEEN_REPORTS = 0.05

_Value = TypeVar("_Value")


class Cache:
    """Values by key. Safe between threads.

    No lock is held while a value is computed, so one computation may ask for other values. With
    ``max_size``, the oldest value gives way to a new one.
    """

    def __init__(self, max_size: int | None = None) -> None:
        self._max_size = max_size
        self._values: dict[Hashable, Any] = {}
        self._running: dict[Hashable, _Computation] = {}
        self._lock = threading.Lock()

    def get(
        self, key: Hashable, compute: Callable[[Progress], _Value], progress: Progress = silent
    ) -> _Value:
        """The value for ``key``, from ``compute(progress)`` if nobody has computed it yet.

        While another thread computes it, ``progress`` hears of that thread's work, and may raise
        to stop waiting. An error is not kept: the next caller computes the value itself.
        """
        while True:
            with self._lock:
                if key in self._values:
                    return self._values[key]
                running = self._running.get(key)
                if running is None:
                    running = self._running[key] = _Computation()
                    break
            if running.thread == threading.get_ident():
                # A progress callback has asked for the value that it reports on. To wait for it
                # would be to wait for ever.
                return compute(progress)
            running.wait(progress)
        try:
            value = running.run(compute, progress)
            self.put(key, value)
        finally:
            with self._lock:
                del self._running[key]
            running.has_ended.set()
        return value

    def peek(self, key: Hashable) -> Any:
        """The value for ``key``, or ``None`` if there is none yet. It never waits."""
        return self._values.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        with self._lock:
            self._values[key] = value
            if self._max_size is not None and len(self._values) > self._max_size:
                del self._values[next(iter(self._values))]

    def __getstate__(self) -> tuple[int | None, dict[Hashable, Any]]:
        with self._lock:
            return self._max_size, dict(self._values)

    def __setstate__(self, state: tuple[int | None, dict[Hashable, Any]]) -> None:
        self._max_size, self._values = state
        self._running = {}
        self._lock = threading.Lock()


class _Computation:
    """Work that one thread is doing, and that others may wait for."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()
        self.has_ended = threading.Event()
        self._last_report = ("Waiting", 0.0)

    def run(self, compute: Callable[[Progress], _Value], progress: Progress) -> _Value:
        def report(stage: str, done: float) -> object:
            self._last_report = (stage, done)
            return progress(stage, done)

        return compute(report)

    def wait(self, progress: Progress) -> None:
        while not self.has_ended.wait(_SECONDS_BETWEEN_REPORTS):
            progress(*self._last_report)
