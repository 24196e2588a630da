"""The work as a ``.lsa`` file, and back: the study, with the views' choices among its notes."""

from dataclasses import asdict, replace
from pathlib import Path

import lsa_port as lp
from lsa_port_gui.model.choices import Choices, first_choices
from lsa_port_gui.model.records import restored_fields
from lsa_port_gui.model.state import Origin, State

_APP_KEY = "app"


def save(state: State, path: str, progress: lp.Progress) -> None:
    state.study.save(path, notes={_APP_KEY: {"choices": asdict(state.choices)}}, progress=progress)


def stamp_of(path: str) -> object:
    """What changes when a file is written. ``None`` if there is no such file."""
    status = Path(path).stat() if Path(path).is_file() else None
    return status and (status.st_mtime_ns, status.st_size)


def after_saving(origin: Origin, path: str, state: State) -> Origin:
    """A script keeps reading the user's own file, unless the work had only a saved one."""
    if origin.is_saved_work:
        origin = replace(origin, code=repr(path), steps=state.steps)
    return replace(origin, title=Path(path).name, saved_as=path, stamp=stamp_of(path))


def reopened(path: str, progress: lp.Progress) -> State:
    """Save leaves alone a file that the app did not write, or could not read whole."""
    stamp = stamp_of(path)
    with lp.collected_warnings() as problems:
        study = lp.Study(path, progress=progress)
    stored = study.notes.get(_APP_KEY)
    choices, lost = first_choices(len(study.space.docs)), list[str]()
    if is_own := isinstance(stored, dict):
        choices, lost = restored_fields(Choices, stored.get("choices", {}))
    if lost:
        problems.append(lp.Message(f"Some choices in the views were left out: {', '.join(lost)}."))
    for problem in problems:
        lp.warn(problem)
    saved_as = path if is_own and not problems else None
    return State(Origin(Path(path).name, repr(path), True, saved_as, stamp), study, choices)
