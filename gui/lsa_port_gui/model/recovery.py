"""A copy of unsaved work that also holds where the work came from, and how it was edited."""

from dataclasses import replace
from pathlib import Path

import lsa_port as lp
from lsa_port_gui.model import saved
from lsa_port_gui.model.edits import Step
from lsa_port_gui.model.records import as_json, restored_fields
from lsa_port_gui.model.state import Origin, State

_WORK, _TITLE = "work.lsa", "title.txt"
_PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700


def write_copy(state: State, folder: Path, progress: lp.Progress) -> None:
    origin = state.origin
    assert origin is not None
    folder.mkdir(PRIVATE_FOLDER, exist_ok=True)
    # A file that is replaced keeps its permissions.
    for name in (_TITLE, _WORK):
        if not (folder / name).exists():
            (folder / name).touch(_PRIVATE_FILE)
    (folder / _TITLE).write_text(origin.title, "utf-8", "replace")
    past = {"origin": as_json(replace(origin, notices=())), "steps": as_json(state.steps)}
    saved.save(state, str(folder / _WORK), progress, **past)


def copy_in(folder: Path) -> tuple[float, str] | None:
    """When it was written, and its title; or ``None`` if there is no whole copy."""
    try:
        status = (folder / _WORK).stat()
        title = (folder / _TITLE).read_text("utf-8", "replace")
    except OSError:
        return None
    return (status.st_mtime, title) if status.st_size else None


def read_copy(folder: Path, progress: lp.Progress) -> State:
    """The code in it goes into scripts, so no file but the app's own copy is read this way."""
    state = saved.reopened(str(folder / _WORK), progress)
    stored = state.study.notes[saved.APP_KEY]
    origin, _ = restored_fields(Origin, stored["origin"])
    steps = tuple(restored_fields(Step, step)[0] for step in stored["steps"])
    return replace(state, origin=origin, steps=steps).completed(progress)
