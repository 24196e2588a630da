"""Starts the app: ``lsa-port-gui [FILE]``."""

import argparse
import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

_LINUX_PACKAGES = "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxkbcommon-x11-0 libegl1 libgl1"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="lsa-port-gui", description="The lsa_port desktop app.")
    parser.add_argument("file", metavar="FILE", nargs="?", help="a file or folder to open")
    path = parser.parse_args(arguments).file
    if not _has_display():
        parser.exit(2, "lsa-port-gui: there is no display. The lsa-port command needs none.\n")
    try:
        from PySide6.QtCore import QSettings, QStandardPaths
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        parser.exit(2, _explain_failure(f"{error}."))
    from lsa_port_gui.jobs import message_for
    from lsa_port_gui.window import Window

    with _advice_if_qt_aborts():
        application = QApplication(sys.argv[:1])
    application.setApplicationName("lsa_port")
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    window = Window(QSettings("lsa_port", "lsa_port"), Path(data, "unsaved") if data else None)
    sys.excepthook = lambda _kind, error, _trace: window.controller.report(message_for(error))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A figure in a very narrow pane keeps its last layout, which needs no message.
    warnings.filterwarnings("ignore", "constrained_layout not applied")
    favour_the_interface()
    window.show()
    paths = [path] if path else []
    window.recovery.offer(otherwise=lambda: window.files.open_path(*paths))
    return application.exec()


def favour_the_interface() -> None:
    """Keep the window quick to answer while jobs run on other threads."""
    # Painting takes the interpreter lock hundreds of times, and waits this long for it each time.
    # Windows waits in whole milliseconds, so less would be no wait, and the threads would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)
    # The collector holds that lock too, and need not go through all that was imported.
    gc.freeze()


def _has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))


def _explain_failure(reason: str) -> str:
    advice = "Check that the display can be reached, and that QT_QPA_PLATFORM is unset or right."
    if sys.platform == "linux":
        advice += f" On Debian and Ubuntu, Qt needs:\n  sudo apt install {_LINUX_PACKAGES}"
    return f"lsa-port-gui: Qt cannot start: {reason}\n{advice}\nThe lsa-port command needs no Qt.\n"


@contextmanager
def _advice_if_qt_aborts() -> Iterator[None]:
    """Without a platform plugin Qt raises nothing: it logs a message, and aborts the process."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    said: list[str] = []

    def note(kind: QtMsgType, _: object, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            said.append(message.strip())
            return
        reason = "\n  ".join(["no platform plugin could be loaded.", *said])
        print(_explain_failure(reason), end="", file=sys.stderr, flush=True)
        os._exit(2)

    qInstallMessageHandler(note)
    try:
        yield
    finally:
        qInstallMessageHandler(None)
    for message in said:
        print(message, file=sys.stderr)
