"""Opening, saving and exporting: from the first question to the user, to the job that does it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QAbstractSpinBox, QFileDialog, QWidget

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.dialogs.base import ask_how_to_add, ask_to_replace, ask_to_save
from lsa_port_gui.dialogs.preview import PreviewDialog, TypingDialog
from lsa_port_gui.dialogs.report import ReportDialog
from lsa_port_gui.jobs import Job
from lsa_port_gui.model import exports, saved, sources
from lsa_port_gui.model.analyses import Columns, kinds_of
from lsa_port_gui.model.choices import JudgedQuery
from lsa_port_gui.model.classifying import Train
from lsa_port_gui.model.coding import original_column
from lsa_port_gui.model.searching import read_queries
from lsa_port_gui.model.sources import Preview, Reading
from lsa_port_gui.model.state import State
from lsa_port_gui.status import describe_rows
from lsa_port_gui.widgets.basics import Card
from lsa_port_gui.widgets.fields import Editor
from lsa_port_gui.widgets.figure import FigureView, render_for_print
from lsa_port_gui.widgets.tables import copy_table

_READABLE = " ".join(
    dict.fromkeys(f"*{suffix}" for each in lp.formats() if each.kinds for suffix in each.suffixes)
)
_FORMAT_NAMES = {
    **{end: each.name for each in lp.formats() for ends in each.writes.values() for end in ends},
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF",
    ".py": "Python script",
    ".json": "Settings",
}
_MOST_RECENT = 10


class Files(QObject):
    """The actions of the File menu, and those that copy or export a card."""

    recent_changed = Signal()

    def __init__(self, window: QWidget, controller: Controller, memory: QSettings) -> None:
        super().__init__(window)
        self._window, self._controller, self._memory = window, controller, memory
        self._reading: Reading | None = None
        self._work_as_read: object = None
        self._masked_words: list[str] = []

    @property
    def recent(self) -> list[str]:
        """The paths that were last opened or saved, the latest first."""
        stored = self._memory.value("recent") or []
        return [stored] if isinstance(stored, str) else list(map(str, stored))

    # Opening.

    def choose_file(self) -> None:
        self.open_path(*self._choose_sources("Open"))

    def choose_folder(self) -> None:
        path = QFileDialog.getExistingDirectory(self._window, "Open a folder", self._folder())
        if path:
            self.open_path(path)

    def open_path(self, *paths: str) -> None:
        """Open a file or folder, or several as one corpus."""
        self._ask_how_to_read(paths, self._open_reading)

    def include_hidden_rows(self) -> None:
        """Read the file that is open once more, with the rows that it hides."""
        reading = self._reading
        assert reading is not None
        if self._controller.work == self._work_as_read:
            # There is nothing to save of work that was only read.
            self._controller.mark_as_safe()
        self._open_reading(replace(reading, options=reading.options | {"include_hidden": True}))

    def open_example(self, name: str) -> None:
        self.replace_work(partial(sources.from_example, name), is_safe=True)

    def type_documents(self) -> None:
        dialog = TypingDialog(self._window)
        dialog.accepted.connect(
            lambda: self.replace_work(partial(sources.from_typed, dialog.source()))
        )
        dialog.open()

    def replace_work(
        self,
        load: Callable[[lp.Progress], State],
        is_safe: bool = False,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Open what ``load`` gives, after asking about any work that would be lost."""
        controller = self._controller

        def begin(state: State) -> None:
            controller.open(state, is_safe)
            then()

        def check(agreed: object, state: State) -> None:
            # The user has not been asked about what they did while the file was loading.
            self._commit_typing()
            if controller.work == agreed:
                begin(state)
            else:
                self.confirm_leaving(partial(begin, state))

        self.confirm_leaving(lambda: controller.load(load, partial(check, controller.work)))

    # Adding to the work.

    def add_documents(self) -> None:
        controller = self._controller

        def add(reading: Reading, refit: bool) -> None:
            verb = "Add" if refit else "Fold in"
            name = f"{verb} {sources.title_of(reading.paths)}"
            controller.change(name, sources.add_documents(reading, refit))

        def ask(reading: Reading) -> None:
            if controller.state.counts is None:
                add(reading, refit=False)
            else:
                ask_how_to_add(self._window, sources.title_of(reading.paths), partial(add, reading))

        label = original_column(controller.state.study, controller.wanted.label)
        columns = {"text": controller.wanted.text, "label": label}
        paths = self._choose_sources("Add documents")
        self._ask_how_to_read(paths, ask, action="Add", columns=columns)

    def use_settings(self) -> None:
        path, _ = QFileDialog.getOpenFileName(
            self._window, "Use words and settings", self._folder(), "Settings (*.json)"
        )
        if not path:
            return
        with self._controller.report_errors():
            # The columns of this table have been chosen already.
            own = self._controller.wanted
            settings = lp.Settings.load(path).replace(text=own.text, label=own.label, unit=own.unit)
            study = self._controller.latest_study.replace(settings)
            self._controller.use(study, f"Use {Path(path).name}")

    def open_queries(self) -> None:
        """Ask for a file of queries and, unless it has them too, for one of judgements."""
        controller = self._controller

        def ask(title: str, *earlier: str) -> None:
            path, _ = QFileDialog.getOpenFileName(self._window, title, self._folder())
            if path:
                paths = (*earlier, path)
                read, then = partial(read_queries, paths), partial(take, paths)
                controller.began.emit()
                controller.jobs.start(
                    Job("side", read, then, controller.report, "Reading", slot="queries")
                )

        def take(paths: tuple[str, ...], queries: tuple[JudgedQuery, ...] | None) -> None:
            if queries is None:
                ask("Open the judgements: which documents are relevant to each query", *paths)
            else:
                controller.choose("judgements", title=Path(paths[0]).name, queries=queries)

        ask("Open the queries")

    # Saving.

    def has_unsaved_work(self) -> bool:
        self._commit_typing()
        return self._controller.has_unsaved_work

    def confirm_leaving(self, then: Callable[[], object]) -> None:
        """Go on if there is nothing to lose, or once the user has saved or discarded it."""

        def save() -> None:
            # The user may go on working while the file is written, and is then asked again.
            self.save(partial(self.confirm_leaving, then))

        if self.has_unsaved_work():
            ask_to_save(self._window, save, then, self._controller.is_fitting)
        else:
            then()

    def save(self, then: Callable[[], object] = lambda: None, ask: bool = False) -> None:
        """With ``ask``, or if the work has no file of its own yet, the user chooses one."""
        self._commit_typing()
        controller, origin = self._controller, self._controller.state.origin
        assert origin is not None

        def finish(path: str) -> None:
            self._remember([path])
            then()

        def write(path: str) -> None:
            controller.save(path, partial(finish, path))

        # Work on some of the rows must not take the place of the work on all of them unasked.
        is_part = controller.wanted_scope not in ("", origin.scope)
        known = origin.saved_as
        if ask or is_part or not known:
            stem = self._stem("part" if is_part else "")
            path = self._choose_target("Save", stem, *lp.output_suffixes("saved"))
            if path:
                write(path)
        elif controller.is_writing or saved.stamp_of(known) in (origin.stamp, None):
            write(known)
        else:
            save_as = partial(self.save, then, ask=True)
            ask_to_replace(self._window, origin.title, partial(write, known), save_as)

    # Exporting.

    def export(self, kind: str) -> None:
        """Export one of `exports.WHOLE_WORK`."""
        export, work = exports.WHOLE_WORK[kind], self._snapshot()
        self._write(
            f"Export {kind}", self._stem(kind), export.suffixes, partial(export.write, work)
        )

    def label_file(self, training: Train) -> None:
        """Write another file's table with the labels that a classifier predicts for it."""
        work = self._snapshot()

        def label(reading: Reading) -> None:
            stem = exports.file_stem(Path(reading.paths[0]).stem, "labelled")
            write = partial(exports.label_file, work, training, reading)
            self._write("Save the labelled table", stem, exports.TABLES, write)

        paths = self._choose_sources("Choose the texts to label")
        self._ask_how_to_read(paths, label, action="Label")

    def write_report(self) -> None:
        self._commit_typing()
        controller, state = self._controller, self._controller.state

        def write(dialog: ReportDialog) -> None:
            options = dialog.options()
            self._masked_words = options["mask"]
            report = partial(exports.write_report, state, dialog.chosen_rows, options)
            suffixes = lp.output_suffixes("report")
            self._write("Save the report", self._stem("report"), suffixes, report)

        def ask(columns: pd.DataFrame) -> None:
            dialog = ReportDialog(self._window, controller.jobs, state, columns, self._masked_words)
            dialog.accepted.connect(lambda: write(dialog))
            dialog.open()

        read = partial(Columns(kinds_of(state)).run, state)
        controller.jobs.start(Job("side", read, ask, controller.report, Columns.title))

    def export_card(self, card: Card) -> None:
        if card.kind == "table":
            self.export_table(card)
            return
        stem = self._stem(card.title.text())
        path = self._choose_target("Export figure", stem, ".png", ".svg", ".pdf")
        if path:
            picture = self._print_figure(card, Path(path).suffix.lower()[1:])
            self._controller.write(lambda _: exports.write_bytes(picture, path), path)

    def export_table(self, card: Card) -> None:
        """Export a card's table, or the numbers of its figure."""
        with self._controller.report_errors():
            table = card.table()

            def write(path: str, progress: lp.Progress) -> None:
                lp.write_table(table, path, progress=progress)

            self._write("Export table", self._stem(card.title.text()), exports.TABLES, write)

    def copy_card(self, card: Card) -> None:
        with self._controller.report_errors():
            if card.kind == "table":
                copy_table(card.table())
            else:
                picture = QImage.fromData(self._print_figure(card, "png"))
                QGuiApplication.clipboard().setImage(picture)
            self._controller.finished.emit("Copied.")

    def _open_reading(self, reading: Reading) -> None:
        def note_opened() -> None:
            self._reading, self._work_as_read = reading, self._controller.work
            self._remember(reading.paths)

        is_safe = reading.kind in ("saved", "space")
        self.replace_work(partial(sources.from_file, reading), is_safe, note_opened)

    def _choose_sources(self, title: str) -> list[str]:
        filters = f"Texts, matrices and saved work ({_READABLE} *.gz);;All files (*)"
        # Without this, the dialog would spell out some fifty endings.
        short = QFileDialog.Option.HideNameFilterDetails
        paths, _ = QFileDialog.getOpenFileNames(
            self._window, title, self._folder(), filters, "", short
        )
        return paths

    def _ask_how_to_read(
        self, paths: Sequence[str], then: Callable[[Reading], None], **dialog_options: Any
    ) -> None:
        """Look at the files in the background, and show a preview if there is a choice to make."""
        if not paths:
            return
        jobs = self._controller.jobs

        def ask(first: Preview) -> None:
            if first.kinds in sources.NOTHING_TO_ASK:
                then(first.reading)
                return
            dialog = PreviewDialog(self._window, jobs, first, **dialog_options)
            dialog.accepted.connect(lambda: then(dialog.reading()))
            dialog.open()

        reading = Reading(tuple(str(Path(path).absolute()) for path in paths))
        look = partial(sources.preview, reading)
        jobs.start(Job("side", look, ask, self._controller.report, "Reading", slot="first look"))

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

    def _write(
        self,
        title: str,
        stem: str,
        suffixes: Sequence[str],
        write: Callable[[str, lp.Progress], object],
    ) -> None:
        """Ask for a path, and then ``write`` to it in the background."""
        path = self._choose_target(title, stem, *suffixes)
        if path:
            self._controller.write(partial(write, path), path)

    def _stem(self, what: str) -> str:
        origin = self._controller.state.origin
        return exports.file_stem(origin.title.split(".")[0] if origin else "", what)

    def _folder(self) -> str:
        return str(Path(self.recent[0]).parent if self.recent else Path.home())

    def _remember(self, paths: Sequence[str]) -> None:
        self._memory.setValue("recent", list(dict.fromkeys([*paths, *self.recent]))[:_MOST_RECENT])
        self.recent_changed.emit()

    def _print_figure(self, card: Card, file_format: str) -> bytes:
        """The card's figure with its title, and a line that says what it was drawn from."""
        state, page = self._controller.state, self._window.page  # type: ignore[attr-defined]
        if not page.follows_rows:
            state = replace(state, rows=None)
        assert isinstance(card.content, FigureView)
        assert state.origin is not None
        assert state.space is not None
        facts = [state.origin.title, describe_rows(state, True)]
        if "k" in page.depends_on(state):
            facts.append(f"k = {state.space.k}")
        source = " · ".join(filter(None, facts))
        with lp.collected_warnings():
            return render_for_print(
                card.content, card.title.text() or page.title, source, file_format
            )

    def _commit_typing(self) -> None:
        """Take in what has been typed into a field but not yet entered."""
        for editor in self._window.findChildren(Editor):
            editor.commit()
        focused = self._window.focusWidget()
        if isinstance(focused, QAbstractSpinBox):
            focused.interpretText()

    def _snapshot(self) -> exports.Snapshot:
        return exports.Snapshot(self._controller.state, self._controller.known_results())
