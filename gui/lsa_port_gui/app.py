"""Starts the app: ``lsa-port-gui [FILE]``."""

import argparse
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="lsa-port-gui", description="The lsa_port desktop app.")
    parser.add_argument("file", metavar="FILE", nargs="?", help="a file or folder to open")
    path = parser.parse_args(arguments).file
    if not has_display():
        parser.exit(2, "lsa-port-gui: there is no display. The lsa-port command needs none.\n")
    try:
        from PySide6.QtCore import QSettings
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        parser.exit(
            2, f"lsa-port-gui: Qt cannot start: {error}. See docs/app.md for what it needs.\n"
        )
    from lsa_port_gui.jobs import message_for
    from lsa_port_gui.window import Window

    application = QApplication(sys.argv[:1])
    application.setApplicationName("lsa_port")
    window = Window(QSettings("lsa_port", "lsa_port"))
    sys.excepthook = lambda _kind, error, _trace: window.controller.report(message_for(error))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A figure in a very narrow pane keeps its last layout, which needs no message.
    warnings.filterwarnings("ignore", "constrained_layout not applied")
    favour_the_interface()
    window.show()
    if path:
        window.files.open_path(path)
    return application.exec()


def favour_the_interface() -> None:
    # Painting takes the interpreter lock hundreds of times, and waits this long for it each time.
    sys.setswitchinterval(0.0005)
    # The collector holds that lock too, and need not go through all that was imported.
    gc.freeze()
