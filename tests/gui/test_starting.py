import os
import subprocess
import sys

import pytest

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
