"""Opens files, examples and typed matrices as a new state, and saves the work."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import lsa_port as lp
from lsa_port.matrix.conforming import conformed
from lsa_port.progress import Progress
from lsa_port_gui.model.choices import Choices, MapChoice
from lsa_port_gui.model.code import call
from lsa_port_gui.model.records import restored
from lsa_port_gui.model.settings import UNWEIGHTED, Preparation, Settings
from lsa_port_gui.model.state import Origin, State, labels_of

EXAMPLES = {
    "reviews": ("Holiday reviews", "Some 200 model-written reviews on five topics"),
    "ship": ("Ships and trees", "The textbook's matrix of five terms in six documents"),
    "landauer": ("Landauer's titles", "Nine memo titles on computers and on graphs"),
}
# At these k the examples show best what LSA adds to word matching.
_EXAMPLE_K = {"reviews": 20, "landauer": 2}
_LARGE_CORPUS = 1000
_APP_KEY = "app"


@dataclass(frozen=True)
class Reading:
    """How to read a file: the name of a library function, and its options."""

    path: str
    reader: str = "read"
    options: dict[str, Any] = field(default_factory=dict)
    language: str = Preparation.language


@dataclass(frozen=True)
class _Stored:
    """The app's part of a saved file."""

    settings: Settings = Settings()
    choices: Choices = Choices()
    default_k: int = 0
    is_fixed: bool = False


def from_example(name: str) -> State:
    origin = Origin(EXAMPLES[name][0], call("example", name))
    state = _holding(lp.example(name), origin)
    return replace(state, settings=replace(state.settings, k=_EXAMPLE_K.get(name)))


def from_typed(text: str, docs_in_rows: bool) -> State:
    origin = Origin("Typed matrix", call("parse_matrix", text, docs_in_rows=docs_in_rows))
    return _holding(lp.parse_matrix(text, docs_in_rows=docs_in_rows), origin)


def read(reading: Reading, progress: Progress) -> Any:
    reports = {} if reading.reader == "read_space" else {"progress": progress}
    return getattr(lp, reading.reader)(reading.path, **reading.options, **reports)


def from_file(reading: Reading, progress: Progress) -> State:
    path = Path(reading.path).absolute()
    progress("Reading", 0)
    if reading.reader == "load_work":
        return _from_saved(path, progress)
    origin = Origin(path.name, call(reading.reader, str(path), **reading.options))
    state = _holding(read(reading, progress), origin)
    return replace(
        state, settings=replace(state.settings, preparation=Preparation(reading.language))
    )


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


def after_saving(state: State, path: str) -> Origin:
    """A script keeps reading the user's own file, unless the work had only a saved one."""
    assert state.origin is not None
    if state.origin.is_saved_work:
        return _saved_origin(state, path)
    return replace(state.origin, title=Path(path).name, saved_as=path)


def _saved_origin(state: State, path: str) -> Origin:
    part = "space" if state.is_fixed else "counts" if state.corpus is None else "corpus"
    return Origin(Path(path).name, f"{call('load_work', path)}.{part}", path, is_saved_work=True)


def _first_choices(documents: int) -> Choices:
    # At their own lengths, the terms of a large corpus dwarf its documents.
    return Choices(map=MapChoice(unit_length=documents > _LARGE_CORPUS))


def _holding(content: Any, origin: Origin) -> State:
    if isinstance(content, lp.Corpus):
        return State(
            origin, choices=_first_choices(len(content)), corpus=content, labels=content.labels
        )
    if isinstance(content, lp.TextMatrix):
        return State(origin, Settings(weighting=UNWEIGHTED), counts=content)
    return State(origin, is_fixed=True, fit=content, default_k=content.k)


def _from_saved(path: Path, progress: Progress) -> State:
    work = lp.load_work(path, progress=progress)
    space, corpus, counts = work.space, work.corpus, work.counts
    plain = Settings(weighting=UNWEIGHTED) if corpus is None else Settings()
    stored = _Stored(plain, _first_choices(len(space.docs)), is_fixed=True)
    if _APP_KEY in work.settings:
        stored = restored(_Stored, work.settings[_APP_KEY])

    # A script may have fitted only some of the documents that it saved.
    if corpus is not None and corpus.names != tuple(space.docs):
        position = {name: at for at, name in enumerate(corpus.names)}
        corpus = corpus.subset(position[name] for name in space.docs) or None
    if counts is not None and not counts.docs.equals(space.docs):
        counts = None
    if counts is None and corpus is not None:
        counts = space.counts_of(corpus, progress=progress)
    weighted = None
    if counts is not None and not space.recipe.unknown:
        weighted = conformed(counts, space.encoder)

    state = State(
        settings=stored.settings,
        choices=stored.choices,
        is_fixed=stored.is_fixed or weighted is None,
        corpus=corpus,
        labels=labels_of(corpus, stored.settings.label_column),
        counts=counts,
        weighted=weighted,
        fit=space,
        default_k=stored.default_k or space.k,
    )
    return replace(state, origin=_saved_origin(state, str(path)))
