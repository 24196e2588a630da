"""Opens files, examples and typed matrices as a new state."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import lsa_port as lp
from lsa_port.progress import Progress
from lsa_port_gui.model import saved
from lsa_port_gui.model.choices import first_choices
from lsa_port_gui.model.code import call
from lsa_port_gui.model.settings import UNWEIGHTED, Preparation, Settings
from lsa_port_gui.model.state import Origin, State

EXAMPLES = {
    "reviews": ("Holiday reviews", "Some 200 model-written reviews on five topics"),
    "ship": ("Ships and trees", "The textbook's matrix of five terms in six documents"),
    "landauer": ("Landauer's titles", "Nine memo titles on computers and on graphs"),
}
# At these k the examples show best what LSA adds to word matching.
_EXAMPLE_K = {"reviews": 20, "landauer": 2}


@dataclass(frozen=True)
class Reading:
    """How to read a file: the name of a library function, and its options."""

    path: str
    reader: str = "read"
    options: dict[str, Any] = field(default_factory=dict)
    language: str = Preparation.language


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
        return saved.reopened(path, progress)
    origin = Origin(path.name, call(reading.reader, str(path), **reading.options))
    state = _holding(read(reading, progress), origin)
    return replace(
        state, settings=replace(state.settings, preparation=Preparation(reading.language))
    )


def _holding(content: Any, origin: Origin) -> State:
    if isinstance(content, lp.Corpus):
        return State(
            origin, choices=first_choices(len(content)), corpus=content, labels=content.labels
        )
    if isinstance(content, lp.TextMatrix):
        return State(origin, Settings(weighting=UNWEIGHTED), counts=content)
    return State(origin, is_fixed=True, fit=content, default_k=content.k)
