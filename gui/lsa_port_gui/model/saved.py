"""The work as a ``.lsa`` file, and back: the study, with the views' choices among its notes.

A recovery copy is such a file that also holds where the work came from, and how it was edited.
"""

from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import lsa_port as lp
from lsa_port_gui.model.calls import Step
from lsa_port_gui.model.choices import LARGEST_NUMBER, Choices, first_choices, with_run_settings
from lsa_port_gui.model.state import Origin, Rows, State
from lsa_port_gui.model.themes import find_anew

PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600
_APP_KEY = "app"
_WORK_FILE = "work.lsa"
_TITLE_FILE = "title.txt"


def save(state: State, path: str, progress: lp.Progress, **more_notes: Any) -> None:
    notes = {"choices": as_json(state.choices), **more_notes}
    if state.rows is not None:
        notes["rows"] = {"filter": state.rows.rule.to_dict(), "description": state.rows.description}
    state.study.save(path, notes={_APP_KEY: notes}, progress=progress)


def load(path: str, progress: lp.Progress) -> State:
    """Save will leave alone a file that the app did not write, or could not read whole."""
    stamp = stamp_of(path)
    with lp.collected_warnings() as problems:
        study = lp.Study(path, progress=progress)
    origin = Origin(Path(path).name, repr(path), is_saved_work=True, stamp=stamp)
    state = State.start(origin, study, first_choices(len(study.space.docs)))
    notes = study.notes.get(_APP_KEY)
    if isinstance(notes, dict):
        state, lost = _restore_notes(state, notes, progress)
        if lost:
            names = ", ".join(lost)
            problems.append(lp.Message(f"Some choices in the views were left out: {names}."))
        if not problems:
            assert state.origin is not None
            state = replace(state, origin=replace(state.origin, saved_as=path))
    for problem in problems:
        lp.warn(problem)
    return state


def stamp_of(path: str) -> tuple[int, int] | None:
    """What changes when a file is written. ``None`` if there is no such file."""
    if not Path(path).is_file():
        return None
    status = Path(path).stat()
    return status.st_mtime_ns, status.st_size


def origin_after_saving(origin: Origin, path: str, state: State) -> Origin:
    """A script keeps reading the user's own file, unless the work had only a saved one."""
    if origin.is_saved_work:
        origin = replace(origin, code=repr(path), steps=state.steps)
    return replace(
        origin, title=Path(path).name, saved_as=path, stamp=stamp_of(path), scope=state.scope
    )


def write_copy(state: State, folder: Path, progress: lp.Progress) -> None:
    """Write a recovery copy that only its owner can read."""
    origin = state.origin
    assert origin is not None
    folder.mkdir(PRIVATE_FOLDER, exist_ok=True)
    # A file that is replaced keeps its permissions.
    for name in (_TITLE_FILE, _WORK_FILE):
        if not (folder / name).exists():
            (folder / name).touch(_PRIVATE_FILE)
    (folder / _TITLE_FILE).write_text(origin.title, "utf-8", "replace")
    past = {"origin": as_json(replace(origin, notices=())), "steps": as_json(state.steps)}
    save(state, str(folder / _WORK_FILE), progress, **past)


def copy_in(folder: Path) -> tuple[float, str] | None:
    """When the copy was written, and its title; or ``None`` if there is no whole copy."""
    try:
        status = (folder / _WORK_FILE).stat()
        title = (folder / _TITLE_FILE).read_text("utf-8", "replace")
    except OSError:
        return None
    return (status.st_mtime, title) if status.st_size else None


def read_copy(folder: Path, progress: lp.Progress) -> State:
    """The code in it goes into scripts, so no file but the app's own copy is read this way."""
    state = load(str(folder / _WORK_FILE), progress)
    notes = state.study.notes[_APP_KEY]
    origin, _ = _restore_record(Origin, notes["origin"])
    steps = tuple(_restore_record(Step, step)[0] for step in notes["steps"])
    return replace(state, origin=origin, steps=steps).compute(progress)


def as_json(value: Any) -> Any:
    """Frozen dataclasses and tuples, in the types that JSON can hold."""
    if isinstance(value, lp.Settings):
        return value.to_dict()
    if is_dataclass(value):
        return {each.name: as_json(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, tuple):
        return [as_json(each) for each in value]
    return value


def _restore_notes(
    state: State, notes: dict[str, Any], progress: lp.Progress
) -> tuple[State, list[str]]:
    """The state with what the app had noted, and the names of the parts that could not be used."""
    state = _find_noted_themes(state, notes.get("themes"), progress)
    choices, lost = _restore_record(Choices, notes.get("choices", {}))
    state = replace(state, choices=with_run_settings(choices, state.settings))
    if "rows" in notes:
        try:
            state = replace(state, rows=_restore_rows(state.study, notes["rows"]))
        except (lp.LsaError, KeyError, TypeError):
            lost.append("the filter")
    return state, lost


def _find_noted_themes(state: State, wanted: Any, progress: lp.Progress) -> State:
    """A file may hold only the number and the method of its themes."""
    if not isinstance(wanted, dict):
        return state
    edit = find_anew(wanted.get("count"), wanted.get("method", ""))
    try:
        study, steps = edit.apply(state.study, progress)
    except lp.LsaError as error:
        lp.warn("The saved clusters cannot be found again. ", error.message)
        return state
    return replace(state, study=study, steps=steps)


def _restore_rows(study: lp.Study, stored: Any) -> Rows | None:
    rows = Rows.pick(study, lp.Filter(**stored["filter"]), str(stored["description"]))
    return rows if rows.names else None


def _restore_record(kind: Any, stored: Any, path: str = "") -> tuple[Any, list[str]]:
    """A dataclass, and the names of the fields that could not be used and so have their default."""
    if not isinstance(stored, dict):
        return kind(), [path.rstrip(".") or "all"]
    hints = get_type_hints(kind, include_extras=True)
    usable, lost = {}, []
    for name, value in stored.items():
        try:
            if is_dataclass(hints[name]) and hints[name] is not lp.Settings:
                usable[name], lost_inside = _restore_record(hints[name], value, f"{path}{name}.")
                lost += lost_inside
            else:
                usable[name] = _restore_value(hints[name], value)
        except (KeyError, ValueError):
            lost.append(path + name)
    return kind(**usable), lost


def _restore_value(kind: Any, value: Any) -> Any:
    """A value of JSON as the type ``kind``. One that does not fit raises ``ValueError``."""
    parts = get_args(kind)
    if get_origin(kind) in (Union, UnionType):
        for part in parts:
            with suppress(ValueError):
                return _restore_value(part, value)
    elif get_origin(kind) is Annotated:
        plain_kind, allowed = parts
        if _restore_value(plain_kind, value) in allowed:
            return value
    elif kind is lp.Settings and isinstance(value, dict):
        return lp.Settings().replace(**value)
    elif isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        record, lost = _restore_record(kind, value)
        if not lost:
            return record
    elif get_origin(kind) is tuple and isinstance(value, list):
        if parts[-1] is ...:
            return tuple(_restore_value(parts[0], each) for each in value)
        if len(parts) == len(value):
            return tuple(map(_restore_value, parts, value))
    elif kind is float and type(value) in (int, float):
        if abs(value) <= LARGEST_NUMBER:
            return value
    elif type(value) is kind:
        return value
    raise ValueError(value)
