"""Opening, saving and exporting, from the first question to the job."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

import lsa_port as lp
from lsa_port.progress import Progress
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.base import ask_to_save
from lsa_port_gui.dialogs.preview import PreviewDialog
from lsa_port_gui.dialogs.text_entry import MatrixEntry
from lsa_port_gui.jobs import Job
from lsa_port_gui.model import exports, sources
from lsa_port_gui.model.classifying import Train
from lsa_port_gui.model.preview import Look, Preview, preview, reader_without_questions
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.card import Card
from lsa_port_gui.widgets.editor import Editor
from lsa_port_gui.widgets.table import copy_table

_READABLE = (
    "*.lsa *.csv *.tsv *.tab *.txt *.xlsx *.xlsm *.xls *.ods *.jsonl *.json *.gz *.zip *.mtx *.vec "
    "*.rds *.rda *.RData"
)
_FORMATS = {
    ".lsa": "Saved work",
    ".xlsx": "Excel workbook",
    ".csv": "CSV",
    ".mtx": "Matrix Market",
    ".rds": "R",
    ".vec": "word2vec text",
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF",
    ".py": "Python script",
}
_MOST_RECENT = 10


class Files(QObject):
    recent_changed = Signal()

    def __init__(self, window: QWidget, controller: Controller, memory: QSettings) -> None:
        super().__init__(window)
        self._window, self._controller, self._memory = window, controller, memory
        self._looking: Job | None = None

    @property
    def recent(self) -> list[str]:
        stored = self._memory.value("recent") or []
        return [stored] if isinstance(stored, str) else list(map(str, stored))

    def choose_file(self) -> None:
        if path := self._choose_source("Open"):
            self.open_path(path)

    def choose_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self._window, "Open a folder", self._folder()):
            self.open_path(path)

    def open_path(self, path: str) -> None:
        self._ask_how_to_read(path, self._read)

    def label_file(self, training: Train) -> None:
        work = self._snapshot()

        def label(reading: sources.Reading) -> None:
            stem = exports.file_stem(Path(reading.path).stem, "labelled")
            if path := self._choose_target("Save the labelled table", stem, ".xlsx", ".csv"):
                self._controller.write(
                    partial(exports.label_file, work, training, reading, path), path
                )

        if source := self._choose_source("Choose the texts to label"):
            self._ask_how_to_read(source, label, asks_language=False)

    def open_example(self, name: str) -> None:
        self._replace_work(lambda _: sources.from_example(name), is_safe=True)

    def type_matrix(self) -> None:
        dialog = MatrixEntry(self._window)

        def take() -> None:
            text, docs_in_rows = dialog.editor.toPlainText(), dialog.docs_in_rows.isChecked()
            self._replace_work(lambda _: sources.from_typed(text, docs_in_rows))

        dialog.accepted.connect(take)
        dialog.open()

    def choose_words(self, then: Callable[[list[str]], None]) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Stop words", self._folder())[0]:
            job = Job(
                "side", lambda _: lp.read_words(path), then, self._controller.report, "Reading"
            )
            self._controller.jobs.start(job)

    def has_unsaved_work(self) -> bool:
        self._take_what_is_typed()
        return self._controller.has_unsaved_work

    def unless_work_is_lost(self, then: Callable[[], object]) -> None:
        if self.has_unsaved_work():
            ask_to_save(self._window, lambda: self.save(then), then)
        else:
            then()

    def save(self, then: Callable[[], object] = lambda: None, ask: bool = False) -> None:
        self._take_what_is_typed()
        origin = self._controller.state.origin
        known = origin.saved_as if origin and not ask else None
        if path := known or self._choose_target("Save", self._stem(""), ".lsa"):

            def saved() -> None:
                self._remember(path)
                then()

            self._controller.save(path, saved)

    def export(self, kind: str) -> None:
        """Export one of `exports.WHOLE_WORK`."""
        export, work = exports.WHOLE_WORK[kind], self._snapshot()
        if path := self._choose_target(f"Export {kind}", self._stem(kind), *export.suffixes):
            self._controller.write(lambda progress: export.write(work, path, progress), path)

    def export_card(self, card: Card) -> None:
        title, content = self._stem(card.title.text()), card.content
        try:
            if card.kind == "table":
                table = content.table()  # type: ignore[attr-defined]
                if path := self._choose_target("Export table", title, ".xlsx", ".csv"):
                    self._controller.write(
                        lambda progress: lp.write_table(table, str(path), progress=progress), path
                    )
            elif path := self._choose_target("Export figure", title, ".png", ".svg", ".pdf"):
                data = content.file_bytes(Path(path).suffix.lower()[1:])  # type: ignore[attr-defined]
                self._controller.write(lambda _: exports.write_bytes(data, path), path)
        except lp.LsaError as error:
            self._controller.report(str(error))

    def copy_card(self, card: Card) -> None:
        try:
            if card.kind == "table":
                copy_table(card.content.table())  # type: ignore[attr-defined]
            else:
                picture = QImage.fromData(card.content.file_bytes("png"))  # type: ignore[attr-defined]
                QGuiApplication.clipboard().setImage(picture)
            self._controller.finished.emit("Copied.")
        except lp.LsaError as error:
            self._controller.report(str(error))

    def _take_what_is_typed(self) -> None:
        for editor in self._window.findChildren(Editor):
            editor.commit()

    def _snapshot(self) -> exports.Snapshot:
        return exports.Snapshot(self._controller.state, self._controller.known_results())

    def _choose_source(self, title: str) -> str:
        filters = f"Texts, matrices and saved work ({_READABLE});;All files (*)"
        return QFileDialog.getOpenFileName(self._window, title, self._folder(), filters)[0]

    def _ask_how_to_read(
        self, path: str, then: Callable[[sources.Reading], None], asks_language: bool = True
    ) -> None:
        look, jobs = Look(str(Path(path).absolute())), self._controller.jobs
        jobs.drop(self._looking)
        if reader := reader_without_questions(look.path):
            then(sources.Reading(look.path, reader))
            return

        def ask(first: Preview) -> None:
            dialog = PreviewDialog(self._window, jobs, look, first, asks_language)
            dialog.accepted.connect(lambda: then(dialog.reading()))
            dialog.open()

        self._looking = jobs.start(
            Job("side", partial(preview, look), ask, self._controller.report, "Reading")
        )

    def _stem(self, what: str) -> str:
        origin = self._controller.state.origin
        return exports.file_stem(origin.title.split(".")[0] if origin else "", what)

    def _read(self, reading: sources.Reading) -> None:
        self._replace_work(
            lambda progress: sources.from_file(reading, progress),
            is_safe=reading.reader in ("load_work", "read_space"),
            then=lambda: self._remember(reading.path),
        )

    def _replace_work(
        self,
        load: Callable[[Progress], State],
        is_safe: bool = False,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        self.unless_work_is_lost(lambda: self._controller.open(load, is_safe, then))

    def _remember(self, path: str) -> None:
        self._memory.setValue("recent", list(dict.fromkeys([path, *self.recent]))[:_MOST_RECENT])
        self.recent_changed.emit()

    def _folder(self) -> str:
        return str(Path(self.recent[0]).parent if self.recent else Path.home())

    def _choose_target(self, title: str, stem: str, *suffixes: str) -> str | None:
        """A path that ends in one of ``suffixes``. No file is replaced unless the user agreed."""
        filters = {f"{_FORMATS[suffix]} (*{suffix})": suffix for suffix in suffixes}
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
