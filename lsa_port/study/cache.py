"""Keeps computed values, so that each is computed once however many threads ask for it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from lsa_port.core.progress import Progress, silent

_SECONDS_BETWEEN_REPORTS = 0.05

_Value = TypeVar("_Value")


class Cache:
    """Values by key. Safe between threads.

    Studies that agree on a stage each hold a `branch` of one cache, so whichever asks first works
    for them all. Yet a branch shows only the values that it was asked for itself, so what a study
    saves does not depend on what another has computed. With ``max_shared``, only so many of the
    newest values are kept for branches that have yet to ask.
    """

    def __init__(self, max_shared: int | None = None) -> None:
        self._shared = _Store(max_shared)
        self._own: dict[Hashable, Any] = {}

    def get(
        self, key: Hashable, compute: Callable[[Progress], _Value], progress: Progress = silent
    ) -> _Value:
        """The value for ``key``, from ``compute(progress)`` if nobody has computed it yet.

        While another thread computes it, ``progress`` hears of that thread's work, and may raise
        to stop waiting. An error is not kept: the next caller computes the value itself.
        """
        if key in self._own:
            return self._own[key]
        return self._own.setdefault(key, self._shared.get(key, compute, progress))

    def peek(self, key: Hashable) -> Any:
        """The value that this branch has for ``key``, or ``None``. It never waits."""
        return self._own.get(key)

    def peek_shared(self, key: Hashable) -> Any:
        """As `peek`, but also a value that another branch has computed."""
        return self._own.get(key, self._shared.values.get(key))

    def put(self, key: Hashable, value: Any) -> None:
        self._own[key] = value
        self._shared.put(key, value)

    def items(self) -> list[tuple[Hashable, Any]]:
        """The keys and values of this branch."""
        return list(self._own.copy().items())

    def branch(self) -> Cache:
        """A cache that starts with this one's values, and shares all later work with it."""
        other = Cache()
        other._shared = self._shared
        other._own = self._own.copy()
        return other


class _Store:
    """The values of all the branches of a cache.

    No lock is held while a value is computed, so one computation may ask for other values.
    """

    def __init__(self, max_size: int | None, values: dict[Hashable, Any] | None = None) -> None:
        self.values = values or {}
        self._max_size = max_size
        self._running: dict[Hashable, _Computation] = {}
        self._lock = threading.Lock()

    def get(
        self, key: Hashable, compute: Callable[[Progress], _Value], progress: Progress
    ) -> _Value:
        while True:
            with self._lock:
                if key in self.values:
                    return self.values[key]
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

    def put(self, key: Hashable, value: Any) -> None:
        with self._lock:
            self.values[key] = value
            if self._max_size is not None and len(self.values) > self._max_size:
                del self.values[next(iter(self.values))]

    def __getstate__(self) -> tuple[int | None, dict[Hashable, Any]]:
        """A lock cannot be pickled or copied."""
        return self._max_size, self.values.copy()

    def __setstate__(self, state: tuple[int | None, dict[Hashable, Any]]) -> None:
        _Store.__init__(self, *state)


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
