"""The work as a ``.lsa`` file, and back."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import lsa_port as lp
from lsa_port.errors import warn
from lsa_port.matrix.conforming import conformed
from lsa_port.progress import Progress
from lsa_port_gui.model.choices import Choices, SearchChoice, first_choices
from lsa_port_gui.model.code import call
from lsa_port_gui.model.records import Position, restored
from lsa_port_gui.model.settings import UNWEIGHTED, Settings
from lsa_port_gui.model.state import Origin, State, labels_of

_APP_KEY = "app"


@dataclass(frozen=True)
class _Stored:
    """The app's part of a saved file."""

    settings: Settings = Settings()
    choices: Choices = Choices()
    default_k: Position = 0
    is_fixed: bool = False


def save(state: State, path: str, progress: Progress) -> None:
    if state.fit is None:
        raise lp.LsaError("There is no space to save yet.")
    stored = _Stored(state.settings, state.choices, state.default_k, state.is_fixed)
    lp.save(
        state.fit,
        path,
        corpus=state.corpus,
        counts=state.counts,
        settings={_APP_KEY: asdict(stored)},
        progress=progress,
    )


def after_saving(origin: Origin, path: str) -> Origin:
    """A script keeps reading the user's own file, unless the work had only a saved one."""
    if origin.is_saved_work:
        return Origin(Path(path).name, call("load_work", path), path, is_saved_work=True)
    return replace(origin, title=Path(path).name, saved_as=path)


def reopened(path: Path, progress: Progress) -> State:
    """A file without settings of the app's opens as a fixed space, and Save leaves it alone."""
    work = lp.load_work(path, progress=progress)
    space, corpus, counts = work.space, work.corpus, work.counts
    # A script may have fitted only some of the documents that it saved.
    if corpus is not None and corpus.names != tuple(space.docs):
        corpus = corpus.subset(space.docs) or None
    if counts is not None and not counts.docs.equals(space.docs):
        counts = None
    if counts is None and corpus is not None:
        counts = space.counts_of(corpus, progress=progress)
    weighted = None
    if counts is not None and not space.recipe.unknown:
        weighted = conformed(counts, space.encoder)

    origin = Origin(
        path.name,
        call("load_work", str(path)),
        is_saved_work=True,
        has_more_texts=corpus is not work.corpus,
        has_counts=counts is work.counts,
    )
    state = State(
        origin,
        Settings(weighting=UNWEIGHTED) if corpus is None else Settings(),
        first_choices(len(space.docs)),
        is_fixed=True,
        corpus=corpus,
        labels=labels_of(corpus, None),
        counts=counts,
        weighted=weighted,
        fit=space,
        default_k=space.k,
    )
    if _APP_KEY not in work.settings:
        return state
    try:
        state = _with_stored(state, restored(_Stored, work.settings[_APP_KEY]))
    except lp.LsaError as error:
        warn(f"{error} The space was opened without its settings.")
        return state
    return replace(state, origin=replace(origin, saved_as=str(path)))


def _with_stored(state: State, stored: _Stored) -> State:
    assert state.fit is not None
    choices, search = stored.choices, stored.choices.search
    if any(name not in state.fit.docs for name in {search.like, *search.relevant} - {None}):
        choices = replace(choices, search=SearchChoice(search.text))
    return replace(
        state,
        settings=stored.settings,
        choices=choices,
        is_fixed=stored.is_fixed or state.weighted is None,
        labels=labels_of(state.corpus, stored.settings.label_column),
        default_k=stored.default_k or state.default_k,
    )
