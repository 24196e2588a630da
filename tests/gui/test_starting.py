import os
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt

from lsa_port_gui import app


def test_a_platform_plugin_that_cannot_load_gets_our_advice():
    environment = os.environ | {"QT_QPA_PLATFORM": "absent"}
    command = [sys.executable, "-m", "lsa_port_gui"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert all(part in done.stderr for part in ("Qt cannot start", '"absent"', "QT_QPA_PLATFORM"))
    assert "Reinstalling" not in done.stderr


@pytest.mark.parametrize(("platform", "seconds"), [("win32", 0.001), ("linux", 0.0005)])
def test_threads_wait_a_whole_millisecond_on_windows(monkeypatch, platform, seconds):
    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        patch.setattr(sys, "setswitchinterval", asked.append)
        patch.setattr(app.gc, "freeze", lambda: None)
        app.favour_the_interface()
    assert asked == [seconds]


def test_a_typed_matrix_is_opened_and_reached_from_the_keyboard(user):
    def press(widget, key):
        widget.window().activateWindow()
        user.settle()
        user.qtbot.keyClick(widget, key, Qt.KeyboardModifier.ControlModifier)
        user.settle()
        return user.page.name

    user.menu("Type texts or a matrix")
    user.dialog().editor.setPlainText("ship 1 0 1\nboat 0 1 0\nocean 1 1 0")
    user.until(user.dialog().ok.isEnabled)
    assert press(user.dialog().editor, Qt.Key.Key_Return) == "matrix"
    keys = Qt.Key.Key_2, Qt.Key.Key_2, Qt.Key.Key_1
    assert [press(user.window, key) for key in keys] == ["map", "search", "matrix"]
