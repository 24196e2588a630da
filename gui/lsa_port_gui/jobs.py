"""Runs work on other threads, and hands each result back on the interface thread."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

import lsa_port as lp
from lsa_port_gui.model.captions import format_message

# Fits go one at a time, to bound memory; so do writes, to keep their order. Several side jobs
# can be waiting for the same themes, and must leave threads for the others.
_THREADS = {"fit": 1, "write": 1, "side": 5}


@dataclass(eq=False)
class Job:
    """Work for one of the lanes "fit", "write" and "side", and how far it has come.

    ``on_failure`` gets the message, or ``None`` if the user cancelled. A job that has a ``slot``
    takes the place of any earlier one in the same slot.
    """

    lane: str
    work: Callable[[lp.Progress], Any]
    on_success: Callable[[Any], None]
    on_failure: Callable[[str | None], None]
    stage: str
    slot: str | None = None
    done: float = 0.0
    stop: threading.Event = field(default_factory=threading.Event)


def message_for(error: BaseException) -> str:
    """What to tell the user of a failure. One that was not foreseen is logged too."""
    if isinstance(error, lp.LsaError):
        return format_message(error.message)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Try a smaller k, fewer terms, or a refit on some rows."
    if isinstance(error, OSError):
        return f"{error.strerror or error}: {error.filename}" if error.filename else str(error)
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error}). Your work is unchanged."


class Jobs(QObject):
    """A job that was dropped or cancelled never delivers a result."""

    activity_changed = Signal()
    warned = Signal(object)
    _ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.active: list[Job] = []
        self._lanes = {
            lane: ThreadPoolExecutor(count, f"lsa-port-{lane}") for lane, count in _THREADS.items()
        }
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, job: Job) -> Job:
        if job.slot is not None:
            self.clear(job.slot)
        self.active.append(job)
        self._lanes[job.lane].submit(self._run, job)
        self.activity_changed.emit()
        return job

    def drop(self, job: Job | None) -> None:
        """Stop a job whose result is no longer wanted, without a word."""
        if job in self.active:
            job.stop.set()
            self.active.remove(job)
            self.activity_changed.emit()

    def clear(self, slot: str) -> None:
        """Drop the job in a slot, if there is one."""
        self.drop(self.in_slot(slot))

    def in_slot(self, slot: str) -> Job | None:
        return next((job for job in self.active if job.slot == slot), None)

    def cancel_all(self) -> None:
        """Stop every job at the user's wish. The failure of one may drop others on the way."""
        for job in list(self.active):
            if job.lane == "write":
                # Only the job can tell whether the file was written before it saw this.
                job.stop.set()
            elif job in self.active:
                self.drop(job)
                job.on_failure(None)

    def shut_down(self) -> None:
        """Stop every job, and wait for the threads to end."""
        for job in list(self.active):
            self.drop(job)
        for lane in self._lanes.values():
            lane.shutdown()

    def _run(self, job: Job) -> None:
        def progress(stage: str, done: float) -> None:
            if job.stop.is_set():
                raise lp.Cancelled
            job.stage, job.done = stage, done

        result, error = None, None
        with lp.collected_warnings() as notes:
            try:
                progress(job.stage, 0)
                result = job.work(progress)
            except Exception as failure:
                error = failure
        self._ended.emit((job, result, error, notes))

    def _deliver(self, outcome: tuple[Job, Any, Exception | None, list[lp.Message]]) -> None:
        job, result, error, notes = outcome
        if job not in self.active:
            return
        self.active.remove(job)
        if error is None:
            job.on_success(result)
            if notes:
                self.warned.emit(notes)
        elif isinstance(error, lp.Cancelled):
            job.on_failure(None)
        else:
            job.on_failure(message_for(error))
        self.activity_changed.emit()
