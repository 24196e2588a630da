"""What can be exported of the work as a whole."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port.io.atomic import atomic_path
from lsa_port.progress import Progress
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.classifying import Train
from lsa_port_gui.model.requested import requested
from lsa_port_gui.model.script import script
from lsa_port_gui.model.sources import Reading, read
from lsa_port_gui.model.state import State


class Snapshot(NamedTuple):
    """The state, and the results that have been computed for it."""

    state: State
    results: dict[Analysis, Any]

    def result(self, analysis: Analysis, progress: Progress) -> Any:
        return (
            self.results[analysis]
            if analysis in self.results
            else analysis.run(self.state, progress)
        )


class Export(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Snapshot, str, Progress], None]
    is_possible: Callable[[State], bool] = lambda state: True


def write_bytes(data: bytes, path: str) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(data)


def file_stem(*parts: str) -> str:
    return "-".join(re.findall(r"\w+", " ".join(parts).lower()))[:60] or "work"


def _documents(work: Snapshot, path: str, progress: Progress) -> None:
    state = work.state
    assert state.space is not None
    added: list[pd.DataFrame | pd.Series] = [state.space.doc_coordinates()]
    for analysis in requested(state):
        if analysis.adds_columns:
            added += analysis.columns(work.result(analysis, progress))
    lp.write_table(lp.add_columns(state.corpus, *added), path)


def label_file(
    work: Snapshot, training: Train, reading: Reading, path: str, progress: Progress
) -> None:
    """Write another file's own table, with each document's predicted class and its probability."""
    new = read(reading, progress)
    if not isinstance(new, lp.Corpus | lp.TextMatrix):
        raise lp.LsaError("That file holds a space. Choose one with texts, or a matrix of counts.")
    predicted = work.result(training, progress).predictions(new, progress=progress)
    lp.write_table(lp.add_columns(new if isinstance(new, lp.Corpus) else None, predicted), path)


def _terms(work: Snapshot, path: str, progress: Progress) -> None:
    state = work.state
    assert state.space is not None
    coordinates = state.space.term_coordinates().rename(columns=lambda at: f"dim{at + 1}")
    lp.write_table(coordinates.rename_axis("term"), path)


def _matrix(part: str) -> Export:
    return Export(
        {"counts": "Matrix of &counts", "weighted": "&Weighted matrix"}[part],
        (".csv", ".xlsx", ".mtx", ".rds"),
        lambda work, path, _: lp.write_matrix(getattr(work.state, part), path),
        lambda state: getattr(state, part) is not None,
    )


WHOLE_WORK = {
    "documents": Export(
        "&Documents with results",
        (".xlsx", ".csv"),
        _documents,
        lambda state: state.space is not None and not state.space.docs.empty,
    ),
    "terms": Export("T&erms with coordinates", (".xlsx", ".csv"), _terms),
    "counts": _matrix("counts"),
    "weighted": _matrix("weighted"),
    "space": Export(
        "&Space for R or word2vec",
        (".rds", ".vec"),
        lambda work, path, _: lp.write_space(work.state.space, path),  # type: ignore[arg-type]
    ),
    "script": Export(
        "As &Python script",
        (".py",),
        lambda work, path, _: write_bytes(script(work.state).encode(), path),
    ),
}
