"""Keeps a private copy of unsaved work, and offers those that a crash has left."""

import secrets
import shutil
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QDateTime, QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.base import ask_to_recover
from lsa_port_gui.files import Files
from lsa_port_gui.jobs import Job, Jobs
from lsa_port_gui.model.saved import PRIVATE_FOLDER, copy_in, read_copy, write_copy

PAUSE_MS = 2000
# Copying large work takes at most about a tenth of the time.
_REST_PER_WORK = 10
_LONGEST_PAUSE_MS = 60_000
_PREFIX = "work-"
_TIDYING = "Tidying"


class _Place(NamedTuple):
    """The folder of one window's copy. The lock beside it is free once that process is gone."""

    folder: Path
    lock: QLockFile

    @classmethod
    def take(cls, folder: Path) -> "_Place | None":
        lock = QLockFile(f"{folder}.lock")
        lock.setStaleLockTime(0)
        return cls(folder, lock) if lock.tryLock(0) else None

    def empty(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def discard(self) -> None:
        self.empty()
        self.lock.unlock()


class Recovery(QObject):
    """Each window keeps its copy in a folder of its own under ``root``, or none without one."""

    def __init__(
        self, window: QWidget, controller: Controller, files: Files, root: Path | None
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._files, self._root = window, controller, files, root
        # These jobs are kept apart, so that Cancel does not stop them nor the status bar show them.
        self.jobs = Jobs(self)
        self._own: _Place | None = None
        self._copied: object = None
        self._has_failed = False
        self._left = self._find_left()
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._copy)
        if root is not None:
            controller.changed.connect(self._follow)

    @property
    def has_offer(self) -> bool:
        return bool(self._left)

    def offer(self, otherwise: Callable[[], object] = lambda: None) -> None:
        """Ask about the latest copy that was left. One that is put off stays for the next time."""
        copy = copy_in(self._left[-1].folder) if self._left else None
        if copy is None:
            otherwise()
            return
        place = self._left[-1]

        def discard() -> None:
            self._left.pop().discard()
            self.offer(otherwise)

        def recover() -> None:
            load = partial(read_copy, place.folder)
            self._files.replace_work(load, then=partial(self._move_to, place))

        written, title = copy
        when = QDateTime.fromSecsSinceEpoch(int(written)).toString("d MMMM 'at' hh:mm")
        ask_to_recover(self._window, title, when, recover, discard, otherwise)

    def close(self) -> None:
        """Remove this window's copy, at a clean exit."""
        self._pause.stop()
        self.jobs.shut_down()
        for place in self._left:
            place.lock.unlock()
        if self._own is not None:
            self._own.discard()
        self._root, self._own, self._left = None, None, []

    def _find_left(self) -> list[_Place]:
        """The copies of windows that no longer run, latest last. No other window gets them too."""
        try:
            entries = [] if self._root is None else list(self._root.iterdir())
        except OSError:
            entries = []
        found = []
        for folder in {entry.with_suffix("") for entry in entries}:
            place = _Place.take(folder) if _is_own_name(folder.name) else None
            if place is None:
                continue
            if copy_in(folder):
                found.append(place)
            else:
                place.discard()
        return sorted(found, key=lambda place: copy_in(place.folder) or ())

    def _move_to(self, place: _Place) -> None:
        """The recovered copy becomes this window's, so that the work is never without one."""
        if place not in self._left:
            return
        self._left.remove(place)
        if self._own is not None:
            self._tidy(self._own.discard)
        self._own, self._copied = place, self._controller.shown_work

    def _follow(self) -> None:
        """Plan a copy of work that has changed, and remove that of work that is now safe."""
        controller = self._controller
        if self._root is None:
            return
        if controller.state.space is not None and controller.has_unsaved_work:
            if controller.shown_work != self._copied and not self._pause.isActive():
                self._pause.start()
        elif self._own is not None and self._copied is not None:
            self._copied = None
            self._tidy(self._own.empty)

    def _tidy(self, action: Callable[[], object]) -> None:
        """Remove files in the background, after stopping any copy that would write them again."""
        for job in self.jobs.active:
            if job.stage != _TIDYING:
                job.stop.set()
        self.jobs.start(Job("write", lambda _: action(), _ignore, _ignore, _TIDYING))

    def _copy(self) -> None:
        controller, state = self._controller, self._controller.state
        is_new = controller.has_unsaved_work and controller.shown_work != self._copied
        if state.space is None or not is_new:
            return
        if self.jobs.active:
            self._pause.start()
            return
        own = self._own or self._new_place()
        if own is None:
            self._fail(f"The folder {self._root} cannot be written to.")
            return
        self._own, self._copied = own, controller.shown_work
        began = time.monotonic()

        def done(_: object) -> None:
            rest = round(1000 * _REST_PER_WORK * (time.monotonic() - began))
            self._pause.setInterval(max(PAUSE_MS, min(rest, _LONGEST_PAUSE_MS)))

        self.jobs.start(Job("write", partial(write_copy, state, own.folder), done, self._fail, ""))

    def _new_place(self) -> _Place | None:
        assert self._root is not None
        try:
            self._root.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
            self._root.chmod(PRIVATE_FOLDER)
        except OSError:
            return None
        return _Place.take(self._root / f"{_PREFIX}{secrets.token_hex(8)}")

    def _fail(self, message: str | None) -> None:
        if message is not None and not self._has_failed:
            self._has_failed = True
            warning = lp.Message(f"No copy is kept against a crash, so save often. {message}")
            self._controller.jobs.warned.emit([warning])


def _is_own_name(name: str) -> bool:
    return name.startswith(_PREFIX) and "." not in name


def _ignore(_: object) -> None:
    pass
