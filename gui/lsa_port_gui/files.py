"""Opening, saving and exporting, from the first question to the job."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QAbstractSpinBox, QFileDialog, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.base import ask_how_to_add, ask_to_replace, ask_to_save
from lsa_port_gui.dialogs.preview import PreviewDialog
from lsa_port_gui.dialogs.report import ReportDialog
from lsa_port_gui.dialogs.text_entry import MatrixEntry
from lsa_port_gui.jobs import Job, message_for
from lsa_port_gui.model import exports, saved, sources
from lsa_port_gui.model.analyses import Columns, kinds_of
from lsa_port_gui.model.classifying import Train
from lsa_port_gui.model.sources import NOTHING_TO_ASK, Preview, preview
from lsa_port_gui.model.state import State
from lsa_port_gui.status import rows_in_use
from lsa_port_gui.widgets.basics import Card
from lsa_port_gui.widgets.fields import Editor
from lsa_port_gui.widgets.figure import FigureView, printed
from lsa_port_gui.widgets.tables import copy_table

# GATHERED from file_questions: Asks which files to read and how, and where to write.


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


class Files(FileQuestions):
    def choose_file(self) -> None:
        self.open_path(*self._choose_sources("Open"))

    def choose_folder(self) -> None:
        if path := QFileDialog.getExistingDirectory(self._window, "Open a folder", self._folder()):
            self.open_path(path)

    def open_path(self, *paths: str) -> None:
        """Open a file or folder, or several as one corpus."""
        self._ask_how_to_read(paths, self._read)

    def label_file(self, training: Train) -> None:
        work = self._snapshot()

        def label(reading: sources.Reading) -> None:
            stem = exports.file_stem(Path(reading.paths[0]).stem, "labelled")
            if path := self._choose_target("Save the labelled table", stem, *exports.TABLES):
                self._controller.write(
                    partial(exports.label_file, work, training, reading, path), path
                )

        paths = self._choose_sources("Choose the texts to label")
        self._ask_how_to_read(paths, label, action="Label")

    def add_documents(self) -> None:
        controller, settings = self._controller, self._controller.wanted

        def ask(reading: sources.Reading) -> None:
            title = sources.title_of(reading.paths)

            def add(refit: bool) -> None:
                name = f"Add {title}" if refit else f"Fold in {title}"
                controller.change(name, sources.adding(reading, refit))

            if controller.state.counts is None:
                add(False)
            else:
                ask_how_to_add(self._window, title, add)

        own = controller.state.study.coded_columns.get(settings.label) or settings.label
        columns = {"text": settings.text, "label": own}
        paths = self._choose_sources("Add documents")
        self._ask_how_to_read(paths, ask, action="Add", columns=columns)

    def open_example(self, name: str) -> None:
        self.replace_work(lambda _: sources.from_example(name), is_safe=True)

    def type_matrix(self) -> None:
        dialog = MatrixEntry(self._window)

        def take() -> None:
            text, docs_in_rows = dialog.editor.toPlainText(), dialog.docs_in_rows.value()
            self.replace_work(lambda _: sources.from_typed(text, docs_in_rows))

        dialog.accepted.connect(take)
        dialog.open()

    def use_settings(self) -> None:
        title, filters = "Use words and settings", "Settings (*.json)"
        if path := QFileDialog.getOpenFileName(self._window, title, self._folder(), filters)[0]:
            with self._reporting():
                # The columns of this table have been chosen already.
                own = self._controller.wanted
                settings = lp.Settings.load(path).replace(text=own.text, label=own.label)
                study = self._controller.latest_study.replace(settings)
                self._controller.use(study, f"Use {Path(path).name}")

    def has_unsaved_work(self) -> bool:
        self._take_what_is_typed()
        return self._controller.has_unsaved_work

    def unless_work_is_lost(self, then: Callable[[], object]) -> None:
        def ask_again() -> None:
            """The user may have gone on working while the file was written."""
            self.unless_work_is_lost(then)

        if self.has_unsaved_work():
            ask_to_save(
                self._window, lambda: self.save(ask_again), then, self._controller.is_fitting
            )
        else:
            then()

    def save(self, then: Callable[[], object] = lambda: None, ask: bool = False) -> None:
        self._take_what_is_typed()
        origin = self._controller.state.origin
        assert origin is not None

        def done(path: str) -> None:
            self._remember([path])
            then()

        def write(path: str | None) -> None:
            if path:
                self._controller.save(path, partial(done, path))

        # Work on some of the rows must not take the place of the work on all of them unasked.
        is_part = self._controller.wanted_scope not in ("", origin.scope)
        if ask or is_part or not (known := origin.saved_as):
            write(
                self._choose_target(
                    "Save", self._stem("part" * is_part), *lp.output_suffixes("saved")
                )
            )
        elif self._controller.is_writing or saved.stamp_of(known) in (origin.stamp, None):
            write(known)
        else:
            save_as = partial(self.save, then, ask=True)
            ask_to_replace(self._window, origin.title, partial(write, known), save_as)

    def export(self, kind: str) -> None:
        """Export one of `exports.WHOLE_WORK`."""
        export, work = exports.WHOLE_WORK[kind], self._snapshot()
        if path := self._choose_target(f"Export {kind}", self._stem(kind), *export.suffixes):
            self._controller.write(lambda progress: export.write(work, path, progress), path)

    def write_report(self) -> None:
        self._take_what_is_typed()
        controller, state = self._controller, self._controller.state

        def write(dialog: ReportDialog) -> None:
            report = partial(exports.write_report, state, dialog.chosen_rows, dialog.options())
            suffixes = lp.output_suffixes("report")
            if path := self._choose_target("Save the report", self._stem("report"), *suffixes):
                controller.write(partial(report, path), path)

        def ask(columns: Any) -> None:
            dialog = ReportDialog(self._window, state, columns)
            dialog.accepted.connect(lambda: write(dialog))
            dialog.open()

        columns = Columns(kinds_of(state))
        read = partial(columns.run, state)
        controller.jobs.start(Job("side", read, ask, controller.report, columns.title))

    def export_card(self, card: Card) -> None:
        stem = self._stem(card.title.text())
        if card.kind == "table":
            self.export_table(card)
        elif path := self._choose_target("Export figure", stem, ".png", ".svg", ".pdf"):
            data = self._printed(card, Path(path).suffix.lower()[1:])
            self._controller.write(lambda _: exports.write_bytes(data, path), path)

    def export_table(self, card: Card) -> None:
        with self._reporting():
            table, stem = card.table(), self._stem(card.title.text())
            if path := self._choose_target("Export table", stem, *exports.TABLES):
                self._controller.write(
                    lambda progress: lp.write_table(table, str(path), progress=progress), path
                )

    def copy_card(self, card: Card) -> None:
        with self._reporting():
            if card.kind == "table":
                copy_table(card.table())
            else:
                QGuiApplication.clipboard().setImage(QImage.fromData(self._printed(card, "png")))
            self._controller.finished.emit("Copied.")

    def _printed(self, card: Card, file_format: str) -> bytes:
        state, page = self._controller.state, self._window.page  # type: ignore[attr-defined]
        assert isinstance(card.content, FigureView)
        state = state if page.follows_rows else replace(state, rows=None)
        assert state.origin is not None
        assert state.space is not None
        facts = [state.origin.title, rows_in_use(state, True), f"k = {state.space.k}"]
        source = " · ".join(filter(None, facts))
        with lp.collected_warnings():
            return printed(card.content, card.title.text() or page.title, source, file_format)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except lp.LsaError as error:
            self._controller.report(message_for(error))

    def _take_what_is_typed(self) -> None:
        for editor in self._window.findChildren(Editor):
            editor.commit()
        if isinstance(number := self._window.focusWidget(), QAbstractSpinBox):
            number.interpretText()

    def _snapshot(self) -> exports.Snapshot:
        return exports.Snapshot(self._controller.state, self._controller.known_results())

    def _read(self, reading: sources.Reading) -> None:
        self.replace_work(
            lambda progress: sources.from_file(reading, progress),
            is_safe=reading.kind in ("saved", "space"),
            then=lambda: self._remember(reading.paths),
        )

    def replace_work(
        self,
        load: Callable[[lp.Progress], State],
        is_safe: bool = False,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        controller = self._controller

        def loaded(agreed: object, state: State) -> None:
            def begin() -> None:
                controller.open(state, is_safe)
                then()

            # What the user did while the file loaded has not been asked about.
            self._take_what_is_typed()
            begin() if controller.work == agreed else self.unless_work_is_lost(begin)

        self.unless_work_is_lost(lambda: controller.load(load, partial(loaded, controller.work)))
