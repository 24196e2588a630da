"""Runs the desktop app from a script, with settings that are thrown away afterwards."""

import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from lsa_port_gui.app import favour_the_interface
from lsa_port_gui.dialogs.preview import PreviewDialog
from lsa_port_gui.window import Window


class Driver:
    def __enter__(self) -> "Driver":
        self.application = QApplication.instance() or QApplication([])
        self._folder = tempfile.TemporaryDirectory()
        memory = QSettings(f"{self._folder.name}/app.ini", QSettings.Format.IniFormat)
        self.window = Window(memory, Path(self._folder.name, "unsaved"))
        self.window.set_theme("light")
        favour_the_interface()
        self.window.resize(1280, 720)
        self.window.show()
        self.settle()
        return self

    def __exit__(self, *_: object) -> None:
        self.window.recovery.close()
        self.window.controller.jobs.shut_down()
        self.window.hide()
        self.window.memory.sync()
        self._folder.cleanup()

    def wait(self, milliseconds: int) -> None:
        # Unlike QTest.qWait, an event loop lets go of the interpreter lock.
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def settle(self) -> None:
        """Wait until no job has run for a moment."""
        quiet = 0
        while quiet < 3:
            self.wait(40)
            quiet = 0 if self.window.controller.jobs.active else quiet + 1

    def preview(self, path: Path) -> PreviewDialog:
        self.window.files.open_path(str(path))
        self.settle()
        dialog = self.window.findChild(PreviewDialog)
        if dialog is None:
            raise SystemExit(self.window.error.text.text())
        return dialog

    def open(self, path: Path) -> None:
        self.preview(path).accept()
        self.settle()
