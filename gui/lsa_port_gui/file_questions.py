"""Asks which files to read and how, and where to write."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.preview import PreviewDialog
from lsa_port_gui.jobs import Job
from lsa_port_gui.model import exports, sources
from lsa_port_gui.model.preview import NOTHING_TO_ASK, Preview, preview

_READABLE = " ".join(
    dict.fromkeys(f"*{suffix}" for each in lp.formats() if each.kinds for suffix in each.suffixes)
)
_FORMAT_NAMES = {
    **{end: each.name for each in lp.formats() for ends in each.writes.values() for end in ends},
    **{".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF"},
    **{".py": "Python script", ".json": "Settings"},
}
_MOST_RECENT = 10


class FileQuestions(QObject):
    recent_changed = Signal()

    def __init__(self, window: QWidget, controller: Controller, memory: QSettings) -> None:
        super().__init__(window)
        self._window, self._controller, self._memory = window, controller, memory
        self._looking: Job | None = None

    @property
    def recent(self) -> list[str]:
        stored = self._memory.value("recent") or []
        return [stored] if isinstance(stored, str) else list(map(str, stored))

    def _choose_sources(self, title: str) -> list[str]:
        filters = f"Texts, matrices and saved work ({_READABLE} *.gz);;All files (*)"
        # Without this, the dialog would spell out some fifty endings.
        short = QFileDialog.Option.HideNameFilterDetails
        return QFileDialog.getOpenFileNames(
            self._window, title, self._folder(), filters, "", short
        )[0]

    def _ask_how_to_read(
        self,
        paths: Sequence[str],
        then: Callable[[sources.Reading], None],
        **options: Any,
    ) -> None:
        def ask(first: Preview) -> None:
            if first.kinds in NOTHING_TO_ASK:
                then(first.reading)
                return
            dialog = PreviewDialog(self._window, jobs, first, **options)
            dialog.accepted.connect(lambda: then(dialog.reading()))
            dialog.open()

        if paths:
            jobs = self._controller.jobs
            jobs.drop(self._looking)
            look = partial(preview, sources.Reading(tuple(str(Path(p).absolute()) for p in paths)))
            self._looking = jobs.start(Job("side", look, ask, self._controller.report, "Reading"))

    def _stem(self, what: str) -> str:
        origin = self._controller.state.origin
        return exports.file_stem(origin.title.split(".")[0] if origin else "", what)

    def _remember(self, paths: Sequence[str]) -> None:
        self._memory.setValue("recent", list(dict.fromkeys([*paths, *self.recent]))[:_MOST_RECENT])
        self.recent_changed.emit()

    def _folder(self) -> str:
        return str(Path(self.recent[0]).parent if self.recent else Path.home())

    def _choose_target(self, title: str, stem: str, *suffixes: str) -> str | None:
        """A path that ends in one of ``suffixes``. No file is replaced unless the user agreed."""
        filters = {f"{_FORMAT_NAMES[suffix]} (*{suffix})": suffix for suffix in suffixes}
        suggestion = Path(self._folder(), stem + suffixes[0])
        while True:
            typed, chosen = QFileDialog.getSaveFileName(
                self._window, title, str(suggestion), ";;".join(filters)
            )
            if not typed or Path(typed).suffix.lower() in suffixes:
                return typed or None
            suggestion = Path(typed + filters.get(chosen, suffixes[0]))
            # The dialog checked the name without its ending, so it must ask again for this one.
            if not suggestion.exists():
                return str(suggestion)
