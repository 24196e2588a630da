"""Unsaved work outlives a killed process, and nothing outlives a clean exit."""

import os
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port_gui import recovery
from lsa_port_gui.model.saved import copy_in

WORKING = """
import sys
from pathlib import Path
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from lsa_port_gui import recovery
from lsa_port_gui.model import sources
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.window import Window

recovery.PAUSE_MS = 10
application, folder = QApplication([]), Path(sys.argv[1])
window = Window(QSettings(str(folder / "other.ini"), QSettings.Format.IniFormat), folder / "copies")
controller, copying = window.controller, window.recovery.jobs
controller.open(sources.from_example("reviews", lambda stage, done: None), True)
controller.change(k=7, drop=["hotel"])
controller.change("Code", Edit.call("code", ["r1"], "odd"))

def tell():
    if not copying.active and window.recovery._copied == controller.shown_work:
        if controller.state.steps:
            print("copied", flush=True)

copying.activity_changed.connect(tell)
application.exec()
"""


def restart(user):
    user.stop()
    user.start(user.folder / "copies")
    user.window.recovery.offer()
    user.settle()


def copies(user):
    return [each for each in (user.folder / "copies").glob("*") if copy_in(each)]


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(recovery, "PAUSE_MS", 1)


def test_work_is_offered_after_a_kill_and_not_while_its_window_runs(user):
    command = [sys.executable, "-c", WORKING, str(user.folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as other:
        try:
            assert other.stdout.readline() == "copied\n"
            restart(user)
            assert user.dialog() is None
        finally:
            other.kill()
    (copy,) = copies(user)
    if os.name == "posix":
        modes = [each.stat().st_mode & 0o777 for each in (copy.parent, copy, *copy.iterdir())]
        assert modes == [0o700, 0o700, 0o600, 0o600]

    restart(user)
    user.answer("Cancel")
    restart(user)
    assert "Holiday reviews" in user.dialog().text()
    user.answer("Open")
    state = user.state
    assert (state.space.k, state.settings.drop, state.labels[0]) == (7, ("hotel",), "odd")
    assert (state.origin.saved_as, user.controller.has_unsaved_work) == (None, True)
    assert copies(user) == [copy]

    script = user.exported_script()
    assert script["study"].labels == state.labels
    assert_allclose(script["space"].sk, state.space.sk)
    assert "copies" not in (user.folder / "script.py").read_text()
    user.menu("Save", user.folder / "mine.lsa")
    assert list(lp.Study(user.folder / "mine.lsa").notes["app"]) == ["choices"]
    user.until(lambda: not copies(user))


@pytest.mark.parametrize("end", ["close", "undo", "open another"])
def test_the_copy_goes_with_the_work(user, end):
    restart(user)
    user.example("ship")
    user.controller.change(k=3)
    user.until(lambda: copies(user))
    if end == "undo":
        user.controller.undo()
    elif end == "close":
        user.window.close()
        user.answer("Discard")
    else:
        user.menu("Landauer's titles")
        user.answer("Discard")
    user.until(lambda: not copies(user))
    assert user.window.close()
    assert not list((user.folder / "copies").iterdir())


def test_a_damaged_copy_is_reported_and_can_be_deleted(user):
    folder = user.folder / "copies" / "work-1"
    folder.mkdir(parents=True)
    for name in ("work.lsa", "title.txt"):
        (folder / name).write_text("damaged")
    restart(user)
    user.answer("Open")
    assert "work.lsa" in user.message
    user.menu("Recover unsaved work")
    user.answer("Discard")
    assert not list(folder.parent.iterdir())


def test_the_user_is_told_if_no_copy_can_be_kept(user):
    (user.folder / "copies").write_text("a file")
    restart(user)
    user.example("ship")
    user.controller.change(k=3)
    user.until(lambda: "save often" in (user.message or ""))
