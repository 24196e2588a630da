"""The work as a ``.lsa`` file, and back: the study, with the views' choices among its notes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import lsa_port as lp
from lsa_port_gui.model.calls import Step
from lsa_port_gui.model.choices import (
    Choices,
    as_json,
    first_choices,
    restored_fields,
    settings_for_runs,
)
from lsa_port_gui.model.state import Origin, Rows, State
from lsa_port_gui.model.themes import find_anew

APP_KEY = "app"


def save(state: State, path: str, progress: lp.Progress, **more: Any) -> None:
    notes = {"choices": as_json(state.choices), **more}
    if state.rows is not None:
        notes["rows"] = {"filter": state.rows.rule.to_dict(), "description": state.rows.description}
    state.study.save(path, notes={APP_KEY: notes}, progress=progress)


def stamp_of(path: str) -> tuple[int, int] | None:
    """What changes when a file is written. ``None`` if there is no such file."""
    status = Path(path).stat() if Path(path).is_file() else None
    return None if status is None else (status.st_mtime_ns, status.st_size)


def after_saving(origin: Origin, path: str, state: State) -> Origin:
    """A script keeps reading the user's own file, unless the work had only a saved one."""
    if origin.is_saved_work:
        origin = replace(origin, code=repr(path), steps=state.steps)
    return replace(
        origin, title=Path(path).name, saved_as=path, stamp=stamp_of(path), scope=state.scope
    )


def reopened(path: str, progress: lp.Progress) -> State:
    """Save leaves alone a file that the app did not write, or could not read whole."""
    stamp = stamp_of(path)
    with lp.collected_warnings() as problems:
        study = lp.Study(path, progress=progress)
    stored = study.notes.get(APP_KEY)
    choices, lost = first_choices(len(study.space.docs)), list[str]()
    rows, steps = None, tuple[Step, ...]()
    if is_own := isinstance(stored, dict):
        views = stored.get("choices", {})
        if isinstance(views, dict):
            study, steps = _with_clusters(study, views.pop("cluster", None), progress)
        choices, lost = restored_fields(Choices, views)
        try:
            rows = _rows(study, stored["rows"]) if "rows" in stored else None
        except (lp.LsaError, KeyError, TypeError):
            lost.append("the filter")
    # A run that does not name its settings ran with those of the study.
    own = settings_for_runs(study.settings)
    runs = tuple(replace(run, settings=run.settings or own) for run in choices.classify.runs)
    choices = replace(choices, classify=replace(choices.classify, runs=runs))
    if lost:
        problems.append(lp.Message(f"Some choices in the views were left out: {', '.join(lost)}."))
    for problem in problems:
        lp.warn(problem)
    saved_as = path if is_own and not problems else None
    origin = Origin(Path(path).name, repr(path), True, saved_as, stamp)
    return State(origin, study, choices, rows=rows, steps=steps)


def _with_clusters(
    study: lp.Study, stored: Any, progress: lp.Progress
) -> tuple[lp.Study, tuple[Step, ...]]:
    """Version 1 kept a number of k-means clusters among the choices. They are the themes now."""
    if not isinstance(stored, dict) or stored.get("count") is None:
        return study, ()
    edit = find_anew(stored["count"], "kmeans")
    try:
        return edit.apply(study, progress), (Step(edit.code, study.settings, study.settings),)
    except lp.LsaError as error:
        lp.warn("The saved clusters cannot be found again. ", error.message)
        return study, ()


def _rows(study: lp.Study, stored: Any) -> Rows | None:
    with lp.collected_warnings():
        rows = Rows.picked(study, lp.Filter(**stored["filter"]), str(stored["description"]))
    return rows if rows.names else None


# GATHERED from model.recovery: A copy of unsaved work that also holds where the work came from,
# and how it was edited.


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
    save(state, str(folder / _WORK), progress, **past)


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
    state = reopened(str(folder / _WORK), progress)
    stored = state.study.notes[APP_KEY]
    origin, _ = restored_fields(Origin, stored["origin"])
    steps = tuple(restored_fields(Step, step)[0] for step in stored["steps"])
    return replace(state, origin=origin, steps=steps).completed(progress)
